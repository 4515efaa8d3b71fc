"""Arc diagrams: the words in a row, with an arrow from each head to its dependent."""

from collections.abc import Container, Sequence

from cky_course.dependency.tree import MISSING, DependencyTree
from cky_course.display.layout import as_image, paragraph, picture_of
from cky_course.display.svg import drawing, text_at, text_width

Arcs = Sequence[tuple[int, int, str]]
MAX_WORDS = 200
WORD_SIZE, SMALL_SIZE, STEP, GAP = 17, 13, 26, 18  # pixels


@picture_of.register
def dependency_html(tree: DependencyTree) -> str:
    if len(tree) > MAX_WORDS:
        return paragraph(f"A tree of {len(tree):,} words: too large to draw.")
    svg = arcs_svg(tree.words, tree.arcs if tree.heads else [], tree.coarse_tags)
    return as_image(svg, f"Dependencies of: {' '.join(tree.words)}")


def arcs_svg(words: Sequence[str], arcs: Arcs, tags: Sequence[str] = (), rivals: Arcs = ()) -> str:
    """Arcs are (head, dependent, label), with words counted from 1. They may cross.

    `rivals` hang below the words. Those that are not among `arcs` are dashed, and get a cross.
    """
    tags = ["" if tag == MISSING else tag for tag in tags] or [""] * len(words)
    wrong = {dependent for _, dependent, _ in {*rivals} - {*arcs}}
    rivals = [(head, word, f"✗ {name}" if word in wrong else name) for head, word, name in rivals]
    middles = _middles(words, tags, [*arcs, *rivals])
    floor, parts = _reach(arcs), []
    for word, tag, x in zip(words, tags, middles[1:]):
        parts += [text_at(word, x, floor + 20, WORD_SIZE), text_at(tag, x, floor + 38, SMALL_SIZE)]
    parts += _arrows(arcs, middles, floor, 1) + _arrows(rivals, middles, floor + 46, -1, wrong)
    width, height = middles[-1], floor + 46 + (_reach(rivals) if rivals else 0)
    return drawing(parts, width, height, " ".join(words))


def _arrows(
    arcs: Arcs, middles: list[int], floor: int, up: int, dashed: Container[int] = ()
) -> list[str]:
    """`up` is 1 for arcs that stand on the floor, and -1 for those that hang from it."""
    levels, reach, parts = _levels(arcs), _reach(arcs), []
    for head, dependent, label in arcs:
        end = middles[dependent]
        if head:
            top, side = floor - up * levels[head, dependent] * STEP, 1 if head < dependent else -1
            begin, bend, rise = middles[head] + 6 * side, 7 * side, 7 * up
            path = f"M{begin} {floor}V{top + rise}q0 {-rise} {bend} {-rise}"
            path += f"H{end - bend}q{bend} 0 {bend} {rise}V{floor}"
        else:
            top, begin = floor - up * (reach - SMALL_SIZE - 4), end
            path = f"M{end} {top}V{floor}"
        pen = '"2.5" stroke-dasharray="6 3"' if dependent in dashed else '"1.3"'
        parts.append(f'<path d="{path}" fill="none" stroke="currentColor" stroke-width={pen}/>')
        parts.append(f'<path d="M{end} {floor + up}l-4 {-8 * up}h8z"/>')
        y = top - 4 if up == 1 else top + SMALL_SIZE + 1
        parts.append(text_at("" if label == MISSING else label, (begin + end) // 2, y, SMALL_SIZE))
    return parts


def _reach(arcs: Arcs) -> int:
    return (max(_levels(arcs).values(), default=0) + 1) * STEP + SMALL_SIZE


def _levels(arcs: Arcs) -> dict[tuple[int, int], int]:
    """Each arc is drawn above all the shorter ones that it overlaps."""
    levels: dict[tuple[int, int], int] = {}
    for arc in sorted((arc[:2] for arc in arcs if arc[0]), key=lambda arc: abs(arc[0] - arc[1])):
        below = [
            n for other, n in levels.items() if min(other) < max(arc) and min(arc) < max(other)
        ]
        levels[arc] = max(below, default=0) + 1
    return levels


def _middles(words: Sequence[str], tags: Sequence[str], arcs: Arcs) -> list[int]:
    """0, each word's x, and the right edge, with room for every word, tag and label."""
    widths = [
        0,
        *(
            max(text_width(w, WORD_SIZE), text_width(t, SMALL_SIZE), 20)
            for w, t in zip(words, tags)
        ),
        0,
    ]
    middles = [0]
    for i in range(1, len(widths)):
        needs = [
            middles[min(head, dependent)] + text_width(label, SMALL_SIZE) + GAP
            for head, dependent, label in arcs
            if min(head, dependent) < max(head, dependent) == i
        ]
        middles.append(max([middles[-1] + (widths[i - 1] + widths[i]) // 2 + GAP, *needs]))
    return middles
