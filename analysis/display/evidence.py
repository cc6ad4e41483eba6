"""The plots that go with a verdict."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from acquisition.quality.segments import Segment
from acquisition.signals.measurement import Currents, Measurement
from acquisition.system.errors import BenchError
from acquisition.workspace.kinds import OF_THE_SUPPLY, Code
from acquisition.workspace.records import NO_MOTOR
from analysis.display.marks import fault_marks, shaft_marks
from analysis.display.scope import Scope
from analysis.display.start_charts import start_charts
from analysis.display.starts import start_name
from analysis.display.views import phase_series, thinned
from analysis.figures import Chart, HeatMap, Mark, Plotted, Series
from analysis.physics.checks import Check
from analysis.physics.lines import levels_db
from analysis.physics.observation import Observation
from analysis.verdicts.verdict import Verdict

SPECTRUM_ORDERS = 3.6
"""The whole spectrum is shown to this many times the supply frequency, past the bearings' lines."""
LEAST_REACH_HZ, UNKNOWN_REACH_HZ, REACH_SLIPS = 4.0, 15.0, 5.0
"""Around the supply: far enough for the second pair of rotor sidebands."""
LOWEST_DB, POINTS, WAVEFORM_S = -100.0, 1600, 0.1
_SPECTRUM, _NEAR_SUPPLY = "Spectrum", "Around the supply"
_PARK, _WAVEFORM = "Park vector", "Waveform"
_SHOWN_BY: dict[Code, str] = {
    "broken-bar": _NEAR_SUPPLY,
    "stator-short": _PARK,
    "current-unbalance": _PARK,
    "eccentricity": _SPECTRUM,
    "bearing": _SPECTRUM,
    "overload": _WAVEFORM,
}
"""In steady running. No chart shows the voltages."""


def charts_for(signal: Measurement, verdict: Verdict) -> list[Plotted]:
    """The one that shows the verdict's evidence best comes first."""
    charts: list[Plotted] = []
    evidence: dict[Code, Plotted] = {}
    pole_pairs = 0
    if verdict.span_s:
        seen = _observed(signal, Segment("steady", *verdict.span_s), verdict)
        pole_pairs = seen.speed.pole_pairs if seen.speed else 0
        whole, evidence = _of_running(seen)
        charts = [whole, *evidence.values(), _waveform(seen.signal)]
    if of_start := start_charts(signal, verdict, pole_pairs):
        charts = [*of_start.all(), *charts]
        evidence["failed-start"] = of_start.current
        rotor = verdict.check("broken-bar")
        if of_start.rotor and rotor and verdict.start_behind(rotor) == verdict.main_start:
            evidence["broken-bar"] = of_start.rotor
            charts.insert(0, of_start.rotor)
    if not charts:
        currents = signal.currents()
        if currents.first_non_number() or currents.length < 2:
            return []
        return [_waveform(currents)]
    raised = [check for check in verdict.checks if check.outcome in ("watch", "fault")]
    raised.sort(key=lambda check: (check.gravity, check.code in evidence), reverse=True)
    if raised and raised[0].code in evidence:
        charts.insert(0, evidence[raised[0].code])
    elif raised and verdict.span_s:
        charts.insert(0, whole)
    return list({one.title: one for one in charts}.values())


def chart_behind(check: Check, verdict: Verdict, charts: Sequence[Plotted]) -> int | None:
    """The place among `charts` of the one that shows this check's evidence, if one does."""
    start = verdict.start_behind(check)
    if check.code in OF_THE_SUPPLY or (start and start != verdict.main_start):
        return None
    if start and check.code == "broken-bar":
        fits = [isinstance(chart, HeatMap) for chart in charts]
    elif verdict.main_start and (start or check.code == "failed-start"):
        fits = [chart.title == start_name(verdict, verdict.main_start) for chart in charts]
    else:
        fits = [chart.title == _SHOWN_BY.get(check.code) for chart in charts]
    return fits.index(True) if any(fits) else None


def overlaid_spectra(earlier: Sequence[Plotted], later: Sequence[Plotted]) -> list[Chart]:
    """Those that both of two tests have."""
    old, new = (
        {one.title: one for one in own if isinstance(one, Chart)} for own in (earlier, later)
    )
    overlaid = []
    for title in (_SPECTRUM, _NEAR_SUPPLY):
        if title in old and title in new:
            series = [
                replace(old[title].series[0], name="Earlier test"),
                replace(new[title].series[0], name="Later test"),
            ]
            overlaid.append(replace(old[title], series=series, marks=[]))
    return overlaid


def _of_running(seen: Observation) -> tuple[Chart, dict[Code, Plotted]]:
    """The whole spectrum, and the charts that show one check's evidence better."""
    supply_hz, reach_hz = seen.supply_hz, UNKNOWN_REACH_HZ
    if seen.speed:
        reach_hz = max(LEAST_REACH_HZ, REACH_SLIPS * seen.speed.slip_hz)
    whole = _spectrum(_SPECTRUM, seen, (0, SPECTRUM_ORDERS * supply_hz), shaft_marks(seen))
    near = (supply_hz - reach_hz, supply_hz + reach_hz)
    charts: dict[Code, Plotted] = {
        "broken-bar": _spectrum(_NEAR_SUPPLY, seen, near, fault_marks(seen))
    }
    if park := _park(seen.signal):
        charts["current-unbalance"] = charts["stator-short"] = park
    return whole, charts


def _observed(signal: Measurement, segment: Segment, verdict: Verdict) -> Observation:
    motor = verdict.nameplate or NO_MOTOR
    try:
        return Observation.of(signal, segment, motor, verdict.rpm)
    except BenchError:  # The typed speed was for another segment, or an old verdict's and wrong.
        return Observation.of(signal, segment, motor)


def _spectrum(
    title: str, seen: Observation, span_hz: tuple[float, float], marks: list[Mark]
) -> Chart:
    band, (low_hz, high_hz) = seen.modulation.wide, span_hz
    frequencies = seen.supply_hz + band.offsets_hz
    shown = (frequencies >= low_hz) & (frequencies <= min(high_hz, seen.tracked.top_hz))
    power = band.power[shown]
    if len(seen.signal.channels) > 1:  # What turns against the supply.
        power += band.power_at(-frequencies[shown] - seen.supply_hz)
    # The supply line was taken out, so that its skirts hide nothing.
    power[np.abs(frequencies[shown] - seen.supply_hz).argmin()] = 1
    curve = thinned(frequencies[shown], np.maximum(levels_db(power), LOWEST_DB)[None], POINTS)
    inside = [mark for mark in marks if low_hz < mark[0] < high_hz]
    series = [Series("", curve.x, curve.y[0])]
    return Chart(title, "Frequency (Hz)", "Level (dB)", series, "curves", marks=inside)


def _park(signal: Currents) -> Chart | None:
    park = Scope(signal.between(0, 1)).park()
    if park is None:
        return None
    radius, turn = np.hypot(park.x, park.y[0]).mean(), np.linspace(0, 2 * np.pi, 90)
    series = [
        Series("Measured", park.x, park.y[0]),
        Series("Balanced", radius * np.cos(turn), radius * np.sin(turn)),
    ]
    return Chart(_PARK, f"d ({signal.unit})", f"q ({signal.unit})", series, style="orbit")


def _waveform(signal: Currents) -> Chart:
    part = signal.cut(0, max(2, round(WAVEFORM_S * signal.rate_hz)))
    series = phase_series(part, 0.0, 1000)
    return Chart(_WAVEFORM, "Time (s)", f"Current ({signal.unit})", series, style="curves")
