"""What physics sees in each label's own training takes. Only that may later speak against it."""

import json
from collections import defaultdict
from collections.abc import Sequence

from acquisition.quality.check import check_signal
from acquisition.quality.segments import SHORTEST_S
from acquisition.workspace.folder import Workspace
from acquisition.workspace.kinds import Code
from acquisition.workspace.motors import motor_named
from acquisition.workspace.records import Recording
from analysis.learning import cache
from analysis.learning.survey import SURVEY_VERSION
from analysis.physics.checks import CheckOutcome
from analysis.physics.examination import examine
from analysis.physics.observation import Observation
from analysis.physics.rules.reference import Reference

TAKES_A_LABEL = 4
"""Spread over its takes. Our choice: one for each load of a usual campaign."""
WITNESS_VERSION = 4
"""Raise it when a check or its default limit changes: cached outcomes lapse."""


def physics_saw(workspace: Workspace, recordings: Sequence[Recording]) -> dict[str, list[Code]]:
    """By label, the checks that found a fault in some of its takes and passed none of them."""
    by_label = defaultdict(list)
    for take in recordings:
        by_label[take.label].append(take)
    seen = {}
    for label, takes in by_label.items():
        outcomes: dict[Code, set[CheckOutcome]] = defaultdict(set)
        for take in takes[:: 1 + (len(takes) - 1) // TAKES_A_LABEL]:
            for code, outcome in _outcomes(workspace, take):
                outcomes[code].add(outcome)
        seen[label] = [
            code for code, own in outcomes.items() if "fault" in own and "pass" not in own
        ]
    return seen


def _outcomes(workspace: Workspace, take: Recording) -> list[tuple[Code, CheckOutcome]]:
    """Cached for as long as the motor's nameplate stays the same."""
    motor = motor_named(workspace, take.motor)
    subject = f"{WITNESS_VERSION} {SURVEY_VERSION} {motor}"
    entry = cache.entry_for(workspace, take, subject, ".checks")
    if content := cache.read(entry):
        return [(code, outcome) for code, outcome in json.loads(content)]
    signal, outcomes = workspace.load(take), []
    if segment := check_signal(signal, min(SHORTEST_S, signal.seconds)).most_telling:
        checks = examine(Observation.of(signal, segment, motor), Reference())
        outcomes = [(check.code, check.outcome) for check in checks]
    cache.write(entry, json.dumps(outcomes).encode())
    return outcomes
