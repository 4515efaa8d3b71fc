"""Running a notebook, and trying each answer wherever it is checked."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from cky_course.grading.answer_dependencies import cause_among
from cky_course.grading.calling import Outcome
from cky_course.grading.cases import Case, Verdict
from cky_course.grading.questions import references_for
from cky_grader.notebook.solution import Question, Solution
from cky_grader.results import Mark
from cky_grader.run.causes import NOT_REPEATABLE, BrokenCell, culprits, doubt_about
from cky_grader.run.program import Program
from cky_grader.run.runner import LOST, Check, Runner, State, is_fatal
from cky_grader.run.scoring import (
    Trial,
    flag_of,
    hidden_cases_of,
    mark,
    metric_of,
    private_cases,
    public_cases,
    trial_of,
)

MOST_ATTEMPTS = 10  # at one question, since a loop could call its check without end


class Attempt(NamedTuple):
    check: Check
    trials: list[Trial]  # of the public cases
    state: State

    @property
    def passed(self) -> bool:
        return all(trial.verdict.status in ("passed", "practice") for trial in self.trials)

    @property
    def last(self) -> Outcome:
        return self.trials[-1].outcome

    @property
    def verdict(self) -> Verdict:
        """The one that the notebook's check would give."""
        return next((t for t in self.trials if not t.verdict.passed), self.trials[-1]).verdict

    @property
    def merit(self) -> tuple[bool, int, float, tuple]:
        """Of those that pass, the last counts. A star import lower down must not cause a flag."""
        if self.last.kind == "delegated":
            return False, 0, 0, ()
        passes = sum(trial.verdict.passed for trial in self.trials)
        return self.passed, passes, metric_of(self.trials) or 0, self.check if self.passed else ()


@dataclass
class Attempts:
    """Those at one question."""

    question: Question
    made: list[Attempt] = field(default_factory=list)

    @property
    def best(self) -> Attempt:
        return max(self.made, key=lambda attempt: attempt.merit)

    @property
    def could_improve(self) -> bool:
        return not self.made or not self.best.passed or metric_of(self.best.trials) is not None

    @property
    def may_lack_something(self) -> bool:
        """An answer that is blank or endless is itself the likelier cause of a broken cell."""
        if not self.made:
            return True
        return not self.best.passed and self.best.last.kind not in ("unanswered", "stopped")

    def would_be_wasted(self, state: State) -> bool:
        """Whether this same answer has been tried, and took long."""
        same = [attempt for attempt in self.made if state.digest and attempt.state == state]
        return any(self.question.data or is_fatal(attempt.last) for attempt in same)


@dataclass
class Execution:
    program: Program
    runner: Runner
    solution: Solution
    seed: int
    practice: bool
    shown_passing: set[str]  # the questions that passed in the student's own run
    notes: list[str] = field(default_factory=list)  # for the instructor
    _failed: dict[str, list[str]] = field(default_factory=dict)  # each such answer's functions

    def marks(self, questions: list[Question]) -> list[Mark]:
        """In a new worker, with the public cases first: no feedback can have seen a hidden one."""
        self.runner.close()
        everything = [Attempts(question) for question in questions]
        self._run(everything, is_lenient=False)
        lacking = [own for own in everything if own.may_lack_something]
        if lacking and any(not cell.is_invalid for cell in self._broken_cells()):
            self._run(lacking, is_lenient=True)
        broken = self._broken_cells()
        self.notes += [str(cell) for cell in broken if cell.is_invalid]
        best = {own.question: own.best for own in everything if own.made}
        in_order = sorted(best, key=lambda question: best[question].check)
        hidden = {question: self._hidden_trials(question, best[question]) for question in in_order}
        return [self._mark(q, best.get(q), hidden.get(q, []), broken) for q in questions]

    def _run(self, everything: list[Attempts], is_lenient: bool) -> None:
        for check in self.runner.checks(is_lenient):
            for own in everything:
                if self._is_about(check, own.question):
                    self._try(check, own)

    def _is_about(self, check: Check, question: Question) -> bool:
        """Questions that set one answer several targets on one corpus share their checks."""
        return check.question == question.id or any(
            q.id == check.question
            and q.data
            and (q.answer, q.data) == (question.answer, question.data)
            for q in self.solution.questions
        )

    def _try(self, check: Check, own: Attempts) -> None:
        """The student's own checks are all tried, up to a limit. Others are if they may help."""
        is_same_question = check.question == own.question.id
        is_retry = check.statement.cell >= self.program.first_retry
        is_theirs = is_same_question and not (is_retry or check.statement.is_lenient)
        has_room = is_retry or len(own.made) < MOST_ATTEMPTS
        if has_room and (is_theirs or own.could_improve):
            state = self.runner.state_of(check)
            if is_theirs or not own.would_be_wasted(state):
                cases = public_cases(own.question, self.practice)
                own.made.append(Attempt(check, self._trials(check, cases), state))
        if is_same_question and own.made:
            self.runner.verdicts[check] = own.made[-1].verdict

    def _hidden_trials(self, question: Question, attempt: Attempt) -> list[Trial]:
        cases = hidden_cases_of(self.solution, question, self.seed)
        is_blank = all(trial.outcome.kind == "unanswered" for trial in attempt.trials)
        ending = attempt.last if is_blank or _is_ending(attempt.last) else None
        trials = self._trials(attempt.check, cases, ending)
        if (last := [*attempt.trials, *trials][-1].outcome).kind == "delegated":
            self.notes.append(f"{question.id} calls the reference implementation {last.value}.")
        if flag := flag_of([*attempt.trials, *trials]):
            self.notes.append(f"{question.id} {flag}.")
        return trials

    def _trials(
        self, check: Check, cases: list[Case], ending: Outcome | None = None
    ) -> list[Trial]:
        """An outcome that ends the question stands for later cases: a loop is paid for once."""
        references = references_for(check.question)

        def call(case: Case) -> Outcome:
            return ending or self.runner.call(check, case, references)

        trials = []
        for case in cases:
            trials.append(trial := trial_of(case, call))
            ending = trial.outcome if _is_ending(trial.outcome) else ending
        return trials

    def _mark(
        self,
        question: Question,
        best: Attempt | None,
        hidden: list[Trial],
        broken: list[BrokenCell],
    ) -> Mark:
        public = best.trials if best else []
        causes = [str(cell) for cell in culprits(question, public, broken)]
        self.notes += causes
        functions = best.state.functions if best else []
        cause = cause_among(self._failed, functions)
        faulty = self._failed[cause][0] if cause else ""
        result = mark(question, public, hidden, " ".join(causes[:3]), faulty)
        if result.status in ("failed", "partial"):
            self._failed[question.id], result = functions, replace(result, caused_by=cause)
        if count := len(private_cases(self.solution, question)):  # no other data may be ranked on
            result = replace(result, metric=metric_of(hidden[-count:]))
        if best and best.passed:
            is_lost = any(trial.outcome is LOST for trial in hidden)
            differed = result.status != "passed" and self._broken_cells() != broken
            doubt = NOT_REPEATABLE if is_lost or differed else ""
        else:
            errors = [*causes, *(t.verdict.message for t in public)] or ["NameError"]
            doubt = doubt_about(" ".join(errors), question.id in self.shown_passing)
        return result if result.status == "flagged" else replace(result, doubt=doubt)

    def _broken_cells(self) -> list[BrokenCell]:
        errors = sorted(self.runner.errors.items())
        cells = [
            BrokenCell(self.program.cells[n], e) for n, e in errors if n < self.program.first_retry
        ]
        return [cell for cell in cells if not cell.is_only_an_effect]


def _is_ending(outcome: Outcome) -> bool:
    return outcome.kind == "delegated" or is_fatal(outcome)
