"""Step through Earley's algorithm, and watch each word's surprisal arrive."""

import math
from collections.abc import Sequence
from functools import lru_cache
from html import escape
from itertools import islice

import ipywidgets

from cky_course.display.layout import chip, pickable, pseudocode
from cky_course.display.theme import Meaning
from cky_course.earley.items import Item, after_dot, dotted
from cky_course.earley.parser import EarleyParser
from cky_course.files import InputError
from cky_course.formats.grammars.read import as_grammar
from cky_course.grammar.pcfg import Grammar
from cky_course.widgets.earley_steps import Operation, Turn, steps
from cky_course.widgets.grammar_faults import faults_html
from cky_course.widgets.panel import Panel, View, row, sentence_box
from cky_course.widgets.sentence import known_words
from cky_course.widgets.stepper import LAST, Stepper

GARDEN_PATH = """\
S -> NP VP [1]
NP -> Det N [0.88] | NP PP [0.1] | NP RRC [0.02]
VP -> V [0.5] | V PP [0.5]
RRC -> Part PP [1]
PP -> P NP [1]
Det -> 'the' [1]
N -> 'horse' [0.5] | 'barn' [0.5]
V -> 'raced' [0.5] | 'fell' [0.5]
Part -> 'raced' [0.5] | 'ridden' [0.5]
P -> 'past' [1]"""
ALGORITHM = """\
start column 0 with the start symbol's rules
for each column j, and each item in it:
    a symbol is after the dot:  predict
        add its rules to column j
    a word is after the dot:  scan
        if it is next, move the dot into j + 1
    the dot is at the end:  complete
        move the dots that waited at its origin
accept if the start symbol spans it all"""
LINES = {"start": [0], "predict": [2, 3], "skip": [2], "scan": [4, 5], "complete": [6, 7]}
LAST_LINE = 8
MAX_WORDS, MAX_STEPS = 20, 3000
ROWS, WIDTH = 12, 98  # items and characters, so that the chart fits a slide
SIGNS: dict[str, Meaning] = {"◀": "focus", "used": "focus", "new": "predicted", "old": "muted"}


class EarleyWidget(Panel):
    """Earley's algorithm, one item at a time, with the surprisal of each word.

    `operations` are a student's `predict`, `scan` and `complete`, in that order. The steps
    end at the first that one of them gets wrong.

    >>> widget = EarleyWidget("S -> S 'b' | 'a'", "a b b")
    """

    def __init__(
        self,
        grammar: Grammar | str = GARDEN_PATH,
        sentence: str = "the horse raced past the barn fell",
        operations: Sequence[Operation] = (),
        finished: bool = False,
    ) -> None:
        if len(operations) not in (0, 3):
            raise InputError("give three operations: predict, scan and complete")
        self.grammar, self.operations = as_grammar(grammar), operations
        self.parser = EarleyParser(self.grammar)
        self.notices = faults_html(self.grammar, grammar if isinstance(grammar, str) else "")
        self.sentence = sentence_box(sentence)
        self.stepper = Stepper(LAST if finished else 0, leap="Next word")
        self._run = lru_cache(1)(self._work_out)
        super().__init__(row(self.sentence, self.stepper))

    def react(self, control: ipywidgets.Widget) -> None:
        if control is self.sentence and self.stepper.slider.value:
            self.stepper.go(LAST)  # whoever has begun to step wants to see how the sentence ends

    def pick(self, key: str) -> None:
        """Go to the first step after so many words."""
        _, trace, _ = self._run(self.typed(self.sentence))
        self.stepper.go(sum(step.column < int(key) for step in trace))

    def draw(self) -> View:
        try:
            words, trace, surprisals = self._run(self.typed(self.sentence))
        except InputError as error:  # a notice may give the cause
            return View(f"Nothing to show: {str(error).rstrip('.')}.", self.notices)
        stops = (n for n in range(1, len(trace)) if trace[n].column > trace[n - 1].column)
        so_far = trace[: self.stepper.at(len(trace), stops) + 1]
        step = so_far[-1]
        status, lines = step.fault or _explanation(step), LINES[step.operation]
        if step is trace[-1] and not step.fault:
            status, lines = self._ending(words, trace), [*lines, LAST_LINE]
        picture = self.notices + _words_html(words, surprisals, step) + _chart_html(words, so_far)
        panels = {"Algorithm": pseudocode(ALGORITHM, lines)}
        return View(status, picture, panels, "Chart", "wrong" if step.fault else None)

    def _work_out(self, sentence: str) -> tuple[list[str], list[Turn], list[float]]:
        words = known_words(self.grammar, sentence, MAX_WORDS)
        trace = []
        for step in islice(steps(self.grammar, words, self.operations), MAX_STEPS):
            trace.append(step)
            if step.fault:
                break
        return words, trace, self.parser.surprisals(words)

    def _ending(self, words: list[str], trace: list[Turn]) -> str:
        if len(trace) == MAX_STEPS:
            return "No more steps are shown. Try a smaller grammar or a shorter sentence."
        if (read := trace[-1].column) < len(words):
            return f"Rejected: no item could scan “{words[read]}”."
        for item in _columns(trace).get(read, []):
            if (item[0], after_dot(item), item[3]) == (self.grammar.start, None, 0):
                return f"Accepted: the last column has {dotted(item)}."
        return f"Rejected: the words end before the {self.grammar.start} is complete."


def _columns(trace: list[Turn]) -> dict[int, list[Item]]:
    columns: dict[int, list[Item]] = {}
    for step in trace:
        if step.added:
            columns.setdefault(step.target, []).extend(step.added)
    return columns


def _explanation(step: Turn) -> str:
    if step.item is None:
        return "An item is a rule, a dot • after what has been found, and the origin."
    if step.operation == "skip":
        return f"{after_dot(step.item)} can be empty, so the dot skips it: {dotted(step.made[0])}."
    new = {0: "nothing new", 1: "1 new item"}.get(len(step.added), f"{len(step.added)} new items")
    where = f" in column {step.target}" if step.added else ""
    return f"{step.operation.capitalize()} with {dotted(step.item)}: {new}{where}."


def _words_html(words: list[str], surprisals: list[float], step: Turn) -> str:
    """Each word under its surprisal, once that is known. Those that the item covers are lit."""
    longest = max([1, *(bits for bits in surprisals if bits < math.inf)])
    origin = step.item[3] if step.item else 0
    parts = ['<span class="cky-muted">Surprisal,<br>in bits</span>']
    for j, (word, bits) in enumerate(zip(words, surprisals), 1):
        figure, height = "?", 0.0
        if j <= step.column + 1 and bits == math.inf:
            figure, height = "∞", 1
        elif j <= step.column:  # under 0 if the probabilities add up to more than 1
            figure = f"{bits:.2g}" if round(bits, 9) < 0 else f"{abs(bits):.1f}"
            height = max(bits, 0) / longest
        bar = f'<span class="cky-predicted" style="border-bottom-width:{2 * height:.2f}em">'
        name = chip(escape(word), "focus" if origin < j <= step.column else "muted")
        control = pickable(str(j), f"Word {j}, {word}: surprisal {figure}")
        parts.append(f"<div {control}>{bar}{figure}</span>{name}</div>")
    return f'<div class="cky-row cky-surprisals">{"".join(parts)}</div>'


def _chart_html(words: list[str], so_far: list[Turn]) -> str:
    """The columns that the last step used or added to, and as many of the latest as fit."""
    columns, signs = _columns(so_far), _signs(so_far[-1])
    needed = {j for j, _ in signs}
    shown, width = {}, 0
    for j in sorted(columns, key=lambda j: (j not in needed, -j)):
        items = columns[j]
        ranks = {x: (signs.get((j, x)) == "◀", (j, x) in signs) for x in items}
        kept = sorted(items, key=ranks.__getitem__)[-ROWS:]
        width += max(len(f"{dotted(item)} used") for item in kept)
        if width > WIDTH and j not in needed:
            break
        lines = "".join(_item_html(x, signs.get((j, x), "")) for x in items if x in kept)
        if len(kept) < len(items):
            lines = f'<div class="cky-rule">… {len(items) - len(kept)} more</div>{lines}'
        word = f" <i>{escape(words[j - 1])}</i>" if j else ""
        shown[j] = f'<div role="group" aria-label="Column {j}"><p><b>{j}</b>{word}</p>{lines}</div>'
    html = "".join(shown[j] if j - 1 in shown or not j else f"⋯{shown[j]}" for j in sorted(shown))
    return f'<div class="cky-earley">{html}</div>'


def _signs(step: Turn) -> dict[tuple[int, Item], str]:
    """By column too, since the same item can stand in several columns."""
    signs = {(step.target, item): "new" if item in step.added else "old" for item in step.made}
    if step.item:
        signs |= {(step.item[3], waiting): "used" for waiting in step.used[1:]}
        signs[step.column, step.item] = "◀"
    return signs


def _item_html(item: Item, sign: str) -> str:
    classes = f"cky-rule cky-{SIGNS[sign]}" if sign else "cky-rule"
    return f'<div class="{classes}">{escape(dotted(item))} <span>{sign}</span></div>'
