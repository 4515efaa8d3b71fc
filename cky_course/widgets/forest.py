"""Two views of all a sentence's trees: packed into a forest, and ranked."""

import math
import re
import reprlib
from collections.abc import Callable
from heapq import heappop, heappush
from itertools import islice
from numbers import Real

import graphviz
import ipywidgets
from nltk import Tree

from cky_course.cky.base import Parse
from cky_course.cky.chart import Chart
from cky_course.cky.parser import CKYParser
from cky_course.classic.dot import dot_text
from cky_course.display.bars import Bar
from cky_course.display.chart import Item, items_of
from cky_course.display.layout import fitted, table, unseen
from cky_course.display.theme import TEXT
from cky_course.display.trees import marked, tree_image, tree_svg
from cky_course.files import InputError
from cky_course.grading.calling import attempt
from cky_course.grammar.pcfg import Grammar
from cky_course.widgets.panel import View
from cky_course.widgets.sentence import SentencePanel

MAX_N = 10
Ways = dict[Item, list[tuple[Item, ...]]]  # the children in each way, the best first
SPARE_WAYS = 16, 6, 2, 0  # beyond those of the best tree: the first number that fits is drawn
ROOM = 950, 470  # pixels: the width of a laptop, and the height of a slide
LONG, ROOM_IF_LONG = 14, (950, 570)  # a sentence of more words may be lettered smaller
POINTS_PER_PIXEL = 0.75
KEY = "The best is bold. Each dot is one way to build the item above it."
NO_DOT = "This is the best. To draw them all, install Graphviz (graphviz.org)."


class ForestWidget(SentencePanel):
    """The chart entries that take part in a complete parse, drawn by Graphviz.

    >>> toy = estimate_grammar(load_treebank("toy").train, smooth=False)
    >>> forest = ForestWidget(toy, "the girl saw the dog with a telescope")
    """

    def draw(self) -> View:
        chart = self.chart()
        count = self.parser.count_parses(chart.words)
        trees = f"{count:,}" if count < 1e9 else f"about {count:.1e}"
        trees = "endless, as unit rules form a cycle" if count == math.inf else trees
        tree = chart.tree(binarised=True)
        assert tree is not None
        try:
            key, live = self._forest(chart)
        except graphviz.ExecutableNotFound:
            key, live = NO_DOT, tree_svg(tree)
        # Not by Graphviz, so that a saved notebook is the same with any `dot` or none.
        key = self.with_still(key, "This is the best. Run this cell to see the forest.")
        return View(f"Trees: {trees}. {key}", self.with_still(live, tree_image(tree)))

    def _forest(self, chart: Chart) -> tuple[str, str]:
        """How to read the picture, and the picture."""
        room = ROOM_IF_LONG if len(chart.words) > LONG else ROOM
        for spare in SPARE_WAYS:
            ways, best, is_whole = packed_forest(chart, spare)
            svg = graph_html(forest_graph(chart.words, ways, best))
            size = [int(points) / POINTS_PER_PIXEL for points in re.findall(r'"(\d+)pt"', svg)]
            if all(length <= most for length, most in zip(size, room)):
                break
        rows = [
            [_name(item), " or ".join(" + ".join(map(_name, way)) for way in built) or "its word"]
            for item, built in ways.items()
        ]
        cut = "" if is_whole else f" Only the likeliest {len(ways)} items fit."
        return KEY + cut, self.savable(svg) + unseen(table(["Item", "Built from"], rows))


def _name(item: Item) -> str:
    return "{2} {0}–{1}".format(*item)


def packed_forest(chart: Chart, spare: int = SPARE_WAYS[0]) -> tuple[Ways, set[Item], bool]:
    """The ways of the likeliest complete trees, the best tree's items, and whether that is all."""
    ways: Ways = {}
    waiting: list[tuple[float, Item, tuple[Item, ...]]] = []  # by the loss against the best tree

    def reach(items: list[Item], loss: float) -> None:
        for item in items:  # which grows, so that every item gets down to its words
            if item not in ways:
                first, *others = chart.edges(*item)
                ways[item] = [first.children]
                items += first.children
                for edge in others[: spare + 1]:
                    heappush(waiting, (loss + first.logprob - edge.logprob, item, edge.children))

    reach([(0, len(chart.words), chart.start)], 0)
    best = set(ways)
    while waiting and sum(map(len, ways.values())) < len(best) + spare:
        loss, item, children = heappop(waiting)
        ways[item].append(children)
        reach(list(children), loss)
    return ways, best, not waiting


def forest_graph(words: list[str], ways: Ways, best: set[Item]) -> graphviz.Digraph:
    """An item with several ways has a dot for each. The best tree is bold, the rest dashed."""
    body = [
        "bgcolor=transparent; ranksep=0.1; nodesep=0.1; edge [dir=none]",
        'node [shape=box,style=rounded,width=0,height=0,margin="0.04,0.01"]',
        f'node [fontname="sans-serif",fontsize={TEXT * POINTS_PER_PIXEL}]',
    ]
    names = {item: f"n{number}" for number, item in enumerate(ways)}
    looks = {
        True: 'class="cky-predicted",penwidth=2',
        False: 'class="cky-muted",style="rounded,dashed"',
    }
    for item, name in names.items():
        i, j, symbol = item
        label = symbol if j == i + 1 else _name(item)  # one word is its own span
        body.append(f'{name} [label="{dot_text(label)}",{looks[item in best]}]')
        for rank, children in enumerate(ways[item]):
            source, look = name, looks[item in best and not rank]
            if len(ways[item]) > 1:
                source = f"{name}_{rank}"
                body += [
                    f"{source} [shape=point,width=0.1,height=0.1]",
                    f"{name} -> {source} [{look}]",
                ]
            targets = [names[child] for child in children] or [f"w{i}"]
            body += [f"{source} -> {target} [{look}]" for target in targets]
    body += [f'w{i} [shape=none,label="{dot_text(w)}"]' for i, w in enumerate(words)]
    row = " -> ".join(f"w{i}" for i in range(len(words)))
    body.append(f"{{rank=same; edge [style=invis]; {row}}}")
    return graphviz.Digraph(body=[f"{statement};\n" for statement in body])


def graph_html(graph: graphviz.Digraph) -> str:
    """The graph in the colour of the text around it."""
    svg = graph.pipe("svg", encoding="utf-8", quiet=True)
    svg = re.sub("<title>.*?</title>", "", svg[svg.index("<svg") :])
    points = int(svg.split('width="', 1)[1].partition("pt")[0])
    style = f"fill:currentColor;{fitted(points / POINTS_PER_PIXEL)}"
    svg = svg.replace("<svg", f'<svg style="{style}"', 1)
    return svg.replace('="black"', '="currentColor"')


class NBestWidget(SentencePanel):
    """The best trees, each with its share of the sentence's probability.

    A click on a bar shows that tree, and marks where it differs from the best, or the second.
    `function(words, grammar, n)`, if given, finds them, as a list of (logprob, tree).

    >>> toy = estimate_grammar(load_treebank("toy").train, smooth=False)
    >>> ranking = NBestWidget(toy, "the girl saw the dog with a telescope")
    """

    def __init__(
        self,
        source: CKYParser | Grammar,
        sentence: str,
        function: Callable[[list[str], Grammar, int], object] | None = None,
    ) -> None:
        self._function = function
        self._ranked: tuple[Chart, float, list[Parse]] | None = None
        self._picked = 0
        self.n = ipywidgets.IntSlider(3, min=1, max=MAX_N, description="N")
        super().__init__(source, sentence, self.n)

    def pick(self, key: str) -> None:
        self._picked, self.picture.tab = int(key), ""

    def draw(self) -> View:
        chart = self.chart()
        if not self._ranked or self._ranked[0] is not chart:  # so that the slider is quick
            self._picked = 0
            best = [Parse(*pair) for pair in islice(chart.trees(), MAX_N)]
            self._ranked = chart, self.parser.sentence_logprob(chart.words), best
        _, total, best = self._ranked
        parses = best[: self.n.value]
        if self._function:
            arguments = list(chart.words), self.parser.grammar, self.n.value
            parses = _as_parses(attempt(self._function, *arguments))
        shares = [100 * math.exp(parse.logprob - total) for parse in parses]
        picked = min(self._picked, len(parses) - 1)
        bars = [
            Bar(f"No. {n + 1}", share / 100, f"{share:.3g}%", "predicted", str(n), n == picked)
            for n, share in enumerate(shares)
        ]
        rival = 0 if picked else min(1, len(parses) - 1)
        tree, other = parses[picked].tree, parses[rival].tree
        ranking = self.bars({"Of all the probability": bars})
        name, panels = f"No. {picked + 1}", {"Shares": ranking}
        status = f"All trees: p = {math.exp(total):.2g}. "
        status += f"Shown here: {sum(shares):.3g}%. "
        status += f"{name}: p = {math.exp(parses[picked].logprob):.2g}."
        if rival != picked:
            status += f" What No. {rival + 1} lacks is outlined."
            panels[f"No. {rival + 1}"] = self.tree(differences(other, tree), other)
        return View(status, self.tree(differences(tree, other), tree), panels, name)


def differences(tree: Tree, other: Tree) -> Tree:
    """A copy of the tree, in which the nodes that the other tree lacks are marked."""
    shared = {item for item, _ in items_of(other)}
    lacked = {id(node) for item, node in items_of(tree) if item not in shared}
    return marked(tree, lambda node: id(node) in lacked)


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
