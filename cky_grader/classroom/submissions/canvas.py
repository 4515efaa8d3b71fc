"""Reading the names that Canvas gives to files. A name that it could not have written has no id.

An assignment's file is NAME_[LATE_]USER_FILE_TITLE, and a quiz's is NAMEUSER_question_Q_FILE_TITLE.
NAME is in lower case, with no number between underscores. No two files have the same id, FILE.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from cky_grader.classroom.submissions.gradebook import Gradebook
from cky_grader.classroom.text import letters

ID = r"[1-9]\d*"
AFTER_NAME = re.compile(rf"_(?:LATE_|late_)?({ID})_(?:({ID})_.+|(?:link|text)\.html)")
QUIZ = re.compile(rf"([-\w]*?)({ID})_question_{ID}_({ID})_.+")

UNCLEAR = (
    "the file's name does not show which number, if any, is the Canvas id. Save Canvas's "
    "gradebook export beside the download, and grade again"
)
UNLISTED = (
    "Canvas's gradebook export has nobody with this name and id. Export it afresh, or list a team "
    "in teams.csv"
)


class Reading(NamedTuple):
    name: str
    user: str
    file: str | None


def readings(file_name: str) -> list[Reading]:
    """Each way in which Canvas could have come to write this: team_1_55_901_x has two."""
    if quiz := QUIZ.fullmatch(file_name):
        found = [Reading(*quiz.groups())]
    else:
        matches = (AFTER_NAME.fullmatch(file_name, at) for at in range(1, len(file_name)))
        found = [Reading(file_name[: m.start()], *m.groups()) for m in matches if m]
        found = [each for each in found if re.fullmatch(r"\w+(?<!_late)", each.name)]
    return [r for r in found if r.name == r.name.lower() and not re.search(r"_\d+_", r.name)]


class CanvasNames:
    """The names of a class's files, each of which is judged by the others and the gradebook."""

    def __init__(self, gradebook: Gradebook) -> None:
        self.gradebook = gradebook
        self.files: dict[str | None, set[str]] = defaultdict(set)  # by the file's id
        self.people: dict[str, set[str]] = defaultdict(set)  # by the user's id

    def add(self, file_names: Iterable[str]) -> None:
        for file_name in file_names:
            for reading in readings(file_name)[:1]:
                self.files[reading.file].add(file_name)
                self.people[reading.user].add(letters(reading.name))

    def identify(self, file_name: str) -> tuple[Reading | None, str]:
        """Whose it seems to be, if anyone's, and why that is in doubt, if it is."""
        found = readings(file_name)
        if self.gradebook:
            listed = [each for each in found if each.user in self.gradebook.names]
            if len(confirmed := list(filter(self._is_confirmed, listed))) == 1:
                return confirmed[0], ""
            # A team's file has the team's name and one member's id.
            return (
                listed[0] if len(listed) == 1 and self._is_unique(listed[0]) else None
            ), UNLISTED
        if not found or not self._is_unique(found[0]):
            return None, UNCLEAR
        is_clear = len(found) == 1 and len(self.people[found[0].user]) < 2
        return found[0], "" if is_clear else UNCLEAR

    def _is_unique(self, reading: Reading) -> bool:
        return not reading.file or len(self.files[reading.file]) < 2

    def _is_confirmed(self, reading: Reading) -> bool:
        """A quiz's files leave out all letters but a to z."""
        listed = letters(self.gradebook.names[reading.user]).lower()
        return letters(reading.name) in (listed, listed.encode("ascii", "ignore").decode())
