"""Choosing a source and connecting to it."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QButtonGroup, QWidget

from acquisition.signals.voltages import Lead
from acquisition.sources.base import Source
from acquisition.system.errors import BenchError
from gui.bench import Bench
from gui.pages.setup.source_form import SourceForm
from gui.pages.setup.source_forms import source_kinds
from gui.parts.basics import allow, button, column, row, tab_after
from gui.parts.job_bar import JobBar
from gui.parts.questions import START, ask_first, losses_in


class SourcePanel(QWidget):
    def __init__(self, bench: Bench) -> None:
        super().__init__()
        self._bench, self._preferences = bench, bench.preferences
        self._offered = source_kinds()
        self.forms: dict[str, SourceForm] = {}
        """Of the kinds that have been chosen so far."""
        self._forms_layout = column()
        self.kinds = {
            kind: button(one.title, self._show_kind) for kind, one in self._offered.items()
        }
        group = QButtonGroup(self)
        for one in self.kinds.values():
            one.setCheckable(True)
            group.addButton(one)
        self.kinds.get(self._preferences.source, group.buttons()[0]).setChecked(True)
        self.connect_button = button("Connect", self._ask_to_connect, "primary")
        self.disconnect_button = button("Disconnect", self._ask_to_disconnect)
        self.bar = JobBar(passing=True)
        buttons = row(self.connect_button, self.disconnect_button, None)
        self.setLayout(
            column(row(*self.kinds.values(), None), self._forms_layout, buttons, self.bar)
        )
        bench.source_changed.connect(self._show_state)
        self._show_kind()
        self._show_state()

    @property
    def kind(self) -> str:
        return next(kind for kind, one in self.kinds.items() if one.isChecked())

    def connect_source(self) -> None:
        try:
            self.forms[self.kind].connect_source(self.bar)
            self._preferences.source, self._preferences.connected = self.kind, True
            self._preferences.save()
        except BenchError as error:
            self.bar.banner.fail(str(error))

    def flip(self, phase: str) -> None:
        """Correct a reversed sensor. Every take from now on records the flip."""
        self._ask_to_correct(f"Flip phase {phase}?", "Flip anyway", lambda one: one.flipped(phase))

    def rewire(self, leads: Sequence[Lead]) -> None:
        """Apply a `SignalCheck.correction`. Every take from now on is recorded corrected."""
        self._ask_to_correct(
            "Correct the voltage leads?", "Correct anyway", lambda one: one.rewired(leads)
        )

    def _ask_to_correct(
        self, question: str, consent: str, corrected: Callable[[Source], Source]
    ) -> None:
        losses = [self._bench.take.at_stake(), *losses_in(self, "wiring"), *self._start_at_stake()]
        ask_first(self, question, losses, consent, partial(self._correct, corrected))

    def _ask_to_connect(self) -> None:
        losses = [self._bench.take.at_stake(), *self._start_at_stake()]
        ask_first(self, "Reconnect the source?", losses, "Reconnect anyway", self.connect_source)

    def _ask_to_disconnect(self) -> None:
        losses = [self._bench.take.at_stake(), *self._start_at_stake()]
        ask_first(self, "Disconnect the source?", losses, "Disconnect anyway", self._disconnect)

    def _start_at_stake(self) -> list[str]:
        return losses_in(self.window(), START)

    def _correct(self, corrected: Callable[[Source], Source]) -> None:
        if self._bench.stream:
            source = corrected(self._bench.stream.source)
            for one in self.forms.values():
                one.adopt(source)
            self._preferences.save()
            self._bench.connect_source(source)

    def _disconnect(self) -> None:
        self._preferences.connected = False
        self._bench.disconnect_source()

    def _show_kind(self) -> None:
        if self.kind not in self.forms:
            made = self.forms[self.kind] = self._offered[self.kind].form(self._bench)
            self._forms_layout.addWidget(made)
            tab_after(list(self.kinds.values())[-1], made)
        for kind, one in self.forms.items():
            one.setVisible(kind == self.kind)

    def _show_state(self) -> None:
        bench = self._bench
        if bench.stream:
            self.bar.cancel()
        self.connect_button.setText("Apply and reconnect" if bench.stream else "Connect")
        allow(
            self.disconnect_button,
            "" if bench.stream or bench.source_error else "Nothing is connected.",
        )
        if bench.stream and bench.header:
            connected = f"Connected: {bench.stream.source.title}."
            self.bar.banner.say(" ".join([connected, *bench.header.notes]))
        else:
            self.bar.banner.fail(bench.source_error)
