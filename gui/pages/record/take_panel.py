"""One take: the instruction, the wait for steady running, the countdown, and keep or redo."""

import math
from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from acquisition.live.recorder import Recorder
from acquisition.live.take import Series, Stage
from acquisition.signals.measurement import Measurement
from acquisition.system.errors import BenchError
from acquisition.workspace.records import Recording, Tags
from analysis.display.take_review import TakeReview, review_of
from analysis.display.viewing.overview import recording_overview
from analysis.verdicts.history import Case
from analysis.verdicts.judging import Judge
from analysis.verdicts.start_capture import judge_start
from gui.bench import NOT_CONNECTED, Bench
from gui.panels.live_trace import LiveTrace
from gui.panels.start_button import StartButton
from gui.panels.viewer.preview import OverviewTabs
from gui.parts.basics import Banner, Text, allow, button, column, row, shortcut
from gui.parts.job_bar import JobBar, Meter


class TakePanel(QWidget):
    """Shows the bench's `TakeSession`, and passes the buttons on to it."""

    busy_changed = Signal()
    starting = Signal()

    def __init__(self, bench: Bench) -> None:
        super().__init__()
        self._bench = bench
        self._tags: Tags | None = None
        self._seconds, self._instruction = 0.0, ""
        self._takes, self._series = 1, Series()
        self._trim_s: tuple[float, float] | None = None
        self.session = bench.take
        self.instruction, self.banner, self.meter = Text(role="lead"), Banner(), Meter()
        self.record_button = button("Record (F9)", self._begin_series, "big")
        self.stop_button = button("Stop (Esc)", self._stop)
        self.keep_button = button("Keep (K)", self._keep, "big")
        self.redo_button = button("Redo (R)", self._redo)
        self.trim_button = button("Keep the marked part (T)", self._keep_trimmed)
        self.anyway_button = button("Record anyway", self._record_anyway)
        self.start_button = StartButton(bench)
        self.start_button.armed.connect(self._armed)
        self.start_button.progressed.connect(self._show_capture)
        self.start_button.captured.connect(self._review_start)
        self.start_button.dropped.connect(self._start_dropped)
        self._is_checked = False
        """Whether the last take's check is back. No repeat begins before that."""
        self._is_start = False
        """Whether the last take was one, so that Redo makes another."""
        keys = {"F9": self.record_button, "Esc": self.stop_button, "K": self.keep_button}
        keys |= {"R": self.redo_button, "T": self.trim_button}
        for key, one in keys.items():
            shortcut(one, key, one.click)
        self.preview, self.bar = (
            OverviewTabs(bench, "The take appears here when it ends."),
            JobBar(passing=True),
        )
        self.trace = LiveTrace(bench, cycles=6)
        plots = ((self.preview, 1), (self.trace, 1))
        buttons = row(*keys.values(), self.anyway_button, self.start_button, None)
        self.setLayout(column(self.instruction, buttons, self.meter, self.banner, self.bar, *plots))
        bench.ticked.connect(self._tick)
        bench.source_changed.connect(self._source_changed)
        bench.occasion_changed.connect(self._retag)

    @property
    def busy(self) -> bool:
        return self.session.stage is not Stage.IDLE or self.start_button.capture is not None

    def offer(self, tags: Tags | None, seconds: float, instruction: str, takes: int = 1) -> None:
        """What the next `takes` are. Without tags, `instruction` says why there is none."""
        self._takes = takes
        self._tags, self._seconds, self._instruction = tags, seconds, instruction
        self._show()

    def _source_changed(self) -> None:
        self.session.stop_waiting()
        self._show()

    def _retag(self) -> None:
        now = self._bench.occasion
        self.session.tags = replace(
            self.session.tags, motor=now.motor, load=now.load, operator=now.operator
        )

    def _armed(self) -> None:
        """A start is no step of a campaign, whose takes are all alike."""
        self._is_start, self._series = True, Series()
        self.starting.emit()
        if self._tags:
            self.session.tags = replace(self._tags, campaign="")
            self._retag()
        self.start_button.tags = self.session.tags
        self.banner.say("")
        self.preview.show_overview(None)
        self._show()

    def _show_capture(self, headline: str, advice: str) -> None:
        self.instruction.setText(f"{headline}. {advice}")

    def _start_dropped(self, why: str) -> None:
        self.banner.fail(why)
        self._show()

    def _review_start(self, signal: Measurement, take: Recording) -> None:
        bench, self._trim_s = self._bench, None
        self.session.review(take)
        drawing = self.preview.start(recording_overview, bench.workspace, take)
        drawing.succeeded.connect(self.preview.show_overview)
        occasion = bench.occasion_now()
        job = bench.lanes.verdicts.start(judge_start, Judge(bench.workspace), signal, occasion)
        self.bar.watch(job, "Judging the start", self._show_verdict)
        self._show()
        self.keep_button.setFocus()
        bench.reload_dataset()

    def _show_verdict(self, case: Case) -> None:
        verdict = case.verdict
        evidence = [finding.evidence for finding in verdict.findings]
        where = case.not_saved or "History has the whole verdict."
        self.banner.say(" ".join([f"{verdict.headline}.", *evidence[:1], where]), verdict.tone)
        self._bench.history_changed.emit()

    def _begin_series(self) -> None:
        self._series = Series(self._takes)
        self._arm()

    def _arm(self) -> None:
        self._is_start = False
        self.starting.emit()
        if self._bench.stream and self._tags:
            self.session.arm(self._bench.stream, self._tags, self._seconds)
            self._retag()
        self.banner.say("")
        self.preview.show_overview(None)
        self._show()
        self._tick()

    def _record_anyway(self) -> None:
        self.banner.say("")
        self.session.record_now()
        self._show()

    def _stop(self) -> None:
        self._series = Series()
        self.session.stop()
        self.banner.say("")
        self._show()

    def _tick(self) -> None:
        session, before = self.session, self.session.stage
        try:
            ended = session.poll()
        except BenchError as error:
            self.banner.fail(str(error))
            self._show()
            return
        if before is Stage.WAITING:
            self.banner.say(session.hindrance.message if session.hindrance else "", "warn")
        if session.stage is not before:
            self._show()
        if ended:
            self._review(ended)
        elif session.recorder:
            self._count_down(session.recorder)

    def _count_down(self, recorder: Recorder) -> None:
        self.meter.set_share(recorder.recorded_s / recorder.seconds)
        left_s = math.ceil(recorder.seconds - recorder.recorded_s)
        self.instruction.setText(
            f"Recording{self._series.place}… {left_s} s left. Leave the motor as it is."
        )

    def _review(self, recorder: Recorder) -> None:
        take, bench = recorder.recording, self._bench
        self._trim_s, self._is_checked = None, False
        if recorder.error or not take or take.interrupted:
            self.banner.say(recorder.outcome(), "bad" if recorder.error else "warn")
        self._show()
        if take:
            job = self.preview.start(review_of, bench.workspace, take)
            self.bar.watch(job, "Checking the take", self._show_check)
            self.keep_button.setFocus()
            bench.reload_dataset()

    def _show_check(self, review: TakeReview) -> None:
        """It still speaks up if the take was kept before the check came back."""
        if self.session.stage in (Stage.WAITING, Stage.RECORDING):
            return
        is_open, remark = self.session.stage is Stage.REVIEW, review.remark
        self._is_checked = True
        self.preview.show_overview(review.overview)
        if remark and (is_open or remark.tone != "good"):
            then = remark.in_review if is_open else remark.once_kept
            self.banner.say(f"{remark.text} {then}".strip(), remark.tone)
        self._trim_s = review.overview.check.suggested_trim_s
        self.preview.mark(self._trim_s)
        self._show()
        if is_open and remark and remark.tone == "good" and self._series.is_repeating:
            self._keep()

    def _keep_trimmed(self) -> None:
        self._kept(self.session.keep(self._trim_s))

    def _keep(self) -> None:
        self._kept(self.session.keep())

    def _kept(self, take: Recording | None) -> None:
        if take:
            self.banner.say(f"Kept {take.seconds:.1f} s of '{take.label}'.", "good")
        self._next()
        if take and self._is_checked and self._series.goes_on_after(take, self._bench.occasion):
            self._arm()

    def _redo(self) -> None:
        self.session.discard()
        self.bar.cancel()
        self._next()
        if self._is_start:
            self.start_button.click()
        elif self.record_button.isEnabled():
            self._arm()

    def _next(self) -> None:
        self._bench.reload_dataset()
        self._show()
        self.record_button.setFocus()

    def _show(self) -> None:
        stage, take = self.session.stage, self.session.take
        self.record_button.setVisible(not self.busy)
        self.start_button.setVisible(stage is Stage.IDLE)
        self.anyway_button.setVisible(stage is Stage.WAITING)
        is_live = stage in (Stage.WAITING, Stage.RECORDING)
        self.preview.setVisible(not is_live)
        self.trace.setVisible(is_live)
        self.stop_button.setVisible(is_live)
        self.meter.setVisible(stage is Stage.RECORDING)
        self.keep_button.setVisible(stage is Stage.REVIEW)
        self.redo_button.setVisible(stage is Stage.REVIEW)
        self.trim_button.setVisible(stage is Stage.REVIEW and self._trim_s is not None)
        why_not = "" if self._tags else self._instruction
        allow(self.record_button, why_not if self._bench.header else NOT_CONNECTED)
        no_label = "" if self._tags else "Choose a label under Single take first."
        self.start_button.allow(no_label if self._bench.header else NOT_CONNECTED)
        if take and take.interrupted:
            self.instruction.setText(
                f"This take of '{take.label}' was cut short. It is trained on only if you keep it."
            )
        elif take:
            self.instruction.setText(f"Keep this take of '{take.label}', or redo it?")
        elif stage is Stage.WAITING:
            self.instruction.setText("Waiting for the motor to run steadily…")
        elif not self.busy:
            self.instruction.setText(self._instruction if self._bench.header else NOT_CONNECTED)
        self.busy_changed.emit()
