"""Marking in the widget, lateness and teams, with the stand-in grader of `classes`."""

import copy
import json
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import nbformat
import pytest

from cky_course.lab import course_folder
from cky_grader.classroom import grade as grading
from cky_grader.classroom import runs
from cky_grader.classroom.marking import claims
from cky_grader.classroom.marking.marks_csv import save_mark
from cky_grader.classroom.marking_widget import MarkingWidget
from cky_grader.classroom.text import csv_text
from cky_grader.results import Result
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


def give(widget, page, points, comment=""):
    save = {"shown": page["shown"], "points": points, "comment": comment}
    place = {"question": page["question"], "row": page["shown"]["id"], "step": "open"}
    return widget.answer({"save": save, **place})


def column(name):
    return {row["student"]: row[name] for row in table("grades.csv")}


@pytest.fixture
def widget(course):
    hand_in({f"{s}/x.ipynb": notebook(3, f"*{s[0]}*") for s in ("ann", "bob", "cy")})
    course.grade()
    return MarkingWidget("out")


def test_a_mark_is_saved_at_once_and_its_comment_is_offered_again(course, widget):
    page = widget.answer({})
    assert page["name"] == "ann" and "<em>a</em>" in page["html"]
    assert "Why?" in page["prompt"] and "The model answer" in page["model"]
    page = give(widget, page, "1.5", "=Say why")
    assert (page["name"], page["comments"]) == ("bob", [("=Say why", "1.5")])
    assert table("marks.csv")[0]["comment"] == "'=Say why"
    assert course.grade()["ann"] == ("4.5", "graded")


def test_hidden_names_are_not_sent(widget):
    assert not {"ann", "bob", "cy"} & set(json.dumps(widget.answer({"hidden": True})).split('"'))


@pytest.mark.parametrize("points", ["3", "-1", "nan", "two", "1%"])
def test_bad_points_change_nothing(widget, points):
    before = Path("out/marks.csv").read_bytes()
    assert points in give(widget, widget.answer({}), points)["problem"]
    assert Path("out/marks.csv").read_bytes() == before


def test_a_marker_is_told_if_the_row_changed(course, widget):
    mine, theirs = widget.answer({}), MarkingWidget("out").answer({})
    give(widget, theirs, "2", "Good")
    reply = give(widget, mine, "1")
    assert "to 2 (“Good”)" in reply["problem"] and course.grade()["ann"][0] == "5"
    mine["shown"] |= reply["theirs"]
    give(widget, mine, "1")
    assert course.grade()["ann"][0] == "4"


def test_markers_are_kept_apart_until_one_has_left(widget, monkeypatch):
    assert [widget.answer({"marker": name})["name"] for name in "ABA"] == ["ann", "bob", "ann"]
    monkeypatch.setattr(claims, "LIFETIME", 0)
    assert widget.answer({"marker": "C"})["name"] == "ann"
    Path("out", claims.FILE).write_text("[damaged")
    assert widget.answer({"marker": "D"})["name"] == "ann"


def test_comments_keep_their_order_in_a_new_session(widget):
    page = widget.answer({})
    for points, comment in ("1", "Rare"), ("2", "Common"), ("2", "Common"):
        page = give(widget, page, points, comment)
    again = MarkingWidget("out").answer({})
    assert page["comments"] == again["comments"] == [("Rare", "1"), ("Common", "2")]


def test_a_folder_of_format_2_opens(tmp_path):
    widget = MarkingWidget(
        shutil.copytree(Path(__file__).with_name("grades-format-2"), tmp_path / "g")
    )
    page = widget.answer({"question": 0})
    assert page["titles"][0] == "10. Report" and page["model"] and not page["scheme"]
    give(widget, page, "0.75")
    assert widget.answer({"row": page["shown"]["id"]})["shown"]["points"] == "0.75"


def left_open():
    """A spreadsheet that opens marks.csv now. Returns its Save, which can first type in a row."""
    rows = table("marks.csv")

    def save(student="", **cells):
        for row in rows:
            row |= cells if (row["student"], row["question"]) == (student, "why") else {}
        Path("out/marks.csv").write_text(csv_text([rows[0], *map(dict.values, rows)]), "utf-8")

    return save


def cells_of(student):
    row = next(r for r in table("marks.csv") if (r["student"], r["question"]) == (student, "why"))
    return row["points"], row["comment"], row["conflict"]


def test_a_marker_is_told_of_answers_to_other_questions(course, widget):
    assert widget.answer({})["to_mark"][0] == 3
    page = widget.answer({"question": 1})
    assert (page["to_mark"][1], sum(page["to_mark"]), page["marked"]) == (0, 3, 0)


def test_a_spreadsheet_that_was_left_open_loses_no_mark(course, widget):
    save = left_open()
    give(widget, give(widget, widget.answer({}), "1.5"), "2", "Good")
    save("cy", points="1")
    assert widget.answer({})["marked"] == 3
    course.grade()
    save("ann", comment="Say why")
    save("bob", points="2,00")
    assert [score for score, _ in course.grade().values()] == ["4.5", "5", "4"]
    assert (cells_of("ann"), cells_of("bob")) == (("1.5", "Say why", ""), ("2,00", "Good", ""))


def test_marks_for_work_that_came_after_the_spreadsheet_opened_are_kept(course, widget):
    save = left_open()
    hand_in({"al/x.ipynb": notebook(), "ann/x.ipynb": notebook(3, "New")})
    course.grade()
    widget = MarkingWidget("out")
    give(widget, give(widget, widget.answer({}), "1"), "2")
    save()
    grades = course.grade()
    assert (grades["al"], grades["ann"]) == (("4", "graded"), ("5", "graded"))


@pytest.mark.parametrize("cells, score", [({"points": ""}, "3"), ({"points": "2"}, "5")])
def test_a_fresh_spreadsheet_can_clear_or_change_a_mark(course, widget, cells, score):
    give(widget, widget.answer({}), "1")
    left_open()("ann", **cells)
    assert course.grade()["ann"][0] == course.grade()["ann"][0] == score
    assert cells_of("ann")[2] == ""


@pytest.mark.parametrize("in_notebook", [False, True])
def test_two_marks_for_one_answer_are_both_kept_until_one_is_chosen(course, widget, in_notebook):
    save = left_open()
    give(widget, widget.answer({}), "2", "Good")
    save("ann", points="1")
    assert "marked twice" in course.command().err
    assert (
        course.grade()["ann"] == ("4", "marked twice") and not Path("out/canvas/cky.csv").exists()
    )
    assert cells_of("ann") == ("1", "Good", "The marking notebook had saved 2 (“Good”).")
    if in_notebook:
        assert "saved 2" in (page := widget.answer({}))["conflict"]
        give(widget, page, "1")
    else:
        left_open()("ann", conflict="")
    assert course.grade()["ann"] == ("4", "graded")


def test_markers_and_a_run_of_grade_lose_nothing(course):
    hand_in({f"s{n}/x.ipynb": notebook(3, str(n)) for n in range(24)})
    course.grade()
    rows = [row for row in table("marks.csv") if row["question"] == "why"]
    with ThreadPoolExecutor(4) as pool:
        saves = [pool.submit(save_mark, Path("out/marks.csv"), row, "1", "") for row in rows]
        course.grade()
    assert not any(save.exception() for save in saves)
    assert set(course.grade().values()) == {("4", "graded")}


def test_a_save_keeps_the_instructors_columns_and_delimiter(widget):
    mark("cy", "why", delimiter=";", marker="Jo")
    give(widget, widget.answer({}), "1")
    rows = {r["student"]: r for r in table("marks.csv", ";") if r["question"] == "why"}
    assert (rows["ann"]["points"], rows["cy"]["marker"]) == ("1", "Jo")


def test_a_mark_belongs_to_the_work_that_was_shown(course, widget):
    page = widget.answer({})
    hand_in({"ann/x.ipynb": notebook(3, "New")})
    course.grade()
    give(widget, page, "1")
    assert course.grade()["ann"] == ("4", "changed since marked")
    page = widget.answer({"row": page["shown"]["id"]})
    assert page["is_stale"] and "New" in page["html"]
    give(widget, page, "1")
    assert course.grade()["ann"] == ("4", "graded")


def test_the_notebook_is_the_markers_and_lab_copies_nothing_beside_it(course, widget):
    nbformat.validate(nbformat.read("out/marking.ipynb", 4))
    Path("out/marking.ipynb").chmod(0o644)
    Path("out/marking.ipynb").write_text("run and saved")
    assert "cky-course lab out" in course.command().err
    assert Path("out/marking.ipynb").read_text() == "run and saved"
    course_folder(Path("out"))
    assert not Path("out/set-aside").exists() and not Path("out/notebooks").exists()


def test_quality_is_one_more_question_and_only_on_request(course):
    hand_in({"ann/x.ipynb": notebook(3, "")})
    assert course.grade()["ann"] == ("3", "graded")
    course.grade("--quality", 2)
    assert course.grade()["ann"] == ("3", TO_COME) and column("max_score") == {"ann": "12"}
    widget = MarkingWidget("out")
    give(widget, widget.answer({"question": 1}), "1.5")
    assert course.grade()["ann"] == ("4.5", "graded")


@pytest.mark.parametrize("typed", ["25", "25%", "25,0 %"])
def test_a_late_canvas_submission_and_its_penalty(course, typed):
    files = {"jo_LATE_12_9_x.ipynb": notebook(8, ""), "al_13_8_LATE_x.ipynb": notebook(8, "")}
    assert course.grade(source=zipped(files))["jo (12)"] == ("8", "graded")
    assert column("late") == {"al (13)": "", "jo (12)": "late"}
    mark("jo (12)", "penalty", points=typed)
    assert course.grade(source="in.zip")["jo (12)"] == ("6", "graded")
    assert [row["cky"] for row in table("canvas/cky.csv")] == ["10", "8"]
    assert [row["cky"] for row in table("canvas/cky-with-penalties.csv")] == ["10", "6"]
    assert "only if Canvas has no late policy" in course.command(source="in.zip").err
    assert column("penalty")["jo (12)"] == "25%"
    again = zipped({"jo_12_10_x.ipynb": notebook(7, "")})
    assert course.grade(source=again)["jo (12)"][1] == "changed since marked"


def test_moodles_worksheet_says_how_late_and_that_is_kept(course):
    Path("worksheet.csv").write_text(
        "Identifier,Full name,Status\nParticipant 8,Al,Submitted for grading\n"
        "Participant 7,Jo,Submitted for grading - 2 days 3 hours late - Graded\n"
    )
    for name in "Jo_7", "Al_8":
        files = {f"{name}_assignsubmission_file/x.ipynb": notebook(1, "")}
        course.command(source=zipped(files))
    assert column("late") == {"Al (8)": "", "Jo (7)": "2 days 3 hours late"}


def worksheet(maximum, name="worksheet.csv"):
    rows = [f'Participant {who},"{maximum}"\n' for who in ("7,Jo", "8,Al")]
    Path(name).write_text("Identifier,Full name,Maximum grade\n" + "".join(rows))


@pytest.mark.parametrize("maximum, score", [("100.00", "80"), ("5,00", "4"), ("10", "8")])
def test_moodle_gets_scores_out_of_its_own_maximum(course, maximum, score):
    worksheet(maximum)
    source = zipped({"Jo_7_assignsubmission_file/x.ipynb": notebook(8, "")})
    assert course.grade(source=source) == {"Jo (7)": ("8", "graded")}
    assert [row["Grade"] for row in table("moodle/cky.csv")] == [score]


@pytest.mark.parametrize(
    "maxima, total, cause",
    [([""], "", "not known"), (["100", "10"], "", "not known"), (["100"], "11", "skips a score")],
)
def test_a_score_that_moodle_might_not_take_is_held_back(course, maxima, total, cause):
    for place, maximum in enumerate(maxima):
        worksheet(maximum, f"{place}.csv")
    course.grade(source=zipped({"Jo_7_assignsubmission_file/x.ipynb": notebook(8, "")}))
    mark("Jo (7)", "total", points=total)
    assert cause in course.command(source="in.zip").err and cause in column("notes")["Jo (7)"]
    assert not Path("out/moodle/cky.csv").exists()


def teams(text):
    Path("out").mkdir(exist_ok=True)
    Path("out/teams.csv").write_text(text)


def test_each_member_gets_the_mark_even_if_the_team_is_named_after_marking(course):
    hand_in({"ann/x.ipynb": notebook(), "bob/x.ipynb": notebook(), "di/x.ipynb": notebook(1, "")})
    course.grade()
    mark("bob", "why", points="2")
    teams("team,student\nRed,ann\nRed,bob\nRed,cy\nBlue,ed\n")
    assert "1 team(s) in teams.csv: Blue" in course.command().err
    assert column("score") == {"ann": "5", "bob": "5", "cy": "5", "di": "1"}
    assert [row["SIS Login ID"] for row in table("canvas/cky.csv")[1:]] == [*column("score")]
    assert column("team")["cy"] == "Red" and Path("out/feedback/cy.html").exists()
    page = MarkingWidget("out").answer({})
    assert (page["position"], sum(page["to_mark"])) == ("1 of 2", 0)
    assert re.findall(r"<h3>(\w+):", Path("out/written/cky.html").read_text()) == ["bob", "di"]


def test_members_with_different_copies_are_held_back(course):
    hand_in({"ann/x.ipynb": notebook(3, ""), "bob/x.ipynb": notebook(5, "")})
    teams("team,student\nRed,ann\nRed,bob\n")
    assert set(course.grade().values()) == {("5", "several copies")}
    mark("ann", "total", points="4")
    assert set(course.grade().values()) == {("4", "graded")}


def test_a_moodle_team_is_exported_by_its_members_numbers_alone(course):
    worksheet("100.00")
    teams("team,student,moodle_id\nTeam 1,Al,8\nTeam 1,Jo,Participant 7\nTeam 1,Ed 55,\n")
    course.grade(source=zipped({"Team 1_55_assignsubmission_file/x.ipynb": notebook(2, "")}))
    assert [row["Identifier"][12:] for row in table("moodle/cky.csv")] == ["8", "7"]
    assert "no canvas_id or moodle_id" in column("notes")["Ed 55"]


def test_a_canvas_team_is_found_by_a_members_id(course):
    teams("team,student,canvas_id\nRed,Al,11\nRed,Jo,12\n")
    course.grade(source=zipped({"whoever_12_9_x.ipynb": notebook(2, "")}))
    rows = table("canvas/cky.csv")[1:]
    assert [(row["ID"], row["cky"]) for row in rows] == [("11", "2"), ("12", "2")]


@pytest.mark.parametrize(
    "text",
    ["team,student\nA,ann\nB,ann", "team,name\nA,ann", "team,student,canvas_id\nA,ann,x"],
)
def test_a_bad_list_of_teams_is_refused_before_any_grading(course, text):
    hand_in({"ann/x.ipynb": notebook()})
    teams(text)
    status, _, err = course.command()
    assert status == 1 and "teams.csv" in err and not course.seeds


def test_nobody_misses_an_exercise_that_was_not_set(course, monkeypatch):
    unset = copy.copy(course.solution)
    unset.is_set = False
    monkeypatch.setattr(
        grading, "load_solutions", lambda *_: {"cky": course.solution, "dep": unset}
    )
    hand_in({f"{s}/dep.ipynb": notebook(1, "", "dep") for s in ("ann", "bob")})
    hand_in({"ann/x.ipynb": notebook(3, ""), "cy/x.ipynb": notebook(3, "")})
    course.grade()
    monkeypatch.setattr(runs, "grade_notebook", lambda *_, **__: Result("dep", "it crashed"))
    hand_in({"cy/dep.ipynb": notebook(2, "", "dep")})
    assert course.grade() == {"ann": ("3", "graded"), "bob": UNGRADED, "cy": ("3", "graded")}
    assert [r["student"] for r in table("grades.csv") if r["assignment"] == "dep"] == ["ann", "bob"]
