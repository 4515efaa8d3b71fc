"""Choosing settings without looking at the test data."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from cky_course.evaluation.tally import Tally
from cky_course.relations.candidates import Candidate
from cky_course.relations.pairs import Pair, score_pairs

FOLDS = 5
THRESHOLDS = np.arange(1, 100) / 100
SMOOTHING = 11  # thresholds


def assign_folds(candidates: Sequence[Candidate], seed: int = 0) -> list[int]:
    """A fold for each candidate. No person is in two, under a full name or under a surname.

    People who share a sentence stay together too, unless that chains most of them into one group.
    """
    surnames = _numbered([c.key[0].rpartition(" ")[2] for c in candidates])
    sentences = _numbered([c.sentence.tokens for c in candidates]) + len(candidates)
    links = coo_array((np.ones(len(candidates)), (surnames, sentences)), (2 * len(candidates),) * 2)
    groups = connected_components(links, directed=False)[1][surnames]
    if np.bincount(groups).max() > len(candidates) / FOLDS:
        groups = surnames
    names, groups = np.unique(groups, return_inverse=True)
    return (np.random.default_rng(seed).permutation(len(names)) % FOLDS)[groups].tolist()


def _numbered(values: Sequence[object]) -> Any:
    numbers: dict[object, int] = {}
    return np.array([numbers.setdefault(value, len(numbers)) for value in values])


class Validation(NamedTuple):
    """Each training pair's score, from a model that never saw that person."""

    scores: Mapping[Pair, float]
    gold: set[Pair]

    def score(self, threshold: float) -> Tally:
        return score_pairs(self.gold, (p for p, x in self.scores.items() if x >= threshold))

    def curve(self) -> list[Tally]:
        """The score at each of THRESHOLDS."""
        values = np.array([*self.scores.values()])
        is_true = np.array([pair in self.gold for pair in self.scores])
        right, wrong = (
            (values[part] >= THRESHOLDS[:, None]).sum(1).tolist() for part in (is_true, ~is_true)
        )
        return [Tally(tp, len(self.gold), tp + fp) for tp, fp in zip(right, wrong)]

    def best(self) -> tuple[float, float]:
        """The best F1 and its threshold. F1 is noisy, so neighbours are averaged first."""
        f1 = np.convolve(
            [score.f1 for score in self.curve()], np.ones(SMOOTHING) / SMOOTHING, "same"
        )
        tied = np.flatnonzero(np.isclose(f1, f1.max()))
        return float(f1.max()), float(THRESHOLDS[tied[len(tied) // 2]])

    def __repr__(self) -> str:
        return f"<Validation: {len(self.scores):,} pairs, {len(self.gold):,} true>"
