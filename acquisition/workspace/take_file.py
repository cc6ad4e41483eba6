"""A recording as a self-describing TDMS file: appended to, never rewritten."""

import json
import os
import zlib
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import fields, replace
from datetime import UTC, datetime
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from acquisition.signals.arrays import Floats
from acquisition.signals.channels import Channel, Role
from acquisition.signals.measurement import Digest, Measurement, Overload
from acquisition.signals.provenance import Provenance
from acquisition.signals.spooling import NoScratchSpace, filled, is_long, walk
from acquisition.system.errors import BenchError
from acquisition.workspace.names import storable
from acquisition.workspace.records import Recording, Tags, now
from acquisition.workspace.tdms_values import TdmsStream

GROUPS: dict[Role, str] = {"current": "Currents", "voltage": "Voltages", "speed": "Speed"}
Stored = list[tuple[Role, Any]]
_NO_PHASE = "Shaft"
_TAGS = [field.name for field in fields(Tags)]
_REMEDY = "Import its original again, merge a backup, or exclude it from the dataset."


class NoSamples(BenchError):
    """A take that was cut off before its first samples were on the disk."""


class OpenedTake(NamedTuple):
    root: dict[str, Any]
    """The file's properties."""
    stored: Stored
    """Its channels, with their roles."""
    stream: TdmsStream


class TakeWriter:
    """Each `append` is one TDMS segment."""

    def __init__(self, path: Path, header: Measurement, tags: Tags) -> None:
        from nptdms import TdmsWriter

        self._file = path.open("xb")
        self._writer = TdmsWriter(self._file)
        self._writer.open()
        self._tags, self._started = tags, now()
        self._row = describe(path.stem, header.header(), tags, self._started)
        self._digest, self._length = Digest(header.rate_hz, len(header.channels)), 0
        self._header = ""
        self._written: dict[str, Any] = {}

    def append(self, part: Measurement, *, whole: bool) -> None:
        """Add the samples of `part`, whose gaps count from the start of the take.

        All that has been added is on the disk when this returns.
        """
        self.write(part, whole=whole, sync=True)
        self._digest.add(part.samples)

    def write(self, part: Measurement, *, whole: bool, sync: bool) -> None:
        """As `append`, for a caller that works out the row's digest by itself."""
        from nptdms import ChannelObject, GroupObject, RootObject

        # Channel properties come in the first segment; root properties whenever they change.
        currents, provenance = part.currents(), part.provenance
        root = {tag: storable(getattr(self._tags, tag)) for tag in _TAGS} | {
            "motorbench_format": 2,
            "started": self._started,
            "rate_hz": float(part.rate_hz),
            "origin": provenance.origin,
            "device": storable(provenance.device),
            "stream": provenance.stream,
            "first_sample": int(provenance.first_sample),
            "sensor_ratios": json.dumps(currents.ratios),
            "full_scale": float(currents.full_scale),
            "gaps": json.dumps(part.gaps),
            "overloads": json.dumps(part.overloads),
        }
        changed = {key: value for key, value in root.items() if self._written.get(key) != value}
        groups = [GroupObject(GROUPS[role]) for role in GROUPS if part.rows_of(role)]
        channels = [
            ChannelObject(
                GROUPS[channel.role],
                channel.phase or _NO_PHASE,
                np.ascontiguousarray(row),
                {} if self._written else _properties(channel, part, self._started),
            )
            for channel, row in zip(part.channels, part.samples, strict=True)
        ]
        self._writer.write_segment([RootObject(changed), *groups, *channels])
        if whole:  # After the samples, so that a cut file never claims to be whole.
            self._writer.write_segment([RootObject({"whole": True})])
        self._written = root
        if sync:
            self._file.flush()
            os.fsync(self._file.fileno())
        self._length += part.length
        self._header = header_checksum(part, self._length)

    def row(self) -> Recording:
        """The catalogue row for what has been appended."""
        return replace(
            self._row, samples=self._length, digest=self._digest.text(), header=self._header
        )

    def close(self) -> None:
        self._file.close()


def write_take(path: Path, signal: Measurement, tags: Tags, *, sync: bool = True) -> Recording:
    """Without `sync`, the caller must wait for the disk before it relies on the file."""
    with closing(TakeWriter(path, signal, tags)) as writer, ThreadPoolExecutor(1) as meanwhile:
        digest = meanwhile.submit(signal.digest)  # It takes as long as the writing.
        for span in walk(signal.samples) if signal.length else [slice(0, 0)]:
            is_last = span.stop == signal.length
            piece = replace(signal, samples=signal.samples[:, span])
            writer.write(piece, whole=is_last, sync=sync and is_last)
        return replace(writer.row(), digest=digest.result())


@contextmanager
def opened_take(path: Path, *, at_once: bool = False) -> Iterator[OpenedTake]:
    """Damage raises `BenchError`."""
    from nptdms import TdmsFile, log

    log.log_manager.set_level("ERROR")
    try:
        with TdmsStream(path) as stream:
            file = TdmsFile.read(stream) if at_once else TdmsFile.open(stream)
            stored = [
                (role, one)
                for role, group in GROUPS.items()
                if group in file
                for one in file[group].channels()
            ]
            yield OpenedTake(dict(file.properties), stored, stream)
    except NoScratchSpace:
        raise
    except Exception as error:  # npTDMS raises many kinds for a damaged file.
        raise BenchError(
            f"The recording {path.name} is missing or damaged ({error}). {_REMEDY}"
        ) from error


def read_take(path: Path) -> tuple[Measurement, dict[str, Any]]:
    """The signal and the file's properties. A cut file gives what all its channels have."""
    is_short = not (path.is_file() and is_long(path.stat().st_size))
    with opened_take(path, at_once=is_short) as (root, stored, stream):
        length = min(len(one) for _, one in stored)
        rows: list[Iterable[Floats]]
        if is_short:
            rows = [[one[:length]] for _, one in stored]
        else:
            rows = [stream.values_of(one, length) for _, one in stored]
        samples = filled(chain.from_iterable(rows), len(stored), length)
        signal = described(root, stored, samples)
    return signal.cut(0, length), root


def described(root: dict[str, Any], stored: Stored, samples: Floats) -> Measurement:
    return Measurement(
        samples,
        float(root["rate_hz"]),
        tuple(_channel(role, one, row, root) for row, (role, one) in enumerate(stored)),
        replace(
            Provenance.of_origin(root["origin"]),
            device=root["device"],
            stream=root.get("stream", ""),
            first_sample=int(root.get("first_sample", 0)),
        ),
        gaps=tuple(json.loads(root["gaps"])),
        overloads=tuple(Overload(*one) for one in json.loads(root["overloads"])),
    )


def _properties(channel: Channel, first: Measurement, started: str) -> dict[str, Any]:
    """NI's tools take the time axis from those named wf_. They count the `first` segment."""
    start_utc = datetime.fromisoformat(started).astimezone(UTC).replace(tzinfo=None)
    return {
        "wf_samples": max(1, first.length),
        "wf_start_time": np.datetime64(start_utc, "us"),
        "wf_xname": "Time",
        "wf_xunit_string": "s",
        "wf_increment": 1 / first.rate_hz,
        "wf_start_offset": 0.0,
        "unit_string": channel.unit,
        "description": storable(channel.name),
        "sensor_ratio": float(channel.ratio),
        "full_scale": float(channel.full_scale),
    }


def _channel(role: Role, stored: Any, row: int, root: dict[str, Any]) -> Channel:
    """A take of format 1 has the ratios and the full scale only among the file's properties."""
    ratios = dict(enumerate(json.loads(root["sensor_ratios"])))
    return Channel(
        role,
        "" if stored.name == _NO_PHASE else stored.name,
        stored.properties["unit_string"],
        float(stored.properties.get("sensor_ratio", ratios.get(row, 0.0))),
        float(stored.properties.get("full_scale", root["full_scale"])),
        stored.properties.get("description", ""),
    )


def tags_in(properties: dict[str, Any]) -> Tags:
    return Tags(**{tag: properties[tag] for tag in _TAGS if tag in properties})


def describe(
    recording_id: str, signal: Measurement, tags: Tags, started: str = "", interrupted: bool = False
) -> Recording:
    """The catalogue row for a take."""
    currents = signal.currents()
    return Recording(
        **{tag: getattr(tags, tag) for tag in _TAGS},
        id=recording_id,
        started=started or now(),
        rate_hz=signal.rate_hz,
        samples=signal.length,
        phases=len(currents.phases),
        phase_letters="".join(currents.phases),
        unit=currents.unit,
        origin=signal.provenance.origin,
        stream=signal.provenance.stream,
        first_sample=signal.provenance.first_sample,
        digest=signal.digest(),
        interrupted=interrupted,
        header=header_checksum(signal, signal.length),
    )


def header_checksum(signal: Measurement, length: int) -> str:
    """Of all besides the samples that can change a verdict, for a take of that many samples."""
    facts = [
        float(signal.rate_hz),
        signal.provenance.origin,
        [
            [one.role, one.phase, one.unit, float(one.ratio), float(one.full_scale)]
            for one in signal.channels
        ],
        [int(gap) for gap in signal.gaps if 0 < gap < length],
        [
            [int(row), int(start), int(min(end, length))]
            for row, start, end in signal.overloads
            if start < length
        ],
    ]
    return f"{zlib.crc32(json.dumps(facts).encode()):08x}"


def require_file(take: Recording, path: Path) -> None:
    if not path.exists():
        raise BenchError(
            f"The recording {take.title}, labelled '{take.label}', is missing: there is no file "
            f"recordings/{path.name}. {_REMEDY}"
        )


def changed(take: Recording, path: Path) -> BenchError:
    return BenchError(
        f"The recording {take.title} (recordings/{path.name}) has changed on disk since it "
        f"was made. {_REMEDY}"
    )


def whole_take(take: Recording, path: Path) -> Measurement:
    """The signal that the row describes, or an error that names the file."""
    require_file(take, path)
    signal = read_take(path)[0].cut(0, take.samples)
    currents = signal.currents()
    is_same = signal.digest() == take.digest and signal.rate_hz == take.rate_hz
    if take.header and not take.interrupted:
        is_same &= header_checksum(signal, take.samples) == take.header
    else:
        stated = (currents.unit, "".join(currents.phases), signal.provenance.origin)
        is_same &= stated == (take.unit, take.phase_letters, take.origin)
    if not is_same:
        raise changed(take, path)
    return signal


def described_by_itself(path: Path) -> Recording:
    """The row for a take that the catalogue lacks."""
    signal, root = read_take(path)
    if not signal.length:
        raise NoSamples(f"The recording {path.name} holds no samples.")
    row = describe(path.stem, signal, tags_in(root), root.get("started", ""), not root.get("whole"))
    return replace(row, size=path.stat().st_size) if row.interrupted else row


def continuation(take: Recording, path: Path) -> dict[str, Any]:
    """The row's new values, if that file begins with the take's samples; else none."""
    try:
        whole_take(take, path)
        row = described_by_itself(path)
    except BenchError:
        return {}
    return {
        name: getattr(row, name) for name in ("samples", "digest", "header", "size", "interrupted")
    }
