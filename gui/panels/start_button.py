"""The button that arms, cancels or finishes the capture of a start."""

from contextlib import suppress
from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPushButton

from acquisition.signals.measurement import Measurement
from acquisition.system.errors import BenchError
from acquisition.workspace.records import Tags
from analysis.verdicts.history import keep_signal
from analysis.verdicts.start_capture import A_START, StartCapture
from gui.bench import Bench
from gui.parts.basics import allow, shortcut
from gui.parts.questions import START, Holder


class StartButton(QPushButton, Holder):
    subject = START

    armed = Signal()
    progressed = Signal(str, str)
    """A headline, and what to do."""
    captured = Signal(object, object)
    """The measurement, and its take if it has `tags`."""
    dropped = Signal(str)
    """Why; empty if it was cancelled."""

    def __init__(self, bench: Bench) -> None:
        super().__init__()
        self._bench, self._why_not = bench, ""
        self.capture: StartCapture | None = None
        self.tags: Tags | None = None
        """With these the start joins the dataset. Without, it is a verdict's signal."""
        self.clicked.connect(self._press)
        shortcut(self, "F8", self.click)
        bench.ticked.connect(self._poll)
        bench.closing.connect(self._close)
        self._show()

    def allow(self, why_not: str) -> None:
        """Whether it can be armed. A capture under way can always be ended."""
        self._why_not = why_not
        self._show()

    def at_stake(self) -> str:
        if self.capture is None:
            return ""
        if self.capture.is_triggered:
            return "A start is being captured, and would be cut short. The part so far is kept."
        return "A start is awaited, and would not be captured."

    def _press(self) -> None:
        if self.capture:
            self._end(self.capture, self.capture.finish())
        elif self._bench.stream:
            self.capture = StartCapture(
                self._bench.stream, self._bench.motor, workspace=self._bench.workspace
            )
            self.armed.emit()
            self.capture.stream.source.cue_start()
            self._poll()

    def _poll(self) -> None:
        capture = self.capture
        if capture is None:
            return
        capture.motor = self._bench.motor
        try:
            signal = capture.awaited()
        except BenchError as error:
            return self._end(capture, None, str(error))
        if signal:
            return self._end(capture, signal)
        self._show()
        self.progressed.emit(capture.headline, capture.advice)

    def _end(self, capture: StartCapture, signal: Measurement | None, why: str = "") -> None:
        self.capture = None
        self._show()
        if signal is None:
            return self.dropped.emit(why)
        bench, now = self._bench, self._bench.occasion_now()
        take = None
        if self.tags:
            tags = replace(self.tags, motor=now.motor, load=now.load, operator=now.operator)
            try:
                take = bench.workspace.add(signal, capture.stream.completed(tags))
            except BenchError as error:
                return self.dropped.emit(f"The start was NOT saved. {error}")
        else:
            self._keep(signal)
        self.captured.emit(signal, take)

    def _keep(self, signal: Measurement) -> None:
        """At once, since the job that judges it can be cancelled. That job reports a failure."""
        with suppress(BenchError):
            keep_signal(self._bench.workspace, signal, self._bench.occasion_now(), A_START)

    def _close(self) -> None:
        """No job outlives the window, so a start under way is kept without its verdict."""
        if self.capture and (signal := self.capture.finish()):
            self._keep(signal)

    def _show(self) -> None:
        self._bench.awake.hold(self, self.capture is not None)
        if self.capture is None:
            self.setText("Capture a start (F8)")
        else:
            self.setText("Finish now (F8)" if self.capture.is_triggered else "Cancel (F8)")
        allow(self, "" if self.capture else self._why_not)
