"""Nothing is cut off or left in the last theme's colours."""

import numpy as np
import pytest
from PySide6.QtWidgets import QWidget

from analysis.figures import Chart, Series
from gui import theme
from gui.plots.figure import FigureView
from tests.support.driving import pixels_of


@pytest.fixture
def light_at_first(lanes):
    theme.choose("light")
    yield
    theme.choose("system")


def test_marks_and_legend_follow_a_switch_of_theme_and_the_zoom_stays(qtbot, light_at_first):
    line = Series("Measured", np.arange(10.0), np.arange(10.0))
    chart = Chart("", "x", "y", [line], "curves", marks=[(5.0, "Rotor bar")])
    plot = FigureView()
    qtbot.addWidget(plot)
    plot.resize(600, 300)
    plot.show_figure(chart)
    plot.show()
    plot.view.setXRange(4, 6, padding=0)
    plot.view.sigRangeChangedManually.emit([True, False])
    old = [theme.colours["muted"], theme.colours["text"]]
    assert all(pixels_of(plot, colour) for colour in old)
    theme.choose("dark")
    assert [pixels_of(plot, colour) for colour in old] == [0, 0]
    assert plot.view.viewRange()[0] == [4, 6]


def test_dialogs_are_as_wide_as_their_contents(open_window, demo):
    user = open_window(demo)
    page = user.go("Dataset")
    for opener in (page.trim_button, page.kinds_button):
        user.click(opener)
        dialog = user.dialog()
        dialog.resize(1, dialog.height())
        parts = [one for one in dialog.children() if isinstance(one, QWidget) and one.isVisible()]
        assert all(dialog.rect().contains(one.geometry()) for one in parts)
        user.click(dialog.cancel_button)


def test_a_history_of_currents_needs_no_sideways_scrolling_on_a_laptop(running):
    running.diagnose()
    page = running.go("History")
    running.wait(lambda: page.trend.entries)
    assert page.table.horizontalHeader().length() <= page.table.viewport().width()
