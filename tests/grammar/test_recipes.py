from collections import Counter

import pytest

from cky_course import (
    CKYParser,
    InputError,
    add_marks,
    binarise,
    evaluate,
    learn_grammar,
    one_line,
    trees_from_string,
    unbinarise,
)
from cky_course.grammar.learn import CHOICES
from cky_course.trees.annotations import ANNOTATIONS

CHANGES = [
    *({name: choice} for name, choices in CHOICES.items() for choice in choices),
    {"head_outward": True},
    {"vertical": 1, "rule_smoothing": "interpolated"},
    {"vertical": 3, "horizontal": None, "mark_tags": False, "rule_smoothing": "additive"},
]


@pytest.mark.parametrize("change", CHANGES, ids=str)
def test_every_choice_gives_a_pcfg_that_parses(sample, change):
    grammar = learn_grammar(sample.train[::2], **change)
    totals = Counter()
    for rule, probability in grammar.rules.items():
        totals[rule.parent] += probability
    for tags in grammar.lexicon.entries.values():
        totals.update(tags)
    assert totals == pytest.approx(dict.fromkeys(grammar.symbols, 1))
    assert evaluate(CKYParser(grammar), sample.train[::20]).score.f1 > 80


def test_the_treatments_of_unknown_words_differ(sample):
    def tags(unknown, word):
        lexicon = learn_grammar(sample.train, vertical=1, unknown=unknown).lexicon
        return lexicon.counts.get(lexicon.entry_for(word, 1))

    assert tags("none", "blorking") is None
    assert tags("unk", "blorking") == tags("unk", "Zork") != tags("open", "Zork")
    assert len({round(count, 9) for count in tags("open", "Zork").values()}) == 1
    assert tags("signatures", "blorking") != tags("signatures", "Zork")


@pytest.mark.parametrize("method", ["additive", "interpolated"])
def test_rule_smoothing_lends_a_subjects_rules_to_an_object(method):
    trees = trees_from_string("(S (NP (D a) (N b)) (VP (V c) (NP (N b))))")
    rule = ("NP^<VP>", ("D^<NP>", "N^<NP>"))
    assert rule not in learn_grammar(trees).rules
    assert 0 < learn_grammar(trees, rule_smoothing=method).rules[rule] < 0.5


@pytest.mark.parametrize("method", ["additive", "interpolated"])
def test_a_borrowed_rule_takes_the_nearest_symbol_that_training_saw(method):
    """Only a subject had three children, so there is no `NP|<A>^<VP>`."""
    trees = trees_from_string("(S (NP (D a) (A red) (N b)) (VP (V c) (NP (N b))))")
    rules = learn_grammar(trees, rule_smoothing=method).rules
    assert rules["NP^<VP>", ("D^<NP>", "NP|<A>^<S>")] > 0


@pytest.mark.parametrize("change", [{}, {"vertical": 3, "mark_tags": False, "head_outward": True}])
@pytest.mark.parametrize("method", ["additive", "interpolated"])
def test_rule_smoothing_keeps_every_rule_and_adds_no_symbol(sample, method, change):
    trees = sample.train[::4] + trees_from_string("(S (NP tag) (VP (V or) (NP (N phrase))))")
    plain = learn_grammar(trees, **change)
    smoothed = learn_grammar(trees, rule_smoothing=method, **change)
    assert smoothed.rules.keys() > plain.rules.keys()
    assert smoothed.symbols == plain.symbols


def test_glue_parses_anything_but_only_as_a_last_resort(sample):
    plain, glued = (CKYParser(learn_grammar(sample.train, glue=glue)) for glue in (False, True))
    assert plain.best("? ? the").failure
    assert not glued.best("? ? the").failure
    assert plain.parse_one("The dog barked.") == glued.parse_one("The dog barked.")


def test_marks():
    (tree,) = trees_from_string(
        "(S (NP (NP (NNP Jo) (POS 's)) (NN day)) (VP (VBZ is) (NP (DT that))))"
    )
    assert one_line(add_marks(tree, ANNOTATIONS)) == (
        "((S~<verb> (NP~<time> (NP~<poss-base> (NNP Jo) (POS 's)) (NN~<time> day)) "
        "(VP~<finite-verb> (VBZ~<be> is) (NP~<unary-base> (DT~<alone> that)))))"
    )
    with pytest.raises(InputError, match="choose from"):
        add_marks(tree, ["colour"])


@pytest.mark.parametrize("name", ANNOTATIONS)
def test_each_mark_applies_somewhere_and_comes_off(sample, name):
    trees = sample.train + trees_from_string("(NP (CD 5) (NN %))")
    marked = [(new, tree) for tree in trees if (new := add_marks(tree, [name])) != tree]
    assert marked
    for new, tree in marked[:20]:
        assert unbinarise(binarise(new, 2, 1, True, head_outward=True)) == tree


def test_head_outward_binarisation():
    (tree,) = trees_from_string("(VP (RB a) (VBD b) (NP (NN c)) (PP (IN d)))")
    assert one_line(binarise(tree, horizontal=1, head_outward=True)) == (
        "((VP (RB a) (VP|<[VBD]-PP> (VP|<[VBD]-NP> (VBD b) (NP (NN c))) (PP (IN d)))))"
    )
