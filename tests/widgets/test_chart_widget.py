"""The chart widget's Python side: good input, bad input and students' bugs."""

import math
from collections import defaultdict

import pytest

import cky_course as cky

SENTENCE = "the girl saw the dog with a telescope"


@pytest.fixture(scope="module")
def toy():
    return cky.estimate_grammar(map(cky.binarise, cky.load_treebank("toy").train), smooth=False)


@pytest.fixture(scope="module")
def sample():
    return cky.CKYParser(cky.learn_grammar(cky.load_treebank("sample").train))


def dogs_bark(top=None):
    """A student's function, with its widest cell replaced by `top`."""
    good = {"S": (-3.0, ((0, 1, "N"), (1, 2, "V"))), "TOP": (-3.0, ((0, 2, "S"),))}
    cells = {(0, 1): {"N": (-1.0, ())}, (1, 2): {"V": (-2.0, ())}, (0, 2): top or good}
    return lambda words: defaultdict(dict, cells)


def unwritten(words):
    raise NotImplementedError


def test_a_cell_shows_the_winner_and_the_loser(toy):
    widget = cky.ChartWidget(toy, SENTENCE)
    widget.selected = [2, 8]
    html = widget.detail["html"]
    assert html.count('data-sources="2,3 3,8"') == 2
    assert html.index("VP|&lt;NP-PP&gt;") < html.index("beaten")


def test_a_new_sentence_is_tokenised_and_selects_the_widest_cell(sample):
    widget = cky.ChartWidget(sample)
    widget.sentence = "I can't swim."
    assert widget.view["size"] == 5 and widget.detail["cell"] == "0,5"
    widget.selected = [2, 8]  # a late click on the old chart
    assert widget.detail["cell"] == "0,5"


def test_helpers_do_not_drown_phrases(sample):
    html = cky.ChartWidget(sample, "Time flies like an arrow").detail["html"]
    symbols = [entry.partition("</b>")[0] for entry in html.split("<b>")[2:]]
    assert sum("|" in symbol for symbol in symbols) <= 3 < len(symbols)
    assert "from binarisation" in html


@pytest.mark.parametrize(
    ("sentence", "line"),
    [
        (" ", "Type a sentence"),
        ("the cat", "'cat' is not in the lexicon. This grammar knows: a, bird"),
        ("dog the", "cannot join"),
        ("( dog", "'-LRB-' is not"),
        ("🐕", "'🐕' is not"),
        ("dog " * 200, "200 words will not fit"),
    ],
)
def test_awkward_text_gets_a_line(toy, sentence, line):
    assert line in cky.ChartWidget(toy, sentence).view["message"]


def test_new_words_are_named_and_escaped(sample):
    widget = cky.ChartWidget(sample, ["I", "saw", "the", "<x>", "."])
    assert "new words: <x>" in widget.view["message"]
    still = widget._repr_mimebundle_()[0]["text/html"]
    assert "<x>" not in widget.view["table"] + widget.view["tree"] + widget.detail["html"] + still


def test_a_grammar_that_is_not_binary_is_converted():
    grammar = cky.estimate_grammar(cky.load_treebank("toy").train)
    assert "The best tree has" in cky.ChartWidget(grammar).view["message"]


def test_the_still_picture_is_the_same_every_time(toy):
    first, second = (cky.ChartWidget(toy, SENTENCE)._repr_mimebundle_()[0] for _ in range(2))
    assert first["text/plain"] == second["text/plain"]
    assert first["text/html"] == second["text/html"] and "<img" in first["text/html"]


@pytest.mark.parametrize("start", ["TOP", "S"])
def test_a_students_chart_gives_its_tree(start):
    view = cky.ChartWidget(dogs_bark(), "dogs bark", start).view
    assert "-3.00" in view["message"] and "bark" in view["tree"]
    assert ("TOP" in view["tree"]) == (start == "TOP")


@pytest.mark.parametrize(
    ("function", "line"),
    [
        (unwritten, "Write your answer"),
        (lambda words: words[9], "IndexError"),
        (lambda words: None, "return chart"),
        (lambda words: [[]], "returned a list"),
        ({}, "without calling it"),
        (lambda words: {}, "no tag for 'dogs'"),
        (lambda words: {(0, 1): {"N"}}, "Expected chart[i, j]"),
        (lambda words: {(0, 0): {"N": (0, ())}}, "0 ≤ i < j ≤ 2"),
        (lambda words: {"ab": {"N": (0, ())}}, "0 ≤ i < j ≤ 2"),
        (dogs_bark({"TOP": -1.0}), "chart[0, 2]['TOP'] is -1.0"),
        (dogs_bark({"TOP": (math.nan, ())}), "is (nan, ())"),
        (dogs_bark({"TOP": (0, (0, 2, "S"))}), "each child is"),
    ],
)
def test_a_broken_function_gets_a_line(function, line):
    assert line in cky.ChartWidget(function, "dogs bark").view["message"]


@pytest.mark.parametrize(
    ("top", "line"),
    [
        ({"S": (0, ())}, "has no TOP"),
        ({"TOP": (-math.inf, ())}, "has no TOP"),
        ({"TOP": (0, ((0, 2, "S"),))}, "S in cell (0, 2), which is not there"),
        ({"TOP": (0, ((0, 2, "S"),)), "S": (0, ((0, 2, "TOP"),))}, "in a circle"),
        ({"TOP": (0, ((1, 2, "V"), (0, 1, "N")))}, "do not cover"),
        ({"TOP": (1e9, ())}, "do not cover"),
    ],
)
def test_a_chart_with_no_tree_is_still_drawn(top, line):
    view = cky.ChartWidget(dogs_bark(top), "dogs bark").view
    assert line in view["message"] and view["table"] and not view["tree"]
