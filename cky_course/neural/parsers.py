"""Training, saving and loading the neural parsers. PyTorch is imported only when they are used."""

from collections.abc import Iterable, Mapping
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from nltk import Tree

from cky_course.cky.base import length_problem
from cky_course.files import InputError, PathLike
from cky_course.formats.dependencies.adapters import as_training_trees
from cky_course.formats.tokenise import Sentence
from cky_course.formats.trees.adapters import each_tree, rooted
from cky_course.models import ModelFormat
from cky_course.trees.normalise import normalise
from cky_course.trees.tree import words_of

if TYPE_CHECKING:
    from cky_course.neural.arc_parser import ArcParser
    from cky_course.neural.encoder import Encoder
    from cky_course.neural.span_parser import SpanParser

ENGLISH = "distilbert/distilroberta-base"
ENGLISH_TO_TUNE = "FacebookAI/roberta-base"
SPAN_EPOCHS, ARC_EPOCHS = 10, 8
SPAN_TUNING_EPOCHS, ARC_TUNING_EPOCHS = 5, 2
# Format 2 adds the weights of a fine-tuned encoder.
SPANS = ModelFormat("cky-course neural parser", 2, "train --neural")
ARCS = ModelFormat("cky-course neural dependency parser", 2, "dep train --neural")
TUNED = "encoder."  # before the names of those weights


def train_neural_parser(
    trees: Iterable[Tree],
    encoder: PathLike | None = None,
    epochs: int | None = None,
    seed: int = 0,
    fine_tune: bool = False,
) -> "SpanParser":
    """`encoder` is a Hugging Face name or a folder. The same trees and seed give the same parser.

    `fine_tune` trains the encoder too, which takes many minutes, and by default takes a larger one.

    >>> train_neural_parser(load_treebank("toy").train).parse_one("the dog saw a bird").leaves()
    ['the', 'dog', 'saw', 'a', 'bird']
    """
    normalised = (normalise(rooted(tree)) for tree in each_tree(trees))
    usable = [tree for tree in normalised if not length_problem(words_of(tree))]
    _check(usable, epochs, seed)
    pretrained = load_encoder(encoder or (ENGLISH_TO_TUNE if fine_tune else ENGLISH))
    from cky_course.neural.span_parser import train

    epochs = epochs or (SPAN_TUNING_EPOCHS if fine_tune else SPAN_EPOCHS)
    return train(usable, pretrained, epochs, seed, fine_tune)


def train_neural_dependency_parser(
    trees: Iterable[Sentence],
    encoder: PathLike | None = None,
    epochs: int | None = None,
    seed: int = 0,
    fine_tune: bool = False,
) -> "ArcParser":
    """As `train_neural_parser`, for dependency trees.

    >>> parser = train_neural_dependency_parser(load_dependencies("sample").test)
    >>> parser.parse_one("The dog chased a cat.").heads
    (2, 3, 0, 5, 3, 3)
    """
    checked = as_training_trees(trees)
    usable = [tree for tree in checked if not length_problem(tree.words)]
    _check(usable, epochs, seed)
    pretrained = load_encoder(encoder or (ENGLISH_TO_TUNE if fine_tune else ENGLISH))
    from cky_course.neural.arc_parser import train

    epochs = epochs or (ARC_TUNING_EPOCHS if fine_tune else ARC_EPOCHS)
    return train(usable, pretrained, epochs, seed, fine_tune)


def _check(trees: list[Any], epochs: int | None, seed: int) -> None:
    if not trees:
        raise InputError("there are no trees to learn from")
    if (epochs is not None and epochs < 1) or seed < 0:
        raise InputError("give 1 or more epochs, and a seed from 0")


def has_extra() -> bool:
    return all(map(find_spec, ("torch", "transformers")))


def load_encoder(
    name: PathLike = ENGLISH, layers: Iterable[int] = (), tuned: Mapping[str, Any] = {}
) -> "Encoder":
    if not has_extra():
        raise InputError(
            "the neural parsers need PyTorch and transformers. To add them, run "
            '`python3 course.py neural` in the course\'s folder, or `pip install ".[neural]"`'
        )
    from cky_course.neural.encoder import Encoder

    return Encoder(str(name), list(layers), tuned=tuned)


def save_neural_parser(parser: "SpanParser | ArcParser", path: PathLike) -> None:
    """Write either kind as plain data. Of its encoder, it holds only what was fine-tuned.

    >>> save_neural_parser(train_neural_parser(load_treebank("toy").train), "toy.neural")
    >>> load_neural_parser("toy.neural")
    <SpanParser: ... labels, on distilbert/distilroberta-base>
    """
    encoder = {name: getattr(parser.encoder, name) for name in ("name", "layers", "fingerprint")}
    about: dict[str, Any] = {"encoder": encoder, "tags": parser.tags, "labels": parser.labels}
    about["root"] = getattr(parser, "root", "")
    arrays = {name: x.cpu().numpy() for name, x in parser.network.state_dict().items()}
    arrays |= {TUNED + name: weights for name, weights in parser.encoder.tuned.items()}
    (ARCS if hasattr(parser, "parse_all") else SPANS).save(path, about, arrays)


def load_neural_parser(path: PathLike, encoder: PathLike | None = None) -> "SpanParser | ArcParser":
    """Read either kind. `encoder` says where its encoder now is; any other one is refused.

    >>> load_neural_parser("missing.neural")
    Traceback (most recent call last):
    FileNotFoundError: ...
    """
    return read(path, ARCS if ARCS.holds(path) else SPANS, encoder)


def read(path: PathLike, kind: ModelFormat, place: PathLike | None) -> Any:
    name, layers, fingerprint, about, arrays = kind.load(path, _contents)
    tuned = {key.removeprefix(TUNED): arrays.pop(key) for key in [*arrays] if key.startswith(TUNED)}
    encoder = load_encoder(place or name, layers, tuned)
    if encoder.fingerprint != fingerprint:
        raise InputError(f"{path} was trained on {name}, and {encoder.name} has other weights")
    from cky_course.neural.arc_parser import ArcParser
    from cky_course.neural.span_parser import SpanParser

    try:
        parser_class: Any = ArcParser if kind is ARCS else SpanParser
        parser = parser_class(encoder, about["tags"], about["labels"])
        parser.network = parser.new_network().restore(arrays)
    except (KeyError, RuntimeError, TypeError, ValueError):
        raise InputError(f"{path} is damaged: its weights do not fit its labels") from None
    parser.root = str(about.get("root", ""))
    return parser


def _contents(about: dict[str, Any], arrays: dict[str, Any]) -> tuple[Any, ...]:
    del arrays["about"]
    name, layers, fingerprint = (about["encoder"][key] for key in ("name", "layers", "fingerprint"))
    if not 0 <= min(layers) <= max(layers) < 100:
        raise ValueError(layers)
    return str(name), [*map(int, layers)], fingerprint, about, arrays
