"""Saving what a notebook shows as an SVG file, for reports."""

import re
from base64 import b64decode
from typing import Any

from cky_course.display import to_html
from cky_course.display.layout import without_controls
from cky_course.files import InputError, PathLike, write_text

DRAWING = re.compile(r'(?s)(<svg\b.*?</svg>)|src="data:image/svg\+xml;base64,([^"]*)"')


def save_svg(picture: object, path: PathLike, number: int | None = None) -> None:
    """Save the drawing of a tree, a result or a widget. Of several, `number` picks one, from 1.

    >>> save_svg(load_treebank("toy").test[0], "tree.svg")
    >>> save_svg(EvaluationWidget(), "predicted.svg", number=2)
    """
    if not str(path).lower().endswith(".svg"):
        raise InputError(f"the name of an SVG file ends in .svg, and {path} does not")
    found = DRAWING.findall(_markup(picture))
    drawings = [inline or b64decode(image).decode() for inline, image in found]
    if not drawings:
        raise InputError(f"this {type(picture).__name__} shows no drawing to save")
    if number is None and len(drawings) == 1:
        number = 1
    if number is None or number not in range(1, len(drawings) + 1):
        raise InputError(f"say which drawing to save, with a number from 1 to {len(drawings)}")
    write_text(path, without_controls(drawings[number - 1]))


def _markup(picture: Any) -> str:
    if isinstance(picture, str):
        return picture
    if getattr(picture, "best_tree", None):  # the chart widget
        return to_html(picture.best_tree)
    if hasattr(picture, "picture"):  # a widget, whose still picture may show less
        return str(picture.picture.value)
    if hasattr(picture, "_repr_html_"):
        return str(picture._repr_html_())
    return to_html(picture)
