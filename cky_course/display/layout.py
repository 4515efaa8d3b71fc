"""The pieces that every picture is put together from."""

from base64 import b64encode
from collections.abc import Iterable, Mapping
from functools import singledispatch
from html import escape

# Without these classes Jupyter would typeset whatever lies between two tags like PRP$.
NO_MATHS = "tex2jax_ignore mathjax_ignore"
TINTS = {"success": "46,160,67", "warning": "229,138,0", "info": "43,140,229"}  # red, green, blue


@singledispatch
def picture_of(result: object) -> str:
    """Each kind of result registers its picture here. `display.to_html` is the way in."""
    return f"<pre>{escape(repr(result))}</pre>"


def side_by_side(pictures: Mapping[str, str]) -> str:
    """Each picture (HTML) under its caption (text), in a row that wraps."""
    figures = "".join(
        '<div style="display:inline-block;vertical-align:top;max-width:100%;overflow-x:auto;'
        f'margin:0 2em 1em 0"><p><b>{escape(caption)}</b></p>{picture}</div>'
        for caption, picture in pictures.items()
    )
    return f'<div class="{NO_MATHS}">{figures}</div>'


def table(header: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    """A table of text: names in the first column, figures in the others."""

    def row(tag: str, texts: Iterable[str]) -> str:
        name, *figures = map(escape, texts)
        rest = "".join(f"<{tag}>{figure}</{tag}>" for figure in figures)
        return f'<tr><{tag} style="text-align:left">{name}</{tag}>{rest}</tr>'

    body = "".join(row("td", texts) for texts in rows)
    return (
        f'<table class="{NO_MATHS}" style="font-size:1em;margin-left:0">'
        f"<thead>{row('th', header)}</thead><tbody>{body}</tbody></table>"
    )


def paragraph(text: str) -> str:
    return f'<p class="{NO_MATHS}">{escape(text)}</p>'


def notice(html: str, kind: str) -> str:
    """A tinted box, for a kind in TINTS. Its text keeps the page's colour, light or dark."""
    style = (
        f"color:inherit;background-color:rgba({TINTS[kind]},0.1);padding:8px 12px;margin:4px 0;"
        f"border:none;border-left:4px solid rgb({TINTS[kind]})"
    )
    return f'<div class="alert" role="status" style="{style}">{html}</div>'


def and_more(hidden: int, ending: str = "") -> str:
    """A line that says how many rows were left out, if any were."""
    return paragraph(f"… and {hidden:,} more{ending}.") if hidden else ""


def fitted(width: float) -> str:
    """A style for an SVG: it shrinks to fit, but only while it can be read. Then it scrolls."""
    return f"height:auto;max-width:max(100%,{0.6 * width:.0f}px)"


def as_image(svg: str, description: str) -> str:
    """A picture on a white card, for saved notebooks: until trusted, they lose inline SVG."""
    return (
        f'<img alt="{escape(description)}" '
        'style="background-color:white;padding:8px;border-radius:6px" '
        f'src="data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}">'
    )
