"""The chart as a heat map of inside, outside or posterior scores, and the sums behind them."""

import math
from collections.abc import Iterator, Mapping
from functools import lru_cache
from html import escape
from numbers import Real
from typing import Any

import ipywidgets
import numpy as np

from cky_course.cky.kernel import fill
from cky_course.cky.outside import outside_columns
from cky_course.cky.parser import CKYParser
from cky_course.cky.tables import Encoding
from cky_course.display.layout import NO_MATHS, and_more, chip, paragraph, table
from cky_course.display.theme import Meaning
from cky_course.display.triangle import Span, heat_map
from cky_course.files import InputError
from cky_course.formats.grammars.read import grammar_from_string
from cky_course.grading.calling import Answer, AnswerError, attempt
from cky_course.grading.student_grammars import RuleTable
from cky_course.grammar.pcfg import Grammar
from cky_course.grammar.semiring import TOTAL
from cky_course.widgets.panel import View
from cky_course.widgets.sentence import SentencePanel, elided

Item = tuple[str, int, int]  # a symbol over a span
Scores = dict[Item, float]
Term = tuple[str, list[float]]  # one product of a sum: where it comes from, and its factors

EXAMPLE = """
S -> NP VP [1.0]
VP -> V NP [0.6] | VP PP [0.4]
NP -> NP PP [0.2] | 'she' [0.3] | 'fish' [0.3] | 'chopsticks' [0.2]
PP -> P NP [1.0]
V -> 'eats' [1.0]
P -> 'with' [1.0]
"""
MAX_TERMS = 3
INSIDE_FIRST = "Mend your inside scores first, because the outside scores are built from them."
FACTORS = {"Inside": "rule × children", "Outside": "parent × rule × sibling"}


class InsideOutsideWidget(SentencePanel):
    """Click a cell to see which words its two scores cover, and what they are summed from.

    `inside` and `outside` are a student's functions, as in exercise 10.

    >>> InsideOutsideWidget(sentence="she eats fish")
    <InsideOutsideWidget>
    """

    max_words = 20

    def __init__(
        self,
        source: CKYParser | Grammar | None = None,
        sentence: str = "she eats fish with chopsticks",
        inside: Answer | None = None,
        outside: Answer | None = None,
    ) -> None:
        self._answers, self._span = {"inside": inside, "outside": outside}, (0, 0)
        self._true_scores = lru_cache(1)(true_scores_of)
        self.view = ipywidgets.ToggleButtons(options=["Inside", "Outside", "Posterior"])
        self.symbol = ipywidgets.Dropdown(description="Symbol")
        super().__init__(source or grammar_from_string(EXAMPLE), sentence, self.view, self.symbol)

    def pick(self, key: str) -> None:
        i, j = map(int, key.split(","))
        self._span = i, j
        self.symbol.options = ()  # so that the cell's leading symbol is chosen

    def draw(self) -> View:
        words, grammar = self.chart().words, self.parser.grammar
        true_inside, true_outside = self._true_scores(self.parser, tuple(words))
        inside, inside_fault = self._scores("inside", true_inside, words)
        outside, remark = None, INSIDE_FIRST
        if not inside_fault:
            try:
                outside, remark = self._scores("outside", true_outside, words, inside)
            except AnswerError as error:  # the inside pass is written first
                remark = str(error)
        faults = f"{inside_fault} {remark}".strip()
        meaning: Meaning | None = "wrong" if faults.startswith("✗") else None
        if outside is None and self.view.value != "Inside":
            return View(faults, meaning=meaning)
        total = inside.get((grammar.start, 0, len(words)), 0)
        around = {item: (outside or {}).get(item, 0) for item in inside}
        posterior = {item: total and inside[item] * around[item] / total for item in inside}
        shown = {"Inside": inside, "Outside": around, "Posterior": posterior}[self.view.value]
        item = self._chosen(shown)
        boxes = heat_map(len(words), _cells(shown, self.view.value != "Posterior"))
        symbol, i, j = item
        terms = inside_terms(item, words, grammar, inside)
        sums = {"Inside sum": _sum_html("Inside", inside[item], _phrase(words[i:j]), terms)}
        status = f"Inside score of {_name(item)}: {inside[item]:.3g}."
        if outside is not None:
            terms = outside_terms(item, len(words), grammar, inside, outside)
            context = f"{_phrase(words[:i])} [{escape(symbol)}] {_phrase(words[j:])}"
            sums["Outside sum"] = _sum_html("Outside", around[item], context, terms)
            product = f"{inside[item]:.3g} × {around[item]:.3g} ÷ {total:.3g}"
            status = f"Posterior of {_name(item)}: {product} = {posterior[item]:.3g}."
        figure = self.triangle(words, boxes, self._span)
        return View(f"{faults} {status}".strip(), figure, sums, "Chart", meaning)

    def _scores(
        self, name: str, true: Scores, words: list[str], *earlier: Scores
    ) -> tuple[Scores, str]:
        """The student's scores, with a line on the first wrong one, or else the true ones."""
        if (answer := self._answers[name]) is None:
            return true, ""
        rules = exercise_rules(self.parser.grammar, words)
        got = attempt(answer, list(words), rules, *map(dict, earlier))
        if not (isinstance(got, Mapping) and all(_is_score(*pair, words) for pair in got.items())):
            raise InputError(f"your {name} scores must be a dict from (symbol, i, j) to a number")
        scores = {item: float(score) for item, score in got.items() if score > 0}
        judged = {**true, **scores} if name == "inside" else true
        for item in sorted(judged, key=lambda item: item[2] - item[1], reverse=name == "outside"):
            if not math.isclose(yours := scores.get(item, 0), right := true.get(item, 0)):
                text = f"✗ Your {name} score of {_name(item)} is {yours:.6g}, not {right:.6g}."
                return scores, text
        return scores, ""

    def _chosen(self, shown: Scores) -> Item:
        """The symbol and span to explain. At first, the span is all but the first word."""
        if not shown:
            raise InputError("no span has an inside score")
        if self._span not in (spans := {item[1:] for item in shown}):
            if self._span[1] in range(1, max(j for _, j in spans) + 1):
                self.say(f"Cell {self._span} is empty.")
            self._span = max(spans, key=lambda span: (span[1], span[0] > 0, -span[0]))
        here = sorted((item for item in shown if item[1:] == self._span), key=lambda x: -shown[x])
        symbols, before = [symbol for symbol, _, _ in here], self.symbol.value
        self.symbol.options = symbols
        self.symbol.value = before if before in symbols else symbols[0]
        return self.symbol.value, *self._span


def true_scores_of(parser: CKYParser, words: tuple[str, ...]) -> tuple[Scores, Scores]:
    """The inside and the outside score of each item that can be built."""
    code, inside, outside = Encoding(parser.grammar), {}, {}
    splits, _, _ = fill(code, list(words), TOTAL)
    for j, below, above in outside_columns(code.tables(TOTAL), splits, len(words), code.start):
        for symbol, i in np.argwhere(below > -math.inf).tolist():
            item = code.symbols[symbol], i, j
            inside[item], outside[item] = math.exp(below[symbol, i]), math.exp(above[symbol, i])
    return inside, outside


def exercise_rules(grammar: Grammar, words: list[str]) -> RuleTable:
    """The grammar as the exercise writes it: one table, in which an only child is a word."""
    if grammar.start != "S" or any(len(rule.children) == 1 for rule in grammar.rules):
        raise InputError("your functions need a grammar that starts from S and has no unit rules")
    rules = {(parent, children): p for (parent, children), p in grammar.rules.items()}
    for i, word in enumerate(words):
        rules |= {(tag, (word,)): p for tag, p in grammar.lexicon.tags_for(word, i).items()}
    return rules


def inside_terms(item: Item, words: list[str], grammar: Grammar, inside: Scores) -> Iterator[Term]:
    """A term for each way to build the item: the rule, times the inside of each child."""
    symbol, i, j = item
    if j == i + 1:
        yield f"{symbol} → {words[i]}", [grammar.lexicon.tags_for(words[i], i).get(symbol, 0)]
    for (parent, children), p in grammar.rules.items():
        for parts in _placings(children, i, j) if parent == symbol else ():
            factors = [p, *(inside.get(part, 0) for part in parts)]
            yield f"{symbol} → {' '.join(map(_name, parts))}", factors


def outside_terms(
    item: Item, n: int, grammar: Grammar, inside: Scores, outside: Scores
) -> Iterator[Term]:
    """A term for each way to use the item: the parent's outside, the rule, the sibling's inside."""
    symbol, i, j = item
    if item == (grammar.start, 0, n):
        yield "the root", [1]
    spans = [(start, j) for start in range(i)] + [(i, end) for end in range(j, n + 1)]
    for (parent, children), p in grammar.rules.items():
        for start, end in spans if symbol in children else ():
            above = parent, start, end
            for parts in _placings(children, start, end):
                if item in parts:
                    siblings = [inside.get(part, 0) for part in parts if part != item]
                    names = [symbol if part == item else _name(part) for part in parts]
                    factors = [outside.get(above, 0), p, *siblings]
                    yield f"{_name(above)} → {' '.join(names)}", factors


def _placings(children: tuple[str, ...], i: int, j: int) -> list[list[Item]]:
    """Each way to share a span among a rule's one or two children."""
    if len(children) == 1:
        return [[(children[0], i, j)]]
    return [[(children[0], i, k), (children[1], k, j)] for k in range(i + 1, j)]


def _is_score(item: Any, score: Any, words: list[str]) -> bool:
    match item, score:
        case (str(), int(i), int(j)), Real():
            return 0 <= i < j <= len(words) and math.isfinite(score)
    return False


def _name(item: Item) -> str:
    return "{}({},{})".format(*item)


def _cells(scores: Scores, by_logs: bool) -> dict[Span, tuple[str, float]]:
    """Each span's leading symbol. Scores that differ by powers of ten are tinted `by_logs`."""
    leading = {item[1:]: item for item in sorted(scores, key=scores.__getitem__)}
    palest = min([1, *filter(None, map(scores.get, leading.values()))]) / 10

    def share(score: float) -> float:
        return 1 - math.log(score) / math.log(palest) if by_logs and score else score

    return {
        span: (f"{item[0]}\n{scores[item]:.3g}", share(scores[item]))
        for span, item in leading.items()
    }


def _phrase(words: list[str]) -> str:
    return chip(escape(elided(words)), "focus") if words else ""


def _sum_html(name: str, score: float, covered: str, terms: Iterator[Term]) -> str:
    found = sorted((term for term in terms if all(term[1])), key=lambda term: -math.prod(term[1]))
    rows = [
        [source, " × ".join(f"{x:.3g}" for x in factors) + f" = {math.prod(factors):.3g}"]
        for source, factors in found[:MAX_TERMS]
    ]
    heading = f'<div class="cky-row {NO_MATHS}"><b>{name} {score:.3g}</b> {covered}</div>'
    if not rows:
        return heading + paragraph("No rule adds anything to it.")
    return heading + table(["From", FACTORS[name]], rows) + and_more(len(found) - len(rows))
