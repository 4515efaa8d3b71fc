"""Between names and numbers: words go into the kernel, and derivations come out as trees."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from cky_course.cky.base import NoParse
from cky_course.cky.kernel import fill_chart
from cky_course.cky.split import Split
from cky_course.cky.tables import Tables, build_tables, number_symbols
from cky_course.compiled import Array
from cky_course.grammar.pcfg import Grammar
from cky_course.trees.binarise import original_label
from cky_course.trees.tree import Tree, new_tree

TOO_BIG = "with this grammar its chart would need over a gigabyte"


class Encoding:
    def __init__(self, grammar: Grammar) -> None:
        self.grammar = grammar
        self.symbols = number_symbols(grammar)
        self.number = {symbol: i for i, symbol in enumerate(self.symbols)}
        self.start = self.number[grammar.start]
        self.labels: list[Any] = [original_label(symbol) for symbol in self.symbols]
        self._rows = {entry: row for row, entry in enumerate([*grammar.lexicon.entries, None])}
        self._tables: dict[int, Tables] = {}

    def tables(self, semiring: int) -> Tables:
        if semiring not in self._tables:
            self._tables[semiring] = build_tables(self.grammar, self.symbols, semiring)
        return self._tables[semiring]

    def words(self, *sentences: list[str]) -> Array:
        """The lexicon's row for each word, one sentence after another."""
        entry_for = self.grammar.lexicon.entry_for
        entries = [entry_for(word, i) for words in sentences for i, word in enumerate(words)]
        return np.array([self._rows[entry] for entry in entries], np.int64)

    def fill(self, words: list[str], semiring: int) -> tuple[list[Split], Array]:
        """The splits and the last column of a sentence's chart."""
        splits, column = fill_chart(self.tables(semiring), self.words(words))
        if column.shape[1] < len(words):
            raise NoParse(TOO_BIG)
        return splits, column

    def tree(self, nodes: Iterable[Sequence[int]], words: list[str], restore: bool) -> Tree:
        """The tree for (symbol, number of children) pairs, each node after its children."""
        labels = self.labels if restore else self.symbols
        unused = iter(words)
        built: list[list[Any]] = []  # what each finished node contributes to its parent
        for symbol, n_children in nodes:
            children = built.pop() if n_children else [next(unused)]
            if n_children == 2:
                children = built.pop() + children
            label = labels[symbol]
            built.append(children if label is None else [new_tree(label, children)])
        return built[0][0] if label is not None else new_tree(self.grammar.start, built[0])
