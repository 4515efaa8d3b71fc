"""What a master notebook asks: its questions, their points, and the code that it gives."""

import ast
import hashlib
import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from cky_course.files import InputError, read_text
from cky_course.grading.questions import exercise_folders
from cky_grader.cells import Cell, read_cells

HERE = Path(__file__).parent


class Question(NamedTuple):
    id: str
    points: float
    answer: str  # the expression that the check is given, which is usually a function's name
    data: tuple[tuple[str, str], ...]  # the check's other arguments, as (loader, corpus)


@dataclass(frozen=True)
class Master:
    name: str
    path: Path
    fingerprint: str
    cells: list[Cell] = field(repr=False)
    questions: list[Question] = field(repr=False)
    written: dict[str, tuple[str, str, float]] = field(repr=False)  # prompt, model answer, points
    hidden: dict[str, str] = field(repr=False)  # exercise -> the source of its hidden cases

    @property
    def max_points(self) -> float:
        return sum(q.points for q in self.questions) + sum(w[2] for w in self.written.values())

    @property
    def corpora(self) -> list[str]:
        return sorted({corpus for question in self.questions for _, corpus in question.data})


def load_masters(folder: Path) -> dict[str, Master]:
    masters = {}
    for path in sorted(folder.resolve().glob("*.ipynb")):
        try:
            masters[path.stem] = _master(path)
        except (ValueError, SyntaxError, LookupError) as error:
            raise InputError(f"{path} cannot be a master notebook: {error}") from None
    if not masters:
        raise InputError(f"there are no master notebooks in {folder}")
    return masters


def released_masters() -> dict[str, Master]:
    """The blank exercises, from the wheel or the checkout. They have no hidden cases."""
    return load_masters(exercise_folders(Path())[0])


def _master(path: Path) -> Master:
    cells = read_cells(path)
    questions, written = [], {}
    for before, cell in zip([cells[0], *cells], cells):
        if cell.grading.get("grade") and cell.grading.get("solution"):
            written[cell.id] = (before.source, cell.source, float(cell.grading["points"]))
        elif cell.grading.get("grade"):
            questions.append(_question(cell, cells))
    exercises = sorted({question.id.partition("-")[0] for question in questions})
    files = {name: path.parent / "hidden" / f"{name}.py" for name in exercises}
    hidden = {name: read_text(file) for name, file in files.items() if file.exists()}
    judges = [*sorted(HERE.glob("*.py")), *(HERE / "questions" / f"{e}.py" for e in exercises)]
    content = json.dumps([cells, hidden, [read_text(file) for file in judges if file.exists()]])
    fingerprint = hashlib.sha256(content.encode()).hexdigest()[:16]
    return Master(path.stem, path, fingerprint, cells, questions, written, hidden)


def _question(cell: Cell, cells: list[Cell]) -> Question:
    for node in ast.walk(ast.parse(cell.source)):
        match node:
            case ast.Call(ast.Name("check"), [ast.Constant(cell.id), answer, *data]):
                loads = tuple(_load(ast.unparse(name), cells) for name in data)
                return Question(cell.id, float(cell.grading["points"]), ast.unparse(answer), loads)
    raise InputError(f'the cell {cell.id} has no `check("{cell.id}", function)`')


def _load(name: str, cells: list[Cell]) -> tuple[str, str]:
    """The loader and corpus in the locked cell that says `name = loader("corpus")`."""
    for cell in cells:
        if cell.kind == "code" and cell.grading.get("locked"):
            for node in ast.parse(cell.source).body:
                match node:
                    case ast.Assign(
                        [ast.Name(target)], ast.Call(ast.Name(loader), [ast.Constant(str(corpus))])
                    ) if target == name:
                        return loader, corpus
    raise InputError(f'no locked cell says `{name} = loader("corpus")`')
