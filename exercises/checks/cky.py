"""The questions of the CKY exercise. Each row is an input and the slip that it would reveal."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial

from nltk import Tree

from checks.common.charts import WIDTHS, as_dicts, same_chart
from checks.common.parses import SMOOTH, batch_case, corpus_cases, exact_case
from checks.common.ranking import n_best_case
from checks.common.rows import table
from checks.common.top_line import LATENT_PARSER
from cky_course.cky.parser import CKYParser
from cky_course.corpora.treebank import Treebank, load_treebank
from cky_course.grading.cases import Case, Verdict, same_tree
from cky_course.grammar.learn import estimate_grammar
from cky_course.grammar.lexicon import Lexicon
from cky_course.grammar.pcfg import Grammar, Rule
from cky_course.trees.binarise import REST, binarise
from cky_course.trees.tree import fold, words_of

# What would do the student's work. `estimate_grammar`, `tags_for` and `Tree` are theirs to use.
REFERENCES = (
    "cky_course.cky",
    "cky_course.earley",
    "cky_course.cli.grammars.answer_lines",
    "cky_course.evaluation.experiment",
    "cky_course.grammar.cnf",
    "cky_course.grammar.learn.Recipe",
    "cky_course.grammar.learn.learn_grammar",
    "cky_course.latent",
    "cky_course.trees.binarise.binarise",
    "cky_course.trees.binarise.original_label",
    "cky_course.trees.binarise.parts",
    "cky_course.trees.binarise.unbinarise",
    "cky_course.widgets",
    "nltk.grammar.CFG.chomsky_normal_form",
    "nltk.parse",
    "nltk.tree.transforms",
    "nltk.tree.tree.Tree.chomsky_normal_form",
    "nltk.tree.tree.Tree.un_chomsky_normal_form",
    "nltk.treetransforms",
)

TAG, PAIR, TRIPLE = "(N cats)", "(NP (D the) (N cat))", "(NP (D the) (A old) (N cat))"
FIVE = "(NP (D the) (Q two) (A old) (V sleeping) (N cats))"
NESTED = f"(TOP (S {TRIPLE} (VP (V sat) (R down) (PP (P on) {TRIPLE})) (. .)))"
SIGNS = "(VP (ADVP|PRT (SYM |<) (SYM ^<)) (-LRB- -LRB-) (^NN typo))"

BINARISE = [
    (TAG, "A tag over a word stays as it is."),
    (PAIR, "A node with one or two children needs no new node."),
    (TRIPLE, "The new node is on the right. It is named after its parent and its own first child."),
    (FIVE, "Is the new node split too, and is each one named after the original parent?"),
    (NESTED, "Are all the children binarised too, even those of a node that needs no change?"),
]
UNBINARISE = [
    (TAG, "A tag over a word stays as it is."),
    (PAIR, "Only nodes with `|<` in their label go."),
    (TRIPLE, "Do the children of a `|<` node take its place, in order?"),
    (FIVE, "A `|<` node can hold another. Is a child unbinarised before it is spliced in?"),
    (NESTED, "Are the children of ordinary nodes unbinarised too?"),
    (SIGNS, "Only a label with `|<` marks a node that goes: not `|` alone, and not a word."),
]
ANNOTATE = [
    (TAG, "The root has no parent, so its label stays. Words never change."),
    (PAIR, "Tags are annotated too, as in `D^<NP>`."),
    (f"(S {PAIR} (VP (V sat)))", "Is a child given its parent's plain label, with no `^<` in it?"),
    (NESTED, "Does every node below the root name its parent, however deep it is?"),
]
UNANNOTATE = [
    (TAG, "A label with no `^<` stays as it is."),
    (PAIR, "Tags lose their annotation too. Is each label cut at `^<`?"),
    (NESTED, "Is every label cut, however deep it is?"),
    (SIGNS, "Only `^<` cuts a label, and words are never cut."),
]

LEXICON = {
    "the": {"D": 1.0},
    "end": {"N": 1.0},
    "cats": {"N": 0.5},
    "big": {"A": 0.9},
    "purr": {"V": 0.6},
    "fish": {"N": 0.3, "V": 0.4},
    "<unk:first>": {"N": 0.2},
    "<unk:capital>": {"Name": 0.8},
}
# A case comes in two rule orders, or two shapes, where a wrong answer could get lucky with one.
BEST = "There are two ways to build it. Is an entry replaced when, and only when, the new one wins?"
SPLITS = "Is every split tried, from k = i + 1 to k = j - 1, with the narrower spans filled first?"
CHAIN = "One unit rule can feed another. Are they applied until nothing improves?"
LONG_CHAIN = ["B C .9", "C E .9", "E F .9", "F G .9", "G H .9", "H I .9", "I N .9"]
STRICT = "Does the unit-rule loop go on only after a strict improvement? A tie is not one: use `>`."
OWN_GRAMMAR = "Do the rules come from the argument `grammar`, and not from `toy_grammar`?"
CKY = [
    ("fish", "", f"Does the cell (i, i + 1) get every tag from `grammar`'s lexicon? {WIDTHS}"),
    ("the end", "NP D N 1", "Is every span filled, even the widest, and every split tried?"),
    ("big cats", "NP A N .4", "Are three scores added up as logs: the rule's and each child's?"),
    ("cats big", "NP A N .4", "The left child comes from (i, k), and the right one from (k, j)."),
    ("big cats", "NP A N .4, X A N .7", "Two rules can have the same children. Are both kept?"),
    ("big cats purr", "NP A N .4, S NP V .9", SPLITS),
    ("big big cats", "NP A N .4, NP A NP .6", SPLITS),
    ("fish fish", "S N V .8, S V N .2", BEST),
    ("fish fish", "S N V .2, S V N .8", BEST),
    ("cats cats cats", "N N N .1, X N N .9, S X N .2, S N X .8", BEST),
    ("cats cats cats", "N N N .1, X N N .9, S X N .8, S N X .2", BEST),
    ("cats", "NP N .7", "Are unit rules applied after the words are filled in?"),
    ("cats purr", "S N V .9, TOP S .8", "Are unit rules applied to wider spans too, at the end?"),
    ("purr", "S VP .3, VP V .6, TOP SQ .8, SQ S .5", CHAIN),
    ("fish", "X N .1, Y N .9, X Y .9, Z X .5, TOP Z .8", f"An entry can improve later. {CHAIN}"),
    ("fish", "TOP Z .8, Z X .5, X Y .9, Y V .9, X V .1", f"An entry can improve later. {CHAIN}"),
    *(("cats", ",".join(LONG_CHAIN[::way]), f"This chain is long. {CHAIN}") for way in (1, -1)),
    ("cats", "NP N .7, S NP .2, NP S .3", "Unit rules can cycle. Go on only if a score rises."),
    ("Dogs Rex", "NP N Name .4", "Does `tags_for` get each word as it is, and its true position?"),
]
BACKTRACE = [
    ("cats", "", "N", "An entry with no children is a tag over `words[i]`."),
    ("cats", "NP N .7", "NP", "An entry with one child is a unit rule, over the same span."),
    ("cats purr", "S N V .9", "S", "Each child has its own span, and a tag's word is `words[i]`."),
    ("big big cats", "X N .5, NP A X .4, NP|<A> A NP .6", "NP|<A>", "Labels stay as they are."),
    ("big fish fish", "NP A N .4, VP V .6, S NP VP .9, TOP S 1", "TOP", "Is each child followed?"),
]
EVERY_PAIR = "Is every tree of the left child joined to every tree of the right child?"
UNIT_ORDER = "Is a child's list complete before a unit rule uses it, whatever the rules' order?"
N_BEST = [
    ("cats", "TOP N .7", 1, "Does a tag get a tree, and is it passed up by the unit rules?"),
    ("cats purr", "TOP N V .9", 3, "There may be fewer than n trees. Are three logs added up?"),
    ("purr cats", "TOP N V .9", 2, "With no parse, the list is empty."),
    ("fish fish", "TOP N V .2, TOP V N .8", 2, "Are both trees kept, with the best first?"),
    ("fish fish", "TOP N V .2, TOP V N .7, TOP N N .1", 2, "Is the list sorted, then cut to n?"),
    ("fish", "X N .3, X V .7, TOP X 1", 2, "Does a unit rule pass up all of its child's trees?"),
    ("fish fish", "X N .3, X V .7, TOP X X 1", 4, EVERY_PAIR),
    ("fish", "TOP X 1, X Y .6, X N .4, Y Z .9, Z V .8", 3, UNIT_ORDER),
    ("fish", "Z V .8, Y Z .9, X N .4, X Y .6, TOP X 1", 3, UNIT_ORDER),
    ("Dogs Rex", "TOP N Name .4", 1, "Does `tags_for` get each word's true position?"),
    ("cats " * 4, "N N N .5, TOP N 1", 5, "Are all splits tried, and are tied trees all kept?"),
    ("cats " * 18, "N N N .5, TOP N 1", 3, "Is the list cut to n, even among tied trees?"),
]

# A right answer's rules allow each sentence below just one tree, however the lexicon is smoothed.
SAW = "(TOP (S (NP (D the) (N girl)) (VP (V saw) (NP (D a) (N {})))))"
# Without annotation, the common bracketing of subjects wins in objects too, by 16 to 1.
SUBJECT = "(TOP (S (NP (A old) (NOM (N cat) (N toys))) (VP (V squeak))))"
OBJECT = "(TOP (S (NP (N birds)) (VP (V eat) (NP (NOM (A wild) (N grass)) (N seed)))))"
# Annotating `|<` nodes stops the long rule from sharing its pieces with the short one.
LONG = "(TOP (NP (D the) (A big) (A old) (N cat)))"
SHORT = f"(TOP {TRIPLE})"


def small_grammar(rules: str, words: list[str]) -> Grammar:
    """Rules like "S NP VP .9, NP N .7", and only the entries that these words need."""
    needed = [Lexicon(LEXICON).entry_for(word, i) for i, word in enumerate(words)]
    lexicon = Lexicon({entry: tags for entry, tags in LEXICON.items() if entry in needed})
    return Grammar({Rule(*rule): p for rule, p in table(rules).items()}, lexicon)


def binarised(tree: Tree) -> Tree:
    return binarise(tree, horizontal=1)


def annotated(tree: Tree) -> Tree:
    """The package annotates while it binarises, so the nodes that it adds are taken out again."""
    return fold(
        binarise(tree, vertical=2, mark_tags=True),
        lambda node, children, _: (
            children if REST in node.label() else [Tree(node.label(), children)]
        ),
    )[0]


def tree_cases(
    rows: list[tuple[str, str]], change: Callable[[Tree], Tree], undo: bool = False
) -> Iterator[Case]:
    for text, hint in rows:
        tree = Tree.fromstring(text)
        given, expected = (change(tree), tree) if undo else (tree, change(tree))
        yield Case({"tree": given}, partial(same_tree, expected), hint)


def chart_cases() -> Iterator[Case]:
    for sentence, rules, hint in CKY:
        grammar = small_grammar(rules, words := sentence.split())
        inputs = {"words": words, "grammar": grammar}
        yield Case(inputs, partial(judge_chart, words, grammar), hint, if_stopped=STRICT)


def judge_chart(words: list[str], grammar: Grammar, got: object) -> Verdict:
    """A chart that would be right for the notebook's toy rules shows where its rules came from."""
    verdict = same_chart(words, grammar, got)
    if verdict.passed:
        return verdict
    toy = estimate_grammar(map(binarised, load_treebank("toy").train), smooth=False)
    mixed = replace(grammar, rules=toy.rules)
    # Unless some toy rule fits, that chart is also what any missing rule would give.
    fits = len(words) > 1 and CKYParser(mixed).chart(words).cell(0, len(words))
    is_toy = fits and same_chart(words, mixed, got).passed
    return replace(verdict, hint=OWN_GRAMMAR) if is_toy else verdict


def backtrace_cases() -> Iterator[Case]:
    for sentence, rules, symbol, hint in BACKTRACE:
        grammar = replace(small_grammar(rules, words := sentence.split()), start=symbol)
        chart = CKYParser(grammar).chart(words)
        inputs = {"chart": as_dicts(chart), "words": words, "entry": (0, len(words), symbol)}
        yield Case(inputs, partial(same_tree, chart.tree(binarised=True)), hint)


def n_best_cases() -> Iterator[Case]:
    for sentence, rules, n, hint in N_BEST:
        yield n_best_case(words := sentence.split(), small_grammar(rules, words), n, hint)
    grammar = replace(small_grammar("S N .7", ["cats"]), start="S")
    yield n_best_case(["cats"], grammar, 1, "The root is `grammar.start`, which need not be TOP.")


def toy_cases() -> Iterator[Case]:
    toy = load_treebank("toy")
    hint = 'Is the grammar learned from binarised trees, and the parse traced from "TOP"?'
    yield exact_case(toy.train, words_of(toy.test[0]), toy.test[0], hint)
    hint = 'The sentence "the" has no parse. Do you give None if the widest cell lacks "TOP"?'
    yield exact_case(toy.train, ["the"], None, hint)
    *rare, unknown = (Tree.fromstring(SAW.format(noun)) for noun in ["cat", "fox", "hen", "yak"])
    yield exact_case([*toy.train, *rare], words_of(unknown), unknown, SMOOTH)
    hint = "Is each sentence parsed by itself, even after one that has no parse?"
    yield batch_case([*toy.train, *rare], rare, hint)


def f1_cases(treebank: Treebank) -> Iterator[Case]:
    """The plain parser can pass the bar too, so the small cases are what demand annotation."""
    subject, object_, long, short = map(Tree.fromstring, [SUBJECT, OBJECT, LONG, SHORT])
    train = [subject] * 40 + [object_] * 10
    hint = "Only parent annotation tells an object from a subject. Is each training tree annotated?"
    yield exact_case(train, words_of(object_), object_, hint)
    hint = 'The sentence "birds" has no parse. Does None stay None, and skip `unannotate`?'
    yield exact_case(train, ["birds"], None, hint)
    hint = "Are the training trees annotated before they are binarised?"
    order = exact_case([long] * 10, words_of(short), short, hint)
    # The wrong order can mangle the tree in many ways, and this hint is the one for them all.
    yield replace(order, judge=lambda got: replace(order.judge(got), hint=""), if_crashed=hint)
    yield from corpus_cases(treebank, 75, ranked=True)


QUESTIONS: dict[str, Callable[..., Iterable[Case]]] = {
    "binarise": partial(tree_cases, BINARISE, binarised),
    "unbinarise": partial(tree_cases, UNBINARISE, binarised, undo=True),
    "chart": chart_cases,
    "backtrace": backtrace_cases,
    "toy": toy_cases,
    "plain": partial(corpus_cases, threshold=65),
    "annotate": partial(tree_cases, ANNOTATE, annotated),
    "unannotate": partial(tree_cases, UNANNOTATE, annotated, undo=True),
    "f1": f1_cases,
    "nbest": n_best_cases,
}
TOP_LINES = {"f1": LATENT_PARSER}
