"""Pictures leave the notebook as SVG files and as LaTeX."""

import shutil
import subprocess
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from nltk import Tree

import cky_course as cky
from cky_course.display import show_trees, tree_svg
from cky_course.display.latent import Point, accuracy_plot

TREE = Tree("S", [Tree("N", ["café"]), Tree("V", ["<svg>"])])
ARCS = cky.DependencyTree.from_words(["R&D", "pays"]).with_arcs([2, 0], ["nsubj", "root"])
ODD = [r"\relax", "R&D", "5%", "$#", "[a,b=c]", "]", "}{", "<|>", "--", '"', "*", "a_b", "~^"]


def words_in(path):
    return [text.text for text in ElementTree.parse(path).findall(".//{*}text")]


def test_trees_arcs_plots_and_widgets_are_saved(tmp_path):
    path = tmp_path / "picture.svg"
    for picture in (TREE, tree_svg(TREE), show_trees({"One": TREE})):
        cky.save_svg(picture, path)
        assert words_in(path) == ["S", "N", "café", "V", "<svg>"]
    cky.save_svg(ARCS, path)
    assert words_in(path) == ["R&D", "pays", "nsubj", "root"]
    cky.save_svg(cky.EvaluationWidget(), path, number=2)
    assert "NP ✕" in words_in(path)
    cky.save_svg(cky.ChartWidget(cky.estimate_grammar([Tree("TOP", [TREE])]), TREE.leaves()), path)
    assert "café" in words_in(path)
    cky.save_svg(accuracy_plot({"CKY": Point(10, {"F1": 70})}, "Speed"), path)
    assert ElementTree.parse(path).find(".//{*}g[@id='axes_1']") is not None


@pytest.mark.parametrize(
    ("picture", "name", "number", "message"),
    [
        (TREE, "report.tex", None, "ends in .svg"),
        (TREE, "old.svg", 0, "from 1 to 1"),
        (show_trees({"A": TREE, "B": TREE}), "old.svg", None, "from 1 to 2"),
        (None, "old.svg", None, "no drawing"),
        (cky.parseval([TREE], [TREE]), "old.svg", None, "no drawing"),
    ],
)
def test_a_refusal_leaves_the_old_file(picture, name, number, message, tmp_path):
    (path := tmp_path / name).write_text("old")
    with pytest.raises(cky.InputError, match=message):
        cky.save_svg(picture, path, number)
    assert path.read_text() == "old"


def test_arcs_as_latex():
    assert [line.strip() for line in cky.to_latex(ARCS).splitlines()[2:-1]] == [
        r"{R\symbol{38}D} \& {pays} \\",
        r"\end{deptext}",
        r"\depedge{2}{1}{nsubj}",
        r"\deproot{2}{root}",
    ]
    assert "depedge" not in cky.to_latex(cky.DependencyTree.from_words(["no", "heads"]))


def test_latex_needs_a_tree():
    with pytest.raises(cky.InputError, match="a tree is needed"):
        cky.to_latex("(S (N cats))")


def test_latex_prints_odd_words_and_labels_as_they_are(tmp_path):
    packages = ["forest.sty", "tikz-dependency.sty", "lmodern.sty"]
    if not all(map(shutil.which, ["pdflatex", "pdftotext"])) or (
        subprocess.run(["kpsewhich", *packages], capture_output=True, check=False).returncode
    ):
        pytest.skip(f"this needs pdftotext, and pdflatex with {', '.join(packages)}")
    tree = Tree("S", [Tree(word, [word]) for word in ODD])
    arcs = cky.DependencyTree.from_words(ODD).with_arcs(range(len(ODD)), ODD)
    (tmp_path / "odd.tex").write_text(
        r"\documentclass{article}\usepackage[T1]{fontenc}\usepackage{lmodern,forest}"
        r"\usepackage{tikz-dependency}\pdfpagewidth=60cm\begin{document}"
        f"{cky.to_latex(tree)}\n\n{cky.to_latex(replace(arcs, coarse_tags=ODD))}"
        r"\end{document}"
    )
    subprocess.run(["pdflatex", "-interaction=batchmode", "odd.tex"], cwd=tmp_path, check=True)
    command = ["pdftotext", "-layout", "odd.pdf", "-"]
    printed = subprocess.check_output(command, cwd=tmp_path, text=True).split()
    assert {word: printed.count(word) for word in ODD} == dict.fromkeys(ODD, 5)
