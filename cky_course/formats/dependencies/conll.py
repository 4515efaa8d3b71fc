"""Reading and writing CoNLL-X and CoNLL-U, and reading CoNLL-U Plus.

Text is first cut into blocks and columns, with no value interpreted. Trees are made from those.
"""

import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import IO, Any, NamedTuple

from cky_course.dependency.tree import MISSING, DependencyTree
from cky_course.files import InputError, PathLike, decode, fields, lines_of, read_texts
from cky_course.formats.dependencies.adapters import as_dependency_trees
from cky_course.formats.dependencies.conllu_plus import with_standard_columns
from cky_course.formats.tokenise import Sentence

log = logging.getLogger(__name__)
SUFFIXES = (".conll", ".conllu", ".conllup", ".conllx", ".cupt", ".dep")
COLUMN_COUNTS = (6, 8, 10)
ID, FORM, LEMMA, CPOSTAG, POSTAG, FEATS, HEAD, DEPREL, PHEAD, PDEPREL = range(10)
_OTHER = r" *+(?:#|[0-9]++[-.][0-9]+[ \t])"  # a comment, a range or an empty node of CoNLL-U
is_other_line = re.compile(_OTHER).match
_OTHER_LINES = re.compile(rf"\n(?:{_OTHER}.*|[ \t]*+(?=\n))")
_BLANK_LINE, _NEXT_BLANK_LINE = re.compile(r"[ \t]*\n"), re.compile(r"\n[ \t]*\n")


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
        for number, line in enumerate(lines, self.first_line):
            if line.strip(" \t") and not is_other_line(line):
                if word == 0:
                    return number
                word -= 1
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


def scan_blocks(text: str, source: str, join_comments: bool = True) -> Iterator[Block]:
    """A block for each blank line, even one with no words before it, and one for the rest.

    With `join_comments`, comments that stand alone are part of the next sentence's block.
    """
    text = with_standard_columns(text, source)
    start, position, line = 0, 0, 1
    while blank := _BLANK_LINE.match(text, position) or _NEXT_BLANK_LINE.search(text, position):
        words, position = _word_text(text[position : blank.start()]), blank.end()
        if words or blank.start() == start or not join_comments:
            own = text[start : blank.start()]
            yield Block(source, line, own, words, True)
            line += text.count("\n", start, position)
            start = position
    rest = text[start:].rstrip(" \t\n")
    yield Block(source, line, rest, _word_text(rest), False)


def _word_text(text: str) -> str:
    return _OTHER_LINES.sub("", f"\n{text}\n")[1:-1]


def read_conll(
    *sources: PathLike | IO[Any], encoding: str = "utf-8", heads: bool = True
) -> list[DependencyTree]:
    r"""The sentences in some files, folders, open files or text. `heads` off ignores that column.

    >>> read_conll("1 Go go VERB VB _ 0 root\n")
    [<DependencyTree: Go>]
    """
    texts = (named for source in sources for named in _texts(source, encoding))
    return [tree for text, name in texts for tree in scan_conll(text, name, heads)]


def _texts(source: PathLike | IO[Any], encoding: str) -> Iterable[tuple[str, str]]:
    """Each text, with its name. A string is a path unless it is empty or has a tab or a newline."""
    if hasattr(source, "read"):
        content, name = source.read(), str(getattr(source, "name", "the text"))
    elif isinstance(source, str) and re.search(r"[\t\n]|^$", source):
        content, name = source, "the text"
    else:
        return read_texts([source], SUFFIXES, encoding)
    if isinstance(content, str):
        content, encoding = content.encode(errors="surrogatepass"), "utf-8"
    return [(decode(content, name, encoding), name)]


def scan_conll(
    text: str, source: str = "the text", heads: bool = True, skip_bad: bool = False
) -> Iterator[DependencyTree]:
    """Each sentence in the text. `source` names the text in messages."""
    text, skipped = text.replace("\r\n", "\n"), list[InputError]()
    if skip_bad:
        text = with_standard_columns(text, source, skipped)
    for block in scan_blocks(text, source):
        try:
            if block.word_text:
                yield _tree(block, heads)
        except InputError as error:
            if not skip_bad:
                raise
            skipped.append(error)
    if skipped:
        count = "1 bad sentence" if len(skipped) == 1 else f"{len(skipped):,} bad sentences"
        log.warning("Skipped %s. The first is in %s.", count, skipped[0])


def _tree(block: Block, heads: bool) -> DependencyTree:
    columns = [*map(tuple, block.columns())]
    blank = (MISSING,) * len(columns[ID])
    columns += [blank] * (max(COLUMN_COUNTS) - len(columns))
    ids, words, lemmas, coarse, tags, features, head_ids, labels, *last = columns
    if ids != _ids(len(ids)):
        i, name = next((i, name) for i, name in enumerate(ids, 1) if name != str(i))
        hint = ". Is a blank line missing?" if name == "1" else ""
        raise block.error(i - 1, f"the ID is {name[:20]!r}, not {i}{hint}")
    numbers = block.heads(head_ids) if heads and head_ids != blank else None
    others = _other_lines(block)
    place = f"{block.source}, line {block.line_number(0)}"
    return DependencyTree(
        words, lemmas, coarse, tags, features, numbers, labels, tuple(last), others, place
    )


@lru_cache(maxsize=200)
def _ids(n_words: int) -> tuple[str, ...]:
    return tuple(map(str, range(1, n_words + 1)))


def _other_lines(block: Block) -> tuple[tuple[int, str], ...]:
    # Usually they all come before the first word, and the words need no second look.
    text = block.text.removesuffix(block.word_text)
    lines = filter(None, (line.strip(" \t") for line in text.split("\n")))
    found = [(i, line) for i, line in enumerate(lines) if is_other_line(line)]
    return tuple(
        (i - earlier, line if line[0] == "#" else "\t".join(split_line(line)))
        for earlier, (i, line) in enumerate(found)
    )


def conll_text(trees: Iterable[Sentence]) -> str:
    """Ten columns, with comments, ranges and empty nodes where they were.

    >>> print(conll_text([DependencyTree.from_words(["Go"]).with_arcs([0], ["root"])]))
    1 Go _ _ _ _ 0 root _ _
    """
    return "".join(map(_sentence_text, as_dependency_trees(trees)))


def _sentence_text(tree: DependencyTree) -> str:
    ids = _ids(len(tree))
    heads = [MISSING] * len(tree) if tree.heads is None else map(str, tree.heads)
    columns = tree.words, tree.lemmas, tree.coarse_tags, tree.tags, tree.features
    lines = [*map("\t".join, zip(ids, *columns, heads, tree.labels, *tree.last_columns))]
    body = "".join(lines)
    if "\n" in body or "\r" in body or body.count("\t") != 9 * len(lines):
        raise InputError(f"{tree.place or tree}: CoNLL cannot hold a tab or a newline in a value")
    for position, line in reversed(tree.other_lines):
        lines.insert(position, line)
    return "\n".join(lines) + "\n\n"
