"""The questions of the project: the six files, and then a ladder of F1 scores."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import lru_cache, partial
from itertools import groupby
from typing import Any

from nltk import Tree

from checks.common.parses import CORPUS_SECONDS, equally_hard
from checks.common.pasted_trees import lexicon_flag
from checks.common.top_line import latent_parser
from checks.grammars import REFERENCES as LEARNERS
from cky_course import CKYParser, Grammar, InputError, Lexicon, load_treebank
from cky_course.corpora.treebank import Treebank
from cky_course.evaluation.parseval import Score, parseval
from cky_course.formats.grammars.read import scan_lexicon
from cky_course.grading.cases import PASSED, Case, Verdict, mismatch
from cky_course.grading.private_test_set import KEPT_BACK
from cky_course.grading.student_files import (
    CUTOFF,
    PARSED_WITH,
    as_lines,
    grammar_in,
    parse_and_score,
    short_enough,
    text_of,
)
from cky_course.grammar.pcfg import Rule, parent_totals, relative_frequencies
from cky_course.trees.binarise import REST

# Signatures are how a lexicon file speaks of unknown words, so they may be called.
REFERENCES = (
    *(name for name in LEARNERS if name != "cky_course.grammar.signatures"),
    *("cky_course.grammar.cnf", "cky_course.grammar.write", "cky_course.cli"),
    "nltk.grammar.induce_pcfg",
)

MARKED = ("wsj-sample", 1993, 1921)  # the name, and how many trees it has to train and to test
# On section 00, a plain grammar with one class of unknown word scores 68.3, parent annotation with
# a smoothed lexicon 77.3, and the model answer 81.6.
TARGETS = {"baseline": 67, "context": 75, "refined": 79, "best": 81}

PURR = "(TOP (S (NP (N cats)) (VP (V purr))))"
FISH = "(TOP (S (NP (N fish)) (VP (V fish) (NP (D the) (N fish)))))"
OLD = "(TOP (NP (D the) (A old) (N cats)))"
CAPITAL = "(TOP (S (NP (N Cats)) (VP (V fish) (NP (N cats)))))"
SHARED = [
    "(TOP (NP (D the) (A old) (A old) (N cats)))",
    "(TOP (NP (Q two) (A old) (A old) (N cats)))",
]
LONG = "(TOP (S (NP (Q two) (A old) (A old) (N fish)) (VP (V purr) (R on) (R on)) (. .)))"
TREEBANKS = [
    ([PURR], "Rules over a word belong in the lexicon alone. TOP has rules like any symbol."),
    ([PURR, PURR, FISH], "Is each count divided by the total of its parent, or of its tag?"),
    ([OLD], "Has a helper symbol `|<` in its name, and do its rules add up to 1?"),
    (SHARED, "Do long rules that end alike keep their own probabilities?"),
    ([OLD, LONG, FISH], "Does each helper name its parent, and all the children that it covers?"),
    ([OLD, OLD], "Does each part of a long rule get the whole rule's count?"),
    ([CAPITAL, PURR, PURR], "Keep each word as it is written, capitals too."),
    ([CAPITAL, FISH, FISH], "Do a word's tags come in the order of their counts?"),
    ([PURR] * 29 + [OLD], "Write six significant digits, not a number of decimal places."),
]
NEW_WORDS = "Does `lexicon_sm` list `<unk>`, with the same tags as `grammar_cnf_sm` uses?"
UNPARSED = (
    "Each unparsed sentence costs recall, so mend those first. Can an unknown word take enough of "
    "the tags of `grammar_cnf_sm`? Can a rare symbol back off to the rules of a commoner one?"
)
LOW_F1 = "Find the largest loss in the widget, change one thing, and compare on held-out trees."

Figures = dict[Any, list[float]]  # by rule, or by (word, tag), in the order of the file


class Fault(Exception):
    """Carries the verdict on a file that can be read, but is wrong."""


def require(condition: bool, message: str, hint: str = "") -> None:
    if not condition:
        raise Fault(Verdict("failed", message, hint=hint))


def judged(inspect: Callable[[Any], Verdict], files: Any) -> Verdict:
    try:
        return inspect(files)
    except Fault as fault:
        return fault.args[0]
    except InputError as error:
        return Verdict("failed", f"This cannot be used: {error}.", hint="Reread the formats.")


def numbers(texts: list[str], size: int, name: str, line: str) -> list[float]:
    try:
        if len(figures := [*map(float, texts)]) == size and all(map(math.isfinite, figures)):
            return figures
    except ValueError:
        pass
    raise InputError(f"in {name}, {size} figures are wanted for each entry of `{line}`")


def rule_figures(files: Any, name: str, size: int) -> Figures:
    """The file's rules, which must be sorted by their first count."""
    found: Figures = {}
    for line in filter(str.strip, text_of(files, name).splitlines()):
        left, _, right = line.rpartition(" | ")
        parts = left.split()
        message = f"In {name}, `{line}` is not like `Y => X1 X2 | figures`."
        require(parts[1:2] == ["=>"], message, "Put a space on each side of `=>` and of `|`.")
        rule = Rule(parts[0], tuple(parts[2:]))
        require(rule not in found, f"{name} lists `{rule}` twice.")
        found[rule] = numbers(right.split(), size, name, line)
    require_order(found, name, "parent")
    return found


def word_figures(files: Any, name: str) -> Figures:
    found: Figures = {}
    lines = [line.split() for line in text_of(files, name).splitlines() if line.strip()]
    require(len({word for word, *_ in lines}) == len(lines), f"{name} lists a word twice.")
    for word, *rest in lines:
        for i in range(0, len(rest), 3):
            found[word, rest[i]] = numbers(rest[i + 1 : i + 3], 2, name, " ".join([word, *rest]))
    require_order(found, name, "word")
    return found


def require_order(figures: Figures, name: str, head: str) -> None:
    def descends(counts: list[float]) -> bool:
        return all(a >= b or is_near(a, b) for a, b in zip(counts, counts[1:]))

    groups = [[figures[key][1] for key in keys] for _, keys in groupby(figures, lambda x: x[0])]
    is_grouped = len(groups) == len({first for first, _ in figures})
    hint = f"Sort by the {head}'s total count, then by the {head}, then by the entry's count."
    require(is_grouped, f"In {name}, the lines of one {head} are not together.", hint)
    require(descends([*map(sum, groups)]), f"In {name}, a rarer {head} comes first.", hint)
    require(all(map(descends, groups)), f"In {name}, a {head}'s rarer entry comes first.", hint)


def is_near(a: float, b: float) -> bool:
    """Close enough for figures of four significant digits."""
    return math.isclose(a, b, rel_tol=2e-3)


def require_figures(name: str, expected: Figures, got: Figures) -> None:
    for key in {**expected, **got}:
        wanted, found = expected.get(key, []), got.get(key, [])
        if len(wanted) != len(found) or not all(map(is_near, wanted, found)):
            entry = key if isinstance(key, Rule) else " ".join(key)
            message = f"In {name}, the probability and count of `{entry}` are wrong."
            raise Fault(mismatch(message, wanted or "no entry", found or "no entry"))


def counted(lines: list[str]) -> Grammar:
    """The maximum-likelihood grammar."""
    rules, words = Counter[Rule](), defaultdict[str, Any](Counter)
    for node in (node for line in lines for node in Tree.fromstring(line).subtrees()):
        if isinstance(node[0], str):
            words[node[0]][node.label()] += 1
        else:
            rules[Rule(node.label(), tuple(child.label() for child in node))] += 1
    return Grammar(relative_frequencies(rules), Lexicon.from_counts(words), counts={**rules})


def real_figures(grammar: Grammar) -> Figures:
    return {rule: [p, grammar.counts[rule]] for rule, p in grammar.rules.items()}


def long_rules(binary: Figures, symbols: set[str]) -> Figures:
    """What a grammar says once its helpers are expanded: each rule's probability and count."""

    def expanded(children: tuple[str, ...], depth: int) -> Iterator[tuple[tuple[str, ...], float]]:
        require(depth < 50, "In grammar_cnf, a helper can expand to itself, as no long rule does.")
        place = next((i for i, child in enumerate(children) if child not in symbols), None)
        if place is None:
            yield children, 1
            return
        helper, before, after = children[place], children[:place], children[place + 1 :]
        require(REST in helper, f"In grammar_cnf, the helper `{helper}` lacks `{REST}`.")
        for rule, (p, _) in binary.items():
            if rule.parent == helper:
                whole = before + rule.children + after
                yield from ((found, p * q) for found, q in expanded(whole, depth + 1))

    found: Figures = defaultdict(lambda: [0.0, 0.0])
    for rule, (p, count) in binary.items():
        require(
            len(rule.children) in (1, 2), f"In grammar_cnf, `{rule}` needs one or two children."
        )
        for children, q in expanded(rule.children, 0) if rule.parent in symbols else []:
            figures = found[Rule(rule.parent, children)]
            figures[:] = figures[0] + p * q, figures[1] + count * q
    return dict(found)


def require_shares(name: str, figures: Figures) -> None:
    totals = parent_totals({rule: count for rule, (_, count, *_) in figures.items()})
    for rule, (p, count, *_) in figures.items():
        message = f"In {name}, the probability of `{rule}` is not its share of the counts."
        require(is_near(p * totals[rule.parent], count), message)
    for parent, total in parent_totals({rule: p for rule, (p, *_) in figures.items()}).items():
        require(is_near(total, 1), f"In {name}, the rules of `{parent}` add up to {total:.3g}.")


def require_helper_counts(binary: Figures, symbols: set[str]) -> None:
    counts = {rule: count for rule, (_, count) in binary.items()}
    for helper, total in parent_totals(counts).items():
        uses = sum(count * rule.children.count(helper) for rule, count in counts.items())
        message = f"In grammar_cnf, `{helper}` is used {uses:g} times, but counted {total:g}."
        hint = "Where long rules share a helper, do their counts add up?"
        require(helper in symbols or is_near(uses, total), message, hint)


def inspect_plain(lines: list[str], files: Any) -> Verdict:
    grammar = counted(lines)
    rules, lexicon = real_figures(grammar), grammar.lexicon
    require_figures("grammar_orig", rules, rule_figures(files, "grammar_orig", 2))
    words = {
        (word, tag): [p, lexicon.counts[word][tag]]
        for word, tags in lexicon.entries.items()
        for tag, p in tags.items()
    }
    require_figures("lexicon", words, word_figures(files, "lexicon"))
    binary = rule_figures(files, "grammar_cnf", 2)
    require_shares("grammar_cnf", binary)
    require_helper_counts(binary, grammar.symbols)
    require_figures(
        "grammar_cnf, with helpers expanded", rules, long_rules(binary, grammar.symbols)
    )
    return PASSED


def inspect_smoothed(lines: list[str], files: Any) -> Verdict:
    real = real_figures(counted(lines))
    original = rule_figures(files, "grammar_orig_sm", 4)
    seen = {rule: figures[2:] for rule, figures in original.items() if any(figures[2:])}
    require_figures("grammar_orig_sm, in the second pair", real, seen)
    require_shares("grammar_orig_sm", original)
    is_smoothed = any(p > 0 for rule, (p, *_) in original.items() if rule not in real)
    hint = "Smoothing moves some probability to rules that were never seen."
    require(is_smoothed, "grammar_orig_sm has no new rule.", hint)
    require_shares("grammar_cnf_sm", rule_figures(files, "grammar_cnf_sm", 4))
    word_figures(files, "lexicon_sm")
    parser = CKYParser(grammar_in(*(text_of(files, name) for name in PARSED_WITH)))
    labels = counted(lines).symbols
    for words in (Tree.fromstring(line).leaves() for line in lines):
        parse = parser.best(words)
        require(not parse.failure, f'"{" ".join(words)}" has no parse: {parse.failure}.', NEW_WORDS)
        for label in (node.label() for node in parse.tree.subtrees()):
            hint = "Does what you add to a label start with `^<`, `~<` or `|<`?"
            require(label in labels, f"A parse has the label `{label}`, which no tree has.", hint)
    require(bool(parser.grammar.lexicon.tags_for("wugs", 1)), '"wugs" has no tag.', NEW_WORDS)
    return PASSED


def files_case(inspect: Callable[..., Verdict], lines: list[str], hint: str = "") -> Case:
    return Case({"lines": lines}, partial(judged, partial(inspect, lines)), hint, seconds=60)


def plain_cases() -> Iterator[Case]:
    yield from (files_case(inspect_plain, lines, hint) for lines, hint in TREEBANKS)
    hint = "Has each figure six significant digits? Does each helper name all that it covers?"
    yield files_case(inspect_plain, as_lines(load_treebank("sample").train[::4]), hint)


def smoothed_cases() -> Iterator[Case]:
    hint = "The smoothed pair of figures comes first, and the real pair second."
    yield files_case(inspect_smoothed, [PURR, PURR, FISH, OLD, LONG], hint)
    yield files_case(inspect_smoothed, as_lines(load_treebank("sample").train[::12]), hint)


@lru_cache(maxsize=4)
def score_of(rules: str, lexicon: str, gold: tuple[str, ...]) -> Score:
    """Remembered, so that all the targets cost one run of the parser."""
    return parse_and_score(grammar_in(rules, lexicon), [*map(Tree.fromstring, gold)])[1]


def f1_cases(step: str, treebank: Treebank) -> Iterator[Case]:
    """The lowest step enters the leaderboard, whether or not it is reached."""
    target: float = TARGETS[step]
    gold = tuple(as_lines(short_enough(treebank.test)))
    is_marked = (treebank.name, len(treebank.train), len(treebank.test)) == MARKED
    corpus = "WSJ section 00" if is_marked else treebank.name
    if treebank.name == KEPT_BACK:
        is_marked, target = True, equally_hard(target, treebank, load_treebank(MARKED[0]))

    def inspect(files: Any) -> Verdict:
        rules, lexicon = (text_of(files, name) for name in PARSED_WITH)
        verdict = verdict_on(score_of(rules, lexicon, gold))
        return replace(verdict, flag=lexicon_flag(scan_lexicon(lexicon, PARSED_WITH[1]), treebank))

    def verdict_on(score: Score) -> Verdict:
        metric = score.f1 if is_marked and step == "baseline" else None
        figures = (
            f"F1 {score.f1:.2f} on {corpus} (precision {score.precision:.1f}, recall "
            f"{score.recall:.1f}; {score.sentences:,} sentences, {score.failed:,} unparsed)."
        )
        if score.f1 <= target:
            hint = UNPARSED if score.failed > score.sentences / 100 else ""
            message = f"{figures} The target is over {target}."
            return Verdict("failed", message, hint=hint, metric=metric)
        if not is_marked:
            needed = f"The points need over {target} on the WSJ sample, just as it was loaded."
            return Verdict("practice", f"{figures} {needed}")
        return Verdict("passed", figures, metric=metric)

    inputs = {"lines": as_lines(treebank.train)}
    yield Case(inputs, partial(judged, inspect), LOW_F1, show_inputs=False, seconds=CORPUS_SECONDS)


def latent_f1(treebank: Treebank) -> float:
    parser, gold = latent_parser(treebank), short_enough(treebank.test)
    parses = [parser.best(tree.leaves()).tree for tree in gold]
    return parseval(gold, parses, CUTOFF, "collins").f1


QUESTIONS: dict[str, Callable[..., Iterable[Case]]] = {
    "plain": plain_cases,
    "smoothed": smoothed_cases,
    **{step: partial(f1_cases, step) for step in TARGETS},
}
TOP_LINES = {"baseline": ("(the course's latent parser)", latent_f1)}
