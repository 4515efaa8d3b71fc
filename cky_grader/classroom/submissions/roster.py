"""What each student has handed in so far, so that a download need not hold the whole class.

Each student has a folder, with their notebooks and a record. Deleting it removes the student.
"""

import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path

from cky_course.files import InputError, read_json, write_texts
from cky_course.grading.cells import Cell, read_cells
from cky_grader.classroom.runs import FORMAT, Run, result_from
from cky_grader.classroom.submissions.files import File
from cky_grader.classroom.submissions.students import Student
from cky_grader.classroom.text import file_name

HANDED_IN, RECORD = "handed-in", "record.json"


@dataclass
class Record:
    runs: list[Run] = field(default_factory=list)  # of the copies that count now
    replaced: list[str] = field(default_factory=list)  # the versions that later copies replaced


@dataclass
class Roster:
    path: Path
    records: dict[Student, Record] = field(default_factory=dict)

    @property
    def runs(self) -> dict[Student, list[Run]]:
        return {student: self.records[student].runs for student in sorted(self.records)}

    def notebook(self, student: Student, run: Run) -> File | None:
        """Our copy of the file, if we have one."""
        name = _place(student, run)
        return File(self.path, name) if (self.path / name).is_file() else None

    def cells(self, student: Student, run: Run) -> list[Cell]:
        try:
            return read_cells(self.path / _place(student, run))
        except InputError:  # its grade says so
            return []

    def notebooks(self) -> list[File]:
        """All our copies, which must still be what the students handed in."""
        copies = [(self.notebook(s, run), run) for s, runs in self.runs.items() for run in runs]
        for file, run in copies:
            if file and hashlib.sha256(file.read()).hexdigest() != run.version:
                raise InputError(
                    f"{self.path / file.name} is no longer what was handed in. Move it away, and "
                    "grade a download that has that student."
                )
        return [file for file, _ in copies if file]

    def is_frozen(self, student: Student, run: Run) -> bool:
        """Whether these marks must stay as they are, for want of a notebook to grade again."""
        return not run.result.problem and not self.notebook(student, run)

    def refresh(self, regraded: Iterable[Run]) -> None:
        """Take the new results of `notebooks`."""
        results = {run.file: run.result for run in regraded}
        for student, record in self.records.items():
            record.runs = [
                run._replace(result=results.get(_place(student, run), run.result))
                for run in record.runs
            ]

    def add(self, student: Student, download: Mapping[File, Run]) -> None:
        """The download's copies of an assignment take the place of the earlier ones."""
        record = self.records.pop(student, Record())  # the new key has the latest identifiers
        self.records[student] = record
        arrivals = [run._replace(late=student.late) for run in download.values()]
        # Grading the first download again must not undo a resubmission.
        renewed = {run.result.assignment for run in arrivals if run.version not in record.replaced}
        usable = [r for r in record.runs if not r.result.problem or self.notebook(student, r)]
        standing = {run.result.assignment for run in usable} - renewed - {""}
        kept = [run for run in record.runs if run.result.assignment in standing]
        if arrivals and not any(run.result.assignment for run in arrivals):
            kept = [run._replace(may_be_outdated=True) for run in kept]
        record.runs = kept + [run for run in arrivals if run.result.assignment not in standing]
        known = {*record.replaced, *(run.version for run in usable)}
        record.replaced = sorted(known - {run.version for run in record.runs})
        for file, run in download.items():
            if not self.notebook(student, run):
                self._keep(file, self.path / _place(student, run))

    def _keep(self, file: File, path: Path) -> None:
        try:
            data = file.read()
        except InputError:  # its run says so
            return
        if file.is_notebook():
            path.parent.mkdir(parents=True, exist_ok=True)
            write_texts({path: data})

    def save(self) -> None:
        for student, record in self.records.items():
            runs = [run._asdict() | {"result": asdict(run.result)} for run in record.runs]
            data = {"student": asdict(student), "runs": runs, "replaced": record.replaced}
            (folder := self.path / file_name(student.name)).mkdir(parents=True, exist_ok=True)
            write_texts({folder / RECORD: json.dumps({"format": FORMAT, **data})})


def read_roster(out: Path) -> Roster:
    roster = Roster(out / HANDED_IN)
    for path in roster.path.glob(f"*/{RECORD}"):
        try:
            data = read_json(path)
            runs = [Run(**run | {"result": result_from(run["result"])}) for run in data["runs"]]
            roster.records[Student(**data["student"])] = Record(runs, list(data["replaced"]))
        except (ValueError, KeyError, TypeError):
            raise InputError(
                f"{path} is damaged. Delete it, and grade a download that has that student."
            ) from None
    return roster


def _place(student: Student, run: Run) -> str:
    """As a notebook, Jupyter would fetch whatever it links to, and soon save over it."""
    return f"{file_name(student.name)}/{run.version[:12]}.txt"
