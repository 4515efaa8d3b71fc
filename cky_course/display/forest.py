"""The packed forest: each item once, with every way to build it."""

import re
from heapq import heappop, heappush

import graphviz

from cky_course.cky.chart import Chart
from cky_course.classic.dot import dot_text
from cky_course.display.layout import fitted, paragraph

Item = tuple[int, int, str]  # (start, end, symbol)
Ways = dict[Item, list[tuple[Item, ...]]]  # the children in each way, the best first
SPARE_WAYS = 16  # beyond those of the best tree
NO_DOT = (
    "To draw the forest, install Graphviz: apt install graphviz, brew install graphviz "
    "or conda install graphviz."
)


def packed_forest(chart: Chart) -> tuple[Ways, set[Item], bool]:
    """The ways of the likeliest complete trees, the best tree's items, and whether that is all."""
    ways: Ways = {}
    waiting: list[tuple[float, Item, tuple[Item, ...]]] = []  # by the loss against the best tree

    def reach(items: list[Item], loss: float) -> None:
        for item in items:  # which grows, so that every item gets down to its words
            if item not in ways:
                first, *others = chart.edges(*item)
                ways[item] = [first.children]
                items += first.children
                for edge in others[: SPARE_WAYS + 1]:
                    heappush(waiting, (loss + first.logprob - edge.logprob, item, edge.children))

    reach([(0, len(chart.words), chart.start)], 0)
    best = set(ways)
    while waiting and sum(map(len, ways.values())) < len(best) + SPARE_WAYS:
        loss, item, children = heappop(waiting)
        ways[item].append(children)
        reach(list(children), loss)
    return ways, best, not waiting


def forest_graph(words: list[str], ways: Ways, best: set[Item]) -> graphviz.Digraph:
    """An item with several ways has a dot for each. The best tree is bold, the rest dashed."""
    body = [
        "bgcolor=transparent; ranksep=0.2; nodesep=0.18; edge [dir=none]",
        'node [shape=box,fontname="sans-serif",fontsize=11,width=0,height=0,margin="0.06,0.03"]',
    ]
    names = {item: f"n{number}" for number, item in enumerate(ways)}
    looks = {True: "penwidth=2", False: "style=dashed"}
    for item, name in names.items():
        i, j, symbol = item
        body.append(f'{name} [label="{dot_text(symbol)}\\n{i}–{j}",{looks[item in best]}]')
        for rank, children in enumerate(ways[item]):
            source, look = name, looks[item in best and not rank]
            if len(ways[item]) > 1:
                source = f"{name}_{rank}"
                body += [
                    f"{source} [shape=point,width=0.12,height=0.12]",
                    f"{name} -> {source} [{look}]",
                ]
            targets = [names[child] for child in children] or [f"w{i}"]
            body += [f"{source} -> {target} [{look}]" for target in targets]
    body += [f'w{i} [shape=none,fontsize=13,label="{dot_text(w)}"]' for i, w in enumerate(words)]
    row = " -> ".join(f"w{i}" for i in range(len(words)))
    body.append(f"{{rank=same; edge [style=invis]; {row}}}")
    return graphviz.Digraph(body=[f"{statement};\n" for statement in body])


def graph_html(graph: graphviz.Digraph) -> str:
    """The graph in the colour of the text around it, or a line on how to get `dot`."""
    try:
        svg = graph.pipe("svg", encoding="utf-8", quiet=True)
    except graphviz.ExecutableNotFound:
        return paragraph(NO_DOT)
    svg = re.sub("<title>.*?</title>", "", svg[svg.index("<svg") :])
    points = int(svg.split('width="', 1)[1].partition("pt")[0])
    style = f"fill:currentColor;{fitted(points * 4 / 3)}"
    svg = svg.replace("<svg", f'<svg style="{style}"', 1)
    return svg.replace('="black"', '="currentColor"')
