"""Progress, Cancel and the outcome of one background job at a time."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QProgressBar, QWidget

from acquisition.system.errors import BenchError
from gui.jobs import Job
from gui.parts.basics import Banner, Text, button, column, panel, row
from gui.parts.questions import Holder


class Meter(QProgressBar):
    def __init__(self) -> None:
        super().__init__()
        self.setRange(0, 1000)
        self.setTextVisible(False)

    def set_share(self, share: float) -> None:
        self.setValue(round(1000 * min(1.0, max(0.0, share))))


class JobBar(QWidget, Holder):
    """The jobs of a `passing` one cost nothing to start again, so they are dropped unasked."""

    busy_changed = Signal()

    def __init__(self, *, passing: bool = False) -> None:
        super().__init__()
        self._passing, self._title = passing, ""
        self.job: Job | None = None
        self.banner = Banner()
        self.cancel_button = button("Cancel", self._cancel_and_say_so)
        self._text, self._meter = Text(role="muted"), Meter()
        self._progress = panel(
            row((column(self._text, self._meter, spacing=3), 1), self.cancel_button)
        )
        self.setLayout(column(self._progress, self.banner))
        self._progress.hide()

    @property
    def busy(self) -> bool:
        return self.job is not None and self.job.running

    def at_stake(self) -> str:
        if self.busy and not self._passing:
            return f"{self._title} is not finished, and would be cancelled."
        return ""

    def require_idle(self) -> None:
        if self.busy:
            raise BenchError("Wait for the work in progress to end, or cancel it.")

    def watch(self, job: Job, text: str, on_result: Callable[[Any], object]) -> None:
        """Follow `job`. An earlier one is superseded."""
        self.cancel()
        self.job, self._title = job, text
        self.banner.say("")
        self._show(0, text)
        self._progress.show()
        job.progressed.connect(self._show)
        job.succeeded.connect(on_result)
        job.failed.connect(self.banner.fail)
        job.ended.connect(self._end)
        self.busy_changed.emit()

    def cancel(self) -> None:
        """The job in progress, if there is one."""
        if self.job:
            self.job.cancel()

    def _show(self, share: float, text: str) -> None:
        self._meter.set_share(share)
        if text:
            self._text.setText(f"{text}…")

    def _cancel_and_say_so(self) -> None:
        self.cancel()
        self.banner.say("Cancelled.")

    def _end(self) -> None:
        self._progress.setVisible(self.busy)
        self.busy_changed.emit()
