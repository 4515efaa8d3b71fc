"""The lines of a grammar file, in the two syntaxes.

NP => DT NN | 0.4 1207              LING571's: a probability and a count, both optional
NP -> DT NN [0.4] | 'we' [0.6]      NLTK's, but a symbol may be anything without a space
"""

import re
import sys
from collections.abc import Iterator
from typing import Any, NamedTuple

from cky_course.files import InputError, fields

ARROWS = ("=>", "⇒")
QUOTES = ("''", '""', "‘’", "“”")  # the curly ones come with text pasted from slides
EMPTY = ("ε", "ϵ", "λ")
MAX_PROBABILITY, MAX_COUNT = 1 + 1e-6, sys.float_info.max
_NLTK_RULE = re.compile(r"\s*(\S+?)\s*(?:-+>|→)(.*)", re.ASCII)
# A quoted word, a probability, a bar, a comment, or a symbol such as PRP$, '' or NP|<DT>.
_NLTK_TOKEN = re.compile(
    r"""'(?!'\s)[^']+'|"[^"]+"|\[[^]]*]|\||\#.*|(?:[|^~]<\S*>|[^\s|[])+|\[""", re.ASCII
)


class Word(NamedTuple):
    text: str


class Production(NamedTuple):
    parent: str
    children: tuple[str | Word, ...]
    probability: float | None = None
    times_seen: float = 0
    place: str = "the grammar"  # for messages


def number(text: str, place: str, most: float = MAX_PROBABILITY) -> float:
    try:
        if 0 <= (value := float(text)) <= most:
            return value
    except ValueError:
        pass
    what, kind = ("count", "of 0 or more") if most == MAX_COUNT else ("probability", "from 0 to 1")
    raise InputError(f"{place}: the {what} {text[:40]!r} is not a number {kind}")


def scan_rules(text: str, source: str, has_lexicon: bool) -> tuple[list[Production], str | None]:
    """The rules, with any quotes still on their symbols, and the start symbol if one is named."""
    rules: list[Production] = []
    start = None
    # In a typed grammar where no bar has a number after it, bars separate alternatives.
    has_figures = has_lexicon or re.search(
        r"(?m)\s\|\s+(?:\S+[^\S\n]+){0,3}[-+.]*\d[-+.,\deE]*\s", text + "\n"
    )
    for line_number, line in _logical_lines(text):
        place, parts = f"{source}, line {line_number}", fields(line)
        if len(parts) < 2 or parts[1] not in ARROWS:  # perhaps pasted, with no-break spaces
            parts = fields(line := line.replace("\N{NO-BREAK SPACE}", " "))
        is_ling571 = len(parts) > 1 and parts[1] in ARROWS
        if is_ling571 and (parts[0] != "#" or has_figures):
            rules += _ling571_rules(parts, place, bool(has_figures))
        elif not parts or parts[0].startswith(("#", "//")):
            continue
        elif parts[0] == "%start" and len(parts) == 2:
            start = parts[1]
        elif match := _NLTK_RULE.match(line):
            start = start or match[1]
            rules += _nltk_rules(match[1], match[2], place)
        elif parts[0] == "|" and rules:
            rules += _nltk_rules(rules[-1].parent, line.partition("|")[2], place)
        else:
            raise InputError(
                f"{place}: a rule needs one symbol, then => or ->, with spaces round it"
            )
    if not (rules or start):
        raise InputError(f"{source} has no rules")
    if all(rule.probability is None for rule in rules):
        _refuse_bare_probabilities(rules)
    return rules, start


def with_words(rules: list[Production], others: set[str]) -> list[Production]:
    """Of the children that are not symbols, the quoted ones are words. If none is, they all are."""
    if not others:
        return rules
    quoted = {x: Word(x[1:-1]) for x in others if len(x) > 2 and x[0] + x[-1] in QUOTES}
    nothing = others & {*EMPTY, "''", '""'}
    words: dict[Any, Word] = quoted or {x: Word(x) for x in others}
    return [
        rule._replace(children=tuple(words.get(x, x) for x in rule.children if x not in nothing))
        for rule in rules
    ]


def _refuse_bare_probabilities(rules: list[Production]) -> None:
    """If every line ends like `0.9` or `(0.9)`, those are not words."""
    ends = {rule.place: str(rule.children[-1]) if rule.children else "" for rule in rules}
    if all(re.fullmatch(r"\(?(?:[01]?\.\d+|\d+)\)?", end) for end in ends.values()):
        for rule in rules:
            if re.search(r"\.\d", " ".join(map(str, rule.children))):
                raise InputError(f"{rule.place}: write a probability as [0.5], or quote a word")


def _logical_lines(text: str) -> Iterator[tuple[int, str]]:
    pending = ""
    for line_number, line in enumerate([*text.split("\n"), ""], 1):
        if line.rstrip().endswith("\\") and not line.lstrip().startswith("#"):
            pending += line.rstrip()[:-1] + " "
        else:
            yield line_number, pending + line
            pending = ""


def _ling571_rules(parts: list[str], place: str, has_figures: bool) -> list[Production]:
    parent, _, *right = parts
    if "|" not in right or not has_figures:
        if right and right[-1].startswith("[") and right[-1].endswith("]") or "|" in right:
            return _nltk_rules(parent, " ".join(right), place)
        return [Production(parent, tuple(right), place=place)]
    bar = len(right) - 1 - right[::-1].index("|")
    figures = right[bar + 1 :]
    if len(figures) not in (1, 2, 4):
        raise InputError(f"{place}: after | come a probability and a count, once or twice")
    probability = number(figures[0], place)
    count = number(figures[1], place, MAX_COUNT) if len(figures) > 1 else 0
    if len(figures) == 4:  # the smoothed pair, and then the real one
        number(figures[2], place)
        count = number(figures[3], place, MAX_COUNT)
    # With one copy of each symbol, a large grammar is smaller and its look-ups are quicker.
    children = tuple(map(sys.intern, right[:bar]))
    return [Production(sys.intern(parent), children, probability, count, place)]


def _nltk_rules(parent: str, right: str, place: str) -> list[Production]:
    rules = [Production(parent, (), place=place)]
    for token in _NLTK_TOKEN.findall(right):
        if token == "|":
            rules.append(Production(parent, (), place=place))
        elif token.startswith("["):
            if rules[-1].probability is not None:
                raise InputError(f"{place}: a rule has two probabilities; is a | missing?")
            rules[-1] = rules[-1]._replace(probability=number(token.strip("[]"), place))
        elif not token.startswith("#"):
            rules[-1] = rules[-1]._replace(children=(*rules[-1].children, token))
    return rules
