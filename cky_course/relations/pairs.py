"""Answers: (person, place) pairs, their CSV file and their score."""

import csv
import io
from collections.abc import Iterable
from unicodedata import normalize

from cky_course.evaluation.tally import Tally
from cky_course.files import InputError, guarded, unguarded

Pair = tuple[str, str]
HEADER = ("PERSON", "GPE")


def key_of(pair: Pair) -> Pair:
    """Pairs are compared in lower case, however their accents and spaces are encoded."""
    person, place = (" ".join(normalize("NFKC", name).lower().split()) for name in pair)
    return person, place


def score_pairs(gold: Iterable[Pair], found: Iterable[Pair]) -> Tally:
    """Precision, recall and F1 of (person, place) pairs, whatever their case.

    >>> score_pairs([("Ada", "Peru"), ("Bo", "Mali")], [("ada", "peru")])
    <Tally: P 100.0, R 50.0, F1 66.7; 1 of 2 found>
    """
    wanted, given = {*map(key_of, gold)}, {*map(key_of, found)}
    return Tally(len(wanted & given), len(wanted), len(given))


def pairs_csv(pairs: Iterable[Pair]) -> str:
    rows = [map(guarded, pair) for pair in sorted(pairs)]
    csv.writer(stream := io.StringIO(), lineterminator="\n").writerows([HEADER, *rows])
    return stream.getvalue()


def scan_pairs(text: str, source: str) -> set[Pair]:
    """The pairs under the header PERSON,GPE. Spreadsheets may have used semicolons or tabs."""
    lines = [line.rstrip() for line in text.split("\n")]
    start = next((i for i, line in enumerate(lines) if _is_header(line)), None)
    if start is None:
        if text.strip():
            raise InputError(f"{source} has no header line PERSON,GPE")
        return set()
    delimiter = max(",;\t", key=lines[start].count)
    rows = (f"{line}\n" for line in lines[start:])
    reader = csv.reader(rows, delimiter=delimiter, skipinitialspace=True, strict=True)
    pairs = set()
    try:
        header = [name.strip().upper() for name in next(reader)]
        for row in filter(lambda row: "".join(row).strip(), reader):
            cells = dict(zip(header, map(str.strip, row)))
            if not all(map(cells.get, HEADER)) or "".join(row[len(header) :]).strip():
                raise csv.Error("a row needs one person and one place; quote any that has a comma")
            pairs.add((unguarded(cells["PERSON"]), unguarded(cells["GPE"])))
    except csv.Error as error:
        raise InputError(f"{source}, line {start + reader.line_num}: {error}") from None
    return {pair for pair in pairs if key_of(pair) != key_of(HEADER)}  # `cat` repeats the header


def _is_header(line: str) -> bool:
    names = line.upper().replace(";", ",").replace("\t", ",").split(",")
    return {*HEADER} <= {name.strip(' "') for name in names}
