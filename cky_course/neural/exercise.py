"""What exercise 14 gives a student who trains a network. It can be imported without PyTorch."""

import builtins
import os
from itertools import combinations, groupby
from typing import Any, NamedTuple

from nltk import Tree

from cky_course.neural.parsers import has_extra, load_encoder
from cky_course.neural.spans import spans_of
from cky_course.progress import progress

BATCH_WORDS = 200


def may_train(is_wanted: bool) -> bool:
    """If not, it says why. The grader defines `__check__`, and nbval runs under pytest."""
    if not has_extra():
        print("Skipped: this part needs PyTorch and transformers. It earns no points.")
    elif not is_wanted:
        print("Skipped: set TRAIN = True to try this part. It earns no points.")
    elif hasattr(builtins, "__check__") or "PYTEST_CURRENT_TEST" in os.environ:
        print("Skipped: this part is not run while the notebook is marked or tested.")
    else:
        return True
    return False


class Batch(NamedTuple):
    """B sentences of n words each, so nothing is padded."""

    trees: list[Tree]
    stored: Any  # the encoder's bytes, since floats would take four times the memory
    mean: Any
    spread: Any
    right: Any  # (B, spans): the number of each span's label

    @property
    def vectors(self) -> Any:
        """(B, n + 2, width)"""
        return (self.stored - self.mean) / self.spread


class Batcher:
    """Encodes trees. The labels, and the scale of the vectors, come from the training trees."""

    def __init__(self, trees: list[Tree]) -> None:
        import torch

        self.encoder = load_encoder()
        self.labels = [(), *sorted({chain for tree in trees for chain in spans_of(tree).values()})]
        some = [tree.leaves() for tree in trees[:: len(trees) // 100 + 1]]
        sample = torch.cat(self.encoder.encode(some, bar=False)).float()
        self.mean, self.spread = sample.mean(0), sample.std(0) + 0.5

    def batches(self, trees: list[Tree]) -> list[Batch]:
        groups = []
        for n, same in groupby(sorted(trees, key=_length), _length):
            group, size = list(same), max(1, BATCH_WORDS // n)
            groups += [group[start : start + size] for start in range(0, len(group), size)]
        return [self._batch(group) for group in progress(groups, "Encoding", "batch")]

    def _batch(self, trees: list[Tree]) -> Batch:
        """A label that no training tree has counts as empty."""
        import torch

        vectors = torch.stack(self.encoder.encode([tree.leaves() for tree in trees], bar=False))
        number = {chain: n for n, chain in enumerate(self.labels)}
        spans = list(combinations(range(_length(trees[0]) + 1), 2))
        right = [[number.get(own.get(s, ()), 0) for s in spans] for own in map(spans_of, trees)]
        return Batch(trees, vectors, self.mean, self.spread, torch.tensor(right))


def _length(tree: Tree) -> int:
    return len(tree.leaves())
