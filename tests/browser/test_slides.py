"""The lessons, the lecture demos and a student's report, presented as slides."""

from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect

from cky_course.problems import KINDS
from tests.browser.look import CUT_OFF, FISH_SENTENCES, SMALLEST_TEXT, notebook_of, sights
from tests.browser.tour import SHOWN_WIDGET, demos, open_lesson, type_long_sentence

LESSONS = sorted((Path(__file__).parents[2] / "notebooks").glob("[0-9]*.ipynb"))
SETTING = "control => [control.value, control.checked, control.ariaValueNow]"
# The cells that a show steps through.
STEPS = """() => jupyterapp.shell.currentWidget.content.widgets
    .map(cell => cell.model.getMetadata("slideshow").slide_type)
    .flatMap((type, index) => ["slide", "fragment"].includes(type) ? [index] : [])"""
# The text of an image cannot be measured, but pictures are lettered at 16 px.
MEASURE_SLIDE = f"""async index => {{
    const notebook = jupyterapp.shell.currentWidget.content;
    notebook.activeCellIndex = index;
    await new Promise(requestAnimationFrame);
    const slide = notebook.node, smallest = cell => ({SMALLEST_TEXT})(cell)[0];
    const all = parts => [...slide.querySelectorAll(`.jp-deck-mod-onscreen:is(${{parts}}),
        .jp-deck-mod-onscreen :is(${{parts}})`)];
    const [title] = all("[data-title], h1, h2, h3");
    const images = all("img").filter(image => image.checkVisibility());
    const lettering = image => 16 * image.currentCSSZoom * image.width / image.naturalWidth;
    return {{
        title: title?.dataset.title ?? title?.textContent.replace("¶", ""),
        overflow: slide.scrollHeight - slide.clientHeight,
        cut: ({CUT_OFF})(slide),
        body: Math.min(...all(".jp-MarkdownOutput :is(p, li)")
            .map(text => parseFloat(getComputedStyle(text).fontSize))),
        labels: Math.min(...all(".jp-CodeCell").map(smallest), ...images.map(lettering)),
    }};
}}"""


def faults_of(slide):
    if not slide["title"]:
        yield "has no title"
    if slide["overflow"] > 0:
        yield f"overflows by {slide['overflow']} px"
    elif slide["cut"]:
        yield f"cuts off {slide['cut']}"
    for kind, least in [("body", 24), ("labels", 18)]:
        if slide[kind] < least - 0.5:
            yield f"has {kind} at {slide[kind]:.1f} px, not {least}"


def present_from(page, title):
    page.get_by_role("heading", name=title).click()
    page.locator(".jp-Toolbar [title*=Deck]").first.click()
    expect(page.locator(".jp-Deck")).to_be_visible()


@pytest.fixture(autouse=True)
def end_the_show(notebooks):
    yield
    notebooks.command("deck:stop")  # or Jupyter remembers it, and opens every notebook as slides


def test_a_show_starts_from_a_tall_slide_far_down_and_goes_back(notebooks):
    notebooks.open("notebooks/lecture-demos.ipynb")
    page = notebooks.page
    title = page.get_by_role("heading", name="A trained parser's errors")
    present_from(page, "A trained parser's errors")
    before = page.get_by_role("heading", name="Arc-eager parsing")
    expect(before).to_be_hidden()
    expect(title).to_be_in_viewport(ratio=1)
    title.click()  # with a cell in focus, Jupyter would take the key to fold the heading
    page.keyboard.press("ArrowLeft")
    expect(before).to_be_in_viewport(ratio=1)


def test_a_show_keeps_its_place_through_clicks_a_reload_and_escape(notebooks):
    new, page = nbformat.v4, notebooks.page
    code = "import cky_course as cky\ncky.SpanningTreeWidget()"
    cells = [
        (new.new_markdown_cell, "# Start" + "\n\nA line." * 40, "slide"),
        (new.new_markdown_cell, "## Cycles\n\nThe question", "slide"),
        (new.new_markdown_cell, "The notes", "notes"),
        (new.new_code_cell, code, "fragment"),
        (new.new_markdown_cell, "The answer", "fragment"),
    ]
    cells = [make(text, metadata={"slideshow": {"slide_type": kind}}) for make, text, kind in cells]
    metadata = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(
        new.new_notebook(cells=cells, metadata=metadata), notebooks.lab.folder / "a.ipynb"
    )
    notebooks.run("a.ipynb")
    status, shown = page.locator(".cky-bar [role=status]"), page.locator(".jp-deck-mod-visible")
    expect(status).to_contain_text("Step 1 of 7")
    notebooks.command("docmanager:save")
    page.get_by_role("paragraph").filter(has_text="The notes").click()
    notebooks.command("deck:start")
    for count in (1, 2):
        expect(shown).to_have_count(count)
        page.keyboard.press("PageDown")
    expect(shown).to_have_count(3)
    page.get_by_role("button", name="Next", exact=True).click()
    expect(status).to_contain_text("Step 2 of 7")
    page.keyboard.press("End")
    expect(status).to_contain_text("scores 29")
    page.get_by_label("The arc from 0 to 4").click()
    page.keyboard.type("20\n")
    expect(status).to_contain_text("scores 40")
    assert shown.count() == 3
    expect(shown.get_by_role("paragraph").filter(has_text="The question")).to_be_in_viewport()
    expect(page.get_by_role("paragraph").filter(has_text="The notes")).to_be_hidden()
    page.reload()
    expect(shown).to_have_count(3)
    page.keyboard.press("Escape")
    expect(page.locator(".jp-Deck")).to_have_count(0)
    expect(page.get_by_role("heading", name="Cycles")).to_be_in_viewport()


def present(notebooks, *demos, prompt=""):
    """Gives each demo's widget in turn, as its slide comes up."""
    notebook = notebook_of(demos)
    notebook.cells[0].source = "import cky_course as cky"
    for cell in notebook.cells[1::2]:
        cell.source += prompt
    nbformat.write(notebook, notebooks.lab.folder / "demos.ipynb")
    notebooks.run("demos.ipynb")
    notebooks.command("deck:start")
    for step in notebooks.page.evaluate(STEPS)[1::2]:
        notebooks.page.evaluate(MEASURE_SLIDE, step)
        expect(notebooks.page.locator(SHOWN_WIDGET)).to_be_visible()
        yield notebooks.page.locator(SHOWN_WIDGET)


def test_the_question_gives_way_to_a_long_sentence_and_comes_back(notebooks):
    prompt = "\n\nThe question." + "\n\nIt goes on." * 3
    widget = next(present(notebooks, "cky.InsideOutsideWidget()", prompt=prompt))
    question = notebooks.page.get_by_role("paragraph").filter(has_text="The question")
    type_long_sentence(widget, FISH_SENTENCES[14])
    expect(question).to_be_hidden()
    assert widget.evaluate(SMALLEST_TEXT)[0] >= 18
    type_long_sentence(widget, "she eats fish")
    expect(widget.locator(".cky-cell")).to_have_count(6)
    expect(question).to_be_in_viewport()


def faults_in_use(page, **how):
    """Of the widget on this slide, if there is one, while it is typed in and clicked."""
    frame = page.locator(".jp-Deck .jp-Notebook")
    for widget in frame.locator(SHOWN_WIDGET).all():
        for sight in sights(widget, frame, **how):
            for fault in sight.faults(on_slide=True):
                yield f"after “{sight.action}” on {sight.tokens or 'its own'} tokens: {fault}"


def test_a_clicker_goes_through_the_demos_and_each_can_be_read_in_use(notebooks):
    names, page, faults = demos(notebooks), notebooks.page, []
    present_from(page, "Lecture demos")
    shown = page.locator(".jp-deck-mod-visible")
    page.keyboard.press("PageDown")
    for name in names:
        expect(shown).to_have_count(1)
        page.keyboard.press("PageDown")
        expect(shown.locator(".cky-picture")).to_be_visible()
        expect(shown.locator(".jp-Editor:visible")).to_have_count(0)
        assert shown.first.evaluate(SMALLEST_TEXT)[0] >= 24, name
        faults += [f"{name} {fault}" for fault in faults_in_use(page, clicks=1)]
        control = shown.locator("select, input, [role=slider]").filter(visible=True).first
        control = control.element_handle()
        setting = control.evaluate(SETTING)
        control.press("PageDown")  # which turns the slide, and is not for the control
        assert control.evaluate(SETTING) == setting, name
    assert not faults, "\n".join(faults)
    page.keyboard.press("Escape")
    expect(page.locator(".jp-Deck")).to_have_count(0)


def test_every_kind_of_problem_can_be_read_on_a_slide(notebooks):
    hard = [f"cky.PracticeWidget({kind!r}, size='hard')" for kind in KINDS]
    for demo, _ in zip(hard, present(notebooks, *hard), strict=True):
        assert not [*faults_in_use(notebooks.page, lengths=(), clicks=1)], demo


def test_a_game_of_arc_eager_stays_on_its_slide(notebooks):
    next(present(notebooks, "cky.ArcEagerWidget(hints=True)"))
    assert not [*faults_in_use(notebooks.page, lengths=(14,), clicks=7)]


def test_the_sentence_behind_each_bar_of_errors_can_be_read(notebooks):
    widget = next(present(notebooks, 'cky.ProjectWidget(cky.load_treebank("sample"))'))
    bars, frame = widget.locator("[data-pick]"), notebooks.page.locator(".jp-Deck .jp-Notebook")
    for bar in range(8):
        widget.get_by_label("Show").select_option(index=0)
        expect(widget).to_contain_text("Missed or extra")
        bars.nth(bar).click()
        expect(widget).to_contain_text("errors for its length")
        words = widget.locator("svg").first.locator("[font-style=italic]").count()
        for sight in sights(widget, frame, lengths=(), clicks=0):
            assert not [*sight._replace(tokens=words).faults(on_slide=True)], bar


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_each_slide_of_a_lesson_has_a_title_and_fits_and_can_be_read(notebooks, lesson):
    page = notebooks.page
    open_lesson(notebooks, lesson)
    notebooks.command("deck:start")
    faults, steps = [], page.evaluate(STEPS)
    for step in steps:
        slide = page.evaluate(MEASURE_SLIDE, step)
        found = [*faults_of(slide)]
        if page.locator(".jp-mod-active .cky-picture").count():
            found = [*faults_in_use(page, clicks=1)]
        faults += [f"“{slide['title']}”, at cell {step + 1}, {fault}" for fault in found]
    assert steps and not faults, "\n".join(faults)


def test_a_student_presents_the_report_as_exercise_6_says(notebooks):
    notebooks.open("exercises/06-better-grammars-exercise.ipynb")
    page = notebooks.page
    page.locator(".jp-Cell .jp-InputPrompt").last.click()  # as after Run All, which would download
    present_from(page, "A better grammar for CKY parsing")
    expect(page.get_by_role("heading", name="System overview")).to_be_in_viewport(ratio=1)
    page.keyboard.press("PageDown")
    page.keyboard.press("Space")
    expect(page.get_by_role("heading", name="Major issues")).to_be_in_viewport(ratio=1)


def test_a_double_clicked_answer_takes_what_is_typed(notebooks):
    notebooks.open("exercises/05-evaluation-exercise.ipynb")
    page = notebooks.page
    cells = page.locator(".jp-Cell").count()
    page.get_by_role("paragraph").filter(has_text="YOUR ANSWER HERE").first.dblclick()
    page.keyboard.type("a bad box")  # as shortcuts, these keys add, delete and cut cells
    assert page.locator(".jp-Cell").count() == cells
    expect(page.locator(".jp-mod-active .cm-content")).to_contain_text("a bad box")
    notebooks.command("docmanager:save")


def test_jupyter_does_not_offer_its_news(notebooks):
    notebooks.open("notebooks/lecture-demos.ipynb")
    notebooks.command("apputils:notify", message="Ours", options={"autoClose": False})
    expect(notebooks.page.locator(".jp-toast-message")).to_have_text(["Ours"])
