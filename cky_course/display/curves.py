"""Plots that compare parsers, such as learning curves."""

import io
from collections.abc import Callable, Mapping, Sequence
from itertools import cycle
from typing import Any

from IPython.display import HTML
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cky_course.display.layout import as_image, table
from cky_course.display.theme import COLOURS, TEXT

Measures = Mapping[str, float]  # by the name of the measure
Curve = Mapping[int, Measures]  # at each x
Series = Sequence[tuple[float, Measures]]  # each x, and the measures there

STYLE: Any = {
    "font.size": TEXT * 0.75,  # points
    **dict.fromkeys(["text.color", "axes.labelcolor"], COLOURS["ink"]),
    **dict.fromkeys(["xtick.color", "ytick.color"], COLOURS["muted"]),
    **dict.fromkeys(["axes.edgecolor", "grid.color"], COLOURS["line"]),
    **dict.fromkeys(["axes.spines.top", "axes.spines.right", "legend.frameon"], False),
}
# A parser has one colour and one marker in every lesson. Either is enough to tell it apart.
LOOKS = {
    "baseline": ("#767f8d", "X"),
    "plain PCFG": ("#56b4e9", "v"),
    "with parents": ("#0060b0", "^"),
    "with marks": ("#009e73", "s"),
    "latent": ("#e69f00", "D"),
    "latent, product of 3": ("#8c510a", "d"),
    "arc-eager": ("#1c2330", "P"),
    "neural spans": ("#6b3fb8", "o"),
    "neural arcs": ("#d6409f", "*"),
}
OTHER_LOOKS = list(zip(["#00838f", "#d55e00", "#808000", "#a01a4d", "#4b5d8a"], "hp<>8"))


def curves_plot(curves: Mapping[str, Curve], across: str, title: str) -> HTML:
    """A panel for each measure. The values of x are evenly spaced, whatever they are."""
    xs = sorted({x for curve in curves.values() for x in curve})

    def label(axes: Axes) -> None:
        axes.set_xticks(range(len(xs)), [f"{x:,}" for x in xs])
        axes.set_xlabel(across)

    points = {name: [*curve.items()] for name, curve in curves.items()}
    series = {
        name: [(place, curve[x]) for place, x in enumerate(xs) if x in curve]
        for name, curve in curves.items()
    }
    return panels(series, label, title, figures_table(points, across))


def figures_table(series: Mapping[str, Series], across: str) -> str:
    """What a plot shows, for a screen reader."""
    rows = [
        [name, f"{x:,g}", measure, f"{value:.1f}"]
        for name, points in series.items()
        for x, measures in points
        for measure, value in measures.items()
    ]
    return table(["Parser", across, "Measure", "Value"], rows)


@rc_context(STYLE)
def panels(
    series: Mapping[str, Series], label_x: Callable[[Axes], None], title: str, text: str
) -> HTML:
    """A panel for each measure. All have the same scales, so that they can be compared."""
    measures = [*dict.fromkeys(m for points in series.values() for m in points[0][1])]
    figure = Figure(figsize=(10, 4), layout="constrained")
    [row] = figure.subplots(1, len(measures), sharex=True, sharey=True, squeeze=False)
    lines, spare = {}, cycle(OTHER_LOOKS)
    for name, points in series.items():
        colour, marker = LOOKS.get(name) or next(spare)
        for axes, measure in zip(row, measures):
            if found := [(x, values[measure]) for x, values in points if measure in values]:
                look: Any = {"color": colour, "marker": marker, "ms": 15 if marker == "*" else 10}
                [lines[name]] = axes.plot(*zip(*found), "-" if len(found) > 1 else " ", **look)
    for axes, measure in zip(row, measures):
        label_x(axes)
        axes.set_title(measure)
        axes.grid(alpha=0.5)
    if len(lines) > 1:
        figure.legend(lines.values(), lines, loc="outside right center")
    figure.suptitle(title)
    figure.savefig(svg := io.StringIO(), format="svg", metadata={"Date": None})
    return HTML(as_image(svg.getvalue(), title, text))
