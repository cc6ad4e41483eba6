"""Monitor mode: rolling verdicts on a timeline."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Signal

from analysis.display.evidence import charts_for
from analysis.display.trends import timeline_chart
from analysis.verdicts.capture import analysis_seconds
from analysis.verdicts.history import Case
from analysis.verdicts.judging import Judge
from analysis.verdicts.monitor import Monitor
from analysis.verdicts.watch import Watch
from gui.bench import Bench
from gui.parts.questions import Holder
from gui.plots.figure import FigureView


class Timeline(FigureView, Holder):
    """Hosts the watch, whichever page is on show."""

    confirmed = Signal(object)
    """The newest case that agrees with the steadied state."""
    doubted = Signal(str)
    stopped = Signal(str)

    def __init__(self, bench: Bench) -> None:
        super().__init__()
        self.setFixedHeight(130)
        self._bench = bench
        self.watch: Watch | None = None
        bench.ticked.connect(self._tick)
        bench.closing.connect(self._close)

    def at_stake(self) -> str:
        return "Monitoring would stop, and raise no more alarms." if self.watch else ""

    def start(self) -> None:
        bench = self._bench
        if bench.stream and bench.stream.ring:
            card = None if bench.occasion.physics_only else bench.card
            monitor = Monitor(
                bench.stream,
                bench.stream.ring,
                analysis_seconds(card),
                bench.motor,
                bench.workspace,
            )
            self.watch = Watch(monitor, Judge(bench.workspace, charts_for), self)
            self.show_figure(None)
            bench.monitoring_changed.emit(True)

    def run(
        self, work: Callable[[], Any], done: Callable[[Any], None], failed: Callable[[str], None]
    ) -> None:
        job = self._bench.lanes.verdicts.start(work)
        job.succeeded.connect(done)
        job.failed.connect(failed)

    def alarm(self, key: str, text: str) -> None:
        self._bench.alarmed.emit(key, text)

    def judged(self, case: Case) -> None:
        if self.watch and not self.watch.monitor.doubt and self.watch.monitor.state:
            self.confirmed.emit(case)
        if self.watch and self.isVisible():
            self.show_figure(timeline_chart(self.watch.monitor))

    def kept(self) -> None:
        self._bench.history_changed.emit()

    def ended(self, why: str) -> None:
        self.watch = None
        self._bench.warned.emit("")
        self._bench.monitoring_changed.emit(False)
        self.stopped.emit(why)

    def _tick(self) -> None:
        self._bench.awake.hold(self, self.watch is not None)
        if self.watch:
            self.watch.monitor.starts.motor = self._bench.motor
            self.watch.tick(self._bench.occasion_now())
        if self.watch:
            self._bench.warned.emit(self.watch.monitor.warning)
            if doubt := self.watch.monitor.doubt:
                self.doubted.emit(doubt)

    def _close(self) -> None:
        if self.watch:
            self.watch.keep_now()
