"""Reading Penn-style bracketed trees."""

import gc
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from cky_course.files import TREE_SUFFIXES, InputError, PathLike, display_name, files_in, read_text
from cky_course.trees.tree import ROOT, Tree, new_tree

MAX_DEPTH = 1000
ROOT_LABELS = ("", "TOP", "ROOT")
COMMENT_MARKS = ("*", "#", ";", "%", "//", "<")

# A whole tagged word is one match, which more than halves the turns of the loop below. A word may
# hold a no-break space, but elsewhere it is a space: trees pasted from the web are full of them.
_WORD = r"[^ \t\n\r\f\v()]"
_TOKEN = re.compile(rf"(\()\s*([^\s()]*)(?:\s[ \t]*({_WORD}+)\s*\))?|(\)|[^\s()]{_WORD}*)")


@contextmanager
def building_trees() -> Iterator[None]:
    """Pause the garbage collector. Trees have no cycles, and searching them doubles the time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@building_trees()
def read_trees(*paths: PathLike, encoding: str = "utf-8") -> list[Tree]:
    """The trees in some files or folders, as `nltk.Tree`s with the root TOP.

    >>> from cky_course.corpora.cache import SAMPLE
    >>> len(read_trees(SAMPLE / "toy"))
    10
    """
    return list(stream_trees(paths, encoding))


@building_trees()
def trees_from_string(text: str) -> list[Tree]:
    """The trees in a string, as `nltk.Tree`s with the root TOP.

    >>> print(*trees_from_string("(NP (N dogs)) ((VP (V bark)))"))
    (TOP (NP (N dogs))) (TOP (VP (V bark)))
    """
    return list(scan_trees(text, "the text"))


def stream_trees(
    paths: Iterable[PathLike], encoding: str, need_tags: bool = True
) -> Iterator[Tree]:
    for path in files_in(paths, TREE_SUFFIXES):
        yield from scan_trees(read_text(path, encoding), display_name(path), need_tags)


def scan_trees(text: str, source: str, need_tags: bool = True) -> Iterator[Tree]:
    """Each tree in the text. Unless `need_tags` is off, every word needs a bracket of its own."""

    def error(line_number: int, cause: str) -> InputError:
        return InputError(f"{source}, line {line_number}: {cause}")

    unclosed = "the tree that starts here lacks a closing bracket"
    open_nodes: list[Tree] = []
    first_line = 0
    for number, line in enumerate(text.split("\n"), 1):
        if not open_nodes and line.lstrip().startswith(COMMENT_MARKS):
            continue
        for opening, label, word, other in _TOKEN.findall(line):
            if opening:
                node = new_tree(label, [word] if word else [])
                if not open_nodes:
                    first_line = number
                elif label or first_line == number or not line.startswith("("):
                    open_nodes[-1].append(node)
                else:  # a bracket in the margin with no label: the next tree has begun
                    raise error(first_line, unclosed)
                if not word:
                    open_nodes.append(node)
                    if len(open_nodes) > MAX_DEPTH:
                        raise error(number, f"the tree is more than {MAX_DEPTH:,} levels deep")
                    continue
            elif not open_nodes:
                what = "a closing bracket too many" if other == ")" else f"{other[:40]!r}"
                raise error(number, f"{what} outside any tree")
            elif other == ")":
                node = open_nodes.pop()
                if not node and not node.label() and open_nodes[1:] and len(open_nodes[-1]) == 1:
                    raise error(number, "a bracket that is a word must be spelled -LRB- or -RRB-")
                if need_tags and len(node) > 1 and str in map(type, node):
                    stray = next(child for child in node if isinstance(child, str))
                    raise error(number, f"the word {stray[:40]!r} has no tag of its own")
            else:
                open_nodes[-1].append(other)
            if not open_nodes:
                yield rooted(node)
    if open_nodes:
        raise error(first_line, unclosed)


def rooted(tree: Tree) -> Tree:
    """The tree under one root called TOP, whichever outer bracket it had."""
    children: list[Any] = [tree]
    while len(children) == 1 and _is_root(children[0]):
        children = list(children[0])
    return new_tree(ROOT, children)


def _is_root(child: Tree | str) -> bool:
    return not isinstance(child, str) and child.label() in ROOT_LABELS
