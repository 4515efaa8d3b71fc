"""The questions of the exercise on learning to parse. Each row is an input and its likely slip."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from math import isclose
from typing import Any

from cky_course.dependency.assignment import ROOT_WORD, DepParser
from cky_course.dependency.snapshots import snapshot
from cky_course.dependency.transitions import MOVE_NAMES
from cky_course.evaluation.attachment import is_word, mark, summed
from cky_course.evaluation.tally import percent
from cky_course.grading.cases import PASSED, Case, Verdict, mismatch, same_value

REFERENCES = (
    "cky_course.dependency.perceptron",
    "cky_course.classic",
    "cky_course.cli.score_report",
    "cky_course.evaluation",
    "cky_course.widgets",
)

Weights = dict[tuple[str, str], float]
GoldWords = list[tuple[str, int, str]]  # word, head, label

EDGE = "Where the stack or the buffer is too short, the tag is `NONE`."
FEATURES = [  # word/TAG, and the moves so far
    ("we/PRON eat/VERB figs/NOUN", "shift", "Ids index `words` and `tags` as they are."),
    ("We/PRON EAT/VERB figs/NOUN", "shift", "Words go into lower case, and tags do not."),
    ("we/PRON eat/VERB", "", f"The root is a word like any other. {EDGE}"),
    ("we/PRON eat/VERB", "shift", EDGE),
    ("eat/VERB figs/NOUN now/ADV", "right", "The top has a head if it is the dependent of an arc."),
    ("we/PRON eat/VERB figs/NOUN", "shift left shift", "Being a head is not having one."),
    ("we/PRON eat/VERB figs/NOUN", "shift left right", "s1 is the stack's last item but one."),
    ("a/DT b/JJ c/nn d/VB e/IN f/RB", "shift shift shift", "s1 is next to s0, and b1 next to b0."),
]
UNSEEN = "A pair that is not in `weights` counts as 0: use `get`."
MOVES = ["shift", "reduce"]
PREDICT = [
    ({("a", "shift"): 1, ("a", "reduce"): 2}, "a", MOVES, "Return the action, not its score."),
    ({("a", "shift"): 3, ("a", "reduce"): 2, ("b", "reduce"): 2}, "a b", MOVES, "Add them up."),
    ({("a", "shift"): 1, ("b", "reduce"): 5}, "a", MOVES, "Only the given features count."),
    ({("a", "shift"): -2, ("a", "reduce"): -1}, "a", MOVES, "The best score can be below 0."),
    ({("a", "shift"): -1}, "a", MOVES, UNSEEN),
    ({("a", "left:det"): 5, ("a", "reduce"): 1}, "a", MOVES, "Choose only among `actions`."),
    ({}, "a", ["right:obj", "shift", "reduce"], "Of equal scores, the first in `actions` wins."),
    ({}, "a", MOVES, "Of equal scores, the first in `actions` wins, whatever its name."),
    ({("a", "shift"): 0.25, ("a", "reduce"): 0.5}, "a", MOVES, "A weight need not be whole."),
]
UPDATE = [
    ({}, "a", "shift", "reduce", "The right action gains 1, and the guess loses 1."),
    ({}, "a b", "shift", "reduce", "Every feature takes part."),
    ({("a", "shift"): 3, ("a", "reduce"): 5}, "a", *MOVES, "Give new weights, not the changes."),
    ({("a", "reduce"): 1, ("b", "shift"): 2}, "a", *MOVES, "A weight that falls to 0 has changed."),
    ({("a", "shift"): 2}, "a", "shift", "shift", "A right guess changes nothing."),
]
FORMS = [
    ("figs", "Return True for a word that is scored."),
    (",", "Return False for a token that is all punctuation."),
    ("n't", "One character that is not punctuation is enough."),
    ("...", "Test each character, not the whole token."),
    ("$", "Unicode calls `$` a symbol, though `string.punctuation` has it."),
    ("”", "Every category that starts with P is punctuation, beyond ASCII too."),
    ("%", "Unicode calls `%` punctuation."),
]
GO, WE_EAT = [("go", 0, "root")], [("we", 2, "nsubj"), ("eat", 0, "root")]
SCORES = [
    ([GO], [[(0, "root")]], "Return the pair `(las, uas)`, in percent."),
    ([WE_EAT], [[(2, "obj"), (0, "root")]], "LAS comes first. UAS does not look at labels."),
    ([WE_EAT], [[(0, "nsubj"), (0, "root")]], "LAS needs the right head as well as the label."),
    ([[*GO, ("!", 1, "punct")]], [[(0, "root"), (0, "dep")]], "Punctuation is in neither count."),
    ([[*GO, ("$", 1, "punct")]], [[(0, "root"), (0, "dep")]], "The word decides, not its label."),
    ([GO, WE_EAT], [[(0, "root")], [(0, "root"), (1, "obj")]], "Pool all words. Do not round."),
    ([WE_EAT], [[(2, "nsubj:pass"), (0, "root")]], "Labels are compared whole."),
    ([[("?", 0, "root")]], [[(0, "root")]], "With no word to score, return (0, 0)."),
]


def same_features(expected: list[str], got: Any) -> Verdict:
    if not (isinstance(got, list | tuple | set) and all(isinstance(x, str) for x in got)):
        return mismatch("Your result is not a list of strings.", expected, got)
    if missing := [feature for feature in expected if feature not in got]:
        return mismatch(f"`{missing[0]}` is missing.", expected, got)
    hint = "Return just these eight, once each. Ideas of your own go in `extra_features`."
    return PASSED if len(got) == len(expected) else mismatch("Too many.", expected, got, hint)


def same_weights(before: Weights, expected: Weights, got: Any) -> Verdict:
    if not isinstance(got, dict):
        return mismatch("Your result is not a dict.", expected, got)
    for key in [*expected, *got]:
        old = before.get(key, 0)
        if got.get(key, old) != (new := expected.get(key, old)):
            return mismatch(f"The weight of `{key}` should be {new}.", expected, got)
    if same := [key for key in got if key not in expected]:
        hint = "Return only the weights that change. Copying them all would make training slow."
        return mismatch(f"The weight of `{same[0]}` has not changed.", expected, got, hint)
    return PASSED


def same_scores(expected: tuple[float, float], got: Any) -> Verdict:
    match got:
        case [int() | float(), int() | float()] if all(0 <= x <= 101 for x in got):
            if all(map(isclose, expected, got)):
                return PASSED
    return mismatch("The scores differ.", expected, got)


def features_case(text: str, moves: str, hint: str) -> Case:
    words, tags = map(list, zip((ROOT_WORD, "ROOT"), *(x.split("/") for x in text.split())))
    parser = DepParser(None, words[1:])
    for move in moves.split():
        parser.try_move(MOVE_NAMES.index(move))
    state = snapshot(parser.ctx)
    *_, s1, s0 = ["NONE", *(tags[i] for i in state["stack"])]
    b0, b1, *_ = [*(tags[i] for i in state["buffer"]), "NONE"]
    top, front = state["stack"][-1], state["buffer"][0]
    expected = [f"s0.w={words[top].lower()}", f"b0.w={words[front].lower()}", f"s0.t={s0}"]
    expected += [f"b0.t={b0}", f"s0.t+b0.t={s0}+{b0}", f"s1.t+s0.t+b0.t={s1}+{s0}+{b0}"]
    expected += [f"s0.t+b0.t+b1.t={s0}+{b0}+{b1}"]
    expected += [f"s0.has_head={parser.ctx.has_dependency_with_target(top)}"]
    inputs = {"state": state, "words": words, "tags": tags}
    return Case(inputs, partial(same_features, expected), hint, if_crashed=EDGE)


def predict_case(weights: Weights, features: str, actions: list[str], hint: str) -> Case:
    best = max(actions, key=lambda a: sum(weights.get((f, a), 0) for f in features.split()))
    inputs = {"weights": weights, "features": features.split(), "actions": actions}
    return Case(inputs, partial(same_value, best), hint, if_crashed=UNSEEN)


def update_case(weights: Weights, features: str, right: str, guess: str, hint: str) -> Case:
    steps = [(right, 1), (guess, -1)] * (right != guess)
    new = {(f, a): weights.get((f, a), 0) + step for f in features.split() for a, step in steps}
    inputs = {"weights": weights, "features": features.split(), "right": right, "guess": guess}
    return Case(inputs, partial(same_weights, weights, new), hint, if_crashed=UNSEEN)


def scored_case(word: str, hint: str) -> Case:
    return Case({"word": word}, partial(same_value, is_word(word)), hint)


def scores_case(gold: list[GoldWords], predicted: list[list[tuple[int, str]]], hint: str) -> Case:
    counts = []
    for sentence, pairs in zip(gold, predicted):
        (words, heads, labels), (your_heads, your_labels) = zip(*sentence), zip(*pairs)
        counts.append(mark(words, (heads, labels), (your_heads, your_labels), False).counts())
    total = summed(counts)
    judge = partial(
        same_scores, (percent(total.both, total.scored), percent(total.heads, total.scored))
    )
    return Case(
        {"gold": gold, "predicted": predicted}, judge, hint, if_crashed="" if total.scored else hint
    )


def cases(make: Callable[..., Case], rows: Iterable[tuple[Any, ...]]) -> Iterator[Case]:
    return (make(*row) for row in rows)


QUESTIONS: dict[str, Callable[..., Iterable[Case]]] = {
    "features": partial(cases, features_case, FEATURES),
    "predict": partial(cases, predict_case, PREDICT),
    "update": partial(cases, update_case, UPDATE),
    "scored": partial(cases, scored_case, FORMS),
    "scores": partial(cases, scores_case, SCORES),
}
