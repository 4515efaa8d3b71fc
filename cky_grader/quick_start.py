"""Importing NLTK in a fifth of the usual time, in a process that is only there to grade."""

import gc
import sys


def import_nltk_without(*optional: str) -> None:
    """NLTK does without these if they seem to be missing. Other code can still import them."""
    absent = [name for name in optional if name not in sys.modules]
    gc.disable()
    sys.modules.update(dict.fromkeys(absent))  # type: ignore[arg-type]
    try:
        import nltk  # noqa: F401
    finally:
        for name in absent:
            del sys.modules[name]
        gc.enable()
