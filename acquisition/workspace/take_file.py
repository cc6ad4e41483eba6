"""A recording as a self-describing TDMS file: appended to, never rewritten."""

import json
import os
from contextlib import closing
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

import numpy as np

from acquisition.errors import BenchError
from acquisition.signal import Digest, Overload, Signal
from acquisition.workspace.records import Recording, Tags, now

GROUP = "Currents"
_TAGS = [field.name for field in fields(Tags)]


class TakeWriter:
    """Each `append` is one TDMS segment, on the disk when it returns."""

    def __init__(self, path: Path, header: Signal, tags: Tags) -> None:
        from nptdms import TdmsWriter

        self._file = path.open("xb")
        self._writer = TdmsWriter(self._file)
        self._writer.open()
        self._tags, self._started = tags, now()
        self._row = describe(path.stem, header.cut(0, 0), tags, self._started)
        self._digest, self._length = Digest(header.rate_hz, len(header.channels)), 0
        self._written: dict[str, Any] = {}

    def append(self, part: Signal, *, whole: bool) -> None:
        """Add the samples of `part`, whose gaps count from the start of the take."""
        from nptdms import ChannelObject, GroupObject, RootObject

        # Channel properties come in the first segment; root properties whenever they change.
        timing = {
            "wf_increment": 1 / part.rate_hz,
            "wf_start_offset": 0.0,
            "unit_string": part.unit,
        }
        root = {tag: getattr(self._tags, tag) for tag in _TAGS} | {
            "motorbench_format": 1,
            "started": self._started,
            "rate_hz": float(part.rate_hz),
            "origin": part.origin,
            "device": part.device,
            "sensor_ratios": json.dumps(part.ratios),
            "full_scale": float(part.full_scale),
            "gaps": json.dumps(part.gaps),
            "overloads": json.dumps(part.overloads),
        }
        changed = {key: value for key, value in root.items() if self._written.get(key) != value}
        channels = [
            ChannelObject(GROUP, phase, np.ascontiguousarray(row), {} if self._written else timing)
            for phase, row in zip(part.phases, part.samples, strict=True)
        ]
        self._writer.write_segment([RootObject(changed), GroupObject(GROUP), *channels])
        if whole:  # After the samples, so that a cut file never claims to be whole.
            self._writer.write_segment([RootObject({"whole": True})])
        self._written = root
        self._file.flush()
        os.fsync(self._file.fileno())
        self._digest.add(part.samples)
        self._length += part.length

    def row(self) -> Recording:
        """The catalogue row for what has been appended."""
        return replace(self._row, samples=self._length, digest=self._digest.text())

    def close(self) -> None:
        self._file.close()


def write_take(path: Path, signal: Signal, tags: Tags) -> Recording:
    with closing(TakeWriter(path, signal, tags)) as writer:
        writer.append(signal, whole=True)
        return writer.row()


def read_take(path: Path) -> tuple[Signal, dict[str, Any]]:
    """The signal and the file's properties. A cut file gives what all its channels have."""
    from nptdms import TdmsFile, log

    log.log_manager.set_level("ERROR")
    try:
        with path.open("rb") as stream:
            file = TdmsFile.read(stream)
        root, channels = dict(file.properties), file[GROUP].channels()
        length = min(len(channel) for channel in channels)
        signal = Signal(
            np.stack([channel[:length] for channel in channels]).astype(np.float64, copy=False),
            float(root["rate_hz"]),
            tuple(channel.name for channel in channels),
            unit=channels[0].properties["unit_string"],
            origin=root["origin"],
            device=root["device"],
            ratios=tuple(json.loads(root["sensor_ratios"])),
            full_scale=float(root["full_scale"]),
            gaps=tuple(json.loads(root["gaps"])),
            overloads=tuple(Overload(*one) for one in json.loads(root["overloads"])),
        )
    except Exception as error:  # npTDMS raises many kinds for a damaged file.
        raise BenchError(
            f"The recording {path.name} is missing or damaged ({error}). "
            "Restore it from a backup, or exclude it from the dataset."
        ) from error
    return signal.cut(0, length), root


def tags_in(properties: dict[str, Any]) -> Tags:
    return Tags(**{tag: properties[tag] for tag in _TAGS if tag in properties})


def describe(
    recording_id: str, signal: Signal, tags: Tags, started: str = "", interrupted: bool = False
) -> Recording:
    """The catalogue row for a take."""
    return Recording(
        **{tag: getattr(tags, tag) for tag in _TAGS},
        id=recording_id,
        started=started or now(),
        rate_hz=signal.rate_hz,
        samples=signal.length,
        phases=len(signal.channels),
        unit=signal.unit,
        origin=signal.origin,
        digest=signal.digest(),
        interrupted=interrupted,
    )
