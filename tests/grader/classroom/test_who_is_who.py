"""The right student gets the right mark, in the right column, and the same mark everywhere."""

from pathlib import Path

import pytest

from cky_grader.classroom.submissions import download as download_module
from cky_grader.classroom.submissions.students import Student
from tests.grader.classroom.classes import mark, notebook, stand_in_course, table, zipped

GRADEBOOK = """Student,ID,SIS Login ID,Section,HW 1: dep (70),HW 2: CKY (71),Current Score
,,,,Manual Posting,,
    Points Possible,,,,5.00,100.00,(read only)
"Doe, Jane",1101,jd,A,,,
"Roé, Sam",1102,sr,A,,,
"""
JANE, HW = "doejane_1101_9001_x.ipynb", ["hw_2_2026_kim.ipynb", "hw_2_2026_sam.ipynb"]
QUIZ = ["doe_jane1101_question_555_9001_a.ipynb", "ro_sam1102_question_555_9002_a.ipynb"]


@pytest.fixture
def course(tmp_path, monkeypatch, run):
    return stand_in_course(tmp_path, monkeypatch, run)


def download(*names):
    return zipped({name: notebook(8 - place, "") for place, name in enumerate(names)})


def canvas(heading="cky"):
    rows = table("canvas/cky.csv")[1:] if Path("out/canvas/cky.csv").exists() else []
    return {row["ID"]: row[heading] for row in rows}


@pytest.mark.parametrize(
    ("names", "exported"),
    [
        (HW, {}),
        (["HW_2_1_kim.ipynb", "HW_2_2_sam.ipynb"], {}),
        (["hw_2_01_kim.ipynb", "hw_2_02_sam.ipynb"], {}),
        (["kim_2_2025_hw.ipynb", "sam_2_2026_hw.ipynb"], {}),
        (QUIZ, {"1101": "8", "1102": "7"}),
        (["doejane_1101_9001_02_pcfg_exercise.ipynb"], {"1101": "8"}),
    ],
)
def test_only_a_name_that_canvas_could_have_written_has_an_id(course, names, exported):
    assert len(course.grade(source=download(*names))) == len(names)
    assert canvas() == exported


def test_two_downloads_do_not_merge_two_people(course):
    course.grade(source=download(HW[0]))
    assert len(course.grade(source=download(HW[1]))) == 2 and canvas() == {}


@pytest.mark.parametrize("delimiter", ",;")
def test_the_gradebook_says_who_is_who_and_the_column_and_its_maximum(course, delimiter):
    source = download("doejane_1101_9001_10_latent.ipynb", QUIZ[1], "hw_1102_7_x.ipynb", HW[0])
    assert "Save Canvas's gradebook export" in course.command(source=source).err
    text = GRADEBOOK if delimiter == "," else GRADEBOOK.replace(",", ";").replace(".00", ",00")
    Path("Grades.csv").write_text(f"sep={delimiter}\n{text}", "utf-8-sig")
    for _ in ("beside the download", "remembered"):
        assert "nobody with this name and id" in course.command(source=source).err
        assert canvas("HW 2: CKY (71)") == {"1101": "80", "1102": "70"}
        Path("Grades.csv").unlink(missing_ok=True)


def test_a_student_whom_a_fresh_export_lists_is_exported_once(course):
    source = download(JANE, "doejane_1101_9002_y.ipynb")
    Path("Grades.csv").write_text(GRADEBOOK.replace("1101", "1103"), "utf-8")
    course.grade(source=source)
    Path("Grades.csv").write_text(GRADEBOOK, "utf-8")
    assert "the same person as" in course.command(source=source).err
    mark("doejane_1101_9001_x", "total", points="5")
    course.grade(source=source)
    assert [row["HW 2: CKY (71)"] for row in table("canvas/cky.csv")] == ["100", "50"]


@pytest.mark.parametrize("change", [("CKY", "Parsing"), ("dep", "cky"), ("100.00", "")])
def test_a_column_is_never_guessed(course, change):
    Path("Grades.csv").write_text(GRADEBOOK.replace(*change), "utf-8")
    assert "cky in its title" in course.command(source=download(JANE)).err and canvas() == {}


@pytest.mark.parametrize(
    ("names", "old", "old_id", "exported"),
    [(HW, "hw (2)", "2", {}), (QUIZ[:1], "doe_jane1101_question (555)", "555", {"1101": "6"})],
)
def test_a_student_whose_name_is_now_read_differently_keeps_their_marks(
    course, monkeypatch, names, old, old_id, exported
):
    source = download(*names)
    with monkeypatch.context() as released:  # it took the first number for the id
        released.setattr(download_module, "owner", lambda *_: Student(old, old_id))
        assert list(course.grade(source=source)) == [old]
    mark(old, "code", points="6")
    assert course.grade(source=download("late_9_9_x.ipynb"))[old][0] == "6"
    assert canvas() == exported | {"9": "8"}
    for _ in range(2):
        grades = course.grade(source=download(*names))
        assert grades[old] == ("6", "graded") and len(grades) == len(names) + 1
        assert canvas() == exported | {"9": "8"}


@pytest.mark.parametrize("header", ["Team,Student,Canvas Id", "TEAM,STUDENT,CANVAS_ID"])
def test_the_headings_of_teams_may_be_in_any_style(course, header):
    Path("out").mkdir()
    Path("out/teams.csv").write_text(f"{header}\nRed,Jane,1101\nRED,Sam,1102\n")
    course.grade(source=download(JANE))
    assert canvas() == {"1101": "8", "1102": "8"}


def test_moodles_zeros_are_named(course):
    rows = "Participant 7,Jo,100\nParticipant 8,Al,100\n"
    Path("sheet.csv").write_text(f"Identifier,Full name,Maximum grade\n{rows}")
    files = {f"{who}_assignsubmission_file/x.ipynb": n for who, n in [("Jo_7", 0), ("Al_8", 1)]}
    source = zipped({name: notebook(points, "") for name, points in files.items()})
    assert "by hand for Jo (7)." in course.command(source=source).err


def test_a_worksheet_in_another_language_is_called_that(course):
    Path("sheet.csv").write_text(
        "ID,Vollständiger Name,Status,Bewertung,Bestwertung,Zuletzt geändert (Bewertung)\n"
        'Teilnehmer/in7,Jo,,,"100,00",-\n',
        "utf-8",
    )
    err = course.command(source=download("Jo_7_assignsubmission_file/x.ipynb")).err
    assert "not in English" in err and not Path("out/moodle/cky.csv").exists()


@pytest.mark.parametrize(
    ("code", "why", "penalty", "score"),
    [
        (5.925, "0", "", "5.93"),
        (1.004, "1.004", "", "2"),
        (7.999, "2", "", "9.99"),
        (7.9, "0", "25", "5.93"),
    ],
)
def test_a_score_is_rounded_once(course, code, why, penalty, score):
    course.grade(source=zipped({JANE: notebook(code)}))
    mark("doejane (1101)", "why", points=why)
    mark("doejane (1101)", "penalty", points=penalty)
    assert course.grade(source="in.zip")["doejane (1101)"] == (score, "graded")
    [file], [page] = Path("out/canvas").iterdir(), Path("out/feedback").iterdir()
    assert table(f"canvas/{file.name}")[1]["cky"] == score
    assert f"{score} of 10" in page.read_text("utf-8")
