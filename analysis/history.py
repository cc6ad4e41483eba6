"""Verdicts that are kept, each with the signal behind it."""

from collections.abc import Sequence
from pathlib import Path

from acquisition.files.reading import ReadOptions, read_signal
from acquisition.progress import SILENT, Progress
from acquisition.workspace.folder import Workspace
from analysis.diagnosis import Occasion, diagnose
from analysis.verdict import Verdict


def diagnose_files(
    workspace: Workspace,
    paths: Sequence[Path],
    options: ReadOptions,
    occasion: Occasion,
    progress: Progress = SILENT,
) -> list[Verdict]:
    verdicts = []
    for path in progress.each(paths, len(paths), "Diagnosing"):
        verdicts.append(diagnose(workspace, read_signal(path, options), occasion))
        verdicts[-1].file = str(path)
    return verdicts
