"""Chu-Liu-Edmonds, one contraction at a time."""

from collections.abc import Callable, Sequence
from html import escape
from string import ascii_uppercase
from typing import Any

import ipywidgets
import numpy as np
from numpy.typing import ArrayLike

from cky_course.dependency.graph import NO_HEAD, ROOT, Step, spanning_tree_steps
from cky_course.dependency.tree import cycles
from cky_course.display.arcs import Arc
from cky_course.display.layout import editable, pseudocode
from cky_course.display.theme import Meaning
from cky_course.files import InputError
from cky_course.formats.dependencies.scores import as_arc_scores
from cky_course.formats.tokenise import words_in
from cky_course.grading.calling import AnswerError, attempt
from cky_course.widgets.panel import Panel, View, row, sentence_box
from cky_course.widgets.sentence import at_most
from cky_course.widgets.stepper import LAST, Stepper

MAX_WORDS, MAX_SCORE = 20, 9999
SENTENCE = "Owls hunt small mice"
SCORES = ((0, 2, 6, 1, 3), (0, 0, 8, 1, 2), (0, 9, 0, 2, 6), (0, 1, 1, 0, 7), (0, 2, 3, 8, 0))
ALGORITHM = """\
give each node its best arc
if no cycle, but 2+ root arcs:
    choose without the root
if there is a cycle:
    contract it, and recurse
    expand it, less one arc
return the arcs"""
LINES = {"choose": [0], "avoid root": [1, 2], "contract": [3, 4], "expand": [5]}
LAST_LINE = 6
REMARKS = {
    "choose": "The best arcs form the cycle {}.",
    "avoid root": "Without the root, they form the cycle {}.",
    "contract": "The cycle {} is now one node. An arc into it scores what it would gain.",
    "expand": "The cycle {} keeps its arcs, except where it is entered.",
}


class SpanningTreeWidget(Panel):
    """The steps to the best tree for `scores[head, dependent]`. Type over a score to change it.

    A sentence that is given no scores gets made-up ones.
    `decoder` is a student's function from scores to heads. Its tree is shown at the last step.

    >>> widget = SpanningTreeWidget("Owls hunt", [[0, 1, 5], [0, 0, 6], [0, 4, 0]])
    """

    def __init__(
        self,
        sentence: str | Sequence[str] = SENTENCE,
        scores: ArrayLike | None = None,
        decoder: Callable[[list[list[float]]], Any] | None = None,
    ) -> None:
        self.words, self.decoder = at_most(MAX_WORDS, words_in(sentence)), decoder
        if scores is None and self.words == SENTENCE.split():
            scores = SCORES
        self._given = self.words, scores
        self._set_scores()
        if len(self.scores) != (size := len(self.words) + 1):
            raise InputError(f"this sentence and its root need scores of shape ({size}, {size})")
        self.sentence, self.stepper = sentence_box(sentence), Stepper(LAST if decoder else 0)
        super().__init__(row(self.sentence, self.stepper))

    def react(self, control: ipywidgets.Widget) -> None:
        if control is self.sentence:
            self.words = at_most(MAX_WORDS, words_in(self.typed(self.sentence)))
            self._set_scores()
            self.stepper.go(LAST if self.decoder else 0)

    def edit(self, key: str, text: str) -> None:
        head, word = map(int, key.split())
        step = self._steps()[self.stepper.slider.value]
        try:
            score = float(text)
        except ValueError:
            score = np.nan
        if abs(score) <= MAX_SCORE:  # the table shows scores less what contractions have taken off
            self.scores[head, word] = score + (0 if step.name == "expand" else step.lowered[word])
        else:
            self.say(f"“{text:.20}” is not a number from -{MAX_SCORE} to {MAX_SCORE}.")

    def draw(self) -> View:
        steps = self._steps()
        step = steps[self.stepper.at(len(steps))]
        arcs = [
            Arc(head, word, _figure(self._score(step, head, word)), "focus" if lit else "predicted")
            for word, (head, lit) in enumerate(zip(step.heads.tolist(), step.cycle))
            if head != NO_HEAD
        ]
        status, lines = _remark(step), LINES[step.name]
        if self._are_made_up and step is steps[0]:
            status += " The scores are made up: type over them."
        rivals: list[Arc] = []
        meaning: Meaning | None = None
        if step is steps[-1]:
            best, lines = step.heads[1:].tolist(), [*lines, LAST_LINE]
            status += f" The best tree scores {self._total(best):g}."
            if self.decoder:
                rivals, verdict, meaning = self._try_decoder(self.decoder, best)
                status += f" {verdict}"
        nodes = [_node(step, word) for word in range(1, len(self.scores))]
        panels = {"Scores": self._table(step), "Algorithm": pseudocode(ALGORITHM, lines)}
        return View(status, self.arcs(self.words, arcs, nodes, rivals), panels, "Arcs", meaning)

    def _set_scores(self) -> None:
        words, scores = self._given
        self._are_made_up = words != self.words or scores is None
        if scores is None or self._are_made_up:
            scores = _made_up_scores(len(self.words))
        self.scores = as_arc_scores(scores)

    def _steps(self) -> list[Step]:
        return list(spanning_tree_steps(as_arc_scores(self.scores)))

    def _score(self, step: Step, head: int, word: int) -> float:
        """As it stands at this step, when the arcs inside a contracted cycle are gone."""
        if step.name == "expand":
            return self.scores[head, word]
        is_inside = step.nodes[head] == step.nodes[word]
        return -np.inf if is_inside else self.scores[head, word] - step.lowered[word]

    def _total(self, heads: Sequence[int]) -> float:
        return sum(self.scores[head, word] for word, head in enumerate(heads, 1))

    def _table(self, step: Step) -> str:
        def cell(head: int, word: int) -> str:
            if head == word or (step.nodes[head] == step.nodes[word] and step.name != "expand"):
                return "<td></td>"
            text = _figure(self._score(step, head, word))
            box = editable(f"{head} {word}", text, f"The arc from {head} to {word}")
            if step.heads[word] != head:
                return f"<td>{box}</td>"
            return f'<td class="cky-{"focus" if step.cycle[word] else "predicted"}">{box}</td>'

        words = range(1, len(self.scores))
        names = ["root", *(f"{escape(self.words[word - 1])} {word}" for word in words)]
        header = "".join(f"<th>→{word}</th>" for word in words)
        rows = "".join(
            f"<tr><th>{name}</th>{''.join(cell(head, word) for word in words)}</tr>"
            for head, name in enumerate(names)
        )
        return f'<table class="cky-grid"><tr><th>Head</th>{header}</tr>{rows}</table>'

    def _try_decoder(
        self, decoder: Callable[..., Any], best: list[int]
    ) -> tuple[list[Arc], str, Meaning]:
        """The student's arcs, and a verdict on them."""
        scores = self.scores.copy()
        scores[:, ROOT] = 0  # the exercise promises finite numbers in the unused places
        np.fill_diagonal(scores, 0)
        try:
            heads = attempt(decoder, scores.tolist())
        except AnswerError as error:
            return [], str(error), "wrong"
        if not _are_heads(heads, len(best)):
            text = f"Your code gave {heads!r:.80}, not a list of another head for each word."
            return [], text, "wrong"
        total = self._total(heads)
        if any(cycles(heads)):
            fault = "have a cycle"
        elif heads.count(ROOT) > 1:
            fault = "give the root more than one child"
        else:
            fault = "" if np.isclose(total, self._total(best)) else f"score only {total:g}"
        arcs = []
        for word, (head, best_head) in enumerate(zip(heads, best), 1):
            meaning: Meaning = "wrong" if fault and head != best_head else "predicted"
            arcs.append(Arc(head, word, _figure(self.scores[head, word]), meaning))
        text = f"Your arcs, below the words, {fault or 'form a best tree'}."
        return arcs, text, "wrong" if fault else "right"


def _made_up_scores(words: int) -> np.ndarray:
    """Random digits, which are higher for heads that are near."""
    places = np.arange(words + 1)
    luck = np.random.default_rng(0).integers(4, 11, (words + 1, words + 1))
    return np.maximum(luck - abs(places - places[:, None]), 0)


def _node(step: Step, word: int) -> str:
    """The word's number, and a letter that it shares with the rest of its contracted cycle."""
    is_alone = np.count_nonzero(step.nodes == step.nodes[word]) == 1
    return str(word) if is_alone else f"{word} {ascii_uppercase[step.nodes[word] - 1]}"


def _are_heads(heads: Any, n: int) -> bool:
    if not isinstance(heads, list) or len(heads) != n:
        return False
    return all(
        isinstance(head, int | np.integer) and 0 <= head <= n and head != word
        for word, head in enumerate(heads, 1)
    )


def _remark(step: Step) -> str:
    if step.cycle.any():
        return REMARKS[step.name].format("+".join(map(str, np.flatnonzero(step.cycle))))
    if np.count_nonzero(step.heads == ROOT) > 1:
        return "There is no cycle, but the root has more than one child."
    return "There is no cycle, and the root has one child."


def _figure(score: float) -> str:
    return f"{round(score, 2):g}" if score > -np.inf else "·"
