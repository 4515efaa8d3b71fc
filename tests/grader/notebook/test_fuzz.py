"""Whatever the bytes, a reader gives a result or an InputError."""

import io
import json
import zipfile
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cky_course.files import InputError
from cky_course.grading.cells import cells_in
from cky_grader.classroom.marking.marks_csv import merge, read_sheet
from cky_grader.classroom.submissions.download import find_submissions
from cky_grader.notebook.submission import recognise
from cky_grader.notebook.written import written_answers
from cky_grader.run.program import program_of
from tests.grader.submissions import quick, quick_solutions

quickly = settings(max_examples=60, derandomize=True, database=None, deadline=None)
SHEET = b'student,points,comment,version,id\r\nann,1.5,"Good, but",v1,r0123456789ab\r\n'
KEYS = ["source", "cell_type", "metadata", "id", "outputs", "attachments"]
INNER_KEYS = st.sampled_from(["nbgrader", "data", "text", "image/png", "text/html"])
JSON = st.recursive(
    st.none() | st.integers() | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(INNER_KEYS, inner),
    max_leaves=4,
)


def zipped(inner=b""):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name in ("zoë_1_2_a.ipynb", "bob/b.txt"):
            archive.writestr(zipfile.ZipInfo(name), '{"cells": []}')
        archive.writestr(zipfile.ZipInfo("eve.zip"), inner)
    return data.getvalue()


@st.composite
def damaged(draw, data):
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(data)))
        new = draw(st.binary(max_size=3) | st.text(',;"\n\t-.1e').map(str.encode))
        data = data[:start] + new + data[start + draw(st.sampled_from([0, len(new), 9])) :]
    return data


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzz")


@pytest.fixture(scope="module")
def solution(folder):
    return quick_solutions(folder).popitem()[1]


@quickly
@given(damaged(SHEET) | st.binary())
def test_a_sheet_that_is_read_can_be_written_and_read_again(folder, data):
    (path := folder / "marks.csv").write_bytes(data)
    try:
        sheet = read_sheet(path)
    except InputError as error:
        assert "marks.csv" in str(error)
    else:
        path.write_bytes(merge(sheet, [])[0].encode())
        assert read_sheet(path).rows == sheet.rows


@quickly
@given(damaged(zipped(zipped())))
def test_a_download(folder, data):
    (path := folder / "in.zip").write_bytes(data)
    with suppress(InputError):
        for files in find_submissions(path).values():
            assert all(isinstance(file.read(), bytes) for file in files)


@quickly
@given(st.integers(0, 15), st.sampled_from(KEYS), JSON)
def test_a_notebook(solution, place, key, value):
    notebook = quick()
    notebook["cells"][place][key] = value
    with suppress(InputError):
        cells = cells_in(json.dumps(notebook).encode())
        assert recognise(cells, [solution]) is solution
        assert len(written_answers(cells, solution)) == 1
        assert program_of(cells, solution).cells
