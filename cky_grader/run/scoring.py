"""The cases of a question, and the mark that their outcomes earn. No student code runs here."""

import pickle
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache
from random import Random
from typing import Any, NamedTuple

import cky_course
from cky_course.corpora.cache import BUNDLED, fetch, missing_files
from cky_course.display.theme import Meaning
from cky_course.grading.calling import Outcome
from cky_course.grading.cases import Case, Verdict, blaming, judge, try_case
from cky_course.grading.plain import to_plain
from cky_course.grading.questions import cases_for
from cky_course.grading.verdicts import verdict_markup
from cky_grader.notebook.solution import Load, Question, Solution
from cky_grader.results import Failure, Mark

SAME_LOADERS = {
    "treebank_or_sample": ["load_treebank"],
    "dependencies_or_sample": ["load_dependencies"],
}
LONGEST_FEEDBACK = 300_000
UNREADABLE = Verdict("failed", "Your result is not in the form asked for.")
HIDDEN = "Your code passes the notebook's check, but not all of our further cases of the same kind."
MISSING = "No working {} was found."
LOOKS: dict[str, tuple[str, Meaning]] = {  # a notebook says "not yet", but this work is handed in
    "partial": ("Partly right.", "focus"),
    "failed": ("✗ Not right.", "wrong"),
    "flagged": ("Not counted.", "wrong"),
    "unanswered": ("Not answered.", "muted"),
    "changed": ("With the change:", "wrong"),  # in an oral
    "broken": ("✗ Could not be run.", "wrong"),
}


class Trial(NamedTuple):
    case: Case
    outcome: Outcome
    verdict: Verdict


@cache
def public_cases(question: Question, practice: bool) -> list[Case]:
    return cases_for(question.id, *(corpus_of(load, practice) for load in question.data))


def hidden_cases_of(solution: Solution, question: Question, seed: int) -> list[Case]:
    exercise = question.id.partition("-")[0]
    file = solution.path.parent / "hidden" / f"{exercise}.py"
    invented = hidden_cases(question.id, solution.hidden.get(exercise, ""), seed, str(file))
    return invented + private_cases(solution, question)


def private_cases(solution: Solution, question: Question) -> list[Case]:
    """The question asked again, about the data that the instructor kept back, if there is any."""
    kept_back = tuple(solution.private.get(load) for load in question.data)
    return _private_cases(question, kept_back) if any(kept_back) else []


@cache
def _private_cases(question: Question, kept_back: tuple[bytes | None, ...]) -> list[Case]:
    return cases_for(question.id, *corpora_of(question, kept_back))


def corpora_of(question: Question, kept_back: Iterable[bytes | None]) -> list[Any]:
    """What the question is ranked on."""
    pairs = zip(question.data, kept_back)
    return [pickle.loads(own) if own else corpus_of(load, practice=False) for load, own in pairs]


@cache
def hidden_cases(question: str, source: str, seed: int, file: str = "") -> list[Case]:
    """`source` defines `HIDDEN`, which maps question names to functions of a `Random`."""
    names: dict[str, Any] = {"__name__": "hidden", "__file__": file, "HIDDEN": {}}
    exec(source, names)
    make = names["HIDDEN"].get(question.partition("-")[2])
    return list(make(Random(f"{seed} {question}"))) if make else []


def corpora_for_worker(solution: Solution, practice: bool) -> list[tuple[str, str, str]]:
    """Each loader, corpus and pickle. The sandbox holds only the bundled corpora."""
    return [
        (loader, load.corpus, _without_answers(load, practice))
        for load in solution.loads.values()
        for loader in (load.loader, *SAME_LOADERS.get(load.loader, ()))
        if load.corpus not in BUNDLED
    ]


def trial_of(case: Case, call: Callable[[Case], Outcome]) -> Trial:
    case, outcome = try_case(case, call, verdict_on)
    return Trial(case, outcome, verdict_on(case, outcome))


def flagged(question: Question, message: str) -> Mark:
    feedback = html_of(Verdict("failed", message), "flagged")
    return Mark(question.id, 0, question.points, "flagged", feedback)


def mark(
    question: Question, public: list[Trial], hidden: list[Trial], trouble: str, faulty: str = ""
) -> Mark:
    """Only the public trials may be shown. There are none if no answer was ever checked.

    `trouble` tells of broken cells, and `faulty` names a failed answer that this one uses.
    """
    trials = public + hidden
    if trials and trials[-1].outcome.kind == "delegated":
        # After a hidden case, any text from the worker could spell that case out.
        is_public = public[-1].outcome.kind == "delegated"
        outcome = public[-1].outcome if is_public else Outcome("delegated", "the package")
        return flagged(question, outcome.explanation)
    if flag := flag_of(trials):
        return flagged(question, f"This answer {flag}.")
    passed = [trial.case for trial in trials if trial.verdict.passed]
    if not passed and all(trial.outcome.kind == "unanswered" for trial in public):
        return _without_answer(question, public, trouble)
    shown = next((_handed_in(t) for t in public if not t.verdict.passed), public[-1].verdict)
    metric = metric_of(trials)
    if len(passed) == len(trials):
        return Mark(question.id, question.points, question.points, "passed", html_of(shown), metric)
    if shown.passed:
        shown = Verdict("failed", HIDDEN, hint="Does it rely on anything special to the examples?")
    elif trouble and shown.status != "practice":
        shown = replace(shown, message=f"{shown.message} Also: {trouble}")
    if faulty and shown.status == "failed":
        shown = blaming(faulty, shown)
    # A threshold on a corpus is met or missed. Elsewhere, each case earns its share.
    earned = 0 if question.data else sum(not _is_free(case) for case in passed)
    tried = earned + len(trials) - len(passed)
    points = round(question.points * earned / tried, 4)
    status = "partial" if points else shown.status
    failure = _first_failure(public, hidden)
    result = Mark(
        question.id, points, question.points, status, html_of(shown, status), metric, failure
    )
    return result if question.data else replace(result, cases=(earned, tried))


def _without_answer(question: Question, public: list[Trial], trouble: str) -> Mark:
    """If a cell cannot run, the answer may well be in it."""
    # An expression wraps their function in one of ours, and would only puzzle them.
    name = f"`{question.answer}`" if question.answer.isidentifier() else "answer"
    verdict = _handed_in(public[0]) if public else Verdict("unanswered", MISSING.format(name))
    if not trouble:
        return Mark(question.id, 0, question.points, "unanswered", html_of(verdict, "unanswered"))
    feedback = html_of(replace(verdict, message=f"{verdict.message} {trouble}"), "broken")
    return Mark(question.id, 0, question.points, "failed", feedback)


def _handed_in(trial: Trial) -> Verdict:
    """Its verdict, for someone who has no cell in front of them to run."""
    if trial.outcome.kind == "unanswered":
        return replace(trial.verdict, message=MISSING.format(f"`{trial.outcome.value}`"))
    return trial.verdict


def _first_failure(public: list[Trial], hidden: list[Trial]) -> Failure | None:
    for kind, trials in ("public", public), ("hidden", hidden):
        for number, (_, _, verdict) in enumerate(trials, 1):
            if verdict.status == "failed":
                html = html_of(verdict, "failed")
                return Failure(case=f"{kind} case {number}", hint=verdict.hint, html=html)
    return None


def flag_of(trials: list[Trial]) -> str:
    return next((trial.verdict.flag for trial in trials if trial.verdict.flag), "")


def metric_of(trials: list[Trial]) -> float | None:
    return next((t.verdict.metric for t in trials if t.verdict.metric is not None), None)


@cache
def corpus_of(load: Load, practice: bool) -> Any:
    corpus = "sample" if practice and missing_files(load.corpus) else load.corpus
    fetch(corpus)  # which fails, where a notebook's loader would fall back on the sample
    return getattr(cky_course, load.loader)(corpus)


@cache
def _without_answers(load: Load, practice: bool) -> str:
    return pickle.dumps(corpus_of(load, practice).without_answers()).hex()


def _is_free(case: Case) -> bool:
    """Whether handing back the input would pass, which shows no work."""
    first = next(iter(case.inputs.values()), None)
    return verdict_on(case, Outcome("returned", to_plain(first))).passed


def verdict_on(case: Case, outcome: Outcome) -> Verdict:
    try:
        return judge(case, outcome)
    except Exception:  # the value can be any JSON at all
        return UNREADABLE


def html_of(verdict: Verdict, look: str = "") -> str:
    words_alone = verdict_markup(replace(verdict, inputs={}, exhibits={}), LOOKS.get(look))
    try:
        html = verdict_markup(verdict, LOOKS.get(look))
    except Exception:  # such as a tree too deep to draw
        html = words_alone
    return (html if len(html) < LONGEST_FEEDBACK else words_alone).encode(errors="replace").decode()
