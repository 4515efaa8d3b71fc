"""Commands from a treebank to parses: `train`, `parse` and `rules`."""

from __future__ import annotations

import argparse
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import cky_course
from cky_course.cli.arguments import (
    ABOUT_ENCODER,
    ABOUT_FINE_TUNING,
    Commands,
    Options,
    add_encoding,
    at_least,
    command,
)
from cky_course.cli.plain_text import add_tokenising, is_running_text, plain_sentences
from cky_course.cli.trees import add_root, add_treebank, input_trees, written_root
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
from cky_course.formats.tokenise import tokenise
from cky_course.parallel import in_batches
from cky_course.progress import progress
from cky_course.trees.tree import ROOT

if TYPE_CHECKING:
    from nltk import Tree

    from cky_course.cky.base import Parse, Parser
    from cky_course.grammar.learn import Recipe

Answer = tuple[str, str]  # the text for a sentence, and anything to say about it
LATENT, NEURAL = ".latent", ".neural"
MODEL_OPTIONS = {
    "latent": ("cycles", "grammars", "seed", "jobs"),
    "neural": ("encoder", "epochs", "seed", "fine_tune"),
}


def declare(commands: Commands) -> None:
    parser = command(commands, "train", train, needs_trees=True)
    parser.add_argument("prefix", metavar="PREFIX", help="of the six files")
    add_treebank(parser, "TREEBANK")
    kinds = parser.add_mutually_exclusive_group()
    for kind in MODEL_OPTIONS:
        about = f"write PREFIX.{kind} instead"
        kinds.add_argument(f"--{kind}", action="store_const", const=kind, dest="kind", help=about)
    add_recipe(parser)

    parser = command(commands, "parse", parse, needs_trees=True)
    add = parser.add_argument
    add("grammar", nargs="?", metavar="GRAMMAR", help="a grammar, MODEL.latent or MODEL.neural")
    add("lexicon", nargs="?", metavar="LEXICON", help="not needed if the grammar has its words")
    add("n", nargs="?", type=at_least(1), metavar="N", help="print the N best trees (default: 1)")
    add("-i", "--input", default=STDIN, metavar="FILE", help="default: standard input")
    add("--scores", action="store_true", help="put the log-probability and a tab first")
    add("--count", action="store_true", help="print the number of parses, not the trees")
    add_tokenising(parser)
    add("--start", metavar="X", help="the start symbol")
    add_root(parser, "as in the grammar's treebank")
    add("--jobs", type=at_least(1), default=1, metavar="J", help="cores to use (default: 1)")
    add("--encoder", metavar="DIR", help="where a neural model's encoder is, if it has moved")
    add_encoding(parser)
    add("--grammar-encoding", metavar="ENCODING", help="if it differs; `train` writes utf-8")

    parser = command(commands, "rules", rules, needs_trees=True)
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
    add("--heads", metavar="FILE", help="head rules for labels other than Penn's")
    add("--marks", type=_names, metavar="A,B", help="such as unary,possessive; or none")
    add("--unknown", choices=["none", "unk", "open", "signatures"], help="treatment of new words")
    add("--lexicon-smoothing", choices=smoothings)
    add("--rule-smoothing", choices=smoothings)
    add("--glue", action=switch, help="as a last resort, join any phrases into a sentence")
    group = parser.add_argument_group("latent parser", argument_default=argparse.SUPPRESS)
    add = group.add_argument
    add("--cycles", type=at_least(1), metavar="N", help="default: chosen on held-out trees")
    add("--grammars", type=at_least(1), metavar="N", help="in the product (default: 8)")
    add("--seed", type=at_least(0), metavar="N", help="default: 0")
    add("--jobs", type=at_least(1), metavar="J", help="cores to train on (default: 1)")
    group = parser.add_argument_group("neural parser", argument_default=argparse.SUPPRESS)
    group.add_argument("--encoder", metavar="NAME", help=ABOUT_ENCODER)
    about = "default: 10, or 5 with --fine-tune; for dependencies, as in `dep train`"
    group.add_argument("--epochs", type=at_least(1), metavar="N", help=about)
    group.add_argument("--fine-tune", action="store_true", help=ABOUT_FINE_TUNING)


def training_choices(options: Options, kind: str | None) -> dict[str, Any]:
    """The options that were given. One that the parser would ignore is refused."""
    from cky_course.formats.trees.head_rules import read_head_rules
    from cky_course.grammar.learn import Recipe

    for_models = {name for names in MODEL_OPTIONS.values() for name in names}
    given = {k: v for k, v in vars(options).items() if hasattr(Recipe, k) or k in for_models}
    for name in given:
        option = f"--{name.replace('_', '-')}"
        if kind in MODEL_OPTIONS and name not in MODEL_OPTIONS[kind]:
            raise InputError(f"{option} is not for the {kind} parser")
        if kind not in MODEL_OPTIONS and name in for_models:
            owners = " or ".join(owner for owner, names in MODEL_OPTIONS.items() if name in names)
            raise InputError(f"{option} is only for the {owners} parser")
    if "heads" in given:
        given["heads"] = read_head_rules(given["heads"], options.encoding)
    return given


def _names(text: str) -> list[str]:
    return [name for name in text.replace("-", "_").split(",") if name not in ("", "none")]


def train(options: Options) -> None:
    """Learn four grammars and two lexicons from a treebank, and print a summary.

    The grammar options shape PREFIX.grammar_cnf_sm and PREFIX.lexicon_sm, the pair to parse with.
    """
    from dataclasses import replace

    from cky_course.grammar.learn import RECIPES

    check_folder_of(options.prefix + f".{options.kind or 'lexicon'}")
    trees = progress(input_trees(options), "Counting", "tree")
    choices = training_choices(options, options.kind)
    if options.kind:
        trees = list(trees)
        root = max(roots := Counter(map(written_root, trees)), key=roots.__getitem__, default="")
    if options.kind == "neural":
        neural = cky_course.train_neural_parser(trees, **choices)
        neural.root = root
        cky_course.save_neural_parser(neural, options.prefix + NEURAL)
        print(f"Number of tags: {len(neural.tags)}")
        print(f"Number of labels: {len(neural.labels) - 1}")
        return
    if options.kind == "latent":
        parser = cky_course.train_latent_parser(trees, **choices)
        parser.root = root
        cky_course.save_latent_parser(parser, options.prefix + LATENT)
        print(f"Number of grammars: {len(parser.grammars)}")
        print(f"Number of symbols: {len(parser.skeleton.symbols)}")
        print(f"Number of subcategories in the first: {parser.grammars[0].sizes[:-1].sum()}")
        return
    files, summary = train_files(trees, replace(RECIPES["annotated"], **choices))
    write_texts({f"{options.prefix}.{suffix}": text for suffix, text in files.items()})
    sys.stdout.write(summary)


def train_files(trees: Iterable[Tree], recipe: Recipe) -> tuple[dict[str, str], str]:
    """The text of each file by its suffix, and the summary. No tree is kept in memory."""
    from cky_course import normalise, to_cnf
    from cky_course.grammar.counts import Counts, pcfg_of
    from cky_course.grammar.rule_smoothing import smooth_long_rules
    from cky_course.grammar.write import lexicon_text, rules_text

    plain, annotated, sizes = Counts(), Counts(), Counter[str]()
    roots = Counter[str]()
    for as_read in trees:
        if tree := normalise(as_read):
            plain.add(tree)
            annotated.add(recipe.annotate(tree))
            roots[written_root(as_read)] += 1
    sizes["trees"] = roots.total()
    original, best = plain.maximum_likelihood(), recipe.estimate(annotated)
    smoothed_rules = smooth_long_rules(original.counts)
    grammars = {
        "grammar_orig": original,
        "grammar_orig_sm": pcfg_of(smoothed_rules, original.lexicon.counts, ROOT, original.counts),
        "grammar_cnf": to_cnf(original),
        "grammar_cnf_sm": best,
    }
    lexicons = {"lexicon": original.lexicon, "lexicon_sm": best.lexicon}
    files = {name: rules_text(grammar, name.endswith("_sm")) for name, grammar in grammars.items()}
    if root := max(roots, key=roots.__getitem__):
        files = {name: f"%root {root}\n{text}" for name, text in files.items()}
    files |= {name: lexicon_text(lexicon) for name, lexicon in lexicons.items()}

    sizes["word tokens"] = plain.tokens.total()
    for name, grammar in grammars.items():
        sizes[f"rules in {name}"] = len(grammar.rules)
        sizes[f"left-hand sides in {name}"] = len({parent for parent, _ in grammar.rules})
    for name, lexicon in lexicons.items():
        sizes[f"entries in {name}"] = len(lexicon.entries)
        sizes[f"tags in {name}"] = len(lexicon.tags)
    return files, "".join(f"Number of {what}: {size}\n" for what, size in sizes.items())


def parse(options: Options) -> None:
    """Print the most probable tree for each line of tokens, or each sentence of English text."""
    if options.english:
        if options.grammar:
            raise InputError("--english takes no grammar, lexicon or N. For a text file, give -i")
        if options.count or options.start or options.encoder:
            raise InputError("--english takes no --count, --start or --encoder")
        sentences = _sentences(options)  # first, so that bad input does not wait for the training
        parser, n = cky_course.english_parser(), 1
    else:
        parser, n = _parser_and_n(options)
        sentences = _sentences(options)
    root = parser.root if options.root is None else options.root
    how = n, options.scores, options.count, options.jobs, root
    sys.stdout.writelines(answer_lines(parser, sentences, *how))


def _parser_and_n(options: Options) -> tuple[Parser, int]:
    from cky_course.cky.parser import CKYParser, check_n
    from cky_course.formats.grammars.dialects import ROOT_LINE
    from cky_course.formats.grammars.read import load_grammar

    if not options.grammar:
        raise InputError("name a GRAMMAR or a model, or give --english")
    lexicon, n = options.lexicon, options.n or 1
    if lexicon and lexicon.isdecimal() and not options.n and not Path(lexicon).exists():
        n, lexicon = int(lexicon), None
    check_n(n)
    parser: Parser
    if options.encoder and not options.grammar.endswith(NEURAL):
        raise InputError("--encoder is only for the neural parser")
    if not options.grammar.endswith((LATENT, NEURAL)):
        encoding = options.grammar_encoding or options.encoding
        arguments = options.grammar, lexicon, options.start, encoding
        parser = CKYParser(load_grammar(*arguments, guess_unknown=True))
        if Path(options.grammar).is_file():  # a pipe cannot be read again
            line = ROOT_LINE.search(read_text(options.grammar, encoding))
            parser.root = line[1] if line else ""
    elif lexicon or n > 1 or options.count or options.start:
        raise InputError("this model gives one tree, and takes no lexicon, --count or --start")
    elif options.grammar.endswith(NEURAL):
        from cky_course.neural.parsers import SPANS, read

        parser = read(options.grammar, SPANS, options.encoder)
    else:
        parser = cky_course.load_latent_parser(options.grammar)
    return parser, n


def _sentences(options: Options) -> list[list[str]]:
    files = files_in([options.input], (".txt", ".sent"))
    how = options.tokenise, is_running_text(options)
    lines = [x for file in files for x in plain_sentences(read_text(file, options.encoding), *how)]
    return [*map(tokenise if any(how) else fields, lines)]


def answer_lines(
    parser: Parser,
    sentences: list[list[str]],
    n: int,
    scores: bool,
    count: bool,
    jobs: int,
    root: str = "",
) -> Iterator[str]:
    """The text for each sentence. A blank line stays blank, so that files stay in step."""
    from cky_course.cky.base import NoParse, log
    from cky_course.cky.parser import CKYParser
    from cky_course.formats.trees.write import one_line

    def trees(parses: list[Parse]) -> Answer:
        lines = [one_line(parse.tree, root) + "\n" for parse in parses]
        if scores:
            lines = [f"{parse.logprob:.6f}\t{line}" for parse, line in zip(parses, lines)]
        failure = parses[0].failure and f"has no parse, so its tree is flat: {parses[0].failure}"
        return "".join(lines) + ("\n" if n > 1 else ""), failure

    def answer_one(words: list[str]) -> Answer:
        assert isinstance(parser, CKYParser)  # no other can count or rank its trees
        if not count:
            return trees(parser.n_best(words, n))
        try:
            return f"{parser.count_parses(words)}\n", ""
        except NoParse as failure:
            return "nan\n", f"was not counted: {failure}"

    def answer(batch: list[list[str]]) -> list[Answer]:
        if count or n > 1:
            return [answer_one(words) for words in batch]
        return [trees([parse]) for parse in parser.best_of_each(batch)]

    answers = in_batches(answer, sentences, jobs, size=1 if n > 1 else parser.batch_size)
    shown = progress(zip(sentences, answers), "Parsing", "sentence", len(sentences))
    for line_number, (words, (text, problem)) in enumerate(shown, 1):
        if words and problem:
            log.warning("Line %d %s.", line_number, problem)
        yield text if words else "\n"


def rules(options: Options) -> None:
    """Write the rules and probabilities of trees in JSON, for COMP4650's first question."""
    import json

    from cky_course.grammar.counts import rules_from_lists

    trees = read_json(options.trees, options.encoding)
    found = rules_from_lists(trees, display_name(options.trees))
    write_texts({options.output: json.dumps(found) + "\n"})
    if options.output != STDIN:
        print(f"Wrote {len(found):,} rules to {options.output}", file=sys.stderr)
