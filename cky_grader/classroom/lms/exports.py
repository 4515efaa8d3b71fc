"""The tables of grades: ours, Canvas's and Moodle's.

Neither system's table has a student whom we are in doubt about, or know only from the other.
"""

from collections.abc import Iterator

from cky_grader.classroom.grades import Grade
from cky_grader.classroom.text import number, rounded

WITH_PENALTIES = "-with-penalties"

Table = Iterator[list[str]]


def grades_table(grades: list[Grade]) -> Table:
    yield [
        "student",
        "assignment",
        "score",
        "max_score",
        "status",
        "file",
        "notes",
        "late",
        "penalty",
        "team",
    ]
    for grade in grades:
        scores = number(grade.score), number(grade.total.max_points or None)
        doubts = [f"not in the LMS files: {grade.doubt}"] if grade.doubt else []
        details = grade.status, grade.run.file, "; ".join([*grade.notes, *doubts])
        extras = grade.late, f"{number(grade.penalty)}%" if grade.penalty else "", grade.team
        yield [grade.student.name, grade.assignment, *scores, *details, *extras]


def canvas_table(grades: list[Grade]) -> Table:
    """For the gradebook's import. Takes the grades of one assignment that have a score."""
    first = grades[0]
    heading, maximum = first.canvas_column or (first.assignment, rounded(first.total.max_points))
    yield ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", heading]
    yield ["Points Possible", "", "", "", "", number(maximum)]
    for grade in grades:
        if grade.doubt or grade.student.moodle_id:
            continue
        name, canvas_id = grade.student.name, grade.student.canvas_id
        yield [
            name,
            canvas_id,
            "",
            "" if canvas_id else name,
            "",
            number(grade.score_out_of(maximum)),
        ]


def moodle_table(grades: list[Grade]) -> Table:
    """An offline grading worksheet. Moodle refuses one without the column of dates."""
    yield ["Identifier", "Full name", "Grade", "Maximum Grade", "Last modified (grade)"]
    for grade in grades:
        if grade.doubt or grade.student.canvas_id:
            continue
        name, moodle_id = grade.student.name, grade.student.moodle_id
        identifier = f"Participant {moodle_id}" if moodle_id else name
        maximum = grade.owner.moodle_maximum or rounded(grade.total.max_points)
        yield [identifier, name, number(grade.score_out_of(maximum)), number(maximum), "-"]
