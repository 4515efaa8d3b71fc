"""A treebank browser: each tree as it was annotated, beside the tree that a parser learns from."""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import reduce
from html import escape
from operator import getitem
from typing import Any

import ipywidgets
import nltk
from nltk import Tree

from cky_course.analysis.search import search_trees, tally
from cky_course.corpora.treebank import load_treebank
from cky_course.display.layout import paragraph
from cky_course.display.trees import Marked, marked
from cky_course.files import InputError
from cky_course.formats.trees.adapters import each_tree, rooted
from cky_course.formats.trees.read import scan_trees
from cky_course.formats.trees.write import indented, one_line
from cky_course.grading.calling import attempt
from cky_course.trees.normalise import normalise
from cky_course.trees.tree import fold, subtrees, words_of
from cky_course.widgets.panel import Panel, View, row, tree_box

EXAMPLE = "(S (NP-SBJ (NNS Dogs)) (VP (VBP bark)))"
MOST_NODES = 10_000  # a student's tree can contain itself
MOST_WORDS = 60  # a wider picture is slow to draw, and mostly off the screen
MOST_TREES = 2000  # to search at each key press; with more, Find waits for Enter
THICK = 'stroke-width="3"'  # so that colour is not all that tells a match


class TreebankBrowser(Panel):
    """Search and edit raw trees, by default the sample's. The functions can be a student's own.

    `find` is a pattern for `search_trees`. If it finds nothing as a pattern, it is looked for as
    text, in the brackets and in the words.

    >>> browser = TreebankBrowser(find="VP < (NP $. NP)")
    """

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
        self.trees = sorted(map(rooted, each_tree(trees)), key=lambda tree: len(one_line(tree)))
        self.texts = [(one_line(tree), " ".join(words_of(tree))) for tree in self.trees]
        self.find = ipywidgets.Text(find, description="Find", placeholder="words or a pattern")
        self.find.continuous_update = len(self.trees) <= MOST_TREES
        self.number = ipywidgets.BoundedIntText(1, min=1, description="Tree")
        self.view = ipywidgets.ToggleButtons(options=["Trees", "Brackets"])
        self.text = tree_box("", "Edit")
        self._search()
        super().__init__(row(self.find, self.number, self.view), row(self.text))

    def react(self, control: ipywidgets.Widget) -> None:
        if control is self.find:
            self._search()
        elif control is self.number:
            self.text.value = self._match()

    def draw(self) -> View:
        if not self.matches and not self.text.value:
            raise InputError(f"no tree matches. {self.advice}")
        raw = _read_one(self.text.value, is_given=self.text.value == self._match())
        normalised = _run("normalise", self.normalise, raw, _is_drawable, "a tree")
        words = _run("sentence", self.sentence, raw, _is_words, "a list of words")
        place = f"Tree {self.number.value:,} of {len(self.matches):,}"
        title = place if self.text.value == self._match() else "Your tree"
        kept = {node.label() for node in subtrees(normalised)}
        with_marks = marked(raw, lambda node: node.label() not in kept)
        if self.counts:
            self.say(f"{self.counts}.")
            _mark_matches(self.find.value, raw, with_marks)
        before = self._view(raw, with_marks)
        after = self._view(normalised, normalised) if normalised else paragraph("Nothing is left.")
        status = f"{title}: {' '.join(words)} | {_changes(raw, normalised)}"
        return View(status, before, {"Normalised": after}, "Raw")

    def _search(self) -> None:
        wanted = self.find.value.strip()
        self.advice = "Find a word, a label such as -TMP, or a pattern; capitals count"
        try:
            found = search_trees(wanted, self.trees) if wanted else []
        except InputError as error:
            found, self.advice = [], f"No tree has this text, and {error}"
        self.counts = tally(found, len(self.trees)) if found else ""
        by_pattern = [self.texts[index][0] for index in sorted({match.index for match in found})]
        by_text = [line for line, words in self.texts if wanted in line or wanted in words]
        self.matches = by_pattern or by_text
        self.number.value = 1
        self.number.max = max(1, len(self.matches))
        self.text.value = self._match()

    def _match(self) -> str:
        return self.matches[self.number.value - 1] if self.matches else ""

    def _view(self, tree: Tree, with_marks: Tree) -> str:
        if self.view.value == "Brackets":
            text = _run("indent", self.indent, tree, _is_text, "a string")
            return f'<pre style="font-size:1em;line-height:1.2;margin:0">{escape(text)}</pre>'
        if (size := len(words_of(tree))) > MOST_WORDS:
            return paragraph(f"{size:,} words are too many to draw. Choose Brackets to read them.")
        return self.tree(with_marks, tree)


def _mark_matches(pattern: str, tree: Tree, copy: Tree) -> None:
    for match in search_trees(pattern, tree):
        node = reduce(getitem, match.position, tree)
        if isinstance(node, str):
            *path, last = match.position
            reduce(getitem, path, copy)[last] = Marked(node, "right", THICK)
        else:
            reduce(getitem, match.position, copy).set_label(Marked(node.label(), "right", THICK))


def _changes(before: Tree, after: Tree) -> str:
    """`Labels lost: NP-SBJ ×2. Gained: NP.`"""
    old, new = (Counter(node.label() for node in subtrees(tree)) for tree in (before, after))
    if old == new:
        return "No label changes."
    return f"Labels lost: {_listed(old - new)}. Gained: {_listed(new - old)}."


def _listed(labels: Counter[str]) -> str:
    names = [label if count == 1 else f"{label} ×{count}" for label, count in labels.items()]
    return ", ".join(names) or "none"


def _read_one(text: str, is_given: bool) -> Tree:
    """In typed text, two words in a bracket are a slip. In a given tree they are meant."""
    advice = f"Type one tree, such as {EXAMPLE}"
    try:
        trees = list(scan_trees(text, "the text", untagged=is_given or None))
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
    copy = fold(tree, lambda node, children, _: [Tree(node.label(), children)])[0]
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
