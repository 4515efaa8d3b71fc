"""The CKY chart as a triangle of cells."""

from collections.abc import Callable, Mapping, Sequence
from html import escape
from itertools import islice
from typing import Any

from cky_course.cky.chart import Chart
from cky_course.display.layout import NO_MATHS, paragraph, picture_of
from cky_course.trees.binarise import REST, original_label
from cky_course.trees.tree import Tree, fold, is_tag

MAX_WORDS = 40
ROOMY_WORDS = 12  # in a longer sentence a cell has room for only one label
BOX = "border:1px solid #888;text-align:center"  # inline, as saved notebooks keep no style sheet

Cell = dict[str, float]  # symbol -> log-probability, the best first
Spans = Mapping[tuple[int, int], Sequence[str]]


def symbols_by_span(tree: Tree | None) -> Spans:
    """The chart entries that a binarised tree uses, the highest of each cell first."""
    spans: dict[tuple[int, int], list[str]] = {}
    end = 0

    def note(node: Tree, widths: list[Any], _ancestors: list[Tree]) -> list[int]:
        nonlocal end
        end += is_tag(node)
        width = 1 if is_tag(node) else sum(widths)
        spans.setdefault((end - width, end), []).insert(0, node.label())
        return [width]

    if tree is not None:
        fold(tree, note)
    return spans


@picture_of.register
def chart_html(chart: Chart) -> str:
    if len(chart.words) > MAX_WORDS:
        return paragraph(f"A chart of {len(chart.words)} words: too large to draw.")
    return chart_table(chart.words, chart.cell, symbols_by_span(chart.tree(binarised=True)))


def chart_table(words: list[str], entries: Callable[[int, int], Cell], best: Spans) -> str:
    """`entries(i, j)` is a cell of our chart, or of a student's."""
    room = 2 if len(words) <= ROOMY_WORDS else 1

    def cell(i: int, j: int) -> str:
        labels = _labels(entries(i, j), best.get((i, j), []), room)
        kind = ' class="best"' if (i, j) in best else ""
        return f'<td data-cell="{i},{j}"{kind} style="{BOX}"><div>{labels}</div></td>'

    return triangle(words, cell)


def triangle(words: list[str], cell: Callable[[int, int], str]) -> str:
    """Cell (i, j) is in row i and column j. Each word stands beside its own cell."""
    n = len(words)
    rows = [
        [f'<th>{i}</th><th colspan="{i + 1}" data-word="{i}">{escape(word)}</th>']
        for i, word in enumerate(words)
    ]
    for j in range(1, n + 1):
        for i in range(j):  # column by column, which is the order that a Chart is quick in
            rows[i].append(cell(i, j))
    ends = ["<th></th>" * 2, *(f'<th style="text-align:center">{j + 1}</th>' for j in range(n))]
    body = "".join(f"<tr>{''.join(row)}</tr>" for row in [ends, *rows])
    return f'<table class="{NO_MATHS}" style="margin-left:0">{body}</table>'


def _labels(cell: Cell, used: Sequence[str], room: int) -> str:
    """A few short labels: the best tree's first, and helpers only where there is room."""
    phrases = (symbol for symbol in cell if REST not in symbol)
    leading = [*used, *islice(phrases, 10 * room), *islice(cell, room)]
    labels: dict[str, str] = {}
    for symbol in leading:
        label = escape(original_label(symbol) or symbol.partition(REST)[0] + "|…")
        labels.setdefault(label, f"<b>{label}</b>" if symbol in used else label)
    lines = list(labels.values())[:room]
    more = f"<br><small>+{len(cell) - len(lines):,}</small>" if len(cell) > len(lines) else ""
    return "<br>".join(lines) + (more if room > 1 else "")
