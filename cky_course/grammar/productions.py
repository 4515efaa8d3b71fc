"""Turning rules as people write them, with words among the symbols, into a Grammar."""

import logging
from collections import Counter
from typing import Any, NamedTuple

from cky_course.files import InputError
from cky_course.grammar.lexicon import Lexicon
from cky_course.grammar.pcfg import Grammar, Rule
from cky_course.trees.binarise import REST
from cky_course.trees.tokenise import escape_brackets


class Word(NamedTuple):
    text: str


class Production(NamedTuple):
    parent: str
    children: tuple[str | Word, ...]
    probability: float | None = None
    times_seen: float = 0
    place: str = "the grammar"  # for messages


def grammar_from_nltk(grammar: Any) -> Grammar:
    """An `nltk.PCFG` or `nltk.CFG` as a Grammar."""
    productions = [
        Production(
            str(rule.lhs()),
            tuple(Word(x) if isinstance(x, str) else str(x) for x in rule.rhs()),
            rule.prob() if hasattr(rule, "prob") else None,
        )
        for rule in grammar.productions()
    ]
    return assemble(productions, Lexicon({}), str(grammar.start()))


def assemble(productions: list[Production], lexicon: Lexicon, start: str) -> Grammar:
    """`A => word` joins the lexicon. A word in a longer rule gets a tag that trees do not show."""
    rules, counts = {}, {}
    entries = dict(lexicon.entries)

    def add_word(word: Word, tag: str, probability: float) -> str:
        if " " in word.text:
            raise InputError(f"{place}: a word cannot hold a space; quote each word")
        spelling = escape_brackets(word.text)
        entries[spelling] = entries.get(spelling, {}) | {tag: probability}
        return tag

    def symbol(child: str | Word) -> str:
        if isinstance(child, str):
            return child
        return add_word(child, f"{REST}{escape_brackets(child.text)}>", 1.0)

    seen = set()
    for parent, children, probability, count, place in _with_probabilities(productions):
        if probability is None:
            raise InputError(f"{place}: this rule has no probability, but others have")
        if (parent, children) in seen:
            raise InputError(f"{place}: this rule for {parent} is given twice")
        seen.add((parent, children))
        if len(children) == 1 and isinstance(children[0], Word):
            add_word(children[0], parent, probability)
            continue
        rule = Rule(parent, tuple(map(symbol, children)))
        rules[rule] = probability
        if count:
            counts[rule] = count
    has_own_words = entries != lexicon.entries
    grammar = Grammar(rules, Lexicon(entries) if has_own_words else lexicon, start, counts)
    # Textbooks print such grammars, so they are usable. A lexicon file has its own totals.
    if not lexicon.entries and (overweight := grammar.overweight()):
        logging.getLogger("cky_course").warning("Using them as they are, but %s.", overweight)
    return grammar


def _with_probabilities(productions: list[Production]) -> list[Production]:
    """If none is given, each symbol's distinct rules are equally likely."""
    if any(rule.probability is not None for rule in productions):
        return productions
    distinct = {rule[:2]: rule for rule in productions}
    rivals = Counter(parent for parent, _ in distinct)
    return [rule._replace(probability=1 / rivals[rule.parent]) for rule in distinct.values()]
