"""Commands for nationality extraction: `relations prepare`, `extract` and `score`."""

import sys

from cky_course.cli.arguments import Commands, Options, add_encoding, command, subcommands
from cky_course.files import InputError, display_name, read_text, scan_json, write_text


def declare(commands: Commands) -> None:
    group = subcommands(commands, "relations", "Extract people's nationalities from sentences.")

    parser = command(group, "prepare", prepare)
    parser.add_argument("folder", metavar="DIR")
    parser.add_argument("--data", choices=["redocred", "sample"], default="redocred")

    parser = command(group, "extract", extract)
    parser.add_argument("train", metavar="TRAIN", help="such as sents_parsed_train.json")
    parser.add_argument("test", metavar="TEST", help="such as sents_parsed_test.json")
    parser.add_argument("-o", "--output", default="q3.csv", help="default: q3.csv; - for stdout")
    parser.add_argument("--countries", metavar="FILE", help="more countries, one to a line")
    add_encoding(parser)

    parser = command(group, "score", score)
    parser.add_argument("answer", metavar="CSV")
    parser.add_argument("gold", metavar="GOLD", help="a CSV file, or a training file in JSON")
    add_encoding(parser)


def prepare(options: Options) -> None:
    """Make training and test files in the assignment's format."""
    from cky_course.relations.data import prepare_relations

    prepare_relations(options.folder, options.data)
    print(f"Wrote four files to {options.folder}", file=sys.stderr)


def extract(options: Options) -> None:
    """Train on one file, and write the nationalities found in another."""
    from cky_course.relations.candidates import find_candidates
    from cky_course.relations.extractor import train_extractor
    from cky_course.relations.pairs import pairs_csv
    from cky_course.relations.sentences import read_sentences

    train, test = (read_sentences(path, options.encoding) for path in (options.train, options.test))
    names = read_text(options.countries, options.encoding).split("\n") if options.countries else []
    if test and not find_candidates(test):
        name = display_name(options.test)
        print(f"No sentence of {name} has both a PERSON and a GPE", file=sys.stderr)
    extractor = train_extractor(train, names)
    pairs = extractor.extract(test)
    write_text(options.output, pairs_csv(pairs))
    f1 = extractor.validation.score(extractor.settings.threshold).f1
    print(f"{extractor.settings} had F1 {f1:.1f} in cross-validation.", file=sys.stderr)
    print(f"Wrote {len(pairs):,} pairs to {options.output}", file=sys.stderr)


def score(options: Options) -> None:
    """Score a CSV file of pairs."""
    from cky_course.relations.candidates import true_pairs
    from cky_course.relations.pairs import scan_pairs, score_pairs
    from cky_course.relations.sentences import sentences_from

    found = scan_pairs(read_text(options.answer, options.encoding), display_name(options.answer))
    text, name = read_text(options.gold, options.encoding), display_name(options.gold)
    if text.lstrip().startswith(("[", "{")):
        gold = true_pairs(sentences_from(scan_json(text, name), name))
    else:
        gold = scan_pairs(text, name)
    if not gold:
        raise InputError(f"{name} has no nationalities to score against")
    result = score_pairs(gold, found)
    print(f"True positives: {result.true_positives}\nFalse positives: {result.false_positives}")
    print(f"False negatives: {result.false_negatives}")
    print(f"Precision: {result.precision:.2f}\nRecall: {result.recall:.2f}\nF1: {result.f1:.2f}")
