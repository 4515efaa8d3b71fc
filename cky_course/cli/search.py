"""The `search` command."""

import re
import sys
from collections.abc import Iterator
from typing import Any

from cky_course.cli.arguments import Commands, Options, command
from cky_course.cli.trees import CONLL, EITHER_KIND, add_treebank, kind_of
from cky_course.files import read_texts
from cky_course.formats.dependencies.conll import SUFFIXES, scan_conll


def declare(commands: Commands) -> None:
    parser = command(commands, "search", search, needs_trees=True)
    parser.add_argument("pattern", metavar="PATTERN", help="such as 'VP < (NP $. NP)'")
    add_treebank(parser, "FILE")
    parser.add_argument("--count", action="store_true", help="print only the counts")
    # Argparse has no public way to say that -NONE- and -TMP are not options.
    parser._negative_number_matcher = re.compile("-[A-Z0-9]")


def search(options: Options) -> None:
    """Show and count the matches of a tgrep pattern, in trees or CoNLL files."""
    from cky_course.analysis.search import search_trees, tally

    search_trees(options.pattern, [])  # a bad pattern is refused before the files are read
    sentences = list(_sentences(options))
    matches = search_trees(options.pattern, [tree for _, tree in sentences])
    if not options.count:
        sys.stdout.writelines(f"{sentences[match.index][0]}: {match}\n" for match in matches)
        sys.stdout.flush()
    print(tally(matches, len(sentences)), file=sys.stdout if options.count else sys.stderr)


def _sentences(options: Options) -> Iterator[tuple[str, Any]]:
    """Each tree, after its file's name and its number there."""
    from cky_course.formats.trees.read import scan_trees

    for text, name in read_texts(options.inputs, EITHER_KIND, options.encoding):
        trees: Iterator[Any]
        if name.lower().endswith(SUFFIXES) or kind_of(text) == CONLL:
            trees = scan_conll(text, name, skip_bad=options.skip_bad)
        else:
            trees = scan_trees(text, name, options.untagged, options.skip_bad)
        for number, tree in enumerate(trees, 1):
            yield f"{name}:{number}", tree
