"""Making exercises/ from solutions/."""

import hashlib
import json
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from cky_course.files import InputError, read_text, write_text

STAMP = "cky_course_released"  # in a notebook's metadata: the fingerprint that it was released with
STEPS = (  # those of `nbgrader generate_assignment` that need no database or course folder
    "LockCells",
    "ClearSolutions",
    "ClearOutput",
    "ClearHiddenTests",
    "ClearMarkScheme",
    "ComputeChecksums",
    "CheckCellMetadata",
)


def release(course: Path) -> list[Path]:
    """Write every exercise, or none if that would destroy somebody's work."""
    solutions = solution_paths(course)
    texts = {course / "exercises" / path.name: exercise_text(path) for path in solutions}
    if worked_in := [str(path) for path in texts if path.exists() and _holds_work(path)]:
        raise InputError(
            f"{', '.join(worked_in)} changed after release, and may hold somebody's work. "
            "Nothing was written. Move or delete what changed, and run this again."
        )
    for path, text in texts.items():
        path.parent.mkdir(exist_ok=True)
        write_text(path, text)
    return list(texts)


def solution_paths(course: Path) -> list[Path]:
    if not (solutions := sorted((course / "solutions").glob("*.ipynb"))):
        raise InputError("there are no solutions/*.ipynb here. Run this at the top of a checkout.")
    return solutions


def exercise_text(solution: Path) -> str:
    """The notebook without answers, hidden tests or outputs."""
    try:
        from nbgrader import preprocessors
    except ImportError:
        raise InputError(
            "making exercises needs nbgrader. In your checkout, run this command through "
            '`python3 course.py`, or run `pip install ".[instructor]"` first.'
        ) from None
    text = read_text(solution)
    try:
        notebook = nbformat.reads(text, as_version=4)
        for step in STEPS:
            notebook, _ = getattr(preprocessors, step)().preprocess(notebook, {})
    except Exception as error:  # nbformat and nbgrader have no error type in common
        raise InputError(f"{solution} cannot be released: {error}") from None
    # Saved widgets would show the solution's results, and the rest varies between machines.
    kept = {"kernelspec": notebook.metadata.kernelspec} if "kernelspec" in notebook.metadata else {}
    notebook.metadata = nbformat.from_dict(kept | {STAMP: _fingerprint(notebook)})
    for cell in notebook.cells:
        cell.metadata.pop("execution", None)
    return nbformat.writes(notebook) + "\n"


def _fingerprint(notebook: NotebookNode) -> str:
    """Of what was typed. Running the cells, or adding empty ones, does not count as work."""
    sources = [cell.source for cell in notebook.cells if cell.source.strip()]
    return hashlib.sha256(json.dumps(sources).encode()).hexdigest()[:16]


def _holds_work(path: Path) -> bool:
    try:
        notebook = nbformat.reads(read_text(path), as_version=4)
        return notebook.metadata.get(STAMP) != _fingerprint(notebook)
    except Exception:  # a damaged file may still be worth rescuing
        return True
