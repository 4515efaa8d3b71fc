import json
import re
import shlex
import subprocess
import sys

import pytest
from udtools import Validator

from cky_course.corpora.cache import SAMPLE
from cky_course.formats.dependencies.conll import scan_conll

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


def test_parsing_does_not_wait_for_the_libraries_that_nltk_can_use(model):
    code = "import sys, cky_course.cli as c; c.run(sys.argv[1:]); print(*sys.modules)"
    command = [sys.executable, "-c", code, "dep", "parse", "--tokenise", model]
    out = subprocess.check_output(command, input="Dogs bark.", text=True).split()
    assert "bark" in out and not {"sklearn", "scipy.stats"} & {*out}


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


ELLIPSIS = """\
# sent_id = 1
# text = Zoë ran and we too
1	Zoë	Zoë	PROPN	NNP	_	2	nsubj	2:nsubj	_
2	ran	run	VERB	VBD	_	0	root	0:root	_
3	and	and	CCONJ	CC	_	4	cc	4.1:cc	_
4	we	we	X	FW	_	2	conj	4.1:nsubj	_
4.1	ran	run	VERB	VBD	_	_	_	2:conj	_
5	too	too	ADV	RB	_	4	orphan	4.1:advmod	_

"""
TYPED = "“We can’t,” Dr. Lee said. She left."


@pytest.mark.parametrize(
    "text, flags",
    [
        (ELLIPSIS, []),
        (ELLIPSIS, ["--retag"]),
        ("We  ran .\n\nThey left .", []),
        (TYPED, ["--tokenise"]),
        (TYPED, ["--split-sentences"]),
    ],
)
def test_parses_pass_the_validator_of_ud(run, model, tmp_path, text, flags):
    (path := tmp_path / "parsed.conllu").write_text(
        run("dep", "parse", model, *flags, stdin=text).out, "utf-8", newline=""
    )
    assert "\troot\t" in path.read_text("utf-8")
    assert Validator(lang="en", level=2).validate_files([str(path)]).passed()


def test_raw_text_is_split_on_request_and_stays_as_typed(run, model):
    first, second = scan_conll(run("dep", "parse", model, "--split-sentences", stdin=TYPED).out)
    assert " ".join(first.words) == "“ We ca n’t , ” Dr. Lee said ."
    assert second.other_lines == ((0, "# sent_id = 2"), (0, "# text = She left."))
    _, out, err = run("dep", "parse", model, "--tokenise", stdin=TYPED)
    assert out.count("# text") == 1 and "--split-sentences" in err


def test_a_conll_x_model_writes_no_comments(run, tmp_path):
    run("dep", "train", tmp_path / "m", stdin="1 go _ VB VB _ 0 ROOT\n")
    assert (
        run("dep", "parse", tmp_path / "m", stdin="go").out
        == "1\tgo\t_\tVB\tVB\t_\t0\tROOT\t_\t_\n\n"
    )


@pytest.mark.parametrize(
    "encoding, old, new, cause, las",
    [
        ("utf-8", "\tX\t", "\tPRON\t", "`--retag` changes them", "100.00"),
        ("latin-1", "\tcc\t", "\tdep\t", "the gold file is latin-1", "80.00"),
        (
            "utf-8",
            "and\tand\tCCONJ\tCC\t_\t4\tcc\t4.1:cc\t_\n4\twe",
            "an\t_\tX\t_\t_\t4\tcc\t_\t_\n4\tdwe",
            "same words",
            "40.00",
        ),
    ],
)
def test_eval_says_what_to_type(run, tmp_path, encoding, old, new, cause, las):
    gold, system = tmp_path / "my gold", tmp_path / "system"
    gold.write_text(ELLIPSIS, encoding)
    system.write_text(ELLIPSIS.replace(old, new), "utf-8")
    status, out, err = run("conll", "eval", "-g", gold, "-s", system, "--encoding", encoding)
    assert (status, out) == (1, "") and err.startswith("Word/pos mismatch") and cause in err
    command = shlex.split(re.search("type: cky-course (.*)", err)[1])
    assert f"LAS: {las}\n" in run(*command).out


def test_our_own_output_can_be_scored(run, model, tmp_path):
    (gold := tmp_path / "gold").write_text(ELLIPSIS, "latin-1")
    parsed = run("dep", "parse", model, gold, "--retag", "--encoding", "latin-1").out
    out = run("dep", "score", gold, "-", "--encoding", "latin-1", "--by-label", stdin=parsed).out
    assert "Words scored: 5 gold, 5 test, 5 in both\n" in out
    assert re.search(r"\norphan +0.00 +0.00 +0.00 +0 +1 +0\n", out)
    both = "dep", "score", gold, gold, "--encoding", "latin-1"
    assert "--test-encoding" in run(*both).err
    assert "LAS: 100.00" in run(*both, "--test-encoding", "latin-1").out


@pytest.mark.parametrize(
    "test, flags, message",
    [
        (ELLIPSIS.replace("5\ttoo", "5\tto"), [], "line 3 has 'too' where that at standard input"),
        (
            ELLIPSIS.replace("5\ttoo", "5\tto"),
            ["-p", "conll-2018"],
            "line 3: the gold text goes on 'o'",
        ),
        (ELLIPSIS * 2, [], "1 gold trees but 2"),
        (ELLIPSIS * 2, ["-p", "conll-2018"], "the end: the gold text goes on ''"),
    ],
)
def test_files_that_are_out_of_step_get_no_score(run, tmp_path, test, flags, message):
    (tmp_path / "gold").write_text(ELLIPSIS, "utf-8")
    status, out, err = run("dep", "score", tmp_path / "gold", "-", *flags, stdin=test)
    assert (status, out) == (1, "") and message in err
