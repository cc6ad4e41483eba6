"""What all makes of DAQ share: devices, how a bench is wired to one, and their errors."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from acquisition.signals.channels import LINES, PHASES, Channel
from acquisition.signals.measurement import DEFAULT_RATE_HZ, Measurement
from acquisition.signals.provenance import Provenance
from acquisition.signals.voltages import Lead
from acquisition.sources.base import Source
from acquisition.sources.inputs import AnyInput, PhaseInput, SpeedInput, VoltageInput
from acquisition.sources.remote import Remote
from acquisition.system.errors import BenchError

LOWEST_RATE_HZ, HIGHEST_RATE_HZ = 400, 50_000
OVERSAMPLING = 10
"""Our choice: a card without a filter then folds only what lies above nine times the rate."""
_HIGHEST_DEVICE_RATE_HZ = 100_000
"""Our choice, to bound the work of filtering."""
_USUAL_RANGE = 10.0
"""Assumed of a device that reports none."""


class DeviceError(BenchError):
    """Trouble with a device or its driver, which may pass.

    `code` is the driver's, or 0. `detail` is the driver's own text.
    """

    def __init__(self, message: str, code: int = 0, detail: str = "") -> None:
        super().__init__(message)
        self.code, self.detail = code, detail


def in_full(error: BenchError) -> str:
    """The message, with the driver's own text where it lacks that."""
    if isinstance(error, DeviceError) and error.detail not in str(error):
        return f"{error} The driver says: {error.detail}"
    return str(error)


@dataclass(frozen=True)
class Trial:
    """How far a self-test goes."""

    may_acquire: bool = True
    """Otherwise devices are only described."""
    unplug_wait_s: float = 0.0
    """How long to wait for a cable to be pulled; 0 not to ask for that."""


@dataclass(frozen=True)
class Device:
    """Limits that the driver does not report are None or empty."""

    name: str
    product: str
    channels: tuple[str, ...]
    unit: Literal["A", "V"]
    ranges: tuple[float, ...]
    """Peak inputs, rising."""
    terminals: tuple[str, ...]
    """The modes that any of its channels has."""
    min_rate_hz: float | None
    max_rate_hz: float | None
    """For each channel if `simultaneous`, else shared among them."""
    simultaneous: bool
    simulated: bool
    chassis: str = ""
    """Modules of one chassis can be sampled together."""
    channel_terminals: tuple[tuple[str, ...], ...] = ()
    """The modes of each of `channels`."""
    single_ended_range: float | None = None
    """The one range of a device whose others are all differential."""

    def terminals_of(self, channel: str) -> tuple[str, ...]:
        """The channel's modes, with the one to prefer first."""
        by_channel = dict(
            zip(map(str.casefold, self.channels), self.channel_terminals, strict=False)
        )
        modes = by_channel.get(channel.casefold(), self.terminals)
        return tuple(sorted(modes, key=lambda mode: mode != "DIFF"))

    def ranges_in(self, terminal: str) -> tuple[float, ...]:
        if self.single_ended_range and terminal in ("RSE", "NRSE"):
            return (self.single_ended_range,)
        return self.ranges

    def minus_pin_of(self, channel: str) -> str:
        """The channel that is a differential one's minus input; empty if it has its own.

        Where half of the channels cannot be differential, they serve the other half in order.
        """
        plus = [one.casefold() for one in self.channels if "DIFF" in self.terminals_of(one)]
        minus = [one for one in self.channels if one.casefold() not in plus]
        if len(plus) != len(minus) or channel.casefold() not in plus:
            return ""
        return minus[plus.index(channel.casefold())]

    @property
    def title(self) -> str:
        return f"{self.name} ({self.product}{', SIMULATED' if self.simulated else ''})"

    def with_neighbours(self, devices: Sequence["Device"]) -> list["Device"]:
        """Itself, then the other modules of its chassis."""
        others = [one for one in devices if one.name != self.name]
        return [self, *(one for one in others if self.chassis and one.chassis == self.chassis)]


@dataclass(frozen=True)
class Wire:
    """An input, with the device that its channel is on."""

    input: AnyInput
    device: Device

    @property
    def terminal(self) -> str:
        """Of a voltage input. The driver's own default differs from device to device."""
        if self.input.terminal != "DEFAULT":
            return self.input.terminal
        modes = self.device.terminals_of(self.input.channel)
        return modes[0] if modes else "DIFF"

    @property
    def limit(self) -> float:
        """The nominal peak input, in the device's unit."""
        return self.input.range or max(self.device.ranges_in(self.terminal), default=_USUAL_RANGE)

    @property
    def text(self) -> str:
        one = self.input
        name = one.phase if isinstance(one, PhaseInput) else one.title
        text = f"{name} = {one.channel} ±{self.limit:g} {self.device.unit} {one.terminal}"
        if isinstance(one, SpeedInput) and one.pulses_per_rev:
            text += f" at {one.pulses_per_rev} a revolution"
        if one.delay_us:
            text += f" {one.delay_us:g} µs late"
        return text

    def channel(self, current_unit: str) -> Channel:
        """Of samples that have been multiplied by the input's gain."""
        one, full_scale = self.input, self.limit * abs(self.input.gain)
        if isinstance(one, PhaseInput):
            return Channel("current", one.phase, current_unit, one.gain, full_scale)
        if isinstance(one, VoltageInput):
            return Channel("voltage", one.phase, "V", one.gain, full_scale)
        if one.pulses_per_rev:
            return Channel("speed", "", "rpm")
        return Channel("speed", "", "rpm", one.gain, full_scale)


def rate_to_ask(wires: Sequence[Wire], wanted_hz: float, least_hz: float = 0.0) -> float:
    """A multiple of the wanted rate: `OVERSAMPLING` and `least_hz`, as far as the devices allow."""
    highest_hz: float = _HIGHEST_DEVICE_RATE_HZ
    for device, channels in Counter(wire.device for wire in wires).items():
        top_hz = (device.max_rate_hz or math.inf) / (1 if device.simultaneous else channels)
        if wanted_hz > top_hz:
            raise BenchError(
                f"{device.name} gives at most {top_hz:g} samples a second on {channels} channels. "
                "Choose a lower rate."
            )
        highest_hz, least_hz = min(highest_hz, top_hz), max(least_hz, device.min_rate_hz or 0)
    multiple = max(OVERSAMPLING, math.ceil(least_hz / wanted_hz))
    return wanted_hz * min(multiple, math.floor(highest_hz / wanted_hz))


def check_voltage_set(phases: Sequence[str]) -> None:
    """Raises `BenchError` unless there are none, or they tell all about the supply."""
    to_neutral = sorted(phases) == list(PHASES)
    between_lines = len(set(phases) & set(LINES)) == len(phases) >= 2
    if phases and not (to_neutral or between_lines):
        raise BenchError(
            f"The voltages are {', '.join(phases)}. "
            "Give A, B and C to neutral, or two or three of AB, BC and CA."
        )


class DaqSettings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    make: str = "ni"
    """A key of `MAKES`. Stored settings that name none are NI's."""
    device: str
    inputs: tuple[PhaseInput, ...] = Field(default=(), max_length=3)
    """Empty for the device's first three channels."""
    voltages: tuple[VoltageInput, ...] = ()
    speed: SpeedInput | None = None
    """It and the voltages may be on other modules of the device's chassis."""
    rate_hz: float = Field(default=DEFAULT_RATE_HZ, ge=LOWEST_RATE_HZ, le=HIGHEST_RATE_HZ)
    remote: str = ""
    certificate: str = ""
    unencrypted: bool = False
    """These three make up `server`."""

    @property
    def server(self) -> Remote:
        return Remote(self.remote, self.certificate, self.unencrypted)

    def reached_by(self, server: Remote) -> Self:
        fields = {"certificate": server.certificate, "unencrypted": server.unencrypted}
        return self.model_copy(update={"remote": server.address, **fields})

    def wires(self, device: Device, others: Sequence[Device] = ()) -> list[Wire]:
        """In the order of a measurement's rows, each on a channel of its own."""
        check_voltage_set([one.phase for one in self.voltages])
        currents = sorted(self.inputs, key=lambda one: one.phase) or [
            PhaseInput.model_validate({"phase": phase, "channel": channel})
            for phase, channel in zip(PHASES, device.channels, strict=False)
        ]
        unknown = [one.title for one in currents if one.ratio is None]
        if device.unit != "A" and 0 < len(unknown) < len(currents):
            raise BenchError(
                f"The sensor ratio of {' and '.join(unknown)} is not known. "
                "Give every phase its ratio, or none."
            )
        wires = [Wire(one, device) for one in currents]
        for one in (*self.voltages_in_order, self.speed):
            if one:
                wires.append(Wire(one, _module_of(one, device, others)))
        taken: dict[str, AnyInput] = {}
        for wire in wires:
            first = taken.setdefault(wire.input.channel.casefold(), wire.input)
            if first is not wire.input:
                raise BenchError(
                    f"Both {first.title} and {wire.input.title} are set to {first.channel}. "
                    "Give each its own channel."
                )
        for wire in wires:
            if wire.device.unit == "V":
                _check_terminal(wire, taken)
        return wires

    @property
    def voltages_in_order(self) -> list[VoltageInput]:
        return sorted(self.voltages, key=lambda one: one.phase)


def _check_terminal(wire: Wire, taken: Mapping[str, AnyInput]) -> None:
    """`taken` has every input, by its channel's casefolded name."""
    one, device = wire.input, wire.device
    modes = device.terminals_of(one.channel)
    where = f"The channel of {one.title}, {one.channel},"
    if modes and wire.terminal not in modes:
        raise BenchError(
            f"{where} has no terminal mode {wire.terminal}. "
            f"Use {' or '.join(modes)}, or another channel."
        )
    ranges = device.ranges_in(wire.terminal)
    if ranges != device.ranges and wire.limit > ranges[-1]:
        raise BenchError(
            f"{where} reaches only ±{ranges[-1]:g} V in the mode {wire.terminal}. "
            "Choose that range, or a differential input."
        )
    other = taken.get(device.minus_pin_of(one.channel).casefold())
    if wire.terminal == "DIFF" and other:
        raise BenchError(
            f"{where} is differential, so {other.channel} is its minus input and cannot carry "
            f"{other.title}. Use another channel, or wire and set both as single-ended (RSE)."
        )


def _module_of(one: AnyInput, device: Device, others: Sequence[Device]) -> Device:
    """That which a voltage or the speed is on."""
    holders = [
        each
        for each in (device, *others)
        if one.channel.casefold() in map(str.casefold, each.channels)
    ]
    where = f"The channel of {one.title}, {one.channel},"
    if not holders:
        raise DeviceError(f"{where} was not found. Check its module, then search again.")
    module = holders[0]
    if module not in device.with_neighbours(others):
        raise BenchError(
            f"{where} cannot be sampled together with {device.name}. "
            "Use the same device, or a module of the same chassis."
        )
    if module.unit != "V":
        raise BenchError(f"{where} measures current. Use a voltage input.")
    return module


class DaqSource(Source):
    """A make's source opens its device, and returns what `describe` makes of it."""

    def __init__(self, settings: DaqSettings) -> None:
        self.settings = settings
        self.device_rate_hz = 0.0
        """What the device really samples at, before decimation."""
        self._inputs: Sequence[PhaseInput] = settings.inputs

    def describe(self, wires: Sequence[Wire], notes: tuple[str, ...] = ()) -> Measurement:
        """The header for samples that have been multiplied by each input's gain."""
        self._inputs = [wire.input for wire in wires if isinstance(wire.input, PhaseInput)]
        devices = list(dict.fromkeys(wire.device for wire in wires))
        self.title = " and ".join(device.title for device in devices)
        unit = "A" if all(one.ratio for one in self._inputs) else devices[0].unit
        channels = tuple(wire.channel(unit) for wire in wires)
        wiring = ", ".join(wire.text for wire in wires)
        provenance = Provenance(
            "simulated" if any(device.simulated for device in devices) else "measured",
            self.settings.make,
            f"{self.title} at {self.device_rate_hz:g} S/s: {wiring}",
        )
        empty = np.empty((len(wires), 0))
        return Measurement(empty, self.settings.rate_hz, channels, provenance, notes=notes)

    def rewired(self, leads: Sequence[Lead]) -> Self:
        voltages = tuple(
            one.model_copy(update={"phase": phase, "inverted": one.inverted != is_reversed})
            for one, (phase, is_reversed) in zip(
                self.settings.voltages_in_order, leads, strict=True
            )
        )
        return type(self)(self.settings.model_copy(update={"voltages": voltages}))

    def flipped(self, phase: str) -> Self:
        inputs = tuple(
            one.model_copy(update={"inverted": not one.inverted}) if one.phase == phase else one
            for one in self._inputs
        )
        return type(self)(self.settings.model_copy(update={"inputs": inputs}))
