"""`evalb`, `compare` and leaf-ancestor against the recorded runs of the originals."""

import csv
import json
import re
from pathlib import Path

import pytest

from cky_course import leaf_ancestor, read_trees

NUMBER = re.compile(r"(?<!model)-?\d+(?:\.\d+)?(?:e-\d+)?")


@pytest.fixture
def replay(conformance, run, monkeypatch):
    """Run the cases that `wanted` accepts: (case, our result, recorded stdout and stderr)."""

    def replay(command, wanted):
        cases = json.loads((conformance / "cases.json").read_text("utf-8"))
        cases = [case for case in cases if case["id"].startswith(f"{command}/") and wanted(case)]
        assert cases
        for case in cases:
            folder = conformance / case["dir"]
            monkeypatch.chdir(folder)
            recorded = [(folder / case["expected"][s]).read_bytes() for s in ("stdout", "stderr")]
            yield case, run(command, *case["args"]), *(text.decode() for text in recorded)

    return replay


def unflagged(case):
    return not case.get("reference_bug") and not case.get("optional")


def test_evalb_byte_for_byte(replay):
    for case, result, out, err in replay("evalb", unflagged):
        original, _, advice = result.err.partition("cky-course: evalb stopped")
        assert (result.status, result.out, original) == (case["exit"], out, err), case["id"]
        assert bool(advice) == bool(case["exit"] and out), case["id"]


def test_the_built_in_collins_parameters_are_the_distributed_ones(conformance, run):
    for name in ("masc-collins", "craft-collins", "bug-collins"):
        folder = conformance / "evalb" / name
        result = run("evalb", "-p", "collins", folder / "gold", folder / "test")
        assert result.out == (folder / "expected.stdout").read_text("utf-8")


def test_stray_text_is_one_error(replay):
    ((_, result, _, _),) = replay("evalb", lambda case: case["id"] == "evalb/stray-text")
    assert (result.status, result.err) == (0, "2 : Text outside brackets (no parse)\n")
    assert "Number of Valid sentence  =      2" in result.out


def test_a_space_after_a_word_is_no_error(replay):
    ((_, result, _, _),) = replay("evalb", lambda case: case["id"] == "evalb/space-before-close")
    assert (result.status, result.err) == (0, "")
    assert "Number of Valid sentence  =      3" in result.out


def test_debug_options_give_the_plain_report(replay, conformance):
    for _, result, _, _ in replay("evalb", lambda case: case.get("optional")):
        assert result.out == (conformance / "evalb/debug/expected.stdout").read_text("utf-8")
        assert "no debug listings" in result.err


def figures(text):
    return [float(number) for number in NUMBER.findall(text)]


def test_compare_gives_the_same_figures(replay):
    for case, result, out, err in replay("compare", unflagged):
        assert (result.status, result.err) == (0, err), case["id"]
        assert NUMBER.sub("N", result.out) == NUMBER.sub("N", out)
        assert figures(result.out)[:7] == pytest.approx(figures(out)[:7], abs=1e-9), case["id"]
        assert figures(result.out)[9:] == pytest.approx(figures(out)[9:], abs=0.03), case["id"]


def test_compare_weights_attachment_scores_by_scored_tokens(replay):
    ((case, result, out, _),) = replay("compare", lambda case: case.get("reference_bug"))
    ours, theirs = figures(result.out), figures(out)
    report = Path(case["inputs"][0]).read_text("utf-8")
    uas = re.search(r"Unlabeled attachment score: .* = ([\d.]+)", report)[1]
    assert ours[1] == pytest.approx(float(uas), abs=0.01) != theirs[1]
    assert ours[0:7:2] == pytest.approx(theirs[0:7:2], abs=1e-9)  # the total, and LAS


@pytest.mark.parametrize("costs", ["graded", "cost2", "cost1"])
def test_leaf_ancestor(conformance, costs):
    folder = conformance / "leaf-ancestor/two-tax-bills"
    lines = (folder / "expected.tsv").read_text("utf-8").splitlines()
    *rows, mean = csv.DictReader(lines, delimiter="\t")
    result = leaf_ancestor(read_trees(folder / "gold"), read_trees(folder / "test"), costs=costs)
    ours = [(w, " ".join(a), " ".join(b), f"{x:.3f}") for w, a, b, x in result.by_word[0]]
    assert ours == [(row["word"], row["gold"], row["test"], row[costs]) for row in rows]
    assert f"{result.word_mean:.3f}" == mean[costs]
