"""Counts are checked against plain loops over the trees, which share no code with the search."""

import re

import pytest
from nltk import DependencyGraph, Tree

import cky_course as cky
from cky_course import InputError, search_trees
from cky_course.corpora.cache import SAMPLE

BRACKETS = r"""
((S (NP-SBJ-1 (PRP$ My) (NN cat) (POS 's)) (, ,) (VP (VBD gave) (NP (PRP it)) (NP (PRP it)))
    (PP-LOC-TMP (-LRB- -LRB-) (NNP U.S.) (CD 3.5) (RB n't) (JJ well-known) (# #) (NNP AT&T))
    (NP=2 (-NONE- *T*-1) (-NONE- *-1) (CD 1\/2) (SYM ") (SYM /) (: ;)) (. !)))
((S (NP (NNS dogs)) (VP (VBP bark)) (. .)))
"""
CONLL = """\
1 She she PRON PRP _ 2 nsubj
2 gave give VERB VBD _ 0 root
3 him he PRON PRP _ 2 iobj
4 a a DET DT _ 5 det
5 case case NOUN NN _ 2 obj

1 Cases case NOUN NNS _ 3 nsubj:pass
2 were be AUX VBD _ 3 aux:pass
3 heard hear VERB VBN _ 0 root
4 of of ADP IN _ 5 case
5 fraud fraud NOUN NN _ 1 nmod
"""
TREES, ARCS = cky.trees_from_string(BRACKETS), cky.read_conll(CONLL)
COUNTS = {
    "categories": {"NP": 5, "NP-SBJ": 1, "-SBJ": 1, "PP-TMP": 1, "NP=2": 1, "NP-2": 0, "/^NP$/": 3},
    "whole words": {"well": 0, "well-known": 1, "-known": 0, "PRP": 2, "N": 0, "LRB": 0},
    "traces": {"-NONE-": 2, "*T*": 1, "*T*-1": 1, "*T*-2": 0, '"*"': 1, "NP << *T*": 1},
    "odd tags": {"NP < PRP$": 1, "PRP$ . NN": 1, "S < ,": 1, "* $, ,": 1, "PP < #": 1, "NP < :": 1},
    "odd words": {"'s": 1, "n't": 1, "U.S.": 1, "3.5": 1, '"AT&T"': 1, r"1\/2": 1, ". < !": 1},
    "quotes": {r'"\""': 1, '"/"': 1, ": < ;": 1, '"PRP$"': 1},
    "a word like its tag": {",": 1, "-LRB-": 1, ", < ,": 1, ". < .": 1, ",|.": 3, ", > ,": 1},
    "equal subtrees": {"NP $. NP": 1, "NP $, NP": 1, "NP $ NP": 4, "NP >>' VP": 1, "it >>' VP": 1},
    "words' parents": {"it > PRP": 2, "it !> PRP": 0, "it . it": 1, "gave >> S": 1, "My .. it": 1},
    "any case": {'i@"my"': 1, 'i@"np"': 5, r"i@/^M\S$/": 1},
    "logic": {"NP [< NN | < NNS]": 2, "NP < NN | PRP$": 1, "NP!<PRP&<NN": 1, "VBD; VBP": 2},
    "macros": {"@ V /^VB/; VP < @V": 2},
}


@pytest.mark.parametrize("name", COUNTS)
def test_counts(name):
    assert {pattern: len(search_trees(pattern, TREES)) for pattern in COUNTS[name]} == COUNTS[name]


def test_a_match_says_where_it_is():
    [match] = search_trees("bark", TREES)
    assert match.index == 1 and match.tree[match.position] == "bark"
    assert str(match) == "(VBP bark)"
    assert len(search_trees("S", TREES[0])) == 1


def extents(tree):
    """(position, category or word, start, end) of every node."""
    leaves = tree.treepositions("leaves")
    for position in tree.treepositions():
        node = tree[position]
        name = node if isinstance(node, str) else re.sub(r"(?<=\w)[-=].+", "", node.label())
        below = [i for i, leaf in enumerate(leaves) if leaf[: len(position)] == position]
        yield position, name, below[0], below[-1] + 1


def is_above(a, b):
    return a[0] != b[0] and b[0][: len(a[0])] == a[0]


def are_sisters(a, b):
    return a[0] != b[0] and a[0][:-1] == b[0][:-1]


RELATIONS = {
    "VP < NP": lambda a, b: b[0][:-1] == a[0],
    "VP << the": is_above,
    "the >> PP": lambda a, b: is_above(b, a),
    "the >>, S": lambda a, b: is_above(b, a) and a[2] == b[2],
    "NP >>' VP": lambda a, b: is_above(b, a) and a[3] == b[3],
    "NP $. VP": lambda a, b: are_sisters(a, b) and a[3] == b[2],
    "NP $.. PP": lambda a, b: are_sisters(a, b) and a[3] <= b[2],
    "PP $, NP": lambda a, b: are_sisters(a, b) and b[3] == a[2],
    "of . the": lambda a, b: a[3] == b[2],
    "NP , IN": lambda a, b: b[3] == a[2],
    "the .. the": lambda a, b: a[3] <= b[2],
}


@pytest.fixture(scope="module")
def raw():
    return cky.read_trees(SAMPLE / "train")


@pytest.mark.parametrize("pattern", RELATIONS)
def test_relations_agree_with_spans(pattern, raw):
    first, _, second = pattern.split()
    expected = []
    for index, tree in enumerate(raw[::5]):
        nodes = list(extents(tree))
        for a in nodes:
            if a[1] == first and any(b[1] == second and RELATIONS[pattern](a, b) for b in nodes):
                expected.append((index, a[0]))
    found = [(match.index, match.position) for match in search_trees(pattern, raw[::5])]
    assert expected and found == expected


def double_objects(trees):
    def labels(node):
        return [re.split("[-=]", x.label())[0] for x in node if isinstance(x, Tree)]

    phrases = [n for t in trees for n in t.subtrees() if re.split("[-=]", n.label())[0] == "VP"]
    return sum(("NP", "NP") in zip(labels(node), labels(node)[1:]) for node in phrases)


def test_two_noun_phrases_in_a_verb_phrase(raw):
    assert len(search_trees("VP < (NP $. NP)", raw)) == double_objects(raw) > 0


@pytest.mark.slow
def test_real_treebanks(corpus):
    trees = cky.read_trees(corpus("masc") / "devtest")
    assert len(search_trees("VP < (NP $. NP)", trees)) == double_objects(trees) > 0
    trees, expected = cky.read_conll(corpus("ewt") / "en_ewt-ud-dev.conllu"), 0
    for tree in trees:
        arcs = {(head, label.split(":")[0]) for head, _, label in tree.arcs}
        verbs = [i for i, tag in enumerate(tree.coarse_tags, 1) if tag == "VERB"]
        expected += sum({(verb, "nsubj"), (verb, "obj")} <= arcs for verb in verbs)
    assert len(search_trees("VERB < nsubj < obj", trees)) == expected > 0


def test_a_tree_of_a_thousand_levels():
    [tree] = cky.trees_from_string("(S " + "(A " * 997 + "(N x)" + ")" * 997 + " (V y))")
    for pattern in ("S << x", "x >> S", "x . y", "y , x", "x .. y", "S <<, N"):
        [match] = search_trees(pattern, tree)
        assert str(match).startswith("(")


BAD = {
    "": "empty",
    "VP < (NP $. NP": "from `< (NP $. NP`",
    "VP < NP)": "from `)`",
    "VP < NP PP": "from `PP`",
    "VP <": "from `<`",
    "VP < !NP": "from `< !NP`",
    "VP <<< NP": "from `<<< NP`: <<< is not",
    "VP <0 NP": "<0 is not",
    "VP < NP # < PP": "from `# < PP`",
    "VP < /N(/ < PP": "from `/N(/ < PP`: missing )",
    "VP < /NP": "from `/NP`",
    "SYM < /": "quotes",
    'VP < "NP': 'from `"NP`',
    "NP <-NONE-": "a space after",
    "POS <'s": "a space after",
    "DT.NN": "spaces round",
    "NP$.NP": "spaces round",
    "S < NP=n : =n < DT": "name no node",  # NLTK would try only the first NP
    "S < /NP/=n": "from `=n`",
    "S < @X": "macro X",
    "(" * 200 + "S" + ")" * 200: "too deeply",
}


@pytest.mark.parametrize("pattern", BAD, ids=lambda pattern: pattern[:20])
def test_a_bad_pattern_is_refused_with_its_place(pattern):
    with pytest.raises(InputError, match=re.escape(BAD[pattern])):
        search_trees(pattern, TREES)


WORDS = {
    "VERB < nsubj < obj": ["She [gave] him a case"],
    "gave < iobj": ["She [gave] him a case"],
    "lemma=give < iobj": ["She [gave] him a case"],
    "nsubj": ["[She]", "[Cases] of fraud"],
    "nsubj:pass": ["[Cases] of fraud"],
    "PRP+iobj": ["[him]"],
    "case": ["[of]"],
    "word=case": ["a [case]"],
    'i@"she"': ["[She]"],
    "/^aux/": ["[were]"],
    r"/\A[A-Z]/": ["[She]", "[Cases] of fraud"],
    "iobj $. obj": ["[him]"],
    "ADP >> nsubj": ["[of]"],
    "NOUN !> VERB": ["of [fraud]"],
}


@pytest.mark.parametrize("pattern", WORDS)
def test_dependency_trees(pattern):
    assert [str(match) for match in search_trees(pattern, ARCS)] == WORDS[pattern]


def test_one_dependency_tree_or_one_of_nltks():
    assert [match.position for match in search_trees("obj", ARCS[0])] == [5]
    assert len(search_trees("V < obj", DependencyGraph("Eat V 0 ROOT\nit N 1 obj"))) == 1


@pytest.mark.parametrize(
    "pattern, tree, cause",
    [
        ("a . case", ARCS[0], "only sisters"),
        ("a", cky.DependencyTree.from_words(["a"]), "no heads"),
        ("a", cky.DependencyTree.from_words("ab").with_arcs([2, 1], "xy"), "own ancestor"),
        ("a", "(S a)", "trees_from_string"),
    ],
)
def test_what_cannot_be_searched_is_named(pattern, tree, cause):
    with pytest.raises(InputError, match=cause):
        search_trees(pattern, tree)


def test_the_command_numbers_the_sentences_of_each_file(run, tmp_path):
    (tmp_path / "a.mrg").write_text(BRACKETS)
    (tmp_path / "b.mrg").write_text("(S (NNS cats))")
    status, out, err = run("search", "NNS", tmp_path)
    assert out == f"{tmp_path / 'a.mrg'}:2: (NNS dogs)\n{tmp_path / 'b.mrg'}:1: (NNS cats)\n"
    assert (status, err) == (0, "2 matches in 2 of 3 sentences\n")


def test_the_command_knows_conll_by_its_look(run):
    assert run("search", "aux", stdin=f"# text\n{CONLL}").out == "standard input:2: [were]\n"
    plus = "# global.columns = FORM UPOS HEAD DEPREL\ndogs NOUN 2 nsubj\nbark VERB 0 root\n"
    assert run("search", "VERB", stdin=plus).out == "standard input:1: dogs [bark]\n"


def test_a_pattern_may_start_with_a_hyphen(run):
    out = run("search", "-NONE-", "--count", stdin=BRACKETS).out
    assert out == "2 matches in 1 of 2 sentences\n"


def test_the_command_prints_nothing_for_bad_input(run):
    for arguments, cause in [(["S <", "no-such-file"], "from `<`"), (["S"], "line 2")]:
        status, out, err = run("search", *arguments, stdin="(S (N a))\n(S")
        assert (status, out) == (1, "") and cause in err
