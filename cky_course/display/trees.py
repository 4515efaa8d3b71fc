"""Pictures of constituency trees.

Each subtree has a column to itself, and each depth a row. An edge slants only in the gap between
two rows, and below that it stays in its own column, so it never meets a label.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from html import escape
from typing import Any, Literal, NamedTuple

from IPython.display import HTML
from nltk import Tree

from cky_course.display.layout import as_image, moving, paragraph, side_by_side, without_controls
from cky_course.display.svg import drawing, text_at, text_width
from cky_course.display.theme import TEXT, Meaning, coloured
from cky_course.trees.tree import fold

MAX_DEPTH = 100  # the layout recurses, and nobody could read a deeper tree
BOX, GAP = 20, 8  # in pixels: a label's height, and between columns
TIGHT_ROW, LOOSE_ROW, HEIGHT = 28, 38, 350  # a deep tree's rows close up, to keep to this height
SOLID, DOTTED = 'stroke-width="1.4"', 'stroke-dasharray="1 4"'

Part = Literal["phrase", "tag", "word"]
LETTERING: dict[Part, str] = {
    "phrase": 'font-weight="600"',
    "tag": 'opacity=".75"',
    "word": 'font-style="italic"',
}


class Marked(NamedTuple):
    """A label or a word in a coloured box. `outline` and `control` are SVG attributes."""

    text: str
    meaning: Meaning
    outline: str = ""
    control: str = ""


class Column(NamedTuple):
    """A subtree, measured."""

    text: str
    mark: Marked | None
    part: Part
    children: list["Column"]
    width: int
    x: int  # the middle of the label, from the column's left edge
    indent: int  # of the children, where the label is wider than they are


def marked(tree: Tree, differs: Callable[[Tree], bool]) -> Tree:
    """A copy to draw, with a box round each label at which it differs from another tree."""

    def label(node: Tree) -> Any:
        return Marked(node.label(), "focus") if differs(node) else node.label()

    return fold(tree, lambda node, children, _: [Tree(label(node), children)])[0]


def tree_svg(tree: Tree) -> str:
    """The tree in the colour of the text around it; a line of HTML if it is too deep to draw."""
    return without_controls(tree_pictures(tree)[0])


def tree_image(tree: Tree) -> str:
    return tree_pictures(tree)[1]


def show_trees(trees: Mapping[str, Tree]) -> HTML:
    """Captioned trees side by side, as the result of a notebook cell."""
    return HTML(side_by_side({caption: tree_image(tree) for caption, tree in trees.items()}))


def tree_pictures(tree: Tree, key: str = "") -> tuple[str, str]:
    """The tree as inline SVG, for a live widget, and as an image, for a saved notebook.

    In a widget its words and labels glide from their places in the last tree with the same `key`.
    """
    if (depth := _depth(tree)) > MAX_DEPTH:
        refusal = paragraph(f"This tree has over {MAX_DEPTH} levels: too deep to draw.")
        return refusal, refusal
    row = max(TIGHT_ROW, min(LOOSE_ROW, HEIGHT // max(depth, 1)))
    root, floor = _measure(tree), GAP // 2 + depth * row
    description = f"A tree for: {' '.join(_words(root))}. {_brackets(root)}"
    shapes = _shapes(root, row, floor, key)
    svg = drawing(shapes, root.width, floor + BOX + GAP // 2, description)
    return svg, as_image(svg, description, tree_outline(tree))


def tree_outline(tree: Tree) -> str:
    """The tree as nested lists, which a screen reader can walk."""

    def item(column: Column) -> str:
        text = escape(f"{column.text} ({column.mark.meaning})" if column.mark else column.text)
        below = "".join(map(item, column.children))
        return f"<li>{text}<ul>{below}</ul></li>" if below else f"<li>{text}</li>"

    return f"<ul>{item(_measure(tree))}</ul>"


def _brackets(column: Column) -> str:
    inside = " ".join([column.text, *map(_brackets, column.children)])
    return inside if column.part == "word" else f"({inside})"


def _depth(tree: Tree) -> int:
    """The number of rows below the root, counted no further than is needed to refuse it."""
    row, depth = list(tree), 0
    while row and depth <= MAX_DEPTH:
        row, depth = [child for node in row if isinstance(node, list) for child in node], depth + 1
    return depth


def _measure(node: Any) -> Column:
    """NLTK lets a label or a leaf be any object, such as a chunker's (word, tag)."""
    is_word = not hasattr(node, "label")
    label = node if is_word else node.label()
    mark = label if isinstance(label, Marked) else None
    if mark:
        text = mark.text
    else:
        text = "/".join(map(str, label)) if is_word and isinstance(label, tuple) else str(label)
    children = [] if is_word else [_measure(child) for child in node]
    is_tag = [child.part for child in children] == ["word"] and not mark
    part: Part = "word" if is_word else "tag" if is_tag else "phrase"
    below, half = sum(child.width for child in children), (_width(text, part) + GAP) // 2
    middle = (children[0].x + below - children[-1].width + children[-1].x) // 2 if children else 0
    indent = max(0, half - middle)
    width = indent + max(below, middle + half)
    return Column(text, mark, part, children, width, indent + middle, indent)


def _width(text: str, part: Part) -> int:
    capitals, broad = sum(map(str.isupper, text)), sum(map(text.count, "mwMW@%"))
    padding = GAP if part == "phrase" else 0
    return text_width(text, TEXT) + round(TEXT * (0.1 * capitals + 0.3 * broad)) + padding


def _words(column: Column) -> Iterator[str]:
    if column.part == "word":
        yield column.text
    for child in column.children:
        yield from _words(child)


def _shapes(root: Column, row: int, floor: int, key: str) -> Iterator[str]:
    """The labels and edges. Words stand on the floor, so that they read as a sentence."""
    words_drawn = 0
    seen: Counter[str] = Counter()

    def subtree(column: Column, left: int, top: int) -> Iterator[str]:
        nonlocal words_drawn
        x, is_word = left + column.x, column.part == "word"
        name = f"{key} {column.part} {column.text} at {words_drawn}"
        seen[name] += 1
        yield _label(column, x, floor if is_word else top, moving(f"{name} {seen[name]}"))
        words_drawn += is_word
        left += column.indent
        for child in column.children:
            path = f"M{x} {top + BOX}L{left + child.x} {top + row}"
            path, pen = (f"{path}V{floor}", DOTTED) if child.part == "word" else (path, SOLID)
            yield f'<path d="{path}" fill="none" stroke="currentColor" {pen} {moving(key + path)}/>'
            yield from subtree(child, left, top + row)
            left += child.width

    yield '<g stroke-opacity=".5" stroke-linecap="round">'
    yield from subtree(root, 0, GAP // 2)
    yield "</g>"


def _label(column: Column, x: int, top: int, glide: str) -> str:
    text = text_at(column.text, x, top + TEXT - 1, TEXT)
    width = _width(column.text, column.part) + (GAP // 2 if column.part == "word" else 0)
    box = f'<rect x="{x - width // 2}" y="{top}" width="{width}" height="{BOX}" rx="6"'
    if mark := column.mark:
        box += f' fill-opacity=".11" stroke="currentColor" stroke-opacity="1" {mark.outline}/>'
        label = coloured(box + text, mark.meaning)
        return f"<g {LETTERING[column.part]} {glide} {mark.control}>{label}</g>"
    card = f'{box} fill-opacity=".08"/>' if column.part == "phrase" and text else ""
    return f"<g {LETTERING[column.part]} {glide}>{card}{text}</g>"
