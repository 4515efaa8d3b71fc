"""The questions of the arc-eager exercise. The notebook's drivers turn contexts into plain data."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import zip_longest
from typing import Any

from cky_course.dependency.assignment import ROOT_WORD, DepParser, parse, parse_gold
from cky_course.dependency.snapshots import snapshot
from cky_course.dependency.transitions import LEFT, MOVE_NAMES, REDUCE, RIGHT, SHIFT
from cky_course.grading.cases import PASSED, Case, Verdict, mismatch

# `DepContext` and `extract_features` are the student's to use.
REFERENCES = (
    "cky_course.dependency.assignment.DepParser",
    "cky_course.dependency.assignment.parse",
    "cky_course.dependency.assignment.parse_gold",
    "cky_course.dependency.diagnosis",
    "cky_course.dependency.oracles",
    "cky_course.dependency.transitions.apply",
    "cky_course.dependency.transitions.is_legal",
    "cky_course.widgets",
    "nltk.parse",
)

Rules = set[tuple[str, str]]
EMPTY = "Is the buffer tested with `is_buffer_empty` before it is read?"
PAIR = "A rule is a pair of words, not of ids, and the head comes first."
REFUSE = "With no rule for this head and dependent, return False and change nothing."
ENDLESS = "Does every turn of the loop make a move, and does the loop end with the buffer?"
CAPITALS = "A rule allows an arc only if its words have the same capitals."

# The moves so far in "We eat figs", the rules as "head dependent", and the likely slip.
MOVES = {
    SHIFT: [
        ("", "", "The front word leaves the buffer and goes on the stack. Then return True."),
        ("shift left", "eat figs", "Shift makes no arc, and needs no rule."),
        ("shift shift shift", "", EMPTY),
    ],
    REDUCE: [
        ("right", "", "The top has a head, so it leaves the stack. Then return True."),
        ("shift", "", "A word with no head must stay: once popped, it could never get one."),
        ("", "", "The root has no head, so it stays."),
        ("shift left right right", "", "Reduce pops one word, even when the buffer is empty."),
    ],
    LEFT: [
        ("shift", "eat We", f"The front is the head. The top is popped; the front stays. {PAIR}"),
        ("shift", "We eat", REFUSE),
        ("shift", "eat we, Eat We", CAPITALS),
        ("right", "eat We", "The top already has a head, and may not get a second."),
        ("", "We [ROOT]", "The root is never a dependent, whatever the rules say."),
        ("shift shift shift", "eat figs", EMPTY),
        ("shift shift left", "figs We", "The two words need not be neighbours in the sentence."),
    ],
    RIGHT: [
        ("shift", "We eat", f"The top is the head, and the front is pushed on top of it. {PAIR}"),
        ("shift", "eat We", REFUSE),
        ("shift", "we eat, We Eat", CAPITALS),
        ("shift left", "[ROOT] eat", "The root can be a head. Its word is `[ROOT]`."),
        ("shift left right", "eat figs", "A head may have a head of its own."),
        ("shift shift shift", "figs eat", EMPTY),
    ],
}
AGAIN = "After each move, start again from left arc."
PARSE = [
    ("go", "[ROOT] go", "Do you go on until the buffer is empty, and then return True?"),
    ("we eat", "", "With no rules, every word is shifted. That is still a forest, so give True."),
    ("we eat figs", "eat we, [ROOT] eat, eat figs", f"Arcs are tried before reduce. {AGAIN}"),
    ("dogs bark", "dogs bark, bark dogs", "Left arc is tried before right arc."),
    ("eat figs now", "eat figs, eat now", "Reduce is tried before shift."),
    ("eat figs now", "eat figs, figs now, eat now", "Right arc is tried before reduce."),
    ("big old dogs", "dogs big, dogs old", AGAIN),
    ("go go go", "go go, [ROOT] go", "The same word can come twice. Ids tell them apart."),
]
FALLBACK = 'If the chosen transition returns False, shift, and record "shift".'
# The sentence, each word's head, and the rules that are left out.
GOLD = [
    ("go", [0], "", "Stop when the buffer is empty. Take the features before each move."),
    ("we eat", [2, 0], "", "Left arc is for a gold (front, top), and right arc for (top, front)."),
    ("eat figs now", [0, 1, 1], "", "Reduce if the front's head comes before the top."),
    ("eat ripe figs", [0, 3, 1], "", "Having a head is not reason enough to be reduced."),
    (
        "eat very ripe figs",
        [0, 3, 4, 1],
        "",
        "Only words before the top count: `k < top`. Those between it and the front are done.",
    ),
    (
        "dogs outside barking hurts",
        [3, 1, 4, 0],
        "",
        "Reduce if an earlier word depends on the front, too.",
    ),
    ("go home , now", [0, 1, 0, 3], "", "The root, 0, counts as an earlier word."),
    ("go go go", [2, 0, 2], "", "The same word can come twice. Compare ids, not words."),
    ("we eat figs", [2, 0, 2], "eat figs", FALLBACK),
    ("we eat figs", [2, 0, 2], "eat we", FALLBACK),
    ("men came who sing", [2, 0, 4, 1], "", f"These arcs cross. {FALLBACK}"),
]


def rules_in(text: str) -> Rules:
    return {(head, word) for head, word in map(str.split, filter(None, text.split(",")))}


def same_state(expected: dict[str, Any], got: Any) -> Verdict:
    """Only the parts in `expected` are compared."""
    yours = {part: got.get(part) for part in expected}
    if yours["returned"] is None:
        return mismatch("Your function gave None.", expected, yours, "Return True or False.")
    if parts := [f"`{part}`" for part in expected if yours[part] != expected[part]]:
        return mismatch(f"Afterwards, this differs: {', '.join(parts)}.", expected, yours)
    return PASSED


def same_steps(actions: list[str], features: list[list[str]], state: Any, got: Any) -> Verdict:
    match got["returned"]:
        case [list() | tuple() as your_actions, list() | tuple() as your_features]:
            pass
        case other:
            hint = "Return two lists: `return actions, features`."
            return mismatch("Your result is not a pair of lists.", (actions, features), other, hint)
    for step, (action, yours) in enumerate(zip_longest(actions, your_actions), 1):
        if yours != action:
            message = f"Action {step} should be {action or 'absent'}, but is {yours or 'absent'}."
            return mismatch(message, actions, your_actions)
    if list(your_features) != features:
        hint = "Append the list from `extract_features(ctx)` once for each action, before the move."
        return mismatch("The features differ.", features, your_features, hint)
    if got["arcs"] != state["arcs"]:
        hint = "Make each move on `ctx` with your transitions, as well as recording it."
        return mismatch("The arcs in `ctx` differ.", state["arcs"], got["arcs"], hint)
    return PASSED


def move_case(move: int, words: list[str], before: Iterable[int], rules: Rules, hint: str) -> Case:
    free, parser = DepParser(None, words), DepParser(rules, words)
    for earlier in before:
        free.try_move(earlier)
    parser.ctx = free.ctx
    inputs = {"words": words, "rules": rules, **snapshot(parser.ctx)}
    expected = {"returned": parser.try_move(move), **snapshot(parser.ctx)}
    if_crashed = "" if inputs["buffer"] or move == REDUCE else EMPTY
    return Case(inputs, partial(same_state, expected), hint, seconds=1, if_crashed=if_crashed)


def parse_case(words: list[str], rules: Rules, hint: str) -> Case:
    """The stack is not compared: reducing once the buffer is empty is harmless."""
    parser = DepParser(rules, words)
    expected = {"returned": parse(parser), **snapshot(parser.ctx)}
    del expected["stack"]
    inputs = {"words": words, "rules": rules}
    return Case(inputs, partial(same_state, expected), hint, seconds=1, if_stopped=ENDLESS)


def gold_case(words: list[str], heads: Sequence[int], left_out: Rules, hint: str) -> Case:
    gold, names = {(head, word) for word, head in enumerate(heads, 1)}, [ROOT_WORD, *words]
    rules = {(names[head], names[word]) for head, word in gold} - left_out
    parser = DepParser(rules, words)
    actions, features = parse_gold(parser, gold)
    judge = partial(same_steps, actions, features, snapshot(parser.ctx))
    inputs = {"words": words, "rules": rules, "gold": gold}
    return Case(inputs, judge, hint, seconds=1, if_stopped=f"{ENDLESS} {FALLBACK}")


def move_cases(move: int) -> Iterator[Case]:
    for before, rules, hint in MOVES[move]:
        earlier = map(MOVE_NAMES.index, before.split())
        yield move_case(move, ["We", "eat", "figs"], earlier, rules_in(rules), hint)


def parse_cases() -> Iterator[Case]:
    for sentence, rules, hint in PARSE:
        yield parse_case(sentence.split(), rules_in(rules), hint)


def gold_cases() -> Iterator[Case]:
    for sentence, heads, left_out, hint in GOLD:
        yield gold_case(sentence.split(), heads, rules_in(left_out), hint)


QUESTIONS: dict[str, Callable[..., Iterable[Case]]] = {
    **{name: partial(move_cases, move) for move, name in enumerate(MOVE_NAMES)},
    "parse": parse_cases,
    "gold": gold_cases,
}
