"""Parsers that are ready for English: the most accurate installed, trained once and then cached."""

import logging
import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from platformdirs import user_cache_path

from cky_course.cky.base import Parser
from cky_course.corpora.cache import MissingCorpus
from cky_course.corpora.dependencies import load_dependencies
from cky_course.corpora.treebank import load_treebank
from cky_course.dependency.parser import DependencyParser
from cky_course.dependency.training import train_dependency_parser
from cky_course.files import InputError
from cky_course.formats.dependencies.model import load_dependency_parser, save_dependency_parser
from cky_course.latent.parser import load_latent_parser, save_latent_parser
from cky_course.latent.training import train_latent_parser
from cky_course.neural.parsers import (
    ENGLISH,
    has_extra,
    load_neural_parser,
    save_neural_parser,
    train_neural_dependency_parser,
    train_neural_parser,
)

if TYPE_CHECKING:
    from cky_course.neural.arc_parser import ArcParser

log = logging.getLogger(__name__)
TITLES = {"masc": "MASC", "ewt": "EWT", "sample": "the bundled sample"}


class Kind(NamedTuple):
    name: str
    wait: str  # for training on the real corpus, on one core
    load_corpus: Callable[[str], Any]
    train: Callable[[Any], Any]
    save: Callable[[Any, Path], None] = save_neural_parser
    load: Callable[[Path], Any] = load_neural_parser

    def path(self, corpus: str) -> Path:
        """Named after the corpus and the kind, so that no parser passes for a better one."""
        folder = os.environ.get("CKY_COURSE_MODELS") or user_cache_path("cky-course") / "models"
        return Path(folder, f"{corpus}.{self.name.replace(' ', '-')}").expanduser()


SPANS = Kind("neural", "about three minutes", load_treebank, train_neural_parser)
ARCS = Kind(
    "neural dependency", "about ten minutes", load_dependencies, train_neural_dependency_parser
)
LATENT = Kind(
    "latent",
    "about two minutes",
    load_treebank,
    train_latent_parser,
    save_latent_parser,
    load_latent_parser,
)
ARC_EAGER = Kind(
    "arc-eager",
    "about half a minute",
    load_dependencies,
    train_dependency_parser,
    save_dependency_parser,
    load_dependency_parser,
)


def english_parser() -> Parser:
    """The neural parser if it is installed, or else the latent one, trained on MASC.

    The first call takes minutes. If MASC cannot be had, the parser learns from the sample.

    >>> trees = english_parser().parse_text("It rained. We stayed in.")  # doctest: +SKIP
    """
    return _ready("masc", SPANS, LATENT)


def english_dependency_parser() -> "ArcParser | DependencyParser":
    """As `english_parser`: the neural dependency parser, or else the arc-eager one, from EWT.

    >>> trees = english_dependency_parser().parse_text("It rained. We stayed in.")  # doctest: +SKIP
    """
    return _ready("ewt", ARCS, ARC_EAGER)


def _ready(corpus: str, neural: Kind, plain: Kind) -> Any:
    best = neural if _has_encoder() else plain
    try:
        return _cached(best, corpus) or _trained(best, corpus)
    except MissingCorpus as error:
        log.warning("%s could not be downloaded: %s.", TITLES[corpus], error.cause)
    # The sample is so small that any parser from the real corpus is to be preferred.
    return _cached(plain, corpus) or _cached(best, "sample") or _trained(best, "sample")


def _has_encoder() -> bool:
    if not has_extra():
        return False
    from cky_course.neural.pretrained import folder_of

    try:
        folder_of(ENGLISH)
    except InputError as error:
        log.warning("The neural parser cannot be used, as %s", error)
        return False
    return True


def _cached(kind: Kind, corpus: str) -> Any:
    """The parser, or None. The corpus is not read, and need no longer be there."""
    try:
        parser = kind.load(kind.path(corpus))
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (InputError, OSError) as error:
        log.warning("The cached parser cannot be used: %s.", error)
        return None
    log.warning("Using the %s parser, trained on %s.", kind.name, TITLES[corpus])
    return parser


def _trained(kind: Kind, corpus: str) -> Any:
    trees, path = kind.load_corpus(corpus).train, kind.path(corpus)
    wait = "under a minute" if corpus == "sample" else kind.wait
    log.warning("Training the %s parser on %s, just once: %s.", kind.name, TITLES[corpus], wait)
    parser = kind.train(trees)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        kind.save(parser, path)
    except (InputError, OSError) as error:
        log.warning("It cannot be kept (%s). Set CKY_COURSE_MODELS to a writable folder.", error)
    return parser
