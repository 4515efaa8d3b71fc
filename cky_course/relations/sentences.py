"""Parsed sentences with their entities, in the JSON of COMP4650's third question."""

from typing import Any, NamedTuple

from cky_course.files import InputError, PathLike, display_name, read_json

NATIONALITY = "/people/person/nationality"
PERSON, PLACE = "PERSON", "GPE"


class Entity(NamedTuple):
    start: int
    end: int  # exclusive
    label: str


class Relation(NamedTuple):
    a: Entity
    b: Entity
    name: str


class ParsedSentence(NamedTuple):
    tokens: tuple[str, ...]
    entities: tuple[Entity, ...]
    lemmas: tuple[str, ...]
    tags: tuple[str, ...]
    labels: tuple[str, ...]
    heads: tuple[int, ...]  # from 0; a root is its own head
    relation: Relation | None = None  # only in training files

    def text_of(self, entity: Entity) -> str:
        return " ".join(self.tokens[entity.start : entity.end])


def read_sentences(path: PathLike, encoding: str = "utf-8") -> list[ParsedSentence]:
    """The sentences of a training or test file.

    >>> prepare_relations("data", "sample")
    >>> read_sentences("data/sents_parsed_train.json")[0].relation
    Relation(a=Entity(...), b=Entity(...), name='...')
    """
    return sentences_from(read_json(path, encoding), display_name(path))


def sentences_from(records: Any, source: str = "the input") -> list[ParsedSentence]:
    if not isinstance(records, list):
        raise InputError(f"{source} should be a list of sentences")
    sentences = []
    for number, record in enumerate(records, 1):
        try:
            sentences.append(_sentence(record))
        except KeyError as error:
            raise InputError(f"{source}, sentence {number}: the field {error} is missing") from None
        except InputError as error:
            raise InputError(f"{source}, sentence {number}: {error}") from None
        except (TypeError, AttributeError):
            raise InputError(f"{source}, sentence {number}: a field has the wrong type") from None
    return sentences


def _sentence(record: dict[str, Any]) -> ParsedSentence:
    n = len(record["tokens"])

    def column(name: str, default: Any, kind: type = str) -> Any:
        values = record.get(name, default)
        if not isinstance(values, list) or len(values) != n or {*map(type, values)} - {kind}:
            raise InputError(f"{name} should be a list with one {kind.__name__} for each token")
        return tuple(values)

    def entity(start: int, end: int, label: str) -> Entity:
        if not (isinstance(start, int) and isinstance(end, int) and 0 <= start < end <= n):
            raise InputError(f"the span {start!r}-{end!r} does not fit its {n} tokens")
        return Entity(start, end, _text(label, "an entity's label"))

    def argument(side: str) -> Entity:
        words, start = record["relation"][side], record["relation"][f"{side}_start"]
        if not isinstance(words, list) or not isinstance(start, int):
            raise InputError(f"{side} should be a list of tokens, and {side}_start a whole number")
        end = start + len(words)
        overlapping = (x.label for x in entities if x.start < end and start < x.end)
        exact = (x.label for x in entities if (x.start, x.end) == (start, end))
        return entity(start, end, next(exact, None) or next(overlapping, ""))

    tokens, heads = column("tokens", None), column("dep_head", [*range(n)], int)
    if not all(0 <= head < n for head in heads):
        raise InputError(f"each dep_head should be from 0 to {n - 1}")
    entities = tuple(entity(x["start"], x["end"], x["label"]) for x in record["entities"])
    lemmas = column("lemma", [*tokens])
    tags, labels = column("pos", [""] * n), column("dep", [""] * n)
    relation = None
    if record.get("relation") is not None:
        name = _text(record["relation"]["relation"], "the relation's name")
        relation = Relation(argument("a"), argument("b"), name)
    return ParsedSentence(tokens, entities, lemmas, tags, labels, heads, relation)


def _text(value: object, what: str) -> str:
    if not isinstance(value, str):
        raise InputError(f"{what} should be text, not {value!r}")
    return value.strip()
