"""Stepping a worker from one check to the next, and replacing it when it dies."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from cky_course.files import InputError
from cky_course.grading.calling import EXPLANATIONS, Outcome
from cky_course.grading.cases import PASSED, Case, Verdict
from cky_grader.run.connection import LATE, exchange
from cky_grader.run.program import Program
from cky_grader.sandbox.launch import unconfined
from cky_grader.sandbox.process import Confined, check_sandbox

WORK = "from cky_grader.run.worker import main; main()"
STATEMENT_SECONDS = 20.0
PATIENT_SECONDS = 300.0  # shared among the statements that were too slow, if that may cost marks
START_SECONDS = 120.0
GRACE_SECONDS = 5.0  # for the worker to stop an answer itself, which tells us the line
LENIENCY = 2  # this machine may be slower than the student's
MOST_CHECKS = 100  # in one statement
DIED = Outcome("crashed", "an error that ended Python, or gave back far too much")
STUCK = Outcome("stopped", "")
LOST = Outcome("crashed", "an error before its check, when the notebook was run a second time")
TOO_SLOW = "It was stopped, since it took too long."
TOLD = ("status", "message", "hint", "metric")  # of a verdict on public cases


class Statement(NamedTuple):
    """A place in a run. A lenient run waits for slow statements, and ends no cell at an error."""

    is_lenient: bool
    cell: int
    number: int


class Check(NamedTuple):
    """One call to `check`, which is where an answer is marked."""

    statement: Statement
    number: int  # among the calls that this statement makes
    question: str


class State(NamedTuple):
    """An answer as it stands at a check."""

    digest: str  # of its code, its helpers and their data, or empty if that is not known
    functions: list[str]  # the notebook's own that it is made of


class Runner:
    def __init__(self, program: Program, corpora: Any, sandbox: bool, private: list[Path]) -> None:
        """`corpora` has the arguments of each call to `shell.provide`."""
        self._program, self._corpora = program, corpora
        self._sandbox, self._private = sandbox, private
        self.errors: dict[int, str] = {}  # by cell
        self.verdicts: dict[Check, Verdict] = {}  # what `check` returns to the student's code
        self._left_out: dict[Statement, Outcome] = {}  # since each ruined a worker
        self._worker: Confined | None = None
        self._rest: Iterator[Check] = iter(())  # of the worker's run
        self._waiting_at: Check | None = None

    def checks(self, is_lenient: bool) -> Iterator[Check]:
        """Run the whole notebook. A worker that dies is replaced, and catches up."""
        latest = None
        while True:
            self._begin(is_lenient)
            while check := self._advance():
                if not latest or check > latest:
                    yield (latest := check)
            if self._worker:
                return

    def call(self, check: Check, case: Case, references: list[str]) -> Outcome:
        """Call an answer with the notebook as it stood at its check."""
        seconds = LENIENCY * case.seconds
        return self._ask(check, ["call", case.arguments, seconds, references], seconds)

    def call_changed(self, check: Check, case: Case, function: str, source: str) -> Outcome:
        """`call`, with another body for one function. A loop that was stopped costs no worker."""
        request = ["change", function, source, case.arguments, case.seconds]
        return self._ask(check, request, case.seconds, may_loop=True)

    def state_of(self, check: Check) -> State:
        match self._ask(check, ["state"], STATEMENT_SECONDS):
            case Outcome("returned", [str(digest), list(functions)]):
                return State(digest, [_text(str(name)) for name in functions])
        return State("", [])

    def close(self) -> None:
        if self._worker:
            self._worker.close()
        self._worker, self._waiting_at, self._rest = None, None, iter(())

    def _ask(self, check: Check, request: Any, seconds: float, may_loop: bool = False) -> Outcome:
        if not self._go_to(check):
            return LOST
        outcome = _outcome(self._exchange(request, seconds + GRACE_SECONDS))
        stopped_itself = outcome.kind == "stopped" and outcome is not STUCK
        if is_fatal(outcome) and not (may_loop and stopped_itself):
            self.close()
        return outcome

    def _go_to(self, check: Check) -> bool:
        """False if this run of the notebook does not come to that check."""
        here = self._waiting_at
        if not here or here > check or here.statement.is_lenient != check.statement.is_lenient:
            self._begin(check.statement.is_lenient, check.statement)
        while not self._waiting_at or self._waiting_at < check:
            if not self._advance():
                return not self._worker and self._go_to(check)
        return self._waiting_at == check

    def _advance(self) -> Check | None:
        self._waiting_at = next(self._rest, None)
        return self._waiting_at

    def _begin(self, is_lenient: bool, wanted: Statement | None = None) -> None:
        """Go back to a Python in which none of the notebook has run, and an empty folder."""
        if not (self._worker and self._exchange(["rewind"], START_SECONDS) == ["ready", None]):
            self.close()  # Windows cannot copy a process
            self._start()
        self._waiting_at, self._rest = None, self._run(is_lenient, wanted)

    def _start(self) -> None:
        kind = check_sandbox() if self._sandbox else unconfined
        self._worker = worker = Confined(kind, self._private, WORK)
        set_up = [self._program.set_up, self._corpora]
        if not (self._exchange(None, START_SECONDS) and self._exchange(set_up, START_SECONDS)):
            worker.kill()  # no student code has run, so this must not become a zero
            cause = worker.process.stderr.read().decode(errors="replace").strip().split("\n")[-1]
            raise InputError(f"the grader could not start Python: {cause}")

    def _run(self, is_lenient: bool, wanted: Statement | None) -> Iterator[Check]:
        """Ends early if the worker does. `wanted` made a check before any trouble, so it runs."""
        for cell in range(len(self._program.cells)):
            if self._worker and Statement(is_lenient, cell, 0) not in self._left_out:
                yield from self._run_cell(Statement(is_lenient, cell, 0), wanted)

    def _run_cell(self, statement: Statement, wanted: Statement | None) -> Iterator[Check]:
        source, checks = self._program.cells[statement.cell], 0
        request: list[Any] = ["run", source, statement.is_lenient]
        while True:
            match reply := self._exchange(request, self._seconds_for(statement)):
                case ["statement", _] if statement.number < len(source):
                    statement, checks = statement._replace(number=statement.number + 1), 0
                    is_left_out = statement in self._left_out and statement != wanted
                    request = ["skip" if is_left_out else "go"]
                case ["check", str(question)] if checks < MOST_CHECKS:
                    checks += 1
                    yield (check := Check(statement, checks, question))
                    verdict = self.verdicts.get(check, PASSED)
                    request = ["resume", {name: getattr(verdict, name) for name in TOLD}]
                case ["done", str(error)]:
                    if error:
                        self.errors.setdefault(statement.cell, _text(error))
                    return
                case _:
                    return self._leave_out(statement, STUCK if reply == LATE else DIED)

    def _leave_out(self, statement: Statement, outcome: Outcome) -> None:
        if statement in self._left_out:  # then that was not the cause, so all of its cell goes
            statement = statement._replace(number=0)
        self._left_out[statement] = outcome
        self.errors[statement.cell] = TOO_SLOW if outcome is STUCK else "It ended Python."
        self.close()

    def _seconds_for(self, statement: Statement) -> float:
        slow = [s for s, why in self._left_out.items() if why is STUCK and not s.is_lenient]
        was_slow = statement.is_lenient and statement._replace(is_lenient=False) in slow
        return PATIENT_SECONDS / len(slow) if was_slow else STATEMENT_SECONDS

    def _exchange(self, request: Any, seconds: float) -> Any:
        assert self._worker
        return exchange(self._worker, request, seconds)


def is_fatal(outcome: Outcome) -> bool:
    """Whether the worker is gone, or may have no memory left for anything else."""
    is_out_of_memory = outcome.kind == "crashed" and outcome.value.startswith("MemoryError")
    return outcome in (DIED, LOST) or outcome.kind == "stopped" or is_out_of_memory


def _outcome(reply: Any) -> Outcome:
    match reply:
        case ["returned" | "mutated" as kind, value]:
            return Outcome(kind, value)
        case [str(kind), str(text)] if kind in EXPLANATIONS:
            return Outcome(kind, _text(text))  # type: ignore[arg-type]
    return STUCK if reply == LATE else DIED


def _text(untrusted: str) -> str:
    return untrusted[:1000].encode(errors="replace").decode()
