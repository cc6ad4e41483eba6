"""Continuous acquisition from one NI device or chassis at a true, alias-free rate."""

from contextlib import ExitStack, closing
from typing import Any

import numpy as np

from acquisition.signals.arrays import Floats
from acquisition.signals.measurement import Measurement
from acquisition.signals.resampling import Decimator
from acquisition.sources.base import BLOCK_S, Block
from acquisition.sources.daq import DaqSettings, DaqSource, Device, DeviceError, Wire, rate_to_ask
from acquisition.sources.flat_top import has_flat_top
from acquisition.sources.ni.devices import find_devices, optional
from acquisition.sources.ni.driver import OVERFLOW, TIMEOUT, Driver, plain_errors
from acquisition.sources.pulses import FEWEST_SAMPLES, WANTED_SAMPLES, PulseCounter, pulse_rate_hz
from acquisition.system.errors import BenchError

DRIVER_BUFFER_S = 30
READ_TIMEOUT_S = 1.0
RESTARTS = 3
"""Our choices: the buffer outlasts a busy PC, and a silent device is given up in a few seconds."""
_AT_LIMIT = 0.999
"""Our choice: a converter's last code lies a little under its nominal range."""
_FILTERED_FROM_HZ = 100.0
"""Our choice: only a delta-sigma converter, whose filter delays, cannot sample slower."""
_SKEW_NOTE = (
    "This card does not report the delay between its channels, so it is not corrected and may "
    "add about 1% of unbalance."
)
_MODULE_NOTE = (
    "The modules do not all report their delay. Unless it is entered for their channels, power "
    "and power factor may be wrong: 50 µs is 1° at 60 Hz."
)


class NiSource(DaqSource):
    def __init__(self, settings: DaqSettings) -> None:
        super().__init__(settings)
        self.convert_rate_hz: float | None = None
        self._held = ExitStack()
        self._task: Any = None
        self._pulses_per_rev = settings.speed.pulses_per_rev if settings.speed else None

    def open(self) -> Measurement:
        from nidaqmx.constants import TaskMode

        devices = find_devices(self.settings.server)
        wires = self.settings.wires(self._device_among(devices), devices)
        self._limits = np.array([_lowest_rail(wire) for wire in wires])
        self._gains = np.array([[wire.input.gain] for wire in wires])
        if self._pulses_per_rev:
            self._limits[-1] = np.inf  # A pulse counts as well with its top cut off.
        self._notes: list[str] = []
        driver = self._held.enter_context(closing(Driver(self.settings.server)))
        with plain_errors():
            self._task = self._held.enter_context(driver.task())
            channels = [add_channel(self._task, wire) for wire in wires]
            self._set_timing(wires)
            entered_s = np.array([wire.input.delay_us for wire in wires]) / 1e6
            # A signal that arrives late is one that was sampled early.
            self._delays_s = self._skews_s(wires) - self._filters_s(wires, channels) - entered_s
            self._task.control(TaskMode.TASK_RESERVE)  # So it stays ours during a restart.
            self._start()
        return self.describe(wires, tuple(self._notes))

    def read(self) -> Block:
        notice, restarts = "", 0
        while True:
            try:
                raw = self._read_raw()
            except DeviceError as error:
                if error.code not in OVERFLOW + TIMEOUT or restarts == RESTARTS:
                    raise
                # The failed block may have its channels mixed up: drop it and start afresh.
                notice, restarts = str(error), restarts + 1
                with plain_errors():
                    self._task.stop()
                    self._start()
                continue
            if self._counter:
                raw[-1] = self._counter.push(raw[-1])
            samples = self._decimator.push(raw)
            if samples.size:
                return Block(samples * self._gains, bool(restarts), self._clipped(raw), notice)

    def close(self) -> None:
        self._task = None
        self._held.close()

    def _clipped(self, raw: Floats) -> tuple[int, ...]:
        """The rows with a flat top. Inputs read true for some way beyond their nominal range."""
        at_limit = np.flatnonzero(np.abs(raw).max(axis=1) >= _AT_LIMIT * self._limits).tolist()
        return tuple(row for row in at_limit if has_flat_top(raw[row], self.device_rate_hz))

    def _device_among(self, devices: list[Device]) -> Device:
        for device in devices:
            if device.name.casefold() == self.settings.device.casefold():
                return device
        found = ", ".join(device.title for device in devices) or "none"
        raise DeviceError(
            f"No NI device with analog inputs is called '{self.settings.device}' (found: {found}). "
            "Check its cable and power, and pick the module, not the chassis."
        )

    def _set_timing(self, wires: list[Wire]) -> None:
        from nidaqmx.constants import AcquisitionType

        timing, wanted_hz = self._task.timing, self.settings.rate_hz
        pulses_hz = pulse_rate_hz(self._pulses_per_rev or 0)
        asked_hz = rate_to_ask(wires, wanted_hz, WANTED_SAMPLES * pulses_hz)
        timing.cfg_samp_clk_timing(asked_hz, sample_mode=AcquisitionType.CONTINUOUS)
        self.device_rate_hz = float(timing.samp_clk_rate)  # The driver coerces it silently.
        if self.device_rate_hz < wanted_hz * (1 - 1e-9):
            raise BenchError(
                f"{wires[0].device.name} gives only {self.device_rate_hz:g} samples a second. "
                "Choose a lower rate."
            )
        if self.device_rate_hz < FEWEST_SAMPLES * pulses_hz:
            most = int(self.device_rate_hz / FEWEST_SAMPLES / pulse_rate_hz(1))
            raise BenchError(
                f"At {self.device_rate_hz:g} samples a second, {self._pulses_per_rev} pulses a "
                f"revolution would be miscounted. Use at most {most}, or a speed level."
            )
        self._task.in_stream.input_buf_size = round(DRIVER_BUFFER_S * self.device_rate_hz)

    def _skews_s(self, wires: list[Wire]) -> Floats:
        """How late each channel is sampled. A multiplexed device takes its own in turn."""
        devices = [wire.device for wire in wires]
        turns = np.zeros(len(wires))
        for row, device in enumerate(devices):
            if not device.simultaneous:
                turns[row] = devices[:row].count(device)
        if not turns.any():
            return turns
        self.convert_rate_hz = optional(lambda: self._task.timing.ai_conv_rate, None)
        if not self.convert_rate_hz:
            self._notes.append(_SKEW_NOTE)
            return np.zeros(len(wires))
        return np.asarray(turns / self.convert_rate_hz)

    def _filters_s(self, wires: list[Wire], channels: list[Any]) -> Floats:
        """How long each channel's converter holds its signal back. On one device that is alike."""
        if len({wire.device for wire in wires}) == 1:
            return np.zeros(len(wires))
        delays_s = [self._filter_s(*pair) for pair in zip(wires, channels, strict=True)]
        phased = [wire for wire in wires if wire.input is not self.settings.speed]
        if None not in delays_s[: len(phased)]:
            return np.array([delay_s or 0.0 for delay_s in delays_s])
        is_entered = any(wire.input.delay_us for wire in phased)
        if len({wire.device for wire in phased}) > 1 and not is_entered:
            self._notes.append(_MODULE_NOTE)
        return np.zeros(len(wires))  # Taking out one of two like delays would do more harm.

    def _filter_s(self, wire: Wire, channel: Any) -> float | None:
        """None if there is one that the driver does not report."""
        delay: float | None = optional(lambda: channel.ai_filter_delay, None)
        unit = optional(lambda: channel.ai_filter_delay_units.name, "")
        if delay is not None and unit == "SECONDS":
            return delay
        if delay is not None and unit == "SAMPLE_CLOCK_PERIODS":
            return delay / self.device_rate_hz
        return None if (wire.device.min_rate_hz or 0) > _FILTERED_FROM_HZ else 0.0

    def _start(self) -> None:
        from nidaqmx.stream_readers import AnalogMultiChannelReader

        self._decimator = Decimator(self.device_rate_hz, self.settings.rate_hz, self._delays_s)
        self._counter = None
        if self._pulses_per_rev:
            self._counter = PulseCounter(self.device_rate_hz, self._pulses_per_rev)
        self._reader = AnalogMultiChannelReader(self._task.in_stream)
        self._task.start()

    def _read_raw(self) -> Floats:
        raw = np.empty((len(self._gains), round(BLOCK_S * self.device_rate_hz)))
        with plain_errors():
            self._reader.read_many_sample(raw, raw.shape[1], READ_TIMEOUT_S)
        return raw


def _lowest_rail(wire: Wire) -> float:
    """The least input that may be cut off. One pin can saturate within a differential range."""
    return min(wire.limit, wire.device.single_ended_range or np.inf)


def add_channel(task: Any, wire: Wire, shunt: str = "INTERNAL") -> Any:
    """Gives the driver's channel."""
    from nidaqmx.constants import CurrentShuntResistorLocation, TerminalConfiguration

    one, device, limit = wire.input, wire.device, wire.limit
    if device.unit == "A":
        return task.ai_channels.add_ai_current_chan(
            one.channel,
            min_val=-limit,
            max_val=limit,
            shunt_resistor_loc=CurrentShuntResistorLocation[shunt],
        )
    terminal = TerminalConfiguration[wire.terminal]
    return task.ai_channels.add_ai_voltage_chan(
        one.channel, terminal_config=terminal, min_val=-limit, max_val=limit
    )
