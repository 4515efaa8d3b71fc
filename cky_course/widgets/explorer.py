"""The grammar explorer: change a rule's probability, and see what the grammar then prefers."""

from collections.abc import Callable
from random import Random

import ipywidgets

from cky_course.cky.parser import CKYParser
from cky_course.display.explorer import readings_html, rule_text, rules_html, samples_html
from cky_course.display.layout import paragraph, side_by_side
from cky_course.display.trees import tree_image, tree_svg
from cky_course.files import InputError
from cky_course.grading.calling import attempt
from cky_course.grammar.choices import (
    Choices,
    choices_from_rules,
    choices_of,
    grammar_of,
    sample,
    with_share,
)
from cky_course.grammar.pcfg import Grammar
from cky_course.grammar.read import grammar_from_string
from cky_course.trees.tokenise import tokenise
from cky_course.trees.tree import ROOT, Tree
from cky_course.widgets.panel import Panel

MAX_WORDS = 40
SAMPLES = 3


class GrammarExplorer(Panel):
    """Rules by symbol, a sentence's two best readings, and random sentences.

    `grammar` is a Grammar, the text of one, or a function that takes nothing and returns
    {(parent, children): probability} with the start symbol TOP. It is never changed.
    """

    def __init__(
        self, grammar: Grammar | str | Callable[[], object], sentence: str = "", symbol: str = ""
    ) -> None:
        self._source, self._start = grammar, ROOT
        self._choices: Choices = {}
        self._is_syncing = False
        self._first_symbol = symbol
        self.sentence = ipywidgets.Text(
            sentence, description="Sentence", continuous_update=False, layout={"width": "36em"}
        )
        self.seed = ipywidgets.IntText(1, description="Seed", layout={"width": "12em"})
        self.symbol = ipywidgets.Dropdown(description="Symbol", layout={"width": "14em"})
        self.rule = ipywidgets.Dropdown(description="Rule", layout={"width": "19em"})
        # Whole numbers, as the browser rounds anything else and sends it back like an edit.
        # Not 0 or 100, which would wipe out the proportions among the other rules.
        self.percent = ipywidgets.IntSlider(min=1, max=99, description="Percent")
        self.reset = ipywidgets.Button(description="Reset", layout={"width": "6em"})
        self.percent.observe(self._edit, "value")
        self.reset.on_click(self._forget_edits)
        rows = [[self.sentence, self.seed], [self.symbol, self.rule, self.percent, self.reset]]
        super().__init__(*(ipywidgets.HBox(row, layout={"flex_flow": "row wrap"}) for row in rows))

    def refresh(self, _change: object = None) -> None:
        if not self._is_syncing:
            super().refresh()

    def draw(self) -> str:
        # Loaded here, so that a student's bug becomes a line in the picture.
        self._choices = self._choices or self._load()
        self._sync_controls()
        return self._picture(tree_svg)

    def still(self) -> str:
        return self._picture(tree_image) if "<svg" in self.picture.value else super().still()

    def _load(self) -> Choices:
        source = self._source
        if callable(source):
            return choices_from_rules(attempt(source))
        grammar = grammar_from_string(source) if isinstance(source, str) else source
        self._start = grammar.start
        return choices_of(grammar)

    def _sync_controls(self) -> None:
        """The rules on offer follow the symbol, and the slider follows the rule."""
        self._is_syncing = True
        try:
            if not self.symbol.options:
                self.symbol.options = symbols = sorted(self._choices)
                wanted = [self._first_symbol, self._start, *symbols]
                self.symbol.value = next(symbol for symbol in wanted if symbol in symbols)
            shares = self._choices[self.symbol.value]
            options = tuple((rule_text(self.symbol.value, each), each) for each in shares)
            if self.rule.options != options:
                self.rule.options = options
                self.rule.index = 0
            self.percent.disabled = len(shares) == 1
            self.percent.max = 100 if len(shares) == 1 else 99
            self.percent.value = round(100 * shares[self.rule.value])
        finally:
            self._is_syncing = False

    def _edit(self, _change: object) -> None:
        if self._choices and not self._is_syncing:
            shares, p = self._choices[self.symbol.value], self.percent.value / 100
            self._choices[self.symbol.value] = with_share(shares, self.rule.value, p)

    def _forget_edits(self, _button: object) -> None:
        self._choices = {}
        self.refresh()

    def _picture(self, draw_tree: Callable[[Tree], str]) -> str:
        symbol, random = self.symbol.value, Random(self.seed.value)
        shares = self._choices[symbol]
        try:
            samples = samples_html(
                [sample(self._choices, self._start, random) for _ in range(SAMPLES)]
            )
        except InputError as error:
            samples = paragraph(f"None, because {error}.")
        caption = f"Rules for {symbol}, which add up to {sum(shares.values()):.3g}"
        top = {caption: rules_html(symbol, shares, self.rule.value), "Random sentences": samples}
        pictures = side_by_side(top) + self._readings(draw_tree)
        return f'<div style="line-height:1.4">{pictures}</div>'

    def _readings(self, draw_tree: Callable[[Tree], str]) -> str:
        grammar, words = grammar_of(self._choices, self._start), tokenise(self.sentence.value)
        if words and words[-1] in (".", "!", "?") and words[-1] not in grammar.lexicon.entries:
            words.pop()  # toy grammars have no punctuation
        if not words:
            return paragraph("Type a sentence and press Enter to see its readings.")
        if len(words) > MAX_WORDS:
            return paragraph(f"That is {len(words):,} words. Try at most {MAX_WORDS}.")
        picture = readings_html(CKYParser(grammar).n_best(words, 2), draw_tree)
        if all(grammar.lexicon.tags_for(word, i) for i, word in enumerate(words)):
            return picture
        return picture + paragraph(f"Words to try: {', '.join(grammar.lexicon.words[:20])}.")
