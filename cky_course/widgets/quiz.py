"""The chart quiz: the student does CKY by hand."""

import re
from html import escape
from textwrap import wrap

import ipywidgets

from cky_course.cky.chart import Chart
from cky_course.cky.parser import CKYParser
from cky_course.display.theme import Meaning
from cky_course.display.triangle import Box, Span, spans_of
from cky_course.files import InputError
from cky_course.grammar.pcfg import Grammar
from cky_course.widgets.answer_box import AnswerBox
from cky_course.widgets.panel import View, buttons
from cky_course.widgets.sentence import SentencePanel

MAX_RULES = 40
FULL_NAMES = 10  # with more words, a cell shows its first symbol, and a click the rest
VERDICTS: dict[str, Meaning] = {"✓": "right", "✗": "wrong"}


class ChartQuiz(SentencePanel):
    """Name the symbols of each cell in turn, narrowest first, or click the cell to do next.

    >>> toy = estimate_grammar(load_treebank("toy").train, smooth=False)
    >>> quiz = ChartQuiz(toy, "the girl saw the dog")
    """

    max_words = 20

    def __init__(self, source: CKYParser | Grammar, sentence: str) -> None:
        self._chart: Chart | None = None
        self._spans: list[Span] = []
        self._done, self._is_hinted, self._said = 0, False, list[str]()
        self.answer = AnswerBox(description="Symbols")
        self.buttons = buttons(["Hint", "Show me", "Empty", "Undo"])
        super().__init__(source, sentence, self.answer, *self.buttons.values())

    def react(self, control: ipywidgets.Widget) -> None:
        if control is self.buttons["Undo"]:
            self._go_to(max(self._done - 1, 0), [])
        elif self._chart and self._done < len(self._spans):
            chart, (i, j) = self._chart, self._spans[self._done]
            if control is self.buttons["Hint"]:
                self._said = [where_to_look(chart, i, j)]
                if self._is_hinted:
                    self._said.append(_rules(chart, i, j))
                self._is_hinted = True
            elif control is self.buttons["Show me"]:
                self._go_to(self._done + 1, [f"Cell ({i}, {j}): {_rules(chart, i, j)}"])
            elif control is self.buttons["Empty"]:
                self._check("", chart, i, j)
            elif control is self.answer and self.answer.value.strip():
                self._check(self.answer.value, chart, i, j)

    def pick(self, key: str) -> None:
        """A filled cell explains itself. Another is asked next, if those inside it are filled."""
        i, j = map(int, key.split(","))
        waiting = self._spans[self._done :]
        if not self._chart or (i, j) not in self._spans:
            return
        first = next((span for span in waiting if i <= span[0] and span[1] <= j), None)
        if first is None:
            self._said = [f"Cell ({i}, {j}): {_rules(self._chart, i, j)}"]
        elif first != (i, j):  # a span always waits behind those inside it
            self._said = [f"Cell ({i}, {j}) is built from narrower cells. Fill {first} first."]
        else:
            self._spans.remove((i, j))
            self._spans.insert(self._done, (i, j))
            self._go_to(self._done, [])

    def draw(self) -> View:
        previous, self._chart, grammar = self._chart, None, self.parser.grammar
        if len(grammar.rules) > MAX_RULES:
            raise InputError(f"a quiz needs a small grammar, of at most {MAX_RULES} rules")
        self._chart = chart = self.chart(parsed=False)
        n = len(chart.words)
        if chart is not previous:
            self._spans = spans_of(n)
            self._go_to(0, [])
        if asked := next(iter(self._spans[self._done :]), None):
            words = " ".join(chart.words[asked[0] : asked[1]])
            task = f"Cell {asked}, “{words}”: type all its symbols and press Enter, or - for none."
        else:
            verdict = "a parse" if chart.start in chart.cell(0, n) else "no parse"
            task = f"The chart is full. Look for {chart.start} in cell (0, {n}): "
            task += f"there is {verdict}."
        boxes = {span: _box(chart, span, span in self._spans[self._done :]) for span in self._spans}
        if asked:
            room = [" " * len(line) for line in boxes[asked].lines[1:]]
            boxes[asked] = Box(["?", *room], "to fill now", 0.3, 1, "focus")
        picture = self.triangle(chart.words, boxes, asked or (0, n))
        status = " ".join([*self._said, task])
        return View(status, picture, _rule_lists(chart, grammar), "Chart", VERDICTS.get(status[0]))

    def _go_to(self, done: int, said: list[str]) -> None:
        self._done, self._is_hinted, self._said = done, False, said
        self.answer.clear()

    def _check(self, text: str, chart: Chart, i: int, j: int) -> None:
        grammar, cell = self.parser.grammar, chart.cell(i, j)
        spelt = {s.lower(): s for s in grammar.symbols} | {s: s for s in grammar.symbols}
        parts = [p for word in text.split() for p in ([word] if word in spelt else word.split(","))]
        given = {spelt.get(p) or spelt.get(p.lower(), p) for p in parts} - {"", "-", "–"}
        faults = [why_not(chart, grammar, i, j, s) for s in sorted(given - cell.keys())]
        faults += [f"{s} is missing: {rule_for(chart, i, j, s)}" for s in cell if s not in given]
        if faults:  # the first few, so that there is still something to work out
            self._said = [f"✗ {fault}" for fault in faults[:2]]
            if len(faults) > 2:
                self._said.append("There is more.")
        else:
            self._go_to(self._done + 1, [f"✓ Cell ({i}, {j}) is right."])


def _rules(chart: Chart, i: int, j: int) -> str:
    return " ".join(rule_for(chart, i, j, s) for s in chart.cell(i, j)) or "No rule fits."


def _box(chart: Chart, span: Span, is_waiting: bool) -> Box:
    symbols = " ".join(sorted(chart.cell(*span)))
    shown = symbols if len(chart.words) <= FULL_NAMES else re.sub("(?<=[ |]).+", "…", symbols)
    letters = 8 if len(chart.words) <= 5 else 16
    lines = wrap(shown, letters, break_long_words=False, break_on_hyphens=False)
    return Box(lines or ["–"], symbols or "empty", 0.1, meaning="muted", is_waiting=is_waiting)


def _rule_lists(chart: Chart, grammar: Grammar) -> dict[str, str]:
    rules = [f"{parent} → {' '.join(children)}" for parent, children in sorted(grammar.rules)]
    words = [
        f"{tag} → “{word}”"
        for i, word in enumerate(chart.words)
        for tag in grammar.lexicon.tags_for(word, i)
    ]
    return {"Rules": _in_columns(rules), "Lexicon": _in_columns(words)}


def _in_columns(lines: list[str]) -> str:
    items = "".join(f"<li>{escape(line)}</li>" for line in dict.fromkeys(lines))
    return f'<ul class="cky-rule-list">{items}</ul>'


def where_to_look(chart: Chart, i: int, j: int) -> str:
    splits = "; ".join(f"k = {k}, cells ({i}, {k}) and ({k}, {j})" for k in range(i + 1, j))
    first = f"Try each split: {splits}" if splits else f"Look up “{chart.words[i]}” in the lexicon"
    return f"{first}. Then try the unit rules."


def rule_for(chart: Chart, i: int, j: int, symbol: str) -> str:
    children = chart.edges(i, j, symbol)[0].children
    if not children:
        return f"{symbol} → “{chart.words[i]}” is in the lexicon."
    places = " and ".join(f"{child} in ({a}, {b})" for a, b, child in children)
    return f"{symbol} → {' '.join(child for _, _, child in children)}, with {places}."


def why_not(chart: Chart, grammar: Grammar, i: int, j: int, symbol: str) -> str:
    """Why each of the symbol's rules fails in a cell that lacks it."""
    if symbol not in grammar.symbols:
        return f"The grammar has no symbol {symbol[:30]}."
    reasons = []
    if symbol in grammar.lexicon.tags:
        is_word = j == i + 1
        reasons += [f"“{chart.words[i]}” lacks that tag" if is_word else "a tag covers one word"]
    for first, *rest in (children for parent, children in grammar.rules if parent == symbol):
        if not rest:
            need = f"{first} in this same cell"
        elif j == i + 1:
            need = "at least two words"
        else:
            need = f"a split k with {first} in ({i}, k) and {rest[0]} in (k, {j})"
        reasons.append(f"{symbol} → {' '.join([first, *rest])} needs {need}")
    return f"{symbol} does not belong: {'; '.join(reasons) or 'no rule builds it'}."
