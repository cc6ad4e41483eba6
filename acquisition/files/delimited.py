"""Delimited text of any usual kind, LabVIEW's LVM included, and the sheets of a workbook."""

import csv
import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from unicodedata import normalize

import numpy as np
import polars as pl

from acquisition.errors import BenchError
from acquisition.files.cells import decoded
from acquisition.files.layout import (
    CLOCK,
    NEGATIVE,
    SAMPLE_LINES,
    WITH_UNIT,
    Layout,
    cell_at,
    layout_of,
    split_rows,
    stated_rate,
)
from acquisition.files.sheet import Column, Sheet, check_size

MOST_COLUMNS = 256
MOST_CELLS = 30_000_000
"""In one worksheet, counting the empty ones between."""
_PLAIN = re.compile(r"[-+]?\d+(\.\d*)?([eE][-+]?\d+)?|")
_UNIT = re.compile(
    r"[(\[].*[)\]]|([mkμun]|milli)?(a|v|s|amp\w*|volts?|sec\w*)|sequence|-|", re.IGNORECASE
)


def read_text(path: Path) -> list[Sheet]:
    return [sheet_from_text(decoded(path), path.name)]


def read_workbook(path: Path) -> list[Sheet]:
    """Each sheet that has numbers in it. They go the way of text, so that the same rules hold."""
    sheets = []
    for name, text in worksheets(path):
        try:
            sheets.append(replace(sheet_from_text(text, path.name), name=name))
        except BenchError:
            continue
    # A cover sheet with a date and a serial number is no recording.
    longest = max((len(sheet.columns[0].values) for sheet in sheets), default=0)
    return [sheet for sheet in sheets if len(sheet.columns[0].values) >= min(longest, 50)]


def worksheets(path: Path) -> Iterator[tuple[str, str]]:
    """The name of each sheet, and its cells as tab-separated text."""
    from python_calamine import CalamineWorkbook

    _check_workbook(path)
    with CalamineWorkbook.from_path(path, load_merged_cells=False) as workbook:
        for name in workbook.sheet_names:
            text = io.StringIO()
            rows = workbook.get_sheet_by_name(name).to_python(skip_empty_area=False)
            csv.writer(text, delimiter="\t", lineterminator="\n").writerows(
                [" ".join(cell.split()) if isinstance(cell, str) else cell for cell in row]
                for row in rows
            )
            yield name, text.getvalue()


def _check_workbook(path: Path) -> None:
    """A small file can stand for a huge grid, which the reader would try to hold."""
    with zipfile.ZipFile(path) as archive:
        check_size(path, sum(member.file_size for member in archive.infolist()))
        for member in [name for name in archive.namelist() if "worksheets/" in name]:
            height = width = 0
            with archive.open(member) as xml:
                while chunk := xml.read(1 << 22) + xml.readline(200):
                    rows = re.findall(rb'<row [^>]*?r="(\d+)"', chunk)
                    letters = set(re.findall(rb'<c r="([A-Z]+)\d+"[^>/]*>', chunk))
                    height = max([height, *map(int, rows)])
                    width = max([width, *(26 ** (len(x) - 1) * (x[0] - 64) for x in letters)])
                    if height * width > MOST_CELLS:
                        raise BenchError(
                            f"{path.name} spans over {MOST_CELLS:,} cells. Save the data as CSV."
                        )


def sheet_from_text(text: str, name: str) -> Sheet:
    text = normalize("NFKC", text)  # Wide digits and special blanks become the plain ones.
    end = len(text) if len(text) < 1 << 16 else text.rfind("\n", 0, 1 << 16)
    if "\n" not in text[: max(end, 0)] or "\r\r" in text[:end]:
        text = re.sub(r"\r+\n?", "\n", text)
    is_lvm = text.startswith("LabVIEW Measurement")
    lines = text[: 1 << 16].split("\n")[: SAMPLE_LINES + 1]
    lines = [
        line.rstrip("\r")
        for line in (
            lines[:-1]
            if len(lines) > 1 and (len(lines) > SAMPLE_LINES or len(text) > 1 << 16)
            else lines
        )
    ]
    if is_lvm:
        start = next((n for n, line in enumerate(lines) if line.startswith("X_Value")), 0)
        layout = layout_of([""] * start + lines[start:], name)
        layout = replace(layout, rows=split_rows(lines, layout.separator))
    else:
        layout = layout_of(lines, name)
    if layout.width > MOST_COLUMNS:
        raise BenchError(
            f"{name} has {layout.width} columns, and at most {MOST_COLUMNS} are read. "
            "If its samples run along the rows, transpose it."
        )
    body = text.split("\n", layout.first_line)[-1] if layout.first_line else text
    if (
        is_lvm
    ):  # Each later segment repeats its header, which is blanked so that rows keep their numbers.
        body = re.sub(
            r"(?ms)^(Notes|Channels)\b.*?^(X_Value|\*\*\*End_of_Header(?![^\n]*\nX_Value))[^\n]*",
            lambda m: "\n" * m[0].count("\n"),
            body,
        )
    places = [place for place in range(layout.width) if layout.is_data(place)]
    if not places:
        raise BenchError(f"{name} holds no columns of numbers.")
    table = _table(body, layout, places)
    names, units = _names_and_units(layout)
    columns = [
        _column(
            table.to_series(order),
            cell_at(names, place) or str(place + 1),
            cell_at(units, place),
            layout.decimal,
        )
        for order, place in enumerate(places)
    ]
    sheet = _without_empty_rows(columns, table, layout)
    if not is_lvm and (
        empty := [
            n for place, n in enumerate(names) if n and place not in places and place < layout.width
        ]
    ):
        sheet.notes.append(f"These columns hold few or no numbers: {', '.join(empty)}.")
    return sheet


def _names_and_units(layout: Layout) -> tuple[list[str], list[str]]:
    headings = layout.headings()
    above = layout.rows[: layout.first_line]
    if lvm_units := next((row for row in above if row[:1] == ["Y_Unit_Label"]), None):
        return headings[-1] if headings else [], ["", *lvm_units[1:]]
    if len(headings) == 2:
        cells = [cell for place, cell in enumerate(headings[1]) if layout.is_data(place)]
        if sum(bool(_UNIT.fullmatch(cell)) for cell in cells) > len(cells) / 2 and not {
            "a",
            "b",
        } <= {cell.lower() for cell in cells}:
            return headings[0], headings[1]
    return headings[-1] if headings else [], []


def _table(body: str, layout: Layout, places: list[int]) -> pl.DataFrame:
    separator = layout.separator
    if separator == " ":
        body, separator = re.sub(r"(?m)^ +| +(?=\r?$)", "", re.sub("  +", " ", body)), " "
    data, content = layout.data, body.encode()
    plain = {
        place for place in places if all(_PLAIN.fullmatch(cell_at(row, place)) for row in data)
    }

    def read(numbers: set[int]) -> pl.DataFrame:
        schema = {str(p): pl.Float64 if p in numbers else pl.String for p in range(layout.width)}
        # The first line sets the number of fields, so one of the right width is put in front.
        first = (separator * (layout.width - 1) + "\n").encode() if layout.width > 1 else b"0\n"
        table = pl.read_csv(
            first + content,
            has_header=False,
            separator=separator,
            schema=schema,
            truncate_ragged_lines=True,
        )
        return table[1:].select(map(str, places))

    try:
        return read(plain)
    except pl.exceptions.ComputeError:  # Something further down is no plain number.
        return read(set())


def _column(cells: pl.Series, name: str, unit: str, decimal: str) -> Column:
    is_clock = False
    if cells.dtype == pl.String:
        cells = cells.str.strip_chars(" \t\r\"'")
        first = next((cell for cell in cells.head(SAMPLE_LINES) if cell), "")
        if is_clock := bool(CLOCK.search(first)):
            cells = _clock_seconds(cells)
        else:
            if with_unit := WITH_UNIT.fullmatch(first):
                unit, cells = with_unit[2], cells.str.strip_suffix(with_unit[2])
            cells = _numbers(cells, decimal)
    missing = cells.is_null().to_numpy() if cells.null_count() else None
    return Column(name, cells.to_numpy(), unit, missing, is_clock)


def _numbers(cells: pl.Series, decimal: str) -> pl.Series:
    cells = cells.str.replace_many(["−", " ", "'"], ["-", "", ""]).str.replace(
        NEGATIVE, "-${1}${2}"
    )
    grouping = "." if decimal == "," else ","
    grouped = cells.str.contains(rf"^[-+]?[1-9]\d{{0,2}}([{grouping}]\d{{3}})+([{decimal}]\d*)?$")
    cells = cells.str.replace_all(grouping, "", literal=True).zip_with(
        grouped.fill_null(False), cells
    )
    return cells.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)


def _clock_seconds(cells: pl.Series) -> pl.Series:
    """Only the time of day counts, so the date may be spelled in any way."""
    parts = cells.str.extract_groups(
        r"(?:(\d{1,2}):)?(\d{1,2}):(\d\d(?:[.,]\d+)?)\s*([AaPp][Mm])?"
    ).struct.unnest()
    hours, minutes = (parts.to_series(place).cast(pl.Float64) for place in (0, 1))
    seconds = parts.to_series(2).str.replace(",", ".").cast(pl.Float64)
    of_half_day = (hours.fill_null(0) % 12) * 3600 + minutes * 60 + seconds
    wraps = (of_half_day.diff() < -6 * 3600).fill_null(False).cum_sum()
    return of_half_day + wraps * 12 * 3600


def _without_empty_rows(columns: list[Column], table: pl.DataFrame, layout: Layout) -> Sheet:
    rows = np.arange(len(table)) + layout.first_line + 1
    if all(column.missing is not None for column in columns):
        blank = pl.all().cast(pl.String).str.strip_chars().fill_null("") == ""
        kept = ~table.select(pl.all_horizontal(blank)).to_series().to_numpy()
        rows = rows[kept]
        columns = [
            replace(c, values=c.values[kept], missing=np.asarray(c.missing)[kept]) for c in columns
        ]
    return Sheet(columns, rate_hz=stated_rate(layout), rows=rows)
