"""What the chart quiz shows and says."""

from html import escape

from cky_course.cky.chart import Chart
from cky_course.display.chart import BOX, triangle
from cky_course.display.layout import side_by_side
from cky_course.grammar.pcfg import Grammar

Span = tuple[int, int]


def quiz_html(chart: Chart, grammar: Grammar, done: list[Span], asked: Span | None) -> str:
    def cell(i: int, j: int) -> str:
        symbols = " ".join(map(escape, sorted(chart.cell(i, j)))) or "–"
        text = symbols if (i, j) in done else "<b>?</b>" * ((i, j) == asked)
        outline = ";outline:3px solid;outline-offset:-3px" * ((i, j) == asked)
        return f'<td style="{BOX};width:5em;height:2.6em{outline}">{text}</td>'

    rules = [f"{parent} → {' '.join(children)}" for parent, children in sorted(grammar.rules)]
    words = [
        f"{tag} → “{word}”"
        for i, word in enumerate(chart.words)
        for tag in grammar.lexicon.tags_for(word, i)
    ]
    pictures = {"Chart": triangle(chart.words, cell)}
    for caption, lines in {"Rules": rules, "Lexicon": words}.items():
        pictures[caption] = "<br>".join(map(escape, dict.fromkeys(lines)))
    return f'<div style="line-height:1.3;font-size:15px">{side_by_side(pictures)}</div>'


def where_to_look(chart: Chart, i: int, j: int) -> str:
    splits = "; ".join(f"k = {k}, cells ({i}, {k}) and ({k}, {j})" for k in range(i + 1, j))
    first = f"Try each split: {splits}" if splits else f"Look up “{chart.words[i]}” in the lexicon"
    return f"{first}. Then try the unit rules."


def rule_for(chart: Chart, i: int, j: int, symbol: str) -> str:
    children = chart.edges(i, j, symbol)[0].children
    if not children:
        return f"{symbol} → “{chart.words[i]}” is in the lexicon."
    places = " and ".join(f"{child} in ({a}, {b})" for a, b, child in children)
    return f"{symbol} → {' '.join(child for _, _, child in children)}, with {places}."


def why_not(chart: Chart, grammar: Grammar, i: int, j: int, symbol: str) -> str:
    """Why each of the symbol's rules fails in a cell that lacks it."""
    if symbol not in grammar.symbols:
        return f"The grammar has no symbol {symbol[:30]}."
    reasons = []
    if symbol in grammar.lexicon.tags:
        is_word = j == i + 1
        reasons += [f"“{chart.words[i]}” lacks that tag" if is_word else "a tag covers one word"]
    for first, *rest in (children for parent, children in grammar.rules if parent == symbol):
        if not rest:
            need = f"{first} in this same cell"
        elif j == i + 1:
            need = "at least two words"
        else:
            need = f"a split k with {first} in ({i}, k) and {rest[0]} in (k, {j})"
        reasons.append(f"{symbol} → {' '.join([first, *rest])} needs {need}")
    return f"{symbol} does not belong: {'; '.join(reasons) or 'no rule builds it'}."
