"""Trees as other tools and treebanks write them."""

import pytest
from nltk import PCFG, Tree, ViterbiParser
from nltk.tree import ProbabilisticTree

from cky_course import (
    CKYParser,
    InputError,
    leaf_ancestor,
    learn_grammar,
    normalise,
    one_line,
    parseval,
    read_trees,
    to_dependencies,
    trees_from_string,
)
from cky_course.trees.heads import HeadRules

OWLS = "(S (N owls) (V hunt))"
LEMMAS = "(S (nc gatos gato) (v duermen dormir))"
COMMANDS = [["sentences"], ["oneline"], ["indent"], ["conll", "from-trees"], ["train", "model"]]


@pytest.mark.parametrize("probability", [0.5, 1, 0, 1.25e-30])
def test_nltk_s_probability_is_no_tree(probability):
    parse = ProbabilisticTree("S", Tree.fromstring(OWLS), prob=probability)
    assert trees_from_string(f"{parse}\n{parse} {parse}") == trees_from_string(OWLS) * 3


def test_a_parse_that_nltk_prints_on_many_lines_is_one_tree():
    grammar = PCFG.fromstring("S -> N S [.5] | 'sleep' [.5] \n N -> 'hippopotamuses' [1]")
    (parse,) = ViterbiParser(grammar).parse(["hippopotamuses"] * 6 + ["sleep"])
    assert trees_from_string(str(parse)) == [Tree("TOP", [Tree.convert(parse)])]


@pytest.mark.parametrize("score", ["-12.500000", "0.000000", "-inf", "nan"])
def test_our_own_score_is_no_word(score):
    assert trees_from_string(f"{score}\t({OWLS})\n" * 2) == trees_from_string(OWLS) * 2


def test_bllip_s_root_is_a_root(run, tmp_path):
    body = "(S (NP (N owls)) (VP (V hunt)))"
    (tmp_path / "gold").write_text(f"( {body} )")
    result = run("score", tmp_path / "gold", "-", stdin=f"(S1 {body})")
    assert "Labelled 100.00 100.00 100.00 3 3 3" in " ".join(result.out.split())
    assert parseval(Tree.fromstring(body), Tree.fromstring(f"(S1 {body})")).f1 == 100


@pytest.mark.parametrize("text", ["(S1 (N owls) (V hunt))", "(S1 owls)"])
def test_a_grammar_s_own_s1_is_a_phrase(text):
    assert one_line(Tree.fromstring(text)) == f"({text})"
    assert one_line(*trees_from_string(f"((S1 {text}))")) == f"((S1 {text}))"


@pytest.mark.parametrize(
    "text",
    [
        r"(SYM :\))",
        r"(S (SYM :\)) (N a))",
        "(S (SYM :\\))\n  (N a))",
        r"(S (L \() (N f\(x\)) (R \)))",
        r"(S (N a) \( (N b) \))",
    ],
)
def test_an_escaped_bracket_is_read_as_nltk_reads_it(text):
    assert trees_from_string(f"{text}\n{text}") == [Tree("TOP", [Tree.fromstring(text)])] * 2


def test_a_backslash_is_still_a_word():
    trees = trees_from_string("(S (SYM \\) (SYM :\\))\n(S (SYM :\\)))\n(SYM \\)")
    assert [tree.leaves() for tree in trees] == [["\\", ":\\"], [":\\)"], ["\\"]]


@pytest.mark.parametrize("command", [["sentences"], ["conll", "from-trees"], ["train", "model"]])
def test_a_lemma_is_not_taken_for_a_word(run, command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    status, out, err = run(*command, stdin=LEMMAS)
    assert (status, out) == (1, "")
    assert "line 1: the word 'gatos' has no tag" in err and "lemma" in err and "--untagged" in err


def test_several_words_in_a_bracket_are_read_on_request(run):
    assert run("sentences", "--untagged", stdin="(S (NP the dog) barks)").out == "the dog barks\n"
    assert run("oneline", stdin=LEMMAS).out == f"({LEMMAS})\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("(S (NN dog(s)) (V bark))", "must be spelled -LRB-"),
        ("(S (SYM :-() (V bark))", "must be spelled -LRB-"),
        ("(NP[NUM='sg', PER=3] (N dog))", "has a space in it"),
    ],
)
def test_a_piece_of_a_word_or_a_label_is_no_word(text, message):
    with pytest.raises(InputError, match=message):
        trees_from_string(text, untagged=True)


def numbered(number, root=""):
    return f"({root} (S (NP (NN w{number}))\n    (VP (VB go)\n      (NP (NN home)))))\n"


FAULTS = {
    "unclosed": lambda tree: tree.replace("go)", "go"),
    "closed late": lambda tree: tree.replace("home)", "home"),
    "closed early": lambda tree: tree.replace("(NN w", "(NN x))) (NN w"),
    "lemma": lambda tree: tree.replace("go", "goes go"),
    "bare bracket": lambda tree: tree.replace("go", "("),
    "no tree": lambda tree: "Parse failed\n",
}


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("root", ["", "TOP", "S1", "FRAG"])
@pytest.mark.parametrize("layout", [str, lambda tree: " ".join(tree.split()) + "\n"])
def test_bad_trees_are_skipped_whole_and_counted(fault, root, layout, tmp_path, caplog):
    trees = [numbered(number, root) for number in range(6)]
    trees[1], trees[5] = FAULTS[fault](trees[1]), FAULTS[fault](trees[5])
    (file := tmp_path / "bank.mrg").write_text("".join(map(layout, trees)))
    with pytest.raises(InputError, match=r"bank\.mrg, line \d+: .*--skip-bad.*skip_bad=True"):
        read_trees(file)
    good = trees_from_string("".join(numbered(number, root) for number in (0, 2, 3, 4)))
    assert read_trees(file, skip_bad=True) == good
    assert len(caplog.messages) == 1 and "Skipped 2 bad trees in" in caplog.text


def test_one_tree_s_surplus_bracket_does_not_close_another():
    with pytest.raises(InputError, match="line 1: the tree that starts here lacks"):
        trees_from_string(f"(TOP {OWLS}\n(TOP {OWLS})\n(TOP {OWLS}))")


@pytest.mark.parametrize("command", COMMANDS)
def test_commands_skip_bad_trees_on_request(run, command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = numbered(0) + FAULTS["closed late"](numbered(1)) + numbered(2)
    refused, skipped = run(*command, stdin=text), run(*command, "--skip-bad", stdin=text)
    assert (refused.status, refused.out) == (1, "") and "--skip-bad" in refused.err
    assert skipped.out == run(*command, stdin=numbered(0) + numbered(2)).out
    assert "Skipped 1 bad tree in standard input. The first is at line 4" in skipped.err


def test_scorers_do_not_skip_and_notice_trees_that_were_skipped(run):
    assert run("score", "--skip-bad", "a", "b").status == 2
    trees = trees_from_string("".join(map(numbered, range(5))))
    for scorer in (parseval, leaf_ancestor):
        with pytest.raises(InputError, match="out of step: parse 3 has the words of gold tree 2"):
            scorer([trees[0], *trees[2:]], [*trees[:3], trees[4]])


LEFTMOST = HeadRules("leftmost", {"*": ">"}, frozenset())
HISTORICAL = "( (IP-MAT (NP-SBJ *pro*) (VBPI sefur) (ADVP (ADV vel))) (ID DEMO,.1))"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (HISTORICAL, "sefur vel"),
        ("( (CODE <P_3>))", ""),
        ("( (CODE <P_3>) (ID A,1.1))", ""),
        ("( (METADATA (AUTHOR ANON)) (FRAG (NP *T*-1) (N owls) (LB |)) (ID A,1.2))", "owls"),
        ("( (IP-MAT (CODE {COM:x}) (VBD said) (CP-THT (C 0) (NP-SBJ *-1) (VB *))))", "said"),
        ("(CP-QUE (WNP-1 0) (NP-SBJ *exp*) (NP *ICH*-2) (NUM-N 0) (SYM *))", "0 *"),
        ("( (S (LS *) (CD 0) (NN *P) (SYM **) (NP (-NONE- *))))", "* 0 *P **"),
        ("(E (ID x) (OP *) (C 0))", "x * 0"),
        ("(ID x)", "x"),
    ],
)
def test_historical_traces_and_notes_are_no_words(run, text, words):
    assert run("sentences", stdin=text).out == f"{words}\n"
    assert normalise(Tree.fromstring(text)).leaves() == words.split()
    assert list(to_dependencies(Tree.fromstring(text), LEFTMOST).words) == words.split()


@pytest.mark.parametrize("conventions", ["course", "collins"])
def test_a_historical_tree_is_scored_by_its_words(conventions, tmp_path):
    (tmp_path / "saga.psd").write_text(HISTORICAL)
    (gold,) = read_trees(tmp_path)
    assert one_line(gold) == HISTORICAL.replace("( (", "((")
    parse = CKYParser(learn_grammar(gold)).parse_one(["sefur", "vel"])
    assert parseval(gold, parse, conventions=conventions).counts == [(2, 2, 2)]


def test_a_tree_of_notes_alone_needs_no_parse(run, tmp_path):
    (gold := tmp_path / "saga.psd").write_text(f"( (CODE <P_1>))\n{HISTORICAL}\n")
    result = run("score", gold, "-", stdin="\n((IP (VBPI sefur) (ADVP (ADV vel))))\n")
    assert "Sentences: 1 (0 unparsed" in result.out and "Exact match: 100.00" in result.out
