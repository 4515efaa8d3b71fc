"""The core of every bracket score: reduce two trees to words and spans, then match the spans."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import accumulate, compress
from typing import NamedTuple

from cky_course.evaluation.conventions import Conventions
from cky_course.evaluation.tally import in_step
from cky_course.trees.normalise import TRACE, normalise
from cky_course.trees.read import rooted
from cky_course.trees.tree import Tree, is_tag

Bracket = tuple[str, int, int]  # label, first word, one past the last word
UNCLOSED = -1  # the end of a bracket that a faulty file never closes


class FlatTree(NamedTuple):
    """A tree laid flat. Its brackets are in opening order."""

    words: list[str]
    tags: list[str]
    brackets: list[Bracket]


Pair = tuple[FlatTree, FlatTree | None]  # None: no parse, or a parse of other words


def length(sentence: FlatTree, conventions: Conventions) -> int:
    return len(sentence.tags) - sum(map(sentence.tags.count, conventions.not_in_length))


def kept_words(sentence: FlatTree, deleted: frozenset[str]) -> list[bool]:
    return [tag not in deleted for tag in sentence.tags]


def prune(sentence: FlatTree, keep: list[bool], conventions: Conventions) -> FlatTree:
    """The words to keep, and the scored brackets that still hold some of them."""
    place = [*accumulate(keep, initial=0), UNCLOSED]  # so that place[UNCLOSED] is UNCLOSED
    scored_as = _label_cutter(conventions)
    brackets = [
        (cut, place[start], place[end])
        for label, start, end in sentence.brackets
        if place[start] != place[end] and (cut := scored_as(label)) is not None
    ]
    return FlatTree([*compress(sentence.words, keep)], [*compress(sentence.tags, keep)], brackets)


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


def spans(sentence: FlatTree, conventions: Conventions) -> list[Bracket]:
    """The brackets of a pruned sentence, as they are compared."""
    brackets = sentence.brackets
    if conventions.no_width:
        place = [*accumulate(kept_words(sentence, conventions.no_width), initial=0)]
        brackets = [(label, place[start], place[end]) for label, start, end in brackets]
    return [*dict.fromkeys(brackets)] if conventions.normalised else brackets


def flatten(tree: Tree, conventions: Conventions) -> FlatTree:
    root = normalise(rooted(tree)) if conventions.normalised else rooted(tree)
    words, tags, brackets = sentence = FlatTree([], [], [])
    pending: list[Tree | str | int] = [root]  # a number closes the bracket at that index
    while pending:
        node = pending.pop()
        if isinstance(node, int):
            brackets[node] = (*brackets[node][:2], len(words))
        elif isinstance(node, str):
            words.append(node)
            tags.append("")
        elif is_tag(node) and not conventions.tags_scored:
            words.append(node[0])
            tags.append(node.label())
        else:
            if node is not root or conventions.root_scored:
                pending.append(len(brackets))
                brackets.append((node.label(), len(words), len(words)))
            pending += reversed(node)
    return sentence


def flat_pairs(
    gold: Iterable[Tree],
    predicted: Iterable[Tree | None],
    max_length: int | None,
    conventions: Conventions,
) -> Iterator[Pair]:
    """Each gold tree of at most `max_length` words, and its parse."""
    # Flattened as they are read, a large file's trees are never all in memory.
    flat = (None if tree is None else flatten(tree, conventions) for tree in predicted)
    for wanted, found in in_step((flatten(tree, conventions) for tree in gold), flat):
        if max_length is None or length(wanted, conventions) <= max_length:
            yield wanted, found


def align(gold: FlatTree, test: FlatTree | None, conventions: Conventions) -> Pair:
    """Prune both. The gold tags say what is punctuation, so a tagging slip loses no sentence."""
    keep = kept_words(gold, conventions.deleted)
    pruned = prune(gold, keep, conventions)
    if test is None:
        return pruned, None
    if test == gold:
        return pruned, pruned
    keep_test = kept_words(test, conventions.deleted)
    here, there = ([i for i, tag in enumerate(s.tags) if tag != TRACE] for s in (gold, test))
    if len(here) == len(there):  # if not, the parser may have been given no punctuation
        for i, j in zip(here, there):
            keep_test[j] = keep[i]
    test = prune(test, keep_test, conventions)
    return pruned, None if misalignment(pruned.words, test.words, conventions) else test
