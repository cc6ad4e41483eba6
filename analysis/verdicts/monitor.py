"""Rolling verdicts on a running motor, steadied so that one odd verdict changes nothing."""

from collections import deque
from dataclasses import dataclass
from itertools import islice

from acquisition.live.ring import RingBuffer
from acquisition.live.stream import Stream
from acquisition.live.watcher import CHECKED_S
from acquisition.signals.measurement import Measurement
from acquisition.workspace.folder import Workspace
from acquisition.workspace.records import NO_MOTOR, Motor
from analysis.verdicts.capture import Capture
from analysis.verdicts.start_capture import Phase, StartCapture
from analysis.verdicts.verdict import Verdict

VERDICTS_A_LENGTH = 4
"""In each analysis length. This and the numbers below are our choices."""
AGREEING = 3
"""Verdicts in a row that it takes to change the state."""
OVERDUE_LENGTHS, BLIND_LENGTHS = 0.75, 2.0
"""Analysis lengths without a verdict after which the state is in doubt, and the monitor blind.
A change of load costs one length."""
LENGTHS_BEFORE_ALARM, LENGTHS_AFTER_ALARM = 3.0, 0.5
"""Of the signal that is kept around an alarm."""
TIMELINE_POINTS = 2400
LOST_PHASE = "Lost phase"


@dataclass(frozen=True)
class Point:
    at_s: float
    state: str
    is_alarm: bool
    trouble: str = ""
    """Why this verdict vouches for nothing, if it does not."""


def _point(verdict: Verdict, at_s: float) -> Point:
    if "dead-phase" in verdict.problems:
        return Point(at_s, LOST_PHASE, is_alarm=True)
    if verdict.outcome == "fault":
        return Point(at_s, verdict.headline, is_alarm=True)
    trouble = ""
    if verdict.status == "cannot-assess":
        trouble = f"Monitor is blind. {' '.join(verdict.reasons[:1])}"
    elif verdict.status == "unfamiliar" and not verdict.is_practice_model:
        trouble = "Monitor does not know this signal. Look at the Diagnose page."
    elif verdict.outcome == "inconclusive":
        trouble = f"Monitor is partly blind. {verdict.headline}."
    return Point(at_s, verdict.headline, False, trouble)


def alarm_of(verdict: Verdict) -> str:
    """Empty if it is no cause for one."""
    point = _point(verdict, 0)
    return point.state if point.is_alarm else ""


class Monitor:
    """Diagnose each signal that `due` gives, and hand the verdict to `add`."""

    def __init__(
        self,
        stream: Stream,
        ring: RingBuffer,
        seconds: float,
        motor: Motor = NO_MOTOR,
        workspace: Workspace | None = None,
    ) -> None:
        """`motor` and `workspace` are for the starts that it catches."""
        self.stream, self.seconds = stream, seconds
        self.state = ""
        self.alarm = ""
        """The last alarming state. Only verdicts that can see the motor end it."""
        self.timeline: deque[Point] = deque(maxlen=TIMELINE_POINTS)
        self._ring, self._began = ring, ring.written
        self._capture: Capture | None = None
        self.starts = StartCapture(stream, motor, workspace=workspace)
        self._next_s = self._taken_s = 0.0
        self._alarm_s: float | None = None

    @property
    def now_s(self) -> float:
        return (self._ring.written - self._began) / self._ring.header.rate_hz

    @property
    def doubt(self) -> str:
        """Why the steadied state may no longer hold; empty while it does."""
        if self.state and self.now_s - self._taken_s > OVERDUE_LENGTHS * self.seconds:
            return "The motor's state has changed. Waiting for steady running."
        if self.state and self.timeline[-1].state != self.state:
            return f"The last verdict was '{self.timeline[-1].state}'. Three in a row confirm it."
        return ""

    @property
    def warning(self) -> str:
        """Why the monitor cannot vouch for the motor; empty while it can."""
        if self.starts.phase is Phase.LABOURING:
            return self.starts.advice
        if self.now_s - self._taken_s > BLIND_LENGTHS * max(self.seconds, CHECKED_S):
            return "Monitor is blind. The motor does not run steadily enough for a verdict."
        last = self._last()
        if len(last) == AGREEING and all(point.trouble for point in last):
            return last[-1].trouble
        return ""

    def due(self) -> Measurement | None:
        if self.now_s < self._next_s:
            return None
        self._capture = self._capture or Capture(self.stream, self.seconds)
        if signal := self._capture.poll():
            self._capture, self._taken_s = None, self.now_s
            # A bad signal comes in short pieces, so that a lost phase is not left waiting.
            self._next_s = self._taken_s + min(self.seconds / VERDICTS_A_LENGTH, signal.seconds)
        return signal

    def add(self, verdict: Verdict) -> bool:
        """True if the steadied state has changed."""
        point = _point(verdict, self._taken_s)
        self.timeline.append(point)
        last = self._last()
        if len(last) < AGREEING:
            return False
        is_agreed = all(one.state == point.state for one in last)
        # A fault whose name wavers is still a fault.
        is_lasting = all(one.is_alarm for one in last)
        is_new = is_lasting and not any(one.state == self.alarm for one in last)
        if not (is_agreed and point.state != self.state) and not is_new:
            return False
        self.state = point.state
        if point.is_alarm:
            self.alarm = point.state
            self._alarm_s = self.now_s if self._alarm_s is None else self._alarm_s
        elif not point.trouble:
            self.alarm = ""
        return True

    def around_alarm(self, *, ending: bool = False) -> Measurement | None:
        """Once for each alarm, when enough has followed it: from before the fault until now."""
        if self._alarm_s is None:
            return None
        since_s = self.now_s - self._alarm_s
        if not ending and since_s < LENGTHS_AFTER_ALARM * self.seconds:
            return None
        self._alarm_s = None
        return self._ring.recent(LENGTHS_BEFORE_ALARM * self.seconds + since_s)

    def _last(self) -> list[Point]:
        """The newest `AGREEING` points, or all there are, in order of time."""
        return list(islice(reversed(self.timeline), AGREEING))[::-1]
