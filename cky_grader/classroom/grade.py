"""From a class's submissions to a folder of grades."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from cky_course.files import InputError, write_texts
from cky_course.grading.cells import cells_in
from cky_grader.classroom.folder import SETTINGS, Folder, open_folder
from cky_grader.classroom.grades import Grade, add_quality, class_grades
from cky_grader.classroom.lms import exports
from cky_grader.classroom.marking import files as marking_files
from cky_grader.classroom.marking import marks_csv
from cky_grader.classroom.reports import pages, summary
from cky_grader.classroom.reports.copying import copying_reports
from cky_grader.classroom.reports.feedback import feedback_page
from cky_grader.classroom.reports.leaderboard import leaderboard_table
from cky_grader.classroom.reports.orals import oral_pages, prepare_orals
from cky_grader.classroom.reports.overview import class_page
from cky_grader.classroom.runs import FORMAT, run_all
from cky_grader.classroom.submissions.canvas import CanvasNames
from cky_grader.classroom.submissions.download import find_submissions, tables_beside
from cky_grader.classroom.submissions.files import File
from cky_grader.classroom.submissions.gradebook import read_gradebook
from cky_grader.classroom.submissions.renaming import canvas_names, reconcile
from cky_grader.classroom.submissions.roster import HANDED_IN, Roster, read_roster
from cky_grader.classroom.submissions.teams import TEAMS, read_teams, share
from cky_grader.classroom.text import csv_text, file_name, utf8
from cky_grader.classroom.upgrade import upgrade
from cky_grader.notebook.solution import Solution, load_solutions
from cky_grader.notebook.submission import recognise
from cky_grader.run.grade import check_ready
from cky_grader.run.private_data import check_private_data, with_private_data

FROZEN = "an old result: the notebook was not kept, so it has not been regraded"


def grade_class(
    source: Path,
    out: Path,
    solutions_folder: Path,
    seed: int | None,
    sandbox: bool,
    jobs: int | str,
    quality: float | None = None,
    data: Iterable[tuple[str, str]] = (),
    orals: bool = False,
) -> list[str]:
    """Write everything in `out`, and return a summary in lines.

    `data` pairs the name of a corpus with a folder of private test data, or with "" for none.
    """
    _check_places(source, out)
    find_submissions(source)  # a wrong download should leave no folder behind
    solutions = load_solutions(solutions_folder)
    with open_folder(out) as folder:
        with marks_csv.locked(out / "marks.csv"):
            sheet = marks_csv.read_sheet(out / "marks.csv")
        if folder.format < FORMAT:
            upgrade(folder)
        folder.use_data(data)
        solutions = with_private_data(solutions, {name: Path(x) for name, x in folder.data.items()})
        roster = read_roster(out)
        folder.gradebook = read_gradebook(tables_beside(source)) or folder.gradebook
        canvas = CanvasNames(folder.gradebook)
        canvas.add(name for pair in roster.runs.items() for name in canvas_names(*pair))
        submissions = reconcile(roster, find_submissions(source, canvas), canvas)
        teams = read_teams(out / TEAMS)
        before = roster.runs
        earlier = _grades(roster, solutions, sheet, folder.quality)
        marks_csv.check_our_cells(sheet, earlier)  # a slip should not wait for a long run
        kept = roster.notebooks()
        files = [*kept, *(file for own in submissions.values() for file in own)]
        handed_in = _handed_in(files, solutions)
        local_jobs = jobs if isinstance(jobs, int) else int(orals)  # orals never use a cluster
        check_ready(handed_in, sandbox and local_jobs > 0)  # a cluster has its own
        check_private_data(handed_in.values(), out / "results")
        folder.seed = folder.seed if seed is None else seed
        folder.quality = folder.quality if quality is None else quality
        folder.save()

        runs = run_all(files, solutions, out / "results", folder.seed, sandbox, jobs)
        roster.refresh(runs[file] for file in kept)
        for student, own in submissions.items():
            roster.add(student, {file: runs[file] for file in own})

        with marks_csv.locked(out / "marks.csv"):
            # Read again, since the instructor may have gone on marking meanwhile.
            sheet = marks_csv.read_sheet(out / "marks.csv")
            grades = _grades(roster, solutions, sheet, folder.quality)
            marks_csv.check_our_cells(sheet, [*grades, *earlier])
            text, unowned = marks_csv.merge(sheet, grades)
            write_texts({out / "marks.csv": utf8(text)})
        roster.save()
        grades = [replace(grade, gradebook=folder.gradebook) for grade in share(grades, teams)]
        trouble = prepare_orals(folder, solutions, roster, sandbox, local_jobs) if orals else []
        _publish(folder, grades, solutions, roster, orals)
    download = {student: [runs[file] for file in own] for student, own in submissions.items()}
    return [
        *summary.about_grades(grades),
        *summary.about_teams(teams, grades),
        *summary.about_roster(before, download, roster),
        *summary.about_folder(folder, unowned),
        *trouble,
    ]


def _check_places(source: Path, out: Path) -> None:
    if out.resolve().is_relative_to(source.resolve()):
        raise InputError(f"{out} is among the submissions. Name a folder outside {source}.")
    if source.resolve().is_relative_to((out / HANDED_IN).resolve()):
        raise InputError(f"`grade` keeps its own copies in {out / HANDED_IN}. Name a download.")
    if (out / "grades.csv").exists() and not (out / SETTINGS).exists():
        raise InputError(f"{out} holds grades but no {SETTINGS}. Name a new folder.")


def _handed_in(files: list[File], solutions: dict[str, Solution]) -> dict[str, Solution]:
    names = set()
    for file in files:
        with suppress(InputError):  # the run will report it
            names.add(recognise(cells_in(file.read()), solutions.values()).name)
    return {name: solutions[name] for name in names}


def _grades(
    roster: Roster, solutions: dict[str, Solution], sheet: marks_csv.Sheet, quality: float
) -> list[Grade]:
    maxima = {name: solution.max_points for name, solution in solutions.items()}
    not_set = [name for name, solution in solutions.items() if solution.is_set is False]
    grades = class_grades(roster.runs, maxima, sheet.has_total, not_set)
    for grade in grades:
        if quality and grade.assignment:
            add_quality(grade, quality)
        if roster.is_frozen(grade.student, grade.run):
            grade.notes.append(FROZEN)
    return grades


def _publish(
    folder: Folder, grades: list[Grade], solutions: dict[str, Solution], roster: Roster, orals: bool
) -> None:
    reports = dict(_reports(grades, solutions))
    reports.update(marking_files.reports(grades, solutions, roster))
    reports.update(copying_reports(grades, solutions, roster))
    reports.update(oral_pages(folder, grades, solutions, orals))
    marking_files.add_notebook(folder.path)
    folder.withdraw_all_but(reports)
    folder.write(reports)
    # Last, as a top line takes a while the first time, and the grades need not wait for that.
    board = leaderboard_table(grades, solutions, folder.path / "results")
    folder.write({"leaderboard.csv": csv_text(board)})


def _reports(grades: list[Grade], solutions: dict[str, Solution]) -> Iterator[tuple[str, str]]:
    yield "grades.csv", csv_text(exports.grades_table(grades))
    yield "class.html", class_page(grades, solutions)
    for student, own in groupby(grades, lambda grade: grade.student):
        yield f"feedback/{file_name(student.name)}.html", feedback_page(list(own), solutions)
    for name, solution in solutions.items():
        scored = [grade for grade in grades if grade.assignment == name and grade.score is not None]
        if scored and solution.written:
            yield f"written/{name}.html", pages.written_page(solution, scored)
        # An empty cell could erase a grade in the LMS, so the other students get no row at all.
        if final := [grade for grade in scored if grade.can_be_exported]:
            yield f"moodle/{name}.csv", csv_text(exports.moodle_table(final))
        # Canvas applies its own late policy to its imports, and we cannot see if it has one.
        for suffix, is_penalised in ("", False), (exports.WITH_PENALTIES, True):
            if part := [grade for grade in final if bool(grade.penalty) == is_penalised]:
                yield f"canvas/{name}{suffix}.csv", csv_text(exports.canvas_table(part))
