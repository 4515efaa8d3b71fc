"""Two trees to edit, with every bracket marked and every score kept up to date."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from dataclasses import replace
from typing import Any, Literal

import ipywidgets
from nltk import Tree

from cky_course.display.layout import chip, pickable, side_by_side, table
from cky_course.display.results import lineages_table
from cky_course.display.theme import Meaning
from cky_course.display.trees import Marked
from cky_course.evaluation.brackets import Bracket, FlatTree, align, flat_pairs, spans
from cky_course.evaluation.conventions import NAMED, PHRASES, Conventions
from cky_course.evaluation.leaf_ancestor import leaf_ancestor
from cky_course.evaluation.parseval import crosses, match, parseval
from cky_course.files import InputError
from cky_course.formats.trees.read import scan_trees
from cky_course.formats.trees.write import as_text
from cky_course.grading.calling import attempt
from cky_course.trees.heads import RULES
from cky_course.trees.normalise import category
from cky_course.trees.tree import ROOT, subtrees, tagged_words, words_of
from cky_course.widgets.panel import Panel, View, row, tree_box

GOLD = """\
(S (NP (NP (A old) (N men))
       (C and) (NP (N women)))
   (VP (V sat) (PRT (R down))))"""
PREDICTED = """\
(S (NP (A old)
       (NP (N men) (C and) (N women)))
   (VP (V sat) (PP (R down))))"""
CONVENTIONS = {"every-phrase": PHRASES, **NAMED}
MAX_WORDS, MAX_NODES = 60, 250
PAIR_WIDTH = 920  # pixels: two trees that are wider together would be too small to read
MEASURES = ["Precision", "Recall", "F1", "Crossing", "Leaf-ancestor"]
Scorer = Callable[[Tree, Tree], Any]
Mark = Literal["matched", "missed", "extra", "crossing", "repeated"]
# Each mark has its own sign and outline, so that colour is never the only clue.
LOOKS: dict[Mark, tuple[str, Meaning, str]] = {
    "matched": ("✓", "right", ""),
    "missed": ("−", "gold", 'stroke-width="2" stroke-dasharray="6 3"'),
    "extra": ("+", "predicted", 'stroke-width="2" stroke-dasharray="1 4"'),
    "crossing": ("✕", "wrong", 'stroke-width="3"'),
    "repeated": ("=", "muted", ""),
}
EXPLAINED = {
    "crossing": "extra, and crossing a gold bracket",
    "repeated": "the same bracket as one above it, so not counted again",
}
TAKEN_FOR_TAGS = (
    "A bracket round one word, such as ({} {}), is taken for its tag and is not scored. "
    "To score it as a phrase, count every-node."
)
CUT_LABELS = "These conventions drop function tags: NP-SBJ counts as NP."


class BracketPanel(Panel):
    """A gold tree and a predicted one. A click on a bracket lights its words in both."""

    _lit = range(0)

    def react(self, control: ipywidgets.Widget) -> None:
        self._lit = range(0)

    def pick(self, key: str) -> None:
        words = range(*map(int, key.split()[:2]))
        self._lit = range(0) if words == self._lit else words
        self.say(f"Lit: {words.start + 1} to {words.stop}." if self._lit else "")

    def compared(
        self,
        trees: Sequence[FlatTree],
        marks: Sequence[list[Mark]],
        plain: Sequence[Tree | None] = (None, None),
    ) -> View:
        """Both trees if they fit, and otherwise the gold one, with the predicted one as a panel."""
        pictures = [
            self.tree(marked_tree(tree, its_marks, self._lit, side), unmarked)
            for side, tree, its_marks, unmarked in zip(["gold", "predicted"], trees, marks, plain)
        ]
        key = {"Key": _legend(*marks) + self.with_still("Click a bracket to see its words.", "")}
        if sum(map(int, re.findall(r'<svg [^>]*?width="(\d+)', "".join(pictures)))) > PAIR_WIDTH:
            found = zip(trees[1].brackets, marks[1])
            extra = [label for (label, _, _), mark in found if mark in ("extra", "crossing")]
            status = f"Extra in the prediction: {', '.join(extra)}." if extra else ""
            return View(status, pictures[0], {"Predicted": pictures[1]} | key, "Gold")
        return View("", side_by_side(dict(zip(["Gold", "Predicted"], pictures))), key, "Trees")


class EvaluationWidget(BracketPanel):
    """Score a predicted tree against a gold one. Both are given as bracketed text.

    `scores`, `crossing` and `leaf_ancestor` are a student's functions of (gold, predicted). They
    give (precision, recall, F1), a count and a mean, which are shown beneath the package's.

    >>> widget = EvaluationWidget("(S (NP (N cats)) (V purr))", "(S (N cats) (V purr))")
    """

    def __init__(
        self,
        gold: Tree | str = GOLD,
        predicted: Tree | str = PREDICTED,
        conventions: str = "every-phrase",
        *,
        lineages: bool = False,
        scores: Scorer | None = None,
        crossing: Scorer | None = None,
        leaf_ancestor: Scorer | None = None,
    ) -> None:
        if conventions not in CONVENTIONS:
            raise InputError(f"conventions must be one of {', '.join(CONVENTIONS)}")
        self.yours = {"scores": scores, "crossing": crossing, "leaf_ancestor": leaf_ancestor}
        self.gold = tree_box(as_text(gold), "Gold")
        self.predicted = tree_box(as_text(predicted), "Predicted")
        self.conventions = ipywidgets.Dropdown(
            options=list(CONVENTIONS), value=conventions, description="Count"
        )
        self.labelled = ipywidgets.Checkbox(True, description="Labels must match")
        self.lineages = ipywidgets.Checkbox(lineages, description="Show lineages")
        # A student's functions know one set of conventions, so any other would seem to fault them.
        choices = [] if any(self.yours.values()) else [self.conventions, self.labelled]
        super().__init__(row(self.gold, self.predicted), row(*choices, self.lineages))
        self.react(self.lineages)

    def react(self, control: ipywidgets.Widget) -> None:
        super().react(control)
        if control is self.lineages and self.lineages.value:
            self.picture.tab = "Lineages"

    def draw(self) -> View:
        rules = replace(CONVENTIONS[self.conventions.value], labelled=self.labelled.value)
        gold, predicted = _read(self.gold), _read(self.predicted)
        [pair], rules = flat_pairs([gold], [predicted], None, rules)
        wanted, found = align(*pair, rules)
        if found is None:
            texts = " against ".join(f'"{" ".join(words_of(tree))}"' for tree in (gold, predicted))
            raise InputError(f"the trees need the same words, but these have {texts}")
        if not wanted.words:
            raise InputError("these conventions leave no word to score")
        score = parseval([gold], [predicted], None, rules)
        paths = leaf_ancestor([gold], [predicted], None, rules)
        figures = [score.precision, score.recall, score.f1, score.total("crossing")]
        ours = _formatted([*figures, paths.word_mean])
        self.say(" ".join(f"{name} {figure}." for name, figure in zip(MEASURES, ours)))
        labels = [node.label() for tree in (gold, predicted) for node in subtrees(tree)]
        if not rules.whole_labels and any(category(label) != label for label in labels):
            self.say(CUT_LABELS)
        if not rules.tags_scored and (phrases := _one_word_phrases(gold, predicted)):
            self.say(TAKEN_FOR_TAGS.format(*phrases[0]))
        marks = mark_brackets(wanted, found, rules)
        view = self.compared([wanted, found], marks, [gold, predicted])
        if any(self.yours.values()):
            rows = [["Expected", *ours], ["Your code", *self._your_figures(gold, predicted)]]
            view = view._replace(picture=table(["", *MEASURES], rows) + view.picture)
        lineages = f'<div class="cky-scroll">{lineages_table(paths)}</div>'
        panels = {"Lineages": lineages} if self.lineages.value else {}
        return view._replace(panels={**panels, **view.panels})

    def _your_figures(self, gold: Tree, predicted: Tree) -> list[str]:
        """One function's trouble goes into the status, and leaves the others' figures standing."""
        figures: list[float | None] = []
        for (name, function), size in zip(self.yours.items(), [3, 1, 1]):
            values: list[float | None] = [None] * size
            try:
                if function:
                    result = attempt(function, deepcopy(gold), deepcopy(predicted))
                    values = [*_numbers(result, size)]
            except InputError as error:
                self.say(f"{name}: {error}")
            figures += values
        return _formatted(figures)


def _one_word_phrases(*trees: Tree) -> list[tuple[str, str]]:
    """Each (tag, word) that may be a phrase: by its label, or since other words have no tag."""
    tagged = [(tag, word) for tree in trees for word, tag in tagged_words(tree)]
    all_are_tagged = len(tagged) == sum(len(words_of(tree)) for tree in trees)
    return [(tag, word) for tag, word in tagged if category(tag) in RULES or not all_are_tagged]


def _legend(gold: list[Mark], predicted: list[Mark]) -> str:
    wanted, found = (len(marks) - marks.count("repeated") for marks in (gold, predicted))
    counts = f"{gold.count('matched')} matched, of {wanted} gold and {found} predicted."
    chips = [
        chip(f"{sign} {EXPLAINED.get(mark, mark)}", meaning)
        for mark, (sign, meaning, _) in LOOKS.items()
        if mark != "repeated" or mark in gold + predicted
    ]
    return f'{counts}<div class="cky-row">{"".join(chips)}</div>'


def _read(editor: ipywidgets.Textarea) -> Tree:
    name = f"the {editor.description.lower()} box"
    trees = list(scan_trees(editor.value, name, untagged=True))
    if len(trees) != 1 or not (words := words_of(trees[0])):
        raise InputError(f"type one tree in {name}, such as (S (NP (N cats)) (VP (V purr)))")
    if len(words) > MAX_WORDS or len([*subtrees(trees[0])]) > MAX_NODES:
        raise InputError(f"keep the tree in {name} to {MAX_WORDS} words and {MAX_NODES} nodes")
    return trees[0]


def _numbers(result: Any, size: int) -> list[float]:
    try:
        if len(numbers := [*map(float, result if size > 1 else [result])]) == size:
            return numbers
    except (TypeError, ValueError):
        pass
    raise InputError(f"expected {f'{size} numbers' if size > 1 else 'a number'}, not {result!r}")


def _formatted(figures: list[Any]) -> list[str]:
    styles = [".1f", ".1f", ".1f", "g", ".3f"]
    return ["–" if x is None else format(x, style) for x, style in zip(figures, styles)]


def mark_brackets(
    gold: FlatTree, test: FlatTree, conventions: Conventions
) -> tuple[list[Mark], list[Mark]]:
    """A mark for each bracket of two pruned, aligned sentences."""
    wanted, found = spans(gold, conventions), spans(test, conventions)
    missed, wrong = match(wanted, found, conventions)

    def marks(tree: FlatTree, matched: Counter[Bracket], is_gold: bool) -> Iterator[Mark]:
        seen = Counter[Bracket]()
        for bracket in spans(tree, replace(conventions, normalised=False)):  # with its repeats
            seen[bracket] += 1
            if conventions.normalised and seen[bracket] > 1:
                yield "repeated"  # in a set, the two are one bracket
            elif seen[bracket] <= matched[bracket]:
                yield "matched"
            elif is_gold:
                yield "missed"
            else:
                yield "crossing" if crosses(*bracket[1:], wanted) else "extra"

    gold_marks = marks(gold, Counter(wanted) - Counter(missed), is_gold=True)
    test_marks = marks(test, Counter(found) - Counter(wrong), is_gold=False)
    return list(gold_marks), list(test_marks)


def marked_tree(sentence: FlatTree, marks: list[Mark], lit: range, side: str) -> Tree:
    """The scored brackets as a tree to draw, with each label in the box of its mark."""
    words: list[Any] = [Marked(w, "focus") if i in lit else w for i, w in enumerate(sentence.words)]
    leaves = zip(words, sentence.tags)
    tops = [(i, Tree(tag, [word]) if tag else word) for i, (word, tag) in enumerate(leaves)]
    # Backwards through the opening order, children come before their parents.
    for (label, start, end), mark in reversed([*zip(sentence.brackets, marks)]):
        sign, meaning, outline = LOOKS[mark]
        description = f"{label} over {' '.join(sentence.words[start:end])}: {mark}"
        control = pickable(f"{start} {end} {side} {label}", description)
        boxed: Any = Marked(f"{label} {sign}", meaning, outline, f'class="{mark}" {control}')
        phrase = Tree(boxed, [node for i, node in tops if start <= i < end])
        before, after = [top for top in tops if top[0] < start], [t for t in tops if t[0] >= end]
        tops = [*before, (start, phrase), *after]
    nodes = [node for _, node in tops]
    return nodes[0] if len(nodes) == 1 and sentence.brackets else Tree(ROOT, nodes)
