"""Plots that compare parsers."""

import pytest
from matplotlib.figure import Figure

from cky_course.display.curves import LOOKS, OTHER_LOOKS, curves_plot
from cky_course.display.latent import Point, accuracy_plot

BOTH, HEADS = {"F1": 60, "UAS": 70}, {"UAS": 90}


@pytest.fixture
def figures(monkeypatch):
    saved = []
    monkeypatch.setattr(Figure, "savefig", lambda figure, *_, **__: saved.append(figure))
    return saved


def legend_of(figure):
    [legend] = figure.legends
    entries = zip(legend.get_texts(), legend.get_lines())
    return {text.get_text(): (line.get_color(), line.get_marker()) for text, line in entries}


def test_a_parser_looks_the_same_in_every_plot_and_like_no_other(figures):
    accuracy_plot({"arc-eager": Point(5, HEADS), "latent": Point(9, BOTH)}, "Speed")
    curves = {"mine": {1: {"F1": 50}}, "latent": {1: BOTH}, "arc-eager": {1: HEADS}}
    curves_plot(curves, "Trees", "Size")
    first, second = map(legend_of, figures)
    assert second == first | {"mine": OTHER_LOOKS[0]}
    for looks in zip(*LOOKS.values(), *OTHER_LOOKS):
        assert len(set(looks)) == len(looks)


def test_a_curve_may_lack_some_points(figures):
    curves_plot({"all": {10: HEADS, 50: HEADS, 900: HEADS}, "last": {900: HEADS}}, "Trees", "Size")
    assert [list(line.get_xdata()) for line in figures[0].axes[0].lines] == [[0, 1, 2], [2]]


def test_the_panels_share_their_scales(figures):
    accuracy_plot({"arc-eager": Point(5000, HEADS), "latent": Point(9, BOTH)}, "Speed")
    left, right = figures[0].axes
    assert left.axis() == right.axis()
