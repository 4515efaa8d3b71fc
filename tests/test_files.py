import pytest

from cky_course.files import guarded, unguarded


@pytest.mark.parametrize(
    "text, cell",
    [
        ("=1+1", "'=1+1"),
        (" @SUM(A1)", "' @SUM(A1)"),
        ("'-x", "''-x"),
        ("-", "-"),
        ("'tis", "'tis"),
        ("a=b", "a=b"),
    ],
)
def test_a_formula_stays_text_and_reads_back(text, cell):
    assert (guarded(text), unguarded(cell)) == (cell, text)
