"""Commands for CoNLL files. They keep the flags of the CoNLL-X shared task's tools."""

import argparse
import re
import shlex
import sys
from collections.abc import Callable, Iterable, Sequence
from functools import wraps

from cky_course.classic import ToolError
from cky_course.classic.validate import FILE_TYPES, WARNINGS, Validator
from cky_course.cli.arguments import (
    Commands,
    Options,
    add_encoding,
    add_inputs,
    at_least,
    command,
    subcommands,
)
from cky_course.cli.trees import add_treebank, input_trees
from cky_course.files import STDIN, InputError, display_name, read_text, read_texts, write_text
from cky_course.formats.dependencies.conll import SUFFIXES, conll_text, read_conll, scan_blocks


def declare(commands: Commands) -> None:
    group = subcommands(commands, "conll", "Score, check and convert CoNLL-X and CoNLL-U files.")

    parser = command(group, "eval", evaluate)
    add = parser.add_argument
    add("-g", dest="gold", required=True, help="the gold standard")
    add("-s", dest="system", required=True, help="the system's output")
    add("-o", dest="output", default=STDIN, help="a file for the report")
    add("-q", dest="quiet", action="store_true", help="the three scores only")
    add("-p", dest="punctuation", action="store_true", help="score punctuation too")
    add("-b", dest="rows", action="store_true", help="a row for each sentence, for `compare`")
    add("-v", action="version", version="Version 1.9", help="the version of eval.pl matched")
    add_encoding(parser)

    parser = command(group, "validate", validate)
    add_inputs(parser, "FILE")
    add = parser.add_argument
    add("--version", action="version", version="1.4", help="of the tool that this matches")
    add("-t", "--type", choices=FILE_TYPES, default="train", help="of data (default: train)")
    add("-i", "--input_separator", type=_pattern, default="\t", metavar="REGEX", help="of columns")
    add("-p", "--punctuation", type=_pattern, metavar="REGEX", help="punctuation's CPOSTAGs")
    add("-r", "--root_deprel", metavar="LABEL", help="the label that goes with HEAD 0")
    for flags, about in (
        (("-s", "--silence_warnings"), "leave out these warnings"),
        (("-d", "--discard_problems"), "fail on these warnings"),
    ):
        add(*flags, choices=WARNINGS, action="append", default=[], help=about)
    add("-e", dest="message_encoding", default="utf-8", metavar="ENCODING", help="of messages")

    add = _converter(group, tabs2blanks, "1.2").add_argument
    add("-b", "--blank-replace", default="\t", help="for a blank in a value (default: a tab)")
    add("-m", "--max-width", type=at_least(0), help="pad no column beyond this width")

    add = _converter(group, blanks2tabs, "1.1").add_argument
    add("-t", "--tab-replace", default=" ", help="for a tab in a value (default: a blank)")

    add = _converter(group, dot, "1.2").add_argument
    add("-r", "--range", default="1-", help="sentence numbers, such as 1,4-6,9- (default: all)")
    add("-s", "--shape", choices=("h", "l"), default="h", help="hierarchical (default) or linear")

    parser = command(group, "from-trees", from_trees, needs_trees=True)
    add_treebank(parser, "TREES")
    parser.add_argument("--heads", metavar="FILE", help="head rules for labels other than Penn's")


def _converter(
    group: Commands, run: Callable[[Options], int], version: str
) -> argparse.ArgumentParser:
    parser = command(group, run.__name__, run)
    add = parser.add_argument
    add("inputs", nargs="*", default=[STDIN], metavar="FILE", help="(default: standard input)")
    add("-e", "--encoding", default="utf-8", help="of input and output (default: utf-8)")
    add("--version", action="version", version=version, help="of the tool that this matches")
    return parser


def _pattern(text: str) -> re.Pattern[str]:
    try:
        return re.compile(text)
    except re.error as error:
        raise argparse.ArgumentTypeError(f"{text!r} is no regular expression: {error}") from None


def _like_original(run: Callable[[Options], None]) -> Callable[[Options], int]:
    """Scripts may look for the original's messages, so these get no prefix."""

    @wraps(run)
    def guarded(options: Options) -> int:
        try:
            run(options)
        except ToolError as error:
            sys.stdout.flush()
            print(error, *getattr(error, "__notes__", []), sep="\ncky-course: ", file=sys.stderr)
            return 1
        return 0

    return guarded


def _print(lines: Iterable[str], encoding: str = "utf-8") -> None:
    """Bad input prints nothing, except where the original leaves the lines that it got to."""
    done: list[str] = []
    try:
        for line in lines:
            done.append(f"{line}\n")
    except ToolError:
        sys.stdout.buffer.write(_encoded("".join(done), encoding))
        raise
    sys.stdout.buffer.write(_encoded("".join(done), encoding))


def _encoded(text: str, encoding: str) -> bytes:
    try:
        return text.encode(encoding, "backslashreplace")
    except LookupError:
        raise InputError(f"there is no text encoding called {encoding!r}") from None


@_like_original
def evaluate(options: Options) -> None:
    """Attachment scores and error analysis, as eval.pl gives them."""
    from cky_course.classic.conll_pairs import Mismatch, paired
    from cky_course.classic.conll_report import report

    paths = options.gold, options.system
    gold, system = (scan_blocks(read_text(p, options.encoding), display_name(p)) for p in paths)
    lines = report(paired(gold, system, options.punctuation), *paths, options.rows, options.quiet)
    try:
        if options.output == STDIN:
            _print(lines)
        else:
            write_text(options.output, "".join(f"{line}\n" for line in lines))
    except Mismatch as error:
        if error.words:
            error.add_note(_advice(error.words, options))
        raise


def _advice(words: Sequence[str], options: Options) -> str:
    """Why eval.pl stops at this gold word and system word, and the command that does not."""
    gold, system = words
    flags = ["--punctuation"] if options.punctuation else []
    if gold == system:
        cause = "eval.pl needs the same coarse tags in both files, and `--retag` changes them"
    elif gold.encode().decode(options.encoding, "replace") == system:
        cause = f"the gold file is {options.encoding}, but the system's is UTF-8, as we write it"
    else:
        cause = "eval.pl needs the same words in both files, and CoNLL 2018 only the same text"
        flags = ["--conventions", "conll-2018"]
    if options.encoding != "utf-8":
        flags += ["--encoding", options.encoding]
    command = shlex.join(["cky-course", "dep", "score", options.gold, options.system, *flags])
    return f"{cause}. To score these files, type: {command}"


def validate(options: Options) -> int:
    """Check files against the CoNLL-X format, as validateFormat.py does."""
    check = Validator(
        options.type, options.input_separator, options.root_deprel, options.punctuation
    )
    status = 0
    for text, source in read_texts(options.inputs, SUFFIXES, options.encoding):
        for problem in check.problems(text, source):
            fatal = check.fails(problem) or problem.kind in options.discard_problems
            status |= fatal
            if fatal or problem.kind not in options.silence_warnings:
                sys.stderr.buffer.write(_encoded(f"{problem.message}\n", options.message_encoding))
    sys.stderr.buffer.write(_encoded(f"Exit status =  {status}\n", options.message_encoding))
    return status


@_like_original
def tabs2blanks(options: Options) -> None:
    """Align the columns with blanks."""
    from cky_course.classic.spacing import tabs_to_blanks

    _rewrite(options, lambda text: tabs_to_blanks(text, options.blank_replace, options.max_width))


@_like_original
def blanks2tabs(options: Options) -> None:
    """Separate the columns with tabs."""
    from cky_course.classic.spacing import blanks_to_tabs

    _rewrite(options, lambda text: blanks_to_tabs(text, options.tab_replace))


def _rewrite(options: Options, convert: Callable[[str], Iterable[str]]) -> None:
    texts = read_texts(options.inputs, SUFFIXES, options.encoding)
    _print((line for text, _ in texts for line in convert(text)), options.encoding)


@_like_original
def dot(options: Options) -> None:
    """Write each sentence as a graph in Graphviz's DOT language."""
    from cky_course.classic.dot import dependency_graph, in_ranges

    wanted, linear = in_ranges(options.range), options.shape == "l"
    trees = enumerate(read_conll(*options.inputs, encoding=options.encoding), 1)
    graphs = (dependency_graph(tree, linear, number) for number, tree in trees if wanted(number))
    _print((graph.source.rstrip("\n") for graph in graphs), options.encoding)


def from_trees(options: Options) -> None:
    """Convert Penn-style trees to CoNLL-X by head rules."""
    from cky_course.dependency.from_trees import to_dependencies
    from cky_course.formats.trees.head_rules import read_head_rules
    from cky_course.trees.heads import ENGLISH

    heads = read_head_rules(options.heads, options.encoding) if options.heads else ENGLISH
    trees = [to_dependencies(tree, heads) for tree in input_trees(options)]
    for number, tree in enumerate(trees, 1):
        if not tree:
            print(f"Tree {number} has no words, and is left out.", file=sys.stderr)
    sys.stdout.write(conll_text(filter(None, trees)))
