"""Bringing files into a workspace: all of them, or none."""

import csv
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from acquisition.errors import BenchError
from acquisition.files.reading import ReadOptions, read_signal, split_channels
from acquisition.progress import SILENT, Progress
from acquisition.workspace.folder import Workspace
from acquisition.workspace.records import Recording, Tags


@dataclass(frozen=True)
class Imported:
    added: list[Recording]
    duplicates: list[str]


def import_files(
    folder: Path,
    paths: Sequence[Path],
    tags: Tags,
    options: ReadOptions,
    progress: Progress = SILENT,
) -> Imported:
    items = [item for path in paths for item in _items(path, tags, options)]
    for path, own_tags, own_options in progress.each(items, len(items), "Checking"):
        read_signal(path, own_options)
        if not own_tags.label:
            raise BenchError(f"{path.name} has no label. Give one with --label.")
    workspace = Workspace(folder, create=True)
    added = [
        workspace.add(read_signal(path, own_options), replace(own_tags, name=path.name))
        for path, own_tags, own_options in items
    ]
    return Imported(added, [])


def _items(
    path: Path, tags: Tags, options: ReadOptions
) -> Iterator[tuple[Path, Tags, ReadOptions]]:
    if path.is_dir():
        for file in sorted(file for file in path.rglob("*") if file.suffix in (".csv", ".txt")):
            label = file.parent.name if file.parent != path else ""
            yield file, replace(tags, label=tags.label or label), options
    elif path.name.lower() == "manifest.csv" and path.is_file():
        with path.open(encoding="utf-8-sig", newline="") as manifest:
            for row in csv.DictReader(manifest):
                given: dict[str, Any] = {
                    key: row[key]
                    for key in ("label", "run", "batch", "load", "motor")
                    if row.get(key)
                }
                rate_hz = float(row["rate_hz"]) if row.get("rate_hz") else options.rate_hz
                channels = split_channels(row.get("channels")) or options.channels
                yield (
                    path.parent / row["file"],
                    replace(tags, **given),
                    ReadOptions(rate_hz, channels),
                )
    else:
        yield path, tags, options
