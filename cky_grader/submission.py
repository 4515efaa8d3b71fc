"""Finding the assignment and the written answers in a notebook, with or without its metadata."""

import re
from collections.abc import Iterable

from cky_course.files import InputError
from cky_grader.cells import Cell
from cky_grader.masters import Master
from cky_grader.results import WrittenAnswer


def recognise(cells: list[Cell], masters: Iterable[Master]) -> Master:
    """The master whose questions the notebook names, or most of whose functions it defines."""
    code = "\n".join(cell.source for cell in cells if cell.kind == "code")
    named = {cell.id for cell in cells} | set(re.findall(r"check\(\s*[\"']([\w-]+)", code))
    defined = set(re.findall(r"(?m)^(?:def|class) +(\w+)", code))

    def evidence(master: Master) -> tuple[int, float]:
        ids = {question.id for question in master.questions} | master.written.keys()
        answers = {question.answer for question in master.questions}
        return len(ids & named), len(answers & defined) / max(len(answers), 1)

    best = max(masters, key=evidence)
    if evidence(best) <= (0, 0.5):
        raise InputError("this notebook is not one of the course's exercises")
    return best


def written_answers(cells: list[Cell], master: Master) -> list[WrittenAnswer]:
    """An answer is its own cell, and any Markdown added between its prompt and our next cell."""
    answers = []
    given = {_opening(c.source) for c in master.cells if not c.grading.get("solution")} - {""}
    for question, (prompt, _, points) in master.written.items():
        parts, is_inside = [], False
        for cell in cells:
            if cell.id != question and _opening(cell.source) in given:
                is_inside = _opening(cell.source) == _opening(prompt)
                if is_inside and cell.source.startswith(prompt):  # typed under the prompt itself
                    parts.append(cell.source.removeprefix(prompt))
            elif cell.id in master.written and cell.id != question:
                is_inside = False
            elif cell.id == question or (is_inside and cell.kind != "code"):
                parts.append(cell.source)
                is_inside = True
        texts = dict.fromkeys(part.replace("YOUR ANSWER HERE", "").strip() for part in parts)
        answers.append(WrittenAnswer(question, points, "\n\n".join(filter(None, texts))))
    return answers


def _opening(source: str) -> str:
    return source.strip().partition("\n")[0]
