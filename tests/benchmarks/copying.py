"""How well and how fast copies are found: `python -m tests.benchmarks.copying`."""

import json
import tempfile
import time
from collections import Counter
from pathlib import Path
from random import Random

from cky_grader.classroom.reports.copying import copying_reports
from cky_grader.classroom.reports.similar import PUBLISHED
from tests.grader.classroom.copies import (
    INDEPENDENT,
    SOLUTIONS,
    TUNING,
    disguised,
    groups,
    handed_in,
    named,
    published,
    reworded,
)

COPIES = {
    "notebook, verbatim": lambda unit, own, random: own,
    "notebook, disguised": lambda unit, own, random: {
        "code": disguised(unit, own["code"], random),
        "prose": reworded(own["prose"], random),
    },
    "code, verbatim": lambda unit, own, random: {"code": own["code"]},
    "code, disguised": lambda unit, own, random: {"code": disguised(unit, own["code"], random)},
    "writing, shuffled": lambda unit, own, random: {"prose": reworded(own["prose"], random, 0)},
    "writing, reworded": lambda unit, own, random: {"prose": reworded(own["prose"], random)},
}


def honest(styles, classmates):
    """Each unit's independent answers are one class."""
    wrongly = [
        (unit, match.author, group.question, match.source, round(match.similarity, 2))
        for unit, own in INDEPENDENT.items()
        for group in groups(unit, {style: own[style] for style in own if style in classmates})
        for match in group.matches
        if match.author in styles
    ]
    count = len({match[:2] for match in wrongly})
    print(f"  independent, named: {count} of {len(written_in(styles))}", *wrongly, sep="\n    ")


def copies(originals, title, copy, random):
    """Each copy is alone with its original, so that no other copy can give it away."""
    missed = Counter()
    for unit, source, original in originals:
        classmates = {} if source == PUBLISHED else {source: original}
        missed[unit[:2]] += not named(unit, classmates | {"copy": copy(unit, original, random)})
    print(f"  {title}: {len(originals) - missed.total()} of {len(originals)} found")
    print("    missed, by unit:", dict(+missed))


def speed(unit="04-cky-exercise", size=1000):
    """The worst case: no two notebooks are the same, and every pair matches."""
    random, original = Random(0), published(unit)
    notebook = json.loads(SOLUTIONS[unit].path.read_text("utf-8"))
    given = [c for c in notebook["cells"] if not c["metadata"].get("nbgrader", {}).get("solution")]
    answers = {
        f"student{n}": (
            disguised(unit, original["code"], random),
            reworded(original["prose"], random),
        )
        for n in range(size)
    }
    with tempfile.TemporaryDirectory() as folder:
        grades, roster = handed_in(Path(folder), unit, answers, given)
        start, cpu = time.perf_counter(), time.process_time()
        reports = copying_reports(grades, SOLUTIONS, roster)
        seconds, cpu = time.perf_counter() - start, time.process_time() - cpu
    print(f"{size} notebooks: {seconds:.1f} s, with {cpu:.1f} s of CPU time")
    rows = reports["similar.csv"].count("\n") - 1
    print(f"  {rows} rows, and a page of {len(reports['similar.html']) // 1000} kB")


def accuracy(originals):
    for title, copy in COPIES.items():
        copies(originals, title, copy, Random(0))


def written_in(styles):
    return [(unit, s, own[s]) for unit, own in INDEPENDENT.items() for s in styles if s in own]


if __name__ == "__main__":
    speed()
    print("the published solutions")
    accuracy([(unit, PUBLISHED, published(unit)) for unit in SOLUTIONS])
    print("tuning")
    honest(TUNING, TUNING)
    accuracy(written_in(TUNING))
    print("held out")
    everyone = {style for own in INDEPENDENT.values() for style in own}
    honest(everyone - TUNING, everyone)
    accuracy(written_in(everyone - TUNING))
