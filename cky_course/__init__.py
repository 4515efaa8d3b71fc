"""A course on syntactic parsing.

Names load on first use, so that importing the package costs nothing.
"""

from importlib import import_module
from typing import Any

_HOMES = {
    "InputError": "files",
    "load_treebank": "trees.treebank",
    "treebank_or_sample": "widgets.fallback",
    "dependencies_or_sample": "widgets.fallback",
    "read_trees": "trees.read",
    "trees_from_string": "trees.read",
    "one_line": "trees.write",
    "indented": "trees.write",
    "normalise": "trees.normalise",
    "binarise": "trees.binarise",
    "unbinarise": "trees.binarise",
    "tokenise": "trees.tokenise",
    "Grammar": "grammar.pcfg",
    "Lexicon": "grammar.lexicon",
    "learn_grammar": "grammar.learn",
    "estimate_grammar": "grammar.learn",
    "load_grammar": "grammar.read",
    "grammar_from_string": "grammar.read",
    "grammar_from_nltk": "grammar.productions",
    "save_grammar": "grammar.write",
    "to_cnf": "grammar.cnf",
    "add_marks": "trees.marks",
    "CKYParser": "cky.parser",
    "BaselineParser": "cky.baseline",
    "train_latent_parser": "latent.training",
    "save_latent_parser": "latent.model_file",
    "load_latent_parser": "latent.model_file",
    "DependencyTree": "dependency.tree",
    "read_conll": "dependency.conll",
    "conll_text": "dependency.conll",
    "to_dependencies": "dependency.from_trees",
    "dependency_graph": "dependency.dot",
    "attachment_scores": "evaluation.attachment",
    "DepContext": "dependency.assignment",
    "DepParser": "dependency.assignment",
    "parse": "dependency.assignment",
    "parse_gold": "dependency.assignment",
    "replay": "dependency.diagnosis",
    "train_dependency_parser": "dependency.training",
    "save_dependency_parser": "dependency.model_file",
    "load_dependency_parser": "dependency.model_file",
    "load_dependencies": "dependency.treebank",
    "prepare_relations": "relations.stand_in",
    "load_relations": "relations.folder",
    "read_sentences": "relations.sentences",
    "find_candidates": "relations.candidates",
    "train_extractor": "relations.extractor",
    "score_pairs": "relations.pairs",
    "parseval": "evaluation.parseval",
    "Conventions": "evaluation.conventions",
    "leaf_ancestor": "evaluation.leaf_ancestor",
    "randomisation_test": "evaluation.significance",
    "bootstrap_interval": "evaluation.significance",
    "evaluate": "evaluation.experiment",
    "hold_out": "trees.treebank",
    "TreebankBrowser": "widgets.trees",
    "GrammarExplorer": "widgets.explorer",
    "ConversionWidget": "widgets.conversion",
    "MarkovWidget": "widgets.markov",
    "ChartWidget": "widgets.chart",
    "ChartQuiz": "widgets.quiz",
    "ForestWidget": "widgets.forest",
    "NBestWidget": "widgets.forest",
    "EvaluationWidget": "widgets.evaluation",
    "ExperimentBench": "widgets.bench",
    "ArcEagerWidget": "widgets.arceager",
    "RelationWidget": "widgets.relations",
    "SplitMergeWidget": "widgets.latent",
    "AttachmentWidget": "widgets.attachment",
}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
