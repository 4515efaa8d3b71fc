"""Finding a question's cases. They are content, in `exercises/checks/`, and not in this package."""

import sys
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from cky_course.files import InputError
from cky_course.grading.cases import Case

PACKAGE = Path(__file__).parents[1]
CHECKS = "checks"


def exercise_folders(near: Path) -> list[Path]:
    """The `exercises` of the course that this folder is part of, if any, and then our own."""
    near = near.resolve()
    own = [PACKAGE / "course" / "exercises", PACKAGE.parent / "exercises"]  # a wheel, a checkout
    folders = [near, near / "exercises", near.parent / "exercises", *own]
    return [path for path in dict.fromkeys(folders) if (path / CHECKS / "__init__.py").is_file()]


def use_checks(near: Path) -> None:
    """Make `import checks.NAME` find the cases of that folder's course."""
    places = [str(folder / CHECKS) for folder in exercise_folders(near)]
    if getattr(sys.modules.get(CHECKS), "__path__", None) != places:
        for name in [name for name in sys.modules if name.partition(".")[0] == CHECKS]:
            del sys.modules[name]
        sys.modules[CHECKS] = ModuleType(CHECKS)
        sys.modules[CHECKS].__path__ = places


def checks_of(question: str) -> ModuleType:
    exercise, _, name = question.partition("-")
    if CHECKS not in sys.modules:
        use_checks(Path())
    try:
        module = import_module(f"{CHECKS}.{exercise}")
    except ModuleNotFoundError as error:
        if error.name != f"{CHECKS}.{exercise}":
            raise
        raise InputError(f"there is no {CHECKS}/{exercise}.py beside the exercises") from None
    if name not in module.QUESTIONS:
        raise InputError(f"{module.__file__} has no question called {name!r}")
    return module


def cases_for(question: str, *data: Any) -> list[Case]:
    """`data` is whatever the question is asked about, such as a treebank."""
    return list(checks_of(question).QUESTIONS[question.partition("-")[2]](*data))


def references_for(question: str) -> list[str]:
    """The dotted names that an answer may not call: its module's `REFERENCES`, and the cases."""
    return [CHECKS, *checks_of(question).REFERENCES]
