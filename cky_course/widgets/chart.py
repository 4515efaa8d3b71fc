"""The chart widget: CKY, one cell at a time."""

import math
from collections.abc import Sequence
from functools import cache
from html import escape

import ipywidgets
from nltk import Tree

from cky_course.cky.chart import Chart, Edge
from cky_course.cky.parser import CKYParser
from cky_course.display.chart import LABELLED_WORDS, MAX_WORDS, Spans, chart_boxes, symbols_by_span
from cky_course.display.layout import and_more, paragraph, pickable, pseudocode
from cky_course.display.triangle import Span, spans_of
from cky_course.formats.grammars.read import as_grammar
from cky_course.formats.tokenise import Sentence, as_words
from cky_course.grammar.pcfg import Grammar
from cky_course.trees.binarise import REST, unbinarise
from cky_course.trees.tree import ROOT
from cky_course.widgets.panel import Panel, View, row, sentence_box
from cky_course.widgets.sentence import at_most, elided, ends_in_stop, words_for
from cky_course.widgets.stepper import LAST, Stepper
from cky_course.widgets.student_chart import ChartFunction, ChartProblem, StudentChart

Entry = tuple[str, Edge, bool]  # a symbol, a way to build it, and whether a better way beats that

CORNER_WORDS = 11  # from this length, a cell's entries stand in the triangle's empty corner
SMALL_LEXICON = 30  # few enough words to list
PHRASES_SHOWN, HELPERS_SHOWN = 10, 3
CODE = """\
for each cell (i, j), narrowest first:
    if it is one word, add its tags
    for each split k and rule A → B C:
        keep the best A
    apply unit rules until none helps"""
LINES = [[1], [4], [2, 3]]  # those that make an entry with no, one or two children


class ChartWidget(Panel):
    """Type a sentence, step through its chart, and click a cell to look inside.

    `source` is a parser, a grammar, or your own function from words to a chart in which
    `chart[i, j][symbol] = (logprob, children)`. `start` is the start symbol of such a chart.

    >>> toy = estimate_grammar(load_treebank("toy").train, smooth=False)
    >>> chart = ChartWidget(toy, "the girl saw the dog")
    """

    def __init__(
        self,
        source: CKYParser | Grammar | ChartFunction,
        sentence: Sentence = "the girl saw the dog with a telescope",
        start: str = ROOT,
    ) -> None:
        self._source, self._start = source, start
        self._tokens = None if isinstance(sentence, str) else as_words(sentence)
        self._chart: Chart | StudentChart | None = None
        self.best_tree: Tree | None = None
        self._picked: Span | None = None
        self._entry = 0
        self.sentence = sentence_box(sentence)
        self.stepper = Stepper(LAST)
        super().__init__(row(self.sentence, self.stepper))

    def react(self, control: ipywidgets.Widget) -> None:
        self._picked, self._entry = None, 0
        if control is self.sentence:
            self._chart = self._tokens = self.best_tree = None
            self.stepper.go(LAST)

    def pick(self, key: str) -> None:
        """The key is a cell's "i,j", or the number of one of its entries."""
        if key.isdigit():
            self._entry = int(key)
            return
        i, j = map(int, key.split(","))
        if self._chart and (i, j) in (order := spans_of(len(self._chart.words))):
            self._picked, self._entry = (i, j), 0
            self.stepper.go(max(order.index((i, j)), self.stepper.slider.value))

    def draw(self) -> View:
        sentence = self._tokens or self.typed(self.sentence)
        try:
            chart = self._chart = self._chart or self._parse(sentence)
        except ChartProblem as problem:
            return View(str(problem))
        order = spans_of(len(chart.words))
        step = self.stepper.at(len(order))
        span, is_full = self._picked or order[step], step == len(order) - 1
        used = self._best.get(span, []) if is_full else []
        entries = _entries(chart, span, used)
        chosen = entries[min(self._entry, len(entries) - 1)] if entries else None
        picture = self._picture(chart.words, order[step + 1 :], span, chosen)
        panels = {
            "Cell": _cell_html(chart, span, entries, chosen, used),
            "Algorithm": pseudocode(CODE, LINES[len(chosen[1].children)] if chosen else [0]),
        }
        if len(chart.words) >= CORNER_WORDS:
            picture = f'<div class="cky-cornered">{picture}{panels.pop("Cell")}</div>'
        if self.best_tree:
            waiting = paragraph("The tree is read from the full chart.")
            panels["Best tree"] = self.tree(self.best_tree) if is_full else waiting
        is_verdict = is_full and not self._picked
        status = self._verdict if is_verdict else f"Cell {span}: {_in_words(chosen, chart, span)}"
        return View(status, picture, panels, "Chart")

    def _picture(
        self, words: list[str], waiting: list[Span], span: Span, chosen: Entry | None
    ) -> str:
        boxes = self._unfinished if waiting else self._finished
        boxes = boxes | {later: boxes[later]._replace(is_waiting=True) for later in waiting}
        children = chosen[1].children if chosen else ()
        sources = [child[:2] for child in children if child[:2] in boxes]
        return self.triangle(words, boxes, span, sources)

    def _parse(self, sentence: Sentence) -> Chart | StudentChart:
        """Work out all that stays the same from step to step."""
        chart = self._fill(sentence)
        self._best: Spans = {}
        try:
            if derivation := chart.tree(binarised=True):
                self.best_tree, self._best = unbinarise(derivation), symbols_by_span(derivation)
            self._verdict = self._outcome(chart)
        except ChartProblem as problem:  # the chart helps to find it
            self._verdict = str(problem)
        n, cell = len(chart.words), cache(chart.cell)
        self._unfinished = chart_boxes(n, cell, {})  # which cells are used is known only at the end
        self._finished = chart_boxes(n, cell, self._best)
        if n > LABELLED_WORDS:
            self._verdict += " A number counts a cell's entries."
        return chart

    def _fill(self, sentence: Sentence) -> Chart | StudentChart:
        words = at_most(MAX_WORDS, as_words(sentence))
        if isinstance(self._source, Grammar | str) or hasattr(self._source, "productions"):
            self._source = CKYParser(as_grammar(self._source))
        if isinstance(self._source, CKYParser):
            return self._source.chart(words_for(self._source.grammar, sentence))
        if not callable(self._source):
            raise ChartProblem("Pass a parser, a grammar, or your function (without calling it).")
        chart = StudentChart(self._source, words, self._start)
        if ends_in_stop(words) and not chart.cell(len(words) - 1, len(words)):  # it has no tag
            return StudentChart(self._source, words[:-1], self._start)
        return chart

    def _outcome(self, chart: Chart | StudentChart) -> str:
        words = chart.words
        if self.best_tree:
            logprob = chart.cell(0, len(words))[chart.start]
            return f"The best tree has log-probability {logprob:.2f}.{self._on_new_words(words)}"
        if isinstance(self._source, CKYParser):
            return f"No parse: {self._source.why_no_parse(words)}.{self._on_new_words(words)}"
        for i, word in enumerate(words):
            if not chart.cell(i, i + 1):
                return f"No parse: cell ({i}, {i + 1}) has no tag for {word!r}."
        return f"No parse: cell (0, {len(words)}) has no {chart.start}."

    def _on_new_words(self, words: list[str]) -> str:
        if not isinstance(self._source, CKYParser):
            return ""
        lexicon = self._source.grammar.lexicon
        new = [word for word in words if not lexicon.entries.keys() & {word, word.lower()}]
        if new and self.best_tree:
            return f" Tags guessed for new words: {', '.join(new)}"
        if new and len(lexicon.words) <= SMALL_LEXICON:
            return f" This grammar knows: {', '.join(sorted(lexicon.words))}"
        return ""


def _entries(chart: Chart | StudentChart, span: Span, used: Sequence[str]) -> list[Entry]:
    """A cell's leading entries. Those of the best tree come first, and helpers last."""
    cell = chart.cell(*span)
    phrases, helpers = [s for s in cell if REST not in s], [s for s in cell if REST in s]
    shown = dict.fromkeys([*used, *phrases[:PHRASES_SHOWN], *helpers[:HELPERS_SHOWN]])
    ways = 3 if len(cell) <= PHRASES_SHOWN else 1  # a small cell has room for the losers too
    return [
        (symbol, edge, rank > 0)
        for symbol in shown
        for rank, edge in enumerate(chart.edges(*span, symbol)[:ways])
    ]


def _in_words(entry: Entry | None, chart: Chart | StudentChart, span: Span) -> str:
    if entry is None:
        return "empty."
    symbol, edge, is_beaten = entry
    children = " ".join(f"{child}({i},{j})" for i, j, child in edge.children)
    rule = f"{symbol} → {children or chart.words[span[0]]}"
    return f"{rule}, log p = {edge.logprob:.2f}{', beaten' if is_beaten else ''}."


def _cell_html(
    chart: Chart | StudentChart,
    span: Span,
    entries: list[Entry],
    chosen: Entry | None,
    used: Sequence[str],
) -> str:
    words, cards = chart.words[slice(*span)], []
    for number, entry in enumerate(entries):
        control = pickable(str(number), _in_words(entry, chart, span))
        kind = "cky-entry cky-chosen" if entry is chosen else "cky-entry"
        cards.append(f'<div class="{kind}" {control}>{_card(entry, words[0], used)}</div>')
    if not entries:
        cards.append(paragraph("Empty: no symbol covers exactly these words."))
    hidden = chart.cell(*span).keys() - {symbol for symbol, _, _ in entries}
    cards.append(and_more(len(hidden), f" ({sum(REST in s for s in hidden):,} from binarisation)"))
    heading = f"<p><b>{span}</b> <i>{escape(elided(words))}</i></p>"
    return f'<div class="cky-entries cky-scroll">{heading}{"".join(cards)}</div>'


def _card(entry: Entry, word: str, used: Sequence[str]) -> str:
    symbol, edge, is_beaten = entry
    children = " ".join(f"<span>{escape(child)} {i},{j}</span>" for i, j, child in edge.children)
    figures = [f"log p {edge.logprob:.2f}"]
    if -700 < edge.logprob <= 0:  # else a float cannot hold p, or it is no probability
        figures.insert(0, f"p {math.exp(edge.logprob):.2g}")
    if not math.isnan(edge.rule_logprob):
        figures.append(f"rule {math.exp(edge.rule_logprob):.2g}")
    name = f"<b>{escape(symbol)}</b>"
    if is_beaten:
        name = f"<em>beaten:</em> {escape(symbol)}"
    elif symbol in used:
        name = f'<b class="cky-predicted">★ {escape(symbol)}</b>'
    rule = f"{name} → {children or f'<i>{escape(word)}</i>'}"
    return f'{rule}<div class="cky-muted">{", ".join(figures)}</div>'
