"""Precision, recall and F1, for brackets, labelled arcs and extracted pairs alike."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeVar

from cky_course.files import InputError

Gold = TypeVar("Gold")
Predicted = TypeVar("Predicted")


def percent(part: float, whole: float) -> float:
    return 100 * part / whole if whole else 0.0


@dataclass(frozen=True, repr=False)
class Tally:
    """How many things are gold, how many were predicted, and how many of those match."""

    matched: int
    gold: int
    predicted: int

    @property
    def precision(self) -> float:
        return percent(self.matched, self.predicted)

    @property
    def recall(self) -> float:
        return percent(self.matched, self.gold)

    @property
    def f1(self) -> float:
        """The harmonic mean of precision and recall."""
        return percent(2 * self.matched, self.gold + self.predicted)

    @property
    def true_positives(self) -> int:
        return self.matched

    @property
    def false_positives(self) -> int:
        return self.predicted - self.matched

    @property
    def false_negatives(self) -> int:
        return self.gold - self.matched

    def __repr__(self) -> str:
        measures = f"P {self.precision:.1f}, R {self.recall:.1f}, F1 {self.f1:.1f}"
        return f"<Tally: {measures}; {self.matched:,} of {self.gold:,} found>"


def in_step(gold: Iterable[Gold], predicted: Iterable[Predicted]) -> list[tuple[Gold, Predicted]]:
    """Each gold tree with its prediction. There must be as many of one as of the other."""
    gold, predicted = list(gold), list(predicted)
    if len(gold) != len(predicted):
        raise InputError(f"there are {len(gold)} gold trees but {len(predicted)} predicted ones")
    return list(zip(gold, predicted))
