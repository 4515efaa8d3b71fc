"""The questions of the CNF exercise. Each row is an input and the slip that it would reveal."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from checks.common.fresh_names import ROLES, fresh_case
from checks.common.rows import table
from checks.common.rule_tables import PAID_ONCE, same_lines, same_rules, splits
from cky_course.grading.cases import Case
from cky_course.grading.student_grammars import RuleTable, as_table
from cky_course.grammar.cnf import remove_unit_rules, split_long_rules
from cky_course.grammar.lexicon import Lexicon, TagTable
from cky_course.grammar.pcfg import Grammar, Rule, relative_frequencies
from cky_course.grammar.write import lexicon_text, rules_text

REFERENCES = (
    "cky_course.cli.grammars.train_files",
    "cky_course.grammar.cnf",
    "cky_course.grammar.semiring",
    "cky_course.grammar.write",
    "cky_course.widgets",
    "nltk.grammar.CFG.chomsky_normal_form",
)

SHORT = "S NP VP .9, S VP .1, VP go 1"
SPELLING = "A symbol is the parent of some rule, and any other name is a word, however spelled."
SPLIT = [
    ("VP V NP PP 1", "Does the helper get the children that the rule gave up, in order?"),
    (f"{SHORT}, NP D A N 1", "Rules with one or two children stay as they are."),
    ("VP V NP PP .3, VP V NP .7", PAID_ONCE),
    ("NP D Q A V N .2, NP D N .8", "Is the helper's rule split too, if it is still too long?"),
    ("VP V NP PP .4, VP V NP S .6", "Two rules that end differently need different helpers."),
    ("NP D A A A N 1", "Does each step get a helper of its own, even if children repeat?"),
    ("S A B-C D .5, S A B C-D .5", "Two helpers can be spelled alike. Is each new name unused?"),
    ("S if S then S .4, S I go .6", "Words can be among the children. They stay where they are."),
]
JOIN = [
    ("VP V H .3, VP V .7, H NP PP 1", "VP V NP PP .3, VP V .7", "Do the helper's own rules go?"),
    (f"{SHORT}, NP D H 1, H A N 1", f"{SHORT}, NP D A N 1", "A rule with no helper stays."),
    ("H2 V N 1, NP D H1 1, H1 A H2 1", "NP D A V N 1", "A helper can hold another. Is it spliced?"),
    ("VP H PP 1, H V NP 1", "VP V NP PP 1", "A helper can be the left child too."),
    ("S H1 H2 1, H1 A B 1, H2 C D 1", "S A B C D 1", "Both children can be helpers."),
    ("S A H .4, S D H .6, H B C 1", "S A B C .4, S D B C .6", "Two rules can share a helper."),
    ("S X1 np 1, np H1 @2 1, X1 a b 1", "S X1 H1 @2 1, X1 a b 1", "Only `helpers` says which go."),
]
LONG_CHAIN = ["A B 1", "B C 1", "C D 1", "D E 1", "E F 1", "F G 1", "G H 1", "H h 1"]
UNITS = [
    ("S VP 1, VP V NP 1", "The unit rule goes, its parent gets a copy, and the original stays."),
    ("NP N .4, NP D N .6, N cats .5, N dogs .5", "Multiply. A rule for a word is not a unit rule."),
    ("S VP .2, S NP VP .8, VP V .5, VP V NP .5, V go 1", "Is a chain followed to its end?"),
    ("V go 1, X V 1, VP X .5, VP V NP .5, S VP 1", "Is a chain followed in any order of rules?"),
    *((",".join(LONG_CHAIN[::way]), "A chain can be of any length.") for way in (1, -1)),
    ("NP N .4, NP fish .6, N fish 1", "If the parent already has that rule, add the two."),
    ("S A .3, S B .7, A C 1, B C .5, B b .5, C c 1", "Two chains can meet. Add them up."),
    ("NP N 1, N Rex .4, N I .3, N 42 .2, N ? .1", SPELLING),
    ("s vp .5, s np vp .5, vp go 1, np we 1", SPELLING),
    ("S A .005, S a .995, A B .01, A b .99, B c 1", "Small probabilities count too."),
]
CYCLES = [
    ("NP NP .2, NP fish .8", "Going round 0, 1, 2, ... times all count. Are they all added up?"),
    ("S VP .5, S a .5, VP S .4, VP b .6", "A chain can come back to its start, and go on."),
    ("TOP S 1, S X .9, S a .1, X S .9, X b .1", "Do you go on until what is left is tiny?"),
    ("A B .5, A C .3, A a .2, B A .6, B C .2, B b .2, C A .5, C c .5", "Cycles can overlap."),
    ("NP NP .95, NP fish .05", "Do you go on until what is left is tiny, however many steps?"),
    ("np np .2, np Rex .5, np 42 .3", SPELLING),
]
GRAMMAR = [
    ("S NP VP 3", "A line is the parent, `=>`, the children, `|`, the probability and the count."),
    ("NP N 2, NP D N 1, S NP VP 1", "Is each count divided by the total of its own parent?"),
    ("NP D N 1, NP N 3", "Among a parent's rules, the most frequent comes first."),
    ("S NP VP 4, VP V 3, VP V NP 2", "Are parents ordered by the total count of all their rules?"),
    ("VP V 3, NP N 2, VP V NP 1, NP D N 2", "Parents that tie go in alphabetical order, unmixed."),
    ("NP N 2, NP D N 2", "A parent's rules that tie are ordered by their children."),
    ("NP N 9, NP D N 10, S VP 20", "Are counts compared as numbers, and not as strings?"),
    ("np a 1, np B 1, VP V 2", "As in `sorted`, capitals come before small letters."),
]
LEXICON = [
    ("N cats 2", "A line is the word, and then a tag, a probability and a count for each tag."),
    ("N cats 3, N dogs 1", "The probability is P(word | tag). Do you divide by the tag's total?"),
    ("N ants 1, N cats 3", "The most frequent word comes first."),
    ("N fish 1, V fish 2, V go 1, V be 1", "A word's tags go by count, not name or probability."),
    ("D a 4, N fish 3, V fish 2", "Are words ordered by their total count over all tags?"),
    ("V fish 1, N fish 1, D a 2", "Words that tie go in alphabetical order, and so do tags."),
    (
        "N ants 9, V ants 10, N Rex 19",
        "Counts are numbers, and capitals sort before small letters.",
    ),
]


def split_case(rules: RuleTable, hint: str = "") -> Case:
    return Case({"rules": rules}, partial(splits, rules), hint)


def split_cases() -> Iterator[Case]:
    yield from (split_case(table(text), hint) for text, hint in SPLIT)
    yield from (fresh_case(table("S A B C 1"), role) for role in ROLES)


def join_case(binary: RuleTable, original: RuleTable, hint: str = "") -> Case:
    helpers = {parent for parent, _ in binary} - {parent for parent, _ in original}
    return Case({"rules": binary, "helpers": helpers}, partial(same_rules, original), hint)


def binarised(rules: RuleTable) -> RuleTable:
    return as_table(split_long_rules(Grammar({Rule(*r): p for r, p in rules.items()}, Lexicon({}))))


def units_case(rules: RuleTable, hint: str = "") -> Case:
    symbols = {parent for parent, _ in rules}
    phrasal: dict[Rule, float] = {}
    words: TagTable = {}
    for (parent, children), p in rules.items():
        if len(children) == 1 and children[0] not in symbols:
            words.setdefault(children[0], {})[parent] = p
        else:
            phrasal[Rule(parent, children)] = p
    expected = as_table(remove_unit_rules(Grammar(phrasal, Lexicon(words))))
    endless = "Round a cycle there is always one more chain. Stop when what is left is tiny."
    return Case({"rules": rules}, partial(same_rules, expected), hint, if_stopped=endless)


def grammar_case(counts: RuleTable, hint: str = "") -> Case:
    seen = {Rule(*rule): count for rule, count in counts.items()}
    text = rules_text(Grammar(relative_frequencies(seen), Lexicon({}), counts=seen), False)
    lines = [line for line in text.splitlines() if not line.startswith("%start")]
    return Case({"counts": counts}, partial(same_lines, lines), hint)


def lexicon_case(rules: RuleTable, hint: str = "") -> Case:
    counts: TagTable = {}
    for (tag, (word,)), count in rules.items():
        counts.setdefault(word, {})[tag] = count
    lines = lexicon_text(Lexicon.from_counts(counts)).splitlines()
    return Case({"counts": counts}, partial(same_lines, lines), hint)


QUESTIONS: dict[str, Callable[..., Iterable[Case]]] = {
    "split": split_cases,
    "join": lambda: (join_case(table(binary), table(text), hint) for binary, text, hint in JOIN),
    "units": lambda: (units_case(table(text), hint) for text, hint in UNITS),
    "cycles": lambda: (units_case(table(text), hint) for text, hint in CYCLES),
    "grammar": lambda: (grammar_case(table(text, int), hint) for text, hint in GRAMMAR),
    "lexicon": lambda: (lexicon_case(table(text, int), hint) for text, hint in LEXICON),
}
