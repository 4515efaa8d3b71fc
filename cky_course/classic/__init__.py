"""The flags, reports and quirks of EVALB, compare.pl and the CoNLL-X tools, over our scorers."""

from cky_course.files import InputError


class ToolError(InputError):
    """A failure in the words of the tool that a command replaces, to be printed as it stands."""
