"""The plot that all others are built on: themed, with units, a cursor read-out and Save figure."""

import html
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRect, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QToolTip, QWidget

from acquisition.system.errors import BenchError
from analysis.figures import Chart, Mark, Plotted, Series
from gui import theme
from gui.parts.basics import tip
from gui.parts.dialogs import file_to_save
from gui.plots.drawings import PlotDrawing, named
from gui.plots.saving import ask_to_save

_COLUMN_WEIGHT = 30
"""A pixel sideways counts as this many in height, so that a curve is read where the pointer is."""


def picture_of(widget: QWidget) -> QPixmap:
    """As it is on the screen, under a line with its plots' captions."""
    shown = widget.grab()
    captions = dict.fromkeys(plot.caption for plot in widget.findChildren(Plot) if plot.caption)
    if not captions:
        return shown
    top, ratio = 2 * widget.fontMetrics().height(), shown.devicePixelRatio()
    picture = QPixmap(shown.width(), shown.height() + round(top * ratio))
    picture.setDevicePixelRatio(ratio)
    picture.fill(QColor(theme.colours["card"]))
    with QPainter(picture) as painter:
        painter.setPen(QColor(theme.colours["text"]))
        line = QRect(0, 0, widget.width(), top)
        painter.drawText(line, Qt.AlignmentFlag.AlignCenter, "; ".join(captions))
        painter.drawPixmap(0, top, shown)
    return picture


def save_picture(widget: QWidget) -> None:
    path = file_to_save(widget, "plot.png", "PNG picture (*.png)")
    if path and not picture_of(widget).save(str(path), "PNG"):
        raise BenchError(f"Cannot write {path}. Choose another folder.")


class Plot(pg.PlotWidget):
    def __init__(self, x_label: str, y_label: str, title: str = "") -> None:
        super().__init__(enableMenu=False)
        self.item = self.getPlotItem()
        self.view = self.item.getViewBox()
        self._names = {"bottom": x_label, "left": y_label}
        self._title = title
        self._inked: list[Any] = []
        self._marks: list[Any] = []
        self._named: list[Mark] = []
        self._hint = ""
        self.caption = ""
        """Whose signal it is, for the title of a saved figure."""
        self.item.hideButtons()
        self.item.setContentsMargins(2, 0 if title else 8, 10, 2)
        self.item.getAxis("left").setWidth(54)
        for side in self._names:
            axis = self.item.getAxis(side)
            axis.enableAutoSIPrefix(False)
            axis.setStyle(maxTickLevel=1)
        self.setMinimumSize(170, 80)
        self.setAcceptDrops(False)  # Dropped files go to the window.
        self.viewport().setAcceptDrops(False)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAccessibleName(title or y_label)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.addAction("Reset zoom", self.reset_zoom)
        self.addAction("Save figure…", self.ask_to_save)
        self.zoomed = False
        self._home: tuple[tuple[float, float], tuple[float, float]] | None = None
        self.view.sigRangeChangedManually.connect(self._note_zoom)
        self.view.sigXRangeChanged.connect(self._name_marks)
        self.view.sigResized.connect(self._name_marks)
        self.scene().sigMouseMoved.connect(self._read_out)
        self._restyle()
        self._styled_in = dict(theme.colours)

    def sizeHint(self) -> QSize:
        return QSize(260, 100)

    def curve(self, colour: str = "", name: str | None = None) -> Any:
        """A line, in the text colour unless one is given. Make it once and refill it."""
        # Wider or antialiased pens cost a hundred times as much to draw.
        made = pg.PlotCurveItem(pen=pg.mkPen(colour or theme.colours["text"]), name=name)
        made.setSkipFiniteCheck(True)
        self.item.addItem(made)
        if not colour:
            self._inked.append(made)
        return made

    def mark_places(self, marks: Sequence[Mark]) -> None:
        """Dashed, named lines. They are made once and moved about."""
        self._named = marks = sorted(marks)
        while len(self._marks) < len(marks):
            placing = {"position": 0.99, "rotateAxis": (1, 0), "anchors": [(1, 0), (1, 0)]}
            self._marks.append(pg.InfiniteLine(label=" ", labelOpts=placing))
            self.view.addItem(self._marks[-1], ignoreBounds=True)
        for place, line in enumerate(self._marks):
            line.setVisible(place < len(marks))
            if place < len(marks):
                line.setPos(marks[place][0])
                line.setPen(theme.colours["disabled"], style=Qt.PenStyle.DotLine)
                line.label.setColor(theme.colours["muted"])
        self._name_marks()

    def figure_shown(self) -> Plotted | None:
        series = []
        for line in self._lines():
            x, y = line.getData()
            series.append(Series(line.name() or "", np.array(x), np.array(y)))
        if not series:
            return None
        style: Any = "orbit" if self.view.state["aspectLocked"] else "curves"
        x_label, y_label = self._names["bottom"], self._names["left"]
        return Chart(self._title, x_label, y_label, series, style, marks=self._named)

    def drawing(self) -> PlotDrawing | None:
        """What it shows now, at the present zoom."""
        figure = self.figure_shown()
        if figure is None or self._hint:
            return None
        title = " – ".join(filter(None, (figure.title, self.caption)))
        self.view.prepareForPaint()  # An automatic range waits for the next painting.
        x_range, y_range = map(tuple, self.view.viewRange())
        titled = replace(figure, title=title)
        return PlotDrawing(titled, x_range, y_range, self._paper_colours(), self.caption)

    def ask_to_save(self) -> None:
        ask_to_save(self, {self.accessibleName(): self.drawing()})

    def reading_at(self, point: QPointF) -> str:
        """In words, the trace's nearest point: in the pointer's column, and then in height."""
        chart = self.figure_shown()
        if not isinstance(chart, Chart) or self._hint:
            return ""
        wide, high = self.view.viewPixelSize()
        weight = _COLUMN_WEIGHT if chart.style == "curves" else 1
        words, nearest = "", np.inf
        for series in chart.series:
            away = np.hypot(weight * (series.x - point.x()) / wide, (series.y - point.y()) / high)
            at = int(np.nan_to_num(away, nan=np.inf).argmin()) if len(away) else None
            if at is not None and away[at] < nearest:
                x = f"{chart.x_label or 'x'}: {named(float(series.x[at]), chart.x_ticks, 7)}"
                y = f"{chart.y_label or 'y'}: {series.y[at]:.4g}"
                words, nearest = ", ".join(filter(None, (series.name, x, y))), away[at]
        return words

    def _paper_colours(self) -> list[str]:
        with theme.on_paper():
            ink = theme.colours["text"]
        return [
            ink if one in self._inked else one.opts["pen"].color().name() for one in self._lines()
        ]

    def say(self, hint: str) -> None:
        """Words in the middle of a plot that has nothing to show."""
        if hint != self._hint:
            self._hint = hint
            self.viewport().update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._hint:
            with QPainter(self.viewport()) as painter:
                painter.fillRect(self.rect(), QColor(theme.colours["card"]))
                painter.setPen(QColor(theme.colours["muted"]))
                painter.drawText(
                    self.rect(), Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, self._hint
                )

    def frame(self, x: tuple[float, float], y: tuple[float, float]) -> None:
        """Show this range, unless the user has zoomed."""
        if (x, y) != self._home:
            self._home = (x, y)
            if not self.zoomed:
                self.reset_zoom()

    def reset_zoom(self) -> None:
        self.zoomed = False
        if self._home:
            self.view.setRange(xRange=self._home[0], yRange=self._home[1], padding=0)
        else:
            self.view.enableAutoRange()

    def rename(
        self, *, x: str | None = None, y: str | None = None, title: str | None = None
    ) -> None:
        old = self._names["bottom"], self._names["left"], self._title
        new = [
            given if given is not None else kept
            for given, kept in zip((x, y, title), old, strict=True)
        ]
        if new != list(old):
            self._names["bottom"], self._names["left"], self._title = new
            self._restyle()

    def changeEvent(self, event: QEvent) -> None:
        is_built = "_styled_in" in vars(self)
        is_restyled = event.type() == QEvent.Type.StyleChange
        if is_built and is_restyled and self._styled_in != theme.colours:
            self._follow_theme()
        super().changeEvent(event)

    def _follow_theme(self) -> None:
        self._styled_in = dict(theme.colours)
        self._restyle()
        self.mark_places(self._named)

    def _restyle(self) -> None:
        colours = theme.colours
        self.setBackground(colours["card"])
        for side, name in self._names.items():
            axis = self.item.getAxis(side)
            axis.setPen(colours["border"])
            axis.setTextPen(colours["muted"])
            axis.setLabel(html.escape(name), color=colours["muted"])
        if self._title:
            self.item.setTitle(html.escape(self._title), color=colours["text"], size="13px")
            self.item.layout.setRowFixedHeight(0, 22)
        else:
            self.item.setTitle(None)
        for curve in self._inked:
            curve.setPen(colours["text"])

    def _note_zoom(self) -> None:
        self.zoomed = True

    def _lines(self) -> list[Any]:
        """The curves that have something to show, by name."""
        filled = [one for one in self.item.listDataItems() if one.isVisible() and _has_data(one)]
        return sorted(filled, key=lambda one: one.name() or "")

    def _name_marks(self) -> None:
        """Lines too close for a name each share one, until a zoom parts them."""
        low, high = self.view.viewRange()[0]
        room = self.fontMetrics().height() * (high - low) / max(1.0, self.view.width())
        names: dict[int, list[str]] = {}
        first, first_at = 0, -np.inf
        for place, (at, name) in enumerate(self._named):
            if low <= at <= high:
                if at - first_at >= room:
                    first, first_at = place, at
                names.setdefault(first, []).append(name)
        for place, line in enumerate(self._marks):
            text = ", ".join(dict.fromkeys(names.get(place, ())))
            if text != line.label.format:
                line.label.setFormat(text)

    def _read_out(self, position: QPointF) -> None:
        if self.view.sceneBoundingRect().contains(position):
            words = self.reading_at(self.view.mapSceneToView(position))
            QToolTip.showText(self.mapToGlobal(self.mapFromScene(position)), tip(words), self)


def _has_data(curve: Any) -> bool:
    x, _ = curve.getData()
    return x is not None and len(x) > 0
