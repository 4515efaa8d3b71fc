"""Compile every kernel ahead of its first use: `python -m cky_course.warm_up`."""

from collections.abc import Callable

import numpy as np
from joblib import Parallel, delayed

import cky_course as cky
from cky_course.parallel import usable_cores
from cky_course.quick_start import import_nltk_quickly
from cky_course.trees.tree import words_of


def constituency_parsers() -> None:
    toy = cky.load_treebank("toy")
    words = words_of(toy.test[0])
    parser = cky.CKYParser(cky.learn_grammar(toy.train))
    parser.n_best(words, 2)
    parser.posteriors(words)


def dependency_parser() -> None:
    sentences = cky.load_dependencies("sample").test[:3]
    cky.train_dependency_parser(sentences, epochs=1).parse_one(sentences[0].words)
    for decode in (cky.eisner, cky.chu_liu_edmonds):
        decode([[0, 1, 1], [0, 0, 2], [0, 2, 0]])  # with a cycle to contract


def latent_and_span_parsers() -> None:
    from cky_course.neural.spans import best_spans

    toy = cky.load_treebank("toy")
    cky.train_latent_parser(toy.train, cycles=1, grammars=1).best(words_of(toy.test[0]))
    best_spans(np.zeros((3, 3)))


def public_names() -> None:
    """Python too compiles each module at its first import, and matplotlib lists the fonts."""
    for name in dir(cky):
        getattr(cky, name)


def integer_encoder() -> None:
    from cky_course.neural.parsers import has_extra

    if has_extra():
        from cky_course.neural.integers import has_fast_integers

        has_fast_integers()


KERNELS = constituency_parsers, dependency_parser, latent_and_span_parsers


def run(part: Callable[[], None]) -> None:
    import_nltk_quickly()
    part()


def warm_up() -> None:
    """For those who wait: in up to two processes, which leave their work in the cache on disk."""
    Parallel(min(2, usable_cores()))(delayed(run)(part) for part in KERNELS)


if __name__ == "__main__":  # on one core, since `lab` runs this while the student reads
    for part in public_names, *KERNELS, integer_encoder:
        part()
