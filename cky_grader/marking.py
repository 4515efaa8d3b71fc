"""The cases of a question, and the mark that their outcomes earn. No student code runs here."""

from dataclasses import replace
from functools import cache
from random import Random
from typing import Any

import cky_course
from cky_course.corpora.cache import missing_files
from cky_course.grading.calling import Outcome
from cky_course.grading.cases import Case, Verdict, judge
from cky_course.grading.feedback import verdict_html
from cky_course.grading.plain import to_plain
from cky_course.grading.questions import cases_for
from cky_grader.masters import Question
from cky_grader.results import Mark

STRICT_LOADERS = {
    "treebank_or_sample": "load_treebank",
    "dependencies_or_sample": "load_dependencies",
}
LONGEST_FEEDBACK = 300_000
UNREADABLE = Verdict("failed", "Your result is not in the form asked for.")
HIDDEN = "Your code passes the notebook's check, but not all of our further cases of the same kind."
DELEGATED = "This answer calls `{}`, which does the work for it, so it earns no points."


@cache
def public_cases(question: Question, practice: bool) -> list[Case]:
    return cases_for(question.id, *(_data(*load, practice) for load in question.data))


@cache
def hidden_cases(question: str, source: str, seed: int, file: str = "") -> list[Case]:
    """`source` defines `HIDDEN`, which maps question names to functions of a `Random`."""
    names: dict[str, Any] = {"__name__": "hidden", "__file__": file, "HIDDEN": {}}
    exec(source, names)
    make = names["HIDDEN"].get(question.partition("-")[2])
    return list(make(Random(f"{seed} {question}"))) if make else []


def mark(
    question: Question, cases: list[Case], outcomes: list[Outcome], public: int, trouble: str
) -> Mark:
    """The first `public` cases may be shown. Cases beyond the outcomes were never reached."""
    nothing = Mark(question.id, 0, question.points, "failed")
    for index, outcome in enumerate(outcomes):
        if outcome.kind == "delegated":
            # After a hidden case, any text from the worker could spell that case out.
            name = outcome.value if index < public else "a reference implementation"
            feedback = verdict_html(Verdict("failed", DELEGATED.format(name)))
            return replace(nothing, status="flagged", feedback=feedback)
    verdicts = [_judge(case, outcome) for case, outcome in zip(cases, outcomes)]
    shown = next((v for v in verdicts[:public] if not v.passed), verdicts[:public][-1])
    passed = [case for case, verdict in zip(cases, verdicts) if verdict.passed]
    metric = next((v.metric for v in verdicts if v.metric is not None), None)
    if len(passed) == len(cases):
        return Mark(question.id, question.points, question.points, "passed", _html(shown), metric)
    if shown.passed:
        shown = Verdict("failed", HIDDEN, hint="Does it rely on anything special to the examples?")
    elif trouble and shown.status != "practice":
        shown = replace(shown, message=f"{shown.message} {trouble}")
    # A threshold on a corpus is met or missed. Elsewhere, each case earns its share.
    earned = 0 if question.data else sum(not _is_free(case) for case in passed)
    points = round(question.points * earned / (earned + len(cases) - len(passed)), 4)
    status = "partial" if points else shown.status
    return Mark(question.id, points, question.points, status, _html(shown), metric)


@cache
def _data(loader: str, corpus: str, practice: bool) -> Any:
    name = "sample" if practice and missing_files(corpus) else corpus
    return getattr(cky_course, STRICT_LOADERS.get(loader, loader))(name)


def _is_free(case: Case) -> bool:
    """Whether handing back the input would pass, which shows no work."""
    first = next(iter(case.inputs.values()), None)
    return _judge(case, Outcome("returned", to_plain(first))).passed


def _judge(case: Case, outcome: Outcome) -> Verdict:
    try:
        return judge(case, outcome)
    except Exception:  # the value can be any JSON at all
        return UNREADABLE


def _html(verdict: Verdict) -> str:
    words_alone = verdict_html(replace(verdict, inputs={}, exhibits={}))
    try:
        html = verdict_html(verdict)
    except Exception:  # such as a tree too deep to draw
        html = words_alone
    return (html if len(html) < LONGEST_FEEDBACK else words_alone).encode(errors="replace").decode()
