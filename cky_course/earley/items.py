"""Earley's items, and the answers that exercise 11 expects of each operation on one item."""

from collections.abc import Sequence

Item = tuple[str, tuple[str, ...], int, int]  # parent, children, dot, origin
Rules = list[tuple[str, tuple[str, ...]]]


def dotted(item: Item) -> str:
    parent, children, dot, origin = item
    return " ".join([parent, "→", *children[:dot], "•", *children[dot:]]) + f", {origin}"


def after_dot(item: Item) -> str | None:
    """What the item waits for, or None if it is finished."""
    _, children, dot, _ = item
    return children[dot] if dot < len(children) else None


def predict(item: Item, j: int, rules: Rules) -> set[Item]:
    """The items that begin, at j, what this item waits for."""
    return {(parent, children, 0, j) for parent, children in rules if parent == after_dot(item)}


def scan(item: Item, word: str) -> set[Item]:
    """The item with its dot moved over the word, if it waits for that word."""
    parent, children, dot, origin = item
    return {(parent, children, dot + 1, origin)} if after_dot(item) == word else set()


def complete(item: Item, chart: Sequence[set[Item]]) -> set[Item]:
    """The items that waited for this finished item, with their dots moved over it."""
    symbol, _, _, origin = item
    return {moved for waiting in chart[origin] for moved in scan(waiting, symbol)}
