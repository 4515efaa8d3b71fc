"""The neural parsers: `python -m tests.benchmarks.neural masc|wsj-sample|ewt|latin`.

It trains with the default settings on one core, and scores every test sentence. Times are CPU time.
With supar installed, a constituency treebank is also parsed by its CRF parser on the same encoder.
"""

import argparse
import resource
import tempfile
import time
from importlib.util import find_spec
from pathlib import Path

import torch

import cky_course as cky
from cky_course.neural.encoder import Encoder


def timed(function, *arguments):
    start = time.process_time()
    return function(*arguments), time.process_time() - start


def trained(train, trees, options):
    parser, seconds = timed(lambda: train(trees, **options))
    gigabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    print(f"Training on {len(trees):,} trees: {seconds:.0f} s, {gigabytes:.2f} GB", flush=True)
    return parser


def constituents(name, options):
    treebank = cky.load_treebank(name)
    parser = trained(cky.train_neural_parser, treebank.train, options)
    sentences = [tree.leaves() for tree in treebank.test]
    encoder = parser.encoder
    parser.best(sentences[0])
    for numbers in "integers", "floats":
        parses, seconds = timed(parser.best_of_each, sentences)
        f1 = cky.parseval(treebank.test, [parse.tree for parse in parses], None, "collins").f1
        print(f"With {numbers}: F1 {f1:.2f}, {len(sentences) / seconds:.0f} a second", flush=True)
        parser.encoder = Encoder(encoder.name, encoder.layers, False, encoder.tuned)
    if find_spec("supar"):
        print(f"supar: {supar_speed(treebank, sentences, encoder.name):.0f} a second")


def supar_speed(treebank, sentences, encoder):
    """Its speed does not depend on its weights, so it is not trained."""
    from supar import CRFConstituencyParser

    with tempfile.TemporaryDirectory() as folder:
        (train := Path(folder, "train.mrg")).write_text(
            "\n".join(map(cky.one_line, treebank.train))
        )
        options = {"encoder": "bert", "bert": encoder, "feat": [], "build": True}
        peer = CRFConstituencyParser.build(f"{folder}/model", train=str(train), **options)
        _, seconds = timed(
            lambda: peer.predict(sentences, batch_size=500, buckets=32, verbose=False)
        )
    return len(sentences) / seconds


def crossing(tree):
    """The arcs that another arc crosses."""
    ends = {(head, word): sorted((head, word)) for head, word, _ in tree.arcs}
    return {
        arc
        for arc, (a, b) in ends.items()
        if any(a < c < b < d or c < a < d < b for c, d in ends.values())
    }


def dependencies(name, options):
    treebank = cky.load_dependencies(name)
    parser = trained(cky.train_neural_dependency_parser, treebank.train, options)
    gold, hard = treebank.test, [crossing(tree) for tree in treebank.test]
    for parser.decoder in cky.chu_liu_edmonds, cky.eisner:
        parses, seconds = timed(parser.parse_all, gold, True)
        score = cky.attachment_scores(gold, parses, punctuation=True)
        found = sum(
            p.heads[word - 1] == head for p, arcs in zip(parses, hard) for head, word in arcs
        )
        print(
            f"{parser.decoder.__name__}: LAS {score.las:.2f}, UAS {score.uas:.2f}, {found} of "
            f"{sum(map(len, hard))} crossing arcs, {len(gold) / seconds:.0f} a second"
        )


if __name__ == "__main__":
    torch.set_num_threads(1)
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("name")
    arguments.add_argument("--encoder")
    arguments.add_argument("--fine-tune", action="store_true")
    arguments.add_argument("--seed", type=int, default=0)
    options = vars(arguments.parse_args())
    name = options.pop("name")
    (dependencies if name in ("ewt", "latin") else constituents)(name, options)
