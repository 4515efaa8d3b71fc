"""Practice without end: a generated problem, marked part by part."""

import secrets
from collections.abc import Sequence
from html import escape

import ipywidgets

from cky_course.dependency.transitions import MOVE_NAMES
from cky_course.display.layout import chip, editable, notice, paragraph
from cky_course.formats.grammars.read import grammar_from_string
from cky_course.problems import SIZES, make_problem
from cky_course.problems.blocks import as_html
from cky_course.problems.problem import Part
from cky_course.widgets.arceager import ArcEagerWidget, unlabelled_tree
from cky_course.widgets.panel import Panel, View, row, text_box
from cky_course.widgets.quiz import ChartQuiz

NUMBERS = 99_999  # few enough digits to call out to a room


class PracticeWidget(Panel):
    """Sets a problem of one kind, marks each part of your answer, and shows the working.

    The same `number` and `size` give everyone the same problem: that of `make_problem`.

    >>> practice = PracticeWidget("cky", number=2024, size="hard")
    """

    children: Sequence[ipywidgets.Widget]

    def __init__(self, kind: str, number: int = 1, size: str = "easy") -> None:
        self.kind, self.problem = kind, make_problem(kind, number, size)
        self.attempt: dict[str, str] = {}
        self.number = text_box(str(number), "Problem", "9em")
        self.size = ipywidgets.Dropdown(options=SIZES, value=size, description="Size")
        self.another = ipywidgets.Button(description="Another")
        self.solution = ipywidgets.Checkbox(description="Show the solution", indent=False)
        self.board: Panel | None = None  # a widget to work in, for the kinds that have one
        super().__init__(row(self.number, self.size, self.another, self.solution))
        self._set_board()

    def react(self, control: ipywidgets.Widget) -> None:
        if control is self.solution:
            return
        if control is self.another:
            self.number.value = str(1 + secrets.randbelow(NUMBERS))
        typed = self.number.value.strip()
        if not (typed.isdecimal() and len(typed) < 100):
            self.say("A problem's number is a whole number, so this is still the last problem.")
            return
        self.problem = make_problem(self.kind, int(typed), self.size.value)
        self.attempt, self.solution.value = {}, False
        self._set_board()

    def edit(self, key: str, text: str) -> None:
        self.attempt[key] = text.strip()
        self.say(next(self._verdict(part) for part in self.problem.parts if part.name == key))

    def draw(self) -> View:
        problem = self.problem
        parts = "".join(map(self._part, "abcdefgh", problem.parts))
        panels = {"Working": _sheet(as_html(problem.solution))} if self.solution.value else {}
        right = sum(verdict.passed for verdict in problem.mark(self.attempt).values())
        score = f"{right} of {len(problem.parts)} parts are right."
        task = score if self.attempt else f"{problem.title}. Type each answer, and press Enter."
        html, is_done = _sheet(as_html(problem.statement), parts), right == len(problem.parts)
        return View(task, html, panels, "Problem", "right" if is_done else None)

    def _part(self, letter: str, part: Part) -> str:
        question, typed = f"({letter}) {part.question}", self.attempt.get(part.name, "")
        box = editable(part.name, typed, question)
        if self.kind == "earley" or part.name == "grammar":  # a rule or an item to a line
            names = f'data-edit="{escape(part.name)}" aria-label="{escape(question)}"'
            how = 'placeholder="One to a line. Then press Tab." spellcheck="false"'
            box = f"<textarea {names} {how}>{escape(typed)}</textarea>"
        html = paragraph(question) + chip(box)
        if verdict := self._verdict(part):
            html += notice(escape(verdict), "right" if verdict.startswith("✓") else "wrong")
        return html + (paragraph(f"Answer: {part.shown}") if self.solution.value else "")

    def _verdict(self, part: Part) -> str:
        verdict = part.mark(self.attempt.get(part.name))
        fault = f"✗ {verdict.message or 'Not yet.'} {verdict.hint}".strip()
        return {"passed": "✓ Right.", "failed": fault}.get(verdict.status, "")

    def _set_board(self) -> None:
        given = self.problem.given
        if self.kind == "cky":
            self.board = ChartQuiz(grammar_from_string(given["grammar"]), given["sentence"])
            self.board.sentence.layout.display = "none"
        elif self.kind == "oracle":
            heads = [head for head, _ in given["arcs"]]
            game = self.board = ArcEagerWidget([unlabelled_tree(" ".join(given["words"]), heads)])
            game.children = game.children[1:]  # the sentence is not the student's to choose
            game.picture.observe(lambda _: self._take_moves(game), "value")
        self.children = [*self.children[:2], *filter(None, [self.board])]

    def _take_moves(self, game: ArcEagerWidget) -> None:
        """The game's moves are handed in once they have taken every word from the buffer."""
        moves = [MOVE_NAMES[move] for move in game.moves]
        if moves.count("shift") + moves.count("right") == len(self.problem.given["words"]):
            self.enter("moves", " ".join(moves))


def _sheet(*columns: str) -> str:
    """On a slide they stand side by side, and scroll where a picture would shrink."""
    html = "".join(f'<div class="cky-scroll" tabindex="0">{column}</div>' for column in columns)
    return f'<div class="cky-problem">{html}</div>'
