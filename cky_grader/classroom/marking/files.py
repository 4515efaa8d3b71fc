"""The marking notebook, and what it shows. With these, a marker needs only the folder of grades."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import takewhile
from pathlib import Path
from typing import Any

from cky_course.files import write_text
from cky_course.grading.cells import Cell
from cky_course.lab import MARKING
from cky_grader.classroom.grades import PENALTY, QUALITY, TOTAL, Grade
from cky_grader.classroom.marking import marks_csv
from cky_grader.classroom.reports.pages import TEMPLATES
from cky_grader.classroom.reports.rendering import answer_html, markdown_html
from cky_grader.classroom.runs import FORMAT
from cky_grader.classroom.submissions.roster import Roster
from cky_grader.classroom.text import digest
from cky_grader.notebook.additions import origins
from cky_grader.notebook.schemes import scheme_of, without_scheme
from cky_grader.notebook.solution import Solution

INDEX = "marking/questions.json"
LONGEST_CODE = 100_000
INTRODUCTION = """# Marking

Run the cell below. Each mark is saved at once in `marks.csv`.
When you have finished, run `cky-course grade` again to update the grades."""
CELL = 'from cky_grader.classroom.marking_widget import MarkingWidget\n\nMarkingWidget(".")'
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
OF_EVERY_ASSIGNMENT = {
    QUALITY: ("Quality of the code", "Is it correct, efficient, readable and easy to extend?"),
    PENALTY: ("Penalty", "Type the percentage of the score to take off, such as 10."),
    TOTAL: ("Total", "Points here replace the sum of the questions. A penalty still applies."),
}
WORK: Any = TEMPLATES.get_template("work.html").module


def add_notebook(folder: Path) -> None:
    if not (path := folder / MARKING).exists():
        code: dict[str, Any] = {
            "cell_type": "code",
            "source": CELL,
            "execution_count": None,
            "outputs": [],
        }
        cells = [
            {"id": "introduction", "metadata": {}, "cell_type": "markdown", "source": INTRODUCTION},
            {"id": "widget", "metadata": {}, **code},
        ]
        about = {"metadata": {"kernelspec": KERNEL}, "nbformat": 4, "nbformat_minor": 5}
        write_text(path, json.dumps({"cells": cells, **about}, indent=1))


def reports(
    grades: list[Grade], solutions: Mapping[str, Solution], roster: Roster
) -> Iterator[tuple[str, str]]:
    """A file of HTML for each piece of work, and an index of the questions and their rows."""
    rows = defaultdict(list)
    works = {(grade.owner, grade.assignment): grade for grade in grades}
    for (student, assignment), grade in works.items():
        if assignment not in solutions:
            continue
        file = f"marking/{digest(student.name, assignment)}.json"
        cells = roster.cells(student, grade.run)
        yield (
            file,
            json.dumps({"format": FORMAT, "work": _work(grade, cells, solutions[assignment])}),
        )
        for item in marks_csv.items(grade):
            entry = {"id": marks_csv.row_id(student.name, assignment, item.question), "file": file}
            entry |= {"name": grade.team or student.name}
            is_open = item.question not in (PENALTY, TOTAL) and item.automatic is None
            is_late = item.question == PENALTY and grade.late
            needs_mark = is_open or item.is_flagged or item.doubt or is_late
            rows[assignment, item.question].append({**entry, "needs_mark": bool(needs_mark)})
    questions = [
        {**question, "rows": rows[name, question["id"]]}
        for name in sorted({name for name, _ in rows})
        for question in _questions(name, solutions[name])
        if (name, question["id"]) in rows
    ]
    yield INDEX, json.dumps({"format": FORMAT, "questions": questions})


def _questions(assignment: str, solution: Solution) -> Iterator[dict[str, Any]]:
    """Those that need a marker come first."""
    texts, schemes = {}, {}
    for name, (prompt, model, points) in solution.written.items():
        texts[name] = prompt, markdown_html(without_scheme(model))
        schemes[name] = [
            {"html": markdown_html(part.text), "points": part.points}
            for part in scheme_of(model, points)
        ]
    models = _code(solution.cells, solution)
    texts[QUALITY] = OF_EVERY_ASSIGNMENT[QUALITY][1], models[QUALITY]
    texts |= {q.id: (_prompt(q.id, solution), models[q.id]) for q in solution.questions}
    texts |= {name: (OF_EVERY_ASSIGNMENT[name][1], "") for name in (PENALTY, TOTAL)}
    titles = {name: title for name, (title, _) in OF_EVERY_ASSIGNMENT.items()} | solution.titles
    for name, (prompt, model) in texts.items():
        about = {"id": name, "assignment": assignment, "title": titles.get(name, name)}
        about |= {"exercise": solution.title}
        yield about | {
            "prompt": markdown_html(prompt),
            "model": model,
            "scheme": schemes.get(name, []),
        }


def _prompt(question: str, solution: Solution) -> str:
    before = list(takewhile(lambda cell: cell.id != question, solution.cells))
    return next((cell.source for cell in reversed(before) if cell.kind == "markdown"), "")


def _work(grade: Grade, cells: list[Cell], solution: Solution) -> dict[str, dict[str, str]]:
    """For each question, its row as of this version of the work, and what to show."""
    shown = _code(cells, solution) | {a.question: answer_html(a) for a in grade.run.result.written}
    for mark in grade.run.result.marks:
        shown[mark.question] = str(WORK.verdict(mark)) + shown.get(mark.question, "")
    shown[TOTAL] = shown[PENALTY] = str(WORK.summary(grade))
    work = {}
    for item in marks_csv.items(grade):
        row = marks_csv.row_for(grade, item)
        work[item.question] = {name: row[name] for name in ("version", "max_points")}
        work[item.question]["html"] = shown.get(item.question, "")
    return work


def _code(cells: list[Cell], solution: Solution) -> dict[str, str]:
    """The code that was written before each check, and under QUALITY all of it."""
    asked = {question.id for question in solution.questions}
    checks = [(place, cell.id) for place, cell in enumerate(solution.cells) if cell.id in asked]
    sources = defaultdict(list)
    latest = -1
    for cell, place in zip(cells, origins(cells, solution.cells)):
        latest = latest if place is None else place
        if cell.kind == "code" and (place is None or solution.cells[place].grading.get("solution")):
            sources[next((name for at, name in checks if at > latest), "")].append(cell.source)
            sources[QUALITY].append(cell.source)
    # A question with no cell of its own runs the answers to earlier ones.
    return {name: _listing(sources[name] or sources[QUALITY]) for name in [*asked, QUALITY]}


def _listing(sources: list[str]) -> str:
    code = "\n\n\n".join(sources)
    if len(code) > LONGEST_CODE:
        code = f"{code[:LONGEST_CODE]}\n(The rest is in the notebook.)"
    return str(WORK.listing(code))
