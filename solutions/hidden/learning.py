"""Hidden cases for the exercise on learning to parse: random states, weights and parses."""

from functools import partial
from random import Random

from checks.learning import (
    Weights,
    features_case,
    predict_case,
    scored_case,
    scores_case,
    update_case,
)
from cky_course.dependency.assignment import DepParser
from cky_course.dependency.transitions import MOVE_NAMES
from cky_course.grading.cases import Case

WORDS = ["Amber", "brook", "crane", "o'er", "+", "7", ";", "--", "«"]
TAGS = ["NOUN", "VERB", "ADP", "DET"]
LABELS = ["obj", "obl", "obl:tmod", "punct"]
ACTIONS = ["shift", "reduce", "left:amod", "left:det", "right:obj", "right:obl"]


def features(random: Random) -> Case:
    words = random.choices(WORDS, k=random.randint(4, 8))
    parser, tries = DepParser(None, words), random.choices(range(4), k=len(words) - 1)
    moves = [MOVE_NAMES[move] for move in tries if parser.try_move(move)]
    text = " ".join(f"{word}/{random.choice(TAGS)}" for word in words)
    return features_case(text, " ".join(moves), "")


def model(random: Random) -> tuple[Weights, str]:
    weights = {(f, a): random.randint(-3, 3) for f in "pqrst" for a in random.sample(ACTIONS, 4)}
    return weights, " ".join(random.sample("pqrstu", 3))


def scores(random: Random) -> Case:
    gold, predicted = [], []
    for n in random.sample(range(3, 9), 3):
        gold.append([(random.choice(WORDS), head, random.choice(LABELS)) for head in range(n)])
        heads = [random.choice([head, head, 0]) for head in range(n)]
        predicted.append([(head, random.choice(LABELS)) for head in heads])
    return scores_case(gold, predicted, "")


def scored(random: Random) -> list[Case]:
    marks = ["".join(random.choices("!_(—¿«。%", k=random.randint(1, 3))) for _ in range(5)]
    return [scored_case(x + end, "") for x in marks for end in ("", random.choice("é7+<`€"))]


def ten(make, random: Random) -> list[Case]:
    return [make(random) for _ in range(10)]


HIDDEN = {
    "features": partial(ten, features),
    "predict": partial(ten, lambda r: predict_case(*model(r), r.sample(ACTIONS, 5), "")),
    "update": partial(ten, lambda r: update_case(*model(r), *r.sample(ACTIONS, 2), "")),
    "scored": scored,
    "scores": partial(ten, scores),
}
