"""The student's command: `check`."""

import sys
from pathlib import Path

from cky_course.cli.arguments import Commands, Options, command


def declare(commands: Commands) -> None:
    command(commands, "check", check).add_argument("notebook", metavar="NOTEBOOK", type=Path)


def check(options: Options) -> None:
    """Show the points so far in a saved exercise of your own. This runs its code."""
    from cky_grader.self_check import self_check

    print("Running your answers. Those on a whole corpus can take minutes.", file=sys.stderr)
    points, notes = self_check(options.notebook)
    print(points)
    for note in notes:
        print(note, file=sys.stderr)
