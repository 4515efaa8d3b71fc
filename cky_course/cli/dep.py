"""Commands for arc-eager parsing: `dep train`, `dep parse` and `dep oracle`."""

import sys
from itertools import islice
from pathlib import Path

from cky_course.cli.arguments import Commands, Options, add_inputs, at_least, command, subcommands
from cky_course.files import InputError, check_folder_of, display_name, files_in, read_text
from cky_course.progress import progress

BATCH = 2000  # sentences held as trees, which take many times the memory of their text


def declare(commands: Commands) -> None:
    group = subcommands(commands, "dep", "Train, run and study an arc-eager dependency parser.")

    parser = command(group, "train", train)
    parser.add_argument("model", metavar="MODEL", help="the file to write")
    add_inputs(parser, "TRAIN")
    parser.add_argument("--oracle", choices=["dynamic", "static"], default="dynamic")
    parser.add_argument("--epochs", type=at_least(1), metavar="N", help="default: 8")
    parser.add_argument("--seed", type=at_least(0), default=0, metavar="N")

    parser = command(group, "parse", parse)
    parser.add_argument("model", metavar="MODEL")
    add_inputs(parser, "FILE")
    parser.add_argument("--retag", action="store_true", help="use only the words of the input")

    parser = command(group, "oracle", oracle)
    add_inputs(parser, "GOLD")
    parser.add_argument("--rules", metavar="FILE", help="a rule_set.json (default: any arc)")
    parser.add_argument("--labelled", action="store_true", help="show labels in the actions")
    parser.add_argument("--all", action="store_true", help="show every failure")


def train(options: Options) -> None:
    """Train a tagger and a parser on CoNLL files."""
    from zipfile import is_zipfile

    from cky_course.dependency.conll import read_conll
    from cky_course.dependency.parser import save_dependency_parser
    from cky_course.dependency.training import EPOCHS, train_dependency_parser

    model = Path(options.model)
    if model.is_file() and model.stat().st_size and not is_zipfile(model):
        raise InputError(f"{model} is not a model, so it stays. The model's name comes first")
    check_folder_of(model)
    trees = read_conll(*options.inputs, encoding=options.encoding)
    parser = train_dependency_parser(trees, options.oracle, options.epochs or EPOCHS, options.seed)
    save_dependency_parser(parser, model)
    print(f"Trained on {len(trees):,} sentences, and wrote {model}", file=sys.stderr)


def parse(options: Options) -> None:
    """Parse CoNLL, or a sentence of tokens on each line, and print CoNLL."""
    from cky_course.cli.dep_inputs import scan_sentences
    from cky_course.dependency.conll import conll_text
    from cky_course.dependency.parser import load_dependency_parser

    parser = load_dependency_parser(options.model)
    found = (x for text, name in _texts(options, ".txt") for x in scan_sentences(text, name))
    sentences, parsed = iter(progress(found, "Parsing", "sentence")), []
    while batch := list(islice(sentences, BATCH)):
        parsed.append(conll_text(parser.parse_all(batch, options.retag)))
    sys.stdout.writelines(parsed)  # only now, so that bad input leaves no half of an output


def oracle(options: Options) -> None:
    """Rebuild gold trees with the static oracle, and explain each failure."""
    from cky_course.cli.dep_inputs import scan_gold, scan_rule_set
    from cky_course.dependency.diagnosis import oracle_report, replay

    rules = None
    if options.rules:
        rules = scan_rule_set(read_text(options.rules, options.encoding), options.rules)
    gold = [x for text, name in _texts(options) for x in scan_gold(text, name, options.labelled)]
    replays = [replay(*sentence, rules) for sentence in progress(gold, "Replaying", "sentence")]
    print(*oracle_report(replays, options.all), sep="\n")


def _texts(options: Options, *other_suffixes: str) -> list[tuple[str, str]]:
    from cky_course.dependency.conll import SUFFIXES

    paths = files_in(options.inputs, SUFFIXES + other_suffixes)
    return [(read_text(path, options.encoding), display_name(path)) for path in paths]
