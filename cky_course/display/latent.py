"""Pictures for the lesson on latent grammars."""

import io
from collections.abc import Mapping, Sequence
from html import escape
from typing import Any, NamedTuple

from IPython.display import HTML

from cky_course.display.layout import NO_MATHS, as_image

TOP_WORDS = 7
BLUE = "#2a7de1"


def subcategories_html(tag: str, words: Sequence[str], counts: Any) -> str:
    """A card for each column of `counts[word, subcategory]`, with a bar behind its top words."""

    def card(number: int, column: Any) -> str:
        total, lines = column.sum(), ""
        for word in (-column.round(3)).argsort(kind="stable")[:TOP_WORDS]:
            if column[word] >= 0.5:
                share = f"{column[word] / total:.0%}"
                lines += (
                    f'<div style="background:linear-gradient(90deg,{BLUE}55 {share},#0000 0)">'
                    f'<span style="float:right">{share}</span>{escape(words[word])}</div>'
                )
        return (
            '<div style="display:inline-block;vertical-align:top;width:11em;margin:0 .8em .8em 0;'
            'padding:.4em;border:1px solid;border-radius:6px;font-size:15px;line-height:1.5">'
            f"<b>{escape(tag)}-{number}</b>, {total:,.0f} uses{lines}</div>"
        )

    return f'<div class="{NO_MATHS}">{"".join(card(*x) for x in enumerate(counts.T))}</div>'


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
