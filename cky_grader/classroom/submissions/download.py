"""Finding each student's files, in a folder or a zip, as an LMS or a person laid them out."""

from dataclasses import replace
from os.path import commonprefix
from pathlib import Path

from cky_course.files import InputError
from cky_grader.classroom.submissions.canvas import CanvasNames
from cky_grader.classroom.submissions.files import File, files_in, steps
from cky_grader.classroom.submissions.gradebook import Gradebook
from cky_grader.classroom.submissions.students import (
    ANONYMOUS,
    MOODLE,
    NO_PARTICIPANT,
    Student,
    is_from_lms,
    numbered,
    owner,
    read_participants,
)


def find_submissions(source: Path, canvas: CanvasNames | None = None) -> dict[Student, list[File]]:
    """Each student's notebooks or, if there are none, what they handed in instead.

    This download's names are added to those that `canvas` knows.
    """
    files = files_in(source)
    notebooks = set(filter(File.is_notebook, files))
    depth = _wrapping([file for file in files if _is_work(file, 0, notebooks)], source.is_file())
    tops = {file: steps(file.name)[depth] for file in files if _is_work(file, depth, notebooks)}
    if not notebooks & tops.keys():
        raise InputError(
            f"{source} holds no notebooks. Expected STUDENT/NOTEBOOK.ipynb, or an LMS download."
        )
    is_moodle = any(map(MOODLE.fullmatch, tops.values()))
    loose = [file for file in files if file not in tops] + tables_beside(source)
    canvas = canvas or CanvasNames(Gradebook())
    canvas.add(top for file, top in tops.items() if not _is_in_folder(file, depth))
    participants = read_participants(loose if is_moodle else [])
    has_notebook = {_anonymous_id(top) for file, top in tops.items() if file in notebooks} - {""}
    found: dict[Student, list[File]] = {}
    for file, top in tops.items():
        if file not in notebooks and _anonymous_id(top) in has_notebook:
            continue
        student = owner(top, _is_in_folder(file, depth), participants, canvas)
        if is_moodle and not is_from_lms(top):  # Moodle would read a number off the name's end
            student = replace(student, doubt=NO_PARTICIPANT)
        found.setdefault(student, []).extend([] if file.name.endswith("/") else [file])
    return {s: [f for f in found[s] if f in notebooks] or found[s] for s in sorted(found)}


def _is_work(file: File, depth: int, notebooks: set[File]) -> bool:
    """Whether it is some student's, as a wrapping folder, a README or a worksheet is not."""
    path = steps(file.name)[depth:]
    if not path:
        return False
    is_zip = path[0].lower().endswith(".zip")
    return file in notebooks or _is_in_folder(file, depth) or is_zip or is_from_lms(path[0])


def _is_in_folder(file: File, depth: int) -> bool:
    top, *below = steps(file.name)[depth:]
    return (bool(below) or file.name.endswith("/")) and not top.lower().endswith(".zip")


def _wrapping(files: list[File], is_zipped: bool) -> int:
    """How many folders hold the whole class, as one does when a person zips its folder."""
    paths = [steps(file.name) for file in files]
    shared = commonprefix([steps(file.name)[:-1] for file in files if not file.name.endswith("/")])
    if not shared or any(path[0] != shared[0] for path in paths) or is_from_lms(shared[0]):
        return 0
    names = {path[len(shared)] for path in paths if len(path) > len(shared)}
    from_lms = {_prefix(name) for name in names if is_from_lms(name)}
    if len(from_lms) > 1 and not any(map(is_from_lms, shared)):
        return len(shared)
    if not is_zipped or shared[0].lower().endswith(".zip"):
        return 0
    inside = [path[1] for path in paths if len(path) == 2 and path[1].endswith(".ipynb")]
    folders = {path[1] for path in paths if len(path) > 2 and path[-1].endswith(".ipynb")}
    return int(len(inside) != 1 or is_from_lms(inside[0]) or len(folders) > 1)


def _prefix(name: str) -> object:
    """Enough of an LMS's name to tell whether a folder holds several people's work."""
    return match.groups() if (match := MOODLE.fullmatch(name)) else numbered(name) or name


def tables_beside(source: Path) -> list[File]:
    folder = source.resolve().parent
    return [File(folder, path.name) for path in sorted(folder.glob("*.csv"))]


def _anonymous_id(name: str) -> str:
    return match["id"] if (match := ANONYMOUS.fullmatch(name)) else ""
