"""What a solution notebook asks: its questions, their points, and the code that it gives."""

import ast
import hashlib
import json
import platform
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from cky_course.files import InputError, read_text
from cky_course.grading.cells import Cell, read_cells
from cky_course.grading.headings import question_titles, title_of
from cky_course.grading.questions import CHECKS, PACKAGE, exercise_folders
from cky_grader.notebook.points import with_points
from cky_grader.notebook.schemes import model_answer
from cky_grader.syllabus import Unit, read_units, unit_of

GRADER = Path(__file__).parents[1]
LIBRARIES = ("nltk", "numba", "numpy", "scikit-learn")


class Load(NamedTuple):
    """From a locked cell's `name = loader("corpus")`."""

    loader: str
    corpus: str


class Question(NamedTuple):
    id: str
    points: float
    answer: str  # the expression that the check is given, which is usually a function's name
    data: tuple[Load, ...]  # the check's other arguments


@dataclass(frozen=True)
class Solution:
    name: str
    path: Path
    fingerprint: str
    cells: list[Cell] = field(repr=False)
    given: list[Cell] = field(repr=False)  # the code that is neither an answer nor a check
    loads: dict[str, Load] = field(repr=False)  # by the variable that holds each
    questions: list[Question] = field(repr=False)
    written: dict[str, tuple[str, str, float]] = field(repr=False)  # prompt, model answer, points
    hidden: dict[str, str] = field(repr=False)  # exercise -> the source of its hidden cases
    is_set: bool | None = None  # for marks, says course.toml. None if there is no such file
    private: dict[Load, bytes] = field(default_factory=dict, repr=False)  # kept back, and pickled

    @property
    def title(self) -> str:
        """Such as "Exercise 4: build a CKY parser"."""
        return title_of(self.cells) or self.name

    @property
    def titles(self) -> dict[str, str]:
        """Such as "3. Score a tree", by the id of every question, in the notebook's order."""
        return question_titles(self.cells)

    @property
    def max_points(self) -> float:
        return sum(q.points for q in self.questions) + sum(w[2] for w in self.written.values())

    @property
    def corpora(self) -> list[str]:
        return sorted({load.corpus for question in self.questions for load in question.data})


def load_solutions(folder: Path) -> dict[str, Solution]:
    """With the points of course.toml, if this is the `solutions` of a course that has one."""
    folder, solutions = folder.absolute(), {}
    units = read_units(folder.parent) if folder.name == "solutions" else None
    for path in sorted(folder.resolve().glob("*.ipynb")):
        try:
            solutions[path.stem] = _solution(path, units)
        except (ValueError, SyntaxError, LookupError) as error:
            raise InputError(f"{path} cannot be a solution notebook: {error}") from None
    if not solutions:
        raise InputError(f"there are no solution notebooks in {folder}")
    return solutions


def released_solutions(near: Path) -> dict[str, Solution]:
    """The blank exercises, which have no hidden cases. A student's other notebooks may be there."""
    solutions: dict[str, Solution] = {}
    for folder in exercise_folders(near):
        for path in sorted(folder.glob("*.ipynb"), key=lambda path: path.stem):
            with suppress(ValueError, SyntaxError, LookupError):
                solutions.setdefault(path.stem, _solution(path))
    return solutions


def _solution(path: Path, units: list[Unit] | None = None) -> Solution:
    cells, is_set = read_cells(path), None if units is None else False
    own_points = {cell.id: cell.grading.get("points", 0) for cell in cells}
    if unit := unit_of(path, units):
        cells = with_points(cells, unit.points)
        is_set = bool(unit.exercise) and unit.released and unit.set
    questions, written = [], {}
    calls = dict(_calls(cells))
    for before, cell in zip([cells[0], *cells], cells):
        if cell.grading.get("grade") and cell.grading.get("solution"):
            points = float(cell.grading["points"])
            model = model_answer(cell.source, float(own_points[cell.id]), points)
            written[cell.id] = (before.source, model, points)
        elif cell.grading.get("grade"):
            questions.append(_question(cell, calls))
    exercises = sorted({question.id.partition("-")[0] for question in questions})
    files = {name: path.parent / "hidden" / f"{name}.py" for name in exercises}
    hidden = {name: read_text(file) for name, file in files.items() if file.exists()}
    checks = [folder / CHECKS for folder in exercise_folders(path.parent)]
    judges = [library_checksum(), *map(checksum, [path.parent / "hidden", *checks])]
    sources = [(cell.kind, cell.source, cell.id, cell.grading) for cell in cells]
    fingerprint = hashlib.sha256(json.dumps([sources, judges]).encode()).hexdigest()[:16]
    given = [
        cell
        for cell in cells
        if cell.kind == "code" and not (cell.grading.get("solution") or cell.grading.get("grade"))
    ]
    used = {load for question in questions for load in question.data}
    loads = {name: load for name, load in calls.items() if load in used}
    parts = cells, given, loads, questions, written, hidden
    return Solution(path.stem, path, fingerprint, *parts, is_set)


@cache
def library_checksum() -> list[str]:
    """The right answers come from our own code and data, and from the libraries under them."""
    packages = [checksum(GRADER), checksum(PACKAGE)]
    return [*packages, platform.python_version(), *map(version, LIBRARIES)]


def checksum(folder: Path) -> str:
    paths = sorted(path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    kept = [path for path in paths if not re.search(r"(^|/)(\.|__pycache__)", path.as_posix())]
    contents = (path.as_posix().encode() + (folder / path).read_bytes() for path in kept)
    return hashlib.sha256(b"\0".join(contents)).hexdigest()


def _question(cell: Cell, calls: dict[str, Load]) -> Question:
    for node in ast.walk(ast.parse(cell.source)):
        match node:
            case ast.Call(ast.Name("check"), [ast.Constant(cell.id), answer, *data]):
                if unknown := [name for name in map(ast.unparse, data) if name not in calls]:
                    raise InputError(f'no locked cell says `{unknown[0]} = loader("corpus")`')
                loads = tuple(calls[ast.unparse(name)] for name in data)
                return Question(cell.id, float(cell.grading["points"]), ast.unparse(answer), loads)
    raise InputError(f'the cell {cell.id} has no `check("{cell.id}", function)`')


def _calls(cells: list[Cell]) -> Iterator[tuple[str, Load]]:
    """Each `name = loader("corpus")` in a locked cell."""
    for cell in cells:
        if cell.kind == "code" and cell.grading.get("locked"):
            for node in ast.parse(cell.source).body:
                match node:
                    case ast.Assign(
                        [ast.Name(name)], ast.Call(ast.Name(loader), [ast.Constant(str(corpus))])
                    ):
                        yield name, Load(loader, corpus)
