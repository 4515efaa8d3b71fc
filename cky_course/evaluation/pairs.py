"""Pairing gold trees with parses for our own scores, which leave no failure out."""

from collections.abc import Iterable, Iterator

from cky_course.evaluation.brackets import Sentence, kept_words, length, misalignment, prune
from cky_course.evaluation.conventions import Conventions
from cky_course.evaluation.counting import in_step
from cky_course.trees.normalise import TRACE, normalise
from cky_course.trees.read import rooted
from cky_course.trees.tree import Tree, is_tag

Pair = tuple[Sentence, Sentence | None]  # None: no parse, or a parse of other words


def flatten(tree: Tree, conventions: Conventions) -> Sentence:
    root = normalise(rooted(tree)) if conventions.normalised else rooted(tree)
    words, tags, brackets = sentence = Sentence([], [], [])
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


def align(gold: Sentence, test: Sentence | None, conventions: Conventions) -> Pair:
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
