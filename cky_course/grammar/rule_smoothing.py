"""Smoothing rules, so that a symbol can use those seen only with another annotation."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import pairwise

from cky_course.grammar.counts import interpolate
from cky_course.grammar.lexicon import regroup
from cky_course.grammar.pcfg import Rule, parent_totals
from cky_course.trees.binarise import INTERNAL, REST, Symbol, parts, unannotated

Weights = dict[Rule, float]  # in proportion to probabilities, among the rules of one parent
Shape = tuple[str | Symbol, ...]  # tags, and phrases without what they inherit from the parent
Shares = dict[Shape, float]

ADDED = 0.1  # to the count of each rule
BACKOFF_WEIGHT = 6.0  # imaginary uses of a symbol for each different rule that it has
NEGLIGIBLE = 0.003  # an unseen rule with a smaller share is left out
LEAST_USES = 0.025  # so is one whose share of its parent's count is smaller
LONGEST_UNSEEN = 100  # children in a new rule; one huge flat phrase would suggest endless others
GLUE = 1e-12  # so small that any ordinary parse is better
GLUE_SUPPORT = 30  # a rarer phrase is not worth the time that it would cost in every cell


def smooth_rules(counts: Weights, method: str, vertical: int) -> Weights:
    """The rules that training saw, and likely new ones among the same symbols.

    "additive" adds a little to every rule of the bare category. "interpolated" backs off to
    symbols with ever less annotation: from `NP~<poss>^<S>` to `NP~<poss>`, and from that to `NP`.
    New symbols would make the grammar four times as big, so the nearest known one stands in.
    """
    if method == "none":
        return dict(counts)
    phrases = parent_totals(counts)
    forms = defaultdict(list)  # of each phrase, commonest first
    for name in sorted(phrases, key=lambda name: -phrases[name]):
        forms[parts(name).category, parts(name).rest].append(name)

    def shape_of(child: str) -> str | Symbol:
        if child not in phrases:
            return child
        category, internal, rest, _ = parts(child)
        return Symbol(category, "" if rest else internal, rest, ())

    @cache
    def child_of(parent: Symbol, shape: str | Symbol) -> str:
        if isinstance(shape, str):
            return shape
        if shape.rest:
            wanted = shape._replace(internal=parent.internal, ancestors=parent.ancestors)
        else:
            wanted = shape._replace(ancestors=(parent.category, *parent.ancestors)[: vertical - 1])
        return max(forms[shape.category, shape.rest], key=lambda x: _likeness(parts(x), wanted))

    shapes: dict[Symbol, Shares] = defaultdict(lambda: defaultdict(float))
    for (parent, children), count in counts.items():
        for level in _backoff_chain(parts(parent)):
            shapes[level][tuple(map(shape_of, children))] += count

    rules: Weights = defaultdict(float)
    for parent, uses in phrases.items():
        symbol = parts(parent)
        levels = [shapes[level] for level in _backoff_chain(symbol)]
        for shape, share in _shares(levels, method, uses).items():
            children = tuple(child_of(symbol, child) for child in shape)
            rules[Rule(parent, children)] += share
    return dict(rules)


def _likeness(a: Symbol, b: Symbol) -> tuple[bool, bool]:
    return a.internal == b.internal, a.ancestors == b.ancestors  # the first matters more


def _backoff_chain(symbol: Symbol) -> Iterator[Symbol]:
    """From the bare category to the symbol itself. An unmarked symbol is one form among others."""
    yield symbol._replace(internal="any", ancestors=())
    for depth in range(len(symbol.ancestors) + 1):
        yield symbol._replace(ancestors=symbol.ancestors[:depth])


def _shares(levels: list[Shares], method: str, uses: float) -> Shares:
    if method == "additive":
        return {shape: levels[-1].get(shape, 0) + ADDED for shape in levels[0]}
    shares: Shares = {}
    for counts in levels:
        shares = interpolate(counts, shares, BACKOFF_WEIGHT * (len(counts) + 1))
    least = max(NEGLIGIBLE, LEAST_USES / uses)
    return {shape: p for shape, p in shares.items() if p >= least or shape in levels[-1]}


def glue_rules(counts: Weights, start: str) -> Weights:
    """Rules that string any tags and common phrases together, under the usual top label."""
    uses = Counter[str]()
    for (_, children), count in counts.items():
        uses.update({child: count for child in children if REST not in child})
    tops = {rule.children[0]: count for rule, count in counts.items() if rule.parent == start}
    labels = regroup(tops, unannotated)
    label = max(labels, key=labels.__getitem__, default=start)
    whole, row, piece = f"{label}{INTERNAL}glue>", f"{label}{REST}glue>", f"{label}{REST}piece>"
    phrases = parent_totals(counts)
    pieces = {x: count for x, count in uses.items() if count >= GLUE_SUPPORT or x not in phrases}
    return {
        Rule(start, (whole,)): GLUE,
        Rule(whole, (row,)): 1.0,
        Rule(row, (piece, row)): 0.05,  # few pieces are better than many
        Rule(row, (piece,)): 0.95,
    } | {Rule(piece, (symbol,)): count for symbol, count in pieces.items()}


def smooth_long_rules(counts: Weights) -> Weights:
    """For rules of any length: back off to a bigram model of each parent's children."""
    after: dict[tuple[str, str], dict[str, float]] = defaultdict(lambda: defaultdict(float))
    by_parent: dict[str, dict[tuple[str, ...], float]] = defaultdict(dict)
    for (parent, children), count in counts.items():
        by_parent[parent][children] = count
        for child, following in pairwise(["", *children, ""]):
            after[parent, child][following] += count
    rules = {}
    for parent, seen in by_parent.items():
        likely: dict[tuple[str, ...], float] = {}
        pending: list[tuple[tuple[str, ...], float]] = [(("",), 1.0)]
        for children, probability in pending:
            choices = interpolate(after[parent, children[-1]])
            for child, p in choices.items():
                if not child:
                    likely[children[1:]] = probability * p
                elif probability * p >= NEGLIGIBLE / 10 and len(children) <= LONGEST_UNSEEN:
                    pending.append(((*children, child), probability * p))
        for children, share in interpolate(seen, likely, len(seen)).items():
            rules[Rule(parent, children)] = share
    return rules
