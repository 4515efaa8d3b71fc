"""A greedy part-of-speech tagger, which chooses a coarse and a fine tag together."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import islice
from typing import NamedTuple
from zlib import crc32

import numpy as np

from cky_course.compiled import Array, compiled, in_place
from cky_course.dependency import perceptron
from cky_course.dependency.perceptron import NO_CLASS, Perceptron, find_features, learn, score
from cky_course.dependency.tree import MISSING, DependencyTree

# Chosen on the development part of the English Web Treebank.
EPOCHS = 6
KNOWN = 3  # a word seen this often brings its usual tags along
HIDDEN = 0.1  # the share of words that are hidden in each epoch, as practice for unknown ones
UNUSUAL = "?"
CERTAIN = 2**26  # more than any sum of weights

# The word in lower case; its shape; its suffixes and prefixes; its usual tags; the tags chosen.
# "-1.p 0.w" is the fine tag of the word before, with this word. Saved models depend on all this.
COLUMNS = ["w", "shape", "s1", "s2", "s3", "s4", "s5", "p1", "p2", "p3", "p4", "usual", "c", "p"]
FACTS = ["none", *(f"{place}.{column}" for place in range(-2, 3) for column in COLUMNS)]
TEXT = """
none, 0.w, 0.shape, 0.s1, 0.s2, 0.s3, 0.s4, 0.s5, 0.p1, 0.p2, 0.p3, 0.p4, 0.usual, 0.w 0.shape,
0.s2 0.shape, -1.w, -2.w, 1.w, 2.w, -1.s3, 1.s3, 1.s2, 1.usual, 2.usual, -1.w 0.w, 0.w 1.w,
-1.w 1.w, -1.shape 0.shape 1.shape, 0.shape 1.shape, -1.p, -2.p -1.p, -2.c -1.c, -1.p 0.w,
-1.p 0.s2, -1.p 0.shape, -1.c 0.usual, -1.p 1.usual, 0.w 1.usual, 0.usual 1.usual, 1.usual 2.usual,
0.w 1.usual 2.usual, -1.c 0.usual 1.usual, -2.c -1.c 0.w, 0.w 1.shape, 0.usual 1.w, -1.w 0.usual
"""
TEMPLATES = perceptron.read_templates(TEXT, FACTS)
N_COLUMNS, N_FACTS = len(COLUMNS), len(FACTS)
COARSE_TAG, FINE_TAG = COLUMNS.index("c"), COLUMNS.index("p")


class Tagger(NamedTuple):
    weights: Array  # a class for each coarse tag, and then one for each fine tag
    pairs: list[tuple[str, str]]  # the (coarse, fine) tags that go together
    usual: dict[str, str]

    def tag(
        self, sentences: Sequence[DependencyTree], keep_tags: bool = False
    ) -> list[DependencyTree]:
        """With `keep_tags`, a word that has one of its two tags gets another that goes with it."""
        table, places = self._table(sentences)
        if keep_tags:
            number = {name: i + 1 for name, i in self._classes().items() if name[1] != MISSING}
            for side, column in enumerate(("coarse_tags", "tags")):
                given = (tag for tree in sentences for tag in getattr(tree, column))
                table[places, COARSE_TAG + side] = [number.get((side, tag), 0) for tag in given]
        chosen = np.zeros(len(table), "i8")
        self._run(perceptron.trained(self.weights), table, places, chosen, is_learning=False)
        tags = iter([self.pairs[number] for number in chosen[places].tolist()])
        tagged = []
        for tree in sentences:
            coarse, fine = zip(*islice(tags, len(tree))) if tree.words else ((), ())
            tagged.append(replace(tree, coarse_tags=coarse, tags=fine))
        return tagged

    def _table(self, sentences: Sequence[DependencyTree]) -> tuple[Array, Array]:
        """A row for each word, with two empty rows round each sentence, and where the words are."""
        rows: dict[str | None, int] = {None: 0}
        text = [word for tree in sentences for word in (None, None, *tree.words)] + [None, None]
        numbers = np.array([rows.setdefault(word, len(rows)) for word in text])
        types = [[0] * N_COLUMNS if word is None else self._describe(word) for word in rows]
        return np.array(types, "i8")[numbers], np.flatnonzero(numbers)

    def _describe(self, word: str) -> list[int]:
        return [*_spelling(word), crc32(self.usual.get(word.lower(), UNUSUAL).encode()), 0, 0]

    def _classes(self) -> dict[tuple[int, str], int]:
        """The number of each (0, coarse tag) and (1, fine tag)."""
        names = sorted({name for pair in self.pairs for name in enumerate(pair)})
        perceptron.check_classes(len(names), "tags")
        return {name: i for i, name in enumerate(names)}

    def _run(
        self, p: Perceptron, table: Array, places: Array, tags: Array, is_learning: bool
    ) -> None:
        number = self._classes()
        classes = np.array([[number[name] for name in enumerate(pair)] for pair in self.pairs])
        tag_words(p, classes, table, places, tags, is_learning)


def train_tagger(trees: Sequence[DependencyTree], seed: int, epochs: int = EPOCHS) -> Tagger:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    gold = [pair for tree in trees for pair in zip(tree.coarse_tags, tree.tags)]
    for word, (coarse, _) in zip((word for tree in trees for word in tree.words), gold):
        counts[word.lower()][coarse] += 1
    usual = {
        word: " ".join(tag for tag, n in sorted(tags.items()) if n >= 0.1 * tags.total())
        for word, tags in counts.items()
        if tags.total() >= KNOWN
    }
    number = {pair: i for i, pair in enumerate(sorted(set(gold)))}
    p = perceptron.untrained(30 * len(gold), margin=15, patience=0)
    tagger = Tagger(p.weights, list(number), usual)
    table, places = tagger._table(trees)
    tags = np.zeros(len(table), "i8")
    tags[places] = [number[pair] for pair in gold]
    sentences = np.split(places, np.cumsum([len(tree) for tree in trees])[:-1])
    random = np.random.default_rng(seed)
    for _ in range(epochs):
        order = np.concatenate([sentences[i] for i in random.permutation(len(trees))])
        shown, hidden = table.copy(), places[random.random(len(places)) < HIDDEN]
        shown[hidden, COLUMNS.index("w")] = random.integers(2**40, size=len(hidden))
        shown[hidden, COLUMNS.index("usual")] = crc32(UNUSUAL.encode())
        tagger._run(p, shown, order, tags, is_learning=True)
    return tagger._replace(weights=perceptron.averaged(p).weights)


def shape_of(word: str, longest_run: int) -> str:
    """ "Boeing747" is "Xxxdd" with runs of up to 2."""
    kinds = (
        "X" if c.isupper() else "x" if c.isalpha() else "d" if c.isdigit() else c for c in word
    )
    return re.sub(rf"((.)\2{{{longest_run - 1}}})\2+", r"\1", "".join(kinds))


@lru_cache(maxsize=2**16)
def _spelling(word: str) -> list[int]:
    lower = word.lower()
    affixes = [lower[-n:] for n in range(1, 6)] + [lower[:n] for n in range(1, 5)]
    return [crc32(text.encode()) for text in (lower, shape_of(word, 2), *affixes)]


@compiled
def tag_words(
    p: Perceptron, classes: Array, table: Array, places: Array, tags: Array, is_learning: bool
) -> None:
    """Tag the words at these places in turn, or learn from their tags. Later ones see the guess."""
    facts, features = np.zeros(N_FACTS, np.int64), np.zeros(len(TEMPLATES), np.uint64)
    scores = np.zeros(classes.max() + 1, np.int32)
    for word in places:
        for place in range(5):
            for column in range(N_COLUMNS):
                facts[1 + place * N_COLUMNS + column] = table[word - 2 + place, column]
        find_features(p.weights, TEMPLATES, facts, features)
        score(p.weights, features, scores)
        for given in table[word, COARSE_TAG], table[word, FINE_TAG]:
            if given:
                scores[given - 1] += CERTAIN
        guess = best_pair(scores, classes, NO_CLASS)
        table[word, COARSE_TAG] = classes[guess, 0] + 1  # 0 is for no tag yet
        table[word, FINE_TAG] = classes[guess, 1] + 1
        if not is_learning:
            tags[word] = guess
        elif len(classes) > 1:
            rival = best_pair(scores, classes, tags[word])
            for side in range(2):
                learn(p, features, scores, classes[tags[word], side], classes[rival, side])


@in_place
def best_pair(scores: Array, classes: Array, excluded: int) -> int:
    best, most = NO_CLASS, 0
    for pair in range(len(classes)):
        total = scores[classes[pair, 0]] + scores[classes[pair, 1]]
        if pair != excluded and (best == NO_CLASS or total > most):
            best, most = pair, total
    return best
