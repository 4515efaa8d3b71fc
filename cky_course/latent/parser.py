"""Coarse-to-fine parsing with max-rule decoding (Petrov and Klein 2007).

1. CKY with the plain grammar keeps the edges of all trees that are nearly the best.
2. The guide, a grammar with few subcategories, drops those of them that it finds improbable.
3. Each full grammar gives every remaining edge a posterior probability, summed over subcategories.
4. The tree with the greatest product of all those posteriors wins.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np

from cky_course.cky.base import NoParse, Parse, Parser
from cky_course.cky.parser import CKYParser
from cky_course.compiled import Array
from cky_course.files import PathLike
from cky_course.grammar.counts import pcfg_of
from cky_course.grammar.pcfg import Rule
from cky_course.grammar.rule_smoothing import glue_rules
from cky_course.latent import forest
from cky_course.latent.coarse import CoarsePass
from cky_course.latent.skeleton import (
    NO_ITEM,
    ROOT_ITEM,
    A,
    LatentGrammar,
    Skeleton,
    latent_grammar,
)
from cky_course.models import ModelFormat

# (beam for step 1, least posterior for step 2): first the usual, and then one that is looser.
PRUNINGS = ((11.0, 1e-4), (22.0, 0.0))
FORMAT = ModelFormat("cky-course latent parser", 1, "train --latent")


class LatentParser(Parser):
    """A parse's `logprob` is that of its tree, summed over subcategories: the grammars' mean."""

    def __init__(
        self, skeleton: Skeleton, guide: LatentGrammar, grammars: Sequence[LatentGrammar]
    ) -> None:
        self.skeleton, self.guide, self.grammars = skeleton, guide, grammars
        self.known_words = skeleton.grammar.lexicon.entries
        self._coarse = CoarsePass(skeleton)

    def __repr__(self) -> str:
        sizes = self.grammars[0].sizes[:-1]
        split = f"{len(sizes)} symbols in {sizes.sum():,} subcategories"
        return f"<LatentParser: {split}; grammars: {len(self.grammars)}>"

    def likeliest_tag(self, word: str, position: int) -> str:
        return self._last_resort.likeliest_tag(word, position)

    @cached_property
    def _last_resort(self) -> CKYParser:
        plain = self.skeleton.grammar
        glued = plain.counts | glue_rules(plain.counts, plain.start)
        return CKYParser(pcfg_of(glued, plain.lexicon.counts, plain.start, plain.counts))

    def _search(self, sentences: list[list[str]]) -> Iterator[Parse]:
        return (self._parse(words) for words in sentences)

    def _parse(self, words: list[str]) -> Parse:
        for beam, threshold in PRUNINGS:
            with suppress(NoParse):
                tree = self._decode(self._coarse.forest(words, beam), threshold)
                logprobs = [forest.inside_scores(g, tree).scale[ROOT_ITEM] for g in self.grammars]
                symbols = self.skeleton.rules[tree[:, forest.RULE], A].tolist()
                nodes = zip(symbols, (tree[:, forest.LEFT :] != NO_ITEM).sum(axis=1).tolist())
                restored = self.skeleton.tree(nodes, words, restore=True)
                return Parse(restored, float(np.mean(logprobs)))
        return self._last_resort.best(words)

    def _decode(self, edges: Array, threshold: float) -> Array:
        is_likely = forest.inside_outside(self.guide, edges).posterior > threshold
        edges = forest.renumbered(edges[is_likely])
        with np.errstate(divide="ignore"):
            votes = np.log([forest.inside_outside(g, edges).posterior for g in self.grammars])
        return forest.renumbered(forest.best_tree(edges, votes.sum(axis=0)))


def save_latent_parser(parser: LatentParser, path: PathLike) -> None:
    """Write the plain grammar's counts, and each latent grammar's weights.

    >>> save_latent_parser(train_latent_parser(load_treebank("toy").train, 1, 1), "toy.latent")
    """
    plain, grammars = parser.skeleton.grammar, [parser.guide, *parser.grammars]
    about = {
        "root": parser.root,
        "rules": [[*rule, count] for rule, count in plain.counts.items()],
        "words": plain.lexicon.counts,
        "sizes": [dict(zip(parser.skeleton.symbols, g.sizes.tolist())) for g in grammars],
    }
    FORMAT.save(path, about, {f"weights_{i}": g.weights for i, g in enumerate(grammars)})


def load_latent_parser(path: PathLike) -> LatentParser:
    """The parser in a file from `save_latent_parser` or `train --latent`.

    >>> save_latent_parser(train_latent_parser(load_treebank("toy").train, 1, 1), "toy.latent")
    >>> load_latent_parser("toy.latent")
    <LatentParser: ... grammars: 1>
    """
    return FORMAT.load(path, _parser)


def _parser(about: dict[str, Any], arrays: dict[str, Array]) -> LatentParser:
    rules = {Rule(parent, tuple(children)): count for parent, children, count in about["rules"]}
    skeleton, grammars = Skeleton(rules, about["words"]), []
    if len(about["sizes"]) < 2 or not skeleton.probabilities.min() > 0:
        raise ValueError(rules)
    for i, by_name in enumerate(about["sizes"]):
        sizes = np.array([*(by_name[symbol] for symbol in skeleton.symbols), 1], np.int64)
        g = latent_grammar(skeleton.rules, sizes, arrays[f"weights_{i}"])
        grammars.append(g)
        if sizes.min() < 1 or g.weights.shape != (g.start[-1],):  # the kernels check no index
            raise ValueError(i)
    parser = LatentParser(skeleton, grammars[0], grammars[1:])
    parser.root = str(about.get("root", ""))
    return parser
