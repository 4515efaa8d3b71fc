"""Studying an extractor: baselines to beat, what each group of features is worth, its mistakes."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer

from cky_course.evaluation.tally import Tally
from cky_course.files import InputError
from cky_course.relations.candidates import (
    Candidate,
    find_candidates,
    stated_candidates,
    true_pairs,
)
from cky_course.relations.countries import UNLISTED, Countries
from cky_course.relations.extractor import (
    Extractor,
    cross_validated,
    fit,
    pool,
    train_extractor,
    weights_of,
)
from cky_course.relations.features import GROUPS
from cky_course.relations.pairs import Pair
from cky_course.relations.sentences import ParsedSentence
from cky_course.relations.validation import Validation, assign_folds


def baselines(sentences: Iterable[ParsedSentence]) -> dict[str, set[Pair]]:
    pairs, countries = {c.pair for c in find_candidates(sentences)}, Countries()
    listed = {pair for pair in pairs if countries.look_up(pair[1]).kind != UNLISTED}
    return {"Every pair": pairs, "Every pair with a country or a demonym": listed}


def ablation(
    sentences: Sequence[ParsedSentence], countries: Sequence[str] = ()
) -> dict[str, Tally]:
    """The cross-validated score with all the features, and without each group in turn."""
    choices = {"all features": [*GROUPS]}
    choices |= {f"without {name}": [other for other in GROUPS if other != name] for name in GROUPS}
    trained = {
        name: train_extractor(sentences, countries, groups) for name, groups in choices.items()
    }
    return {name: x.validation.score(x.settings.threshold) for name, x in trained.items()}


class Mistake(NamedTuple):
    candidate: Candidate
    score: float
    is_true: bool  # so the pair was missed


def mistakes(extractor: Extractor, threshold: float | None = None) -> list[Mistake]:
    """The training pairs that cross-validation got wrong, the surest first."""
    cut = extractor.settings.threshold if threshold is None else threshold
    mention = {candidate.key: candidate for candidate in reversed(extractor.examples)}
    return mistakes_at(cut, extractor.validation, mention)


def mistakes_at(
    cut: float, validation: Validation, mention: Mapping[Pair, Candidate]
) -> list[Mistake]:
    wrong = [
        Mistake(mention[pair], score, pair in validation.gold)
        for pair, score in validation.scores.items()
        if (score >= cut) != (pair in validation.gold)
    ]
    return sorted(wrong, key=lambda mistake: -abs(mistake.score - cut))


class Study(NamedTuple):
    validation: Validation
    mentions: dict[Pair, Candidate]  # the one that gave each pair its score
    weights: dict[str, float]


def study(sentences: Sequence[ParsedSentence], features: Mapping[Candidate, list[str]]) -> Study:
    """Cross-validate anyone's candidates and features, with C = 1 and each pair's best mention."""
    candidates, gold = list(features), true_pairs(sentences)
    answers = np.array([candidate.key in gold for candidate in candidates])
    if answers.all() or not answers.any():
        raise InputError("training needs candidates that are nationalities, and some that are not")
    if not any(features.values()):
        raise InputError("no candidate has any features")
    vectoriser = CountVectorizer(analyzer=list, binary=True, dtype=np.float64)
    rows = vectoriser.fit_transform(features.values())
    held_out = cross_validated(rows, answers, np.array(assign_folds(candidates)), 1)
    # A true pair that was never a candidate is missed at every threshold.
    scores = dict.fromkeys(sorted(gold), 0.0) | pool(candidates, held_out, Countries(), "best")
    ranked = [candidates[i] for i in np.argsort(held_out, kind="stable")]
    mentions = {c.key: c for c in [*stated_candidates(sentences), *ranked]}
    return Study(Validation(scores, gold), mentions, weights_of(vectoriser, fit(rows, answers, 1)))
