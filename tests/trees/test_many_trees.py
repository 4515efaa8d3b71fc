"""A function that wants many trees takes one tree as one, and names anything that is no tree."""

import pytest
from nltk import Tree

import cky_course as cky
from cky_course.latent.training import skeleton_for

GOLD = Tree.fromstring("(S (NP (N owls)) (VP (V hunt)))")
PARSE = Tree.fromstring("(FRAG (NP (N owls)) (VP (V hunt)))")
USES = {
    "parseval": lambda trees: cky.parseval(trees, [PARSE]).counts,
    "leaf_ancestor": lambda trees: cky.leaf_ancestor([PARSE], trees).by_word,
    "evaluate": lambda trees: cky.evaluate(cky.BaselineParser([GOLD]), trees).gold,
    "learn_grammar": lambda trees: cky.learn_grammar(trees).rules,
    "estimate_grammar": lambda trees: cky.estimate_grammar(trees).rules,
    "baseline": lambda trees: repr(cky.BaselineParser(trees)),
    "latent": lambda trees: skeleton_for(trees)[1],
    "browser": lambda trees: cky.TreebankBrowser(trees).texts,
    "markov": lambda trees: cky.MarkovWidget(treebank=trees).treebank,
}


def test_two_bare_trees_are_one_sentence():
    score = cky.parseval(GOLD, PARSE)
    assert (score.sentences, round(score.f1, 1)) == (1, 66.7)
    assert cky.parseval(GOLD, None).counts == [(0, 3, 0)]


@pytest.mark.parametrize("name", USES)
def test_one_tree_is_a_list_of_one(name):
    assert USES[name](GOLD) == USES[name]([GOLD]) == USES[name](iter([GOLD]))


def test_one_tree_is_not_shared_out_by_its_children():
    assert cky.hold_out(GOLD) == ([GOLD], [])


@pytest.mark.parametrize("name", USES)
def test_what_is_no_tree_is_named(name, sample):
    parse = cky.BaselineParser(GOLD).best(["owls"])
    for wrong, advice in [(str(GOLD), "trees_from_string"), (sample, "train"), ([parse], "tree")]:
        with pytest.raises(cky.InputError, match=f"a tree is needed here.*{advice}"):
            USES[name](wrong)
