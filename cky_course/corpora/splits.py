"""Finding the files of a treebank, and which of them are for training and which for testing."""

import re
import zipfile
from collections.abc import Iterator
from pathlib import Path, PurePath

from cky_course.corpora.cache import (
    ALIASES,
    CORPORA,
    MissingCorpus,
    corpus_name,
    fetch,
    missing_files,
)
from cky_course.files import TREE_SUFFIXES, InputError, PathLike, decode, files_in

SPLIT_NAMES = {"train": "train", "dev": "dev", "test": "test", "devtest": "test"}
TOY_SPLITS = {"1": "train", "2": "train", "3": "train", "4": "test"}

File = Path | zipfile.Path


def treebank_texts(
    name: str, path: PathLike | None, encoding: str
) -> Iterator[tuple[str, str, str]]:
    """(split, file name, text) for each file of a treebank, in sorted order."""
    name = corpus_name(name)
    if not CORPORA[name].is_treebank:
        raise InputError(f"{name} is not a corpus of Penn-style trees")
    if path is None and name == "wsj-sample":
        files = _wsj_sample()
    else:
        folder = fetch(name) if path is None else _corpus_folder(name, Path(path))
        found = map(Path, files_in([folder], TREE_SUFFIXES))
        files = {file.relative_to(folder): file for file in found}
    splits = _splits(name, list(files))
    if not {"train", "test"} <= set(splits.values()):
        raise InputError(f"{path} is not laid out like {name}: it needs train/ and test/ folders")
    for place, file in files.items():
        if split := splits[place]:
            yield split, str(file), decode(file.read_bytes(), str(file), encoding)


def _corpus_folder(name: str, path: Path) -> Path:
    """The path may name the corpus itself, a data folder, or the assignment's `data/`."""
    if not path.is_dir():
        raise InputError(f"{path} is not a folder")
    spellings = [name, *(alias for alias in ALIASES if ALIASES[alias] == name)]
    candidates = (parent / spelling for parent in (path, path / "parser") for spelling in spellings)
    return next(filter(Path.is_dir, candidates), path)


def _splits(name: str, files: list[PurePath]) -> dict[PurePath, str | None]:
    names = {file: [*file.parts[:-1], file.stem] for file in files}
    named = {file: next(filter(None, map(SPLIT_NAMES.get, names[file])), None) for file in files}
    if any(named.values()):
        return named
    if name != "wsj-sample":
        return {file: TOY_SPLITS.get(file.stem) for file in files}
    sections = {file: "".join(re.findall(r"^wsj[-_](\d\d)", file.name.lower())) for file in files}
    # LING571 trains on sections 02-21. NLTK's sample has only 00 and 01.
    training = range(2, 22) if "02" in sections.values() else [1]
    by_section = {f"{n:02}": "train" for n in training} | {"00": "test", "22": "dev"}
    return {file: by_section.get(section) for file, section in sections.items()}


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
