"""Reading Penn-style bracketed trees."""

import logging
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from nltk import Tree

from cky_course.files import TREE_SUFFIXES, InputError, PathLike, read_texts
from cky_course.formats.trees.adapters import BLLIP_ROOT, rooted
from cky_course.formats.trees.roots import without_own_root
from cky_course.quick_start import collector_paused
from cky_course.trees.heads import PENN_LABELS
from cky_course.trees.tree import ROOT_LABELS

MAX_DEPTH = 1000
COMMENT_MARKS = ("*", "#", ";", "%", "//", "<")
UNCLOSED = "the tree that starts here lacks a closing bracket"
TOO_DEEP = f"the tree is more than {MAX_DEPTH:,} levels deep"
MISSPELLED = "a bracket that is a word must be spelled -LRB- or -RRB-, as must one inside a word"
NOTE = "is a note and not a part of the sentence. Remove all such brackets first"
IN_LABEL = "a label has brackets in it, as in CCG. Spell them -LRB- and -RRB-, or as { and }"
log = logging.getLogger("cky_course")


def _tokens(escape: str) -> re.Pattern[str]:
    # A whole tagged word is one match, which more than halves the turns of the reader's loop. A
    # word may hold a no-break space, but elsewhere it is a space, as in trees pasted from the web.
    solid, letter = rf"(?:{escape}[^\s()])", rf"(?:{escape}[^ \t\n\r\f\v()])"
    return re.compile(rf"(\()\s*({solid}*+)(?:\s[ \t]*({letter}++)\s*\))?|(\)|{solid}{letter}*\(?)")


_PENN, _NLTK = _tokens(""), _tokens(r"\\[()]|")  # to NLTK, \) is a letter
_OUR_SCORE = re.compile(r"^(?:-?[0-9]+\.[0-9]+|-inf|nan)\t(?=\()", re.MULTILINE)
_CCG_LABEL = re.compile(r"(?<!\\)\((?:[^\s()]+\)[/\\]|[^\s()]+[/\\]\()")  # (S\NP)/NP or S/(S\NP)
_NLTK_SCORE = re.compile(r"\(p=[0-9][0-9.e+-]*\)")


class _BadTree(Exception):
    """The index of a line, and what is wrong there."""


@collector_paused()
def read_trees(
    *paths: PathLike, encoding: str = "utf-8", untagged: bool = False, skip_bad: bool = False
) -> list[Tree]:
    """The trees in some files or folders, each an `nltk.Tree` with the root TOP.

    `untagged` allows several words in a bracket, as in `(NP the dog)`. `skip_bad` leaves out the
    trees that cannot be read, and says how many there were.

    >>> from cky_course.corpora.cache import SAMPLE
    >>> len(read_trees(SAMPLE / "toy"))
    10
    """
    return list(stream_trees(paths, encoding, untagged, skip_bad))


@collector_paused()
def trees_from_string(text: str, untagged: bool = False) -> list[Tree]:
    """The trees in a string, each an `nltk.Tree` with the root TOP.

    >>> print(*trees_from_string("(NP (N dogs)) ((VP (V bark)))"))
    (TOP (NP (N dogs))) (TOP (VP (V bark)))
    """
    return list(scan_trees(text, "the text", untagged))


def stream_trees(
    paths: Iterable[PathLike], encoding: str, untagged: bool, skip_bad: bool | None = None
) -> Iterator[Tree]:
    for text, name in read_texts(paths, TREE_SUFFIXES, encoding):
        yield from scan_trees(text, name, untagged, skip_bad)


def scan_trees(
    text: str, source: str, untagged: bool | None = None, skip_bad: bool | None = None
) -> Iterator[Tree]:
    """Each tree in the text. Errors suggest an option that is False, but not one that is None."""
    lines = without_scores(text).replace("($( ", "($-LRB- ").split("\n")  # a German tag
    return without_own_root(_scan_lines(lines, source, untagged, skip_bad))


def _scan_lines(
    lines: list[str], source: str, untagged: bool | None, skip_bad: bool | None
) -> Iterator[Tree]:
    start, skipped = 0, []
    while start < len(lines):
        if _is_filler(lines[start]):
            start += 1
            continue
        try:
            trees, start = _read_either_way(lines, start, untagged)
            yield from trees
        except _BadTree as fault:
            index, cause = fault.args
            skipped.append(f"line {index + 1}: {cause}")
            if not skip_bad:
                advice = ". To leave out bad trees, give --skip-bad, or skip_bad=True in Python"
                helps = skip_bad is False and not cause.endswith((NOTE, IN_LABEL))  # in all trees
                message = f"{source}, {skipped[0]}{advice if helps else ''}"
                raise InputError(message) from None
            start = _next_tree(lines, start)
    if skipped:
        count = "1 bad tree" if len(skipped) == 1 else f"{len(skipped):,} bad trees"
        log.warning("Skipped %s in %s. The first is at %s.", count, source, skipped[0])


def without_scores(text: str) -> str:
    """Without the figure that `parse --scores` puts before a tree, or NLTK after it."""
    return _NLTK_SCORE.sub("", _OUR_SCORE.sub("", text) if "\t(" in text else text)


def _is_filler(line: str) -> bool:
    return not line.strip() or line.lstrip().startswith(COMMENT_MARKS)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _next_tree(lines: list[str], start: int) -> int:
    """A bad tree's brackets cannot say where it ends, but the next tree is no further indented."""
    margin = _indent(lines[start])
    for index in range(start + 1, len(lines)):
        if lines[index][: margin + 1].lstrip().startswith("("):
            return index
    return len(lines)


def _read_either_way(lines: list[str], start: int, untagged: bool | None) -> tuple[list[Tree], int]:
    r"""Only the balance of the brackets tells the word in `(SYM \)` from that in `(SYM :\))`."""
    try:
        return _read_block(lines, start, _PENN, untagged)
    except _BadTree:
        with suppress(_BadTree):
            return _read_block(lines, start, _NLTK, untagged)
        raise


def _read_block(
    lines: list[str], start: int, tokens: re.Pattern[str], untagged: bool | None
) -> tuple[list[Tree], int]:
    """The trees from here to the next line in the margin with no bracket open, and its index.

    A surplus bracket ends a tree early, so a tree is not trusted until its indented lines are read.
    """
    builder = _Builder(tokens, untagged)
    for index in range(start, len(lines)):
        line = lines[index]
        if builder.trees and not builder.open_nodes:
            if line.strip() and _indent(line) <= _indent(lines[start]):
                return builder.trees, index
            if _is_filler(line) and line.count(")") <= line.count("("):  # not a last word, like #
                continue
        builder.add_line(line, index)
    if builder.open_nodes:
        raise _BadTree(builder.first_line, UNCLOSED)
    return builder.trees, len(lines)


class _Builder:
    """Makes trees of brackets and words, keeping a stack of the nodes that are still open."""

    def __init__(self, tokens: re.Pattern[str], untagged: bool | None) -> None:
        self.tokens, self.untagged = tokens, untagged
        self.trees: list[Tree] = []
        self.open_nodes: list[Tree] = []
        self.first_line = 0  # of the tree that is open

    def add_line(self, line: str, index: int) -> None:
        open_nodes, in_margin = self.open_nodes, line.startswith("(")
        if ("/" in line or "\\" in line) and _CCG_LABEL.search(line):
            raise _BadTree(index, IN_LABEL)
        for opening, label, word, other in self.tokens.findall(line):
            if opening:
                node = Tree(label, [word] if word else [])
                if not open_nodes:
                    self.first_line = index
                elif in_margin and self.first_line != index and self._is_outer(label):
                    raise _BadTree(self.first_line, UNCLOSED)  # the next tree has begun
                elif self._is_note(label):
                    raise _BadTree(index, f"({label} …) in ({open_nodes[-1].label()} …) {NOTE}")
                else:
                    open_nodes[-1].append(node)
                if not word:  # a tagged word comes with its closing bracket
                    open_nodes.append(node)
                    if len(open_nodes) > MAX_DEPTH:
                        raise _BadTree(index, TOO_DEEP)
            elif other == ")":
                node = self._close(index)
            else:
                self._add_bare_word(other, index)
            if not open_nodes:
                self.trees.append(tree := rooted(node))
                if not (tree and tree[0] is node):  # the outermost bracket was a root
                    tree.written_root = node.label()

    def _is_note(self, label: str) -> bool:
        """Whether a new bracket is a field of a header, or says something of the word before it."""
        parent = self.open_nodes[-1]
        if parent.label() == "META":  # the Penn Treebank's own META is a phrase
            return not label.startswith("-") and re.split("[-=^|~]", label)[0] not in PENN_LABELS
        if not parent or not isinstance(parent[0], str):
            return False
        is_field = label.islower() and parent.label().islower() and not self.untagged
        phrases = {node.label() for node in self.open_nodes} - {*ROOT_LABELS}
        return label.lower() == "lemma" or (is_field and any(map(str.isupper, phrases)))

    def _is_outer(self, label: str) -> bool:
        """Whether it is a label that this file may have for the bracket round a whole tree."""
        is_like_root = label == self.open_nodes[0].label() and label in (*ROOT_LABELS, BLLIP_ROOT)
        return not label or is_like_root

    def _close(self, index: int) -> Tree:
        open_nodes = self.open_nodes
        if not open_nodes:
            raise _BadTree(index, "a closing bracket too many outside any tree")
        node = open_nodes.pop()
        if not node and not node.label() and open_nodes[1:] and len(open_nodes[-1]) == 1:
            raise _BadTree(index, MISSPELLED)  # as in (SYM ()
        if len(node) > 1 and str in map(type, node) and (cause := _doubt(node, self.untagged)):
            raise _BadTree(index, cause)
        return node

    def _add_bare_word(self, word: str, index: int) -> None:
        if not self.open_nodes:
            raise _BadTree(index, f"{word[:40]!r} outside any tree")
        if word.endswith("(") and not (self.tokens is _NLTK and word.endswith("\\(")):
            raise _BadTree(index, MISSPELLED)
        self.open_nodes[-1].append(word)


def _doubt(node: Tree, untagged: bool | None) -> str:
    """Why the bare words in a bracket may not be words of the sentence; "" if they are."""
    label = node.label()
    if label.count("[") > label.count("]"):  # NLTK's NP[NUM='sg', PER=3]
        return f"the label that starts {label[:40]!r} has a space in it"
    if untagged or not all(isinstance(child, str) for child in node):
        return ""
    advice = ". If all are words, give --untagged, or untagged=True in Python"
    return (
        f"the word {node[0][:40]!r} has no tag of its own, or {node[1][:40]!r} is a lemma or the "
        f"like, which must be removed{'' if untagged is None else advice}"
    )
