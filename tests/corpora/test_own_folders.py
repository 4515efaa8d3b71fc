"""Treebanks in folders of the user's: their names, splits, punctuation and head rules."""

import re
import shutil
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cky_course as cky
from cky_course import InputError, load_dependencies, load_treebank

PAGE = (Path(__file__).parents[2] / "docs" / "data.md").read_text("utf-8")


@pytest.fixture
def es(tmp_path, monkeypatch):
    """The folder that the how-to page writes."""
    monkeypatch.chdir(tmp_path)
    Path("es").mkdir()
    for name, text in re.findall(r"(?ms)^cat > (\S+) <<'END'\n(.*?)^END", PAGE):
        Path(name).write_text(text, "utf-8")
    return Path("es")


@pytest.fixture
def es_with_conll(es, run):
    for part in ("train", "test"):
        made = run("conll", "from-trees", "--heads", es / "heads.txt", es / f"{part}.mrg")
        (es / f"{part}.conll").write_text(made.out, "utf-8")
    return es


def test_the_how_to_trains_both_kinds_of_parser(es_with_conll):
    made = {}
    exec(re.search(r"(?ms)^```py\n(.*?)^```", PAGE)[1], made)
    assert (made["brackets"].f1, made["brackets"].sentences) == (100, 2)
    assert made["attachment"].uas > 80
    assert made["first"].heads == (2, 3, 0, 3, 6, 4, 3)
    assert made["first"].labels[-1] == "P"


@pytest.mark.parametrize("name", [[], ["--data", "masc"], ["--data", "wsj-sample"]])
def test_results_bear_the_folders_name(es, run, name):
    out = run("experiment", *name, "--path", "es").out
    assert out.startswith("es, pcfg: 2 sentences (course metric with punctuation tags fp,")


def test_other_data_is_not_masc_even_in_a_folder_of_that_name(es):
    es.rename("masc")
    assert load_treebank(path="masc").name == load_treebank("masc", ".").name == "your own masc"


def test_a_copy_of_masc_is_masc_until_it_is_edited(corpus, tmp_path):
    copy = shutil.copytree(corpus("masc"), tmp_path / "copy", copy_function=shutil.copyfile)
    file = next(copy.glob("devtest/*"))
    file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    assert load_treebank("masc", copy).name == "masc"
    file.write_bytes(file.read_bytes().replace(b"NP", b"VP"))
    assert load_treebank("masc", copy).name == "copy"


def test_experiment_takes_a_folder_of_conll(es_with_conll, run):
    for file in es_with_conll.glob("*.mrg"):
        file.unlink()
    out = run("experiment", "--path", "es", "--output", "parses.conll").out
    score = cky.attachment_scores(cky.read_conll("es/test.conll"), cky.read_conll("parses.conll"))
    assert out.startswith("es, arc-eager: 2 sentences")
    assert f"LAS: {score.las:.2f}  UAS: {score.uas:.2f}" in out


@pytest.mark.parametrize(
    ("load", "suffix", "sentence"),
    [(load_treebank, ".mrg", "(N {})\n"), (load_dependencies, ".conllu", "1 {} _ N N _ 0 r\n\n")],
)
@pytest.mark.parametrize(
    ("files", "parts", "message"),
    [
        ("train/x:ab dev/x:c test/train:d", "ab c d", ""),
        ("es_x-ud-train-a:a es_x-ud-train-b:b es_x-ud-dev:c es_x-ud-test:d", "ab c d", ""),
        ("Train5k.French:a valid.French:b TEST:c", "a b c", ""),
        ("train:a test:b contest:c", "a  b", "Left out"),
        ("novels:a test:b", "a  b", "Used for training"),
        ("b:fghij a:abcde", "abcdefgh  ij", "held out for testing: 2 of 10"),
        ("es_pud-ud-test:abcde", "abcd  e", "held out"),
        ("train:abcde dev:f", "abcd f e", "held out"),
        ("1:a 2:b 3:c 4:d 5:e", "abcd  e", "held out"),
    ],
)
def test_layouts(tmp_path, caplog, load, suffix, sentence, files, parts, message):
    for name, words in (file.split(":") for file in files.split()):
        file = tmp_path / (name + suffix)
        file.parent.mkdir(exist_ok=True)
        file.write_text("".join(map(sentence.format, words)))
    treebank = load(path=tmp_path)
    found = treebank.train, treebank.dev, treebank.test
    word = (lambda tree: tree.leaves()[0]) if load is load_treebank else lambda tree: tree.words[0]
    assert " ".join("".join(map(word, part)) for part in found) == parts
    assert message in caplog.text and bool(message) == bool(caplog.text)


@pytest.mark.parametrize(
    ("parser", "file", "bad"),
    [
        ("pcfg", "train.mrg", "(S (sn (nc gatos)\n"),
        ("arc-eager", "train.conll", "1 a _ _ _ _ 9 r\n\n"),
    ],
)
def test_one_bad_tree_is_skipped_on_request(es_with_conll, run, parser, file, bad):
    file = es_with_conll / file
    file.write_text(bad + file.read_text("utf-8"), "utf-8")
    status, _, err = run("experiment", "--path", "es", "--parser", parser)
    assert status == 1 and f"{file}, line 1" in err
    status, _, err = run("experiment", "--path", "es", "--parser", parser, "--skip-bad")
    assert status == 0 and "Skipped 1 bad" in err and "Trained on 8 trees" in err


def test_one_file_is_a_corpus_if_it_can_be_divided(es):
    assert repr(load_treebank(path="es/train.mrg")) == "<Treebank train.mrg: 7 training, 1 test>"
    with pytest.raises(InputError, match="needs both a train and a test part, or 5 sentences"):
        load_treebank(path="es/test.mrg")


def test_the_treebanks_own_punctuation_has_no_width(tmp_path, run):
    gold, parse = (
        "(S (sn (nc gatos)) (gv (v comen)) (fp .))",
        "(S (sn (nc gatos)) (gv (v comen) (fp .)))",
    )
    parser, trees = cky.BaselineParser(cky.trees_from_string(parse)), cky.trees_from_string(gold)
    assert cky.evaluate(parser, trees).score.f1 == 100
    assert round(cky.evaluate(parser, trees, punctuation=[]).score.f1) == 67
    (tmp_path / "gold").write_text(gold)
    for name in ("course", "collins"):
        score = "score", "-p", name, tmp_path / "gold", "-"
        assert ("66.67" in run(*score, stdin=parse).out) == (name == "collins")
        assert "66.67" in run(*score, "--punctuation", "", stdin=parse).out
        assert "66.67" not in run(*score, "--punctuation", "fc fp", stdin=parse).out


def test_english_keeps_penns_punctuation():
    trees = cky.trees_from_string("(ADJP (RB well) (HYPH -) (VBN known))")
    score = cky.evaluate(cky.BaselineParser(trees), trees).score
    assert score.conventions == "course metric, at most 20 tokens"


def test_from_trees_says_that_no_head_rule_fits(es, run):
    status, out, err = run("conll", "from-trees", es / "train.mrg")
    assert (status, out) == (1, "")
    assert "no head rule fits S -> sn gv fp" in err and "--heads" in err


def test_familiar_phrases_do_not_hide_foreign_tags():
    (tree,) = cky.trees_from_string("(S (NP (N cats)) (VP (VERB eat) (NP (N fish))))")
    with pytest.raises(InputError, match="no head rule fits VP -> VERB NP"):
        cky.to_dependencies(tree)


def test_penn_tags_do_not_hide_a_foreign_phrase():
    (tree,) = cky.trees_from_string("(Clause (NP (NNS cats)) (VP (VBP purr)))")
    with pytest.raises(InputError, match="no head rule fits Clause -> NP VP"):
        cky.to_dependencies(tree)


def test_a_grammar_never_guesses_at_heads(es):
    treebank = load_treebank(path=es)
    cky.learn_grammar(treebank.train, head_outward=True, heads=treebank.heads)
    with pytest.raises(InputError, match="no head rule fits S -> sn gv fp"):
        cky.learn_grammar(treebank.train, head_outward=True)
    names = cky.trees_from_string("(NP (NML (NNP Ana) (NNP Paz))) (NP (grup (NNP Ana) (NNP Paz)))")
    assert [cky.add_marks(tree, ["noun_kind"])[0].label() for tree in names] == ["NP~<name>", "NP"]


def test_marked_tags_are_not_taken_for_foreign_ones():
    trees = cky.trees_from_string("(S (NP (DT That)) (VP (VBZ is)) (. .))")
    grammar = cky.learn_grammar(trees, "annotated", head_outward=True)
    assert any("[VP]" in symbol for symbol in grammar.symbols)


def test_training_binarises_round_the_given_heads(es, run):
    err = run("train", "g", "es/train.mrg", "--head-outward", "--heads", "es/heads.txt").err
    assert not err and "[gv]" in Path("g.grammar_cnf_sm").read_text("utf-8")
    assert "head rule" not in run("experiment", "--path", "es", "--parser", "annotated").err


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ("S > gv", "no head rule fits sn -> da nc: rules needs a line for sn"),
        ("# Collins's layout\nS 0 gv", "rules, line 2: 'S' needs > or <"),
        ("S > gv\nS < sn", "line 2: a second line for S"),
        ("S > sn-SUJ", "write sn for sn-SUJ"),
        ("punctuation fp", "holds no head rules"),
    ],
)
def test_bad_head_rules_get_a_message(es, run, rules, message):
    Path("rules").write_text(rules)
    status, out, err = run("conll", "from-trees", "--heads", "rules", es / "train.mrg")
    assert (status, out) == (1, "") and message in err


def test_head_rules_as_windows_saves_them(es):
    text = (es / "heads.txt").read_text("utf-8")
    Path("saved").write_bytes(
        text.replace("\n", " \r\n\r\n").replace(" ", "\t").encode("utf-8-sig")
    )
    assert cky.read_head_rules("saved").rules == cky.read_head_rules(es / "heads.txt").rules


PIECES = st.sampled_from(
    [*"<>*#/-\t\n ", "\nS > ", "\n* < ", " gv", " sn/v", "\npunctuation ", "é"]
)


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.lists(PIECES).map("".join))
def test_any_head_rules_give_a_tree_or_a_message(tmp_path_factory, text):
    file = tmp_path_factory.getbasetemp() / "heads.txt"
    file.write_text(text, "utf-8")
    (tree,) = cky.trees_from_string("(S (sn (nc gatos)) (gv (va han) (v comido)) (fp .))")
    with suppress(InputError):
        assert cky.to_dependencies(tree, cky.read_head_rules(file)).heads.count(0) == 1
