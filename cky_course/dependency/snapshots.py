"""A parser's state as plain lists, which can be drawn, compared and sent to a check."""

from collections.abc import Iterable, Sequence
from typing import Any

from cky_course.dependency.assignment import DepContext
from cky_course.dependency.stacks import contents


def snapshot(ctx: DepContext) -> dict[str, list[Any]]:
    """As on paper: the stack's top is its last item, and the buffer's front is its first."""
    stack, buffer = contents(ctx.state.stack), contents(ctx.state.buffer)
    return {"stack": stack, "buffer": buffer[::-1], "arcs": sorted(ctx.get_all_dependencies())}


def restore(
    words: Sequence[str], stack: list[int], buffer: list[int], arcs: Iterable[tuple[int, int]]
) -> DepContext:
    """The context that has this snapshot. A buffer is always the end of the sentence."""
    ctx = DepContext(words)
    for _ in range(len(words) - len(buffer)):
        ctx.pop_buffer()
    ctx.pop_stack()
    for word in stack:
        ctx.push_stack(word)
    for head, dependent in arcs:
        ctx.add_dependency(head, dependent)
    return ctx
