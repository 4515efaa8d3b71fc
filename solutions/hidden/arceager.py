"""Hidden cases for the arc-eager exercise: random states, rules and trees."""

from collections.abc import Iterator
from functools import partial
from itertools import product
from random import Random

from checks.arceager import Rules, gold_case, move_case, parse_case
from cky_course.dependency.assignment import ROOT_WORD, DepParser
from cky_course.dependency.transitions import MOVE_NAMES
from cky_course.grading.cases import Case

WORDS = ["amber", "Brook", "brook", "crane", "drift", "ember", "flint"]


def random_problem(random: Random, share: float) -> tuple[list[str], Rules]:
    """A sentence, often with a repeated word, and about this share of all possible rules."""
    words = random.choices(WORDS, k=random.randint(4, 8))
    pairs = product(sorted({ROOT_WORD, *words}), repeat=2)
    return words, {pair for pair in pairs if random.random() < share}


def moves(move: int, random: Random) -> Iterator[Case]:
    """Most moves apply, so that an answer that always refuses earns little."""
    wanted = [True] * 14 + [False] * 4
    while wanted:
        words, rules = random_problem(random, 0.7)
        parser, before = DepParser(rules, words), []
        for earlier in random.choices(range(4), k=random.randint(0, 16)):
            before += [earlier] * parser.try_move(earlier)
        if (applies := parser.try_move(move)) in wanted:
            wanted.remove(applies)
            yield move_case(move, words, before, rules, "")


def parses(random: Random) -> Iterator[Case]:
    for _ in range(12):
        yield parse_case(*random_problem(random, 0.4), "")


def random_heads(random: Random, size: int, head: int = 0, first: int = 1) -> list[int]:
    """The heads of `size` words from `first` on, which hang from `head` with no crossing."""
    if not size:
        return []
    left = random.randrange(size)
    word = first + left
    right = random_heads(random, size - left - 1, random.choice([word, head or word]), word + 1)
    return [*random_heads(random, left, word, first), head, *right]


def golds(random: Random) -> Iterator[Case]:
    for number in range(15):
        words, left_out = random_problem(random, 0.2 * (number % 3 == 0))
        yield gold_case(words, random_heads(random, len(words)), left_out, "")
    for length in (3, 4, 5):  # the first word waits, while each later one becomes a head in turn
        words = random.choices(WORDS, k=length + 1)
        yield gold_case(words, [0, *range(3, length + 2), 1], set(), "")


HIDDEN = {
    **{name: partial(moves, move) for move, name in enumerate(MOVE_NAMES)},
    "parse": parses,
    "gold": golds,
}
