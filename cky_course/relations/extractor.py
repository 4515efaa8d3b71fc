"""The classifier, its training, and the pooling of a pair's mentions."""

import warnings
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from cky_course.drawn import Drawn
from cky_course.files import InputError
from cky_course.relations.candidates import Candidate, find_candidates, training_examples
from cky_course.relations.countries import Countries
from cky_course.relations.features import GROUPS, features_of
from cky_course.relations.pairs import Pair
from cky_course.relations.sentences import NATIONALITY, ParsedSentence
from cky_course.relations.validation import Validation, assign_folds

# On few candidates one split gives an unsteady threshold, so the cross-validation is repeated.
REPEATS, FEW = 3, 10_000
C_VALUES = (0.03, 0.1, 0.3, 1.0)  # the smaller, the more the weights are held back
# "best": the pair's best mention.
# "any": the chance that any mention of the person with that country is right, however it is named.
# "rivals": the same, less what the person's best country leads by. Few people have two.
POOLINGS = ("best", "any", "rivals")


class Settings(NamedTuple):
    c: float
    pooling: str
    threshold: float


@dataclass(frozen=True, repr=False)
class Extractor(Drawn):
    countries: Countries
    groups: Sequence[str]
    examples: Sequence[Candidate]
    vectoriser: CountVectorizer
    classifier: LogisticRegression
    settings: Settings
    trials: dict[Settings, float]  # the cross-validated F1 of each choice
    validation: Validation  # for the chosen one

    def __repr__(self) -> str:
        return f"<Extractor: {len(self.vectoriser.vocabulary_):,} features, {self.settings}>"

    def probabilities(self, candidates: Sequence[Candidate]) -> list[float]:
        rows = [features_of(candidate, self.countries, self.groups) for candidate in candidates]
        return _probabilities(self.classifier, self.vectoriser.transform(rows)) if rows else []

    def extract(self, sentences: Iterable[ParsedSentence]) -> set[Pair]:
        """Each pair once, spelled as it first appears."""
        candidates = find_candidates(sentences)
        pooled = pool(
            candidates, self.probabilities(candidates), self.countries, self.settings.pooling
        )
        spelling = {candidate.key: candidate.pair for candidate in reversed(candidates)}
        return {spelling[key] for key, p in pooled.items() if p >= self.settings.threshold}

    def weights(self) -> dict[str, float]:
        """Each feature's weight, from the most for nationality to the most against."""
        return weights_of(self.vectoriser, self.classifier)


def pool(
    candidates: Sequence[Candidate], probabilities: Iterable[float], countries: Countries, how: str
) -> dict[Pair, float]:
    best: dict[Pair, float] = defaultdict(float)
    chances: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for candidate, p in zip(candidates, probabilities):
        person, place = key = candidate.key
        best[key] = max(best[key], p)
        country = countries.look_up(place).name
        chances[person][country] += (1 - chances[person][country]) * p
    if how == "best":
        return dict(best)
    scores = {}
    for person, place in best:
        own = chances[person][countries.look_up(place).name]
        lead = max(chances[person].values()) - own
        scores[person, place] = own - lead if how == "rivals" else own
    return scores


def weights_of(vectoriser: CountVectorizer, classifier: LogisticRegression) -> dict[str, float]:
    weights = zip(vectoriser.get_feature_names_out(), classifier.coef_[0].tolist())
    return dict(sorted(weights, key=lambda item: -item[1]))


def train_extractor(
    sentences: Iterable[ParsedSentence],
    countries: Iterable[str] = (),
    groups: Sequence[str] = tuple(GROUPS),
    seed: int = 0,
) -> Extractor:
    """Choose C, the pooling and the threshold by cross-validation, then train on everything.

    >>> from cky_course.relations.sentences import sentences_from
    >>> train_extractor(sentences_from(load_relations("sample").train), groups=["distance"])
    <Extractor: ... features, Settings(...)>
    """
    if not groups or not {*groups} <= {*GROUPS}:
        raise InputError(f"the feature groups must be some of {', '.join(GROUPS)}")
    examples = training_examples(list(sentences))
    known = Countries(countries, is_empty="country" not in groups)
    candidates, answers = list(examples), np.array([*examples.values()])
    if answers.all() or not answers.any():
        raise InputError(f"training needs pairs whose `relation` is {NATIONALITY}, and other pairs")
    vectoriser = CountVectorizer(analyzer=list, dtype=np.float64)
    rows = vectoriser.fit_transform(features_of(c, known, groups) for c in candidates)
    rows.sort_indices()  # once, and not for every fold
    gold = {candidate.key for candidate, is_true in examples.items() if is_true}
    repeats = REPEATS if len(candidates) < FEW else 1
    splits = [np.array(assign_folds(candidates, seed * REPEATS + i)) for i in range(repeats)]
    trials, validations = {}, {}
    for c in C_VALUES:
        held_out = np.mean([cross_validated(rows, answers, x, c) for x in splits], 0).tolist()
        for pooling in POOLINGS:
            validation = Validation(pool(candidates, held_out, known, pooling), gold)
            f1, threshold = validation.best()
            settings = Settings(c, pooling, threshold)
            trials[settings], validations[settings] = f1, validation
    best = max(trials, key=trials.__getitem__)
    classifier = fit(rows, answers, best.c)
    return Extractor(
        known, groups, candidates, vectoriser, classifier, best, trials, validations[best]
    )


def cross_validated(rows: Any, answers: Any, folds: Any, c: float) -> list[float]:
    held_out = np.full(len(answers), answers.mean())  # all that a fold of one class can tell
    for fold in np.unique(folds):
        rest = folds != fold
        if len(np.unique(answers[rest])) == 2:
            held_out[~rest] = _probabilities(fit(rows[rest], answers[rest], c), rows[~rest])
    return held_out.tolist()


def fit(rows: Any, answers: Any, c: float) -> LogisticRegression:
    # The dual solver's time grows in step with the data. The default one's grows faster.
    model = LogisticRegression(C=c, solver="liblinear", dual=True, tol=0.1, random_state=0)
    with warnings.catch_warnings():  # scikit-learn 1.10's successors to these take twice as long
        warnings.filterwarnings("ignore", ".*deprecated in version 1.10", FutureWarning)
        return model.fit(rows, answers)


def _probabilities(classifier: LogisticRegression, rows: Any) -> list[float]:
    return classifier.predict_proba(rows)[:, 1].tolist()
