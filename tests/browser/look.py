"""Use some widgets in JupyterLab, on a slide and on a laptop, and measure what can be read.

    python -m tests.browser.look FOLDER NBestWidget 'cky.SpanningTreeWidget("John saw Mary")'

A demo is the name of a widget in the lecture demos, or code. Screenshots go in FOLDER.
"""

import argparse
import re
import tempfile
from pathlib import Path
from typing import NamedTuple

import nbformat
from playwright.sync_api import expect

from tests.browser.conftest import PATIENCE, ROOT, Notebooks, chromium, serving
from tests.browser.tour import DEMOS, settle, type_long_sentence, use_theme

SENTENCES = {
    7: "The girl saw the small dog.",
    14: "I think that my cat wants to eat the fish on the table.",
    20: "The old man said that his sister wants to buy a new house near the park in the city.",
}
# For grammars that know only the toy treebank's words.
TOY_SENTENCES = {
    7: "the girl saw the dog with a telescope",  # the grammar has none of seven
    14: "the girl saw the dog with a telescope in the park with a bird",
    20: "the girl saw the dog with a telescope in the park with a bird in the park with the dog",
}
# For Earley's garden-path grammar.
HORSE_SENTENCES = {
    7: "the horse raced past the barn fell",
    14: "the horse raced past the barn ridden past the horse fell past the barn",
    20: "the horse raced past the barn ridden past the horse fell" + " past the barn" * 3,
}
# For the inside-outside demo.
FISH_SENTENCES = {
    7: "she eats fish with chopsticks with fish",
    14: "she eats fish" + " with chopsticks" * 5 + ".",
    20: "she eats fish with chopsticks" + " with fish" * 7 + ".",
}
# For lesson 2's second grammar, and for lesson 4's quiz.
STAR_SENTENCES = {n: "people see stars" + " near stars" * ((n - 3) // 2) for n in SENTENCES}
PEOPLE_SENTENCES = {n: " ".join((["people", "eat", "fish"] * n)[:n]) for n in SENTENCES}
ALL_SENTENCES = [
    SENTENCES,
    TOY_SENTENCES,
    HORSE_SENTENCES,
    FISH_SENTENCES,
    STAR_SENTENCES,
    PEOPLE_SENTENCES,
]
BUTTONS = "button:not([role=tab], .cky-play, :text('Train')):enabled"  # training takes minutes
CLICKABLE = ["[data-pick]", BUTTONS, "input[type=checkbox]"]
# The smallest text on the screen in pixels, and what it says.
SMALLEST_TEXT = """root => [...root.querySelectorAll("*")]
    .filter(box => box.matches("input[type=text], [data-edit], select, textarea")
        || [...box.childNodes].some(node => node.data?.trim()))
    .filter(box => box.checkVisibility({visibilityProperty: true}) && !box.closest(".cky-unseen"))
    .map(box => [parseFloat(getComputedStyle(box).fontSize)
        * (box.getScreenCTM?.().a ?? box.currentCSSZoom), (box.value ?? box.textContent) + ""])
    .reduce((least, each) => each[0] < least[0] ? each : least, [Infinity, ""])"""
# Boxes that hide some of what they hold. Lists of the class cky-scroll do so by design.
CUT_OFF = """root => [root, ...root.querySelectorAll("div, pre, td, th, input, textarea")]
    .filter(box => box.clientHeight && box.checkVisibility({visibilityProperty: true}))
    .filter(box => getComputedStyle(box).overflow != "visible")
    .filter(box => !box.closest(".cky-scroll, .cky-unseen, .cky-title"))
    .filter(box => box.scrollHeight > box.clientHeight + 2 || box.scrollWidth > box.clientWidth + 2)
    .map(box => `${box.className || box.tagName}: ${(box.value ?? box.innerText).slice(0, 30)}`)"""


class Sight(NamedTuple):
    """A widget at one moment of its use."""

    tokens: int  # in the sentence that was typed, or 0 before any was
    action: str
    smallest: float
    text: str  # that is the smallest
    cut_off: list[str]
    height: int
    status: str

    def faults(self, on_slide):
        least = 18 if on_slide and self.tokens <= 14 else 14
        if self.smallest < least - 0.05:
            yield f"“{self.text[:20]}” is {self.smallest:.1f} px, not {least}"
        if self.cut_off:
            yield f"cut off: {self.cut_off}"
        if re.search("The code raised|Nothing to show|Words to try", self.status):
            yield self.status


def sights(widget, frame, lengths=tuple(SENTENCES), clicks=3):
    """Type each sentence, use some controls of each kind, and open every tab after each."""

    def look(tokens, action):
        settle(widget.page)
        tabs = widget.get_by_role("tab", selected=False).all_inner_texts()
        home = widget.get_by_role("tab", selected=True).all_inner_texts()
        for tab in ["", *tabs]:
            if tab:
                widget.get_by_role("tab", name=tab, exact=True).click()
            size, text = widget.evaluate(SMALLEST_TEXT)
            status = " ".join(widget.locator(".cky-status").all_inner_texts())
            cut_off, height = frame.evaluate(CUT_OFF), round(widget.bounding_box()["height"])
            yield Sight(tokens, f"{action} {tab}".strip(), size, text, cut_off, height, status)
        for tab in home:
            widget.get_by_role("tab", name=tab, exact=True).click()

    def use(tokens):
        views = widget.locator(".widget-toggle-buttons .mod-active").all_inner_texts()
        yield from look(tokens, "opened")
        for selector in CLICKABLE:
            controls = widget.locator(selector).filter(visible=True)
            for turn in range(min(clicks, controls.count())):
                if count := controls.count():  # from the last, spread evenly
                    control = controls.nth(count - 1 - turn * count // min(clicks, count) % count)
                    name = control.get_attribute("aria-label") or control.text_content() or "box"
                    control.dispatch_event("click")  # the middle of an arc is not on the arc
                    yield from look(tokens, name.strip())
        for view in views:  # or the next sentence would be seen only in the last view
            widget.get_by_role("button", name=view, exact=True).click()

    boxes = widget.locator(".cky-wide :is(input[type=text], textarea)").filter(visible=True).all()
    own = [box.input_value() for box in boxes]
    yield from use(0)
    for tokens in lengths:
        for sentences in ALL_SENTENCES:
            if not type_long_sentence(widget, sentences[tokens]):
                return
            settle(widget.page)
            if not re.search("Words to try|This grammar knows", widget.inner_text()):
                break
        yield from use(tokens)
    for box, text in zip(boxes, own):  # for the slide's answer, which is about these
        box.fill(text)
        box.blur()
    settle(widget.page)


def notebook_of(demos):
    """The lecture demos' set-up, and then a slide for each of these demos."""
    cells = nbformat.read(ROOT / DEMOS, 4).cells
    set_up = [cell.source for cell in cells if cell.cell_type == "code"][:1]
    slides = {}
    for prompt, cell in zip(cells, cells[1:]):
        if cell.id.startswith("demo-"):
            before, _, call = cell.source.rpartition("\n")
            set_up.append(before)
            slides[call.removeprefix("cky.").partition("(")[0]] = prompt.source, call
    new, kind = nbformat.v4, lambda name: {"slideshow": {"slide_type": name}}
    made = [new.new_code_cell("\n".join(set_up), metadata=kind("skip"))]
    for demo in demos:
        prompt, call = slides.get(demo, ("## A demo\n\nTry it.", demo))
        made.append(new.new_markdown_cell(prompt, metadata=kind("slide")))
        made.append(new.new_code_cell(call, metadata=kind("fragment")))
    kernel = {"name": "python3", "display_name": "Python 3"}
    return new.new_notebook(cells=made, metadata={"kernelspec": kernel})


def report(name, widget, frame, on_slide, options):
    seen = []
    for number, sight in enumerate(sights(widget, frame, options.tokens, options.clicks)):
        faults = "; ".join(sight.faults(on_slide))
        action = re.sub(r"\W+", "_", sight.action)[:24]
        file = options.folder / f"{name}-{sight.tokens:02}-{number:02}-{action}.png"
        if not on_slide:
            widget.evaluate("widget => widget.scrollIntoView()")
        widget.page.screenshot(path=file)
        if faults or sight.status.startswith("Nothing"):
            print(f"  {file.name}: {faults or sight.status[:80]}")
        seen.append(sight)
    for tokens in dict.fromkeys(sight.tokens for sight in seen):
        some = [sight for sight in seen if sight.tokens == tokens]
        smallest, height = min(s.smallest for s in some), max(s.height for s in some)
        print(f"{name}, {tokens or 'own'} tokens: text {smallest:.1f} px, height {height} px")


def look_at(notebooks, options):
    page = notebooks.page
    nbformat.write(notebook_of(options.demos), notebooks.lab.folder / "look.ipynb")
    notebooks.open("look.ipynb")
    if options.dark:
        use_theme(notebooks, "dark")
    for place in options.on:
        notebooks.command("notebook:run-all-cells")
        outputs = page.locator(".jp-OutputArea-output:has(.cky-picture)")
        expect(outputs).to_have_count(len(options.demos))
        notebooks.command("deck:start" if place == "slide" else "deck:stop")
        for number, (demo, widget) in enumerate(zip(options.demos, outputs.all()), 1):
            go = "index => { jupyterapp.shell.currentWidget.content.activeCellIndex = index }"
            page.evaluate(go, 2 * number)
            frame = page.locator(".jp-Deck .jp-Notebook") if place == "slide" else widget
            name = demo if demo.isidentifier() else f"demo{number}"
            report(f"{name}-{place}", widget, frame, place == "slide", options)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("demos", nargs="+")
    parser.add_argument("--on", nargs="+", choices=["laptop", "slide"], default=["laptop", "slide"])
    parser.add_argument("--tokens", nargs="*", type=int, choices=SENTENCES, default=[*SENTENCES])
    parser.add_argument("--clicks", type=int, default=2, help="for each kind of control")
    parser.add_argument("--dark", action="store_true")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as home, serving(Path(home)) as lab, chromium() as browser:
        page = browser.new_page(viewport={"width": 1280, "height": 720}, reduced_motion="reduce")
        page.set_default_timeout(PATIENCE * 500)
        page.on("pageerror", lambda error: print("Script error:", error))
        page.route(lambda url: not url.startswith(lab.url), lambda route: route.abort())
        look_at(Notebooks(page, lab), options)


if __name__ == "__main__":
    main()
