"""What became of each bracket of one sentence, so that a picture can show where a score is from."""

from dataclasses import replace
from typing import Literal

from cky_course.evaluation.brackets import Bracket, Sentence, crosses, spans
from cky_course.evaluation.conventions import Conventions

Mark = Literal["matched", "missed", "extra", "crossing"]
# The simplest conventions: every phrase below TOP counts, and punctuation is a word like any other.
PHRASES = Conventions("every phrase", root_scored=False)


def mark_brackets(
    gold: Sentence, test: Sentence, conventions: Conventions
) -> tuple[list[Mark], list[Mark]]:
    """A mark for each bracket of two pruned, aligned sentences."""
    with_repeats = replace(conventions, normalised=False)
    wanted, found = spans(gold, with_repeats), spans(test, with_repeats)

    def marks(ours: list[Bracket], theirs: list[Bracket], otherwise: Mark) -> list[Mark]:
        free, result = list(theirs), list[Mark]()
        for bracket in ours:
            partner = next((other for other in free if _same(bracket, other, conventions)), None)
            if conventions.normalised and bracket in ours[: len(result)]:
                result.append(result[ours.index(bracket)])  # in a set, the two are one bracket
            elif partner:
                free.remove(partner)
                result.append("matched")
            else:
                result.append(otherwise)
        return result

    return marks(wanted, found, "missed"), [
        "crossing" if crosses(start, end, wanted) else mark
        for mark, (_, start, end) in zip(marks(found, wanted, "extra"), found)
    ]


def _same(a: Bracket, b: Bracket, conventions: Conventions) -> bool:
    return a[1:] == b[1:] and (not conventions.labelled or conventions.same_label(a[0], b[0]))
