"""Edits and answers reach what the user meant, and nothing else."""

from PySide6.QtWidgets import QComboBox

from acquisition.workspace.motors import save_motor
from acquisition.workspace.records import Motor, Tags
from gui.panels.file_dialog import FilesDialog
from tests.support.driving import drop
from tests.support.signals import motor, write_csv


def field_of(dialog, name):
    return next(box for box in dialog.findChildren(QComboBox) if box.accessibleName() == name)


def test_restoring_a_mixed_selection_puts_each_recording_where_it_belongs(open_window, workspace):
    takes = [
        workspace.add(motor(seconds=1, seed=seed), Tags(label=label))
        for seed, label in enumerate(("healthy", "worn", "healthy"))
    ]
    ids = [take.id for take in takes]
    workspace.edit(ids, state="bin")
    workspace.edit(ids[::2], label="")
    user = open_window(workspace)
    page = user.go("Dataset")
    user.choose(page.view, "Bin")
    page.table.selectAll()
    user.click(page.exclude_button)
    assert [workspace.recording(one).state for one in ids] == ["evidence", "dataset", "evidence"]
    user.click(page.undo_button)
    assert len(workspace.recordings("bin")) == 3


def test_relabelling_leaves_a_long_note_whole(open_window, workspace):
    note = " ".join(f"remark {number}" for number in range(40))
    take = workspace.add(motor(seconds=1), Tags(label="healthy", note=note))
    user = open_window(workspace)
    user.click(user.go("Dataset").relabel_button)
    user.type(field_of(user.dialog(), "label"), "worn")
    user.click(user.dialog().confirm_button)
    edited = workspace.recording(take.id)
    assert (edited.label, edited.note) == ("worn", note)


def test_files_of_another_motor_get_neither_the_typed_speed_nor_the_job(
    open_window, workspace, tmp_path
):
    user = open_window(workspace)
    user.bench.set_occasion(rpm=1450, job="J-1")
    dialog = FilesDialog(user.window, user.bench, [tmp_path], "Diagnose", labelled=False)
    assert (dialog.occasion().rpm, dialog.occasion().job) == (1450, "J-1")
    user.type(dialog.motor, "Fan 2")
    user.type(dialog.load, "75 %")
    given = dialog.occasion()
    assert (given.rpm, given.job, given.load) == (None, "", "75%")


def test_the_last_typed_rate_is_offered_but_not_assumed(open_window, workspace, tmp_path):
    path = write_csv(tmp_path / "take.csv", motor(seconds=3))
    user = open_window(workspace)
    page = user.go("Diagnose")
    drop(user.window, path)
    user.wait(lambda: "Sample rate field" in user.dialog().state.text())
    assert not user.dialog().last_rate_button.isVisible()
    user.type(user.dialog().rate, 1000)
    user.click(user.dialog().confirm_button)
    user.wait(lambda: page.verdict)

    drop(user.window, path)
    dialog = user.dialog()
    user.wait(dialog.last_rate_button.isVisible)
    assert not dialog.confirm_button.isEnabled()
    user.click(dialog.last_rate_button)
    user.wait(dialog.confirm_button.isEnabled)
    assert dialog.options().rate_hz == 1000
    user.click(dialog.cancel_button)


def test_a_label_goes_to_the_verdict_that_it_was_asked_about(running):
    page = running.go("Diagnose")
    running.diagnose()
    asked_about = page.view.case
    running.bench.simulate(fault="broken-bar")
    running.diagnose()
    later = page.view.case
    page.view.show_cases([asked_about])
    running.click(page.view.wrong_button)
    dialog = running.dialog()
    page.view.show_cases([later])
    running.type(dialog.findChild(QComboBox), "loose foot")
    running.click(dialog.confirm_button)
    workspace = running.bench.workspace
    assert workspace.recording(asked_about.diagnosis.recording).label == "loose foot"
    assert workspace.recording(later.diagnosis.recording).state == "evidence"


def test_a_merge_ends_the_undo_of_struck_verdicts(running):
    running.diagnose()
    amending = running.go("History").amending
    running.click(amending.strike_button)
    assert amending.undo_button.isEnabled()
    running.bench.merged.emit()
    assert not amending.undo_button.isEnabled()


def test_a_nameplate_that_the_lists_do_not_offer_is_shown_as_it_is(open_window, workspace):
    save_motor(workspace, Motor(name="Mill", poles=16, rated_hz=87))
    user = open_window(workspace, motors={str(workspace.folder): "Mill"})
    form = user.go("Set up").motor
    assert (form.poles.currentText(), form.hz.currentText()) == ("16", "87 Hz")
