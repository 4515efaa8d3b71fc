"""Convert an abstract PCFG to Chomsky normal form."""

import re
from collections import defaultdict
from itertools import pairwise
from math import prod

from cky_course.earley.chart import reachable
from cky_course.files import InputError
from cky_course.formats.grammars.read import grammar_from_string
from cky_course.grammar.cnf import remove_unit_rules, split_long_rules
from cky_course.grammar.pcfg import Rule
from cky_course.problems import grammars
from cky_course.problems.answers import Number, as_decimal, read_number
from cky_course.problems.blocks import Block, Room
from cky_course.problems.chance import Chance
from cky_course.problems.grammars import Weights, listed, written
from cky_course.problems.problem import Part, Problem

SYMBOLS, WORDS = ("S", "A", "B"), ("a", "b", "c")
MAX_EXPANSIONS = 500  # far more than a right answer takes
NOT_CNF = [
    ("S -> A", "A unit rule is left."),
    ("S -> A A A", "A rule still has more than two children."),
    ("S -> a A", "A word must be alone in its rule. Give it a new symbol."),
]


def candidate(chance: Chance, is_hard: bool) -> Problem | None:
    chain, words = chance.sample(SYMBOLS, 2 + is_hard), chance.shuffled(WORDS)
    word_of = dict(zip(SYMBOLS, words))
    sides = [
        [chance.choice(SYMBOLS) for _ in range(n)] for n in ((2, 3, 4) if is_hard else (2, 2, 3))
    ]
    if is_hard:  # a word among symbols, and a rule that arises twice
        sides[1][chance.choice(range(3))], word_of[chain[0]] = word_of[chain[0]], word_of[chain[-1]]
    units = [Rule(top, (below,)) for top, below in pairwise(chain)]
    branching = [Rule(s, tuple(side)) for s, side in zip(SYMBOLS, chance.shuffled(sides))]
    rules = branching + units + [Rule(s, (word_of[s],)) for s in SYMBOLS]
    weights = grammars.with_probabilities(chance, rules)
    links = {rule.parent: {*rule.children} for rule in branching}
    if sides[0] == sides[1] or not reachable(["S"], links) >= {*SYMBOLS}:
        return None
    short = split_long_rules(grammar_from_string(grammars.nltk_text(weights), "S"))
    split, final = _renamed(
        grammars.weights_of(short), grammars.weights_of(remove_unit_rules(short))
    )
    asked = Rule(chain[0], (word_of[chain[-1]],))
    path = [weights[rule] for rule in (*units, Rule(chain[-1], asked.children))]
    if prod(path) < 0.009:  # leaving it out would pass for rounding
        return None
    slips = {
        "Did you multiply by the probability of each unit rule on the way?": path[-1],
        "The rule arises in two ways. Add them up.": prod(path),
        "A chain of unit rules leads to that word too.": weights.get(asked, 0),
    }
    question = f"What is the probability of {written(asked)} in the new grammar?"
    first = grammars.number_part("probability", question, final[asked], slips)
    answer = grammars.nltk_text(final)
    dropped = {rule: p for rule, p in split.items() if rule not in units}
    wrong = [*NOT_CNF, (grammars.nltk_text(dropped), "A unit rule must be replaced, not dropped.")]
    question = "Give the whole new grammar, with rules such as S -> A X [0.2]; X -> B B [1]."
    shown = "; ".join(listed(final).lines)
    whole = Part("grammar", question, answer, read_cnf, shown, 3, wrong, [Room(8 + 4 * is_hard)])
    statement: list[Block] = [
        "Convert this PCFG to Chomsky normal form, in which a rule has two nonterminals or one "
        "word on its right. The words are the small letters, and the start symbol is S. Keep S, A "
        "and B, each of which must give every string the same probability as before. Add new "
        "symbols, with any names, only to split long rules and to stand for words.",
        listed(weights),
    ]
    direct = f"{as_decimal(weights[asked])} + " if is_hard else ""
    solution: list[Block] = [
        "Give a new symbol to any word that is not alone, and to all of a long rule's children but "
        "the first. A new symbol's rule has probability 1. Splitting from the left is right too.",
        listed(split),
        f"Remove {' and '.join(map(written, units))}. A symbol gets the other rules of each symbol "
        "that its unit rules lead down to, times the probabilities on the way. Rules that come out "
        f"the same are added up. So {written(asked)} has {direct}{grammars.product_text(path)} = "
        f"{first.shown}.",
        listed(final),
        "As a check, each symbol's probabilities still add up to 1.",
    ]
    given = {"grammar": grammars.nltk_text(weights), "rule": written(asked)}
    return Problem("Chomsky normal form", given, statement, [first, whole], solution)


def _renamed(*stages: Weights) -> list[Weights]:
    """The same grammars in order, with X1, X2 and so on for the new symbols."""
    new = sorted({rule.parent for rule in stages[0]} - {*SYMBOLS})
    names = {s: s for s in SYMBOLS + WORDS} | {s: f"X{n}" for n, s in enumerate(new, 1)}
    renamed = [
        {Rule(names[s], tuple(names[c] for c in side)): p for (s, side), p in stage.items()}
        for stage in stages
    ]
    return [dict(sorted(r.items(), key=lambda x: (x[0].parent != "S", x[0]))) for r in renamed]


def read_cnf(answer: object) -> list[list[Rule | Number]] | str:
    """The rules with their new symbols spelt out again, so that neither names nor splits matter.

    A grammar that is not in the normal form comes to the name of its fault.
    """
    rules = _typed_rules(str(answer))
    for (_, side), _ in rules:
        if len(side) > 2:
            return "long rule"
        if sum(child in WORDS for child in side) != (len(side) == 1):
            return "unit rule" if len(side) == 1 else "word beside a symbol"
    pending = [(rule, p) for rule, p in rules if rule.parent in SYMBOLS]
    found: dict[Rule, Number] = defaultdict(lambda: Number(0))
    for _ in range(MAX_EXPANSIONS):
        if not pending:
            return [[rule, found[rule]] for rule in sorted(found)]
        rule, p = pending.pop()
        if (new := next((c for c in rule.children if c not in SYMBOLS + WORDS), None)) is None:
            found[rule] = Number(found[rule].value + p.value, p.rounding)
            continue
        if not (own := [(side, q) for (parent, side), q in rules if parent == new]):
            raise InputError(f"{new[:30]} has no rule")
        k = rule.children.index(new)
        for side, q in own:
            longer = Rule(rule.parent, (*rule.children[:k], *side, *rule.children[k + 1 :]))
            pending.append((longer, p._replace(value=p.value * q.value)))
    raise InputError("a new symbol must stand for a part of an old rule, and not lead to itself")


def _typed_rules(text: str) -> list[tuple[Rule, Number]]:
    """Quotes are optional, and a rule with no probability has 1."""
    rules = []
    for line in filter(str.strip, re.split(r"[;\n]|(?<=[\])]),", text)):
        parent, *right = re.split(r"->|=>|→", line, maxsplit=1)
        for option in re.split(r"\|(?!<)", "".join(right)):  # a bar is also part of S|<A-B>
            side, *number = re.split(r"[\[(]|\s(?=[\d.])", option.strip(" ])\r"), maxsplit=1)
            children = tuple(re.sub(r"""^(['"])(.+)\1$""", r"\2", child) for child in side.split())
            if len(parent.split()) != 1 or not children:
                raise InputError(
                    "give rules such as S -> A B [0.2], one to a line or with ; between"
                )
            rules.append((Rule(parent.strip(), children), read_number(number[0] if number else 1)))
    return rules
