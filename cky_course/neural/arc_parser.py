"""The dependency parser: a network scores every arc, and a spanning tree is chosen from them.

The scores are biaffine, as in Dozat and Manning (2017).
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import torch
from torch import Tensor, nn

from cky_course.cky.base import length_problem, log
from cky_course.dependency.graph import chu_liu_edmonds
from cky_course.dependency.parser import is_blank
from cky_course.dependency.tree import UNIVERSAL_TAGS, DependencyTree
from cky_course.formats.dependencies.adapters import as_dependency_tree, as_dependency_trees
from cky_course.formats.running_text import one_sentence, sentences_in
from cky_course.formats.tokenise import Sentence
from cky_course.neural.encoder import DEVICE, Encoder, batches
from cky_course.neural.network import (
    BATCH_WORDS,
    LONGEST,
    WIDTH,
    Network,
    numbered,
    padded,
    surprise,
)
from cky_course.neural.training import fit

Label = tuple[str, bool]  # and whether its head is the root


class ArcNetwork(Network):
    """The sentence's start stands for the root."""

    def __init__(self, inputs: int, tags: int, labels: int) -> None:
        super().__init__(inputs, tags, depth=2)  # chosen on EWT's development set
        self.head, self.dependent = nn.Linear(WIDTH, WIDTH), nn.Linear(WIDTH, WIDTH)
        self.affine = nn.Linear(WIDTH, WIDTH)
        self.distance = nn.Linear(WIDTH, 2 * LONGEST + 1)
        self.pair, self.labeller = nn.Linear(2 * WIDTH, WIDTH), nn.Linear(WIDTH, labels)

    def arcs(self, states: Tensor, lengths: Sequence[int]) -> Tensor:
        """(sentences, n, n + 1): each word's score for each head."""
        heads = nn.functional.gelu(self.head(states[:, :-1]))
        dependents = nn.functional.gelu(self.dependent(states[:, 1:-1]))
        places = torch.arange(heads.shape[1], device=DEVICE)
        offsets = places - places[1:, None]
        distances = offsets.clamp(-LONGEST, LONGEST) + LONGEST
        scores = self.affine(dependents) @ heads.mT / math.sqrt(WIDTH)
        scores = scores + self.distance(dependents).take_along_dim(distances[None], 2)
        is_padding = places > torch.tensor(lengths, device=DEVICE)[:, None, None]
        return scores.masked_fill(is_padding | (offsets == 0), -math.inf)

    def labels(self, states: Tensor, heads: Sequence[Tensor]) -> Tensor:
        """(sentences, n, labels), for the arc from each word's given head."""
        of_heads = states.take_along_dim(padded(heads).clamp(min=0)[..., None], 1)
        return self.labeller(self.pair(torch.cat([of_heads, states[:, 1:-1]], -1)).relu())

    def loss(self, vectors: Sequence[Tensor], targets: Sequence[Any]) -> Tensor:
        states, (tags, heads, labels) = self.states(vectors), zip(*targets)
        return (
            surprise(self.tags(states), tags)
            + surprise(self.arcs(states, [*map(len, heads)]), heads)
            + surprise(self.labels(states, heads), labels)
        )


class ArcParser:
    """It reads only the words. Set `decoder` to `eisner` for trees without crossing arcs."""

    def __init__(
        self, encoder: Encoder, tags: Sequence[tuple[str, str]], labels: Sequence[Label]
    ) -> None:
        self.encoder = encoder
        self.tags = [(coarse, fine) for coarse, fine in tags]
        self.labels = [(name, is_from_root) for name, is_from_root in labels]
        self.decoder = chu_liu_edmonds
        self.network: ArcNetwork

    def __repr__(self) -> str:
        return f"<ArcParser: {len(self.labels)} labels, on {self.encoder.name}>"

    def new_network(self) -> ArcNetwork:
        return ArcNetwork(self.encoder.width, len(self.tags), len(self.labels))

    @property
    def is_universal(self) -> bool:
        return {coarse for coarse, _ in self.tags} <= UNIVERSAL_TAGS

    def parse_one(self, sentence: Sentence, retag: bool = False) -> DependencyTree:
        return self.parse_all([as_dependency_tree(one_sentence(sentence))], retag)[0]

    def parse_text(self, text: str) -> list[DependencyTree]:
        """A tree for each sentence of running text."""
        return self.parse_all(map(as_dependency_tree, sentences_in(text)))

    def parse_all(self, sentences: Iterable[Sentence], retag: bool = False) -> list[DependencyTree]:
        """A tree for each sentence. Tags that are missing, or all with `retag`, are predicted."""
        trees = as_dependency_trees(sentences)
        fit = [i for i, tree in enumerate(trees) if not length_problem(tree.words)]
        vectors = self.encoder.encode([trees[i].words for i in fit])
        parsed: dict[int, DependencyTree] = {}
        for batch in batches([*map(len, vectors)], BATCH_WORDS):
            states = self.network.states([vectors[n] for n in batch])
            places = [fit[n] for n in batch]
            parsed |= dict(zip(places, self._parse([trees[i] for i in places], states, retag)))
        return [parsed[i] if i in parsed else self._flat(tree) for i, tree in enumerate(trees)]

    def _parse(
        self, trees: list[DependencyTree], states: Tensor, retag: bool
    ) -> Iterable[DependencyTree]:
        lengths = [*map(len, trees)]
        arcs = self.network.arcs(states, lengths).log_softmax(-1).cpu()
        heads = [self._heads(scores[:n, : n + 1]) for scores, n in zip(arcs, lengths)]
        is_from_root = torch.tensor([flag for _, flag in self.labels], device=DEVICE)
        is_unfit = (padded(heads) == 0)[..., None] != is_from_root
        labels = self.network.labels(states, heads).masked_fill(is_unfit, -math.inf).argmax(-1)
        tags = self.network.tags(states).argmax(-1)
        for tree, own_heads, own_labels, own_tags in zip(trees, heads, labels, tags):
            columns = zip(*(self.tags[n] for n in own_tags[: len(tree)].tolist()))
            guesses: Any = zip(("coarse_tags", "tags"), columns)
            new_tags = {name: x for name, x in guesses if retag or is_blank(tree, name)}
            tree = replace(tree, **new_tags)
            names = tuple(self.labels[n][0] for n in own_labels[: len(tree)].tolist())
            yield tree.with_arcs(tuple(own_heads.tolist()), names)

    def _heads(self, scores: Tensor) -> Tensor:
        """The decoders want [head, dependent], with a column for the root too."""
        return torch.tensor(self.decoder(nn.functional.pad(scores.T, (1, 0)).numpy()))

    def _flat(self, tree: DependencyTree) -> DependencyTree:
        """Every word hangs from the first, by the commonest label."""
        if tree.words:
            log.warning("A sentence gets a flat tree: %s.", length_problem(tree.words))
        commonest = {is_from_root: name for name, is_from_root in reversed(self.labels)}
        heads = tuple(min(place, 1) for place in range(len(tree)))
        return tree.with_arcs(heads, tuple(commonest.get(not head, "dep") for head in heads))


def train(
    trees: list[DependencyTree], encoder: Encoder, epochs: int, seed: int, fine_tune: bool = False
) -> ArcParser:
    tagged = [[*zip(tree.coarse_tags, tree.tags)] for tree in trees]
    labelled = [[(label, not head) for head, _, label in tree.arcs] for tree in trees]
    tags, labels = (numbered(x for row in rows for x in row) for rows in (tagged, labelled))
    targets = [
        [torch.tensor(x) for x in ([*map(tags.get, a)], tree.heads, [*map(labels.get, b)])]
        for tree, a, b in zip(trees, tagged, labelled)
    ]
    parser = ArcParser(encoder, list(tags), list(labels))
    fit(parser, [tree.words for tree in trees], targets, epochs, seed, fine_tune)
    return parser
