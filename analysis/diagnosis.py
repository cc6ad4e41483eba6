"""From a signal to a verdict."""

from collections.abc import Sequence
from pathlib import Path

from acquisition.errors import BenchError
from acquisition.files.reading import ReadOptions, read_signal
from acquisition.progress import SILENT, Progress
from acquisition.quality.check import check_signal
from acquisition.signal import Signal
from acquisition.workspace.folder import Workspace
from analysis.learning.models import active_model
from analysis.methods.lookup import features_of
from analysis.verdict import Verdict


def diagnose(workspace: Workspace, signal: Signal, progress: Progress = SILENT) -> Verdict:
    model = active_model(workspace, progress)
    check = check_signal(signal)
    if check.blocking:
        reasons = [problem.message for problem in check.blocking]
        return Verdict(
            status="cannot-assess", basis="model" if model else "physics", reasons=reasons
        )
    if model is None:
        raise BenchError("There is no model yet. Record at least two fault modes, then train.")
    [guess] = model.classifier.guess([features_of(signal, model.card.recipe)])
    return Verdict(
        status="diagnosed",
        basis="model",
        label=guess.label,
        confidence=min(guess.confidence, model.card.evaluation.accuracy),
        model=model.card.id,
    )


def diagnose_files(
    workspace: Workspace, paths: Sequence[Path], options: ReadOptions, progress: Progress = SILENT
) -> list[Verdict]:
    verdicts = []
    for path in progress.each(paths, len(paths), "Diagnosing"):
        verdicts.append(diagnose(workspace, read_signal(path, options)))
        verdicts[-1].file = str(path)
    return verdicts


def warm_up(workspace: Workspace) -> None:
    """Load all that a diagnosis needs, so that the first is as quick as any."""
    active_model(workspace)
