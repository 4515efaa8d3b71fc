"""The figure that heads a leaderboard, for the class to measure itself against."""

from nltk import Tree

import cky_course
from cky_course.cky.base import Parser
from cky_course.corpora.treebank import Treebank
from cky_course.evaluation.experiment import course_metric
from cky_course.evaluation.parseval import Score, parseval
from cky_course.files import InputError
from cky_course.grading.student_grammars import MAX_LENGTH
from cky_course.trees.tree import words_of


def scored_trees(treebank: Treebank) -> list[Tree]:
    return [tree for tree in treebank.test if len(words_of(tree)) <= MAX_LENGTH]


def course_score(parser: Parser, treebank: Treebank) -> Score:
    """As `evaluate` gives, but with no notices: the instructor would take them for a student's."""
    if not (gold := scored_trees(treebank)):
        raise InputError(f"there are no test sentences of at most {MAX_LENGTH} tokens")
    parses = [parse.tree for parse in parser.best_of_each([*map(words_of, gold)])]
    return parseval(gold, parses, MAX_LENGTH, course_metric(treebank.test))


def latent_parser(treebank: Treebank) -> Parser:
    """Smaller than the default, since an instructor waits while it is trained."""
    return cky_course.train_latent_parser(treebank.train, cycles=4, grammars=3, jobs=3)


def latent_f1(treebank: Treebank) -> float:
    """By the course metric, as the students' parsers are."""
    return course_score(latent_parser(treebank), treebank).f1


LATENT_PARSER = "(the course's latent parser)", latent_f1
