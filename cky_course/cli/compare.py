"""The `compare` command, for two parsers' trees or for two reports on them."""

from typing import Any

from cky_course.cli.arguments import (
    Commands,
    Options,
    add_encoding,
    add_untagged,
    at_least,
    command,
)
from cky_course.cli.trees import CONLL, EITHER_KIND, TREES, kind_of
from cky_course.files import InputError, display_name, read_texts
from cky_course.formats.dependencies.conll import scan_conll


def declare(commands: Commands) -> None:
    parser = command(commands, "compare", compare, needs_trees=True)
    parser.usage = "%(prog)s [options] GOLD A B\n       %(prog)s [options] REPORT REPORT"
    add = parser.add_argument
    add("files", nargs="+", metavar="FILE", help="trees, CoNLL or reports (- for standard input)")
    add("-n", type=at_least(1), default=10_000, help="shuffles (default: 10000)")
    add("-f", action="store_true", help="only sentences of at most 40 words")
    add("--f1", action="store_true", help="test F1 as well, as GOLD A B always does")
    add("--seed", type=at_least(0), default=0, help="(default: 0)")
    add("-p", "--conventions", metavar="NAME", help="as for `score` or `dep score`")
    about = "only trees of at most N tokens (default: all)"
    add("--max-length", type=at_least(1), metavar="N", help=about)
    add_untagged(parser)
    add_encoding(parser)
    add("--test-encoding", metavar="ENCODING", help="of A and B (default: that of GOLD)")


def compare(options: Options) -> None:
    """Test whether two parsers differ by more than chance, and in which kinds of error.

    Give the gold trees and both parsers' trees, as files or folders of brackets or of CoNLL.
    Or give two reports from `evalb` or `conll eval -b -q`, to test only their scores.
    """
    from cky_course.classic.compare import print_comparison

    if len(options.files) == 3:
        print(_compare_parses(options))
    elif len(options.files) != 2:
        raise InputError("give three files, GOLD A B, or two reports from evalb or conll eval -b")
    elif options.conventions or options.max_length or options.untagged or options.test_encoding:
        raise InputError("those options need three files: cky-course compare GOLD A B")
    else:
        print_comparison(
            options.files, options.encoding, options.n, options.seed, options.f, options.f1
        )


def _compare_parses(options: Options) -> object:
    from cky_course.analysis.compare import compare_parsers
    from cky_course.classic.compare import SHORT
    from cky_course.cli.dep_report import check_comparable
    from cky_course.evaluation.attachment import CONLL_X
    from cky_course.evaluation.conventions import conventions_for
    from cky_course.formats.trees.read import scan_trees

    gold, *parses = options.files
    texts = [[*read_texts([gold], EITHER_KIND, options.encoding)]]
    encoding = options.test_encoding or options.encoding
    try:
        texts += [[*read_texts([path], EITHER_KIND, encoding)] for path in parses]
    except InputError as error:
        raise InputError(str(error).replace("--encoding", "--test-encoding")) from None
    conventions = options.conventions
    trees: list[list[Any]]
    if _kind([named for each in texts for named in each]) == CONLL:
        trees = [[tree for named in each for tree in scan_conll(*named)] for each in texts]
        for test in trees[1:]:
            check_comparable(trees[0], test, conventions or CONLL_X)
    else:
        conventions = conventions_for(conventions or "course", options.encoding)
        untagged = options.untagged or conventions.tags_scored
        trees = [[x for named in each for x in scan_trees(*named, untagged)] for each in texts]
    names = display_name(parses[0]), display_name(parses[1])
    max_length = options.max_length or (SHORT if options.f else None)
    wanted, a, b = trees
    return compare_parsers(wanted, a, b, names, conventions, max_length, options.n, options.seed)


def _kind(texts: list[tuple[str, str]]) -> str:
    """What all the files hold. One that shows no kind is left for the reader to explain."""
    from cky_course.classic.compare import ENDINGS, GIVE_PARSES, refuse_totals

    names = {}
    for text, name in texts:
        refuse_totals(text, name)
        if any(heading in text and ending in text for heading, ending in ENDINGS.items()):
            raise InputError(f"{name} is a report. Give two reports alone. Or, {GIVE_PARSES}")
        if kind := kind_of(text):
            names[kind] = name
    if len(names) > 1:
        raise InputError(
            f"{names[TREES]} holds {TREES}, but {names[CONLL]} holds {CONLL}. "
            "All three must be of one kind: `cky-course conll from-trees` converts trees"
        )
    return next(iter(names), TREES)
