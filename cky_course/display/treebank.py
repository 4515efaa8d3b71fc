"""A raw tree beside its normalised form, and what changed between them."""

from collections import Counter
from collections.abc import Callable
from html import escape

from cky_course.display.layout import NO_MATHS, paragraph, side_by_side
from cky_course.trees.tree import Tree, subtrees, words_of

MOST_WORDS = 60  # a wider picture is slow to draw, and mostly off the screen


def before_and_after(raw: Tree, normalised: Tree, picture: Callable[[Tree], str]) -> str:
    """Both trees, each drawn by `picture`, under a line on how their labels differ."""
    after = picture(normalised) if normalised else paragraph("Nothing is left.")
    pictures = side_by_side({"Raw": picture(raw), "Normalised": after})
    return paragraph(changes(raw, normalised)) + pictures


def changes(before: Tree, after: Tree) -> str:
    """`Labels lost: NP-SBJ ×2. Gained: NP.`"""
    old, new = (Counter(node.label() for node in subtrees(tree)) for tree in (before, after))
    if old == new:
        return "No label changes."
    return f"Labels lost: {_listed(old - new)}. Gained: {_listed(new - old)}."


def _listed(labels: Counter[str]) -> str:
    names = [label if count == 1 else f"{label} ×{count}" for label, count in labels.items()]
    return ", ".join(names) or "none"


def if_narrow(draw: Callable[[Tree], str], tree: Tree) -> str:
    """The tree's picture, or a line in its place if it has too many words."""
    if (size := len(words_of(tree))) > MOST_WORDS:
        return paragraph(f"{size:,} words are too many to draw. Choose Brackets to read them.")
    return draw(tree)


def brackets_html(text: str) -> str:
    # Widgets set a tall line height, which pulls the levels of a tree apart.
    return f'<pre class="{NO_MATHS}" style="line-height:1.4;margin:0">{escape(text)}</pre>'
