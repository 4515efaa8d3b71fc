"""The questions of the Earley exercise. Each row is an input and the slip that it would reveal."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from math import inf
from typing import Any

from checks.common.numbers import is_close, same_numbers
from checks.common.rows import table
from cky_course.earley.items import Item, Rules, after_dot, complete, dotted, predict, scan
from cky_course.grading.cases import PASSED, Case, Verdict, mismatch
from cky_course.grammar.lexicon import Lexicon
from cky_course.grammar.pcfg import Grammar, Rule
from cky_course.trees.binarise import word_tag
from cky_course.widgets.earley_steps import quoted, steps

REFERENCES = (
    "cky_course.cky",
    "cky_course.earley",
    "cky_course.widgets",
    "nltk.parse",
)

Rows = Iterable[tuple[Any, ...]]  # the inputs, perhaps the result, and then a hint
TOLERANCE = 1e-6


def rules_of(text: str) -> Rules:
    """In "S a S, S", S has the children a and S, or none."""
    return [(parent, tuple(children)) for parent, *children in map(str.split, text.split(","))]


def item_of(text: str) -> Item:
    """For example "S NP . VP 0"."""
    parent, *children, origin = text.split()
    return parent, tuple(x for x in children if x != "."), children.index("."), int(origin)


def chart_of(*columns: str) -> list[set[Item]]:
    return [{item_of(text) for text in column.split(",") if text} for column in columns]


CATS = rules_of("S NP VP, NP cats, NP Det N, Det the, N cats, VP purr, VP see NP")
CAPITALS = "A symbol is the parent of some rule. Capitals tell you nothing."
TWICE = "A child can come twice in one rule. Do you go by the dot's position?"
PREDICTIONS = [
    (item_of("S . Det N 0"), 0, CATS, "A new item has its dot at 0, before all its children."),
    (item_of("S . NP VP 0"), 0, CATS, "Add every rule of that symbol, and go only one level down."),
    (item_of("S NP . VP 0"), 2, CATS, "Use the symbol after the dot. The new origin is j."),
    (item_of("VP . see NP 1"), 1, CATS, "A word has no rules, so it predicts nothing."),
    (item_of("S NP VP . 0"), 2, CATS, "A finished item has nothing after its dot."),
    (item_of("S . A 0"), 0, rules_of("S A, A"), "An empty rule is predicted like any other."),
    (item_of("S . np 0"), 0, rules_of("S np, np Al"), CAPITALS),
]
SCANS = [
    (item_of("NP . cats 0"), "cats", "Move the dot one place on, and change nothing else."),
    (item_of("NP . cats 0"), "dogs", "If the word is another, the result is an empty set."),
    (item_of("NP NP . and NP 2"), "and", "Look just after the dot, and keep the origin."),
    (item_of("VP . V up 1"), "up", "Only the child just after the dot can be scanned."),
    (item_of("A very . very A 0"), "very", TWICE),
    (item_of("NP . Al 0"), "Al", "A word may have capitals. Is it compared just as it is?"),
    (item_of("NP . cats 0"), "Cats", "A word with other capitals is another word."),
    (item_of("NP cats . 0"), "cats", "A finished item has nothing after its dot."),
]
COMPLETIONS = [
    (item_of("NP cats . 0"), chart_of("S . NP VP 0", ""), "Look in the column of the origin."),
    (
        item_of("VP purr . 1"),
        chart_of("S . VP 0", "S NP . VP 0", "S NP Adv . VP 0"),
        "Only the origin's column counts, and an item that moves keeps its own origin.",
    ),
    (
        item_of("NP cats . 0"),
        chart_of("S . NP VP 0, NP . NP PP 0, S . VP NP 0", ""),
        "Move every item that has this symbol just after its dot, and no other.",
    ),
    (
        item_of("VP purr . 1"),
        chart_of("", "NP cats . 0, S NP . VP 0", ""),
        "The origin's column may hold finished items, which wait for nothing.",
    ),
    (item_of("NP cats . 2"), chart_of("", "", "VP V NP . NP 0", ""), TWICE),
    (item_of("np Al . 0"), chart_of("S . np 0", ""), CAPITALS),
    (item_of("NP . cats 0"), chart_of("S . NP VP 0"), "An unfinished item completes nothing."),
]
CHARTS = [
    ("a", "S a", "S", "There is one more column than there are words. A scan fills the next one."),
    ("a", "S A, A a", "S", "New items need their turn too, in the last column as well."),
    ("a", "S b, T a, T S", "T", "Column 0 starts with all the rules of `start`, and no others."),
    ("a b", "S A B, A C, C a, B b", "S", "Is each new item treated in turn, in every column?"),
    ("a b b", "S S b, S a", "S", "With left recursion, is an item added only if it is new?"),
    ("a", "S A, A S, A a", "S", "With a cycle of unit rules, is an item added only if it is new?"),
    ("b a", "S a", "S", "After a word that nothing scans, the columns are there, but empty."),
    ("", "S A, A a", "S", "With no words there is still column 0."),
    ("Al", "S np, np Al", "S", CAPITALS),
    ("a a a a", "S S S, S a", "S", "An ambiguous phrase is one item, used by all that wait."),
]
LATE = "An item may begin to wait for an empty phrase after that phrase has had its turn."
DEEP = ["S A A a", "A B B", "B C C", "C D D", "D E E", "E F F", "F G G", "G H H", "H"]
PASSES = "Empty symbols can nest to any depth. Go on until nothing is new, however many passes."
EMPTY_CHARTS = [
    ("a", "S A a, A", "S", "An empty rule is finished at once, and its origin is this column."),
    ("a", "S A A a, A", "S", LATE),
    ("a", "S B B a, B A A, A", "S", f"A symbol is also empty if all its children are. {LATE}"),
    ("a", "S a A A A A A A, A", "S", f"The last column needs the same care. {LATE}"),
    ("a b", "S A A b, A a, A", "S", "A symbol that can be empty may also have words."),
    ("a b", "S A B, A a, B A b, B", "S", "An A that ends here is not empty if it began earlier."),
    ("a a", "S S S, S a, S", "S", LATE),
    *(("a", ",".join(DEEP[::way]), "S", PASSES) for way in (1, -1)),
]
FIRST_WORDS = [
    ("S a .25, S b .75", "S", {"a": 0.25, "b": 0.75},
     "A rule that begins with a word gives it its share."),
    ("S a b .5, S a c .5", "S", {"a": 1}, "Add up the rules. Only first children count."),
    ("T A b .4, T a .6, A a .5, A c .5, S d 1", "T", {"a": 0.8, "c": 0.2},
     "Begin at `start`. Multiply down a chain of first children, and add across chains."),
    ("S A .3, S A b .7, A a 1", "S", {"a": 1}, "Add up rules that begin with the same symbol."),
    ("S np 1, np Al 1", "S", {"Al": 1}, CAPITALS),
    ("S S b .5, S a .4, S b .1", "S", {"a": 0.8, "b": 0.2},
     "Left recursion can repeat without limit."),
    ("S S b .9, S a .1", "S", {"a": 1}, "Do you go on until the sums have settled?"),
    ("S A b .6, S a .4, A S .7, A c .3", "S", {"a": 20 / 29, "c": 9 / 29},
     "Left recursion can go through several symbols."),
]  # fmt: skip
SURPRISALS = [
    ([0.25], [2], "Before the first word the probability is 1. Use base 2, and mind the sign."),
    ([0.5, 0.125, 0.125], [1, 2, 0], "Divide each prefix probability by the one just before it."),
    ([0.3, 0.3 / 2**100], [1.7369656, 100],
     "Do not round, or add anything to a small probability."),
    ([0.5, 0.0], [1, inf], "An impossible word has the surprisal `math.inf`."),
    ([0.5, 0.0, 0.0], [1, inf, inf], "Every word after an impossible one gets `math.inf` too."),
]  # fmt: skip


def same_items(expected: set[Item], got: Any, place: str = "Your result") -> Verdict:
    if not (isinstance(got, set) and all(isinstance(item, tuple) for item in got)):
        hint = "Use a set of items, even for one item or for none: `{item}` or `set()`."
        return mismatch(f"{place} is not a set of items.", expected, got, hint)
    if missing := expected - got:
        return mismatch(f"{place} lacks `{dotted(min(missing))}`.", expected, got)
    if extra := got - expected:
        return mismatch(f"{place} should not have `{min(extra, key=repr)}`.", expected, got)
    return PASSED


def same_chart(expected: list[set[Item]], got: Any) -> Verdict:
    if not isinstance(got, list) or len(got) != len(expected):
        return mismatch(f"The chart should be a list of {len(expected)} sets.", expected, got)
    verdicts = (same_items(*pair, f"Column {j}") for j, pair in enumerate(zip(expected, got)))
    return next((verdict for verdict in verdicts if not verdict.passed), PASSED)


def same_words(expected: dict[str, float], got: Any) -> Verdict:
    if not isinstance(got, dict):
        return mismatch("Your result is not a dict.", expected, got)
    for word in [*expected, *got]:
        right, yours = expected.get(word, 0), got.get(word, 0)
        if not is_close(right, yours, abs_tol=TOLERANCE):
            return mismatch(f"`{word}` has {yours}, not {right:.7g}.", expected, got)
    return PASSED


def completed(item: Item, chart: list[set[Item]]) -> set[Item]:
    return complete(item, chart) if after_dot(item) is None else set()


def full_chart(words: list[str], rules: Rules, start: str) -> list[set[Item]]:
    """From the package's steps, which know a word by its tag, and show it in quotes."""
    names = {*words, *(child for _, children in rules for child in children)}
    tags = {word: word_tag(word) for word in names - {parent for parent, _ in rules}}
    tagged = {Rule(parent, tuple(tags.get(x, x) for x in rest)): 1.0 for parent, rest in rules}
    grammar = Grammar(tagged, Lexicon({word: {tag: 1.0} for word, tag in tags.items()}), start)
    bare = {quoted(word): word for word in tags}
    chart: list[set[Item]] = [set() for _ in range(len(words) + 1)]
    for step in steps(grammar, words, ()):
        for parent, children, dot, origin in step.added:
            item = parent, tuple(bare.get(x, x) for x in children), dot, origin
            chart[step.target].add(item)
    return chart


def item_cases(operation: Callable[..., set[Item]], names: str, rows: Rows) -> Iterator[Case]:
    for *inputs, hint in rows:
        judge = partial(same_items, operation(*inputs))
        yield Case(dict(zip(names.split(), inputs)), judge, hint, if_crashed=hint)


predict_cases = partial(item_cases, predict, "item j rules")
scan_cases = partial(item_cases, scan, "item word")
complete_cases = partial(item_cases, completed, "item chart")


def chart_cases(rows: Rows) -> Iterator[Case]:
    for sentence, text, start, hint in rows:
        words, rules = sentence.split(), rules_of(text)
        judge = partial(same_chart, full_chart(words, rules, start))
        inputs = {"words": words, "rules": rules, "start": start}
        stopped = "Does an item that is already in the column get another turn, again and again?"
        crashed = "The last column has no word to scan. A finished item has nothing after its dot."
        yield Case(inputs, judge, hint, seconds=2, if_crashed=crashed, if_stopped=stopped)


def first_word_cases(rows: Rows) -> Iterator[Case]:
    for text, start, expected, hint in rows:
        inputs = {"pcfg": table(text), "start": start}
        yield Case(inputs, partial(same_words, expected), hint, if_stopped=hint)


def surprisal_cases(rows: Rows) -> Iterator[Case]:
    for prefixes, bits, hint in rows:
        judge = partial(same_numbers, bits, abs_tol=TOLERANCE)
        yield Case({"prefixes": prefixes}, judge, hint, if_crashed=hint)


QUESTIONS: dict[str, Callable[..., Iterable[Case]]] = {
    "predict": partial(predict_cases, PREDICTIONS),
    "scan": partial(scan_cases, SCANS),
    "complete": partial(complete_cases, COMPLETIONS),
    "chart": partial(chart_cases, CHARTS),
    "empty": partial(chart_cases, EMPTY_CHARTS),
    "first": partial(first_word_cases, FIRST_WORDS),
    "surprisal": partial(surprisal_cases, SURPRISALS),
}
