"""The theme, for Python. Its colours and type sizes are set once, in theme.css."""

import re
from functools import cache
from pathlib import Path
from typing import Literal, get_args

Meaning = Literal["gold", "predicted", "right", "wrong", "focus", "muted"]

# JupyterLab serves only the files that lie inside an extension.
STYLE_SHEET = Path(__file__).parents[1] / "jupyter/labextensions/cky-course/lib/theme.css"
# How Colab and VS Code say that the page is dark. JupyterLab sets the colour scheme itself.
DARK_PAGES = ':is([theme="dark"], .vscode-dark) :is(.cky-panel, .cky-styled) { color-scheme: dark }'
CSS = STYLE_SHEET.read_text(encoding="utf-8") + DARK_PAGES
# The light theme's colours, for pictures that no style sheet reaches, such as a saved SVG file.
COLOURS: dict[str, str] = dict(re.findall(r"--cky-(\w+): light-dark\((#\w+)", CSS))
FONT = re.findall(r"--cky-font: (.*);", CSS)[0].replace('"', "'")  # to go in an attribute
SHARED = (  # how the rules begin that a verdict or a still picture needs
    rf":root|(?::is\()?\.cky-(?:{'|'.join(get_args(Meaning))}|chip|row|notice|pseudocode|unseen)\b"
)
TEXT = int(re.findall(r"--cky-text: (\d+)px", CSS)[0])


def styled(html: str) -> str:
    """An output that brings its own style, for editors that do not load our extension."""
    return f'<div class="cky-styled"><style>{_shared_style()}</style>{html}</div>'


@cache
def _shared_style() -> str:
    """The colours and the common shapes alone, since every output is saved with its copy."""
    rules = re.findall(rf"(?ms)^(?:{SHARED})[^{{\n]*{{(?:[^\n]*}}$|.*?^}})", CSS)
    nested = re.sub(r"/\*.*?\*/", "", " ".join(rules)).replace(":root", "&")
    return f".cky-styled {{ {' '.join(nested.split())} }} {DARK_PAGES}"


def coloured(shapes: str, meaning: Meaning) -> str:
    """SVG shapes in a meaning's colour. On a page the class wins, and so follows its theme."""
    return f'<g class="cky-{meaning}" color="{COLOURS[meaning]}" fill="currentColor">{shapes}</g>'
