"""Waveform, envelope, spectrum and spectrogram of one signal, on linked axes."""

import tempfile
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from acquisition.files.options import ReadOptions
from acquisition.signals.channels import ROLES
from acquisition.workspace.records import Recording
from analysis.acceptance.baselines import HealthyTakes
from analysis.display.viewing.aligning import Row
from analysis.display.viewing.opening import Open, Opened, open_file, open_take
from analysis.display.viewing.spectra import FIRST_ORDERS, Views, views_of
from gui.bench import Bench
from gui.panels.viewer.plots import MOST_OVERLAYS, SpectrumView, TimePlot, link, overlay_colour
from gui.parts.basics import Text, allow, button, choice, column, fill, row, shortcut
from gui.parts.dialogs import file_to_open
from gui.parts.file_kinds import FILE_KINDS
from gui.parts.job_bar import JobBar
from gui.plots.figure import FigureView
from gui.plots.saving import ask_to_save
from gui.plots.signals import phase_key

SETTLE_MS = 150
"""The spectra are worked out when the zoom has rested this long."""
_SIZE = QSize(1280, 660)
LISTED_TAKES = 200
_HINT = (
    "The wheel zooms, a drag pans and a click reads a peak. The spectrum is of the time in view."
)


class Viewer(QWidget):
    def __init__(self, parent: QWidget, bench: Bench, opening: Open) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.setWindowTitle("Viewer")
        self._bench, self._lane = bench, bench.lanes.views
        self._scratch = tempfile.TemporaryDirectory(
            prefix="motorbench-", ignore_cleanup_errors=True
        )
        self.signals: list[Opened] = []
        self._has_frequencies = False
        self.waveform, self.envelope = TimePlot("Current", aligned=True), TimePlot("Envelope")
        self.spectrum, self.spectrogram = SpectrumView(), FigureView()
        self.bar, self.spectra_bar = JobBar(passing=True), JobBar(passing=True)
        self.reading, self._key = Text(_HINT), row()
        self.role = choice(name="Channels")
        cursors = [("Peak", "peak"), ("Sidebands", "sidebands"), ("Harmonics", "harmonics")]
        self.cursor_kind = choice(cursors, "Cursor")
        self.take = choice(name="Overlay a take")
        self.take.setMinimumContentsLength(20)
        self.file_button = button("Overlay a file…", self._overlay_file)
        self.clear_button = button("Clear overlays", self._clear_overlays)
        self.save_button = button("Save figure…", self._save)
        self._settled = QTimer(self, singleShot=True, interval=SETTLE_MS)
        self._connect()
        self._lay_out()
        self._open(opening)

    @property
    def is_settled(self) -> bool:
        return not (self.bar.busy or self.spectra_bar.busy or self._settled.isActive())

    def closeEvent(self, event: QCloseEvent) -> None:
        self._settled.stop()
        for bar in (self.bar, self.spectra_bar):
            bar.cancel()
        for plot in (self.waveform, self.envelope):
            plot.forget()
        self._scratch.cleanup()
        super().closeEvent(event)

    def _connect(self) -> None:
        self._settled.timeout.connect(self._fetch)
        self.spectrogram.view.setMouseEnabled(x=False, y=False)
        link(self.waveform, self.envelope)
        for any_plot in (self.waveform, self.envelope, self.spectrum):
            any_plot.read.connect(self.reading.setText)
            any_plot.view.sigXRangeChanged.connect(lambda: self._settled.start())
        self.role.activated.connect(self._show_role)
        self.cursor_kind.currentIndexChanged.connect(
            lambda: self.spectrum.use_cursor(self.cursor_kind.currentData())
        )
        self.take.activated.connect(self._overlay_take)
        self._bench.closing.connect(self.close)
        shortcut(self, "Esc", self.close)
        shortcut(self, "Ctrl+S", self._save)
        shortcut(self, "Home", self._show_all)

    def _lay_out(self) -> None:
        plots = QGridLayout()
        plots.addWidget(self.waveform, 0, 0)
        plots.addWidget(self.envelope, 1, 0)
        plots.addWidget(self.spectrum, 0, 1)
        plots.addWidget(self.spectrogram, 1, 1)
        plots.setColumnStretch(0, 2)
        plots.setColumnStretch(1, 3)
        tools = row(
            self.role,
            Text("Cursor", wrap=False),
            self.cursor_kind,
            self.take,
            self.file_button,
            self.clear_button,
            None,
            button("Show all", self._show_all),
            self.save_button,
        )
        self.reading.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        key = row(phase_key(), self._key, None)
        layout = column(tools, self.bar, (plots, 1), key, self.reading, self.spectra_bar.banner)
        layout.setContentsMargins(12, 10, 12, 10)
        self.setLayout(layout)
        self.resize(self.screen().availableSize().boundedTo(_SIZE))

    def _open(self, opening: Open) -> None:
        self.bar.watch(self._lane.start(opening, Path(self._scratch.name)), "Reading", self._add)

    def _add(self, opened: Opened) -> None:
        self.signals.append(opened)
        if len(self.signals) == 1:
            self._show_first(opened)
        self._show_role()

    def _show_first(self, opened: Opened) -> None:
        self.setWindowTitle(opened.caption)
        roles = [role for role in ROLES if opened.header.rows_of(role)]
        fill(self.role, [(role.capitalize(), role) for role in roles])
        self.role.setVisible(len(roles) > 1)
        for plot in (self.waveform, self.envelope):
            plot.span_all_of(opened.waveform)
        self.spectrum.limit_to(opened.header.rate_hz)
        fill(self.take, [("Overlay a take…", None), *self._takes_beside(opened)])

    def _takes_beside(self, opened: Opened) -> list[tuple[str, Recording]]:
        """The motor's baseline first, then the newest."""
        workspace = self._bench.workspace
        healthy = HealthyTakes(workspace, opened.motor).first(opened.header.provenance.is_simulated)
        newest = workspace.recordings()[: -LISTED_TAKES - 1 : -1]
        return [
            *((f"Baseline: {take.title} {take.load}", take) for take in healthy),
            *((f"{take.title}: {take.label} {take.load}", take) for take in newest),
        ]

    def _show_role(self) -> None:
        (first, *others), role = self.signals, self.role.currentData()
        channels = {row: first.header.channels[row] for row in first.header.rows_of(role)}
        unit = next(iter(channels.values())).unit
        self.waveform.rename(y=f"{role.capitalize()} ({unit})")
        self.envelope.rename(y=f"Envelope ({unit})")
        self.waveform.show_trace(first.waveform, channels)
        self.envelope.show_trace(first.envelope, channels)
        firsts = [(one, row) for one in others for row in one.header.rows_of(role)[:1]]
        self.waveform.overlay([Row(one.waveform, row) for one, row in firsts])
        self.envelope.overlay([Row(one.envelope, row) for one, row in firsts])
        self._name_overlays(others)
        self._fetch()

    def _name_overlays(self, others: list[Opened]) -> None:
        while (item := self._key.takeAt(0)) and (widget := item.widget()):
            widget.deleteLater()
        for place, other in enumerate(others):
            name = Text(f"━ Overlay {place + 1}: {other.caption[-50:]}", wrap=False)
            name.setStyleSheet(f"color: {overlay_colour(place)}")
            self._key.addWidget(name)
        overlaid = [f"overlay {place}: {one.caption}" for place, one in enumerate(others, 1)]
        self.spectrogram.caption = self.signals[0].caption
        for plot in (self.waveform, self.envelope, self.spectrum):
            plot.caption = "; ".join([self.signals[0].caption, *overlaid])
        full = f"Up to {MOST_OVERLAYS} can be overlaid." if len(others) == MOST_OVERLAYS else ""
        allow(self.file_button, full)
        self.take.setEnabled(not full)
        allow(self.clear_button, "" if others else "There is no overlay.")

    def _fetch(self) -> None:
        self._settled.stop()
        if self.signals:
            span_hz = self.spectrum.span if self._has_frequencies else (0, 0)
            arguments = (self.signals, self.role.currentData(), self.waveform.span, span_hz)
            self.spectra_bar.watch(self._lane.start(views_of, *arguments), "", self._show_views)

    def _show_views(self, views: Views) -> None:
        (first, *others), spectrogram = views
        if first and not self._has_frequencies:
            self._has_frequencies = True
            self.spectrum.frame((0, FIRST_ORDERS * first.supply_hz), (0, 1))
            self._settled.stop()
        self.spectrum.show_spectra(first, others)
        self.spectrogram.show_figure(spectrogram)

    def _save(self) -> None:
        drawings = {
            "Spectrum": self.spectrum.drawing(),
            "Waveform": self.waveform.drawing(),
            "Envelope": self.envelope.drawing(),
            "Spectrogram": self.spectrogram.drawing(),
        }
        ask_to_save(self, drawings)

    def _show_all(self) -> None:
        self.waveform.reset_zoom()
        self.spectrum.reset_zoom()

    def _overlay_take(self) -> None:
        if take := self.take.currentData():
            self._open(partial(open_take, self._bench.workspace, take))
        self.take.setCurrentIndex(0)

    def _overlay_file(self) -> None:
        if self.signals and (path := file_to_open(self, "Overlay a file", FILE_KINDS)):
            self._open(partial(open_file, path, self.signals[0].options))

    def _clear_overlays(self) -> None:
        if self.signals:
            del self.signals[1:]
            self._show_role()


def view_take(parent: QWidget, bench: Bench, take: Recording) -> Viewer:
    return _shown(Viewer(parent, bench, partial(open_take, bench.workspace, take)))


def view_file(parent: QWidget, bench: Bench, path: Path, options: ReadOptions) -> Viewer:
    return _shown(Viewer(parent, bench, partial(open_file, path, options)))


def _shown(viewer: Viewer) -> Viewer:
    viewer.show()
    return viewer
