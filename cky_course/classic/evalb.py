"""EVALB's report. Unlike our own scores, it leaves out the sentences that it cannot align."""

import sys
from typing import NamedTuple

from cky_course.classic.evalb_input import read_line, tree_lines
from cky_course.evaluation.brackets import (
    FlatTree,
    kept_words,
    length,
    misalignment,
    prune,
)
from cky_course.evaluation.conventions import Conventions
from cky_course.evaluation.parseval import Row, Score, count
from cky_course.evaluation.tally import percent

VALID, ERROR, SKIPPED = range(3)
QUOTES = ("'", '"', "/")
RULE = "=" * 76
HEADER = f"""\
  Sent.                        Matched  Bracket   Cross        Correct Tag
 ID  Len.  Stat. Recal  Prec.  Bracket gold test Bracket Words  Tags Accracy
{RULE}"""


class Verdict(NamedTuple):
    length: int
    status: int
    row: Row
    errors: list[str]


def print_report(gold_text: str, test_text: str, conventions: Conventions) -> bool:
    """Print rows and summaries, and errors on stderr. False if too many errors ended the run."""
    errors = 0

    def tolerated(number: int, message: str) -> bool:
        nonlocal errors
        print(f"{number} : {message}", file=sys.stderr)
        errors += 1
        return errors <= conventions.max_errors + 1  # sic

    gold, test = tree_lines(gold_text), tree_lines(test_text)
    verdicts = []
    print(HEADER)
    for number, lines in enumerate(zip(gold, test), 1):
        verdicts.append(verdict := judge(*lines, conventions))
        if not all(tolerated(number, message) for message in verdict.errors):
            return False
        print(_row(number, verdict))
    if len(gold) != len(test):
        longer = "gold" if len(gold) > len(test) else "test"
        message = f"Number of lines unmatch (too many lines in {longer} file)"
        if not tolerated(len(verdicts) + 1, message):
            return False
    short = [verdict for verdict in verdicts if verdict.length <= conventions.cutoff]
    print(RULE, _totals(_score(verdicts)), "=== Summary ===", sep="\n")
    print(_summary("All", verdicts), _summary(f"len<={conventions.cutoff}", short), sep="\n")
    return True


def judge(gold_line: str, test_line: str, conventions: Conventions) -> Verdict:
    (gold, gold_fault), (test, test_fault) = read_line(gold_line), read_line(test_line)
    errors = [fault for fault in (gold_fault, test_fault) if fault]
    size = length(gold, conventions)
    keep = kept_words(gold, conventions.deleted), kept_words(test, conventions.deleted)
    if not any(keep[1]):
        return Verdict(size, ERROR if errors else SKIPPED, Row(), errors)
    if sum(keep[0]) != sum(keep[1]):
        _repair_quotes((gold, test), keep, conventions)
    gold, test = prune(gold, keep[0], conventions), prune(test, keep[1], conventions)
    if message := misalignment(gold.words, test.words, conventions):
        return Verdict(size, ERROR, Row(), errors or [message])
    return Verdict(size, ERROR if errors else VALID, count(gold, test, conventions)[0], errors)


def _repair_quotes(
    pair: tuple[FlatTree, FlatTree], keep: tuple[list[bool], list[bool]], conventions: Conventions
) -> None:
    """Put back a deleted quote where the other side, having tagged it otherwise, kept one."""
    gold, test = (
        [
            i
            for i, word in enumerate(s.words)
            if word in QUOTES and s.tags[i] in conventions.quote_tags
        ]
        for s in pair
    )
    for j in test:
        place = sum(keep[1][:j])
        for i in gold:
            if sum(keep[0][:i]) == place and keep[0][i] != keep[1][j]:
                keep[0][i] = keep[1][j] = True


def _score(verdicts: list[Verdict]) -> Score:
    return Score.of([v.row for v in verdicts if v.status == VALID], "EVALB", {})


def _row(number: int, verdict: Verdict) -> str:
    matched, gold, test, crossing, words, tags, _ = verdict.row
    return (
        f"{number:4}  {verdict.length:3}    {verdict.status}  {percent(matched, gold):6.2f} "
        f"{percent(matched, test):6.2f}   {matched:3}    {gold:3}  {test:3}    {crossing:3}   "
        f"{words:4}  {tags:4}   {percent(tags, words):6.2f}"
    )


def _totals(s: Score) -> str:
    brackets = (
        f"{'':16}{s.recall:6.2f} {s.precision:6.2f} {s.matched:6} {s.gold:5} {s.predicted:5}  "
        f"{s.total('crossing'):5}"
    )
    tags = f"  {s.total('words'):5} {s.total('right_tags'):5}   {s.tagging_accuracy:6.2f}"
    return brackets + tags if s.gold and s.predicted else tags


def _summary(title: str, verdicts: list[Verdict]) -> str:
    score, statuses = _score(verdicts), [verdict.status for verdict in verdicts]
    p, r = score.precision, score.recall
    figures = {
        "Number of sentence": str(len(verdicts)),
        "Number of Error sentence": str(statuses.count(ERROR)),
        "Number of Skip  sentence": str(statuses.count(SKIPPED)),
        "Number of Valid sentence": str(statuses.count(VALID)),
        "Bracketing Recall": f"{r:.2f}",
        "Bracketing Precision": f"{p:.2f}",
        # Not `score.f1`, which can round the other way.
        "Bracketing FMeasure": f"{2 * p * r / (p + r):.2f}" if p + r else "-nan",
        "Complete match": f"{score.exact_match:.2f}",
        "Average crossing": f"{score.average_crossing:.2f}",
        "No crossing": f"{score.crossing_at_most(0):.2f}",
        "2 or less crossing": f"{score.crossing_at_most(2):.2f}",
        "Tagging accuracy": f"{score.tagging_accuracy:.2f}",
    }
    return f"\n-- {title} --\n" + "\n".join(f"{name:26}= {x:>6}" for name, x in figures.items())
