"""Bringing a folder of format 1 up to date. It had no roster, no notebooks and no receipt."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from cky_course.files import read_json
from cky_grader.classroom.folder import Folder
from cky_grader.classroom.grades import TOTAL
from cky_grader.classroom.marking.edits import Row
from cky_grader.classroom.marking.marks_csv import read_rows, row_id
from cky_grader.classroom.runs import FORMAT, Run, result_from
from cky_grader.classroom.submissions.canvas import CanvasNames
from cky_grader.classroom.submissions.files import steps
from cky_grader.classroom.submissions.gradebook import Gradebook
from cky_grader.classroom.submissions.roster import HANDED_IN, Record, Roster
from cky_grader.classroom.submissions.students import Student, numbered, owner
from cky_grader.classroom.text import file_name
from cky_grader.results import Result

LOST = "the earlier result is lost. Grade a download that has this student"
NO_NUMBER = "this folder did not keep the LMS's identifier. Grade a download that has this student"
UNKNOWN = ""  # as a checksum. The file may have been edited, so it will be set aside


def upgrade(folder: Folder) -> None:
    """grades.csv says who was graded, and the versions in marks.csv lead to their results."""
    sheet: dict[str, Row] = {row["id"]: row for row in read_rows(folder.path / "marks.csv", ["id"])}
    questions = {TOTAL, *(row.get("question", "") for row in sheet.values())}
    columns = "student", "assignment", "status", "file", "notes"
    roster, reports = Roster(folder.path / HANDED_IN), {"grades.csv", "leaderboard.csv"}
    for grade in read_rows(folder.path / "grades.csv", columns):
        name, assignment = grade["student"], grade["assignment"]
        ids = sorted(row_id(name, assignment, question) for question in questions)
        runs = _runs(grade, [sheet[key] for key in ids if key in sheet], folder.path / "results")
        roster.records.setdefault(_student(grade), Record()).runs.extend(runs)
        reports |= {f"feedback/{file_name(name)}.html", f"written/{assignment}.html"}
        reports |= {f"canvas/{assignment}.csv", f"moodle/{assignment}.csv"}
    roster.save()
    folder.format, folder.receipt = FORMAT, dict.fromkeys(sorted(reports), UNKNOWN)
    folder.save()


def _student(grade: Row) -> Student:
    """The identifiers are read afresh from the file's name: format 1 took wrong ones."""
    name = grade["student"]
    for file in [grade["file"]] if grade["file"] else re.findall(r"; (.+?): ", grade["notes"]):
        path = steps(file)
        for depth, step in enumerate(path, 1):
            student = owner(step, depth < len(path), {}, CanvasNames(Gradebook()))
            if name in (student.name, numbered(step)):
                return replace(student, name=name)
    return Student(name, doubt=NO_NUMBER if re.search(r" \(\d+\)$", name) else "")


def _runs(grade: Row, rows: list[Row], store: Path) -> Iterator[Run]:
    assignment = grade["assignment"]
    if not grade["file"]:
        yield Run("", "", Result(assignment, grade["notes"] or LOST))
        return
    # A row with points has the version that was marked, which may be an older one.
    rows = sorted(rows, key=lambda row: bool(row.get("points")))
    versions = [row["version"][1:] for row in rows if re.fullmatch(r"v\w+", row.get("version", ""))]
    stored = (path for version in versions for path in store.glob(f"{version}*.json"))
    try:
        path = next(stored)
        yield Run(grade["file"], path.stem, result_from(read_json(path)))
    except (StopIteration, ValueError, KeyError, TypeError):
        yield Run(grade["file"], "", Result(assignment, LOST))
    if "several copies" in grade["status"]:
        others = "; ".join(re.findall(r"not used: ([^;]+)", grade["notes"]))
        yield Run(others, "another", Result(assignment, LOST))
