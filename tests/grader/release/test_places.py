"""Colab, VS Code and JupyterHub: what `release --repo` adds, and how the grader takes it."""

import json
import sys
import tomllib
from types import ModuleType
from urllib.parse import parse_qs

import nbformat
import pytest
from IPython.core.formatters import DisplayFormatter
from IPython.core.inputtransformer2 import TransformerManager
from packaging.requirements import Requirement

import cky_course as cky
from cky_course.files import InputError
from cky_course.grading.cases import PASSED
from cky_course.grading.cells import Cell, cells_in
from cky_course.grading.points import how_to_hand_in
from cky_course.grading.verdicts import verdict_html, verdict_markup
from cky_course.lab import JUPYTER_CONFIG
from cky_course.widgets.panel import WIDGET_VIEW
from cky_grader.notebook.code import read_code
from cky_grader.notebook.solution import load_solutions
from cky_grader.release.colab import SET_UP, with_set_up, without_set_up
from cky_grader.release.places import git_pull, places_to_open
from cky_grader.release.repository import student_files
from cky_grader.release.stamps import holds_work
from cky_grader.run.grade import BLANK, grade_notebook
from cky_grader.syllabus import ANY_HUB, read_hub
from tests.checks.notebooks import ROOT

REPO = "https://github.com/a/b.git"
SOURCE = SET_UP.format(repo=REPO)
EXERCISE = "exercises/02-pcfg-exercise.ipynb"
# From pip-freeze.txt in googlecolab/backend-info, at commit 003ff57.
COLAB = """anywidget==0.9.21 cloudpickle==3.1.2 filelock==4.2.4 graphviz==0.21 ipython==7.34.0
ipywidgets==7.7.1 jinja2==3.1.6 joblib==1.6.0 lazy-loader==0.6 markdown-it-py==4.2.0
markupsafe==3.0.4 matplotlib==3.10.0 mdit-py-plugins==0.6.1 nbformat==5.11.1 nh3==0.3.7 nltk==3.9.1
numba==0.61.2 numpy==2.1.3 platformdirs==4.13.6 pooch==1.9.0 psutil==5.9.5 requests==2.32.4
scikit-learn==1.6.1 scipy==1.16.3 tenacity==9.1.4 threadpoolctl==3.7.0 tqdm==4.67.3
traitlets==5.7.1 urllib3==2.5.0"""


@pytest.mark.parametrize("pin", COLAB.split())
def test_we_accept_colabs_version(pin):
    name, version = pin.split("==")
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    ours = map(Requirement, project["dependencies"])
    assert all(version in each.specifier for each in ours if each.name == name)


@pytest.mark.parametrize("home", ["google.colab._shell", "ipykernel.zmqshell"])
def test_the_set_up_cell_installs_the_instructors_copy_on_colab_alone(home):
    magics = []
    methods = {"__module__": home, "run_line_magic": lambda _, *call: magics.append(call)}
    exec(TransformerManager().transform_cell(SOURCE), {"get_ipython": type("Shell", (), methods)})
    assert magics == ([("pip", f"install --quiet git+{REPO}")] if "colab" in home else [])
    assert not read_code(SOURCE).defines


@pytest.mark.parametrize(
    ("source", "left"),
    [
        (SOURCE, ""),
        (f"import re\n{SOURCE}\n\nLIMIT = 3", "import re\n\n\nLIMIT = 3"),
        (f"{SOURCE}\nelse:\n    LIMIT = 3", f"{SOURCE}\nelse:\n    LIMIT = 3"),
        (f"{SOURCE} pandas", f"{SOURCE} pandas"),
    ],
)
def test_the_grader_keeps_what_a_student_adds_to_the_set_up_cell(source, left):
    assert without_set_up([Cell("code", source, "", {})])[0].source == left


@pytest.mark.slow
def test_released_notebooks_have_the_cell_and_are_still_blank(tmp_path):
    files = student_files(ROOT, REPO)
    for name in (EXERCISE, "notebooks/02-pcfg.ipynb"):
        nbformat.validate(json.loads(files[name]))
        assert next(cell for cell in cells_in(files[name]) if cell.kind == "code").source == SOURCE
    assert not holds_work(files[EXERCISE])
    assert places_to_open(REPO, read_hub(ROOT)).encode() in files["README.md"]
    (path := tmp_path / "handed-in.ipynb").write_bytes(files[EXERCISE])
    result = grade_notebook(path, load_solutions(ROOT / "solutions"), sandbox=False)
    assert result.notes == [BLANK]
    assert all(answer.is_empty for answer in result.written)


def test_a_notebook_without_code_needs_no_set_up():
    data = nbformat.writes(nbformat.v4.new_notebook()).encode()
    assert with_set_up(data, REPO) == data


def test_the_links():
    assert "(https://colab.research.google.com/github/a/b)" in places_to_open(REPO, ANY_HUB)
    assert "colab" not in places_to_open("https://git.example.org/a/b", ANY_HUB)
    assert parse_qs(git_pull(REPO).removeprefix("git-pull?")) == {
        "repo": [REPO],
        "targetpath": ["b"],
        "urlpath": ["lab/tree/b/notebooks/index.ipynb"],
    }
    with pytest.raises(InputError, match="plain address"):
        places_to_open("https://example.org/a?b&c", ANY_HUB)


def test_how_to_hand_in_depends_on_the_place(monkeypatch):
    for name in ("JUPYTER_PATH", "BINDER_REPO_URL"):
        monkeypatch.delenv(name, raising=False)
    assert how_to_hand_in().endswith("download or send its file.")
    monkeypatch.setenv("JUPYTER_PATH", str(JUPYTER_CONFIG))
    assert how_to_hand_in().endswith("Save and download, in the toolbar.")
    monkeypatch.setenv("BINDER_REPO_URL", REPO)
    assert how_to_hand_in().endswith("toolbar. Binder keeps nothing.")
    monkeypatch.setattr(sys.modules["__main__"], "__vsc_ipynb_file__", "a.ipynb", raising=False)
    assert how_to_hand_in().endswith("and send its file.")
    monkeypatch.setitem(sys.modules, "google.colab", ModuleType("google.colab"))
    assert "Download .ipynb" in how_to_hand_in()


def test_a_verdict_brings_its_style_only_to_a_notebook():
    for rule in ("--cky-right:", ".cky-right {", ".cky-notice {"):
        assert rule in verdict_html(PASSED)
    assert "<style" not in verdict_markup(PASSED)


def test_a_widget_is_shown_with_a_styled_still_picture():
    widget = cky.EvaluationWidget()
    data, _ = DisplayFormatter().format(widget)
    assert data[WIDGET_VIEW]["model_id"] == widget.model_id
    assert widget.still() in data["text/html"] and "<style>" in data["text/html"]
