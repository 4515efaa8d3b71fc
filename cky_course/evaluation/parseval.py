"""PARSEVAL: precision and recall of brackets, and the figures that go with them."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from cky_course.drawn import Drawn
from cky_course.evaluation.brackets import Bracket, FlatTree, Pair, align, flat_pairs, spans
from cky_course.evaluation.conventions import Conventions, conventions_for
from cky_course.evaluation.tally import Tally, percent
from cky_course.files import PathLike
from cky_course.trees.tree import Tree


class Row(NamedTuple):
    """The counts for one sentence."""

    matched: int = 0
    gold: int = 0
    predicted: int = 0
    crossing: int = 0
    words: int = 0
    right_tags: int = 0
    parsed: bool = False


def count(
    gold: FlatTree, test: FlatTree, conventions: Conventions
) -> tuple[Row, list[str], list[str]]:
    """Compare pruned, aligned sentences. Also gives the labels of matched and spurious brackets."""
    wanted, found = spans(gold, conventions), spans(test, conventions)
    matched, spurious = _match(wanted, found, conventions)
    crossing = sum(crosses(start, end, wanted) for _, start, end in spurious)
    right_tags = len(gold.tags)
    if gold.tags != test.tags:
        right_tags = sum(map(conventions.same_label, gold.tags, test.tags))
    row = Row(len(matched), len(wanted), len(found), crossing, len(gold.words), right_tags, True)
    return row, matched, [label for label, _, _ in spurious]


def _match(
    wanted: list[Bracket], found: list[Bracket], conventions: Conventions
) -> tuple[list[str], list[Bracket]]:
    """Each gold bracket takes the first free test bracket with its span and an equal label."""
    free: dict[tuple[int, int], list[str]] = {}
    for label, start, end in found:
        free.setdefault((start, end), []).append(label)
    matched = []
    for label, start, end in wanted:
        for other in (labels := free.get((start, end), [])):
            if other == label or not conventions.labelled or conventions.same_label(label, other):
                labels.remove(other)
                matched.append(label)
                break
    return matched, [(label, *span) for span, labels in free.items() for label in labels]


def crosses(start: int, end: int, brackets: list[Bracket]) -> bool:
    return any(i < start < j < end or start < i < end < j for _, i, j in brackets)


@dataclass(frozen=True, repr=False)
class Score(Tally, Drawn):
    """Counts summed over sentences."""

    rows: tuple[Row, ...]
    conventions: str
    by_label: dict[str, Tally] = field(hash=False)  # the commonest gold label first

    @classmethod
    def of(cls, rows: list[Row], conventions: str, by_label: dict[str, Tally]) -> "Score":
        matched, gold, predicted = (sum(row[i] for row in rows) for i in range(3))
        return cls(matched, gold, predicted, tuple(rows), conventions, by_label)

    def total(self, name: str) -> int:
        """The sum of one field of the rows."""
        return sum(getattr(row, name) for row in self.rows)

    @property
    def counts(self) -> list[tuple[int, int, int]]:
        """(matched, gold, predicted) for each sentence, as the significance tests take them."""
        return [row[:3] for row in self.rows]

    @property
    def sentences(self) -> int:
        return len(self.rows)

    @property
    def failed(self) -> int:
        return self.sentences - self.total("parsed")

    @property
    def exact(self) -> int:
        return sum(row.parsed and row.matched == row.gold == row.predicted for row in self.rows)

    @property
    def exact_match(self) -> float:
        return percent(self.exact, self.sentences)

    @property
    def tagging_accuracy(self) -> float:
        return percent(self.total("right_tags"), self.total("words"))

    @property
    def average_crossing(self) -> float:
        """Crossing brackets for each parsed sentence."""
        return self.total("crossing") / max(self.total("parsed"), 1)

    def crossing_at_most(self, most: int) -> float:
        """The percentage of sentences that have a parse with so few crossing brackets."""
        return percent(sum(r.parsed and r.crossing <= most for r in self.rows), self.sentences)

    def __repr__(self) -> str:
        measures = f"P {self.precision:.1f}, R {self.recall:.1f}, F1 {self.f1:.1f}"
        scope = f"{self.sentences:,} sentences; {self.conventions}"
        return f"<Score: {measures}, exact {self.exact_match:.1f}; {scope}>"


def parseval(
    gold: Iterable[Tree],
    predicted: Iterable[Tree | None],
    max_length: int | None = 20,
    conventions: Conventions | PathLike = "course",
    labelled: bool = True,
) -> Score:
    """Score each predicted tree against its gold tree, if that has at most `max_length` words.

    A missing parse (None), or one of other words, finds none of the gold brackets.
    """
    rules = conventions_for(conventions)
    rules = rules if labelled else replace(rules, labelled=False)
    aligned = (align(*pair, rules) for pair in flat_pairs(gold, predicted, max_length, rules))
    return score_pairs(aligned, max_length, rules)


def score_pairs(aligned: Iterable[Pair], max_length: int | None, conventions: Conventions) -> Score:
    rows = []
    wanted, matched, spurious = Counter[str](), Counter[str](), Counter[str]()
    for gold, test in aligned:
        labels = [label for label, _, _ in spans(gold, conventions)]
        wanted.update(labels)
        if test is None:
            rows.append(Row(gold=len(labels), words=len(gold.words)))
        else:
            row, right, wrong = count(gold, test, conventions)
            rows.append(row)
            matched.update(right)
            spurious.update(wrong)
    by_label = {
        label: Tally(matched[label], wanted[label], matched[label] + spurious[label])
        for label in sorted(wanted | spurious, key=lambda label: (-wanted[label], label))
    }
    return Score.of(rows, conventions.describe(max_length), by_label)
