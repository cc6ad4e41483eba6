"""Delimited text of any usual kind, LabVIEW's LVM included."""

import re
from codecs import BOM_UTF8
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, pairwise
from pathlib import Path
from typing import Any
from unicodedata import normalize

import numpy as np
import polars as pl

from acquisition.files.decoding import decoded, first_lines, read_text
from acquisition.files.limits import OverLimit, check_whole_text
from acquisition.files.roles.phases import column_name
from acquisition.files.sheet import GrowingColumn, Sheet
from acquisition.files.tables import lvm, sideways
from acquisition.files.tables.clocks import running_on
from acquisition.files.tables.columns import sheet_from_table
from acquisition.files.tables.layout import SAMPLE_LINES, Layout, closing_part, layout_of
from acquisition.files.tables.separators import BLANKS, cells_of, separator_of_numbers
from acquisition.files.tables.serial_log import (
    sheet_of_named_values,
    value_names,
    without_arrival_times,
)
from acquisition.files.tables.sideways import may_be_sideways, upright
from acquisition.files.tables.values import DIGIT
from acquisition.signals.arrays import Indices
from acquisition.signals.measurement import Measurement
from acquisition.signals.piecewise import joined
from acquisition.signals.spooling import walk
from acquisition.system.errors import BenchError
from acquisition.workspace.records import Tags

_SAMPLE = 1 << 16
"""How many letters the layout is told from. Our choice: room for `SAMPLE_LINES` of 160."""
_LARGE_BYTES = 1 << 22
"""Our choice: less is decoded at once, so a first look would only cost time."""
_BATCH_BYTES = 1 << 23
"""Our choice: enough to keep all cores busy, and polars needs several times as much memory."""
_BATCHES_AHEAD = 2
"""Our choice: one batch leaves cores idle at its start and end, and more only take memory."""


class _NotPlain(Exception):
    """The text has to be read as a whole."""


@dataclass(frozen=True)
class _Shape:
    separator: str
    layout: Layout
    is_lvm: bool


def read(path: Path, encoding: str = "") -> list[Sheet]:
    if may_be_sideways(path):
        text = read_text(path, encoding)
        turned = upright(_tidied(text), path.name)
        sheet = sheet_from_text(turned or text, path.name)
        if turned:
            sheet.notes.append(sideways.NOTE)
        return [sheet]
    if plain := plain_sheet(path, encoding):
        return [plain]
    _check_width(path, encoding)
    check_whole_text(path)
    return [sheet_from_text(read_text(path, encoding), path.name)]


def write(path: Path, signal: Measurement, tags: Tags) -> None:
    """A column of seconds, and one for each channel."""
    names = ["Time (s)"]
    for channel in signal.channels:
        unit = f" ({channel.unit})" if channel.unit in ("A", "V", "rpm") else ""
        names.append(column_name(channel) + unit)
    with path.open("wb") as file:
        pl.DataFrame(schema=names).write_csv(file)
        for span in walk(signal.samples):
            time_s = np.arange(span.start, span.stop) / signal.rate_hz
            table = pl.DataFrame([time_s, *signal.samples[:, span]], names, orient="col")
            table.write_csv(file, include_header=False)


def sheet_from_text(text: str, name: str) -> Sheet:
    text = _tidied(text)
    if names := value_names(text[:_SAMPLE]):
        return sheet_of_named_values(text, names)
    shape = _shape_of(text[:_SAMPLE], name)
    content = _evened(text, shape).encode()
    table = _table(content, shape)
    sheet = sheet_from_table(table, shape.layout, may_have_empty_columns=shape.is_lvm)
    return lvm.with_timing(sheet, text, shape.separator) if shape.is_lvm else sheet


def plain_sheet(path: Path, encoding: str) -> Sheet | None:
    """Most large files need no tidying below their headings, and are read a batch at a time."""
    start = first_lines(path, _SAMPLE)
    head = _tidied(decoded(start, path.name, encoding))
    if not start or value_names(head):
        return None
    shape = _shape_of(head[:_SAMPLE], path.name)
    above = shape.layout.first_line
    body = start.removeprefix(BOM_UTF8).split(b"\n", above)[-1]
    if head.split("\n", above)[-1].encode() != body:
        return None
    try:
        sheet = _joined(_batches(path, len(start) - len(body), shape))
    except _NotPlain:
        return None
    return lvm.without_counts(sheet) if shape.is_lvm else sheet


def _batches(path: Path, start: int, shape: _Shape) -> Iterator[Sheet]:
    """A sheet for each batch of lines, from the byte `start`, at which the data begins."""
    line = shape.layout.first_line
    of_batch = replace(shape, layout=replace(shape.layout, first_line=0))
    spans = _spans_of_lines(path, start)
    is_whole = len(spans) == 1

    def table_in(span: range) -> pl.DataFrame:
        with path.open("rb") as file:
            file.seek(span.start)
            content = file.read(len(span))
        if not is_whole and b'"' in content and content.count(b'"') % 2:
            raise _NotPlain  # The batch may end within a cell.
        if shape.is_lvm and lvm.has_a_header(content):
            raise _NotPlain
        return _batch_table(content, of_batch)

    for table in _ahead(table_in, spans):
        layout = replace(shape.layout, first_line=line)
        yield sheet_from_table(table, layout, may_have_empty_columns=shape.is_lvm)
        line += len(table)


def _spans_of_lines(path: Path, start: int) -> list[range]:
    """The bytes of each batch."""
    spans, size = [], path.stat().st_size
    with path.open("rb") as file:
        while start < size:
            file.seek(start + _BATCH_BYTES)
            file.readline()
            spans.append(range(start, min(file.tell(), size)))
            start = spans[-1].stop
    return spans


def _ahead(read: Callable[[range], pl.DataFrame], spans: list[range]) -> Iterator[pl.DataFrame]:
    """Each in turn. The next are read meanwhile, so that no core waits for the scratch file."""
    if len(spans) < 2:
        yield from map(read, spans)
        return
    with ThreadPoolExecutor(_BATCHES_AHEAD) as pool:
        reading: deque[Future[pl.DataFrame]] = deque()
        for span in spans:
            reading.append(pool.submit(read, span))
            if len(reading) > _BATCHES_AHEAD:
                yield reading.popleft().result()
        yield from (future.result() for future in reading)


def _batch_table(content: bytes, shape: _Shape) -> pl.DataFrame:
    if shape.separator != BLANKS:
        with suppress(pl.exceptions.ComputeError):
            return _parsed(content, shape, shape.layout.plain_places())
    if not content.isascii():
        raise _NotPlain
    return _table(_evened(content.decode("ascii"), shape).encode(), shape)


def _joined(batches: Iterator[Sheet]) -> Sheet:
    first = next(batches, None)
    if first is None:
        raise _NotPlain
    columns = [GrowingColumn(column, len(first.columns)) for column in first.columns]
    rows, earlier = [], None
    for batch in chain([first], (one for one in batches if one.length)):
        earlier = _continuing(earlier, batch) if earlier else batch
        rows.append(batch.rows)
        for column, part in zip(columns, earlier.columns, strict=True):
            column.append(part)
    return replace(first, columns=[column.column() for column in columns], rows=_all_rows(rows))


def _continuing(earlier: Sheet, batch: Sheet) -> Sheet:
    """The batch, with its clocks running on from the earlier one's."""
    columns = []
    for before, column in zip(earlier.columns, batch.columns, strict=True):
        if (before.unit, before.is_clock) != (column.unit, column.is_clock):
            raise _NotPlain
        if column.is_clock:
            column = replace(column, values=running_on(before.values, column.values))
        columns.append(column)
    return replace(batch, columns=columns)


def _all_rows(parts: list[Any]) -> range | Indices:
    """The batches' rows end to end. They are a range unless there are empty rows among them."""
    are_ranges = all(isinstance(part, range) for part in parts)
    if are_ranges and all(one.stop == other.start for one, other in pairwise(parts)):
        return range(parts[0].start, parts[-1].stop)
    return joined(
        np.arange(part.start, part.stop) if isinstance(part, range) else part for part in parts
    )


def _check_width(path: Path, encoding: str) -> None:
    """Refuse too many columns from the start of a large file, before all of it is decoded."""
    if path.stat().st_size < _LARGE_BYTES:
        return
    with path.open("rb") as file:
        start = first_lines(path, 2 * _SAMPLE) or file.read(4 * _SAMPLE)
    try:
        _shape_of(_tidied(decoded(start, path.name, encoding))[:_SAMPLE], path.name)
    except OverLimit:
        raise
    except BenchError:
        return  # The whole text has the last word on anything else.


def _tidied(text: str) -> str:
    """With plain digits and blanks for wide and special ones, and a line feed ending each line."""
    text = normalize("NFKC", text)
    has_odd_endings = "\n" not in text[:_SAMPLE] or "\r\r" in text[:_SAMPLE]
    if has_odd_endings:
        text = re.sub(r"\r+\n?", "\n", text)
    return without_arrival_times(text)


def _shape_of(head: str, name: str) -> _Shape:
    lines = [line.rstrip("\r") for line in head.split("\n", SAMPLE_LINES)]
    last_is_cut = len(head) == _SAMPLE or len(lines) > SAMPLE_LINES
    if len(lines) > 1 and last_is_cut:
        lines.pop()
    lvm_headings = next((n for n, line in enumerate(lines) if line.startswith(lvm.HEADINGS)), 0)
    closing = closing_part([line for line in lines[lvm_headings:] if DIGIT.search(line)])
    separator = separator_of_numbers(closing, name)

    def split(line: str) -> list[str]:
        return cells_of(line, separator)

    layout = layout_of(lines, closing, split, name, lvm_headings)
    return _Shape(separator, layout, head.startswith(lvm.OPENING))


def _evened(text: str, shape: _Shape) -> str:
    """Only the data, with one separator between cells. Every row keeps its number."""
    if not shape.is_lvm and shape.separator != BLANKS:
        return text
    *above, body = text.split("\n", shape.layout.first_line)
    if shape.is_lvm:  # Each later segment repeats its header.
        body = lvm.without_headers(body)
    if shape.separator == BLANKS:
        body = re.sub(r"(?m)^ | (?=\r?$)", "", re.sub("  +", " ", body))
    return "\n" * len(above) + body


def _table(content: bytes, shape: _Shape) -> pl.DataFrame:
    try:
        return _parsed(content, shape, shape.layout.plain_places())
    except pl.exceptions.ComputeError:  # Something further down is no plain number.
        return _parsed(content, shape, [])


def _parsed(content: bytes, shape: _Shape, plain: list[int]) -> pl.DataFrame:
    """The layout's columns of numbers: those in `plain` as numbers, and the others as text."""
    layout = shape.layout
    table = pl.read_csv(
        content,
        has_header=False,
        separator=shape.separator,
        skip_lines=layout.first_line,
        schema={str(p): pl.Float64 if p in plain else pl.String for p in range(layout.width)},
        truncate_ragged_lines=True,
        missing_columns="insert",
        extra_columns="ignore",
        raise_if_empty=False,
        quote_char='"' if b'"' in content else None,  # It is quicker without.
    )
    return pl.DataFrame([table.to_series(place) for place in layout.places])
