"""A student's page agrees with itself, and the class's page finds what was hard."""

import csv
import json
import re
from dataclasses import asdict
from html import unescape
from random import Random

import pytest

from cky_grader.classroom.grade import grade_class
from cky_grader.classroom.grades import Item, grade_for
from cky_grader.classroom.lms.autograder import ResultsFile
from cky_grader.classroom.marking.files import INDEX
from cky_grader.classroom.marking_widget import MarkingWidget
from cky_grader.classroom.reports.copying import copying_reports
from cky_grader.classroom.reports.feedback import feedback_page
from cky_grader.classroom.reports.highlights import highlighted
from cky_grader.classroom.reports.overview import class_page
from cky_grader.classroom.reports.pages import written_page
from cky_grader.classroom.runs import Run, result_from
from cky_grader.classroom.submissions.gradebook import Gradebook
from cky_grader.classroom.submissions.students import Student
from cky_grader.results import Mark, Result, WrittenAnswer
from cky_grader.run.grade import grade_notebook
from tests.grader.classroom.copies import INDEPENDENT, SOLUTIONS, disguised, handed_in
from tests.grader.submissions import NAME, edited, first, quick, quick_solutions, save

REPORT = WrittenAnswer("cky-report", 1, "It is **good**.")


@pytest.fixture(scope="module")
def solutions(tmp_path_factory):
    return quick_solutions(tmp_path_factory.mktemp("course"))


def grade_of(*marks, written=(), result=None):
    result = result or Result(NAME, "", list(marks), list(written))
    return grade_for(Student("ann"), NAME, [Run("x.ipynb", "1", result)], 4.5)


def item(grade, question):
    return next(item for item in grade.questions if item.question == question)


def words(page):
    return " ".join(unescape(re.sub("<[^>]*>", " ", page.partition("</style>")[2])).split())


def test_questions_have_their_titles_in_the_notebooks_order(solutions):
    marks = Mark("cky-annotate", 1.02, 2, "partial"), Mark("cky-binarise", 0.25, 0.25, "passed")
    page = feedback_page([grade_of(*marks, written=[REPORT])], solutions)
    text = words(page)
    assert "1. Binarise 0.25 of 0.25 7. Annotate parents 1.02 of 2 10. Report not marked" in text
    assert "1.27 of 4.5 so far" in text and "<strong>good</strong>" in page
    assert "cky-" not in text and "marks to come" not in text


def test_the_page_prints_the_score_that_is_exported(solutions):
    grade = grade_of(written=[REPORT])
    item(grade, "cky-report").given = 0.125
    text = words(feedback_page([grade], solutions))
    assert f"Report {grade.score} of 1 Your score {grade.score} of" in text


@pytest.mark.parametrize(
    "status, automatic, typed, is_shown",
    [
        ("flagged", 0, 1, False),
        ("flagged", 0, 0, True),
        ("unanswered", 0, 1, False),
        ("passed", 2, 1, False),
        ("failed", 0, 2, False),
        ("partial", 0.5, 1, True),
    ],
)
def test_an_overruled_verdict_is_left_out(solutions, status, automatic, typed, is_shown):
    grade = grade_of(Mark("cky-annotate", automatic, 2, status, "The verdict"))
    item(grade, "cky-annotate").given = typed
    text = words(feedback_page([grade], solutions))
    assert ("The verdict" in text) == is_shown
    assert ("Your instructor set this mark" in text) == (typed != automatic)


def test_a_total_set_by_hand_is_explained(solutions):
    grade = grade_of(Mark("cky-annotate", 2, 2, "passed"), written=[REPORT])
    grade.total.given = 1.5
    text = words(feedback_page([grade], solutions))
    assert "Sum of the questions 2 Your instructor's adjustment −0.5 Your score 1.5 of 4.5" in text
    assert "by hand" in text and "yet" not in text and "so far" not in text


def test_a_penalty_a_team_and_a_mark_for_quality_are_explained(solutions):
    grade = grade_of(Mark("cky-annotate", 1.02, 2, "partial"))
    grade.questions.append(Item("quality", 1, None, "", given=1))
    grade.late, grade.penalty, grade.team = "2 days late", 10, "Owls"
    text = words(feedback_page([grade], solutions))
    assert "your team, Owls" in text and "Code quality 1 of 1 Sum of the questions 2.02" in text
    assert "Penalty of 10% (2 days late) −0.2 Your score 1.82 of" in text


def test_an_exercise_that_was_not_handed_in_is_no_failure_to_grade(solutions):
    grade = grade_of(Mark("cky-annotate", 2, 2, "passed"))
    grades = [grade, grade_for(grade.student, "other", [grade.run], 1)]
    text = words(feedback_page(grades, solutions))
    assert "No notebook was found" in text and "could not be graded" not in text
    assert text.index("No notebook was found") < text.index("Your score")


def test_a_stray_notebook_does_not_lead_the_classs_page():
    stray = "02-pcfg-exercise"
    run = Run("x.ipynb", "1", Result(stray))
    grades = [grade_for(Student("bo"), stray, [run], 10), grade_of(), grade_of()]
    text = words(class_page(grades, SOLUTIONS))
    assert text.index(SOLUTIONS[NAME].title) < text.index(SOLUTIONS[stray].title)


def test_with_two_exercises_the_markers_menu_starts_with_the_question(tmp_path):
    question = {"title": "7. Why?", "exercise": "Exercise 1: trees"}
    index = tmp_path / INDEX
    save({"questions": [question | {"assignment": name} for name in "ab"]}, index)
    assert MarkingWidget(tmp_path)._titles()[0] == "7. Why? · Exercise 1: trees"


def test_a_missing_canvas_column_may_mean_a_wrong_notebook():
    grade = grade_of()
    grade.gradebook = Gradebook(names={"1": "ann"})
    assert "handed in by mistake" in grade.doubt


def test_a_hidden_case_reaches_the_instructors_page_alone(solutions, tmp_path):
    slip = first("if 'heron' in str(tree): raise ValueError('seen only here')")
    result = grade_notebook(save(edited(slip), tmp_path / "x.ipynb"), solutions, sandbox=False)
    result = result_from(json.loads(json.dumps(asdict(result))))
    grades = [grade_of(result=result)]
    text = words(class_page(grades, solutions))
    assert "1 student failed hidden case" in text and "seen only here" in text
    ResultsFile(tmp_path / "results.json", solutions[NAME]).update("x.ipynb", result)
    for theirs in feedback_page(grades, solutions), (tmp_path / "results.json").read_text():
        assert "Partly right." in theirs and "seen only here" not in theirs


def test_the_commonest_failing_case_is_shown_with_its_commonest_hint(solutions):
    def failing(case, hint):
        failure = {"case": case, "hint": hint, "html": hint}
        return grade_of(Mark("cky-annotate", 1, 2, "partial", failure=failure))

    slips = [("case 1", "rare"), ("case 2", "odd"), ("case 2", "usual"), ("case 2", "usual")]
    grades = [failing(*slip) for slip in slips] + [grade_of(Mark("cky-annotate", 2, 2, "passed"))]
    text = words(class_page(grades, solutions))
    assert "Mean 1.2, median 1, lowest 1, highest 2" in text and "0–<1 0 1–<2 4 2–<3 1" in text
    assert "7. Annotate parents 5 1.2 of 2" in text
    assert "3 students failed case 2. For example: usual 1 student failed another" in text


def test_a_page_says_how_many_cases_passed(solutions):
    grade = grade_of(Mark("cky-annotate", 0.78, 2, "partial", cases=[7, 18]))
    assert "passed 7 of the 18 cases" in words(feedback_page([grade], solutions))


def test_a_page_has_the_comment_on_a_penalty_and_the_note_on_a_blank_notebook(tmp_path):
    quick_solutions(tmp_path)
    save(quick("exercises"), tmp_path / "in" / "ann.ipynb")
    arguments = tmp_path / "in", tmp_path / "out", tmp_path / "solutions", 1, False, 1
    grade_class(*arguments)
    sheet = tmp_path / "out" / "marks.csv"
    rows = list(csv.DictReader(sheet.read_text("utf-8-sig").splitlines()))
    next(row for row in rows if row["question"] == "penalty").update(points=10, comment="Too late")
    with sheet.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([rows[0], *(row.values() for row in rows)])
    grade_class(*arguments)
    text = words((tmp_path / "out" / "feedback" / "ann.html").read_text("utf-8"))
    assert "On the penalty, your instructor writes: Too late" in text
    assert "The notebook is blank" in text
    for page in (tmp_path / "out").rglob("*.html"):
        assert "cky-" not in words(page.read_text("utf-8")), page


def test_written_questions_are_ranked_once_they_are_being_marked(solutions):
    failure = {"case": "case 1", "hint": "", "html": ""}
    mark = Mark("cky-annotate", 1, 2, "partial", failure=failure)
    grades = [grade_of(mark, written=[one]) for one in (REPORT, WrittenAnswer("cky-report", 1, ""))]
    assert "Report" not in words(class_page(grades, solutions)).partition("Hardest first")[2]
    item(grades[0], "cky-report").given, item(grades[0], "cky-report").comment = 0.5, "Why?"
    ranked = words(class_page(grades, solutions)).partition("Hardest first")[2]
    assert ranked.index("10. Report mean 0.25 of 1") < ranked.index("7. Annotate")
    assert "1 student gave no answer" in ranked and "You wrote to 1 student: Why?" in ranked


def test_a_fault_counts_once_under_its_cause(solutions):
    def failed(question, hint, cause=""):
        failure = {"case": "case 1", "hint": hint, "html": hint}
        return Mark(question, 0.1, 0.25, "partial", failure=failure, caused_by=cause)

    grade = grade_of(
        failed("cky-binarise", "the real slip"),
        failed("cky-unbinarise", "misleading", "cky-binarise"),
        failed("cky-annotate", "misleading", "cky-unbinarise"),
    )
    ranked = words(class_page([grade], solutions)).partition("Hardest first")[2]
    assert "the real slip" in ranked and "misleading" not in ranked
    assert ranked.count("failed case 1") == 1 and "cost 1 student points in “7. Annotate" in ranked


def test_the_page_of_written_answers_has_titles(solutions):
    solution = solutions[NAME]
    page = written_page(solution, [grade_of(written=[REPORT])])
    assert "<h2>10. Report</h2>" in page and "ann: not marked yet, out of 1" in words(page)


@pytest.mark.parametrize("solution", SOLUTIONS.values(), ids=SOLUTIONS)
def test_a_written_questions_title_is_not_repeated_by_its_prompt(solution):
    text = words(written_page(solution, []))
    for question, (prompt, _, _) in solution.written.items():
        assert solution.titles[question] in text
        assert f"{solution.titles[question]} (" in prompt
        assert f"{solution.titles[question]} (" not in text


def test_similar_answers_open_with_who_matched_whom(tmp_path):
    own = INDEPENDENT[NAME]["graduate"]
    copy = disguised(NAME, own["code"], Random(0))
    answers = {"ann": (own["code"], own["prose"]), "bo": (copy, own["prose"])}
    grades, roster = handed_in(tmp_path, NAME, answers)
    page = copying_reports(grades, SOLUTIONS, roster)["similar.html"]
    opening, _, pairs = page.partition("<section")
    assert "ann, bo each other" in words(opening) and "10. Report" in words(opening)
    assert "<mark>" in pairs and "cky-" not in words(page)


def test_a_copys_lines_are_lit_and_few_of_another_units():
    def share_lit(text, other):
        pieces = highlighted(text, other, is_prose=False)
        assert "".join(piece.text for piece in pieces) == text
        lines = [piece for piece in pieces if piece.text.strip()]
        return sum(piece.is_shared for piece in lines) / len(lines)

    own, other = (
        INDEPENDENT[unit]["graduate"]["code"] for unit in (NAME, "08-learning-to-parse-exercise")
    )
    assert share_lit(disguised(NAME, own, Random(0)), own) > 0.6
    assert share_lit(other, own) < 0.4


def test_only_the_shared_sentences_are_lit():
    pieces = highlighted("I wrote this alone. The chart is cubic.", "So the chart is cubic", True)
    assert pieces == [("I wrote this alone.", False), (" The chart is cubic.", True)]
