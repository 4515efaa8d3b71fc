"""Finding each student's files, in a folder or a zip, as an LMS or a person laid them out."""

import re
import zipfile
from dataclasses import dataclass, field
from pathlib import Path

from cky_course.files import InputError
from cky_grader.cells import LARGEST_NOTEBOOK

NOTEBOOK_START = re.compile(rb'\W*\{\s*"(cells|metadata|nbformat)"')
CANVAS = re.compile(r"(.+?)_(?:LATE_|late_)?(\d+)_\d+_.+")  # name, user id, file id, file name
MOODLE = re.compile(r"(.+?)_(\d+)_assignsubmission_.*")  # name, participant number


@dataclass(frozen=True, order=True)
class Student:
    name: str  # with the LMS's number, if there is one: two students can share a name
    canvas_id: str = field(default="", compare=False)
    moodle_id: str = field(default="", compare=False)
    doubt: str = field(default="", compare=False)  # why they cannot be put in the LMS files


@dataclass(frozen=True)
class File:
    source: Path | zipfile.ZipFile
    name: str  # within the source. As in a zip, a folder's name ends in a slash

    def read(self, most: int = LARGEST_NOTEBOOK + 1) -> bytes:
        """A zip is never unpacked, so that no name in it can choose where a file is written."""
        try:
            if isinstance(self.source, zipfile.ZipFile):
                with self.source.open(self.name) as member:
                    return member.read(most)
            path = self.source / self.name
            if path.is_symlink() or not path.is_file():
                raise InputError("it is a link, or not an ordinary file")
            with path.open("rb") as stream:
                return stream.read(most)
        except Exception as error:  # each kind of compression has its own error type
            raise InputError(f"the file cannot be read: {error}") from None

    def is_notebook(self) -> bool:
        """Browsers often save a notebook as .txt or .json."""
        try:
            return self.name.lower().endswith(".ipynb") or bool(NOTEBOOK_START.match(self.read(99)))
        except InputError:
            return False


def find_submissions(source: Path) -> dict[Student, list[File]]:
    """Each student's notebooks or, if there are none, what they handed in instead."""
    places = {file: _parts(file.name) for file in files_in(source)}
    notebooks = set(filter(File.is_notebook, places))
    skipped = int(source.is_file() and _is_wrapped(list(places.values())))
    found: dict[Student, list[File]] = {}
    for file, parts in places.items():
        if len(parts) > skipped and (owner := _owner(parts[skipped:], file, file in notebooks)):
            found.setdefault(owner, []).extend([] if file.name.endswith("/") else [file])
    if not any(file in notebooks for own in found.values() for file in own):
        raise InputError(
            f"{source} holds no notebooks. Expected STUDENT/NOTEBOOK.ipynb, or an LMS download."
        )
    return {s: [f for f in found[s] if f in notebooks] or found[s] for s in sorted(found)}


def files_in(source: Path) -> list[File]:
    """All that a folder or a zip holds, but for litter. Links are listed, not entered."""
    holder: Path | zipfile.ZipFile = source
    if source.is_dir():
        names = [p.relative_to(source).as_posix() + "/" * p.is_dir() for p in source.rglob("*")]
    else:
        try:  # it stays open, since each opening reads the whole table of contents
            names = (holder := zipfile.ZipFile(source)).namelist()
        except (zipfile.BadZipFile, NotImplementedError, UnicodeError):
            raise InputError(f"{source} is neither a folder nor a whole zip file") from None
    return [File(holder, name) for name in sorted(names) if _parts(name)]


def _parts(name: str) -> list[str]:
    """The steps of a path, or none for litter such as checkpoints."""
    parts = [part for part in re.split(r"[/\\]", name) if part not in ("", ".", "..")]
    is_litter = any(part.startswith(".") or part in ("__MACOSX", "__pycache__") for part in parts)
    return [] if is_litter else parts


def _is_wrapped(places: list[list[str]]) -> bool:
    """Whether one folder holds the whole class, as it does when a person zips that folder."""
    if len({parts[0] for parts in places}) != 1 or MOODLE.fullmatch(places[0][0]):
        return False
    if all(len(parts) == 1 for parts in places):  # a lone file
        return False
    inside = [parts[1] for parts in places if len(parts) == 2 and parts[1].endswith(".ipynb")]
    return len(inside) != 1 or any(form.fullmatch(inside[0]) for form in (CANVAS, MOODLE))


def _owner(parts: list[str], file: File, is_notebook: bool) -> Student | None:
    if match := MOODLE.fullmatch(parts[0]):
        return Student(f"{match[1]} ({match[2]})", moodle_id=match[2])
    if len(parts) > 1 or file.name.endswith("/"):
        return Student(parts[0])
    if match := CANVAS.fullmatch(parts[0]):
        return Student(f"{match[1]} ({match[2]})", canvas_id=match[2])
    return Student(Path(parts[0]).stem.removesuffix(".ipynb")) if is_notebook else None
