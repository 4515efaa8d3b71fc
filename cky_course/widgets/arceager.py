"""Play the arc-eager parser by hand."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import product

import ipywidgets

from cky_course.dependency.assignment import DepContext, DepParser, gold_heads
from cky_course.dependency.oracles import cost, static_oracle
from cky_course.dependency.transitions import LEFT, MOVE_NAMES, REDUCE, ROOT, is_legal
from cky_course.dependency.tree import MISSING, DependencyTree
from cky_course.display.layout import paragraph
from cky_course.display.transitions import costs_html, piles_html, progress_html
from cky_course.files import InputError
from cky_course.grading.calling import AnswerError, attempt
from cky_course.trees.tokenise import split_words
from cky_course.widgets.panel import Panel

Transition = Callable[[DepContext, set[tuple[str, str]]], object]
MAX_WORDS = 40
BUTTONS = ("Left arc", "Right arc", "Reduce", "Shift")
EXAMPLES = {  # each word's head
    "She eats figs with cream": [2, 0, 2, 5, 3],
    "She eats figs with friends": [2, 0, 2, 5, 2],
    "The girl saw the dog with a telescope": [2, 3, 0, 5, 3, 8, 8, 3],
    "A man came who sells figs": [2, 3, 0, 5, 2, 5],
}


def unlabelled_tree(sentence: str, heads: Sequence[int]) -> DependencyTree:
    return DependencyTree.from_words(sentence.split()).with_arcs(heads, [MISSING] * len(heads))


class ArcEagerWidget(Panel):
    """`trees` are the gold trees on offer. Any other sentence can be played, without an oracle.

    `transitions` are a student's `left_arc`, `right_arc`, `reduce` and `shift`, in that order.
    """

    def __init__(
        self,
        trees: Iterable[DependencyTree] = (),
        transitions: Sequence[Transition] = (),
        hints: bool = False,
    ) -> None:
        trees = list(trees) or [unlabelled_tree(*example) for example in EXAMPLES.items()]
        self.trees = {" ".join(tree.words): tree for tree in trees}
        self.transitions = transitions
        self.moves: list[int] = []  # the state is rebuilt from these, so undoing is dropping one
        self.remark = ""
        wide, narrow = {"width": "48%"}, {"width": "7.5em"}
        self.example = ipywidgets.Dropdown(options=[*self.trees], description="Choose", layout=wide)
        self.sentence = ipywidgets.Text(
            self.example.value, description="Or type", continuous_update=False, layout=wide
        )
        self.hints = ipywidgets.Checkbox(hints, description="Hints", indent=False, layout=narrow)
        actions: dict[str, Callable[[], None]] = {
            **{name: partial(self._play, move) for move, name in enumerate(BUTTONS)},
            "Best move": self._play_best,
            "Undo": self._undo,
            "Restart": self.moves.clear,
        }
        self.buttons = {n: ipywidgets.Button(description=n, layout=narrow) for n in actions}
        for name, action in actions.items():
            self.buttons[name].on_click(partial(self._click, action))
        self.example.observe(self._choose, "value")
        self.sentence.observe(self._start_again, "value")
        super().__init__(
            ipywidgets.HBox([self.example, self.sentence]),
            ipywidgets.HBox([*self.buttons.values(), self.hints], layout={"flex_flow": "row wrap"}),
        )

    @property
    def gold(self) -> DependencyTree | None:
        tree = self.trees.get(self.sentence.value.strip())
        return tree if tree and tree.heads else None

    def draw(self, still: bool = False) -> str:
        ctx = self._replay().ctx
        costs = self._costs(ctx) if self.hints.value else {}
        parts = [
            piles_html(ctx),
            costs_html(costs) if costs else "",
            paragraph(self.remark or self._status(ctx)),
            progress_html(ctx, self.gold, still),
        ]
        # A widget's text is double-spaced, and a long sentence would stretch every row.
        return f'<div style="line-height:1.2;contain:inline-size">{"".join(parts)}</div>'

    def still(self) -> str:
        try:
            return self.draw(still=True)
        except InputError:  # the picture already says what went wrong
            return super().still()

    def _replay(self) -> DepParser:
        words = self.gold.words if self.gold else split_words(self.sentence.value)
        if not 0 < len(words) <= MAX_WORDS:
            raise InputError(f"type a sentence of 1 to {MAX_WORDS} words, and press Enter")
        parser = DepParser(None, words)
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
        history = f"Moves: {' '.join(MOVE_NAMES[move] for move in self.moves) or 'none yet'}."
        if not self.gold:
            return f"{history} This sentence has no gold tree, so there are no hints."
        if not ctx.is_buffer_empty():
            return history
        right = sum(ctx.state.heads[word] == head for head, word, _ in self.gold.arcs)
        return f"{history} Finished, with {right} of {len(self.gold)} heads right."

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

    def _undo(self) -> None:
        del self.moves[-1:]

    def _click(self, action: Callable[[], None], _button: object) -> None:
        self.remark = ""
        try:
            action()
        except AnswerError as error:
            self.remark = str(error)
        except (
            InputError,
            IndexError,
        ) as error:  # a student's transition can leave an impossible state
            self.remark = f"No move: {error}."
        self.refresh()

    def _choose(self, _change: object) -> None:
        if self.example.value is not None:
            self.sentence.value = self.example.value

    def _start_again(self, _change: object) -> None:
        self.moves.clear()
        self.remark = ""
        self.example.value = self.sentence.value if self.sentence.value in self.trees else None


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
