"""The chart quiz, the forest and the N best."""

import math
import re
import shutil
from html import unescape
from xml.etree import ElementTree

import pytest
from nltk import Tree

import cky_course as cky
from checks.common.charts import as_dicts
from cky_course.display.chart import symbols_by_span
from cky_course.grammar.pcfg import Rule
from cky_course.widgets.forest import differences, forest_graph, graph_html, packed_forest
from tests.checks.notebooks import ROOT, answers
from tests.cky.brute_force import all_trees, random_grammar, random_sentence

SENTENCE = "the girl saw the dog with a telescope"
WIDGETS = [cky.ChartQuiz, cky.ForestWidget, cky.NBestWidget]
needs_dot = pytest.mark.skipif(not shutil.which("dot"), reason="there is no dot on PATH")


@pytest.fixture(scope="module")
def toy():
    return cky.estimate_grammar(map(cky.binarise, cky.load_treebank("toy").train), smooth=False)


def text(widget):
    return unescape(widget.picture.value)


@pytest.mark.parametrize("make", WIDGETS)
@pytest.mark.parametrize(
    ("sentence", "line"),
    [("", "type a sentence"), ("dog " * 200, "1 to"), ('<b>&" (🐕)', "not in the lexicon")],
)
def test_bad_input_gets_a_line_and_is_then_forgotten(toy, make, sentence, line):
    widget = make(toy, sentence)
    assert line in text(widget) and "<b>" not in widget.still()
    widget.sentence.value = "The girl saw the dog."
    assert "Nothing to show" not in text(widget) and "raised" not in text(widget)


def test_the_quiz_explains_hints_shows_and_undoes(toy):
    quiz = cky.ChartQuiz(toy, "the girl saw")
    quiz.answer.value = "N"
    assert "“the” lacks that tag" in text(quiz) and "D is missing" in text(quiz)
    quiz.answer.value = "<i>"
    assert "no symbol &lt;i&gt;" in quiz.picture.value
    quiz.answer.value = "d,"
    quiz.buttons["Show me"].click()
    quiz.buttons["Show me"].click()
    quiz.buttons["Hint"].click()
    assert "k = 1, cells (0, 1) and (1, 2)" in text(quiz) and "with D" not in text(quiz)
    quiz.buttons["Hint"].click()
    assert "NP → D N, with D in (0, 1) and N in (1, 2)" in text(quiz)
    quiz.answer.value = "NP S"
    assert "S → NP VP needs a split k with NP in (0, k) and VP in (k, 2)" in text(quiz)
    for answer in ["NP", "-", "-"]:
        quiz.answer.value = answer
    assert "there is no parse" in text(quiz)
    quiz.buttons["Undo"].click()
    assert "Cell (0, 3), " in text(quiz)
    quiz.sentence.value = "a dog"
    assert "Cell (0, 1), “a”" in text(quiz)


@pytest.mark.parametrize("seed", range(12))
def test_the_forest_has_just_the_items_of_complete_trees(seed):
    grammar, words = random_grammar(seed, cycles=False), random_sentence(seed, 3)
    chart = cky.CKYParser(grammar).chart(words)

    def items(tree):
        return {(*span, s) for span, symbols in symbols_by_span(tree).items() for s in symbols}

    used = set().union(*(items(Tree.fromstring(tree)) for tree in all_trees(grammar, words)))
    if chart.logprob == -math.inf:
        assert not used
    else:
        ways, best, is_whole = packed_forest(chart, 10_000)
        assert (set(ways), best, is_whole) == (used, items(chart.tree(binarised=True)), True)


@needs_dot
def test_a_treebank_forest_is_cut_and_says_so():
    grammar = cky.learn_grammar(cky.load_treebank("sample").train, vertical=1)
    widget = cky.ForestWidget(grammar, "She eats pizza with anchovies in the park.")
    assert "Only the likeliest" in text(widget) and text(widget).count('class="node') < 100
    assert "small grammar" in text(cky.ChartQuiz(grammar, "She eats."))


@needs_dot
def test_words_and_labels_stay_text_in_dot():
    words, tag = ['<b>&amp;"', "\\N\\"], '{a|"b}'
    lexicon = cky.Lexicon({word: {tag: 0.5} for word in words})
    chart = cky.CKYParser(cky.Grammar({Rule("TOP", (tag, tag)): 1}, lexicon)).chart(words)
    svg = graph_html(forest_graph(words, *packed_forest(chart)[:2]))
    assert {*words, tag, "TOP 0–2"} <= set(ElementTree.fromstring(svg).itertext())


def test_a_long_quiz_shortens_its_cells_and_a_click_lists_them(toy):
    quiz = cky.ChartQuiz(toy, "the girl saw the dog" + " with a telescope" * 3)
    for _ in range(14 * 15 // 2):
        quiz.buttons["Show me"].click()
    assert "there is a parse" in text(quiz) and ">S …<" in quiz.picture.value
    quiz.click("0,14")
    assert "TOP → S" in text(quiz).partition("The chart is full")[0]


def test_without_dot_there_is_a_line_and_the_same_still(toy, monkeypatch, tmp_path):
    still = cky.ForestWidget(toy, SENTENCE).still()
    monkeypatch.setenv("PATH", str(tmp_path))
    widget = cky.ForestWidget(toy, SENTENCE)
    assert "install Graphviz" in text(widget) and "Trees: 2." in text(widget)
    assert "Each dot" not in text(widget) and widget.still() == still


def test_the_shares_add_up_with_our_ranking_or_the_students(toy):
    theirs = answers(ROOT / "solutions" / "04-cky-exercise.ipynb")["n_best"]
    for function in [None, theirs]:
        widget = cky.NBestWidget(toy, SENTENCE, function)
        assert "Shown here: 100%" in text(widget) and "No. 2" in text(widget)
        widget.n.value = 1
        assert "100%." not in text(widget) and "No. 2" not in text(widget)


def test_words_among_symbols_do_not_shift_the_spans_that_are_compared():
    first = Tree.fromstring("(E (E (E x) + (E x)) + (E x))")
    second = Tree.fromstring("(E (E x) + (E (E x) + (E x)))")
    nodes = differences(first, second).subtrees(lambda node: node.label() != "E")
    assert [node.leaves() for node in nodes] == [["x", "+", "x"]]


@pytest.mark.parametrize(
    ("function", "line"),
    [
        (answers(ROOT / "exercises" / "04-cky-exercise.ipynb")["n_best"], "Write your answer"),
        (lambda *_: None, "returned None"),
        (lambda *_: [(0.5, Tree("N", ["dog"]))], "expected (logprob, tree)"),
        (lambda *_: 1 / 0, "ZeroDivisionError"),
    ],
)
def test_a_students_bug_gets_a_line(toy, function, line):
    assert line in unescape(cky.NBestWidget(toy, SENTENCE, function).still())


@pytest.mark.parametrize("make", [cky.NBestWidget, cky.GrammarExplorer])
def test_a_full_stop_is_dropped_only_if_the_grammar_has_never_seen_one(make):
    guesses_tags = cky.learn_grammar(cky.load_treebank("toy").train)
    assert text(make(guesses_tags, f"{SENTENCE}.")) == text(make(guesses_tags, SENTENCE))
    has_stops = cky.grammar_from_string("S -> V P\nV -> 'go'\nP -> '.'")
    assert ">.</text>" in text(make(has_stops, "go."))


@pytest.mark.parametrize("widget", ["ChartQuiz", "ForestWidget", "NBestWidget", "GrammarExplorer"])
def test_a_toy_grammar_ignores_a_final_stop(toy, widget):
    bare, stopped = (getattr(cky, widget)(toy, f"The girl saw the dog{x}") for x in ("", "."))
    assert stopped.picture.value == bare.picture.value and "No parse" not in text(bare)


def test_so_does_the_chart_even_of_a_students_function(toy):
    parser = cky.CKYParser(toy)
    for source in parser, lambda words: as_dicts(parser.chart(words)):
        widget = cky.ChartWidget(source, "The girl saw the dog.")
        assert "Step 15 of 15" in text(widget) and len(widget.best_tree.leaves()) == 5


def test_the_quiz_tells_right_from_wrong_by_colour_and_by_mark(toy):
    quiz = cky.ChartQuiz(toy, "the girl saw")
    for answer, mark, kind in ("N", "✗", "wrong"), ("D", "✓", "right"):
        quiz.answer.value = answer
        assert mark in text(quiz) and f"cky-{kind}" in quiz.picture.value


def test_a_clicked_cell_is_asked_once_the_cells_inside_it_are_filled(toy):
    quiz = cky.ChartQuiz(toy, "the girl saw the dog")
    quiz.click("0,2")
    assert "Fill (0, 1) first" in text(quiz)
    quiz.answer.value = "D"
    quiz.answer.value = "N"
    quiz.click("0,2")
    assert "Cell (0, 2), “the girl”" in text(quiz)
    quiz.click("0,1")
    assert "D → “the” is in the lexicon" in text(quiz)


def test_a_clicked_bar_shows_its_tree_beside_the_best(toy):
    widget = cky.NBestWidget(toy, SENTENCE)
    widget.click("1")
    trees = text(widget).partition("Of all the probability")[0]
    assert re.findall(r'<g class="cky-focus".*?>(\w+)</text>', trees) == ["NP"]
    widget = cky.NBestWidget(toy, SENTENCE + " in the park")
    widget.click("2")
    assert re.findall(r'cky-part[^>]*"No. (\d)', text(widget)) == ["3", "1"]


def test_a_chart_is_saved_as_a_drawing(toy, tmp_path):
    cky.save_svg(cky.CKYParser(toy).chart(["the", "dog"]), tmp_path / "chart.svg")
    texts = [*ElementTree.parse(tmp_path / "chart.svg").getroot().itertext()]
    assert sorted(texts) == sorted(["0", "1", "1", "2", "the", "dog", "D", "N", "NP"])
