"""A manifest: a table that lists files, with what is known about each."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from acquisition.files.cells import as_typed
from acquisition.files.decoding import decoded, first_lines, read_text
from acquisition.files.failures import damage_errors
from acquisition.files.formats import ENDINGS, format_of
from acquisition.files.limits import OverLimit, check_count
from acquisition.files.rates.names import RATE_HEADING
from acquisition.files.reading import read_within_memory
from acquisition.files.tables.separators import cells_of, separator_of
from acquisition.system.errors import BenchError
from acquisition.transfer.manifest_dates import order_of, stored_start
from acquisition.transfer.manifest_numbers import decimal_mark, plain_number
from acquisition.workspace.names import tidy

MANIFEST = "manifest.csv"
"""What an export calls its own."""
TAGS = ("label", "run", "batch", "load", "motor", "operator", "name", "note")
OF_THE_TAKE = ("started", "unit", "origin", "trim_start_s", "trim_end_s", "stream", "first_sample")
"""Beside the tags, what an export copies from a `Recording`."""
_OF_READING = ("rate_hz", "channels", "part", "scale")
_OF_COMPANIONS = (
    "voltage_columns",
    "voltage_columns_scale",
    "voltage_columns_between_lines",
    "speed_column",
    "speed_column_scale",
)
"""Headings such as `speed` and `line_voltages` are left to the user's own notes."""
COLUMNS = ("file", "gaps", *_OF_READING, *_OF_COMPANIONS, *TAGS, *OF_THE_TAKE)
LARGEST_MB = 50
"""Our choice: 500 bytes for each of the most files that one import takes."""
_NUMBERS = ("scale", "voltage_columns_scale", "speed_column_scale", "trim_start_s", "trim_end_s")
_NO_FILE = re.compile(r"|```\w*|((grand )?total|sum(me)?|gesamt):?", re.IGNORECASE)
"""In a row with no label: an empty cell, the fence of a pasted table, or a spreadsheet's total."""
_FILE_HEADINGS = ("filename", "file_name", "path")
_HEADING_WITHIN_ROWS = 30
_HEADING_WITHIN_LETTERS = 2000
"""Our choices: room for a title and a few remarks."""

Cells = dict[str, str]
"""A row's filled cells, by column."""
_Table = Iterator[list[str]]


class Row(NamedTuple):
    number: int
    """As a person counts it."""
    cells: Cells


def is_manifest(path: Path) -> bool:
    """By its name, or by a heading that has both `file` and `label`."""
    kind = format_of(path.suffix)
    if not path.is_file() or path.suffix.lower() not in ENDINGS or kind not in ("text", "workbook"):
        return False
    if is_named_manifest(path.name):
        return True
    if kind != "text" or path.stat().st_size > LARGEST_MB * 1e6:
        return False
    with suppress(OSError, BenchError):  # Reading it as a recording will say what is wrong.
        text = decoded(first_lines(path, _HEADING_WITHIN_LETTERS) or path.read_bytes(), path.name)
        lines = text[:_HEADING_WITHIN_LETTERS].lower().splitlines()
        return any(re.search(r"\bfile", line) and re.search(r"\blabel\b", line) for line in lines)
    return False


def is_named_manifest(file_name: str) -> bool:
    return "manifest" in file_name.lower()


def manifest_rows(path: Path, encoding: str = "") -> list[Row]:
    with damage_errors(path):
        if path.stat().st_size > LARGEST_MB * 1e6:
            raise OverLimit(f"{path.name} is over {LARGEST_MB} MB, which no manifest needs.")
        if format_of(path.suffix) == "workbook":
            return read_within_memory(_workbook_rows, path)
        return _rows(path, _text_tables(read_text(path, encoding)))


def _workbook_rows(path: Path) -> list[Row]:
    return _rows(path, _worksheet_tables(path))


def _rows(path: Path, tables: Iterator[_Table]) -> list[Row]:
    for table in tables:
        for number, row in enumerate(islice(table, _HEADING_WITHIN_ROWS), 1):
            if _is_heading(row):
                return _filled(path, row, enumerate(table, number + 1))
    raise BenchError(f"{path.name} has no heading with the columns 'file' and 'label'.")


def _text_tables(text: str) -> Iterator[_Table]:
    """The heading tells the separator, since other rows may hold several, as in Ia;Ib;Ic."""
    start = text[: _HEADING_WITHIN_ROWS * _HEADING_WITHIN_LETTERS]
    for line in start.splitlines()[:_HEADING_WITHIN_ROWS]:
        separator = separator_of([line])
        if separator and _is_heading(cells_of(line, separator)):
            lines = io.StringIO(text, newline="")
            yield csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _worksheet_tables(path: Path) -> Iterator[_Table]:
    from acquisition.files.formats.workbook import pasted_text, worksheets

    for worksheet in worksheets(path):
        yield ([_as_shown(cell) for cell in row] for row in worksheet.rows)
        yield from _text_tables(pasted_text(worksheet.rows))


def _as_shown(cell: object) -> str:
    """A workbook holds a whole number as 1.0, and shows it as 1."""
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return tidy(str(cell))


def _column(heading: str) -> str:
    name = re.sub(r"\W+", "_", heading.strip().lower()).strip("_")
    if name in _FILE_HEADINGS:
        return "file"
    return "rate_hz" if RATE_HEADING.fullmatch(name) else name


def _is_heading(row: list[str]) -> bool:
    known = [name for name in map(_column, row) if name in COLUMNS]
    return "file" in known and len(known) > 1


def _filled(path: Path, heading: list[str], below: Iterator[tuple[int, list[str]]]) -> list[Row]:
    names = [_column(cell) for cell in heading]
    filled = []
    for number, row in below:
        if row == heading or "".join(row).lstrip().startswith("#"):
            continue
        if any(cell.strip() for cell in row[len(names) :]):
            raise BenchError(
                f"{path.name}, row {number}: it has more cells than the heading. "
                "Put quotes around a cell that holds the separator."
            )
        cells = {
            name: as_typed(cell.strip())
            for name, cell in zip(names, row, strict=False)
            if name in COLUMNS and cell.strip()
        }
        if "label" in cells or not _NO_FILE.fullmatch(cells.get("file", "")):
            filled.append(Row(number, cells))
            check_count(len(filled))
    return _with_plain_values(path, filled)


def _with_plain_values(path: Path, rows: list[Row]) -> list[Row]:
    """Any cell that shows the decimal mark, or whether the day comes first, settles it for all."""
    mark = decimal_mark(row.cells.get(name, "") for row in rows for name in ("rate_hz", *_NUMBERS))
    order = order_of(row.cells.get("started", "") for row in rows)
    plain = []
    for number, cells in rows:
        try:
            values = {name: plain_number(cells[name], mark) for name in _NUMBERS if name in cells}
            if "started" in cells:
                values["started"] = stored_start(cells["started"], order)
        except BenchError as error:
            raise BenchError(f"{path.name}, row {number}: ", *error.parts) from error
        plain.append(Row(number, cells | values))
    return plain
