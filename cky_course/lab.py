"""Opening the course in JupyterLab."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

PACKAGE = Path(__file__).parent
PACKED_COURSE = PACKAGE / "course"  # exists only in an installed wheel
# Hides nbgrader's menus: they are for its own exchange, and "Validate" does not run our checks.
# Turns off the pop-up about Jupyter's news. Gives slides their keys, and keeps every cell in the
# page ("windowingMode"), as the deck expects.
JUPYTER_CONFIG = PACKAGE / "jupyter"
STUDENT_FOLDERS = ("notebooks", "exercises")
INDEX = "notebooks/index.ipynb"
MARKING = "marking.ipynb"  # `grade` puts it in a folder of grades


def course_folder(wanted: Path | None) -> Path:
    """A folder that holds the course: the checkout, or else a copy for the student to work in."""
    is_installed = PACKED_COURSE.is_dir()
    source = PACKED_COURSE if is_installed else PACKAGE.parent
    if wanted is None:
        wanted = source if not is_installed else Path("." if Path(INDEX).exists() else "cky-course")
    if _first_notebook(wanted) == INDEX:
        copy_missing(source, wanted)
    return wanted.resolve()


def _first_notebook(folder: Path) -> str:
    """A folder of grades is opened for marking, and gets no copy of the course."""
    return MARKING if (folder / MARKING).exists() and (folder / "marks.csv").exists() else INDEX


def copy_missing(source: Path, target: Path) -> None:
    """Copy the lessons and exercises, but never over a file that is already there."""
    for file in (file for folder in STUDENT_FOLDERS for file in (source / folder).rglob("*")):
        place = file.relative_to(source)
        is_litter = any(part.startswith((".", "__")) for part in place.parts)
        # A copy of the checks would outlive an upgrade, so they are used from where they are.
        is_wanted = file.is_file() and not is_litter and "checks" not in place.parts
        if is_wanted and not os.path.lexists(target / place):
            (target / place).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, target / place)


def launch(folder: Path, jupyter_options: list[str]) -> None:
    """Serve the folder until the user stops it. Jupyter's token and loopback defaults stand."""
    for variable in ("JUPYTER_CONFIG_PATH", "JUPYTER_PATH"):  # for settings, and for extensions
        folders = [str(JUPYTER_CONFIG), os.environ.get(variable)]
        os.environ[variable] = os.pathsep.join(filter(None, folders))
    # Kernels start in their notebook's folder, where a relative path would mean something else.
    if data := os.environ.get("CKY_COURSE_DATA"):
        os.environ["CKY_COURSE_DATA"] = str(Path(data).expanduser().resolve())
    start = f"/lab/tree/{_first_notebook(folder)}"
    ours = {"--ServerApp.root_dir": folder, "--LabApp.default_url": start}
    theirs = {option.partition("=")[0] for option in jupyter_options}
    options = [f"{name}={value}" for name, value in ours.items() if name not in theirs]
    if hasattr(os, "geteuid") and os.geteuid() == 0 and "--allow-root" not in theirs:
        options.append("--allow-root")
    with compiling_ahead():
        from jupyterlab.labapp import LabApp

        LabApp.launch_instance(options + jupyter_options)


@contextmanager
def compiling_ahead() -> Iterator[subprocess.Popen[bytes]]:
    """Compile the parsers in the background. What is not ready is still compiled at first use."""
    command = [sys.executable, "-P", "-m", "cky_course.warm_up"]  # -P: import nothing from here
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.kill()
