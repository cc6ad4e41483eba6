"""What can be measured in one segment, before any limit is applied."""

from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from acquisition.quality.leads import Leads, can_be_paired
from acquisition.quality.segments import Segment
from acquisition.signals.arrays import Complexes, Floats
from acquisition.signals.levels import alternating_rms
from acquisition.signals.measurement import Currents, Measurement
from acquisition.signals.resampling import resample
from acquisition.signals.supply import is_reversed_rotation, phasors, with_and_against
from acquisition.signals.voltages import star_voltages
from acquisition.system.errors import BenchError
from acquisition.workspace.records import NO_MOTOR, Motor
from analysis.physics.modulation import Modulation
from analysis.physics.own_unbalance import admittance_of
from analysis.physics.power import power_readings
from analysis.physics.readings import Readings
from analysis.physics.slip import USABLE_BAND, Speed, open_speeds, typed_speed
from analysis.physics.terminals import FIXED_SWING, Terminals, distortion_of
from analysis.physics.tracking import CLEAR_DB, Band, Peak, Tracked

TOP_RATE_HZ = 2000.0
"""Holds the seventh harmonic of any supply up to 125 Hz. A faster signal is brought down to it."""
FRAME_CYCLES = 6
"""Of the frames in which phasors are taken: so short that a ramp does not move them."""
MOST_SWING, MOST_SIZE_CHANGE = 0.25, 0.2
"""The supply is followed within half its frequency either way. A current that changes by more has
about doubled its slip."""
SHORT_ANGLE_DEG = 65.0
"""A short in the first phase draws a nearly resistive current, so I2 leads I1 by about the
power-factor angle. Each following phase adds 120 degrees."""


def framed_phasors(signal: Currents, supply_hz: float, longest: int) -> Complexes:
    """(phases, frames), of frames that overlap by half and hold at most `longest` samples."""
    length = min(round(FRAME_CYCLES * signal.rate_hz / supply_hz), longest)
    frames = sliding_window_view(signal.samples, length, axis=1)[:, :: max(1, length // 2)]
    return phasors(frames, signal.rate_hz, supply_hz)


class Observation:
    """Raises `BenchError` for a typed speed that does not fit the supply."""

    def __init__(
        self, measurement: Measurement, motor: Motor = NO_MOTOR, rpm: float | None = None
    ) -> None:
        self._measurement, self.signal, self.motor = measurement, measurement.currents(), motor
        self.tracked = Tracked(self.signal)
        self.supply_hz = self.tracked.supply_hz
        self.typed = typed_speed(rpm, self.supply_hz, motor) if rpm else None
        self.measured, self.speed_problem = self._measured_speed()
        self.modulation = Modulation(self.tracked)

    @classmethod
    def of(
        cls, whole: Measurement, segment: Segment, motor: Motor = NO_MOTOR, rpm: float | None = None
    ) -> "Observation":
        """Of a long segment, only the first stretch."""
        stretch = segment.stretches(whole.rate_hz)[0]
        part = whole.between(stretch.start_s, stretch.end_s)
        return cls(resample(part, min(part.rate_hz, TOP_RATE_HZ)), motor, rpm)

    def _measured_speed(self) -> tuple[Speed | None, str]:
        """From the speed channel, or why that cannot be right."""
        rows = self._measurement.rows_of("speed")
        if not rows:
            return None, ""
        rpm = abs(float(self._measurement.samples[rows[0]].mean()))
        try:
            speed = typed_speed(max(rpm, 1.0), self.supply_hz, self.motor)
        except BenchError:
            return None, (
                f"The speed channel reads {rpm:.0f} rpm, which does not fit a supply of "
                f"{self.supply_hz:.2f} Hz, so it was not used. Check its scale."
            )
        return replace(speed, is_measured=True), ""

    @cached_property
    def voltage_problem(self) -> str:
        """Why the voltage channels cannot be used. Empty if they can, or if there are none."""
        if not self._measurement.rows_of("voltage"):
            return ""
        if not can_be_paired(self._measurement) or self._star_voltages is None:
            return "It needs three currents, and three voltages or two between lines."
        problems = Leads(self._measurement).problems()
        return problems[0].message if problems else ""

    @cached_property
    def _star_voltages(self) -> Floats | None:
        return star_voltages(self._measurement)

    @cached_property
    def terminals(self) -> Terminals | None:
        voltages = None if self.voltage_problem else self._star_voltages
        if voltages is None:
            return None
        return Terminals(self.signal, voltages, self.supply_hz, self.tracked.swing)

    def is_the_supplys(self, line: Peak) -> bool:
        """Whether the voltage has that line too, and strongly enough to have caused it.

        A motor's own line also shows in the voltage, but only through the supply's impedance.
        """
        if self.terminals is None:
            return False
        now, admittance = self.terminals.sequences, admittance_of(self.terminals, self.motor)
        most_gain = abs(admittance.siemens) * (1 + admittance.doubt) * now.volts / abs(now.amps)
        voltage = self._voltage_band.peak(line.offset_hz, self.modulation.near_hz)
        caused_db = voltage.level_db + 20 * np.log10(most_gain)
        return voltage.prominence_db >= CLEAR_DB and bool(caused_db >= line.level_db)

    @cached_property
    def _voltage_band(self) -> Band:
        voltages = self._measurement.rows(self._measurement.rows_of("voltage"))
        return Tracked(Currents.of(voltages.samples, voltages.rate_hz)).around(1, self.supply_hz)

    @cached_property
    def speeds(self) -> list[Speed]:
        """All that the evidence leaves open, the likeliest first."""
        return open_speeds(self.tracked, self.modulation, self.motor, self.measured or self.typed)

    @property
    def speed(self) -> Speed | None:
        return self.speeds[0] if self.speeds else None

    @cached_property
    def _sequences(self) -> tuple[complex, bool] | None:
        if len(self.signal.channels) < 3:
            return None
        three = framed_phasors(self.signal, self.supply_hz, self.signal.length)
        forward, backward = with_and_against(three)
        ratio = np.vdot(forward, backward) / (np.vdot(forward, forward) + 1e-300)
        return complex(ratio), is_reversed_rotation(three)

    @property
    def unbalance(self) -> float | None:
        """Negative over positive sequence; None without three phases."""
        return abs(self._sequences[0]) if self._sequences else None

    @property
    def suspect_phase(self) -> str | None:
        """The phase that a short would be in, to give this negative sequence."""
        if self._sequences is None:
            return None
        ratio, is_reversed = self._sequences
        turn = round((float(np.angle(ratio, deg=True)) - SHORT_ANGLE_DEG) / 120) % 3
        return ("ACB" if is_reversed else "ABC")[turn]

    def resolves_rotor(self, speed: Speed) -> bool:
        """Whether the record is long enough to part that speed's sidebands from the supply."""
        return 2 * speed.slip_hz >= self.tracked.nearest_hz

    def sideband(self, speed: Speed, side: int = -1) -> Peak:
        """The highest point where that speed puts the lower, or the upper, broken-bar line."""
        offset_hz, band = 2 * side * speed.slip_hz, self.modulation.band
        # The slip follows the load, and the current shows at least half of each change in it.
        spread_hz = abs(offset_hz) * (self.tracked.swing + self.tracked.size_change)
        if spread_hz < self.tracked.lobe_hz / 2:
            return band.peak(offset_hz, 2 * speed.error_hz)
        return band.smeared(offset_hz, 2 * spread_hz + self.tracked.lobe_hz / 2)

    @property
    def is_sharp(self) -> bool:
        """Whether supply and load held still enough for a missing line to mean something."""
        return self.tracked.swing <= MOST_SWING and self.tracked.size_change <= MOST_SIZE_CHANGE

    def rotation_lines(self, multiple: int = 1) -> list[Peak]:
        """The lower and the upper, at offsets from the supply. Empty without the shaft's speed."""
        speed = self.speed
        if speed is None or speed.rotation_hz is None:
            return []
        offset_hz = multiple * speed.rotation_hz
        if self.supply_hz + offset_hz > USABLE_BAND * self.tracked.top_hz:
            return []
        within_hz = multiple * speed.error_hz / speed.pole_pairs
        lines, share = [], multiple / speed.pole_pairs
        for side in (-1, 1):
            band = self.tracked.around(
                1 + side * share, share * speed.slip_hz + 4 * self.tracked.lobe_hz
            )
            line = band.peak(-side * share * speed.slip_hz, within_hz)
            lines.append(replace(line, offset_hz=line.offset_hz + side * share * self.supply_hz))
        return lines

    @cached_property
    def readings(self) -> Readings:
        speed, rotation = self.speed, self.rotation_lines()
        shows_rotor = speed is not None and self.resolves_rotor(speed)
        signal, is_fixed = self.signal, self.tracked.swing < FIXED_SWING
        phase_rms = alternating_rms(signal.samples)
        distortion = None
        if is_fixed:
            distortion = distortion_of(signal.samples, signal.rate_hz, self.supply_hz)
        readings = Readings(
            supply_hz=self.supply_hz,
            rms=float(phase_rms.mean()),
            phase_rms=tuple(phase_rms.tolist()),
            distortion=distortion,
            slip=speed.slip if speed else None,
            rpm=self._rpm(),
            unbalance=self.unbalance,
            sideband_db=self.sideband(speed).level_db if speed and shows_rotor else None,
            rotation_db=float(np.mean([one.level_db for one in rotation])) if rotation else None,
            simulated=self.signal.provenance.is_simulated,
        )
        if self.terminals is None:
            return readings
        in_amperes = self.signal.unit == "A"
        return readings.model_copy(
            update=power_readings(self.terminals, self.motor, speed, in_amperes=in_amperes)
        )

    def _rpm(self) -> float | None:
        """The speed channel's, unless the current's lines contradict it."""
        if self.speed is None:
            return None
        return self.measured.rpm if self.measured and self.speed.is_typed else self.speed.rpm
