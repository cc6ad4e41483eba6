"""Getting the signal for a diagnosis from a live stream."""

import time

from acquisition.errors import BenchError
from acquisition.progress import SILENT, Progress
from acquisition.signal import Signal
from acquisition.sources.base import BLOCK_S, Source
from acquisition.stream import BUFFER_S, Stream
from analysis.learning.models import Card

DEFAULT_S = 30.0
SHORTEST_S = 1.0


def analysis_seconds(card: Card | None) -> float:
    """As long as the model's training takes were."""
    return min(max(card.seconds, SHORTEST_S), BUFFER_S) if card else DEFAULT_S


class Capture:
    """Poll it until it has the signal. What is already in the buffer counts."""

    def __init__(self, stream: Stream, seconds: float) -> None:
        self.stream, self.seconds = stream, seconds
        self.remaining_s = seconds

    def poll(self) -> Signal | None:
        stream = self.stream
        if not stream.running:
            raise stream.error or BenchError("The source was disconnected. Connect it again.")
        if stream.source.replayed and stream.source.replayed.seconds < 2 * self.seconds:
            return stream.source.replayed
        if stream.ring is None:
            return None
        signal = stream.ring.latest(self.seconds)
        self.remaining_s = self.seconds - signal.seconds
        return signal if self.remaining_s * signal.rate_hz < 1 else None


def capture_from(source: Source, seconds: float, progress: Progress = SILENT) -> Signal:
    with Stream(source) as stream:
        stream.wait_until_open()
        capture = Capture(stream, seconds)
        while (signal := capture.poll()) is None:
            progress(1 - capture.remaining_s / seconds, "Measuring")
            time.sleep(BLOCK_S)
        return signal
