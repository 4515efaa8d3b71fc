"""Trees as other tools and treebanks write them."""

import pytest
from nltk import PCFG, Tree, ViterbiParser
from nltk.tree import ProbabilisticTree

from cky_course import InputError, one_line, parseval, read_trees, trees_from_string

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
