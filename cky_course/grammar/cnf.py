"""Chomsky normal form, in three steps. Each keeps the probability of every sentence.

1. Remove empty rules, `A =>`. This comes first, since it can leave unit rules behind.
2. Split long rules, `A => B C D`.
3. Remove unit rules, `A => B`.

Words need no step: a Grammar keeps them in its lexicon, each under a tag. Rules are typed with
`->`, and print with `=>`.
"""

import math
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from itertools import compress, product

from cky_course.files import InputError
from cky_course.formats.grammars.read import as_grammar
from cky_course.grammar.lexicon import Lexicon, TagTable
from cky_course.grammar.pcfg import Grammar, Rule
from cky_course.grammar.semiring import TOTAL, unit_chains
from cky_course.trees.binarise import ANNOTATION, REST

MAX_OPTIONAL = 12  # symbols in one rule that can be empty; each doubles the rule

Parents = list[tuple[str, float]]  # each symbol that is to get a rule, and with what probability


def to_cnf(grammar: Grammar, strict: bool = False) -> Grammar:
    r"""The grammar with only rules `A => B C` and, unless `strict`, `A => B`.

    Without `strict`, each tree keeps its probability too, and `unbinarise` restores it.

    >>> print(*to_cnf(grammar_from_string("S -> A A A \n A -> 'a'")).rules, sep=", ")
    S => A S|<A-A>, S|<A-A> => A A
    """
    binary = split_long_rules(remove_empty_rules(as_grammar(grammar)))
    return remove_unit_rules(binary) if strict else binary


def remove_empty_rules(grammar: Grammar) -> Grammar:
    r"""Copy each rule for every way of leaving out children that can be empty.

    Here A is empty with probability 0.25:

    >>> grammar = grammar_from_string("S -> A B [1] \n A -> 'a' [.75] | [.25] \n B -> 'b' [1]")
    >>> {str(rule): p for rule, p in remove_empty_rules(grammar).rules.items()}
    {'S => A B': 0.75, 'S => B': 0.25}

    S => A B now includes the chance of 0.75 that A is not empty. So as not to count that twice,
    A's own rules are divided by 0.75, and 'a' gets 1. Trees that differ only in their empty phrases
    become one tree, with the sum of their probabilities.
    """
    if all(children for _, children in grammar.rules):  # no rule is empty
        return grammar
    empty = empty_probabilities(grammar)
    copies = [copy for rule, p in grammar.rules.items() for copy in _copies(rule, p, empty)]
    # If the start symbol S can be empty, dividing its rules would inflate every sentence. So a new
    # start symbol, S^<start>, gets them undivided.
    root = f"{grammar.start}{ANNOTATION}start>" if empty[grammar.start] else grammar.start

    def scaled_up(symbol: str, p: float) -> Parents:
        # A symbol that is always empty is dropped.
        parents = [(symbol, p / (1 - empty[symbol]))] if empty[symbol] < 1 else []
        if symbol == grammar.start and symbol != root:
            parents.append((root, p))
        return parents

    return _with_parents(scaled_up, copies, grammar.lexicon, root)


def empty_probabilities(grammar: Grammar) -> dict[str, float]:
    """The probability that each symbol is empty.

    It is the sum, over the symbol's rules, of P(rule) times P(every child is empty). That is
    circular, so we start from 0 and apply it until nothing changes.
    """
    if overweight := grammar.overweight():  # some symbol's rules add up to more than 1
        raise InputError(f"empty rules need true probabilities, but {overweight}")
    empty = dict.fromkeys(grammar.symbols, 0.0)
    for _ in range(10_000):
        new = dict.fromkeys(empty, 0.0)
        for (parent, children), probability in grammar.rules.items():
            new[parent] += probability * math.prod(empty[child] for child in children)
        new = {symbol: 1.0 if p > 1 - 1e-12 else p for symbol, p in new.items()}  # for rounding
        if new == empty:
            break
        empty = new
    return empty


def _copies(rule: Rule, probability: float, empty: dict[str, float]) -> list[tuple[Rule, float]]:
    """The rule with each choice of children to keep, times the chance that just they have words."""
    if sum(empty[child] > 0 for child in rule.children) > MAX_OPTIONAL:
        raise InputError(f"over {MAX_OPTIONAL} symbols can be empty in the rule {rule}")
    choices = [(True, False) if empty[child] else (True,) for child in rule.children]
    copies = []
    for kept in product(*choices):
        chances = [1 - empty[c] if keep else empty[c] for c, keep in zip(rule.children, kept)]
        children, p = tuple(compress(rule.children, kept)), probability * math.prod(chances)
        if children and p:
            copies.append((Rule(rule.parent, children), p))
    return copies


def split_long_rules(grammar: Grammar) -> Grammar:
    r"""Hand all of a long rule's children but the first to a helper, whose rule has probability 1.

    >>> grammar = grammar_from_string("S -> A A A [.4] | 'b' [.6] \n A -> 'a' [1]")
    >>> {str(rule): p for rule, p in split_long_rules(grammar).rules.items()}
    {'S => A S|<A-A>': 0.4, 'S|<A-A> => A A': 1.0}
    """
    if all(len(children) <= 2 for _, children in grammar.rules):
        return grammar
    taken, helpers = set(grammar.symbols), {}
    rules: dict[Rule, float] = {}
    counts: dict[Rule, float] = defaultdict(float)

    def helper_for(parent: str, rest: tuple[str, ...]) -> str:
        if (parent, rest) not in helpers:
            name = f"{parent}{REST}{'-'.join(rest)}>"  # such as S|<A-A>
            while name in taken:  # A-B, C and A, B-C are spelled alike
                name += "'"
            taken.add(name)
            helpers[parent, rest] = name
        return helpers[parent, rest]

    def add(short: Rule, probability: float, original: Rule) -> None:
        rules[short] = probability
        if original in grammar.counts:
            counts[short] += grammar.counts[original]

    for rule, probability in grammar.rules.items():
        parent, children = rule
        while len(children) > 2:
            helper = helper_for(rule.parent, children[1:])
            add(Rule(parent, (children[0], helper)), probability, rule)
            parent, children, probability = helper, children[1:], 1.0
        add(Rule(parent, children), probability, rule)
    return replace(grammar, rules=rules, counts=dict(counts))


def remove_unit_rules(grammar: Grammar) -> Grammar:
    r"""Wherever chains of unit rules lead from A down to B, A gets B's other rules and B's words.

    >>> grammar = grammar_from_string("S -> B [.5] | 's' [.5] \n B -> S S [.5] | 'b' [.5]")
    >>> {str(rule): p for rule, p in remove_unit_rules(grammar).rules.items()}
    {'B => S S': 0.5, 'S => S S': 0.25}
    """
    # chains[B][A] is the log of the total probability of all chains from A down to B.
    chains = unit_chains(grammar.rules, TOTAL)

    def with_those_above(symbol: str, p: float) -> Parents:
        above = [(top, p * math.exp(logprob)) for top, logprob in chains.get(symbol, {}).items()]
        return [(symbol, p), *above]  # the first is for the chain of no rules

    others = [(rule, p) for rule, p in grammar.rules.items() if len(rule.children) > 1]
    return _with_parents(with_those_above, others, grammar.lexicon, grammar.start)


def _with_parents(
    new_parents: Callable[[str, float], Parents],
    rules: list[tuple[Rule, float]],
    lexicon: Lexicon,
    start: str,
) -> Grammar:
    """Give each rule and each word to its new parents. What comes out the same is added up."""
    new_rules: dict[Rule, float] = defaultdict(float)
    for rule, probability in rules:
        for parent, p in new_parents(rule.parent, probability):
            new_rules[Rule(parent, rule.children)] += p
    entries: TagTable = {word: {} for word in lexicon.entries}
    for word, tags in lexicon.entries.items():
        for tag, probability in tags.items():
            for parent, p in new_parents(tag, probability):
                entries[word][parent] = entries[word].get(parent, 0.0) + p
    return Grammar(dict(new_rules), Lexicon(entries), start)
