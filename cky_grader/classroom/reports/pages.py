"""Filling in the templates of the grader's web pages, and the page of written answers."""

import re
from collections.abc import Mapping

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from cky_course.display.layout import prose
from cky_course.display.theme import CSS
from cky_course.grading.headings import HEADING, POINTS
from cky_grader.classroom.grades import QUALITY, Grade
from cky_grader.classroom.reports import rendering
from cky_grader.classroom.text import number
from cky_grader.notebook.solution import Solution


def question_title(question: str, titles: Mapping[str, str]) -> str:
    """An old result may have a question that the notebook no longer has."""
    return "Code quality" if question == QUALITY else titles.get(question, question)


def without_title(prompt: str, title: str) -> str:
    """The prompt, for a page that has already given the question's title."""

    def unless_title(heading: re.Match[str]) -> str:
        text = POINTS.sub("", heading[2] or heading[3]).strip()
        return "" if title == text or title.startswith(f"{text} (") else heading[0]

    return HEADING.sub(unless_title, prompt)


TEMPLATES = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.globals["theme"] = Markup(CSS + rendering.CSS)
TEMPLATES.filters.update(
    number=number,
    prose=prose,
    question_title=question_title,
    without_title=without_title,
    students=lambda count: "1 student" if count == 1 else f"{count:,} students",
    markdown=lambda text: Markup(rendering.markdown_html(text)),
    answer=lambda answer: Markup(rendering.answer_html(answer)),
)


def render(template: str, **values: object) -> str:
    return TEMPLATES.get_template(template).render(values)


def written_page(solution: Solution, grades: list[Grade]) -> str:
    """As in marks.csv, a team's work comes once, under whoever handed it in."""
    works = {grade.owner.name: grade for grade in grades}
    return render("written.html", title=solution.title, solution=solution, works=works)
