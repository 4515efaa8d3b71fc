"""How results draw themselves in a notebook without importing the code that draws."""

import sys
from collections.abc import Callable
from typing import Any, ClassVar


class Drawn:
    """Mixin for a result that has a picture. The package's `__init__` says who draws it."""

    draw: ClassVar[Callable[[Any], str]]

    def _repr_html_(self) -> str:
        return Drawn.draw(self)


def draw_nltk_trees() -> None:
    """In a notebook, draw each `nltk.Tree` as we draw other results.

    NLTK's own SVG is black in the dark theme, and hidden in a notebook that is not trusted. A
    subclass would not do, since NLTK holds trees of different classes to be unequal.
    """
    if "IPython" in sys.modules and (shell := sys.modules["IPython"].get_ipython()):
        formatters = shell.display_formatter.formatters
        formatters["text/html"].for_type_by_name("nltk.tree.tree", "Tree", Drawn.draw)
        formatters["image/svg+xml"].for_type_by_name("nltk.tree.tree", "Tree", lambda _tree: None)
