"""A tree whose brackets are marked as matched, missed, extra or crossing."""

from html import escape
from typing import NamedTuple

from cky_course.display.layout import fitted, paragraph
from cky_course.evaluation.bracket_marks import Mark
from cky_course.evaluation.brackets import Sentence

# Each mark has its own sign and outline, so that colour is never the only clue.
LOOKS: dict[Mark, tuple[str, str]] = {
    "matched": ("✓", 'stroke="#2b8fe0" fill="#2b8fe0" fill-opacity=".15"'),
    "missed": ("−", 'stroke="#d97a00" fill="none" stroke-width="2" stroke-dasharray="6 3"'),
    "extra": ("+", 'stroke="#d97a00" fill="none" stroke-width="2" stroke-dasharray="2 2"'),
    "crossing": ("✕", 'stroke="#d97a00" fill="#d97a00" fill-opacity=".35" stroke-width="3"'),
}
LEGEND = paragraph("✓ matched  ·  − missed  ·  + extra  ·  ✕ extra, and crossing a gold bracket")
ROW, HALF, LETTER = 38, 11, 9  # in pixels: a level, half a box's height, a character's width


class Placed(NamedTuple):
    """A subtree that is drawn, and waits for its parent."""

    start: int
    x: float
    level: int  # above the words


def marked_tree_svg(sentence: Sentence, marks: list[Mark]) -> str:
    """The scored brackets over the words, in the colour of the text around them."""
    shapes, waiting, right = [], [], 2
    for i, (word, tag) in enumerate(zip(sentence.words, sentence.tags)):
        labels = [f"{label} +" for label, *span in sentence.brackets if span == [i, i + 1]]
        width = max(map(_width, [word, tag, *labels])) + 4
        x, right = right + width / 2, right + width
        shapes += [_text(x, 0, tag), _text(x, 18 if any(sentence.tags) else 0, word)]
        waiting.append(Placed(i, x, 0))
    left = 0.0
    # Backwards through the opening order, children come before their parents.
    for (label, start, end), mark in reversed([*zip(sentence.brackets, marks)]):
        children = [node for node in waiting if start <= node.start < end]
        xs = [child.x for child in children]
        x, level = (min(xs) + max(xs)) / 2, 1 + max(child.level for child in children)
        waiting = [node for node in waiting if node not in children] + [Placed(start, x, level)]
        shapes += [
            f'<path d="M{x} {HALF - ROW * level}L{child.x} {-HALF - ROW * child.level}" '
            'stroke="currentColor"/>'
            for child in children
        ]
        shapes.append(_box(x, -ROW * level, label, mark))
        half = _width(f"{label} +") / 2 + 2
        left, right = min(left, x - half), max(right, int(x + half))
    top = ROW * max(node.level for node in waiting) + HALF + 3
    size, height = right - left + 2, top + 30
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{size}" height="{height}" '
        f'viewBox="{left} {-top} {size} {height}" style="{fitted(size)}" font-size="15" '
        f'font-family="sans-serif" text-anchor="middle" fill="currentColor">{"".join(shapes)}</svg>'
    )


def _width(text: str) -> int:
    return LETTER * len(text) + 12


def _text(x: float, y: float, text: str) -> str:
    return f'<text x="{x}" y="{y + 5}">{escape(text)}</text>'


def _box(x: float, y: float, label: str, mark: Mark) -> str:
    sign, style = LOOKS[mark]
    width = _width(text := f"{label} {sign}")
    return (
        f'<g class="{mark}"><title>{mark}</title><rect x="{x - width / 2}" y="{y - HALF}" '
        f'width="{width}" height="{2 * HALF}" rx="5" {style}/>{_text(x, y, text)}</g>'
    )
