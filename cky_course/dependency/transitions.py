"""The arc-eager transition system (Nivre 2003).

These are plain Python functions, which the trained parser compiles just as they stand.
"""

from typing import Any, NamedTuple

ROOT = 0  # words count from 1
NOBODY = -1
LEFT, RIGHT, REDUCE, SHIFT = range(4)
MOVE_NAMES = ("left", "right", "reduce", "shift")

# A list or an array, which never changes its length. It holds a height, then that many words.
Pile = Any


class State(NamedTuple):
    stack: Pile
    buffer: Pile  # the words still to be read, with the next one on top
    heads: Any  # each word's head so far, or NOBODY


def first_state(n_words: int, root_last: bool = False) -> State:
    s = State([0] * (n_words + 2), [0] * (n_words + 2), [NOBODY] * (n_words + 1))
    start(s, n_words, root_last)
    return s


def start(s: State, n_words: int, root_last: bool) -> None:
    """The root starts on the stack, as in textbooks, or else waits behind the last word."""
    s.stack[0] = s.buffer[0] = 0
    push(s.buffer if root_last else s.stack, ROOT)
    for word in range(n_words, 0, -1):
        push(s.buffer, word)
    for word in range(n_words + 1):
        s.heads[word] = NOBODY


def is_legal(s: State, move: int) -> bool:
    top, front = peek(s.stack), peek(s.buffer)
    if move == SHIFT:
        return front not in (NOBODY, ROOT)
    if move == REDUCE:
        return top != NOBODY and s.heads[top] != NOBODY
    head, dependent = arc_of(s, move)
    return head != NOBODY and dependent not in (NOBODY, ROOT) and s.heads[dependent] == NOBODY


def arc_of(s: State, move: int) -> tuple[int, int]:
    """The head and the dependent that LEFT or RIGHT would join."""
    top, front = peek(s.stack), peek(s.buffer)
    return (front, top) if move == LEFT else (top, front)


def apply(s: State, move: int) -> None:
    if move in (LEFT, RIGHT):
        head, dependent = arc_of(s, move)
        s.heads[dependent] = head
    if move in (LEFT, REDUCE):
        pop(s.stack)
    else:
        push(s.stack, pop(s.buffer))


def height(pile: Pile) -> int:
    return pile[0]


def peek(pile: Pile, depth: int = 0) -> int:
    return pile[pile[0] - depth] if depth < pile[0] else NOBODY


def contents(pile: Pile) -> list[int]:
    """From the top down."""
    return pile[pile[0] : 0 : -1]


def push(pile: Pile, word: int) -> None:
    pile[0] += 1
    pile[pile[0]] = word


def pop(pile: Pile) -> int:
    pile[0] -= 1
    return pile[pile[0] + 1]
