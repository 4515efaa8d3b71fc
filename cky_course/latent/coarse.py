"""The coarse pass: CKY with the plain grammar, which keeps only the edges worth refining."""

import math
from graphlib import TopologicalSorter
from typing import NamedTuple

import numpy as np

from cky_course.cky.base import NoParse
from cky_course.cky.kernel import fill
from cky_course.cky.outside import outside_columns
from cky_course.compiled import Array, compiled
from cky_course.grammar.semiring import BEST
from cky_course.latent.skeleton import NO_ITEM, NOTHING, ROOT_ITEM, A, B, C, Skeleton

MAX_EDGES = 1_000_000


class RuleIndex(NamedTuple):
    rules: Array  # [rule]: (parent, left, right)
    logprob: Array  # [rule]
    order: Array  # the symbols, each before those that it has a unit rule to
    start: Array  # parent * symbols + left -> where those rules are in `listed`
    listed: Array
    words: Array  # lexicon entry -> its first rule


def rule_index(skeleton: Skeleton) -> RuleIndex:
    """A forest can have no cycle, so this leaves out the rarest unit rule of each."""
    n, rules = len(skeleton.symbols), skeleton.rules[: len(skeleton.grammar.rules)]
    above: dict[int, set[int]] = {symbol: set() for symbol in range(n)}
    usable = []
    for rule, (parent, left, right) in enumerate(rules.tolist()):  # the commonest are first
        if right == NOTHING:
            if left == parent or left in above[parent]:
                continue
            for symbol in [s for s in above if s == left or left in above[s]]:
                above[symbol] |= {parent} | above[parent]
        usable.append(rule)
    keys = rules[usable, A] * n + rules[usable, B]
    by_key = np.argsort(keys, kind="stable")
    tags = [len(tags) for tags in skeleton.grammar.lexicon.entries.values()]
    return RuleIndex(
        skeleton.rules,
        np.log(skeleton.probabilities),
        np.array([*TopologicalSorter(above).static_order()]),
        np.searchsorted(keys[by_key], np.arange(n * n + 1)),
        np.array(usable, np.int64)[by_key],
        np.cumsum([len(rules), *tags]),
    )


class CoarsePass:
    def __init__(self, skeleton: Skeleton) -> None:
        self.skeleton, self.index = skeleton, rule_index(skeleton)

    def forest(self, words: list[str], beam: float) -> Array:
        """The edges of the trees within `beam` of the best log-probability, or fewer if need be."""
        code, n = self.skeleton, len(words)
        splits, _, best = fill(code, words, BEST)
        if best == -math.inf:
            raise NoParse("the plain grammar has no tree")
        inside, outside = np.empty((2, n, n + 1, len(code.symbols)), np.float32)  # [i, j, symbol]
        for j, below, above in outside_columns(code.tables(BEST), splits, n, code.start):
            inside[:j, j], outside[:j, j] = below.T, above.T - best
        for width in beam, beam / 2, beam / 4:
            edges = edges_within(width, self.index, code.words(words), inside, outside, code.start)
            if len(edges):
                return edges
        raise NoParse("too many trees are nearly the best")


@compiled
def edges_within(
    beam: float, index: RuleIndex, words: Array, inside: Array, outside: Array, start: int
) -> Array:
    """From the root down, each edge whose best tree scores over `-beam`; none if too many."""
    n, n_symbols = len(words), inside.shape[2]
    # The symbols of each cell that are in some such tree.
    alive, n_alive = np.empty((n, n + 1, n_symbols), np.int16), np.zeros((n, n + 1), np.int64)
    for i in range(n):
        for j in range(i + 1, n + 1):
            for symbol in range(n_symbols):
                alive[i, j, n_alive[i, j]] = symbol  # kept only if the count goes up
                n_alive[i, j] += inside[i, j, symbol] + outside[i, j, symbol] > -beam
    item, n_items = np.zeros((n, n + 1, n_symbols), np.int32), ROOT_ITEM
    item[0, n, start] = ROOT_ITEM
    edges, n_edges = np.empty((1 << 14, 4), np.int64), 0

    def item_for(i: int, j: int, symbol: int) -> int:
        nonlocal n_items
        if item[i, j, symbol] == NO_ITEM:
            n_items += 1
            item[i, j, symbol] = n_items
        return item[i, j, symbol]

    def add(rule: int, parent: int, left: int, right: int) -> None:
        nonlocal n_edges
        edges[n_edges, 0], edges[n_edges, 1] = rule, parent
        edges[n_edges, 2], edges[n_edges, 3] = left, right
        n_edges += 1

    for width in range(n, 0, -1):
        for i in range(n - width + 1):
            j = i + width
            if n_edges > MAX_EDGES:
                return edges[:0]
            if not n_alive[i, j]:
                continue
            while len(edges) < n_edges + width * len(index.listed) + n_symbols:
                edges = np.concatenate((edges, edges))
            for a in index.order:
                if item[i, j, a] == NO_ITEM:
                    continue
                parent, needed = item[i, j, a], -beam - outside[i, j, a]
                for k in range(i + 1, j + 1):  # at j, the unit rules
                    for place in range(n_alive[i, k] if k == j or n_alive[k, j] else 0):
                        b = alive[i, k, place]
                        key = a * n_symbols + b
                        for at in range(index.start[key], index.start[key + 1]):
                            rule = index.listed[at]
                            c, score = index.rules[rule, C], index.logprob[rule] + inside[i, k, b]
                            if k == j and c == NOTHING and score > needed:
                                add(rule, parent, item_for(i, j, b), NO_ITEM)
                            elif k < j and c != NOTHING and score + inside[k, j, c] > needed:
                                add(rule, parent, item_for(i, k, b), item_for(k, j, c))
                if width == 1:
                    for rule in range(index.words[words[i]], index.words[words[i] + 1]):
                        if index.rules[rule, A] == a:
                            add(rule, parent, NO_ITEM, NO_ITEM)
    return edges[:n_edges][::-1].copy()  # reversed, so that children come first
