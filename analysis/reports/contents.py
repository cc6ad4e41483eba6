"""What the report on a diagnosis, and that on a model, say."""

from collections.abc import Sequence
from importlib.metadata import version
from itertools import zip_longest
from typing import Any

from acquisition.signals.measurement import Measurement
from analysis.display.tables import evaluation_tables
from analysis.display.trends import indicators_for, shown
from analysis.display.verdicts import checks_table, figures_of
from analysis.figures import Plotted, Table, when
from analysis.learning.cards import Card
from analysis.methods.choices import METHODS
from analysis.reports.certificate import NOT_STATED, certificate_of, summary_of
from analysis.reports.svg import picture
from analysis.reports.templates import render
from analysis.verdicts.history import Case
from analysis.verdicts.letterhead import NO_LETTERHEAD, Letterhead
from analysis.verdicts.verdict import Verdict

_MOST_NAMED = 30
"""Features in a model's report."""


def diagnosis_report(cases: Sequence[Case], letterheads: Sequence[Letterhead] = ()) -> str:
    """Under its letterheads it says only what the verdicts hold, so it is always the same.

    Each case has its own letterhead, and a summary has the last one's.
    """
    letterheads = letterheads or [NO_LETTERHEAD] * len(cases)
    summary = summary_of(cases) if len(cases) > 1 else None
    return render(
        "diagnosis.html",
        title="Motor current test certificate",
        letterheads=letterheads,
        summary=summary,
        overlays=_pictures(summary.charts if summary else []),
        cases=[_about(case) for case in cases],
        version=version("motorbench"),
    )


def model_report(card: Card) -> str:
    facts = {
        "Model": card.id,
        "Trained": when(card.created),
        "Method": f"{METHODS[card.recipe.method]}, seed {card.recipe.seed}",
        "Recordings": f"{len(card.trained_on)}, usually {card.seconds:.3g} s long",
        "Signal": f"{card.recipe.phases} phases at {card.recipe.rate_hz:g} S/s",
        "Libraries": ", ".join(f"{name} {number}" for name, number in card.libraries.items()),
    }
    sections = {
        "How good it is": [*card.evaluation.in_words(), *card.remarks],
        "What to do next": card.evaluation.advice,
        "Features": [_first_few(card.features_kept)],
    }
    tables = evaluation_tables(card.evaluation)
    return render(
        "model.html",
        title="Model report",
        facts=facts,
        sections=sections,
        tables=tables,
        version=version("motorbench"),
    )


def _first_few(names: Sequence[str]) -> str:
    listed = ", ".join(names[:_MOST_NAMED])
    return f"{listed} and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else listed


def _about(case: Case) -> dict[str, Any]:
    verdict, sections = case.verdict, case.verdict.sections()
    next_action = {"Next action": sections.pop("Next action", [])}
    return {
        "certificate": certificate_of(case),
        "next_action": next_action,
        "sections": sections,
        "verdict": verdict,
        "certainty": case.certainty,
        "warning": verdict.provenance.caution,
        "checks": _reasons(verdict),
        "figures": [_in_pairs(*titled) for titled in figures_of(verdict).items()],
        "facts": _facts(case),
        "levels": _levels(verdict) if verdict.baseline or not verdict.checks else None,
        "pictures": _pictures(case.charts),
    }


def _pictures(charts: Sequence[Plotted]) -> list[tuple[str, str]]:
    return [(chart.title, picture(chart)) for chart in charts]


def _reasons(verdict: Verdict) -> Table:
    """Values and limits stand on the certificate."""
    rows = [[title, outcome, why] for title, outcome, *_, why in checks_table(verdict).rows]
    return Table("Checks", ["Check", "Outcome", "Why"], rows)


def _in_pairs(title: str, figures: dict[str, str]) -> Table:
    """Two to a row, so that they take little of the page."""
    readings = list(figures.items())
    half = (len(readings) + 1) // 2
    pairs = zip_longest(readings[:half], readings[half:], fillvalue=("", ""))
    rows = [[*left, *right] for left, right in pairs]
    return Table(title, ["Reading", "Measured", "Reading", "Measured"], rows)


def _other_channels(signal: Measurement) -> str:
    others = [one for one in signal.channels if one.role != "current"]
    return ", ".join(f"{one.role} {one.phase}".strip() for one in others)


def _facts(case: Case) -> dict[str, str]:
    verdict, signal = case.verdict, case.signal.currents()
    sensors = signal.provenance.device or NOT_STATED
    if signal.ratios:
        sensors += f"; sensor ratios {', '.join(f'{ratio:g}' for ratio in signal.ratios)}"
    length = f"{case.seconds:.1f} s"
    if verdict.span_s:
        length += f", readings from {verdict.span_s[0]:.1f} to {verdict.span_s[1]:.1f} s"
    elif verdict.starts:
        length += ", with no steady running"
    stored = f"recordings/{case.diagnosis.recording}.tdms" if case.diagnosis else ""
    facts = {
        "Sensors": sensors,
        "Signal": f"{', '.join(signal.phases)} at {signal.rate_hz:g} S/s, {length}",
        "Also measured": _other_channels(case.signal),
        "Speed": verdict.speed or "not found",
        "Recording": "; ".join(filter(None, [verdict.file, stored])) or "not saved",
        "Model": f"{verdict.model}. {verdict.model_summary}" if verdict.model else "none was used",
    }
    if verdict.starts and not verdict.span_s:
        del facts["Speed"]
    if readings := verdict.readings:
        facts["Supply"] = f"{readings.supply_hz:.2f} Hz, {readings.rms:.3g} {signal.unit} RMS"
    return {name: value for name, value in facts.items() if value}


def _levels(verdict: Verdict) -> Table:
    """Beside the baseline. A verdict of format 1 has no checks, so its limits stand here."""
    stated = {}
    if verdict.limits:
        stated = {
            "unbalance": f"{100 * verdict.limits.unbalance[0]:g}",
            "sideband_db": f"{verdict.limits.sideband_db[0]:g}, less at light load",
            "rotation_db": f"baseline + {verdict.limits.rotation_rise_db[0]:g}",
        }
    rows = [
        [
            indicator.heading,
            shown(verdict.readings, name),
            stated.get(name, "–"),
            shown(verdict.baseline, name),
        ]
        for name, indicator in indicators_for(verdict.readings).items()
    ]
    return Table("Levels", ["Indicator", "Measured", "Limit", "Healthy baseline"], rows)
