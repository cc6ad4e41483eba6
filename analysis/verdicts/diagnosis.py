"""From a signal to a verdict: the signal check, then physics, then the model."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, cast

from acquisition.fault_modes import kind_of
from acquisition.jobs.progress import SILENT, Progress
from acquisition.quality.check import Check, Steady, check_signal
from acquisition.quality.steady import SHORTEST_S
from acquisition.signal import Floats, Signal
from acquisition.workspace.folder import Workspace
from acquisition.workspace.motors import motor_named
from acquisition.workspace.records import Motor
from analysis.learning.models import Card, Model, active_model
from analysis.methods.base import Guess
from analysis.methods.lookup import features_of
from analysis.physics.examination import Examination
from analysis.physics.findings import Finding, Limits
from analysis.physics.readings import baseline_among, healthy_takes, indicators_of, readings_of
from analysis.verdicts.verdict import SURE, Verdict

if TYPE_CHECKING:
    from analysis.methods.auto.classifier import AutoClassifier

MOST_STRETCHES = 12
CONTRADICTED = 0.6
"""The most confidence that a verdict keeps when physics contradicts it."""


@dataclass(frozen=True)
class Occasion:
    """What the technician knows about the measurement."""

    motor: str = ""
    load: str = ""
    operator: str = ""
    rpm: float | None = None
    poles: int = 0
    bearings: str = ""
    """Poles and bearings stand in for the nameplate's."""
    run: str = ""

    def motor_in(self, workspace: Workspace) -> Motor:
        motor = motor_named(workspace, self.motor)
        return replace(
            motor, poles=self.poles or motor.poles, bearings=self.bearings or motor.bearings
        )


ANY_OCCASION = Occasion()


def diagnose(
    workspace: Workspace,
    signal: Signal,
    occasion: Occasion = ANY_OCCASION,
    progress: Progress = SILENT,
) -> Verdict:
    model, notes = active_model(workspace, progress), list(signal.notes)
    if model and model.card.evaluation.simulated and signal.origin == "ni":
        model = None
        notes.append(
            "The model was trained on simulated data, so it was not used on this real motor. "
            "Exclude the simulated takes and train again."
        )
    check = check_signal(signal, min(SHORTEST_S, model.card.seconds if model else SHORTEST_S))
    verdict = Verdict(
        status="diagnosed", basis="model" if model else "physics", origin=signal.origin, notes=notes
    )
    if check.blocking or check.most_telling is None:
        verdict.status, verdict.reasons = "cannot-assess", [one.message for one in check.blocking]
        verdict.action = "Put that right, then diagnose again."
        return verdict
    exams = _examine(workspace, signal, check, occasion)
    verdict.findings = _joined([finding for exam in exams.values() for finding in exam.findings])
    verdict.notes += [*(problem.message for problem in check.problems), *check.notes]
    judged = check.most_telling
    if model:
        judged, guess, features = _judge(model, signal, judged, list(exams))
        _add_model(verdict, model, guess, features, exams[judged])
        verdict.notes += _differences(model.card, signal, check, judged)
    _add_physics(verdict, exams[judged])
    verdict.span_s, verdict.rpm = (judged.start_s, judged.end_s), occasion.rpm
    if judged.seconds < 0.8 * signal.seconds:
        verdict.notes.append(
            f"The motor's state changes during the recording. The verdict is for "
            f"{judged.start_s:.1f} to {judged.end_s:.1f} s."
        )
    return verdict


def _examine(
    workspace: Workspace, signal: Signal, check: Check, occasion: Occasion
) -> dict[Steady, Examination]:
    motor, limits = occasion.motor_in(workspace), Limits.of(workspace)
    healthy = healthy_takes(workspace, motor)
    longest = sorted(check.steady, key=lambda stretch: -stretch.seconds)[:MOST_STRETCHES]
    exams = {}
    for stretch in check.steady:
        if stretch in longest or stretch == check.most_telling:
            found = indicators_of(signal, stretch, motor, occasion.rpm)
            readings = readings_of(found)
            baseline = baseline_among(healthy, occasion.load, readings)
            exams[stretch] = Examination(found, readings, stretch.start_s, limits, baseline)
    return exams


def _joined(findings: list[Finding]) -> list[Finding]:
    """The gravest first. One fault that carries on over a step stays one finding."""
    joined: list[Finding] = []
    for finding in findings:
        for place, earlier in enumerate(joined):
            if earlier.title == finding.title and finding.start_s - earlier.end_s < 1:
                times = {"start_s": earlier.start_s, "end_s": finding.end_s}
                joined[place] = max(earlier, finding, key=lambda one: one.rank).model_copy(
                    update=times
                )
                break
        else:
            joined.append(finding)
    return sorted(joined, key=lambda finding: -finding.rank)


def _judge(
    model: Model, signal: Signal, telling: Steady, stretches: list[Steady]
) -> tuple[Steady, Guess, Floats]:
    """The most telling stretch, unless that looks healthy and another surely does not."""
    others = [one for one in stretches if one != telling and one.seconds >= model.card.seconds / 2]
    results = []
    for stretch in (telling, *others):
        whole = stretch.seconds >= 0.8 * signal.seconds and model.card.recipe.family != "auto"
        part = signal if whole else signal.between(stretch.start_s, stretch.end_s)
        features = features_of(part, model.card.recipe)
        [guess] = model.classifier.guess([features])
        results.append((stretch, guess, features))
        if kind_of(guess.label) != "healthy" and (stretch == telling or guess.confidence >= SURE):
            return results[-1]
    return results[0]


def _add_model(
    verdict: Verdict, model: Model, guess: Guess, features: Floats, exam: Examination
) -> None:
    card, kind = model.card, kind_of(guess.label)
    verdict.model, verdict.label = card.id, guess.label
    verdict.status = "diagnosed" if guess.familiar else "unfamiliar"
    verdict.confidence = guess.confidence
    if card.recipe.family == "auto":
        reasons = cast("AutoClassifier", model.classifier).reasons(
            features, guess, exam.found.supply_hz
        )
        if "sequence" in reasons and (
            kind == "stator-short" or any(f.phase for f in exam.findings)
        ):
            reasons["sequence"] += f"; it points to phase {exam.found.suspect_phase}"
        verdict.reasons = list(reasons.values())
    else:  # The papers' methods are not calibrated: they get no more credit than they earned.
        scores = card.evaluation
        earned = (scores.accuracy * scores.recordings + 1) / (scores.recordings + 2)
        verdict.confidence = round(min(guess.confidence, earned), 3)
    codes = {finding.code for finding in verdict.findings}
    if kind and kind in exam.clear and kind not in codes:
        clash = f"physics sees no such fault. {exam.clear[kind]}"
    elif codes and kind and kind not in codes and (kind == "healthy" or verdict.findings[0].rank):
        clash = f"physics finds: {verdict.findings[0].title}"
    else:
        return
    if guess.familiar:
        verdict.disagreement, verdict.confidence = True, min(verdict.confidence, CONTRADICTED)
        verdict.reasons = [f"Physics and the model disagree: {clash}", *verdict.reasons][:3]


def _add_physics(verdict: Verdict, exam: Examination) -> None:
    verdict.readings, verdict.baseline = exam.readings, exam.baseline
    verdict.speed = exam.found.speed.in_words() if exam.found.speed else "not found"
    verdict.blind_spots = exam.blind_spots
    verdict.notes += exam.remarks
    if len(verdict.reasons) < 2:
        physical = [*(finding.evidence for finding in verdict.findings), *exam.clear.values()]
        verdict.reasons = [*verdict.reasons, *physical][:3] or [
            "The current is steady at a supply of "
            f"{exam.found.supply_hz:.1f} Hz, and no physical indicator is over its limit"
        ]
    if verdict.status == "unfamiliar":
        then = "Find the cause, then add this take to the dataset."
        then = verdict.findings[0].action if verdict.findings else then
        verdict.action = f"Do not act on the nearest label. {then}"
    elif verdict.disagreement or (verdict.confidence or 1) < SURE:
        verdict.action = (
            "Do not strip the motor on this. Test again at another load, or by another method."
        )
    elif verdict.findings:
        verdict.action = verdict.findings[0].action
    elif verdict.is_fault:
        verdict.action = f"Inspect the motor for '{verdict.label}', and confirm it before a repair."
    elif verdict.rotor_unseen:
        verdict.action = (
            "No fault shows. To check the rotor too, test again for longer and under load."
        )
    else:
        verdict.action = "None. Keep to the usual test interval."


def _differences(card: Card, signal: Signal, check: Check, judged: Steady) -> list[str]:
    notes = []
    if card.evaluation.simulated:
        notes.append("The model was trained on SIMULATED data and says nothing about real motors.")
    if check.rotation and card.rotation and check.rotation != card.rotation:
        allowed = "was allowed for" if card.recipe.family == "auto" else "may mislead this method"
        notes.append(
            f"The phase rotation is {check.rotation}, but {card.rotation} in training. That "
            f"{allowed}; phases B and C in a label may be exchanged."
        )
    ratios = [abs(ratio) for ratio in signal.ratios]
    other_sensors = signal.unit not in card.units or (
        ratios and card.ratios and ratios != card.ratios
    )
    if other_sensors and card.recipe.family != "auto":
        notes.append(
            "Units or sensor ratios differ from training, and this method uses amplitudes."
        )
    if judged.seconds < card.seconds / 2:
        notes.append(
            f"The model was trained on {card.seconds:.0f} s takes; this stretch is much shorter."
        )
    return notes
