"""Any grammar, lexicon or JSON gives a result or an InputError."""

import math
from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from cky_course import CKYParser, InputError, grammar_from_string, load_grammar
from cky_course.grammar.counts import rules_from_lists
from cky_course.trees.tree import words_of

QUICK = settings(max_examples=50, derandomize=True, database=None, deadline=None)
NLTK = "S -> A B [0.5] | S S [0.5]\nA -> 'a' [0.9] | [0.1]\nB -> 'b' [0.5] | A [0.5]\n"
PLAIN = "S -> A B | S 'b'\nA -> 'a' | ε\nB -> 'b' | A\n"
RULES = "S => A^<S> B | 0.5 2\nS => A | 0.5 2 0.5 2\n"
COLUMBIA = "S ; 1.0\nS -> A B ; 0.5\nS -> S S ; .5\nA -> a ; 1\nB -> b ; 1e-05\n"
JHU = "1\tROOT\tA b # so\n2\tA\ta\n0.5\tA\tA ROOT\n"
PRINTED = "Grammar with 3 productions (start state = S)\n S -> A 'b'\n A -> 'a'\n A -> \n"
TIGHT = "S -> A'b'|A' S\nA -> 'a'\nA' -> A\n"
LEXICON = "a A 1.0 2 B 0.5 1\nb B 0.5 1\n<unk> A^<S> 0.1 1\n"
PIECES = "S A B a 'a' '' -> => | [ ] [1] [0] 0 1 .5 1e308 5e-324 nan ε # \\ %start ( |<A> ^<S>"
PIECES += ' ; " % /< _x20_ _x27_'
pieces = st.sampled_from(["", *" \n\u00a0'é", *(f" {x} " for x in PIECES.split()), *PIECES.split()])
edits = st.lists(st.tuples(st.integers(0, 80), st.integers(0, 6), pieces))
SENTENCE = ["a", "b"]


def mutants(text):
    def edited(changes):
        result = text
        for at, cut, new in changes[:3]:
            result = result[:at] + new + result[at + cut :]
        return result

    return edits.map(edited)


GRAMMARS = st.one_of([*map(mutants, [NLTK, PLAIN, RULES, COLUMBIA, JHU, PRINTED, TIGHT])])


def check_parses(grammar):
    parse = CKYParser(grammar).best(SENTENCE)
    assert words_of(parse.tree) == SENTENCE
    assert parse.logprob < math.inf


@QUICK
@given(GRAMMARS | st.lists(pieces).map("".join))
def test_a_typed_grammar(text):
    with suppress(InputError):
        check_parses(grammar_from_string(text))


@QUICK
@given(st.just(RULES) | GRAMMARS, st.just(LEXICON) | mutants(LEXICON))
def test_a_grammar_with_a_lexicon(tmp_path_factory, rules, lexicon):
    paths = [tmp_path_factory.getbasetemp() / name for name in ("fuzz.grammar", "fuzz.lexicon")]
    for path, text in zip(paths, (rules, lexicon)):
        path.write_bytes(text.encode())
    with suppress(InputError):
        check_parses(load_grammar(*paths, guess_unknown=True))


@QUICK
@given(st.recursive(st.sampled_from(["S", "a", "b", "", 1, None, {}]), st.lists, max_leaves=12))
def test_nested_lists(tree):
    with suppress(InputError):
        assert all(0 < p <= 1 for _, _, p in rules_from_lists([tree]))
