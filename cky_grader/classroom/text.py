"""Keeping what students typed as text, in spreadsheets and in file names."""

import csv
import hashlib
import io
import re
from collections.abc import Iterable

FORMULA = re.compile(r"\s*[=+@-].", re.DOTALL)


def digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:12]


def utf8(text: str) -> bytes:
    """JSON and file names can hold halves of characters, which UTF-8 cannot."""
    return text.replace("\0", "").encode(errors="replace")


def file_name(name: str) -> str:
    """Harmless on any system, and different for different names even where case is ignored."""
    plain = re.sub(r"\W+", "-", name.lower()).strip("-")[:50]
    return name if plain == name else f"{plain or 'student'}-{digest(name)}"


def number(value: float | None) -> str:
    return "" if value is None else f"{round(value, 4):g}"


def csv_text(rows: Iterable[Iterable[str]], delimiter: str = ",") -> str:
    """An apostrophe stops a spreadsheet from running a cell as a formula."""
    text = io.StringIO()
    cells = ([f"'{cell}" if FORMULA.match(cell) else cell for cell in row] for row in rows)
    csv.writer(text, delimiter=delimiter).writerows(cells)
    return text.getvalue()


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell[1:]) else cell
