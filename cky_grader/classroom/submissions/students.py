"""Whose work a file is, by the name that an LMS gave it, and whether we can be sure."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from cky_grader.classroom.submissions.canvas import CanvasNames
from cky_grader.classroom.submissions.files import File, steps
from cky_grader.classroom.text import letters

CANVAS_REST = r"(?:\d+_.+|(?:link|text)\.html)"  # a file's id and name, or a link or typed text
# Whatever looks like a name of Canvas's. `CanvasNames` tells whether it is one.
CANVAS = re.compile(rf"(?P<name>.+?)_(?P<late>LATE_|late_)?(?P<id>\d+)_{CANVAS_REST}")
ANONYMOUS = re.compile(rf"(?P<late>LATE_|late_)?anon_(?P<id>[A-Za-z0-9]+)_{CANVAS_REST}")
MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_.*")
MOODLE_LATE = re.compile(r" - (\d[\w ]* late)\b")  # in a worksheet's Status

HIDDEN = "Canvas hid the name, and its gradebook takes no anonymous id. Use SpeedGrader"
UNCONFIRMED = (
    "Moodle numbers teams and people alike. Save the assignment's grading worksheet beside the "
    "download, just as Moodle wrote it, and grade again"
)
FOREIGN = (
    "the grading worksheet is not in English, and Moodle takes one only in the language that it is "
    "showing. Switch Moodle to English, download the worksheet again, and upload in English too"
)
NO_PARTICIPANT = "a team, or someone who is not in Moodle's grading worksheet"


class Listing(NamedTuple):
    """What Moodle's worksheets say of one participant."""

    late: str = ""
    maxima: frozenset[str] = frozenset()  # two worksheets may differ
    is_english: bool = True


Participants = dict[tuple[str, str], Listing]  # by number and name


@dataclass(frozen=True, order=True)
class Student:
    name: str  # with the LMS's number, if there is one: two students can share a name
    canvas_id: str = field(default="", compare=False)
    moodle_id: str = field(default="", compare=False)
    doubt: str = field(default="", compare=False)  # why they cannot be put in the LMS files
    late: str = field(default="", compare=False)  # in the latest download, if it is Moodle's
    moodle_maximum: float = field(default=0, compare=False)  # of the assignment there, if known


def is_from_lms(name: str) -> bool:
    return "_assignsubmission_" in name or any(form.fullmatch(name) for form in (CANVAS, ANONYMOUS))


def lateness_in(path: str) -> str:
    """Canvas says in a file's name that it was late, but not by how much."""
    matches = (form.fullmatch(step) for step in steps(path) for form in (CANVAS, ANONYMOUS))
    return "late" if any(match and match["late"] for match in matches) else ""


def owner(name: str, is_folder: bool, participants: Participants, canvas: CanvasNames) -> Student:
    """The student of a file or folder at the top of a download. Marks are kept under the name."""
    if match := MOODLE.fullmatch(name):
        return _from_moodle(match, participants)
    plain = name if is_folder else Path(name).stem.removesuffix(".ipynb")
    if ANONYMOUS.fullmatch(name):
        return Student(plain if is_folder else numbered(name) or plain, doubt=HIDDEN)
    if "_assignsubmission_" in name:  # Moodle's default team has no number
        return Student(plain, doubt=NO_PARTICIPANT)
    if is_folder or not CANVAS.fullmatch(name):
        return Student(plain)
    reading, doubt = canvas.identify(name)
    if not reading:  # all of the name, since any part of it may be what tells two people apart
        return Student(plain, doubt=doubt)
    is_id = not doubt or canvas.gradebook
    return Student(f"{reading.name} ({reading.user})", reading.user if is_id else "", doubt=doubt)


def numbered(name: str) -> str:
    """The start of a name like Canvas's, with its first number."""
    return f"{match['name']} ({match['id']})" if (match := CANVAS.fullmatch(name)) else ""


def _from_moodle(match: re.Match[str], participants: Participants) -> Student:
    """Moodle imports by the number alone, and a team's can be some other student's."""
    name, number = match.groups()
    key = number, letters(name)
    if participants and not any(listing.is_english for listing in participants.values()):
        return Student(f"{name} ({number})", doubt=FOREIGN)
    # A team is not listed itself, but its members are.
    listings = [participants[key]] if key in participants else participants.values()
    maxima = {maximum for listing in listings for maximum in listing.maxima}
    student = Student(f"{name} ({number})", moodle_maximum=_only_number(maxima))
    if name == "Participant" or key in participants:  # marked blind, or listed
        return replace(student, moodle_id=number, late=participants.get(key, Listing()).late)
    return replace(student, doubt=NO_PARTICIPANT if participants else UNCONFIRMED)


def _only_number(cells: set[str]) -> float:
    """0, unless there is just one, and it is a number: an assignment may have a scale instead."""
    is_clear = len(cells) == 1 and re.fullmatch(r"\d+([.,]0+)?", cell := min(cells))
    return float(cell.replace(",", ".")) if is_clear else 0


def read_participants(files: Iterable[File]) -> Participants:
    """Everyone in those of the files that are Moodle's worksheets, the English ones if any are."""
    found: Participants = {}
    foreign: Participants = {}
    for file in files:
        header, *rows = file.rows() or [[]]
        if "Identifier" not in header:
            # In any language, a row starts with the word for a participant, and a number.
            starts = [re.fullmatch(r"(\D+)(\d+)", row[0]) for row in rows]
            if len(header) > 5 and all(starts) and len({s[1] for s in starts if s}) == 1:
                foreign |= {(s[2], ""): Listing(is_english=False) for s in starts if s}
            continue
        for row in (dict(zip(header, cells)) for cells in rows):
            number = row.get("Identifier", "").removeprefix("Participant ")
            if number.isdigit():
                name = row.get("Full name") or "Participant"
                late = MOODLE_LATE.search(row.get("Status", ""))
                maximum = row.get("Maximum Grade") or row.get("Maximum grade", "")
                maxima = found.get((number, letters(name)), Listing()).maxima | {maximum}
                # Older versions give each member a folder, with the team's name in front.
                for each in name, row.get("Group", "") + name:
                    found[number, letters(each)] = Listing(late[1] if late else "", maxima)
    return found or foreign
