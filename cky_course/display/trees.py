"""Pictures of constituency trees.

Each subtree has a column to itself, and each depth a row. An edge slants only in the gap between
two rows, and below that it stays in its own column, so it never meets a label.
"""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from IPython.display import HTML

from cky_course.display.layout import as_image, paragraph, side_by_side
from cky_course.display.svg import drawing, text_at, text_width
from cky_course.trees.tree import Tree

MAX_DEPTH = 100  # the layout recurses, and nobody could read a deeper tree
SIZE, BOX, ROW, GAP = 16, 22, 38, 8  # in pixels: type, a label's height, a level, between columns
SOLID, DOTTED = 'stroke-width="1.2"', 'stroke-dasharray="2 3" opacity=".6"'


class Boxed(NamedTuple):
    """A label that is drawn in a box. `kind` is its CSS class, and `style` its SVG attributes."""

    text: str
    kind: str
    style: str


class Column(NamedTuple):
    """A subtree, measured."""

    label: str | Boxed
    children: list["Column"]
    is_word: bool
    width: int
    x: int  # the middle of the label, from the column's left edge
    indent: int  # of the children, where the label is wider than they are


def tree_svg(tree: Tree) -> str:
    """The tree in the colour of the text around it; a line of HTML if it is too deep to draw."""
    return tree_pictures(tree)[0]


def tree_image(tree: Tree) -> str:
    return tree_pictures(tree)[1]


def show_trees(trees: Mapping[str, Tree]) -> HTML:
    """Captioned trees side by side, as the result of a notebook cell."""
    return HTML(side_by_side({caption: tree_image(tree) for caption, tree in trees.items()}))


def tree_pictures(tree: Tree) -> tuple[str, str]:
    """The tree as inline SVG, for a live widget, and as an image, for a saved notebook."""
    if (depth := _depth(tree)) > MAX_DEPTH:
        refusal = paragraph(f"This tree has over {MAX_DEPTH} levels: too deep to draw.")
        return refusal, refusal
    root, floor = _measure(tree), GAP // 2 + depth * ROW
    description = f"A tree for: {' '.join(_words(root))}"
    shapes = _shapes(root, 0, GAP // 2, floor)
    svg = drawing(shapes, root.width, floor + BOX + GAP // 2, description)
    return svg, as_image(svg, description)


def _depth(tree: Tree) -> int:
    """The number of rows below the root, counted no further than is needed to refuse it."""
    row, depth = list(tree), 0
    while row and depth <= MAX_DEPTH:
        row, depth = [child for node in row if isinstance(node, list) for child in node], depth + 1
    return depth


def _measure(node: Any) -> Column:
    """NLTK lets a label or a leaf be any object, such as a chunker's (word, tag)."""
    if not hasattr(node, "label"):
        word = "/".join(map(str, node)) if isinstance(node, tuple) else str(node)
        width = _width(word) + GAP
        return Column(word, [], True, width, width // 2, 0)
    label = node.label() if isinstance(node.label(), Boxed) else str(node.label())
    children = [_measure(child) for child in node]
    below, half = sum(child.width for child in children), (_width(label) + GAP) // 2
    middle = (children[0].x + below - children[-1].width + children[-1].x) // 2 if children else 0
    indent = max(0, half - middle)
    width = indent + max(below, middle + half)
    return Column(label, children, False, width, indent + middle, indent)


def _width(label: str | Boxed) -> int:
    if isinstance(label, Boxed):
        return _width(label.text) + GAP
    capitals, broad = sum(map(str.isupper, label)), sum(map(label.count, "mwMW@%"))
    return text_width(label, SIZE) + round(SIZE * (0.1 * capitals + 0.3 * broad))


def _words(column: Column) -> Iterator[str]:
    if column.is_word:
        yield str(column.label)
    for child in column.children:
        yield from _words(child)


def _shapes(column: Column, left: int, top: int, floor: int) -> Iterator[str]:
    """The labels and edges of a subtree. Words stand on the floor, so they read as a sentence."""
    x = left + column.x
    yield _label(column.label, x, floor if column.is_word else top)
    left += column.indent
    for child in column.children:
        path = f"M{x} {top + BOX}L{left + child.x} {top + ROW}"
        path, pen = (f"{path}V{floor}", DOTTED) if child.is_word else (path, SOLID)
        yield f'<path d="{path}" fill="none" stroke="currentColor" {pen}/>'
        yield from _shapes(child, left, top + ROW, floor)
        left += child.width


def _label(label: str | Boxed, x: int, top: int) -> str:
    if isinstance(label, str):
        return text_at(label, x, top + SIZE + 1, SIZE)
    width = _width(label)
    box = f'<rect x="{x - width // 2}" y="{top}" width="{width}" height="{BOX}" rx="5" '
    box += f"{label.style}/>{_label(label.text, x, top)}"
    return f'<g class="{label.kind}"><title>{label.kind}</title>{box}</g>'
