"""Stopping a student's endless loop, on any system and in any thread."""

import ctypes
import threading
import time
from collections.abc import Callable
from typing import Any

TICK = 0.1  # seconds
IDLE_SECONDS = 20.0  # beyond the limit, for code that sleeps or waits


class TimeIsUp(BaseException):
    """Not an Exception, so that the student's own `except Exception` lets it through."""


class Stopwatch:
    """Counts work and waiting, but not the clock: a busy or suspended machine costs nothing."""

    def __init__(self, seconds: float, cpu_time: Callable[[], float]) -> None:
        self._work_left, self._idle_left = seconds, seconds + IDLE_SECONDS
        self._cpu_time = cpu_time
        self._cpu, self._clock = cpu_time(), time.monotonic()

    def has_run_out(self) -> bool:
        """To be asked once every TICK. However late one comes, it is one tick of waiting."""
        cpu, clock = self._cpu_time(), time.monotonic()
        work = min(cpu - self._cpu, clock - self._clock)  # several threads count as one
        self._cpu, self._clock = cpu, clock
        if work > TICK / 100:
            self._work_left -= work
        else:
            self._idle_left -= TICK
        return self._work_left < 0 or self._idle_left < 0


def within(seconds: float, function: Callable[..., Any], *arguments: Any) -> Any:
    """Call the function, and raise TimeIsUp inside it once it has had so much processor time."""
    # Signals would not do: Windows has no alarm, and Jupyter may run widgets in another thread.
    interrupt = ctypes.pythonapi.PyThreadState_SetAsyncExc
    thread, error = ctypes.c_ulong(threading.get_ident()), ctypes.py_object(TimeIsUp)
    stopwatch, wake, is_running = Stopwatch(seconds, time.process_time), threading.Event(), True

    def watch() -> None:
        while not wake.wait(TICK) and not stopwatch.has_run_out():
            pass
        while is_running:  # again and again, in case a bare `except` swallows it
            interrupt(thread, error)
            wake.wait(TICK / 20)

    threading.Thread(target=watch, daemon=True).start()
    try:
        return function(*arguments)
    finally:
        is_running = False  # first, as Python can be interrupted at any call, but not here
        wake.set()
