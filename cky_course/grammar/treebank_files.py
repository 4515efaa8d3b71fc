"""LING571's training stage: from a treebank to six files and a summary."""

from collections import Counter
from collections.abc import Iterable

from cky_course.grammar.cnf import to_cnf
from cky_course.grammar.counts import Counts
from cky_course.grammar.learn import Recipe
from cky_course.grammar.pcfg import Grammar, relative_frequencies
from cky_course.grammar.rule_smoothing import smooth_long_rules
from cky_course.grammar.write import lexicon_text, rules_text
from cky_course.trees.normalise import normalise
from cky_course.trees.tree import Tree


def train_files(trees: Iterable[Tree], recipe: Recipe) -> tuple[dict[str, str], str]:
    """The text of each file by its suffix, and the summary. No tree is kept in memory."""
    plain, annotated, sizes = Counts(), Counts(), Counter[str]()
    for tree in filter(len, map(normalise, trees)):
        plain.add(tree)
        annotated.add(recipe.annotate(tree))
        sizes["trees"] += 1
    original, best = plain.maximum_likelihood(), recipe.estimate(annotated)
    smoothed_rules = relative_frequencies(smooth_long_rules(original.counts))
    grammars = {
        "grammar_orig": original,
        "grammar_orig_sm": Grammar(smoothed_rules, original.lexicon, counts=original.counts),
        "grammar_cnf": to_cnf(original),
        "grammar_cnf_sm": best,
    }
    lexicons = {"lexicon": original.lexicon, "lexicon_sm": best.lexicon}
    files = {name: rules_text(grammar, name.endswith("_sm")) for name, grammar in grammars.items()}
    files |= {name: lexicon_text(lexicon) for name, lexicon in lexicons.items()}

    sizes["word tokens"] = plain.tokens.total()
    for name, grammar in grammars.items():
        sizes[f"rules in {name}"] = len(grammar.rules)
        sizes[f"left-hand sides in {name}"] = len({parent for parent, _ in grammar.rules})
    for name, lexicon in lexicons.items():
        sizes[f"entries in {name}"] = len(lexicon.entries)
        sizes[f"tags in {name}"] = len(lexicon.tags)
    return files, "".join(f"Number of {what}: {size}\n" for what, size in sizes.items())
