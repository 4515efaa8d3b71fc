"""Trying out a grammar that comes as plain data, on training trees that were held out."""

import time
from collections.abc import Sequence
from typing import Any, NamedTuple

from cky_course.cky.parser import CKYParser
from cky_course.evaluation.parseval import Score, parseval
from cky_course.files import InputError
from cky_course.grammar.lexicon import Lexicon
from cky_course.grammar.pcfg import Grammar, Rule
from cky_course.grammar.rule_table import is_table
from cky_course.trees.tree import ROOT, Tree, words_of

MAX_LENGTH = 20
# So that a grammar which passes in a notebook also fits in the grader's 20 MB reply.
MAX_RULES, MAX_PAIRS = 50_000, 300_000


class Trial(NamedTuple):
    score: Score
    rules: int
    words: int
    pairs: int  # of a word or signature and a tag
    sentences_per_minute: float


def grammar_from_data(data: Any) -> Grammar:
    """From ({(parent, children): p}, {word: {tag: p}}). An InputError says what is wrong."""
    match data:
        case [dict(rules), dict(entries)] if is_table(rules):
            pass
        case _:
            raise InputError(
                "the result should be two dicts, (rules, lexicon), with tuples of children"
            )
    for word, tags in entries.items():
        if not (isinstance(tags, dict) and is_table({(t, (word,)): p for t, p in tags.items()})):
            raise InputError(f"the lexicon's entry for {word!r} should be {{tag: probability}}")
    if not all(0 <= p <= 1 for table in (rules, *entries.values()) for p in table.values()):
        raise InputError("probabilities should be from 0 to 1, not counts or logarithms")
    grammar = Grammar(
        {Rule(*rule): p for rule, p in rules.items() if p},
        Lexicon({word: {t: p for t, p in tags.items() if p} for word, tags in entries.items()}),
    )
    for rule in grammar.rules:
        if len(rule.children) not in (1, 2):
            raise InputError(f"the rule {rule} should have one or two children")
    if not any(rule.parent == ROOT for rule in grammar.rules):
        raise InputError(f"there is no rule for {ROOT}")
    if excess := grammar.overweight():
        raise InputError(f"{excess}. Divide each count by the total of its parent or tag")
    if len(rules) > MAX_RULES or sum(map(len, entries.values())) > MAX_PAIRS:
        limits = f"{MAX_RULES:,} rules or {MAX_PAIRS:,} word-tag pairs"
        raise InputError(f"there are over {limits}. Leave out the least probable")
    return grammar


def parses_of(parser: CKYParser, sentences: list[list[str]]) -> list[Tree | None]:
    return [None if parse.failure else parse.tree for parse in parser.best_of_each(sentences)]


def try_grammar(grammar: Grammar, trees: Sequence[Tree]) -> Trial:
    """Unlike `evaluate`, this is quiet about unparsed sentences, which only cost recall."""
    gold = [tree for tree in trees if len(words_of(tree)) <= MAX_LENGTH]
    if not gold:
        raise InputError(f"no held-out sentence has at most {MAX_LENGTH} words. Give more trees")
    parser, sentences = CKYParser(grammar), [words_of(tree) for tree in gold]
    speed = 0.0
    for _ in range(2):  # compiling, or collecting garbage, can take longer than the parsing
        start = time.perf_counter()
        parses = parses_of(parser, sentences)
        speed = max(speed, 60 * len(gold) / (time.perf_counter() - start))
    lexicon = grammar.lexicon
    sizes = len(grammar.rules), len(lexicon.words), sum(map(len, lexicon.entries.values()))
    return Trial(parseval(gold, parses, MAX_LENGTH), *sizes, speed)
