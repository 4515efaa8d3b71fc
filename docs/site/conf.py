"""Sphinx's settings for the manual. Its source folder is the checkout: see `course.py docs`."""

import json
import re
from pathlib import Path
from typing import Any

from docutils import nodes
from latex2mathml.converter import convert
from pygments.lexers import TextLexer

import cky_course
from cky_course.display.theme import STYLE_SHEET

project = html_title = "cky-course"
release = cky_course.__version__
extensions = ["myst_nb", "sphinx.ext.autodoc"]
root_doc = "docs/index"
# Never solutions/, nor exercises/, where the owner of a clone may have saved their answers.
include_patterns = ["README.md", "CHANGELOG.md", "docs/*.md", "notebooks/*.ipynb"]
include_patterns += ["cky_course/corpora/sample/README.md"]
exclude_patterns = [".*", "docs/_build", "notebooks/index.ipynb"]

nb_execution_mode = "off"
myst_enable_extensions = ["colon_fence", "dollarmath"]
myst_dmath_double_inline = True
myst_heading_anchors = 4

default_role = "code"  # what backticks mean in our docstrings
add_module_names = False
autodoc_member_order = "bysource"
python_maximum_signature_line_length = 90
autodoc_mock_imports = ["torch", "transformers", "huggingface_hub"]
toc_object_entries_show_parents = "hide"

html_theme = "furo"
html_static_path = [str(STYLE_SHEET), "site.css"]
html_css_files = ["theme.css", "site.css"]
html_extra_path = ["index.html"]
html_math_renderer = "mathml"  # MathJax would need a network
html_copy_source = html_show_copyright = False

STUB = Path(cky_course.__file__).with_suffix(".pyi").read_text("utf-8")
STILL_NOTE = """

:::{note}
This page is a saved copy, and its widgets are still pictures. To run the code and use the controls,
[open the course in Jupyter](../docs/students.md).
:::
"""
STILL_CAPTION = '<p class="still-caption">A still picture. In Jupyter, this widget is live.</p>'
# A sentence that asks for a click or a key, which only a running notebook can answer.
INSTRUCTION = re.compile(
    r"(?:^|(?<=[.?>])(?!\))|(?<=\.\))) ?"  # from the end of the sentence or tag before
    r"(?:Run each cell|Step through|Click|[^.?<>\n]*(?: press [*A-Z]| click | until you do))"
    r"[^.?<\n]*[.?]",
    re.MULTILINE,
)


def entries(parts: re.Match[str]) -> str:
    """The autodoc directives for every public name that is defined in these parts."""
    lines = ["```{eval-rst}", ".. currentmodule:: cky_course", ""]
    for part, name in re.findall(r"from \.(\w+)\S* import (\w+)", STUB):
        if part not in parts[1].split():
            continue
        lines.append(f".. {'autoclass' if name[0].isupper() else 'autofunction'}:: {name}")
        if name[0].isupper() and part != "widgets":
            lines += ["   :members:", "   :inherited-members: tuple, BaseException"]
        lines.append("")
    return "\n".join([*lines, "```"])


def for_reading(name: str, text: str) -> str:
    """A notebook with its unit's number in its title, and with no instructions for its widgets."""
    notebook = json.loads(text)
    has_widgets = False
    for cell in notebook["cells"]:
        if cell["cell_type"] == "markdown":
            cell["source"] = INSTRUCTION.sub("", "".join(cell["source"]))
        for output in cell.get("outputs", []):
            data = output.get("data", {})
            if re.fullmatch(r"<\w+>", "".join(data.get("text/plain", ""))):
                data["text/html"] = STILL_CAPTION + INSTRUCTION.sub("", "".join(data["text/html"]))
                has_widgets = True
    first = notebook["cells"][0]
    title, _, rest = "".join(first["source"]).partition("\n")
    if number := re.match(r"\d+", name):
        title = title.replace("# ", f"# {int(number[0])}. ", 1)
    first["source"] = title + (STILL_NOTE if has_widgets else "\n") + rest
    return json.dumps(notebook)


def prepare(_app: Any, page: str, source: list[str]) -> None:
    """Fill in the reference, and keep only the words of a link to an exercise."""
    if page.startswith("notebooks/"):
        source[0] = for_reading(page.removeprefix("notebooks/"), source[0])
    source[0] = re.sub(r"<!-- public names in: (.*) -->", entries, source[0])
    source[0] = re.sub(r"\[([^][]*)\]\(\.\./exercises/[\w-]+\.ipynb\)", r"\1", source[0])


def write_mathml(writer: Any, node: nodes.Element) -> None:
    display = "block" if isinstance(node, nodes.math_block) else "inline"
    writer.body.append(convert(node.astext(), display=display))
    raise nodes.SkipNode


def setup(app: Any) -> None:
    app.add_lexer("csv", TextLexer)
    app.connect("source-read", prepare)
    app.add_html_math_renderer("mathml", (write_mathml, None), (write_mathml, None))
