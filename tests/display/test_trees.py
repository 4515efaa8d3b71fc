"""The tree drawer: its geometry, read back from the SVG, and bare trees in a notebook."""

import re
from functools import cache
from itertools import combinations, pairwise
from random import Random
from xml.etree import ElementTree

import pytest
from IPython.core.formatters import DisplayFormatter
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Bbox
from nltk import ParentedTree, Tree

import cky_course as cky
from cky_course.display import tree_image, tree_svg
from cky_course.drawn import draw_nltk_trees
from cky_course.widgets.evaluation import EvaluationWidget

LABELS = ["S", "NP", "VP", "WHADVP", "NP-SBJ-1", "NP|<DT-JJ-NN>^S", "."]
WORDS = ["a", "I", "dog", "mammoth", "internationalisation", ","]
SVG = "{http://www.w3.org/2000/svg}"


def random_tree(random, words):
    """Lopsided, with unit chains and with words that have no tag."""
    if len(words) == 1 and random.random() < 0.6:
        return Tree(random.choice(LABELS), words)
    cuts = random.sample(range(1, len(words)), random.randint(0, min(3, len(words) - 1)))
    parts = [words[i:j] for i, j in pairwise([0, *sorted(cuts), len(words)])]
    children = [
        part[0] if len(part) == 1 and random.random() < 0.1 else random_tree(random, part)
        for part in parts
    ]
    return Tree(random.choice(LABELS), children)


@cache
def true_width(text, size):
    """In DejaVu Sans, which is among the widest fonts that a browser may choose."""
    font = FontProperties(family="DejaVu Sans", size=size)
    return text_to_path.get_text_width_height_descent(text, font, ismath=False)[0]


def label_boxes(svg):
    for text in svg.iter(f"{SVG}text"):
        x, y, size = (float(text.get(name)) for name in ("x", "y", "font-size"))
        half = true_width(text.text, size) / 2
        yield Bbox.from_extents(x - half, y - 0.8 * size, x + half, y + 0.25 * size)


def outlines(svg):
    for rect in svg.iter(f"{SVG}rect"):
        bounds = (float(rect.get(name)) for name in ("x", "y", "width", "height"))
        yield Bbox.from_bounds(*bounds).padded(-0.5)  # an edge ends on the outline


def edges(svg):
    for path in svg.iter(f"{SVG}path"):
        x1, y1, x2, y2, *drop = map(float, re.findall(r"[\d.]+", path.get("d")))
        yield Path([(x1, y1), (x2, y2), *[(x2, y) for y in drop]])


def assert_is_clear(text):
    svg = ElementTree.fromstring(text)
    labels = [*label_boxes(svg)]
    boxes = [*labels, *outlines(svg)]
    extents = [box.extents.tolist() for box in labels]
    for edge in edges(svg):
        assert not any(edge.intersects_bbox(box, filled=False) for box in boxes)
    for a, b in combinations(extents, 2):
        assert a[2] < b[0] or b[2] < a[0] or a[3] < b[1] or b[3] < a[1]
    width, height = float(svg.get("width")), float(svg.get("height"))
    assert all(x0 >= 0 and y0 >= 0 and x1 <= width and y1 <= height for x0, y0, x1, y1 in extents)


def test_no_edge_runs_through_a_label_and_no_labels_meet():
    random = Random(0)
    for _ in range(100):
        tree = random_tree(random, random.choices(WORDS, k=random.randint(1, 25)))
        assert_is_clear(svg := tree_svg(tree))
        assert svg.count("<path") == len(tree.treepositions()) - 1


def test_nor_in_the_scoring_widget():
    random, widget = Random(0), EvaluationWidget(conventions="every-node")
    for _ in range(20):
        words = random.choices(WORDS, k=random.randint(1, 12))
        widget.gold.value, widget.predicted.value = (str(random_tree(random, words)) for _ in "gp")
        gold, predicted = re.findall("<svg.*?</svg>", widget.picture.value)
        assert_is_clear(gold)
        assert_is_clear(predicted)


def test_labels_and_leaves_need_not_be_text():
    svg = ElementTree.fromstring(tree_svg(Tree(1, ["a", ("dog", "NN"), Tree("X", [2, None])])))
    assert [*svg.itertext()] == ["1", "a", "dog/NN", "X", "2", "None"]


@pytest.mark.parametrize("convert", [Tree.convert, ParentedTree.convert])
def test_a_bare_tree_is_an_image_on_a_card(convert, monkeypatch):
    class Shell:
        display_formatter = DisplayFormatter()

    monkeypatch.setattr("IPython.get_ipython", Shell)
    draw_nltk_trees()
    tree = cky.load_treebank("toy").test[0]
    shown = Shell.display_formatter.format(convert(tree))[0]
    assert type(tree) is Tree and shown.keys() == {"text/plain", "text/html"}
    assert shown["text/html"] == tree_image(tree)
