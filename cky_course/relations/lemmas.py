"""A lemmatiser learned from a treebank: known words by lookup, others by their endings."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import takewhile

from cky_course.dependency.tree import MISSING, DependencyTree

Edit = tuple[int, str]  # letters to cut off, and an ending to add
LONGEST_ENDING = 4


class Lemmatiser:
    def __init__(self, trees: Iterable[DependencyTree]) -> None:
        edits: dict[tuple[str, str], Counter[Edit]] = defaultdict(Counter)
        tokens = (zip(tree.words, tree.tags, tree.lemmas) for tree in trees)
        for (word, tag, lemma), count in Counter(x for row in tokens for x in row).items():
            word, lemma = word.lower(), (word if lemma == MISSING else lemma).lower()
            shared = len([*takewhile(bool, map(str.__eq__, word, lemma))])
            whole, *endings = _clues(word)
            edits[whole, tag][len(word) - shared, lemma[shared:]] += count
            for ending in endings:
                if len(word) - shared <= len(ending):
                    edits[ending, tag][len(word) - shared, lemma[shared:]] += 1
        self._edits = {clue: counts.most_common(1)[0][0] for clue, counts in edits.items()}

    def lemma(self, word: str, tag: str) -> str:
        """In lower case."""
        word = word.lower()
        known = (self._edits[clue, tag] for clue in _clues(word) if (clue, tag) in self._edits)
        cut, ending = next(known, (0, ""))
        return word[: len(word) - cut] + ending


def _clues(word: str) -> list[str]:
    return [f"\n{word}", *(word[-n:] for n in range(min(LONGEST_ENDING, len(word) - 2), 0, -1))]
