"""The greedy parser's loop, which both parses and learns.

The root waits behind the last word, so the head of the sentence is chosen last, with everything in
view. If several words are then without a head, all but the first go back into the buffer, one at a
time, until they have found one.
"""

from typing import NamedTuple

from cky_course.compiled import Array, in_place, share_with_kernels
from cky_course.dependency.arrays import (
    N_MOVES,
    Corpus,
    Teacher,
    Workspace,
    note_arc,
    start_sentence,
)
from cky_course.dependency.features import label_features, move_features
from cky_course.dependency.oracles import cost, static_oracle, waiting_for
from cky_course.dependency.perceptron import NO_CLASS, Perceptron, best_of, learn, score
from cky_course.dependency.stacks import NOBODY, height, holds, peek, pop, push
from cky_course.dependency.transitions import (
    LEFT,
    RIGHT,
    ROOT,
    SHIFT,
    apply,
    arc_of,
    is_legal,
    needs_head,
)

share_with_kernels(height, holds, peek, pop, push)
share_with_kernels(is_legal, needs_head, apply, arc_of, static_oracle, cost, waiting_for)

# While learning, STATIC and DYNAMIC make right moves. EXPLORE makes the model's own, right or not.
PARSE, STATIC, DYNAMIC, EXPLORE = range(4)


class Model(NamedTuple):
    moves: Perceptron
    labels: Perceptron
    may_label: Array  # [is it an arc from the root?, label]
    one_root: bool


@in_place
def run(model: Model, w: Workspace, t: Teacher, corpus: Corpus, order: Array, mode: int) -> None:
    """Parse these sentences of the corpus, or learn from them."""
    stack, buffer = w.state.stack, w.state.buffer
    for number in order:
        first, end = corpus.starts[number], corpus.starts[number + 1]
        heads, labels = corpus.heads[first:end], corpus.labels[first:end]
        start_sentence(w, corpus.words[first:end])
        for word in range(len(heads) + 1):
            t.gold[word] = NOBODY if word == ROOT else heads[word - 1]
        may_shift = True
        while height(stack) > 0 or peek(buffer) != ROOT:
            is_extra_root = peek(buffer) == ROOT and height(stack) > 1 and is_legal(w.state, LEFT)
            if model.one_root and is_extra_root:
                push(buffer, pop(stack))
                may_shift = False
            move = choose_move(model.moves, w, t, may_shift, mode)
            if move in (LEFT, RIGHT):
                head, word = arc_of(w.state, move)
                is_gold = mode != PARSE and t.gold[word] == head
                gold_label = labels[word - 1] if is_gold else NO_CLASS
                label = choose_label(model, w, head, word, gold_label)
                note_arc(w.table, head, word, label)
                if mode == PARSE:
                    heads[word - 1], labels[word - 1] = head, label
            apply(w.state, move)


@in_place
def choose_move(p: Perceptron, w: Workspace, t: Teacher, may_shift: bool, mode: int) -> int:
    if height(w.state.stack) == 0:
        return SHIFT
    for move in range(N_MOVES):
        w.legal[move] = is_legal(w.state, move) and (may_shift or move != SHIFT)
    scores = w.move_scores
    if peek(w.state.buffer) == ROOT:  # only one is legal
        return best_of(scores, w.legal)
    features = w.features[: move_features(w, p.weights)]
    score(p.weights, features, scores)
    guess = best_of(scores, w.legal)
    if mode == PARSE:
        return guess
    judge_moves(w, t, mode)
    right, rival = best_of(scores, t.correct), best_of(scores, t.wrong)
    learn(p, features, scores, right, rival)
    return guess if mode == EXPLORE else right


@in_place
def judge_moves(w: Workspace, t: Teacher, mode: int) -> None:
    """The cheapest moves are correct. Where arcs cross, even those cost something."""
    least = impossible = len(t.gold)  # more than there are arcs
    for move in range(N_MOVES):
        t.costs[move] = cost(w.state, move, t.gold) if w.legal[move] else impossible
        least = min(least, t.costs[move])
    usual = static_oracle(w.state, t.gold) if mode == STATIC else NO_CLASS
    only_usual = mode == STATIC and t.costs[usual] == least
    for move in range(N_MOVES):
        t.correct[move] = (move == usual) if only_usual else (t.costs[move] == least)
        t.wrong[move] = w.legal[move] and not t.correct[move]


@in_place
def choose_label(model: Model, w: Workspace, head: int, word: int, gold_label: int) -> int:
    """Given the gold label, the model also learns."""
    allowed, scores = model.may_label[int(head == ROOT)], w.label_scores
    features = w.features[: label_features(w, model.labels.weights, head, word)]
    score(model.labels.weights, features, scores)
    if gold_label != NO_CLASS:
        learn(model.labels, features, scores, gold_label, best_of(scores, allowed, gold_label))
    return best_of(scores, allowed)
