import nltk
import pytest

from cky_course import (
    CKYParser,
    InputError,
    estimate_grammar,
    grammar_from_nltk,
    grammar_from_string,
    learn_grammar,
    load_grammar,
    one_line,
    save_grammar,
    to_cnf,
)

NLTK_TEXT = """S -> NP VP [1.0]
NP -> 'we' [0.5] | 'the' N [0.5]
N -> "dog's" [1.0]
VP -> 'run' [0.5] | VP 'fast' [0.5]"""


@pytest.mark.parametrize(
    "text",
    [
        NLTK_TEXT,
        NLTK_TEXT.replace("->", "=>"),
        NLTK_TEXT.replace("->", "=>").replace(" ", "\u00a0"),
        NLTK_TEXT.replace("'we'", "‘we’").replace(" NP ", "\u00a0NP\u00a0"),
        NLTK_TEXT.replace(" -> ", "→").replace("0.5", "5e-01").replace(" [", "["),
        "# a comment\n\n" + NLTK_TEXT.replace(" | ", " \\\n | ").replace("[1.0]", "[1.0] # sure"),
        NLTK_TEXT.replace(" | ", "\n    | "),
        NLTK_TEXT.replace(" [0.5]", "").replace(" [1.0]", ""),
        "N => dog's\nS => NP VP\nNP => we | the N\nVP => run | VP fast\nVP => run",
        "S => NP VP | 1\nNP => we | .5\nNP => the N | .5\nN => dog's | 1\n"
        "VP\t=>\trun | 0.5 3 \nVP => VP fast | 0.5 3.1 0.5 3",
    ],
)
def test_every_syntax_gives_the_grammar_that_nltk_reads(text):
    assert grammar_from_string(text) == grammar_from_nltk(nltk.PCFG.fromstring(NLTK_TEXT))


def test_awkward_symbols():
    text = "S -> PRP$ '' NP|<DT-NN>^<S> '#' '|'\nPRP$ -> 'my'\n'' -> '\"'\nNP|<DT-NN>^<S> -> '('"
    tree = CKYParser(grammar_from_string(text)).parse_one(["my", '"', "(", "#", "|"])
    assert one_line(tree) == "((S (PRP$ my) ('' \") -LRB- # |))"
    (rule,) = grammar_from_string("A=1 => # | $ | 1.0 2").rules
    assert rule == ("A=1", ("|<#>", "|<|>", "|<$>"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "has no rules"),
        ("S => A | 1 1\nA => a | lots 1", "line 2: the probability 'lots'"),
        ("S => a | 0,5 1", "line 1: the probability '0,5'"),
        ("S => a | nan 1", "line 1: the probability 'nan'"),
        ("S => a | 1 -2", "line 1: the count '-2'"),
        ("S => a | 1 2 3", "line 1: after | come"),
        ("S -> 'a' [1.5]", "line 1: the probability '1.5'"),
        ("S -> 'a' [0.5", "line 1: the probability"),
        ("S -> 'a' [0.5] | 'b'", "line 1: this rule has no probability"),
        ("S -> 'a' [0.5]\nS -> 'a' [0.5]", "line 2: this rule for S is given twice"),
        ("S -> 'a' [0.5] 'b' [0.5]", "line 1: a rule has two probabilities"),
        ("S -> A A 1\nA -> a 0.5\nA -> b (.5)", "line 2: write a probability as"),
        ("S -> A A | 1.0 4\nA -> a | 1.0 8", "line 1: write a probability as"),
        ("S -> 'New York'", "line 1: a word cannot hold a space"),
        ("S -> A\nA 'a'", "line 2: a rule needs one symbol"),
        ("S => S S\nS => a", "--start"),
        ("S => a\nT => b", "it could be S or T"),
        ("%start T\nS -> 'a'", "start symbol T has no rules"),
    ],
)
def test_bad_grammars_name_the_line_and_the_cause(text, message):
    with pytest.raises(InputError, match=message.replace("|", r"\|")):
        grammar_from_string(text)


def test_numbers_can_be_words():
    assert grammar_from_string("S -> S S | 0 | 1").lexicon.words == ["0", "1"]
    assert grammar_from_string("S -> N N\nN -> 1.5").lexicon.words == ["1.5"]


@pytest.mark.parametrize(("listed", "typed"), [("\u00e9", "e\u0301"), ("e\u0301", "\u00e9")])
def test_an_accent_matches_however_it_is_stored(listed, typed):
    parser = CKYParser(grammar_from_string(f"S -> N\nN -> '{listed}'"))
    assert one_line(parser.parse_one([typed])) == f"((S (N {typed})))"


def test_probabilities_over_one_are_pointed_out(caplog):
    grammar_from_string("S -> 'a' [0.6] | 'b' [0.5]")
    assert "S add up to 1.1" in caplog.text


@pytest.mark.parametrize(
    "make",
    [
        lambda trees: estimate_grammar(trees, smooth=False),
        lambda trees: learn_grammar(trees),
        lambda trees: learn_grammar(trees, "annotated", head_outward=True),
        lambda trees: to_cnf(estimate_grammar(trees, smooth=False), strict=True),
        lambda _: grammar_from_string("S -> S '|' S | '#' A | 'é'\nA -> | 'a'"),
        lambda _: to_cnf(grammar_from_string("S -> 'a' S 'b' | ε")),
        lambda _: grammar_from_string("S -> 'a' | 'b'"),
        lambda _: grammar_from_string("S -> 'a' | Unfinished 'b'"),
    ],
)
def test_grammars_survive_saving_and_loading(sample, tmp_path, make):
    grammar, paths = make(sample.train[::5]), (tmp_path / "g", tmp_path / "l")
    save_grammar(grammar, *paths)
    loaded = load_grammar(*paths)
    assert (loaded.rules, loaded.start) == (grammar.rules, grammar.start)
    assert loaded.lexicon.entries == grammar.lexicon.entries
    assert loaded.counts == grammar.counts


def test_stored_files_keep_their_meaning(tmp_path):
    """The notation of labels and signatures is part of the file format."""
    (tmp_path / "g").write_text(
        "TOP => S~<verb>^<TOP> | 1.0 1 1.0 1\n"
        "S~<verb>^<TOP> => NNP^<S> S~<verb>|<[VBG]-CD>^<TOP> | 1.0 1 1.0 1\n"
        "S~<verb>|<[VBG]-CD>^<TOP> => VBG^<S> CD^<S> | 1.0 1 1.0 1\n"
    )
    (tmp_path / "l").write_text(
        "<unk:first+hyphen> NNP^<S> 1 1\n<unk:lower:ing> VBG^<S> 1 1\n<unk> CD^<S> 1 1\n"
    )
    parser = CKYParser(load_grammar(tmp_path / "g", tmp_path / "l"))
    tree = parser.parse_one("Jo-Ann blorking 7")
    assert one_line(tree) == "((S (NNP Jo-Ann) (VBG blorking) (CD 7)))"
