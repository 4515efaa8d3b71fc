"""Pre-processing: from sentences to the mentions of a person and a place that might be related."""

from collections.abc import Iterable
from typing import NamedTuple

from cky_course.drawn import Drawn
from cky_course.relations.pairs import Pair, key_of
from cky_course.relations.sentences import NATIONALITY, PERSON, PLACE, Entity, ParsedSentence


class Candidate(NamedTuple):
    sentence: ParsedSentence
    person: Entity
    place: Entity

    def _repr_html_(self) -> str:
        return Drawn.draw(self)

    @property
    def pair(self) -> Pair:
        return self.sentence.text_of(self.person), self.sentence.text_of(self.place)

    @property
    def key(self) -> Pair:
        return key_of(self.pair)

    def path(self) -> tuple[list[int], list[int]]:
        """The tokens up from the person and up from the place, to the one where they meet."""
        up, down = (self._ancestors(self.head_of(entity)) for entity in (self.person, self.place))
        meeting = next((token for token in up if token in down), None)
        if meeting is None:
            return [], []
        return up[: up.index(meeting) + 1], down[: down.index(meeting) + 1]

    def head_of(self, entity: Entity) -> int:
        """The token that joins the entity to the rest of the sentence."""
        inside, heads = range(entity.start, entity.end), self.sentence.heads
        return next((i for i in inside if heads[i] == i or heads[i] not in inside), inside[-1])

    def _ancestors(self, token: int) -> list[int]:
        found = [token]
        while (token := self.sentence.heads[token]) not in found:
            found.append(token)
        return found


def find_candidates(sentences: Iterable[ParsedSentence]) -> list[Candidate]:
    """Every PERSON with every GPE of its sentence. A sentence that is repeated counts once.

    >>> from cky_course.relations.sentences import sentences_from
    >>> find_candidates(sentences_from(load_relations("sample").test))[0].pair
    ('...', '...')
    """
    return [
        Candidate(sentence, person, place)
        for sentence in dict.fromkeys(sentence._replace(relation=None) for sentence in sentences)
        for person in sentence.entities
        if person.label == PERSON
        for place in sentence.entities
        if place.label == PLACE
    ]


def stated_candidates(sentences: Iterable[ParsedSentence]) -> dict[Candidate, bool]:
    """The pair that each training sentence is about, and whether its relation is nationality."""
    stated: dict[Candidate, bool] = {}
    for sentence in sentences:
        if sentence.relation:
            a, b, name = sentence.relation
            person, place = (b, a) if (a.label, b.label) == (PLACE, PERSON) else (a, b)
            candidate = Candidate(sentence._replace(relation=None), person, place)
            stated[candidate] = stated.get(candidate, False) or name == NATIONALITY
    return stated


def true_pairs(sentences: Iterable[ParsedSentence]) -> set[Pair]:
    return {candidate.key for candidate, is_true in stated_candidates(sentences).items() if is_true}


def training_examples(sentences: list[ParsedSentence]) -> dict[Candidate, bool]:
    """Distant supervision: a mention is positive if its pair is a known nationality anywhere.

    The negatives are other relations, and the pairs that no relation was stated for.
    """
    known = true_pairs(sentences)
    candidates = [*stated_candidates(sentences), *find_candidates(sentences)]
    return {candidate: candidate.key in known for candidate in candidates}
