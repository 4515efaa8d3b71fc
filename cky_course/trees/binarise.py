"""Reversible binarisation with markovisation, in NLTK's notation.

`NP^<S>` is an NP whose parent is S. `NP|<JJ-NN>^<S>` is the rest of such an NP, and it starts with
JJ and NN. `VP|<[VBD]-PP>` is part of a VP whose head is a VBD, and it ends with a PP. `NP~<base>`
has an internal annotation (see annotations.py). `|<+>` is the tag of a word that had none. Since
labels say what was added, a grammar file can restore the trees.
"""

from functools import cache
from typing import NamedTuple

from nltk import Tree

from cky_course.files import InputError
from cky_course.formats.tokenise import escape_brackets
from cky_course.formats.trees.adapters import as_tree
from cky_course.formats.trees.head_rules import check_tag_set
from cky_course.trees.heads import ENGLISH, HeadRules, head_index
from cky_course.trees.normalise import category
from cky_course.trees.tree import fold, is_tag

INTERNAL = "~<"  # annotation by what is inside a phrase
REST = "|<"
ANNOTATION = "^<"  # annotation by what is above it


def binarise(
    tree: Tree,
    vertical: int = 1,
    horizontal: int | None = None,
    mark_tags: bool = False,
    head_outward: bool = False,
    heads: HeadRules = ENGLISH,
) -> Tree:
    """A copy in which no node has more than two children.

    At `vertical` 2 a phrase names its parent, and so on up. `mark_tags` gives tags a parent.
    Children are peeled off from the left, or with `head_outward` from both ends towards the head.
    Each new node names the next `horizontal` children to be peeled off, or all of them for None.

    >>> print(binarise(trees_from_string("(NP (D a) (A red) (N fox))")[0]))
    (TOP (NP (D a) (NP|<A-N> (A red) (N fox))))
    """
    if vertical < 1 or (horizontal or 0) < 0:
        raise InputError("the vertical order must be at least 1, and the horizontal at least 0")
    tree = as_tree(tree)
    if head_outward:
        check_tag_set(tree, heads, _plain)
    tag_order = min(vertical, 2) if mark_tags else 1

    def factor(node: Tree, children: list[Tree], ancestors: list[Tree]) -> list[Tree]:
        label = node.label()
        nearest = ancestors[: -(tag_order if is_tag(node) else vertical) : -1]
        above = "-".join([unannotated(ancestor.label()) for ancestor in nearest])
        history = f"{ANNOTATION}{above}>" if nearest else ""
        if len(children) > 2:
            names = tuple(unannotated(child.label()) or child.label() for child in node)
            head = len(names) - 1
            if head_outward:
                head = head_index(_plain(label), tuple(map(category, names)), heads)
            order = [*range(head), *range(len(names) - 1, head, -1), head]
            inner = children[head]
            for step in reversed(range(len(order) - 1)):  # from the innermost pair outwards
                child = children[order[step]]
                pair = [child, inner] if order[step] < head else [inner, child]
                if step:
                    rest = _rest(names, order[step:][:horizontal], head if head_outward else None)
                    inner = Tree(label + rest + history, pair)
            children = pair
        return [Tree(label + history, children)]

    return fold(tag_bare_words(tree), factor)[0]


def tag_bare_words(tree: Tree) -> Tree:
    """Each word under a tag. A grammar can leave one without, as in `(S (S 1) + (S 1))`."""

    def add_tags(node: Tree, children: list[Tree], _ancestors: list[Tree]) -> list[Tree]:
        if len(children) > 1:
            children = [Tree(word_tag(c), [c]) if isinstance(c, str) else c for c in children]
        return [Tree(node.label(), children)]

    nodes = [tree]
    for node in nodes:  # few trees have such a word, and looking is far quicker than copying
        for child in node:
            if not isinstance(child, str):
                nodes.append(child)
            elif len(node) > 1:
                return fold(tree, add_tags)[0]
    return tree


def word_tag(word: str) -> str:
    return f"{REST}{escape_brackets(word)}>"


def _rest(names: tuple[str, ...], places: list[int], head: int | None) -> str:
    if head is not None:
        places = sorted({*places, head})
    return f"{REST}{'-'.join(f'[{names[i]}]' if i == head else names[i] for i in places)}>"


class Symbol(NamedTuple):
    """`NP~<poss>|<NN>^<S>` is "NP", "~<poss>", "|<NN>" and ("S",)."""

    category: str
    internal: str
    rest: str
    ancestors: tuple[str, ...]


@cache
def parts(symbol: str) -> Symbol:
    symbol, _, history = symbol.partition(ANNOTATION)
    label, bar, rest = symbol.partition(REST)
    category, tilde, internal = label.partition(INTERNAL)
    ancestors = tuple(history[:-1].split("-")) if history else ()
    return Symbol(category, tilde + internal, bar + rest, ancestors)


@cache
def unannotated(symbol: str) -> str:
    return parts(symbol).category


def _plain(symbol: str) -> str:
    return category(unannotated(symbol))


@cache
def original_label(symbol: str) -> str | None:
    """The label before annotation, or None for a node that binarisation added."""
    return None if REST in symbol else unannotated(symbol)


def unbinarise(tree: Tree) -> Tree:
    """The tree as it was before `binarise`, and without annotations.

    >>> print(unbinarise(trees_from_string("(NP (D a) (NP|<A-N> (A red) (N fox)))")[0]))
    (TOP (NP (D a) (A red) (N fox)))
    """

    def restore(node: Tree, children: list[Tree], ancestors: list[Tree]) -> list[Tree]:
        label = original_label(node.label())
        if label is None and ancestors:
            return children
        return [Tree(label or node.label(), children)]

    return fold(as_tree(tree), restore)[0]
