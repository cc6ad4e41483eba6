"""How to read a batch of files: a waveform preview, phases, rate, scale and labels."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from acquisition.files.options import ReadOptions
from acquisition.files.sheet import listed
from acquisition.signals.channels import PHASES
from acquisition.system.errors import BenchError, Field
from acquisition.transfer.choices import LabelFrom
from acquisition.transfer.importing import LISTED_LABELS
from acquisition.transfer.preview import Preview
from acquisition.workspace.fault_modes import fault_modes
from acquisition.workspace.loads import USUAL_LOADS, tidy_load
from acquisition.workspace.names import name_key
from acquisition.workspace.records import Occasion, Tags
from analysis.display.import_preview import files_overview
from analysis.display.viewing.overview import Overview
from gui.bench import Bench
from gui.messages import message_of
from gui.panels.file_voltages import VoltageFields
from gui.panels.viewer.preview import OverviewTabs
from gui.panels.viewer.window import view_file
from gui.parts.basics import (
    Banner,
    Foldout,
    Text,
    allow,
    button,
    choice,
    column,
    fill,
    form,
    number,
    row,
    typed_choice,
)
from gui.parts.dialogs import FormDialog, file_to_open
from gui.parts.file_kinds import FILE_KINDS
from gui.parts.job_bar import JobBar

_ENCODINGS = [
    ("Automatic", ""),
    ("Unicode (UTF-8)", "utf-8"),
    ("Western", "cp1252"),
    ("Central European", "cp1250"),
    ("Cyrillic", "cp1251"),
    ("Greek", "cp1253"),
    ("Turkish", "cp1254"),
    ("Chinese, simplified", "gb18030"),
    ("Chinese, traditional", "cp950"),
    ("Japanese", "cp932"),
    ("Korean", "cp949"),
]


class FilesDialog(FormDialog):
    """The settings hold for every file of the batch. With `labelled` it also asks for labels."""

    def __init__(
        self, parent: QWidget, bench: Bench, paths: list[Path], verb: str, *, labelled: bool
    ) -> None:
        super().__init__(parent, f"{verb} files", verb)
        self._bench, self._paths, self._labelled = bench, paths, labelled
        self.shown: Preview | None = None
        self.rate = number(0, 1e9, 0, "S/s", 2, "As the file says")
        self.scale = number(1e-6, 1e6, 1, "A per unit", 6)
        self.part = choice([("All", "")], "Part")
        self.phases = [choice([("Automatic", "")], f"Phase {phase}") for phase in PHASES]
        self.voltages = VoltageFields()
        self.more = Foldout("Voltages and speed", self.voltages)
        self.encoding = choice(_ENCODINGS, "Text encoding")
        text_fields = QWidget()
        text_fields.setLayout(form(("Text encoding", self.encoding)))
        self.text = Foldout("Text encoding, if letters show wrongly", text_fields)
        self.correct = button("Correct the voltage leads", self._correct)
        self.correct.hide()
        # Offered and never assumed: other files may have another rate, which nothing would show.
        last_hz = bench.preferences.file_rate_hz
        self.last_rate_button = button(
            f"Use {last_hz:.10g} S/s, as last time", partial(self.rate.setValue, last_hz)
        )
        self.label_from = choice(
            [("Folder names or manifest", "folder"), ("File names", "file")], "Labels from"
        )
        self.label = typed_choice("Or one for all", fault_modes(bench.label_counts))
        self.motor = typed_choice("Not stated", bench.motor_names)
        self.motor.setCurrentText("" if labelled else bench.occasion.motor)
        # The side bar's load is that of the motor running now, not of a file.
        self.load = typed_choice("Not stated", USUAL_LOADS)
        self.about, self.state, self.bar = Text(role="heading"), Banner(), JobBar(passing=True)
        self.plots = OverviewTabs(bench, "The first file appears here once it can be read.")
        self.plots.setCurrentWidget(self.plots.waveform)
        self.plots.setMinimumSize(500, 240)
        self.setMinimumWidth(920)  # The fields, and the whole plot beside them.
        self._later = QTimer(self, singleShot=True, interval=250)
        self._later.timeout.connect(self._look)
        for box in (self.part, self.encoding, self.label_from, *self.phases):
            box.currentIndexChanged.connect(self._changed)
        for changed in (
            self.rate.valueChanged,
            self.scale.valueChanged,
            self.voltages.changed,
            self.label.currentTextChanged,
        ):
            changed.connect(self._changed)
        self.finished.connect(self._stop_looking)
        self.accepted.connect(self._remember_rate)

    def options(self) -> ReadOptions:
        boxes = dict(zip(PHASES, self.phases, strict=True))
        chosen = {phase: box.currentData() for phase, box in boxes.items() if box.currentData()}
        options = ReadOptions(
            rate_hz=self.rate.value() or None,
            channels=tuple(chosen.values()),
            phases=tuple(chosen),
            part=self.part.currentData(),
            encoding=self.encoding.currentData(),
            scale=self.scale.value(),
        )
        return self.voltages.added_to(options)

    def labelling(self) -> tuple[Tags, LabelFrom]:
        given = self.occasion()
        tags = Tags(label=self.label.currentText().strip(), motor=given.motor, load=given.load)
        return tags, self.label_from.currentData()

    def occasion(self) -> Occasion:
        """The typed speed and the job number hold only for the motor on the bench."""
        on_bench, motor = self._bench.occasion, self.motor.currentText().strip()
        given = replace(on_bench, motor=motor, load=tidy_load(self.load.currentText()))
        if motor and name_key(motor) != name_key(on_bench.motor):
            return replace(given, rpm=None, job="")
        return given

    def ask(self, action: Callable[[], object]) -> None:
        phases = [(f"Phase {phase}", box) for phase, box in zip(PHASES, self.phases, strict=True)]
        labels = [("Labels from", self.label_from), ("Label", self.label)]
        whose = [("Motor", self.motor), ("Load", self.load)]
        reading = [("Sample rate", self.rate), ("Scale", self.scale), ("Part", self.part), *phases]
        fields = column(form(*reading, *(labels if self._labelled else []), *whose), None)
        shown = column((self.plots, 1), self.more, self.text)
        self.open_with(
            action,
            self.about,
            (row(fields, (shown, 1), spacing=14), 1),
            self.state,
            row(self.correct, self.last_rate_button, None),
            self.bar,
        )
        self._changed()
        self._look()

    def _remember_rate(self) -> None:
        if self.rate.value():
            self._bench.preferences.file_rate_hz = self.rate.value()

    def _correct(self) -> None:
        if self.shown and self.shown.correction:
            self.voltages.apply(self.shown.correction)

    def _changed(self) -> None:
        self.correct.hide()
        self.last_rate_button.hide()
        self._stop_looking()
        allow(self.confirm_button, "The first file is being read.")
        self._later.start()

    def _stop_looking(self) -> None:
        self._later.stop()
        self.bar.cancel()

    def _look(self) -> None:
        self._later.stop()
        try:
            tags, label_from = self.labelling()
            job = self.plots.start(files_overview, self._paths, tags, self.options(), label_from)
        except BenchError as error:
            return self.state.fail(message_of(error))
        self.bar.watch(job, "Reading the first file", lambda result: self._show(*result))

    def _show(self, shown: Preview, overview: Overview | None) -> None:
        self.shown = shown
        self.about.setText(
            f"{shown.first}" + (f" and {shown.files - 1} more" if shown.files > 1 else "")
        )
        fill(self.part, [("All", ""), *((name, name) for name in shown.parts)])
        self.part.setEnabled(bool(shown.parts))
        for box in self.phases:
            fill(box, [("Automatic", ""), *((name, name) for name in shown.columns)])
        self.voltages.offer(shown.companions)
        self.correct.setVisible(shown.correction is not None)
        if shown.problem and Field.RATE in shown.problem.fields:
            self.last_rate_button.setVisible(self._bench.preferences.file_rate_hz > 0)
        self.plots.show_overview(overview)
        if overview:  # A few cycles, in which the phases can be told apart.
            self.plots.waveform.view.setXRange(0, min(0.1, overview.seconds), padding=0)
        why_not = ""
        if shown.problem:
            why_not = message_of(shown.problem)
        elif self._labelled and "" in shown.labels:
            why_not = "Type a label, or take labels from the file names."
        allow(self.confirm_button, why_not)
        if why_not or not shown.signal or not overview:
            return self.state.say(why_not, "warn")
        signal = shown.signal
        columns = ", ".join(f"{one.title} as phase {one.phase}" for one in signal.channels)
        facts = [f"{columns}: {shown.seconds:.4g} s at {signal.rate_hz:g} S/s.", *signal.notes]
        if self._labelled:
            facts.append(f"Labels: {listed(shown.labels, LISTED_LABELS)}.")
        problems = [
            problem.message for problem in overview.check.problems[:1] or shown.lead_problems[:1]
        ]
        self.state.say(" ".join(problems + facts), "warn" if problems else "good")


def ask_file_to_view(parent: QWidget, bench: Bench) -> None:
    """Which file, and how to read it. Nothing is imported."""
    if path := file_to_open(parent, "View a file", FILE_KINDS):
        dialog = FilesDialog(parent, bench, [path], "View", labelled=False)
        dialog.ask(lambda: view_file(parent, bench, path, dialog.options()))
