"""The shell that most widgets share: some controls above a picture."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from html import escape
from pathlib import Path
from typing import Any, NamedTuple

import anywidget
import ipywidgets
import traitlets
from nltk import Tree

from cky_course.dependency.tree import DependencyTree
from cky_course.display.arcs import Arcs, arcs_svg, arcs_table
from cky_course.display.bars import Bar, bars_svg, bars_table
from cky_course.display.latex import to_latex
from cky_course.display.layout import NO_MATHS, as_image, unseen, without_controls
from cky_course.display.theme import CSS, Meaning, styled
from cky_course.display.trees import tree_outline, tree_pictures
from cky_course.display.triangle import Boxes, Span, triangle_svg, triangle_table
from cky_course.files import InputError
from cky_course.formats.tokenise import split_sentences, split_words, words_in
from cky_course.grading.calling import AnswerError
from cky_course.widgets.stepper import Stepper

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
SCRIPTS = [Path(__file__).with_name(name) for name in ("downloads.js", "frame.js", "picture.js")]


class View(NamedTuple):
    """What `draw` returns. Panels go next to the picture if they fit, and otherwise into tabs."""

    status: str  # text, which a screen reader announces
    picture: str = ""  # HTML, which gets the room
    panels: Mapping[str, str] = {}  # HTML by name, the most needed first
    name: str = "Picture"  # on the picture's tab
    meaning: Meaning | None = None  # of the status, if that is a verdict

    def html(self) -> str:
        tint = f" cky-notice cky-{self.meaning}" if self.meaning else ""
        parts = {self.name: self.picture} | {
            name: f'<p class="cky-title"><b>{escape(name)}</b></p>{html}'
            for name, html in self.panels.items()
            if html
        }
        status = f'<p class="cky-status{tint} {NO_MATHS}">{escape(self.status)}</p>'
        return (status if self.status else "") + "".join(
            f'<div class="cky-part {NO_MATHS}" aria-label="{escape(name)}">{html}</div>'
            for name, html in parts.items()
            if html
        )


class Picture(anywidget.AnyWidget):
    """HTML that can be clicked, and whose parts glide from one value to the next."""

    _esm = "\n".join(file.read_text("utf-8") for file in SCRIPTS)  # anywidget takes one module
    _css = CSS  # for editors that do not load the course's JupyterLab extension
    value = traitlets.Unicode().tag(sync=True)
    tab = traitlets.Unicode().tag(sync=True)  # the name of the part that was chosen
    steady = traitlets.Bool().tag(sync=True)  # whether this value is a step from the last


class Panel(ipywidgets.VBox):
    """A subclass makes its controls, passes them to `__init__`, and writes `draw`.

    The picture is drawn again whenever a control's value changes, or after any click.
    """

    def __init__(self, *controls: ipywidgets.Widget) -> None:
        self.picture = Picture()
        self.picture.on_msg(lambda _picture, message, _buffers: self._hear(message))
        self._is_drawing = False
        super().__init__([*controls, self.picture])
        self.add_class("cky-panel")
        self._stepper: Stepper | None = None
        pending = list(controls)
        for control in pending:
            pending += getattr(control, "children", ())
            if isinstance(control, Stepper):
                self._stepper = control
            elif isinstance(control, ipywidgets.Button):
                control.on_click(self.refresh)
            elif control.has_trait("value"):
                control.observe(lambda change: self.refresh(change.owner), "value")
        self.refresh()

    def react(self, control: ipywidgets.Widget) -> None:
        """What else a use of the control does. It comes before `draw`."""

    def pick(self, key: str) -> None:
        """What a click does on a part of the picture that is `pickable(key, ...)`."""

    def edit(self, key: str, text: str) -> None:
        """What typing does in a box of the picture that is `editable(key, ...)`."""

    def draw(self) -> View | str:
        """A view, or just a picture as HTML. An InputError is shown as a line in its place."""
        raise NotImplementedError

    def refresh(self, control: ipywidgets.Widget | None = None) -> None:
        is_step = self._stepper is not None and control in self._stepper.children
        self._redraw(None if control is None else partial(self.react, control), is_step)

    def click(self, key: str) -> None:
        """Click a part of the picture, as the browser does."""
        self._redraw(partial(self.pick, key))

    def enter(self, key: str, text: str) -> None:
        """Type into a box of the picture, as the browser does."""
        self._redraw(partial(self.edit, key, text))

    def _hear(self, message: dict[str, str]) -> None:
        if "pick" in message:
            self.click(message["pick"])
        elif "edit" in message:
            self.enter(message["edit"], message["text"])
        elif "ping" in message:
            self.picture.send({"pong": True})
        elif (name := message.get("save", "")) in self._files:
            self.picture.send({"name": name, "text": self._files[name]()})

    def _redraw(self, action: Callable[[], None] | None, is_step: bool = False) -> None:
        if self._is_drawing:  # `react` and `draw` may set other controls
            return
        self._is_drawing = True
        self._stills: list[tuple[str, str]] = []
        self._files: dict[str, Callable[[], str]] = {}  # each is made only when it is asked for
        self._notes: list[str] = []
        try:
            if action:
                action()
            view = self._with_notes(self.draw())
        except AnswerError as error:
            view = View(str(error))
        except InputError as error:
            view = View(f"Nothing to show: {error}.")
        except Exception as error:  # a student's function can return almost anything
            view = View(f"The code raised {type(error).__name__}: {error}")
        finally:
            self._is_drawing = False
        self.picture.steady, self.picture.value = is_step, view.html()

    def _with_notes(self, drawn: View | str) -> View:
        view = View("", drawn) if isinstance(drawn, str) else drawn
        progress = self._stepper.progress() if self._stepper else ""
        sentences = dict.fromkeys([progress, *self._notes, view.status])
        return view._replace(status=" ".join(filter(None, sentences)))

    def say(self, text: str) -> None:
        """Add a sentence to the status of the next picture only, such as why a move was refused."""
        self._notes.append(text)

    def typed(self, box: ipywidgets.Text) -> str:
        """For `draw`: the sentence in a box. Of several, the first, with a line that says so."""
        sentences = split_sentences(box.value)
        are_tokens = split_words(box.value) == box.value.split()  # `A . B` is one sentence
        if len(sentences) < 2 or are_tokens:
            return box.value
        self.say(f"This is the first of {len(sentences):,} sentences.")
        return sentences[0]

    def tree(self, tree: Tree, plain: Tree | None = None) -> str:
        """For `draw`: the picture of a tree. If it is marked, LaTeX gets the `plain` one."""
        svg, image = tree_pictures(tree, key=f"tree {len(self._stills)}")
        if svg == image:  # both are a refusal
            return svg
        return self.with_still(self.savable(svg, plain or tree) + unseen(tree_outline(tree)), image)

    def arcs(
        self,
        words: Sequence[str],
        arcs: Arcs,
        tags: Sequence[str] = (),
        rivals: Arcs = (),
        tree: DependencyTree | None = None,
    ) -> str:
        """For `draw`: the picture that `arcs_svg` makes."""
        svg = arcs_svg(words, arcs, tags, rivals)
        description = f"Dependencies of: {' '.join(words)}"
        return self.figure(svg, description, tree, arcs_table(words, [*arcs, *rivals]))

    def bars(self, charts: Mapping[str, Sequence[Bar]], columns: int = 4) -> str:
        """For `draw`: bar charts, by their titles."""
        return self.figure(bars_svg(charts, columns), "; ".join(charts), text=bars_table(charts))

    def triangle(
        self, words: Sequence[str], boxes: Boxes, chosen: Span | None, sources: Sequence[Span] = ()
    ) -> str:
        """For `draw`: the picture that `triangle_svg` makes."""
        svg = triangle_svg(words, boxes, chosen, sources)
        return self.figure(svg, f"The chart for: {' '.join(words)}", text=triangle_table(boxes))

    def figure(
        self, svg: str, description: str, tree: Tree | DependencyTree | None = None, text: str = ""
    ) -> str:
        """For `draw`: any other SVG. A `tree` can be saved as LaTeX; `text` is HTML to be heard."""
        live = self.savable(svg, tree) + unseen(text)
        return self.with_still(live, as_image(svg, description, text))

    def savable(self, svg: str, tree: Tree | DependencyTree | None = None) -> str:
        """For `draw`: a drawing, with the buttons that save it."""
        name = f"{type(self).__name__}-{sum(file.endswith('.svg') for file in self._files) + 1}"
        self._files[f"{name}.svg"] = partial(without_controls, svg)
        saving = f'<input type="button" data-save="{name}.svg" value="Save SVG">'
        if tree is not None:
            self._files[f"{name}.tex"] = partial(to_latex, tree)
            saving += f'<input type="button" data-save="{name}.tex" value="Save LaTeX">'
        return f'<div class="cky-figure">{svg}<div class="cky-saving">{saving}</div></div>'

    def with_still(self, live: str, still: str) -> str:
        """For `draw`: a part of the picture, and what takes its place in a saved notebook."""
        self._stills.append((live, still))
        return live

    def still(self) -> str:
        """The picture for readers who have no kernel. Saved notebooks lose inline SVG."""
        html = str(self.picture.value)
        for live, still in self._stills:
            html = html.replace(live, still, 1)
        return without_controls(html)

    def __repr__(self) -> str:
        return f"<{type(self).__name__}>"

    _ipython_display_ = None  # that of ipywidgets 7 would leave out the still picture

    def _repr_mimebundle_(self, **kwargs: Any) -> Any:
        # The metadata tells Colab how to load anywidget.
        _, metadata = self.picture._repr_mimebundle_() or ({}, {})
        view = {"version_major": 2, "version_minor": 0, "model_id": self.model_id}
        data = {"text/plain": repr(self), "text/html": styled(self.still()), WIDGET_VIEW: view}
        return (data, metadata) if metadata else data


def row(*controls: ipywidgets.Widget) -> ipywidgets.HBox:
    """Controls side by side, which wrap where the page is narrow."""
    return ipywidgets.HBox(controls, layout={"flex_flow": "row wrap"})


def text_box(text: str, description: str, width: str = "20em") -> ipywidgets.Text:
    """A box whose value changes on Enter, not on every key."""
    layout = {"min_width": width}  # it grows with its text
    return ipywidgets.Text(text, description=description, continuous_update=False, layout=layout)


def sentence_box(sentence: Any) -> ipywidgets.Text:
    """It can be given anything that a parser takes, and fills what is left of its row."""
    text = sentence if isinstance(sentence, str) else " ".join(words_in(sentence))
    return text_box(text, "Sentence").add_class("cky-wide")


def tree_box(text: str, description: str) -> ipywidgets.Textarea:
    """For brackets or rules. It shares its row, and grows to show all its lines."""
    box = ipywidgets.Textarea(text, description=description, continuous_update=False)
    return box.add_class("cky-wide").add_class("cky-brackets")


def buttons(names: Iterable[str]) -> dict[str, ipywidgets.Button]:
    return {name: ipywidgets.Button(description=name, layout={"width": "auto"}) for name in names}
