"""The class level, with the stand-in grader of `classes`."""

import csv
import json
import os
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest

import cky_course
from cky_course.grading.questions import checks_of
from cky_grader.classroom.reports import leaderboard
from cky_grader.notebook.solution import Load, Question
from tests.grader.classroom.classes import (
    TO_COME,
    UNGRADED,
    hand_in,
    mark,
    notebook,
    stand_in_course,
    table,
    zipped,
)

course = pytest.fixture(stand_in_course, name="course")


def test_every_student_gets_a_status_and_trouble_is_never_a_zero(course):
    hand_in(
        {
            "ann/x (1).ipynb": notebook(),
            "ann/.ipynb_checkpoints/x.ipynb": notebook(8),
            "__MACOSX/ann/x.ipynb": "",
            "blank/deep/x.ipynb": notebook(0, ""),
            "cheat/x.ipynb": notebook(0, status="flagged"),
            "copies/a.ipynb": notebook(5, ""),
            "copies/b.ipynb": notebook(1, ""),
            "corrupt/x.ipynb": "{",
            "pdf/x.pdf": "",
            "wrong/x.ipynb": notebook(assignment="dep"),
        }
    )
    Path("in/empty").mkdir()
    assert course.grade() == {
        "ann": ("3", TO_COME),
        "blank": ("0", "graded"),
        "cheat": ("0", f"{TO_COME}; flagged"),
        "copies": ("5", "several copies"),
        **dict.fromkeys(["corrupt", "empty", "pdf", "wrong"], UNGRADED),
    }
    assert [row["student"] for row in table("grades.csv") if row["assignment"] == "dep"] == [
        "wrong"
    ]
    logins = [row["SIS Login ID"] for row in table("canvas/cky.csv")[1:]]
    assert logins == ["blank"]
    assert "not a notebook" in Path("out/feedback/corrupt.html").read_text()
    assert "pdf/x.pdf" in Path("out/feedback/pdf.html").read_text()


@pytest.mark.parametrize("wrapper", ["", "submissions/"])
def test_a_canvas_download(course, wrapper):
    files = {
        "doejo_11_901_x (1).ipynb": notebook(1, ""),
        "doejo_LATE_12_902_x_1_2_y.ipynb": notebook(2, ""),
    }
    course.grade(source=zipped({wrapper + name: text for name, text in files.items()}))
    rows = table("canvas/cky.csv")
    assert [(row["ID"], row["cky"]) for row in rows] == [("", "10"), ("11", "1"), ("12", "2")]


def test_a_canvas_download_of_one_notebook(course):
    assert course.grade(source=zipped({"jo_11_9_x.ipynb": notebook(1)}))["jo (11)"][0] == "1"


@pytest.mark.parametrize("rest", ["_/x.ipynb", "/x.ipynb", "_x.ipynb"])
def test_a_moodle_download(course, rest):
    Path("worksheet.csv").write_text(
        "Identifier,Full name,Maximum Grade\nParticipant 77,Zoë Li,10.00\n", "utf-8"
    )
    course.grade(source=zipped({f"Zoë Li_77_assignsubmission_file{rest}": notebook(1.5, "")}))
    [row] = table("moodle/cky.csv")
    assert (row["Identifier"], row["Grade"]) == ("Participant 77", "1.5")


def test_names_and_answers_stay_text(course, tmp_path):
    names = ["=1+1", "<b>", "../x", "X", "/abs"]
    files = {f"{name}/n.ipynb": notebook(text="=2+2 <script>\ud800") for name in names}
    assert set(course.grade(source=zipped(files))) == {"'=1+1", "<b>", "x", "X", "abs"}
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.zip", "out"]
    assert len({path.name.lower() for path in Path("out/feedback").iterdir()}) == len(names)
    for page in Path("out").rglob("*.html"):
        assert "<b>" not in page.read_text() and "<script>" not in page.read_text()
    for path in Path("out").rglob("*.csv"):
        rows = csv.reader(path.read_text("utf-8").splitlines())
        assert not any(cell.startswith("=") for row in rows for cell in row)


@pytest.mark.skipif(os.name == "nt", reason="on Windows, making a link needs a privilege")
def test_links_are_not_read(course):
    hand_in({"ann/x.ipynb": notebook(), "file/a": ""})
    Path("in/file/x.ipynb").symlink_to("../ann/x.ipynb")
    Path("in/file/more").symlink_to("../ann")
    Path("in/folder").symlink_to("ann")
    others = dict.fromkeys(["file", "folder"], UNGRADED)
    assert course.grade() == {"ann": ("3", TO_COME), **others}


def test_a_run_resumes_and_grades_only_what_changed(course):
    hand_in({f"s{n}/x.ipynb": notebook(n) for n in range(4)})
    course.stop_after = 2
    status, _, err = course.command()
    assert status == 130 and "run this again" in err
    course.stop_after = -1
    assert len(course.grade()) == len(course.seeds) == 4
    hand_in({"s0/x.ipynb": notebook(7)})
    assert course.grade()["s0"][0] == "7" and len(course.seeds) == 5
    course.solution.fingerprint = "2"
    course.grade()
    assert len(course.seeds) == 9 and len(set(course.seeds)) == 1
    for path in Path("out").rglob("*.json"):
        assert json.loads(path.read_text())["format"] == 2


def test_each_class_has_its_own_seed(course):
    hand_in({"ann/x.ipynb": notebook()})
    course.grade()
    Path("out").rename("last-year")
    course.grade()
    course.grade("--seed", 0)
    course.grade()
    assert len(course.seeds) == len(set(course.seeds)) == 3 and course.seeds[-1] == 0


@pytest.mark.parametrize("student", ["007", "=1+1"])
def test_marks_survive_a_spreadsheet_and_a_regrade(course, student):
    hand_in({f"{student}/x.ipynb": notebook(text='a; "b",\nc')})
    [shown] = course.grade()
    mark(shown, "why", ";", "utf-8-sig", points="1,5", comment="- très <bien>", marker="TA")
    for seed in (1, 2):
        assert course.grade("--seed", seed) == {shown: ("4.5", "graded")}
    assert table("marks.csv", ";")[0]["marker"] == "TA"
    page = next(Path("out/feedback").iterdir()).read_text("utf-8")
    assert "<li>très &lt;bien&gt;" in page and "<i>A hint</i>" in page
    assert "model answer" not in page and "private" not in page
    assert "The model answer" in Path("out/written/cky.html").read_text()


def test_overrides_settle_flags_and_files_that_could_not_be_graded(course):
    hand_in({"ann/x.ipynb": notebook(0, "", status="flagged"), "bob/x.ipynb": "{"})
    course.grade()
    mark("ann", "code", points="4")
    mark("bob", "total", points="0")
    assert course.grade() == {"ann": ("4", "graded"), "bob": ("0", "graded")}


def test_a_mark_outlives_its_submission_and_shows_when_the_answer_changed(course):
    hand_in({"ann/x.ipynb": notebook(), "bob/x.ipynb": notebook()})
    course.grade()
    mark("ann", "why", points="2")
    Path("in/ann").rename("away")
    shutil.rmtree("out/handed-in/ann")
    assert "match no submission" in course.command().err
    assert not Path("out/feedback/ann.html").exists()
    hand_in({"ann/x.ipynb": notebook(text="New")})
    assert course.grade()["ann"] == course.grade()["ann"] == ("5", "changed since marked")
    assert "The work of ann has changed" in course.command().err
    mark("ann", "why", version="")
    assert course.grade()["ann"] == ("5", "graded")


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ({"points": "01-May"}, "line 5: the points"),
        ({"points": "nan"}, "should be a number"),
        ({"points": "15"}, "more than the 2 points"),
        ({"points": "1", "id": ""}, "no proper id"),
        ({"comment": "é", "encoding": "cp1252"}, "CSV UTF-8"),
    ],
)
def test_a_slip_in_the_marks_gets_a_message_and_changes_nothing(course, cells, message):
    hand_in({"ann/x.ipynb": notebook()})
    course.grade()
    mark("ann", "why", **cells)
    before = Path("out/marks.csv").read_bytes()
    status, _, err = course.command()
    assert status == 1 and message in err and Path("out/marks.csv").read_bytes() == before


def test_marks_that_were_sorted_apart_from_their_ids_are_refused(course):
    hand_in({"ann/x.ipynb": notebook(), "bob/x.ipynb": notebook()})
    course.grade()
    ann, bob = (row["id"] for row in table("marks.csv")[:2])
    mark("ann", "why", points="2", id=bob)
    mark("bob", "why", points="0", id=ann)
    status, _, err = course.command()
    assert status == 1 and "the id of another row" in err


def test_a_total_over_the_maximum_counts_and_is_pointed_out(course):
    hand_in({"ann/x.ipynb": notebook()})
    course.grade()
    mark("ann", "total", points="7.50E+01")
    assert "more than the maximum for ann" in course.command().err
    assert course.grade() == {"ann": ("75", "graded")}


def test_the_leaderboard_shares_ranks_and_leaves_out_flagged_answers(course):
    metrics = {"a": 70, "b": 80, "c": 80.000001, "d": None}
    hand_in({f"{name}/x.ipynb": notebook(metric=metric) for name, metric in metrics.items()})
    hand_in({"e/x.ipynb": notebook(metric=99, status="flagged")})
    course.grade()
    rows = [(row["student"], row["rank"], row["rank_points"]) for row in table("leaderboard.csv")]
    assert rows == [("b", "1", "40"), ("c", "1", "40"), ("a", "2", "35")]


def test_the_checks_give_a_top_line_which_takes_no_rank_and_is_kept(course, monkeypatch):
    course.solution.path = Path("solutions/cky.ipynb")
    course.solution.questions = [Question("code", 8, "parse", (Load("load_treebank", "toy"),))]
    measured = []

    def measure(treebank):
        measured.append(treebank)
        return 90 + len(measured)

    checks = SimpleNamespace(TOP_LINES={"": ("(ours)", measure)})
    monkeypatch.setattr(leaderboard, "checks_of", lambda _question: checks)
    hand_in({"a/x.ipynb": notebook(metric=70)})
    for fingerprint, figure in [("1", "91"), ("1", "91"), ("2", "92")]:
        course.solution.fingerprint = fingerprint
        course.grade()
        rows = [(row["rank"], row["student"], row["metric"]) for row in table("leaderboard.csv")]
        assert rows == [("", "(ours)", figure), ("1", "a", "70")]
    assert measured[0].train == cky_course.load_treebank("toy").train


def test_the_latent_parser_tops_the_contests():
    toy = cky_course.load_treebank("toy")
    name, measure = checks_of("cky-f1").TOP_LINES["f1"]
    assert checks_of("grammars-f1").TOP_LINES["f1"] == (name, measure)
    parser = cky_course.train_latent_parser(toy.train, cycles=4, grammars=3)
    f1 = cky_course.evaluate(parser, toy.test).score.f1
    assert "latent" in name and measure(toy) == pytest.approx(f1, abs=0.01)


def test_wrong_places_get_a_message(course):
    hand_in({"ann/x.pdf": ""})
    assert "holds no notebooks" in course.command().err
    assert "neither a folder" in course.command(source="in/ann/x.pdf").err
    assert "No such file" in course.command(source="absent").err
    assert "among the submissions" in course.command(source=".").err
    Path("out").mkdir()
    Path("out/grades.csv").write_text("mine")
    assert "Name a new folder" in course.command().err
