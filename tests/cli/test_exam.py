"""`cky-course exam`: papers, keys and handouts."""

import re
import shutil
import subprocess
from html import unescape

import pytest

from cky_course.cli import run
from cky_course.problems import KINDS, SIZES

EVERYTHING = [f"{kind}:{size}" for kind in KINDS for size in SIZES]


def exam(folder, *arguments):
    assert run(["exam", "-o", str(folder), *arguments]) == 0
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_text("utf-8") for path in files}


def body(page):
    return page.partition("<section")[2]


def test_papers_hold_neither_the_answers_nor_the_seed(tmp_path):
    files = exam(tmp_path, "oracle", "--versions", "2")
    names = [
        f"{x}s/{x}-{n}.{end}" for x in ("key", "paper") for n in "12" for end in ("html", "tex")
    ]
    assert {*files} == {*names, "keys/seed.txt", "keys/.gitignore"}
    [moves] = re.findall(r"<b>((?:shift|right) .*?)</b>", files["keys/key-1.html"])
    assert moves in files["keys/key-1.tex"]
    for paper in files["papers/paper-1.html"], files["papers/paper-1.tex"]:
        assert moves not in paper and files["keys/seed.txt"].strip() not in paper
    assert not re.search(r'(src|href)="(?!data:)', files["papers/paper-1.html"])


def test_only_the_kept_seed_makes_the_same_papers_again(tmp_path):
    first, other = (exam(tmp_path / name) for name in "ab")
    again = exam(tmp_path / "c", "--versions", "2", "--seed", first["keys/seed.txt"].strip())
    assert first.items() < again.items()
    pages = first["papers/paper-1.html"], other["papers/paper-1.html"], again["papers/paper-2.html"]
    assert len({*map(body, pages)}) == 3


def test_a_handout_from_an_exams_seed_has_other_problems(tmp_path):
    secret = exam(tmp_path / "exam", "oracle")
    seed = secret["keys/seed.txt"].strip()
    handout = exam(tmp_path / "handout", "oracle", "--handout", "--seed", seed)
    statements = secret["papers/paper-1.html"], handout["handouts/handout-1.html"]
    assert len({body(page).partition("</section>")[0] for page in statements}) == 2


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_git_leaves_the_keys_out(tmp_path):
    exam(tmp_path / "exam", "oracle")
    subprocess.run(["git", "init", "--quiet"], cwd=tmp_path, check=True)
    added = subprocess.check_output(["git", "add", "--dry-run", "."], cwd=tmp_path, text=True)
    assert "paper-1" in added and "keys" not in added


def test_the_parts_add_up_to_the_points_that_were_chosen(tmp_path):
    files = exam(tmp_path, "oracle:hard:7", "oracle:4")
    assert "11 points in all" in files["papers/paper-1.html"]
    for name in "papers/paper-1.html", "keys/key-1.html":
        points = [re.findall(r"<i>\((\S+) point", x) for x in files[name].split("<section")[1:]]
        assert [sum(map(float, each)) for each in points] == [7, 4]


def test_a_handout_has_its_answers_and_a_title_stays_text(tmp_path):
    files = exam(tmp_path, "oracle", "--handout", "--seed", "4", "--title", "<i>Q&A $5")
    page, latex = files["handouts/handout-1.html"], files["handouts/handout-1.tex"]
    assert page.index("<h2>1. ") < page.index("<h2>Answer 1. ") and "Answer 1. " in latex
    assert "<i>Q" not in page and "<i>Q&A $5" in unescape(page) and r"A \$5" in latex


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["cyk"], "no kind 'cyk'"),
        (["oracle:huge"], "no size 'huge'"),
        (["oracle:0"], "more points"),
        (["--seed", "2027"], "could be guessed"),
    ],
)
def test_bad_input_writes_nothing(tmp_path, capsys, arguments, message):
    assert run(["exam", "-o", str(tmp_path / "exam"), *arguments]) == 1
    assert message in capsys.readouterr().err and not [*tmp_path.iterdir()]


def test_nothing_is_overwritten(tmp_path, capsys):
    seed = exam(tmp_path, "oracle")["keys/seed.txt"]
    assert run(["exam", "-o", str(tmp_path), "oracle"]) == 1
    assert "not empty" in capsys.readouterr().err
    assert (tmp_path / "keys" / "seed.txt").read_text("utf-8") == seed


def test_every_sign_has_a_spelling_in_latex(tmp_path):
    latex = exam(tmp_path, "--handout", "--seed", "1", *EVERYTHING)["handouts/handout-1.tex"]
    assert {sign for sign in latex if not sign.isascii()} <= {*"“”‘’–—…"}


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("pdflatex"), reason="there is no pdflatex")
def test_the_latex_compiles_and_nothing_overflows(tmp_path):
    exam(tmp_path, "--handout", "--seed", "1", *EVERYTHING)
    command = ["pdflatex", "-interaction=nonstopmode", "handouts/handout-1.tex"]
    log = subprocess.run(command, cwd=tmp_path, capture_output=True, check=True).stdout
    assert b"Overfull" not in log
