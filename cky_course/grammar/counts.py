"""Counting the rules and the tagged words in trees."""

from collections import Counter
from collections.abc import Iterable

from cky_course.files import InputError
from cky_course.grammar.lexicon import Lexicon, TagTable
from cky_course.grammar.pcfg import Grammar, Rule, relative_frequencies
from cky_course.trees.tree import ROOT, Tree, is_tag, subtrees

Tokens = Counter[tuple[str, str, bool]]  # (word, tag, is it the first word?) -> count


class Counts:
    def __init__(self, trees: Iterable[Tree] = ()) -> None:
        self.tokens: Tokens = Counter()
        self.start = ROOT
        self._rules: Counter[tuple[str, ...]] = Counter()
        for tree in trees:
            self.add(tree)

    def add(self, tree: Tree) -> None:
        if self.tokens and tree.label() != self.start:
            raise InputError(f"the trees have different roots: {self.start} and {tree.label()}")
        self.start = tree.label()
        rules: list[tuple[str, ...]] = []
        tokens: list[tuple[str, str, bool]] = []
        for node in subtrees(tree):
            if is_tag(node):
                tokens.append((node[0], node.label(), not tokens))
            elif node:
                rules.append((node.label(), *[child.label() for child in node]))
        self._rules.update(rules)
        self.tokens.update(tokens)

    def rules(self) -> dict[Rule, float]:
        if not self.tokens:
            raise InputError("there are no trees to learn from")
        return {Rule(symbols[0], symbols[1:]): count for symbols, count in self._rules.items()}

    def maximum_likelihood(self) -> Grammar:
        rules, lexicon = self.rules(), Lexicon.from_counts(by_word(self.tokens))
        return Grammar(relative_frequencies(rules), lexicon, self.start, rules)


def by_word(tokens: Tokens) -> TagTable:
    counts: TagTable = {}
    for (word, tag, _), count in tokens.items():
        tags = counts.setdefault(word, {})
        tags[tag] = tags.get(tag, 0) + count
    return counts
