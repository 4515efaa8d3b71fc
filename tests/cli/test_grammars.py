import json
import math
import os
from collections import Counter
from pathlib import Path

import pytest

from cky_course import parseval, read_trees, trees_from_string
from cky_course.corpora.cache import SAMPLE

TREES = """( (S (NP-SBJ (NN dog)) (VP (VB see) (NP (NN cat)) (NP (DT a) (NN dog)))) )
( (S (NP-SBJ (-NONE- *))
     (VP (VB dog))) )
"""
GRAMMARS = ["grammar_orig", "grammar_orig_sm", "grammar_cnf", "grammar_cnf_sm"]


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def lines(name):
    return Path(name).read_text("utf-8").splitlines()


def test_the_unsmoothed_files_are_sorted_maximum_likelihood(run):
    summary = run("train", "t", stdin=TREES).out
    assert "Number of trees: 2\n" in summary
    assert "Number of rules in grammar_orig: 7\n" in summary
    assert len(list(Path().iterdir())) == 6
    assert lines("t.grammar_orig") == [
        f"NP => NN | {2 / 3} 2",
        f"NP => DT NN | {1 / 3} 1",
        "S => NP VP | 0.5 1",
        "S => VP | 0.5 1",
        "TOP => S | 1.0 2",
        "VP => VB | 0.5 1",
        "VP => VB NP NP | 0.5 1",
    ]
    assert lines("t.grammar_cnf")[-2:] == [
        "VP => VB VP|<NP-NP> | 0.5 1",
        "VP|<NP-NP> => NP NP | 1.0 1",
    ]
    assert lines("t.lexicon")[:2] == [f"dog NN {2 / 3} 2 VB 0.5 1", "a DT 1.0 1"]


@pytest.mark.parametrize("name", ["grammar_orig_sm", "grammar_cnf_sm"])
def test_smoothed_files_have_both_pairs_of_figures(run, name):
    run("train", "t", SAMPLE / "test")
    rows = [(line.split()[0], *map(float, line.split()[-4:])) for line in lines(f"t.{name}")]
    smoothed, real = Counter(), Counter()
    for parent, probability, _, _, count in rows:
        smoothed[parent] += probability
        real[parent] += count
    assert smoothed == pytest.approx(dict.fromkeys(smoothed, 1))
    assert all(p == count / real[parent] for parent, _, _, p, count in rows if count)
    assert any(p > 0 == count for _, p, _, _, count in rows)
    order = [(-real[parent], parent, -count) for parent, _, count, _, _ in rows]
    assert order == sorted(order)


def test_the_assignments_pipeline_with_every_grammar_and_lexicon(run):
    run("train", "t", stdin=run("data", "trees", "sample", "train").out)
    gold = trees_from_string(run("oneline", SAMPLE / "test").out)
    assert gold == read_trees(SAMPLE / "test")
    sentences = run("sentences", SAMPLE / "test").out
    for grammar in GRAMMARS:
        for lexicon in ["lexicon", "lexicon_sm"]:
            parses = run("parse", f"t.{grammar}", f"t.{lexicon}", 1, stdin=sentences).out
            assert parseval(gold, trees_from_string(parses), None).f1 > 75, (grammar, lexicon)
    assert run("oneline", stdin=run("indent", stdin=parses).out).out == parses
    assert run("parse", f"t.{grammar}", f"t.{lexicon}", "--jobs", 2, stdin=sentences).out == parses


def test_one_line_out_for_each_line_in(run):
    Path("g").write_text("S -> S S [0.5] | 'a' [0.25] | '(' [0.25]")
    status, out, err = run("parse", "g", "--scores", stdin="\ufeffa\t( \r\n\nb\n" + "a " * 501)
    first, blank, unknown, long = out.splitlines()
    assert (status, first, blank) == (0, f"{math.log(1 / 32):.6f}\t((S (S a) (S -LRB-)))", "")
    assert unknown == "-inf\t((X (X b)))"
    assert long.startswith("-inf\t((X (S a) (S a)")
    assert "Line 3" in err and "Line 4" in err and "limit of 500" in err


def test_n_best_and_counts(run):
    Path("g").write_text("S => S S\nS => a")
    assert run("parse", "g", 5, "--start", "S", stdin="a a a\na\n").out == (
        "((S (S a) (S (S a) (S a))))\n((S (S (S a) (S a)) (S a)))\n\n((S a))\n\n"
    )
    assert run("parse", "g", "--count", "--start", "S", stdin="a a a a\nb\n").out == "5\n0\n"
    assert "10,000" in run("parse", "g", 10_001).err


def test_a_bad_treebank_leaves_the_old_files(run):
    run("train", "t", stdin=TREES)
    before = lines("t.lexicon")
    status, out, err = run("train", "t", stdin="( (S (NN other)) )\n( (S (NN a) )")
    assert (status, out, lines("t.lexicon")) == (1, "", before)
    assert "standard input, line 2" in err
    assert "no trees" in run("train", "t").err


def test_a_bad_lexicon_names_its_line(run):
    Path("g").write_text("S => A | 1 1")
    Path("l").write_text("a A 1 1\nb A x 1")
    assert "l, line 2: the probability 'x'" in run("parse", "g", "l").err
    Path("g").write_text("S => A | often")
    Path("l").write_text("a A 1 1")
    assert "g, line 1: the probability 'often'" in run("parse", "g", "l").err


def test_rules_gives_the_blue_cat_example(run):
    run("rules", stdin='[["A", ["B", ["C", "blue"]], ["B", "cat"]]]')
    assert sorted(json.loads(Path("q1.json").read_text())) == [
        ["A", ["B", "B"], 1.0],
        ["B", ["C"], 0.5],
        ["B", ["cat"], 0.5],
        ["C", ["blue"], 1.0],
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[["A", "a"],\n["A" "a"]]', "line 2"),
        ('{"A": 1}', "a list of trees"),
        ('["A", "a"]', "tree 1 has 'A'"),
        ('[["A", "a"], ["A", [], 3]]', "tree 2 has a list with no label"),
        ("[" * 100_000, "nested too deeply"),
    ],
    ids=lambda text: text[:20],
)
def test_bad_json_trees(run, text, message):
    assert message in run("rules", stdin=text).err
    assert not Path("q1.json").exists()


@pytest.mark.parametrize("name", ["masc-short", "masc-all", "craft-40"])
def test_scores_equal_those_of_stanford_and_disco_dop(run, name):
    folder = Path(os.environ.get("CKY_COURSE_CONFORMANCE", "")).parent / "benchmarks" / "cky"
    if not folder.is_dir():
        pytest.skip("needs benchmarks/cky beside CKY_COURSE_CONFORMANCE")
    files = [folder / f"{name.split('-')[0]}.{kind}" for kind in ("grammar", "lexicon")]
    out = run("parse", *files, "--scores", "-i", folder / f"{name}.sentences").out
    scores = [float(line.split("\t")[0]) for line in out.removesuffix("\n").split("\n")]
    assert scores == pytest.approx([*map(float, lines(folder / f"{name}.logprob"))], abs=0.002)


def test_sentences_may_have_another_encoding_than_the_grammar(run, tmp_path):
    (tmp_path / "g").write_bytes("S -> N\nN -> 'café'".encode())
    options = "--encoding", "utf-16", "--grammar-encoding", "utf-8"
    result = run("parse", tmp_path / "g", *options, stdin="café\r\n".encode("utf-16"))
    assert result == (0, "((S (N café)))\n", "")


def test_rules_refuses_a_huge_number(run):
    status, _, err = run("rules", "-o", "-", stdin=f"[{'1' * 5000}]")
    assert (status, "too many digits" in err) == (1, True)


def test_a_replaced_file_keeps_its_permissions(run, tmp_path):
    (file := tmp_path / "q1.json").touch(0o600)
    mode = file.stat().st_mode
    run("rules", "-o", file, stdin='[["N", "a"]]')
    assert (file.read_text(), file.stat().st_mode) == ('[["N", ["a"], 1.0]]\n', mode)


@pytest.mark.parametrize("tree", ["(TOP a)", f"(S {'(T a)' * 1000})"], ids=["bare", "wide"])
def test_train_copes_with_odd_trees(run, tmp_path, tree):
    assert run("train", tmp_path / "m", stdin=tree).status == 0
    assert (tmp_path / "m.grammar_orig_sm").stat().st_size < 100_000


def test_a_no_break_space_in_a_sentence_is_pointed_out(run, tmp_path):
    (tmp_path / "g").write_text("S -> 'a' 'b'")
    text = "a b\na\u00a0b\n"
    assert "Line 2 has a no-break space" in run("parse", tmp_path / "g", stdin=text).err
    assert run("parse", tmp_path / "g", "--tokenise", stdin=text) == (0, "((S a b))\n" * 2, "")


@pytest.mark.parametrize(
    "grammar",
    ["S ; 1.0\nS -> N bark . ; 1.0\nN -> Dogs ; 1.0", "2\tROOT\tS\n1\tS\tN bark .\n5\tN\tDogs"],
    ids=["Columbia", "JHU"],
)
def test_running_text_is_split_only_on_request(run, tmp_path, grammar):
    (file := tmp_path / "g").write_text(grammar)
    text = "Dogs bark. Dogs\nbark.\n\nDogs bark."
    trees = "((S (N Dogs) bark .))\n" * 3
    assert run("parse", file, "--split-sentences", stdin=text) == (0, trees, "")
    by_line = run("parse", file, "--tokenise", "--count", stdin=text)
    assert by_line.out == "0\n0\n\n1\n"
    assert "Line 1 seems to hold several sentences" in by_line.err


def test_options_may_stand_between_files(run, tmp_path):
    (trees := tmp_path / "a.mrg").write_text("(S (NP (N cats)) (VP (V purr)))")
    assert "trees: 2" in run("train", tmp_path / "m", "--vertical", 1, trees, "--glue", trees).out
    files = tmp_path / "m.grammar_cnf", "--scores", tmp_path / "m.lexicon"
    assert run("parse", *files, stdin="cats purr").out.startswith("0.000000\t((S")
