"""Two trees to edit, with every bracket marked and every score kept up to date."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import replace
from functools import partial
from typing import Any

import ipywidgets

from cky_course.display.layout import as_image, paragraph, side_by_side, table
from cky_course.display.marked_trees import LEGEND, marked_tree_svg
from cky_course.evaluation.bracket_marks import PHRASES, mark_brackets
from cky_course.evaluation.conventions import NAMED, Conventions
from cky_course.evaluation.leaf_ancestor import leaf_ancestor
from cky_course.evaluation.pairs import align, flatten
from cky_course.evaluation.parseval import parseval
from cky_course.files import InputError
from cky_course.grading.calling import attempt
from cky_course.trees.read import scan_trees
from cky_course.trees.tree import Tree, subtrees, words_of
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


class EvaluationWidget(Panel):
    """Score a predicted tree against a gold one. Both are given as bracketed text.

    `scores`, `crossing` and `leaf_ancestor` are a student's functions of (gold, predicted). They
    give (precision, recall, F1), a count and a mean, which are shown beneath the package's.
    """

    def __init__(
        self,
        gold: str = GOLD,
        predicted: str = PREDICTED,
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
        return STYLE + self._picture(lambda svg, _caption: svg)

    def still(self) -> str:
        try:
            return self._picture(as_image)
        except InputError:
            return super().still()

    def _picture(self, frame: Callable[[str, str], str]) -> str:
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
        trees = side_by_side({caption: frame(svg, caption) for caption, svg in zip(captions, svgs)})
        html = table(["", *MEASURES], rows) + "".join(map(paragraph, notes)) + trees + LEGEND
        if self.lineages.value:
            html += table(
                ["Word", "Gold lineage", "Predicted lineage", "Score"],
                ([w, " ".join(a), " ".join(b), f"{s:.3f}"] for w, a, b, s in paths.by_word[0]),
            )
        return f'<div class="jp-RenderedHTMLCommon" style="padding:0">{html}</div>'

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


def _editor(name: str, text: str) -> ipywidgets.Textarea:
    style, layout = {"description_width": "initial"}, {"width": "50%"}
    editor = ipywidgets.Textarea(text, description=name, rows=4, style=style, layout=layout)
    return editor.add_class("cky-brackets")


def _read(editor: ipywidgets.Textarea, rules: Conventions) -> Tree:
    name = f"the {editor.description.lower()} box"
    trees = list(scan_trees(editor.value, name, need_tags=not rules.tags_scored))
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
