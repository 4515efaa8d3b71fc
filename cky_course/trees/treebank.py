"""The named treebanks, as training and test trees."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

from cky_course.corpora.splits import treebank_texts
from cky_course.files import PathLike
from cky_course.trees.node import Node, nltk_tree
from cky_course.trees.normalise import normalise
from cky_course.trees.read import building_trees, scan_trees

Tree = TypeVar("Tree")
BLOCK, FOLDS = 20, 5


@dataclass(frozen=True, repr=False)
class Treebank(Generic[Tree]):
    name: str
    train: list[Tree]
    dev: list[Tree]
    test: list[Tree]

    def __repr__(self) -> str:
        dev = f"{len(self.dev):,} development, " if self.dev else ""
        return f"<Treebank {self.name}: {len(self.train):,} training, {dev}{len(self.test):,} test>"

    def without_answers(self) -> "Treebank[Tree]":
        """What a parser may learn from: all but the test trees."""
        return replace(self, test=[])


@building_trees()
def load_treebank(
    name: str,
    path: PathLike | None = None,
    *,
    raw: bool = False,
    encoding: str = "utf-8",
    make: type[Node] | None = None,
) -> Treebank[Node]:
    """A treebank by name, downloaded on first use unless `path` says where its files are.

    The trees are normalised unless `raw` is set.
    """
    splits: dict[str, list[Node]] = {"train": [], "dev": [], "test": []}
    for split, source, text in treebank_texts(name, path, encoding):
        trees = scan_trees(text, source, make or nltk_tree())
        splits[split] += trees if raw else filter(len, map(normalise, trees))
    return Treebank(name, **splits)


def hold_out(trees: Sequence[Node]) -> tuple[list[Node], list[Node]]:
    """Trees to learn from, and a fifth to tune on: in blocks, as neighbours share their words."""
    block = min(BLOCK, len(trees) // FOLDS) or 1
    parts: tuple[list[Node], list[Node]] = [], []
    for number, tree in enumerate(trees):
        parts[number // block % FOLDS == FOLDS - 1].append(tree)
    return parts
