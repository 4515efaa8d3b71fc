"""Commands that rewrite tree files: `oneline`, `sentences` and `indent`."""

from __future__ import annotations

import re
import sys
from argparse import ArgumentParser
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

import cky_course
from cky_course.cli.arguments import (
    Commands,
    Options,
    add_inputs,
    add_skip_bad,
    add_untagged,
    command,
)
from cky_course.files import TREE_SUFFIXES
from cky_course.formats.dependencies.conll import SUFFIXES
from cky_course.formats.dependencies.conllu_plus import declared_columns
from cky_course.trees.tree import words_of

if TYPE_CHECKING:
    from nltk import Tree

TREES, CONLL = "phrase-structure trees", "CoNLL"
EITHER_KIND = TREE_SUFFIXES + SUFFIXES
# How a line of each kind of file begins: with a word's ID, or with a tree, perhaps after its score.
_FIRST_LINE = re.compile(r"(?m)^[ \t]*(?:(?P<word>\d[-\d]*[ \t])|(?:\S+\t)?\()")


def declare(commands: Commands) -> None:
    for run in (oneline, sentences, indent):
        parser = command(commands, run.__name__, run, needs_trees=True)
        add_treebank(parser, "TREES")
        parser.set_defaults(untagged=run is not sentences)  # the others keep every bracket
        if run is not sentences:
            add_root(parser, "as in the input")


def add_root(parser: ArgumentParser, default: str) -> None:
    about = f"the label of each tree's outer bracket, such as TOP (default: {default})"
    parser.add_argument("--root", metavar="LABEL", help=about)


def add_treebank(parser: ArgumentParser, name: str) -> None:
    """The arguments that `input_trees` needs."""
    add_inputs(parser, name)
    add_untagged(parser)
    add_skip_bad(parser)


def input_trees(options: Options) -> Iterator[Tree]:
    from cky_course.formats.trees.read import stream_trees

    return stream_trees(options.inputs, options.encoding, options.untagged, options.skip_bad)


def kind_of(text: str) -> str | None:
    """TREES or CONLL, for the commands that take either. None if the text looks like neither."""
    if declared_columns(text):
        return CONLL
    first = _FIRST_LINE.search(text)
    return (CONLL if first["word"] else TREES) if first else None


def written_root(tree: Tree) -> str:
    """The label that the root had in the tree's file, or "" for none."""
    return getattr(tree, "written_root", "")


def oneline(options: Options) -> None:
    """Print each tree on one line."""
    _print_each(options, lambda tree: cky_course.one_line(tree, _root(tree, options)))


def sentences(options: Options) -> None:
    """Print the words of each tree on one line, without traces."""
    _print_each(options, lambda tree: " ".join(words_of(cky_course.normalise(tree))))


def indent(options: Options) -> None:
    """Print each tree indented, as the Penn Treebank does."""
    _print_each(options, lambda tree: cky_course.indented(tree, _root(tree, options)))


def _root(tree: Tree, options: Options) -> str:
    return written_root(tree) if options.root is None else options.root


def _print_each(options: Options, show: Callable[[Tree], str]) -> None:
    trees = input_trees(options)
    sys.stdout.write("".join(f"{show(tree)}\n" for tree in trees))  # all or, on an error, nothing
