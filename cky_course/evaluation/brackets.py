"""The core of every bracket score: reduce two trees to words and spans, then match the spans."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from itertools import accumulate, compress
from typing import NamedTuple

from cky_course.evaluation.conventions import Conventions

Bracket = tuple[str, int, int]  # label, first word, one past the last word
UNCLOSED = -1  # the end of a bracket that a faulty file never closes


class Sentence(NamedTuple):
    """A tree laid flat. Its brackets are in opening order."""

    words: list[str]
    tags: list[str]
    brackets: list[Bracket]


class Row(NamedTuple):
    """The counts for one sentence."""

    matched: int = 0
    gold: int = 0
    predicted: int = 0
    crossing: int = 0
    words: int = 0
    right_tags: int = 0
    parsed: bool = False


def length(sentence: Sentence, conventions: Conventions) -> int:
    return len(sentence.tags) - sum(map(sentence.tags.count, conventions.not_in_length))


def kept_words(sentence: Sentence, deleted: frozenset[str]) -> list[bool]:
    return [tag not in deleted for tag in sentence.tags]


def prune(sentence: Sentence, keep: list[bool], conventions: Conventions) -> Sentence:
    """The words to keep, and the scored brackets that still hold some of them."""
    place = [*accumulate(keep, initial=0), UNCLOSED]  # so that place[UNCLOSED] is UNCLOSED
    scored_as = _label_cutter(conventions)
    brackets = [
        (cut, place[start], place[end])
        for label, start, end in sentence.brackets
        if place[start] != place[end] and (cut := scored_as(label)) is not None
    ]
    return Sentence([*compress(sentence.words, keep)], [*compress(sentence.tags, keep)], brackets)


@cache
def _label_cutter(conventions: Conventions) -> Callable[[str], str | None]:
    @cache
    def scored_as(label: str) -> str | None:
        cut = label if conventions.normalised else re.split("[-=]", label)[0]
        return None if any(conventions.same_label(cut, x) for x in conventions.deleted) else cut

    return scored_as


def misalignment(gold: Sequence[str], test: Sequence[str], conventions: Conventions) -> str:
    """Why two lists of words are not the same sentence, as EVALB puts it; "" if they are."""
    if len(gold) != len(test):
        return f"Length unmatch ({len(gold)}|{len(test)})"
    if gold != test:
        for a, b in zip(gold, test):
            if a != b and (a, b) not in conventions.equal_words:
                return f"Words unmatch ({a}|{b})"
    return ""


def spans(sentence: Sentence, conventions: Conventions) -> list[Bracket]:
    """The brackets of a pruned sentence, as they are compared."""
    brackets = sentence.brackets
    if conventions.no_width:
        place = [*accumulate(kept_words(sentence, conventions.no_width), initial=0)]
        brackets = [(label, place[start], place[end]) for label, start, end in brackets]
    return [*dict.fromkeys(brackets)] if conventions.normalised else brackets


def count(
    gold: Sentence, test: Sentence, conventions: Conventions
) -> tuple[Row, list[str], list[str]]:
    """Compare pruned, aligned sentences. Also gives the labels of matched and spurious brackets."""
    wanted, found = spans(gold, conventions), spans(test, conventions)
    matched, spurious = _match(wanted, found, conventions)
    crossing = sum(crosses(start, end, wanted) for _, start, end in spurious)
    right_tags = len(gold.tags)
    if gold.tags != test.tags:
        right_tags = sum(map(conventions.same_label, gold.tags, test.tags))
    row = Row(len(matched), len(wanted), len(found), crossing, len(gold.words), right_tags, True)
    return row, matched, [label for label, _, _ in spurious]


def _match(
    wanted: list[Bracket], found: list[Bracket], conventions: Conventions
) -> tuple[list[str], list[Bracket]]:
    """Each gold bracket takes the first free test bracket with its span and an equal label."""
    free: dict[tuple[int, int], list[str]] = {}
    for label, start, end in found:
        free.setdefault((start, end), []).append(label)
    matched = []
    for label, start, end in wanted:
        for other in (labels := free.get((start, end), [])):
            if other == label or not conventions.labelled or conventions.same_label(label, other):
                labels.remove(other)
                matched.append(label)
                break
    return matched, [(label, *span) for span, labels in free.items() for label in labels]


def crosses(start: int, end: int, brackets: list[Bracket]) -> bool:
    return any(i < start < j < end or start < i < end < j for _, i, j in brackets)
