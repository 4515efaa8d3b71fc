"""Every dependency function takes other libraries' sentences."""

from types import SimpleNamespace

import conllu
import pytest
from nltk import DependencyGraph, Tree

from cky_course import (
    DepParser,
    InputError,
    as_dependency_tree,
    attachment_scores,
    conll_text,
    dependency_graph,
    load_dependencies,
    read_conll,
    train_dependency_parser,
)

TEXT = """\
1	Dogs	dog	NOUN	NNS	Number=Plur	2	nsubj	_	_
2	bark	bark	VERB	VBP	_	0	root	_	_

"""
(GOLD,) = read_conll(TEXT)


class Doc:
    """A stand-in for spaCy's, with the attributes that we use."""

    vocab = None

    def __init__(self, *tokens, sents=()):
        self.tokens, self.sents = tokens, sents

    def __iter__(self):
        return iter(self.tokens)

    def has_annotation(self, name):
        return bool(self.sents)


def token(i, text, lemma="", pos="", tag="", morph="", dep="", ancestors=(), space=" "):
    names = {"lemma_": lemma, "pos_": pos, "tag_": tag, "dep_": dep, "whitespace_": space}
    return SimpleNamespace(i=i, text=text, morph=morph, ancestors=ancestors, **names)


BARK = token(1, "bark", "bark", "VERB", "VBP", "", "ROOT")
DOGS = token(0, "Dogs", "dog", "NOUN", "NNS", "Number=Plur", "nsubj", [BARK])
PARSED = {
    "ours": GOLD,
    "spaCy": Doc(DOGS, BARK),
    "conllu": conllu.parse(TEXT)[0],
    "NLTK": DependencyGraph(TEXT, top_relation_label="root"),
}


@pytest.fixture(scope="module")
def parser():
    return train_dependency_parser(load_dependencies("sample").test, epochs=2)


@pytest.mark.parametrize("sentence", PARSED.values(), ids=PARSED)
def test_a_parsed_sentence_alone_or_in_a_list(sentence, parser):
    assert as_dependency_tree(sentence) == GOLD
    assert dependency_graph(sentence).source == dependency_graph(GOLD).source
    for given in sentence, [sentence]:
        assert conll_text(given) == TEXT
        for score in attachment_scores(given, [GOLD]), attachment_scores([GOLD], given):
            assert (score.las, len(score.by_sentence)) == (100, 1)
        assert parser.parse_all(given) == [parser.parse_one(sentence)] == parser.parse_all([GOLD])
        assert train_dependency_parser(given, epochs=1).labels == ["nsubj", "root"]


def test_spacy_white_space_spans_and_sentences():
    gap = token(2, "\n", dep="dep", ancestors=[BARK], space="")
    mark = token(4, "!", dep="punct", ancestors=[gap, BARK], space="")
    loudly = token(3, "loudly", dep="advmod", ancestors=[BARK], space="")
    tree = as_dependency_tree(Doc(DOGS, BARK, gap, loudly, mark))
    assert (tree.words, tree.heads) == (("Dogs", "bark", "loudly", "!"), (2, 0, 2, 2))
    assert tree.last_columns[1] == ("_", "_", "SpaceAfter=No", "_")
    assert as_dependency_tree([DOGS]).heads == (0,)
    assert as_dependency_tree(Doc(token(0, "Dogs"))).heads is None
    assert conll_text(Doc(sents=[[DOGS, BARK]] * 2)) == TEXT * 2


def test_conllu_keeps_its_comments_ranges_and_empty_nodes():
    text = "# newpar\n# text = Dogsbark\n1-2\tDogsbark" + "\t_" * 7 + "\tA=b\n" + TEXT.rstrip()
    text += "\n2.1\tgo\t_\t_\t_\t_\t_\t_\t2:conj|2.1:dep\t_\n\n"
    assert conll_text(conllu.parse(text)) == text
    plus = conllu.parse("# global.columns = ID HEAD FORM\n1\t0\tGo\n")
    assert conll_text(plus) == "1\tGo\t_\t_\t_\t_\t0\t_\t_\t_\n\n"


@pytest.mark.parametrize(
    "tags, coarse, fine",
    [
        ("DT NNP CC", "DET PROPN CCONJ", "DT NNP CC"),
        ("DT JJ NNS", "DET ADJ NOUN", "DT JJ NNS"),
        ("DET ADJ NUM", "DET ADJ NUM", "DT JJ CD"),
    ],
)
def test_a_tagged_word_keeps_its_tag_and_gets_one_to_match(parser, tags, coarse, fine):
    tree = parser.parse_one(zip(["a", "zork", "blorps"], tags.split()))
    assert (tree.coarse_tags, tree.tags) == (tuple(coarse.split()), tuple(fine.split()))


def test_another_tag_set_is_named(parser):
    sentence = [("The", "AT"), ("dog", "NN1"), ("ran", "VVD")]
    with pytest.raises(InputError, match="not trained on these tags: AT, NN1, VVD.*--retag"):
        parser.parse_one(sentence)
    assert parser.parse_one(sentence, retag=True) == parser.parse_one("The dog ran")


def test_the_assignments_parser_takes_tagged_words():
    assert DepParser(None, [("we", "PRP"), ("eat", "VBP")]).ctx.words == ["[ROOT]", "we", "eat"]


@pytest.mark.parametrize(
    "one", ["We ran", ["We", "ran"], [("We", "PRP"), ("ran", "VBD")], Tree("S", [Tree("N", ["a"])])]
)
def test_the_parts_of_one_sentence_never_pass_for_many(one, parser):
    for function in parser.parse_all, conll_text, train_dependency_parser:
        with pytest.raises(InputError, match="one sentence"):
            function(one)
    with pytest.raises(InputError, match="one sentence"):
        attachment_scores([GOLD, GOLD], one)


@pytest.mark.parametrize(
    "sentence, message",
    [
        (conllu.parse(TEXT)[0][1:], "numbered from 1"),
        (conllu.parse(TEXT.replace("\t2\t", "\t7\t"))[0], "the head of 'Dogs' is not from 0 to 2"),
        (["a\tb"], "cannot hold a tab"),
        ([1, 2], "1 is not a word"),
    ],
)
def test_what_cannot_be_written(sentence, message):
    with pytest.raises(InputError, match=message):
        conll_text([sentence])
