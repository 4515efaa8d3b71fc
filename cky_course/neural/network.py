"""What the two networks share: a small BiLSTM over the encoder's vectors, and a tagger."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pad_sequence

from cky_course.neural.encoder import DEVICE

# Chosen on held-out training trees of MASC.
WIDTH, DROPOUT = 256, 0.15
BATCH_WORDS = 300
PADDING = -100  # a target that `cross_entropy` ignores
LONGEST = 64  # greater lengths and distances count as this


class BiLSTM(nn.Module):
    """Adds to each word's vector what two LSTMs have read, from the left and from the right."""

    def __init__(self) -> None:
        super().__init__()
        self.forwards, self.backwards = (nn.LSTM(WIDTH, WIDTH // 2, batch_first=True) for _ in "fb")
        self.norm = nn.LayerNorm(WIDTH)

    def forward(self, words: Tensor, lengths: Tensor) -> Tensor:
        """Each sentence is reversed on its own, so padding changes nothing."""
        places = (lengths - 1 - torch.arange(words.shape[1], device=DEVICE)) % words.shape[1]
        mirror = places[..., None]
        ahead, _ = self.forwards(words)
        behind, _ = self.backwards(words.take_along_dim(mirror, 1))
        context = torch.cat([ahead, behind.take_along_dim(mirror, 1)], -1)
        return self.norm(words + 2 * context)


class Network(nn.Module):
    """A subclass adds its scores, and `loss(vectors, targets)`, which is summed over the batch."""

    mean: Tensor
    spread: Tensor

    def __init__(self, inputs: int, tags: int, depth: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(inputs))
        self.register_buffer("spread", torch.ones(inputs))
        self.project = nn.Linear(inputs, WIDTH)
        self.lstms = nn.ModuleList(BiLSTM() for _ in range(depth))
        self.tagger = nn.Linear(WIDTH, tags)

    def states(self, vectors: Sequence[Tensor]) -> Tensor:
        """(sentences, n + 2, WIDTH)"""
        inputs = pad_sequence(list(vectors), batch_first=True).to(DEVICE).float()
        projected = self.project(self.drop(inputs.sub_(self.mean).div_(self.spread)))
        words = self.drop(nn.functional.gelu(projected))
        lengths = torch.tensor([*map(len, vectors)], device=DEVICE)[:, None]
        for lstm in self.lstms:
            words = self.drop(lstm(words, lengths))
        return words

    def drop(self, vectors: Tensor) -> Tensor:
        """Dropout, of the same units all through a sentence."""
        kept = nn.functional.dropout(torch.ones_like(vectors[:, :1]), DROPOUT, self.training)
        return vectors * kept

    def tags(self, states: Tensor) -> Tensor:
        """(sentences, n, tags)"""
        return self.tagger(states[:, 1:-1])

    def loss(self, vectors: Sequence[Tensor], targets: Sequence[Any]) -> Tensor:
        raise NotImplementedError

    def restore(self, arrays: Mapping[str, Any]) -> "Network":
        self.load_state_dict({name: torch.tensor(array) for name, array in arrays.items()})
        return self.to(DEVICE).requires_grad_(False).eval()


def numbered(things: Iterable[Any], first: int = 0) -> dict[Any, int]:
    """A number for each kind of thing, from the commonest."""
    return {thing: n for n, (thing, _) in enumerate(Counter(things).most_common(), first)}


def surprise(scores: Tensor, right: Sequence[Tensor]) -> Tensor:
    """The summed cross-entropy of (sentences, places, classes), given each sentence's classes."""
    return cross_entropy(scores.flatten(0, 1), padded(right).flatten(), reduction="sum")


def padded(rows: Sequence[Tensor]) -> Tensor:
    return pad_sequence(list(rows), batch_first=True, padding_value=PADDING).to(DEVICE)
