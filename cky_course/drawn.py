"""How results draw themselves in a notebook without importing the code that draws."""

from collections.abc import Callable
from typing import Any, ClassVar


class Drawn:
    """Mixin for a result that has a picture. The package's `__init__` says who draws it."""

    draw: ClassVar[Callable[[Any], str]]

    def _repr_html_(self) -> str:
        return Drawn.draw(self)
