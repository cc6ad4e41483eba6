"""The signal check on a live stream, and how long the motor has run unchanged."""

from acquisition.live.ring import RingBuffer
from acquisition.quality.check import SignalCheck, check_signal
from acquisition.quality.segments import SHORTEST_S
from acquisition.signals.measurement import Measurement

CHECKED_S = 2.0
"""Our choice: enough to find steady running, and little enough to show a change at once."""
_OVERLAP_S = 1.5
"""Of signal that is checked again, since a step shows only against what came before it."""


class Watcher:
    """For one thread. Each `update` covers all the signal since the last, so no step is missed."""

    def __init__(self, ring: RingBuffer) -> None:
        self._ring = ring
        self.check: SignalCheck | None = None
        """Of the last `CHECKED_S`; None while there is too little signal."""
        self.steady_from = 0
        """The sample at which the present state began."""
        self._seen = 0

    @property
    def steady_s(self) -> float:
        return max(0, self._seen - self.steady_from) / self._ring.header.rate_hz

    def update(self) -> None:
        ring, rate_hz = self._ring, self._ring.header.rate_hz
        end = ring.written
        if end == self._seen and self.steady_from >= ring.unbroken_from:
            return
        signal = ring.latest(max(CHECKED_S, (end - self._seen) / rate_hz + _OVERLAP_S), end)
        self._seen, self.steady_from = end, max(self.steady_from, ring.unbroken_from)
        if signal.seconds < SHORTEST_S:
            self.check = None
            return
        self.check = whole = check_signal(signal)
        if signal.seconds > CHECKED_S:
            self.check = check_signal(signal.between(signal.seconds - CHECKED_S, None))
        if self.check.blocking or not whole.steady or whole.steady[-1].end_s < signal.seconds:
            self.steady_from = end
        elif began_s := whole.steady[-1].start_s:
            self.steady_from = max(self.steady_from, end - signal.length + round(began_s * rate_hz))

    def steady_signal(self, seconds: float) -> Measurement | None:
        """The newest `seconds`, if all of it is from the present state."""
        return self._ring.latest(seconds, self._seen) if self.steady_s >= seconds else None
