"""The grammar explorer: change a rule's probability, and see what the grammar then prefers."""

import math
from collections.abc import Callable, Iterable, Mapping
from html import escape
from numbers import Real
from random import Random

import ipywidgets
from nltk import Tree

from cky_course.cky.base import Parse
from cky_course.cky.parser import CKYParser
from cky_course.display.bars import Bar
from cky_course.display.chart import MAX_WORDS
from cky_course.display.layout import and_more, paragraph
from cky_course.display.trees import marked
from cky_course.files import InputError
from cky_course.formats.grammars.read import as_grammar
from cky_course.grading.calling import attempt
from cky_course.grading.student_grammars import RuleTable, as_table
from cky_course.grammar.lexicon import Lexicon
from cky_course.grammar.pcfg import Grammar, Rule
from cky_course.trees.binarise import REST
from cky_course.trees.tree import ROOT, subtrees
from cky_course.widgets.grammar_faults import faults_html
from cky_course.widgets.panel import Panel, View, row, sentence_box
from cky_course.widgets.sentence import words_for

Shares = dict[tuple[str, ...], float]  # one symbol's rules: children -> probability
SAMPLES, MAX_STEPS = 3, 200
RULES_SHOWN, WORDS_SHOWN = 8, 20


class GrammarExplorer(Panel):
    """Rules by symbol, a sentence's two best readings, and random sentences.

    `grammar` is a Grammar, the text of one, or a function that takes nothing and returns
    {(parent, children): probability} with the start symbol TOP. It is never changed.

    >>> explorer = GrammarExplorer("S -> S S [0.2] | 'fish' [0.8]", "fish fish fish")
    """

    def __init__(
        self, grammar: Grammar | str | Callable[[], object], sentence: str = "", symbol: str = ""
    ) -> None:
        self._source, self._start = grammar, ROOT
        self._rules: dict[str, Shares] = {}  # by parent. Words are quoted, and symbols are not
        self._first_symbol = symbol
        self.sentence = sentence_box(sentence)
        self.seed = ipywidgets.IntText(1, description="Seed")
        self.symbol = ipywidgets.Dropdown(description="Symbol")
        self.rule = ipywidgets.Dropdown(description="Rule")
        # Whole numbers, as the browser rounds anything else and sends it back like an edit.
        # Not 0 or 100, which would wipe out the proportions among the other rules.
        self.percent = ipywidgets.IntSlider(min=1, max=99, description="Percent")
        self.reset = ipywidgets.Button(description="Reset")
        editor = row(self.symbol, self.rule, self.percent, self.reset)
        super().__init__(row(self.sentence, self.seed), editor)

    def react(self, control: ipywidgets.Widget) -> None:
        if control is self.reset:
            self._rules = {}
        elif control is self.percent and self._rules:
            shares = self._rules[self.symbol.value]
            _set_share(shares, self.rule.value, self.percent.value / 100)
            _write_rules(self._grammar, self.symbol.value, shares)

    def pick(self, key: str) -> None:
        self.rule.index = int(key)

    def draw(self) -> View:
        if not self._rules:  # loaded here, so that a student's bug becomes a line in the picture
            self._rules = _by_parent(self._load())
            self._grammar = Grammar({}, Lexicon({}), self._start)
            for symbol, shares in self._rules.items():
                _write_rules(self._grammar, symbol, shares)
        self._sync_controls()
        by_parent, random = self._rules, Random(self.seed.value)
        try:
            samples = _samples_html(_sample(by_parent, self._start, random) for _ in range(SAMPLES))
        except InputError as error:
            samples = paragraph(f"None, because {error}.")
        faults = faults_html(self._grammar, self._source if isinstance(self._source, str) else "")
        status, readings = self._readings()
        parts = [*readings[:1], ("Rules", self._bars()), ("Random sentences", samples)]
        (name, picture), *panels = parts + readings[1:]
        return View(status, faults + picture, dict(panels), name)

    def _load(self) -> RuleTable:
        source = self._source
        if callable(source):
            return _students_rules(attempt(source))
        grammar = as_grammar(source)
        self._start = grammar.start
        return as_table(grammar, _quoted)

    def _sync_controls(self) -> None:
        """The rules on offer follow the symbol, and the slider follows the rule."""
        if not self.symbol.options:
            self.symbol.options = symbols = sorted(filter(_is_typed, self._rules))
            wanted = [self._first_symbol, self._start, *symbols]
            self.symbol.value = next(symbol for symbol in wanted if symbol in symbols)
        shares = self._rules[self.symbol.value]
        options = tuple((_rule_text(self.symbol.value, children), children) for children in shares)
        if self.rule.options != options:
            self.rule.options = options
            self.rule.index = 0
        self.percent.disabled = len(shares) == 1
        self.percent.max = 100 if len(shares) == 1 else 99
        self.percent.value = round(100 * shares[self.rule.value])

    def _bars(self) -> str:
        """A bar for each of the first few rules, and always one for the chosen rule."""
        symbol, chosen = self.symbol.value, self.rule.value
        bars = [
            Bar(_rule_text(symbol, rule), p, f"{p:.3g}", "focus", str(place), rule == chosen)
            for place, (rule, p) in enumerate(self._rules[symbol].items())
            if place < RULES_SHOWN or rule == chosen
        ]
        title = f"Rules for {symbol} add up to {sum(self._rules[symbol].values()):.3g}"
        chart = self.bars({title: bars})
        return chart + and_more(len(self._rules[symbol]) - len(bars))

    def _readings(self) -> tuple[str, list[tuple[str, str]]]:
        """A verdict, and each reading's name and picture, marked where the two differ."""
        grammar, words = self._grammar, words_for(self._grammar, self.typed(self.sentence))
        if not words:
            return "Type a sentence and press Enter to see its readings.", []
        if len(words) > MAX_WORDS:
            return f"That is {len(words):,} words. Try at most {MAX_WORDS}.", []
        parses = CKYParser(grammar).n_best(words, 2)
        if failure := parses[0].failure:
            are_known = all(grammar.lexicon.tags_for(word, i) for i, word in enumerate(words))
            hint = "" if are_known else f" Words to try: {', '.join(grammar.lexicon.words[:20])}."
            return f"No parse: {failure}.{hint}", []
        shared = set.intersection(*({*map(_rule_used, subtrees(x.tree))} for x in parses))
        pictures = [
            self.tree(marked(x.tree, lambda node: _rule_used(node) not in shared), x.tree)
            for x in parses
        ]
        return _verdict(*parses), [*zip(["Best", "Runner-up"], pictures)]


def _quoted(word: str) -> str:
    return f"“{word}”"


def _is_word(children: tuple[str, ...]) -> bool:
    return len(children) == 1 and children[0].startswith("“") and children[0].endswith("”")


def _is_typed(symbol: str) -> bool:
    """Unlike `|<and>`, which is the reader's tag for a word among symbols."""
    return not symbol.startswith(REST)


def _students_rules(rules: object) -> RuleTable:
    """A lone child with no rules of its own is a word."""
    if not (isinstance(rules, Mapping) and rules):
        raise InputError("the rules should be a dict from (parent, children) to a probability")
    table: RuleTable = {}
    parents = {rule[0] for rule in rules if isinstance(rule, tuple) and rule}
    for rule, p in rules.items():
        match rule:
            case (str(parent), tuple(children)) if all(isinstance(c, str) for c in children):
                if not (isinstance(p, Real) and 0 <= float(p) <= 1):
                    raise InputError(f"{rule!r:.80} has {p!r:.40}, which is not a probability")
                is_word = len(children) == 1 and children[0] not in parents - {parent}
                table[parent, (_quoted(children[0]),) if is_word else children] = float(p)
            case _:
                raise InputError(f"the rule {rule!r:.80} should look like ('S', ('NP', 'VP'))")
    return table


def _by_parent(rules: RuleTable) -> dict[str, Shares]:
    by_parent: dict[str, Shares] = {}
    for (parent, children), p in rules.items():
        by_parent.setdefault(parent, {})[children] = p
    return by_parent


def _set_share(shares: Shares, chosen: tuple[str, ...], p: float) -> None:
    """Give one rule the probability p. The symbol's others divide the rest, in proportion."""
    rest = sum(share for children, share in shares.items() if children != chosen)
    for children, share in shares.items():
        shares[children] = p if children == chosen else share / (rest or 1) * (1 - p)


def _write_rules(grammar: Grammar, symbol: str, shares: Shares) -> None:
    for children, p in shares.items():
        if p and _is_word(children):
            grammar.lexicon.entries.setdefault(children[0][1:-1], {})[symbol] = p
        elif p:
            grammar.rules[Rule(symbol, children)] = p


def _sample(by_parent: dict[str, Shares], start: str, random: Random) -> str:
    """A random sentence, unless it is not done in MAX_STEPS: some grow for ever."""
    words: list[str] = []
    pending = [start]
    for _ in range(MAX_STEPS):
        symbol = pending.pop()
        shares = by_parent.get(symbol, {})
        if not any(shares.values()):
            raise InputError(f"{symbol} has no rules")
        (children,) = random.choices(list(shares), list(shares.values()))
        if _is_word(children):
            words.append(children[0][1:-1])
        else:
            pending += reversed(children)
        if not pending:
            more = f" … ({len(words)} words)" if len(words) > WORDS_SHOWN else ""
            return " ".join(words[:WORDS_SHOWN]) + more
    return f"(still growing after {MAX_STEPS} steps)"


def _samples_html(sentences: Iterable[str]) -> str:
    lines = "".join(f"<div>{escape(sentence)}</div>" for sentence in sentences)
    return f'<div style="max-width:20em;font-style:italic">{lines}</div>'


def _rule_text(symbol: str, children: tuple[str, ...]) -> str:
    shown = [child if _is_typed(child) else _quoted(child[len(REST) : -1]) for child in children]
    return f"{symbol} → {' '.join(shown) or 'ε'}"


def _rule_used(node: Tree) -> tuple[object, ...]:
    """The label, and the words that each child covers."""
    return node.label(), *(tuple(x.leaves()) if isinstance(x, Tree) else x for x in node)


def _verdict(best: Parse, second: Parse | None = None) -> str:
    p = f"p = {math.exp(best.logprob):.2g}"
    if second is None:
        return f"The only reading: {p}."
    if math.isclose(best.logprob, second.logprob):
        return f"Tied for best: two readings have {p}."
    ratio, other = math.exp(best.logprob - second.logprob), math.exp(second.logprob)
    return f"The best reading ({p}) is {ratio:.3g} times as probable as the next ({other:.2g})."
