"""Score a dependency parse. Some words have only the right head, and some only the right label."""

from nltk import Tree

from cky_course.dependency.from_trees import to_dependencies
from cky_course.dependency.tree import DependencyTree, cycles
from cky_course.evaluation.attachment import mark
from cky_course.evaluation.parseval import crosses
from cky_course.problems.answers import read_number
from cky_course.problems.blocks import Block, Captioned, Room, Table
from cky_course.problems.chance import Chance
from cky_course.problems.problem import Part, Problem
from cky_course.problems.sentences import sentence

RULES = (
    "Score the parse against the gold tree. Each arc runs from a head to its dependent, and its "
    "label belongs to the dependent. Every word is scored, the one that depends on the root "
    "included, but punctuation is not. Give each score as a fraction."
)
CONFUSED = {"SBJ": "VMOD", "OBJ": "VMOD", "VMOD": "OBJ", "NMOD": "AMOD", "PMOD": "OBJ", "VC": "OBJ"}
MEASURES = {  # each one's name, and what a word must have right
    "uas": ("unlabelled attachment score (UAS)", "head"),
    "las": ("labelled attachment score (LAS)", "head and label"),
    "label_accuracy": ("label accuracy", "label"),
}


def candidate(chance: Chance, is_hard: bool) -> Problem | None:
    n = 10 if is_hard else 8
    tree = sentence(chance, n)
    if is_hard:
        tree.append(Tree(".", ["."]))
    gold = to_dependencies(tree)
    true_heads = [head for head, _, _ in gold.arcs]
    heads, labels = [*true_heads], [*gold.labels]
    movable = [i for i in range(n) if heads[i] and gold.tags[i] != "DT"]
    for i in chance.sample(movable, chance.choice((2, 3, 4) if is_hard else (1, 2, 3))):
        heads[i] = chance.choice(other_heads(gold, heads, i + 1) or [heads[i]])
    for i in chance.sample(movable, chance.choice((2, 3, 4) if is_hard else (1, 2, 3))):
        labels[i] = CONFUSED[labels[i]]
    marks = mark(gold.words, (true_heads, gold.labels), (heads, labels), punctuation=False)
    counts = marks.counts()
    right = {"uas": counts.heads, "las": counts.both, "label_accuracy": counts.labels}
    if len(set(right.values())) < len(right):
        return None
    parts = []
    for key, (name, needs) in MEASURES.items():
        hint = f"For this score, a word needs the right {needs}."
        slips = [(right[other] / n, hint) for other in right if other != key]
        slips += [((right[key] - 1) / (n - 1), "The word that depends on the root is scored too.")]
        slips += [((right[key] + 1) / (n + 1), "Punctuation is not scored.")] if is_hard else []
        meaning = ", the share of words with the right label" if needs == "label" else ""
        question, shown = f"What is the {name}{meaning}?", f"{right[key]}/{n}"
        parts.append(Part(key, question, right[key] / n, read_number, shown, 1, slips, [Room(1)]))
    names, said = ["root", *(f"{w} ({i})" for i, w in enumerate(gold.words, 1))], ("wrong", "right")
    wanted = [f"{names[head]}, {label}" for head, label in zip(true_heads, gold.labels)]
    found = [f"{names[head]}, {label}" for head, label in zip(heads, labels)]
    rows = [
        [names[i + 1], wanted[i], found[i], said[marks.heads[i]], said[marks.labels[i]]]
        for i in range(n)
    ]
    totals = ["The full stop is not scored."] if is_hard else []
    totals += [
        f"{right[key]} of the {n} words have the right {needs}, so the {name} is {right[key]}/{n}."
        for key, (name, needs) in MEASURES.items()
    ]
    solution: list[Block] = [
        Table(("Word", "Gold", "Parse", "Head", "Label"), rows),
        " ".join(totals),
    ]
    given = {
        "words": [*gold.words],
        "gold": {"heads": true_heads, "labels": [*gold.labels]},
        "parse": {"heads": heads, "labels": labels},
    }
    trees = [Captioned({"Gold tree": gold}), Captioned({"Parse": gold.with_arcs(heads, labels)})]
    return Problem("Attachment scores", given, [RULES, *trees], parts, solution)


def other_heads(gold: DependencyTree, heads: list[int], word: int) -> list[int]:
    """The nouns and verbs that a parser might give the word instead, with no cycle or crossing."""
    arcs = [("", min(arc), max(arc)) for arc in enumerate(heads, 1) if arc[0] != word]
    return [
        head
        for head, tag in enumerate(gold.coarse_tags, 1)
        if tag in ("NN", "VB") and head != heads[word - 1]
        if not crosses(min(head, word), max(head, word), arcs)
        if not any(cycles([*heads[: word - 1], head, *heads[word:]]))
    ]
