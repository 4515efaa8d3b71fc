"""Answers: (person, place) pairs, their CSV file and their score."""

import csv
import io
from collections.abc import Iterable
from typing import NamedTuple
from unicodedata import normalize

from cky_course.files import InputError

Pair = tuple[str, str]
HEADER = ("PERSON", "GPE")
FORMULA_SIGNS = ("=", "+", "-", "@")  # a spreadsheet would run a cell that starts with one


def key_of(pair: Pair) -> Pair:
    """Pairs are compared in lower case, however their accents and spaces are encoded."""
    person, place = (" ".join(normalize("NFKC", name).lower().split()) for name in pair)
    return person, place


class PairScore(NamedTuple):
    """The measures are percentages."""

    true_positives: int
    false_positives: int
    false_negatives: int

    @property
    def precision(self) -> float:
        return 100 * self.true_positives / (self.true_positives + self.false_positives or 1)

    @property
    def recall(self) -> float:
        return 100 * self.true_positives / (self.true_positives + self.false_negatives or 1)

    @property
    def f1(self) -> float:
        return 200 * self.true_positives / (self.true_positives + sum(self) or 1)

    def __repr__(self) -> str:
        return f"<PairScore: P {self.precision:.1f}, R {self.recall:.1f}, F1 {self.f1:.1f}>"


def score_pairs(gold: Iterable[Pair], found: Iterable[Pair]) -> PairScore:
    wanted, given = {*map(key_of, gold)}, {*map(key_of, found)}
    return PairScore(len(wanted & given), len(given - wanted), len(wanted - given))


def pairs_csv(pairs: Iterable[Pair]) -> str:
    rows = [["'" * _looks_like_formula(cell) + cell for cell in pair] for pair in sorted(pairs)]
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
            pairs.add((_unquoted(cells["PERSON"]), _unquoted(cells["GPE"])))
    except csv.Error as error:
        raise InputError(f"{source}, line {start + reader.line_num}: {error}") from None
    return {pair for pair in pairs if key_of(pair) != key_of(HEADER)}  # `cat` repeats the header


def _is_header(line: str) -> bool:
    names = line.upper().replace(";", ",").replace("\t", ",").split(",")
    return {*HEADER} <= {name.strip(' "') for name in names}


def _looks_like_formula(cell: str) -> bool:
    return cell.lstrip("' \t").startswith(FORMULA_SIGNS)


def _unquoted(cell: str) -> str:
    return cell.removeprefix("'") if _looks_like_formula(cell) else cell
