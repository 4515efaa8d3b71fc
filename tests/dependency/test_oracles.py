import random
from copy import deepcopy
from functools import cache

import pytest

from cky_course import DepContext, DepParser, load_dependencies, parse, parse_gold, replay
from cky_course.dependency.oracles import cost
from cky_course.dependency.stacks import NOBODY, contents, new_stack
from cky_course.dependency.transitions import ROOT, State, apply, first_state, is_legal
from cky_course.dependency.tree import cycles


def projective_heads(rng, n):
    heads = [NOBODY] * (n + 1)

    def cover(first, end, head):
        while first < end:
            stop = rng.randint(first + 1, end)
            word = rng.randrange(first, stop)
            heads[word] = head
            cover(first, word, word)
            cover(word + 1, stop, word)
            first = stop

    cover(1, n + 1, 0)
    return heads


def frozen(s):
    return tuple(contents(s.stack)), tuple(contents(s.buffer)), tuple(s.heads)


def after(key, move):
    s = thawed(key)
    apply(s, move)
    return frozen(s)


def thawed(key):
    stack, buffer, heads = map(list, key)
    return State(new_stack(stack, len(heads)), new_stack(buffer, len(heads)), heads)


@pytest.mark.parametrize("root_last", [False, True])
@pytest.mark.parametrize("seed", range(30))
def test_costs_equal_exhaustive_search_in_every_state(seed, root_last):
    n = 1 + seed % 6
    gold = projective_heads(random.Random(seed), n)

    @cache
    def most_right(key):
        moves = [move for move in range(4) if is_legal(thawed(key), move)]
        outcomes = {move: most_right(after(key, move)) for move in moves}
        best = max(outcomes.values(), default=sum(a == b for a, b in zip(key[2][1:], gold[1:])))
        assert {move: cost(thawed(key), move, gold) for move in moves} == {
            move: best - outcome for move, outcome in outcomes.items()
        }
        return best

    stack, buffer, heads = frozen(first_state(n))
    assert most_right(((), (ROOT, *buffer), heads) if root_last else (stack, buffer, heads)) == n


@pytest.mark.parametrize("seed", range(40))
def test_the_static_oracle_rebuilds_a_projective_tree_with_its_labels(seed):
    gold = projective_heads(random.Random(seed), 1 + seed % 12)
    arcs = [(head, word, f"l{word}") for word, head in enumerate(gold) if word]
    parser = DepParser(None, ["x"] * len(arcs))
    actions, features = parse_gold(parser, arcs)
    assert sorted(
        (h, d, parser.ctx.labels[d]) for h, d in parser.ctx.get_all_dependencies()
    ) == sorted(arcs)
    assert sum(":l" in action for action in actions) == len(arcs)
    assert len(features) == len(actions)


def test_any_arcs_at_all_are_rebuilt_or_explained():
    rng = random.Random(0)
    for _ in range(3000):
        n = rng.randint(1, 5)
        arcs = [(rng.randint(0, n), word) for word in range(1, n + 1) if rng.random() < 0.9]
        arcs += [(rng.randint(0, n), rng.randint(0, n))] * (rng.random() < 0.1)
        words = rng.choices("ab", k=n)
        rules = [(h, d) for h in ["[ROOT]", "a", "b"] for d in "ab" if rng.random() < 0.9]
        parser = DepParser(rules, words)
        parse_gold(parser, arcs)
        is_rebuilt = set(parser.ctx.get_all_dependencies()) == set(arcs)
        assert is_rebuilt != bool(replay(words, arcs, rules).reasons), (arcs, rules)


def test_failures_name_the_arcs_or_the_rule():
    assert replay("a b c", [(3, 1), (0, 2), (2, 3)]).reasons == [
        "crossing arcs: [ROOT](0) -> b(2) crosses c(3) -> a(1)"
    ]
    assert replay("a b", [(0, 1), (1, 2)], [("[ROOT]", "a")]).reasons == ["missing rule: a -> b"]
    assert [*cycles([0, 3, 4, 3, NOBODY, 6])] == [3, 6]


def test_ewt(corpus):
    corpus("ewt")
    ewt = load_dependencies("ewt")
    reasons = [replay(tree.words, tree.arcs).reasons for tree in ewt.train + ewt.dev + ewt.test]
    assert reasons.count([]) == 16_277
    assert sum(why[0].startswith("crossing arcs") for why in reasons if why) == 345


RULES = [("[ROOT]", "Eat", "root"), ("Eat", "we", "subj"), ("Eat", "figs", "obj")]


def test_each_transition_says_whether_it_applied():
    parser = DepParser(RULES, ["we", "Eat"])
    before = deepcopy(parser.ctx.state)
    assert not (parser.left_arc() or parser.right_arc() or parser.reduce())
    assert parser.ctx.state == before
    assert parser.shift() and not parser.reduce() and parser.left_arc() and parser.right_arc()
    assert not parser.shift() and parser.reduce() and not parser.reduce()
    assert parser.ctx.get_all_dependencies() == [(2, 1), (0, 2)]


def test_the_root_never_gets_a_head_and_no_word_gets_two():
    parser = DepParser([("a", "[ROOT]"), ("[ROOT]", "a"), ("b", "a")], "a b")
    assert not parser.left_arc() and parser.right_arc() and not parser.left_arc()


def test_parse_takes_the_first_transition_that_applies():
    parser = DepParser(RULES, ["we", "Eat", "figs", "ripe", "figs"])
    assert parse(parser)
    assert parser.ctx.get_all_dependencies() == [(2, 1), (0, 2), (2, 3)]


def test_parse_gold_gives_actions_and_lower_case_features():
    assert parse_gold(DepParser(RULES, ["we", "Eat"]), [(0, 2), (2, 1)]) == (
        ["shift", "left", "right"],
        [["[root]_stack", "we_buffer"], ["we_stack", "eat_buffer"], ["[root]_stack", "eat_buffer"]],
    )


def test_the_context():
    ctx = DepContext(["a"])
    assert (ctx.stack_top(), ctx.word_id_to_str(ctx.root_id())) == (0, "[ROOT]")
    ctx.add_dependency(0, ctx.next_buffer_word_id())
    ctx.push_stack(ctx.pop_buffer())
    assert ctx.is_buffer_empty() and ctx.has_dependency_with_target(1)
    assert [ctx.pop_stack(), ctx.pop_stack(), ctx.is_stack_empty()] == [1, 0, True]
    for mistake in (ctx.pop_stack, ctx.next_buffer_word_id, lambda: ctx.push_stack("a")):
        with pytest.raises(IndexError):
            mistake()
