"""The examples in the docs run, and their links lead somewhere."""

import argparse
import re
import shlex
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import cky_course
import course
from cky_course.cli import build_parser
from cky_course.files import InputError
from cky_grader.sandbox.process import check_sandbox
from tests.refresh_tutorial import TUTORIAL, write_tutorial

CHECKOUT = Path(__file__).parents[1]
PAGES = [CHECKOUT / "README.md", *sorted((CHECKOUT / "docs").glob("*.md"))]
# Their commands install or serve, as CI and the browser tests do, or they take minutes.
SET_UP = ("README", "students", "benchmarks")
CODE = re.compile(r"(?s)(`+)(.+?)\1")  # which ends with as many backticks as it began with


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text("utf-8"))


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "python")], ids=lambda p: p.name)
def test_python_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec("\n".join(blocks(page, "python")), {})


def test_the_tutorial_shows_what_its_code_prints_and_draws(tmp_path):
    write_tutorial(tmp_path)
    pictures = [f"images/{path.name}" for path in TUTORIAL.parent.glob("images/tutorial-*")]
    assert pictures
    for name in TUTORIAL.name, *pictures:
        fresh, stored = (
            (folder / name).read_text("utf-8") for folder in (tmp_path, TUTORIAL.parent)
        )
        assert fresh == stored, "run python -m tests.refresh_tutorial"


def a_fork_with_submissions(fork):
    try:
        check_sandbox()
    except InputError as error:
        pytest.skip(str(error))
    for name in (
        "cky_course",
        "cky_grader",
        "notebooks",
        "exercises",
        "solutions",
        "binder",
        "docs",
    ):
        shutil.copytree(CHECKOUT / name, fork / name, ignore=shutil.ignore_patterns("_build"))
    for name in (
        "course.py",
        "course.toml",
        "pyproject.toml",
        "hatch_build.py",
        "README.md",
        "LICENSE",
        ".gitignore",
    ):
        shutil.copy(CHECKOUT / name, fork)
    with zipfile.ZipFile(fork / "submissions.zip", "w") as archive:
        archive.write(fork / "solutions" / "02-pcfg-exercise.ipynb", "student/pcfg.ipynb")
    return fork


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("bash"), reason="the examples are written for bash")
@pytest.mark.parametrize(
    "page", [p for p in PAGES if blocks(p, "sh") and p.stem not in SET_UP], ids=lambda p: p.name
)
def test_shell_examples_run(page, tmp_path):
    if page.stem in ("instructors", "your-course", "copying"):
        tmp_path = a_fork_with_submissions(tmp_path / "fork")
    program = f'cky-course() {{ {shlex.quote(sys.executable)} -m cky_course "$@"; }}'
    script = "\n".join([program, *blocks(page, "sh")])
    subprocess.run(["bash", "-e", "-o", "pipefail", "-c", script], cwd=tmp_path, check=True)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-").lower() for h in headings]


def commands(parser, words=()):
    """Each command's words, with the spellings of each of its options."""
    groups = [a for a in parser._actions if isinstance(a, argparse._SubParsersAction)]
    if not groups:
        options = [action.option_strings for action in parser._actions if action.option_strings]
        yield " ".join(words), [o for o in options if not {"--help", "--version"} & {*o}]
    for group in groups:
        for word, command in group.choices.items():
            yield from commands(command, (*words, word))


def undescribed(parser):
    """Commands that commands.md lacks, and options that no page shows beside their command."""
    code = {
        page.name: [span for _, span in CODE.findall(page.read_text("utf-8"))] for page in PAGES
    }

    def shows(page, pattern):
        return any(re.search(rf"{pattern}(?![\w-])", span) for span in code[page])

    missing = []
    for command, options in commands(parser):
        if not shows("commands.md", f"^{command}"):
            missing.append(command)
        pages = [page for page in code if shows(page, f"(^|cky-course ){command}")]
        for spellings in options:
            if not any(shows(page, rf"(?<![\w-])({'|'.join(spellings)})") for page in pages):
                missing.append(f"{command} {spellings[-1]}")
    return missing


def test_every_command_and_option_is_described():
    assert not undescribed(build_parser())


def test_a_word_elsewhere_in_the_manual_describes_nothing():
    parser = argparse.ArgumentParser()
    group = parser.add_subparsers()
    group.add_parser("treebank")
    group.add_parser("gradescope").add_argument("--bootstrap-rounds")
    assert undescribed(parser) == ["treebank", "gradescope --bootstrap-rounds"]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    pytest.importorskip("myst_nb", reason="`python3 course.py docs` installs the site's builder")
    folder = tmp_path_factory.mktemp("site") / "html"
    subprocess.run([sys.executable, "-m", *course.SPHINX, CHECKOUT, folder], check=True)
    return folder


def test_every_public_name_has_an_entry_in_the_reference(site):
    entries = re.findall(r'id="cky_course\.(\w+)"', (site / "docs/api.html").read_text("utf-8"))
    assert sorted(entries) == sorted(cky_course.__all__)


def test_the_site_has_every_lesson_and_no_answers(site):
    lessons = {path.stem for path in (CHECKOUT / "notebooks").glob("*.ipynb")} - {"index"}
    assert {path.stem for path in (site / "notebooks").iterdir()} == lessons
    assert not [*site.rglob("*-exercise*"), *site.rglob("solutions"), *site.rglob("*.ipynb")]


def test_the_sites_lessons_are_numbered_and_ask_for_no_key_or_button(site):
    for page in (site / "notebooks").glob("[0-9]*.html"):
        html = page.read_text("utf-8")
        assert (
            f"<h1>{int(page.name[:2])}. " in html and "widgets are still pictures. To run" in html
        )
        assert not re.search(r"Shift\+Enter|press (Enter|<strong>)|Click a (cell|bracket)", html), (
            page
        )


def test_the_site_loads_nothing_from_the_network(site):
    for page in site.rglob("*.html"):
        assert not re.search(r'(src=|<link [^>]*href=)"(https?:)?//', page.read_text("utf-8")), page


def test_the_index_links_to_every_notebook_and_to_nothing_else():
    folder = CHECKOUT / "notebooks"
    links = re.findall(r"\]\(([^)]+\.ipynb)\)", (folder / "index.ipynb").read_text("utf-8"))
    notebooks = {*folder.glob("*.ipynb"), *(CHECKOUT / "exercises").glob("*.ipynb")}
    assert {(folder / link).resolve() for link in links} == notebooks - {folder / "index.ipynb"}
