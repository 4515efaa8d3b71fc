"""Whatever a file holds, its reader gives a result or an InputError."""

from contextlib import suppress

from hypothesis import given

from cky_course import InputError
from cky_course.relations.candidates import training_examples
from cky_course.relations.countries import Countries
from cky_course.relations.features import features_of
from cky_course.relations.pairs import pairs_csv, scan_pairs
from cky_course.relations.sentences import NATIONALITY, sentences_from
from tests.dependency.mutation import changed_json, changed_text, quick

RECORD = {
    "tokens": ["Ada", "of", "Peru"],
    "entities": [{"start": 0, "end": 1, "label": "PERSON"}, {"start": 2, "end": 3, "label": "GPE"}],
    "pos": ["PROPN", "ADP", "PROPN"],
    "dep_head": [0, 0, 1],
    "relation": {"a": ["Ada"], "b": ["Peru"], "a_start": 0, "b_start": 2, "relation": NATIONALITY},
}


@quick
@given(changed_json([RECORD]), changed_text("Ruritania\nPeru\n"))
def test_sentences_that_are_read_can_be_described_and_drawn(records, names):
    with suppress(InputError):
        for candidate in training_examples(sentences_from(records)):
            assert features_of(candidate, Countries(names.split("\n")))
            assert "Path:" in candidate._repr_html_()


@quick
@given(changed_text('PERSON,GPE\n"Ada, Jr.",Peru\nBo,Chile\n'))
def test_pairs_that_are_read_can_be_written_and_read_again(text):
    try:
        pairs = scan_pairs(text, "f")
    except InputError:
        return
    assert scan_pairs(pairs_csv(pairs), "f") == pairs
