"""A plot of accuracy against speed, for comparing parsers."""

import io
from collections.abc import Mapping
from typing import NamedTuple

from IPython.display import HTML

from cky_course.display.layout import as_image


class Point(NamedTuple):
    sentences_per_second: float
    accuracies: Mapping[str, float]  # by the name of the measure


def accuracy_plot(parsers: Mapping[str, Point], title: str) -> HTML:
    """Accuracy against speed, with a panel for each measure."""
    from matplotlib.figure import Figure
    from matplotlib.ticker import LogLocator

    measures = [*dict.fromkeys(name for point in parsers.values() for name in point.accuracies)]
    figure = Figure(figsize=(10, 4), layout="constrained")
    for axes, measure in zip(figure.subplots(1, len(measures), squeeze=False)[0], measures):
        for (name, (speed, accuracies)), marker in zip(parsers.items(), "osD^v*PXh" * 9):
            if measure in accuracies:
                colour = f"C{[*parsers].index(name)}"
                axes.plot(speed, accuracies[measure], marker, color=colour, ms=10, label=name)
        axes.set(xscale="log", xlabel="Sentences a second", ylabel=measure)
        axes.xaxis.set_major_locator(LogLocator(subs=(1, 3)))
        axes.xaxis.set_major_formatter("{x:,.0f}")
        axes.minorticks_off()
        axes.grid(alpha=0.3)
    figure.legend(*axes.get_legend_handles_labels(), loc="outside right center")
    figure.suptitle(title)
    figure.savefig(svg := io.StringIO(), format="svg", metadata={"Date": None})
    return HTML(as_image(svg.getvalue(), title))
