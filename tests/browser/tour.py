"""Bringing up everything that the course shows: for the gallery, axe-core and the timings."""

import json
from functools import cache

import nbformat
from playwright.sync_api import expect

import cky_course as cky
from cky_grader.classroom.grade import grade_class
from tests.browser.conftest import ROOT
from tests.grader.submissions import NAME, quick

THEMES = {"light": "JupyterLab Light", "dark": "JupyterLab Dark"}
DEMOS = "notebooks/lecture-demos.ipynb"
LONG_SENTENCE = (
    "The girl saw the dog with a telescope in the park with a bird in the park "
    "with the dog in a park with a girl."
)
SENTENCE_BOXES = (
    "form input, .widget-text:has(label:text-matches('^Sentence$|^Or type')) input[type=text]"
)
SHOWN_WIDGET = ".jp-deck-mod-visible .jp-OutputArea-output:has(.cky-picture)"
IS_STILL = """() => jupyterapp.shell.currentWidget.sessionContext.kernelDisplayStatus == "idle"
    && !document.getAnimations().some(each => each.effect.target.closest(".jp-OutputArea"))"""


def use_theme(notebooks, theme):
    """For Jupyter, which remembers it, and for the pages that follow the system's theme."""
    notebooks.page.emulate_media(color_scheme=theme)
    if not notebooks.page.url.startswith(notebooks.lab.url):
        notebooks.open("notebooks/index.ipynb")
    notebooks.command("apputils:change-theme", theme=THEMES[theme])
    expect(notebooks.page.locator("body")).to_have_attribute("data-jp-theme-name", THEMES[theme])
    expect(notebooks.page.locator("#jupyterlab-splash")).to_have_count(0)


def settle(page):
    page.wait_for_timeout(150)  # for a message to reach the kernel
    if page.evaluate("'jupyterapp' in window"):
        page.wait_for_function(IS_STILL)


def demos(notebooks):
    """Run the lecture demos. Returns each widget, by the name of its class."""
    cells = [c for c in nbformat.read(ROOT / DEMOS, 4).cells if c.id.startswith("demo-")]
    names = [cell.source.splitlines()[-1].removeprefix("cky.").partition("(")[0] for cell in cells]
    notebooks.run(DEMOS)
    outputs = notebooks.page.locator(".jp-OutputArea-output:has(.cky-panel)")
    expect(outputs).to_have_count(len(names))
    return dict(zip(names, outputs.all()))


def open_lesson(notebooks, lesson):
    notebooks.open(f"notebooks/{lesson.name}")
    expect(notebooks.page.get_by_role("heading", name="What to remember")).to_be_attached()
    if "neural" not in lesson.name:  # which trains for minutes, so its stored pictures are shown
        notebooks.command("notebook:run-all-cells")
        expect(notebooks.page.locator(".jp-RenderedText[data-mime-type$=error]")).to_have_count(0)


@cache
def tree_for(sentence):
    parser = cky.CKYParser(cky.learn_grammar(cky.load_treebank("sample").train))
    return cky.one_line(parser.parse_one(sentence))


def type_long_sentence(widget, sentence=LONG_SENTENCE):
    """As words, or as a tree. False if the widget has a box for neither."""
    boxes = widget.locator(SENTENCE_BOXES).filter(visible=True).all()
    sentences = [box for box in boxes if box.is_editable()]
    editors = widget.locator("textarea").filter(visible=True).all()
    trees = [box for box in editors if box.input_value().startswith("(")]
    for box in sentences:
        box.fill(sentence)
        box.press("Enter")
    for box in trees:
        box.fill(tree_for(sentence))
        box.blur()
    return bool(sentences or trees)


def open_checked_exercise(notebooks):
    """Returns the results of three checks: a right answer, a wrong one and a missing one."""
    path = notebooks.lab.folder / "exercises" / f"{NAME}.ipynb"
    notebook, solution = nbformat.read(ROOT / "exercises" / path.name, 4), quick()
    answers = {cell["id"]: "".join(cell["source"]) for cell in solution["cells"]}
    cells = {cell.id: cell for cell in notebook.cells}
    cells["binarise-answer"].source = answers["binarise-answer"]
    cells["unbinarise-answer"].source = "def unbinarise(tree):\n    return tree"
    kept = ["imports", "binarise-answer", "unbinarise-answer", "annotate-answer"]
    checks = ["cky-binarise", "cky-unbinarise", "cky-annotate"]
    notebook.cells = [cells[name] for name in [*kept, *checks]]
    nbformat.write(notebook, path)
    notebooks.run(f"exercises/{path.name}")
    results = notebooks.page.locator(".jp-OutputArea-output:has(.cky-notice)")
    expect(results).to_have_count(len(checks))
    notebooks.command("docmanager:save")
    return results.all()


def grader_pages(folder):
    """Every page that `grade` writes, for a solution and a blank notebook."""
    files = {"solutions": quick(), "in/ada": quick(), "in/bo": quick("exercises")}
    for place, notebook in files.items():
        (folder / place).mkdir(parents=True, exist_ok=True)
        (folder / place / f"{NAME}.ipynb").write_text(json.dumps(notebook))
    grade_class(folder / "in", folder / "out", folder / "solutions", seed=1, sandbox=False, jobs=1)
    return sorted((folder / "out").rglob("*.html"))
