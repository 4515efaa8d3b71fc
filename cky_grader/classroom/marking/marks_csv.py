"""marks.csv, in which the instructor marks written answers and overrides automatic marks.

Spreadsheets turn a student called 007 into 7, so rows are told apart by an `id` that they leave
alone. Whatever the instructor typed is written back, even if its submission has gone.
Each row repeats our own figures in `as_written`, so that we can tell if one was typed over.
"""

import csv
import io
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from filelock import FileLock, Timeout

from cky_course.files import InputError, read_text, unguarded, write_texts
from cky_grader.classroom.grades import PENALTY, TOTAL, Grade, Item
from cky_grader.classroom.marking.edits import THEIRS, Log, Row, described
from cky_grader.classroom.submissions.students import Student
from cky_grader.classroom.text import csv_text, digest, number, utf8

OURS = ("automatic", "max_points")
COLUMNS = (
    *("assignment", "question", "student", "answer", *OURS),
    *(*THEIRS, "conflict", "version", "id", "as_written", "edit"),
)
NUMBER = re.compile(r"(\d+[.,]?\d*|[.,]\d+)([Ee][+-]0\d)?")
DATE = re.compile(r"(\d\d?)(?:[-. ]+[^\W\d]{3}\.?|[./]\d\d?[./]\d+)")  # 01. Mai, made from 1.5
ROUNDING = 0.0051  # a spreadsheet saves what it shows, which is often two decimals
LONGEST_ANSWER = 2000  # the pages in written/ have the rest
LOCK, PATIENCE = ".marks.lock", 60  # seconds


class ChangedMeanwhile(InputError):
    """Someone else has marked this row since it was shown."""

    def __init__(self, row: Row) -> None:
        super().__init__(f"someone else has changed this mark to {described(row)}")
        self.cells = {name: row[name] for name in THEIRS}


class TotalOverMaximum(InputError):
    """It may be a bonus, but is more likely a slip."""


@dataclass
class Sheet:
    path: Path
    log: Log
    rows: dict[str, Row] = field(default_factory=dict)  # by id; only those that were typed in
    columns: list[str] = field(default_factory=lambda: list(COLUMNS))
    delimiter: str = ","
    lines: list[Row] = field(default_factory=list)  # every row, in order

    def has_total(self, student: Student, assignment: str) -> bool:
        return row_id(student.name, assignment, TOTAL) in self.rows


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Held for every reading, and on to any writing: Windows cannot replace an open file."""
    try:
        with FileLock(path.with_name(LOCK), timeout=PATIENCE):
            yield
    except Timeout:
        raise InputError(f"another program is holding {path}. Try again.") from None


def save_mark(
    path: Path,
    shown: Row,
    points: str,
    comment: str,
    ticks: Sequence[int] = (),
    is_bonus: bool = False,
) -> None:
    """Change one row, unless its points or comment are no longer those that the marker saw."""
    with locked(path):
        sheet = read_sheet(path, is_strict=False)
        own = [row for row in sheet.lines if row["id"] == shown["id"]]
        if not own:
            raise InputError(f"{path} no longer has this row. Run `grade` again.")
        before, typed = dict(own[0]), {"points": points.strip(), "comment": comment.strip()}
        for row in own:
            if any(row[name] not in (shown[name], typed[name]) for name in THEIRS):
                raise ChangedMeanwhile(row)
            row |= typed | {"conflict": ""}
            row["version"] = shown["version"]
            given, most = _points(row), _number(shown["max_points"]) or 0
            if given is not None and given > most > 0 and not is_bonus:
                refusal = TotalOverMaximum if row["question"] == TOTAL else InputError
                raise refusal(f"{points} is more than the maximum, {shown['max_points']}")
        log = sheet.log.add(before, own[0], ticks)
        write_texts({path: utf8(_text(sheet, sheet.lines)), sheet.log.path: log})


def read_sheet(path: Path, is_strict: bool = True) -> Sheet:
    """With the notebook's marks, if they were saved over. A marker must get past a bad cell."""
    sheet = Sheet(path, Log(path))

    def take(row: Row) -> None:
        sheet.lines.append(row)
        if is_strict:
            _add(sheet, row)

    header, sheet.delimiter = _scan(
        path, ("id", *THEIRS), lambda row: take(sheet.log.merged(row, _are_same))
    )
    sheet.columns += [name for name in header if name not in COLUMNS]
    for row in list(sheet.log.rows_missing_from(sheet.lines)):
        take(dict.fromkeys(sheet.columns, "") | row)
    return sheet


def read_rows(path: Path, required: Collection[str]) -> list[Row]:
    """Any table of ours, as a spreadsheet may have saved it."""
    rows: list[Row] = []
    _scan(path, required, rows.append)
    return rows


def _scan(
    path: Path, required: Collection[str], take: Callable[[Row], None]
) -> tuple[list[str], str]:
    """Hand over each row, and put its line in any error. Returns the header and the delimiter."""
    if not path.exists():
        return [], ","
    try:
        text = read_text(path)
    except InputError:
        raise InputError(f"{path} is not UTF-8 text. Save it as 'CSV UTF-8'.") from None
    delimiter = max(",;\t", key=text.lstrip().partition("\n")[0].count)
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, strict=True)
    lines = ([unguarded(cell.strip()) for cell in line] for line in reader if "".join(line).strip())
    try:
        header = [name.lower() if name.lower() in COLUMNS else name for name in next(lines, [])]
        header = [name or f"column {place}" for place, name in enumerate(header, 1)]
        if not set(required) <= set(header) or len(set(header)) < len(header):
            names = ", ".join(required)
            raise InputError(f"the first row must name the columns once each: {names}")
        for cells in lines:
            if any(cells[len(header) :]) or "id" in header[len(cells) :]:
                raise InputError("the cells do not match the columns. Is a comma not in quotes?")
            take(dict.fromkeys([*COLUMNS, *header], "") | dict(zip(header, cells)))
    except (InputError, csv.Error) as error:
        raise InputError(f"{path}, line {reader.line_num}: {error}") from None
    return header, delimiter


def _add(sheet: Sheet, row: Row) -> None:
    if not any(row[name] for name in row if name in (*THEIRS, "conflict") or name not in COLUMNS):
        return
    _points(row)
    if not re.fullmatch("r[0-9a-f]{12}", row["id"]):
        raise InputError("this row has no proper id. Type in the rows that `grade` wrote.")
    if sheet.rows.setdefault(row["id"], row) != row:
        raise InputError(f"{row['student']} has two different rows for {row['question']}")


def _points(row: Row) -> float | None:
    cell = row["points"]
    points = _number(cell.removesuffix("%").strip() if row["question"] == PENALTY else cell)
    if cell and points is None:
        raise InputError(f"the points, {cell!r}, should be a number such as 0 or 1.5")
    return points


def _number(cell: str) -> float | None:
    """No mark is in the thousands, so a comma can only be a decimal one."""
    return float(cell.replace(",", ".")) if NUMBER.fullmatch(cell) else None


def _are_same(cell: str, other: str) -> bool:
    """A spreadsheet may write 1.5 as 1,50, and 10% as 10.00%."""
    first, second = (_number(text.removesuffix("%").strip()) for text in (cell, other))
    return cell == other or (first is not None and first == second)


def check_our_cells(sheet: Sheet, grades: list[Grade]) -> None:
    """Refuse a mark that the next sheet would erase.

    A row with no `as_written` is taken to have been written for the last of `grades` that has it.
    """
    last = {row["id"]: row["as_written"] for row in (row_for(*pair) for pair in _pairs(grades))}
    slips = []
    for row in sheet.lines:
        written = row["as_written"] or last.get(row["id"], "")
        for column, figure in zip(OURS, re.findall(r"\[(.*?)\]", written)):
            cell = row[column]
            # A total's maximum comes from today's solution, which may have changed.
            is_known = row["as_written"] or (column, row["question"]) != ("max_points", TOTAL)
            if is_known and cell and not (_shows(cell, figure) or _shows(cell, row["points"])):
                slips.append(f"{cell!r} under `{column}` for {row['student']}, {row['question']}")
    if slips:
        raise InputError(
            f"{sheet.path} has {len(slips)} cell(s) that `grade` did not write, and would erase: "
            f"{'; '.join(slips[:5])}. Put your marks under `points`, and empty those cells."
        )


def _shows(cell: str, figure: str) -> bool:
    """Whether the cell holds this figure, however a spreadsheet has formatted it."""
    if date := DATE.fullmatch(cell):
        return figure.startswith(f"{int(date[1])}.")
    shown, value = _number(cell), _number(figure)
    return shown is not None and value is not None and abs(shown - value) <= ROUNDING


def merge(sheet: Sheet, grades: list[Grade]) -> tuple[str, int]:
    """Put the marks into the grades. Returns the new sheet, and how many rows found no owner."""
    pairs = _pairs(grades)
    pairs.sort(key=lambda pair: (pair[1].answer is None, pair[0].assignment, pair[1].question))
    _check_alignment(sheet, {row_id(g.student.name, g.assignment, i.question) for g, i in pairs})
    left, rows = dict(sheet.rows), []
    for grade, item in pairs:
        row = row_for(grade, item)
        if old := left.pop(row["id"], None):
            item.given, item.comment = _points(old), old["comment"]
            grade.has_conflict |= bool(old["conflict"])
            if item.given is not None:
                if item.given > item.max_points and item is not grade.total:
                    raise InputError(
                        f"{sheet.path}: {old['points']} is more than the {row['max_points']} "
                        f"points of {item.question}, in the row of {grade.student.name}"
                    )
                item.is_stale |= old["version"] not in ("", row["version"])
                row["version"] = old["version"] or row["version"]
            if item.question == PENALTY:
                grade.penalty, grade.penalty_comment = item.given or 0, item.comment
                grade.total.is_stale |= item.is_stale
        rows.append((old or {}) | row)
    return _text(sheet, [*rows, *left.values()]), len(left)


def _text(sheet: Sheet, rows: Iterable[Row]) -> str:
    stamped = (row | {"edit": sheet.log.latest} for row in rows)
    table = [[row.get(name, "") for name in sheet.columns] for row in stamped]
    # Without a byte-order mark, Excel takes the file for a local encoding.
    return "\ufeff" + csv_text([sheet.columns, *table], sheet.delimiter)


def _check_alignment(sheet: Sheet, ids: set[str]) -> None:
    """Sorting only some of the columns would give one student's marks to another."""
    for row in sheet.rows.values():
        named = row_id(row["student"], row["assignment"], row["question"])
        if named != row["id"] and named in ids:
            raise InputError(
                f"{sheet.path}: the row of {row['student']} for {row['question']} has the id of "
                "another row. Were some columns sorted without the rest?"
            )


def _pairs(grades: list[Grade]) -> list[tuple[Grade, Item]]:
    return [(grade, item) for grade in grades for item in items(grade)]


def items(grade: Grade) -> list[Item]:
    """Everything that has a row in the sheet."""
    return [*grade.questions, grade.total, Item(PENALTY, 100, None, grade.run.version)]


def row_id(student: str, assignment: str, question: str) -> str:
    return f"r{digest(student, assignment, question)}"


def row_for(grade: Grade, item: Item) -> Row:
    name = grade.owner.name
    return {
        "assignment": grade.assignment,
        "question": item.question,
        "student": name,
        "answer": grade.late if item.question == PENALTY else (item.answer or "")[:LONGEST_ANSWER],
        "automatic": number(item.automatic),
        "max_points": number(item.max_points),
        "version": f"v{item.version[:12]}",
        "id": row_id(name, grade.assignment, item.question),
        "as_written": f"[{number(item.automatic)}] of [{number(item.max_points)}]",
    }
