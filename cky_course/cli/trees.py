"""Commands that rewrite tree files: `oneline`, `sentences` and `indent`."""

import sys
from collections.abc import Callable

from cky_course.cli.arguments import Commands, Options, add_inputs, command
from cky_course.trees.normalise import normalise
from cky_course.trees.read import stream_trees
from cky_course.trees.tree import Tree, without_nltk, words_of
from cky_course.trees.write import indented, one_line


def declare(commands: Commands) -> None:
    for run in (oneline, sentences, indent):
        add_inputs(command(commands, run.__name__, run), "TREES")


@without_nltk()
def oneline(options: Options) -> None:
    """Print each tree on one line."""
    _print_each(options, one_line)


@without_nltk()
def sentences(options: Options) -> None:
    """Print the words of each tree on one line, without traces."""
    _print_each(options, lambda tree: " ".join(words_of(normalise(tree))))


@without_nltk()
def indent(options: Options) -> None:
    """Print each tree indented, as the Penn Treebank does."""
    _print_each(options, indented)


def _print_each(options: Options, show: Callable[[Tree], str]) -> None:
    trees = stream_trees(options.inputs, options.encoding, need_tags=False)
    sys.stdout.write("".join(f"{show(tree)}\n" for tree in trees))  # all or, on an error, nothing
