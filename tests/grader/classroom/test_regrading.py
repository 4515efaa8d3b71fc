"""Grading into a folder again: nothing is lost, and nothing stale looks current."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from cky_grader.classroom import grade as grading
from cky_grader.classroom.submissions.students import Student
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
REPORTS = ["grades.csv", "leaderboard.csv", "canvas/cky.csv", "feedback/ann.html"]


def exported():
    """The scores for Canvas. Moodle's are the same, unless the students came from Canvas."""
    rows = table("canvas/cky.csv")[1:]
    moodle = {row["Full name"]: row["Grade"] for row in table("moodle/cky.csv")}
    assert moodle == {row["Student"]: row["cky"] for row in rows if not row["ID"]}
    return {row["Student"]: row["cky"] for row in rows}


def typed():
    rows = (row for row in table("marks.csv") if row["points"])
    return {(row["student"], row["question"]): (row["points"], row["comment"]) for row in rows}


def test_the_instructors_own_files_stay(course):
    own = [Path("out", f) for f in ("canvas/a.csv", "moodle/dep.csv", "written/a.html", "a.txt")]
    for path in own:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("mine")
    hand_in({"ann/x.ipynb": notebook(3, "")})
    assert course.grade() == course.grade()
    assert {path.read_text() for path in own} == {"mine"} and not Path("out/set-aside").exists()


@pytest.mark.parametrize("name", REPORTS)
def test_each_edit_of_a_report_is_set_aside(course, name):
    hand_in({"ann/x.ipynb": notebook(3, "")})
    course.grade()
    ours = Path("out", name).read_bytes()
    for edit in "12":
        Path("out", name).write_text(edit)
        assert f"{Path('out/set-aside', edit)}: {name}" in course.command().err
    assert [Path("out/set-aside", edit, name).read_text() for edit in "12"] == ["1", "2"]
    assert Path("out", name).read_bytes() == ours


def test_their_file_with_one_of_our_names_is_set_aside(course):
    Path("out/canvas").mkdir(parents=True)
    Path("out/canvas/cky.csv").write_text("mine")
    hand_in({"ann/x.ipynb": notebook(3, "")})
    course.grade()
    assert Path("out/set-aside/1/canvas/cky.csv").read_text() == "mine"


def test_a_report_that_no_longer_holds_goes_and_an_edited_one_is_kept(course):
    hand_in({"ann/x.ipynb": notebook(3, "")})
    course.grade()
    Path("out/moodle/cky.csv").write_text("edited")
    hand_in({"ann/x.ipynb": notebook(0, "", status="flagged")})
    course.grade()
    assert list(Path("out").rglob("cky.csv")) == [Path("out/set-aside/1/moodle/cky.csv")]


def test_a_late_download_keeps_everyone_else(course):
    course.grade(source=zipped({f"{s}/x.ipynb": notebook(3, s, metric=70) for s in ("ann", "bob")}))
    mark("ann", "why", points="2")
    late = zipped({"cy/x.ipynb": notebook(1, "", metric=80)})
    assert "2 student(s) are not in this download, and are kept" in course.command(source=late).err
    scores = {"ann": ("5", "graded"), "bob": ("3", TO_COME), "cy": ("1", "graded")}
    assert course.grade(source=late) == scores and len(course.seeds) == 3
    assert exported() == {"ann": "5", "cy": "1"}
    assert [row["student"] for row in table("leaderboard.csv")] == ["cy", "ann", "bob"]
    assert {path.stem for path in Path("out/feedback").iterdir()} == set(scores)
    assert "bob: not marked yet" in Path("out/written/cky.html").read_text()


def test_kept_students_are_regraded_when_the_checks_change(course):
    course.grade(source=zipped({"ann/x.ipynb": notebook(3, "")}))
    course.solution.fingerprint, course.bonus = "2", 1
    course.grade(source=zipped({"bob/x.ipynb": notebook(1, "")}))
    assert exported() == {"ann": "4", "bob": "2"}
    assert [row["file"] for row in table("grades.csv")] == ["ann/x.ipynb", "bob/x.ipynb"]


def test_a_download_of_another_assignment_replaces_nothing(course):
    course.grade(source=zipped({"ann/x.ipynb": notebook(3, ""), "bob/x.ipynb": "{"}))
    mark("bob", "total", points="6")
    files = {f"{name}/x.ipynb": notebook(1, "", "dep") for name in ("ann", "bob", "cy")}
    assert course.grade(source=zipped(files)) == {"ann": ("3", "graded"), "bob": ("6", "graded")}
    assert len(table("moodle/dep.csv")) == 3


def test_a_resubmission_counts_even_if_the_first_download_is_graded_again(course):
    hand_in({"ann/x.ipynb": notebook(7, "")})
    course.grade()
    late = zipped({"ann/y.ipynb": notebook(2, "")})
    assert "replaces their earlier copy: ann" in course.command(source=late).err
    assert "keep a later copy than the one in this download: ann" in course.command().err
    assert exported() == {"ann": "2"}
    assert len(list(Path("out/handed-in/ann").glob("*.txt"))) == 2
    shutil.rmtree("out/handed-in/ann")
    assert course.grade() == {"ann": ("7", "graded")}


def test_our_copies_are_no_notebooks_to_jupyter_and_a_changed_one_is_never_graded(course):
    hand_in({"ann/x.ipynb": notebook(3, "")})
    course.grade()
    assert [path.name for path in Path("out").rglob("*.ipynb")] == ["marking.ipynb"]
    [copy] = Path("out/handed-in/ann").glob("*.txt")
    copy.write_text(notebook(8, ""))
    assert "no longer what was handed in" in course.command().err
    copy.unlink()
    assert course.grade() == {"ann": ("3", "graded")} and copy.exists()


def test_a_resubmission_that_cannot_be_read_unsettles_the_score(course):
    hand_in({"ann/x.ipynb": notebook(7, "")})
    course.grade()
    assert course.grade(source=zipped({"ann/y.ipynb": "{"})) == {"ann": ("7", "several copies")}
    assert course.grade(source=zipped({"bob/y.ipynb": "{"}))["ann"] == ("7", "several copies")
    assert course.grade()["ann"] == ("7", "graded")


def test_a_wrong_copy_is_removed_by_leaving_it_out(course):
    hand_in({"ann/a.ipynb": notebook(7, ""), "ann/b.ipynb": notebook(2, "")})
    assert course.grade() == {"ann": ("7", "several copies")}
    Path("in/ann/a.ipynb").unlink()
    assert course.grade() == {"ann": ("2", "graded")}


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("handed-in/ann/record.json", "{", "Delete it"),
        ("handed-in/ann/record.json", '{"runs": [1]}', "Delete it"),
        ("class.json", json.dumps({"format": 3, "seed": 1, "receipt": {}}), "later version"),
    ],
)
def test_a_damaged_record_is_named(course, name, text, message):
    hand_in({"ann/x.ipynb": notebook()})
    course.grade()
    Path("out", name).write_text(text)
    status, _, err = course.command()
    assert status == 1 and message in err and Path(name).name in err


def test_a_second_run_is_refused_until_the_first_is_killed(course):
    hand_in({"ann/x.ipynb": notebook()})
    hold = "import filelock; (lock := filelock.FileLock('out/.lock')).acquire(); print(); input()"
    pipes = dict.fromkeys(["stdin", "stdout"], subprocess.PIPE)
    Path("out").mkdir()
    with subprocess.Popen([sys.executable, "-uc", hold], **pipes) as first:
        first.stdout.readline()
        status, _, err = course.command()
        first.kill()
    assert status == 1 and "another run of `grade` is using out" in err and not course.seeds
    assert course.grade() == {"ann": ("3", TO_COME)}


def test_a_run_holds_the_lock_while_it_grades(course, monkeypatch):
    hand_in({"ann/x.ipynb": notebook()})
    errors = []
    monkeypatch.setattr(grading, "check_ready", lambda *_: errors.append(course.command().err))
    course.grade()
    assert len(errors) == 1 and "another run" in errors[0]


@pytest.mark.parametrize(
    ("question", "column", "cell"),
    [
        ("code", "automatic", "5"),
        ("code", "automatic", "see me"),
        ("code", "max_points", "5"),
        ("why", "automatic", "0"),
        ("total", "automatic", "9,5"),
    ],
)
def test_a_mark_in_one_of_our_columns_is_refused_and_not_erased(course, question, column, cell):
    hand_in({"ann/x.ipynb": notebook()})
    course.grade()
    mark("ann", question, **{column: cell})
    before = Path("out/marks.csv").read_bytes()
    status, _, err = course.command()
    assert status == 1 and f"{cell!r} under `{column}` for ann, {question}" in err
    assert Path("out/marks.csv").read_bytes() == before
    mark("ann", question, **{column: ""})
    assert course.grade()["ann"][0] == "3"


@pytest.mark.parametrize(
    ("points", "cell"),
    [
        (3, "3.00"),
        (1.5, "1,5"),
        (1.5, "1.50E+00"),
        (2 / 3, "0.67"),
        (1.5, "01. Mai"),
        (1.5, "1-May"),
    ],
)
def test_a_spreadsheet_may_reformat_our_figures(course, points, cell):
    hand_in({"ann/x.ipynb": notebook(points)})
    before = course.grade()
    mark("ann", "code", automatic=cell)
    assert course.grade() == before


def test_a_sheet_from_before_the_automatic_marks_changed_is_no_slip(course):
    hand_in({"ann/x.ipynb": notebook()})
    course.grade()
    still_open = Path("out/marks.csv").read_bytes()
    course.solution.fingerprint, course.bonus = "2", 1
    course.grade()
    mark("ann", "code", automatic="3")  # the earlier mark, but typed
    assert course.command().status == 1
    Path("out/marks.csv").write_bytes(still_open)
    assert course.grade()["ann"][0] == "4"


def test_only_settled_scores_are_exported(course):
    files = {"done/x.ipynb": notebook(1, ""), "waits/x.ipynb": notebook()}
    files |= {"flag/x.ipynb": notebook(0, "", status="flagged"), "moved/x.ipynb": notebook()}
    hand_in(files | {"two/a.ipynb": notebook(1, ""), "two/b.ipynb": notebook(2, "")})
    course.grade()
    mark("moved", "why", points="2")
    hand_in({"moved/x.ipynb": notebook(text="New")})
    assert "4 score(s) are held back" in course.command().err
    assert exported() == {"done": "1"}
    mark("waits", "why", points="1")
    mark("flag", "code", points="0")
    mark("moved", "why", version="")
    mark("two", "total", points="2")
    assert "held back" not in course.command().err
    assert exported() == {"done": "1", "flag": "0", "moved": "5", "two": "2", "waits": "4"}


def test_a_doubtful_identifier_is_never_exported(course, monkeypatch):
    hand_in({"ann/x.ipynb": notebook(1, ""), "team/x.ipynb": notebook(2, "")})
    found = grading.find_submissions(Path("in"))
    found[Student("team", doubt="it is a team")] = found.pop(Student("team"))
    monkeypatch.setattr(grading, "find_submissions", lambda *_: found)
    for _ in ("in the download", "kept"):
        assert "team: it is a team" in course.command().err
        assert exported() == {"ann": "1"} and "it is a team" in table("grades.csv")[1]["notes"]
        found.pop(Student("team"), None)


OLD_DOWNLOAD = {
    "ann_11_901_x.ipynb": notebook(3),
    "anon_14_905_x.ipynb": notebook(6, "", metric=70),
    "bob_12_902_x.ipynb": notebook(5, ""),
    "bob_12_903_y.ipynb": notebook(1, ""),
    "cy_13_904_x.ipynb": "{",
}
LATE = {"di_LATE_15_906_x.ipynb": notebook(1, "")}


@pytest.fixture
def old_course(course):
    """What b74a2a7 wrote for OLD_DOWNLOAD and three typed marks. The checks have since changed."""
    shutil.copytree(Path(__file__).with_name("grades-format-1"), "out")
    course.solution.fingerprint, course.bonus = "2", 1
    return course


@pytest.mark.parametrize(("files", "bob"), [(OLD_DOWNLOAD | LATE, "6"), (LATE, "5")])
def test_a_folder_of_format_1_keeps_every_mark(old_course, files, bob):
    marks, seed = typed(), json.loads(Path("out/class.json").read_text())["seed"]
    Path("out/canvas/cky.csv").write_text("edited")
    for _ in range(2):
        grades = old_course.grade(source=zipped(files))
        assert typed() == marks and len(marks) == 3 and len(grades) == 5
        assert grades["bob (12)"] == (bob, "several copies")
        assert exported() == {"ann (11)": "5.5", "cy (13)": "7", "di (15)": "2"}
        assert [row["ID"] for row in table("canvas/cky.csv")[1:]] == ["11", "13", "15"]
    assert set(old_course.seeds) == {seed} and len(table("leaderboard.csv")) == 1
    assert "TA" in {row["marker"] for row in table("marks.csv")}
    assert len(list(Path("out/feedback").iterdir())) == 5
    assert Path("out/set-aside/1/canvas/cky.csv").read_text() == "edited"
    assert not Path("out/set-aside/2").exists()


def test_results_of_format_1_are_called_old_until_their_download_is_graded(old_course):
    assert "3 student(s) keep their old results" in old_course.command(source=zipped(LATE)).err
    assert "has not been regraded" in table("grades.csv")[0]["notes"]
    assert "old results" not in old_course.command(source=zipped(OLD_DOWNLOAD)).err


def test_a_mark_under_automatic_is_found_in_format_1(old_course):
    mark("bob (12)", "code", automatic="6")  # which is also what the regrade would give
    assert "'6' under `automatic` for bob" in old_course.command(source=zipped(OLD_DOWNLOAD)).err
    mark("bob (12)", "code", automatic="5.00")
    old_course.stop_after = 3
    assert old_course.command(source="in.zip").status == 130
    old_course.stop_after = -1
    assert old_course.grade(source="in.zip")["bob (12)"][0] == "6"


def test_a_lost_result_of_format_1_is_no_zero(old_course):
    shutil.rmtree("out/results")
    marks = typed()
    assert old_course.grade(source=zipped(LATE))["ann (11)"] == UNGRADED
    assert typed() == marks
