"""What a master notebook asks: its questions, their points, and the code that it gives."""

import ast
import hashlib
import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from cky_course.files import InputError, decode, read_text

LARGEST_NOTEBOOK = 50_000_000
HERE = Path(__file__).parent


class Cell(NamedTuple):
    kind: str
    source: str
    id: str  # nbgrader's if there is one; empty if an editor has stripped both
    grading: dict[str, Any]  # nbgrader's metadata, which counts only in a master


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
    packaged = HERE.parent / "course" / "exercises"
    return load_masters(packaged if packaged.is_dir() else HERE.parents[1] / "exercises")


def read_cells(path: Path) -> list[Cell]:
    if not path.is_file():
        raise InputError("there is no such file")
    with path.open("rb") as file:
        return cells_in(file.read(LARGEST_NOTEBOOK + 1))


def cells_in(data: bytes) -> list[Cell]:
    """More forgiving than nbformat: other editors write notebooks that it would reject."""
    if len(data) > LARGEST_NOTEBOOK:
        raise InputError("the file is over 50 MB. Clear its outputs, and save it again.")
    try:
        return [_cell(cell) for cell in json.loads(decode(data, "the file"))["cells"]]
    except InputError:
        cause = "it is not UTF-8 text"
    except json.JSONDecodeError as error:
        cause = f"bad JSON in line {error.lineno}" if data else "it is empty"
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        cause = "it has no proper list of cells"
    raise InputError(f"the file is damaged, or is not a Jupyter notebook ({cause})")


def _cell(cell: dict[str, Any]) -> Cell:
    grading = (cell.get("metadata") or {}).get("nbgrader") or {}
    # JSON can hold half a surrogate pair, which could not be written to any report.
    source = "".join(cell.get("source") or "").encode(errors="replace").decode()
    name = str(grading.get("grade_id") or cell.get("id") or "")
    return Cell(cell["cell_type"], source.replace("\r\n", "\n"), name, grading)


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
