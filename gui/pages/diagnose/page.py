"""Diagnose: one button and a verdict."""

import math

from acquisition.errors import BenchError
from analysis.capture import Capture, analysis_seconds
from analysis.diagnosis import diagnose
from analysis.verdict import Verdict
from gui.bench import NOT_CONNECTED, Bench
from gui.pages.page import Page
from gui.parts.basics import Text, allow, button, card, row
from gui.parts.job_bar import JobBar


class DiagnosePage(Page):
    def __init__(self, bench: Bench) -> None:
        super().__init__(bench, "Diagnose")
        self.verdict: Verdict | None = None
        self._capture: Capture | None = None
        self.diagnose_button = button("Diagnose (F5)", self._start, "big")
        self.bar, self.headline, self.detail = (
            JobBar(),
            Text("No verdict yet", "huge"),
            Text(role="lead"),
        )
        self.headline.set_tone("info")
        self.arrange(
            row(self.diagnose_button, None), self.bar, card("", self.headline, self.detail), None
        )
        bench.ticked.connect(self._poll)
        bench.source_changed.connect(self._show_state)
        bench.model_changed.connect(self._show_state)
        self._show_state()

    def _start(self) -> None:
        if self.bench.stream:
            self.verdict = None
            self._capture = Capture(self.bench.stream, analysis_seconds(self.bench.card))
            self._poll()

    def _poll(self) -> None:
        if not self._capture:
            return
        try:
            signal = self._capture.poll()
        except BenchError as error:
            self._capture = None
            self.bar.banner.fail(str(error))
            return
        self.headline.set_tone("info")
        self.headline.setText(f"Measuring… {math.ceil(self._capture.remaining_s)} s")
        if signal:
            self._capture = None
            job = self.bench.lanes.verdicts.start(diagnose, self.bench.workspace, signal)
            self.bar.watch(job, "Diagnosing", self._show_verdict)

    def _show_verdict(self, verdict: Verdict) -> None:
        self.verdict = verdict
        self.headline.setText(verdict.headline)
        self.detail.setText(verdict.certainty)

    def _show_state(self) -> None:
        why_not = "" if self.bench.header else NOT_CONNECTED
        allow(self.diagnose_button, why_not)
        self.hint.setText(why_not or "Run the motor steadily and press Diagnose.")
