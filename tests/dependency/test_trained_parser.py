import random
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest

from cky_course import (
    DependencyTree,
    InputError,
    attachment_scores,
    load_dependencies,
    load_dependency_parser,
    save_dependency_parser,
    train_dependency_parser,
)
from cky_course.dependency.tree import cycles
from cky_course.display import arcs_svg


@pytest.fixture(scope="module")
def treebank():
    return load_dependencies("sample")


@pytest.fixture(scope="module")
def parser(treebank):
    return train_dependency_parser(treebank.train)


def las(parser, trees, retag=False):
    return attachment_scores(trees, parser.parse_all(trees, retag), punctuation=True).las


def is_one_tree(tree):
    heads = [-1, *tree.heads]
    return heads.count(0) == 1 and not any(cycles(tree.heads)) and max(heads) <= len(tree)


def test_it_learns_the_sample(treebank, parser):
    assert las(parser, treebank.test) > 85
    assert las(parser, treebank.test, retag=True) > 72
    assert las(train_dependency_parser(treebank.train, "static"), treebank.test) > 82


def test_a_typed_sentence(parser):
    tree = parser.parse_one("The dog chased a cat.")
    assert tree.coarse_tags == ("DET", "NOUN", "VERB", "DET", "NOUN", "PUNCT")
    assert tree.arcs[:3] == [(2, 1, "det"), (3, 2, "nsubj"), (0, 3, "root")]
    assert parser.parse_one("").arcs == []


def test_any_words_give_a_tree_with_one_root(treebank, parser):
    rng = random.Random(0)
    vocabulary = [word for tree in treebank.train for word in tree.words] + ["😀", "_", "x y"] * 50
    sentences = [rng.choices(vocabulary, k=rng.randint(1, 40)) for _ in range(500)]
    for tree in parser.parse_all([*sentences, ["the"] * 3000, ["."] * 50]):
        assert is_one_tree(tree)
        assert [head == 0 for head in tree.heads] == [label == "root" for label in tree.labels]


def test_a_sentence_is_parsed_alike_alone_in_company_and_without_its_heads(treebank, parser):
    trees = treebank.test[:30]
    blind = [replace(tree, heads=None, labels=["_"] * len(tree)) for tree in trees]
    assert parser.parse_all(trees) == [parser.parse_one(tree) for tree in blind]
    assert [t.heads for t in parser.parse_all(trees, retag=True)] == [
        parser.parse_one(tree.words).heads for tree in trees
    ]


@pytest.mark.parametrize("column", ["lemmas", "tags", "coarse_tags"])
def test_a_missing_column_does_little_harm(treebank, parser, column):
    trees = [replace(tree, **{column: ("_",) * len(tree)}) for tree in treebank.test]
    assert las(parser, trees) > 78


def invented(rng, clue):
    """Two clauses, each a root. Order is free; only one column says which noun is the subject."""
    rows = []
    for _ in range(2):
        roles = rng.sample(["Sb", "Ob", "Pred"], 3)
        verb = len(rows) + roles.index("Pred") + 1
        for role in roles:
            noise = f"n={rng.randrange(20)}|case={role}|g={rng.randrange(20)}"
            lemma, features = (role, "_") if clue == "lemmas" else ("_", noise)
            tag, head = ("V", 0) if role == "Pred" else ("N", verb)
            rows.append((f"w{rng.random()}", lemma, tag, tag, features, head, role))
    return DependencyTree(*zip(*rows), (("_",) * 6,) * 2)


@pytest.mark.parametrize("clue", ["lemmas", "features"])
def test_another_language_with_several_roots(clue):
    rng = random.Random(0)
    trees = [invented(rng, clue) for _ in range(500)]
    parser = train_dependency_parser(trees[:400])
    assert las(parser, trees[400:]) > 97


def test_the_same_seed_gives_the_same_file(treebank, tmp_path):
    for name, seed in [("a", 1), ("b", 1), ("c", 2)]:
        parser = train_dependency_parser(treebank.test, seed=seed)
        save_dependency_parser(parser, tmp_path / name)
    a, b, c = ((tmp_path / name).read_bytes() for name in "abc")
    assert a == b != c


@pytest.mark.parametrize("size", [1, 2, 333, 600])
def test_a_saved_model_parses_alike(treebank, tmp_path, size):
    parser = train_dependency_parser(treebank.train[:size], epochs=2)
    save_dependency_parser(parser, tmp_path / "model")
    loaded = load_dependency_parser(tmp_path / "model")
    for retag in (False, True):
        assert loaded.parse_all(treebank.test, retag) == parser.parse_all(treebank.test, retag)


def test_a_stored_model_of_format_1_keeps_its_meaning(treebank):
    """It was trained on these sample trees, and scored this when it was saved. Never remake it."""
    parser = load_dependency_parser(Path(__file__).with_name("format-1.model"))
    assert [las(parser, treebank.test[:12], retag) for retag in (False, True)] == [100, 87.5]


@pytest.mark.parametrize("end", [0, 3, 500, -30])
def test_a_damaged_model_is_refused(tmp_path, end):
    (tmp_path / "m").write_bytes(Path(__file__).with_name("format-1.model").read_bytes()[:end])
    with pytest.raises(InputError, match="damaged"):
        load_dependency_parser(tmp_path / "m")


def test_bad_training_data():
    tree = DependencyTree.from_words("ab")
    for trees, message in [
        ([], "no trees"),
        ([tree], "no heads"),
        ([replace(tree, heads=(2, 1))], "its own ancestor"),
        ([replace(tree, heads=(0, 3))], "not a word"),
    ]:
        with pytest.raises(InputError, match=message):
            train_dependency_parser(trees)


def test_the_arc_diagram_keeps_text_as_text(parser):
    svg = ElementTree.fromstring(arcs_svg(["<b>", '"&\x01'], [(0, 1, "</text>"), (1, 2, "=1+1")]))
    assert list(svg.itertext()) == ["<b>", '"&\ufffd', "</text>", "=1+1"]
    assert "<b>" not in parser.parse_one(["<b>"])._repr_html_()


def test_ewt_accuracy(corpus):
    corpus("ewt")
    ewt = load_dependencies("ewt")
    parser = train_dependency_parser(ewt.train)
    retagged = parser.parse_all(ewt.test, retag=True)
    tags = [
        a == b for x, y in zip(ewt.test, retagged) for a, b in zip(x.coarse_tags, y.coarse_tags)
    ]
    assert las(parser, ewt.test) >= 87.5
    assert attachment_scores(ewt.test, retagged, punctuation=True).las >= 82
    assert sum(tags) / len(tags) >= 0.945
    assert all(map(is_one_tree, retagged))
