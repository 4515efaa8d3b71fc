"""The questions of the PCFG exercise. Each row is an input and the slip that it would reveal."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

from nltk import Tree

from checks.common.numbers import is_close, same_numbers
from checks.common.rows import cases
from cky_course.grading.cases import PASSED, Case, Verdict, mismatch
from cky_course.grading.student_grammars import RuleTable
from cky_course.grammar.counts import rules_from_lists
from cky_course.grammar.pcfg import Rule, relative_frequencies

REFERENCES = (
    "cky_course.cky",
    "cky_course.earley",
    "cky_course.cli.grammars",
    "cky_course.formats.grammars.nested_lists",
    "cky_course.grammar.counts",
    "cky_course.grammar.learn",
    "cky_course.grammar.pcfg.parent_totals",
    "cky_course.grammar.pcfg.relative_frequencies",
    "cky_course.widgets",
    "nltk.grammar.induce_pcfg",
    "nltk.tree.tree.Tree.productions",
)

Nested = list[Any]  # [label, child, ...], where a child is a word or another such list

CATS, DOGS, PURR = ["N", "cats"], ["N", "dogs"], ["V", "purr"]
CLAUSE = ["S", ["NP", CATS], ["VP", PURR]]
LIST = ["NP", ["NP", CATS], [",", ","], ["NP", DOGS], [",", ","], ["NP", CATS]]
MIXED = ["A", ["B", ["C", "blue"]], ["B", "cat"]]

COUNTS = [
    ([CATS], "A tag over a word is a rule too. A tuple of one needs its comma: `('cats',)`."),
    ([["NP", ["A", "old"], CATS]], "A rule names each child's label, in order. Is each visited?"),
    ([CLAUSE], "Is every node counted, however deep it is?"),
    ([["NP", CATS, CATS]], "A rule that one tree uses twice counts twice."),
    ([CATS, DOGS, CATS], "Are the counts of all the trees added up, and not overwritten?"),
    ([LIST], "Punctuation can be a label and a word. Only its type tells you which."),
    ([MIXED], "One label can stand over a word in one place, and over a node in another."),
    ([["NP-SBJ", ["N", "Cats"], CATS]], "Labels and words stay as they are, capitals and all."),
]
ESTIMATES = [
    ([CATS] * 3, "A parent's only rule has probability 1, whatever its count."),
    ([CATS, CATS, CATS, DOGS], "Is each count divided by the sum of its parent's counts?"),
    ([CATS, DOGS, PURR], "Each parent has its own total. Do not divide by the total of all rules."),
    ([["N", "fish"], ["V", "fish"], CATS], "We want P(word | tag), so group by the parent."),
    ([LIST, CLAUSE], "A parent's total counts only the rules with that symbol on the left."),
    ([CATS] * 6 + [DOGS], "Are the probabilities left unrounded?"),
]
TRAINING: list[Nested] = [CLAUSE, LIST, ["NP", DOGS, CATS], ["VP", ["V", "see"], ["NP", DOGS]]]
PROBABILITIES = [
    (CATS, 4 / 7, "A tag over a word is a rule too. Return its probability, not a logarithm."),
    (["NP", DOGS], 15 / 49,
     "Are the probabilities of the node's rule and of its child's multiplied?"),
    (CLAUSE, 5 / 49, "Is every rule in the product, however deep it is?"),
    (LIST, 6000 / 7**7, "A rule that is used twice is multiplied in twice."),
    (["NP", ["N", "yaks"]], 0,
     "A rule that the grammar lacks has probability 0: use `get(rule, 0)`."),
    (["S", ["NP", PURR], ["VP", PURR]], 0, "One missing rule makes the whole product 0."),
]  # fmt: skip
FILES = [
    ([CATS], "Is each row `[parent, [child, ...], probability]`?"),
    ([MIXED], "Is there a row for every rule, with its probability and not its count?"),
    ([CATS, DOGS, DOGS], "Are all the trees counted, and the probabilities left unrounded?"),
    ([LIST, ["''", '"']], "Does `json.dumps` write the text? It knows how to quote a quote."),
]
JSON_HINT = "Return the text that `json.dumps(rows)` makes. `str(rows)` is not JSON."


def counts_of(trees: list[Nested]) -> RuleTable:
    def as_tree(node: Any) -> Any:
        return node if isinstance(node, str) else Tree(node[0], [*map(as_tree, node[1:])])

    rules = (rule for tree in trees for rule in as_tree(tree).productions())
    return dict(Counter((str(rule.lhs()), tuple(map(str, rule.rhs()))) for rule in rules))


def pcfg_of(trees: list[Nested]) -> RuleTable:
    return {(parent, tuple(children)): p for parent, children, p in rules_from_lists(trees)}


def same_table(expected: RuleTable, got: Any) -> Verdict:
    if not isinstance(got, dict):
        hint = "Return a dict, with a key `(parent, children)` for each rule."
        return mismatch("Your result is not a dict.", expected, got, hint)
    for rule, value in expected.items():
        if rule not in got:
            return mismatch(f"The rule `{rule}` is missing.", expected, got)
        if not is_close(value, got[rule]):
            message = f"The rule `{rule}` should have {value:.10g}, not `{got[rule]!r}`."
            return mismatch(message, expected, got)
    if extra := [rule for rule in got if rule not in expected]:
        hint = "Only rules of this input belong. Does anything survive from an earlier call?"
        return mismatch(f"`{extra[0]}` should not be there.", expected, got, hint)
    return PASSED


def same_file(expected: RuleTable, got: Any) -> Verdict:
    model = json.dumps([[*rule, p] for rule, p in expected.items()])
    try:
        rows = json.loads(got)
    except (TypeError, ValueError, RecursionError):
        return mismatch("Your result is not JSON text.", model, got, JSON_HINT)
    table = {}
    for row in rows if isinstance(rows, list) else [None]:
        match row:
            case [str(parent), [*children], p] if all(isinstance(c, str) for c in children):
                table[parent, tuple(children)] = p
            case _:
                return mismatch("This is not a list of rows.", model, got, FILES[0][1])
    if len(table) < len(rows):
        return mismatch("A rule is repeated.", model, got, "List each rule just once.")
    return same_table(expected, table)


def count_cases(rows: Iterable[tuple[Any, str]]) -> Iterator[Case]:
    for trees, hint in rows:
        crashed = "A key must be a tuple, not a list. A child is a word if it is a `str`."
        judge = partial(same_table, counts_of(trees))
        yield Case({"trees": trees}, judge, hint, if_crashed=crashed)


def estimate_cases(rows: Iterable[tuple[Any, str]]) -> Iterator[Case]:
    for trees, hint in rows:
        counts = counts_of(trees)
        shares = relative_frequencies({Rule(*rule): n for rule, n in counts.items()})
        expected = {(parent, children): p for (parent, children), p in shares.items()}
        yield Case({"counts": counts}, partial(same_table, expected), hint)


def large_estimate_case() -> Case:
    """Adding up a total for each rule takes over a hundred million steps here."""
    counts = {("N", (str(word),)): 1 for word in range(15_000)}
    judge = partial(same_table, dict.fromkeys(counts, 1 / len(counts)))
    hint = "This grammar has 15,000 rules. Is each parent's total added up just once?"
    return Case({"counts": counts}, judge, hint, show_inputs=False, if_stopped=hint)


def probability_case(training: list[Nested], tree: Nested, p: float, hint: str = "") -> Case:
    inputs = {"tree": tree, "pcfg": pcfg_of(training)}
    return Case(inputs, partial(same_numbers, p), hint, if_crashed="" if p else hint)


def file_cases(rows: Iterable[tuple[Any, str]]) -> Iterator[Case]:
    for trees, hint in rows:
        yield Case({"trees": trees}, partial(same_file, pcfg_of(trees)), hint)


QUESTIONS: dict[str, Callable[..., Iterable[Case]]] = {
    "count": partial(count_cases, COUNTS),
    "estimate": lambda: [*estimate_cases(ESTIMATES), large_estimate_case()],
    "probability": partial(cases, partial(probability_case, TRAINING), PROBABILITIES),
    "json": partial(file_cases, FILES),
}
