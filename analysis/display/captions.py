"""The words by which a saved figure says that it shows no measurement of its day."""

from collections.abc import Iterable
from dataclasses import replace

from acquisition.signals.provenance import Provenance
from acquisition.workspace.folder import Workspace
from acquisition.workspace.records import Recording
from analysis.figures import Figure
from analysis.learning.scores import Evaluation


def mark_of(provenance: Provenance) -> str:
    """SIMULATED, REPLAY or nothing."""
    return provenance.mark if provenance.kind in ("simulated", "replayed") else ""


def source_of(origin: str) -> str:
    """For a table of verdicts."""
    return Provenance.of_origin(origin).mark or "live"


def mark_of_all(origins: Iterable[str]) -> str:
    """For a figure that is made of several signals, by their stored origins."""
    marks = {mark_of(Provenance.of_origin(origin)) for origin in set(origins)}
    words = " and ".join(sorted(marks - {""}))
    return f"partly {words}" if words and "" in marks else words


def mark_of_scores(workspace: Workspace, scores: Evaluation) -> str:
    """Of takes that are not in this workspace, the scores know only whether any was simulated."""
    takes = workspace.recordings_among([one.id for one in scores.predictions])
    mark = mark_of_all(take.origin for take in takes)
    return "SIMULATED" if scores.simulated and "SIMULATED" not in mark else mark


def marked(figures: Iterable[Figure], takes: Iterable[Recording]) -> list[Figure]:
    """With the mark of the takes that they were made of in their titles."""
    mark = mark_of_all(take.origin for take in takes)
    return [replace(one, title=f"{one.title} ({mark})") if mark else one for one in figures]
