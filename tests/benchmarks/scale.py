"""Every step through the command line and the window, on small and large inputs."""

import shutil
from unittest.mock import patch

from acquisition.workspace.folder import Workspace
from tests.benchmarks.measuring import (
    PeakMemory,
    application,
    command,
    fill_simulated,
    scratch,
    seconds,
    show,
    spin,
    window_on,
)

COUNTS = (40, 400, 4000)
LENGTHS = [
    (1, 1000),
    (100, 1000),
    (360, 1000),
    (3600, 1000),
    (1, 25_000),
    (100, 25_000),
    (360, 25_000),
    (3600, 25_000),
]


def cell(result):
    return f"{result[0]:.2f} ({result[1]:.0f})"


def in_window(action, until):
    with PeakMemory() as memory:
        return seconds(lambda: (action(), spin(until))), memory.peak


def answering(path):
    return patch.multiple(
        "PySide6.QtWidgets.QFileDialog",
        getExistingDirectory=lambda *_: str(path),
        getSaveFileName=lambda *_: (str(path), ""),
    )


def through_dialog(ask, paths):
    from PySide6.QtWidgets import QApplication

    ask(paths)
    dialog = QApplication.activeModalWidget()
    spin(dialog.confirm_button.isEnabled)
    dialog.confirm_button.click()


def by_count(folder, count):
    fill_simulated(source := Workspace(folder / "source", create=True), count, 30)
    bench, out = folder / "bench", folder / "out"
    times = {"export": command("export", source.folder, out, "--format", "tdms")}
    shutil.rmtree(source.folder)
    times |= {
        "import": command("import", bench, out),
        "list": command("list", bench),
        "train, cold": command("train", bench),
        "evaluate, cached": command("evaluate", bench),
        "train envelope-svc": command("train", bench, "--method", "envelope-svc"),
        "train hht-fcbf": command("train", bench, "--method", "hht-fcbf"),
    }
    shutil.rmtree(bench)
    with window_on(Workspace(bench, create=True)) as window:
        dataset, train = window.go_to("Dataset"), window.page("Train")
        spin(3)
        times["window: import"] = in_window(
            lambda: through_dialog(dataset.transfer.ask_import, [out]),
            lambda: window.bench.label_counts,
        )
        shutil.rmtree(out)
        with answering(out):
            times["window: export"] = in_window(
                dataset.transfer.export_menu.actions()[1].trigger, lambda: not dataset.bar.busy
            )
        times["window: train, cold"] = in_window(
            train.train_button.click, lambda: window.bench.card
        )
    return times


def by_length(folder, length_s, rate_hz, trained):
    bench, other = shutil.copytree(trained, folder / "bench"), folder / "other"
    source = f"sim:broken-bar,speed=1e9,seed=41,rate_hz={rate_hz}"
    times = {
        "record, unpaced": command(
            "record", other, "--source", source, "--label", "x", "--seconds", length_s
        )
    }
    [file] = other.glob("recordings/*.tdms")
    times |= {
        "inspect": command("inspect", file),
        "diagnose, with PDF": command("diagnose", bench, file, "--report", folder / "report.pdf"),
        "import": command("import", bench, file),
    }
    with window_on(Workspace(bench)) as window:
        dataset, diagnose = window.go_to("Dataset"), window.page("Diagnose")
        spin(lambda: dataset.preview.overview and not window.bench.lanes.verdicts.busy)
        last = len(dataset.table.listing) - 1
        times["window: preview"] = in_window(
            lambda: dataset.table.selectRow(last), lambda: dataset.preview.overview
        )
        times["window: diagnose"] = in_window(
            lambda: through_dialog(diagnose.ask_files, [file]), lambda: diagnose.verdict
        )
    return times


def table(title, columns):
    steps = next(iter(columns.values()))
    show(
        f"{title}: seconds (peak MB)",
        ["Step", *columns],
        [[step, *(cell(own[step]) for own in columns.values())] for step in steps],
    )


def run():
    run_counts()
    run_lengths()


def run_counts():
    application()
    counts = {}
    for count in COUNTS:
        with scratch() as folder:
            counts[f"{count:,}"] = by_count(folder, count)
    table("Recordings of 30 s", counts)


def run_lengths():
    application()
    lengths = {}
    with scratch() as trained:
        fill_simulated(Workspace(trained, create=True), 20, 30)
        command("train", trained)
        for length_s, rate_hz in LENGTHS:
            with scratch() as folder:
                lengths[f"{length_s} s, {rate_hz // 1000} kHz"] = by_length(
                    folder, length_s, rate_hz, trained
                )
    table("One recording", lengths)
