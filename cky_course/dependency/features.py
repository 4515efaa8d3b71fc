"""Turning the parser's state into the features that `templates` describes."""

import numpy as np

from cky_course.compiled import Array, in_place
from cky_course.dependency.arrays import BITS, COARSE_TAG, N_COLUMNS, ON_LEFT, ON_RIGHT, Workspace
from cky_course.dependency.perceptron import feature_of, find_features
from cky_course.dependency.stacks import peek
from cky_course.dependency.templates import LABEL_TEMPLATES, MOVE_TEMPLATES, PAIR_FACTS
from cky_course.dependency.transitions import ROOT

DISTANCE, AGREEMENT = PAIR_FACTS.index("distance"), PAIR_FACTS.index("agreement")
N_PAIR_FACTS = len(PAIR_FACTS)


@in_place
def move_features(w: Workspace, weights: Array) -> int:
    """For the words of MOVE_VIEW, in its order."""
    stack, buffer, heads = w.state
    s0, s1, s2 = peek(stack, 0), peek(stack, 1), peek(stack, 2)
    b0, b1, b2, b3 = peek(buffer, 0), peek(buffer, 1), peek(buffer, 2), peek(buffer, 3)
    ancestors = heads[s0], heads[heads[s0]]  # the head of NOBODY is NOBODY
    dependents = outer_dependents(w.table, s0) + outer_dependents(w.table, b0)[:2]  # b0's left
    neighbours = s0 - 1, s0 + 1, b0 - 1
    view = (s0, b0, s1, s2, b1, b2, b3) + ancestors + dependents + neighbours
    return features_of(w, weights, MOVE_TEMPLATES, view)


@in_place
def label_features(w: Workspace, weights: Array, head: int, dependent: int) -> int:
    """For the words of LABEL_VIEW, in its order."""
    dependents = outer_dependents(w.table, dependent) + outer_dependents(w.table, head)
    neighbours = dependent - 1, dependent + 1
    view = (head, dependent, w.state.heads[head]) + dependents + neighbours
    return features_of(w, weights, LABEL_TEMPLATES, view)


@in_place
def outer_dependents(table: Array, word: int) -> tuple[int, int, int, int]:
    left = table[word, ON_LEFT.outermost], table[word, ON_LEFT.next_outermost]
    right = table[word, ON_RIGHT.outermost], table[word, ON_RIGHT.next_outermost]
    return left + right


@in_place
def features_of(w: Workspace, weights: Array, templates: Array, view: tuple[int, ...]) -> int:
    """Fill in `w.features` for the words in view, and say how many there are."""
    first, second, table = view[0], view[1], w.table
    gap = second - first if first != ROOT else 0
    w.facts[DISTANCE] = np.sign(gap) * distance_band(abs(gap))
    w.facts[AGREEMENT] = table[first, BITS] & table[second, BITS]
    for place, word in enumerate(view):
        for column in range(N_COLUMNS):
            w.facts[N_PAIR_FACTS + place * N_COLUMNS + column] = table[word, column]
    find_features(weights, templates, w.facts, w.features)
    # Each morphological feature of the pair also counts alone, with their coarse tags.
    count, tag, other_tag = len(templates), table[first, COARSE_TAG], table[second, COARSE_TAG]
    for kind, bits in (-1, table[first, BITS]), (-2, table[second, BITS]):  # no template's number
        while bits:
            lowest = bits & -bits
            w.features[count] = feature_of(weights, kind, np.sign(gap), tag, other_tag, lowest)
            bits -= lowest
            count += 1
    return count


@in_place
def distance_band(distance: int) -> int:
    """Long distances are rare, so they share a value: 5 to 7, 8 to 12, and the rest."""
    if distance <= 7:
        return min(distance, 5)
    return 6 if distance <= 12 else 7
