"""Two parsers on the same sentences: which errors does each make, and could that be chance?"""

from collections import Counter
from collections.abc import Iterable, Sequence, Set
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

from cky_course.analysis.arc_errors import KNOWN_LABELS, arc_errors
from cky_course.analysis.comparison import Example, Kind, ParserComparison
from cky_course.analysis.errors import KINDS, NO_PARSE, Error
from cky_course.analysis.tree_errors import tree_errors
from cky_course.evaluation.attachment import CONLL_2018, CONLL_X, AttachmentScore, attachment_scores
from cky_course.evaluation.brackets import align, flat_pairs, length
from cky_course.evaluation.conventions import Conventions, conventions_for
from cky_course.evaluation.parseval import Score, count, total_score
from cky_course.evaluation.significance import SIGNIFICANCE_LEVEL, randomisation_test
from cky_course.files import InputError, PathLike
from cky_course.formats.dependencies.adapters import as_dependency_tree, as_dependency_trees
from cky_course.formats.dependencies.alignment import (
    aligned_answers,
    answers_for,
    filled_in,
    without_subtypes,
)
from cky_course.formats.tokenise import is_tree
from cky_course.formats.trees.adapters import one_or_many
from cky_course.trees.heads import PENN_LABELS, TEXTBOOK_TAGS
from cky_course.trees.normalise import category

EXAMPLES = 3
MOST_UNKNOWN = 0.1  # the share of gold labels that may be strange without a warning


class Judged(NamedTuple):
    """One parser's score, and the words and errors of each sentence, by its number."""

    score: Score | AttachmentScore
    sentences: dict[int, tuple[list[str], list[Error] | None]]


def compare_parsers(
    gold: Iterable[Any],
    a: Iterable[Any],
    b: Iterable[Any],
    names: tuple[str, str] = ("A", "B"),
    conventions: Conventions | PathLike | None = None,
    max_length: int | None = None,
    shuffles: int = 10_000,
    seed: int = 0,
) -> ParserComparison:
    """Both parsers' scores and their errors by kind, each with a paired randomisation test.

    Give phrase-structure trees or dependency trees. `conventions` are those of `parseval` or of
    `attachment_scores`, and have the same defaults.

    >>> gold = trees_from_string("(VP (V eat) (NP (N fish)) (PP (P with) (N forks)))")
    >>> low = trees_from_string("(VP (V eat) (NP (NP (N fish)) (PP (P with) (N forks))))")
    >>> compare_parsers(gold * 8, low * 8, gold * 8).kinds["PP attachment"]
    Kind(first=8, second=0, p_value=0.00..., examples=...)
    """
    if isinstance(names, str) or len(names) != 2:
        raise InputError("give two names, one for each parser")
    gold = [*one_or_many(gold)]
    if not gold:
        raise InputError("there are no sentences to score")
    # A file's name or a whole treebank gets the advice of the door for trees.
    are_trees = is_tree(gold[0]) or isinstance(gold[0], str | Path) or hasattr(gold[0], "test")
    judged = []
    for name, parses in zip(names, (a, b)):
        try:
            judge = _judge_trees if are_trees else _judge_arcs
            judged.append(judge(gold, [*one_or_many(parses)], conventions, max_length))
        except InputError as error:
            raise InputError(f"scoring {name}: {error}") from None
    first, second = judged
    overall = randomisation_test(first.score, second.score, shuffles, seed)
    kinds = _kinds(first, second, shuffles, seed)
    notes = [
        f"{len(first.sentences):,} sentences; {first.score.conventions}.",
        f"Randomisation tests, two-sided, {shuffles:,} shuffles. The p-values of the errors have "
        "Holm's correction.",
        f"A parser is named as better where p < {SIGNIFICANCE_LEVEL}.",
    ]
    if kinds[NO_PARSE].first or kinds[NO_PARSE].second:
        notes.append("A sentence with no parse from either parser is left out of the other kinds.")
    notes += _strange_labels(first.score)
    scores = first.score, second.score
    return ParserComparison((str(names[0]), str(names[1])), scores, overall.f1, kinds, notes)


def _judge_trees(gold: list[Any], parses: list[Any], choice: Any, max_length: int | None) -> Judged:
    pairs, rules = flat_pairs(gold, parses, None, conventions_for(choice or "course"))
    short = {
        number: pair
        for number, pair in enumerate(pairs, 1)
        if max_length is None or length(pair[0], rules) <= max_length
    }
    if not short:
        raise InputError(f"there are no sentences to score ({rules.describe(max_length)})")
    counted = [count(*align(*pair, rules), rules) for pair in short.values()]
    score = total_score(counted, rules.describe(max_length))
    return Judged(score, {number: tree_errors(*pair, rules) for number, pair in short.items()})


def _judge_arcs(gold: list[Any], parses: list[Any], choice: Any, max_length: int | None) -> Judged:
    if max_length is not None:
        raise InputError("a limit on length is for phrase-structure trees only")
    if any(map(is_tree, parses)):
        raise InputError("the gold trees are dependency trees, so see to_dependencies")
    wanted = as_dependency_trees(gold)
    found = [None if tree is None else as_dependency_tree(tree) for tree in parses]
    score = attachment_scores(wanted, found, conventions=choice or CONLL_X)
    is_2018 = choice == CONLL_2018
    if is_2018:
        answers = aligned_answers(wanted, [*map(without_subtypes, filled_in(wanted, found))])[0]
    else:
        answers = [*map(answers_for, wanted, found)]
    errors = (arc_errors(*pair, is_2018) for pair in zip(wanted, answers))
    return Judged(score, dict(enumerate(errors, 1)))


def _kinds(first: Judged, second: Judged, shuffles: int, seed: int) -> dict[str, Kind]:
    ours, theirs = _by_kind(first, second), _by_kind(second, first)
    kinds = {}
    for name in KINDS:
        a, b = ([*map(len, side[name].values())] for side in (ours, theirs))
        examples = _shortest(ours[name], theirs[name]), _shortest(theirs[name], ours[name])
        kinds[name] = Kind(sum(a), sum(b), _p_value(a, b, shuffles, seed), examples)
    found = [name for name, kind in kinds.items() if kind.first or kind.second]
    for name, corrected in zip(found, holm([kinds[name].p_value for name in found])):
        kinds[name] = kinds[name]._replace(p_value=corrected)
    return kinds


def _by_kind(parser: Judged, rival: Judged) -> dict[str, dict[int, list[Example]]]:
    """For each kind, the parser's errors in each sentence."""
    found = {kind: {number: list[Example]() for number in parser.sentences} for kind in KINDS}
    for number, (words, errors) in parser.sentences.items():
        if errors is None:
            errors = [Error(NO_PARSE, 0, len(words), "no parse of these words, or a flat one")]
        elif rival.sentences[number][1] is None:  # or a parser would gain by failing on hard ones
            continue
        for error in errors:
            found[error.kind][number].append(Example(number, words, error))
    return found


def _p_value(first: list[int], second: list[int], shuffles: int, seed: int) -> float:
    """Swapping equal counts changes nothing, so only the other sentences are shuffled."""
    unequal = [((a, 1), (b, 1)) for a, b in zip(first, second) if a != b]
    if not unequal:
        return 1.0
    ours, theirs = zip(*unequal)
    return randomisation_test(ours, theirs, shuffles, seed).recall.p_value


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's correction: of n values, the least is multiplied by n, the next by n - 1, and so on.

    >>> holm([0.04, 0.01, 0.03])
    [0.06, 0.03, 0.06]
    """
    ordered = sorted(p_values)
    scaled = (min(1.0, p * (len(ordered) - rank)) for rank, p in enumerate(ordered))
    corrected = dict(zip(ordered, accumulate(scaled, max)))  # the order must not change
    return [corrected[p] for p in p_values]


def _shortest(ours: dict[int, list[Example]], theirs: dict[int, list[Example]]) -> list[Example]:
    """Sentences in which the other parser does better come first, as they show the difference."""
    numbers = [number for number, examples in ours.items() if examples]
    numbers.sort(key=lambda n: (len(ours[n]) <= len(theirs[n]), len(ours[n][0].words)))
    distinct: dict[tuple[str, ...], Example] = {}  # a treebank may repeat a sentence
    for number in numbers:
        distinct.setdefault(tuple(ours[number][0].words), ours[number][0])
    return [*distinct.values()][:EXAMPLES]


def _strange_labels(score: Score | AttachmentScore) -> list[str]:
    """A warning, if the kinds are not defined for this treebank."""
    known: Set[str] = PENN_LABELS | TEXTBOOK_TAGS | KNOWN_LABELS | {"TOP"}
    gold = Counter({label: tally.gold for label, tally in score.by_label.items()})
    strange = [x for x, _ in gold.most_common() if category(x).partition(":")[0] not in known]
    if sum(gold[label] for label in strange) <= MOST_UNKNOWN * gold.total():
        return []
    return [
        f"Do not rely on the kinds of error: they are defined for Penn's labels, UD's and ours, "
        f"and the gold trees have {', '.join(strange[:3])}."
    ]
