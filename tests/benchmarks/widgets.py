"""How long each widget of the lecture demos takes to answer: `python -m tests.benchmarks.widgets`.

This is the kernel's share, without the browser's. Every action is timed the first time it is done.
"""

from functools import partial

import ipywidgets as ipy

import cky_course as cky
from tests.benchmarks.timing import best_seconds
from tests.widgets.demos import controls, demo_widgets, typists

SENTENCE = (
    "The girl saw the dog with a telescope in the park with a bird in the park "
    "with the dog in a park with a girl."
)
TAKES_TREES = ("TreebankBrowser", "MarkovWidget", "EvaluationWidget")


def clicks(widget):
    """One use of each control."""
    for button in controls(widget, ipy.Button):
        yield button.click
    for box in controls(widget, ipy.Checkbox):
        yield partial(setattr, box, "value", not box.value)
    for menu in controls(
        widget, (ipy.Dropdown, ipy.Select, ipy.ToggleButtons, ipy.SelectionSlider)
    ):
        yield partial(setattr, menu, "index", ((menu.index or 0) + 1) % max(1, len(menu.options)))
    for slider in controls(widget, (ipy.IntSlider, ipy.FloatSlider, ipy.BoundedIntText)):
        step = slider.step if slider.value < slider.max else -slider.step
        yield partial(setattr, slider, "value", slider.value + step)
    if widget.has_trait("selected"):
        yield partial(setattr, widget, "selected", [1, 5])


def slowest(actions):
    seconds = [best_seconds(action, 1) for action in actions]
    return f"{1000 * max(seconds):5.0f} ms" if seconds else " " * 8


def main():
    parser = cky.CKYParser(cky.learn_grammar(cky.load_treebank("sample").train))
    tree = cky.one_line(parser.parse_one(SENTENCE))
    print(f"{'Slowest answer':20}   a click  26 words   a click then")
    for name, widget in demo_widgets().items():
        text = tree if name in TAKES_TREES else SENTENCE
        before = slowest(clicks(widget))
        typed = slowest(partial(type_in, text) for type_in in typists(widget))
        print(f"{name:20}  {before}  {typed}  {slowest(clicks(widget))}")


if __name__ == "__main__":
    main()
