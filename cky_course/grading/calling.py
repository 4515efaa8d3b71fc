"""Calling a student's function. Nothing here knows what the right answer is."""

import linecache
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Literal, NamedTuple

from cky_course.grading.plain import Plain, from_plain, to_plain

Answer = Callable[..., Any]


class Outcome(NamedTuple):
    kind: Literal["returned", "unanswered", "crashed", "stopped", "mutated", "delegated"]
    value: Plain = None  # what was returned, or else a line on what happened


def call(function: Answer, arguments: Plain, seconds: float) -> Outcome:
    """Run the function on fresh copies of the arguments. Whatever it does, this returns."""
    copies = from_plain(arguments)
    try:
        with _time_limit(seconds):
            value = to_plain(function(*copies))
        is_intact = to_plain(copies) == arguments
    except NotImplementedError as error:  # perhaps from an earlier answer that this one calls
        return Outcome("unanswered", traceback.extract_tb(error.__traceback__)[-1].name)
    except KeyboardInterrupt as error:
        return Outcome("stopped", _place(error, function))
    except (Exception, SystemExit) as error:
        return Outcome("crashed", f"{type(error).__name__}: {error}{_place(error, function)}")
    return Outcome("returned", value) if is_intact else Outcome("mutated")


def _place(error: BaseException, function: Answer) -> str:
    """The last line that ran in the student's own code, which is seldom the traceback's last."""
    place = ""
    for frame, number in traceback.walk_tb(error.__traceback__):
        if frame.f_globals is getattr(function, "__globals__", None):
            # The jump back to the top of a loop can have no line number.
            line = linecache.getline(frame.f_code.co_filename, number or 0).strip()
            place = f" in `{frame.f_code.co_name}`" + (f", at `{line}`" if line else "")
    return place


@contextmanager
def _time_limit(seconds: float) -> Iterator[None]:
    """Interrupt after so much CPU time, which a busy machine does not use up."""
    if sys.platform == "win32" or threading.current_thread() != threading.main_thread():
        yield  # as on Windows, where Jupyter's stop button has the same effect
        return
    previous = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)
