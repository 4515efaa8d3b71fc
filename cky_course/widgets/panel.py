"""The shell that most widgets share: some controls above a picture."""

from typing import Any

import anywidget
import ipywidgets

from cky_course.display.layout import paragraph
from cky_course.files import InputError
from cky_course.grading.calling import AnswerError


class ArrowKeys(anywidget.AnyWidget):
    """Invisible. It keeps Jupyter from taking the arrow keys of the menus beside it."""

    _esm = """export default { render({ el }) {
      const keep = ({ target }) => {
        const isOurs = el.parentNode?.contains(target) && target.matches("select, [role=slider]");
        if (isOurs) target.dataset.lmSuppressShortcuts = "true";
      };
      document.addEventListener("focusin", keep);
      return () => document.removeEventListener("focusin", keep);
    } }"""


class Panel(ipywidgets.VBox):
    """A subclass makes its controls, passes them to `__init__`, and writes `draw`.

    The picture is drawn again whenever a control's value changes. Call `refresh` after a click.
    """

    def __init__(self, *controls: ipywidgets.Widget) -> None:
        self.picture = ipywidgets.HTML(layout={"overflow": "auto"})
        super().__init__([*controls, ArrowKeys(), self.picture])
        pending = list(controls)
        for control in pending:
            pending += getattr(control, "children", ())
            if control.has_trait("value"):
                control.observe(self.refresh, "value")
        self.refresh()

    def draw(self) -> str:
        """The picture, as HTML. An InputError is shown as a line in its place."""
        raise NotImplementedError

    def still(self) -> str:
        """The picture for readers who have no kernel. Saved notebooks lose inline SVG."""
        return str(self.picture.value)

    def refresh(self, _change: object = None) -> None:
        try:
            self.picture.value = self.draw()
        except AnswerError as error:
            self.picture.value = paragraph(str(error))
        except InputError as error:
            self.picture.value = paragraph(f"Nothing to show: {error}.")
        except Exception as error:  # a student's function can return almost anything
            self.picture.value = paragraph(f"The code raised {type(error).__name__}: {error}")

    def __repr__(self) -> str:
        return f"<{type(self).__name__}>"

    def _repr_mimebundle_(self, **kwargs: Any) -> Any:
        return {**super()._repr_mimebundle_(**kwargs), "text/html": self.still()}
