"""A stack of word ids in an array of fixed length, which is what compiled code needs.

The array holds the stack's height, and then its words from the bottom up.
"""

from typing import NewType

NOBODY = -1  # stands for a word where there is none
Stack = NewType("Stack", list[int])  # a numpy array, in the trained parser


def new_stack(words: list[int], room: int) -> Stack:
    return Stack([len(words), *words] + [0] * (room - len(words)))


def contents(stack: Stack) -> list[int]:
    """From the bottom up."""
    return stack[1 : height(stack) + 1]


def height(stack: Stack) -> int:
    return stack[0]


def peek(stack: Stack, depth: int = 0) -> int:
    """The top word, or the one so many places under it."""
    return stack[stack[0] - depth] if depth < stack[0] else NOBODY


def holds(stack: Stack, word: int) -> bool:
    place = stack[0]
    while place > 0 and stack[place] != word:
        place -= 1
    return place > 0


def push(stack: Stack, word: int) -> None:
    stack[0] += 1
    stack[stack[0]] = word


def pop(stack: Stack) -> int:
    stack[0] -= 1
    return stack[stack[0] + 1]
