"""Record: labelled takes to train on."""

from acquisition import fault_modes
from acquisition.recorder import LONGEST_TAKE_S
from acquisition.workspace.records import Tags
from gui.bench import Bench
from gui.pages.page import Page
from gui.pages.record.take_panel import TakePanel
from gui.parts.basics import Text, card, fill, form, number, row, typed_choice


class RecordPage(Page):
    def __init__(self, bench: Bench) -> None:
        super().__init__(bench, "Record")
        self.hint.setText("Record at least two takes of each fault mode, then train.")
        self.label = typed_choice("Pick a fault mode or type a new one")
        self.about = Text(role="muted")
        self.seconds = number(1, LONGEST_TAKE_S, bench.preferences.take_s, "s")
        self.take = TakePanel(bench)
        fields = form(("Fault mode", self.label), ("", self.about), ("Length", self.seconds))
        what = card("What to record", fields, None)
        self.arrange((row((what, 2), (card("", self.take), 3), spacing=12), 1))
        self.label.currentTextChanged.connect(self._offer)
        self.seconds.valueChanged.connect(self._offer)
        self.take.busy_changed.connect(lambda: what.setEnabled(not self.take.busy))
        bench.dataset_changed.connect(self._list_modes)
        self._list_modes()

    def _list_modes(self) -> None:
        fill(
            self.label, [(mode, mode) for mode in fault_modes.fault_modes(self.bench.label_counts)]
        )
        self._offer()

    def _offer(self) -> None:
        label = self.label.currentText().strip()
        self.about.setText(fault_modes.description(label))
        self.bench.preferences.take_s = self.seconds.value()
        instruction = fault_modes.instruction(label) if label else "Pick or type a fault mode."
        self.take.offer(Tags(label=label) if label else None, self.seconds.value(), instruction)
