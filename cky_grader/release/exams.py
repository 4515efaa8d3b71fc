"""Exams and handouts: many versions of one paper, each with its key, as HTML and as LaTeX."""

import hmac
import secrets
from collections.abc import Sequence
from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from cky_course.files import InputError, PathLike, write_texts
from cky_course.problems import make_problem
from cky_course.problems.blocks import as_html
from cky_course.problems.latex import as_latex, escaped
from cky_course.problems.problem import Part, Problem

SEED_BYTES = 16
SHORT = 24  # characters
HTML = Environment(
    loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined, trim_blocks=True
)
HTML.filters["blocks"] = lambda blocks: Markup(as_html(blocks))
HTML.filters["points"] = lambda points: f"{points:g} point{'' if points == 1 else 's'}"
LATEX = HTML.overlay("<%", "%>", "<<", ">>", "<#", "#>", autoescape=False)  # TeX needs the braces
LATEX.filters = HTML.filters | {"blocks": as_latex, "tex": escaped}


class Choice(NamedTuple):
    """A problem, as the instructor asks for it."""

    kind: str
    size: str
    points: int


class Question(NamedTuple):
    problem: Problem
    points: int
    scheme: list[tuple[str, Part, float]]  # each part, with its letter and its points

    @property
    def slips(self) -> list[str]:
        """For the marker. One whose answer is short can be recognised by that answer."""
        lines = []
        for letter, part, _ in self.scheme:
            for wrong, name in part.slips:
                if not part.mark(wrong).passed:
                    text = _written(wrong)
                    lines.append(f"{text} in ({letter}): {name}" if len(text) <= SHORT else name)
        return [*dict.fromkeys(lines)]


def write_exam(
    folder: Path,
    choices: Sequence[Choice],
    versions: int = 1,
    seed: str | None = None,
    title: str | None = None,
    paper: str = "a4",
    handout: bool = False,
) -> None:
    """Write papers/ and keys/. Or write handouts/, in which the answers follow the problems."""
    if folder.exists() and any(folder.iterdir()):
        raise InputError(f"{folder} is not empty. Name a new folder, so that nothing is lost")
    if seed is None:
        seed = secrets.token_hex(SEED_BYTES)
    elif len(seed) < SEED_BYTES and not handout:
        raise InputError(
            f"a seed of under {SEED_BYTES} characters could be guessed from a paper. "
            "Leave out --seed to get a safe one"
        )
    title = title or ("Parsing problems" if handout else "Parsing exam")
    contents = {"papers": ["problems"], "keys": ["answers"]}
    if handout:
        contents = {"handouts": ["problems", "answers"]}
    *_, private = contents
    texts: dict[PathLike, str] = {folder / private / "seed.txt": f"{seed}\n"}
    if handout:
        seed = f"handout {seed}"  # so that an exam's seed never gives away the exam's answers
    else:
        texts[folder / "keys" / ".gitignore"] = "*\n"  # the course's repository may be public
    for version in range(1, versions + 1):
        questions = [
            _question(choice, _problem_seed(seed, version, place))
            for place, choice in enumerate(choices)
        ]
        values = {"title": title, "version": version, "questions": questions, "paper": paper}
        for name, shown in contents.items():
            stem = f"{name.removesuffix('s')}-{version:0{len(str(versions))}}"
            for suffix, templates in ("html", HTML), ("tex", LATEX):
                page = templates.get_template(f"exam.{suffix}").render(values, shown=shown)
                texts[folder / name / f"{stem}.{suffix}"] = page + "\n"
    for name in contents:
        (folder / name).mkdir(0o700 if name == "keys" else 0o777, parents=True)
    write_texts(texts)


def _written(answer: object) -> str:
    if isinstance(answer, list):
        return ", ".join(map(_written, answer)) or "Nothing"
    return f"{answer:.3g}" if isinstance(answer, float) else str(answer)


def _problem_seed(seed: str, version: int, place: int) -> int:
    """One-way, so that even a problem's own seed would tell nothing of any other."""
    return int(hmac.new(seed.encode(), f"{version} {place}".encode(), "sha256").hexdigest(), 16)


def _question(choice: Choice, seed: int) -> Question:
    """The points are shared out in halves, and add up exactly."""
    problem = make_problem(choice.kind, seed, choice.size)
    shares = [0, *accumulate(part.share for part in problem.parts)]
    marks = [round(2 * choice.points * share / shares[-1]) / 2 for share in shares]
    points = [end - start for start, end in pairwise(marks)]
    if min(points) <= 0:
        raise InputError(f"give {choice.kind} more points: one of its parts would get none")
    return Question(problem, choice.points, list(zip("abcdefgh", problem.parts, points)))
