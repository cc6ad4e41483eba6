"""The viewer in small, one plot at a time, for pages and dialogs."""

import shutil
import tempfile
import weakref
from collections.abc import Callable
from pathlib import Path

import pyqtgraph as pg
from PySide6.QtWidgets import QDialog, QTabWidget

from acquisition.system.disk import disk_errors
from analysis.display.viewing.overview import Overview
from analysis.display.viewing.spectra import FIRST_ORDERS
from gui.bench import Bench
from gui.jobs import Job
from gui.panels.viewer.plots import SpectrumView, TimePlot, link
from gui.panels.viewer.window import Viewer
from gui.parts.basics import allow, button, panel, row
from gui.plots.signals import phase_key
from gui.theme import PHASE_COLOURS


class _Scratch:
    """A folder that lasts as long as some preview holds it."""

    def __init__(self) -> None:
        with disk_errors("make a scratch folder for the preview"):
            self.path = Path(tempfile.mkdtemp(prefix="motorbench-"))
        weakref.finalize(self, shutil.rmtree, self.path, ignore_errors=True)


class OverviewTabs(QTabWidget):
    """A stored or captured signal."""

    def __init__(self, bench: Bench, when_empty: str = "") -> None:
        super().__init__()
        self._bench, self._when_empty = bench, when_empty
        self._shown: Overview | None = None
        self._scratch: _Scratch | None = None
        self._next_scratch: _Scratch | None = None
        self.envelope, self.waveform = (
            TimePlot("Envelope (A)", from_zero=True),
            TimePlot("Current (A)"),
        )
        self.spectrum = SpectrumView()
        self._plots = (self.envelope, self.waveform, self.spectrum)
        for plot, name in zip(self._plots, ("Envelope", "Waveform", "Spectrum"), strict=True):
            self.addTab(plot, name)
            plot.read.connect(plot.note)
        link(self.envelope, self.waveform)
        self.viewer_button = button("Open in viewer", self._open_viewer, "fold")
        self.setCornerWidget(panel(row(phase_key(), self.viewer_button), name="inside"))
        self.setMinimumHeight(170)
        self.region = pg.LinearRegionItem(
            brush=pg.mkBrush(43, 140, 214, 36), pen=PHASE_COLOURS["A"]
        )
        self.envelope.view.addItem(self.region, ignoreBounds=True)
        self.show_overview(None)
        bench.closing.connect(self._let_go)

    def start(self, work: Callable[..., object], *arguments: object) -> Job:
        """The job that makes the next overview. A folder for its traces is its last argument."""
        self._next_scratch = _Scratch()
        return self._bench.lanes.views.start(work, *arguments, self._next_scratch.path)

    def twin(self) -> "OverviewTabs":
        """Another view of what this one shows now."""
        twin = OverviewTabs(self._bench)
        twin._next_scratch = self._scratch
        twin.show_overview(self._shown)
        return twin

    def mark(self, span_s: tuple[float, float] | None, *, movable: bool = False) -> None:
        """Shade the part that is, or would be, used."""
        self.region.setVisible(span_s is not None)
        self.region.setMovable(movable)
        if span_s:
            self.region.setRegion(span_s)

    def show_overview(self, shown: Overview | None) -> None:
        """One that an earlier job made is dropped, since its traces are gone."""
        scratch = self._next_scratch
        if shown and not (scratch and shown.currents.waveform.stem.is_relative_to(scratch.path)):
            return
        for plot in self._plots:
            plot.forget()
            plot.note("")
            plot.say("" if shown else self._when_empty)
            plot.caption = shown.currents.caption if shown else ""
        self.mark(None)
        allow(self.viewer_button, "" if shown else "There is no signal to open yet.")
        self._shown, self._scratch = shown, scratch if shown else None
        if shown:
            self._draw(shown)

    def _draw(self, shown: Overview) -> None:
        currents, spectrum = shown.currents, shown.spectrum
        channels = dict(enumerate(currents.header.channels))
        self.region.setBounds((0, shown.seconds))
        self.envelope.rename(y=f"Envelope ({channels[0].unit})")
        self.waveform.rename(y=f"Current ({channels[0].unit})")
        for plot in (self.envelope, self.waveform):
            plot.span_all_of(currents.waveform)
        self.envelope.show_trace(currents.envelope, channels)
        self.waveform.show_trace(currents.waveform, channels)
        self.spectrum.limit_to(currents.header.rate_hz)
        if spectrum:
            self.spectrum.frame((0, FIRST_ORDERS * spectrum.supply_hz), (0, 1))
            self.spectrum.reset_zoom()
        self.spectrum.show_spectra(spectrum, [])

    def _let_go(self) -> None:
        self._next_scratch = None
        self.show_overview(None)

    def _open_viewer(self) -> None:
        if self._shown:
            owner = self.window()
            viewer = Viewer(owner, self._bench, self._shown.opening)
            if isinstance(owner, QDialog):
                owner.finished.connect(viewer.close)
            viewer.show()
