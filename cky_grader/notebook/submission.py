"""Which assignment a notebook is, with or without its metadata, and whether it was worked in."""

import re
from collections.abc import Iterable

from cky_course.files import InputError
from cky_course.grading.cells import Cell
from cky_grader.notebook.additions import STUB, given_text, lines, origins
from cky_grader.notebook.solution import Solution
from cky_grader.notebook.written import written_answers


def recognise(cells: list[Cell], solutions: Iterable[Solution]) -> Solution:
    """The solution whose questions the notebook names, or most of whose functions it defines."""
    code = "\n".join(cell.source for cell in cells if cell.kind == "code")
    named = {cell.id for cell in cells} | set(re.findall(r"check\(\s*[\"']([\w-]+)", code))
    defined = set(re.findall(r"(?m)^(?:def|class) +(\w+)", code))

    def evidence(solution: Solution) -> tuple[int, float]:
        ids = {question.id for question in solution.questions} | solution.written.keys()
        answers = {question.answer for question in solution.questions}
        return len(ids & named), len(answers & defined) / max(len(answers), 1)

    best = max(solutions, key=evidence)
    if evidence(best) <= (0, 0.5):
        raise InputError("this notebook is not one of the course's exercises")
    return best


def is_blank(cells: list[Cell], solution: Solution) -> bool:
    """Whether nothing was added to the exercise, as when the wrong copy is handed in."""
    for cell, place in zip(cells, origins(cells, solution.cells)):
        origin = None if place is None else solution.cells[place]
        if origin is None or origin.grading.get("solution"):
            given = given_text(origin) if origin else ""
            if set(lines(cell.source)) - set(lines(given)) - STUB:
                return False
    return all(answer.is_empty for answer in written_answers(cells, solution))
