"""Whatever a student added reaches the marker, and only nothing at all is a zero."""

import base64
import json
from dataclasses import asdict, replace

import pytest

from cky_course.grading.cells import cells_in, read_cells
from cky_grader.classroom.grades import grade_for
from cky_grader.classroom.reports.feedback import feedback_page
from cky_grader.classroom.reports.pages import written_page
from cky_grader.classroom.runs import Run
from cky_grader.classroom.submissions.students import Student
from cky_grader.notebook.outputs import LARGEST_PICTURE, MOST_EXHIBITS
from cky_grader.notebook.solution import load_solutions
from cky_grader.notebook.submission import is_blank
from cky_grader.notebook.written import written_answers
from cky_grader.results import Result, WrittenAnswer
from tests.checks.notebooks import ROOT
from tests.grader.submissions import add, delete, place, rewrite, strip

SOLUTIONS = load_solutions(ROOT / "solutions")
ONE, FIVE = SOLUTIONS["05-evaluation-exercise"], SOLUTIONS["09-relations-exercise"]
REPORT = "evaluation-report"
PROSE = "Six sentences are too few to tell the two parsers apart, so I would test on more."
PNG = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=="  # noqa: E501
PICTURE = {"kind": "picture", "content": f"data:image/png;base64,{PNG}"}
with_or_without_ids = pytest.mark.parametrize("last", [[], [strip]], ids=["ids", "stripped"])


def handed_in(*edits, solution=ONE):
    notebook = json.loads((ROOT / "exercises" / solution.path.name).read_text("utf-8"))
    for cell in notebook["cells"]:
        cell["source"] = "".join(cell["source"])
    for edit in edits:
        edit(notebook["cells"])
    return cells_in(json.dumps(notebook).encode())


def answer(*edits, solution=ONE):
    [only] = written_answers(handed_in(*edits), solution)
    return only


def shown(answer):
    return "\n".join([answer.text, *(e["content"] for e in answer.evidence + answer.elsewhere)])


def change(name, old, new):
    def edit(cells):
        cell = cells[place(cells, name)]
        assert old in cell["source"]
        cell["source"] = cell["source"].replace(old, new, 1)

    return edit


def append(name, text):
    def edit(cells):
        cells[place(cells, name)]["source"] += text

    return edit


def update(name, **fields):
    return lambda cells: cells[place(cells, name)].update(fields)


def evidence(before, *outputs):
    def edit(cells):
        add(before, "p_value(mine, theirs)")(cells)
        cells[place(cells, before) - 1]["outputs"] = list(outputs)

    return edit


def display(bundle):
    return {"output_type": "display_data", "data": bundle, "metadata": {}}


PLACES = {
    "between the items": [change("q8", "\n2. Two", f"\n{PROSE}\n2. Two")],
    "at the end of an item": [change("q8", "expose it.", f"expose it. {PROSE}")],
    "within an item": [change("q8", "Answer each,", f"Answer each, {PROSE}")],
    "above the prompt": [change("q8", "## 8.", f"{PROSE}\n## 8.")],
    "under the prompt": [append("q8", f"\n\n{PROSE}")],
    "over the prompt": [rewrite("q8", PROSE)],
    "prompt deleted": [rewrite(REPORT, PROSE), delete("q8")],
    "heading edited": [rewrite(REPORT, PROSE), change("q8", "8. Report (1 point)", "Mine")],
    "both deleted": [delete("q8"), delete(REPORT), add("hand-in", PROSE, "markdown")],
    "a cell before the prompt": [add("q8", PROSE, "markdown")],
    "a cell at the top": [add("title", PROSE, "markdown")],
    "a raw cell at the end": [add("points", PROSE, "raw")],
    "in our closing words": [append("hand-in", f"\n{PROSE}")],
    "comments in a new cell": [add("hand-in", f"# {PROSE}")],
    "comments far away": [add("q2", f"x = 1\n# {PROSE}")],
    "a bare string": [add("q2", f'"""\n{PROSE}\n"""')],
    "printed": [add("points", f'print("{PROSE}")')],
    "not Python": [add("points", PROSE)],
    "comments under a function": [append("significance-answer", f"\n# {PROSE}")],
    "comments in a function": [append("significance-answer", f"\n    # {PROSE}" * 2)],
    "comments in a check": [append("evaluation-significance", f"\n# {PROSE}")],
    "turned into code": [update(REPORT, cell_type="code", source=f"# {PROSE}")],
}


@with_or_without_ids
@pytest.mark.parametrize("where", PLACES)
def test_prose_reaches_the_marker(where, last):
    found = answer(*PLACES[where], *last)
    assert PROSE in shown(found) and not found.is_empty
    assert "In the cell below" not in shown(found) and "Restart Kernel" not in shown(found)
    assert not is_blank(handed_in(*PLACES[where], *last), ONE)


@pytest.mark.parametrize("reply", [" Recall.", "\nrecall", "\nthe tree", "\n召回率"])
def test_one_word_in_the_prompt_is_an_answer(reply):
    assert reply.strip() in shown(answer(change("q8", "expose it.", f"expose it.{reply}")))


@with_or_without_ids
@pytest.mark.parametrize("name", SOLUTIONS)
def test_a_blank_exercise_has_no_answers(name, last):
    solution = SOLUTIONS[name]
    cells = handed_in(add("points", "", "markdown"), *last, solution=solution)
    assert is_blank(cells, solution)
    assert all(found.is_empty for found in written_answers(cells, solution))


@pytest.mark.parametrize("name", SOLUTIONS)
def test_a_solution_has_its_answers_and_nothing_else(name):
    solution = SOLUTIONS[name]
    cells = read_cells(solution.path)
    models = [WrittenAnswer(q, w[2], w[1].strip()) for q, w in solution.written.items()]
    assert written_answers(cells, solution) == models and not is_blank(cells, solution)


@with_or_without_ids
def test_ordinary_code_and_comments_are_not_an_answer(last):
    code = "    # Walk the tree from left to right.\n    # old = walk(tree, 0)\n    return []"
    edits = change("brackets-answer", "    raise NotImplementedError()", code), add("q2", "n = 3")
    assert answer(*edits, *last).is_empty and not is_blank(handed_in(*edits, *last), ONE)


REWORDINGS = [
    ("(1 point)", "(2 points)"),
    ("make a poor parse", "build a really poor parse"),
    ("(4, 5, 5)]\n```", "(4, 5, 6)]\n```"),
    ("Before you leave", "Before you go"),
]


@with_or_without_ids
@pytest.mark.parametrize(("old", "new"), REWORDINGS)
def test_rewording_the_solution_changes_no_answer(old, new, last):
    cells = [cell._replace(source=cell.source.replace(old, new)) for cell in ONE.cells]
    prompt, *rest = ONE.written[REPORT]
    solution = replace(ONE, cells=cells, written={REPORT: (prompt.replace(old, new), *rest)})
    assert answer(*last, solution=solution).is_empty
    edits = append("q8", "\nOne."), rewrite(REPORT, "Two."), add("hand-in", "Three.", "raw")
    expected = WrittenAnswer(REPORT, 1, "One.\n\nTwo.\n\nThree.")
    assert answer(*edits, *last, solution=solution) == answer(*edits, *last) == expected


def still_open(*edits):
    answers = written_answers(handed_in(*edits, solution=FIVE), FIVE)
    return [found.question.removeprefix("relations-") for found in answers if not found.is_empty]


@with_or_without_ids
def test_an_answer_opens_only_the_questions_that_it_could_be_for(last):
    assert still_open(rewrite("relations-split", PROSE), *last) == ["split"]
    assert len(still_open(add("q1", PROSE, "markdown"), *last)) == 5
    together = rewrite("relations-split", f"{PROSE}\n\n8. {PROSE}\n**Features:** {PROSE}")
    assert still_open(together, *last) == ["split", "settings", "evidence"]
    assert len(still_open(rewrite("relations-split", PROSE * 20), *last)) == 5
    assert "split" in still_open(rewrite("relations-split", PROSE), delete("ask-split"), *last)


@with_or_without_ids
@pytest.mark.parametrize("before", [REPORT, "hand-in", "q8", "points"])
def test_evidence_comes_with_its_outputs(before, last):
    outputs = [
        {"output_type": "stream", "name": "stdout", "text": ["p =", " 0.06\n"]},
        display({"image/png": f"{PNG}\n", "text/plain": "<Figure>"}),
        display({"text/html": "<style>b {}</style><tr><td>F1</td><td>&lt;80</td></tr>"}),
        {"output_type": "error", "ename": "KeyError", "evalue": "'NP'", "traceback": []},
    ]
    found = answer(evidence(before, *outputs), *last)
    contents = [exhibit["content"].strip() for exhibit in found.evidence + found.elsewhere]
    expected = ["p_value(mine, theirs)", "p = 0.06", PICTURE["content"], "F1\t<80"]
    assert contents == [*expected, "KeyError: 'NP'"]
    assert bool(found.evidence) == (before in (REPORT, "hand-in"))
    assert WrittenAnswer(**json.loads(json.dumps(asdict(found)))) == found


@with_or_without_ids
@pytest.mark.parametrize("name", [REPORT, "q8", "hand-in"])
def test_pasted_pictures(name, last):
    attached = update(name, attachments={"a.png": {"image/png": PNG}})
    inline = append(name, f"\n![]({PICTURE['content']})")
    for edit in (attached, inline):
        found = answer(edit, *last)
        assert PICTURE in found.evidence + found.elsewhere


def test_what_is_too_large_or_no_picture_is_replaced_by_a_note():
    large = base64.b64encode(base64.b64decode(PNG) + bytes(LARGEST_PICTURE)).decode()
    pictures = [display({"image/png": data}) for data in (large, "PHNjcmlwdD4=", '"onload=x')]
    texts = [{"text": "x" * 10**6}, *[{"text": "y"}] * 1000]
    found = answer(evidence("hand-in", *pictures, *texts))
    assert shown(found).count("cannot be shown") == 3 and len(shown(found)) < 10_000
    assert len(found.evidence) == MOST_EXHIBITS + 1 and "more in the notebook" in shown(found)


def test_pages_show_evidence_as_text_and_pictures():
    script = "<script>alert(1)</script>"
    found = answer(
        rewrite(REPORT, f"{script} ![]({PICTURE['content']})"),
        evidence("hand-in", {"text": script}, display({"image/svg+xml": f"<svg>{script}</svg>"})),
        add("q1", f"<img src=x> {PROSE}", "markdown"),
    )
    run = Run("x.ipynb", "1", Result(ONE.name, written=[found]))
    grades = [grade_for(Student("ann"), ONE.name, [run], 1)]
    for page in written_page(ONE, grades), feedback_page(grades, {}):
        assert "<script" not in page and page.count("&lt;script") == 2 and PROSE in page
        assert page.count("<img") == page.count('<img src="data:image/') == 2
        assert page.count(PNG) == 1 and "default-src 'none'" in page
