import pytest
from PySide6.QtWidgets import QAbstractButton, QApplication, QScrollArea

from gui import theme
from gui.window import PAGES


@pytest.fixture(params=[False, True], ids=["light", "dark"])
def dark(request, qapp):
    theme.apply(qapp, request.param)
    yield request.param
    theme.apply(qapp, False)


@pytest.mark.parametrize("full", [False, True], ids=["empty", "full"])
def test_every_page_fits_a_small_screen(open_window, workspace, demo, full, dark):
    user = open_window(demo if full else workspace, source="simulator", connected=full)
    if full:
        user.wait(lambda: user.bench.header)
        user.diagnose()
    for name in PAGES:
        page = user.go(name)
        QApplication.processEvents()
        holder = page.parentWidget().parentWidget()
        assert isinstance(holder, QScrollArea)
        assert (holder.horizontalScrollBar().maximum(), holder.verticalScrollBar().maximum()) == (
            0,
            0,
        ), name
        assert page.hint.text(), name
        for button in page.findChildren(QAbstractButton):
            if button.isVisible() and button.text():
                assert button.width() >= button.sizeHint().width(), button.text()
                assert button.isEnabled() or button.toolTip(), button.text()
    assert user.window.size().toTuple() == (1366, 700)
    assert (user.window.grab().toImage().pixelColor(175, 650).lightness() < 128) == dark
