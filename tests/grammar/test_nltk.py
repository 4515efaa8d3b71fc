"""Whatever grammar we or NLTK give out, as an object or as text, both take in."""

import math
import pickle
import random

import nltk
import pytest
from nltk.grammar import FeatureGrammar

from cky_course import (
    CKYParser,
    InputError,
    grammar_from_nltk,
    grammar_from_string,
    learn_grammar,
    to_cnf,
)
from tests.cky.brute_force import flat

SYMBOLS = ["S", "T", "NP-SBJ", "VP/NP", "é", "_1"]
WORDS = ["x", "+", "|", "#", "it's", '"', "''", "[1]", "->", ";", "1", "S", "ε", "\\/", "है"]


def random_text(rng):
    """A PCFG with no empty rule or unit cycle, spaced in any way that NLTK allows."""
    symbols, words = rng.sample(SYMBOLS, 3), rng.sample(WORDS, 2)
    quoted = [f'"{word}"' if "'" in word else f"'{word}'" for word in words]
    lines = []
    for place, parent in enumerate(symbols):
        rights = {tuple(rng.choices(symbols + quoted, k=rng.randint(2, 3))) for _ in range(2)}
        rights |= {(rng.choice(quoted),), (rng.choice(symbols[place + 1 :] + quoted),)}
        weights = [rng.choice([1e-6, 1, 2, 3]) for _ in rights]
        line = f"{parent} ->"
        for right, weight in zip(sorted(rights), weights):
            for before, child in zip(("", *right), right):
                line += " " if {before, child} <= {*symbols} else rng.choice(["", " "])
                line += child
            line += rng.choice(["", " "]) + f"[{weight / sum(weights):.12f}]|"
        lines.append(line[:-1])
    start = rng.choice(["", "%start {}\n", "% start {}\n"]).format(rng.choice(symbols))
    return start + "\n".join(lines), words


def nltk_trees(grammar, words):
    plain = [nltk.Production(rule.lhs(), rule.rhs()) for rule in grammar.productions()]
    grammar = nltk.CFG(grammar.start(), plain)
    return {flat(tree) for tree in nltk.BottomUpChartParser(grammar).parse(words)}


@pytest.mark.parametrize("seed", range(30))
def test_random_grammars_give_the_parses_that_nltk_finds(seed):
    rng = random.Random(seed)
    text, words = random_text(rng)
    theirs, ours = nltk.PCFG.fromstring(text), grammar_from_string(text)
    assert ours == grammar_from_nltk(theirs) == grammar_from_nltk(ours.to_nltk())
    assert ours == grammar_from_string(str(ours.to_nltk()))
    printed = grammar_from_string(str(theirs))  # with rounded probabilities
    assert printed.rules == pytest.approx(ours.rules, rel=1e-5)
    cnf = nltk.PCFG.fromstring(str(to_cnf(ours, strict=True).to_nltk()))
    assert cnf.is_chomsky_normal_form()
    for sentence in (rng.choices(words, k=n) for n in (1, 2, 3, 4)):
        trees = nltk_trees(theirs, sentence)
        for parser in map(CKYParser, (ours, theirs, printed, str(ours.to_nltk()))):
            assert parser.count_parses(sentence) == len(trees)
            assert {flat(tree) for tree, _ in parser.chart(sentence).trees()} == trees
        assert CKYParser(cnf).count_parses(sentence) == len(nltk_trees(cnf, sentence))
        total = CKYParser(ours).sentence_logprob(sentence)
        assert CKYParser(cnf).sentence_logprob(sentence) == pytest.approx(total)


def test_a_treebank_grammar_prints_as_nltk_reads(sample):
    grammar = learn_grammar(sample.train[::40], head_outward=True)
    text = str(grammar.to_nltk())
    assert "_x" in text and "/<" in text
    assert grammar_from_string(text) == grammar
    theirs = nltk.PCFG.fromstring(text)
    assert len(theirs.productions()) == len(grammar.to_nltk().productions())


def test_what_nltk_prints_for_a_treebank():
    tree = nltk.Tree.fromstring("(S (`` ``) (ADVP|PRT (# #) (PRP$ it's)) ('' '') (-LRB- a))")
    theirs = nltk.induce_pcfg(nltk.Nonterminal("S"), tree.productions())
    for text in (str(theirs), "\n".join(map(str, theirs.productions()))):
        assert CKYParser(text).parse_one(tree) == tree


def test_nltks_normal_form_has_no_probabilities():
    theirs = nltk.PCFG.fromstring(
        "S -> A A A [0.3] | A A [0.7]\nA -> 'a' [1]"
    ).chomsky_normal_form()
    assert grammar_from_string(str(theirs)) == grammar_from_nltk(theirs)
    assert CKYParser(theirs).count_parses("a a a") == 1


def test_nltk_gets_rules_that_add_up_to_one():
    cnf = to_cnf(grammar_from_string("S -> 'a' S 'b' [0.25] | [0.75]"), strict=True)
    (tree,) = nltk.ViterbiParser(nltk.PCFG.fromstring(str(cnf.to_nltk()))).parse(["a", "b"])
    assert math.isclose(tree.prob(), 0.25 * 0.75)
    with pytest.raises(InputError, match="S that add up to 1.2"):
        grammar_from_string("S -> 'a' [0.6] | 'b' [0.6]").to_nltk()


def test_our_productions_are_nltks_own():
    text = "S -> 'a' [1.0]"
    given = pickle.loads(pickle.dumps(grammar_from_string(text).to_nltk())).productions()
    assert {*nltk.PCFG.fromstring(text).productions()} == {*given}


@pytest.mark.parametrize("thing", [None, FeatureGrammar.fromstring("S[N=1] -> 'a'")])
def test_what_is_not_a_context_free_grammar(thing):
    with pytest.raises(InputError, match="a context-free grammar is wanted"):
        CKYParser(thing)
