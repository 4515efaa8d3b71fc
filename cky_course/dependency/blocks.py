"""Cutting CoNLL text into sentences and columns, before any value is interpreted."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from cky_course.files import InputError, fields, lines_of

COLUMN_COUNTS = (6, 8, 10)
ID, FORM, LEMMA, CPOSTAG, POSTAG, FEATS, HEAD, DEPREL, PHEAD, PDEPREL = range(10)
_OTHER = r" *+(?:#|[0-9]++[-.][0-9]+[ \t])"  # a comment, a range or an empty node of CoNLL-U
is_other_line = re.compile(_OTHER).match
_OTHER_LINES = re.compile(rf"\n(?:{_OTHER}.*|[ \t]*+(?=\n))")
_BLANK_LINE, _NEXT_BLANK_LINE = re.compile(r"[ \t]*\n"), re.compile(r"\n[ \t]*\n")


class ToolError(InputError):
    """A failure in the words of the tool that a command replaces, to be printed as it stands."""


class Block(NamedTuple):
    """The lines up to a blank one or, unless `closed`, up to the end of the file."""

    source: str
    first_line: int
    text: str
    word_text: str  # only the lines that are words
    closed: bool

    def line_number(self, word: int) -> int:
        """Of a word, counted from 0. One word past the last is the line that ends the block."""
        lines = lines_of(self.text)
        for i, line in enumerate(lines):
            word -= bool(line.strip(" \t")) and not is_other_line(line)
            if word < 0:
                return self.first_line + i
        return self.first_line + len(lines)

    def error(self, word: int, cause: str) -> InputError:
        return InputError(f"{self.source}, line {self.line_number(word)}: {cause}")

    def columns(self, counts: tuple[int, ...] = COLUMN_COUNTS) -> Sequence[Sequence[str]]:
        # One split for a tidy sentence is twice as fast as one for each line.
        n = self.word_text.count("\n") + 1
        cells = f"{self.word_text}\n".replace("\n", "\t\n\t").split("\t")
        step = cells.index("\n") + 1
        aligned = step - 1 in counts and cells[step - 1 :: step] == ["\n"] * n
        if aligned and " " not in self.word_text and all(cells[step - 2 :: step]):
            return [cells[i:-1:step] for i in range(step - 1)]
        rows = [*map(split_line, lines_of(self.word_text))]
        for i, row in enumerate(rows):
            if len(row) not in counts or len(row) != len(rows[0]):
                wanted = " or ".join(map(str, [len(rows[0])] if i else counts))
                raise self.error(i, f"the number of columns is {len(row)}, not {wanted}")
        return [*map(list, zip(*rows))]

    def heads(self, column: Sequence[str], in_range: bool = True) -> tuple[int, ...]:
        """The HEAD column as numbers, which must be words of the sentence if `in_range`."""
        n = len(column)
        try:
            return tuple(map(_numerals(n).__getitem__, column))
        except KeyError:
            for i, head in enumerate(column):
                if not head.isdecimal() or len(head) > 9 or (in_range and int(head) > n):
                    cause = f"the head {head[:20]!r} is not a number from 0 to {n}"
                    raise self.error(i, cause) from None
            return tuple(map(int, column))


@lru_cache(maxsize=200)
def _numerals(n: int) -> dict[str, int]:
    return {str(i): i for i in range(n + 1)}


def split_line(line: str) -> list[str]:
    """At tabs, so that a word may hold a space. At any white space if the tabs are too few."""
    row = [value.strip(" ") for value in line.strip(" \t").split("\t")]
    return row if len(row) >= min(COLUMN_COUNTS) else fields(line)


def scan_blocks(text: str, source: str) -> Iterator[Block]:
    """A block for each blank line, even one with no words before it, and one for the rest."""
    start, position, line = 0, 0, 1
    while blank := _BLANK_LINE.match(text, position) or _NEXT_BLANK_LINE.search(text, position):
        words, position = _word_text(text[position : blank.start()]), blank.end()
        if words or blank.start() == start:  # comments that stand alone join the next sentence
            own = text[start : blank.start()]
            yield Block(source, line, own, words, True)
            line += own.count("\n") + 1 + bool(own)
            start = position
    rest = text[start:].rstrip(" \t\n")
    yield Block(source, line, rest, _word_text(rest), False)


def _word_text(text: str) -> str:
    return _OTHER_LINES.sub("", f"\n{text}\n")[1:-1]
