"""A treebank browser: each tree as it was annotated, beside the tree that a parser learns from."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import ipywidgets
import nltk

from cky_course.display.layout import paragraph
from cky_course.display.treebank import before_and_after, brackets_html, if_narrow
from cky_course.display.trees import tree_image, tree_svg
from cky_course.files import InputError
from cky_course.grading.calling import attempt
from cky_course.trees.normalise import normalise
from cky_course.trees.read import trees_from_string
from cky_course.trees.tree import Tree, fold, new_tree, subtrees, words_of
from cky_course.trees.treebank import load_treebank
from cky_course.trees.write import indented, one_line
from cky_course.widgets.panel import Panel

EXAMPLE = "(S (NP-SBJ (NNS Dogs)) (VP (VBP bark)))"
MOST_NODES = 10_000  # a student's tree can contain itself


class TreebankBrowser(Panel):
    """Search and edit raw trees, by default the sample's. The functions can be a student's own."""

    def __init__(
        self,
        trees: Iterable[Tree] | None = None,
        find: str = "",
        *,
        normalise: Callable[[Tree], Tree] = normalise,
        indent: Callable[[Tree], str] = indented,
        sentence: Callable[[Tree], list[str]] = lambda tree: words_of(normalise(tree)),
    ) -> None:
        self.normalise, self.indent, self.sentence = normalise, indent, sentence
        trees = load_treebank("sample", raw=True).train if trees is None else trees
        # Shortest first, so that the first match is the plainest example.
        self.lines = sorted(map(one_line, trees), key=len)
        self.find = ipywidgets.Text(find, description="Find", placeholder="a word or a label")
        self.number = ipywidgets.BoundedIntText(1, min=1, description="Tree")
        self.number.layout.width = "160px"
        self.view = ipywidgets.ToggleButtons(options=["Trees", "Brackets"])
        self.view.style.button_width = "90px"
        self.text = ipywidgets.Textarea(description="Edit", rows=2, layout={"width": "98%"})
        self._search()
        self.find.observe(self._search, "value")
        self.number.observe(self._load, "value")
        row = ipywidgets.HBox([self.find, self.number, self.view], layout={"flex_flow": "row wrap"})
        super().__init__(row, self.text)

    def _search(self, _change: object = None) -> None:
        wanted = self.find.value.strip()
        self.matches = [line for line in self.lines if wanted in line]
        self.number.value = 1
        self.number.max = max(1, len(self.matches))
        self._load()

    def _load(self, _change: object = None) -> None:
        self.text.value = self.matches[self.number.value - 1] if self.matches else ""

    def draw(self) -> str:
        return self._page(tree_svg)

    def still(self) -> str:
        live = super().still()
        return self._page(tree_image) if "<svg" in live else live

    def _page(self, draw_tree: Callable[[Tree], str]) -> str:
        if not self.matches and not self.text.value:
            raise InputError("no tree matches. Find a word or a label such as -TMP; capitals count")
        raw = _read_one(self.text.value)
        normalised = _run("normalise", self.normalise, raw, _is_drawable, "a tree")
        words = _run("sentence", self.sentence, raw, _is_words, "a list of words")
        picture = partial(if_narrow, draw_tree) if self.view.value == "Trees" else self._brackets
        heading = paragraph(f"{self._place()}: {' '.join(words)}")
        return heading + before_and_after(raw, normalised, picture)

    def _place(self) -> str:
        if self.matches and self.text.value == self.matches[self.number.value - 1]:
            return f"Tree {self.number.value:,} of {len(self.matches):,}"
        return "Your tree"

    def _brackets(self, tree: Tree) -> str:
        return brackets_html(_run("indent", self.indent, tree, _is_text, "a string"))


def _read_one(text: str) -> Tree:
    advice = f"Type one tree, such as {EXAMPLE}"
    try:
        trees = trees_from_string(text)
    except InputError as error:
        raise InputError(f"{error}. {advice}") from None
    if len(trees) != 1:
        raise InputError(f"the text has {len(trees) or 'no'} trees. {advice}")
    if not all(subtrees(trees[0])):
        raise InputError(f"a bracket has no word in it. {advice}")
    return trees[0]


def _run(
    name: str, function: Callable[[Tree], Any], tree: Tree, is_fit: Callable[[Any], bool], kind: str
) -> Any:
    """Call on a copy, so that a function which changes its input cannot spoil the raw tree."""
    copy = fold(tree, lambda node, children, _: [new_tree(node.label(), children)])[0]
    result = attempt(function, copy)
    if not is_fit(result):
        # Not its `repr`, which can take for ever on a tree that contains itself.
        given = "None" if result is None else f"a {type(result).__name__} of the wrong form"
        raise InputError(f"{name} should return {kind}, but gave {given}")
    return result


def _is_drawable(value: Any) -> bool:
    """Empty phrases pass: seeing them is how a student finds that slip."""
    for count, node in enumerate(subtrees(value)):
        if count == MOST_NODES or not isinstance(node, nltk.Tree):
            return False
    return not _is_text(value)


def _is_words(value: Any) -> bool:
    return isinstance(value, list) and all(map(_is_text, value))


def _is_text(value: Any) -> bool:
    return isinstance(value, str)
