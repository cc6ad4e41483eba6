"""The readings that need voltages."""

import numpy as np

from acquisition.signals.supply import hann
from acquisition.workspace.records import Motor
from analysis.physics.own_unbalance import own_unbalance
from analysis.physics.slip import Speed
from analysis.physics.terminals import Terminals


def power_readings(
    terminals: Terminals, motor: Motor, speed: Speed | None, *, in_amperes: bool
) -> dict[str, float | None]:
    """By their names in `Readings`. Ratios hold in any unit; watts and torque need amperes."""
    readings = {
        "volts": terminals.line_volts if terminals.is_fixed else None,
        "voltage_unbalance": terminals.voltage_unbalance,
        "voltage_distortion": terminals.distortion,
        "power_factor": terminals.power_factor,
        "own_unbalance": abs(own_unbalance(terminals, motor).share),
    }
    if not in_amperes:
        return readings
    readings["power_w"] = terminals.power_w
    readings["reactive_var"] = terminals.reactive_var if terminals.is_fixed else None
    each_pair = terminals.torque_a_pole_pair(motor.stator_ohms)
    mean = float(np.average(each_pair, weights=hann(len(each_pair))))
    if pole_pairs := motor.pole_pairs or (speed.pole_pairs if speed else 0):
        readings["torque_nm"] = pole_pairs * mean
        readings["torque_ripple_nm"] = pole_pairs * float(each_pair.std())
    if motor.rated_kw:
        slip = speed.slip if speed else motor.rated_slip
        shaft_w = mean * 2 * np.pi * terminals.supply_hz * (1 - slip)
        readings["load"] = shaft_w / (1000 * motor.rated_kw)
    return readings
