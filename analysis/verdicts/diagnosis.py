"""From a measurement to a verdict: the signal check, then physics, then the model."""

from functools import partial

from acquisition.quality.check import SignalCheck, check_signal
from acquisition.quality.segments import SHORTEST_S, Segment
from acquisition.signals.measurement import Currents, Measurement
from acquisition.signals.spooling import release
from acquisition.system.jobs.progress import SILENT, Progress
from acquisition.workspace.folder import Workspace
from acquisition.workspace.kinds import OF_THE_SUPPLY
from acquisition.workspace.labels import Kinds
from acquisition.workspace.motors import motor_for
from acquisition.workspace.names import storable
from acquisition.workspace.records import Motor, Occasion
from analysis.acceptance.baselines import HealthyTakes
from analysis.acceptance.stored_limits import limits_of
from analysis.learning.cards import Card
from analysis.learning.fitting import Model
from analysis.learning.models import active_model
from analysis.learning.opinion import CurrentsOf, Opinion, as_measured, opinion_of
from analysis.methods.choices import METHODS
from analysis.physics.balancing import on_a_balanced_supply
from analysis.physics.bearings import bearings_in
from analysis.physics.examination import none_checked
from analysis.physics.limits import Limits
from analysis.physics.rules.overload import overload_check
from analysis.verdicts.conclusion import codes_of, concluded
from analysis.verdicts.survey import Examined, Survey, finding_of
from analysis.verdicts.verdict import Verdict

ANY_OCCASION = Occasion()
CONTRADICTED = 0.6
"""The most confidence that a label keeps when physics contradicts it: a little over even odds."""
FEWEST_REASONS, MOST_REASONS = 2, 3
_MOST_TIMES = 5
"""Of unjudged parts, in a note. This and the reasons' count are our choices, to keep it short."""
_STILL_MEASURED = {"clipped", "unsteady", "reversed-sensor"}
"""Problems that leave the current at least as large as it reads."""


def diagnose(
    workspace: Workspace,
    measurement: Measurement,
    occasion: Occasion = ANY_OCCASION,
    progress: Progress = SILENT,
) -> Verdict:
    """Raises `BenchError` where what was typed, or the model, does not fit the signal."""
    signal, motor = measurement.currents(), motor_for(workspace, occasion)
    limits = limits_of(workspace, motor)
    bearings_in(motor.bearings)  # A number that is not known is refused, whatever the signal.
    verdict = Verdict(
        status="diagnosed",
        basis="physics",
        notes=[storable(note) for note in signal.notes],
        rpm=occasion.rpm,
        limits=limits,
        nameplate=motor,
        origin=signal.provenance.origin,
        current_unit=signal.unit,
    )
    model = None if occasion.physics_only else _usable_model(workspace, signal, verdict, progress)
    check = check_signal(measurement, min(SHORTEST_S, model.card.seconds if model else SHORTEST_S))
    survey = None
    if all(problem.code == "unsteady" for problem in check.blocking):
        healthy = HealthyTakes(workspace, motor, besides=measurement)
        survey = Survey(measurement, check, occasion, motor, limits, healthy)
    if survey is None or not (survey.examined or survey.starts):
        _add_problems(verdict, signal, check, motor, limits)
        return concluded(verdict)
    telling = check.most_telling or max(survey.parts, key=lambda one: one.seconds, default=None)
    main = survey.gravest_stretch(telling) if telling else None
    opinion = None
    if model and main and check.most_telling:
        currents_of: CurrentsOf = as_measured
        if model.card.recipe.family.uses_own_unbalance:
            usual = healthy.sequences(survey.examined[main].readings)
            currents_of = partial(on_a_balanced_supply, motor=motor, healthy=usual)
        kinds = Kinds(workspace, model.card.kinds)
        opinion = opinion_of(model, measurement, check, kinds, main, currents_of)
        main = opinion.segment
    elif model:
        verdict.basis = "physics"
        verdict.notes.append("The model was not used: it needs steady running.")
    verdict.checks, verdict.findings = survey.checks(main), survey.findings()
    verdict.notes += [
        *(one.message for one in check.problems if one.code != "unsteady"),
        *check.notes,
    ]
    if model and opinion:
        is_simulated = signal.provenance.is_simulated
        verdict.is_practice_model = model.card.evaluation.simulated and not is_simulated
        _add_opinion(verdict, model.card, opinion)
    verdict.starts = survey.starts
    if main:
        _add_readings(verdict, survey.examined[main])
    _add_reasons(verdict)
    _add_scope(verdict, survey, main)
    return concluded(verdict)


def _usable_model(
    workspace: Workspace, signal: Currents, verdict: Verdict, progress: Progress
) -> Model | None:
    model = active_model(workspace, progress)
    if model is None:
        return None
    if model.card.evaluation.simulated and signal.provenance.kind == "measured":
        verdict.notes.append(
            "The model was trained on simulated data, so it was not used on this real motor. "
            "Exclude the simulated takes and train again."
        )
        return None
    verdict.basis = "model"
    if model.card.is_stale(workspace):
        verdict.notes.append("The model is stale: the dataset has changed since. Train again.")
    return model


def _add_problems(
    verdict: Verdict, signal: Currents, check: SignalCheck, motor: Motor, limits: Limits
) -> None:
    """An overload often clips the sensors, and must not hide behind that."""
    verdict.status = "cannot-assess"
    verdict.problems = list(dict.fromkeys(problem.code for problem in check.blocking))
    verdict.reasons = [problem.message for problem in check.blocking]
    checks = {one.code: one for one in none_checked("It needs a good signal.")}
    measured = check.steady if set(verdict.problems) <= _STILL_MEASURED else []
    for segment in (one for whole in measured for one in whole.stretches(signal.rate_hz)):
        load = overload_check(signal.between(segment.start_s, segment.end_s), motor, limits)
        release(signal.samples)
        if load.outcome == "fault" and load.gravity > checks["overload"].gravity:
            checks["overload"] = load.model_copy(
                update={"span_s": (segment.start_s, segment.end_s)}
            )
            verdict.findings = [finding_of(checks["overload"])]
    verdict.checks = list(checks.values())


def _add_opinion(verdict: Verdict, card: Card, opinion: Opinion) -> None:
    verdict.model, verdict.label, verdict.kind = card.id, opinion.label, opinion.kind
    verdict.model_summary = f"{METHODS[card.recipe.method]}. {card.evaluation.in_words()[0]}"
    verdict.status = "diagnosed" if opinion.familiar else "unfamiliar"
    verdict.confidence, verdict.phase_map = opinion.confidence, opinion.phase_map
    verdict.notes += opinion.notes
    if verdict.is_practice_model:
        verdict.notes.append(f"The model's nearest label, '{opinion.label}', decides nothing here.")
        return
    verdict.reasons = list(opinion.reasons)
    if opinion.familiar and (clash := _contradiction(verdict, card, opinion)):
        verdict.disagreement, verdict.confidence = True, min(opinion.confidence, CONTRADICTED)
        verdict.reasons.insert(0, f"Physics and the model disagree: {clash}")


def _contradiction(verdict: Verdict, card: Card, opinion: Opinion) -> str:
    """A check that passes speaks against a label only if it failed on that label's own takes."""
    if opinion.kind == "healthy":
        found = [one for one in verdict.findings if one.code not in OF_THE_SUPPLY]
        return f"physics finds: {found[0].title}." if found else ""
    supply, short = verdict.check("supply-unbalance"), verdict.check("stator-short")
    is_unbalanced = supply is not None and supply.outcome in ("watch", "fault")
    if opinion.kind == "stator-short" and is_unbalanced and short and short.outcome != "fault":
        return "the supply is unbalanced, which looks like a short."
    expected = codes_of(opinion.kind) & set(card.physics_saw.get(opinion.label, ()))
    own = [check for check in verdict.checks if check.code in expected]
    if own and all(check.outcome == "pass" for check in own):
        return f"physics sees no such fault. {own[-1].why}"
    return ""


def _add_readings(verdict: Verdict, seen: Examined) -> None:
    verdict.readings = seen.readings
    if seen.baseline:
        verdict.baseline, verdict.baseline_takes = seen.baseline.readings, seen.baseline.takes
    verdict.speed = seen.speed.in_words() if seen.speed else "not found"
    if seen.speed_problem:
        verdict.notes.append(seen.speed_problem)
    if seen.speed is None or seen.speed.is_typed:
        return
    overruled = (
        f"disagrees with the current's lines, which give a slip of {seen.speed.slip:.1%} and "
        "were used."
    )
    if seen.measured:
        verdict.notes.append(
            f"The speed channel's {seen.measured.rpm:.0f} rpm {overruled} Check its scale."
        )
    elif seen.typed:
        verdict.notes.append(
            f"The typed speed of {seen.typed.rpm:.0f} rpm {overruled} Is it the nameplate's?"
        )


def _add_reasons(verdict: Verdict) -> None:
    gravest_first = sorted(verdict.checks, key=lambda check: check.gravity, reverse=True)
    physical = [check.why for check in gravest_first if check.outcome != "not-checked"]
    if len(verdict.reasons) < FEWEST_REASONS:
        verdict.reasons += physical or [check.why for check in verdict.checks[:FEWEST_REASONS]]
    del verdict.reasons[MOST_REASONS:]


def _add_scope(verdict: Verdict, survey: Survey, main: Segment | None) -> None:
    verdict.span_s = (main.start_s, main.end_s) if main else None
    verdict.unjudged_s = [(one.start_s, one.end_s) for one in survey.unjudged]
    if main and len(survey.examined) > 1:
        scope = f"The recording is long. The checks cover {len(survey.examined)} stretches in turn"
        if len(survey.parts) > 1:
            scope = f"The motor's state changes. The checks cover all {len(survey.parts)} parts"
        verdict.notes.append(
            f"{scope}; the readings are for {main.start_s:.1f} to {main.end_s:.1f} s."
        )
    if verdict.unjudged_s:
        spans_s = verdict.unjudged_s[:_MOST_TIMES]
        times = ", ".join(f"{start:.1f} to {end:.1f} s" for start, end in spans_s)
        verdict.notes.append(f"Current flowed but was not steady enough to be judged from {times}.")
