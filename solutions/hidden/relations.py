"""Hidden cases for the relations exercise: random sentences, and a test set of their own."""

import string
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from random import Random

from checks.relations import (
    FEATURES,
    candidate_cases,
    example,
    feature_cases,
    file_cases,
    fold_cases,
    good_enough,
    parsed,
    pipeline_case,
    record,
    renamed,
    reworded,
)
from cky_course.grading.cases import Case
from cky_course.relations.data import Record, load_relations
from cky_course.relations.pairs import Pair, key_of

TARGET = 80  # F1, with room for an honest pipeline that was lucky on the sample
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
    for first, second, must_match, _ in FEATURES:
        letters = alphabet(random)
        first, second = ((renamed(x, letters), *pair) for x, *pair in (first, second))
        yield from feature_cases([(first, second, must_match, "")])
    gap = [alphabet(random)[:6] for _ in range(8)]
    for word in gap:
        first, last = random.sample(["Pym/PERSON", "Chad/GPE"], 2)
        pair = reworded(" ".join([first, *gap, last]), word, word[::-1])
        yield from feature_cases([(*pair, False, "")])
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


def unseen() -> tuple[list[Record], set[Pair]]:
    """The sentences that students do not have, and their nationalities."""
    lines = Path(__file__).with_name("nationalities.txt").read_text("utf-8").splitlines()
    rows = [line.split(" | ") for line in lines if not line.startswith("#")]
    gold = {key_of(pair.split(" = ")) for _, *pairs in rows for pair in pairs}
    return parsed(tuple(text for text, *_ in rows)), gold


def strangers(random: Random) -> Iterator[Case]:
    """The same for every seed, since the F1 ranks the class."""
    test, gold = unseen()
    judge = partial(good_enough, gold, TARGET, ranked=True)
    yield pipeline_case(load_relations("sample").train, test, judge)


HIDDEN = {
    "candidates": lambda random: candidate_cases(sentences(random)),
    "features": features,
    "folds": lambda random: fold_cases(people(random)),
    "csv": lambda random: file_cases(answers(random)),
    "f1": strangers,
}
