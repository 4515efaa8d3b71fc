"""Settings shared by the tests and by the notebooks that nbval runs."""

import os
from pathlib import Path

from cky_course.warm_up import warm_up

# Tests never download. Those of the download itself switch this off, and serve their own files.
os.environ["CKY_COURSE_OFFLINE"] = "1"

# Notebooks and commands run in other folders, where a relative path would mean something else.
for variable in ("CKY_COURSE_DATA", "CKY_COURSE_CONFORMANCE"):
    if os.environ.get(variable):
        os.environ[variable] = str(Path(os.environ[variable]).resolve())


def pytest_sessionstart(session):
    """Otherwise whichever notebook ran first would have the compiler's notice in its output."""
    if not hasattr(session.config, "workerinput"):  # parallel workers start after this
        warm_up()
