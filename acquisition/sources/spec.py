"""Sources as the command line names them: sim:FAULT, replay:FILE and MAKE:DEVICE."""

from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from acquisition.files.options import ReadOptions
from acquisition.files.reading import read_signal
from acquisition.signals.channels import LINES, PHASES
from acquisition.sources.base import Source
from acquisition.sources.daq import DaqSettings
from acquisition.sources.makes import MAKES
from acquisition.sources.replay import ReplaySource
from acquisition.sources.simulation import Simulation
from acquisition.sources.simulator import SimulatedMotor
from acquisition.system.errors import BenchError, Field

M = TypeVar("M", bound=BaseModel)

_OF_EVERY_INPUT = ("range", "terminal", "ratio", "delay_us")
_OF_EVERY_VOLTAGE = {
    "voltage_range": "range",
    "voltage_terminal": "terminal",
    "voltage_delay_us": "delay_us",
}


def source_named(spec: str, options: ReadOptions) -> Source:
    """`options` say how to read a replayed file, or give a live source's rate and channels.

    A live source refuses a scale or a flip that it cannot apply.
    """
    kind, _, rest = spec.partition(":")
    kind = kind.lower()
    if kind == "replay" and rest:
        return ReplaySource(read_signal(Path(rest), options), Path(rest).name)
    name, *pairs = rest.split(",")
    settings: dict[str, Any] = {}
    if options.rate_hz is not None:
        settings["rate_hz"] = options.rate_hz
    for pair in pairs:
        key, _, value = pair.partition("=")
        settings[key.strip()] = value
    if kind == "sim":
        if options.flip or options.scale != 1:
            raise BenchError(
                "The simulator gives amperes, from sensors that are the right way round. "
                "Leave out --flip and --scale."
            )
        settings |= _simulated_probes(options)
        return SimulatedMotor(_validated(Simulation, settings | {"fault": _fault(name)}, spec))
    if kind in MAKES and name:
        if options.scale != 1:
            raise BenchError(
                "--scale is for files. "
                f"Give the sensors' ratio as in {spec},ratio={options.scale:g}."
            )
        shared = {key: settings.pop(key) for key in _OF_EVERY_INPUT if key in settings}
        settings |= {"make": kind, "device": name, "inputs": _inputs(kind, name, shared, options)}
        probes = {
            new: settings.pop(key) for key, new in _OF_EVERY_VOLTAGE.items() if key in settings
        }
        pulses = settings.pop("pulses", None)
        settings["voltages"] = _voltages(name, probes, options)
        settings["speed"] = _speed(name, pulses, options)
        return MAKES[kind].source(_validated(DaqSettings, settings, spec))
    devices = " or ".join(f"{make}:DEVICE" for make in MAKES)
    raise BenchError(
        f"'{spec}' is not a source. Use sim:FAULT (such as sim:healthy), replay:FILE or {devices}."
    )


def _fault(name: str) -> str:
    fault = name.strip().lower().replace(" ", "-") or "healthy"
    return "bearing-damage" if fault == "bearing" else fault


def _inputs(
    make: str, device: str, shared: dict[str, Any], options: ReadOptions
) -> list[dict[str, Any]]:
    """None where nothing is said of them: the source then takes the device's first channels."""
    channels = options.channels
    if not channels and (shared or options.flip):
        channels = MAKES[make].usual_channels
    for phase in options.flip:
        if phase not in PHASES[: len(channels)]:
            raise BenchError(f"There is no phase {phase} to flip. Give its letter, such as A.")
    for channel in channels:
        if _on(device, channel).rpartition("/")[0].casefold() != device.casefold():
            raise BenchError(
                f"{channel} is no channel of {device}. The currents must all be on the device "
                "that the source names."
            )
    return [
        {
            "phase": phase,
            "channel": f"{device}/{channel.rpartition('/')[2]}",
            "inverted": phase in options.flip,
            **shared,
        }
        for phase, channel in zip(PHASES, channels, strict=False)
    ]


def _simulated_probes(options: ReadOptions) -> dict[str, bool]:
    """Whatever they are called, they give volts to neutral and rpm."""
    is_rewired = any(not name or name.startswith("-") for name in options.voltages)
    is_scaled = options.voltage_scale != 1 or options.speed_scale is not None
    if options.line_voltages or len(options.voltages) == 2 or is_rewired or is_scaled:
        raise BenchError(
            "The simulator gives three voltages to neutral, in volts, and the speed in rpm. "
            "Ask for them with only --voltages A,B,C and --speed rpm."
        )
    asked = {"voltages": options.voltages, "tachometer": options.speed}
    return {key: True for key, named in asked.items() if named}


def _voltages(device: str, shared: dict[str, Any], options: ReadOptions) -> list[dict[str, Any]]:
    if not options.voltages and (shared or options.asks_for_voltages):
        raise BenchError("Name the voltages' channels ", Field.VOLTAGES, ".")
    phases = LINES if options.line_voltages else PHASES
    return [
        {
            "phase": phase,
            "channel": _on(device, channel.removeprefix("-")),
            "ratio": options.voltage_scale,
            "inverted": channel.startswith("-"),
            **shared,
        }
        for phase, channel in zip(phases, options.voltages, strict=False)
        if channel
    ]


def _speed(device: str, pulses: str | None, options: ReadOptions) -> dict[str, Any] | None:
    if not options.asks_for_speed and pulses is None:
        return None
    if not options.speed:
        raise BenchError("Name the speed's channel ", Field.SPEED, ".")
    if (pulses is None) == (options.speed_scale is None):
        raise BenchError(
            "Give either the tachometer's rpm for each volt ",
            Field.SPEED_SCALE,
            f", or its pulses for each revolution, as in {device},pulses=1.",
        )
    channel = _on(device, options.speed)
    return {"channel": channel, "rpm_per_volt": options.speed_scale, "pulses_per_rev": pulses}


def _on(device: str, channel: str) -> str:
    """A channel of another module has that module's name before it."""
    return channel if "/" in channel else f"{device}/{channel}"


def _validated(kind: type[M], values: dict[str, Any], spec: str) -> M:
    try:
        return kind.model_validate(values)
    except ValidationError as error:
        first = error.errors()[0]
        cause = "there is no such setting" if first["type"] == "extra_forbidden" else first["msg"]
        raise BenchError(f"In the source '{spec}', {first['loc'][-1]}: {cause}.") from error
