"""The shell of a widget that parses a typed sentence."""

import math
from functools import lru_cache

import ipywidgets

from cky_course.cky.chart import Chart
from cky_course.cky.parser import CKYParser
from cky_course.display.chart import MAX_WORDS
from cky_course.files import InputError
from cky_course.grammar.pcfg import Grammar
from cky_course.trees.tokenise import tokenise
from cky_course.widgets.panel import Panel


class SentencePanel(Panel):
    max_words = MAX_WORDS

    def __init__(
        self, source: CKYParser | Grammar, sentence: str, *controls: ipywidgets.Widget
    ) -> None:
        self.parser = CKYParser(source) if isinstance(source, Grammar) else source
        self.sentence = ipywidgets.Text(
            sentence, description="Sentence", continuous_update=False, layout={"width": "40em"}
        )
        self._filled = lru_cache(1)(self._fill)
        super().__init__(self.sentence, ipywidgets.HBox(controls, layout={"flex_flow": "row wrap"}))

    def chart(self, parsed: bool = True) -> Chart:
        """The sentence's chart. If `parsed`, it is sure to hold a tree."""
        chart = self._filled(self.sentence.value)
        if parsed and chart.logprob == -math.inf:
            raise InputError(self.parser.why_no_parse(chart.words))
        return chart

    def _fill(self, sentence: str) -> Chart:
        words, lexicon = tokenise(sentence), self.parser.grammar.lexicon
        if words and words[-1] in (".", "!", "?") and not lexicon.tags_for(words[-1], 1):
            words.pop()  # toy grammars have no punctuation
        if not 0 < len(words) <= self.max_words:
            raise InputError(f"type a sentence of 1 to {self.max_words} words, and press Enter")
        if not all(lexicon.tags_for(word, i) for i, word in enumerate(words)):
            known = ", ".join(lexicon.words[:20])
            raise InputError(f"{self.parser.why_no_parse(words)}. Words to try: {known}")
        return self.parser.chart(words)
