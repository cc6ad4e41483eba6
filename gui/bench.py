"""The state that all pages share: one workspace, one source, one active model."""

from PySide6.QtCore import QObject, QTimer, Signal

from acquisition import signal as currents
from acquisition.errors import BenchError
from acquisition.quality.check import Check, check_signal
from acquisition.quality.steady import SHORTEST_S
from acquisition.recorder import LONGEST_TAKE_S
from acquisition.sources.base import Source
from acquisition.sources.ni.driver import DriverError
from acquisition.sources.simulator import SimulatedMotor, Simulation
from acquisition.stream import Stream
from acquisition.workspace.folder import Workspace
from analysis.learning.models import Card, active_card
from gui.jobs import Lanes
from gui.preferences import Preferences

TICK_MS = 100
CHECK_TICKS, RECONNECT_TICKS = 4, 20
CHECK_S = 2.0
NOT_CONNECTED = "No source is connected. Connect one on the Set up page."


class Bench(QObject):
    source_changed = Signal()
    dataset_changed = Signal()
    model_changed = Signal()
    state_changed = Signal()
    """The motor or its state is another one now."""
    ticked = Signal()
    checked = Signal()
    page_wanted = Signal(str)

    def __init__(self, workspace: Workspace, preferences: Preferences, lanes: Lanes) -> None:
        super().__init__()
        self.workspace, self.preferences, self.lanes = workspace, preferences, lanes
        self.stream: Stream | None = None
        self.header: currents.Signal | None = None
        """Describes the live signal; None while there is none."""
        self.source_error = ""
        self.check: Check | None = None
        """The signal check on the last two seconds."""
        self._ticks = 0
        self._lost: Source | None = None
        self.label_counts: dict[str, int] = {}
        self.card: Card | None = None
        self.model_error = ""
        self.reload_dataset()
        self.reload_model()
        self._timer = QTimer(self, interval=TICK_MS)
        self._timer.timeout.connect(self._tick)
        self._timer.start()

    @property
    def longest_take_s(self) -> float:
        replayed = self.stream.source.replayed if self.stream else None
        return replayed.seconds if replayed else LONGEST_TAKE_S

    def connect_source(self, source: Source) -> None:
        self.disconnect_source()
        self._start(source)

    def disconnect_source(self, error: str = "") -> None:
        if self.stream:
            self.stream.stop()
        self.stream, self.header, self.source_error = None, None, error
        self.check = self._lost = None
        self.state_changed.emit()
        self.source_changed.emit()

    def latest(self, seconds: float) -> currents.Signal | None:
        """The newest signal, or None while there is too little to show."""
        signal = self.stream.ring.latest(seconds) if self.stream and self.stream.ring else None
        return signal if signal and signal.seconds >= 0.15 else None

    def simulate(self, state: Simulation) -> None:
        self.preferences.simulation = state
        if self.stream and isinstance(self.stream.source, SimulatedMotor):
            self.stream.source.state = state
            self.forget_signal()

    def forget_signal(self) -> None:
        """Keep the signal so far out of any verdict to come."""
        if self.stream and self.stream.ring:
            self.stream.ring.forget()
        self.state_changed.emit()

    def reload_dataset(self) -> None:
        self.label_counts = self.workspace.label_counts()
        self.dataset_changed.emit()

    def reload_model(self) -> None:
        try:
            self.card, self.model_error = active_card(self.workspace), ""
        except BenchError as error:
            self.card, self.model_error = None, str(error)
        self.model_changed.emit()

    def close(self) -> None:
        self._timer.stop()
        for lane in self.lanes.all:
            lane.cancel_all()
        if self.stream:
            self.stream.stop()

    def _start(self, source: Source) -> None:
        self.stream = Stream(source)
        self.stream.start()
        self.source_changed.emit()

    def _tick(self) -> None:
        self._ticks += 1
        stream = self.stream
        if stream and not stream.running:
            retry = isinstance(stream.error, DriverError) and bool(self.header or self._lost)
            error = self.source_error if self._lost else str(stream.error or "")
            self.disconnect_source(error)
            self._lost = stream.source if retry else None
        elif stream and stream.ring and self.header is None:
            self.header, self.source_error, self._lost = stream.ring.header, "", None
            self.source_changed.emit()
        elif not stream and self._lost and self._ticks % RECONNECT_TICKS == 0:
            self._start(self._lost)
        if self._ticks % CHECK_TICKS == 0 and self.header:
            signal = self.latest(CHECK_S)
            if signal and signal.seconds >= min(1.0, self.longest_take_s / 2):
                self.check = check_signal(signal, min(SHORTEST_S, signal.seconds))
            self.checked.emit()
        self.ticked.emit()
