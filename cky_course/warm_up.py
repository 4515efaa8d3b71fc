"""Compile every kernel ahead of its first use: `python -m cky_course.warm_up`."""

from joblib import Parallel, delayed

import cky_course as cky
from cky_course.trees.node import Node, words_of


def constituency_parsers() -> None:
    toy = cky.load_treebank("toy", make=Node)
    words = words_of(toy.test[0])
    parser = cky.CKYParser(cky.learn_grammar(toy.train))
    parser.n_best(words, 2, Node)
    parser.posteriors(words)


def dependency_parser() -> None:
    sentences = cky.load_dependencies("sample").test[:3]
    cky.train_dependency_parser(sentences, epochs=1).parse_one(sentences[0].words)


def latent_parser() -> None:
    toy = cky.load_treebank("toy", make=Node)
    cky.train_latent_parser(toy.train, cycles=1, grammars=1).best(words_of(toy.test[0]), Node)


def warm_up() -> None:
    """In two processes, which leave their work in the cache on disk."""
    parts = constituency_parsers, dependency_parser, latent_parser
    Parallel(2)(delayed(part)() for part in parts)


if __name__ == "__main__":
    warm_up()
