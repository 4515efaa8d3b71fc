"""Decorators for numba, with a cache on disk and a notice while it first compiles."""

import inspect
import logging
import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np
from numba import njit
from numba.core import event
from numba.extending import register_jitable
from numpy.typing import NDArray

from cky_course.grammar import semiring

Array = NDArray[Any]
Function = TypeVar("Function", bound=Callable[..., Any])

# An unsigned index spares numba a test for negative ones at every access.
unsigned: Any = np.uint64
signed: Any = np.int64

# Once it has seen a block this big freed, Linux's allocator keeps smaller ones for reuse. Otherwise
# it returns every chart column to the system, and getting them back costs more than parsing.
np.empty(30_000_000, "u1")


def compiled(function: Function, **options: Any) -> Function:
    # Numba refreshes its cache when the function's own file changes, but not when a function that
    # it calls does. The cache is named after `__qualname__`, so that name covers all of them.
    function.__qualname__ += f"_{_checksum(Path(inspect.getfile(function)).parent):x}"
    return cast(Function, njit(cache=True, nogil=True, error_model="numpy", **options)(function))


def in_place(function: Function) -> Function:
    """`compiled`, for a function that makes no arrays or lists, and so need not count references.

    Counting them takes up to a third of the time of code that passes arrays to small functions.
    """
    return compiled(function, _nrt=False)


def summing(function: Function) -> Function:
    """`in_place`, and free to reorder its sums, so that the processor can do several at once."""
    return compiled(function, _nrt=False, fastmath={"reassoc", "contract"})


def share_with_kernels(*functions: Callable[..., Any]) -> None:
    """Let compiled code call these plain Python functions, which must work in place."""
    for function in functions:
        register_jitable(_nrt=False)(function)


@cache
def _checksum(folder: Path) -> int:
    files = [*sorted(folder.glob("*.py")), Path(semiring.__file__)]
    return zlib.crc32(b"".join(file.read_bytes() for file in files))


class _Notice(event.Listener):
    shown = False

    def on_start(self, compilation: event.Event) -> None:
        if not self.shown and compilation.data["dispatcher"].__module__.startswith("cky_course"):
            self.shown = True
            logging.getLogger("cky_course").warning("Compiling for this machine, just this once...")

    def on_end(self, compilation: event.Event) -> None:
        pass


event.register("numba:compile", _Notice())
