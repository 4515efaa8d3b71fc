"""One tree, binarised with as much context as two sliders ask for."""

from collections.abc import Iterable
from functools import cache

import ipywidgets
from nltk import Tree

from cky_course.files import InputError
from cky_course.formats.trees.adapters import each_tree
from cky_course.formats.trees.read import trees_from_string
from cky_course.formats.trees.write import as_text
from cky_course.grammar.learn import estimate_grammar
from cky_course.trees.binarise import binarise
from cky_course.trees.tree import words_of
from cky_course.widgets.panel import Panel, View, row, tree_box

EXAMPLE = "(S (NP (D the) (A big) (A old) (A grey) (N cat)) (VP (V purrs)))"
HORIZONTAL = {"0": 0, "1": 1, "2": 2, "3": 3, "all": None}
MAX_WORDS = 40


class MarkovWidget(Panel):
    """A tree, binarised at the vertical and horizontal order that you choose.

    Given a `treebank`, it also shows how large a grammar each setting gives.

    >>> widget = MarkovWidget("(NP (D the) (A big) (A old) (N cat))")
    """

    def __init__(self, tree: Tree | str = EXAMPLE, treebank: Iterable[Tree] = ()) -> None:
        self.treebank = list(each_tree(treebank))
        self.size = cache(self._size)
        self.text = tree_box(as_text(tree), "Tree")
        self.vertical = ipywidgets.IntSlider(1, min=1, max=3, description="Vertical")
        self.horizontal = ipywidgets.SelectionSlider(
            options=list(HORIZONTAL), value="all", description="Horizontal"
        )
        super().__init__(row(self.text), row(self.vertical, self.horizontal))

    def draw(self) -> View:
        trees = trees_from_string(self.text.value, untagged=True)
        if len(trees) != 1 or not (words := words_of(trees[0])):
            return View("Type one tree in brackets, such as (NP (D the) (A old) (N cat)).")
        if len(words) > MAX_WORDS:
            raise InputError(f"there is room for {MAX_WORDS} words, and this tree has {len(words)}")
        orders = self.vertical.value, HORIZONTAL[self.horizontal.value]
        status = self.size(*orders) if self.treebank else ""
        return View(status, self.tree(binarise(trees[0], *orders)))

    def _size(self, vertical: int, horizontal: int | None) -> str:
        trees = (binarise(tree, vertical, horizontal) for tree in self.treebank)
        grammar = estimate_grammar(trees, smooth=False)
        return (
            f"The treebank gives {len(grammar.symbols):,} symbols and {len(grammar.rules):,} "
            f"rules, of which {list(grammar.counts.values()).count(1):,} were seen only once."
        )
