"""Cases for a whole parser: a function from training trees and sentences to parses."""

import pickle
from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from typing import Any

from nltk import Tree

from checks.common.pasted_trees import probe_cases
from checks.common.top_line import course_score, scored_trees
from cky_course import CKYParser, binarise, bootstrap_interval, estimate_grammar, load_treebank
from cky_course.corpora.treebank import Treebank
from cky_course.evaluation.parseval import parseval
from cky_course.grading.cases import PASSED, Case, Verdict, is_tree, mismatch, same_tree, same_value
from cky_course.grading.private_test_set import KEPT_BACK
from cky_course.grading.student_grammars import MAX_LENGTH
from cky_course.trees.binarise import ANNOTATION, REST
from cky_course.trees.tree import words_of

MARKED = ("masc", 3595, 355)  # the name, and how many trees it has for training and for testing
CORPUS_SECONDS = 600
TOY_SECONDS = 10
PRACTICE = {"masc": "an altered MASC", "sample": "the bundled sample"}
MANY_UNPARSED = 0.1  # as a share of the sentences
SMOOTH = "Is the lexicon smoothed? With `smooth=False`, a sentence with a new word has no parse."
SLOW = "Is the grammar learned just once, and are the rules indexed as in question 3?"


def exact_case(train: list[Tree], words: list[str], gold: Tree | None, hint: str) -> Case:
    """The sentence must get exactly this tree, or None."""

    def judge(parses: list[Tree | None]) -> Verdict:
        if gold is not None and parses[0] is not None:
            return same_tree(gold, parses[0])
        message = f'"{" ".join(words)}" should get {"a tree" if gold else "None"}.'
        return PASSED if parses == [gold] else mismatch(message, gold, parses[0])

    # Where there is no parse, a crash is the usual sign of the slip.
    return replace(_case(train, [words], judge, hint), if_crashed="" if gold else hint)


def batch_case(train: list[Tree], golds: list[Tree], hint: str) -> Case:
    """Several sentences in one call, with one in their midst that has no parse."""
    expected = [golds[0], None, *golds[1:]]
    first, *others = map(words_of, golds)
    sentences = [first, first[:1], *others]
    return _case(train, sentences, partial(same_value, expected), hint)


def corpus_cases(treebank: Treebank, threshold: float, ranked: bool = False) -> list[Case]:
    hint = "Do the earlier checks pass? Is every training tree used?"
    probes = probe_cases(scored_trees(treebank), treebank, CORPUS_SECONDS)
    return [
        *(replace(case, if_stopped=SLOW) for case in probes),
        f1_case(treebank, threshold, hint, ranked),
    ]


def f1_case(treebank: Treebank, threshold: float, hint: str, ranked: bool = False) -> Case:
    """The parses of the test sentences must score over the threshold. `ranked` keeps the F1."""
    gold = scored_trees(treebank)
    is_marked = (treebank.name, len(treebank.train), len(treebank.test)) == MARKED
    corpus = "MASC devtest" if is_marked else PRACTICE.get(treebank.name, treebank.name)
    if treebank.name == KEPT_BACK:
        is_marked, threshold = True, equally_hard(threshold, treebank, load_treebank("masc"))

    def judge(parses: list[Tree | None]) -> Verdict:
        score = parseval(gold, parses, MAX_LENGTH)
        metric = score.f1 if ranked and is_marked else None
        figures = (
            f"F1 {score.f1:.1f} on {corpus} (precision "
            f"{score.precision:.1f}, recall {score.recall:.1f}; {score.sentences} sentences)."
        )
        if score.f1 <= threshold:
            message = f"{figures} The target is over {threshold}."
            if (unparsed := parses.count(None)) > MANY_UNPARSED * len(parses):
                message += f" {unparsed} of {len(parses)} sentences got no parse."
                return Verdict("failed", message, hint=SMOOTH, metric=metric)
            return Verdict("failed", message, metric=metric)
        if not is_marked:
            needed = f"The points need over {threshold} on MASC, just as it was loaded."
            return Verdict("practice", f"{figures} {needed}")
        return Verdict("passed", figures, metric=metric)

    case = _case(treebank.train, [words_of(tree) for tree in gold], judge, hint)
    return replace(case, seconds=CORPUS_SECONDS)


def equally_hard(threshold: float, own: Treebank, public: Treebank) -> float:
    """The threshold for other trees: as far from a simple parser's F1 there as it is here.

    It is then eased by the noise in that F1, so that an honest parser is not failed by chance.
    """
    (here, _), (there, noise) = (_yardstick(pickle.dumps(x)) for x in (public, own))
    return round(threshold + there - here - noise, 1)


@cache
def _yardstick(pickled: bytes) -> tuple[float, float]:
    """The F1 of the parent-annotated grammar, and half the width of its confidence interval."""
    treebank = pickle.loads(pickled)  # which, unlike a treebank, can be a key of the cache
    trees = [binarise(tree, vertical=2, horizontal=1, mark_tags=True) for tree in treebank.train]
    score = course_score(CKYParser(estimate_grammar(trees)), treebank)
    interval = bootstrap_interval(score)
    return score.f1, (interval.high - interval.low) / 2


def _case(
    train: list[Tree], sentences: list[list[str]], judge: Callable[[Any], Verdict], hint: str
) -> Case:
    inputs = {"trees": train, "sentences": sentences}
    judge = partial(_if_parses, sentences, judge)
    return Case(inputs, judge, hint, show_inputs=False, seconds=TOY_SECONDS, if_stopped=SLOW)


def _if_parses(sentences: list[list[str]], judge: Callable[[Any], Verdict], got: Any) -> Verdict:
    """Catch the slips that would otherwise show only as a puzzling score."""
    hint = "Is there one item for each sentence, with None where there is no parse?"
    if isinstance(got, Tree) or not isinstance(got, list | tuple):
        return Verdict("failed", "Your result is not a list.", {"yours": got}, hint)
    if len(got) != len(sentences):
        given = f"`{sentences}`" if len(sentences) == 1 else f"{len(sentences)} sentences"
        message = f"For {given}, your list has length {len(got)}, not {len(sentences)}."
        return Verdict("failed", message, hint=hint)
    for words, tree in sorted(zip(sentences, got), key=lambda pair: len(pair[0])):
        if tree is None:
            continue
        if not is_tree(tree) or words_of(tree) != words:
            hint = "Does each item come from `backtrace`, in the order of the sentences?"
            return mismatch("A parse is not a tree over its sentence's words.", words, tree, hint)
        for mark, undo in [(REST, "unbinarise"), (ANNOTATION, "unannotate")]:
            if any(mark in node.label() for node in tree.subtrees()):
                hint = f"Gold trees have no such labels. Did you `{undo}` each parse?"
                return Verdict("failed", f"A label still has `{mark}`.", {"yours": tree}, hint)
    return judge(list(got))
