"""The signal check: what is wrong with a signal, and in which stretches it is steady."""

from dataclasses import dataclass, field, replace

import numpy as np

from acquisition.errors import BenchError
from acquisition.quality.problems import SIMULATED, Problem, no_signal
from acquisition.quality.sampling import gap_problem, logging_problems
from acquisition.quality.steady import LINE_SHARE, SHORTEST_S, steady_stretches
from acquisition.quality.wiring import is_test_pattern, wiring_problems
from acquisition.signal import Signal
from acquisition.supply import is_reversed_rotation, phasors, supply_hz, with_and_against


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
    gaps = [gap_problem(signal)] if signal.gaps else []
    if faults := logging_problems(signal, shortest_s):
        return Check(faults + gaps)
    problems: dict[tuple[str, str | None], Problem] = {}
    steady, rotation, longest = [], None, 0
    for stretch in steady_stretches(signal, shortest_s):
        part = signal.cut(stretch.start, stretch.end)
        frequency_hz = supply_hz(part.samples, part.rate_hz) or 0.0
        # A few cycles' worth: over a long stretch the grid wanders off any one frequency.
        head = part.cut(0, round(2 * part.rate_hz))
        lines = phasors(head.samples, part.rate_hz, supply_hz(head.samples, part.rate_hz) or 0.0)
        for problem in wiring_problems(part, head.samples, lines, part.rate_hz / frequency_hz):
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


def _why_not_steady(signal: Signal, shortest_s: float) -> Problem:
    part = signal.longest_piece().cut(0, round(2 * signal.rate_hz))
    if frequency_hz := supply_hz(part.samples, part.rate_hz):
        lines = phasors(part.samples, part.rate_hz, frequency_hz)
        if is_test_pattern(lines):
            return Problem("simulated-device", SIMULATED)
        if (np.abs(lines) ** 2 / 2 > LINE_SHARE * part.samples.var(axis=1)).any():
            message = f"The current never stays steady for {shortest_s:g} s."
            return Problem("unsteady", f"{message} Let speed and load settle, then try again.")
    return no_signal("There is no steady supply frequency in the signal")
