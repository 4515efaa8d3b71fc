"""Two trees to edit, with every bracket marked and every score kept up to date."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import replace
from functools import partial
from html import escape
from typing import Any, Literal, NamedTuple

import ipywidgets

from cky_course.display.layout import fitted, paragraph, side_by_side, table
from cky_course.display.results import lineages_table
from cky_course.evaluation.brackets import Bracket, FlatTree, align, flatten, spans
from cky_course.evaluation.conventions import NAMED, PHRASES, Conventions
from cky_course.evaluation.leaf_ancestor import leaf_ancestor
from cky_course.evaluation.parseval import crosses, parseval
from cky_course.files import InputError
from cky_course.grading.calling import attempt
from cky_course.trees.read import scan_trees
from cky_course.trees.tree import Tree, subtrees, words_of
from cky_course.trees.write import as_text
from cky_course.widgets.panel import Panel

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
MEASURES = ["Precision", "Recall", "F1", "Crossing", "Leaf-ancestor"]
Scorer = Callable[[Tree, Tree], Any]
STYLE = "<style>.cky-brackets textarea { font-family: monospace; white-space: pre }</style>"
Mark = Literal["matched", "missed", "extra", "crossing"]
# Each mark has its own sign and outline, so that colour is never the only clue.
LOOKS: dict[Mark, tuple[str, str]] = {
    "matched": ("✓", 'stroke="#2b8fe0" fill="#2b8fe0" fill-opacity=".15"'),
    "missed": ("−", 'stroke="#d97a00" fill="none" stroke-width="2" stroke-dasharray="6 3"'),
    "extra": ("+", 'stroke="#d97a00" fill="none" stroke-width="2" stroke-dasharray="2 2"'),
    "crossing": ("✕", 'stroke="#d97a00" fill="#d97a00" fill-opacity=".35" stroke-width="3"'),
}
LEGEND = paragraph("✓ matched  ·  − missed  ·  + extra  ·  ✕ extra, and crossing a gold bracket")
ROW, HALF, LETTER = 38, 11, 9  # in pixels: a level, half a box's height, a character's width


class EvaluationWidget(Panel):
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
        self.gold, self.predicted = _editor("Gold", gold), _editor("Predicted", predicted)
        self.conventions = ipywidgets.Dropdown(
            options=list(CONVENTIONS), value=conventions, description="Count"
        )
        checkbox = partial(ipywidgets.Checkbox, indent=False, layout={"width": "14em"})
        self.labelled = checkbox(value=True, description="Labels must match")
        self.lineages = checkbox(value=lineages, description="Show lineages")
        # A student's functions know one set of conventions, so any other would seem to fault them.
        choices = [] if any(self.yours.values()) else [self.conventions, self.labelled]
        super().__init__(
            ipywidgets.HBox([self.gold, self.predicted]),
            ipywidgets.HBox([*choices, self.lineages]),
        )

    def draw(self) -> str:
        rules = replace(CONVENTIONS[self.conventions.value], labelled=self.labelled.value)
        gold, predicted = _read(self.gold, rules), _read(self.predicted, rules)
        wanted, found = align(flatten(gold, rules), flatten(predicted, rules), rules)
        if found is None:
            texts = " against ".join(f'"{" ".join(words_of(tree))}"' for tree in (gold, predicted))
            raise InputError(f"the trees need the same words, but these have {texts}")
        if not wanted.words:
            raise InputError("these conventions leave no word to score")
        score = parseval([gold], [predicted], None, rules)
        paths = leaf_ancestor([gold], [predicted], None, rules)
        figures = [score.precision, score.recall, score.f1, score.total("crossing")]
        rows = [[f"{score.matched} matched", *_formatted([*figures, paths.word_mean])]]
        notes: list[str] = []
        if any(self.yours.values()):
            rows.append(["Your code", *self._your_figures(gold, predicted, notes)])
        captions = f"Gold brackets: {score.gold}", f"Predicted brackets: {score.predicted}"
        svgs = map(marked_tree_svg, (wanted, found), mark_brackets(wanted, found, rules))
        trees = {text: self.figure(svg, text) for text, svg in zip(captions, svgs)}
        html = table(["", *MEASURES], rows) + "".join(map(paragraph, notes))
        html += side_by_side(trees) + LEGEND
        if self.lineages.value:
            html += lineages_table(paths)
        style = self.with_still(STYLE, "")  # it is for the editors, which a saved notebook lacks
        return f'{style}<div class="jp-RenderedHTMLCommon" style="padding:0">{html}</div>'

    def _your_figures(self, gold: Tree, predicted: Tree, notes: list[str]) -> list[str]:
        """One function's trouble goes into `notes`, and leaves the others' figures standing."""
        figures: list[float | None] = []
        for (name, function), size in zip(self.yours.items(), [3, 1, 1]):
            values: list[float | None] = [None] * size
            try:
                if function:
                    result = attempt(function, deepcopy(gold), deepcopy(predicted))
                    values = [*_numbers(result, size)]
            except InputError as error:
                notes.append(f"{name}: {error}")
            figures += values
        return _formatted(figures)


def _editor(name: str, tree: Tree | str) -> ipywidgets.Textarea:
    style, layout = {"description_width": "initial"}, {"width": "50%"}
    editor = ipywidgets.Textarea(
        as_text(tree), description=name, rows=4, style=style, layout=layout
    )
    return editor.add_class("cky-brackets")


def _read(editor: ipywidgets.Textarea, rules: Conventions) -> Tree:
    name = f"the {editor.description.lower()} box"
    trees = list(scan_trees(editor.value, name, untagged=rules.tags_scored or None))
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
    with_repeats = replace(conventions, normalised=False)
    wanted, found = spans(gold, with_repeats), spans(test, with_repeats)

    def marks(ours: list[Bracket], theirs: list[Bracket], otherwise: Mark) -> list[Mark]:
        free, result = list(theirs), list[Mark]()
        for bracket in ours:
            partner = next((other for other in free if _same(bracket, other, conventions)), None)
            if conventions.normalised and bracket in ours[: len(result)]:
                result.append(result[ours.index(bracket)])  # in a set, the two are one bracket
            elif partner:
                free.remove(partner)
                result.append("matched")
            else:
                result.append(otherwise)
        return result

    return marks(wanted, found, "missed"), [
        "crossing" if crosses(start, end, wanted) else mark
        for mark, (_, start, end) in zip(marks(found, wanted, "extra"), found)
    ]


def _same(a: Bracket, b: Bracket, conventions: Conventions) -> bool:
    return a[1:] == b[1:] and (not conventions.labelled or conventions.same_label(a[0], b[0]))


class Placed(NamedTuple):
    """A subtree that is drawn, and waits for its parent."""

    start: int
    x: float
    level: int  # above the words


def marked_tree_svg(sentence: FlatTree, marks: list[Mark]) -> str:
    """The scored brackets over the words, in the colour of the text around them."""
    shapes, waiting, right = [], [], 2
    for i, (word, tag) in enumerate(zip(sentence.words, sentence.tags)):
        labels = [f"{label} +" for label, *span in sentence.brackets if span == [i, i + 1]]
        width = max(map(_width, [word, tag, *labels])) + 4
        x, right = right + width / 2, right + width
        shapes += [_text(x, 0, tag), _text(x, 18 if any(sentence.tags) else 0, word)]
        waiting.append(Placed(i, x, 0))
    left = 0.0
    # Backwards through the opening order, children come before their parents.
    for (label, start, end), mark in reversed([*zip(sentence.brackets, marks)]):
        children = [node for node in waiting if start <= node.start < end]
        xs = [child.x for child in children]
        x, level = (min(xs) + max(xs)) / 2, 1 + max(child.level for child in children)
        waiting = [node for node in waiting if node not in children] + [Placed(start, x, level)]
        shapes += [
            f'<path d="M{x} {HALF - ROW * level}L{child.x} {-HALF - ROW * child.level}" '
            'stroke="currentColor"/>'
            for child in children
        ]
        shapes.append(_box(x, -ROW * level, label, mark))
        half = _width(f"{label} +") / 2 + 2
        left, right = min(left, x - half), max(right, int(x + half))
    top = ROW * max(node.level for node in waiting) + HALF + 3
    size, height = right - left + 2, top + 30
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{size}" height="{height}" '
        f'viewBox="{left} {-top} {size} {height}" style="{fitted(size)}" font-size="15" '
        f'font-family="sans-serif" text-anchor="middle" fill="currentColor">{"".join(shapes)}</svg>'
    )


def _width(text: str) -> int:
    return LETTER * len(text) + 12


def _text(x: float, y: float, text: str) -> str:
    return f'<text x="{x}" y="{y + 5}">{escape(text)}</text>'


def _box(x: float, y: float, label: str, mark: Mark) -> str:
    sign, style = LOOKS[mark]
    width = _width(text := f"{label} {sign}")
    return (
        f'<g class="{mark}"><title>{mark}</title><rect x="{x - width / 2}" y="{y - HALF}" '
        f'width="{width}" height="{2 * HALF}" rx="5" {style}/>{_text(x, y, text)}</g>'
    )
