"""The pictures of the grammar explorer: a symbol's rules, the best readings, random sentences."""

import math
from collections.abc import Callable
from html import escape

from cky_course.cky.base import Parse
from cky_course.display.layout import paragraph, side_by_side
from cky_course.grammar.choices import MAX_STEPS, Expansion
from cky_course.trees.tree import Tree

RULES_SHOWN = 8
WORDS_SHOWN = 20


def rule_text(symbol: str, expansion: Expansion) -> str:
    right = f"“{expansion}”" if isinstance(expansion, str) else " ".join(expansion) or "ε"
    return f"{symbol} → {right}"


def rules_html(symbol: str, shares: dict[Expansion, float], chosen: Expansion) -> str:
    """A bar for each of the first few rules, and always one for the chosen rule."""
    shown = dict.fromkeys([*list(shares)[:RULES_SHOWN], chosen])
    rows = "".join(
        f'<div style="font-weight:{"bold" if expansion == chosen else "normal"}">'
        '<span style="display:inline-block;min-width:10em">'
        f"{escape(rule_text(symbol, expansion))}</span> "
        f'<span style="display:inline-block;width:4.5em">{shares[expansion]:.3g}</span>'
        '<span style="display:inline-block;width:6em;height:.8em;border:1px solid gray;background:'
        f'linear-gradient(90deg,#2f86d6 {shares[expansion]:.0%},transparent 0)"></span></div>'
        for expansion in shown
    )
    hidden = len(shares) - len(shown)
    return rows + (paragraph(f"… and {hidden:,} more.") if hidden else "")


def samples_html(sentences: list[list[str] | None]) -> str:
    def line(words: list[str] | None) -> str:
        if words is None:
            return f"(still growing after {MAX_STEPS} steps)"
        more = f" … ({len(words)} words)" if len(words) > WORDS_SHOWN else ""
        return " ".join(words[:WORDS_SHOWN]) + more

    lines = "".join(f"<div>{escape(line(words))}</div>" for words in sentences)
    return f'<div style="max-width:32em">{lines}</div>'


def readings_html(
    parses: list[Parse], draw_tree: Callable[[Tree], str], total: float | None = None
) -> str:
    """The best tree and the runner-up; or, given the log of the total, every tree and its share."""
    best, *others = parses
    if best.failure:
        return paragraph(f"No parse: {best.failure}.")
    if total is not None:
        shares = [100 * math.exp(parse.logprob - total) for parse in parses]
        captions = [f"No. {rank}, {share:.3g}%" for rank, share in enumerate(shares, 1)]
    elif not others:
        captions = ["The only reading"]
    elif math.isclose(best.logprob, others[0].logprob):
        captions = ["Tied for best", "Also tied"]
    else:
        ratio = math.exp(best.logprob - others[0].logprob)
        captions = [f"★ Best, {ratio:.3g} times as probable", "Runner-up"]
    return side_by_side(
        {
            f"{caption}: p = {math.exp(parse.logprob):.2g}": draw_tree(parse.tree)
            for caption, parse in zip(captions, parses)
        }
    )
