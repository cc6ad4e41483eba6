"""The signal check: wiring and logging mistakes, each with its remedy. It uses ratios only."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from acquisition.errors import BenchError
from acquisition.quality.steady import LINE_SHARE, SHORTEST_S, steady_stretches
from acquisition.signal import Complexes, Floats, Signal
from acquisition.supply import is_reversed_rotation, phasors, supply_hz, with_and_against

DEAD = 0.15
"""A phase below this share of the strongest is dead. A 40% stator short leaves over half."""
PHASOR_SUM = 0.8
"""|Ia + Ib + Ic| over the mean current: up to 0.4 on sound benches, over 1.2 with one reversed."""
FAINT = 3e-4
"""Below this share of a device's range there is only pick-up."""

_TITLES = {
    "no-signal": "No motor current",
    "dead-phase": "Dead phase",
    "reversed-sensor": "Reversed sensor",
    "clipped": "Clipped",
    "repeated-samples": "Repeated samples",
    "too-short": "Too short",
    "gap": "Gap",
    "non-finite": "Not a number",
    "simulated-device": "Simulated device",
    "sensor-mismatch": "Sensor mismatch",
    "unsteady": "Not steady",
}
_SIMULATED = (
    "This is the test signal of a device simulated in NI MAX, not a motor. Pick a real device."
)


@dataclass(frozen=True)
class Problem:
    code: str
    message: str
    phase: str | None = None

    @property
    def title(self) -> str:
        return _TITLES[self.code] + (f" {self.phase}" if self.phase else "")


@dataclass(frozen=True)
class Steady:
    start_s: float
    end_s: float
    supply_hz: float
    unbalance: float | None
    """Negative over positive sequence; None without three phases."""

    @property
    def seconds(self) -> float:
        return self.end_s - self.start_s


@dataclass(frozen=True)
class Check:
    problems: list[Problem]
    steady: list[Steady] = field(default_factory=list)
    rotation: str | None = None
    notes: list[str] = field(default_factory=list)

    @property
    def blocking(self) -> list[Problem]:
        """What rules out a verdict. A gap does not, since no stretch spans one."""
        return [problem for problem in self.problems if problem.code != "gap"]

    @property
    def longest(self) -> Steady | None:
        return max(self.steady, key=lambda stretch: stretch.seconds, default=None)

    @property
    def most_telling(self) -> Steady | None:
        """The longest stretch, unless another is clearly more unbalanced, as when a short is on."""
        worst = max(self.steady, key=lambda stretch: stretch.unbalance or 0, default=None)
        longest = self.longest
        if worst and longest and (worst.unbalance or 0) > (longest.unbalance or 0) + 0.025:
            return worst
        return longest


def check_signal(signal: Signal, shortest_s: float = SHORTEST_S) -> Check:
    gaps = [_gap(signal)] if signal.gaps else []
    if faults := _logging_problems(signal, shortest_s):
        return Check(faults + gaps)
    problems: dict[tuple[str, str | None], Problem] = {}
    steady, rotation, longest = [], None, 0
    for stretch in steady_stretches(signal, shortest_s):
        part = signal.cut(stretch.start, stretch.end)
        frequency_hz = supply_hz(part.samples, part.rate_hz) or 0.0
        # A few cycles' worth: over a long stretch the grid wanders off any one frequency.
        head = part.cut(0, round(2 * part.rate_hz))
        lines = phasors(head.samples, part.rate_hz, supply_hz(head.samples, part.rate_hz) or 0.0)
        for problem in _wiring_problems(part, head.samples, lines, part.rate_hz / frequency_hz):
            problems.setdefault((problem.code, problem.phase), problem)
        unbalance = None
        if len(lines) == 3:
            forward, backward = with_and_against(lines)
            unbalance = float(abs(backward / forward))
            if part.length > longest:
                longest, rotation = part.length, "A-C-B" if is_reversed_rotation(lines) else "A-B-C"
        times_s = (stretch.start / signal.rate_hz, stretch.end / signal.rate_hz)
        steady.append(Steady(*times_s, frequency_hz, unbalance))
    if not steady:
        return Check([_why_not_steady(signal, shortest_s), *gaps])
    few = ["With fewer than three phases, sensor polarity was not checked."]
    return Check([*problems.values(), *gaps], steady, rotation, few if rotation is None else [])


def flipped(signal: Signal, phase: str) -> Signal:
    """The signal with one sensor's polarity corrected, which its ratios then record."""
    if phase not in signal.phases:
        raise BenchError(f"Cannot flip '{phase}': the phases are {', '.join(signal.phases)}.")
    signs = np.array([-1.0 if own == phase else 1.0 for own in signal.phases])
    ratios = signs * (signal.ratios or 1.0)
    return replace(signal, samples=signal.samples * signs[:, None], ratios=tuple(ratios.tolist()))


def _gap(signal: Signal) -> Problem:
    times = ", ".join(f"{gap / signal.rate_hz:.1f}" for gap in signal.gaps[:5])
    return Problem("gap", f"Samples are missing at {times} s. No analysis spans a gap.")


def _logging_problems(signal: Signal, shortest_s: float) -> list[Problem]:
    if signal.origin == "ni-simulated":
        return [Problem("simulated-device", _SIMULATED)]
    if sample := signal.first_non_number():
        message = f"Sample {sample} is not a finite number."
        return [Problem("non-finite", f"{message} Export the file again, or record again.")]
    found = []
    if repeats := max(map(_repeats, signal.samples), default=0):
        message = (
            f"Each value is repeated about {repeats} times: the logger wrote faster than it "
            "measured. Record again with a hardware-timed sample rate."
        )
        found.append(Problem("repeated-samples", message))
    if (longest := signal.longest_piece()).length < round(shortest_s * signal.rate_hz):
        message = (
            f"There is only {longest.seconds:.2g} s of unbroken signal, and at least "
            f"{shortest_s:g} s is needed. Record for longer."
        )
        found.append(Problem("too-short", message))
    return found


def _repeats(values: Floats) -> int:
    """How often each value is repeated, or 0 where that is only a converter's coarse steps."""
    values = values[:200_000]
    if len(values) < 20:
        return 0
    steps = np.abs(np.diff(values))
    if np.count_nonzero(steps) > 0.7 * len(steps):
        return 0
    inside = (values[1:] > values.min()) & (values[1:] < values.max())  # Not a clipped top.
    moves = steps[inside & (steps > 0)]
    if len(moves) < 5 or len(moves) > 0.7 * inside.sum():
        return 0
    # A slow wave on a coarse converter moves a level or two at a time; held values jump.
    if np.median(moves) < 3 * np.diff(np.unique(values)).min() and np.median(moves) < 0.1 * np.ptp(
        values
    ):
        return 0
    # A stopped motor, or a frozen stretch, is a few long holds among single samples.
    holds = np.diff(np.flatnonzero(steps))
    return max(2, round(float(holds.mean()))) if np.mean(holds > 1) > 0.4 else 0


def _why_not_steady(signal: Signal, shortest_s: float) -> Problem:
    part = signal.longest_piece().cut(0, round(2 * signal.rate_hz))
    if frequency_hz := supply_hz(part.samples, part.rate_hz):
        lines = phasors(part.samples, part.rate_hz, frequency_hz)
        if _is_test_pattern(lines):
            return Problem("simulated-device", _SIMULATED)
        if (np.abs(lines) ** 2 / 2 > LINE_SHARE * part.samples.var(axis=1)).any():
            message = f"The current never stays steady for {shortest_s:g} s."
            return Problem("unsteady", f"{message} Let speed and load settle, then try again.")
    return _no_signal("There is no steady supply frequency in the signal")


def _no_signal(cause: str) -> Problem:
    remedy = "Start the motor, and check that the sensors are connected and switched on."
    return Problem("no-signal", f"{cause}. {remedy}")


def _is_test_pattern(lines: Complexes) -> bool:
    apart = np.abs(np.angle(lines[1:] * lines[:-1].conj(), deg=True))
    return len(lines) == 3 and bool((np.abs(apart - 5) < 1).all())


def _wiring_problems(
    part: Signal, head: Floats, lines: Complexes, samples_a_cycle: float
) -> Iterator[Problem]:
    sizes = np.abs(lines)
    if _is_test_pattern(lines):
        yield Problem("simulated-device", _SIMULATED)
        return
    if sizes.max() < FAINT * part.full_scale:
        yield _no_signal("The signal is no more than mains pick-up")
        return
    dead = (sizes < DEAD * sizes.max()) | (sizes**2 / 2 < 0.2 * head.var(axis=1))
    overloaded = {one.channel for one in part.overloads}
    for channel, phase in enumerate(part.phases):
        if dead[channel]:
            message = (
                f"Phase {phase} carries no motor current. Check its sensor, cable and channel. If "
                "they are sound, stop the motor: its supply or winding is open on that phase."
            )
            yield Problem("dead-phase", message, phase)
        elif channel in overloaded or _piles_up(part.samples[channel], samples_a_cycle):
            message = (
                f"The peaks of phase {phase} are cut off. "
                "Choose a wider input range, or a sensor for larger currents."
            )
            yield Problem("clipped", message, phase)
    if len(lines) == 3 and not dead.any() and abs(lines.sum()) > PHASOR_SUM * sizes.mean():
        yield _polarity_problem(part, lines)


def _polarity_problem(part: Signal, lines: Complexes) -> Problem:
    sizes = np.abs(lines)
    turns = lines / sizes
    if abs(turns.sum()) > 2.6:
        return _no_signal("All three channels show the same wave, as mains pick-up does")
    if abs(turns.sum()) < PHASOR_SUM:
        phase = part.phases[int(np.abs(np.log(sizes / np.median(sizes))).argmax())]
        message = (
            f"The three currents do not add up to zero, and phase {phase} is far from the others "
            "in size. Check its sensor ratio and that its clamp is fully closed."
        )
        return Problem("sensor-mismatch", message, phase)
    sums = np.abs(lines.sum() - 2 * lines)
    if sums.min() > PHASOR_SUM * sizes.mean():
        message = "The three currents do not add up to zero. Put each sensor on its own phase."
        return Problem("sensor-mismatch", message)
    phase = part.phases[int(sums.argmin())]
    message = f"The sensor on phase {phase} is reversed. Turn it round, or flip its polarity."
    return Problem("reversed-sensor", message, phase)


def _piles_up(values: Floats, samples_a_cycle: float) -> bool:
    """Whether far more samples sit on the highest or lowest value than on those next to it.

    The wave's shape cannot tell: a heavy stator short flattens it as much as clipping does.
    """
    low, high = values.min(), values.max()
    tie = 1e-9 * (high - low)  # Computed signals repeat only to within rounding.
    for distance in (high - values, values - low):
        on_end = np.count_nonzero(distance < tie)
        if on_end >= 4:
            beside = np.unique(np.round(distance / tie), return_counts=True)[1][1:4]
            # An unclipped sine puts at most 2.4 times as many on its last level as on the next.
            if on_end > 3 * beside.max() + 2 * np.sqrt(beside.max() - 1):
                return True
            if on_end > len(values) * max(0.2, 2.2 / samples_a_cycle):
                return True
    return False
