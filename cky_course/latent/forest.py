"""Inside and outside scores over a packed forest. Training and parsing both use them.

An item is a symbol over a span. A forest is an array of edges (rule, parent, left, right), each one
way to build the parent item from two others. An item's edges are together, and come before those
that use it. Every score is a vector, with a number for each subcategory:

    inside[parent, a] = SUM over edges, b, c of  P(B_b C_c | A_a) inside[left, b] inside[right, c]

These would soon underflow, so each vector is kept with a sum of 1, beside the log of its scale.
"""

import math
from typing import NamedTuple

import numpy as np

from cky_course.cky.base import NoParse
from cky_course.compiled import Array, in_place, summing, unsigned
from cky_course.latent.skeleton import NO_ITEM, ROOT_ITEM, A, B, C, LatentGrammar

RULE, PARENT, LEFT, RIGHT = range(4)
NO_COUNTS = np.empty(0)


class Scores(NamedTuple):
    inside: Array  # [item, subcategory]
    outside: Array  # scaled so that inside times outside is a posterior probability
    scale: Array  # [item]: the log of what its inside scores were divided by
    posterior: Array  # [edge]: the probability that the tree has it


def inside_scores(g: LatentGrammar, edges: Array) -> Scores:
    shape = _n_items(edges), g.sizes.max()
    s = Scores(np.zeros(shape), np.zeros(shape), np.full(shape[0], -np.inf), np.zeros(len(edges)))
    s.inside[NO_ITEM, 0], s.scale[NO_ITEM] = 1.0, 0.0
    inside_pass(g, edges, s, np.empty(shape[1] ** 2))
    return s


def inside_outside(
    g: LatentGrammar, edges: Array, roots: Array | int = ROOT_ITEM, counts: Array = NO_COUNTS
) -> Scores:
    """Given `counts`, which is laid out like the weights, it adds each rule's expected uses."""
    s = inside_scores(g, edges)
    s.outside[roots, 0] = 1.0
    outside_pass(g, edges, s, counts, *np.empty((2, g.sizes.max() ** 2)))
    return s


@summing
def inside_pass(g: LatentGrammar, edges: Array, s: Scores, pairs: Array) -> None:
    for e in range(len(edges)):
        rule, parent, left, right = edges[e]
        n_a, n_pairs = g.sizes[g.rules[rule, A]], pair_up(g, rule, s.inside, left, right, pairs)
        scale = s.scale[left] + s.scale[right]
        if scale > -math.inf:
            # Whichever has the smaller scale, this edge or those before it, is shrunk to match.
            shrink = math.exp(-abs(scale - s.scale[parent]))
            old, new = (shrink, 1.0) if scale > s.scale[parent] else (1.0, shrink)
            s.scale[parent] = max(scale, s.scale[parent])
            for a in range(n_a):
                row, total = unsigned(g.start[rule] + a * n_pairs), 0.0
                for bc in range(unsigned(n_pairs)):
                    total += g.weights[row + bc] * pairs[bc]
                s.inside[parent, a] = old * s.inside[parent, a] + new * total
        if e + 1 == len(edges) or edges[e + 1, PARENT] != parent:
            total = 1e-300
            for a in range(n_a):
                total += s.inside[parent, a]
            for a in range(n_a):
                s.inside[parent, a] /= total
            s.scale[parent] += math.log(total) if total > 1e-300 else -math.inf


@summing
def outside_pass(
    g: LatentGrammar, edges: Array, s: Scores, counts: Array, pairs: Array, above: Array
) -> None:
    """`above[b, c]` is the outside score of an edge's two children together."""
    for e in range(len(edges) - 1, -1, -1):
        rule, parent, left, right = edges[e]
        if s.scale[parent] == -math.inf:
            continue
        n_b, n_c = unsigned(g.sizes[g.rules[rule, B]]), unsigned(g.sizes[g.rules[rule, C]])
        if len(counts):
            pair_up(g, rule, s.inside, left, right, pairs)
        for bc in range(n_b * n_c):
            above[bc] = 0.0
        rescale = math.exp(s.scale[left] + s.scale[right] - s.scale[parent])
        for a in range(g.sizes[g.rules[rule, A]]):
            row = unsigned(g.start[rule]) + unsigned(a) * n_b * n_c
            outside = rescale * s.outside[parent, a]
            for bc in range(n_b * n_c):
                above[bc] += outside * g.weights[row + bc]
            for bc in range(n_b * n_c if len(counts) else unsigned(0)):
                counts[row + bc] += outside * g.weights[row + bc] * pairs[bc]
        for b in range(n_b):
            total, inside = 0.0, s.inside[left, b]
            for c in range(n_c):
                total += above[b * n_c + c] * s.inside[right, c]
                s.outside[right, c] += above[b * n_c + c] * inside
            s.outside[left, b] += total
            s.posterior[e] += total * inside


@in_place
def pair_up(g: LatentGrammar, rule: int, inside: Array, left: int, right: int, pairs: Array) -> int:
    """Set `pairs[b, c]` to inside[left, b] * inside[right, c], and count them."""
    n_b, n_c = g.sizes[g.rules[rule, B]], g.sizes[g.rules[rule, C]]
    for b in range(unsigned(n_b)):
        score = inside[left, b]
        for c in range(unsigned(n_c)):
            pairs[b * unsigned(n_c) + c] = score * inside[right, c]
    return n_b * n_c


@in_place
def choose_edges(edges: Array, scores: Array, best: Array, chosen: Array) -> None:
    """For each item, the edge that gives the tree with the greatest sum of its edges' scores."""
    for e in range(len(edges)):
        score = scores[e] + best[edges[e, LEFT]] + best[edges[e, RIGHT]]
        if score > best[edges[e, PARENT]]:
            best[edges[e, PARENT]], chosen[edges[e, PARENT]] = score, e


def best_tree(edges: Array, scores: Array) -> Array:
    """Its edges, each after those of its children."""
    best, chosen = np.full(_n_items(edges), -np.inf), np.empty(_n_items(edges), np.int64)
    best[NO_ITEM] = 0.0
    choose_edges(edges, scores, best, chosen)
    if best[ROOT_ITEM] == -np.inf:
        raise NoParse("pruning left no tree")
    found, pending = [], [ROOT_ITEM]
    while pending:
        if (item := pending.pop()) != NO_ITEM:
            found.append(chosen[item])
            pending += edges[chosen[item], LEFT:].tolist()
    return edges[found[::-1]]


def renumbered(edges: Array) -> Array:
    """The same forest without gaps among its items, so that their scores take less room."""
    is_used = np.zeros(_n_items(edges), bool)
    is_used[[NO_ITEM, ROOT_ITEM]] = is_used[edges[:, PARENT:]] = True
    return np.column_stack([edges[:, RULE], (is_used.cumsum() - 1)[edges[:, PARENT:]]])


def _n_items(edges: Array) -> int:
    return int(edges[:, PARENT:].max(initial=ROOT_ITEM)) + 1
