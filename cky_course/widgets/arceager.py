"""Play the arc-eager parser by hand."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from html import escape
from itertools import product

import ipywidgets

from cky_course.dependency.assignment import DepContext, DepParser, gold_heads
from cky_course.dependency.oracles import cost, static_oracle
from cky_course.dependency.snapshots import snapshot
from cky_course.dependency.transitions import LEFT, MOVE_NAMES, REDUCE, ROOT, is_legal
from cky_course.dependency.tree import MISSING, DependencyTree
from cky_course.display.arcs import Arc
from cky_course.display.layout import chip, moving, paragraph, pickable, pseudocode
from cky_course.display.theme import Meaning
from cky_course.files import InputError
from cky_course.formats.dependencies.adapters import as_dependency_trees
from cky_course.formats.tokenise import split_words
from cky_course.grading.calling import AnswerError, attempt
from cky_course.widgets.panel import Panel, View, buttons, row, sentence_box
from cky_course.widgets.sentence import at_most

Transition = Callable[[DepContext, set[tuple[str, str]]], object]
MAX_WORDS = 40
BUTTONS = ("Left arc", "Right arc", "Reduce", "Shift")
EXAMPLES = {  # each word's head
    "She eats figs with cream": [2, 0, 2, 5, 3],
    "She eats figs with friends": [2, 0, 2, 5, 2],
    "The girl saw the dog with a telescope": [2, 3, 0, 5, 3, 8, 8, 3],
    "A man came who sells figs": [2, 3, 0, 5, 2, 5],
}
ALGORITHM = """\
start with the root on the stack
while the buffer is not empty, choose:
    left:  add front → top; pop the top
    right:  add top → front; push the front
    reduce:  pop the top
    shift:  push the front
return the arcs"""
FIRST_MOVE_LINE, LAST_LINE = 2, 6
KEY = '<b class="cky-gold">Gold tree</b> above, <b class="cky-predicted">yours</b> below'
SHOWN = 5  # of the stack and of the buffer, so that a long sentence stays on one line


def unlabelled_tree(sentence: str, heads: Sequence[int]) -> DependencyTree:
    return DependencyTree.from_words(sentence.split()).with_arcs(heads, [MISSING] * len(heads))


class ArcEagerWidget(Panel):
    """Parse a sentence by choosing each arc-eager move, and see what each move costs.

    `trees` are the gold trees on offer. Any other sentence can be played, without an oracle.

    `transitions` are a student's `left_arc`, `right_arc`, `reduce` and `shift`, in that order.

    >>> game = ArcEagerWidget(load_dependencies("sample").test, hints=True)
    """

    def __init__(
        self,
        trees: Iterable[DependencyTree] = (),
        transitions: Sequence[Transition] = (),
        hints: bool = False,
    ) -> None:
        trees = as_dependency_trees(trees) or [
            unlabelled_tree(*example) for example in EXAMPLES.items()
        ]
        self.trees = {" ".join(tree.words): tree for tree in trees}
        self.transitions = transitions
        self.moves: list[int] = []  # the state is rebuilt from these, so undoing is dropping one
        self.remark = ""
        self.example = ipywidgets.Dropdown(options=[*self.trees], description="Example")
        self.sentence = sentence_box(self.example.value)
        self.hints = ipywidgets.Checkbox(hints, description="Hints", indent=False)
        self.buttons = buttons([*BUTTONS, "Best move", "Undo", "Restart"])
        super().__init__(row(self.example, self.sentence), row(*self.buttons.values(), self.hints))

    @property
    def gold(self) -> DependencyTree | None:
        tree = self.trees.get(self._typed_example() or "")
        return tree if tree and tree.heads else None

    def _typed_example(self) -> str | None:
        """The sentence on offer that was typed, give or take capitals, spaces and a final stop."""
        typed = self.sentence.value.strip()
        alike = (text for text in self.trees if _letters(text) == _letters(typed))
        return typed if typed in self.trees else next(alike, None)

    def react(self, control: ipywidgets.Widget) -> None:
        if control is self.hints:
            return
        self.remark = ""
        if control is self.example:
            self.sentence.value = self.example.value
        if control in (self.example, self.sentence, self.buttons["Restart"]):
            self.moves.clear()
            self.example.value = self._typed_example()
        elif control is self.buttons["Undo"]:
            del self.moves[-1:]
        else:
            self._press(control.description)

    def pick(self, key: str) -> None:
        self.react(self.buttons[key])

    def draw(self) -> View:
        ctx = self._replay().ctx
        costs = self._costs(ctx) if self.hints.value else {}
        html = (
            _configuration_html(ctx) + (_costs_html(costs) if costs else "") + self._arcs_html(ctx)
        )
        lit = [FIRST_MOVE_LINE + self.moves[-1]] if self.moves else [0]
        code = pseudocode(ALGORITHM, [*lit, LAST_LINE] if ctx.is_buffer_empty() else lit)
        history = f"Moves: {' '.join(MOVE_NAMES[move] for move in self.moves) or 'none yet'}."
        panels = {"Algorithm": code + paragraph(history)}
        status = self.remark or self._status(ctx)
        return View(status, html, panels, "Parse", "wrong" if self.remark else None)

    def _arcs_html(self, ctx: DepContext) -> str:
        """The arcs so far, under the gold tree if there is one."""
        words, arcs = ctx.words[1:], ctx.get_all_dependencies()
        gold = (
            [Arc(head, word, "", "gold") for head, word, _ in self.gold.arcs] if self.gold else []
        )
        right = {arc[:2] for arc in gold} or arcs
        yours = [Arc(*arc, "", "predicted" if arc in right else "wrong") for arc in arcs]
        heads, ids = {word: head for head, word in arcs}, range(1, len(words) + 1)
        is_over = ctx.is_buffer_empty()  # then no move can give a word a head
        tags = [f"{i} ✗ no head" if is_over and i not in heads else str(i) for i in ids]
        tree = None  # to save as LaTeX
        if all(i in heads for i in ids):
            tree = DependencyTree.from_words(words)
            tree = tree.with_arcs([heads[i] for i in ids], [MISSING] * len(ids))
        above, below = (gold, yours) if gold else (yours, [])
        return (KEY if gold else "") + self.arcs(words, above, tags, below, tree)

    def _replay(self) -> DepParser:
        words = self.gold.words if self.gold else split_words(self.typed(self.sentence))
        parser = DepParser(None, at_most(MAX_WORDS, words))
        for move in self.moves:
            self._apply(parser, move)
        return parser

    def _apply(self, parser: DepParser, move: int) -> object:
        if not self.transitions:
            return parser.try_move(move)
        any_arc = set(product(parser.ctx.words, parser.ctx.words))
        return attempt(self.transitions[move], parser.ctx, any_arc)

    def _costs(self, ctx: DepContext) -> dict[int, int]:
        if not self.gold or ctx.is_buffer_empty():
            return {}
        heads = gold_heads(self.gold.arcs, len(self.gold))
        return {m: cost(ctx.state, m, heads) for m in range(len(BUTTONS)) if is_legal(ctx.state, m)}

    def _status(self, ctx: DepContext) -> str:
        """Enough to choose the next move by ear."""
        last = f"After {MOVE_NAMES[self.moves[-1]]}" if self.moves else "At the start"
        state = snapshot(ctx)
        top, front = _names(ctx, state["stack"][-1:]), _names(ctx, state["buffer"][:1])
        status = f"{last}, the top is {top} and the front is {front}."
        if not self.gold:
            return f"{status} There is no gold tree, so there are no hints."
        right = sum(ctx.state.heads[word] == head for head, word, _ in self.gold.arcs)
        ending = f"Finished, with {right} of {len(self.gold)} heads right."
        return status if state["buffer"] else ending

    def _press(self, button: str) -> None:
        try:
            if button in BUTTONS:
                self._play(BUTTONS.index(button))
            else:
                self._play_best()
        except AnswerError as error:
            self.remark = str(error)
        except (InputError, IndexError) as error:  # a student's move can leave an impossible state
            self.remark = f"No move: {error}."

    def _play(self, move: int) -> None:
        parser = self._replay()
        reason = "" if is_legal(parser.ctx.state, move) else _why_not(parser.ctx, move)
        if applied := self._apply(parser, move):
            self.moves.append(move)
        if reason and applied:
            self.remark = f"Your function made this move, but it should refuse: {reason}."
        elif reason:
            self.remark = f"{BUTTONS[move]} is not legal: {reason}."
        elif not applied:
            self.remark = f"{BUTTONS[move]} is legal here, but your function returned {applied!r}."

    def _play_best(self) -> None:
        ctx = self._replay().ctx
        if self.gold and (costs := self._costs(ctx)):
            usual = static_oracle(ctx.state, gold_heads(self.gold.arcs, len(self.gold)))
            self._play(min(costs, key=lambda move: (costs[move], move != usual)))


def _letters(sentence: str) -> str:
    return "".join(sentence.casefold().split()).rstrip(".!?")


def _names(ctx: DepContext, words: Sequence[int]) -> str:
    return ", ".join(f"“{ctx.words[word]}” {word}" for word in words) or "empty"


def _why_not(ctx: DepContext, move: int) -> str:
    if move != REDUCE and ctx.is_buffer_empty():
        return "the buffer is empty"
    if ctx.is_stack_empty():
        return "the stack is empty"
    if move not in (LEFT, REDUCE):
        return "the front word already has a head"
    if ctx.stack_top() == ROOT:
        return "the root never leaves the stack"
    top = ctx.words[ctx.stack_top()]
    return f"“{top}” already has a head" if move == LEFT else f"“{top}” has no head yet"


def _configuration_html(ctx: DepContext) -> str:
    """The stack and the buffer face each other, and the two words in play are in bold."""

    def chips(words: Sequence[int]) -> list[str]:
        shown = []
        for depth, word in enumerate(words[:SHOWN]):
            text = f"{escape(ctx.words[word])} {word}"
            html = text if depth else f"<b>{text}</b>"
            shown.append(chip(html, None if depth else "focus", moving(text)))
        if len(words) > SHOWN:
            shown.append(f"<i>{len(words) - SHOWN} more</i>")
        return shown or ["<i>empty</i>"]

    state = snapshot(ctx)
    stack, buffer = chips(state["stack"][::-1])[::-1], chips(state["buffer"])
    divider = '<span style="align-self:stretch;border-left:2px dashed;margin:0 0.6em"></span>'
    html = "".join(["<b>Stack</b>", *stack, divider, *buffer, "<b>Buffer</b>"])
    text = (
        f"Stack, top last: {_names(ctx, state['stack'])}. Buffer: {_names(ctx, state['buffer'])}."
    )
    return f'<div class="cky-row" role="img" aria-label="{escape(text)}">{html}</div>'


def _costs_html(costs: Mapping[int, int]) -> str:
    """`costs` has the legal moves only. The cheapest get a star, and a click plays a move."""
    html = "<b>Cost, in gold arcs</b>"
    for move, name in enumerate(MOVE_NAMES):
        is_best = costs.get(move) == min(costs.values())
        text = f"{name}: {costs.get(move, 'not legal')}{' ★' if is_best else ''}"
        meaning: Meaning = "right" if is_best else "wrong" if move in costs else "muted"
        html += chip(text, meaning, pickable(BUTTONS[move], text))
    return f'<div class="cky-row">{html}</div>'
