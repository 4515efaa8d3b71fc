"""What the classifier is told about a candidate, in groups. No feature holds a person's name."""

from collections.abc import Callable, Collection, Iterator
from functools import lru_cache
from itertools import pairwise

from cky_course.relations.candidates import Candidate
from cky_course.relations.countries import UNLISTED, Countries
from cky_course.relations.sentences import PERSON, PLACE, Entity, ParsedSentence

SIDE_BY_SIDE = ("conj", "appos", "flat", "compound")  # arcs that do not change what a word is about
NOMINAL = ("NOUN", "PROPN", "ADJ")


def words(c: Candidate, countries: Countries) -> Iterator[str]:
    """Next to the two entities, between them, and anywhere in the sentence."""
    for name, entity in ("person", c.person), ("place", c.place):
        yield f"before {name}: {_word(c, entity.start - 1)}"
        yield f"after {name}: {_word(c, entity.end)}"
    masked = _masked(c.sentence)
    yield from (f"between: {masked[token]}" for token in _between(c))
    yield from (f"soon after place: {_word(c, c.place.end + i)}" for i in range(3))
    yield from (f"in sentence: {word}" for word in masked)
    noun, tags = c.place.end, c.sentence.tags  # "Irish folk singer" is about a singer
    while noun + 1 < len(tags) and tags[noun] in NOMINAL and tags[noun + 1] in NOMINAL:
        noun += 1
    yield f"place describes: {_word(c, noun)}"
    yield f"place describes: -{_word(c, noun)[-2:]}"


def entities(c: Candidate, countries: Countries) -> Iterator[str]:
    yield f"types: {c.person.label}, {c.place.label}"
    for label in (PERSON, PLACE):
        others, between = _mentions(c, label), _between(c)
        yield f"{label}s in sentence: {min(len(others), 4)}"
        yield f"{label}s between: {min(sum(x.start in between for x in others), 2)}"
    yield f"person starts sentence: {c.person.start == 0}"
    following = _masked(c.sentence)[c.person.end : c.person.end + 6]
    yield f"dates follow person: {following[:1] == ['('] and 'DATE' in following}"


def distance(c: Candidate, countries: Countries) -> Iterator[str]:
    order = "person first" if c.person < c.place else "place first"
    yield order
    yield from (f"{order}, gap over {n}" for n in (0, 2, 5, 10, 20) if len(_between(c)) > n)


def path(c: Candidate, countries: Countries) -> Iterator[str]:
    """The way through the dependency tree from the person to the place."""
    (up, down), s = c.path(), c.sentence
    steps = [f"{s.labels[i]}↑" for i in up[:-1]] + [f"{s.labels[i]}↓" for i in down[-2::-1]]
    real_steps = [step for step in steps if not step.startswith(SIDE_BY_SIDE)]
    yield f"path: {' '.join(steps)}"
    yield f"short path: {' '.join(real_steps)}"
    yield f"short path length: {min(len(real_steps), 5)}"
    yield f"verbs on path: {min(sum(s.tags[i] == 'VERB' for i in up + down[:-1]), 2)}"
    yield from (f"path over {n} steps" for n in (1, 2, 3, 5) if len(steps) > n)
    yield from (f"path step: {a} {b}" for a, b in pairwise(["person", *steps, "place"]))
    yield from (f"path word: {_word(c, token)}" for token in up[1:] + down[1:])
    for name, entity in ("person", c.person), ("place", c.place):
        head = s.heads[c.head_of(entity)]
        yield f"{name} hangs on: {_word(c, head)}"
        yield f"{name} hangs on: {s.tags[head]} {s.labels[head]}"


def rivals(c: Candidate, countries: Countries) -> Iterator[str]:
    """Whether another country fits this person better, or another person this country."""

    def name(place: Entity) -> str:
        return countries.look_up(c.sentence.text_of(place)).name

    def is_listed(place: Entity) -> bool:
        return countries.look_up(c.sentence.text_of(place)).kind != UNLISTED

    places = [x for x in _mentions(c, PLACE) if is_listed(x) == is_listed(c.place)]
    others = {
        "place": [c._replace(place=x) for x in places if name(x) != name(c.place)],
        "person": [c._replace(person=x) for x in _mentions(c, PERSON) if x != c.person],
    }
    yield f"places of its kind: {min(len({*map(name, [c.place, *places])}), 3)}"
    yield f"place is repeated: {[*map(name, places)].count(name(c.place)) > 1}"
    for what, candidates in others.items():
        is_first = all((c.person, c.place) < (x.person, x.place) for x in candidates)
        yield f"first {what}: {is_first}"
        for unit, measure in ("gap", _gap), ("steps", _steps):
            own = measure(c)
            is_nearest = all(own <= measure(other) for other in candidates)
            yield f"nearest {what} by {unit}: {is_nearest}"


def country(c: Candidate, countries: Countries) -> Iterator[str]:
    kind, name = countries.look_up(c.pair[1])
    yield f"kind of place: {kind}"
    yield f"place: {name}"
    yield f"before {kind}: {_word(c, c.place.start - 1)}"
    yield from (f"{kind}, {feature}" for feature in distance(c, countries))


GROUPS: dict[str, Callable[[Candidate, Countries], Iterator[str]]] = {
    group.__name__: group for group in (words, entities, distance, path, rivals, country)
}


def features_of(c: Candidate, countries: Countries, groups: Collection[str] = GROUPS) -> list[str]:
    """Unlisted places get their own copy of each feature: "born in Paris" is no nationality."""
    prefix = "(unlisted) " if countries.look_up(c.pair[1]).kind == UNLISTED else ""
    names = (prefix + name for group in groups for name in GROUPS[group](c, countries))
    return list(dict.fromkeys(names))


@lru_cache(maxsize=100)
def _masked(sentence: ParsedSentence) -> list[str]:
    """Lower-case lemmas, with each entity's words replaced by its type."""
    lemmas = [lemma.lower() for lemma in sentence.lemmas]
    for start, end, label in sorted(sentence.entities, key=lambda x: x.label == PERSON):
        lemmas[start:end] = [label] * (end - start)
    return lemmas


def _word(c: Candidate, token: int) -> str:
    return _masked(c.sentence)[token] if token in range(len(c.sentence.tokens)) else "EDGE"


def _mentions(c: Candidate, label: str) -> list[Entity]:
    return [entity for entity in c.sentence.entities if entity.label == label]


def _between(c: Candidate) -> range:
    first, second = sorted([c.person, c.place])
    return range(first.end, second.start)


def _gap(c: Candidate) -> int:
    return len(_between(c))


def _steps(c: Candidate) -> int:
    return sum(map(len, c.path()))
