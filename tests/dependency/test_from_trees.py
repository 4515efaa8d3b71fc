import zipfile

from cky_course import load_treebank, normalise, to_dependencies, trees_from_string
from cky_course.dependency.tree import cycles


def is_tree(heads):
    return heads.count(0) == 1 and max(heads) <= len(heads) and not [*cycles(heads)]


def test_heads_and_labels():
    (tree,) = trees_from_string(
        "(S (NP-SBJ-1 (DT The) (NNS owls)) (VP (MD will) (VP (VB hunt) (NP (NNS mice))"
        " (NP-TMP (NN tonight)) (S (NP (-NONE- *-1))))) (. .))"
    )
    found = to_dependencies(tree)
    assert found.heads == (2, 3, 0, 3, 4, 4, 3)
    assert found.labels == ("NMOD", "SBJ", "ROOT", "VC", "OBJ", "VMOD", "P")
    assert (found.coarse_tags[1], found.tags[1]) == ("NN", "NNS")


def test_the_sample_gives_trees_over_the_same_words():
    for tree in load_treebank("sample", raw=True).train:
        found = to_dependencies(tree)
        assert is_tree(found.heads)
        assert [*found.words] == normalise(tree).leaves()


def test_a_deep_tree_and_one_without_words(run):
    deep = "(S " * 990 + "(NN x)" + ")" * 990
    result = run("conll", "from-trees", stdin=f"(S (-NONE- *))\n{deep}")
    assert result.out == "1\tx\t_\tNN\tNN\t_\t0\tROOT\t_\t_\n\n"
    assert "Tree 1 has no words" in result.err


def test_agreement_with_nltk(corpus):
    with zipfile.ZipFile(corpus("wsj-sample") / "dependency_treebank.zip") as archive:
        names = sorted(name for name in archive.namelist() if "wsj_00" in name)
        wanted = [int(head) for name in names for head in archive.read(name).split()[2::3]]
    trees = [*map(to_dependencies, load_treebank("wsj-sample", raw=True).test)]
    assert all(is_tree(tree.heads) for tree in trees)
    found = [head for tree in trees for head in tree.heads]
    assert sum(a == b for a, b in zip(wanted, found, strict=True)) > 0.85 * len(wanted)


def test_a_textbooks_tags_have_head_rules():
    text = "(S (NP (D the) (N owl)) (VP (V hunts) (NP (N mice)) (PP (P at) (NP (N night)))))"
    assert to_dependencies(trees_from_string(text)[0]).heads == (2, 3, 0, 3, 3, 5)
