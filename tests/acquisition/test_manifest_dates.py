"""A manifest's `started` is stored as any take's start is, however it was spelled."""

from datetime import datetime

import pytest

from acquisition.system.errors import BenchError
from acquisition.transfer.manifest import manifest_rows


def started(folder, *cells):
    lines = ["file;label;started", *(f"a.csv;healthy;{cell}" for cell in cells)]
    (folder / "manifest.csv").write_text("\n".join(lines), "utf-8")
    return [row.cells["started"] for row in manifest_rows(folder / "manifest.csv")]


def stored(moment):
    return datetime.fromisoformat(moment).astimezone().isoformat(timespec="seconds")


@pytest.mark.parametrize(
    ("cell", "moment"),
    [
        ("2026-03-04 14:30", "2026-03-04T14:30"),
        ("2026-03-04T14:30:05.250Z", "2026-03-04T14:30:05Z"),
        ("2026/3/4 9:05", "2026-03-04T09:05"),
        ("20260304", "2026-03-04"),
        ("2026年3月4日 14:30", "2026-03-04T14:30"),
        ("4.3.26 14:30 Uhr", "2026-03-04T14:30"),
        ("25/03/2026 14:30:05 +01:00", "2026-03-25T14:30:05+01:00"),
        ("3/25/2026 2:30 PM", "2026-03-25T14:30"),
        ("March 4th, 2026, 12 a.m.", "2026-03-04"),
        ("04-Mar-2026 14:30:05 UTC", "2026-03-04T14:30:05Z"),
        ("mardi 3 février 2026", "2026-02-03"),
        ("03/03/2026", "2026-03-03"),
    ],
)
def test_a_date_as_people_spell_it_sorts_like_any_other(tmp_path, cell, moment):
    assert started(tmp_path, cell) == [stored(moment)]


def test_an_exports_start_is_kept_with_its_zone(tmp_path):
    assert started(tmp_path, "2026-03-04T14:30:05+09:00") == ["2026-03-04T14:30:05+09:00"]


def test_one_date_tells_for_all_whether_the_day_comes_first(tmp_path):
    assert started(tmp_path, "03/04/2026", "13/04/2026")[0] == stored("2026-04-03")
    assert started(tmp_path, "03/04/2026", "04/13/2026")[0] == stored("2026-03-04")


@pytest.mark.parametrize("others", [[], ["13/04/2026", "04/13/2026"]])
def test_a_date_that_reads_two_ways_is_refused_by_its_row(tmp_path, others):
    with pytest.raises(BenchError, match=r"row 2: '03/04/2026' may have the day or the month"):
        started(tmp_path, "03/04/2026", *others)


@pytest.mark.parametrize("cell", ["yes", "14:30", "31.02.2026", "4 March", "46085", "25.03.202"])
def test_what_is_no_date_is_refused(tmp_path, cell):
    with pytest.raises(BenchError, match=r"row 2: .* is no date"):
        started(tmp_path, cell)
