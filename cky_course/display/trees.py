"""Pictures of constituency trees."""

import re
from collections.abc import Mapping
from typing import Any

import svgling
from IPython.display import HTML

from cky_course.display.layout import as_image, fitted, paragraph, side_by_side
from cky_course.trees.tree import Tree, fold, words_of

MAX_DEPTH = 60  # svgling recurses, and nobody could read a deeper tree
_FRACTION = re.compile(r"\d+\.\d{7,}(?=[^<>]*>)")  # inside a tag, so never a word
FONT = "font-family: sans-serif; fill: currentColor;"


def tree_svg(tree: Tree) -> str:
    """The tree in the colour of the text around it; a line of HTML if it is too deep to draw."""

    def measure(node: Tree, children: list[Any], _ancestors: list[Tree]) -> list[Any]:
        parts = [(1, child) if isinstance(child, str) else child for child in children]
        depth = 1 + max((depth for depth, _ in parts), default=0)
        return [(depth, (str(node.label()), *[part for _, part in parts]))]

    depth, nested = fold(tree, measure)[0]
    if depth > MAX_DEPTH:
        return paragraph(f"This tree is {depth:,} levels deep: too deep to draw.")
    layout = svgling.draw_tree(
        nested, font_style=FONT, average_glyph_width=1.6, leaf_padding=1, distance_to_daughter=1.1
    )
    drawing = layout.get_svg()
    drawing["style"] += f";{fitted(layout.width())}"
    # The last digits of a sum differ between versions of Python, and stored pictures are compared.
    svg = _FRACTION.sub(lambda number: str(round(float(number[0]), 6)), drawing.tostring())
    svg = svg.replace('<line stroke="black"', '<line stroke="currentColor"').replace("<defs />", "")
    # Nested <svg> elements clip, and the widths of labels are only estimates.
    return svg.replace("<svg ", '<svg overflow="visible" ')


def tree_pictures(tree: Tree) -> tuple[str, str]:
    """The tree as inline SVG, for a live widget, and as an image, for a saved notebook."""
    svg = tree_svg(tree)
    description = f"A tree for: {' '.join(words_of(tree))}"
    return svg, as_image(svg, description) if svg.startswith("<svg") else svg


def tree_image(tree: Tree) -> str:
    return tree_pictures(tree)[1]


def show_trees(trees: Mapping[str, Tree]) -> HTML:
    """Captioned trees side by side, as the result of a notebook cell."""
    return HTML(side_by_side({caption: tree_image(tree) for caption, tree in trees.items()}))
