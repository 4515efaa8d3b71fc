import random

import pytest

import cky_course as cky
from cky_course import InputError, compare_parsers, randomisation_test
from cky_course.analysis.errors import (
    CLAUSE,
    COORDINATION,
    LABEL,
    NO_PARSE,
    NOUN_PHRASE,
    OTHER,
    PP,
    UNARY,
)
from tests.analysis import edits
from tests.analysis.edits import errors_in


def tree(text):
    """Words are written word/TAG."""
    parts = text.replace(")", " )").split()
    tagged = ("({1} {0})".format(*x.rsplit("/", 1)) if "/" in x else x for x in parts)
    return cky.trees_from_string(" ".join(tagged))[0]


def arcs(text):
    """Words are written word/head/label."""
    words, heads, labels = zip(*(x.split("/") for x in text.split()))
    return cky.DependencyTree.from_words(words).with_arcs([*map(int, heads)], labels)


FORKS = "(PP with/IN (NP forks/NNS))"
HIGH = tree(f"(S (VP eat/VB (NP (NP cans/NNS) (PP of/IN (NP fish/NN))) {FORKS}) ./.)")
LOW = tree(f"(S (VP eat/VB (NP (NP cans/NNS) (PP of/IN (NP (NP fish/NN) {FORKS})))) ./.)")
UD = arcs("eat/0/root fish/1/obj with/4/case forks/1/obl ./1/punct")
UD_LOW = arcs("eat/0/root fish/1/obj with/4/case forks/2/nmod ./2/punct")
PAIRS = [
    (PP, f"(S (NP I/PRP) (VP eat/VBP {FORKS}))", f"(S (NP I/PRP) (VP eat/VBP) {FORKS})"),
    (
        COORDINATION,
        "(NP (NP (NP tins/NNS) (PP of/IN (NP fish/NN))) and/CC (NP forks/NNS))",
        "(NP (NP tins/NNS) (PP of/IN (NP (NP fish/NN) and/CC (NP forks/NNS))))",
    ),
    (
        COORDINATION,
        "(NP (NP old/JJ men/NNS) and/CC (NP cats/NNS))",
        "(NP old/JJ men/NNS and/CC cats/NNS)",
    ),
    (
        CLAUSE,
        "(VP buy/VB (NP food/NN) (S (VP to/TO (VP live/VB))))",
        "(VP buy/VB (NP (NP food/NN) (S (VP to/TO (VP live/VB)))))",
    ),
    (NOUN_PHRASE, "(NP (NML crude/JJ oil/NN) prices/NNS)", "(NP crude/JJ oil/NN prices/NNS)"),
    (UNARY, "(VP try/VB (S (VP to/TO (VP go/VB))))", "(VP try/VB (VP to/TO (VP go/VB)))"),
    (UNARY, "(VP go/VB (ADVP home/RB))", "(VP go/VB home/RB)"),
    (LABEL, "(VP is/VBZ (ADJP very/RB late/JJ))", "(VP is/VBZ (ADVP very/RB late/RB))"),
    (
        OTHER,
        "(VP try/VB (S (VP to/TO (VP go/VB (ADVP now/RB)))))",
        "(VP try/VB (S (VP to/TO (VP go/VB))) (ADVP now/RB))",
    ),
]


@pytest.mark.parametrize("conventions", ["course", "collins"])
@pytest.mark.parametrize(("kind", "one", "other"), PAIRS)
def test_one_edit_is_one_error_either_way_round(kind, one, other, conventions):
    assert errors_in(tree(one), tree(other), conventions=conventions) == {kind: 1}
    assert errors_in(tree(other), tree(one), conventions=conventions) == {kind: 1}


def test_an_attachment_that_breaks_five_brackets_is_one_error():
    score = cky.parseval([HIGH], [LOW])
    assert score.false_negatives + score.false_positives == 5
    assert errors_in(HIGH, LOW) == errors_in(*map(cky.to_dependencies, (HIGH, LOW))) == {PP: 1}


def test_separate_errors_are_counted_apart():
    gold = tree(f"(S (NP (NML a/NN b/NN) c/NN) (VP eat/VB (NP fish/NN) {FORKS}))")
    parse = tree(f"(SINV (NP a/NN b/NN c/NN) (VP eat/VB (NP (NP fish/NN) {FORKS})))")
    assert errors_in(gold, parse) == {PP: 1, NOUN_PHRASE: 1, LABEL: 1}


def test_what_the_score_ignores_is_no_error():
    gold = tree("((S (NP-SBJ */-NONE-) (VP give/VB (PRT up/RP)) ./.))")
    parse = tree("(ROOT (S (VP give/NN (ADVP up/RB) ./.)))")
    assert errors_in(gold, parse, conventions="collins") == {}
    assert errors_in(gold, parse) == {LABEL: 1}


def test_a_parse_has_errors_just_if_it_is_no_exact_match():
    sample = cky.load_treebank("sample")
    parser = cky.CKYParser(cky.learn_grammar(sample.train[::3]))
    for gold in sample.test:
        parse = parser.parse_one(gold.leaves())
        score = cky.parseval([gold], [parse], None, "collins")
        assert bool(errors_in(gold, parse, conventions="collins")) != bool(score.exact)


def test_ud_errors():
    assert errors_in(UD, UD_LOW) == {PP: 1}
    full_stop_moved = UD.with_arcs([0, 1, 4, 1, 2], UD.labels)
    assert errors_in(UD, full_stop_moved) == {}
    assert errors_in(UD, full_stop_moved, conventions="conll-2018") == {OTHER: 1}
    assert errors_in(UD, arcs("eat/0/root fish/1/iobj with/4/case forks/1/obl ./1/x")) == {LABEL: 1}


def test_a_swap_of_heads_is_one_error():
    gold = arcs("see/0/root the/4/det cat/4/compound food/1/obj")
    assert errors_in(gold, arcs("see/0/root the/3/det cat/1/obj food/3/flat")) == {NOUN_PHRASE: 1}


@pytest.mark.parametrize("head", [-1, 6])
def test_a_head_may_be_outside_the_sentence_only_in_a_parse(head):
    stray = UD.with_arcs([0, 1, 4, head, 1], UD.labels)
    [example], _ = compare_parsers([UD], [stray], [UD]).kinds[PP].examples
    assert example.error.fault == 'attached to no gold word, not "eat"'
    with pytest.raises(InputError, match="a gold head is not a word"):
        compare_parsers([stray], [UD], [UD])


def test_cycles_several_roots_and_other_tokens_are_counted():
    assert errors_in(UD, UD.with_arcs([2, 1, 4, 0, 1], UD.labels)) == {PP: 1, OTHER: 1}
    split = arcs("eat/0/root fish/1/obj with/4/case for/1/obl ks/4/dep ./1/punct")
    assert errors_in(UD, split) == {NO_PARSE: 1}
    assert errors_in(UD, split, conventions="conll-2018")[PP] == 1


@pytest.mark.parametrize(
    ("make", "load"),
    [
        (edits.edited_trees, cky.load_treebank),
        (edits.edited_conversions, cky.load_treebank),
        (edits.edited_arcs, cky.load_dependencies),
    ],
)
def test_seeded_edits_are_classed_rightly(make, load):
    results = edits.classed_rightly(make(load("sample").train[:120]))
    assert {PP, CLAUSE, NOUN_PHRASE} <= results.keys()
    assert all(right >= 0.9 * made for right, made in results.values() if made >= 10), results


@pytest.mark.parametrize(
    "failed",
    [None, tree("(X eat/VB cans/NNS of/IN fish/NN with/IN forks/NNS ./.)"), tree("(S a/DT b/NN)")],
)
def test_a_parser_gains_nothing_by_failing(failed):
    result = compare_parsers([HIGH] * 2, [failed, LOW], [LOW, LOW], shuffles=10)
    assert {name: kind[:2] for name, kind in result.found().items()} == {
        PP: (1, 1),
        NO_PARSE: (1, 0),
    }
    assert result.scores[0] == cky.parseval([HIGH] * 2, [failed, LOW], None)


def test_p_values_are_corrected_for_the_kinds_that_occur():
    _, right, wrong = PAIRS[-2]
    alone = compare_parsers([HIGH] * 6, [LOW] * 6, [HIGH] * 6).kinds[PP].p_value
    gold, other = [HIGH] * 6 + [tree(right)], [LOW] * 6 + [tree(wrong)]
    assert alone == pytest.approx(2 / 2**6, abs=0.006)
    assert compare_parsers(gold, other, gold).kinds[PP].p_value == 2 * alone


def test_parsers_that_err_alike_rarely_seem_to_differ():
    chance, findings = random.Random(0), 0
    cases = [(tree(gold), tree(parse)) for _, gold, parse in PAIRS[2:]] * 12
    for seed in range(40):
        a, b = ([chance.choice(case) for case in cases] for _ in "ab")
        result = compare_parsers([gold for gold, _ in cases], a, b, shuffles=300, seed=seed)
        findings += any(kind.p_value < 0.05 for kind in result.kinds.values())
    assert findings <= 4


def test_examples_are_the_shortest_that_tell_the_parsers_apart():
    short, short_wrong = map(tree, PAIRS[0][1:])
    gold = [HIGH, short, short]
    result = compare_parsers(gold, [LOW, short_wrong, short_wrong], [HIGH, short_wrong, short])
    assert [x.sentence for x in result.kinds[PP].examples[0]] == [3, 1]
    assert "A, sentence 3: I eat [with forks]\n      attached to the S, not the VP" in repr(result)


def test_the_picture_keeps_text_as_text():
    gold, parse = tree("(VP <i>/VB (<u> <s>/RB))"), tree("(VP <i>/VB <s>/RB)")
    html = compare_parsers([gold] * 9, [parse] * 9, [gold] * 9, ("<q>", "<em>"))._repr_html_()
    for text in ("i", "u", "s", "q", "em"):
        assert f"&lt;{text}&gt;" in html
        assert f"<{text}>" not in html


def test_a_strange_label_set_is_named():
    gold = [tree("(sentence (sn a/n) (grup.verb b/v (sn c/n)))")]
    assert "the gold trees have sn, " in repr(compare_parsers(gold, gold, gold))
    assert "Do not rely" not in repr(compare_parsers([UD], [UD], [UD]))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([], [], []), "no sentences"),
        (([HIGH], [LOW], [LOW, LOW]), "scoring B: there are 1 gold trees but 2"),
        (([HIGH], [UD], [LOW]), "not DependencyTree"),
        (([UD], [UD], [LOW]), "to_dependencies"),
        (("gold.mrg", "a.mrg", "b.mrg"), "read_trees"),
    ],
)
def test_bad_input_is_explained(arguments, message):
    with pytest.raises(InputError, match=message):
        compare_parsers(*arguments)


def test_one_label_can_be_tested():
    a, b = (cky.parseval([HIGH] * 9, [LOW] * n + [HIGH] * (9 - n)) for n in (8, 0))
    assert a.by_label["PP"].counts == [(1, 2, 2)] * 8 + [(2, 2, 2)]
    first, second, _, p = randomisation_test(a.by_label["PP"], b.by_label["PP"]).f1
    assert (first, second, p < 0.02) == (pytest.approx(a.by_label["PP"].f1), 100, True)


@pytest.mark.parametrize("conventions", ["conll-x", "conll-2018"])
def test_attachment_scores_can_be_tested(conventions):
    split = arcs("eat/0/root fish/1/obj with/4/case for/1/obl ks/4/dep ./1/punct")
    a, b = (
        cky.attachment_scores([UD] * 3, parses, conventions=conventions)
        for parses in ([UD_LOW, split, None], [UD, UD, UD_LOW])
    )
    assert randomisation_test(a, b).f1[:2] == pytest.approx((a.las, b.las))
    ours, theirs = a.by_label["obl"], b.by_label["obl"]
    assert randomisation_test(ours, theirs).f1[:2] == pytest.approx((ours.f1, theirs.f1))


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in {
        "gold": f"{HIGH}\n" * 8,
        "low": f"-1.5\t{cky.one_line(LOW)}\n" * 8,
        "ud": cky.conll_text([UD] * 8),
        "ud-low": cky.conll_text([UD_LOW] * 8),
        "other-words": cky.conll_text([arcs("(/0/root")] * 8),
        "empty": "",
    }.items():
        (tmp_path / name).write_text(text)
    return tmp_path


def test_the_command_reads_trees_and_conll(run, files):
    for gold, low, measure in [("gold", "low", "F1"), ("ud", "ud-low", "LAS")]:
        result = run("compare", gold, "-", gold, stdin=(files / low).read_text())
        rows = [line.split() for line in result.out.splitlines()]
        assert (rows[1][0], rows[1][2], rows[1][-1]) == (measure, "100.00", gold)
        assert rows[4][:5] == ["PP", "attachment", "8", "0", "-8"]


def test_conll_may_start_with_a_word_in_brackets(run, files):
    (files / "item").write_text(cky.conll_text([arcs("(a)/0/root")]))
    assert "LAS" in run("compare", "item", "item", "item").out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("gold low ud", "low holds phrase-structure trees, but ud holds CoNLL"),
        ("ud ud other-words", "give -p conll-2018"),
        ("gold low empty", "scoring empty: there are 8 gold trees but 0"),
        ("gold low low --max-length 2", "no sentences to score"),
        ("ud ud ud -p collins", "conll-x or conll-2018"),
        ("low low", "cky-course compare GOLD A B"),
        ("low low -p collins", "need three files"),
        ("low", "give three files"),
    ],
)
def test_the_command_explains_bad_input(run, files, arguments, message):
    result = run("compare", *arguments.split())
    assert (result.status, result.out, message in result.err) == (1, "", True)


@pytest.mark.parametrize(("command", "gold"), [("score", "gold"), ("dep score", "ud")])
def test_the_output_of_score_gets_the_command_to_run(run, files, command, gold):
    (files / "totals").write_text(run(*command.split(), gold, gold).out)
    for before in ([], [gold]):
        message = run("compare", *before, "totals", "totals").err
        assert f"totals is the output of `{command}`" in message
        assert "\n  cky-course compare GOLD A B\n" in message
