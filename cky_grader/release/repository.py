"""A copy of the course that can be published: only what is listed here goes into it."""

import hashlib
import json
import re
from pathlib import Path

from cky_course.files import InputError, read_json, write_texts
from cky_course.grading.cells import read_cells
from cky_grader.release.colab import with_set_up
from cky_grader.release.exercises import exercise_text, index_text, solution_paths
from cky_grader.release.links import without_dead_links
from cky_grader.release.places import places_to_open
from cky_grader.release.references import warn_of_dropped_lessons
from cky_grader.syllabus import read_hub, read_units

FOLDERS = ("cky_course", "cky_grader", "notebooks", "exercises/checks", "binder")
FILES = (
    "course.py",
    "pyproject.toml",
    "hatch_build.py",
    "LICENSE",
    ".gitignore",
    "docs/students.md",
)
RECEIPT = ".cky-course-release.json"  # what was written, so that nothing else is ever replaced
FORMAT = 1
README = """# A course on syntactic parsing
{places}
Lessons are in `notebooks/`, and the graded notebooks in `exercises/`. To open them on your own
machine, with Python 3.11 or later (on Windows, write `py` for `python3`):

```sh
python3 course.py
```

Binder ends a session after about ten idle minutes and keeps nothing, so **download your notebook**
often. The last cell of each exercise shows your points so far, and how to hand it in.
[The students' guide](docs/students.md) says more.

The course is under the [MIT licence](LICENSE). The corpora that it downloads keep their own.
"""


def student_files(course: Path, repo: str | None = None) -> dict[str, bytes]:
    # Made afresh, because someone may have typed answers into exercises/.
    files = {f"exercises/{p.name}": exercise_text(p).encode() for p in solution_paths(course)}
    for folder in FOLDERS:
        files |= files_under(course, folder)
    files |= {name: (course / name).read_bytes() for name in FILES}
    files |= {name: text.encode() for name, text in index_text(course).items()}
    places = places_to_open(repo, read_hub(course)) if repo else ""
    files["README.md"] = README.format(places=places).encode()
    if repo:
        notebooks = [name for name in files if name.endswith(".ipynb")]
        files |= {name: with_set_up(files[name], repo) for name in notebooks}
    for name in withheld(course):
        del files[name]
    for name in _idle_checks(course, files):
        files.pop(name, None)
    return {name: without_dead_links(name, data, files) for name, data in files.items()}


def withheld(course: Path) -> list[str]:
    """The notebooks of units that course.toml does not list, or has not released."""
    if (units := read_units(course)) is None:
        return []
    released = [unit for unit in units if unit.released]
    given = {unit.lesson_file for unit in released if unit.lesson}
    given |= {unit.exercise_file for unit in released if unit.exercise}
    exercises = [path.stem for path in solution_paths(course)]
    known = {unit.name for unit in units} | {name.removesuffix("-exercise") for name in exercises}
    lessons = [  # any other notebook, such as the index, belongs to no unit
        name
        for name in files_under(course, "notebooks")
        if (stem := re.fullmatch(r"notebooks/([^/]+)\.ipynb", name))
        and (stem[1][0].isdigit() or stem[1] in known)
    ]
    return sorted({*lessons, *(f"exercises/{name}.ipynb" for name in exercises)} - given)


def _idle_checks(course: Path, files: dict[str, bytes]) -> list[str]:
    """The checks of withheld exercises would give them away. Those that others use must stay."""
    cells = [cell for path in solution_paths(course) for cell in read_cells(path)]
    modules = {cell.id.partition("-")[0] for cell in cells if cell.grading.get("grade")}
    users = b"\n".join(data for name, data in files.items() if name.startswith("exercises/"))
    use = r'(checks\.|from \.|from (checks|\.) import .*|"grade_id": "){}\b'
    idle = [name for name in modules if not re.search(use.format(re.escape(name)).encode(), users)]
    return [f"exercises/checks/{name}.py" for name in idle]


def files_under(course: Path, folder: str) -> dict[str, bytes]:
    """Without checkpoints and caches, or links, which could lead to a solution."""
    paths = {path.relative_to(course).as_posix(): path for path in (course / folder).rglob("*")}
    return {
        name: path.read_bytes()
        for name, path in sorted(paths.items())
        if path.is_file() and not path.is_symlink() and not re.search(r"/(\.|__pycache__)", name)
    }


def write_repository(course: Path, target: Path, repo: str | None = None) -> list[Path]:
    """Returns the files that are no longer released, but stay because someone changed them."""
    files, earlier = student_files(course, repo), _earlier_release(target)
    kept = []
    for name in sorted(files.keys() | earlier.keys()):
        path, harmless = target / name, (earlier.get(name), _checksum(files.get(name, b"")))
        if path.exists() and _checksum(path.read_bytes()) not in harmless:
            if name in files:
                raise InputError(f"{path} was changed by hand. Move it, and run this again.")
            kept.append(path)
    receipt = {"format": FORMAT, "files": {name: _checksum(data) for name, data in files.items()}}
    for name in files:
        (target / name).parent.mkdir(parents=True, exist_ok=True)
    files[RECEIPT] = json.dumps(receipt, indent=1).encode()
    write_texts({target / name: data for name, data in files.items()})
    for path in {target / name for name in earlier.keys() - files.keys()} - set(kept):
        path.unlink(missing_ok=True)
    for name in (name for name, data in files.items() if data.startswith(b"#!")):
        (target / name).chmod(0o755)
    warn_of_dropped_lessons(course)
    return kept


def _earlier_release(target: Path) -> dict[str, str]:
    if not (target / RECEIPT).exists():
        # Even a lone .git is refused: its history may hold the solutions.
        if target.exists() and any(target.iterdir()):
            raise InputError(f"{target} was not made by `release`. Name a new or empty folder.")
        return {}
    receipt = read_json(target / RECEIPT)
    if not isinstance(receipt, dict) or receipt.get("format") != FORMAT:
        raise InputError(f"{target / RECEIPT} is damaged, or from another version of cky-course")
    inside = target.resolve()
    files = receipt.get("files", {})
    return {name: files[name] for name in files if (inside / name).resolve().is_relative_to(inside)}


def _checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
