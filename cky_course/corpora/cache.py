"""Downloading corpora into the data folder, once, with their checksums verified."""

import hashlib
import os
from pathlib import Path

from platformdirs import user_cache_path

from cky_course.corpora.catalogue import BUNDLED, Download, corpus_name, downloads
from cky_course.files import InputError
from cky_course.progress import progress

TIMEOUT = (4, 30)  # seconds to connect, and to wait for more data


class MissingCorpus(InputError):
    """The corpus is not on this machine, and could not be downloaded."""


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
