"""Grading one notebook."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import closing
from pathlib import Path

from cky_course.corpora.cache import BUNDLED, missing_files
from cky_course.files import InputError
from cky_course.grading.cells import Cell, read_cells
from cky_course.grading.questions import use_checks
from cky_grader.notebook.solution import Question, Solution, load_solutions
from cky_grader.notebook.submission import is_blank, recognise
from cky_grader.notebook.written import written_answers
from cky_grader.release.colab import without_set_up
from cky_grader.results import Mark, Result
from cky_grader.run.causes import shown_passing
from cky_grader.run.execute import Execution
from cky_grader.run.pasted_data import pasted_data
from cky_grader.run.program import program_of
from cky_grader.run.runner import Runner
from cky_grader.run.scoring import corpora_for_worker, flagged
from cky_grader.sandbox.process import check_sandbox

__all__ = ["Solution", "check_ready", "grade_notebook", "load_solutions"]

MOST_NOTES = 20
BLANK = "The notebook is blank. Was it saved before it was downloaded?"


def check_ready(solutions: Mapping[str, Solution], sandbox: bool) -> None:
    """Raise InputError unless these assignments can be marked on this machine."""
    needed = {corpus for solution in solutions.values() for corpus in solution.corpora}
    if missing := sorted(filter(missing_files, needed)):
        raise InputError(
            f"the marks need {', '.join(missing)}, and are never computed on a substitute. "
            f"Run `cky-course data fetch {' '.join(missing)}` first."
        )
    if sandbox:
        check_sandbox()


def grade_notebook(
    path: Path,
    solutions: Mapping[str, Solution],
    seed: int = 0,
    sandbox: bool = True,
    *,
    practice: bool = False,
    report: Callable[[Result], None] | None = None,
) -> Result:
    """The marks, or the problem. With `practice`, the sample stands in for a missing corpus.

    `report` gets the marks so far: those of the quick questions, and then after each slow one.
    """
    name = ""
    try:
        cells = without_set_up(read_cells(path))
        solution = recognise(cells, solutions.values())
        name = solution.name
        use_checks(solution.path.parent)
        program = program_of(cells, solution)
        corpora = corpora_for_worker(solution, practice)
        with closing(
            Runner(program, corpora, sandbox, [solution.path.parent, path.parent])
        ) as runner:
            execution = Execution(program, runner, solution, seed, practice, shown_passing(cells))
            for result in _results(cells, solution, execution):
                if report:
                    report(result)
        return result
    except InputError as error:
        return Result(name, str(error))
    except Exception as error:  # one notebook must never stop a class, nor get a zero for our fault
        return Result(name, f"the grader failed on it ({type(error).__name__}: {error})")


def _results(cells: list[Cell], solution: Solution, execution: Execution) -> Iterator[Result]:
    written = written_answers(cells, solution)
    remarks = [BLANK] if is_blank(cells, solution) else []
    marks: dict[Question, Mark] = {}
    quick = [question for question in solution.questions if not question.data]
    slow = [question for question in solution.questions if question.data]
    on_treebanks = [q for q in slow if any(load.corpus not in BUNDLED for load in q.data)]
    if on_treebanks and (flag := pasted_data(cells, solution)):
        marks = {question: flagged(question, f"This answer {flag}.") for question in on_treebanks}
        remarks += [f"{question.id} {flag}." for question in on_treebanks]
    for questions in [quick, *([question] for question in slow if question not in marks)]:
        marks.update(zip(questions, execution.marks(questions)))
        in_order = [marks[question] for question in solution.questions if question in marks]
        doubts = [f"{mark.question}: {mark.doubt}" for mark in in_order if mark.doubt]
        notes = [*remarks, *doubts, *[*dict.fromkeys(execution.notes)][:MOST_NOTES]]
        yield Result(solution.name, "", in_order, written, notes)
