"""Pictures of every widget, slide and page: `python -m tests.gallery FOLDER [PART...]`.

FOLDER/index.html shows them all, in the light and the dark theme. The parts are in PARTS.
"""

import os
import sys
import tempfile
from html import escape
from pathlib import Path

from tests.browser.conftest import ROOT, Notebooks, chromium, serving
from tests.browser.look import sights
from tests.browser.tour import (
    SHOWN_WIDGET,
    THEMES,
    demos,
    grader_pages,
    open_checked_exercise,
    open_lesson,
    settle,
    use_theme,
)

LAPTOP, PROJECTOR = {"width": 1440, "height": 900}, {"width": 1280, "height": 720}


def widgets(notebooks):
    """On a laptop, and then on a projector: as each opens, and in use with 14 and 20 tokens."""
    page, outputs = notebooks.page, demos(notebooks)
    for name, output in outputs.items():
        yield f"laptop-{name}", output
    slides = slides_of(notebooks)
    next(slides)  # the title
    for _, (name, output) in zip(slides, outputs.items()):
        frame = page.locator(".jp-Deck .jp-Notebook")
        for number, sight in enumerate(sights(output, frame, lengths=(14, 20), clicks=1)):
            yield f"projector-{name}-{sight.tokens:02}-{number:02}", page


def lessons(notebooks):
    """Each slide, and then its widget in use with 14 tokens."""
    page = notebooks.page
    frame = page.locator(".jp-Deck .jp-Notebook")
    for path in sorted(ROOT.glob("notebooks/[0-9]*.ipynb")):
        open_lesson(notebooks, path)
        for name in slides_of(notebooks):
            yield f"projector-{path.stem}-{name}", page
            for widget in frame.locator(SHOWN_WIDGET).all():
                for sight in sights(widget, frame, lengths=(14,), clicks=0):
                    if sight.tokens and sight.action == "opened":
                        yield f"projector-{path.stem}-{name}-typed", page


def pages(notebooks):
    page = notebooks.page
    for number, check in enumerate(open_checked_exercise(notebooks), 1):
        yield f"laptop-check-{number}", check
    notebooks.open("notebooks/index.ipynb")
    page.locator(".cky-progress").first.wait_for()
    yield "laptop-index", page
    page.locator(".cky-progress").last.scroll_into_view_if_needed()
    yield "laptop-index-progress", page
    for path in grader_pages(notebooks.lab.folder.parent):
        page.goto(path.as_uri())
        yield f"laptop-{path.parent.name}-{path.stem}", page


def slides_of(notebooks):
    """Present the open notebook, and stop at each slide once all of it shows."""
    page = notebooks.page
    types = page.evaluate(
        "[...jupyterapp.shell.currentWidget.model.cells]"
        ".map(cell => cell.getMetadata('slideshow')?.slide_type)"
    )
    steps = [kind for kind in types if kind in ("slide", "fragment")]
    page.set_viewport_size(PROJECTOR)
    page.locator(".jp-Cell h1").first.click()
    notebooks.command("deck:start")
    for step, following in enumerate([*steps[1:], "slide"], 1):
        if following == "slide":
            yield f"{steps[:step].count('slide'):02}"
        notebooks.command("deck:forward")
    notebooks.command("deck:stop")
    page.set_viewport_size(LAPTOP)


PARTS = {part.__name__: part for part in (widgets, lessons, pages)}


def photograph(notebooks, part, folder):
    for theme in THEMES:
        use_theme(notebooks, theme)
        for name, subject in part(notebooks):
            settle(notebooks.page)
            subject.screenshot(path=folder / f"{name}.{theme}.png")


def write_index(folder):
    rows = []
    for name in sorted({path.name.split(".")[0] for path in folder.glob("*.png")}):
        images = (f'<img src="{name}.{theme}.png" alt="{theme}" width="49%">' for theme in THEMES)
        rows.append(f"<h2>{escape(name)}</h2>{' '.join(images)}")
    (folder / "index.html").write_text("<!doctype html><title>Gallery</title>" + "\n".join(rows))


def main(folder, names):
    os.environ["CKY_COURSE_OFFLINE"] = "1"  # so that no picture shows a licensed corpus
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as home, serving(Path(home)) as lab, chromium() as browser:
        notebooks = Notebooks(browser.new_page(viewport=LAPTOP), lab)
        notebooks.page.set_default_timeout(120_000)
        for name in names or PARTS:
            photograph(notebooks, PARTS[name], folder)
    write_index(folder)
    print(f"Wrote {folder / 'index.html'}")


if __name__ == "__main__":
    if len(sys.argv) < 2 or not set(sys.argv[2:]) <= PARTS.keys():
        sys.exit(f"usage: python -m tests.gallery FOLDER [{' '.join(PARTS)}]")
    main(Path(sys.argv[1]), sys.argv[2:])
