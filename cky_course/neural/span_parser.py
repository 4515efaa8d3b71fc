"""The constituency parser: a network labels every span, and CKY picks spans that form a tree."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch
from nltk import Tree
from torch import Tensor, nn

from cky_course.cky.base import Parse, Parser
from cky_course.compiled import Array
from cky_course.files import InputError
from cky_course.formats.tokenise import Sentence
from cky_course.neural.encoder import DEVICE, Encoder, batches
from cky_course.neural.network import (
    BATCH_WORDS,
    LONGEST,
    WIDTH,
    Network,
    numbered,
    surprise,
)
from cky_course.neural.spans import Chain, Span, best_spans, spans_of, tree_of
from cky_course.neural.training import fit
from cky_course.trees.tree import tagged_words, words_of

EMPTY = 0  # the label of a span that is no phrase
SPAN_WIDTH = 128


def all_spans(n: int) -> Tensor:
    """(2, spans): starts and ends. They go by their ends, so padding only adds to the list."""
    return torch.tril_indices(n + 1, n + 1, -1).flip(0)


class SpanNetwork(Network):
    def __init__(self, inputs: int, tags: int, labels: int) -> None:
        super().__init__(inputs, tags, depth=1)
        self.start, self.end = nn.Linear(2 * WIDTH, SPAN_WIDTH), nn.Linear(2 * WIDTH, SPAN_WIDTH)
        self.length = nn.Embedding(LONGEST + 1, SPAN_WIDTH)
        self.labeller = nn.Linear(SPAN_WIDTH, labels)
        nn.init.zeros_(self.length.weight)
        nn.init.constant_(self.labeller.bias[EMPTY], 5)  # nearly all spans are empty

    def labels(self, states: Tensor) -> Tensor:
        """(sentences, spans, labels). A fence post is the two words that it stands between."""
        posts = torch.cat([states[:, :-1], states[:, 1:]], -1)
        i, j = all_spans(posts.shape[1] - 1).to(DEVICE)
        spans = self.start(posts).index_select(1, i) + self.end(posts).index_select(1, j)
        return self.labeller((spans + self.length((j - i).clamp(max=LONGEST))).relu_())

    def loss(self, vectors: Sequence[Tensor], targets: Sequence[Any]) -> Tensor:
        states, (tags, labels) = self.states(vectors), zip(*targets)
        return surprise(self.tags(states), tags) + surprise(self.labels(states), labels)


class SpanParser(Parser):
    """A parse's `logprob` is that of its label for every span, the empty ones too."""

    batch_size = 512

    def __init__(self, encoder: Encoder, tags: Sequence[str], labels: Sequence[Chain]) -> None:
        self.encoder, self.tags, self.labels = encoder, list(tags), [*map(tuple, labels)]
        self.network: SpanNetwork

    def __repr__(self) -> str:
        return f"<SpanParser: {len(self.labels) - 1} labels, on {self.encoder.name}>"

    def new_network(self) -> SpanNetwork:
        return SpanNetwork(self.encoder.width, len(self.tags), len(self.labels))

    def likeliest_tag(self, word: str, position: int) -> str:
        """Without reading the word, as this is for sentences that are refused at once."""
        return self.tags[0]

    def span_scores(self, sentence: Sentence) -> dict[Span, tuple[str, float]]:
        """For each span, its likeliest label, and the probability that it is a phrase."""
        words = self.checked_words(sentence)
        [(_, _, logprobs)] = self._scores([words])
        names = ["+".join(self.labels[n + 1]) for n in logprobs[:, 1:].argmax(1)]
        spans = zip(*all_spans(len(words)).tolist())
        return dict(zip(spans, zip(names, (1 - np.exp(logprobs[:, EMPTY])).tolist())))

    def _search(self, sentences: list[list[str]]) -> Iterator[Parse]:
        found = {i: self._decode(sentences[i], *scores) for i, *scores in self._scores(sentences)}
        return (found[i] for i in range(len(sentences)))

    def _scores(self, sentences: list[list[str]]) -> Iterator[tuple[int, Any, Any]]:
        """A sentence's place, its tags' numbers, and the (spans, labels) log-probabilities."""
        vectors = self.encoder.encode(sentences, bar=False)  # `evaluate` has a bar of its own
        for batch in batches([*map(len, vectors)], BATCH_WORDS):
            states = self.network.states([vectors[i] for i in batch])
            tags = self.network.tags(states).argmax(-1).tolist()
            logprobs = self.network.labels(states).log_softmax(-1).cpu().numpy()
            for row, i in enumerate(batch):
                n = len(sentences[i])
                yield i, tags[row][:n], logprobs[row, : n * (n + 1) // 2]

    def _decode(self, words: list[str], tags: list[int], logprobs: Array) -> Parse:
        """A span scores what its best label gains over being empty."""
        i, j = all_spans(len(words)).numpy()
        gains = np.zeros((len(words) + 1, len(words) + 1))
        labels = np.zeros(gains.shape, int)
        gains[i, j], labels[i, j] = logprobs.max(1) - logprobs[:, EMPTY], logprobs.argmax(1)
        phrases = [span for span in best_spans(gains) if labels[span] != EMPTY]
        chains = {span: self.labels[labels[span]] for span in phrases}
        tree = tree_of(words, [self.tags[tag] for tag in tags], chains)
        return Parse(tree, float(logprobs[:, EMPTY].sum() + sum(gains[span] for span in phrases)))


def train(
    trees: list[Tree], encoder: Encoder, epochs: int, seed: int, fine_tune: bool = False
) -> SpanParser:
    tagged = [[tag for _, tag in tagged_words(tree)] for tree in trees]
    phrases = [spans_of(tree) for tree in trees]
    tags = numbered(tag for row in tagged for tag in row)
    labels = {(): EMPTY} | numbered((x for chains in phrases for x in chains.values()), first=1)
    if len(labels) == 1:
        raise InputError("the trees have no phrases to learn from")
    targets = []
    for row, chains in zip(tagged, phrases):
        spans = zip(*all_spans(len(row)).tolist())
        right = [labels[chains.get(span, ())] for span in spans]
        targets.append((torch.tensor([tags[tag] for tag in row]), torch.tensor(right)))
    parser = SpanParser(encoder, list(tags), list(labels))
    fit(parser, [words_of(tree) for tree in trees], targets, epochs, seed, fine_tune)
    return parser
