"""From a class's submissions to a folder of grades."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from pathlib import Path

from cky_course.files import InputError, write_texts
from cky_grader.cells import cells_in
from cky_grader.classroom import exports, marks, pages
from cky_grader.classroom.grades import Grade, class_grades
from cky_grader.classroom.leaderboard import leaderboard_table
from cky_grader.classroom.runs import class_seed, run_all
from cky_grader.classroom.submissions import File, find_submissions
from cky_grader.classroom.text import csv_text, file_name, utf8
from cky_grader.masters import Master, load_masters
from cky_grader.notebook import check_ready
from cky_grader.submission import recognise

SETTINGS = "class.json"
REMADE = ("feedback/*.html", "written/*.html", "canvas/*.csv", "moodle/*.csv")


def grade_class(
    source: Path, out: Path, solutions: Path, seed: int | None, sandbox: bool, jobs: int
) -> list[str]:
    """Write everything in `out`, and return a summary in lines."""
    _check_output(source, out)
    submissions = find_submissions(source)
    masters = load_masters(solutions)
    files = [file for own in submissions.values() for file in own]
    check_ready(_handed_in(files, masters), sandbox)
    marks.read_sheet(out / "marks.csv")  # a slip in it should not wait for the end of a long run
    out.mkdir(parents=True, exist_ok=True)
    seed = class_seed(out / SETTINGS, seed)
    runs = run_all(files, masters, out / "results", seed, sandbox, jobs)
    grades = class_grades(
        {student: [runs[file] for file in own] for student, own in submissions.items()},
        {name: master.max_points for name, master in masters.items()},
    )
    # Read again, since the instructor may have gone on marking meanwhile.
    sheet, unowned = marks.merge(marks.read_sheet(out / "marks.csv"), grades)
    _write(out, {"marks.csv": sheet, **dict(_reports(grades, masters))})
    # Last, as its top line takes a while the first time, and the grades need not wait for that.
    board = csv_text(leaderboard_table(grades, masters, out / "results"))
    write_texts({out / "leaderboard.csv": utf8(board)})
    summary = [f"{n:4}  {status}" for status, n in Counter(g.status for g in grades).most_common()]
    # It may be a bonus, or 75 for 7.5.
    if over := [g.student.name for g in grades if (g.total.given or 0) > g.total.max_points]:
        summary.append(f"The total is more than the maximum for {', '.join(over)}.")
    if unowned:
        summary.append(f"The last {unowned} row(s) of marks.csv match no submission, and are kept.")
    return [*summary, f"Grades are in {out / 'grades.csv'}. Type your marks in marks.csv there."]


def _handed_in(files: list[File], masters: dict[str, Master]) -> dict[str, Master]:
    names = set()
    for file in files:
        with suppress(InputError):  # the run will report it
            names.add(recognise(cells_in(file.read()), masters.values()).name)
    return {name: masters[name] for name in names}


def _check_output(source: Path, out: Path) -> None:
    if out.resolve().is_relative_to(source.resolve()):
        raise InputError(f"{out} is among the submissions. Name a folder outside {source}.")
    ours = (*REMADE, "grades.csv", "leaderboard.csv")
    if not (out / SETTINGS).exists() and any(any(out.glob(pattern)) for pattern in ours):
        raise InputError(f"{out} holds grades but no {SETTINGS}. Name a new folder.")


def _reports(grades: list[Grade], masters: dict[str, Master]) -> Iterator[tuple[str, str]]:
    yield "grades.csv", csv_text(exports.grades_table(grades))
    for student, own in groupby(grades, lambda grade: grade.student):
        yield f"feedback/{file_name(student.name)}.html", pages.feedback_page(list(own))
    for name, master in masters.items():
        # An empty cell could erase a grade in the LMS, so those without a score are left out.
        if scored := [g for g in grades if g.assignment == name and g.score is not None]:
            yield f"canvas/{name}.csv", csv_text(exports.canvas_table(scored))
            yield f"moodle/{name}.csv", csv_text(exports.moodle_table(scored))
            if master.written:
                yield f"written/{name}.html", pages.written_page(name, master.written, scored)


def _write(out: Path, texts: dict[str, str]) -> None:
    for name in texts:
        (out / name).parent.mkdir(exist_ok=True)
    write_texts({out / name: utf8(text) for name, text in texts.items()})
    # Matched by identity, because some file systems respell accented names.
    written = {(out / name).stat().st_ino for name in texts}
    for path in [path for pattern in REMADE for path in out.glob(pattern)]:
        if path.stat().st_ino not in written:
            path.unlink()
