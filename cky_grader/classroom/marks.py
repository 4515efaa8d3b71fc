"""marks.csv, in which the instructor marks written answers and overrides automatic marks.

Spreadsheets turn a student called 007 into 7, so rows are told apart by an `id` that they leave
alone. Whatever the instructor typed is written back, even if its submission has gone.
"""

import csv
import io
import re
from dataclasses import dataclass, field
from pathlib import Path

from cky_course.files import InputError, read_text
from cky_grader.classroom.grades import Grade, Item
from cky_grader.classroom.text import csv_text, digest, number, unguarded

Row = dict[str, str]
THEIRS = ("points", "comment")
COLUMNS = (
    *("assignment", "question", "student", "answer", "automatic", "max_points"),
    *(*THEIRS, "version", "id"),
)
LONGEST_ANSWER = 2000  # the pages in written/ have the rest


@dataclass
class Sheet:
    path: Path
    rows: dict[str, Row] = field(default_factory=dict)  # by id; only those that were typed in
    columns: list[str] = field(default_factory=lambda: list(COLUMNS))
    delimiter: str = ","


def read_sheet(path: Path) -> Sheet:
    sheet = Sheet(path)
    if not path.exists():
        return sheet
    try:
        text = read_text(path)
    except InputError:
        raise InputError(f"{path} is not UTF-8 text. Save it as 'CSV UTF-8'.") from None
    sheet.delimiter = max(",;\t", key=text.lstrip().partition("\n")[0].count)
    reader = csv.reader(io.StringIO(text), delimiter=sheet.delimiter, strict=True)
    lines = ([unguarded(cell.strip()) for cell in line] for line in reader if "".join(line).strip())
    try:
        header = [name.lower() if name.lower() in COLUMNS else name for name in next(lines, [])]
        header = [name or f"column {place}" for place, name in enumerate(header, 1)]
        if not {"id", *THEIRS} <= set(header) or len(set(header)) < len(header):
            raise InputError("the first row must name the columns once each: id, points, comment")
        sheet.columns += [name for name in header if name not in COLUMNS]
        for cells in lines:
            if any(cells[len(header) :]) or len(cells) <= header.index("id"):
                raise InputError("the cells do not match the columns. Is a comma not in quotes?")
            _add(sheet, dict.fromkeys(sheet.columns, "") | dict(zip(header, cells)))
    except (InputError, csv.Error) as error:
        raise InputError(f"{path}, line {reader.line_num}: {error}") from None
    return sheet


def _add(sheet: Sheet, row: Row) -> None:
    if not any(row[name] for name in sheet.columns if name in THEIRS or name not in COLUMNS):
        return
    _points(row)
    if not re.fullmatch("r[0-9a-f]{12}", row["id"]):
        raise InputError("this row has no proper id. Type in the rows that `grade` wrote.")
    if sheet.rows.setdefault(row["id"], row) != row:
        raise InputError(f"{row['student']} has two different rows for {row['question']}")


def _points(row: Row) -> float | None:
    """No mark is in the thousands, so a comma can only be a decimal one."""
    if not re.fullmatch(r"((\d+[.,]?\d*|[.,]\d+)([Ee][+-]0\d)?)?", row["points"]):
        raise InputError(f"the points, {row['points']!r}, should be a number such as 0 or 1.5")
    return float(row["points"].replace(",", ".")) if row["points"] else None


def merge(sheet: Sheet, grades: list[Grade]) -> tuple[str, int]:
    """Put the marks into the grades. Returns the new sheet, and how many rows found no owner."""
    pairs = [(grade, item) for grade in grades for item in [*grade.questions, grade.total]]
    pairs.sort(key=lambda pair: (pair[1].answer is None, pair[0].assignment, pair[1].question))
    _check_alignment(sheet, {_id(g.student.name, g.assignment, i.question) for g, i in pairs})
    left, rows = dict(sheet.rows), []
    for grade, item in pairs:
        row = _row(grade, item)
        if old := left.pop(row["id"], None):
            item.given, item.comment = _points(old), old["comment"]
            if item.given is not None:
                if item.given > item.max_points > 0 and item is not grade.total:
                    raise InputError(
                        f"{sheet.path}: {old['points']} is more than the {row['max_points']} "
                        f"points of {item.question}, in the row of {grade.student.name}"
                    )
                item.is_stale = old["version"] not in ("", row["version"])
                row["version"] = old["version"] or row["version"]
        rows.append((old or {}) | row)
    table = [[row.get(name, "") for name in sheet.columns] for row in [*rows, *left.values()]]
    # Without a byte-order mark, Excel takes the file for a local encoding.
    return "\ufeff" + csv_text([sheet.columns, *table], sheet.delimiter), len(left)


def _check_alignment(sheet: Sheet, ids: set[str]) -> None:
    """Sorting only some of the columns would give one student's marks to another."""
    for row in sheet.rows.values():
        named = _id(row["student"], row["assignment"], row["question"])
        if named != row["id"] and named in ids:
            raise InputError(
                f"{sheet.path}: the row of {row['student']} for {row['question']} has the id of "
                "another row. Were some columns sorted without the rest?"
            )


def _id(student: str, assignment: str, question: str) -> str:
    return f"r{digest(student, assignment, question)}"


def _row(grade: Grade, item: Item) -> Row:
    return {
        "assignment": grade.assignment,
        "question": item.question,
        "student": grade.student.name,
        "answer": (item.answer or "")[:LONGEST_ANSWER],
        "automatic": number(item.automatic),
        "max_points": number(item.max_points),
        "version": f"v{item.version[:12]}",
        "id": _id(grade.student.name, grade.assignment, item.question),
    }
