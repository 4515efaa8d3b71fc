"""The arc-eager transition system (Nivre 2003).

A word is its position in the sentence, from 1. The *top* is the last word put on the stack, and the
*front* is the next word of the buffer. Either is NOBODY if there is none.

Numba compiles these same functions for the trained parser, so a `Stack` has a fixed size.
"""

from typing import NamedTuple

from cky_course.dependency.stacks import NOBODY, Stack, new_stack, peek, pop, push

ROOT = 0
LEFT, RIGHT, REDUCE, SHIFT = range(4)
MOVE_NAMES = ("left", "right", "reduce", "shift")


class State(NamedTuple):
    stack: Stack  # the words that have been read, and may still get arcs
    buffer: Stack  # the words still to be read, with the front on top
    heads: list[int]  # the arcs so far: `heads[word]` is the word's head, or NOBODY


def first_state(n_words: int) -> State:
    """The root is on the stack, every word is in the buffer, and there are no arcs."""
    room = n_words + 1  # for the words and the root
    last_to_first = list(range(n_words, 0, -1))
    return State(new_stack([ROOT], room), new_stack(last_to_first, room), [NOBODY] * room)


def is_legal(state: State, move: int) -> bool:
    """From `first_state`, RIGHT and SHIFT are legal until the buffer is empty.

    Their other tests are for the trained parser, which keeps the root at the end of the buffer.
    """
    top, front = peek(state.stack), peek(state.buffer)
    if move == LEFT:
        return front != NOBODY and needs_head(state, top)
    if move == RIGHT:
        return top != NOBODY and needs_head(state, front)
    if move == REDUCE:
        return top != NOBODY and state.heads[top] != NOBODY
    return front not in (NOBODY, ROOT)  # SHIFT


def needs_head(state: State, word: int) -> bool:
    """The root never gets a head, and no word gets two."""
    return word not in (NOBODY, ROOT) and state.heads[word] == NOBODY


def apply(state: State, move: int) -> None:
    """Change the state by a legal move."""
    top, front = peek(state.stack), peek(state.buffer)
    if move == LEFT:
        state.heads[top] = front
        pop(state.stack)
    elif move == RIGHT:
        state.heads[front] = top
        push(state.stack, pop(state.buffer))
    elif move == REDUCE:
        pop(state.stack)
    elif move == SHIFT:
        push(state.stack, pop(state.buffer))


def arc_of(state: State, move: int) -> tuple[int, int]:
    """The head and the dependent that LEFT or RIGHT would join."""
    top, front = peek(state.stack), peek(state.buffer)
    return (front, top) if move == LEFT else (top, front)
