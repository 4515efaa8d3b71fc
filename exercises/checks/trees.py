"""The questions of the trees exercise. Each row is an input and the slip that it would reveal."""

import string
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import zip_longest
from typing import Any

from nltk import Tree

from checks.common.rows import cases
from cky_course.formats.trees.read import trees_from_string
from cky_course.formats.trees.write import indented, one_line
from cky_course.grading.cases import PASSED, Case, Verdict, mismatch, same_tree, same_value
from cky_course.trees.normalise import category, normalise
from cky_course.trees.tree import words_of

# What would do the student's work. `Tree` and its other methods are theirs to use, and
# so is `print(tree)`.
REFERENCES = (
    "cky_course.cli",
    "cky_course.trees.normalise",
    "cky_course.formats.trees.adapters",
    "cky_course.formats.trees.read",
    "cky_course.formats.trees.write",
    "cky_course.widgets",
    "nltk.corpus.reader.bracket_parse",
    "nltk.tree.tree.Tree._pformat_flat",
    "nltk.tree.tree.Tree.fromstring",
    "nltk.tree.tree.Tree.pformat",
)

Rows = list[tuple[str, str]]

PHRASE = "((NP (NNS dogs)))"
PAIR = "((NP (DT the) (NN dog)))"
CLAUSE = "((S (NP (NNS dogs)) (VP (VBP bark))))"
STOPS = "((S (NP (PRP We)) (VP (VBD ran) (ADVP (RB off))) (, ,) (RB sadly) (. .)))"
DEEP = "((S (NP (PRP I)) (VP (VBD sat) (PP (IN on) (NP (PRP$ my) (NN hat))))))"
ORDER = "((S (NP (-NONE- *)) (VP (VB Go))))"
TAGGED = "((S (NP-SBJ-1 (-NONE- *)) (VP (VB Go))))"
LONG = f"((NP {' '.join(['(JJ very-very-long)'] * 12)} (NN line)))"
SILENT_THAT = "((VP (VBD said) (SBAR (-NONE- 0) (S (NP (CD 0)) (VP (VBD won))))))"
STAR = "((NP (NN note) (SYM *)))"
ASIDE = "((PRN (-LRB- -LRB-) (NN sic) (-RRB- -RRB-)))"
ODD = "((NP (# £) (NNP Zoë) (CC &) (NN 1\\/2) (SYM <[{~}]>) ('' \")))"
SIGNS = string.punctuation.replace("()", "")
AS_IT_IS = "A label or a word can hold any character but brackets and white space. Is each kept?"

TOKENS = [
    ("(NN dog)", "( NN dog )", "A bracket that touches a word is a token. No token is empty."),
    (PHRASE, "( ( NP ( NNS dogs ) ) )", "Brackets that touch each other are separate tokens too."),
    ("(NP\n\t(DT the)  (NN dog) )\n", "( NP ( DT the ) ( NN dog ) )",
     "Any run of spaces, tabs and newlines only separates."),
    ("(PRP$ my) (RB n't) (-NONE- *T*-1) (. .)", "( PRP$ my ) ( RB n't ) ( -NONE- *T*-1 ) ( . . )",
     "Only brackets and white space end a token."),
    (f"(X Zoë£5茶) (X {SIGNS})", f"( X Zoë£5茶 ) ( X {SIGNS} )",
     "Say which characters end a token, not which may be in one."),
    (" \n", "", "White space alone has no tokens."),
]  # fmt: skip
READ = [
    (PHRASE, 'The outer bracket has no label in the text. Does it get the label "TOP"?'),
    (PAIR, "Does a node collect all its children, in order, until its own `)`?"),
    (DEEP, "After a `)`, does reading carry on in the parent of the node that it closed?"),
    ("( (S\n    (NP (NNS dogs))\n    (VP (VBP bark))) )\n", "A tree can take several lines."),
    (f"{PHRASE} {PAIR}\n\n{CLAUSE}", "A tree ends when its outer bracket closes. More may follow."),
    (TAGGED, "Reading keeps labels and traces as they are."),
    (ODD, AS_IT_IS),
    ("\n", "A text with no trees gives an empty list."),
]
ONE_LINE = [
    (PHRASE, "The root is a bare pair of brackets, with no TOP and no space inside."),
    (PAIR, "One space goes before each child, and none before a `)`."),
    (STOPS, "Is every child written, however deep?"),
    (TAGGED, "Writing keeps traces and function tags."),
    (ODD, AS_IT_IS),
    (LONG, "There are no newlines, however long the line gets."),
]
INDENT = [
    (PHRASE, 'The root is "( ", then its child, then " )".'),
    (PAIR, "A tag stays on the line, unless it comes straight after a phrase."),
    (CLAUSE, "Each phrase starts a line, with two spaces for each bracket that is still open."),
    (DEEP, "Does the depth grow by one at each level?"),
    (STOPS, "A tag straight after a phrase starts a line. The tags after it share that line."),
    (LONG, "Only a phrase starts a new line. The length of the line plays no part."),
    (TAGGED, "Writing keeps traces and function tags."),
]
SENTENCE = [
    (PHRASE, "Return a list of whole words. Beware: `words += word` adds single letters."),
    (DEEP, "Are the words of all the children joined, left to right, into one flat list?"),
    (ORDER, "A leaf under the tag `-NONE-` is a trace, not a word."),
    (SILENT_THAT, "Tell a trace by its tag: `0` can be a trace, or a real word."),
    (STAR, "Tell a trace by its tag: `*` can be a real word."),
    (ASIDE, "Only `-NONE-` marks a trace. Other words stay just as they are spelled."),
    (ODD, AS_IT_IS),
]
CATEGORY = [
    ("NP", "A label with no `-` or `=` stays as it is."),
    ("NP-SBJ", "Cut the label at the hyphen."),
    ("PP-LOC-PRD-2", "Cut at the first hyphen, not the last."),
    ("NP=2", "An index can follow `=` too."),
    ("NP-SBJ=2", "Cut at whichever of `-` and `=` comes first."),
    ("NP=2-SBJ", "Cut at whichever of `-` and `=` comes first."),
    ("ADVP|PRT-2", "Only `-` and `=` end a category, so `|` stays."),
    (",", "A label need not be made of letters."),
    ("PRP$", "Only `-` and `=` end a category, so `$` stays."),
    ("-LRB-", "A label that starts with a hyphen stays whole."),
    ("-LCB-", "Any label that starts with a hyphen stays whole. Do not list them."),
]
NORMALISE = [
    (CLAUSE, "A tree with nothing to remove comes back the same, with its root."),
    ("((S-TPC (NP-SBJ-1 (NN e-mail)) (VP (VBZ works))))", "Cut every label, but never a word."),
    ("((NP (NN-HLN Tea)))", "A tag's label is cut too."),
    ("((SBAR (-NONE- 0) (S (VB go))))", "Is a `-NONE-` tag gone from its parent's children?"),
    (ORDER, "A phrase that loses all its children goes too."),
    (
        "((VP (VB try) (S (NP (-NONE- *)) (VP (-NONE- *?*)))))",
        "Emptiness spreads upwards. Are the children cleaned before their parent is tested?",
    ),
    ("((NP (NP (NN tea))))", "A phrase over just one phrase with the same label is one phrase."),
    ("((NP (NP (NN tea)) (PP (IN for) (NP (CD two)))))", "Merge only if there is just one child."),
    ("((X (X ha)))", "Merge only a phrase with a phrase. A tag stays, whatever its label."),
    (
        "((NP-SBJ (NP (NP-1 (NN tea))) (SBAR (-NONE- *ICH*-2))))",
        "Is the test for a merge made last, on the cut label and the cleaned children?",
    ),
    (ASIDE, "Only `-NONE-` marks a trace. `-LRB-` and `-RRB-` are real brackets, and stay."),
    (SILENT_THAT, "Tell a trace by its tag: `0` can be a trace, or a real word."),
]


def same_trees(expected: list[Tree], got: Any) -> Verdict:
    if type(got) is not list:  # a Tree is a list too
        hint = "Return a list of trees, even when there is just one."
        return mismatch("Your result is not a list.", expected, got, hint)
    if len(got) != len(expected):
        return mismatch(f"Your list has length {len(got)}, not {len(expected)}.", expected, got)
    return next((v for v in map(same_tree, expected, got) if not v.passed), PASSED)


def same_normalised(expected: Tree, got: Any) -> Verdict:
    """A leftover None or empty phrase is malformed, but the case's own hint explains it better."""
    verdict = same_tree(expected, got)
    return replace(verdict, hint="") if isinstance(got, type(expected)) else verdict


def same_text(expected: str, got: Any) -> Verdict:
    """White space at the end of a line or of the text is invisible, so it is forgiven."""
    if not isinstance(got, str):
        return mismatch("Your result is not a string.", expected, got, "Return one string.")
    ours, theirs = ([line.rstrip() for line in t.rstrip().split("\n")] for t in (expected, got))
    for number, (our_line, their_line) in enumerate(zip_longest(ours, theirs), 1):
        if our_line != their_line:
            wanted, given = (dict(enumerate(lines, 1)) for lines in (ours, theirs))
            return mismatch(f"Line {number} differs.", wanted, given)
    return PASSED


def tokens_case(text: str, spaced: str, hint: str = "") -> Case:
    return Case({"text": text}, partial(same_value, spaced.split()), hint, if_crashed=hint)


def text_cases(
    name: str, solve: Callable[[str], Any], same: Callable[[Any, Any], Verdict], rows: Rows
) -> Iterator[Case]:
    for text, hint in rows:
        yield Case({name: text}, partial(same, solve(text)), hint, if_crashed=hint)


def tree_cases(
    solve: Callable[[Tree], Any], same: Callable[[Any, Any], Verdict], rows: Rows
) -> Iterator[Case]:
    stop = "Does the recursion stop at a tag? A word is a plain string, with no `label()`."
    for number, (text, hint) in enumerate(rows):
        (tree,) = trees_from_string(text)
        crashed = hint if number else stop  # past the first case, the recursion works
        yield Case({"tree": tree}, partial(same, solve(tree)), hint, if_crashed=crashed)


# How each question makes cases from rows. The hidden cases are made in the same way.
CASES: dict[str, Callable[[Rows], Iterable[Case]]] = {
    "read": partial(text_cases, "text", trees_from_string, same_trees),
    "oneline": partial(tree_cases, one_line, same_text),
    "indent": partial(tree_cases, indented, same_text),
    "sentence": partial(tree_cases, lambda tree: words_of(normalise(tree)), same_value),
    "category": partial(text_cases, "label", category, same_value),
    "normalise": partial(tree_cases, normalise, same_normalised),
}
QUESTIONS: dict[str, Callable[..., Iterable[Case]]] = {
    "tokens": partial(cases, tokens_case, TOKENS),
    "read": partial(CASES["read"], READ),
    "oneline": partial(CASES["oneline"], ONE_LINE),
    "indent": partial(CASES["indent"], INDENT),
    "sentence": partial(CASES["sentence"], SENTENCE),
    "category": partial(CASES["category"], CATEGORY),
    "normalise": partial(CASES["normalise"], NORMALISE),
}
