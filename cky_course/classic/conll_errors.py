"""The error analysis of eval.pl's report: which frames, words and contexts go wrong most."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby, zip_longest
from operator import attrgetter
from typing import Any, NamedTuple

from cky_course.classic.conll_pairs import Pair

# For each key, the tokens with any error, a wrong head, a wrong label, and both.
Table = dict[tuple[str, ...], tuple[int, int, int, int]]
COLUMNS = " | any  | head | dep  | both"
RULE = "-+------+------+------+-----"
# Of the five tokens centred on a wrong one: each window, and its token next to the centre.
# "preceeding" is the original's spelling.
WINDOWS = {
    "one-token preceeding": (slice(1, 2), 1),
    "two-token preceeding": (slice(0, 2), 1),
    "one-token following": (slice(3, 4), 3),
    "two-token following": (slice(3, 5), 3),
}


class Error(NamedTuple):
    pair: Pair
    word: int  # counted from 0
    wrong: tuple[bool, bool]  # the head, the label


def errors_in(pairs: Sequence[Pair]) -> list[Error]:
    return [
        Error(pair, i, (not head, not label))
        for pair in pairs
        for i, (scored, head, label) in enumerate(zip(*pair.marks))
        if scored and not (head and label)
    ]


def sections(pairs: Sequence[Pair], errors: Sequence[Error]) -> Iterator[list[str]]:
    yield _frame_confusions(pairs)
    yield _focus_words(errors)
    yield from _contexts(errors)
    yield from _worst_sentences(pairs)
    yield _specific_errors(errors)


def pad_bytes(text: str, width: int) -> str:
    """eval.pl measures tags and labels in bytes, and words in characters that take up room."""
    return text + " " * (width - len(text.encode()))


def _width(text: str) -> int:
    return sum(unicodedata.category(character) != "Mn" for character in text)


def _pad(text: str, width: int) -> str:
    return text + " " * (width - _width(text))


def _top(counts: Mapping[Any, int], n: int) -> list[Any]:
    """The n commonest keys, and all that tie with the last."""
    least = min(sorted(counts.values(), reverse=True)[:n], default=0)
    return sorted((k for k in counts if counts[k] >= least), key=lambda k: (-counts[k], k))


def tabulate(keyed: Iterable[tuple[tuple[str, ...], tuple[bool, bool]]]) -> Table:
    table: Table = {}
    for (key, (head, label)), n in Counter(keyed).items():
        total, heads, labels, both = table.get(key, (0, 0, 0, 0))
        table[key] = total + n, heads + n * head, labels + n * label, both + n * (head and label)
    return table


def _top_rows(table: Table, n: int, joint: str) -> list[tuple[str, str]]:
    keys = _top({key: tally[0] for key, tally in table.items()}, n)
    return [(joint.join(key), "".join(f" | {x:4}" for x in table[key])) for key in keys]


def _frames(pair: Pair, heads: Sequence[int], labels: Sequence[str]) -> list[str]:
    """For the root and each word, the labels of its dependents around its own gold label."""
    frames = ["** "] + [""] * len(heads)
    for i, (scored, head, label) in enumerate(zip(pair.marks.scored, heads, labels)):
        if scored:
            if head < len(frames):
                frames[head] += f"{label} "
            frames[i + 1] += f"*{pair.gold_labels[i]}* "
    return frames


def _frame_confusions(pairs: Sequence[Pair]) -> list[str]:
    counts = Counter(
        f"{gold}/ {system}"
        for p in pairs
        for gold, system in zip(
            _frames(p, p.gold_heads, p.gold_labels), _frames(p, p.heads, p.labels)
        )
        if gold != system
    )
    rows = [f"  {n:3}  {frames}" for frames, n in counts.most_common() if n >= 5]
    return ["  Frame confusions (gold versus system; *...* marks the head token)", "", *rows]


def _focus_words(errors: Sequence[Error]) -> list[str]:
    rows = _top_rows(tabulate(((p.words[i], p.tags[i]), wrong) for p, i, wrong in errors), 5, " / ")
    width = max([4, *(_width(word) for word, _ in rows)])
    rule = f"  {'-' * width}{RULE}-"
    title = f"  {len(rows)} focus words where most of the errors occur:\n"
    body = [f"  {_pad(word, width)}{figures}" for word, figures in rows]
    return [title, f"  {' ' * width}{COLUMNS}", rule, *body, rule]


def _context_tables(errors: Sequence[Error]) -> Iterator[tuple[Table, Table]]:
    """For each window, the errors by its tags and by its words."""
    around = []
    for p, group in groupby(errors, attrgetter("pair")):
        tags = (".S", ".S", *p.tags, ".E", ".E")
        words = (".S", ".S", *map(" / ".join, zip(p.words, p.tags)), ".E", ".E")
        around += [(tags[i : i + 5], words[i : i + 5], wrong) for _, i, wrong in group]
    for window, adjacent in WINDOWS.values():
        by_word = ((w[window], wrong) for _, w, wrong in around if w[adjacent] not in (".S", ".E"))
        yield tabulate((t[window], wrong) for t, _, wrong in around), tabulate(by_word)


def _contexts(errors: Sequence[Error]) -> Iterator[list[str]]:
    tags, words = zip(*_context_tables(errors))
    # One tag says nothing new if nearly all its errors come with the same second tag.
    for short, long, adjacent in (tags[0], tags[1], 1), (tags[2], tags[3], 0):
        for key, tally in long.items():
            if (part := (key[adjacent],)) in short and tally[0] >= short[part][0] - 1:
                del short[part]
    lefts, rights = [_top_rows(t, 3, "+") for t in tags], [_top_rows(t, 3, " + ") for t in words]
    left = max((len(name.encode()) for rows in lefts for name, _ in rows), default=0)
    right = max((_width(name) for rows in rights for name, _ in rows), default=0)
    rule = f"  {'-' * left}{RULE}--++--{'-' * right}{RULE}"
    for window, *sides in zip(WINDOWS, lefts, rights):
        rows: list[tuple[tuple[str, str], ...]] = [(("CPOS", COLUMNS), ("word", COLUMNS))]
        rows += zip_longest(*sides, fillvalue=("", " |     " * 4))
        header, *body = (
            f"  {pad_bytes(tag, left)}{a}  ||  {_pad(word, right)}{b}"
            for (tag, a), (word, b) in rows
        )
        yield [f"  {window} contexts where most of the errors occur:\n", header, rule, *body, rule]


def _worst_sentences(pairs: Sequence[Pair]) -> Iterator[list[str]]:
    counts = [pair.marks.counts() for pair in pairs]
    errors = [(c.scored - c.both, c.scored - c.heads, c.scored - c.labels) for c in counts]
    for name, column in zip(("word", "head", "dependency"), zip(*errors)):
        worst = column.index(max(column))
        words, heads, labels = errors[worst]
        yield [
            f"  Sentence with the highest number of {name} errors:",
            f"   Sentence {pairs[worst].number} line {pairs[worst].line}, {heads} head errors, "
            f"{labels} dependency errors, {words} word errors",
        ]


def _place(word: int, head: int) -> str:
    side = "before " if head < word else "after " if head > word else ""
    return f"{side}the focus word" if head else "0"


def _error_type(error: Error) -> tuple[str, int, str, str]:
    """The description of an error, and what else tells its type from others that read the same."""
    pair, i, (wrong_head, wrong_label) = error
    gold, found = _place(i + 1, pair.gold_heads[i]), _place(i + 1, pair.heads[i])
    offset = pair.heads[i] - pair.gold_heads[i] if pair.heads[i] else 0
    if not wrong_head:
        head = f"correct head ({gold})"
    elif found == "0":
        head = f"head = 0 instead of {gold}"
    elif gold == "0":
        head = "head is the focus word instead of 0"
    else:
        far = {1: "one word", 2: "two words", 3: "three words", 4: "four words"}.get(abs(offset))
        way = f"{far or f'{abs(offset)} words'} {'before' if offset < 0 else 'after'}"
        # Garbled as in eval.pl, so that the two reports can be compared line by line.
        other_side = f" instead of{found}" if found != gold else ""
        head = f"head {way} the correct head ({found}{other_side})"
    label = f'dependency "{pair.labels[i]}" instead of "{pair.gold_labels[i]}"'
    return f"{head}, {label if wrong_label else 'correct dependency'}", offset, gold, found


def _specific_errors(errors: Sequence[Error]) -> list[str]:
    counts = Counter(map(_error_type, errors))
    top = _top(counts, 10)
    rows = [f"  {rank:2}. {key[0]} : {counts[key]} times" for rank, key in enumerate(top, 1)]
    return [f"  Specific errors, {len(top)} most frequent errors:", "  " + "=" * 41, "", *rows]
