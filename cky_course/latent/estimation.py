"""The M step: from expected counts to probabilities, smoothed so as not to learn noise."""

from typing import NamedTuple

import numpy as np

from cky_course.compiled import Array, compiled
from cky_course.grammar.lexicon_smoothing import RARE
from cky_course.grammar.signatures import is_signature, signatures, vaguer_signatures
from cky_course.latent.skeleton import NOTHING, LatentGrammar, Skeleton

# Chosen on held-out training trees. A weight is a number of imaginary tokens.
RULE_SMOOTHING, WORD_SMOOTHING = 0.01, 0.05
WORD_WEIGHT, SIGNATURE_WEIGHT = 2.0, 5.0
FLOOR = 1e-14  # no weight is less, so whatever the plain grammar can build, a latent one can


class Backoff(NamedTuple):
    """The plain lexicon says which tags a word has. This says how to guess their subcategories.

    A word leans on its lower case or its signature, and a signature on a vaguer one.
    """

    order: Array  # the lexical rules, each after the one that it leans on
    vaguer: Array  # [rule]: the rule that it leans on; NOTHING for all words with that tag
    weight: Array  # [rule]: how hard it leans
    plain: Array  # [rule]: its count in the plain lexicon
    teaches: Array  # [rule]: for a rare word, its signature's rule; otherwise NOTHING


def backoff_for(skeleton: Skeleton) -> Backoff:
    counts, number = skeleton.grammar.lexicon.counts, skeleton.rule_number
    order = sorted(
        skeleton.lexical, key=lambda x: (not is_signature(x[1]), x[1] != x[1].lower(), len(x[1]))
    )
    vaguer, teaches = np.full((2, len(number)), NOTHING)
    weight, count = np.zeros((2, len(number)))
    for tag, entry in order:
        rule, is_word = number[tag, entry], not is_signature(entry)
        is_first = not tag.startswith("NNP")  # the likely reason for a capital, if it has one
        chain = signatures(entry, is_first) if is_word else vaguer_signatures(entry)
        vaguer[rule] = next((number[tag, s] for s in chain[::-1] if (tag, s) in number), NOTHING)
        if is_word and round(sum(counts[entry].values())) <= RARE:
            teaches[rule] = vaguer[rule]
        if is_word and entry != entry.lower():
            vaguer[rule] = number.get((tag, entry.lower()), vaguer[rule])
        weight[rule], count[rule] = WORD_WEIGHT if is_word else SIGNATURE_WEIGHT, counts[entry][tag]
    return Backoff(np.array([number[pair] for pair in order]), vaguer, weight, count, teaches)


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
        parent, first = g.rules[rule, 0], g.start[rule]
        n_pairs = (g.start[rule + 1] - first) // g.sizes[parent]
        for a in range(g.sizes[parent]):
            for bc in range(n_pairs):
                totals[parent, a] += counts[first + a * n_pairs + bc]
    return totals


@compiled
def smooth_words(g: LatentGrammar, counts: Array, totals: Array, b: Backoff) -> None:
    """Share each word's count among its tag's subcategories, leaning on words spelled alike."""
    for rule in b.order:
        signature = b.teaches[rule]
        while signature != NOTHING:
            for a in range(g.sizes[g.rules[rule, 0]]):
                counts[g.start[signature] + a] += counts[g.start[rule] + a]
            signature = b.vaguer[signature]
    for rule in b.order:
        own, vaguer = counts[g.start[rule] : g.start[rule + 1]], b.vaguer[rule]
        prior = totals[g.rules[rule, 0]] if vaguer == NOTHING else counts[g.start[vaguer] :]
        lent, total = b.weight[rule] / prior[: len(own)].sum(), own.sum() + b.weight[rule]
        for a in range(len(own)):
            own[a] = b.plain[rule] * (own[a] + lent * prior[a]) / total


@compiled
def relative_frequencies(g: LatentGrammar, counts: Array, phrasal: float, lexical: float) -> Array:
    """Each subcategory's rules, moved a little towards the mean of its symbol's subcategories."""
    totals, weights = totals_of(g, counts), np.empty(len(counts), np.float32)
    for rule in range(len(g.rules)):
        parent, first, end = g.rules[rule, 0], g.start[rule], g.start[rule + 1]
        n_a, share = g.sizes[parent], lexical if g.rules[rule, 1] == NOTHING else phrasal
        n_pairs = (end - first) // n_a
        for bc in range(first, first + n_pairs):
            mean = 0.0
            for a in range(n_a):
                mean += counts[bc + a * n_pairs] / totals[parent, a] / n_a
            for a in range(n_a):
                own = counts[bc + a * n_pairs] / totals[parent, a]
                weights[bc + a * n_pairs] = max((1 - share) * own + share * mean, FLOOR)
    return weights
