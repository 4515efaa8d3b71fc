"""Finding answers that match a classmate's, the published solution or the package's source."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import chain
from typing import NamedTuple

import numpy as np

from cky_course.grading.cells import Cell
from cky_grader.classroom.reports.fingerprints import (
    Definition,
    Passage,
    comments,
    definitions,
    joined,
    package_code,
    prose,
    with_helpers,
)
from cky_grader.notebook.additions import SOLUTION
from cky_grader.notebook.solution import Solution
from cky_grader.results import WrittenAnswer

ALL_CODE, ALL_ANSWERS, PUBLISHED = "all code", "code and writing", "the published solution"


class Scale(NamedTuple):
    """Turns shared fingerprints into evidence. A match needs evidence that adds up to 1."""

    chance: float  # up to this share of the whole is no evidence: honest answers are alike
    enough: int  # identical passages with this many fingerprints give evidence of 1
    most: float = 1


class Kind(NamedTuple):
    published: Scale
    classmate: Scale
    whole: np.ufunc  # picks the size of the whole, from those of the two passages


CODE = Kind(Scale(0.8, 130), Scale(0.8, 130), np.minimum)
# Comments are never enough alone, since they may quote a lesson.
COMMENTS = Kind(Scale(0.5, 20, most=0.75), Scale(0.5, 20, most=0.75), np.minimum)
# Any long text has most of a short one's words. Classmates also share their lessons' wording.
PROSE = Kind(Scale(0.6, 12), Scale(0.8, 30), np.maximum)
Answer = dict[Kind, Passage]
BLANK = Passage("", frozenset())


class Work(NamedTuple):
    cells: list[Cell]
    written: list[WrittenAnswer]


class Match(NamedTuple):
    author: str  # a student, or a team
    answer: Passage
    source: str  # the closest classmate's name, or where the original is published
    original: Passage
    similarity: float


class Group(NamedTuple):
    """Students whose answers match one published source, or are linked by matching each other."""

    question: str
    source: str  # empty for a group of classmates
    matches: list[Match]


def similar_groups(works: Mapping[str, Work], solution: Solution) -> list[Group]:
    """`works` has each author's."""
    if not works:
        return []
    sources = _blanked(solution)
    given = {definition for source in sources for definition in definitions(source)}
    common = joined([*(definition.passage for definition in given), *map(comments, sources)])
    models = [WrittenAnswer(name, 0, model) for name, (_, model, _) in solution.written.items()]
    published = _answers(Work(solution.cells, models), solution, given, common)
    answers = {author: _answers(work, solution, given, common) for author, work in works.items()}
    readable = package_code() if any(work.cells for work in works.values()) else {}
    package = {
        name: {CODE: _without(common, passage)}
        for name, passage in readable.items()
        if len(passage.fingerprints) >= CODE.published.enough
    }
    groups: list[Group] = []
    for question, model in published.items():
        own = {author: answers[author][question] for author in works}
        found = _groups(question, own, {PUBLISHED: model} | package)
        if question == ALL_ANSWERS:  # only for those whom no part names
            told = _named(groups)
            new = ((g.source, [m for m in g.matches if m.author not in told]) for g in found)
            groups += [Group(ALL_ANSWERS, source, matches) for source, matches in new if matches]
        else:
            told = _named(group for group in groups if group.question == ALL_CODE)
            groups += [g for g in found if question in solution.written or _named([g]) - told]
    return groups


def _named(groups: Iterable[Group]) -> set[str]:
    return {match.author for group in groups for match in group.matches}


def _blanked(solution: Solution) -> list[str]:
    def blank(answer: re.Match[str]) -> str:
        return answer[0].partition("#")[0] + "pass"

    return [SOLUTION.sub(blank, cell.source) for cell in solution.cells if cell.kind == "code"]


def _answers(
    work: Work, solution: Solution, given: set[Definition], common: Passage
) -> dict[str, Answer]:
    """All the code, then each question, and then everything, less what the exercise gives."""
    code = [d for cell in work.cells if cell.kind == "code" for d in definitions(cell.source)]
    code = [definition for definition in code if definition not in given]
    names = {question.id: re.findall(r"\w+", question.answer) for question in solution.questions}
    asked = {name for own in names.values() for name in own}
    all_code = _without(common, with_helpers(asked, code, set()))
    answers = {ALL_CODE: {CODE: all_code, COMMENTS: _without(common, comments(all_code.text))}}
    for question, own in names.items():
        answers[question] = {CODE: _without(common, with_helpers(own, code, asked))}
    texts = {answer.question: answer.text for answer in work.written}
    for question, (prompt, _, _) in solution.written.items():
        answers[question] = {PROSE: _without(prose(prompt), prose(texts.get(question, "")))}
    writing = joined(answers[question][PROSE] for question in solution.written)
    return answers | {ALL_ANSWERS: answers[ALL_CODE] | {PROSE: writing}}


def _without(given: Passage, passage: Passage) -> Passage:
    return Passage(passage.text, passage.fingerprints - given.fingerprints)


def _groups(
    question: str, answers: Mapping[str, Answer], published: Mapping[str, Answer]
) -> list[Group]:
    """Each author's closest match. A published one comes first, as it explains the others."""
    from scipy.sparse.csgraph import connected_components  # slow to import

    names, count = [*answers, *published], len(answers)
    everyone = [*answers.values(), *published.values()]
    similarity = _similarities(list(answers.values()), list(published.values()))
    np.fill_diagonal(similarity, 0)
    similarity[similarity[:, count:].any(axis=1), :count] = 0
    _, components = connected_components(similarity[:, :count], directed=False)
    groups: dict[tuple[str, int], list[Match]] = defaultdict(list)
    for row, closest in enumerate(similarity.argmax(axis=1)):
        if score := float(similarity[row, closest]):
            answer, original = joined(everyone[row].values()), joined(everyone[closest].values())
            match = Match(names[row], answer, names[closest], original, score)
            groups[("", components[row]) if closest < count else (match.source, 0)].append(match)
    return [Group(question, source, matches) for (source, _), matches in groups.items()]


def _similarities(answers: list[Answer], published: list[Answer]) -> np.ndarray:
    """Of each answer to the answers and then to the published ones, or 0 if it is no match."""
    solution = published[0]
    totals = np.zeros((3, len(answers), len(answers) + len(published)))
    for kind in solution:
        own = [answer[kind] for answer in answers]
        # Honest code converges on the solution, so classmates must share what lies outside it.
        quirks = own if kind is PROSE else [_without(solution[kind], passage) for passage in own]
        sources = [answer.get(kind, BLANK) for answer in published]
        totals += np.dstack(
            [
                _compare(quirks, quirks, kind.classmate, kind.whole),
                _compare(own, sources, kind.published, kind.whole),
            ]
        )
    evidence, shared, whole = totals
    return np.where(evidence >= 1, shared / np.maximum(whole, 1), 0)


def _compare(
    rows: list[Passage], columns: list[Passage], scale: Scale, pick: np.ufunc
) -> np.ndarray:
    """For each pair: the evidence, the number of shared fingerprints, and the size of the whole."""
    from scipy.sparse import csr_array  # slow to import

    sets = [passage.fingerprints for passage in rows + columns]
    place = {piece: n for n, piece in enumerate(frozenset().union(*sets[: len(rows)]))}
    places = [[place[piece] for piece in own if piece in place] for own in sets]
    starts = np.cumsum([0, *map(len, places)])
    has = csr_array(
        (np.ones(starts[-1]), list(chain(*places)), starts), shape=(len(sets), len(place) + 1)
    )
    shared = (has[: len(rows)] @ has[len(rows) :].T).toarray()
    whole = pick.outer(*np.split(np.array([len(own) for own in sets]), [len(rows)]))
    evidence = (shared - scale.chance * whole) / (1 - scale.chance) / scale.enough
    return np.array([evidence.clip(0, scale.most), shared, whole])
