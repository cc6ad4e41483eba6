"""The currents as they come in."""

import numpy as np

from analysis.display.scope import Scope
from gui.bench import Bench
from gui.plots.signals import PhasePlot, steady_limit

_READ_S = 1.0
"""Our choice: several cycles of the slowest drive."""


class LiveTrace(PhasePlot):
    def __init__(self, bench: Bench, cycles: int) -> None:
        super().__init__("Time (s)", "Current (A)")
        self._bench, self._cycles, self._limit = bench, cycles, 0.0
        bench.ticked.connect(self._follow)

    def _follow(self) -> None:
        if not self.isVisible():
            return
        signal = self._bench.latest(_READ_S)
        if signal is None or signal.first_non_number():
            return self.draw((), None)
        scope = Scope(signal)
        span_s = min(self._cycles / scope.supply_hz, signal.seconds)
        waveform, _ = scope.trace(span_s)
        self._limit = steady_limit(float(np.abs(waveform.y).max()), self._limit)
        self.rename(y=f"Current ({signal.unit})")
        self.caption = signal.provenance.mark
        self.draw(signal.phases, waveform)
        self.frame((0, round(span_s, 2)), (-self._limit, self._limit))
