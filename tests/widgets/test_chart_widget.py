"""The chart widget's Python side: good input, bad input and students' bugs."""

import math
import re
from collections import defaultdict
from html import unescape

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


def text(widget):
    return unescape(widget.picture.value)


def entries(widget):
    return re.findall(r'data-pick="\d+" [^>]*aria-label="([^"]*)"', widget.picture.value)


def test_a_cell_shows_the_winner_and_the_loser(toy):
    widget = cky.ChartWidget(toy, SENTENCE)
    widget.click("2,8")
    winner, loser = entries(widget)
    assert "V(2,3) VP|&lt;NP-PP&gt;(3,8)" in winner and "beaten" not in winner
    assert "V(2,3) NP(3,8)" in loser and "beaten" in loser
    widget.click("1")
    assert f"Cell (2, 8): {loser}" in widget.picture.value and "stroke-dasharray" in text(widget)


def test_steps_fill_the_narrowest_cells_first_and_the_tree_comes_last(toy):
    widget = cky.ChartWidget(toy, SENTENCE)
    for name in ["Restart", *["Next"] * 8]:
        widget.stepper.buttons[name].click()
    assert "Step 9 of 36. Cell (0, 2): NP → D(0,1) N(1,2)" in text(widget)
    assert text(widget).count("not filled yet") == 27
    assert 'aria-current="step">    for each split' in text(widget)
    assert "A tree for" not in text(widget) and "in the best tree" not in text(widget)
    widget.click("0,8")
    assert "Step 36 of 36" in text(widget) and "A tree for" in text(widget)


def test_a_new_sentence_is_tokenised_and_selects_the_widest_cell(sample):
    widget = cky.ChartWidget(sample)
    widget.sentence.value = "I can't swim."
    widget.click("2,8")  # a late click on the old chart
    assert "<b>(0, 5)</b>" in text(widget)


def test_helpers_do_not_drown_phrases(sample):
    widget = cky.ChartWidget(sample, "Time flies like an arrow")
    symbols = [entry.split()[0] for entry in entries(widget)]
    assert sum("|" in symbol for symbol in symbols) <= 3 < len(symbols)
    assert "from binarisation" in text(widget)


@pytest.mark.parametrize(
    ("sentence", "line"),
    [
        (" ", "type a sentence"),
        ("the cat", "'cat' is not in the lexicon. This grammar knows: a, bird"),
        ("dog the", "cannot join"),
        ("( dog", "'-LRB-' is not"),
        ("🐕", "'🐕' is not"),
        ("dog " * 200, "1 to 40 words"),
    ],
)
def test_awkward_text_gets_a_line(toy, sentence, line):
    assert line in text(cky.ChartWidget(toy, sentence))


def test_new_words_are_named_and_escaped(sample):
    widget = cky.ChartWidget(sample, ["I", "saw", "the", "<x>", "."])
    assert "new words: <x>" in text(widget)
    still = widget._repr_mimebundle_()["text/html"]
    assert "<x>" not in widget.picture.value + still


def test_a_grammar_that_is_not_binary_is_converted():
    grammar = cky.estimate_grammar(cky.load_treebank("toy").train)
    assert "The best tree has" in text(cky.ChartWidget(grammar))


def test_the_still_picture_is_the_same_every_time(toy):
    first, second = (cky.ChartWidget(toy, SENTENCE)._repr_mimebundle_() for _ in range(2))
    assert first["text/plain"] == second["text/plain"]
    assert first["text/html"] == second["text/html"] and "<img" in first["text/html"]


@pytest.mark.parametrize("start", ["TOP", "S"])
def test_a_students_chart_gives_its_tree(start):
    widget = cky.ChartWidget(dogs_bark(), "dogs bark", start)
    assert "log-probability -3.00" in text(widget) and f"dogs bark. ({start} " in text(widget)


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
    assert line in text(cky.ChartWidget(function, "dogs bark"))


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
    shown = text(cky.ChartWidget(dogs_bark(top), "dogs bark"))
    assert line in shown and "Cell (0, 1): N" in shown and "A tree for" not in shown
