"""Fill Earley's chart for an abstract string. Its grammar has left recursion and a dead end."""

import re
from collections.abc import Sequence
from typing import Any

from cky_course.earley.items import Item, Rules, after_dot, complete, dotted, predict, scan
from cky_course.files import InputError
from cky_course.problems import blocks
from cky_course.problems.chance import Chance
from cky_course.problems.problem import Part, Problem
from cky_course.problems.sentences import spaced

RULES = (
    "An item is a rule with a dot, and its origin: the column in which it was predicted, as in "
    "“X → y • Z, 0”. Column j holds the items that end after j symbols of the string. Column 0 "
    "starts with each rule for S, with the dot first and origin 0. Predict every rule for the "
    "nonterminal after a dot, without looking ahead, in the last column too. List the finished "
    "items as well. The order within a column does not matter."
)
SLIPS = {  # an operation that is left out when it follows another
    ("predict", "predict"): "An item that was predicted can predict in its turn.",
    ("complete", "predict"): "An item that complete has moved on can predict.",
    ("complete", "complete"): "An item that complete has finished completes others in its turn.",
    ("scan", "complete"): "An item that scan has finished completes those that waited for it.",
    ("scan", "predict"): "An item that scan has moved on predicts what it now waits for.",
}
TERMINALS = "abcde"
ITEM = r"([A-Z])(?:-+>|→)([A-Za-z]*)[.•·*]([A-Za-z]*)[,@(\[]*(\d)[)\]]*"
Column = dict[Item, tuple[str, Item | None]]  # the operation that first made each, and from what


def candidate(chance: Chance, is_hard: bool) -> Problem | None:
    rules = grammar(chance, "SAB" if is_hard else "SA")
    words, used = ["S"], set()
    while len(words) <= 5 and (places := [i for i, word in enumerate(words) if word.isupper()]):
        used.add(rule := chance.choice([rule for rule in rules if rule[0] == words[places[0]]]))
        words[places[0] : places[0] + 1] = rule[1]
    is_recursive = any(parent == children[0] for parent, children in used)
    if len(words) != (5 if is_hard else 4) or len(used) < 3 or not is_recursive:
        return None
    chart: list[Column] = []
    for _ in range(len(words) + 1):
        chart.append(next_column(chart, words, rules))
    waiting = [
        (after_dot(item) or "", word) for column, word in zip(chart, words) for item in column
    ]
    has_dead_end = any(symbol.islower() and symbol != word for symbol, word in waiting)
    is_right_size = sum(map(len, chart)) in (range(32, 37) if is_hard else range(19, 26))
    has_repeats = len({*map(frozenset, chart)}) < len(chart) or len(set(rules)) < len(rules)
    if has_repeats or not (has_dead_end and is_right_size and len(set(words)) > 1):
        return None
    parts, rows = [], []
    for j, column in enumerate(chart):
        items, question = [*map(dotted, column)], f"List the items of column {j}."
        slips = [
            ([*map(dotted, next_column(chart[:j], words, rules, left_out))], hint)
            for left_out, hint in SLIPS.items()
        ]
        slips = [slip for slip in slips if set(slip[0]) != set(items)]
        shown, room = "; ".join(items), [blocks.Room(3)]
        parts.append(Part(f"column {j}", question, items, read_items, shown, 1, slips, room))
        rows += [[str(j), dotted(item), history(item, *how)] for item, how in column.items()]
    lines = [f"{parent} → {spaced(children)}" for parent, children in rules]
    quoted = [re.sub("[a-z]", r"'\g<0>'", line).replace("→", "->") for line in lines]
    given = {"grammar": "\n".join(quoted), "sentence": spaced(words)}
    task = f"Fill Earley's chart for the string “{spaced(words)}”. Small letters are terminals."
    end = "The last column has a finished item for S with origin 0, so the string is accepted."
    solution: list[blocks.Block] = [blocks.Table(("Column", "Item", "First made by"), rows), end]
    return Problem("Earley's algorithm", given, [task, blocks.Rules(lines), RULES], parts, solution)


def grammar(chance: Chance, symbols: str) -> Rules:
    """Each symbol has a rule that leads on to the next or ends, and a freer one. None is empty."""
    rules: Rules = []
    for parent, later in zip(symbols, [*symbols[1:], chance.choice(TERMINALS)]):
        way_out = chance.shuffled([later, *chance.sample(TERMINALS, chance.choice((0, 1, 1, 2)))])
        first = chance.choice([parent, parent, *symbols, chance.choice(TERMINALS)])
        rest = [chance.choice(symbols * 2 + TERMINALS) for _ in range(chance.choice((1, 1, 2)))]
        rules += [(parent, (first, *rest)), (parent, tuple(way_out))]
    return rules


def next_column(
    chart: list[Column], words: Sequence[str], rules: Rules, left_out: tuple[str, str] | None = None
) -> Column:
    j, earlier = len(chart), [set(column) for column in chart]
    column: Column
    if chart:
        column = {new: ("scan", old) for old in chart[-1] for new in scan(old, words[j - 1])}
    else:
        column = {(a, children, 0, 0): ("predict", None) for a, children in rules if a == "S"}
    agenda = list(column)
    for item in agenda:
        operation = "predict" if after_dot(item) else "complete"
        made = predict(item, j, rules) if after_dot(item) else complete(item, earlier)
        if (column[item][0], operation) != left_out:
            new = sorted(made - column.keys())
            column |= dict.fromkeys(new, (operation, item))
            agenda += new
    return column


def history(item: Item, operation: str, source: Item | None) -> str:
    if source is None:
        return "start"
    parent, children, dot, origin = item
    waiting = f", for {dotted((parent, children, dot - 1, origin))} in column {source[3]}"
    return f"{operation}, from {dotted(source)}{waiting if operation == 'complete' else ''}"


def read_items(answer: Any) -> frozenset[tuple[str, ...]]:
    text = ";".join(map(str, answer)) if isinstance(answer, list | tuple) else str(answer)
    text = re.sub(r"[\s'\"]", "", text)
    if re.sub(ITEM, "", text).strip(";,()[]"):
        raise InputError("give items such as S -> a . B, 0, with semicolons between them")
    return frozenset(re.findall(ITEM, text))
