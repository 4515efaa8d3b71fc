"""Whose files a download holds, and which of its identifiers reach an LMS."""

import io
import zipfile

import pytest

from cky_course.files import InputError
from cky_grader.classroom.grades import grade_for
from cky_grader.classroom.lms import exports
from cky_grader.classroom.runs import Run
from cky_grader.classroom.submissions.download import find_submissions
from cky_grader.classroom.submissions.files import MOST_FILES, files_in
from cky_grader.results import Mark, Result

NOTEBOOK = b'{"cells": []}'
WORKSHEET = (
    '\ufeffIdentifier,"Full name",Group,Grade,"Maximum Grade"\n'
    '"Participant 7","Zoë O\'Li",Otters,,1.00\n"Participant 8","Bo Ng",Otters,,1.00\n'
).encode()


def zipped(files, method=zipfile.ZIP_DEFLATED):
    files = files if isinstance(files, dict) else dict.fromkeys(files, NOTEBOOK)
    with zipfile.ZipFile(data := io.BytesIO(), "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


@pytest.fixture
def find(tmp_path):
    def find(files, unzip=False):
        (path := tmp_path / "in.zip").write_bytes(zipped(files))
        if unzip:
            zipfile.ZipFile(path).extractall(path := tmp_path / "in")
        return find_submissions(path)

    return find


def names(found):
    return {student.name: [file.name for file in files] for student, files in found.items()}


def exported(found):
    """The identifiers in Canvas's table, and those in Moodle's."""
    run = Run("x", "1", Result("cky", marks=[Mark("q", 1, 1, "passed")]))
    grades = [grade_for(student, "cky", [run], 1) for student in found]
    canvas = [row[1] or row[3] for row in list(exports.canvas_table(grades))[2:]]
    return canvas, [row[0] for row in list(exports.moodle_table(grades))[1:]]


def test_canvas_links_and_typed_text_get_a_row(find):
    files = dict.fromkeys(["bo_12_link.html", "cy_LATE_13_text.html", "index.html"], b"<p>")
    found = find({"al_11_901_x.ipynb": NOTEBOOK, **files})
    assert names(found) == {
        "al (11)": ["al_11_901_x.ipynb"],
        "bo (12)": ["bo_12_link.html"],
        "cy (13)": ["cy_LATE_13_text.html"],
    }
    assert exported(found) == (["11", "12", "13"], [])


@pytest.mark.parametrize(
    "extra", ["README.md", "class/README.md", "class/", "class/template.ipynb", "__MACOSX/x"]
)
def test_a_wrapping_folder_is_not_one_student(find, extra):
    found = find({"class/ann/x.ipynb": NOTEBOOK, "class/bob/x.ipynb": NOTEBOOK, extra: b""})
    assert names(found).keys() - {"template"} == {"ann", "bob"}


def test_one_students_folder_is_not_a_wrapping(find):
    assert list(names(find({"ann/x.ipynb": NOTEBOOK, "README.md": b"Hello"}))) == ["ann"]


@pytest.mark.parametrize("unzip", [False, True])
@pytest.mark.parametrize("wrap", [zipped, None], ids=["in a zip", "in two folders"])
def test_a_wrapped_lms_download(find, unzip, wrap):
    inner = ["al_11_901_x.ipynb", "bo_12_902_x.ipynb"]
    files = {"all.zip": wrap(inner)} if wrap else [f"a/b/{name}" for name in inner]
    assert list(names(find(files, unzip))) == ["al (11)", "bo (12)"]


@pytest.mark.parametrize("unzip", [False, True])
def test_a_zip_inside_a_download_is_opened(find, unzip):
    inner = zipped({"hw/x.ipynb": NOTEBOOK, "hw/data.txt": b"", "__MACOSX/hw/x.ipynb": b""})
    files = {
        "al_11_901_hw.zip": inner,
        "bob/hw.ZIP": zipped({"again.zip": inner}),
        "cy.zip": zipped(["eve_66_1_x.ipynb"]),
        "di.zip": zipped({"x.pdf": b""}),
    }
    found = find(files, unzip)
    assert names(found) == {
        "al (11)": ["al_11_901_hw.zip/hw/x.ipynb"],
        "bob": ["bob/hw.ZIP/again.zip/hw/x.ipynb"],
        "cy": ["cy.zip/eve_66_1_x.ipynb"],
        "di": ["di.zip"],
    }
    assert [files[0].read() for files in found.values()][:3] == [NOTEBOOK] * 3


def test_a_zip_in_an_upload_to_gradescope_is_opened(tmp_path):
    (tmp_path / "hw.zip").write_bytes(zipped(["x.ipynb.txt"]))
    assert [file.read() for file in files_in(tmp_path) if file.is_notebook()] == [NOTEBOOK]


def claiming(size):
    """A zip whose table of contents says that its notebook is so large."""
    data = zipped(["x.ipynb"])
    at = data.index(b"PK\x01\x02") + 24
    return data[:at] + size.to_bytes(4, "little") + data[at + 4 :]


REFUSED = {
    "many files": (lambda: zipped(map(str, range(MOST_FILES + 1))), "over 2000 files"),
    "many in all": (lambda: zipped({f"{n}.zip": zipped("abcdefghij") for n in range(200)}), "2000"),
    "large": (lambda: claiming(10**9), "200 MB"),
    "deep": (lambda: zipped({"a.zip": zipped({"b.zip": zipped(["x.ipynb"])})}), "two others"),
    "bzip2": (lambda: zipped(["x.ipynb"], zipfile.ZIP_BZIP2), "unusual"),
    "damaged": (lambda: b"PK", "not opened"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_a_refused_zip_is_its_owners_problem_alone(find, case):
    make, reason = REFUSED[case]
    [ann], [bob] = find({"ann/x.zip": make(), "bob/x.ipynb": NOTEBOOK}).values()
    with pytest.raises(InputError, match=reason):
        ann.read()
    assert bob.read() == NOTEBOOK


@pytest.mark.parametrize(
    ("file", "name"),
    [
        ("anon_aB3x9_901_hw.ipynb", "anon_aB3x9_901_hw"),
        ("LATE_anon_aB3x9_901_04_hw.ipynb", "LATE_anon_aB3x9 (901)"),
        ("anon_12345_901_hw.ipynb", "anon (12345)"),
        ("team_1_55_901_hw.ipynb", "team (1)"),
        ("Ann Li_2027_01_hw.ipynb", "Ann Li_2027_01_hw"),
        ("Group_7_assignsubmission_file/hw.ipynb", "Group (7)"),
        ("Red Pandas_7_assignsubmission_file_hw.ipynb", "Red Pandas (7)"),
        ("Default group_assignsubmission_file/hw.ipynb", "Default group_assignsubmission_file"),
    ],
)
def test_an_identifier_in_doubt_is_never_exported(find, file, name):
    [student] = found = find([file])
    assert student.name == name and student.doubt
    assert (student.canvas_id, student.moodle_id) == ("", "") and exported(found) == ([], [])


def test_an_anonymous_student_gets_one_row_with_or_without_a_notebook(find):
    others = dict.fromkeys(["anon_aaaaa_2_notes.pdf", "anon_bbbbb_link.html"], b"")
    found = find({"anon_aaaaa_1_hw.ipynb": NOTEBOOK, **others})
    assert list(names(found)) == ["anon_aaaaa_1_hw", "anon_bbbbb_link"]


@pytest.mark.parametrize("is_beside", [False, True])
def test_moodles_worksheet_tells_people_from_teams(find, tmp_path, is_beside):
    folders = ["Zoe\u0308 OLi_7", "Otters_8", "Otters-Bo Ng_8"]
    files = {f"{folder}_assignsubmission_file/x.ipynb": NOTEBOOK for folder in folders}
    files["student_20248/x.ipynb"] = NOTEBOOK
    if is_beside:
        (tmp_path / "Grades-NLP.csv").write_bytes(WORKSHEET)
    found = find(files if is_beside else files | {"Grades-NLP.csv": WORKSHEET})
    assert [student.name for student in found if student.doubt] == ["Otters (8)", "student_20248"]
    assert exported(found) == ([], ["Participant 8", "Participant 7"])


def test_a_worksheet_that_a_student_handed_in_confirms_nothing(find):
    start = "Bo Ng_8_assignsubmission_file_"
    [student] = find({f"{start}x.ipynb": NOTEBOOK, f"{start}Grades.csv": WORKSHEET})
    assert "grading worksheet" in student.doubt


def test_blind_marking_in_moodle_needs_the_worksheet_for_its_maximum(find, tmp_path):
    files = ["Participant_7_assignsubmission_file/x.ipynb"]
    assert exported(find(files)) == ([], [])
    (tmp_path / "Grades.csv").write_text("Identifier,Maximum Grade\nParticipant 7,100.00\n")
    assert exported(find(files)) == ([], ["Participant 7"])
