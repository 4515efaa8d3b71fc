"""The student's command: `check`."""

import sys
from pathlib import Path

from cky_course.cli.arguments import Commands, Options, command
from cky_course.files import InputError


def declare(commands: Commands) -> None:
    command(commands, "check", check).add_argument("notebook", metavar="NOTEBOOK", type=Path)


def check(options: Options) -> None:
    """Show the points so far in a saved exercise of your own. This runs its code."""
    from cky_course.grading.points import marks_text
    from cky_grader.masters import released_masters
    from cky_grader.notebook import grade_notebook

    print("Running your answers. Those on a whole corpus can take minutes.", file=sys.stderr)
    masters = released_masters()
    result = grade_notebook(options.notebook, masters, sandbox=False, practice=True)
    if result.problem:
        raise InputError(f"{options.notebook}: {result.problem}")
    print(marks_text(result, masters[result.assignment]))
    for note in result.notes:
        print(note, file=sys.stderr)
