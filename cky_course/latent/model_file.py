"""Saving a latent parser: the plain grammar's counts, and each latent grammar's weights."""

from typing import Any

import numpy as np

from cky_course.compiled import Array
from cky_course.files import PathLike
from cky_course.grammar.pcfg import Rule
from cky_course.latent.parser import LatentParser
from cky_course.latent.skeleton import Skeleton, latent_grammar
from cky_course.models import ModelFormat

FORMAT = ModelFormat("cky-course latent parser", 1, "train --latent")


def save_latent_parser(parser: LatentParser, path: PathLike) -> None:
    plain, grammars = parser.skeleton.grammar, [parser.guide, *parser.grammars]
    about = {
        "rules": [[*rule, count] for rule, count in plain.counts.items()],
        "words": plain.lexicon.counts,
        "sizes": [dict(zip(parser.skeleton.symbols, g.sizes.tolist())) for g in grammars],
    }
    FORMAT.save(path, about, {f"weights_{i}": g.weights for i, g in enumerate(grammars)})


def load_latent_parser(path: PathLike) -> LatentParser:
    return FORMAT.load(path, _parser)


def _parser(about: dict[str, Any], arrays: dict[str, Array]) -> LatentParser:
    rules = {Rule(parent, tuple(children)): count for parent, children, count in about["rules"]}
    skeleton, grammars = Skeleton(rules, about["words"]), []
    if len(about["sizes"]) < 2 or not skeleton.probabilities.min() > 0:
        raise ValueError(rules)
    for i, by_name in enumerate(about["sizes"]):
        sizes = np.array([*(by_name[symbol] for symbol in skeleton.symbols), 1], np.int64)
        grammars.append(g := latent_grammar(skeleton.rules, sizes, arrays[f"weights_{i}"]))
        if sizes.min() < 1 or g.weights.shape != (g.start[-1],):  # the kernels check no index
            raise ValueError(i)
    return LatentParser(skeleton, grammars[0], grammars[1:])
