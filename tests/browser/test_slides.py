"""The lecture demos, presented as slides."""

import pytest
from playwright.sync_api import expect


@pytest.fixture(autouse=True)
def end_the_show(notebooks):
    yield
    notebooks.command("deck:stop")  # or Jupyter remembers it, and opens every notebook as slides


def test_a_show_starts_from_a_tall_slide_far_down_and_goes_back(notebooks):
    notebooks.open("notebooks/lecture-demos.ipynb")
    page = notebooks.page
    title = page.get_by_role("heading", name="A trained parser's errors")
    title.click()
    page.locator(".jp-Toolbar [title*=Deck]").first.click()
    before = page.get_by_role("heading", name="Arc-eager parsing")
    expect(before).to_be_hidden()
    expect(title).to_be_in_viewport(ratio=1)
    title.click()  # with a cell in focus, Jupyter would take the key to fold the heading
    page.keyboard.press("ArrowLeft")
    expect(before).to_be_in_viewport(ratio=1)


def test_a_lecturer_presents_with_the_keyboard_and_live_widgets(notebooks):
    notebooks.run("notebooks/lecture-demos.ipynb")
    page = notebooks.page
    page.get_by_role("heading", name="Lecture demos").click()
    page.locator(".jp-Toolbar [title*=Deck]").first.click()
    expect(page.get_by_role("heading", name="A PCFG")).to_be_hidden()
    title = page.get_by_role("heading", name="Trees and treebanks")
    page.keyboard.press("ArrowRight")
    expect(title).to_be_in_viewport(ratio=1)
    page.keyboard.press("PageUp")
    expect(title).to_be_hidden()

    chart = page.locator(".cky-widget").first
    for _ in range(page.locator(".jp-Cell").count()):
        if not chart.is_visible():
            page.keyboard.press("Space", delay=200)
    sentence = chart.get_by_label("Sentence")
    sentence.click(position={"x": 3, "y": 3})  # the left edge, which an overlay can cover
    sentence.clear()
    page.keyboard.type("The dog barks\n")  # these spaces must not turn the page
    expect(chart.locator(".count")).to_have_text("6 of 6 cells")
    chart.get_by_role("button", name="Back").click()
    expect(chart.locator(".count")).to_have_text("5 of 6 cells")
