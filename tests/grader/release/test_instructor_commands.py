"""`release DIR` and `grade`, on the real notebooks."""

import csv
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from cky_course.files import InputError
from cky_grader.run.grade import BLANK as BLANK_NOTE
from cky_grader.run.grade import load_solutions
from tests.checks.notebooks import ROOT
from tests.grader.submissions import NO_SANDBOX

pytestmark = pytest.mark.slow
NAME = "04-cky-exercise"
SOLUTION, BLANK = (ROOT / folder / f"{NAME}.ipynb" for folder in ("solutions", "exercises"))


@pytest.fixture(autouse=True)
def in_the_checkout(monkeypatch):
    monkeypatch.chdir(ROOT)


def test_the_students_copy_is_installable_and_gives_nothing_away(run, tmp_path):
    copy = tmp_path / "copy"
    assert run("release", copy).status == 0
    assert {path.name for path in copy.glob("[!.]*")} == {
        *("README.md", "LICENSE", "course.py", "pyproject.toml", "hatch_build.py"),
        *("binder", "cky_course", "cky_grader", "notebooks", "exercises", "docs"),
    }
    assert [path.name for path in (copy / "docs").iterdir()] == ["students.md"]
    secrets = [path.read_bytes() for path in (ROOT / "solutions").rglob("*.*") if path.is_file()]
    for path in filter(Path.is_file, copy.rglob("*")):
        assert path.read_bytes() not in secrets and path.suffix != ".pyc"
        assert path.suffix != ".ipynb" or b"### BEGIN" not in path.read_bytes()
    assert os.access(copy / "binder" / "postBuild", os.X_OK)
    assert "mybinder" not in (copy / "README.md").read_text()
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=copy, check=True)


def test_a_second_release_replaces_only_its_own_files(run, tmp_path):
    run("release", tmp_path)
    (tmp_path / "syllabus.md").write_text("mine")
    assert run("release", tmp_path, "--repo", "https://github.com/a/b.git").status == 0
    assert "/v2/gh/a/b/HEAD" in (tmp_path / "README.md").read_text()
    (tmp_path / "README.md").write_text("mine")
    assert "changed by hand" in run("release", tmp_path).err
    assert {path.read_text() for path in tmp_path.glob("*.md")} == {"mine"}


def test_release_refuses_other_folders_and_bad_addresses(run, tmp_path):
    (tmp_path / "mine").touch()
    assert "not made by" in run("release", tmp_path).err
    assert "https://" in run("release", tmp_path / "new", "--repo", "a/b").err
    assert "goes with a folder" in run("release", "--repo", "https://github.com/a/b").err
    assert [path.name for path in tmp_path.iterdir()] == ["mine"]


@pytest.mark.skipif(bool(NO_SANDBOX), reason=NO_SANDBOX)
def test_grading_a_small_class(tmp_path):
    with zipfile.ZipFile(tmp_path / "class.zip", "w") as archive:
        archive.write(ROOT / "solutions" / "02-pcfg-exercise.ipynb", "=1+1/x (1).ipynb")
        archive.write(ROOT / "exercises" / "02-pcfg-exercise.ipynb", "blank/x.ipynb")
        archive.writestr("corrupt/x.ipynb", "{")
    command = ["grade", tmp_path / "class.zip", "-o", tmp_path, "--jobs", "2"]
    subprocess.run([sys.executable, "-m", "cky_course", *command], check=True)
    rows = csv.DictReader((tmp_path / "grades.csv").read_text().splitlines())
    scores = {row["student"]: row["score"] for row in rows}
    assert scores == {"'=1+1": "9", "blank": "0", "corrupt": ""}


def test_a_class_needs_only_its_own_corpora_and_names_do_not_matter(run, tmp_path, monkeypatch):
    monkeypatch.setenv("CKY_COURSE_DATA", str(tmp_path / "none"))
    blank = (ROOT / "exercises" / "02-pcfg-exercise.ipynb").read_bytes()
    command = "grade", tmp_path / "in.zip", "-o", tmp_path / "out", "--no-sandbox", "--jobs", 1
    with zipfile.ZipFile(tmp_path / "in.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("ann_1_7_hw.ipynb.txt", blank)
        archive.writestr("bob_2_8_hw.json", b"\xef\xbb\xbf" + blank)
        archive.writestr("bob_2_9_q1.json", "[]")
        archive.writestr("eve_3_6_hw.ipynb", blank.ljust(50_000_001))
    assert run(*command).status == 0
    ann, bob, eve = csv.DictReader((tmp_path / "out" / "grades.csv").read_text().splitlines())
    assert (ann["score"], bob["score"], bob["notes"], eve["score"]) == ("0", "0", BLANK_NOTE, "")
    assert "over 50 MB" in eve["notes"]
    with zipfile.ZipFile(tmp_path / "in.zip", "a") as archive:
        archive.write(BLANK, "joe_4_5_hw.ipynb")
    assert "data fetch masc" in run(*command).err


@pytest.mark.parametrize("text", ["{", '{"cells": []}'])
def test_a_broken_solution_is_named(tmp_path, text):
    (tmp_path / "new.ipynb").write_text(text)
    with pytest.raises(InputError, match="new.ipynb cannot be a solution"):
        load_solutions(tmp_path)
