"""CKY, compiled. docs/architecture.md leads here from lesson 4, which has the recurrence

    score[A, i, j] = PLUS over k, B, C of  score[B, i, k] * P(A -> B C) * score[C, k, j]

PLUS is max for the best tree, and + for the sum of all trees: the semiring says which. The last two
factors do not depend on i, so they are multiplied out once for each cell (k, j). That gives the
score of a partial: an A that has its right child, and still lacks a B on the left.

    partial[A, B]  = PLUS over C of     P(A -> B C) * score[C, k, j]       `score_partials`
    score[A, i, j] = PLUS over k, B of  score[B, i, k] * partial[A, B]     `add_left_children`

Column j is all the cells that end at j. Later columns read only its possible left children, so
only those are kept, in a `Split`. Whoever needs a whole column again refills it.
"""

from typing import NamedTuple

import numpy as np
from numba.typed import List

from cky_course.cky.arrays import add_products, append_if, places_in, row_of
from cky_course.cky.base import NoParse
from cky_course.cky.split import Split, make_split
from cky_course.cky.tables import Encoding, Tables
from cky_course.compiled import Array, compiled, in_place, signed
from cky_course.grammar.semiring import plus, times, zero

MAX_BYTES = 1_000_000_000
TOO_BIG = "with this grammar its chart would need over a gigabyte"


class Filled(NamedTuple):
    splits: list[Split]
    last_column: Array
    score: float  # of the start symbol over the whole sentence


def fill(code: Encoding, words: list[str], semiring: int) -> Filled:
    splits, column = fill_chart(code.tables(semiring), code.words(words))
    if column.shape[1] < len(words):  # `fill_chart` stopped short
        raise NoParse(TOO_BIG)
    return Filled(splits, column, float(column[code.start, 0]))


@compiled
def fill_chart(t: Tables, words: Array) -> tuple[list[Split], Array]:
    """The split before each word, and the last column. Stops short if memory would run out."""
    splits = List()
    column = np.empty((t.n_symbols, 0))
    size = 0  # in bytes
    for k in range(len(words)):
        split = make_split(t, column, words[k])
        splits.append(split)
        size += split.left.nbytes + split.rules.nbytes + split.partials.nbytes
        if size + 2 * column.nbytes > MAX_BYTES:
            break
        column = fill_column(t, splits, signed(0), k + 1)  # from position 0
    return splits, column


@compiled
def fill_column(t: Tables, splits: list[Split], first: int, j: int) -> Array:
    """`column[A, i - first]` is the score of A over (i, j), for each i from `first` up to j.

    Cells take turns, shortest first. By its turn, a cell has had all its binary rules from the
    shorter ones. It gets its unit rules, and then serves as the right child of all longer cells.
    """
    column = np.full((t.n_symbols, j - first), zero(t.semiring))
    for tag in row_of(t.tags, splits[j - 1].word):
        column[tag.symbol, -1] = tag.score
    below, scores = np.empty(len(t.chain_bottoms)), np.empty(len(t.partials))  # each cell reuses
    found = np.empty(len(t.partials), np.uint32)
    for k in range(j - 1, first - 1, -1):
        cell = column[:, k - first]
        add_unit_chains(t, cell, below)
        if k > first:
            split = splits[k]
            n_found = score_partials(t.semiring, split, cell, scores, found)
            add_left_children(t.semiring, split, scores, found[:n_found], column, first)
    return column


@in_place
def add_unit_chains(t: Tables, cell: Array, below: Array) -> None:
    """Put every chain of unit rules on top of what the cell holds. One pass is enough."""
    for place, symbol in enumerate(t.chain_bottoms):
        below[place] = cell[symbol]  # a copy, so that no chain is put on top of another
    for bottom in range(len(below)):
        if below[bottom] != zero(t.semiring):
            for place in places_in(t.chains, bottom):
                chain = t.chains.items[place]
                score = times(t.semiring, below[bottom], chain.score)
                cell[chain.symbol] = plus(t.semiring, cell[chain.symbol], score)


@in_place
def score_partials(semiring: int, split: Split, cell: Array, scores: Array, found: Array) -> int:
    """Fill `scores` for the partials, from the cell. List those with a score, and count them."""
    scores[: len(split.partials)] = zero(semiring)
    for rule in split.rules:
        score = times(semiring, rule.score, cell[rule.right])
        scores[rule.partial] = plus(semiring, scores[rule.partial], score)
    n_found = 0
    for place in range(len(split.partials)):
        n_found = append_if(scores[place] != zero(semiring), found, n_found, place)
    return n_found


@in_place
def add_left_children(
    semiring: int, split: Split, scores: Array, found: Array, column: Array, first: int
) -> None:
    """Finish each partial (A, B) with the B over (i, k), for every i at once: an A over (i, j)."""
    for place in found:
        partial = split.partials[place]
        left_scores = split.left[split.row[partial.left], first:]
        add_products(semiring, column[partial.parent], left_scores, scores[place])
