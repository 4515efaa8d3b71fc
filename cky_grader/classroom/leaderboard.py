"""The contest for the best parser, under the score of the course's own best."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from importlib.metadata import version
from pathlib import Path

import cky_course
from cky_course.files import read_text, write_text
from cky_grader.classroom.grades import Grade
from cky_grader.classroom.text import number
from cky_grader.masters import Master

FIRST_PRIZE, PRIZE_STEP = 40, 5  # as in LING571
MARKED_CORPUS = "masc"
TOP_LINE = "(the course's latent parser)"


def leaderboard_table(
    grades: list[Grade], masters: Mapping[str, Master], store: Path
) -> Iterator[list[str]]:
    """Equal figures share a rank, and the next best takes the next rank."""
    boards = defaultdict(list)
    for grade in grades:
        for mark in grade.run.result.marks:
            if mark.metric is not None and mark.status not in ("flagged", "practice"):
                entry = round(mark.metric, 4), grade.student.name
                boards[grade.assignment, mark.question].append(entry)
    corpora = {q.id: corpus for m in masters.values() for q in m.questions for _, corpus in q.data}
    yield ["assignment", "question", "rank", "student", "metric", "rank_points"]
    for board, entries in sorted(boards.items()):
        if corpora.get(board[1]) == MARKED_CORPUS:
            yield [*board, "", TOP_LINE, latent_f1(MARKED_CORPUS, store), ""]
        levels = sorted({metric for metric, _ in entries}, reverse=True)
        for place, name in sorted((levels.index(metric), name) for metric, name in entries):
            points = max(0, FIRST_PRIZE - PRIZE_STEP * place)
            yield [*board, str(place + 1), name, number(levels[place]), str(points)]


def latent_f1(corpus: str, store: Path) -> str:
    """By the course metric. Training takes a minute or two, so the figure is kept."""
    if not (kept := store / f"latent-{corpus}-{version('cky-course')}.txt").exists():
        treebank = cky_course.load_treebank(corpus)
        parser = cky_course.train_latent_parser(treebank.train, jobs=2)
        write_text(kept, number(round(cky_course.evaluate(parser, treebank.test).score.f1, 4)))
    return read_text(kept)
