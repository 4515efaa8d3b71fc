"""Trained models as plain data: a zip of numpy arrays, one of which holds JSON."""

import io
import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple, TypeVar
from zipfile import ZipFile

import numpy as np

from cky_course.files import InputError, PathLike, write_texts

Model = TypeVar("Model")


class ModelFormat(NamedTuple):
    kind: str
    version: int
    command: str  # that makes such a file

    def save(self, path: PathLike, about: dict[str, Any], arrays: Mapping[str, Any]) -> None:
        text = json.dumps({"kind": self.kind, "version": self.version, **about})
        named = {"about": np.frombuffer(text.encode(), "u1"), **arrays}
        np.savez_compressed(stream := io.BytesIO(), allow_pickle=False, **named)
        write_texts({path: stream.getvalue()})

    def holds(self, path: PathLike) -> bool:
        """Whether the file is of this kind. If it is damaged, `load` will say so."""
        try:
            with np.load(path, allow_pickle=False) as arrays:
                return bool(json.loads(arrays["about"].tobytes())["kind"] == self.kind)
        except Exception:
            return False

    def load(self, path: PathLike, build: Callable[[Any, Any], Model]) -> Model:
        """`build(about, arrays)` may raise any ordinary error if they make no sense."""
        stream = io.BytesIO(Path(path).read_bytes())
        try:
            with ZipFile(stream) as archive:  # `read` verifies a checksum; numpy alone may not
                arrays = {
                    name.removesuffix(".npy"): np.load(
                        io.BytesIO(archive.read(name)), allow_pickle=False
                    )
                    for name in archive.namelist()
                }
            about = json.loads(arrays["about"].tobytes())
            if about["kind"] != self.kind:
                problem = f"is a {about['kind']}, not a model from `{self.command}`"
            elif about["version"] not in range(1, self.version + 1):
                problem = f"has format {about['version']:d}, and needs a newer cky-course"
            else:
                return build(about, arrays)
        except MemoryError:
            problem = "needs more memory than there is, or it is damaged"
        except Exception:  # zipfile, its decompressors and numpy each have errors of their own
            problem = f"is not a model from `{self.command}`, or it is damaged"
        raise InputError(f"{path} {problem}")
