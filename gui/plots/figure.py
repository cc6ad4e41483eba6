"""Drawing charts and heat maps."""

import html
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt

import resources
from analysis.figures import Chart, HeatMap, Plotted, Series
from gui import theme
from gui.plots.plot import Plot

_SYMBOLS = ("o", "s", "t", "d", "+", "t1", "x")
"""Seven shapes and eight colours, so that no two of 56 series look alike."""


class FigureView(Plot):
    def __init__(self) -> None:
        super().__init__("", "")
        self._beside: Any = None
        self._figure: Plotted | None = None
        self._colours: Sequence[str] = ()

    # Made only when first needed: a colour bar takes as long to build as the plot itself.
    @cached_property
    def _image(self) -> Any:
        return pg.ImageItem()

    @cached_property
    def _scale(self) -> Any:
        scale = pg.ColorBarItem(interactive=False, width=12, colorMap="viridis", colorMapMenu=False)
        scale.setImageItem(self._image)
        return scale

    @cached_property
    def _legend(self) -> Any:
        return pg.LegendItem(verSpacing=-6)

    def figure_shown(self) -> Plotted | None:
        return self._figure

    def reading_at(self, point: QPointF) -> str:
        heat = self._figure
        if not isinstance(heat, HeatMap):
            return super().reading_at(point)
        cell = self._image.mapFromParent(point)
        if not (0 <= cell.x() < heat.values.shape[0] and 0 <= cell.y() < heat.values.shape[1]):
            return ""
        return (
            f"{heat.x_label or 'x'}: {point.x():.5g}, {heat.y_label or 'y'}: {point.y():.4g}, "
            f"{heat.scale_label}: {heat.values[int(cell.x()), int(cell.y())]:.3g}"
        )

    def _paper_colours(self) -> list[str]:
        return []

    def show_figure(self, figure: Plotted | None, colours: Sequence[str] = ()) -> None:
        """`colours` are those of a chart's series, in place of the usual ones."""
        self._figure, self._colours = figure, colours
        self.item.clear()
        self._put_beside(None)
        self.mark_places(figure.marks if isinstance(figure, Chart) else ())
        is_empty = figure is None or (isinstance(figure, Chart) and not figure.series)
        self.say("Nothing to show yet." if is_empty else "")
        if figure is None:
            return
        self.rename(x=figure.x_label, y=figure.y_label, title=figure.title)
        self._name_rows(figure.y_ticks)
        self.view.setAspectLocked(isinstance(figure, Chart) and figure.style == "orbit")
        if isinstance(figure, HeatMap):
            self._draw_map(figure)
        else:
            self._draw_chart(figure, colours)
        self.reset_zoom()
        if isinstance(figure, Chart) and figure.series:
            self._leave_room(figure)

    def _follow_theme(self) -> None:
        """Legend, colour bar and labels get their colours when they are drawn."""
        super()._follow_theme()
        was_zoomed, (x_range, y_range) = self.zoomed, self.view.viewRange()
        self.show_figure(self._figure, self._colours)
        if was_zoomed:
            self.view.setRange(xRange=x_range, yRange=y_range, padding=0)
            self.zoomed = True

    def _leave_room(self, chart: Chart) -> None:
        if chart.y_ticks:
            rows = [at for at, _ in chart.y_ticks]
            self.view.setYRange(min(rows) - 0.6, max(rows) + 0.6, padding=0)
        elif chart.least_height:
            values = np.concatenate([series.y for series in chart.series])
            room = max(0, chart.least_height - np.ptp(values)) / 2
            self.view.setYRange(values.min() - room, values.max() + room, padding=0.1)
        if chart.x_ticks:
            places = np.concatenate([series.x for series in chart.series])
            self.view.setXRange(places.min() - 0.5, places.max() + 0.5, padding=0.05)

    def _name_rows(self, ticks: Sequence[tuple[float, str]]) -> None:
        axis, metrics = self.item.getAxis("left"), self.fontMetrics()
        named = [
            (at, metrics.elidedText(text, Qt.TextElideMode.ElideRight, 200)) for at, text in ticks
        ]
        axis.setTicks([named] if named else None)
        axis.setWidth(max([54, *(metrics.horizontalAdvance(text) + 16 for _, text in named)]))

    def _draw_map(self, figure: HeatMap) -> None:
        self._image.setImage(figure.values, autoLevels=False)
        self._image.setRect(QRectF(*figure.extent))
        self.item.addItem(self._image)
        self._scale.setColorMap(pg.colormap.get("CET-D1" if sum(figure.levels) == 0 else "viridis"))
        self._scale.setLevels(figure.levels)
        self._scale.axis.setTextPen(theme.colours["muted"])
        self._scale.axis.setLabel(figure.scale_label, color=theme.colours["muted"])
        self._scale.axis.setWidth(56)
        self._put_beside(self._scale)
        self.item.getAxis("bottom").setTicks(None)
        if figure.path:
            self._draw_path(figure.path, QRectF(*figure.extent))

    def _draw_path(self, path: Series, area: QRectF) -> None:
        colour = resources.catalogue("theme")["on_heat"]
        self.item.plot(path.x, path.y, pen=pg.mkPen(colour, width=2, style=Qt.PenStyle.DashLine))
        name = pg.TextItem(path.name, theme.colours["text"], fill=theme.colours["card"])
        name.setPos(area.bottomLeft())  # The top, since y runs upwards.
        self.item.addItem(name, ignoreBounds=True)

    def _draw_chart(self, figure: Chart, colours: Sequence[str]) -> None:
        self._legend.clear()
        self._legend.setLabelTextColor(theme.colours["text"])
        self.item.getAxis("bottom").setTicks([list(figure.x_ticks)] if figure.x_ticks else None)
        for place, series in enumerate(figure.series):
            colour = theme.SERIES_COLOURS[place % len(theme.SERIES_COLOURS) if series.name else 0]
            colour = colours[place] if colours else theme.PHASE_COLOURS.get(series.phase, colour)
            drawn = self.item.plot(
                series.x,
                series.y,
                pen=None if figure.style == "scatter" else colour,
                symbol=_SYMBOLS[place % len(_SYMBOLS)]
                if figure.style in ("points", "scatter")
                else None,
                symbolSize=7,
                symbolBrush=colour,
                symbolPen=None,
            )
            if series.name:
                self._legend.addItem(drawn, html.escape(series.name[:30]))
        if self._legend.items:
            self._legend.setMaximumHeight(24 * len(self._legend.items))
            self._put_beside(self._legend)

    def _put_beside(self, item: Any) -> None:
        if self._beside is not None:
            self.item.layout.removeItem(self._beside)
            self._beside.hide()
        self._beside = item
        if item is not None:
            self.item.layout.addItem(item, 2, 3)
            item.show()
