"""Fill the CKY chart of an ambiguous sentence, and read off its best parse."""

from itertools import pairwise
from math import exp, prod

from nltk import Tree

from cky_course.cky.chart import Chart
from cky_course.display.triangle import spans_of
from cky_course.problems import grammars
from cky_course.problems.answers import as_decimal, read_tree
from cky_course.problems.blocks import Block, Captioned, Room, Table, Triangle
from cky_course.problems.chance import Chance
from cky_course.problems.problem import Part, Problem

EASY = (  # one ambiguity, and 14 to 19 steps
    "people saw birds near rivers",
    "young people and people saw birds",
    "people saw her dance",
    "young people liked visiting relatives",
    "visiting relatives bored young people",
    "people liked small car museums",
)
HARD = (  # two ambiguities, and 22 to 28 steps
    "people liked visiting relatives near small rivers",
    "young people and people liked visiting relatives",
    "visiting relatives bored young people and people",
    "people saw small car museums near rivers",
    "young people liked visiting relatives near rivers",
)


def candidate(chance: Chance, is_hard: bool) -> Problem | None:
    rules, words = grammars.english(chance, chance.choice(HARD if is_hard else EASY))
    weights = grammars.with_probabilities(chance, sorted(rules, key=grammars.is_lexical))
    chart, n = grammars.parser_for(weights).chart(words), len(words)
    parses = [(tree, grammars.rounded(exp(logprob))) for tree, logprob in chart.trees()]
    scores = [p for _, p in parses]
    is_close = any(worse > 0.91 * better for better, worse in pairwise(scores))
    if len(parses) < 2 + is_hard or is_close or max(map(grammars.figures, scores)) > 3:
        return None
    if scores[1] < 0.06 * scores[0]:  # their sum would pass for the maximum, rounded
        return None
    spans = spans_of(n)
    steps = [step for span in spans for step in _steps(chart, *span)]
    if any(step[-1] == "tied" or grammars.figures(float(step[-2])) > 3 for step in steps):
        return None
    cells = {
        span: [f"{s} {as_decimal(exp(score))}" for s, score in sorted(chart.cell(*span).items())]
        for span in spans
    }
    statement: list[Block] = [
        f"Parse “{' '.join(words)}” by CKY, with this PCFG. The start symbol is S. Cell (i, j) "
        "covers the words between positions i and j, counted from 0. In each cell, keep every "
        "symbol that can cover those words, with the probability of its best subtree. "
        "You may write a number such as 0.0008 as 8e-4.",
        grammars.listed(weights),
    ]
    solution: list[Block] = [
        "Fill the narrowest cells first, and in each cell apply the unit rules last. Multiply the "
        "rule's probability by its children's. Of several ways to build a symbol, keep the best.",
        Table(["Cell", "Rule", "Split", "Product", "Probability", "Outcome"], steps),
        Triangle(words, cells),
        f"Follow the kept steps down from S in cell (0, {n}). There are {len(parses)} parses.",
        Captioned({f"Best: {as_decimal(scores[0])}": parses[0][0]}),
        Captioned({f"Second best: {as_decimal(scores[1])}": parses[1][0]}),
    ]
    entries = [(i, j, s) for i, j in spans[:-1] for s in sorted(chart.cell(i, j))]
    contested = max(reversed(entries), key=lambda entry: len(chart.edges(*entry)))
    parts = [_entry_part(chart, *contested), *_parse_parts(parses, weights)]
    if parts[0].answer == parts[1].answer:
        return None
    given = {
        "grammar": grammars.nltk_text(weights),
        "sentence": " ".join(words),
        "entry": [*contested],
    }
    return Problem("CKY parsing", given, statement, parts, solution)


def _steps(chart: Chart, i: int, j: int) -> list[list[str]]:
    """A row for each way to build each symbol of a cell, with those that unit rules need first."""
    edges = {symbol: chart.edges(i, j, symbol) for symbol in sorted(chart.cell(i, j))}
    rows = []
    for symbol in sorted(edges, key=lambda s: any(len(e.children) == 1 for e in edges[s])):
        values = [as_decimal(exp(edge.logprob)) for edge in edges[symbol]]
        for (_, rule, children), value in zip(edges[symbol], values):
            right = " ".join(child for _, _, child in children) or chart.words[i]
            split = str(children[0][1]) if len(children) == 2 else "–"
            factors = [rule, *(chart.cell(a, b)[child] for a, b, child in children)]
            product = grammars.product_text(map(exp, factors))
            outcome = (
                "tied" if values.count(value) > 1 else "kept" if value == values[0] else "beaten"
            )
            rows.append([f"({i}, {j})", f"{symbol} → {right}", split, product, value, outcome])
    return rows


def _entry_part(chart: Chart, i: int, j: int, symbol: str) -> Part:
    values = [exp(edge.logprob) for edge in chart.edges(i, j, symbol)]
    slips = {
        "That is a sum of the ways to build it. CKY keeps the maximum.": sum(values),
        "There is a more probable way to build it.": values[-1],
        "It can be built. Did you apply the unit rules in every cell?": 0,
    }
    question = f"Fill in the chart. What is the probability of {symbol} in cell ({i}, {j})?"
    part = grammars.number_part("entry", question, values[0], slips)
    return part._replace(share=2, room=[Triangle(chart.words)])


def _parse_parts(parses: list[tuple[Tree, float]], weights: grammars.Weights) -> list[Part]:
    (best, score), *others = parses
    used = grammars.rules_in(best)
    slips = {
        "That is the sum over all parses. CKY keeps the maximum.": sum(p for _, p in parses),
        "That is another parse's. Is the best kept in each cell?": others[0][1],
        "Did you multiply in the unit rules' probabilities?": prod(
            weights[rule] for rule in used if not grammars.is_unit(rule)
        ),
        "Did you multiply in the words' probabilities?": prod(
            weights[rule] for rule in used if not grammars.is_lexical(rule)
        ),
    }
    question = "What is the probability of the best parse?"
    probability = grammars.number_part("probability", question, score, slips, 1)
    text, *rivals = [tree.pformat(margin=999) for tree, _ in parses]
    question = "Give the best parse, with every node, as a tree or in brackets: (S (NP …) (VP …))."
    wrong = [(rival, "That is a parse, but another is more probable.") for rival in rivals]
    tree = Part("tree", question, text, read_tree, text, 1, wrong, [Room(6)])
    return [probability, tree]
