"""Coarse-to-fine parsing with max-rule decoding (Petrov and Klein 2007).

1. CKY with the plain grammar keeps the edges of all trees that are nearly the best.
2. The guide, a grammar with few subcategories, drops those of them that it finds improbable.
3. Each full grammar gives every remaining edge a posterior probability, summed over subcategories.
4. The tree with the greatest product of all those posteriors wins.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property

import numpy as np

from cky_course.cky.base import NoParse, Parse, Parser
from cky_course.cky.parser import CKYParser
from cky_course.compiled import Array
from cky_course.grammar.pcfg import Grammar, relative_frequencies
from cky_course.grammar.rule_smoothing import glue_rules
from cky_course.latent.coarse import CoarsePass
from cky_course.latent.forest import (
    LEFT,
    RULE,
    best_tree,
    inside_outside,
    inside_scores,
    renumbered,
)
from cky_course.latent.skeleton import NO_ITEM, ROOT_ITEM, LatentGrammar, Skeleton

# (beam for step 1, least posterior for step 2): first the usual, and then one that is looser.
PRUNINGS = ((11.0, 1e-4), (22.0, 0.0))


class LatentParser(Parser):
    """A parse's `logprob` is that of its tree, summed over subcategories: the grammars' mean."""

    def __init__(
        self, skeleton: Skeleton, guide: LatentGrammar, grammars: Sequence[LatentGrammar]
    ) -> None:
        self.skeleton, self.guide, self.grammars = skeleton, guide, grammars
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
        return CKYParser(Grammar(relative_frequencies(glued), plain.lexicon))

    def _search(self, sentences: list[list[str]]) -> Iterator[Parse]:
        return (self._parse(words) for words in sentences)

    def _parse(self, words: list[str]) -> Parse:
        for beam, threshold in PRUNINGS:
            with suppress(NoParse):
                tree = self._decode(self._coarse.forest(words, beam), threshold)
                logprob = np.mean([inside_scores(g, tree).scale[ROOT_ITEM] for g in self.grammars])
                symbols = self.skeleton.rules[tree[:, RULE], 0].tolist()
                nodes = zip(symbols, (tree[:, LEFT:] != NO_ITEM).sum(axis=1).tolist())
                return Parse(self.skeleton.tree(nodes, words, restore=True), float(logprob))
        return self._last_resort.best(words)

    def _decode(self, edges: Array, threshold: float) -> Array:
        edges = renumbered(edges[inside_outside(self.guide, edges).posterior > threshold])
        with np.errstate(divide="ignore"):
            votes = np.log([inside_outside(g, edges).posterior for g in self.grammars]).sum(axis=0)
        return renumbered(best_tree(edges, votes))
