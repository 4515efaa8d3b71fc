import re
import subprocess
import sys

import pytest

from cky_course import load_treebank, parseval, read_trees
from cky_course.lab import INDEX, compiling_ahead, course_folder


def figure(name, report):
    return float(re.search(rf"\b{name}: ([\d.]+)", report)[1])


def test_demo(run):
    status, out, _ = run("demo", "The", "dog", "barked.")
    baseline, cky = map(float, re.findall(r"F1 ([\d.]+)", out))
    assert status == 0
    assert "VBD" in out
    assert cky > 80 > 50 > baseline


def test_data_list(run, tmp_path, monkeypatch):
    monkeypatch.setenv("CKY_COURSE_DATA", str(tmp_path))
    assert re.search(r"(?ms)^sample +bundled.*^masc +missing", run("data", "list").out)


@pytest.mark.parametrize("name", ["toy", "miniTest"])
def test_the_toy_treebanks_are_parsed_exactly(run, corpus, name):
    corpus(name)
    assert figure("EX", run("experiment", "--data", name).out) == 100


def test_masc_passes_78_and_the_output_file_earns_that_score(run, corpus, tmp_path):
    corpus("masc")
    f1 = figure("F1", run("experiment", "--data", "masc", "--output", tmp_path / "out").out)
    gold = [tree for tree in load_treebank("masc").test if len(tree.leaves()) <= 20]
    assert round(parseval(gold, read_trees(tmp_path / "out")).f1, 2) == f1 >= 78


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--data brown", "choose from sample"),
        ("--data ewt --parser pcfg", "not that kind of treebank; choose from sample, toy"),
        ("--data toy --parser arc-eager", "choose from sample, ewt, latin"),
        ("", "name a corpus, or a folder"),
        ("--data toy --path nowhere", "nowhere is not a folder"),
        ("--data toy --vertical 0", "1 or more"),
        ("--data toy --max-length 2", "no test sentences of at most 2"),
        ("--data toy --encoding klingon", "no text encoding called"),
        ("--data toy --output no/such/folder", "there is no folder"),
    ],
)
def test_bad_options_get_a_message(run, options, message):
    status, _, err = run("experiment", *options.split())
    assert status != 0
    assert message in err


@pytest.mark.slow
def test_lab_compiles_ahead_and_runs_no_file_from_the_folder(tmp_path, monkeypatch):
    (tmp_path / "numpy.py").write_text("raise SystemExit(3)")
    monkeypatch.chdir(tmp_path)
    with compiling_ahead() as process:
        assert process.wait() == 0


def test_compiling_ahead_ends_with_the_lab():
    with compiling_ahead() as process:
        assert process.poll() is None
    assert process.returncode not in (None, 0)


def test_lab_copies_the_course_but_never_over_work(tmp_path):
    course_folder(tmp_path)
    assert sorted(folder.name for folder in tmp_path.iterdir()) == ["exercises", "notebooks"]
    exercise = next((tmp_path / "exercises").glob("*.ipynb"))
    exercise.write_text("my work")
    (tmp_path / INDEX).unlink()
    course_folder(tmp_path)
    assert exercise.read_text() == "my work"
    assert (tmp_path / INDEX).exists()


def test_help_loads_no_heavy_library():
    code = "import sys, cky_course.cli as cli; cli.build_parser(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "cky_course.cli" in loaded
    assert not {"nltk", "numba", "numpy"} & set(loaded)


def test_the_baseline_says_that_it_ignores_grammar_options(run):
    status, _, err = run("experiment", "--data", "toy", "--parser", "baseline", "--vertical", "2")
    assert (status, "do nothing" in err) == (0, True)
