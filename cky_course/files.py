"""Reading and writing text files, and the error that bad input raises."""

import json
import os
import re
import stat
import sys
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

PathLike = str | os.PathLike[str]
STDIN = "-"
TREE_SUFFIXES = (".mrg", ".tree", ".trees", ".ptb", ".penn", ".parse", ".psd")
_FORMULA = re.compile(r"[\s']*[=+@-]")  # with apostrophes, so that `unguarded` keeps a text's own


class InputError(ValueError):
    """Input that cannot be used. The message is written for the user, and says why.

    >>> trees_from_string("(S (N cats)")
    Traceback (most recent call last):
    cky_course.files.InputError: the text, line 1: the tree that starts here lacks a closing bracket
    """


def display_name(path: PathLike) -> str:
    return "standard input" if path == STDIN else str(path)


def decode(data: bytes, source: str, encoding: str = "utf-8") -> str:
    """Text without byte-order marks (`cat` leaves them mid-file), and with plain newlines."""
    try:
        text = data.decode(encoding)
    except LookupError:
        raise InputError(f"there is no text encoding called {encoding!r}") from None
    except UnicodeError as error:
        raise InputError(
            f"{source} is not {encoding} text ({error}). "
            "Name its encoding with --encoding, or encoding= in Python."
        ) from None
    if "\0" in text:  # UTF-16 with no byte-order mark passes for UTF-8
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InputError(f"{source}, line {line}: a NUL byte. If it is UTF-16, give --encoding")
    text = text.replace("\ufeff", "")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def read_text(path: PathLike, encoding: str = "utf-8") -> str:
    """The text of a file, or of standard input for "-"."""
    if path == STDIN and sys.stdin is None:
        raise InputError("standard input is closed: name a file")
    data = sys.stdin.buffer.read() if path == STDIN else Path(path).read_bytes()
    return decode(data, display_name(path), encoding)


def lines_of(text: str) -> list[str]:
    """Unlike `splitlines`, this leaves Unicode's other line separators inside their words."""
    return text.removesuffix("\n").split("\n") if text else []


def fields(line: str) -> list[str]:
    """Only ASCII white space separates: some treebanks have thin or no-break spaces in words."""
    return line.split() if line.isascii() else re.findall(r"\S+", line, re.ASCII)


def guarded(cell: str) -> str:
    """An apostrophe stops a spreadsheet from running a cell as a formula. A lone sign is none."""
    return f"'{cell}" if len(cell) > 1 and _FORMULA.match(cell) else cell


def unguarded(cell: str) -> str:
    return cell.removeprefix("'") if _FORMULA.match(cell) else cell


def files_in(paths: Iterable[PathLike], suffixes: tuple[str, ...]) -> Iterator[PathLike]:
    """Each path, with a folder replaced by its files that have those suffixes, in sorted order."""
    for path in paths:
        if path == STDIN or not Path(path).is_dir():
            yield path
            continue
        found = [
            file
            for file in sorted(Path(path).rglob("*"), key=Path.as_posix)
            if file.suffix.lower() in suffixes
            and not file.is_dir()
            # Hidden copies, such as Jupyter's checkpoints, would be counted twice.
            and not any(part.startswith(".") for part in file.relative_to(path).parts)
        ]
        if not found:
            raise InputError(f"{path} holds no {', '.join(suffixes)} files")
        yield from found


def read_texts(
    paths: Iterable[PathLike], suffixes: tuple[str, ...], encoding: str
) -> Iterator[tuple[str, str]]:
    """The text of each of `files_in` those paths, with its name for messages."""
    return ((read_text(file, encoding), display_name(file)) for file in files_in(paths, suffixes))


def scan_json(text: str, source: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(f"{source}, line {error.lineno}: bad JSON ({error.msg})") from None
    except ValueError:
        raise InputError(f"{source} has a number with too many digits") from None
    except RecursionError:
        raise InputError(f"{source} is nested too deeply") from None


def read_json(path: PathLike, encoding: str = "utf-8") -> Any:
    return scan_json(read_text(path, encoding), display_name(path))


def check_folder_of(path: PathLike) -> None:
    """Refuse an output file now, not after the minutes of work that would fill it."""
    folder = Path(path).parent
    if path != STDIN and not Path(path).exists() and not os.access(folder, os.W_OK):
        raise InputError(f"there is no folder {folder} that can be written to")


def write_text(path: PathLike, text: str) -> None:
    """Write the whole file or leave the old one as it was. "-" is standard output."""
    write_texts({path: text})


def write_texts(texts: Mapping[PathLike, str | bytes]) -> None:
    """Write files that belong together: none is replaced until all have been drafted."""
    drafts = {}
    try:
        for path, text in texts.items():
            target = Path(path)
            # JSON can spell half of a surrogate pair, which UTF-8 cannot.
            data = text.encode(errors="replace") if isinstance(text, str) else text
            if path == STDIN:
                sys.stdout.flush()
                sys.stdout.buffer.write(data)
            elif target.parent.as_posix() in ("/dev", "/dev/fd") or target.is_fifo():
                with target.open("ab") as stream:  # a device or a pipe cannot be replaced
                    stream.write(data)
            elif target.is_dir():
                raise InputError(f"{path} is a folder")
            else:
                target = target.resolve()
                drafts[target] = target.with_name(f".{target.name}.{os.getpid()}.part")
                drafts[target].write_bytes(data)
                if target.exists():  # a private file stays private
                    drafts[target].chmod(target.stat().st_mode | stat.S_IWUSR)
        for target, draft in drafts.items():
            draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        for draft in filter(os.path.exists, drafts.values()):
            draft.unlink()
