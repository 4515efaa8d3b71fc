"""Commands for getting started: `lab`, `demo`, `data` and `experiment`."""

import sys
import time
from pathlib import Path

import cky_course
from cky_course.cky.base import Parser
from cky_course.cli.arguments import (
    Commands,
    Options,
    add_encoding,
    at_least,
    command,
    subcommands,
)
from cky_course.cli.grammars import add_recipe, training_choices
from cky_course.files import InputError, check_folder_of, write_text
from cky_course.trees.tree import without_nltk
from cky_course.trees.write import one_line

DEMO_SENTENCE = "She watched the old sailor with a telescope."


def declare(commands: Commands) -> None:
    parser = command(commands, "lab", lab)
    parser.usage = "cky-course lab [DIR] [-- JUPYTER OPTIONS]"
    parser.add_argument("folder", nargs="?", type=Path, metavar="DIR", help="where to work")

    parser = command(commands, "demo", demo)
    parser.add_argument("words", nargs="*", metavar="WORD", help="a sentence of your own")

    data = subcommands(commands, "data", "List or download the corpora.")
    command(data, "list", data_list)
    parser = command(data, "fetch", data_fetch)
    parser.add_argument("names", nargs="*", metavar="NAME", help="default: all of them")
    parser = command(data, "trees", data_trees)
    parser.add_argument("name", metavar="NAME")
    parser.add_argument("part", choices=["train", "dev", "test"])

    parser = command(commands, "experiment", experiment)
    add = parser.add_argument
    add("--data", required=True, metavar="NAME", help="a treebank from `data list`")
    add("--path", metavar="DIR", help="read its files from here")
    add("--parser", choices=["baseline", "pcfg", "annotated", "latent"], default="pcfg")
    add("--max-length", type=at_least(0), default=20, metavar="N", help="default: 20; 0 for any")
    add("--output", metavar="FILE", help="gets one parse a line")
    add_encoding(parser)
    add_recipe(parser)


def lab(options: Options) -> None:
    """Open the course in JupyterLab."""
    import gc

    from cky_course.lab import course_folder, launch

    folder = course_folder(options.folder)
    print(f"Your work is saved in {folder}", file=sys.stderr)
    gc.set_threshold(700)  # unlike the other commands, a server runs for hours
    launch(folder, options.passed_on)


def demo(options: Options) -> None:
    """Train, parse, draw and score on the bundled sample, offline."""
    from nltk.tree import TreePrettyPrinter

    from cky_course import BaselineParser, CKYParser, evaluate, learn_grammar, load_treebank

    sample = load_treebank("sample")
    parser = CKYParser(learn_grammar(sample.train))
    print(f"Learned {len(parser.grammar.rules):,} rules from {len(sample.train)} sample trees.\n")
    sentence = " ".join(options.words).strip() or DEMO_SENTENCE
    parse = parser.best(sentence)
    parse.warn_if_flat("The sentence")
    print(f"{sentence}  (log-probability {parse.logprob:.1f})\n")
    print(TreePrettyPrinter(parse.tree).text(unicodelines=True, nodedist=2))
    for name, rival in [("baseline", BaselineParser(sample.train)), ("CKY", parser)]:
        score = evaluate(rival, sample.test).score
        print(f"F1 {score.f1:.1f} on {score.sentences} unseen sentences: {name}")
    print("\nTo learn how it works, run: cky-course lab")


def data_list(options: Options) -> None:
    """Show each corpus, its credit, and whether it is on this machine."""
    from cky_course.corpora.cache import BUNDLED, CORPORA, data_folder, missing_files

    for name, corpus in CORPORA.items():
        state = "bundled" if name in BUNDLED else "missing" if missing_files(name) else "ready"
        print(f"{name:<11} {state:<8} {corpus.content} ({corpus.credit})")
    print(f"Data folder: {data_folder()}", file=sys.stderr)


def data_fetch(options: Options) -> None:
    """Download corpora, to work offline later."""
    from cky_course.corpora.cache import BUNDLED, CORPORA, corpus_name, fetch

    for name in [*map(corpus_name, options.names)] or [n for n in CORPORA if n not in BUNDLED]:
        print(f"{name}: {fetch(name)}")


def data_trees(options: Options) -> None:
    """Print one part of a treebank, as it stands in its files."""
    from cky_course.corpora.splits import treebank_texts

    files = treebank_texts(options.name, None, "utf-8")
    if not (texts := [text for part, _, text in files if part == options.part]):
        raise InputError(f"{options.name} has no {options.part} part")
    print(*texts, sep="\n")


@without_nltk()
def experiment(options: Options) -> None:
    """Train a parser on a treebank, and score it on the test part."""
    from cky_course import BaselineParser, CKYParser, evaluate, learn_grammar, load_treebank

    choices = training_choices(options, options.parser == "latent")
    if choices and options.parser == "baseline":
        print("The baseline has no grammar, so the grammar options do nothing.", file=sys.stderr)
    if options.output:
        check_folder_of(options.output)
    treebank = load_treebank(options.data, options.path, encoding=options.encoding)
    start = time.perf_counter()
    parser: Parser
    if options.parser == "baseline":
        parser = BaselineParser(treebank.train)
    elif options.parser == "latent":
        parser = cky_course.train_latent_parser(treebank.train, **choices)
    else:
        parser = CKYParser(learn_grammar(treebank.train, options.parser, **choices))
    seconds = time.perf_counter() - start
    print(f"Trained on {len(treebank.train):,} trees in {seconds:.1f} s", file=sys.stderr)
    result = evaluate(parser, treebank.test, options.max_length)
    score = result.score
    print(f"{treebank.name}, {options.parser}: {score.sentences} sentences ({score.conventions})")
    print(f"P: {score.precision:.2f}  R: {score.recall:.2f}  F1: {score.f1:.2f}", end="  ")
    print(f"EX: {score.exact_match:.2f}")
    print(f"Sentences per minute: {result.sentences_per_minute:.0f}")
    if options.output:
        write_text(options.output, "".join(one_line(tree) + "\n" for tree in result.predicted))
