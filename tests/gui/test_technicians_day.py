from unicodedata import normalize

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QDoubleSpinBox, QLineEdit

from acquisition.sources.daq import DaqSettings
from acquisition.sources.simulator import FAULTS, Simulation, fault_label
from acquisition.workspace.campaign import Campaign
from acquisition.workspace.folder import Workspace
from acquisition.workspace.records import Diagnosis
from gui.preferences import Preferences
from gui.shell.welcome import Welcome
from tests.support.daq_stand_in import MODULE, balanced
from tests.support.documents import pdf_text
from tests.support.driving import Driver

Key = Qt.Key


def take_and_keep(user, page):
    user.press(Key.Key_F9)
    user.wait(lambda: page.take.session.take and not page.take.bar.busy)
    assert "signal is good" in page.take.banner.text()
    user.press(Key.Key_K)


def test_a_new_users_whole_day(qtbot, desk, tmp_path, chosen_file, opened_files):
    Preferences(simulation=Simulation(speed=25, seed=2)).save()
    desk.start()
    welcome = desk.window
    assert isinstance(welcome, Welcome)
    qtbot.mouseClick(welcome.new_button, Qt.MouseButton.LeftButton)
    [folder] = welcome.findChildren(QLineEdit)
    folder.setText(str(tmp_path / "Bench 1"))
    qtbot.keyClick(folder, Key.Key_Return)
    user = Driver(qtbot, desk.window)

    setup = user.go("Set up")
    user.click(setup.source.kinds["simulator"])
    user.click(setup.source.connect_button)
    user.type(setup.motor.name, "Pump 7")
    user.type(setup.motor.rpm, 1721)
    user.click(setup.motor.save_button)
    assert "needs its frequency" in setup.motor.banner.text()
    user.choose(setup.motor.hz, "60 Hz")
    user.click(setup.motor.save_button)
    user.type(user.window.side.operator, "Kim")

    record = user.go("Record")
    assert "At 50% load the slip is about 2.2%" in record.plan.advice.text()
    user.type(record.plan.takes, 2)
    user.type(record.plan.seconds, 4)
    user.click(record.plan.start_button)
    user.wait(lambda: user.bench.header)
    for _ in range(7):
        take_and_keep(user, record)

    desk.window.close()
    desk.start()
    user = Driver(qtbot, desk.window)
    record = user.go("Record")
    user.wait(lambda: user.bench.header)
    assert record.tally.text() == "7 of 20 takes done"
    assert "Still 'bearing damage' at 100%" in record.take.instruction.text()
    for _ in range(13):
        take_and_keep(user, record)
    workspace = Workspace(tmp_path / "Bench 1")
    assert workspace.label_counts() == dict.fromkeys(map(fault_label, FAULTS), 4)
    assert {(t.motor, t.load, t.operator) for t in workspace.recordings()} == {
        ("Pump 7", load, "Kim") for load in ("50%", "100%")
    }

    user.click(record.train_button)
    user.click(user.window.page("Train").train_button)
    user.wait(lambda: user.bench.card)
    user.choose(user.window.simulator.fault, "broken bar")
    assert user.diagnose().label == "broken bar"

    review = user.window.page("Diagnose").view
    user.click(review.wrong_button)
    user.type(user.dialog().findChild(QComboBox), "cracked end ring")
    user.click(user.dialog().confirm_button)
    assert workspace.label_counts()["cracked end ring"] == 1
    assert user.bench.model_is_stale

    chosen_file(tmp_path / "report")
    user.click(review.report_button)
    user.wait(lambda: opened_files)
    text = pdf_text(tmp_path / "report.pdf")
    for words in (
        "Pump 7",
        "1721 rpm",
        "Kim",
        "broken bar",
        "cracked end ring",
        "SIMULATED",
        user.bench.card.id,
    ):
        assert words in normalize("NFKC", text)  # The font joins an "ff" in an id into one sign.


def test_a_verdict_is_immediate_from_the_buffer_and_waits_after_a_change(running):
    page = running.go("Diagnose")
    running.wait(lambda: running.bench.stream.watch().steady_s > 7)
    running.click(page.diagnose_button)
    assert page.view.headline.text() == "Diagnosing…"
    running.wait(lambda: page.verdict)
    [row] = running.bench.workspace.catalogue.select(Diagnosis)
    assert (
        running.bench.workspace.load(running.bench.workspace.recording(row.recording)).seconds == 6
    )

    running.choose(running.window.simulator.fault, "bearing damage")
    assert "has changed since this verdict" in page.bar.banner.text()
    running.click(page.diagnose_button)
    assert page.view.headline.text().startswith("Measuring…")
    running.wait(lambda: page.verdict)
    assert page.verdict.label == "bearing damage"


def test_a_step_inside_a_take_leads_to_an_offered_trim(running):
    page, bench = running.go("Record"), running.bench
    running.tab(page.tabs, "Single take")
    running.type(page.seconds, 40)
    running.press(Key.Key_F9)
    running.wait(lambda: page.take.session.recorder and page.take.session.recorder.recorded_s > 5)
    bench.simulated.state = bench.simulated.state.model_copy(update={"fault": "stator-short"})
    running.wait(page.take.trim_button.isVisible)
    running.press(Key.Key_T)
    take = bench.workspace.recordings()[-1]
    assert 5 < take.trim_start_s < 39
    assert (take.trim_end_s, take.samples) == (40, 40_000)


def test_a_take_waits_for_the_motor_and_says_why(open_window, workspace, daq):
    daq.speed, daq.signal = 4, lambda channel, time_s: 0 * time_s
    Campaign(modes=["healthy"], loads=["50%"], takes=1, seconds=1).save(workspace)
    user = open_window(
        workspace, daq=DaqSettings(device=MODULE, remote=daq.address), connected=True
    )
    page = user.go("Record")
    user.click(page.take.record_button)
    user.wait(lambda: "Start the motor" in page.take.banner.text())
    assert not workspace.recordings()
    daq.signal = balanced
    user.click(page.take.keep_button)
    assert workspace.load(workspace.recordings()[0]).currents().rms().min() > 2.8


def test_dataset_edits_undo_and_never_touch_the_files(open_window, demo):
    user = open_window(demo)
    files = {path: path.read_bytes() for path in demo.folder.glob("recordings/*.tdms")}
    before, page = demo.recordings(), user.go("Dataset")
    user.type(page.filter, "STATOR 25%")
    assert len(page.table.listing) == 3

    user.pick_row(page.table, 0)
    user.wait(page.trim_button.isEnabled)
    user.click(page.trim_button)
    user.type(user.dialog().findChild(QDoubleSpinBox), 5.9)
    user.click(user.dialog().confirm_button)
    assert "at least 0.5 s" in user.dialog().banner.text()
    user.type(user.dialog().findChild(QDoubleSpinBox), 2)
    user.click(user.dialog().confirm_button)
    assert demo.load(page.table.listing[0]).seconds == 4
    assert page.stale.isVisible()

    user.pick_row(page.table, 2, Qt.KeyboardModifier.ShiftModifier)
    user.press(Key.Key_F2)
    user.type(user.dialog().findChild(QComboBox), "stator, small")
    user.click(user.dialog().confirm_button)
    assert demo.label_counts()["stator, small"] == 3
    user.click(page.exclude_button)
    user.pick_row(page.table, 1)
    user.press(Key.Key_Delete)
    assert [len(demo.recordings(state)) for state in ("dataset", "excluded", "bin")] == [58, 1, 1]

    for _ in range(4):
        user.press(Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    assert demo.recordings() == before
    assert not page.stale.isVisible()
    assert {path: path.read_bytes() for path in files} == files


def test_the_dataset_sorts_by_a_column(open_window, demo):
    user = open_window(demo)
    table = user.go("Dataset").table
    table.horizontalHeader().setSortIndicator(2, Qt.SortOrder.DescendingOrder)
    assert [table.listing[place].load for place in (0, 15, 59)] == ["100%", "75%", "25%"]


def test_monitoring_raises_an_alarm_on_any_page_and_saves_its_signal(running):
    page, workspace = running.go("Diagnose"), running.bench.workspace
    running.press(Key.Key_F6)
    running.wait(lambda: page.verdict)
    assert (page.verdict.label, running.window.alarm.isVisible()) == ("healthy", False)
    running.go("Live")
    running.choose(running.window.simulator.fault, "misalignment")
    running.wait(running.window.alarm.isVisible)
    running.wait(lambda: any(t.name == "Around an alarm" for t in workspace.recordings("evidence")))
    assert "misalignment" in running.window.alarm.text.text()
    running.click(running.window.alarm.acknowledge_button)
    assert not running.window.alarm.isVisible()


def test_history_compares_before_and_after_a_repair(running):
    for fault in ("broken bar", "healthy"):
        running.choose(running.window.simulator.fault, fault)
        running.diagnose()
    running.click(running.window.page("Diagnose").view.correct_button)
    page = running.go("History")
    running.wait(lambda: len(page.trend.entries) == 2)
    running.pick_row(page.table, 1, Qt.KeyboardModifier.ControlModifier)
    assert page.change.text().startswith("broken bar → Stator and rotor pass")
    after, before = page.trend.entries
    assert before.readings.sideband_db > before.baseline.sideband_db + 20
    assert after.line.correction == "healthy"
    running.click(page.open_button)
    assert running.dialog().windowTitle().startswith("Verdict of")
    running.dialog().reject()


def test_a_model_moves_to_another_bench(
    open_window, demo, workspace, chosen_file, tmp_path, opened_files
):
    def models_of(user):
        page = user.go("Train")
        user.tab(page.tabs, "Saved models")
        return page.models

    first = open_window(demo)
    tab = models_of(first)
    chosen_file(tmp_path / "model.html")
    first.click(tab.report_button)
    first.wait(lambda: opened_files)
    assert "Confusion matrix" in opened_files[0].read_text(encoding="utf-8")
    chosen_file(tmp_path / "m.mbmodel")
    first.click(tab.export_button)
    first.wait(lambda: "Saved" in tab.bar.banner.text() and not tab.bar.busy)

    second = open_window(workspace, source="simulator", connected=True)
    tab = models_of(second)
    second.click(tab.import_button)
    second.click(tab.activate_button)
    second.wait(lambda: second.bench.header)
    assert second.diagnose().label == "healthy"
    assert not second.bench.model_is_stale
