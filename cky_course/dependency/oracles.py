"""Which move leads to the gold tree (Goldberg and Nivre 2012).

`gold[word]` is a word's true head. The root's is NOBODY.
"""

from cky_course.dependency.stacks import NOBODY, Stack, height, holds, peek
from cky_course.dependency.transitions import LEFT, REDUCE, RIGHT, SHIFT, State


def static_oracle(state: State, gold: list[int]) -> int:
    """One right move, provided that every move so far was right."""
    top, front = peek(state.stack), peek(state.buffer)
    if gold[top] == front:
        return LEFT
    if gold[front] == top:
        return RIGHT
    if state.heads[top] != NOBODY:  # so that REDUCE is legal, even where gold arcs cross
        for earlier in range(top):  # popped words too, as the lesson's rule has it
            if gold[front] == earlier or gold[earlier] == front:  # the top is in the way
                return REDUCE
    return SHIFT


def cost(state: State, move: int, gold: list[int]) -> int:
    """The dynamic oracle: how many gold arcs, still possible now, a legal move would rule out.

    Arcs join the top and the front. So a word that leaves the stack loses its arcs with the buffer,
    and a word that joins the stack loses its arcs with the words under it.
    """
    stack, buffer = state.stack, state.buffer
    top, front = peek(stack), peek(buffer)
    if move == LEFT:  # the top leaves, and loses its true head if that is later in the buffer
        loses_head = gold[top] != front and holds(buffer, gold[top])
        return int(loses_head) + waiting_for(top, buffer, state, gold)
    if move == REDUCE:  # the top leaves, and already has a head
        return waiting_for(top, buffer, state, gold)
    if move == RIGHT:  # the front joins, and can have no other head from either side
        head = gold[front]
        loses_head = head != top and (holds(stack, head) or holds(buffer, head))
    else:  # SHIFT: the front joins, and can still have a head from the buffer
        loses_head = holds(stack, gold[front])
    return int(loses_head) + waiting_for(front, stack, state, gold)


def waiting_for(head: int, words: Stack, state: State, gold: list[int]) -> int:
    """How many of the words are gold dependents of `head`, and have no head yet."""
    count = 0
    for depth in range(height(words)):
        word = peek(words, depth)
        if gold[word] == head and state.heads[word] == NOBODY:
            count += 1
    return count
