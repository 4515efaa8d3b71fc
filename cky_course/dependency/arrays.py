"""Sentences, and all that the parser knows about them, as arrays for compiled code."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import chain, count
from typing import Any, NamedTuple, cast
from zlib import crc32

import numpy as np

from cky_course.compiled import Array, in_place
from cky_course.dependency.stacks import NOBODY, push
from cky_course.dependency.templates import COLUMNS, MOVE_TEMPLATES, MOVE_VIEW, facts_in
from cky_course.dependency.transitions import MOVE_NAMES, ROOT, State
from cky_course.dependency.tree import MISSING, DependencyTree

TAG_COLUMNS = ("coarse_tags", "tags")
N_BITS = 63  # that a set of labels, or of morphological features, can use
N_MOVES, N_COLUMNS = len(MOVE_NAMES), len(COLUMNS)
COARSE_TAG, BITS, LABEL = map(COLUMNS.index, ["c", "bits", "l"])


class Side(NamedTuple):
    """The columns about a word's dependents on one side. The last two follow the COLUMNS."""

    how_many: int
    label_set: int
    outermost: int
    next_outermost: int


ON_LEFT = Side(COLUMNS.index("nl"), COLUMNS.index("sl"), N_COLUMNS, N_COLUMNS + 1)
ON_RIGHT = Side(COLUMNS.index("nr"), COLUMNS.index("sr"), N_COLUMNS + 2, N_COLUMNS + 3)


class Corpus(NamedTuple):
    """Sentences end to end: number k has the rows from `starts[k]` up to `starts[k + 1]`."""

    starts: Array
    words: Array  # the INPUT_COLUMNS
    heads: Array  # gold when learning; otherwise they are filled in
    labels: Array


class Workspace(NamedTuple):
    """Arrays that are used again for every sentence and every decision."""

    state: State
    table: Array  # [word, column]; the last row, which NOBODY indexes, is for no word
    facts: Array
    features: Array
    move_scores: Array
    label_scores: Array
    legal: Array  # for each move


class Teacher(NamedTuple):
    """The gold heads of a sentence, and what the oracle makes of each move."""

    gold: list[int]
    costs: Array
    correct: Array
    wrong: Array  # legal, but not correct


def new_workspace(longest: int, n_labels: int) -> tuple[Workspace, Teacher]:
    rows = longest + 2  # with the root and NOBODY
    stack, buffer, heads, gold = cast(Any, np.zeros((4, rows), "i8"))  # in place of lists
    push(buffer, ROOT)
    legal, correct, wrong = np.zeros((3, N_MOVES), bool)
    workspace = Workspace(
        State(stack, buffer, heads),
        table=np.zeros((rows, ON_RIGHT.next_outermost + 1), "i8"),
        facts=np.zeros(len(facts_in(MOVE_VIEW)), "i8"),
        features=np.zeros(len(MOVE_TEMPLATES) + 2 * N_BITS, "u8"),
        move_scores=np.zeros(N_MOVES, "i4"),
        label_scores=np.zeros(n_labels, "i4"),
        legal=legal,
    )
    return workspace, Teacher(gold, np.zeros(N_MOVES, "i8"), correct, wrong)


@in_place
def start_sentence(w: Workspace, words: Array) -> None:
    """Between sentences, the stack is empty and the buffer holds only the root."""
    for row in range(NOBODY, len(words) + 2):
        w.state.heads[row] = NOBODY
        for column in range(w.table.shape[1]):
            w.table[row, column] = 0 if column < N_COLUMNS else NOBODY
    for column in range(BITS):
        w.table[ROOT, column] = 1  # its word, lemma and tags differ from those of NOBODY
    for word in range(len(words), 0, -1):
        push(w.state.buffer, word)
        for column in range(words.shape[1]):
            w.table[word, column] = words[word - 1, column]


@in_place
def note_arc(table: Array, head: int, dependent: int, label: int) -> None:
    side = ON_LEFT if dependent < head else ON_RIGHT
    table[dependent, LABEL] = label + 1  # 0 is for no label
    table[head, side.how_many] += 1
    table[head, side.label_set] |= 1 << label % N_BITS
    table[head, side.next_outermost] = table[head, side.outermost]
    table[head, side.outermost] = dependent


def encode(
    trees: Sequence[DependencyTree], columns: Sequence[str], morphology: Sequence[str], full: bool
) -> Corpus:
    """The INPUT_COLUMNS as numbers. Without them, spelling stands in for lemma and morphology."""
    bit = {feature: 1 << place for place, feature in enumerate(morphology)}
    used = [name for name in columns if full or name in TAG_COLUMNS]

    @cache
    def code(text: str) -> int:
        return crc32(text.encode())

    @cache
    def bits(features: str) -> int:
        return sum(bit.get(feature, 0) for feature in {*features.split("|")})

    # Most tokens repeat an earlier one in every column, so each kind is encoded only once.
    kinds: dict[tuple[str, ...], int] = defaultdict(count().__next__)
    tokens = (zip(tree.words, *[getattr(tree, name) for name in used]) for tree in trees)
    rows = np.fromiter(map(kinds.__getitem__, chain.from_iterable(tokens)), "i8")
    values = dict(zip(["words", *used], zip(*kinds)))
    words = [word.lower() for word in values.get("words", ())]
    texts = [
        words,
        map(str.lower, values.get("lemmas") or [word[:5] for word in words]),
        *(values.get(name) or [MISSING] * len(words) for name in TAG_COLUMNS),
        values.get("features") or [word[-2:] for word in words],
    ]
    table = [[*map(code, column)] for column in texts]
    table.append([*map(bits, values.get("features") or [MISSING] * len(words))])
    starts = np.cumsum([0, *map(len, trees)], dtype="i8")
    heads, labels = np.zeros((2, len(rows)), "i8")
    return Corpus(starts, np.array(table, "i8").T.copy()[rows], heads, labels)
