"""Starting a worker: in bubblewrap, or else in a jail if we are root, or with no sandbox."""

import json
import os
import shutil
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from functools import cache, partial
from pathlib import Path
from typing import Any

import psutil

from cky_course.files import InputError
from cky_grader.sandbox import limits
from cky_grader.sandbox.bubblewrap import diagnose, in_bubblewrap
from cky_grader.sandbox.jail import in_jail
from cky_grader.sandbox.launch import SCRATCH_BYTES, Kind
from cky_grader.sandbox.users import is_root

WATCH_SECONDS = 0.1
MEMORY_VARIABLE = "CKY_COURSE_STUDENT_MB"
START = """
import json, sys; settings = json.loads(sys.argv.pop()); sys.path += settings["path"]
from cky_grader.sandbox.limits import confine; confine(settings)
"""
TRIAL = "import os, cky_course, platformdirs; open(os.devnull, 'w'); print('ready')"
# One order for sets gives the same marks on every run. One thread keeps CPU time honest.
VARIABLES = {"PYTHONHASHSEED": "0", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
VARIABLES |= {"PYTHONUTF8": "1", "CKY_COURSE_OFFLINE": "1", "MPLBACKEND": "agg"}
VARIABLES |= {"PIP_NO_INDEX": "1"}  # or `%pip install` would wait for the network
VARIABLES |= {"JOBLIB_MULTIPROCESSING": "0"}  # the same results, without a /proc for its workers


class Confined:
    """Python, running some code. Its current folder is an empty one that it may write to."""

    def __init__(self, kind: Kind, private: list[Path], code: str) -> None:
        with ExitStack() as resources:
            launch = kind(private, resources)
            settings = json.dumps(launch.settings | {"memory": _memory()})
            self.process: Any = subprocess.Popen(
                [*launch.python, "-P", "-c", START + code, settings],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                cwd=launch.folder,
                env=launch.variables | VARIABLES,
                start_new_session=True,
            )
            self._resources = resources.pop_all()
        self._is_killed = threading.Event()
        if launch.scratch_used:
            threading.Thread(target=self._watch, args=[launch.scratch_used], daemon=True).start()

    def kill(self) -> None:
        """End it, with all that it started. Any thread may call this."""
        self._is_killed.set()
        with suppress(OSError):
            if sys.platform == "win32":
                self.process.kill()
            else:
                os.killpg(self.process.pid, signal.SIGKILL)

    def close(self) -> None:
        self.kill()
        for stream in (self.process.stdin, self.process.stdout, self.process.stderr):
            with suppress(OSError):
                stream.close()
        self.process.wait()
        self._resources.close()

    def _watch(self, scratch_used: Callable[[int], int]) -> None:
        """Files that cannot be measured are taken to be too large."""
        with suppress(OSError, psutil.Error):
            while scratch_used(self.process.pid) <= SCRATCH_BYTES:
                if self._is_killed.wait(WATCH_SECONDS):
                    return
        if not self._is_killed.is_set():
            self.kill()


def check_sandbox() -> Kind:
    """The sandbox that starts here. If none does, an InputError gives the cause and the remedy."""
    if sys.platform != "linux":
        raise _no_sandbox("it needs Linux. Grade in a container, as docs/grading.md shows")
    return _first_that_works(shutil.which("bwrap"))


@cache
def _first_that_works(bwrap: str | None) -> Kind:
    problem = "bubblewrap is not installed. Run `sudo apt install bubblewrap`"
    if bwrap:
        kind = partial(in_bubblewrap, bwrap)
        if not (complaint := _trial(kind)):
            return kind
        problem = f"bubblewrap said: {complaint}" if is_root() else diagnose(complaint)
    if is_root():
        if not (complaint := _trial(in_jail)):
            return in_jail
        problem += (
            f". Nor could root start a jail ({complaint}), which needs libseccomp2 and Docker's "
            "default capabilities"
        )
    raise _no_sandbox(problem)


def _trial(kind: Kind) -> str:
    """What went wrong, if anything did."""
    try:
        with closing(Confined(kind, [], TRIAL)) as trial:
            output, errors = trial.process.communicate()
    except OSError as error:
        return str(error)
    last_line = errors.decode(errors="replace").strip().rpartition("\n")[2]
    return "" if output == b"ready\n" else last_line or "Python did not start"


def _no_sandbox(problem: str) -> InputError:
    return InputError(
        f"there is no sandbox for the students' code: {problem}. "
        "Or pass --no-sandbox, which lets that code read and change all your files."
    )


def _memory() -> int:
    megabytes = os.environ.get(MEMORY_VARIABLE)
    if megabytes and not megabytes.isdecimal():
        raise InputError(f"{MEMORY_VARIABLE} must be a number of megabytes, not {megabytes!r}")
    return int(megabytes) * 2**20 if megabytes else limits.MEMORY
