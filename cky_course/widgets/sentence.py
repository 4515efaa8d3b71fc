"""What the widgets that parse a typed sentence share."""

import math
from collections.abc import Sequence
from functools import lru_cache

import ipywidgets

from cky_course.cky.chart import Chart
from cky_course.cky.parser import CKYParser
from cky_course.display.chart import MAX_WORDS
from cky_course.files import InputError
from cky_course.formats.tokenise import Sentence, as_words
from cky_course.grammar.pcfg import Grammar
from cky_course.widgets.panel import Panel, row, sentence_box


class SentencePanel(Panel):
    max_words = MAX_WORDS

    def __init__(
        self, source: CKYParser | Grammar, sentence: str, *controls: ipywidgets.Widget
    ) -> None:
        self.parser = source if isinstance(source, CKYParser) else CKYParser(source)
        self.sentence = sentence_box(sentence)
        self._filled = lru_cache(1)(self._fill)
        super().__init__(row(self.sentence, *controls))

    def chart(self, parsed: bool = True) -> Chart:
        """The sentence's chart. If `parsed`, it is sure to hold a tree."""
        chart = self._filled(self.typed(self.sentence))
        if parsed and chart.logprob == -math.inf:
            raise InputError(self.parser.why_no_parse(chart.words))
        return chart

    def _fill(self, sentence: str) -> Chart:
        return self.parser.chart(known_words(self.parser.grammar, sentence, self.max_words))


def at_most(most: int, words: Sequence[str]) -> list[str]:
    if not 0 < len(words) <= most:
        raise InputError(f"type a sentence of 1 to {most} words, and press Enter")
    return list(words)


def known_words(grammar: Grammar, sentence: str, most: int) -> list[str]:
    """As `words_for`, but it refuses too many words, none, or one that can have no tag."""
    words = at_most(most, words_for(grammar, sentence))
    for position, word in enumerate(words):
        if not grammar.lexicon.tags_for(word, position):
            known = ", ".join(grammar.lexicon.words[:20])
            raise InputError(f"{word!r} is not in the lexicon. Words to try: {known}")
    return words


def words_for(grammar: Grammar, sentence: Sentence) -> list[str]:
    """The sentence's words, less a final full stop that the grammar has never seen."""
    words = as_words(sentence, grammar.lexicon.entries)
    is_spare = ends_in_stop(words) and words[-1] not in grammar.lexicon.entries
    return words[:-1] if is_spare else words  # toy grammars have no punctuation


def elided(words: Sequence[str]) -> str:
    return " ".join(words if len(words) < 6 else [*words[:2], "…", *words[-2:]])


def ends_in_stop(words: list[str]) -> bool:
    return len(words) > 1 and words[-1] in (".", "!", "?")
