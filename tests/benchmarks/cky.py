"""Exact CKY beside NLTK's ViterbiParser: `python -m tests.benchmarks.cky [FOLDER]`.

FOLDER holds NAME.grammar, NAME.lexicon and NAME-SET.sentences. Without it, a grammar is learned
from the bundled sample.
"""

import logging
import math
import sys
from pathlib import Path

from nltk import ViterbiParser

from cky_course import CKYParser, learn_grammar, load_grammar, load_treebank
from cky_course.cli.grammars import answer_lines
from cky_course.files import fields
from tests.benchmarks.timing import best_seconds


def sets_in(folder):
    for file in sorted(folder.glob("*.sentences"), reverse=True):
        name = file.stem.split("-")[0]
        grammar = load_grammar(folder / f"{name}.grammar", folder / f"{name}.lexicon")
        lines = file.read_text("utf-8").removesuffix("\n").split("\n")
        yield file.stem, grammar, [*map(fields, lines)]


def sample_set():
    sample = load_treebank("sample")
    grammar = learn_grammar(sample.train, mark_tags=False, lexicon_smoothing="none")
    yield "sample", grammar, [tree.leaves() for tree in sample.train]


def nltk_seconds(grammar, sentences):
    theirs, ours, found = ViterbiParser(grammar.to_nltk(), max_time=None), CKYParser(grammar), []
    seconds = best_seconds(lambda: found.extend([*theirs.parse(s)] for s in sentences), repeats=1)
    for words, trees in zip(sentences, found):
        assert math.isclose(math.log(trees[0].prob()), ours.best(words).logprob)
    return seconds


def report(name, grammar, sentences):
    parser = CKYParser(grammar)
    sentences = sentences * math.ceil(15_000 / sum(map(len, sentences)))  # to run for about 1 s

    def rate(function):
        return len(sentences) / best_seconds(function, repeats=5)

    one, two = (
        rate(lambda j=jobs: [*answer_lines(parser, sentences, 1, True, False, j)])
        for jobs in (1, 2)
    )
    library = rate(lambda: [parser.parse_one(words) for words in sentences])
    print(f"{name}: {one:,.0f} sentences/s as text, {two:,.0f} with two jobs ({two / one:.2f}x),")
    print(f"  {library:,.0f} as nltk.Tree", flush=True)


def main(folder=None):
    logging.disable()  # a few of the sentences have no parse
    for number, (name, grammar, sentences) in enumerate(
        sets_in(Path(folder)) if folder else sample_set()
    ):
        if number == 0:
            seconds = nltk_seconds(grammar, sentences[:10])
            print(f"NLTK: {seconds:.1f} s for the first 10 sentences of {name}")
        report(name, grammar, sentences)


if __name__ == "__main__":
    main(*sys.argv[1:])
