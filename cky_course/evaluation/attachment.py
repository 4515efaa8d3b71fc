"""Attachment scores: how many words have the right head, the right label, or both."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import compress
from operator import and_, eq
from typing import NamedTuple

from cky_course.dependency.tree import DependencyTree
from cky_course.drawn import Drawn
from cky_course.evaluation.tally import Tally, in_step, percent
from cky_course.files import InputError

Arcs = tuple[Sequence[object], Sequence[str]]  # each word's head, and each word's label


class WordCounts(NamedTuple):
    """Of all `tokens` some are `scored`, and of those some have the right head, label or both."""

    tokens: int = 0
    scored: int = 0
    heads: int = 0
    labels: int = 0
    both: int = 0


class Marks(NamedTuple):
    """For each word: whether it is scored, whether its head is right, and whether its label is."""

    scored: list[bool]
    heads: list[bool]
    labels: list[bool]

    def counts(self) -> WordCounts:
        heads, labels = [*compress(self.heads, self.scored)], [*compress(self.labels, self.scored)]
        both = sum(map(and_, heads, labels))
        return WordCounts(len(self.scored), len(heads), sum(heads), sum(labels), both)


@cache
def is_word(form: str) -> bool:
    """The CoNLL-X rule: anything but a token made only of Unicode punctuation."""
    return any(unicodedata.category(character)[0] != "P" for character in form)


def mark(words: Sequence[str], gold: Arcs, predicted: Arcs, punctuation: bool) -> Marks:
    scored = [True] * len(words) if punctuation else [*map(is_word, words)]
    (gold_heads, gold_labels), (heads, labels) = gold, predicted
    return Marks(scored, [*map(eq, gold_heads, heads)], [*map(eq, gold_labels, labels)])


def summed(counts: Iterable[WordCounts]) -> WordCounts:
    return WordCounts(*map(sum, zip(*counts)))


def label_scores(outcomes: Iterable[tuple[tuple[str, str, bool], int]]) -> dict[str, Tally]:
    """From counts of (gold label, predicted label or "", whether all else is right)."""
    gold, correct, predicted = Counter[str](), Counter[str](), Counter[str]()
    for (wanted, found, right), n in outcomes:
        gold[wanted] += n
        predicted[found] += n
        if right and wanted == found:
            correct[wanted] += n
    labels = sorted({*gold, *predicted} - {""})
    return {label: Tally(correct[label], gold[label], predicted[label]) for label in labels}


@dataclass(frozen=True, repr=False)
class AttachmentScore(Drawn):
    """The measures are percentages of the scored words. `by_label` needs head and label right."""

    total: WordCounts
    by_sentence: Sequence[WordCounts]
    by_label: Mapping[str, Tally]
    conventions: str

    @property
    def las(self) -> float:
        return percent(self.total.both, self.total.scored)

    @property
    def uas(self) -> float:
        return percent(self.total.heads, self.total.scored)

    @property
    def label_accuracy(self) -> float:
        return percent(self.total.labels, self.total.scored)

    def __repr__(self) -> str:
        measures = f"LAS {self.las:.1f}, UAS {self.uas:.1f}, labels {self.label_accuracy:.1f}"
        return f"<AttachmentScore: {measures}; {self.total.scored:,} tokens>"


def attachment_scores(
    gold: Iterable[DependencyTree],
    predicted: Iterable[DependencyTree | None],
    punctuation: bool = False,
) -> AttachmentScore:
    """Score each predicted tree against its gold tree, as the CoNLL-X shared task did.

    A missing parse (None, or no heads), or one of other words, gets every word wrong.

    >>> gold = DependencyTree.from_words(["cats", "purr"]).with_arcs([2, 0], ["nsubj", "root"])
    >>> attachment_scores([gold], [gold.with_arcs([2, 0], ["obj", "root"])])
    <AttachmentScore: LAS 50.0, UAS 100.0, labels 50.0; 2 tokens>
    """
    counts = []
    outcomes = Counter[tuple[str, str, bool]]()
    for number, (wanted, tree) in enumerate(in_step(gold, predicted), 1):
        if wanted.heads is None:
            raise InputError(f"{wanted.place or f'sentence {number}'}: the gold tree has no heads")
        heads: Sequence[int | None] = [None] * len(wanted)
        labels: Sequence[str] = [""] * len(wanted)
        if tree is not None and tree.heads is not None and [*tree.words] == [*wanted.words]:
            heads, labels = tree.heads, tree.labels
        marks = mark(wanted.words, (wanted.heads, wanted.labels), (heads, labels), punctuation)
        counts.append(marks.counts())
        outcomes.update(compress(zip(wanted.labels, labels, marks.heads), marks.scored))
    conventions = f"CoNLL-X, punctuation {'scored' if punctuation else 'left out'}, whole labels"
    by_label = label_scores(outcomes.items())
    return AttachmentScore(summed(counts), tuple(counts), by_label, conventions)
