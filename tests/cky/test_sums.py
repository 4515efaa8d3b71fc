"""N-best lists, sentence probabilities, counts and posteriors, against brute force."""

import math
import re
import zipfile
from collections import Counter

import pytest
from nltk import Tree

from cky_course import CKYParser, InputError, grammar_from_string, learn_grammar, one_line
from tests.cky.brute_force import all_trees, flat, random_grammar, random_sentence


def spans(tree, start=0):
    yield tree.label(), start, start + len(tree.leaves())
    for child in tree:
        if isinstance(child, Tree):
            yield from spans(child, start)
            start += len(child.leaves())


@pytest.mark.parametrize("seed", range(60))
def test_without_cycles_everything_equals_the_full_list_of_trees(seed):
    grammar, words = random_grammar(seed, cycles=False), random_sentence(seed, 3)
    parser, trees = CKYParser(grammar), all_trees(grammar, words)
    total = sum(trees.values())
    assert parser.count_parses(words) == len(trees)
    assert math.exp(parser.sentence_logprob(words)) == pytest.approx(total, rel=1e-9, abs=0)
    posteriors = Counter()
    for tree, probability in trees.items():
        for span in spans(Tree.fromstring(tree)):
            posteriors[span] += probability / total
    assert parser.posteriors(words) == pytest.approx(dict(posteriors))
    found = [(flat(tree), logprob) for tree, logprob in parser.chart(words).trees()]
    assert dict(found) == pytest.approx({tree: math.log(p) for tree, p in trees.items()})
    assert [score for _, score in found] == pytest.approx(sorted(dict(found).values())[::-1])


@pytest.mark.parametrize("seed", range(60))
def test_n_best_with_unit_cycles(seed):
    grammar, words = random_grammar(seed), random_sentence(seed, 4)
    parses = CKYParser(grammar).n_best(words, 25)
    if parses[0].failure:
        assert not all_trees(grammar, words, longest_chain=2)
        return
    floor = math.exp(parses[-1].logprob) * (0.999 if len(parses) == 25 else 1e-3)
    trees = all_trees(grammar, words, longest_chain=60, floor=floor)
    best = sorted(map(math.log, trees.values()), reverse=True)[:25]
    assert [parse.logprob for parse in parses] == pytest.approx(best)
    assert [math.log(trees[flat(parse.tree)]) for parse in parses] == pytest.approx(best)
    assert len({flat(parse.tree) for parse in parses}) == len(parses)


def test_sums_over_a_unit_cycle():
    parser = CKYParser(grammar_from_string("S -> A [0.5] | 'a' [0.5]\nA -> S [0.8] | 'b' [0.2]"))
    assert math.exp(parser.sentence_logprob("a")) == pytest.approx(0.5 / (1 - 0.4))
    assert parser.count_parses("a") == math.inf
    assert parser.posteriors("a") == pytest.approx({("S", 0, 1): 1 / 0.6, ("A", 0, 1): 0.4 / 0.6})


@pytest.mark.parametrize("n", [1, 12, 30, 200])
def test_the_catalan_grammar(n):
    parser = CKYParser(grammar_from_string("S -> S S [0.001] | 'a' [0.999]"))
    catalan = math.comb(2 * n - 2, n - 1) // n
    each = (n - 1) * math.log(0.001) + n * math.log(0.999)
    assert parser.count_parses(["a"] * n) == (catalan if n <= 30 else pytest.approx(catalan))
    assert parser.sentence_logprob(["a"] * n) == pytest.approx(each + math.log(catalan))


def test_n_best_of_a_deep_tree_needs_no_recursion():
    parser = CKYParser(grammar_from_string("S -> 'a' A | 'a' | 'a' 'a'\nA -> S"))
    assert len(parser.n_best(["a"] * 500, 5)) == 2


def test_annotation_does_not_repeat_a_tree(sample):
    parser = CKYParser(learn_grammar(sample.train, "annotated"))
    sentence = "She saw the man with a telescope."
    parses = parser.n_best(sentence, 100)
    assert len({one_line(parse.tree) for parse in parses}) == 100
    assert parses[0] == parser.best(sentence)
    assert parser.posteriors(sentence)["TOP", 0, 8] == pytest.approx(1)


def test_n_is_limited():
    with pytest.raises(InputError, match="10,000"):
        CKYParser(grammar_from_string("S -> 'a'")).n_best("a", 10_001)


def test_atis_counts_equal_the_published_ones(corpus):
    with zipfile.ZipFile(corpus("atis") / "large_grammars.zip") as archive:
        rules = archive.read("large_grammars/atis.cfg").decode("latin-1")
        lines = archive.read("large_grammars/atis_sentences.txt").decode("latin-1")
    published = re.findall(r"(?m)^(\d+) : (.*)", lines)
    parser = CKYParser(grammar_from_string(rules))
    assert len(published) == 98
    assert [parser.count_parses(s.split()) for _, s in published] == [int(n) for n, _ in published]
