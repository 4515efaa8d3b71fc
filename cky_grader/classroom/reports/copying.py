"""The reports of similar answers. They are for the instructor to judge, and change no mark."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from cky_grader.classroom.grades import Grade
from cky_grader.classroom.reports.highlights import Piece, highlighted
from cky_grader.classroom.reports.pages import render
from cky_grader.classroom.reports.similar import Group, Match, Work, similar_groups
from cky_grader.classroom.submissions.roster import Roster
from cky_grader.classroom.text import csv_text
from cky_grader.notebook.solution import Solution

COLUMNS = ["group", "assignment", "question", "student", "matches", "similarity"]
MOST_SHOWN, LONGEST_SHOWN = 10, 20_000  # pairs in a group, and characters of an answer


class Section(NamedTuple):
    group: Group
    exercise: str
    question: str
    is_prose: bool
    pairs: list[tuple[Match, list[list[Piece]]]]  # the closest, each with its two texts
    has_more: bool


def copying_reports(
    grades: list[Grade], solutions: Mapping[str, Solution], roster: Roster
) -> dict[str, str]:
    """The text of `similar.csv` and `similar.html`, by name."""
    rows, sections = [COLUMNS], []
    for assignment, solution in solutions.items():
        works, members = {}, defaultdict(list)
        for grade in (grade for grade in grades if grade.assignment == assignment):
            cells = roster.cells(grade.owner, grade.run)
            works[grade.author] = Work(cells, grade.run.result.written)
            members[grade.author].append(grade.student.name)
        for group in similar_groups(works, solution):
            sections.append(_section(group, solution))
            rows += [
                [str(len(sections)), assignment, group.question, name, source, f"{similarity:.2f}"]
                for author, _, source, _, similarity in group.matches
                for name in members[author]
            ]
    html = render("similar.html", title="Similar answers", sections=sections)
    return {"similar.csv": csv_text(rows), "similar.html": html}


def _section(group: Group, solution: Solution) -> Section:
    distinct: dict[frozenset[str], Match] = {}
    for match in sorted(group.matches, key=lambda match: -match.similarity):
        distinct.setdefault(frozenset([match.answer.text, match.original.text]), match)
    is_prose, pairs = group.question in solution.written, []
    for match in list(distinct.values())[:MOST_SHOWN]:
        left, right = match.answer.text[:LONGEST_SHOWN], match.original.text[:LONGEST_SHOWN]
        texts = [highlighted(left, right, is_prose), highlighted(right, left, is_prose)]
        pairs.append((match, texts))
    question = solution.titles.get(group.question) or group.question.capitalize()  # "All code"
    return Section(group, solution.title, question, is_prose, pairs, len(distinct) > MOST_SHOWN)
