"""A student's points so far: in an exercise's last cell, and from `cky-course check`."""

import re
from collections.abc import Sequence
from html import unescape

from cky_course.grading.feedback import LATEST
from cky_grader.masters import Master, released_masters
from cky_grader.results import Mark, Result, WrittenAnswer

STATUSES = {
    "failed": "not yet",
    "partial": "partly right",
    "practice": "practice only: the points need the real corpus",
    "unanswered": "not answered yet",
}
FURTHER = "Your instructor's marking also tries further cases of the same kinds."
HAND_IN = "To hand in: File > Save Notebook, then File > Download. Binder keeps nothing."


def show_points(exercise: str) -> None:
    """The points of the checks that have passed since the kernel started."""
    master = released_masters()[exercise]
    rows = []
    for question in master.questions:
        status = LATEST.get(question.id, "not checked yet: run its cell")
        rows.append((question.id, question.points * (status == "passed"), question.points, status))
    print(_table(rows, sum(points for _, _, points in master.written.values())))
    print("A question that is partly right can earn part of its points.", HAND_IN, sep="\n")


def marks_text(result: Result, master: Master) -> str:
    rows = [(m.question, m.points, m.max_points, m.status) for m in result.marks]
    lines = [result.assignment, _table(rows, sum(w.max_points for w in result.written))]
    lines += [_written(answer, master.written[answer.question][0]) for answer in result.written]
    lines += [_advice(m) for m in result.marks if m.status in ("failed", "partial", "flagged")]
    return "\n".join([*lines, HAND_IN])


def _written(answer: WrittenAnswer, prompt: str) -> str:
    """Named by its prompt's last heading, or bold opening: a student never sees its id."""
    titles = re.findall(r"(?m)^#+ +(.+)", prompt)[-1:] or re.findall(r"^\*\*(.+?)\*\*", prompt)
    title = re.sub(r" *\([\d.]+ points?\)\.?", "", titles[0] if titles else answer.question)
    words = len(answer.text.split())
    state = f"found, {words} word{'s' * (words > 1)}" if words else STATUSES["unanswered"]
    return f'Written answer to "{title}": {state}.'


def _table(rows: Sequence[tuple[str, float, float, str]], by_hand: float) -> str:
    width = max((len(name) for name, *_ in rows), default=0)
    lines = [
        f"{name:{width}}  {points:4.2f} / {most:4.2f}  {STATUSES.get(status, status)}"
        for name, points, most, status in rows
    ]
    total = f"Points so far: {round(sum(r[1] for r in rows), 2):g} of {sum(r[2] for r in rows):g}"
    total += f", and {by_hand:g} more to be marked by hand." if by_hand else "."
    return "\n".join([*lines, "", total, FURTHER])


def _advice(mark: Mark) -> str:
    """The words of the feedback, which come before its pictures."""
    words = re.sub("</?code>", "`", mark.feedback.partition("</div>")[0].partition("</b>")[2])
    return f"{mark.question}:{unescape(re.sub('<[^>]*>', '', words.replace('<br>', ' ')))}"
