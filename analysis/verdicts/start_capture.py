"""Catching starts in a live stream: from before the switching on until the motor has run a while.

The signal check says where current flows and what a start is. The times here are our choices.
"""

from contextlib import suppress
from enum import Enum

import numpy as np

from acquisition.live.ring import RingBuffer
from acquisition.live.stream import Stream
from acquisition.live.trigger import OFF_S, Spell, first_hz, is_motor_current, last_spell
from acquisition.quality.check import SignalCheck, check_signal
from acquisition.quality.inrush import LONGEST_START_S, Inrush
from acquisition.quality.segments import SHORTEST_S, Segment
from acquisition.signals.measurement import Measurement
from acquisition.system.errors import BenchError
from acquisition.workspace.folder import Workspace
from acquisition.workspace.records import NO_MOTOR, Motor, Occasion
from acquisition.workspace.unfinished import UnfinishedTake
from analysis.physics.rules.start import failed_start, stands_still
from analysis.physics.starts import SeenStart
from analysis.verdicts.history import Case, evidence_tags, keep_signal
from analysis.verdicts.judging import Judge

A_START = "A start"
BEFORE_S = 1.0
RUNNING_S, LONGEST_RUNNING_S = 10.0, 45.0
"""Kept after the run-up. An idle motor is up to speed in star long before the timer changes to
delta, and nothing shows that this is still to come. The longest still fits the buffer."""
SURE_STALL_S = 3.0
"""A slow run-up begins with a current that is nearly level, so no stall ends a capture sooner."""
_DRIVE_RISE = 1.2
"""A drive's steady frequency over its first one, at the least."""
_LOOK_EVERY_S, _LOOK_BACK_S = 0.3, 2.0


class Phase(Enum):
    ARMED = "Armed", "Switch the motor on."
    ALREADY_RUNNING = "The motor is already running", "Switch it off, let it stop, and switch on."
    RUNNING_UP = "Capturing the start", "Leave the motor on."
    LABOURING = "Not up to speed", "The motor is slow to start. Switch off if it does not turn."
    UP_TO_SPEED = "Up to speed", "Leave it running."

    def __init__(self, headline: str, advice: str) -> None:
        self.headline, self.advice = headline, advice


class StartCapture:
    """For one thread, which polls it. It gives each start once, however seldom it is polled."""

    def __init__(
        self,
        stream: Stream,
        motor: Motor = NO_MOTOR,
        running_s: float = RUNNING_S,
        since_s: float | None = None,
        workspace: Workspace | None = None,
    ) -> None:
        """It is armed from `since_s` of the stream, or from now.

        If the program dies during a start, `workspace` recovers what there was of it.
        """
        self.stream, self.motor, self._running_s = stream, motor, running_s
        self.phase = Phase.ARMED
        self._left_s = running_s
        """Of the running that follows the run-up."""
        self._seen_s = self.now_s if since_s is None else since_s
        self._earliest_s = max(0.0, self._seen_s - BEFORE_S)
        """What lies before is over, or belongs to the last start."""
        self._from_s: float | None = None
        """Where the signal of the start under way begins."""
        self._has_replayed = False
        self._workspace = workspace
        self._unfinished: UnfinishedTake | None = None
        self._unfinished_from_s = 0.0

    @property
    def now_s(self) -> float:
        """Since the stream began."""
        ring = self.stream.view or self.stream.ring
        return ring.written_s if ring else 0.0

    @property
    def is_triggered(self) -> bool:
        return self._from_s is not None

    @property
    def headline(self) -> str:
        return self.phase.headline

    @property
    def advice(self) -> str:
        if self.phase is Phase.UP_TO_SPEED:
            return f"Leave it running for {np.ceil(self._left_s):.0f} s more."
        return self.phase.advice

    def poll(self) -> Measurement | None:
        """A start that is over. A replayed file that holds one is given whole, and only once."""
        if replayed := self.stream.source.replayed:
            is_new, self._has_replayed = not self._has_replayed, True
            return replayed if is_new and check_signal(replayed).starts else None
        if self.now_s - self._seen_s < _LOOK_EVERY_S:
            return None
        signal = self._look(is_last=False)
        if self._from_s is None:
            self._drop_unfinished()
        elif self.stream.ring:
            self._save_unfinished(self.stream.ring, self._from_s)
        return signal

    def awaited(self) -> Measurement | None:
        """As `poll`, but raises where no start can come. One that is cut short is still given."""
        is_lost = not self.stream.running
        if signal := self.poll():
            return signal
        if self.stream.source.replayed:
            raise BenchError(f"{self.stream.source.title} holds no start. Choose another file.")
        if not is_lost:
            return None
        if signal := self.finish():
            return signal
        raise self.stream.why_ended()

    def finish(self) -> Measurement | None:
        """The start under way, as far as it has come."""
        signal = None if self.stream.source.replayed else self._look(is_last=True)
        self._drop_unfinished()
        return signal

    def _save_unfinished(self, ring: RingBuffer, from_s: float) -> None:
        if self._workspace is None:
            return
        if from_s > self._unfinished_from_s + BEFORE_S:  # It is another start by now.
            self._drop_unfinished()
        try:
            if self._unfinished is None:
                tags = evidence_tags(Occasion(self.motor.name), A_START)
                header = ring.between(from_s, from_s)
                self._unfinished = UnfinishedTake(self._workspace, header, tags)
                self._unfinished_from_s = from_s
            self._unfinished.grow_to(ring.between(self._unfinished_from_s, ring.written_s))
        except BenchError:  # The start is still in memory, and storing it will name the cause.
            self._drop_unfinished()
            self._workspace = None

    def _drop_unfinished(self) -> None:
        if self._unfinished:
            self._unfinished.drop()
        self._unfinished = None

    def _look(self, *, is_last: bool) -> Measurement | None:
        ring, view = self.stream.ring, self.stream.view or self.stream.ring
        if ring is None or view is None:
            return None
        now_s, seen_s = self.now_s, self._seen_s
        from_s = self._from_s
        if from_s is None:
            from_s = max(self._earliest_s, seen_s - _LOOK_BACK_S)
        signal = view.between(from_s, now_s)
        from_s, self._seen_s = now_s - signal.seconds, now_s
        if signal.seconds < SHORTEST_S:
            return None
        check = check_signal(signal)
        inrush = next((one for one in check.starts if self._is_ours(signal, one)), None)
        spell = None if inrush else last_spell(signal.currents())
        if inrush:
            on_s, end_s = inrush.on_s, self._end_s(signal, check, inrush)
        elif spell and self._may_be_a_start(signal, check, spell):
            self.phase = Phase.RUNNING_UP
            on_s, end_s = spell.on_s, self._gentle_end_s(signal, check, spell)
        else:
            is_running = bool(check.segments) and check.segments[-1].kind != "stopped"
            self._from_s, self.phase = None, Phase.ALREADY_RUNNING if is_running else Phase.ARMED
            return None
        self._from_s = begin_s = from_s + _lead_in_s(check, on_s)
        if end_s is None and not is_last:
            return None
        end_s = from_s + (end_s or signal.seconds)
        self._from_s, self.phase = None, Phase.ARMED
        self._seen_s = self._earliest_s = end_s - OFF_S
        return ring.between(begin_s, end_s)

    def _is_ours(self, signal: Measurement, inrush: Inrush) -> bool:
        """Whether it is this motor's from its beginning, and not pick-up of another's."""
        part = signal.currents().between(inrush.on_s, inrush.end_s)
        return inrush.is_whole and is_motor_current(part, self.motor.rated_amps)

    def _may_be_a_start(self, signal: Measurement, check: SignalCheck, spell: Spell) -> bool:
        """A soft or drive start shows as one only when it is over, so new current is followed.

        If it ends first, it counts unless it was a mere burst, or level throughout as hum is.
        """
        part = signal.currents().between(spell.on_s, spell.off_s)
        if part.seconds > LONGEST_START_S or not is_motor_current(part, self.motor.rated_amps):
            return False
        changing = [one for one in check.segments if one.kind in ("start", "ramp")]
        return spell.off_s is None or any(one.seconds > SHORTEST_S for one in changing)

    def _gentle_end_s(self, signal: Measurement, check: SignalCheck, spell: Spell) -> float | None:
        """As `_end_s`, where there is no inrush: a soft starter's trip, or a drive's brief ramp."""
        if spell.off_s is not None:
            return signal.seconds
        began_hz = first_hz(signal.currents().between(spell.on_s, None))
        for steady in check.steady:
            has_risen = (steady.supply_hz or 0) > _DRIVE_RISE * began_hz
            if has_risen and steady.seconds >= self._running_s:
                return steady.start_s + self._running_s
        return None

    def _end_s(self, signal: Measurement, check: SignalCheck, inrush: Inrush) -> float | None:
        """Where the take ends in `signal`; None while it goes on, with `phase` saying why."""
        ends_s = [one.start_s + OFF_S for one in _stops(check) if one.start_s > inrush.on_s]
        if inrush.ending == "running":
            ends_s.append(inrush.end_s + self._running_s)
            self.phase, self._left_s = Phase.UP_TO_SPEED, ends_s[-1] - signal.seconds
        elif not ends_s:
            seen = SeenStart(signal, inrush, self.motor)
            is_unfinished = inrush.ending == "unseen"
            is_failing = is_unfinished and failed_start(seen).outcome != "not-checked"
            self.phase = Phase.LABOURING if is_failing else Phase.RUNNING_UP
            is_too_long = signal.seconds - inrush.on_s > LONGEST_START_S
            if is_too_long or (
                is_failing and inrush.seconds >= SURE_STALL_S and stands_still(seen)
            ):
                return signal.seconds
        return min((end_s for end_s in ends_s if end_s <= signal.seconds), default=None)


def judge_start(judge: Judge, signal: Measurement, occasion: Occasion) -> Case:
    """A start cannot be had again, so its signal is kept before it is judged."""
    with suppress(BenchError):  # The verdict then says that it was not saved.
        keep_signal(judge.workspace, signal, occasion, A_START)
    try:
        return judge.signal_and_keep(signal, occasion)
    except BenchError as error:
        keep_signal(judge.workspace, signal, occasion, A_START)  # Raises if it is not kept.
        raise BenchError(*error.parts, " The start's signal is kept.") from error


def _stops(check: SignalCheck) -> list[Segment]:
    return [one for one in check.segments if one.kind == "stopped" and one.seconds >= OFF_S]


def _lead_in_s(check: SignalCheck, on_s: float) -> float:
    """Where a take begins: `BEFORE_S` earlier, but with nothing of the run before."""
    stopped_s = [one.start_s for one in _stops(check) if one.start_s < on_s]
    return max(0.0, on_s - BEFORE_S, *stopped_s)
