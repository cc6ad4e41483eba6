"""What training must know about a take's samples before it decides how to use the take."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from pydantic import BaseModel

from acquisition.quality.check import SignalCheck, check_signal
from acquisition.quality.segments import SHORTEST_S
from acquisition.signals.levels import AT_ONCE, alternating_rms
from acquisition.signals.measurement import Currents, Measurement
from acquisition.signals.spooling import walk
from acquisition.workspace.folder import Workspace
from acquisition.workspace.records import Recording
from analysis.learning import cache
from analysis.learning.overlap import REPEATED, WINDOW, Anchors, anchors_of
from analysis.methods.phases import rotation_of

SURVEY_VERSION = 5
"""Raise it when the signal check or the anchors change: cached surveys lapse."""


class Facts(BaseModel):
    problem: str
    """Why no model can use it, whatever length one asks for. Empty if one can."""
    samples: int
    unbroken_s: float
    """Its longest piece without a gap."""
    rotation: str | None
    ratios: tuple[float, ...]
    level: float
    """See `level_of`."""
    supply_hz: float
    """Of its most telling steady part. 0 if it has none."""


@dataclass(frozen=True)
class Survey:
    facts: Facts
    anchors: Anchors


class Take:
    """A recording that is loaded and checked only when that is needed, and then once."""

    def __init__(self, workspace: Workspace, recording: Recording) -> None:
        self.workspace, self.recording = workspace, recording
        self.check: SignalCheck | None = None
        """Only there if the survey was not in the cache."""
        self._survey: Survey | None = None

    @cached_property
    def measurement(self) -> Measurement:
        return self.workspace.load(self.recording)

    def signal(self) -> Currents:
        return self.measurement.currents()

    def cached_survey(self) -> Survey | None:
        content = cache.read(self._entry)
        return _parsed(content) if content else None

    def survey(self) -> Survey:
        self._survey = self._survey or self.cached_survey() or self._new_survey()
        return self._survey

    @cached_property
    def _entry(self) -> cache.Entry:
        return cache.entry_for(self.workspace, self.recording, str(SURVEY_VERSION), ".survey")

    def _new_survey(self) -> Survey:
        signal = self.signal()
        unbroken_s = signal.longest_piece().seconds
        self.check = check_signal(signal, min(SHORTEST_S, unbroken_s))
        problem = _problem(self.check)
        telling = self.check.most_telling
        facts = Facts(
            problem=problem,
            samples=signal.length,
            unbroken_s=unbroken_s,
            rotation=rotation_of(signal, self.check),
            ratios=ratios_of(signal),
            level=0.0 if problem else level_of(signal, self.check),
            supply_hz=(telling.supply_hz or 0.0) if telling else 0.0,
        )
        survey = Survey(facts, _anchors_by_piece(signal))
        cache.write(self._entry, _stored(survey))
        return survey


def ratios_of(signal: Currents) -> tuple[float, ...]:
    """The sensors' ratios, whatever their polarity. Empty if none has been applied."""
    ratios = tuple(abs(ratio) for ratio in signal.ratios)
    return ratios if set(ratios) - {1.0} else ()


def level_of(signal: Currents, check: SignalCheck) -> float:
    """The phases' mean RMS while the motor runs steadily, in the signal's unit, less any offset."""
    if steady := check.longest:
        signal = signal.between(steady.start_s, steady.end_s)
    return float(alternating_rms(signal.samples).mean())


def _anchors_by_piece(signal: Currents) -> Anchors:
    if signal.length <= AT_ONCE:
        return anchors_of(signal)
    piece_hashes, piece_places = [], []
    for span in walk(signal.samples):
        own = anchors_of(signal.cut(span.start, span.stop + WINDOW - 1))
        piece_hashes.append(own.hashes)
        piece_places.append(own.places + span.start)
    hashes = np.concatenate(piece_hashes)
    kinds, counts = np.unique(hashes, return_counts=True)
    hashes[np.isin(hashes, kinds[counts > 1])] = REPEATED
    return Anchors(hashes, np.concatenate(piece_places), signal.length)


def _problem(check: SignalCheck) -> str:
    if check.blocking:
        return check.blocking[0].message
    if check.most_telling is None and check.starts:
        return "It holds only a start, and a model learns from steady running."
    if check.most_telling is None:
        return "The motor never runs steadily in it."
    return ""


def _stored(survey: Survey) -> bytes:
    """A line of JSON, then the anchors."""
    anchors = np.array([survey.anchors.hashes, survey.anchors.places], dtype="<i8")
    return survey.facts.model_dump_json().encode() + b"\n" + anchors.tobytes()


def _parsed(content: bytes) -> Survey:
    line, _, anchors = content.partition(b"\n")
    facts = Facts.model_validate_json(line)
    hashes, places = np.frombuffer(anchors, dtype="<i8").reshape(2, -1)
    return Survey(facts, Anchors(hashes, places, facts.samples))
