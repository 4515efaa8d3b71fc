"""The CKY chart as a triangle of cells, and one cell in detail."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from html import escape
from itertools import islice
from typing import Any, Protocol

from cky_course.cky.chart import Chart, Edge
from cky_course.display.layout import NO_MATHS, paragraph, to_html
from cky_course.trees.binarise import REST, original_label
from cky_course.trees.tree import Tree, fold, is_tag

MAX_WORDS = 40
ROOMY_WORDS = 12  # in a longer sentence a cell has room for only one label
PHRASES_SHOWN, HELPERS_SHOWN = 10, 3
BOX = "border:1px solid #888;text-align:center"  # inline, as saved notebooks keep no style sheet

Spans = Mapping[tuple[int, int], Sequence[str]]


class Readable(Protocol):
    """What it takes to draw a chart, ours or a student's."""

    words: list[str]

    def cell(self, i: int, j: int) -> dict[str, float]: ...
    def edges(self, i: int, j: int, symbol: str) -> list[Edge]: ...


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


@to_html.register
def chart_html(chart: Chart) -> str:
    if len(chart.words) > MAX_WORDS:
        return paragraph(f"A chart of {len(chart.words)} words: too large to draw.")
    return chart_table(chart, symbols_by_span(chart.tree(binarised=True)))


def chart_table(chart: Readable, best: Spans) -> str:
    room = 2 if len(chart.words) <= ROOMY_WORDS else 1

    def cell(i: int, j: int) -> str:
        labels = _labels(chart.cell(i, j), best.get((i, j), []), room)
        kind = ' class="best"' if (i, j) in best else ""
        return f'<td data-cell="{i},{j}"{kind} style="{BOX}"><div>{labels}</div></td>'

    return triangle(chart.words, cell)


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


def cell_html(chart: Readable, i: int, j: int, best: Spans) -> str:
    """A cell's leading entries, each a button that names the cells it came from."""
    cell, used = chart.cell(i, j), best.get((i, j), [])
    phrases, helpers = _phrases_and_helpers(cell)
    shown = dict.fromkeys([*used, *phrases[:PHRASES_SHOWN], *helpers[:HELPERS_SHOWN]])
    ways = 3 if len(cell) <= PHRASES_SHOWN else 1  # a small cell has room for the losers too
    entries = "".join(
        _entry(symbol, edge, chart.words[i], "beaten" if rank else "best" * (symbol in used))
        for symbol in shown
        for rank, edge in enumerate(chart.edges(i, j, symbol)[:ways])
    )
    if not cell:
        entries = paragraph("Empty: no symbol covers exactly these words.")
    elif hidden := cell.keys() - shown:
        n_helpers = len(hidden.intersection(helpers))
        entries += paragraph(f"… and {len(hidden):,} more ({n_helpers:,} from binarisation).")
    words = (
        chart.words[i:j] if j - i < 8 else [*chart.words[i : i + 3], "…", *chart.words[j - 3 : j]]
    )
    return f"<header><b>Cell ({i}, {j})</b> {escape(' '.join(words))}</header>{entries}"


def _phrases_and_helpers(symbols: Iterable[str]) -> tuple[list[str], list[str]]:
    return [s for s in symbols if REST not in s], [s for s in symbols if REST in s]


def _labels(cell: dict[str, float], used: Sequence[str], room: int) -> str:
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


def _entry(symbol: str, edge: Edge, word: str, kind: str) -> str:
    sources = " ".join(f"{i},{j}" for i, j, _ in edge.children)
    children = " ".join(
        f'<span class="{side}">{escape(child)}<sub>{i},{j}</sub></span>'
        for side, (i, j, child) in zip(["left", "right"], edge.children)
    )
    figures = [f"log p = {edge.logprob:.2f}"]
    if -700 < edge.logprob <= 0:  # else a float cannot hold p, or it is no probability
        figures.insert(0, f"p = {math.exp(edge.logprob):.2g}")
    if not math.isnan(edge.rule_logprob):
        figures.append(f"rule {math.exp(edge.rule_logprob):.2g}")
    note = {"best": "★ ", "beaten": "<em>beaten:</em> "}.get(kind, "")
    return (
        f'<button class="{kind}" data-sources="{sources}">{note}<b>{escape(symbol)}</b> → '
        f"{children or f'<i>{escape(word)}</i>'}<small>{' · '.join(figures)}</small></button>"
    )
