"""The chart quiz: the student does CKY by hand."""

from collections.abc import Callable
from functools import partial

import ipywidgets

from cky_course.cky.chart import Chart
from cky_course.cky.parser import CKYParser
from cky_course.display.layout import paragraph
from cky_course.display.quiz import Span, quiz_html, rule_for, where_to_look, why_not
from cky_course.files import InputError
from cky_course.grammar.pcfg import Grammar
from cky_course.widgets.sentence import SentencePanel

Action = Callable[[Chart, int, int], None]  # on the cell that is asked for
MAX_RULES = 40


class ChartQuiz(SentencePanel):
    """Name the symbols of each cell in turn, narrowest first."""

    max_words = 10

    def __init__(self, source: CKYParser | Grammar, sentence: str) -> None:
        self._chart: Chart | None = None
        self._spans: list[Span] = []
        self._done, self._is_hinted, self._said = 0, False, [""]
        self.answer = ipywidgets.Text(description="Symbols", continuous_update=False)
        self.answer.observe(self._submit, "value")
        actions: dict[str, Action] = {
            "Hint": self._hint,
            "Show me": self._show,
            "Empty": partial(self._check, ""),
        }
        self.buttons = {
            name: ipywidgets.Button(description=name, layout={"width": "7em"})
            for name in [*actions, "Undo"]
        }
        for name, action in actions.items():
            self.buttons[name].on_click(partial(self._act, action))
        self.buttons["Undo"].on_click(lambda _: self._go_to(max(self._done - 1, 0), []))
        super().__init__(source, sentence, self.answer, *self.buttons.values())

    def draw(self) -> str:
        previous, self._chart, grammar = self._chart, None, self.parser.grammar
        if len(grammar.rules) > MAX_RULES:
            raise InputError(f"a quiz needs a small grammar, of at most {MAX_RULES} rules")
        self._chart = chart = self.chart(parsed=False)
        n = len(chart.words)
        if chart is not previous:
            self._spans = [
                (i, i + width) for width in range(1, n + 1) for i in range(n - width + 1)
            ]
            self._go_to(0, [])
        if asked := next(iter(self._spans[self._done :]), None):
            words = " ".join(chart.words[asked[0] : asked[1]])
            task = f"Cell {asked}, “{words}”: type all its symbols and press Enter, or - for none."
        else:
            verdict = "a parse" if chart.start in chart.cell(0, n) else "no parse"
            task = (
                f"The chart is full. Look for {chart.start} in cell (0, {n}): there is {verdict}."
            )
        said = "".join(map(paragraph, self._said))
        picture = quiz_html(chart, grammar, self._spans[: self._done], asked)
        style = "font-size:15px;line-height:1.5;min-height:7.5em"  # so that the chart stays put
        return f'<div role="status" style="{style}"><b>{paragraph(task)}</b>{said}</div>{picture}'

    def _submit(self, _change: object) -> None:
        if self.answer.value.strip():
            self._act(partial(self._check, self.answer.value))

    def _act(self, action: Action, _button: object = None) -> None:
        if self._chart and self._done < len(self._spans):
            action(self._chart, *self._spans[self._done])
        self.refresh()

    def _go_to(self, done: int, said: list[str]) -> None:
        self._done, self._is_hinted, self._said = done, False, said
        self.answer.value = ""
        self.refresh()

    def _check(self, text: str, chart: Chart, i: int, j: int) -> None:
        grammar, cell = self.parser.grammar, chart.cell(i, j)
        spelt = {s.lower(): s for s in grammar.symbols} | {s: s for s in grammar.symbols}
        parts = [p for word in text.split() for p in ([word] if word in spelt else word.split(","))]
        given = {spelt.get(p) or spelt.get(p.lower(), p) for p in parts} - {"", "-", "–"}
        faults = [why_not(chart, grammar, i, j, s) for s in sorted(given - cell.keys())]
        faults += [f"{s} is missing: {rule_for(chart, i, j, s)}" for s in cell if s not in given]
        if faults:  # the first few, so that there is still something to work out
            self._said = [f"✗ {fault}" for fault in faults[:2]] + ["There is more."] * (
                len(faults) > 2
            )
        else:
            self._go_to(self._done + 1, [f"✓ Cell ({i}, {j}) is right."])

    def _hint(self, chart: Chart, i: int, j: int) -> None:
        self._said = [where_to_look(chart, i, j)] + [_rules(chart, i, j)] * self._is_hinted
        self._is_hinted = True

    def _show(self, chart: Chart, i: int, j: int) -> None:
        self._go_to(self._done + 1, [f"Cell ({i}, {j}): {_rules(chart, i, j)}"])


def _rules(chart: Chart, i: int, j: int) -> str:
    return " ".join(rule_for(chart, i, j, s) for s in chart.cell(i, j)) or "No rule fits."
