"""Two views of all a sentence's trees: packed into a forest, and ranked."""

import math
import reprlib
from collections.abc import Callable
from itertools import islice
from numbers import Real

import ipywidgets

from cky_course.cky.base import Parse
from cky_course.cky.chart import Chart
from cky_course.cky.parser import CKYParser
from cky_course.display.explorer import readings_html
from cky_course.display.forest import forest_graph, graph_html, packed_forest
from cky_course.display.layout import NO_MATHS, paragraph, side_by_side
from cky_course.display.trees import tree_image, tree_svg
from cky_course.files import InputError
from cky_course.grading.calling import attempt
from cky_course.grammar.pcfg import Grammar
from cky_course.trees.tree import Tree
from cky_course.widgets.sentence import SentencePanel

MAX_N = 10


class ForestWidget(SentencePanel):
    """The chart entries that take part in a complete parse, drawn by Graphviz."""

    def draw(self) -> str:
        self._still = ""
        chart = self.chart()
        ways, best, is_whole = packed_forest(chart)
        count = self.parser.count_parses(chart.words)
        trees = f"{count:,}" if count < 1e9 else f"about {count:.1e}"
        trees = "endless, as unit rules form a cycle" if count == math.inf else trees
        extent = "All" if is_whole else "Too many to draw: only the likeliest"
        summary = paragraph(f"Trees: {trees}. {extent} {len(ways)} items are shown.")
        # Not by Graphviz, so that a saved notebook is the same with any `dot` or none.
        tree = chart.tree(binarised=True)
        assert tree is not None
        self._still = paragraph(f"Trees: {trees}. Run this cell to see their forest.")
        self._still += side_by_side({"The best tree": tree_image(tree)})
        picture = graph_html(forest_graph(chart.words, ways, best))
        key = paragraph("The best tree is bold. Each dot is one way to build the item above it.")
        return (
            f'<div class="{NO_MATHS}">{summary}{key}{picture}</div>'
            if "<svg" in picture
            else paragraph(f"Trees: {trees}.") + picture
        )

    def still(self) -> str:
        return self._still or super().still()


class NBestWidget(SentencePanel):
    """The best trees, each with its share of the sentence's probability.

    `function(words, grammar, n)`, if given, finds them, as a list of (logprob, tree).
    """

    def __init__(
        self,
        source: CKYParser | Grammar,
        sentence: str,
        function: Callable[[list[str], Grammar, int], object] | None = None,
    ) -> None:
        self._function = function
        self._ranked: tuple[Chart, float, list[Parse]] | None = None
        self._drawn: dict[str, str] = {}
        self.n = ipywidgets.IntSlider(3, min=1, max=MAX_N, description="N")
        super().__init__(source, sentence, self.n)

    def draw(self) -> str:
        return self._picture(self._svg)

    def _svg(self, tree: Tree) -> str:
        if (key := repr(tree)) not in self._drawn:
            self._drawn[key] = f'<div style="zoom:.78">{tree_svg(tree)}</div>'  # two to a row
        return self._drawn[key]

    def _picture(self, draw_tree: Callable[[Tree], str]) -> str:
        chart = self.chart()
        if not self._ranked or self._ranked[0] is not chart:  # so that the slider is quick
            self._drawn.clear()
            best = [Parse(*pair) for pair in islice(chart.trees(), MAX_N)]
            self._ranked = chart, self.parser.sentence_logprob(chart.words), best
        _, total, best = self._ranked
        parses = best[: self.n.value]
        if self._function:
            arguments = list(chart.words), self.parser.grammar, self.n.value
            parses = _as_parses(attempt(self._function, *arguments))
        share = sum(math.exp(parse.logprob - total) for parse in parses)
        summary = (
            f"All trees together have p = {math.exp(total):.2g}. Shown here: {100 * share:.3g}%."
        )
        return paragraph(summary) + readings_html(parses, draw_tree, total)

    def still(self) -> str:
        return self._picture(tree_image) if "<svg" in self.picture.value else super().still()


def _as_parses(result: object) -> list[Parse]:
    if not isinstance(result, list | tuple) or not result:
        raise InputError(f"there is a parse, but your function returned {reprlib.repr(result)}")
    parses = []
    for pair in result[:MAX_N]:
        match pair:
            case (Real() as logprob, tree) if float(logprob) <= 0 and hasattr(tree, "label"):
                parses.append(Parse(tree, float(logprob)))
            case _:
                raise InputError(f"expected (logprob, tree), but got {reprlib.repr(pair)}")
    return parses
