"""The selected recording: envelope, waveform, spectrum, IMFs and Hilbert spectrum."""

from PySide6.QtWidgets import QWidget

from acquisition.workspace.records import Recording
from analysis.display.starts import about_start
from analysis.display.viewing.overview import Overview, recording_overview
from analysis.figures import Chart, HeatMap
from analysis.studies.mode_views import mode_views
from gui.bench import Bench
from gui.panels.viewer.preview import OverviewTabs
from gui.parts.basics import column
from gui.parts.job_bar import JobBar
from gui.plots.figure import FigureView


class RecordingPreview(QWidget):
    def __init__(self, bench: Bench) -> None:
        super().__init__()
        self._bench = bench
        self.recording: Recording | None = None
        self.overview: Overview | None = None
        self._has_modes = False
        self.tabs, self.bar = (
            OverviewTabs(bench, "Select a recording to see it."),
            JobBar(passing=True),
        )
        self.modes, self.hilbert = FigureView(), FigureView()
        self.tabs.addTab(self.modes, "IMFs")
        self.tabs.addTab(self.hilbert, "Hilbert spectrum")
        self.tabs.currentChanged.connect(self._fetch)
        self.setLayout(column((self.tabs, 1), self.bar, spacing=0))

    def show_recording(self, recording: Recording | None) -> None:
        if recording != self.recording:
            self.recording, self.overview, self._has_modes = recording, None, False
            self.tabs.show_overview(None)
            self.modes.show_figure(None)
            self.hilbert.show_figure(None)
            self.bar.banner.say("")
            self._fetch()

    def _fetch(self) -> None:
        """Only what is on show is worked out."""
        lane, arguments = self._bench.lanes.views, (self._bench.workspace, self.recording)
        if self.recording is None:
            self.bar.cancel()
        elif self.overview is None:
            self.bar.watch(
                self.tabs.start(recording_overview, *arguments), "Reading", self._show_overview
            )
        elif isinstance(self.tabs.currentWidget(), FigureView) and not self._has_modes:
            self.bar.watch(lane.start(mode_views, *arguments), "Decomposing", self._show_modes)

    def _show_overview(self, overview: Overview) -> None:
        self.overview = overview
        self.tabs.show_overview(overview)
        self.modes.caption = self.hilbert.caption = overview.currents.caption
        if (take := self.recording) and (take.trim_start_s or take.trim_end_s):
            self.tabs.mark((take.trim_start_s, take.trim_start_s + take.seconds))
        elif overview.check.starts and len(overview.check.steady) <= 1:
            self.bar.banner.say(about_start(overview.check))
        elif span_s := overview.check.suggested_trim_s:
            steady = f"steady only from {span_s[0]:.1f} to {span_s[1]:.1f} s"
            self.bar.banner.say(f"The motor's state changes: it is {steady}. Trim it.", "warn")
        if overview.check.problems:
            self.bar.banner.say(overview.check.problems[0].message, "warn")
        self._fetch()

    def _show_modes(self, figures: tuple[Chart, HeatMap]) -> None:
        self._has_modes = True
        self.modes.show_figure(figures[0])
        self.hilbert.show_figure(figures[1])
