"""One grade for each student and assignment, from the automatic marks and the instructor's."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field

from cky_grader.classroom.runs import Run
from cky_grader.classroom.submissions.canvas import UNLISTED
from cky_grader.classroom.submissions.gradebook import Column, Gradebook
from cky_grader.classroom.submissions.students import Student, lateness_in
from cky_grader.classroom.text import digest, rounded
from cky_grader.results import Result

TOTAL = "total"  # stands for a question, so that the instructor can set a whole score
PENALTY, QUALITY = "penalty", "quality"  # so do these: a percentage, and a mark for all the code
GRADED, UNGRADED = "graded", "could not be graded"
NOT_REPRODUCED = "not reproduced"
CHANGED = "changed since marked"
NO_MAXIMUM = (
    "Moodle does not rescale scores, and its maximum is not known. Save one grading worksheet "
    "beside the download, of an assignment that is graded in points, and grade again"
)
NO_COLUMN = (
    "Canvas's gradebook export needs just one column, with its points, that has {} in its title. "
    "Unless this notebook was handed in by mistake, rename the assignment in Canvas, or the "
    "heading in the export, and grade again"
)
OVER_MAXIMUM = "Moodle skips a score over its maximum. Enter it in the gradebook, or lower it"


@dataclass
class Item:
    """Something that the instructor can give points for."""

    question: str
    max_points: float
    automatic: float | None
    version: str  # of the work, to tell whether it changed after it was marked
    answer: str | None = None  # of a written question
    is_flagged: bool = False
    doubt: str = ""  # why the automatic mark cannot be settled
    given: float | None = None
    comment: str = ""
    is_stale: bool = False

    @property
    def points(self) -> float | None:
        """As shown and as added up: to two decimals, but full marks are just the maximum."""
        exact = self.automatic if self.given is None else self.given
        return exact if exact in (None, self.max_points) else rounded(exact or 0)


@dataclass
class Grade:
    student: Student
    assignment: str
    run: Run
    total: Item
    questions: list[Item] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    has_copies: bool = False
    late: str = ""  # as the LMS put it: "late", or "2 days 3 hours late"
    penalty: float = 0  # per cent of the score
    penalty_comment: str = ""
    team: str = ""
    submitter: Student | None = None  # of a team's work
    has_conflict: bool = False  # between the marking notebook and a spreadsheet
    gradebook: Gradebook = field(default_factory=Gradebook, repr=False)  # Canvas's, if we have it

    @property
    def owner(self) -> Student:
        """Whose notebook this is. Its rows in marks.csv have this name."""
        return self.submitter or self.student

    @property
    def author(self) -> str:
        return self.team or self.student.name

    @property
    def score(self) -> float | None:
        full = self.score_before_penalty
        return None if full is None else rounded(full * (1 - self.penalty / 100))

    @property
    def score_before_penalty(self) -> float | None:
        if self.total.given is not None or self.run.result.problem:
            return None if self.total.given is None else rounded(self.total.given)
        return rounded(sum(item.points or 0 for item in self.questions))

    @property
    def status(self) -> str:
        if self.score is None:
            return UNGRADED
        still_open = self.questions if self.total.given is None else []
        concerns = {
            "written marks to come": any(item.points is None for item in still_open),
            "flagged": any(item.is_flagged and item.given is None for item in still_open),
            NOT_REPRODUCED: any(item.doubt and item.given is None for item in still_open),
            CHANGED: any(item.is_stale for item in [self.total, *still_open]),
            "marked twice": self.has_conflict,
            "several copies": self.has_copies and self.total.given is None,
        }
        return "; ".join(name for name, holds in concerns.items() if holds) or GRADED

    @property
    def is_settled(self) -> bool:
        return self.status == GRADED

    @property
    def canvas_column(self) -> Column | None:
        return self.gradebook.column_for(self.assignment)

    @property
    def doubt(self) -> str:
        """Why an LMS would not give this score to this student."""
        if self.student.doubt:
            return self.student.doubt
        if self.student.moodle_id:
            if not self.owner.moodle_maximum:
                return NO_MAXIMUM
            if (self.score or 0) > rounded(self.total.max_points):
                return OVER_MAXIMUM
        elif self.assignment and self.gradebook:
            if self.student.canvas_id and self.student.canvas_id not in self.gradebook.names:
                return UNLISTED
            if not self.canvas_column:
                return NO_COLUMN.format(self.assignment.removesuffix("-exercise"))
        return ""

    def score_out_of(self, maximum: float) -> float:
        """Neither LMS rescales: each takes a score to be out of its own maximum."""
        ours, score = rounded(self.total.max_points), self.score or 0
        return rounded(score * maximum / ours) if ours else score

    @property
    def can_be_exported(self) -> bool:
        """An LMS shows any score as final, and to whoever has the identifier."""
        return self.is_settled and not self.doubt


def class_grades(
    runs: Mapping[Student, list[Run]],
    maxima: Mapping[str, float],
    has_total: Callable[[Student, str], bool],
    not_set: Collection[str] = (),
) -> list[Grade]:
    """Everyone gets a grade for what the class was set, and whatever else they have a claim to."""
    everything = {run.result.assignment for own in runs.values() for run in own} - {""}
    handed_in = {student: _assignments(own, not_set) for student, own in runs.items()}
    counts = Counter(name for names in handed_in.values() for name in names if name not in not_set)
    # One student's wrong notebook must not leave all the others a missing assignment.
    expected = {name for name in counts if 2 * counts[name] > max(counts.values())}
    grades = []
    for student, own in runs.items():
        totalled = {name for name in everything if has_total(student, name)}
        names = (expected | handed_in[student] | totalled) or {""}
        grades += [grade_for(student, name, own, maxima.get(name, 0)) for name in sorted(names)]
    return grades


def _assignments(runs: list[Run], not_set: Collection[str]) -> set[str]:
    """Work that was not set is graded if it can be, and is not missed if it cannot."""
    results = [run.result for run in runs if run.result.assignment]
    return {r.assignment for r in results if not (r.problem and r.assignment in not_set)}


def grade_for(student: Student, assignment: str, runs: list[Run], max_points: float) -> Grade:
    """Of several copies the best counts: downloads do not keep the dates to tell the latest by."""
    copies = [run for run in runs if run.result.assignment == assignment]
    run = max(copies, key=merit) if copies else _missing(assignment, runs)
    notes = [*filter(None, [run.result.problem]), *run.result.notes]
    if copies:
        unused = (other for other in runs if other.result.assignment in ("", assignment))
        notes += [f"not used: {other.file}" for other in unused if other is not run]
    total = Item(TOTAL, max_points, None, run.version)
    has_copies = run.may_be_outdated or len({copy.version for copy in copies}) > 1
    late = run.late or lateness_in(run.file)
    return Grade(student, assignment, run, total, list(_items(run)), notes, has_copies, late)


def add_quality(grade: Grade, points: float) -> None:
    """One more question for the marker: how good all of the code is."""
    grade.total.max_points += points
    if marks := grade.run.result.marks:
        automatic = 0 if all(mark.status == "unanswered" for mark in marks) else None
        grade.questions.append(Item(QUALITY, points, automatic, grade.run.version))


def merit(run: Run) -> tuple[bool, float, int]:
    points = sum(mark.points for mark in run.result.marks)
    return not run.result.problem, points, sum(len(answer.text) for answer in run.result.written)


def _missing(assignment: str, runs: list[Run]) -> Run:
    reasons = [f"{run.file}: {run.result.problem or f'is {run.result.assignment}'}" for run in runs]
    problem = "; ".join(["no notebook for this assignment", *reasons])
    return Run("", "", Result(assignment, problem))


def _items(run: Run) -> Iterator[Item]:
    for mark in run.result.marks:
        is_flagged = mark.status == "flagged" and mark.max_points > 0
        doubt = mark.doubt if mark.max_points else ""
        # What fell short must not be rounded up to full marks.
        short = min(rounded(mark.points), max(0, rounded(mark.max_points - 0.01)))
        points = short if mark.points < mark.max_points - 1e-9 else mark.points
        yield Item(mark.question, mark.max_points, points, run.version, None, is_flagged, doubt)
    for answer in run.result.written:
        automatic = 0 if answer.is_empty or not answer.max_points else None
        # Outputs differ from run to run, so they stand for the answer only if it has no words.
        is_wordless = not answer.text and not answer.is_empty
        version = digest(answer.evidence, answer.elsewhere) if is_wordless else digest(answer.text)
        yield Item(answer.question, answer.max_points, automatic, version, answer.text)
