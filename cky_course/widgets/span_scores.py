"""A sentence's span scores as a heat map, and the trees that three kinds of parser give it."""

import math
from collections.abc import Iterable, Mapping
from itertools import combinations
from typing import TYPE_CHECKING, Any

import ipywidgets
import numpy as np
from nltk import Tree

from cky_course.cky.base import Parser
from cky_course.cky.parser import CKYParser
from cky_course.display.layout import table
from cky_course.display.triangle import Span, heat_map, lines_for
from cky_course.files import InputError
from cky_course.formats.tokenise import as_words
from cky_course.formats.trees.adapters import each_tree
from cky_course.grading.calling import Answer, attempt
from cky_course.grammar.learn import learn_grammar
from cky_course.latent.training import train_latent_parser
from cky_course.neural.parsers import has_extra, train_neural_parser
from cky_course.neural.spans import best_spans, tree_of
from cky_course.trees.tree import ROOT, tagged_words
from cky_course.widgets.forest import differences
from cky_course.widgets.panel import Panel, View, row, sentence_box
from cky_course.widgets.sentence import at_most

if TYPE_CHECKING:
    from cky_course.neural.span_parser import SpanParser

Cells = Mapping[Span, tuple[str, float]]  # the likeliest label, and the probability of a phrase

MAX_WORDS = 20
MAX_TREES = 600  # for the Train button, which must not hold up a lecture
FAINTEST = 0.01  # a less probable span is left blank
TINY = 1e-9  # keeps logarithms finite
UNTRAINED = "For a neural parser, press Train."
UNINSTALLED = "For a neural parser, run “python3 course.py neural”, then press Train."


class SpanScoresWidget(Panel):
    """The PCFG is learned from `trees`, and so is a small latent parser if none is given.

    Without a `neural` parser, it shows the PCFG's posteriors, and a button that trains one
    on at most 600 of the trees.
    `decoder` is a student's `best_phrases`, as in exercise 14.

    >>> SpanScoresWidget(load_treebank("toy").train, "the dog saw a bird")
    <SpanScoresWidget>
    """

    def __init__(
        self,
        trees: Iterable[Tree],
        sentence: str = "She finished the book on Monday.",
        latent: Parser | None = None,
        neural: "SpanParser | None" = None,
        decoder: Answer | None = None,
        view: str = "Scores",
    ) -> None:
        self.trees, self.neural, self._decoder = list(each_tree(trees)), neural, decoder
        self.pcfg = CKYParser(learn_grammar(self.trees))
        self.latent = latent or train_latent_parser(self.trees, cycles=2, grammars=1)
        self._tags = {tag for tree in self.trees for _, tag in tagged_words(tree)}
        self._advice = UNTRAINED if has_extra() else UNINSTALLED
        self.sentence = sentence_box(sentence)
        self.view = ipywidgets.ToggleButtons(options=["Scores", "Trees"], value=view)
        self.train = ipywidgets.Button(description="Train")
        super().__init__(row(self.sentence, self.view, *([] if neural else [self.train])))

    def react(self, control: ipywidgets.Widget) -> None:
        if control is self.train and not self.neural:
            some = self.trees[:: math.ceil(len(self.trees) / MAX_TREES)]
            self.picture.value = View(f"Training on {len(some)} trees: up to a minute.").html()
            try:
                self.neural = train_neural_parser(some)
            except InputError as error:  # the PCFG's picture is still worth showing
                self._advice = f"Cannot train: {error}."
            else:
                self.train.disabled = True

    def draw(self) -> View:
        words = at_most(MAX_WORDS, as_words(self.typed(self.sentence)))
        view = self._scores(words) if self.view.value == "Scores" else self._trees(words)
        return view if self.neural else view._replace(status=f"{view.status} {self._advice}")

    def _trees(self, words: list[str]) -> View:
        parsers = {"PCFG": self.pcfg, "Latent": self.latent, "Neural": self.neural}
        trees = {name: parser.best(words).tree for name, parser in parsers.items() if parser}
        name, last = trees.popitem()
        rivals = {other: tree for other, tree in trees.items() if tree != last}
        status = (
            f"{name} against {' and '.join(rivals)}: what only one has is outlined in its tree."
        )
        picture = self.tree(differences(last, next(iter(rivals.values()), last)), last)
        panels = {other: self.tree(differences(tree, last), tree) for other, tree in trees.items()}
        return View(status if rivals else "The parsers agree.", picture, panels, name)

    def _scores(self, words: list[str]) -> View:
        cells = self.neural.span_scores(words) if self.neural else self._posteriors(words)
        title = "The network's phrases" if self.neural else "The PCFG's posteriors"
        shown = {span: (f"{x}\n{p:.0%}", p) for span, (x, p) in cells.items() if p >= FAINTEST}
        rows = [[str(span), " ".join(label.split())] for span, (label, _) in sorted(shown.items())]
        spans = f'<div class="cky-scroll" tabindex="0">{table(["Span", "Label"], rows)}</div>'
        spans = spans if lines_for(len(words)) == 1 else ""  # or the cells have the figures
        picture = self.triangle(words, heat_map(len(words), shown), None)
        tree = (self.neural or self.pcfg).best(words).tree
        if not self._decoder:
            panels = {"Its tree": self.tree(tree), "Spans": spans}
            return View(f"{title}.", picture, panels, "Chart")
        yours = self._decoded(self._decoder, tree, cells)
        panels = {"Your CKY": yours.picture, "Spans": spans}
        return View(yours.status, picture, panels, "Chart", yours.meaning)

    def _posteriors(self, words: list[str]) -> Cells:
        cells: dict[Span, tuple[str, float]] = {}
        for (label, i, j), p in self.pcfg.posteriors(words).items():  # likeliest first
            if label != ROOT and label not in self._tags:
                cells.setdefault((i, j), (label, min(p, 1)))
        if not cells:
            raise InputError(self.pcfg.why_no_parse(words))
        return cells

    def _decoded(self, decoder: Answer, tagged: Tree, cells: Cells) -> View:
        """Each span has two labels: 0, which is empty, and 1, which is the one in its cell."""
        words, tags = zip(*tagged_words(tagged))
        scores, gains = {}, np.zeros((len(words) + 1, len(words) + 1))
        for span in combinations(range(len(gains)), 2):
            _, p = cells.get(span, ("", 0))
            scores[span] = [math.log(1 - p + TINY), math.log(p + TINY)]
            gains[span] = scores[span][1] - scores[span][0]
        phrases = attempt(decoder, scores, len(words))
        if problem := _problem(phrases, scores):
            return View(f"✗ {problem}", meaning="wrong")
        yours = sum(gains[span] for span in phrases)
        best = sum(max(gains[span], 0) for span in best_spans(gains.clip(min=0)))
        chains = {span: tuple(cells.get(span, ("?", 0))[0].split("+")) for span in phrases}
        tree, gain = self.tree(tree_of(words, tags, chains)), f"Your phrases gain {yours:.2f}"
        if math.isclose(yours, best):
            return View(f"✓ {gain}, and no tree gains more.", tree, meaning="right")
        return View(f"✗ {gain}, not {best:.2f}.", tree, meaning="wrong")


def _problem(phrases: Any, scores: Mapping[Span, list[float]]) -> str:
    """Why a student's phrases cannot be drawn as a tree."""
    if not isinstance(phrases, dict) or not phrases.keys() <= scores.keys():
        return "Return a dict whose keys are spans of the sentence."
    for (i, j), (k, m) in combinations(sorted(phrases), 2):
        if i < k < j < m:
            return f"Your spans ({i}, {j}) and ({k}, {m}) cross."
    return ""
