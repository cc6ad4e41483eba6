import time

import numpy as np

from acquisition.sources.daq import DaqSettings
from acquisition.sources.ni.source import NiSource
from acquisition.sources.remote import Remote
from gui.pages.setup.daq_form import DaqForm
from gui.preferences import Preferences
from tests.support.certificates import make_certificate
from tests.support.daq_stand_in import CARD, MODULE, SMALL_CARD, DaqStandIn, balanced


def connect(user, daq, device=MODULE):
    page = user.go("Set up")
    form = page.source.forms["ni"]
    user.click(form.more.toggle)
    user.type(form.remote, daq.address)
    user.click(form.search_button)
    user.wait(lambda: form.device.count() == 2)
    user.choose(form.device, form.device.itemText([MODULE, CARD].index(device)))
    user.click(page.source.connect_button)
    user.wait(lambda: user.bench.check)
    return page


def test_a_reversed_sensor_is_named_flipped_and_recorded(open_window, workspace, daq):
    daq.speed, daq.signal = 3, lambda channel, time_s: balanced(channel, time_s) * (-1) ** channel
    user = open_window(workspace)
    page = connect(user, daq, CARD)
    assert "Reversed sensor B" in user.window.strip.state.text()
    user.click(page.flip_button)
    user.wait(lambda: "Signal good" in user.window.strip.state.text())
    assert page.source.forms["ni"].wiring.rows["B"].inverted.isChecked()
    assert Preferences.load().daq.inputs[1].inverted
    record = user.go("Record")
    record.tabs.setCurrentIndex(1)
    user.type(record.seconds, 1)
    user.click(record.take.record_button)
    user.click(record.take.keep_button)
    assert workspace.load(workspace.recordings()[0]).currents().ratios == (1, -1, 1)


def test_a_voltage_card_records_no_amperes_until_every_ratio_is_given(open_window, workspace, daq):
    daq.speed = 3
    user = open_window(workspace)
    source = connect(user, daq, CARD).source
    rows = source.forms["ni"].wiring.rows
    assert [row.ratio.text() for row in rows.values()] == ["Not known"] * 3
    assert user.bench.header.currents().unit == "V"
    user.type(rows["A"].ratio, 10)
    user.click(source.connect_button)
    user.wait(lambda: "phase B and phase C is not known" in source.bar.banner.text())
    for phase in "BC":
        user.type(rows[phase].ratio, 10)
    user.click(source.connect_button)
    user.wait(lambda: user.bench.header and user.bench.header.currents().ratios == (10, 10, 10))
    assert user.bench.header.currents().unit == "A"


def test_a_profile_brings_its_wiring_back(open_window, workspace, daq):
    daq.speed = 3
    user = open_window(workspace)
    form = connect(user, daq, CARD).source.forms["ni"]
    for phase, ratio in zip("ABC", (10, 10, 25), strict=True):
        user.type(form.wiring.rows[phase].ratio, ratio)
    user.choose(form.wiring.rows["C"].channel, "ai5")
    user.type(form.profile, "Bench 2")
    user.click(form.save_profile_button)
    wiring = form.settings()
    user.choose(form.device, form.device.itemText(0))
    form.profile.activated.emit(0)
    user.wait(lambda: form.device.count())
    assert form.settings() == wiring == Preferences.load().profiles["Bench 2"]


def test_an_unplugged_device_comes_back_by_itself(open_window, workspace, daq):
    daq.speed = 3
    user = open_window(workspace)
    page = connect(user, daq)
    daq.faults = {"ReadAnalogF64": [-88709], "StartTask": [-88705]}
    user.wait(lambda: "unplugged" in page.source.bar.banner.text())
    user.wait(lambda: "Signal good" in user.window.strip.state.text())
    assert len(daq.tasks) == 1


def test_a_frozen_window_and_training_cost_no_sample(open_window, demo, daq, monkeypatch):
    def chirp(channel, time_s):
        return balanced(channel, time_s) * (1 + time_s / 1000)

    daq.speed, daq.signal = 1, chirp
    user = open_window(demo)
    connect(user, daq)
    record, first_model = user.go("Record"), user.bench.card.id
    record.tabs.setCurrentIndex(1)
    user.type(record.seconds, 6)
    user.click(record.take.record_button)
    user.wait(lambda: record.take.session.recorder)
    user.click(user.go("Train").train_button)
    deadline = time.monotonic() + 3
    while time.monotonic() < deadline:
        sum(range(3_000_000))  # Holds the interpreter lock, as a stuck window would.
    user.wait(lambda: record.take.session.take and user.bench.card.id != first_model)
    taken = demo.load(record.take.session.take)
    user.bench.disconnect_source()

    daq.speed = float("inf")
    reference = NiSource(DaqSettings(device=MODULE, remote=daq.address))
    reference.open()
    sent = np.hstack([reference.read().samples for _ in range(600)])
    reference.close()
    start = int(np.abs(sent - taken.samples[:, :1]).sum(axis=0).argmin())
    assert taken.gaps == ()
    assert np.array_equal(taken.samples, sent[:, start : start + 6000])


def test_a_chassis_is_reached_with_a_chosen_certificate(
    open_window, workspace, chosen_file, tmp_path
):
    key, certificate = make_certificate(tmp_path, "server")
    daq = DaqStandIn((key.read_bytes(), certificate.read_bytes()))
    daq.speed = 3
    user = open_window(workspace)
    page = user.go("Set up")
    form = page.source.forms["ni"]
    try:
        user.click(form.more.toggle)
        user.type(form.remote, daq.address)
        chosen_file(certificate)
        user.click(form.certificate_button)
        assert not form.unencrypted.isEnabled()
        user.click(form.search_button)
        user.wait(lambda: form.device.count() == 2)
        user.click(page.source.connect_button)
        user.wait(lambda: "Signal good" in user.window.strip.state.text())
        assert Preferences.load().daq.server == Remote(daq.address, str(certificate))
    finally:
        user.bench.disconnect_source()
        daq.stop()


def test_older_settings_for_another_pc_say_what_to_do_and_lose_nothing(
    open_window, workspace, monkeypatch
):
    channels = []
    monkeypatch.setattr("grpc.insecure_channel", lambda *given, **_: channels.append(given))
    # The search runs in another process, where no channel could be intercepted.
    monkeypatch.setattr(DaqForm, "search", lambda _: None)
    stored = """{"ni": {"device": "Dev1", "rate_hz": 2000.0, "remote": "bench.invalid",
        "inputs": [{"phase": "A", "channel": "Dev1/ai2", "ratio": 25.0}]}}"""
    saved = Preferences.model_validate_json(stored).daq
    user = open_window(workspace, daq=saved, connected=True)
    page = user.go("Set up")
    user.wait(lambda: "needs its server's certificate" in page.source.bar.banner.text())
    form = page.source.forms["ni"]
    assert form.settings() == user.bench.preferences.daq == saved
    user.click(form.more.toggle)
    user.click(form.unencrypted)
    assert form.settings() == saved.model_copy(update={"unencrypted": True})
    user.type(form.remote, "other.invalid")
    assert not form.settings().unencrypted
    assert not channels


def test_a_channel_offers_only_its_own_modes_and_ranges(open_window, workspace, daq):
    daq.add_small_devices()
    daq.speed, daq.devices = 3, {name: daq.devices[name] for name in (MODULE, SMALL_CARD)}
    user = open_window(workspace)
    form = connect(user, daq).source.forms["ni"]
    user.choose(form.device, form.device.itemText(1))
    row = form.wiring.rows["A"]
    assert (row.value().terminal, row.value().range) == ("DIFF", 20)
    user.choose(row.channel, "ai7")
    assert (row.terminal.count(), row.range.count()) == (1, 1)
    assert (row.value().terminal, row.value().range) == ("RSE", 10)


def test_help_saves_a_support_file_during_a_take(
    open_window, workspace, daq, chosen_file, tmp_path
):
    daq.speed = 1
    user = open_window(workspace)
    connect(user, daq)
    record = user.go("Record")
    record.tabs.setCurrentIndex(1)
    user.type(record.seconds, 3)
    user.click(record.take.record_button)
    user.wait(lambda: record.take.session.recorder)
    path = tmp_path / "help.txt"
    chosen_file(path)
    next(one for one in user.window.help.actions() if "support" in one.text()).trigger()
    user.wait(lambda: path.exists() and record.take.session.take)
    text = path.read_text("utf-8")
    assert "NI 9246" in text
    assert "Nothing was acquired" in text
    taken = workspace.load(record.take.session.take)
    assert (taken.seconds, taken.gaps) == (3, ())
