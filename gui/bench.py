"""The state that all pages share: one workspace, one source, one active model."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from acquisition.live.connection import Change, Connection
from acquisition.live.stream import Stream
from acquisition.live.take import TakeSession
from acquisition.quality.check import SignalCheck
from acquisition.signals.measurement import Currents, Measurement
from acquisition.sources.base import Source
from acquisition.sources.simulation import Simulation
from acquisition.sources.simulator import FAULTS, SimulatedMotor, fault_label
from acquisition.system.awake import Awake
from acquisition.system.errors import BenchError
from acquisition.workspace.folder import Workspace
from acquisition.workspace.loads import load_share
from acquisition.workspace.motors import motor_named, motors_in
from acquisition.workspace.names import name_key
from acquisition.workspace.records import Occasion
from analysis.learning.cards import Card, active_card
from gui.jobs import Lanes
from gui.preferences import Preferences

FIRST_MOTOR = "Motor 1"
TICK_MS = 100
CHECK_TICKS = 4
MOST_SIMULATED_LOAD = 1.25
"""Of full load: the most that `Simulation` takes."""
_SHORTEST_SHOWN_S = 0.15
"""Our choice: several cycles of the mains."""
NOT_CONNECTED = "No source is connected. Connect one on the Set up page."


class Bench(QObject):
    source_changed = Signal()
    dataset_changed = Signal()
    model_changed = Signal()
    state_changed = Signal()
    """The motor or its state is another one now."""
    occasion_changed = Signal()
    history_changed = Signal()
    monitoring_changed = Signal(bool)
    alarmed = Signal(str, str)
    """A key and a text. The same key again rewords that alarm."""
    warned = Signal(str)
    """The monitor cannot see, or does not know the signal. Empty once that is over."""
    closing = Signal()
    ticked = Signal()
    checked = Signal()
    page_wanted = Signal(str)
    merge_wanted = Signal(object)
    """With the path of another workspace or of a backup."""
    merged = Signal()

    def __init__(self, workspace: Workspace, preferences: Preferences, lanes: Lanes) -> None:
        super().__init__()
        self.workspace, self.preferences, self.lanes = workspace, preferences, lanes
        self._connection = Connection()
        self.take = TakeSession(workspace)
        self.awake = Awake()
        self.check: SignalCheck | None = None
        """The signal check on the last two seconds."""
        self.steady_s = 0.0
        """For how long the motor had run unchanged at that check."""
        self._ticks = 0
        self.label_counts: dict[str, int] = {}
        self.card: Card | None = None
        self.model_error = ""
        self.model_is_stale = False
        self.motor_names: list[str] = []
        motor = preferences.motors.get(str(workspace.folder), FIRST_MOTOR)
        is_same_bench = preferences.motor_load_in in ("", str(workspace.folder))
        load = preferences.motor_load if is_same_bench else ""
        self.occasion = Occasion(motor, load, preferences.operator)
        self.motor = motor_named(workspace, motor)
        lanes.long.settled.connect(self._reload)
        self.history_changed.connect(self.set_occasion)  # A first verdict gives its motor an id.
        self.reload_dataset()
        self.reload_model()
        self._timer = QTimer(self, interval=TICK_MS)
        self._timer.timeout.connect(self._tick)
        self._timer.start()

    @property
    def stream(self) -> Stream | None:
        return self._connection.stream

    @property
    def header(self) -> Currents | None:
        """Describes the live currents; None while there are none."""
        header = self._connection.header
        return header.currents() if header else None

    @property
    def whole_header(self) -> Measurement | None:
        """The same with voltages and speed."""
        return self._connection.header

    @property
    def source_error(self) -> str:
        return self._connection.error

    def connect_source(self, source: Source) -> None:
        self.disconnect_source()
        self._connection.connect(source)
        self.source_changed.emit()

    def disconnect_source(self) -> None:
        was_simulated = self.simulated is not None
        self._connection.disconnect()
        if was_simulated:  # Its load says nothing about the motor that comes next.
            self.set_occasion(load="")
        self._source_ended()

    def latest(self, seconds: float) -> Currents | None:
        signal = self.latest_whole(seconds)
        return signal.currents() if signal else None

    def latest_whole(self, seconds: float) -> Measurement | None:
        """The newest signal, or None while there is too little to show."""
        signal = self.stream.view.latest(seconds) if self.stream and self.stream.view else None
        return signal if signal and signal.seconds >= _SHORTEST_SHOWN_S else None

    @property
    def simulated(self) -> SimulatedMotor | None:
        source = self.stream.source if self.stream else None
        return source if isinstance(source, SimulatedMotor) else None

    def simulate(self, **changes: object) -> None:
        if motor := self.simulated:
            state = Simulation.model_validate(motor.state.model_dump() | changes)
            if state != motor.state:
                self.preferences.simulation = motor.state = state
                self.forget_signal()
            self.set_occasion(load=f"{state.load:.0%}")

    def follow_instruction(self, mode: str, load: str, hz: float | None = None) -> None:
        """A campaign has asked for this fault mode, load and supply frequency."""
        faults = {fault_label(fault): fault for fault in FAULTS}
        if self.simulated:
            state, share = self.simulated.state, load_share(load)
            self.simulate(
                fault=faults.get(mode, state.fault),
                load=state.load if share is None else min(share, MOST_SIMULATED_LOAD),
                supply_hz=hz or state.supply_hz,
            )
        self.set_occasion(load=load)

    def set_occasion(self, **changes: Any) -> None:
        """Another motor inherits neither load nor job number. A renamed one keeps them."""
        old, new = self.occasion, replace(self.occasion, **changes)
        motor = motor_named(self.workspace, new.motor)
        is_renamed = bool(motor.id) and motor.id == self.motor.id
        if name_key(new.motor) != name_key(old.motor) and not is_renamed:
            new = replace(new, load=changes.get("load", ""), job=changes.get("job", ""))
        if (new.motor, new.load) != (old.motor, old.load):
            new = replace(new, rpm=None)
            self.forget_signal()
        self.occasion, self.motor = new, motor
        self.preferences.motor_load, self.preferences.operator = new.load, new.operator
        self.preferences.motor_load_in = str(self.workspace.folder)
        self.preferences.motors[str(self.workspace.folder)] = new.motor
        if new != old:
            self.occasion_changed.emit()

    def occasion_now(self) -> Occasion:
        """For signal that is taken from the live stream at this moment."""
        return replace(self.occasion, run=self.stream.run if self.stream else "")

    def forget_signal(self) -> None:
        if self.stream:
            self.stream.forget()
        self.state_changed.emit()

    def reload_dataset(self) -> None:
        self._read_dataset()
        self._compare_model_with_dataset()
        self.dataset_changed.emit()

    def reload_model(self) -> None:
        self._read_model()
        self._compare_model_with_dataset()
        self.model_changed.emit()

    def close(self) -> None:
        if not self._timer.isActive():
            return
        self._timer.stop()
        self.lanes.long.settled.disconnect(self._reload)
        if self.stream:
            self.stream.stop()
        self.take.close()
        self.closing.emit()
        self.awake.release()
        self.lanes.verdicts.abandon_all()  # A verdict under way is still kept.
        for lane in (self.lanes.views, self.lanes.long):
            lane.cancel_all()

    def _reload(self) -> None:
        """A long job has ended. Even a cancelled one may just have finished its last step."""
        with suppress(BenchError):  # The job itself has reported a workspace that is gone.
            self._read_model()
            self._read_dataset()
            self._compare_model_with_dataset()
            self.model_changed.emit()
            self._reload_motor()
            self.dataset_changed.emit()

    def _read_dataset(self) -> None:
        self.label_counts = self.workspace.label_counts()
        self.motor_names = [motor.name for motor in motors_in(self.workspace)]

    def _read_model(self) -> None:
        try:
            self.card, self.model_error = active_card(self.workspace), ""
        except BenchError as error:
            self.card, self.model_error = None, str(error)

    def _compare_model_with_dataset(self) -> None:
        """It goes through every take, so once for each change is enough."""
        self.model_is_stale = self.card is not None and self.card.is_stale(self.workspace)

    def _reload_motor(self) -> None:
        """A merge can rename the motor on the bench, or change its nameplate."""
        names = {motor.id: motor.name for motor in motors_in(self.workspace)}
        self.set_occasion(motor=names.get(self.motor.id, self.occasion.motor))

    def _source_ended(self) -> None:
        self.check = None
        self.state_changed.emit()
        self.source_changed.emit()

    def _tick(self) -> None:
        self._ticks += 1
        change = self._connection.poll()
        if change is Change.ENDED:
            self._source_ended()
        elif change:
            self.source_changed.emit()
        if change is Change.OPENED:
            self.simulate()
        if self._ticks % CHECK_TICKS == 0 and self.stream and (watcher := self.stream.watch()):
            self.check = watcher.check or self.check
            self.steady_s = watcher.steady_s
            self.checked.emit()
        self.ticked.emit()
        self.awake.hold(self.take, bool(self.take.at_stake()))
