"""What `grade` tells the instructor when it ends."""

import shlex
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping

from cky_grader.classroom.folder import Folder
from cky_grader.classroom.grades import CHANGED, NOT_REPRODUCED, Grade
from cky_grader.classroom.lms.exports import WITH_PENALTIES
from cky_grader.classroom.runs import Run
from cky_grader.classroom.submissions.roster import Roster
from cky_grader.classroom.submissions.students import Student
from cky_grader.classroom.text import number

Runs = Mapping[Student, list[Run]]
MOST_NAMED = 8


def about_grades(grades: list[Grade]) -> Iterator[str]:
    for status, count in Counter(grade.status for grade in grades).most_common():
        yield f"{count:4}  {status}"
    for doubt, names in _unreproduced(grades).items():
        yield f"Not reproduced, for {_some(names)}: {doubt}"
    if changed := [grade.student.name for grade in grades if CHANGED in grade.status]:
        yield (
            f"The work of {_some(changed)} has changed since it was marked. Check those marks, and "
            "empty their `version` cells in marks.csv."
        )
    if twice := [grade.student.name for grade in grades if grade.has_conflict]:
        yield (
            f"A spreadsheet and the marking notebook gave different marks to {_some(twice)}. In "
            "marks.csv, type the right one, and empty the `conflict` cell."
        )
    # It may be a bonus, or 75 for 7.5.
    if over := [g.student.name for g in grades if (g.total.given or 0) > g.total.max_points]:
        yield f"The total is more than the maximum for {', '.join(over)}."
    if late := [grade.student.name for grade in grades if grade.late]:
        penalised = sum(bool(grade.late and grade.penalty) for grade in grades)
        yield f"{len(late)} submission(s) were late: {_some(late)}. {penalised} have a penalty."
    yield from _about_exports([g for g in grades if g.can_be_exported and g.assignment])
    if held := [grade for grade in grades if grade.score is not None and not grade.can_be_exported]:
        yield f"{len(held)} score(s) are held back from the files in canvas/ and moodle/:"
        if unsettled := sum(not grade.is_settled for grade in held):
            yield f"{unsettled:4}  until the status is `graded`"
        for doubt in sorted({grade.doubt for grade in held} - {""}):
            names = [grade.student.name for grade in held if grade.doubt == doubt]
            yield f"{len(names):4}  {_some(names)}: {doubt}"


def _unreproduced(grades: list[Grade]) -> dict[str, list[str]]:
    names = defaultdict(list)
    for grade in grades:
        if NOT_REPRODUCED in grade.status:
            for doubt in {item.doubt for item in grade.questions if item.given is None} - {""}:
                names[doubt].append(grade.student.name)
    return names


def _about_exports(grades: list[Grade]) -> Iterator[str]:
    if penalised := [g.student.name for g in grades if g.penalty and not g.student.moodle_id]:
        yield (
            f"For Canvas, the scores of {_some(penalised)} are apart, in *{WITH_PENALTIES}.csv. "
            "Upload that only if Canvas has no late policy, which would take points off again."
        )
    if zeros := [g.student.name for g in grades if g.student.moodle_id and not g.score]:
        yield f"Moodle's newest code skips a score of 0. Enter it by hand for {', '.join(zeros)}."
    for_canvas = [g for g in grades if g.student.canvas_id or g.canvas_column]
    for name, first in sorted({g.assignment: g for g in for_canvas}.items()):
        if column := first.canvas_column:
            yield f"canvas/{name}.csv fills `{column.heading}`, out of {number(column.maximum)}."
        else:
            yield (
                f"canvas/{name}.csv is out of {number(first.total.max_points)}, and Canvas does "
                "not rescale. Save its gradebook export beside the download, and grade again, to "
                "have the scores scaled and the ids checked."
            )
    maxima = {
        (g.assignment, g.total.max_points, g.owner.moodle_maximum)
        for g in grades
        if not g.student.canvas_id
    }
    for name, ours, theirs in sorted(maxima):
        if not theirs:
            yield f"For Moodle's gradebook, the scores of {name} are out of {number(ours)}."
        elif theirs != ours:
            yield f"moodle/{name}.csv is scaled to its worksheet's maximum, {number(theirs)}."


def about_teams(teams: Iterable[str], grades: list[Grade]) -> Iterator[str]:
    if absent := sorted(set(teams) - {grade.team for grade in grades}):
        yield f"No submission matches {len(absent)} team(s) in teams.csv: {_some(absent)}."


def about_roster(before: Runs, download: Runs, roster: Roster) -> Iterator[str]:
    now = roster.runs
    changes = {
        "are not in this download, and are kept from earlier ones": [
            student for student in now if student not in download
        ],
        "have work in this download that replaces their earlier copy": [
            student for student in before if _versions(before[student]) - _versions(now[student])
        ],
        "keep a later copy than the one in this download": [
            s for s in download if _versions(download[s]) - _versions(now[s])
        ],
        "keep their old results, which cannot be regraded without their download": [
            student for student in now if any(roster.is_frozen(student, r) for r in now[student])
        ],
    }
    for change, students in changes.items():
        if students:
            yield f"{len(students)} student(s) {change}: {_some(s.name for s in students)}."


def about_folder(folder: Folder, unowned: int) -> Iterator[str]:
    if unowned:
        yield f"The last {unowned} row(s) of marks.csv match no submission, and are kept."
    if folder.moved:
        yield (
            f"{len(folder.moved)} file(s) that may hold your own work were in the way, and are "
            f"now in {folder.aside}: {_some(folder.moved)}."
        )
    for name, place in folder.data.items():
        yield f"The questions on {name} were also marked, and ranked, on the data in {place}."
    yield "See class.html for what the class found hard, and similar.html for answers that match."
    yield f"Grades are in {folder.path / 'grades.csv'}."
    command = shlex.join(["cky-course", "lab", str(folder.path)])
    yield f"To mark, type in marks.csv there, or run: {command}"


def _versions(runs: list[Run]) -> set[str]:
    return {run.version for run in runs if not run.result.problem}


def _some(names: Iterable[str]) -> str:
    listed = list(names)
    rest = f" and {len(listed) - MOST_NAMED} more" if len(listed) > MOST_NAMED else ""
    return ", ".join(listed[:MOST_NAMED]) + rest
