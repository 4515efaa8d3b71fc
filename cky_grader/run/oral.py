"""Questions for a talk about a student's code: change one line, run it, and see what goes wrong."""

import ast
import json
import re
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import NamedTuple, TypedDict

from cky_course.grading.calling import Outcome
from cky_course.grading.cases import Case
from cky_course.grading.cells import read_cells
from cky_course.grading.questions import references_for, use_checks
from cky_grader.notebook.code import LONGEST_CELL
from cky_grader.notebook.mutants import LineChange, line_changes
from cky_grader.notebook.solution import Solution
from cky_grader.release.colab import without_set_up
from cky_grader.run.program import program_of
from cky_grader.run.runner import Check, Runner
from cky_grader.run.scoring import Trial, corpora_for_worker, html_of, public_cases, trial_of

QUESTIONS = 3
MOST_TRIED, LONGEST_FUNCTION = 25, 10_000  # changes to one function, and its characters
LEAST_SECONDS = 0.2  # for changed code, beyond ten times what the student's own took
TELLING_ERRORS = ("IndexError", "KeyError", "ValueError", "ZeroDivisionError", "RecursionError")
MAGIC_LINES = re.compile(r"(?m)^[%!].*")
IDEAL = 4  # the highest `_interest`


class Prompt(TypedDict):
    function: str
    code: str  # as the student wrote it
    change: LineChange | None  # none if the code fails as it is
    answer: str  # HTML, for the marker alone


class Answer(NamedTuple):
    """A student's answer to one question, at one of its checks."""

    check: Check
    functions: dict[str, str]  # the source of each that the student wrote
    cases: list[Case]  # public, from the smallest, with limits that cut a loop short
    failure: Trial | None


def oral_for(path: Path, solution: Solution, seed: int, sandbox: bool) -> list[Prompt]:
    """Changes to code that works come first. Failing code is a question as it stands."""
    use_checks(solution.path.parent)
    program = program_of(without_set_up(read_cells(path)), solution)
    corpora, private = corpora_for_worker(solution, False), [solution.path.parent, path.parent]
    with closing(Runner(program, corpora, sandbox, private)) as runner:
        answers = _answers(runner, program.cells, solution)
        prompts = _changes(runner, [a for a in answers if not a.failure], seed)
    for answer in answers:
        if answer.failure and answer.functions and answer.failure.verdict.status == "failed":
            name, code = next(iter(answer.functions)), "\n\n".join(answer.functions.values())
            html = html_of(answer.failure.verdict, "failed")
            prompts.append(Prompt(function=name, code=code, change=None, answer=html))
    return prompts[:QUESTIONS]


def _answers(runner: Runner, cells: list[str], solution: Solution) -> list[Answer]:
    """Questions on a corpus are left out: they are slow, and have no small input to think about."""
    questions = {question.id: question for question in solution.questions if not question.data}
    given = _functions([cell.source for cell in solution.given])
    answers: dict[str, Answer] = {}
    for check in runner.checks(is_lenient=False):
        known = answers.get(check.question)
        if check.question not in questions or (known and not known.failure):
            continue
        written = _functions(cells[: check.statement.cell + 1])
        names = [name for name in runner.state_of(check).functions if name in written]
        functions = {name: written[name] for name in names if written[name] != given.get(name)}
        if known and known.functions == functions:
            continue
        cases, failure = [], None
        for case in sorted(public_cases(questions[check.question], False), key=_size):
            start = time.monotonic()
            if not (trial := _trial(runner, check, case)).verdict.passed:
                failure = trial
                break
            limit = LEAST_SECONDS + 10 * (time.monotonic() - start)
            cases.append(replace(case, seconds=min(case.seconds, limit)))
        answers[check.question] = Answer(check, functions, cases, failure)
    return list(answers.values())


def _changes(runner: Runner, answers: list[Answer], seed: int) -> list[Prompt]:
    """One from each function, longest first, and a second only if there are too few functions."""
    functions: dict[tuple[str, str], Answer] = {}
    for answer in sorted(answers, key=lambda answer: len(answer.functions)):
        for function in answer.functions.items():  # each is tried by its most direct question
            functions.setdefault(function, answer)
    longest = sorted(functions, key=lambda function: -len([*ast.walk(ast.parse(function[1]))]))
    searches = [_prompts(runner, functions[function], *function, seed) for function in longest]
    prompts: list[Prompt] = []
    for search in searches * QUESTIONS:
        if len(prompts) < QUESTIONS and (prompt := next(search, None)):
            prompts.append(prompt)
    return prompts


def _prompts(runner: Runner, answer: Answer, name: str, code: str, seed: int) -> Iterator[Prompt]:
    """Each is on another line. An ideal one is given at once, so that few changes need a run."""
    changes = list(line_changes(code))
    Random(f"{seed} {ascii(code)}").shuffle(changes)
    found: list[tuple[int, LineChange, Trial]] = []
    asked = set()

    def ranked() -> Iterator[tuple[LineChange, Trial]]:
        for change in changes[:MOST_TRIED]:
            trials = (_trial(runner, answer.check, c, name, change["source"]) for c in answer.cases)
            failures = ((n, t) for n, t in enumerate(trials) if not t.verdict.passed)
            passes, trial = next(failures, (0, None))
            if trial and (interest := _interest(trial, passes)) == IDEAL:
                yield change, trial
            elif trial and interest:
                found.append((interest, change, trial))
        yield from (entry[1:] for entry in sorted(found, key=lambda entry: -entry[0]))

    for change, trial in ranked():
        # The change must be the cause, and not whatever an earlier run left behind.
        is_cause = _trial(runner, answer.check, trial.case, name, code).verdict.passed
        if is_cause and change["first"] not in asked:
            asked.add(change["first"])
            html = html_of(replace(trial.verdict, hint=""), "changed")
            yield Prompt(function=name, code=code, change=change, answer=html)


def _interest(trial: Trial, passes: int) -> int:
    """A wrong result beats an error, and "on what input?" is best if some inputs still work."""
    kind, value = trial.outcome
    if kind == "returned" and value is not None:
        return IDEAL if passes else 2
    if (kind == "stopped" and value) or (kind == "crashed" and value.startswith(TELLING_ERRORS)):
        return 3 if passes else 1
    return 0


def _trial(runner: Runner, check: Check, case: Case, name: str = "", source: str = "") -> Trial:
    def call(own: Case) -> Outcome:
        if not name:
            return runner.call(check, own, references_for(check.question))
        return runner.call_changed(check, replace(own, seconds=case.seconds), name, source)

    return trial_of(case, call)


def _size(case: Case) -> int:
    return len(json.dumps(case.arguments))


def _functions(cells: list[str]) -> dict[str, str]:
    """The last definition of each name, without its decorators."""
    functions = {}
    for cell in cells:
        lines = re.split(r"\r\n?|\n", MAGIC_LINES.sub("", cell[:LONGEST_CELL]))
        with suppress(SyntaxError, ValueError, RecursionError, MemoryError):
            for node in ast.parse("\n".join(lines)).body:
                if isinstance(node, ast.FunctionDef):
                    functions[node.name] = "\n".join(lines[node.lineno - 1 : node.end_lineno])
    return {name: code for name, code in functions.items() if len(code) <= LONGEST_FUNCTION}
