"""A class, with a stand-in for the grader: each "notebook" spells out its own result."""

import csv
import json
import zipfile
from pathlib import Path
from types import SimpleNamespace

from cky_grader.classroom import grade as grading
from cky_grader.classroom import runs
from cky_grader.results import Mark, Result, WrittenAnswer


def notebook(points=3, text="Because.", assignment="cky", status="partial", metric=None):
    return json.dumps([assignment, points, status, metric, text])


def table(name, delimiter=","):
    with Path("out", name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter=delimiter))


def hand_in(files):
    for name, text in files.items():
        Path("in", name).parent.mkdir(parents=True, exist_ok=True)
        Path("in", name).write_text(text)


def zipped(files):
    with zipfile.ZipFile("in.zip", "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return "in.zip"


def mark(student, question, delimiter=",", encoding="utf-8", **cells):
    """Type in marks.csv, and save it as a spreadsheet would."""
    rows = table("marks.csv")
    for row in rows:
        if (row["student"], row["question"]) == (student, question):
            row.update(cells)
        row["student"] = row["student"].lstrip("0'")
    with Path("out/marks.csv").open("w", encoding=encoding, newline="") as file:
        writer = csv.DictWriter(file, list(rows[0] | cells), delimiter=delimiter)
        writer.writeheader()
        writer.writerows(reversed(rows))


def stand_in_course(tmp_path, monkeypatch, run):
    def grade_notebook(path, solutions, seed, sandbox):
        if len(course.seeds) == course.stop_after:
            raise KeyboardInterrupt
        course.seeds.append(seed)
        try:
            assignment, points, status, metric, text = json.loads(path.read_text())
        except ValueError:
            return Result("", "not a notebook")
        marks = [Mark("code", points + course.bonus, 8, status, "<i>A hint</i>", metric)]
        return Result(assignment, "", marks, [WrittenAnswer("why", 2, text)], ["private"])

    def grade(*options, source="in"):
        status, _, err = course.command(*options, source=source)
        assert status == 0, err
        rows = table("grades.csv")
        return {r["student"]: (r["score"], r["status"]) for r in rows if r["assignment"] != "dep"}

    def command(*options, source="in"):
        return run("grade", source, "-o", "out", "--jobs", 1, *options)

    written = {"why": ("Why?", "The model answer", 2)}
    solution = SimpleNamespace(max_points=10, written=written, fingerprint="1", questions=[])
    solution.title, solution.titles = "Parsing", {"code": "1. Code", "why": "2. Why"}
    solution.is_set = None
    solution.private, solution.loads = {}, {}
    course = SimpleNamespace(
        grade=grade, command=command, solution=solution, seeds=[], stop_after=-1
    )
    course.bonus = 0  # stands for a change in the checks
    solution.cells = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(runs, "grade_notebook", grade_notebook)
    monkeypatch.setattr(grading, "load_solutions", lambda _: {"cky": solution, "dep": solution})
    monkeypatch.setattr(grading, "check_ready", lambda *_: None)
    return course


TO_COME, UNGRADED = "written marks to come", ("", "could not be graded")
