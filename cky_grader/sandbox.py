"""The command that starts a worker. In bubblewrap, only Python and its libraries are in sight."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from cky_course.corpora.cache import data_folder
from cky_course.files import InputError

GRADER = Path(__file__).resolve().parent
PACKAGE = GRADER.with_name("cky_course")
SCRATCH_BYTES = 100_000_000
START = """
import sys; sys.path += sys.argv[2:]
from cky_grader.limits import limit; limit(sys.argv[1] == "sandbox")
from cky_grader.worker import main; main()
"""


class WorkerProcess:
    """A running `worker.main`. Its current folder is an empty one that it may write to."""

    def __init__(self, sandbox: bool, private: Iterable[Path] = ()) -> None:
        self._scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self.process: Any = subprocess.Popen(
            worker_command(sandbox, private),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            cwd=self._scratch.name,
            env=environment(sandbox, self._scratch.name),
            start_new_session=True,
        )

    def kill(self) -> None:
        """End it, with all that it started. Any thread may call this."""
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
        self._scratch.cleanup()


def worker_command(sandbox: bool, private: Iterable[Path] = ()) -> list[str]:
    if not sandbox:
        return [sys.executable, "-P", "-c", START, "open", str(PACKAGE.parent)]
    # Without `site`, no .pth file runs: an editable install's would point at the whole checkout.
    paths = map(str, [PACKAGE.parent, *_site_packages()])
    return [*_bubblewrap(private), str(_python()), "-S", "-P", "-c", START, "sandbox", *paths]


def environment(sandbox: bool, scratch: str) -> dict[str, str]:
    """None of the instructor's variables, which may hold secrets, go into the sandbox."""
    home = {"HOME": "/tmp", "NUMBA_CACHE_DIR": "/tmp"} if sandbox else {"TMPDIR": scratch}
    # One order for sets gives the same marks on every run. One thread keeps CPU time honest.
    fixed = {"PYTHONHASHSEED": "0", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    fixed |= {"PYTHONUTF8": "1", "CKY_COURSE_OFFLINE": "1"}
    return ({} if sandbox else dict(os.environ)) | home | fixed


def check_sandbox() -> None:
    try:
        command = [*_bubblewrap(()), str(_python()), "-S", "-c", ""]
        trial = subprocess.run(command, capture_output=True, text=True, env=environment(True, ""))
    except OSError:
        problem = "bubblewrap is not installed"
    else:
        if trial.returncode == 0:
            return
        problem = f"bubblewrap does not work here ({' '.join(trial.stderr.split())})"
    raise InputError(
        f"there is no sandbox for the students' code: {problem}. It needs Linux (WSL 2 or a "
        "virtual machine will do) with user namespaces, and `sudo apt install bubblewrap`. "
        "Or pass --no-sandbox, which lets that code read and change all your files."
    )


def _bubblewrap(private: Iterable[Path]) -> list[str]:
    # Only the `lib` of each prefix: a checkout can be under /usr, or be the environment itself.
    prefixes = ["/", "/usr", sys.base_prefix, sys.prefix]
    libraries = [Path(prefix, name) for prefix in prefixes for name in ("lib", "lib64")]
    shown = [*libraries, Path("/etc/ld.so.cache"), _python(), *_site_packages(), PACKAGE, GRADER]
    shown = [path for path in dict.fromkeys(shown) if path.exists()]
    secret = [*private, data_folder(), PACKAGE / "course"]
    secret += [library / "nltk_data" for library in libraries]
    command = [shutil.which("bwrap") or "bwrap", "--unshare-all", "--cap-drop", "ALL"]
    command += ["--die-with-parent", "--new-session", "--dev", "/dev"]
    command += ["--size", str(SCRATCH_BYTES), "--tmpfs", "/tmp", "--chdir", "/tmp"]
    for path in shown:
        command += ["--ro-bind", str(path), str(path)]
    for folder in sorted({path.resolve() for path in secret if path.is_dir()}, reverse=True):
        for path in shown:  # /lib is often a link, so one folder can be in sight twice
            if folder.is_relative_to(path.resolve()):
                inside = str(path / folder.relative_to(path.resolve()))
                command += ["--tmpfs", inside, "--remount-ro", inside]
    return [*command, "--remount-ro", "/dev", "--remount-ro", "/"]


def _python() -> Path:
    return Path(getattr(sys, "_base_executable", sys.executable)).resolve()


def _site_packages() -> list[Path]:
    return [Path(path) for path in sys.path if path.endswith(("site-packages", "dist-packages"))]
