"""An averaged perceptron on hashed features, for the tagger and the parser alike.

A feature is a place in one long array of weights, and its weight for class c is c places on.
Features that share places add a little noise, but nothing needs a dictionary.
"""

from typing import NamedTuple

import numpy as np

from cky_course.compiled import Array, in_place, unsigned
from cky_course.files import InputError

NO_CLASS = -1
MAX_CLASSES = 4096
MAX_WEIGHTS = 2**24
ROW = 4  # features start at multiples of this
PRECISION = 4  # an averaged weight is kept as a whole number of quarters
MIX = np.uint64(0x9E3779B97F4A7C15)  # odd, with well-scattered bits


class Perceptron(NamedTuple):
    weights: Array
    # The rest is only for learning.
    history: Array  # each change to a weight times the time that it was made, summed
    mistakes: Array  # how many each feature has been part of, up to `patience`
    time: Array  # one number: the examples seen so far
    margin: int  # a right answer that wins by no more than this counts as a mistake
    patience: int  # the mistakes that a feature sits out, which keeps rare ones out of the model


def check_classes(n_classes: int, what: str) -> None:
    if n_classes > MAX_CLASSES:
        raise InputError(f"there are {n_classes:,} different {what}; the limit is {MAX_CLASSES:,}")


def untrained(n_weights: int, margin: int, patience: int) -> Perceptron:
    size = min(max(n_weights, 2**16), MAX_WEIGHTS) // 8 * 8 + MAX_CLASSES  # saved as whole bytes
    weights, history = np.zeros(size, "i2"), np.zeros(size, "f4")
    return Perceptron(weights, history, np.zeros(size // ROW, "u1"), np.ones(1), margin, patience)


def trained(weights: Array) -> Perceptron:
    return Perceptron(weights, np.zeros(0, "f4"), np.zeros(0, "u1"), np.zeros(0), 0, 0)


def averaged(p: Perceptron) -> Perceptron:
    """The mean of the weights over the whole of training, which is far steadier than the last."""
    mean = p.weights - p.history / np.float32(p.time[0])
    return trained(np.rint(mean * PRECISION).clip(-(2**15), 2**15 - 1).astype("i2"))


def read_templates(text: str, facts: list[str]) -> Array:
    """For each template, the places of up to four facts. The first fact must be a constant."""
    return np.array([[*map(facts.index, t.split()), 0, 0, 0][:4] for t in text.split(",")], "u4")


@in_place
def feature_of(weights: Array, kind: int, a: int, b: int, c: int, d: int) -> int:
    """The place of a feature, which is four values taken together."""
    key = unsigned(kind) * MIX
    for value in (a, b, c, d):
        key = (key + unsigned(value)) * MIX
    key = ((key ^ (key >> unsigned(32))) * MIX) >> unsigned(32)
    return (key * unsigned((len(weights) - MAX_CLASSES) // ROW) >> unsigned(32)) * unsigned(ROW)


@in_place
def find_features(weights: Array, templates: Array, facts: Array, features: Array) -> None:
    for i in range(len(templates)):
        a, b, c, d = templates[i, 0], templates[i, 1], templates[i, 2], templates[i, 3]
        features[i] = feature_of(weights, i, facts[a], facts[b], facts[c], facts[d])


@in_place
def score(weights: Array, features: Array, scores: Array) -> None:
    """The score of a class is the sum of its weights."""
    # The first few go class by class, which lets the processor fetch many rows at once.
    n_first, n_classes = unsigned(min(len(scores), ROW)), unsigned(len(scores))
    for c in range(n_first):
        total = 0
        for feature in features:
            total += weights[feature + c]
        scores[c] = total
    if n_classes > n_first:
        scores[n_first:] = 0
        for feature in features:
            for c in range(n_first, n_classes):
                scores[c] += weights[feature + c]


@in_place
def best_of(scores: Array, allowed: Array, excluded: int = NO_CLASS) -> int:
    best = NO_CLASS
    for c in range(len(allowed)):
        if allowed[c] and c != excluded and (best == NO_CLASS or scores[c] > scores[best]):
            best = c
    return best


@in_place
def learn(p: Perceptron, features: Array, scores: Array, right: int, rival: int) -> None:
    """Unless the right class is clearly ahead, move the weights towards it."""
    p.time[0] += 1
    if rival in (NO_CLASS, right) or scores[right] > scores[rival] + p.margin:
        return
    for feature in features:
        if p.mistakes[feature // ROW] < p.patience:
            p.mistakes[feature // ROW] += 1
            continue
        for c, step in (right, 1), (rival, -1):
            p.weights[feature + unsigned(c)] += step
            p.history[feature + unsigned(c)] += step * p.time[0]
