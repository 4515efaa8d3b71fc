"""Finding copied answers, and leaving honest ones alone."""

import csv
import re
from random import Random
from textwrap import indent

import pytest

from cky_course.grading.cells import read_cells
from cky_course.grading.feedback import check
from cky_grader.classroom.reports.copying import MOST_SHOWN, copying_reports
from cky_grader.classroom.reports.fingerprints import definitions, package_code, with_helpers
from cky_grader.classroom.reports.similar import PUBLISHED, Work, similar_groups
from cky_grader.notebook.written import written_answers
from cky_grader.results import WrittenAnswer
from tests.checks.notebooks import ROOT
from tests.grader.classroom.copies import (
    INDEPENDENT,
    SOLUTIONS,
    disguised,
    groups,
    handed_in,
    named,
    published,
    reworded,
)

TREES, CKY = "01-trees-exercise", "04-cky-exercise"
OWN = INDEPENDENT[TREES]["iterative"]


@pytest.mark.slow
@pytest.mark.parametrize("unit", [TREES, "02-pcfg-exercise", "07-arc-eager-exercise"])
def test_the_independent_answers_are_right(unit):
    solution = SOLUTIONS[unit]
    for style, answer in INDEPENDENT[unit].items():
        names = {"__name__": "student"}
        exec(f"{solution.given[0].source}\n{answer['code']}", names)
        for question in solution.questions:
            assert check(question.id, eval(question.answer, names)).status == "passed", style


@pytest.mark.parametrize("unit", SOLUTIONS)
def test_independent_answers_are_not_named(unit):
    assert not named(unit, INDEPENDENT[unit])


@pytest.mark.parametrize("unit", SOLUTIONS)
def test_a_disguised_solution_is_named(unit):
    copy = {"code": disguised(unit, published(unit)["code"], Random(0))}
    assert named(unit, {"copy": copy}) == {("copy", PUBLISHED)}


@pytest.mark.parametrize("unit", SOLUTIONS)
def test_a_classmates_whole_notebook_is_named_in_every_unit(unit):
    assert named(unit, dict.fromkeys("ab", INDEPENDENT[unit]["explicit"]))


def test_code_and_writing_add_up():
    unit = "14-neural-exercise"
    own = INDEPENDENT[unit]["graduate"]
    copy = {"code": disguised(unit, own["code"], Random(0))}
    copy["prose"] = reworded(own["prose"], Random(0), share=0.1)
    for part in copy:
        assert not named(unit, {"a": own, "b": {part: copy[part]}})
    [group] = groups(unit, {"a": own, "b": copy})
    assert group.question == "code and writing"


def test_comments_add_to_forced_code_but_are_not_enough_alone():
    unit = "14-neural-exercise"
    comment = "# " + " ".join(f"word{letter}" for letter in "abcdefghijklmnopqrstuvwxyz")
    code = {style: answer["code"] for style, answer in INDEPENDENT[unit].items()}
    noted = {style: {"code": own.replace(":\n", f":  {comment}\n")} for style, own in code.items()}
    assert not named(unit, dict.fromkeys("ab", {"code": code["graduate"]}))
    assert named(unit, dict.fromkeys("ab", noted["graduate"]))
    assert not named(unit, {"a": noted["graduate"], "b": noted["explicit"]})


def test_a_ring_of_copiers_is_one_group():
    code = INDEPENDENT[CKY]["careful"]["code"]
    [group] = groups(CKY, {name: {"code": disguised(CKY, code, Random(name))} for name in "abcde"})
    assert len(group.matches) == 5


def test_those_who_copy_do_not_hide_each_other_or_implicate_the_rest():
    honest = {style: INDEPENDENT[CKY][style] for style in ("graduate", "explicit")}
    copies = {name: {"code": disguised(CKY, published(CKY)["code"], Random(name))} for name in "ab"}
    assert named(CKY, honest | copies) == {("a", PUBLISHED), ("b", PUBLISHED)}


@pytest.mark.parametrize(
    "wrapper",
    [
        'if __name__ == "__main__":\n{indented}',
        "try:\n{indented}\nexcept Exception:\n    pass",
        "try:\n    1 / 0\nexcept Exception:\n{indented}",
        "with open(__file__):\n{indented}",
        "for _ in [1]:\n{indented}",
        "match 1:\n  case 1:\n{indented}",
        "class Mine:\n{indented}\nglobals().update(vars(Mine))",
        "%%time\n{code}",
        "%%capture out\n%%time\n{code}",
        "%%writefile mine.py\n{code}",
        "!ls\n%env K=2\nif True:\n{indented}",
        "{indented}",
    ],
)
def test_a_wrapped_solution_is_named(wrapper):
    code = published(CKY)["code"]
    wrapped = wrapper.format(code=code, indented=indent(code, "    "))
    assert named(CKY, {"a": {"code": wrapped}}) == {("a", PUBLISHED)}


@pytest.mark.parametrize("unit", SOLUTIONS)
def test_given_code_and_prompts_do_not_count(unit):
    solution, cells = SOLUTIONS[unit], read_cells(ROOT / "exercises" / f"{unit}.ipynb")
    answers = written_answers(cells, solution)
    quoted = [WrittenAnswer(a.question, 1, solution.written[a.question][0]) for a in answers]
    assert not similar_groups(dict.fromkeys("ab", Work(cells, quoted)), solution)


def test_short_answers_do_not_count():
    short = {"code": "def tokens(text):\n    return re.findall('[()]', text)", "prose": "No idea."}
    assert not named(TREES, {"a": short, "b": short})


def test_names_comments_hints_order_and_repeats_change_nothing():
    copy = {"code": "%time x = 1\n" + disguised(TREES, OWN["code"], Random(0), rewrites=0)}
    [group] = groups(TREES, {"a": OWN, "b": copy})
    assert [(m.source, m.similarity) for m in group.matches] == [("b", 1), ("a", 1)]


def test_copied_writing_is_named():
    answers = {"a": OWN, "b": {"prose": reworded(OWN["prose"], Random(0), share=0.05)}}
    answers["c"] = {"prose": reworded(published(TREES)["prose"], Random(0))}
    assert named(TREES, answers) == {("a", "b"), ("b", "a"), ("c", PUBLISHED)}


def test_one_long_answer_among_honest_ones_is_named():
    unit = "09-relations-exercise"
    theirs, own = published(unit)["code"], INDEPENDENT[unit]["explicit"]["code"]
    solution = SOLUTIONS[unit]
    [question] = [q for q in solution.questions if q.id == "relations-f1"]
    others = {name for q in solution.questions for name in re.findall(r"\w+", q.answer)}
    copied = with_helpers(re.findall(r"\w+", question.answer), definitions(theirs), others)
    found = groups(unit, {"b": {"code": f"{own}\n{copied.text}"}})
    assert [group.question for group in found] == [question.id]


def test_the_packages_source_is_named():
    module = "cky_course/trees/"
    own = {name: code for name, code in package_code().items() if module in name}
    name = max(own, key=lambda name: len(own[name].fingerprints))
    pasted = f"{own[name].text}\ndef read_trees(text):\n    return {name.split()[0]}(text)"
    [(_, source)] = named(TREES, {"a": {"code": pasted}})
    assert module in source


def test_a_team_is_named_once_on_the_page_and_by_its_members_in_the_table(tmp_path):
    grades, roster = handed_in(tmp_path, TREES, dict.fromkeys("abc", (OWN["code"], "")))
    grades[0].team = grades[1].team = "Red"
    reports = copying_reports(grades, SOLUTIONS, roster)
    assert re.findall("<strong>(.*?)</strong>", reports["similar.html"]) == ["Red, c"]
    rows = csv.DictReader(reports["similar.csv"].splitlines())
    assert {row["student"]: row["matches"] for row in rows} == {"a": "c", "b": "c", "c": "Red"}


def test_the_reports_know_the_teams(tmp_path):
    grades, roster = handed_in(tmp_path, TREES, dict.fromkeys("ab", (OWN["code"], "")))
    assert "Group 1" in copying_reports(grades, SOLUTIONS, roster)["similar.html"]
    for grade in grades:
        grade.team = "pair"
    assert "No answers match" in copying_reports(grades, SOLUTIONS, roster)["similar.html"]


@pytest.mark.parametrize("code", ["def tokens(:", "tokens = " + "1+" * 5000 + "1", "\0"])
def test_code_that_cannot_run_is_passed_over(code):
    assert not named(TREES, {"a": {"code": code}, "b": {"code": code}})


def test_a_class_that_copies_the_solution_is_one_group(tmp_path):
    random, code = Random(0), published(CKY)["code"]
    answers = {f"s{n}": (disguised(CKY, code, random), "") for n in range(MOST_SHOWN + 2)}
    grades, roster = handed_in(tmp_path, CKY, answers)
    reports = copying_reports(grades, SOLUTIONS, roster)
    rows = list(csv.DictReader(reports["similar.csv"].splitlines()))
    assert [row["student"] for row in rows] == list(answers)
    assert {(row["group"], row["matches"]) for row in rows} == {("1", PUBLISHED)}
    assert reports["similar.html"].count("<details") == MOST_SHOWN


def test_what_students_typed_stays_text(tmp_path):
    markup = "</pre><script>alert(1)</script>"
    answer = (OWN["code"].replace(":\n", f":  # {markup}\n"), OWN["prose"] + markup)
    grades, roster = handed_in(tmp_path, TREES, {"=1+1": answer, markup: answer})
    reports = copying_reports(grades, SOLUTIONS, roster)
    assert "&lt;script&gt;" in reports["similar.html"]
    assert "<script" not in reports["similar.html"]
    assert ",=1+1" not in reports["similar.csv"]
