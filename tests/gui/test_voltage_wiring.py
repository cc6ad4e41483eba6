import pytest

from acquisition.sources.daq import DaqSettings
from gui.preferences import Preferences
from tests.support.daq_stand_in import LOW_VOLTS, MAINS, mains


def wire(user, daq):
    daq.add_modules()
    daq.speed = 3
    panel = user.go("Set up").source
    form = panel.forms["ni"]
    user.click(form.more.toggle)
    user.type(form.remote, daq.address)
    user.click(form.search_button)
    user.wait(lambda: form.device.count() == 4)
    assert not form.wiring.optional.isVisible()
    user.click(form.wiring.optional_fold.toggle)
    user.choose(form.wiring.optional.voltages.module, f"{MAINS} (NI 9244)")
    user.choose(form.wiring.optional.speed.module, f"{LOW_VOLTS} (NI 9215)")
    return panel, form


def test_swapped_leads_are_corrected_remembered_and_recorded(open_window, workspace, daq):
    daq.signals[MAINS] = lambda channel, time_s: mains([1, 0, 2][channel], time_s)
    user = open_window(workspace)
    panel, form = wire(user, daq)
    assert form.at_stake()
    user.click(panel.connect_button)
    user.wait(lambda: user.bench.check and user.bench.check.correction)
    panel.rewire(user.bench.check.correction)
    user.wait(lambda: user.bench.check and not user.bench.check.problems)
    saved = Preferences.load().daq
    assert [one.channel[-1] for one in saved.voltages_in_order] == ["1", "0", "2"]
    assert form.settings().voltages == tuple(saved.voltages_in_order)
    assert form.settings().speed == saved.speed
    record = user.go("Record")
    record.tabs.setCurrentIndex(1)
    user.type(record.seconds, 1)
    user.click(record.take.record_button)
    user.click(record.take.keep_button)
    take = workspace.load(workspace.recordings()[0])
    assert "voltage A = cDAQ1Mod2/ai1" in take.provenance.device
    assert take.samples[6].mean() == pytest.approx(1750, rel=0.002)


def test_a_module_that_is_missing_keeps_its_wiring(open_window, workspace, daq):
    user = open_window(workspace)
    _, form = wire(user, daq)
    user.choose(form.wiring.optional.voltages.connection, "Between lines")
    form.wiring.optional.voltages.rows[2].used.click()
    user.type(form.wiring.optional.voltages.rows[0].delay, 120)
    wiring = form.settings()
    assert [(one.phase, one.delay_us) for one in wiring.voltages] == [("AB", 120), ("BC", 0)]
    del daq.devices[MAINS]
    user.click(form.search_button)
    user.wait(lambda: form.device.count() == 3)
    assert "not found" in form.wiring.optional.voltages.module.currentText()
    assert form.settings() == wiring


def test_wiring_stored_without_voltages_still_loads():
    stored = """{"device": "Dev1", "rate_hz": 1000.0, "remote": "", "inputs": [{"phase": "A",
    "channel": "Dev1/ai0", "range": 5.0, "terminal": "RSE", "ratio": 10.0, "inverted": true}]}"""
    loaded = DaqSettings.model_validate_json(stored)
    assert (loaded.inputs[0].gain, loaded.voltages, loaded.speed) == (-10, (), None)


def test_the_simulator_shows_a_bad_supply(open_window, workspace):
    user = open_window(workspace)
    panel = user.go("Set up").source
    user.click(panel.kinds["simulator"])
    form = panel.forms["simulator"]
    form.voltages.click()
    user.type(form.unbalance, 2)
    user.click(panel.connect_button)
    user.wait(lambda: user.bench.header)
    assert user.bench.stream.ring.header.rows_of("voltage") == [3, 4, 5]
    assert user.bench.simulated.state.supply_unbalance == 0.02
