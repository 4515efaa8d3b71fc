"""A text box that is handed in by Enter alone."""

import anywidget
import traitlets


class AnswerBox(anywidget.AnyWidget):
    """ipywidgets' own box also hands in its text when a button beside it is clicked."""

    _esm = """export default { render({ model, el }) {
      el.innerHTML = `<label class="jupyter-widgets widget-inline-hbox widget-text">
        <span class="widget-label"></span><input type="text" class="widget-input"></label>`;
      el.querySelector("span").textContent = model.get("description");
      const input = el.querySelector("input");
      input.addEventListener("keydown", ({ key }) => {
        if (key !== "Enter") return;
        model.set("value", input.value);
        model.save_changes();
      });
      model.on("msg:custom", () => { input.value = ""; });
    } }"""

    description = traitlets.Unicode().tag(sync=True)
    value = traitlets.Unicode().tag(sync=True)

    def clear(self) -> None:
        """Empty the box, even of text that was never handed in."""
        self.value = ""
        self.send("clear")
