"""Commands from a treebank to parses: `train`, `parse` and `rules`."""

import argparse
import sys
from pathlib import Path
from typing import Any

import cky_course
from cky_course.cli.arguments import Commands, Options, add_encoding, add_inputs, at_least, command
from cky_course.files import (
    STDIN,
    InputError,
    check_folder_of,
    display_name,
    fields,
    files_in,
    read_json,
    read_text,
    write_texts,
)
from cky_course.progress import progress
from cky_course.trees.tree import without_nltk

LATENT = ".latent"
LATENT_OPTIONS = ("cycles", "grammars", "seed", "jobs")


def declare(commands: Commands) -> None:
    parser = command(commands, "train", train)
    parser.add_argument("prefix", metavar="PREFIX", help="of the six files")
    add_inputs(parser, "TREEBANK")
    parser.add_argument("--latent", action="store_true", help="write PREFIX.latent instead")
    add_recipe(parser)

    parser = command(commands, "parse", parse)
    add = parser.add_argument
    add("grammar", metavar="GRAMMAR", help="a grammar file, or MODEL.latent")
    add("lexicon", nargs="?", metavar="LEXICON", help="not needed if the grammar has its words")
    add("n", nargs="?", type=at_least(1), metavar="N", help="print the N best trees (default: 1)")
    add("-i", "--input", default=STDIN, metavar="FILE", help="default: standard input")
    add("--scores", action="store_true", help="put the log-probability and a tab first")
    add("--count", action="store_true", help="print the number of parses, not the trees")
    add("--tokenise", action="store_true", help="split off punctuation and clitics first")
    add("--start", metavar="X", help="the start symbol")
    add("--jobs", type=at_least(1), default=1, metavar="J", help="cores to use (default: 1)")
    add_encoding(parser)
    add("--grammar-encoding", metavar="ENCODING", help="if it differs; `train` writes utf-8")

    parser = command(commands, "rules", rules)
    parser.add_argument("trees", nargs="?", default=STDIN, metavar="TREES.json")
    parser.add_argument("-o", "--output", default="q1.json", help="default: q1.json; - for stdout")
    add_encoding(parser)


def add_recipe(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("grammar", argument_default=argparse.SUPPRESS)
    add, switch = group.add_argument, argparse.BooleanOptionalAction
    smoothings = ["none", "additive", "interpolated"]
    add("--vertical", type=at_least(1), metavar="N", help="2 annotates parents; 1 does not")
    add("--horizontal", type=at_least(0), metavar="N", help="siblings that a new symbol names")
    add("--mark-tags", action=switch, help="give tags their parents too")
    add("--head-outward", action=switch, help="binarise round each phrase's head")
    add("--marks", type=_names, metavar="A,B", help="such as unary,possessive; or none")
    add("--unknown", choices=["none", "unk", "open", "signatures"], help="treatment of new words")
    add("--lexicon-smoothing", choices=smoothings)
    add("--rule-smoothing", choices=smoothings)
    add("--glue", action=switch, help="as a last resort, join any phrases into a sentence")
    add = parser.add_argument_group(
        "latent parser", argument_default=argparse.SUPPRESS
    ).add_argument
    add("--cycles", type=at_least(1), metavar="N", help="default: chosen on held-out trees")
    add("--grammars", type=at_least(1), metavar="N", help="in the product (default: 8)")
    add("--seed", type=at_least(0), metavar="N", help="default: 0")
    add("--jobs", type=at_least(1), metavar="J", help="cores to train on (default: 1)")


def training_choices(options: Options, is_latent: bool) -> dict[str, Any]:
    """The options that were given. One that the parser would ignore is refused."""
    from cky_course.grammar.learn import Recipe

    given = {k: v for k, v in vars(options).items() if hasattr(Recipe, k) or k in LATENT_OPTIONS}
    for name in given:
        if (name in LATENT_OPTIONS) != is_latent:
            place = "not" if is_latent else "only"
            raise InputError(f"--{name.replace('_', '-')} is {place} for the latent parser")
    return given


def _names(text: str) -> list[str]:
    return [name for name in text.replace("-", "_").split(",") if name not in ("", "none")]


@without_nltk()
def train(options: Options) -> None:
    """Learn four grammars and two lexicons from a treebank, and print a summary.

    The grammar options shape PREFIX.grammar_cnf_sm and PREFIX.lexicon_sm, the pair to parse with.
    """
    from dataclasses import replace

    from cky_course.grammar.learn import RECIPES
    from cky_course.grammar.treebank_files import train_files
    from cky_course.trees.read import stream_trees

    check_folder_of(options.prefix + (LATENT if options.latent else ".lexicon"))
    trees = progress(stream_trees(options.inputs, options.encoding), "Counting", "tree")
    choices = training_choices(options, options.latent)
    if options.latent:
        parser = cky_course.train_latent_parser(trees, **choices)
        cky_course.save_latent_parser(parser, options.prefix + LATENT)
        print(f"Number of grammars: {len(parser.grammars)}")
        print(f"Number of symbols: {len(parser.skeleton.symbols)}")
        print(f"Number of subcategories in the first: {parser.grammars[0].sizes[:-1].sum()}")
        return
    files, summary = train_files(trees, replace(RECIPES["annotated"], **choices))
    write_texts({f"{options.prefix}.{suffix}": text for suffix, text in files.items()})
    sys.stdout.write(summary)


@without_nltk()
def parse(options: Options) -> None:
    """Print the most probable tree for each line of tokens."""
    from cky_course.cky.lines import answer_lines
    from cky_course.cky.parser import CKYParser, check_n
    from cky_course.grammar.read import load_grammar
    from cky_course.trees.tokenise import tokenise

    lexicon, n = options.lexicon, options.n or 1
    if lexicon and lexicon.isdecimal() and not options.n and not Path(lexicon).exists():
        n, lexicon = int(lexicon), None
    check_n(n)
    parser: Any
    if not options.grammar.endswith(LATENT):
        encoding = options.grammar_encoding or options.encoding
        arguments = options.grammar, lexicon, options.start, encoding
        parser = CKYParser(load_grammar(*arguments, guess_unknown=True))
    elif lexicon or n > 1 or options.count or options.start:
        raise InputError("a latent model gives one tree, and takes no lexicon, --count or --start")
    else:
        parser = cky_course.load_latent_parser(options.grammar)
    texts = (
        read_text(file, options.encoding) for file in files_in([options.input], (".txt", ".sent"))
    )
    lines = [line for text in texts if text for line in text.removesuffix("\n").split("\n")]
    sentences = [*map(tokenise if options.tokenise else fields, lines)]
    joined = (i for i, words in enumerate(sentences, 1) if "\N{NO-BREAK SPACE}" in "".join(words))
    if first := next(joined, None):
        print(f"Line {first} has a no-break space, which only --tokenise splits.", file=sys.stderr)
    sys.stdout.writelines(
        answer_lines(parser, sentences, n, options.scores, options.count, options.jobs)
    )


@without_nltk()
def rules(options: Options) -> None:
    """Write the rules and probabilities of trees in JSON, for COMP4650's first question."""
    import json

    from cky_course.grammar.json_rules import rules_from_lists

    found = rules_from_lists(
        read_json(options.trees, options.encoding), display_name(options.trees)
    )
    write_texts({options.output: json.dumps(found) + "\n"})
    if options.output != STDIN:
        print(f"Wrote {len(found):,} rules to {options.output}", file=sys.stderr)
