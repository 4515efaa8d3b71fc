"""Sending a worker a request, and waiting for its reply, but not for ever."""

import json
import threading
from contextlib import suppress
from typing import Any

import psutil

from cky_course.grading.calling import LONGEST_RESULT
from cky_course.grading.time_limit import TICK, Stopwatch
from cky_grader.sandbox.process import Confined

LATE = ["late", None]


def exchange(worker: Confined, request: Any, seconds: float) -> Any:
    """The reply, which can be any JSON at all. It is None if the worker died, or else LATE."""
    has_replied, is_late = threading.Event(), threading.Event()

    def watch() -> None:
        if has_replied.wait(TICK):  # as most have by now, and measuring takes time
            return
        stopwatch = Stopwatch(seconds, lambda: _cpu_time(worker.process.pid))
        while not has_replied.wait(TICK):
            if stopwatch.has_run_out():
                is_late.set()
                worker.kill()
                return

    (watcher := threading.Thread(target=watch, daemon=True)).start()
    try:
        if request:
            worker.process.stdin.write(json.dumps(request).encode() + b"\n")
            worker.process.stdin.flush()
        reply = json.loads(worker.process.stdout.readline(LONGEST_RESULT + 100))
    except (OSError, ValueError, RecursionError):
        reply = None
    finally:
        has_replied.set()
        watcher.join()
    return LATE if is_late.is_set() else reply


def _cpu_time(pid: int) -> float:
    """Of a process and of all that it has started, ended or not."""
    seconds = 0.0
    with suppress(psutil.Error):
        for process in [root := psutil.Process(pid), *root.children(recursive=True)]:
            seconds += sum(process.cpu_times()[:4])
    return seconds
