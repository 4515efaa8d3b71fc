"""What the chart keeps at each position between two words.

Two children meet at such a split. Of a large grammar's rules, only a few have a left child that
ends there and a right child that could start there, so those are picked out once for all cells.

To pick things out, these loops write every candidate at the end of the list, and lengthen the list
only if it is wanted. An `if` would be slower, since the processor cannot predict it.
"""

from typing import NamedTuple

import numpy as np

from cky_course.cky.tables import NONE, Rows, Tables, row_of
from cky_course.compiled import Array, compiled, unsigned
from cky_course.grammar.semiring import zero

PARTIAL = np.dtype([("parent", "u4"), ("row", "u4")])  # a rule without its right child
USABLE_RULE = np.dtype([("right", "u4"), ("partial", "u4"), ("score", "f8")])


class Split(NamedTuple):
    word: int  # the lexicon entry of the word that starts at this position, k
    left: Array  # [row, i]: the score over (i, k) of each left child that ends here
    row: Array  # [symbol]: its row in `left`, or NONE
    rules: Array  # a USABLE_RULE for each binary rule that could apply here
    partials: Array  # a PARTIAL for each distinct parent and left child among them


@compiled
def make_split(t: Tables, column: Array, word: int) -> Split:
    """The split between a finished column and the next word."""
    left, row = left_children(t.semiring, column[: t.n_left])
    rules, partials = usable_rules(t.rules, row, symbols_that_can_start(t.tags, t.corners, word))
    return Split(word, left, row, rules, partials)


@compiled
def left_children(semiring: int, column: Array) -> tuple[Array, Array]:
    """The rows of a column that are not all zero, and where each one went."""
    left, row = np.empty(column.shape), np.empty(len(column), np.int64)
    n_rows = 0
    for symbol in range(len(column)):
        found = False
        for i in range(column.shape[1]):
            left[n_rows, i] = column[symbol, i]
            found |= column[symbol, i] != zero(semiring)
        row[symbol] = n_rows if found else NONE
        n_rows += found
    return left[:n_rows].copy(), row


@compiled
def symbols_that_can_start(tags: Rows, corners: Rows, word: int) -> Array:
    """True for each symbol that can have the word first: a search up from the word's tags."""
    found = np.zeros(len(corners.start), np.bool_)
    queue = np.empty(len(corners.start), np.uint32)
    done = end = unsigned(0)
    for tag in row_of(tags, word):
        found[tag.symbol], queue[end] = True, tag.symbol
        end += unsigned(1)
    while done < end:
        child = queue[done]
        for place in range(corners.start[child], corners.start[child + 1]):
            parent = corners.items[place]
            queue[end] = parent
            end += unsigned(not found[parent])
            found[parent] = True
        done += unsigned(1)
    return found


@compiled
def usable_rules(by_left: Rows, row: Array, can_start: Array) -> tuple[Array, Array]:
    """The rules whose left child has a row and whose right child can start, and their partials."""
    room = len(by_left.items) + 1
    rules, partials = np.empty(room, USABLE_RULE), np.empty(room, PARTIAL)
    places = np.empty(room, np.uint32)  # in `by_left`, of one left child's usable rules
    latest = np.full(len(can_start), NONE, np.int32)  # [parent]: the number of its last partial
    n_rules, n_partials = unsigned(0), 0
    for left, left_row in enumerate(row):
        if left_row == NONE:
            continue
        n_places = unsigned(0)
        for place in range(by_left.start[left], by_left.start[left + 1]):
            places[n_places] = place
            n_places += unsigned(can_start[by_left.items[place].right])
        first_partial = n_partials  # those before it are for other left children
        for i in range(n_places):
            rule = by_left.items[places[i]]
            parent, right, score = rule.parent, rule.right, rule.score
            is_new = latest[parent] < first_partial
            number = unsigned(n_partials if is_new else latest[parent])
            partials[number].parent, partials[number].row = parent, left_row
            latest[parent] = number
            n_partials += is_new
            usable = rules[n_rules]
            usable.right, usable.partial, usable.score = right, number, score
            n_rules += unsigned(1)
    return rules[:n_rules].copy(), partials[:n_partials].copy()
