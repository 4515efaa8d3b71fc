import math
from collections import Counter
from itertools import islice, pairwise, product
from pathlib import Path

import numpy as np
import pytest

import cky_course as cky
from cky_course.grammar.pcfg import Rule
from cky_course.grammar.signatures import backoff_signatures, signatures
from cky_course.latent import coarse, parser
from cky_course.latent.forest import RULE, inside_outside
from cky_course.latent.skeleton import ROOT_ITEM, Skeleton, latent_grammar
from cky_course.latent.split_merge import CYCLE_STEPS, Trainer
from cky_course.latent.training import choose_cycles, skeleton_for
from tests.cky.brute_force import all_trees, flat, random_grammar, random_sentence

SENTENCE = "She watched the old sailor with a telescope."


@pytest.fixture(scope="module")
def trained(sample):
    return cky.train_latent_parser(sample.train, cycles=2, grammars=3)


def random_latent(skeleton, seed):
    random = np.random.default_rng(seed)
    sizes = np.append(random.integers(1, 3, len(skeleton.symbols)), 1)
    sizes[skeleton.start] = 1
    g = latent_grammar(skeleton.rules, sizes)
    return g._replace(weights=random.uniform(0.01, 1, len(g.weights)).astype("f4"))


def tiny(seed):
    """A skeleton, a sentence and all of its trees."""
    plain, words = random_grammar(seed, cycles=False), random_sentence(seed, longest=3)
    skeleton = Skeleton({Rule("TOP", ("S",)): 1} | plain.rules, plain.lexicon.counts)
    trees = [cky.trees_from_string(f"(TOP {text})")[0] for text in all_trees(plain, words)]
    return skeleton, words, trees


def edges_of(tree, skeleton, start=0):
    """(rule number, start, split, end) for each node."""
    is_tag, end = isinstance(tree[0], str), start + len(tree.leaves())
    below = tree[0] if is_tag else tuple(child.label() for child in tree)
    split = end if is_tag else start + len(tree[0].leaves())
    yield skeleton.rule_number[tree.label(), below], start, split, end
    for child, first in zip([] if is_tag else tree, (start, split)):
        yield from edges_of(child, skeleton, first)


def brute_probability(tree, skeleton, g, a=0):
    """The sum over every way to give the nodes subcategories, straight from the definition."""
    rule = next(edges_of(tree, skeleton))[0]
    block = g.weights[g.start[rule] : g.start[rule + 1]].reshape(g.sizes[g.rules[rule]])
    children = [child for child in tree if not isinstance(child, str)]
    return sum(
        float(block[a, b, c])
        * math.prod(brute_probability(x, skeleton, g, s) for x, s in zip(children, (b, c)))
        for b, c in product(*map(range, block.shape[1:]))
    )


def brute_posteriors(trees, skeleton, g):
    chances, posteriors = [brute_probability(tree, skeleton, g) for tree in trees], Counter()
    for tree, p in zip(trees, chances):
        posteriors.update(dict.fromkeys(edges_of(tree, skeleton), p / sum(chances)))
    return sum(chances), posteriors


PARSABLE = [*islice((seed for seed in range(200) if 1 < len(tiny(seed)[2]) < 80), 15)]


@pytest.mark.parametrize("seed", PARSABLE)
def test_posteriors_equal_brute_force(seed):
    skeleton, words, trees = tiny(seed)
    g, edges = random_latent(skeleton, seed), coarse.CoarsePass(skeleton).forest(words, 1000.0)
    total, posteriors = brute_posteriors(trees, skeleton, g)
    scores = inside_outside(g, edges)
    assert scores.scale[ROOT_ITEM] == pytest.approx(math.log(total))
    expected = sorted((edge[0], p) for edge, p in posteriors.items())
    assert np.allclose(sorted(zip(edges[:, RULE], scores.posterior)), expected)


@pytest.mark.parametrize("seed", PARSABLE)
def test_the_tree_has_the_greatest_product_of_posteriors(seed, monkeypatch):
    monkeypatch.setattr(parser, "PRUNINGS", [(1000.0, 0.0)])
    skeleton, words, trees = tiny(seed)
    grammars = [random_latent(skeleton, (seed, i)) for i in range(2)]
    votes = [brute_posteriors(trees, skeleton, g)[1] for g in grammars]
    merit = {flat(t): math.prod(v[e] for v in votes for e in edges_of(t, skeleton)) for t in trees}
    parse = parser.LatentParser(skeleton, grammars[0], grammars).best(words)
    assert merit[flat(parse.tree)] == pytest.approx(max(merit.values()))
    logprobs = [math.log(brute_probability(parse.tree, skeleton, g)) for g in grammars]
    assert parse.logprob == pytest.approx(np.mean(logprobs))


def test_unsmoothed_em_never_lowers_the_likelihood(sample):
    steps = [*islice(Trainer(*skeleton_for(sample.train), smooth=False).steps(0), 2 * CYCLE_STEPS)]
    gains = [b.likelihood - a.likelihood for a, b in pairwise(steps) if b.number > 1]
    assert min(gains) > -0.001 and sum(gains) > 1000  # the weights are rounded to 32 bits


def test_each_subcategory_is_a_distribution(trained):
    for g in trained.grammars:
        totals = Counter()
        for rule, parent in enumerate(g.rules[:, 0]):
            rows = g.weights[g.start[rule] : g.start[rule + 1]].reshape(g.sizes[parent], -1)
            totals.update({(parent, a): row.sum() for a, row in enumerate(rows)})
        assert np.allclose([*totals.values()], 1, atol=1e-4)


def test_the_seed_alone_decides_the_model(sample):
    def weights(**options):
        model = cky.train_latent_parser(sample.train[::6], cycles=1, grammars=2, **options)
        return [g.weights.tobytes() for g in model.grammars]

    assert weights(seed=1) == weights(seed=1, jobs=2) != weights(seed=2)


def test_held_out_trees_stop_the_splitting_when_data_is_scarce(sample):
    assert choose_cycles(*skeleton_for(sample.train[::20]), seed=0) < 3


def test_it_beats_the_default_pcfg(trained, sample):
    plain = cky.CKYParser(cky.learn_grammar(sample.train))
    assert cky.evaluate(trained, sample.test).score.f1 > cky.evaluate(plain, sample.test).score.f1


def test_a_sentence_that_pruning_kills_is_parsed_again(trained, monkeypatch):
    monkeypatch.setattr(parser, "PRUNINGS", parser.PRUNINGS[1:])
    loose = trained.best(SENTENCE)
    monkeypatch.setattr(parser, "PRUNINGS", [(11.0, 2.0), *parser.PRUNINGS])
    assert trained.best(SENTENCE) == loose


@pytest.mark.parametrize("sentence", ["?", ", , the the ,", "🐕 ( ж )", "the dog " * 60])
def test_any_words_get_a_tree(trained, sentence):
    parse = trained.best(sentence)
    assert not parse.failure and parse.tree.leaves() == cky.tokenise(sentence)


def test_a_treebank_may_have_words_spelled_like_signatures():
    odd = "(S (N <unk>) (VP (V <unk:lower>) (Q <unk>)))"
    trees = cky.trees_from_string(odd * 6 + "(S (N cats) (VP (V purr)))")
    assert cky.train_latent_parser(trees, grammars=1).parse_one(trees[0].leaves()) == trees[0]


def test_the_widget_replays_the_training():
    widget = cky.SplitMergeWidget(cky.load_treebank("toy").train, tag="N", cycles=1)
    assert "after the merge" in widget.picture.value
    widget.stepper.buttons["Restart"].click()
    widget.tag.value = "V"
    assert "EM step 1 after the split" in widget.picture.value
    assert "V-1" in widget.picture.value and "<td>saw</td>" in widget.picture.value


def test_the_widget_names_the_tags_that_there_are():
    with pytest.raises(cky.InputError, match="one of D N P V"):
        cky.SplitMergeWidget(cky.load_treebank("toy").train, tag="prp")


def test_a_forest_too_large_falls_back_on_the_plain_grammar(trained, monkeypatch):
    monkeypatch.setattr(coarse, "edges_within", lambda *_: np.empty((0, 4), int))
    plain = cky.CKYParser(trained.skeleton.grammar)
    assert trained.parse_one(SENTENCE) == plain.parse_one(SENTENCE)


@pytest.mark.parametrize("word", ["walking", "Oslo", "3-D", "a", ":"])
def test_a_signature_knows_those_that_it_backs_off_to(word):
    chain = signatures(word, False)
    assert [backoff_signatures(s) for s in chain] == [chain[:n] for n in range(len(chain))]


def test_a_saved_model_parses_alike(trained, tmp_path):
    cky.save_latent_parser(trained, path := tmp_path / "a.latent")
    assert cky.load_latent_parser(path).best(SENTENCE) == trained.best(SENTENCE)
    path.write_bytes(path.read_bytes()[:-100])
    with pytest.raises(cky.InputError, match="train --latent"):
        cky.load_latent_parser(path)


def test_format_1_still_opens():
    """This file, trained on the bundled toy treebank, must never be made again."""
    parse = cky.load_latent_parser(Path(__file__).with_name("format-1.latent")).best(
        "the girl saw the dog"
    )
    assert (
        cky.one_line(parse.tree) == "((S (NP (D the) (N girl)) (VP (V saw) (NP (D the) (N dog)))))"
    )
    assert parse.logprob == pytest.approx(-5.14178, abs=1e-4)


def test_the_commands_train_and_parse(run, tmp_path, sample):
    trees, model = "\n".join(map(cky.one_line, sample.train[::4])), tmp_path / "m.latent"
    options = "--latent", "--cycles", 1, "--grammars", 2
    assert "grammars: 2" in run("train", tmp_path / "m", *options, stdin=trees).out
    assert [*tmp_path.iterdir()] == [model]
    status, out, _ = run("parse", model, "--scores", "--jobs", 2, stdin="The dog barks .\n\nHi\n")
    best = cky.load_latent_parser(model).best("The dog barks .")
    assert status == 0 and len(out.splitlines()) == 3
    assert out.startswith(f"{best.logprob:.6f}\t{cky.one_line(best.tree)}\n\n")
    assert "one tree" in run("parse", model, 5).err
    assert "not for the latent" in run("train", tmp_path / "m", "--latent", "--vertical", 1).err
    assert "only for the latent" in run("experiment", "--data", "toy", "--cycles", 1).err
    assert "EX: " in run("experiment", "--data", "toy", "--parser", "latent").out


def test_a_small_product_is_accurate_on_masc(corpus):
    corpus("masc")
    masc = cky.load_treebank("masc")
    model = cky.train_latent_parser(masc.train, cycles=3, grammars=2)
    assert cky.evaluate(model, masc.test).score.f1 > 84.3


def test_the_command_prints_the_root_of_the_treebank(run, tmp_path):
    (trees := tmp_path / "a.mrg").write_text("(ROOT (S (NP (N cats)) (VP (V purr))))\n" * 20)
    run("train", tmp_path / "m", trees, "--latent", "--cycles", 1, "--grammars", 1)
    assert run("parse", tmp_path / "m.latent", stdin="cats purr").out.startswith("(ROOT (S ")
    cky.save_latent_parser(cky.load_latent_parser(tmp_path / "m.latent"), tmp_path / "copy.latent")
    assert run("parse", tmp_path / "copy.latent", stdin="cats purr").out.startswith("(ROOT (S ")
