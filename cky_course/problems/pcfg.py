"""Estimate a PCFG from four trees, and score the parses of a new sentence."""

from collections import Counter
from fractions import Fraction
from math import prod

from nltk import Tree

from cky_course.grammar.pcfg import Rule, parent_totals
from cky_course.problems import grammars
from cky_course.problems.blocks import Block, Captioned, Table
from cky_course.problems.chance import Chance
from cky_course.problems.grammars import is_lexical, rules_in, written
from cky_course.problems.problem import Part, Problem

# {0}, {1} and {2} are noun phrases.
PLAIN = ("(V {slept})", "(V {saw}) {1}", "(V {slept}) (PP (P {near}) {1})")
ATTACHED = ("(V {saw}) {1} (PP (P {near}) {2})", "(V {saw}) (NP {1} (PP (P {near}) {2}))")
NOUN_PHRASES = ("(NP (N {}))", "(NP (Det the) (N {}))", "(NP (Adj {young}) (N {}))")


def candidate(chance: Chance, is_hard: bool) -> Problem | None:
    options = {kind: entry[2].split() for kind, entry in grammars.VOCABULARY.items()}
    words = {kind: chance.choice(options[kind]) for kind in ("slept", "saw", "near", "young")}
    nouns, forms = chance.sample(options["people"], 3), chance.sample(NOUN_PHRASES, 2)

    def trees(*predicates: str) -> list[Tree]:
        """A tree for each predicate, all with the same noun phrases."""
        phrases = [chance.choice(forms).format(noun, **words) for noun in chance.shuffled(nouns)]
        texts = [f"(S {{0}} (VP {verb}))".format(*phrases, **words) for verb in predicates]
        return [Tree.fromstring(text) for text in texts]

    predicates = [chance.choice(PLAIN) for _ in range(4)]
    if is_hard:
        predicates[:3] = *ATTACHED, chance.choice([ATTACHED[0], *PLAIN])
    treebank = [trees(predicate)[0] for predicate in chance.shuffled(predicates)]
    new = trees(*chance.shuffled(ATTACHED)) if is_hard else trees(chance.choice(predicates))
    counts = Counter(rule for tree in treebank for rule in rules_in(tree))
    sentences = {" ".join(tree.leaves()) for tree in treebank + new}
    if len(sentences) < 5 or not all(counts[rule] for tree in new for rule in rules_in(tree)):
        return None
    totals = parent_totals(counts)
    weights = {rule: Fraction(n, int(totals[rule.parent])) for rule, n in counts.items()}
    scores = [prod(weights[rule] for rule in rules_in(tree)) for tree in new]
    doubtful = [rule for rule in rules_in(new[0]) if weights[rule] < 1]
    largest = 20_000 if is_hard else 1000
    is_tidy = all(x.denominator <= largest and 30**15 % x.denominator == 0 for x in scores)
    if not is_tidy or len(doubtful) < 6 or not {"NP", "N"} <= {rule.parent for rule in doubtful}:
        return None
    names = ["A", "B"][: len(new)]
    phrasal = chance.choice([rule for rule in doubtful if not is_lexical(rule)])
    lexical = chance.choice([rule for rule in doubtful if is_lexical(rule)])
    parts = [_rule_part("rule", phrasal, counts), _rule_part("word", lexical, counts)]
    parts += [_tree_part(name, tree, weights) for name, tree in zip(names, new)]
    statement: list[Block] = [
        "Estimate a PCFG from trees 1 to 4 by relative frequency, with no smoothing. A tag over a "
        "word counts as a rule, like any other. Give fractions, or decimals to three figures.",
        Captioned({"Tree 1": treebank[0], "Tree 2": treebank[1]}),
        Captioned({"Tree 3": treebank[2], "Tree 4": treebank[3]}),
        f"The new sentence “{' '.join(new[0].leaves())}” is to be scored. Do not count its rules.",
        Captioned({f"Tree {name}": tree for name, tree in zip(names, new)}),
    ]
    rows = [
        [written(rule), str(counts[rule]), f"{totals[rule.parent]:g}", str(weights[rule])]
        for rule in sorted(counts, key=lambda rule: (is_lexical(rule), rule.parent != "S", rule))
    ]
    solution: list[Block] = [
        "Count each rule, and divide by the count of all the rules with the same left side.",
        Table(["Rule", "Count", "Count of its left side", "Probability"], rows),
        "A tree's probability is a product, with a factor for each node. Those of 1 are left out.",
    ]
    for name, tree, score in zip(names, new, scores):
        factors = [f"{weights[r]} ({written(r)})" for r in rules_in(tree) if weights[r] < 1]
        solution.append(f"Tree {name}: {' × '.join(factors)} = {score}.")
    if is_hard:
        solution.append(f"A is {scores[0] / scores[1]} times as probable as B, whatever the words.")
    texts = [tree.pformat(margin=999) for tree in treebank + new]
    given = {
        "treebank": texts[:4],
        "trees": texts[4:],
        "rules": [written(phrasal), written(lexical)],
    }
    return Problem("Estimating a PCFG", given, statement, parts, solution)


def _rule_part(name: str, rule: Rule, counts: Counter[Rule]) -> Part:
    count, total = counts[rule], int(parent_totals(counts)[rule.parent])
    alike = sum(n for other, n in counts.items() if is_lexical(other) == is_lexical(rule))
    slips = {
        f"Divide by the count of {rule.parent}, not of all the rules or words.": count / alike,
        f"Divide by the count of {rule.parent}, not of the trees.": count / 4,
        f"That is the count. Divide it by the count of {rule.parent}.": count,
    }
    question = f"What is the probability of {written(rule)}?"
    part = grammars.number_part(name, question, count / total, slips, 1)
    return part._replace(shown=str(Fraction(count, total)))


def _tree_part(name: str, tree: Tree, weights: dict[Rule, Fraction]) -> Part:
    used = rules_in(tree)
    slips = {
        "Did you multiply in the words' probabilities?": [r for r in used if not is_lexical(r)],
        "A rule that is used twice is multiplied in twice.": list(dict.fromkeys(used)),
    }
    wrong = {slip: float(prod(weights[rule] for rule in rules)) for slip, rules in slips.items()}
    score = prod(weights[rule] for rule in used)
    question = f"What is the probability of tree {name}?"
    part = grammars.number_part(f"tree {name}", question, float(score), wrong, 3)
    return part._replace(shown=str(score), share=2)
