"""Finding the files of a treebank, and which of them are for training and which for testing."""

import hashlib
import logging
import re
import zipfile
from pathlib import Path, PurePath
from typing import NamedTuple

from cky_course.corpora.cache import (
    ALIASES,
    CORPORA,
    MissingCorpus,
    corpus_name,
    downloads,
    fetch,
    missing_files,
)
from cky_course.files import InputError, PathLike, decode, files_in

SPLIT_NAMES = {
    **dict.fromkeys(["train", "training"], "train"),
    **dict.fromkeys(["dev", "devel", "development", "val", "valid", "validation"], "dev"),
    **dict.fromkeys(["test", "testing", "devtest"], "test"),
}
TOY_SPLITS = {"1": "train", "2": "train", "3": "train", "4": "test"}

log = logging.getLogger(__name__)
File = Path | zipfile.Path
Splits = dict[PurePath, str | None]  # for each file, by its place in the folder


class Part(NamedTuple):
    """One file of a treebank."""

    split: str
    source: str
    text: str


def treebank_texts(
    name: str | None, path: PathLike | None, suffixes: tuple[str, ...], encoding: str
) -> tuple[str, list[Part]]:
    """What to call a treebank, and its files with those suffixes in sorted order."""
    name = corpus_name(name) if name else ""
    if path is not None:
        return _own_texts(name, own_folder(name, path), suffixes, encoding)
    if not name:
        raise InputError("name a corpus, or a folder of your own with --path, or path= in Python")
    offered = [other for other in CORPORA if holds(other, None, suffixes)]
    if name not in offered:
        raise InputError(f"{name} is not that kind of treebank; choose from {', '.join(offered)}")
    files = _wsj_sample() if name == "wsj-sample" else _files(fetch(name), suffixes)
    return name, [*_read(files, _splits([*files]), encoding).values()]


def holds(name: str | None, path: PathLike | None, suffixes: tuple[str, ...]) -> bool:
    """Whether a treebank has files with those suffixes. Nothing is downloaded."""
    if path is None:
        return bool(name and {*CORPORA[corpus_name(name)].suffixes} & {*suffixes})
    folder = own_folder(name, path)
    return any(file.suffix.lower() in suffixes for file in [folder, *folder.rglob("*")])


def _own_texts(
    name: str, folder: Path, suffixes: tuple[str, ...], encoding: str
) -> tuple[str, list[Part]]:
    files = _files(folder, suffixes)
    splits = _splits([*files])
    if others := [place for place, split in splits.items() if not split]:
        which = f"{len(others):,} of the {len(files):,} files, such as {others[0]}"
        if "train" in splits.values():
            log.warning("Left out, as they belong to no part: %s.", which)
        else:
            if len(others) < len(files):
                log.warning("Used for training, as they belong to no other part: %s.", which)
            splits |= dict.fromkeys(others, "train")
    parts = _read(files, splits, encoding)
    own_name = folder.resolve().name
    if _is_copy(name or own_name, parts):
        return name or own_name, [*parts.values()]
    # Results and marks go by a corpus's name, so other data must never bear it.
    return f"your own {own_name}" if own_name in CORPORA else own_name, [*parts.values()]


def _is_copy(name: str, parts: dict[PurePath, Part]) -> bool:
    """Whether these are the texts of a named corpus, whichever line ends they were saved with."""
    checksums = {
        f"{name}/{place.as_posix()}": hashlib.sha256(part.text.encode()).hexdigest()
        for place, part in parts.items()
    }
    return checksums == {file.path: file.sha256 for file in downloads(name)}


def _files(path: Path, suffixes: tuple[str, ...]) -> dict[PurePath, File]:
    folder = path if path.is_dir() else path.parent
    return {file.relative_to(folder): file for file in map(Path, files_in([path], suffixes))}


def _read(files: dict[PurePath, File], splits: Splits, encoding: str) -> dict[PurePath, Part]:
    return {
        place: Part(split, str(file), decode(file.read_bytes(), str(file), encoding))
        for place, file in files.items()
        if (split := splits[place])
    }


def own_folder(name: str | None, path: PathLike) -> Path:
    """With a corpus's name, the path may also be a data folder, or the assignment's `data/`."""
    path = Path(path).expanduser()
    if not path.exists():
        raise InputError(f"{path} is not a folder or a file")
    if not name:
        return path
    name = corpus_name(name)
    spellings = [name, *(alias for alias in ALIASES if ALIASES[alias] == name)]
    candidates = (parent / spelling for parent in (path, path / "parser") for spelling in spellings)
    return next(filter(Path.is_dir, candidates), path)


def _splits(files: list[PurePath]) -> Splits:
    named = {file: _named_split(file) for file in files}
    if any(named.values()):
        return named
    if sorted(file.stem for file in files) == [*TOY_SPLITS]:
        return {file: TOY_SPLITS[file.stem] for file in files}
    sections = {file: "".join(re.findall(r"^wsj[-_](\d\d)", file.name.lower())) for file in files}
    # LING571 trains on sections 02-21. NLTK's sample has only 00 and 01.
    training = range(2, 22) if "02" in sections.values() else [1]
    by_section = {f"{n:02}": "train" for n in training} | {"00": "test", "22": "dev"}
    return {file: by_section.get(section) for file, section in sections.items()}


def _named_split(file: PurePath) -> str | None:
    """By a folder's name, or else by a word of the file's, as in es_gsd-ud-train.conllu."""
    names = [*file.parts[:-1], *reversed(re.split(r"[\W\d_]+", file.stem))]
    return next(filter(None, (SPLIT_NAMES.get(name.lower()) for name in names)), None)


def _wsj_sample() -> dict[PurePath, File]:
    folder = _in_nltk_data() if missing_files("wsj-sample") else None
    folder = folder or zipfile.Path(fetch("wsj-sample") / "treebank.zip", "treebank/combined/")
    files = sorted((file for file in folder.iterdir() if file.name.endswith(".mrg")), key=str)
    if not files:
        raise MissingCorpus(f"{folder} holds no trees. Run `cky-course data fetch wsj-sample`.")
    return {PurePath(file.name): file for file in files}


def _in_nltk_data() -> File | None:
    import nltk

    for corpora in (Path(root, "corpora") for root in nltk.data.path):
        if (corpora / "treebank" / "combined").is_dir():
            return corpora / "treebank" / "combined"
        if (corpora / "treebank.zip").is_file():
            return zipfile.Path(corpora / "treebank.zip", "treebank/combined/")
    return None
