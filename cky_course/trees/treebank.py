"""The named treebanks, as training and test trees."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

from cky_course.corpora.splits import treebank_texts
from cky_course.files import PathLike
from cky_course.trees.normalise import normalise
from cky_course.trees.read import building_trees, scan_trees
from cky_course.trees.tree import Tree, one_or_many

T = TypeVar("T")  # a phrase-structure tree, or a dependency tree
BLOCK, FOLDS = 20, 5


@dataclass(frozen=True, repr=False)
class Treebank(Generic[T]):
    name: str
    train: list[T]
    dev: list[T]
    test: list[T]

    def __repr__(self) -> str:
        dev = f"{len(self.dev):,} development, " if self.dev else ""
        return f"<Treebank {self.name}: {len(self.train):,} training, {dev}{len(self.test):,} test>"

    def without_answers(self) -> "Treebank[T]":
        """What a parser may learn from: all but the test trees."""
        return replace(self, test=[])


@building_trees()
def load_treebank(
    name: str, path: PathLike | None = None, *, raw: bool = False, encoding: str = "utf-8"
) -> Treebank[Tree]:
    """A treebank by name, downloaded on first use unless `path` says where its files are.

    The trees are normalised unless `raw` is set.

    >>> load_treebank("toy")
    <Treebank toy: 9 training, 1 test>
    """
    splits: dict[str, list[Tree]] = {"train": [], "dev": [], "test": []}
    for split, source, text in treebank_texts(name, path, encoding):
        trees = scan_trees(text, source)
        splits[split] += trees if raw else filter(len, map(normalise, trees))
    return Treebank(name, **splits)


def hold_out(trees: Sequence[Tree]) -> tuple[list[Tree], list[Tree]]:
    """Trees to learn from, and a fifth to tune on: in blocks, as neighbours share their words.

    >>> [len(part) for part in hold_out(load_treebank("sample").train[:100])]
    [80, 20]
    """
    trees = [*one_or_many(trees)]
    block = min(BLOCK, len(trees) // FOLDS) or 1
    folds = [(number // block % FOLDS + 1, tree) for number, tree in enumerate(trees)]
    return [t for fold, t in folds if fold < FOLDS], [t for fold, t in folds if fold == FOLDS]
