"""Pieces that several commands' arguments share."""

import argparse
from collections.abc import Callable
from typing import Any

from cky_course.files import STDIN

Commands = Any  # what `add_subparsers` returns has no public type
Options = argparse.Namespace
ABOUT_ENCODER = "a Hugging Face name or a folder (default: distilbert/distilroberta-base)"
ABOUT_FINE_TUNING = "train the encoder too: slower, and by default on FacebookAI/roberta-base"


class AnyOrderParser(argparse.ArgumentParser):
    """Lets options stand between a command's files, as in `train model --latent trees.mrg`."""

    _has_commands = _is_mixing = False

    def add_subparsers(self, **options: Any) -> Commands:
        self._has_commands = True
        return super().add_subparsers(**options)

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        # Argparse can mix them only where there are no subcommands, and may call back here.
        if self._has_commands or self._is_mixing:
            return super().parse_known_args(args, namespace)
        self._is_mixing = True
        try:
            return self.parse_known_intermixed_args(args, namespace)
        finally:
            self._is_mixing = False


def command(
    commands: Commands, name: str, run: Callable[[Options], int | None], needs_trees: bool = False
) -> argparse.ArgumentParser:
    """Declare a command, which the docstring of its function describes.

    For one that `needs_trees`, NLTK is imported the quick way before it runs.
    """
    summary = (run.__doc__ or "").partition("\n")[0]
    parser = commands.add_parser(name, help=summary, description=run.__doc__)
    parser.set_defaults(run=run, needs_trees=needs_trees)
    return parser


def subcommands(commands: Commands, name: str, summary: str) -> Commands:
    parser = commands.add_parser(name, help=summary, description=summary)
    return parser.add_subparsers(title="commands", metavar="COMMAND", required=True)


def at_least(least: int) -> Callable[[str], int]:
    def whole_number(text: str) -> int:
        if not text.isdecimal() or int(text) < least:
            raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of {least} or more")
        return int(text)

    return whole_number


def add_encoding(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--encoding", default="utf-8", help="of the input (default: utf-8)")


def add_untagged(parser: argparse.ArgumentParser) -> None:
    about = "allow several words in a bracket, as in (NP the dog)"
    parser.add_argument("--untagged", action="store_true", help=about)


def add_skip_bad(parser: argparse.ArgumentParser) -> None:
    about = "leave out trees that cannot be read, and say how many"
    parser.add_argument("--skip-bad", action="store_true", help=about)


def add_inputs(parser: argparse.ArgumentParser, name: str) -> None:
    about = "files or folders (default: standard input)"
    parser.add_argument("inputs", nargs="*", default=[STDIN], metavar=name, help=about)
    add_encoding(parser)
