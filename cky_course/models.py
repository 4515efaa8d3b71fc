"""Trained models as plain data: a zip of numpy arrays, one of which holds JSON."""

import io
import json
import zlib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple, TypeVar
from zipfile import BadZipFile

import numpy as np

from cky_course.files import InputError, PathLike, write_texts

Model = TypeVar("Model")
DAMAGE = (ValueError, LookupError, TypeError, EOFError, RuntimeError, BadZipFile, zlib.error)


class ModelFormat(NamedTuple):
    kind: str
    version: int
    command: str  # that makes such a file

    def save(self, path: PathLike, about: dict[str, Any], arrays: Mapping[str, Any]) -> None:
        text = json.dumps({"kind": self.kind, "version": self.version, **about})
        named = {"about": np.frombuffer(text.encode(), "u1"), **arrays}
        np.savez_compressed(stream := io.BytesIO(), allow_pickle=False, **named)
        write_texts({path: stream.getvalue()})

    def load(self, path: PathLike, build: Callable[[Any, Any], Model]) -> Model:
        """`build(about, arrays)` may raise any ordinary error if they make no sense."""
        stream = io.BytesIO(Path(path).read_bytes())
        try:
            arrays = dict(np.load(stream, allow_pickle=False))
            about = json.loads(arrays["about"].tobytes())
            if about["kind"] != self.kind:
                raise ValueError(about["kind"])
            if about["version"] == self.version:
                return build(about, arrays)
        except DAMAGE:
            problem = f"is not a model from `{self.command}`, or it is damaged"
            raise InputError(f"{path} {problem}") from None
        raise InputError(f"{path} has format {about['version']}, and needs a newer cky-course")
