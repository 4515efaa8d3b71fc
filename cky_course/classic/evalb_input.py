"""Reading trees by EVALB's rules.

The tree reader does not serve here: EVALB scores the outer bracket as it is written, has empty
words, and carries on past a faulty line. Building no tree is also several times as fast.
"""

import re
from functools import lru_cache

from cky_course.dependency.blocks import lines_of
from cky_course.evaluation.brackets import UNCLOSED, FlatTree
from cky_course.trees.read import COMMENT_MARKS

TOO_MANY = "Bracketing is unbalanced (too many {} bracket)"
# From one "(" to the next: a label, perhaps a word and its ")", and any more ")".
_PIECE = re.compile(r"([^\s)]*+)(?:\s++([^\s)]*+)\s*+\))?([\s)]*+)", re.ASCII)


def tree_lines(text: str) -> list[str]:
    """One string for each sentence. A blank line is a sentence too, unless trees are indented."""
    lines, depths = list[str](), list[int]()
    for line in lines_of(text):
        # Deep in a tree, NLTK puts a word such as % or *T*-1 on the line below its tag.
        continues = depths and depths[-1] > 0 and line[:1].isspace()
        if continues or not line.lstrip().startswith(COMMENT_MARKS):
            lines.append(line)
            depths.append(line.count("(") - line.count(")"))
    if not any(above > 0 and line[:1].isspace() for above, line in zip(depths, lines[1:])):
        return lines
    trees: list[list[str]] = []
    depth = 0
    for line, change in zip(lines, depths):
        if not line.strip():
            continue
        if depth <= 0 or line.startswith("("):  # so that an unclosed tree spoils only itself
            trees.append([])
            depth = 0
        trees[-1].append(line)
        depth += change
    return [" ".join(tree) for tree in trees]


def read_line(line: str) -> tuple[FlatTree, str]:
    """The sentence, and what is wrong with the line, if anything. It is read up to the fault."""
    words, tags, brackets = sentence = FlatTree([], [], [])
    before, *pieces = line.split("(")
    if before.strip():
        return sentence, f"Text outside brackets ({before.strip()[:40]})"
    unclosed = []
    for label, word, closings in map(_read_piece, pieces):
        if word is None:
            unclosed.append(len(brackets))
            brackets.append((label, len(words), UNCLOSED))
        else:
            words.append(word)
            tags.append(label)
        while closings:
            if closings < 0:
                return sentence, f"A word without a bracket of its own ({label})"
            if not unclosed:
                return sentence, TOO_MANY.format("close")
            label, start, _ = brackets[index := unclosed.pop()]
            brackets[index] = (label, start, len(words))
            closings -= 1
    return sentence, TOO_MANY.format("open") if unclosed else ""


@lru_cache(maxsize=2**17)  # most pieces, such as "NP " and "DT the) ", come again and again
def _read_piece(piece: str) -> tuple[str, str | None, int]:
    """Label, word, and number of phrases closed; or the text and -1 if it makes no sense."""
    match = _PIECE.fullmatch(piece) or _PIECE.fullmatch(piece.lstrip())
    return (match[1], match[2], match[3].count(")")) if match else (piece.strip()[:40], None, -1)
