"""Hidden cases for the evaluation exercise: random inputs of the kinds that the notebook describes.

There are more of them than public cases, so that remembering those earns less than half.
"""

from collections.abc import Callable, Iterator
from functools import partial
from random import Random

from checks import evaluation as public
from cky_course.grading.cases import Case

PHRASES = ["S", "NP", "VP", "PP"]
WORDS = ["(N amber)", "(N brook)", "(V drift)", "(D the)", "(P by)", "(, ,)"]


def random_tree(random: Random, words: list[str]) -> str:
    """A phrase over the words, at times with another phrase directly over it."""
    cuts = random.sample(range(1, len(words)), min(len(words) - 1, random.randint(1, 2)))
    edges = [0, *sorted(cuts), len(words)]
    children = [
        words[i] if j - i == 1 and random.random() < 0.7 else random_tree(random, words[i:j])
        for i, j in zip(edges, edges[1:])
    ]
    tree = f"({random.choice(PHRASES)} {' '.join(children)})"
    return f"({random.choice(PHRASES)} {tree})" if random.random() < 0.2 else tree


def random_pair(random: Random) -> tuple[str, str]:
    words = random.choices(WORDS, k=random.randint(5, 9))
    return random_tree(random, words), random_tree(random, words)


def random_row(random: Random, gold: int) -> tuple[int, int, int]:
    predicted = random.randint(gold - 2, gold + 2)
    return random.randint(0, min(gold, predicted)), gold, predicted


def on_trees(make: Callable[..., Case], trees: int, random: Random) -> Iterator[Case]:
    return (make(*random_pair(random)[:trees]) for _ in range(12))


def counts(random: Random) -> Iterator[Case]:
    return (public.counts_case(*random_pair(random), n % 2 == 0) for n in range(12))


def scores(random: Random) -> Iterator[Case]:
    for size in range(2, 12):
        yield public.scores_case([random_row(random, random.randint(2, 15)) for _ in range(size)])


def significance(random: Random) -> Iterator[Case]:
    for _ in range(8):
        golds = [random.randint(3, 20) for _ in range(random.randint(7, 9))]
        yield public.p_value_case(*([random_row(random, n) for n in golds] for _ in range(2)))


HIDDEN = {
    "brackets": partial(on_trees, public.brackets_case, 1),
    "counts": counts,
    "scores": scores,
    "crossing": partial(on_trees, public.crossing_case, 2),
    "lineages": partial(on_trees, public.lineages_case, 1),
    "leaves": partial(on_trees, public.leaf_ancestor_case, 2),
    "significance": significance,
}
