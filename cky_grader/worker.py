"""The student's process. It gets code and inputs, and gives back plain data, a JSON line for each.

Student code can change anything in here, so the grader trusts none of it.
"""

import gc
import json
import linecache
import os
import sys
from types import ModuleType
from typing import Any

from cky_course.grading.delegation import Watch


class Shell:
    """Stands in for IPython, so that `%` and `!` lines do nothing."""

    def __getattr__(self, name: str) -> Any:
        return lambda *arguments: None


def main() -> None:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    settings = json.loads(requests.readline())
    sys.meta_path.insert(0, watch := Watch(settings["references"]))
    _import_nltk_quickly()
    from cky_course.grading.calling import call

    for stream in range(3):  # printing is harmless, and `input()` fails at once
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    names: dict[str, Any] = {}
    reply: Any = ["returned", None]
    while True:
        replies.write(json.dumps(reply).encode() + b"\n")
        replies.flush()
        match json.loads(requests.readline() or "null"):
            case ["reset"]:
                sys.modules["__main__"] = module = ModuleType("__main__")
                names = vars(module)
                names.update(get_ipython=Shell, display=print, exit=sys.exit, quit=sys.exit)
                reply = ["returned", None]
            case ["run", source, seconds]:
                reply = call(lambda s=source, n=names: _run(s, n), [], seconds)
            case ["call", answer, arguments, seconds]:
                try:
                    function = eval(answer, names)
                except NameError:
                    reply = ["unanswered", answer]
                    continue
                watch.is_on, watch.called = True, ""
                reply = call(function, arguments, seconds)
                watch.is_on = False
                reply = ["delegated", watch.called] if watch.called else reply
            case _:
                return


def _run(source: str, names: dict[str, Any]) -> None:
    file = f"cell-{hash(source)}"
    linecache.cache[file] = (len(source), None, source.splitlines(True), file)  # for feedback
    exec(compile(source, file, "exec"), names)


def _import_nltk_quickly() -> None:
    """NLTK does without these if they are missing, and then loads five times as fast."""
    optional = ("numpy", "scipy", "sklearn")
    gc.disable()
    sys.modules.update(dict.fromkeys(optional))  # type: ignore[arg-type]
    import nltk  # noqa: F401

    for name in optional:
        del sys.modules[name]
    gc.freeze()
    gc.set_threshold(100_000)  # a chart is many small objects with no cycles
    gc.enable()
