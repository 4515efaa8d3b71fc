"""What each step from the lesson's CKY to the kernel gains, as docs/architecture.md tells it.

Run `python -m tests.benchmarks.cky_steps [FOLDER]`, with a FOLDER as for tests.benchmarks.cky.
All steps but the last two are plain Python. Each must find the same best scores as the parser.
"""

import math
import sys
import time
from collections import defaultdict
from pathlib import Path

from cky_course import CKYParser
from cky_course.earley.chart import reachable
from cky_course.grammar.semiring import BEST, unit_chains
from tests.benchmarks.cky import sample_set, sets_in

NEVER = -math.inf
LENGTH, N_SENTENCES = 12, 5


def offer(scores, key, score):
    if score > scores.get(key, NEVER):
        scores[key] = score


class Lesson:
    """Lesson 4's pseudocode, with logarithms and no back-pointers."""

    def __init__(self, grammar):
        self.grammar = grammar
        rules = [(a, *children, math.log(p)) for (a, children), p in grammar.rules.items() if p]
        self.binary = [rule for rule in rules if len(rule) == 4]
        self.units = [rule for rule in rules if len(rule) == 3]
        self.chains = unit_chains(grammar.rules, BEST)
        self.by_left, self.corner_of = defaultdict(list), defaultdict(set)
        for a, b, c, score in self.binary:
            self.by_left[b].append((a, c, score))
        for a, b, *_ in rules:
            self.corner_of[b].add(a)

    def chart_of_tags(self, words):
        chart = defaultdict(dict)
        for i, word in enumerate(words):
            tags = self.grammar.lexicon.tags_for(word, i)
            chart[i, i + 1] = {tag: math.log(p) for tag, p in tags.items() if p}
        return chart

    def fill(self, words):
        chart = self.chart_of_tags(words)
        for width in range(1, len(words) + 1):
            for i in range(len(words) - width + 1):
                j = i + width
                for k in range(i + 1, j):
                    self.add_binary_rules(chart[i, j], chart[i, k], chart[k, j])
                self.add_unit_rules(chart[i, j])
        return chart

    def add_binary_rules(self, cell, left, right):
        for a, b, c, score in self.binary:
            if b in left and c in right:
                offer(cell, a, score + left[b] + right[c])

    def add_unit_rules(self, cell):
        before = None
        while cell != before:
            before = dict(cell)
            for a, b, score in self.units:
                if b in cell:
                    offer(cell, a, score + cell[b])


class Indexed(Lesson):
    def add_binary_rules(self, cell, left, right):
        for b, left_score in left.items():
            for a, c, score in self.by_left[b]:
                if c in right:
                    offer(cell, a, score + left_score + right[c])


class Chains(Indexed):
    def add_unit_rules(self, cell):
        for b, below in list(cell.items()):
            for a, chain in self.chains.get(b, {}).items():
                offer(cell, a, chain + below)


class Partials(Chains):
    """The kernel's order of work: by columns, and with partials."""

    def fill(self, words):
        chart, splits = self.chart_of_tags(words), []
        for j in range(1, len(words) + 1):
            splits.append(self.make_split(chart, j - 1))
            for k in reversed(range(j)):
                cell, (left, rules), partials = chart[k, j], splits[k], {}
                self.add_unit_rules(cell)
                for a, b, c, score in rules:
                    if c in cell:
                        offer(partials, (a, b), score + cell[c])
                for (a, b), partial in partials.items():
                    for i, left_score in left[b]:
                        offer(chart[i, j], a, left_score + partial)
        return chart

    def make_split(self, chart, k):
        left = defaultdict(list)
        for i in range(k):
            for b, score in chart[i, k].items():
                left[b].append((i, score))
        return left, [(a, b, c, score) for b in left for a, c, score in self.by_left[b]]


class LookAhead(Partials):
    def make_split(self, chart, k):
        left, rules = super().make_split(chart, k)
        can_start = reachable(chart[k, k + 1], self.corner_of)
        return left, [(a, b, c, score) for a, b, c, score in rules if c in can_start]


def milliseconds(best_scores, sentences, expected, repeats):
    """For one sentence, in CPU time: the best of a few passes."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        found = best_scores(sentences)
        times.append(time.process_time() - start)
        assert all(map(math.isclose, found, expected))
    return 1000 * min(times) / len(sentences)


def main(folder=None):
    name, grammar, sentences = next(sets_in(Path(folder)) if folder else sample_set())
    sentences = [words for words in sentences if len(words) >= LENGTH][:N_SENTENCES]
    parser = CKYParser(grammar)
    expected = [parser.best(words).logprob for words in sentences]
    print(f"{name}: sentences of {[*map(len, sentences)]} words, milliseconds for each")

    def in_python(step):
        cky, start = step(parser.grammar), parser.grammar.start
        return lambda batch: [cky.fill(s)[0, len(s)].get(start, NEVER) for s in batch]

    steps = {s.__name__: in_python(s) for s in (Lesson, Indexed, Chains, Partials, LookAhead)}
    steps["Compiled"] = lambda batch: [parser.best(words).logprob for words in batch]
    steps["Batched"] = lambda batch: [parse.logprob for parse in parser.best_of_each(batch)]
    for step, best_scores in steps.items():
        print(f"{step:10} {milliseconds(best_scores, sentences, expected, 5):8.2f}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
