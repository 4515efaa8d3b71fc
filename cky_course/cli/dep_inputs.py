"""The files that the `dep` commands read, besides plain CoNLL."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from cky_course.dependency.assignment import ROOT_WORD, Arc, RuleSet, gold_heads
from cky_course.dependency.conll import scan_conll
from cky_course.dependency.tree import DependencyTree
from cky_course.files import InputError, fields, lines_of, scan_json

Gold = tuple[Sequence[str], Sequence[Arc]]  # a sentence's words and arcs

_FIRST_LINE = re.compile(r"(?m)^[ \t]*([^#\s].*)")
_CONLL_LINE = re.compile(r"\d[-.\d]* *\t|1(-\d+)? +(?=.* _( |$))(\S+ +){4}\S")


def scan_sentences(text: str, source: str) -> Iterator[DependencyTree]:
    """CoNLL without its heads, or else a sentence of tokens on each line."""
    first = _FIRST_LINE.search(text)
    if first and _CONLL_LINE.match(first[1]):
        return scan_conll(text, source, heads=False)
    return (DependencyTree.from_words(words) for words in map(fields, lines_of(text)) if words)


def scan_gold(text: str, source: str, labelled: bool) -> list[Gold]:
    """From CoNLL, or from COMP4650's gold_parse.json."""
    if text.lstrip().startswith(("{", "[")) or source.lower().endswith(".json"):
        sentences = _from_json(scan_json(text, source), source)
    else:
        sentences = [(tree.words, tree.arcs) for tree in scan_conll(text, source)]
    return sentences if labelled else [(words, [a[:2] for a in arcs]) for words, arcs in sentences]


def scan_rule_set(text: str, source: str) -> RuleSet:
    rules = _lists(scan_json(text, source), "rules", source)
    for number, rule in enumerate(rules, 1):
        if len(rule) < 2 or not all(isinstance(word, str) for word in rule[:2]):
            raise InputError(
                f"{source}: rule {number} should be [head word, dependent word, label]"
            )
    return RuleSet.of(rules)


def _from_json(data: Any, source: str) -> list[Gold]:
    sequences, parses = _lists(data, "seqs", source), _lists(data, "parse", source)
    if len(sequences) != len(parses):
        raise InputError(f"{source} has {len(sequences)} sentences but {len(parses)} parses")
    for number, (words, arcs) in enumerate(zip(sequences, parses), 1):
        try:
            if words[:1] != [ROOT_WORD] or not all(isinstance(word, str) for word in words):
                raise InputError(f'it should be a list of words that starts with "{ROOT_WORD}"')
            if not all(isinstance(arc, list) and len(arc) > 1 for arc in arcs):
                raise InputError("each arc should be [head, dependent, label]")
            gold_heads(arcs, len(words) - 1)
        except InputError as error:
            raise InputError(f"{source}, sentence {number}: {error}") from None
    return [(words[1:], arcs) for words, arcs in zip(sequences, parses)]


def _lists(data: Any, key: str, source: str) -> list[list[Any]]:
    value = data.get(key) if isinstance(data, dict) else None
    if not isinstance(value, list) or not all(isinstance(item, list) for item in value):
        raise InputError(f'{source} should hold {{"{key}": [[...], ...]}}')
    return value
