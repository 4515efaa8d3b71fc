"""What the cells of a CKY chart show."""

from collections.abc import Callable, Mapping, Sequence
from itertools import islice

from nltk import Tree

from cky_course.cky.chart import Chart
from cky_course.display.layout import as_image, paragraph, picture_of
from cky_course.display.triangle import Box, Span, lines_for, triangle_svg, triangle_table
from cky_course.trees.binarise import REST, original_label
from cky_course.trees.tree import words_of

MAX_WORDS = 40
LABELLED_WORDS = 14  # in a longer sentence, a cell outside the best tree shows only a count
USED, FILLED = 0.35, 0.07  # the tints of the best tree's cells, and of the others

Cell = dict[str, float]  # symbol -> log-probability, the best first
Item = tuple[int, int, str]  # (start, end, symbol)
Spans = Mapping[Span, Sequence[str]]


def items_of(tree: Tree) -> list[tuple[Item, Tree]]:
    """Each node as a chart item, parents before their children."""
    items, pending = [], [(0, tree)]
    for start, node in pending:  # which grows
        end = start
        for child in node:
            if not isinstance(child, str):
                pending.append((end, child))
            end += len(words_of(child))
        items.append(((start, end, str(node.label())), node))
    return items


def symbols_by_span(tree: Tree | None) -> Spans:
    """The chart entries that a binarised tree uses, the highest of each cell first."""
    spans: dict[Span, list[str]] = {}
    for (i, j, symbol), _ in items_of(tree) if tree else ():
        spans.setdefault((i, j), []).append(symbol)
    return spans


@picture_of.register
def chart_html(chart: Chart) -> str:
    if len(chart.words) > MAX_WORDS:
        return paragraph(f"A chart of {len(chart.words)} words: too large to draw.")
    boxes = chart_boxes(len(chart.words), chart.cell, symbols_by_span(chart.tree(binarised=True)))
    description = f"The chart for: {' '.join(chart.words)}"
    return as_image(triangle_svg(chart.words, boxes), description, triangle_table(boxes))


def chart_boxes(n: int, entries: Callable[[int, int], Cell], best: Spans) -> dict[Span, Box]:
    """`entries(i, j)` is a cell of our chart, which is quick column by column, or a student's."""
    spans = ((i, j) for j in range(1, n + 1) for i in range(j))
    return {span: _box(entries(*span), best.get(span, []), n) for span in spans}


def _box(cell: Cell, used: Sequence[str], n: int) -> Box:
    if not cell:
        return Box()
    room = lines_for(n)
    labels = _leading(cell, used, room if len(cell) <= room else max(room - 1, 1))
    lines = list(labels)
    if len(cell) > len(labels):
        lines.append(f"+{len(cell) - len(labels)}")
    heard = " ".join(lines)
    if used:
        return Box(lines[:room], f"{heard}, in the best tree", USED, sum(labels.values()))
    lines = lines[:room] if n <= LABELLED_WORDS else [str(len(cell))]
    return Box(lines, heard, FILLED, meaning="muted")


def _leading(cell: Cell, used: Sequence[str], room: int) -> dict[str, bool]:
    """A few short labels, and whether the best tree uses each. Helpers come last."""
    phrases = (symbol for symbol in cell if REST not in symbol)
    labels: dict[str, bool] = {}
    for symbol in [*used, *islice(phrases, 10 * room), *islice(cell, room)]:
        label = original_label(symbol) or symbol.partition(REST)[0] + "|…"
        labels.setdefault(label, symbol in used)
    return dict(islice(labels.items(), room))
