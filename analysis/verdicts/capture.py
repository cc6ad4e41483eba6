"""Getting the signal for a diagnosis from a live stream."""

import time

from acquisition.live.stream import BUFFER_S, Stream
from acquisition.live.watcher import CHECKED_S
from acquisition.signals.measurement import Measurement
from acquisition.sources.base import BLOCK_S, Source
from acquisition.system.jobs.progress import SILENT, Progress
from analysis.learning.cards import Card

DEFAULT_S = 30.0
PATIENCE = 4
"""After this many analysis lengths without steady running, what there is gets judged."""
LEAST_LENGTH_S = 5.0
"""A shorter length is waited for as if it were this. Our choice: a motor needs time to settle."""
SHORTEST_S, LONGEST_S = 1.0, 0.9 * BUFFER_S
"""Of an analysis. Our choice: the longest leaves the buffer room for a late poll."""


def analysis_seconds(card: Card | None) -> float:
    """As long as the model's training takes were."""
    return min(max(card.seconds, SHORTEST_S), LONGEST_S) if card else DEFAULT_S


class Capture:
    """Poll it until it has the signal. What is in the buffer counts, back to the last change."""

    def __init__(self, stream: Stream, seconds: float) -> None:
        self.stream, self.seconds = stream, seconds
        self.remaining_s = seconds
        self._asked_at = stream.ring.written if stream.ring else 0

    def poll(self) -> Measurement | None:
        stream, replayed = self.stream, self.stream.source.replayed
        if not stream.running:
            raise stream.why_ended()
        if replayed and replayed.seconds < 2 * self.seconds:
            return replayed
        if not stream.ring or not (watcher := stream.watch()):
            return None
        self.remaining_s = max(0.0, self.seconds - watcher.steady_s)
        if watcher.check and any(one.code != "unsteady" for one in watcher.check.blocking):
            return stream.ring.latest(CHECKED_S)  # Waiting would not mend it; the verdict says why.
        waiting_from = max(self._asked_at, stream.ring.forgotten_at)
        waited_s = (stream.ring.written - waiting_from) / stream.ring.header.rate_hz
        if self.remaining_s and waited_s > PATIENCE * max(self.seconds, LEAST_LENGTH_S):
            return stream.ring.latest(self.seconds)
        return watcher.steady_signal(self.seconds)


def capture_from(source: Source, seconds: float, progress: Progress = SILENT) -> Measurement:
    with Stream(source) as stream:
        stream.wait_until_open()
        capture = Capture(stream, seconds)
        while (signal := capture.poll()) is None:
            progress(1 - capture.remaining_s / seconds, "Measuring")
            time.sleep(BLOCK_S)
        return signal
