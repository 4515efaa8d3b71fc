"""Commands for dependency parsing: `dep train`, `dep parse`, `dep score` and `dep oracle`."""

import sys
from itertools import count, islice
from pathlib import Path
from typing import Any

import cky_course
from cky_course.cli.arguments import (
    ABOUT_ENCODER,
    ABOUT_FINE_TUNING,
    Commands,
    Options,
    add_inputs,
    at_least,
    command,
    subcommands,
)
from cky_course.cli.plain_text import add_tokenising, is_running_text
from cky_course.files import STDIN, InputError, check_folder_of, read_text, read_texts
from cky_course.formats.dependencies.conll import SUFFIXES, conll_text, read_conll
from cky_course.progress import progress

BATCH = 2000  # sentences held as trees, which take many times the memory of their text


def declare(commands: Commands) -> None:
    group = subcommands(commands, "dep", "Train, run and study a dependency parser.")

    parser = command(group, "train", train)
    parser.add_argument("model", metavar="MODEL", help="the file to write")
    add_inputs(parser, "TRAIN")
    kinds = parser.add_mutually_exclusive_group()
    kinds.add_argument("--oracle", choices=["dynamic", "static"], help="default: dynamic")
    kinds.add_argument("--neural", action="store_true", help="in place of the arc-eager parser")
    parser.add_argument("--encoder", metavar="NAME", help=f"for --neural: {ABOUT_ENCODER}")
    parser.add_argument("--fine-tune", action="store_const", const=True, help=ABOUT_FINE_TUNING)
    about = "default: 8, or 2 with --fine-tune"
    parser.add_argument("--epochs", type=at_least(1), metavar="N", help=about)
    parser.add_argument("--seed", type=at_least(0), default=0, metavar="N")

    parser = command(group, "parse", parse, needs_trees=True)
    parser.add_argument("model", nargs="?", metavar="MODEL", help="left out with --english")
    add_inputs(parser, "FILE")
    parser.add_argument("--retag", action="store_true", help="use only the words of the input")
    about = "for a neural model (default: chu-liu-edmonds, whose arcs may cross)"
    parser.add_argument("--decoder", choices=["chu-liu-edmonds", "eisner"], help=about)
    about = "where a neural model's encoder is, if it has moved"
    parser.add_argument("--encoder", metavar="DIR", help=about)
    add_tokenising(parser)

    add = command(group, "score", score).add_argument
    add("gold", metavar="GOLD", help="the right trees")
    add("test", metavar="TEST", help="the parses (- for standard input)")
    about = "the shared task whose rules to follow (default: conll-x)"
    add("-p", "--conventions", choices=["conll-x", "conll-2018"], default="conll-x", help=about)
    add("--punctuation", action="store_true", help="score it too, as conll-2018 always does")
    add("--by-label", action="store_true", help="add a row for each label")
    add("--encoding", default="utf-8", help="of GOLD (default: utf-8)")
    about = "of TEST (default: utf-8, which `dep parse` writes)"
    add("--test-encoding", default="utf-8", metavar="ENCODING", help=about)

    parser = command(group, "oracle", oracle)
    add_inputs(parser, "GOLD")
    parser.add_argument("--rules", metavar="FILE", help="a rule_set.json (default: any arc)")
    parser.add_argument("--labelled", action="store_true", help="show labels in the actions")
    parser.add_argument("--all", action="store_true", help="show every failure")


def train(options: Options) -> None:
    """Train a tagger and a parser on CoNLL files."""
    from zipfile import is_zipfile

    if (options.encoder or options.fine_tune) and not options.neural:
        raise InputError("--encoder and --fine-tune go with --neural")
    model = Path(options.model)
    if model.is_file() and model.stat().st_size and not is_zipfile(model):
        raise InputError(f"{model} is not a model, so it stays. The model's name comes first")
    check_folder_of(model)
    trees = read_conll(*options.inputs, encoding=options.encoding)
    names = "oracle", "encoder", "epochs", "seed", "fine_tune"
    choices = {name: value for name in names if (value := getattr(options, name)) is not None}
    if options.neural:
        neural = cky_course.train_neural_dependency_parser(trees, **choices)
        cky_course.save_neural_parser(neural, model)
    else:
        parser = cky_course.train_dependency_parser(trees, **choices)
        cky_course.save_dependency_parser(parser, model)
    print(f"Trained on {len(trees):,} sentences, and wrote {model}", file=sys.stderr)


def parse(options: Options) -> None:
    """Parse CoNLL, or a sentence of tokens on each line, and print CoNLL."""
    from cky_course.cli.dep_inputs import PlainSentence, scan_sentences, with_text

    if options.english and options.model:  # the first file was taken for a model
        others = [] if options.inputs == [STDIN] else options.inputs
        options.inputs = [options.model, *others]
    files = read_texts(options.inputs, (*SUFFIXES, ".txt"), options.encoding)
    if options.english:  # the files first, so that a missing one does not wait for training
        texts, parser = list(files), _parser(options)
    else:
        parser, texts = _parser(options), list(files)
    how = options.tokenise, is_running_text(options)
    found = (x for text in texts for x in scan_sentences(*text, *how))
    sentences, parsed = iter(progress(found, "Parsing", "sentence")), []
    numbers, is_universal = count(1), parser.is_universal
    while batch := list(islice(sentences, BATCH)):
        trees = parser.parse_all(batch, options.retag)
        for i, sentence in enumerate(batch):
            if is_universal and isinstance(sentence, PlainSentence):
                trees[i] = with_text(trees[i], sentence.text, next(numbers))
        parsed.append(conll_text(trees))
    sys.stdout.writelines(parsed)  # only now, so that bad input leaves no half of an output


def _parser(options: Options) -> Any:
    from cky_course.neural.parsers import ARCS, read

    if options.english:
        if options.decoder or options.encoder:
            raise InputError("--english takes no --decoder or --encoder")
        return cky_course.english_dependency_parser()
    if not options.model:
        raise InputError("name a MODEL, or give --english")
    if not ARCS.holds(options.model):
        if options.decoder or options.encoder:
            raise InputError("--decoder and --encoder are only for a neural model")
        return cky_course.load_dependency_parser(options.model)
    parser = read(options.model, ARCS, options.encoder)
    if options.decoder == "eisner":
        parser.decoder = cky_course.eisner
    return parser


def score(options: Options) -> None:
    """Print attachment scores for files or folders of CoNLL, whatever their tags."""
    from cky_course.cli.dep_report import check_comparable, summary
    from cky_course.evaluation.attachment import attachment_scores

    gold = read_conll(options.gold, encoding=options.encoding)
    try:
        test = read_conll(options.test, encoding=options.test_encoding)
    except InputError as error:
        raise InputError(str(error).replace("--encoding", "--test-encoding")) from None
    check_comparable(gold, test, options.conventions)
    result = attachment_scores(gold, test, options.punctuation, options.conventions)
    print(summary(result, options.by_label))


def oracle(options: Options) -> None:
    """Rebuild gold trees with the static oracle, and explain each failure."""
    from cky_course.cli.dep_inputs import scan_gold, scan_rule_set
    from cky_course.dependency.diagnosis import replay
    from cky_course.formats.dependencies.oracle_report import oracle_report

    rules = None
    if options.rules:
        rules = scan_rule_set(read_text(options.rules, options.encoding), options.rules)
    texts = read_texts(options.inputs, SUFFIXES, options.encoding)
    gold = [x for text, name in texts for x in scan_gold(text, name, options.labelled)]
    replays = [replay(*sentence, rules) for sentence in progress(gold, "Replaying", "sentence")]
    print(*oracle_report(replays, options.all), sep="\n")
