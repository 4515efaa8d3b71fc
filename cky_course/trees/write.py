"""Printing trees as the Penn Treebank does, under an outer bracket with no label."""

from cky_course.trees.read import rooted
from cky_course.trees.tokenise import escape_brackets
from cky_course.trees.tree import Tree, fold, is_tag


def one_line(tree: Tree) -> str:
    """The tree on one line.

    >>> one_line(trees_from_string("(S (NP (N dogs)) (V bark))")[0])
    '((S (NP (N dogs)) (V bark)))'
    """
    # `parse` prints every tree, and this loop takes a third of the time that `fold` would.
    parts = []
    pending: list[Tree | str | None] = [*reversed(rooted(tree))]  # None closes a bracket
    while pending:
        node = pending.pop()
        if node is None:
            parts.append(")")
        elif isinstance(node, str):
            parts.append(f" {escape_brackets(node)}")
        else:
            parts.append(f" ({node.label()}")
            pending += (None, *reversed(node))
    return f"({''.join(parts)[1:]})"


def indented(tree: Tree) -> str:
    """One phrase to a line, two spaces to a level; neighbouring tagged words share a line.

    >>> print(indented(trees_from_string("(S (NP (D the) (N dogs)))")[0]))
    ( (S
        (NP (D the) (N dogs))) )
    """

    def bracket(node: Tree, parts: list[str], ancestors: list[Tree]) -> list[str]:
        if not ancestors:
            return ["( " + "\n  ".join(parts) + " )"]
        if is_tag(node):
            return [f"({node.label()} {escape_brackets(node[0])})"]
        text, after_phrase = f"({node.label()}", False
        for child, part in zip(node, parts):
            is_phrase = not isinstance(child, str) and not is_tag(child)
            text += "\n" + "  " * (len(ancestors) + 1) if is_phrase or after_phrase else " "
            text += part
            after_phrase = is_phrase
        return [text + ")"]

    return fold(rooted(tree), bracket)[0]
