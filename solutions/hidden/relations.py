"""Hidden cases for the relations exercise: random sentences, and the sample under new names."""

import string
from collections.abc import Iterator
from random import Random

from checks.relations import (
    FEATURES,
    TARGET,
    candidate_cases,
    example,
    f1_cases,
    feature_cases,
    file_cases,
    fold_cases,
    record,
    renamed,
    respelled,
)
from cky_course.grading.cases import Case
from cky_course.relations.folder import RelationData, load_relations

SLACK = 3  # new names and a new order can change an honest pipeline's folds, and so its settings
PARTS = ["Ida_Roe/PERSON", "Pym/PERSON", "Chad/GPE", "New_Zealand/GPE", "Zenith/ORG", "of", "saw"]


def alphabet(random: Random) -> str:
    return "".join(random.sample(string.ascii_lowercase, 26))


def names(random: Random, n: int) -> list[str]:
    return sorted({alphabet(random)[:7].title() for _ in range(n)})


def sentences(random: Random) -> Iterator[tuple[str, str]]:
    for _ in range(8):
        yield " ".join(random.sample(PARTS[:3] + random.choices(PARTS, k=6), 9)), ""


def features(random: Random) -> Iterator[Case]:
    """Most are pairs to tell apart, so that constant features earn little."""
    for first, second, must_match, _ in FEATURES + FEATURES[:3]:
        letters = alphabet(random)
        first, second = ((renamed(x, letters), *pair) for x, *pair in (first, second))
        yield from feature_cases([(first, second, must_match, "")])
    sentence = record("Pym/PERSON Ida_Roe/PERSON Eze/PERSON Chad/GPE Orr/PERSON")
    other = renamed(sentence, alphabet(random))
    yield from feature_cases([(example(sentence, 1), example(other, 1), True, "")])


def people(random: Random) -> Iterator[tuple[list[str], int, str]]:
    for _ in range(8):
        forms = ("{}", "Ida {}", "Jo van {}")
        full = [x.format(name) for name in names(random, 20) for x in random.choices(forms, k=3)]
        cased = [random.choice([name, name.upper()]) for name in full]
        yield random.sample(cased, len(cased)), random.randint(2, 5), ""


def answers(random: Random) -> Iterator[tuple[list[tuple[str, str]], str]]:
    for _ in range(8):
        some = [name + random.choice(["", " , Sr.", ' " Bo "']) for name in names(random, 4)]
        yield [(random.choice(some), random.choice(["Chad", "CHAD", "Fiji"])) for _ in range(8)], ""


def strangers(random: Random) -> Iterator[Case]:
    data = load_relations("sample")
    for _ in range(2):
        letters = alphabet(random)
        train, test = ([renamed(x, letters) for x in half] for half in (data.train, data.test))
        random.shuffle(test)
        gold = {(respelled(person, letters), place) for person, place in data.gold or ()}
        yield from f1_cases(RelationData("renamed", train, test, gold), TARGET - SLACK)


HIDDEN = {
    "candidates": lambda random: candidate_cases(sentences(random)),
    "features": features,
    "folds": lambda random: fold_cases(people(random)),
    "csv": lambda random: file_cases(answers(random)),
    "f1": strangers,
}
