"""The parser's steps, told one item at a time, and a student's operations checked against them."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from cky_course.earley.chart import Earley, Scored, Scores
from cky_course.earley.items import Item, Rules, after_dot, dotted
from cky_course.grading.calling import AnswerError, attempt
from cky_course.grammar.pcfg import Grammar
from cky_course.grammar.semiring import COUNT
from cky_course.trees.binarise import word_tag

Operation = Callable[..., Any]


class Turn(NamedTuple):
    operation: str  # start, predict, scan, complete or skip
    column: int
    item: Item | None
    used: list[Item]  # the item, and after it those whose dots it completes
    made: list[Item]
    added: list[Item]  # those of them that are new
    fault: str = ""  # how a student's result differs

    @property
    def target(self) -> int:
        """The column of the items that it made."""
        return self.column + (self.operation == "scan")


def quoted(word: str) -> str:
    """So that the word `,` differs from the tag `,`."""
    return f"“{word}”"


class WordEarley(Earley):
    """As in the lesson, the terminals are words, and only a tag's rules look ahead."""

    def __init__(self, grammar: Grammar, words: list[str]) -> None:
        super().__init__(grammar, COUNT)
        bare = {word_tag(word): quoted(word) for word in grammar.lexicon.entries}
        rules = (rule for rule, probability in grammar.rules.items() if probability)
        phrasal = [(parent, tuple(bare.get(x, x) for x in children)) for parent, children in rules]
        self.tokens: list[str] = []
        self.rules_at: list[Rules] = []
        for j, word in enumerate(words):
            tags = super().tags(word, j)
            self.tokens.append(token := next((bare[t] for t in tags if t in bare), quoted(word)))
            self.rules_at.append(phrasal + [(tag, (token,)) for tag in tags if tag not in bare])
        self.rules_at.append(phrasal)

    def tags(self, word: str, position: int) -> Scores:
        return {self.tokens[position]: 1}

    def look_ahead(self, j: int, tags: Scores) -> Callable[[str], Scored]:
        return lambda symbol: [((a, rest, 0, j), 1) for a, rest in self.rules_at[j] if a == symbol]


def steps(grammar: Grammar, words: list[str], students: Sequence[Operation]) -> Iterator[Turn]:
    """`students` holds a predict, a scan and a complete to check, or nothing."""
    earley, symbols = WordEarley(grammar, words), {None, *grammar.symbols}
    theirs = dict(zip(("predict", "scan", "complete"), students))
    chart: list[set[Item]] = [set() for _ in range(len(words) + 1)]

    def turn(name: str, item: Item, used: list[Item], made: list[Item], *arguments: Any) -> Turn:
        added, student = sorted(set(made) - chart[j]), theirs.get(name)
        fault = _fault(name, student, (item, *arguments), made) if student else ""
        chart[j].update(added)
        return Turn(name, j - 1 if name == "scan" else j, item, [item, *used], made, added, fault)

    first = sorted(item for item, _ in earley.look_ahead(0, {})(grammar.start))
    chart[0].update(first)
    yield Turn("start", 0, None, [], first, first)
    for name, (symbol, k, j), waiting, scored in earley.steps(words, []):
        used, made = list(waiting), [item for item, _ in scored]
        if name == "scan":  # the items that wait for another word get their turn too
            moved = {item: [result] for item, result in zip(used, made)}
            for item in sorted(x for x in chart[k] if after_dot(x) not in symbols):
                yield turn(name, item, [], moved.get(item, []), symbol)
        elif name == "complete":
            finished = (x for x in chart[j] if (x[0], after_dot(x), x[3]) == (symbol, None, k))
            for item in sorted(finished):
                yield turn(name, item, used, made, [set(column) for column in chart[: j + 1]])
        else:
            for item in (x for x in used if x in chart[j]):
                yield turn(name, item, [], made, j, list(earley.rules_at[j]))


def _fault(name: str, student: Operation, arguments: tuple[Any, ...], made: list[Item]) -> str:
    yours = f"Your {name}, given {dotted(arguments[0])},"
    try:
        found = attempt(student, *arguments)
    except AnswerError as error:
        return f"{yours} gave no result. {error}"
    if not isinstance(found, set) or not all(isinstance(item, tuple) for item in found):
        return f"{yours} gave {found!r:.200}, not a set of items."
    if missing := set(made) - found:
        return f"{yours} left out {dotted(min(missing))}."
    extra = found - set(made)
    return f"{yours} should not give {min(extra, key=repr)!r:.200}." if extra else ""
