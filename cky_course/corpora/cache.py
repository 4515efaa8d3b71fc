"""The named corpora: whose they are, and downloading each once, with its checksums verified."""

import hashlib
import os
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_cache_path

from cky_course.files import InputError
from cky_course.progress import progress

TIMEOUT = (4, 30)  # seconds to connect, and to wait for more data
SAMPLE = Path(__file__).with_name("sample")
BUNDLED = {"sample": SAMPLE, "toy": SAMPLE / "toy"}
ALIASES = {"miniTest": "mini-test"}  # the CMP462 assignment's name


class Corpus(NamedTuple):
    content: str
    credit: str
    is_treebank: bool = True


CORPORA = {
    "sample": Corpus("Penn-style trees, dependencies and relations", "ours; model-labelled"),
    "toy": Corpus("Ten tiny trees", "ours; model-labelled"),
    "masc": Corpus("Penn-style trees, mixed genres", "American National Corpus; CC BY 3.0"),
    "mini-test": Corpus("CMP462's toy treebank", "Manning and Jurafsky; no licence stated"),
    "wsj-sample": Corpus("NLTK's Penn Treebank sample", "(C) LDC 1995; non-commercial use only"),
    "craft": Corpus("Penn-style trees, biomedical", "University of Colorado; CC BY 3.0"),
    "ewt": Corpus("UD English Web Treebank", "Stanford and UD contributors; CC BY-SA 4.0", False),
    "redocred": Corpus("Wikipedia passages with relations", "Tan et al. 2022; MIT", False),
    "atis": Corpus("A large CFG with test sentences", "Heidorn and Ringger; non-commercial", False),
}


class Download(NamedTuple):
    path: str  # below the data folder
    sha256: str
    url: str


class MissingCorpus(InputError):
    """The corpus is not on this machine, and could not be downloaded."""


def corpus_name(name: str) -> str:
    """The catalogue's spelling of a name."""
    name = ALIASES.get(name, name)
    if name not in CORPORA:
        raise InputError(f"there is no corpus called {name!r}; choose from {', '.join(CORPORA)}")
    return name


def downloads(name: str) -> list[Download]:
    lines = Path(__file__).with_name("registry.txt").read_text("utf-8").splitlines()
    return [Download(*line.split()) for line in lines if line.startswith(f"{name}/")]


def data_folder() -> Path:
    return Path(os.environ.get("CKY_COURSE_DATA") or user_cache_path("cky-course")).expanduser()


def missing_files(name: str) -> list[Download]:
    """The files of a corpus that are absent or damaged."""
    return [file for file in downloads(name) if _checksum(data_folder() / file.path) != file.sha256]


def fetch(name: str) -> Path:
    """The folder of a corpus, after downloading whatever it lacks."""
    name = corpus_name(name)
    if missing := missing_files(name):
        try:
            _download(name, missing)
        except (OSError, ValueError) as error:
            raise MissingCorpus(
                f"the corpus {name} is missing or incomplete in {data_folder()}, and "
                f"{_cause(error)}. Run `cky-course data fetch {name}` once that is put right, or "
                "point CKY_COURSE_DATA at a copy. The corpus `sample` needs no download."
            ) from None
    return BUNDLED.get(name, data_folder() / name)


def _download(name: str, files: list[Download]) -> None:
    if os.environ.get("CKY_COURSE_OFFLINE"):
        raise InputError("CKY_COURSE_OFFLINE forbids downloads")
    import pooch

    pooch.get_logger().setLevel("ERROR")  # one progress bar, not a line for each file
    mirror = os.environ.get("CKY_COURSE_MIRROR", "").rstrip("/")
    for file in progress(files, f"Downloading {name}", "file"):
        target = data_folder() / file.path
        target.parent.mkdir(parents=True, exist_ok=True)
        url = f"{mirror}/{file.path}" if mirror else file.url
        downloader = pooch.HTTPDownloader(timeout=TIMEOUT)
        pooch.retrieve(url, file.sha256, target.name, target.parent, downloader=downloader)
        target.chmod(0o644)  # pooch leaves it private, but a class may share the folder


def _cause(error: Exception) -> str:
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, OSError) and error.filename:
        return f"that folder cannot be written to ({error.strerror})"
    if response := getattr(getattr(error, "response", None), "status_code", None):
        return f"the server answered with status {response}"
    if isinstance(error, OSError):
        return "the download failed or broke off (is there a network?)"
    return "a downloaded file had the wrong checksum"


def _checksum(path: Path) -> str | None:
    return hashlib.sha256(path.read_bytes()).hexdigest() if path.is_file() else None
