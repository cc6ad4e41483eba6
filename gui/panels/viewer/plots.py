"""The viewer's plots. The wheel zooms along x, and y fits itself."""

from dataclasses import replace
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt, Signal

from acquisition.signals.channels import PHASES, Channel
from analysis.display.viewing.aligning import Row, aligned_window
from analysis.display.viewing.spectra import Cursor, Line, Spectrum, cursor_places, cursor_words
from analysis.display.viewing.trace import Trace
from analysis.display.views import Curves
from analysis.figures import Chart, Plotted
from gui import theme
from gui.parts.basics import Text
from gui.plots.plot import Plot

SNAP_PIXELS = 10
MARGIN = 0.08
"""Of the trace's height, above and below it."""
LOWEST_SHOWN_DB = -110.0
MOST_OVERLAYS = 3
FEWEST_SAMPLES = 8
_NARROWEST_HZ = 0.1
"""Our choice: about one line's width in the longest transform."""
_CURSOR_COLOUR = "#d62728"


def overlay_colour(place: int) -> str:
    """None of the phases' colours."""
    free = [one for one in theme.SERIES_COLOURS if one not in theme.PHASE_COLOURS.values()]
    return free[place % len(free)]


class AlongX(Plot):
    """It draws only what is in view, anew at every zoom."""

    read = Signal(str)
    """What a cursor reads."""

    def __init__(self, x_label: str, y_label: str) -> None:
        super().__init__(x_label, y_label)
        self.view.setMouseEnabled(x=True, y=False)
        self.view.disableAutoRange()
        self.overlays = [
            self.curve(overlay_colour(place), f"Overlay {place + 1}")
            for place in range(MOST_OVERLAYS)
        ]
        self.dot = pg.ScatterPlotItem(size=9, brush=None, pen=pg.mkPen(_CURSOR_COLOUR, width=2))
        self.dot.setZValue(5)
        self._note = Text(wrap=False)
        self._note.setParent(self)
        self._note.move(8, 2)
        self._note.hide()
        self.view.addItem(self.dot, ignoreBounds=True)
        self.view.sigXRangeChanged.connect(self.redraw)
        self.view.sigResized.connect(self.redraw)
        self.scene().sigMouseClicked.connect(self._clicked)

    @property
    def span(self) -> tuple[float, float]:
        low, high = self.view.viewRange()[0]
        return float(low), float(high)

    @property
    def pixels(self) -> int:
        return max(50, round(self.view.width() * self.devicePixelRatioF()))

    def note(self, words: str) -> None:
        """A line above the plot, for what its cursor reads where there is no other room."""
        self._note.setText(words)
        self._note.setVisible(bool(words))
        self._note.adjustSize()
        self.item.setContentsMargins(2, self._note.height() + 4 if words else 8, 10, 2)

    def redraw(self) -> None:
        raise NotImplementedError

    def pick(self, x: float, within: float) -> None:
        raise NotImplementedError

    def reset_zoom(self) -> None:
        self.zoomed = False
        if self._home:
            self.view.setXRange(*self._home[0], padding=0)

    def fit(self, shown: list[Curves], lowest: float = -np.inf) -> None:
        low = max(min(float(one.y.min()) for one in shown), lowest)
        high = max(float(one.y.max()) for one in shown)
        margin = MARGIN * (high - low) or 1.0
        self.view.setYRange(low - margin, high + margin, padding=0)

    def _clicked(self, event: Any) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            low, high = self.span
            within = SNAP_PIXELS * (high - low) / self.view.width()
            self.pick(self.view.mapSceneToView(event.scenePos()).x(), within)


class TimePlot(AlongX):
    """`aligned` lays overlays on its first channel, cycle on cycle.

    `from_zero` keeps zero in view, so that a steady envelope looks steady.
    """

    def __init__(self, quantity: str, *, aligned: bool = False, from_zero: bool = False) -> None:
        super().__init__("Time (s)", quantity)
        self._is_aligned, self._is_from_zero = aligned, from_zero
        self.curves = [self.curve(theme.PHASE_COLOURS[phase], phase) for phase in PHASES]
        self._trace: Trace | None = None
        self._channels: dict[int, Channel] = {}
        self._others: list[Row] = []
        self._picked_s: float | None = None

    def show_trace(self, trace: Trace, channels: dict[int, Channel]) -> None:
        """`channels` are by their rows."""
        self._trace, self._channels, self._picked_s = trace, channels, None
        for curve in self.curves:
            curve.clear()
        self.dot.clear()
        self.redraw()

    def forget(self) -> None:
        """Before its files are removed."""
        self._trace = None
        for curve in (*self.curves, self.dot):
            curve.clear()

    def span_all_of(self, trace: Trace) -> None:
        fewest_s = min(trace.seconds, FEWEST_SAMPLES / trace.rate_hz)
        self.view.setLimits(xMin=0, xMax=trace.seconds, minXRange=fewest_s)
        self.frame((0, trace.seconds), (0, 1))
        self.reset_zoom()

    def follow(self, leader: "TimePlot") -> None:
        if self.span != leader.span:
            self.view.setXRange(*leader.span, padding=0)

    def overlay(self, others: list[Row]) -> None:
        self._others = others
        for curve in self.overlays:
            curve.clear()
        self.redraw()

    def redraw(self) -> None:
        if self._trace is None or not self._trace.length:
            return
        own = self._trace.window(list(self._channels), *self.span, self.pixels)
        for channel, y in zip(self._channels.values(), own.y, strict=True):
            self.curves[PHASES.index(channel.phase[:1] or "A")].setData(own.x, y)
        others = [self._overlaid(other, self._trace) for other in self._others]
        for curve, other in zip(self.overlays, others, strict=False):
            curve.setData(other.x, other.y[0])
        zero = [Curves(own.x[:1], np.zeros((1, 1)))] if self._is_from_zero else []
        self.fit([own, *others, *zero])

    def _overlaid(self, other: Row, own: Trace) -> Curves:
        if self._is_aligned:
            first = Row(own, next(iter(self._channels)))
            return aligned_window(other, first, *self.span, self.pixels)
        return other.trace.window([other.row], *self.span, self.pixels)

    def pick(self, x: float, within: float) -> None:
        """The largest value within reach, down to its very sample."""
        if self._trace is None or not self._trace.length:
            return
        trace, rows = self._trace, list(self._channels)
        near = trace.window(rows, x - within, x + within, self.pixels)
        while len(near.x) > 1 and near.x[0] == near.x[1]:  # Still pairs of extremes.
            x, within = near.x[np.abs(near.y).max(axis=0).argmax()], 2 * (near.x[2] - near.x[0])
            near = trace.window(rows, x - within, x + within, self.pixels)
        at = int(np.abs(near.y).max(axis=0).argmax())
        time_s, values = float(near.x[at]), near.y[:, at]
        self.dot.setData([time_s] * len(values), values)
        read = zip(self._channels.values(), values, strict=True)
        words = f"{time_s:.5f} s: " + ", ".join(
            f"{channel.phase} {value:.4g} {channel.unit}".strip() for channel, value in read
        )
        if self._picked_s is not None and time_s != self._picked_s:
            apart_s = abs(time_s - self._picked_s)
            words += f". {apart_s:.5f} s from the last, or {1 / apart_s:.4g} Hz"
        self._picked_s = time_s
        self.read.emit(f"{words}.")


def link(first: TimePlot, second: TimePlot) -> None:
    """They show the same time."""
    first.view.sigXRangeChanged.connect(lambda: second.follow(first))
    second.view.sigXRangeChanged.connect(lambda: first.follow(second))


class SpectrumView(AlongX):
    def __init__(self) -> None:
        super().__init__("Frequency (Hz)", "Level (dB)")
        self.trace = self.curve(name="Spectrum")
        self.spectrum: Spectrum | None = None
        self.others: list[Spectrum | None] = []
        self.line: Line | None = None
        self._cursor: Cursor = "peak"
        self._places = pg.ScatterPlotItem(size=8, symbol="t", brush=_CURSOR_COLOUR, pen=None)
        self.view.addItem(self._places, ignoreBounds=True)

    def limit_to(self, rate_hz: float) -> None:
        """The frequencies that a signal of this sample rate holds."""
        self.view.setLimits(xMin=0, xMax=rate_hz / 2, minXRange=_NARROWEST_HZ)

    def show_spectra(self, spectrum: Spectrum | None, others: list[Spectrum | None]) -> None:
        self.spectrum, self.others = spectrum, others
        self.say("" if spectrum else "Too little signal for a spectrum. Zoom out in time.")
        self.mark_places(spectrum.marks if spectrum else ())
        for curve in (self.trace, *self.overlays):
            curve.clear()
        self.redraw()
        if spectrum and self.line:
            self.pick(self.line.hertz, 4 * spectrum.step_hz)

    def forget(self) -> None:
        self.line = None
        self.dot.clear()
        self._places.clear()
        self.show_spectra(None, [])

    def figure_shown(self) -> Plotted | None:
        """With the cursor's line, and what it reads."""
        chart, line = super().figure_shown(), self.line
        if isinstance(chart, Chart) and line:
            title = f"Cursor at {line.hertz:.2f} Hz, {line.level_db:.1f} dB"
            return replace(chart, title=title, marks=[*chart.marks, (line.hertz, "Cursor")])
        return chart

    def use_cursor(self, cursor: Cursor) -> None:
        self._cursor = cursor
        self._show_cursor()

    def redraw(self) -> None:
        if self.spectrum is None:
            return
        shown = []
        for curve, spectrum in zip(
            (self.trace, *self.overlays), (self.spectrum, *self.others), strict=False
        ):
            if spectrum:
                shown.append(spectrum.aligned_on(self.spectrum).curve(*self.span, 2 * self.pixels))
                curve.setData(shown[-1].x, shown[-1].y[0])
        self.fit(shown, LOWEST_SHOWN_DB)

    def pick(self, x: float, within: float) -> None:
        if self.spectrum:
            self.line = self.spectrum.peak_near(x, within)
            self._show_cursor()

    def _show_cursor(self) -> None:
        spectrum, line = self.spectrum, self.line
        if spectrum is None or line is None:
            return
        self.dot.setData([line.hertz], [line.level_db])
        places = [
            spectrum.peak_near(hertz, spectrum.step_hz)
            for hertz in cursor_places(self._cursor, line, spectrum.supply_hz)
            if hertz < spectrum.step_hz * len(spectrum.power)
        ]
        self._places.setData([one.hertz for one in places], [one.level_db + 3 for one in places])
        words = cursor_words(self._cursor, line, spectrum)
        for place, other in enumerate(self.others, 1):
            if other:
                there = other.aligned_on(spectrum).peak_near(line.hertz, 2 * other.step_hz)
                words += f" Overlay {place}: {there.level_db:.1f} dB."
        self.read.emit(words)
