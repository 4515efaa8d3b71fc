"""Sum the inside and outside probabilities of an abstract string, and find a posterior."""

from collections.abc import Iterator, Sequence
from math import exp, prod
from typing import NamedTuple

from cky_course.cky.chart import Chart
from cky_course.display.triangle import spans_of
from cky_course.grammar.pcfg import Rule
from cky_course.problems import grammars
from cky_course.problems.answers import as_decimal
from cky_course.problems.blocks import Block, Table, Triangle
from cky_course.problems.chance import Chance
from cky_course.problems.problem import Problem

Item = tuple[int, int, str]  # a span and a symbol


class Sum(NamedTuple):
    terms: dict[str, list[float]]  # the factors of each, by where it comes from

    @property
    def value(self) -> float:
        return grammars.rounded(sum(map(prod, self.terms.values())))


def candidate(chance: Chance, is_hard: bool) -> Problem | None:
    words, labels = chance.sample("aabbcc", 4 + is_hard), chance.sample("SABC", 3 - is_hard)
    rules = [rule for _ in range(2) for rule in _random_tree(chance, "S", words, labels)]
    rules = sorted(set(rules), key=lambda rule: (rule.parent != "S", rule))
    if not 7 <= len(rules) - is_hard <= 8 or any(
        sum(r.parent == s for r in rules) > 4 for s in "SABC"
    ):
        return None
    weights = grammars.with_probabilities(chance, rules)
    parser, n = grammars.parser_for(weights), len(words)
    if parser.count_parses(words) not in ((3, 4) if is_hard else (2,)):
        return None
    chart = parser.chart(words)
    inside, outside = _sums(chart)
    total = grammars.rounded(exp(parser.sentence_logprob(words)))
    posteriors = {item: inside[item].value * outside[item].value / total for item in outside}
    # The node asked about is in some parses, and not just under the root. If hard, it has a sum.
    doubtful = [
        (i, j, s)
        for (i, j, s), parents in outside.items()
        if j - i > 1 and len(parents.terms) > is_hard and 0.1 < posteriors[i, j, s] < 0.9
        if not all(source.startswith(f"S(0, {n})") for source in parents.terms)
    ]
    sums = [*inside.values(), *outside.values()]
    is_tidy = max(grammars.figures(each.value) for each in sums) <= 3 + is_hard
    products = sum(len(each.terms) for each in inside.values())
    if not doubtful or not is_tidy or products not in (range(14, 19) if is_hard else range(9, 12)):
        return None
    i, j, symbol = item = chance.choice(doubtful)
    below, above, posterior = inside[item].value, outside[item].value, posteriors[item]
    joint, node = below * above, f"{symbol} over ({i}, {j})"
    maximum = {"That is the best parse's alone. Inside takes the sum.": exp(chart.logprob)}
    terms = map(prod, outside[item].terms.values())
    outside_slips = {
        "That is its inside probability.": below,
        "The node's own inside probability is no part of its outside.": joint,
        "That is one term. Add up every way to have a parent.": max(terms),
    }
    posterior_slips = {
        "Did you divide by the probability of the string?": joint,
        "Did you multiply by the node's inside probability?": above / total,
    }
    fill = "Fill in the inside chart. What is the string's probability?"
    questions = [
        ("probability", fill, total, maximum),
        ("outside", f"What is the outside probability of {node}?", above, outside_slips),
        ("posterior", f"Given the string, how probable is {node}?", posterior, posterior_slips),
    ]
    first, *parts = [grammars.number_part(*question, 3) for question in questions]
    parts[-1] = parts[-1]._replace(shown=f"{posterior:.3g}")
    statement: list[Block] = [
        f"This PCFG, with the start symbol S, gives the string “{' '.join(words)}” more than one "
        "parse. The span (i, j) covers the letters between positions i and j, counted from 0. "
        "Give exact answers, or round them to three significant figures.",
        grammars.listed(weights),
    ]
    solution: list[Block] = [
        "Inside, narrowest first: add up, over rules and splits, rule × left child × right child.",
        _table("Inside", inside),
        f"The string's probability is the inside of S over (0, {n}): {as_decimal(total)}.",
        "Outside, widest first: add up, over parents, the parent's outside × rule × the sibling's "
        "inside. Only nodes that are in some parse, and as wide as ours, are needed.",
        _table("Outside", {(a, b, s): outside[a, b, s] for a, b, s in outside if b - a >= j - i}),
        f"The posterior of {node} is inside × outside / the string's probability: "
        f"{grammars.product_text([below, above])} / {as_decimal(total)} = {parts[-1].shown}.",
    ]
    parts.insert(0, first._replace(share=2, room=[Triangle(words)]))
    given = {"grammar": grammars.nltk_text(weights), "sentence": " ".join(words), "node": [*item]}
    return Problem("Inside and outside probabilities", given, statement, parts, solution)


def _random_tree(
    chance: Chance, symbol: str, words: list[str], labels: list[str]
) -> Iterator[Rule]:
    """The rules of some binary tree over the words, in which the tag of a is A."""
    if len(words) == 1:
        yield Rule(symbol, (words[0],))
        return
    split = chance.choice(range(1, len(words)))
    halves = words[:split], words[split:]
    children = tuple(chance.choice(labels) if half[1:] else half[0].upper() for half in halves)
    yield Rule(symbol, children)
    for child, half in zip(children, halves):
        yield from _random_tree(chance, child, half, labels)


def _sums(chart: Chart) -> tuple[dict[Item, Sum], dict[Item, Sum]]:
    """The inside and the outside sums, written out from the chart's edges."""
    n = len(chart.words)
    items = [(i, j, symbol) for i, j in spans_of(n) for symbol in sorted(chart.cell(i, j))]
    ways = {
        item: {_named(chart, item, children): (exp(p), children) for _, p, children in edges}
        for item in items
        if (edges := sorted(chart.edges(*item), key=lambda edge: edge.children))
    }
    inside = {item: Sum({}) for item in items}
    for item in items:
        for name, (p, children) in ways[item].items():
            inside[item].terms[name] = [p, *(inside[child].value for child in children)]
    outside = {item: Sum({"The root": [1]} if item == (0, n, "S") else {}) for item in items[::-1]}
    for item, above in outside.items():
        for name, (p, children) in ways[item].items() if above.terms else ():
            for child, sibling in zip(children, reversed(children)):
                outside[child].terms[name] = [above.value, p, inside[sibling].value]
    return inside, {item: above for item, above in outside.items() if above.terms}


def _named(chart: Chart, parent: Item, children: Sequence[Item]) -> str:
    """A rule in its place, such as S(0, 4) → A(0, 1) B(1, 4)."""
    left, *right = [f"{symbol}({i}, {j})" for i, j, symbol in (parent, *children)]
    return f"{left} → {' '.join(right) or chart.words[parent[0]]}"


def _table(name: str, sums: dict[Item, Sum]) -> Table:
    """A row for each term, and the sum beside a node's last."""
    rows = []
    for (i, j, symbol), total in sums.items():
        for source, factors in total.terms.items():
            rows.append([f"{symbol}({i}, {j})", source, grammars.product_text(factors), "+"])
        rows[-1][-1] = as_decimal(total.value)
    return Table(["Node", "From", "Product", name], rows)
