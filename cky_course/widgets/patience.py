"""Stopping a student's endless loop, which would otherwise freeze a widget and its notebook."""

import ctypes
import threading
from collections.abc import Callable
from typing import Any

from cky_course.files import InputError


class _TimeIsUp(BaseException):
    """Not an Exception, so that the student's own `except Exception` lets it through."""


def patiently(function: Callable[..., Any], *arguments: Any, seconds: float = 2) -> Any:
    """Call the function, and raise an InputError if it is still running after so many seconds."""
    # Signals would not do: Windows has no alarm, and Jupyter may run widgets in another thread.
    interrupt = ctypes.c_ulong(threading.get_ident()), ctypes.py_object(_TimeIsUp)
    timer = threading.Timer(seconds, ctypes.pythonapi.PyThreadState_SetAsyncExc, interrupt)
    try:
        try:
            timer.start()
            return function(*arguments)
        finally:
            timer.cancel()
    except (_TimeIsUp, KeyboardInterrupt):
        raise InputError("your function was stopped, as it may loop for ever") from None
