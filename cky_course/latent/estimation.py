"""The M step: from expected counts to probabilities, smoothed so as not to learn noise."""

from typing import NamedTuple

import numpy as np

from cky_course.compiled import Array, compiled
from cky_course.grammar.lexicon_smoothing import RARE
from cky_course.grammar.signatures import backoff_signatures, is_signature, signatures
from cky_course.latent.skeleton import NOTHING, A, B, LatentGrammar, Skeleton

# Chosen on held-out training trees. A weight is a number of imaginary tokens.
RULE_SMOOTHING, WORD_SMOOTHING = 0.01, 0.05
WORD_WEIGHT, SIGNATURE_WEIGHT = 2.0, 5.0
FLOOR = 1e-14  # no weight is less, so whatever the plain grammar can build, a latent one can


class Backoff(NamedTuple):
    """The plain lexicon says which tags a word has. This says how to guess their subcategories.

    A word backs off to its lower case or its signature, and a signature to a shorter one.
    """

    order: Array  # the lexical rules, each after the one that it backs off to
    target: Array  # [rule]: the rule that it backs off to; NOTHING for all words with that tag
    weight: Array  # [rule]: the weight of that back-off
    plain: Array  # [rule]: its count in the plain lexicon
    signature: Array  # [rule]: for a rare word, its signature's rule; otherwise NOTHING


def backoff_for(skeleton: Skeleton) -> Backoff:
    counts, number = skeleton.grammar.lexicon.counts, skeleton.rule_number
    order = sorted(
        skeleton.lexical, key=lambda x: (not is_signature(x[1]), x[1] != x[1].lower(), len(x[1]))
    )
    target, signature = np.full((2, len(number)), NOTHING)
    weight, count = np.zeros((2, len(number)))
    for tag, entry in order:
        rule, is_word = number[tag, entry], not is_signature(entry)
        is_first = not tag.startswith("NNP")  # the likely reason for a capital, if it has one
        chain = signatures(entry, is_first) if is_word else backoff_signatures(entry)
        target[rule] = next((number[tag, s] for s in chain[::-1] if (tag, s) in number), NOTHING)
        if is_word and round(sum(counts[entry].values())) <= RARE:
            signature[rule] = target[rule]
        if is_word and entry != entry.lower():
            target[rule] = number.get((tag, entry.lower()), target[rule])
        weight[rule], count[rule] = WORD_WEIGHT if is_word else SIGNATURE_WEIGHT, counts[entry][tag]
    return Backoff(np.array([number[pair] for pair in order]), target, weight, count, signature)


def estimate(g: LatentGrammar, counts: Array, backoff: Backoff | None) -> LatentGrammar:
    """With no `backoff`, nothing is smoothed."""
    if backoff is None:
        return g._replace(weights=relative_frequencies(g, counts, 0.0, 0.0))
    counts = counts.copy()
    smooth_words(g, counts, totals_of(g, counts), backoff)
    return g._replace(weights=relative_frequencies(g, counts, RULE_SMOOTHING, WORD_SMOOTHING))


@compiled
def totals_of(g: LatentGrammar, counts: Array) -> Array:
    """[symbol, subcategory]: how often it is used."""
    totals = np.full((len(g.sizes), g.sizes.max()), 1e-20)
    for rule in range(len(g.rules)):
        parent, first = g.rules[rule, A], g.start[rule]
        n_pairs = (g.start[rule + 1] - first) // g.sizes[parent]
        for a in range(g.sizes[parent]):
            for bc in range(n_pairs):
                totals[parent, a] += counts[first + a * n_pairs + bc]
    return totals


@compiled
def smooth_words(g: LatentGrammar, counts: Array, totals: Array, b: Backoff) -> None:
    """Share each word's count among its tag's subcategories, backing off to similar words."""
    for rule in b.order:
        signature = b.signature[rule]
        while signature != NOTHING:
            for a in range(g.sizes[g.rules[rule, A]]):
                counts[g.start[signature] + a] += counts[g.start[rule] + a]
            signature = b.target[signature]
    for rule in b.order:
        own, target = counts[g.start[rule] : g.start[rule + 1]], b.target[rule]
        prior = totals[g.rules[rule, A]] if target == NOTHING else counts[g.start[target] :]
        lent, total = b.weight[rule] / prior[: len(own)].sum(), own.sum() + b.weight[rule]
        for a in range(len(own)):
            own[a] = b.plain[rule] * (own[a] + lent * prior[a]) / total


@compiled
def relative_frequencies(g: LatentGrammar, counts: Array, phrasal: float, lexical: float) -> Array:
    """Each subcategory's rules, moved a little towards the mean of its symbol's subcategories."""
    totals, weights = totals_of(g, counts), np.empty(len(counts), np.float32)
    for rule in range(len(g.rules)):
        parent, first, end = g.rules[rule, A], g.start[rule], g.start[rule + 1]
        n_a, share = g.sizes[parent], lexical if g.rules[rule, B] == NOTHING else phrasal
        n_pairs = (end - first) // n_a
        for bc in range(first, first + n_pairs):
            mean = 0.0
            for a in range(n_a):
                mean += counts[bc + a * n_pairs] / totals[parent, a] / n_a
            for a in range(n_a):
                own = counts[bc + a * n_pairs] / totals[parent, a]
                weights[bc + a * n_pairs] = max((1 - share) * own + share * mean, FLOOR)
    return weights
