"""One take: the instruction, the countdown, and keep or redo."""

import math

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from acquisition.errors import BenchError
from acquisition.recorder import Recorder
from acquisition.workspace.records import Recording, Tags
from analysis.views import recording_overview
from gui.bench import NOT_CONNECTED, Bench
from gui.parts.basics import Banner, Text, allow, button, column, row, shortcut
from gui.parts.job_bar import JobBar, Meter
from gui.plots.signals import OverviewTabs


class TakePanel(QWidget):
    """A take is on disk and in the dataset from the moment it ends; Redo moves it to the bin."""

    busy_changed = Signal()

    def __init__(self, bench: Bench) -> None:
        super().__init__()
        self._bench = bench
        self._tags: Tags | None = None
        self._seconds, self._instruction = 0.0, ""
        self.recorder: Recorder | None = None
        self.take: Recording | None = None
        self.instruction, self.banner, self.meter = Text(role="lead"), Banner(), Meter()
        self.record_button = button("Record (F9)", self._record, "big")
        self.stop_button = button("Stop (Esc)", self._stop)
        self.keep_button = button("Keep (K)", self._keep, "big")
        self.redo_button = button("Redo (R)", self._redo)
        keys = {
            "F9": self.record_button,
            "Esc": self.stop_button,
            "K": self.keep_button,
            "R": self.redo_button,
        }
        for key, one in keys.items():
            shortcut(one, key, one.click)
        self.preview, self._bar = OverviewTabs(), JobBar()
        buttons = row(*keys.values(), None)
        self.setLayout(
            column(self.instruction, buttons, self.meter, self.banner, self._bar, (self.preview, 1))
        )
        bench.ticked.connect(self._tick)
        bench.source_changed.connect(self._show)

    @property
    def busy(self) -> bool:
        return bool(self.recorder or self.take)

    def offer(self, tags: Tags | None, seconds: float, instruction: str) -> None:
        """What the next take is. Without tags, `instruction` says why there is none."""
        self._tags, self._seconds, self._instruction = tags, seconds, instruction
        self._show()

    def _record(self) -> None:
        if self._bench.stream and self._tags:
            try:
                self.recorder = self._bench.stream.record(
                    self._bench.workspace, self._tags, self._seconds
                )
                self.banner.say("")
                self.preview.show_overview(None)
            except BenchError as error:
                self.banner.fail(str(error))
            self._show()

    def _stop(self) -> None:
        if self.recorder:
            self.recorder.finish()

    def _tick(self) -> None:
        if not (recorder := self.recorder):
            return
        if not recorder.done.is_set():
            self.meter.set_share(recorder.recorded_s / recorder.seconds)
            self.instruction.setText(
                f"Recording… {math.ceil(recorder.seconds - recorder.recorded_s)} s left"
            )
            return
        self.recorder, self.take = None, recorder.recording
        if recorder.error or not self.take or self.take.interrupted:
            self.banner.say(recorder.outcome(), "bad" if recorder.error else "warn")
        self._show()
        if self.take:
            job = self._bench.lanes.views.start(
                recording_overview, self._bench.workspace, self.take
            )
            self._bar.watch(job, "Checking the take", self.preview.show_overview)
            self.keep_button.setFocus()
            self._bench.reload_dataset()

    def _keep(self) -> None:
        if self.take:
            self.banner.say(f"Kept {self.take.seconds:.1f} s of '{self.take.label}'.", "good")
        self._next()

    def _redo(self) -> None:
        if self.take:
            self._bench.workspace.edit([self.take.id], state="bin")
            self.banner.say("The take is in the bin, on the Dataset page. Record it again.")
        self._next()

    def _next(self) -> None:
        self.take = None
        self._bench.reload_dataset()
        self._show()
        self.record_button.setFocus()

    def _show(self) -> None:
        self.record_button.setVisible(not self.busy)
        self.stop_button.setVisible(self.recorder is not None)
        self.meter.setVisible(self.recorder is not None)
        self.keep_button.setVisible(self.take is not None)
        self.redo_button.setVisible(self.take is not None)
        why_not = "" if self._tags else self._instruction
        allow(self.record_button, why_not if self._bench.header else NOT_CONNECTED)
        if self.take:
            self.instruction.setText(f"Keep this take of '{self.take.label}', or redo it?")
        elif not self.recorder:
            self.instruction.setText(self._instruction if self._bench.header else NOT_CONNECTED)
        self.busy_changed.emit()
