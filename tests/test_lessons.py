"""Every lesson works as slides and away from the repository, and its stored outputs are true."""

import json
import re
from itertools import takewhile
from pathlib import Path

import nbformat
import pytest

from tests.refresh_notebooks import refresh

NOTEBOOKS = Path(__file__).parents[1] / "notebooks"
LESSONS = sorted({*NOTEBOOKS.glob("*.ipynb")} - {NOTEBOOKS / "index.ipynb"})
NUMBER = re.compile(r"\d[\d,]*(?:\.\d+)?")
SPEED = re.compile(r"<td>[\d,]+</td></tr>")  # the last column of the experiment bench
WIDGET = re.compile(r"(Widget|Explorer|Browser|Quiz|Bench)\(")
HEADING = re.compile(r"^#+ .*", re.MULTILINE)
NOT_PROSE = re.compile(
    r"```.*?```|\$\$.*?\$\$|\$.*?\$|^\|[^\n]*|\]\(.*?\)", re.DOTALL | re.MULTILINE
)
FIGURE = re.compile(r"^(```|\$\$|\||1\. )", re.MULTILINE)  # code, a formula, a table, or steps
MAX_WORDS, MAX_WITH_ANSWER = 45, 50  # aim for 40
PICTURE = re.compile(r'src="data:[^"]*"')


@pytest.fixture(params=LESSONS, ids=lambda path: path.stem)
def lesson(request):
    return request.param


def cells(lesson):
    return json.loads(lesson.read_text("utf-8"))["cells"]


def test_each_key_press_shows_the_next_cell(lesson):
    # A cell with no type appears with the one before it, but still takes a press of its own.
    # jupyterlab-deck jumps over the first of two subslides, and over all of them going back.
    types = {cell["metadata"].get("slideshow", {}).get("slide_type") for cell in cells(lesson)}
    assert types <= {"slide", "fragment", "skip", "notes"}


def slides(lesson):
    """The cells of each slide."""
    found = []
    for cell in cells(lesson):
        kind = cell["metadata"]["slideshow"]["slide_type"]
        if kind == "slide":
            found.append([cell])
        elif kind == "fragment":
            found[-1].append(cell)
    return found


def texts(slide, cell_type="markdown"):
    return {cell["id"]: "".join(cell["source"]) for cell in slide if cell["cell_type"] == cell_type}


def count_words(text):
    prose = HEADING.sub("", NOT_PROSE.sub(" ", text))
    return sum(any(map(str.isalpha, word)) for word in prose.split())


def has_widget(slide):
    return any(map(WIDGET.search, texts(slide, "code").values()))


def test_every_slide_opens_with_text_under_a_title(lesson):
    # A slide with no heading carries on under the last one, which must not be hidden in the notes.
    is_titled, untitled = False, []
    for cell in cells(lesson):
        kind, is_text = cell["metadata"]["slideshow"]["slide_type"], cell["cell_type"] == "markdown"
        if is_text and HEADING.search("".join(cell["source"])):
            is_titled = kind in ("slide", "fragment")
        if kind == "slide" and not (is_text and is_titled):
            untitled.append(cell["id"])
    assert not untitled


def test_a_slide_has_few_words(lesson):
    for slide in slides(lesson):
        words = [count_words(text) for text in texts(slide).values()]
        most = MAX_WITH_ANSWER if texts(slide, "code") else MAX_WORDS
        assert max(words) <= MAX_WORDS and sum(words) <= most, slide[0]["id"]


def test_every_slide_has_a_picture_but_the_title_and_the_summary(lesson):
    def has_picture(slide):
        return texts(slide, "code") or any(map(FIGURE.search, texts(slide).values()))

    body = takewhile(lambda slide: slide[0]["id"] != "remember", slides(lesson)[1:])
    assert not [slide[0]["id"] for slide in body if not has_picture(slide)]


def test_no_slide_says_how_to_run_a_cell(lesson):
    shown = [each for slide in slides(lesson) for each in texts(slide).items()]
    assert not [name for name, text in shown if "Shift+Enter" in text]


def test_no_slide_asks_for_a_click_on_a_still_picture(lesson):
    still = [
        each for slide in slides(lesson) if not has_widget(slide) for each in texts(slide).items()
    ]
    assert not [name for name, text in still if re.search(r"\bclick", text, re.IGNORECASE)]


def test_a_question_shares_its_slide_with_what_answers_it(lesson):
    ends = [slide[-1] for slide in slides(lesson)]
    assert not [name for name, text in texts(ends).items() if text.startswith("**Predict")]


def test_students_are_not_sent_to_docs_that_they_lack(lesson):
    assert not [cell["id"] for cell in cells(lesson) if "docs/" in "".join(cell["source"])]


def test_no_widget_opens_on_an_error(lesson):
    assert not re.findall("Nothing to show.{60}|The code raised.{60}", lesson.read_text("utf-8"))


def test_every_stored_picture_shows_before_the_lesson_is_trusted(lesson):
    stored = [output for cell in cells(lesson) for output in cell.get("outputs", [])]
    assert not any("image/svg+xml" in output.get("data", {}) for output in stored)


def outputs(lesson):
    """All that each code cell shows, by the cell's id."""
    return {
        cell["id"]: "".join(
            "".join(part)
            for output in cell["outputs"]
            for part in [output.get("text", ""), *output.get("data", {}).values()]
        )
        for cell in cells(lesson)
        if cell["cell_type"] == "code"
    }


def test_no_stored_output_speaks_of_the_machine_that_made_it(lesson):
    ours = re.compile("CKY_COURSE_OFFLINE|ask your instructor")
    assert not [name for name, shown in outputs(lesson).items() if ours.search(shown)]


@pytest.fixture
def stored_and_fresh(tmp_path, monkeypatch):
    """nbval must ignore outputs that depend on the corpus. Here it is always the sample."""
    monkeypatch.setenv("CKY_COURSE_DATA", str(tmp_path))

    def run(name, last_cell):
        notebook, copy = nbformat.read(NOTEBOOKS / name, as_version=4), tmp_path / name
        del notebook.cells[[cell.id for cell in notebook.cells].index(last_cell) + 1 :]
        nbformat.write(notebook, copy)
        stored = outputs(copy)
        refresh(copy)
        return [(cell, stored[cell], fresh) for cell, fresh in outputs(copy).items()]

    return run


def test_the_lesson_on_better_grammars_stores_what_it_computes(stored_and_fresh):
    for cell, stored, fresh in stored_and_fresh("06-better-grammars.ipynb", "final"):
        if "Sentences a minute" in stored:
            stored, fresh = SPEED.sub("", stored), SPEED.sub("", fresh)
        assert fresh == stored, cell


def figures(text):
    return [float(number.replace(",", "")) for number in NUMBER.findall(text)]


def test_the_lesson_on_latent_grammars_stores_what_it_computes(stored_and_fresh):
    # EM magnifies rounding, which differs between processors. The later cells only plot speeds.
    for cell, stored, fresh in stored_and_fresh("10-latent-grammars.ipynb", "product"):
        stored, fresh = PICTURE.sub("", stored), PICTURE.sub("", fresh)
        assert NUMBER.sub("", fresh) == NUMBER.sub("", stored), cell
        assert figures(fresh) == pytest.approx(figures(stored), rel=0.02), cell
