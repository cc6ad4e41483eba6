"""Six channels on two modules, from the wiring to a printed report."""

import numpy as np
import pytest
from PySide6.QtCore import Qt

from gui.preferences import Preferences
from tests.support.daq_stand_in import MAINS, MODULE, mains
from tests.support.documents import pdf_text

WATTS = 1.5 * 400 * np.sqrt(2 / 3) * 4 * np.cos(np.radians(35))


def choose_module(user, box, name):
    titles = [box.itemText(place) for place in range(box.count())]
    user.choose(box, next(title for title in titles if title.startswith(name)))


def wire_up(user, daq):
    page = user.go("Set up")
    form = page.source.forms["ni"]
    user.click(form.more.toggle)
    user.type(form.remote, daq.address)
    user.click(form.search_button)
    user.wait(lambda: form.device.count() > 2)
    choose_module(user, form.device, MODULE)
    user.click(form.wiring.optional_fold.toggle)
    choose_module(user, form.wiring.optional.voltages.module, MAINS)
    assert not page.phasors.isVisible()
    user.click(page.source.connect_button)
    user.wait(lambda: user.bench.check)
    return page


def record_one_second(user):
    record = user.go("Record")
    record.tabs.setCurrentIndex(1)
    user.type(record.seconds, 1)
    user.click(record.take.record_button)
    return record.take


def test_swapped_leads_are_corrected_and_the_report_has_the_readings(
    open_window, workspace, daq, chosen_file, opened_files, tmp_path
):
    daq.add_modules()
    daq.speed = 8
    daq.signals[MAINS] = lambda channel, time_s: mains((0, 2, 1)[channel], time_s)
    user = open_window(workspace)
    page = wire_up(user, daq)
    user.wait(lambda: "voltage B is on C" in page.check.text() and len(page.phasors.arrows) == 6)
    assert page.check.property("tone") == user.window.strip.state.property("tone") == "warn"

    take = record_one_second(user)
    user.wait(lambda: "currents are good" in take.banner.text())
    user.click(take.keep_button)
    assert len(workspace.load(workspace.recordings()[0]).channels) == 6
    verdict = user.diagnose()
    assert (verdict.status, verdict.readings.volts) == ("diagnosed", None)
    assert any("voltage B is on C" in note for note in verdict.notes)

    user.go("Set up")
    user.click(page.rewire_button)
    user.wait(lambda: "Signal good" in user.window.strip.state.text() and user.bench.check)
    assert not page.rewire_button.isVisible()
    wired = {one.phase: one.channel[-1] for one in Preferences.load().daq.voltages}
    assert wired == {"A": "0", "B": "2", "C": "1"}
    user.type(page.motor.kw, 2)
    user.choose(page.motor.poles, "4")
    user.click(page.motor.save_button)

    live = user.go("Live")
    user.wait(lambda: live.readings.isVisible() and live.readings.shown["Voltage"] == "400 V")
    assert live.readings.shown["Power factor"] == "0.82"

    readings = user.diagnose().readings
    assert readings.power_w == pytest.approx(WATTS, rel=0.01)
    assert readings.torque_nm == pytest.approx(WATTS / (60 * np.pi), rel=0.02)
    shown = user.window.page("Diagnose").view.readings.shown
    assert shown["Load"] == "80%"
    chosen_file(tmp_path / "report.pdf")
    user.press(Qt.Key.Key_P, Qt.KeyboardModifier.ControlModifier)
    user.wait(lambda: opened_files)
    history = user.go("History")
    user.wait(lambda: history.indicator.findText("Power") > 0)
    text = " ".join(pdf_text(tmp_path / "report.pdf").split())
    for words in ("Supply and power", "Supply unbalance", MAINS, *shown, *shown.values()):
        assert words in text


def test_three_currents_show_nothing_of_voltages(running):
    assert not running.go("Set up").phasors.isVisible()
    assert not running.go("Live").readings.isVisible()
    running.diagnose()
    assert not running.window.page("Diagnose").view.readings.isVisible()
