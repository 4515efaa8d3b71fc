"""The two neural parsers, through the library and the commands."""

import doctest
import shutil

import pytest

import cky_course as cky
from cky_course import InputError
from cky_course.corpora.cache import SAMPLE
from cky_course.dependency.tree import cycles
from cky_course.neural import parsers

SENTENCES = ["the dog saw a bird", "dog", "a girl -LRB- with a telescope -RRB- saw the park"]


@pytest.fixture(scope="module")
def toy():
    return cky.load_treebank("toy").train


@pytest.fixture(scope="module")
def arcs():
    return cky.load_dependencies("sample")


def test_training_is_repeatable_and_a_saved_parser_is_the_same(tiny, toy, tmp_path):
    first, second = (cky.train_neural_parser(toy, tiny) for _ in range(2))
    first.root = "ROOT"
    cky.save_neural_parser(first, tmp_path / "m.neural")
    loaded = cky.load_neural_parser(tmp_path / "m.neural")
    assert loaded.root == "ROOT"
    parses = first.best_of_each(SENTENCES)
    assert parses == second.best_of_each(SENTENCES) == loaded.best_of_each(SENTENCES)
    assert [first.parse_one(sentence) for sentence in SENTENCES] == [p.tree for p in parses]
    assert cky.evaluate(first, toy).score.f1 > 90
    assert first.parse_one(["The", "", "dog", "ran", "."]).leaves() == ["The", "dog", "ran", "."]


def test_a_model_refuses_another_encoder_but_follows_its_own(tiny, make_encoder, toy, tmp_path):
    cky.save_neural_parser(cky.train_neural_parser(toy, tiny), tmp_path / "m.neural")
    assert cky.load_neural_parser(tmp_path / "m.neural", shutil.copytree(tiny, tmp_path / "moved"))
    with pytest.raises(InputError, match="has other weights"):
        cky.load_neural_parser(tmp_path / "m.neural", make_encoder(1))


def test_a_model_of_format_1_opens(tiny, toy, tmp_path, monkeypatch):
    parser = cky.train_neural_parser(toy, tiny)
    with monkeypatch.context() as patch:
        patch.setattr(parsers, "SPANS", parsers.SPANS._replace(version=1))
        cky.save_neural_parser(parser, tmp_path / "m.neural")
    loaded = cky.load_neural_parser(tmp_path / "m.neural")
    assert loaded.best_of_each(SENTENCES) == parser.best_of_each(SENTENCES)


@pytest.mark.parametrize("has_bfloat16", [False, True])
def test_fine_tuning_changes_the_encoder_and_is_saved(
    tiny, toy, tmp_path, monkeypatch, has_bfloat16
):
    monkeypatch.setattr("cky_course.neural.training._has_bfloat16", lambda: has_bfloat16)
    tuned, again = (cky.train_neural_parser(toy, tiny, fine_tune=True) for _ in range(2))
    cky.save_neural_parser(tuned, tmp_path / "m.neural")
    loaded = cky.load_neural_parser(tmp_path / "m.neural")
    parses = tuned.best_of_each(SENTENCES)
    assert parses == loaded.best_of_each(SENTENCES) == again.best_of_each(SENTENCES)
    loaded.encoder = parsers.load_encoder(tiny)
    assert parses != loaded.best_of_each(SENTENCES)
    assert cky.evaluate(tuned, toy).score.f1 > 90


def test_a_dependency_parser_is_fine_tuned_on_sentences_longer_than_the_window(run, tiny, tmp_path):
    options = "--neural", "--fine-tune", "--encoder", tiny, "--epochs", 1
    assert run("dep", "train", tmp_path / "m", SAMPLE / "test.conllu", *options).status == 0
    assert cky.load_neural_parser(tmp_path / "m").encoder.tuned


def test_train_and_parse_keep_lines_in_step(run, tiny, tmp_path):
    assert run("train", "--neural", tmp_path / "m", SAMPLE / "toy", "--encoder", tiny).status == 0
    lines = ["the dog saw a bird", "", "a " * 200, "a " * 501]
    status, out, err = run("parse", tmp_path / "m.neural", stdin="\n".join(lines))
    trees = [cky.trees_from_string(line) for line in out.splitlines()]
    assert status == 0 and "Line 4" in err and "Line 3" not in err
    assert [sum(len(tree.leaves()) for tree in own) for own in trees] == [5, 0, 200, 501]
    assert "not a model from `dep train`" in run("dep", "parse", tmp_path / "m.neural").err
    (tmp_path / "m.neural").write_bytes((tmp_path / "m.neural").read_bytes()[:-999])
    assert "damaged" in run("parse", tmp_path / "m.neural").err


@pytest.mark.parametrize("decoder", ["eisner", "chu-liu-edmonds"])
def test_dep_parse_gives_trees_with_one_root_and_tags(run, tiny, tmp_path, decoder):
    train = SAMPLE / "test.conllu", "--neural", "--encoder", tiny, "--epochs", 1
    assert run("dep", "train", tmp_path / "m", *train).status == 0
    text = "\n".join([*SENTENCES, "a " * 501])
    status, out, err = run("dep", "parse", tmp_path / "m", "--decoder", decoder, stdin=text)
    assert status == 0 and "flat tree" in err
    *trees, flat = cky.read_conll(out)
    for tree in [*trees, flat]:
        assert [label for head, _, label in tree.arcs if head == 0] == ["root"]
        assert tree.labels.count("root") == 1 and not list(cycles(tree.heads))
    assert all("_" not in tree.coarse_tags for tree in trees)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["train", "m", "--neural", "--vertical", 2], "--vertical is not for the neural parser"),
        (["train", "m", "--encoder", "x"], "--encoder is only for the neural parser"),
        (["dep", "train", "m", "--encoder", "x"], "go with --neural"),
        (["dep", "train", "m", "--fine-tune"], "go with --neural"),
        (["train", "m", "--fine-tune"], "--fine-tune is only for the neural parser"),
    ],
)
def test_an_option_that_would_be_ignored_is_refused(run, arguments, message):
    assert message in run(*arguments, stdin="(S (N a))").err


@pytest.mark.parametrize(
    ("command", "frozen", "tuned"),
    [
        ("train", parsers.SPAN_EPOCHS, parsers.SPAN_TUNING_EPOCHS),
        ("dep train", parsers.ARC_EPOCHS, parsers.ARC_TUNING_EPOCHS),
    ],
)
def test_the_help_gives_the_default_epochs(run, command, frozen, tuned):
    about = " ".join(run(*command.split(), "--help").out.split())
    assert f"--epochs N default: {frozen}, or {tuned} with --fine-" in about


def test_scoring_draws_one_progress_bar(tiny, toy, monkeypatch):
    # A bar inside another moves the cursor with a terminal escape, which a notebook would print.
    parser, bars = cky.train_neural_parser(toy[:5], tiny), []
    monkeypatch.setattr("tqdm.tqdm", lambda items, what, *_, **__: bars.append(what) or items)
    monkeypatch.setattr("cky_course.progress._in_kernel", lambda: True)
    cky.evaluate(parser, toy[:5])
    assert bars == ["Parsing"]


def test_a_real_encoder_beats_the_perceptron(real, arcs):
    train, test = arcs.train[::3], arcs.test
    both = cky.train_neural_dependency_parser(train), cky.train_dependency_parser(train)
    neural, perceptron = (cky.attachment_scores(test, p.parse_all(test, True)).las for p in both)
    assert neural > perceptron + 3
    assert "LAS" in cky.AttachmentWidget(both[0], test).picture.value


def test_the_examples_hold(real, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    public = {name: getattr(cky, name) for name in cky.__all__}
    assert not doctest.testmod(parsers, extraglobs=public, optionflags=doctest.ELLIPSIS).failed
