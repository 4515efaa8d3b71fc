"""Grading one notebook."""

from collections.abc import Mapping
from contextlib import closing
from pathlib import Path

from cky_course.corpora.cache import missing_files
from cky_course.files import InputError
from cky_course.grading.calling import Outcome
from cky_course.grading.cases import Case
from cky_course.grading.questions import references_for, use_checks
from cky_grader.cells import Cell, read_cells
from cky_grader.marking import hidden_cases, mark, public_cases
from cky_grader.masters import Master, Question, load_masters
from cky_grader.rebuild import rebuild
from cky_grader.results import Result
from cky_grader.runner import Runner
from cky_grader.sandbox import check_sandbox
from cky_grader.submission import recognise, written_answers

__all__ = ["Master", "check_ready", "grade_notebook", "load_masters"]


def check_ready(masters: Mapping[str, Master], sandbox: bool) -> None:
    """Raise InputError unless these assignments can be marked on this machine."""
    needed = {corpus for master in masters.values() for corpus in master.corpora}
    if missing := sorted(filter(missing_files, needed)):
        raise InputError(
            f"the marks need {', '.join(missing)}, and are never computed on a substitute. "
            f"Run `cky-course data fetch {' '.join(missing)}` first."
        )
    if sandbox:
        check_sandbox()


def grade_notebook(
    path: Path,
    masters: Mapping[str, Master],
    seed: int = 0,
    sandbox: bool = True,
    *,
    practice: bool = False,
) -> Result:
    """The marks, or the problem. With `practice`, the sample stands in for a missing corpus."""
    name = ""
    try:
        cells = read_cells(path)
        master = recognise(cells, masters.values())
        name = master.name
        use_checks(master.path.parent)
        references = sorted({r for q in master.questions for r in references_for(q.id)})
        with closing(Runner(sandbox, [master.path.parent, path.parent], references)) as runner:
            return _grade(cells, master, runner, seed, practice)
    except InputError as error:
        return Result(name, str(error))
    except Exception as error:  # one notebook must never stop a class, nor get a zero for our fault
        return Result(name, f"the grader failed on it ({type(error).__name__}: {error})")


def _grade(cells: list[Cell], master: Master, runner: Runner, seed: int, practice: bool) -> Result:
    program = rebuild(cells, master)
    code = {q: program.needed_for(q) for q in master.questions}
    # Every public case runs before any hidden one, so nothing that is shown can have seen those.
    public = {q: public_cases(q, practice) for q in master.questions}
    outcomes = {q: _run(runner, code[q], q, public[q]) for q in master.questions}
    errors = {s: f"`{s.splitlines()[0][:60]}` {error}." for s, error in runner.errors.items()}
    marks = []
    for q in master.questions:
        exercise = q.id.partition("-")[0]
        file = str(master.path.parent / "hidden" / f"{exercise}.py")
        hidden = hidden_cases(q.id, master.hidden.get(exercise, ""), seed, file)
        if hidden and len(outcomes[q]) == len(public[q]):
            outcomes[q] += _run(runner, code[q], q, hidden)
        trouble = " ".join([*(errors[s] for s in code[q] if s in errors), *program.errors][:3])
        marks.append(mark(q, public[q] + hidden, outcomes[q], len(public[q]), trouble))
    flags = [
        f"{q.id} calls the reference implementation {outcome.value}."
        for q in master.questions
        for outcome in outcomes[q]
        if outcome.kind == "delegated"
    ]
    notes = [*dict.fromkeys(flags), *program.errors[:20], *list(errors.values())[:20]]
    return Result(master.name, "", marks, written_answers(cells, master), notes)


def _run(runner: Runner, code: list[str], question: Question, cases: list[Case]) -> list[Outcome]:
    """The question ends when its worker does, so that an endless loop is paid for just once."""
    runner.load(code)
    outcomes = []
    for case in cases:
        outcomes.append(runner.call(question.answer, case))
        if runner.process is None or outcomes[-1].kind == "delegated":
            break
    return outcomes
