import re
from dataclasses import replace
from xml.etree import ElementTree

import pytest

from cky_course import load_treebank
from cky_course.display import tree_svg
from cky_course.evaluation.brackets import align, flatten
from cky_course.evaluation.parseval import count
from cky_course.trees.binarise import binarise
from cky_course.widgets.evaluation import (
    CONVENTIONS,
    MEASURES,
    EvaluationWidget,
    mark_brackets,
    marked_tree,
)


def cells(*figures):
    return "".join(f"<td>{figure}</td>" for figure in figures)


def said(*figures):
    return " ".join(f"{name} {figure}." for name, figure in zip(MEASURES, figures))


def marks(widget):
    names = ["matched", "missed", "extra", "crossing"]
    return [widget.picture.value.count(f'class="{name}"') for name in names]


def test_marks_and_scores_follow_the_controls():
    widget = EvaluationWidget()
    assert marks(widget) == [6, 3, 1, 1]
    assert said("60.0", "50.0", "54.5", 1) in widget.picture.value
    widget.labelled.value = False
    assert marks(widget) == [8, 2, 0, 1]
    widget.predicted.value = widget.gold.value
    assert said("100.0", "100.0", "100.0", 0, "1.000") in widget.picture.value
    widget.lineages.value = True
    assert "NP NP [ S" in widget.picture.value


def test_the_textbook_example_in_which_every_node_counts():
    gold, predicted = "(W (X a) (Y (Z b) (V c d)))", "(W (X a) (Y b) (Z c d))"
    widget = EvaluationWidget(gold, predicted, "every-node")
    assert said("50.0", "40.0", "44.4", 0) in widget.picture.value
    widget.labelled.value = False
    assert said("100.0", "80.0", "88.9", 0) in widget.picture.value


@pytest.mark.parametrize("conventions", CONVENTIONS)
def test_labels_are_cut_only_by_conventions_that_say_so(conventions):
    gold, predicted = (f"(S (NP-{role} (N cats)) (V purr))" for role in ("SBJ", "OBJ"))
    html = EvaluationWidget(gold, predicted, conventions).picture.value
    is_cut = not conventions.startswith("every")
    assert (said("100.0", "100.0", "100.0") in html) == ("drop function tags" in html) == is_cut
    assert ("NP-SBJ −" in html and "NP-OBJ +" in html) != is_cut


def test_a_bracket_that_counts_once_has_one_mark():
    tree = "(S (NP (NP (N cats)) (, ,)) (VP (V purr)))"
    widget = EvaluationWidget(tree, tree, "course")
    assert "of 3 gold" in widget.picture.value and marks(widget) == [6, 0, 0, 0]
    assert "NP =" in widget.picture.value and "not counted again" in widget.picture.value
    widget.gold.value = "(S (N cats) (VP (, ,) (V purr)))"
    assert "3 predicted" in widget.picture.value and marks(widget) == [4, 0, 1, 0]


def test_a_repeated_bracket_does_not_match_a_second_gold_one():
    gold, predicted = (f"(S (NP ({x} (N cats)) (, ,)) (VP (V purr)))" for x in ("NX", "NP"))
    widget = EvaluationWidget(gold, predicted, "course")
    widget.labelled.value = False
    assert said("100.0", "75.0") in widget.picture.value
    assert "3 matched, of 4 gold and 3 predicted" in widget.picture.value


def test_the_save_buttons_get_their_files(monkeypatch):
    widget, sent = EvaluationWidget(), []
    monkeypatch.setattr(widget.picture, "send", sent.append)
    names = re.findall('data-save="([^"]*)"', widget.picture.value)
    for name in [*names, "no such file"]:
        widget.picture._handle_custom_msg({"save": name}, [])
    assert [file["name"] for file in sent] == names and len(set(names)) == 4
    svg, latex = (file["text"] for file in sent[2:])
    assert "PP +" in ElementTree.fromstring(svg).itertext() and "data-pick" not in svg
    assert "[{PP}" in latex


@pytest.mark.parametrize("labelled", [True, False])
@pytest.mark.parametrize("name", CONVENTIONS)
def test_the_marks_agree_with_the_scorer(name, labelled):
    rules = replace(CONVENTIONS[name], labelled=labelled)
    for tree in load_treebank("sample").test[:30]:
        gold, test = align(flatten(tree, rules), flatten(binarise(tree), rules), rules)
        wanted, found = mark_brackets(gold, test, rules)
        row = count(gold, test, rules)[0]
        assert wanted.count("matched") == found.count("matched") == row.matched
        assert len(wanted) - wanted.count("repeated") == row.gold
        assert len(found) - found.count("repeated") == row.predicted
        assert found.count("crossing") == row.crossing
        ElementTree.fromstring(tree_svg(marked_tree(test, found, range(2), "predicted")))


@pytest.mark.parametrize("conventions", CONVENTIONS)
@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("", "type one tree"),
        ("()", "type one tree"),
        ("<b>", "type one tree"),
        ("(N a) (N b)", "type one tree"),
        ("cats 🐕", "outside any tree"),
        ("(S (N cats)", "lacks a closing bracket"),
        ("(N cats))", "bracket too many"),
        ("(S (N zyx))", "same words"),
        ("(S" + " (N a)" * 200 + ")", "60 words"),
        ("(S " * 500 + "a" + ")" * 500, "250 nodes"),
    ],
    ids=lambda value: value[:20],
)
def test_odd_input_gets_a_helpful_line(text, line, conventions):
    widget = EvaluationWidget(predicted=text, conventions=conventions)
    assert line in widget.picture.value and line in widget.still()


@pytest.mark.parametrize("conventions", CONVENTIONS)
@pytest.mark.parametrize(
    "text", ["(<b> (<b> <b>) (N 🐕))", "(N a)", "(S (. .))", "(S (X) (N a))", "(S (-NONE- *))"]
)
def test_odd_trees_are_drawn_escaped(text, conventions):
    html = EvaluationWidget(text, text, conventions, lineages=True).picture.value
    assert "<svg" in html or "no word to score" in html
    assert "<b>" not in re.sub("<p[^>]*><b>", "", html)


def unanswered(gold, predicted):
    raise NotImplementedError


@pytest.mark.parametrize(
    ("function", "line"),
    [
        (unanswered, "Write your answer"),
        (lambda gold, predicted: 1 / 0, "ZeroDivisionError"),
        (lambda gold, predicted: gold.clear(), "expected 3 numbers, not None"),
        (lambda gold, predicted: "<b>", "&lt;b&gt;"),
    ],
)
def test_a_bug_in_one_function_leaves_the_rest(function, line):
    widget = EvaluationWidget(scores=function, crossing=lambda gold, predicted: len(gold) + 6)
    assert line in widget.picture.value and cells(*"–––7–") in widget.picture.value
    assert marks(widget) == [6, 3, 1, 1]


def test_the_still_has_images_in_place_of_svg():
    still = EvaluationWidget().still()
    assert still.count("<img") == 2 and "<svg" not in still


def test_a_click_on_a_bracket_lights_its_words_in_both_trees():
    def lit():
        return re.findall(r'class="cky-focus".*?>(\w+)</text>', widget.picture.value)

    widget = EvaluationWidget()
    widget.click("1 4 predicted NP")
    assert 'data-pick="1 4 predicted NP"' in widget.picture.value
    assert lit() == ["men", "and", "women"] * 2
    assert "data-pick" not in widget.still()
    widget.click("1 4 predicted NP")
    assert lit() == []


def test_trees_too_wide_to_share_the_picture_come_one_at_a_time():
    assert EvaluationWidget().draw().name == "Trees"
    tree = f"(S {'(N telescope)' * 8})"
    view = EvaluationWidget(tree.replace("S", "NP"), tree).draw()
    assert view.status == "Extra in the prediction: S."
    assert view.picture.count("<svg") == view.panels["Predicted"].count("<svg") == 1
