"""From the checks and the model's opinion to an outcome, a headline and a next action.

Green is a claim: it is given only where the rules below earn it.
"""

from dataclasses import dataclass

from acquisition.workspace.kinds import OF_THE_SUPPLY, TITLES, Code, Kind
from analysis.methods.base import SURE
from analysis.physics.checks import Check
from analysis.verdicts.verdict import Outcome, Verdict

_CONFIRM = "Do not strip the motor on this. Test again at another load, or by another method."
_SCOPE: dict[Code, str] = {"stator-short": "stator", "broken-bar": "rotor"}
"""What must pass for physics alone to give green."""


@dataclass(frozen=True)
class Conclusion:
    outcome: Outcome
    headline: str
    action: str


def codes_of(kind: Kind | None) -> set[Kind]:
    """The checks that can see a fault of this kind. Currents show a short only as unbalance."""
    if kind in ("stator-short", "current-unbalance", "supply-unbalance"):
        return {kind, "current-unbalance"}
    return {kind} if kind else set()


def concluded(verdict: Verdict) -> Verdict:
    """With its outcome, headline, certainty, action and blind spots."""
    if not verdict.is_practice_model:
        return verdict.model_copy(update=_words(verdict))
    no_opinion = {"status": "diagnosed", "label": None, "kind": None, "confidence": None}
    return verdict.model_copy(update=_words(verdict.model_copy(update=no_opinion)))


def _words(verdict: Verdict) -> dict[str, object]:
    conclusion = _fault(verdict) or _watch(verdict) or _pass(verdict) or _inconclusive(verdict)
    blind_spots = [
        f"{check.title}: {check.why}"
        for check in verdict.checks
        if check.outcome == "not-checked" and not (check.code == verdict.kind and _is_sure(verdict))
    ]
    certainty, stator = _certainty(verdict), verdict.check("stator-short")
    if conclusion.outcome == "pass" and stator and stator.outcome == "pass":
        certainty += f" {stator.why}"  # It says how large a short could still be there.
    return vars(conclusion) | {"certainty": certainty, "blind_spots": blind_spots}


def _is_sure(verdict: Verdict) -> bool:
    return verdict.status == "diagnosed" and (verdict.confidence or 0) >= SURE


def _fault(verdict: Verdict) -> Conclusion | None:
    is_named = _is_sure(verdict) and verdict.kind not in (None, "healthy")
    is_only_the_supply = all(finding.code in OF_THE_SUPPLY for finding in verdict.findings)
    if verdict.findings and not (is_named and is_only_the_supply):
        gravest = verdict.findings[0]
        # The label is the more exact word for the same fault, as in "stator short B 30%", unless
        # the phases that it may name are other channels here.
        is_same = gravest.code in codes_of(verdict.kind) and not (
            verdict.phase_map and gravest.phase
        )
        if is_named and verdict.label and is_same:
            return Conclusion("fault", verdict.label, gravest.action)
        action = f"{_CONFIRM} {gravest.action}" if verdict.disagreement else gravest.action
        return Conclusion("fault", gravest.title, action)
    if is_named and verdict.label:
        action = f"Inspect the motor for '{verdict.label}', and confirm it before a repair."
        return Conclusion("fault", verdict.label, action)
    return None


def _watch(verdict: Verdict) -> Conclusion | None:
    watched = [check for check in verdict.checks if check.outcome == "watch"]
    is_guessed = verdict.status == "diagnosed" and verdict.label and not _is_sure(verdict)
    if is_guessed and verdict.kind != "healthy":
        return Conclusion("watch", f"Possibly {verdict.label}", _CONFIRM)
    if watched:
        # Of the two checks on unbalance, the one that claims less.
        first = min(watched, key=lambda check: check.code == "stator-short")
        return Conclusion("watch", f"Watch: {_watched(first)}", first.action)
    if verdict.status == "unfamiliar":
        action = (
            "Do not act on the nearest label. Find the cause, then add this take to the dataset."
        )
        return Conclusion("watch", "Unfamiliar signal", action)
    if is_guessed:
        return Conclusion(
            "watch", f"Possibly {verdict.label}", "Test again, for longer and under load."
        )
    if verdict.label and verdict.kind is None:
        action = (
            f"Say whether '{verdict.label}' is healthy or a fault: under Fault modes on the "
            "Dataset page, or with `motorbench label`."
        )
        return Conclusion("watch", verdict.label, action)
    return None


def _watched(check: Check) -> str:
    names: dict[Code, str] = {"broken-bar": "rotor sidebands", "bearing": "unexplained lines"}
    return names.get(check.code, TITLES[check.code].lower())


def _passed(verdict: Verdict) -> list[str]:
    return [
        part
        for code, part in _SCOPE.items()
        if (check := verdict.check(code)) and check.outcome == "pass"
    ]


def _pass(verdict: Verdict) -> Conclusion | None:
    if verdict.unjudged_s or verdict.status == "cannot-assess":
        return None
    advised = [one.action for one in verdict.checks if one.outcome == "pass" and one.action]
    action = " ".join(advised) or "None. Keep to the usual test interval."
    if len(_passed(verdict)) == len(_SCOPE):
        return Conclusion("pass", "Stator and rotor pass", action)
    if _is_sure(verdict) and verdict.kind == "healthy":
        return Conclusion("pass", f"{verdict.label}, by the model", action)
    return None


def _inconclusive(verdict: Verdict) -> Conclusion:
    if verdict.status == "cannot-assess":
        return Conclusion("inconclusive", "Cannot assess", "Put that right, then diagnose again.")
    if verdict.unjudged_s:
        action = "Keep speed and load steady for the whole recording, and test again."
        return Conclusion("inconclusive", "Partly unjudged", action)
    unchecked = {
        part: check
        for code, part in _SCOPE.items()
        if (check := verdict.check(code)) and check.outcome != "pass"
    }
    action = " ".join(f"To check the {part}: {check.why}" for part, check in unchecked.items())
    scope = [f"{part} passes" for part in _passed(verdict)] + [
        f"{' and '.join(unchecked)} not checked"
    ]
    return Conclusion("inconclusive", ", ".join(scope).capitalize(), action)


def _certainty(verdict: Verdict) -> str:
    if verdict.status == "cannot-assess":
        return "The signal is not fit to be judged."
    if verdict.is_practice_model:
        return "From physics alone: the model knows only simulated motors."
    if verdict.label is None:
        return "From physics alone, without a trained model."
    if verdict.status == "unfamiliar":
        return f"Unlike anything that the model was trained on. The nearest is '{verdict.label}'."
    percent = int(100 * (verdict.confidence or 0))
    said = f"The model says '{verdict.label}', with confidence {percent}%."
    return f"{said} Physics and the model disagree." if verdict.disagreement else said
