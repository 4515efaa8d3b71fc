import json

import pytest

from cky_course.corpora.cache import SAMPLE
from cky_course.dependency.conll import scan_conll

CONLLU = (
    "# text = We can't\n"
    "1\tWe\twe\tPRON\tPRP\t_\t99\tx\t2:nsubj\tA=b\n"
    "2-3\tcan't\t_\t_\t_\t_\t_\t_\t_\t_\n"
    "2\tca\tcan\tAUX\tMD\t_\t99\tx\t0:root\t_\n"
    "3\tn't\tnot\tPART\tRB\t_\t99\tx\t2:advmod\t_\n\n"
)


@pytest.fixture
def model(run, tmp_path):
    assert run("dep", "train", tmp_path / "my model", SAMPLE / "test.conllu").status == 0
    return tmp_path / "my model"


def test_conll_keeps_its_extra_lines_and_loses_its_old_analysis(run, model):
    (before,) = scan_conll(CONLLU, heads=False)
    (tree,) = scan_conll(run("dep", "parse", model, stdin=CONLLU).out)
    assert (tree.other_lines, tree.tags) == (before.other_lines, before.tags)
    assert tree.heads.count(0) == 1
    assert tree.last_columns == (("_", "_", "_"), ("A=b", "_", "_"))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("\ufeffWe ran .\r\n\r\n# 1 dog\r\n", [("We", "ran", "."), ("#", "1", "dog")]),
        ("1 of the 6 dogs barked", [("1", "of", "the", "6", "dogs", "barked")]),
        ("1  We  we  PRON  PRP  _\n2  ran  run  VERB  VBD  _\n", [("We", "ran")]),
        ("", []),
    ],
)
def test_lines_of_tokens_are_told_from_conll(run, model, text, words):
    status, out, _ = run("dep", "parse", model, stdin=text)
    assert (status, [tree.words for tree in scan_conll(out)]) == (0, words)


def test_a_wrong_column_count_is_an_error(run, model):
    status, out, err = run("dep", "parse", model, stdin="1\tWe\twe\n")
    assert (status, out) == (1, "")
    assert "line 1: the number of columns is 3" in err


def test_a_late_error_leaves_no_output(run, model, monkeypatch):
    monkeypatch.setattr("cky_course.cli.dep.BATCH", 2)
    assert run("dep", "parse", model, stdin=CONLLU * 5).out.count("# text") == 5
    assert run("dep", "parse", model, stdin=CONLLU * 5 + "1\tWe\n")[:2] == (1, "")


def test_a_gold_file_named_json_is_read_as_json(run, tmp_path):
    (tmp_path / "gold.json").write_text("// a comment\n{}")
    assert "line 1: bad JSON" in run("dep", "oracle", tmp_path / "gold.json").err


def test_training_never_writes_over_a_treebank(run, tmp_path):
    (tmp_path / "a.conllu").write_text(CONLLU)
    assert (
        "is not a model" in run("dep", "train", tmp_path / "a.conllu", SAMPLE / "test.conllu").err
    )
    assert (tmp_path / "a.conllu").read_text() == CONLLU


def test_the_oracle_on_the_assignments_files(run, tmp_path):
    seqs = [["[ROOT]", "a", "b"]] * 4 + [["[ROOT]", "b", "a"], ["[ROOT]", "a", "b", "b"]]
    parses = [[[0, 1, "r"], [1, 2, "x"]]] * 5 + [[[0, 1, "r"], [1, 3, "x"], [0, 2, "r"]]]
    rules = [["[ROOT]", "a", "r"], ["[ROOT]", "b", "r"], ["a", "b", "x"]]
    (tmp_path / "rules").write_text(json.dumps({"rules": rules}))
    gold = json.dumps({"seqs": seqs, "parse": parses})
    out = run("dep", "oracle", "--rules", tmp_path / "rules", stdin=gold).out
    assert out.count("Success, ") == 3
    assert "missing rule: b -> a" in out
    assert "[ROOT](0) -> b(2) crosses a(1) -> b(3)" in out
    assert "Successes: 4\nFailures: 2\n" in out
    assert "right:r right:x" in run("dep", "oracle", "--labelled", stdin=gold).out


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[]", '{"seqs"'),
        ('{"seqs": [[]], "parse": []}', "1 sentences but 0 parses"),
        ('{"seqs": [["a"]], "parse": [[]]}', "starts with"),
        ('{"seqs": [["[ROOT]", "a"]], "parse": [[[0, 7, "x"]]]}', "sentence 1: the arc 0, 7"),
        ("1\ta\t_\t_\t_\t_\n", "line 1: the sentence has no heads"),
    ],
)
def test_bad_gold_files(run, text, message):
    assert message in run("dep", "oracle", stdin=text).err
