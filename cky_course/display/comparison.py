"""Two parsers side by side: their scores, their errors as bars, and examples folded away."""

from html import escape

from cky_course.analysis.comparison import Example, Kind, ParserComparison
from cky_course.display.layout import NO_MATHS, chip, paragraph, picture_of
from cky_course.display.theme import styled

BAR = 6  # the width of the longest bar, in ems
LEFT, RIGHT = "text-align:left", "text-align:right"


@picture_of.register
def parser_comparison_html(result: ParserComparison) -> str:
    header, scores, *rows = result.rows()
    kinds = result.found()
    most = max([1, *(count for kind in kinds.values() for count in kind[:2])])
    measure, first, second, change, p = (f"<b>{text}</b>" for text in scores[:-1])
    body = _row("td", [measure, _figure(first), _figure(second), change, p, _verdict(scores[-1])])
    if kinds:
        body += _row("th", ["Errors", "", "", "", "Corrected p", ""])
    for (name, first, second, change, p, better), kind in zip(rows, kinds.values()):
        bars = _bar(first, kind.first / most), _bar(second, kind.second / most)
        body += _row("td", [name, *bars, change, p, _verdict(better)])
    header = [*map(escape, header)]
    header[1:3] = map(_figure, header[1:3])
    table = (
        '<table style="font-size:1em;margin-left:0;font-variant-numeric:tabular-nums">'
        f"<thead>{_row('th', header)}</thead><tbody>{body}</tbody></table>"
    )
    method = paragraph(" ".join(result.notes))
    notes = f'<div class="cky-muted" style="max-width:48em">{method}</div>'
    examples = "".join(_examples(name, kind, result.names) for name, kind in kinds.items())
    heading = "<p><b>Shortest examples</b></p>" if kinds else ""
    details = f'<div class="cky-small-print">{notes}{heading}{examples}</div>'
    return styled(f'<div class="{NO_MATHS}">{table}{details}</div>')


def _row(tag: str, cells: list[str]) -> str:
    sides = [LEFT, LEFT, LEFT, RIGHT, RIGHT, LEFT]
    html = "".join(f'<{tag} style="{side}">{cell}</{tag}>' for side, cell in zip(sides, cells))
    return f"<tr>{html}</tr>"


def _verdict(better: str) -> str:
    return chip(escape(better), "right") if better else ""


def _figure(html: str) -> str:
    style = f"display:inline-block;min-width:3.2em;margin-right:0.5em;{RIGHT}"
    return f'<span style="{style}">{html}</span>'


def _bar(figure: str, share: float) -> str:
    return (
        f"{_figure(figure)}"
        f'<span class="cky-wrong" style="display:inline-block;width:{BAR * share:.2f}em;'
        'border-top:0.7em solid;border-radius:2px;opacity:0.55"></span>'
    )


def _examples(name: str, kind: Kind, parsers: tuple[str, str]) -> str:
    items = "".join(
        _example(parser, example)
        for parser, examples in zip(parsers, kind.examples)
        for example in examples
    )
    return f"<details><summary>{name}</summary><ul>{items}</ul></details>"


def _example(parser: str, example: Example) -> str:
    before, phrase, after = map(escape, example.parts())
    about = escape(f"{parser}, sentence {example.sentence}: {example.error.fault}")
    return (
        f'<li style="margin:0.3em 0">{before} <b class="cky-wrong">[{phrase}]</b> {after}<br>'
        f'<span class="cky-muted">{about}</span></li>'
    )
