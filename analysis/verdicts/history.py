"""Verdicts that are kept, each with the signal behind it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

from acquisition.quality.segments import Segment
from acquisition.signals.measurement import Measurement
from acquisition.system.errors import BenchError
from acquisition.workspace.changes import Change
from acquisition.workspace.folder import Workspace
from acquisition.workspace.records import Diagnosis, Occasion, Recording, Tags, new_id
from analysis.figures import Plotted
from analysis.verdicts.verdict import Verdict


@dataclass(frozen=True)
class Case:
    """A verdict with all that its display and its report need."""

    verdict: Verdict
    occasion: Occasion
    at: str
    signal: Measurement
    """Without its samples."""
    seconds: float
    charts: Sequence[Plotted] = ()
    diagnosis: Diagnosis | None = None
    """Its entry in the history, if it has one."""
    not_saved: str = ""
    """Why it has none, if it was to be kept."""

    @property
    def certainty(self) -> str:
        """With what has been done to the verdict since it was given."""
        row, since = self.diagnosis, []
        if row and row.struck:
            since.append("STRUCK OUT: this verdict no longer stands.")
        if row and row.moved_from:
            since.append(
                f"Moved here from '{row.moved_from}', by whose nameplate and limits it was judged."
            )
        if row and row.correction:
            since.append(f"Found to be '{row.correction}'.")
        return " ".join([*since, self.verdict.certainty])


def keep_signal(
    workspace: Workspace, signal: Measurement, occasion: Occasion, name: str = ""
) -> Recording:
    """Store a signal outside the dataset, unless the workspace has it already."""
    stored = workspace.recording_with(signal.digest())
    return stored or workspace.add(signal, evidence_tags(occasion, name))


def evidence_tags(occasion: Occasion, name: str) -> Tags:
    return Tags(
        motor=occasion.motor,
        load=occasion.load,
        operator=occasion.operator,
        run=occasion.run,
        batch=date.today().isoformat(),
        name=name,
        state="evidence",
    )


def keep(workspace: Workspace, signal: Measurement, case: Case) -> Case:
    """Enter a verdict in its motor's history. If that fails, the verdict stands and says so."""
    occasion, verdict = case.occasion, case.verdict
    try:
        tags = evidence_tags(occasion, Path(verdict.file or "").name)
        row = Diagnosis(
            id=new_id(),
            at=case.at,
            motor=occasion.motor,
            load=occasion.load,
            operator=occasion.operator,
            job=occasion.job.strip(),
            recording="",
            verdict=verdict.model_dump_json(),
        )
        return replace(case, diagnosis=workspace.add_diagnosis(row, signal, tags))
    except BenchError as error:
        notes = [*verdict.notes, f"This verdict and its signal were not saved. {error}"]
        return replace(
            case, verdict=verdict.model_copy(update={"notes": notes}), not_saved=str(error)
        )


def confirm(workspace: Workspace, case: Case, label: str) -> Case:
    """Say what it really was. The signal joins the dataset, trimmed to the judged segment.

    One that holds only a start joins it whole.
    """
    if case.diagnosis is None or not case.verdict.was_judged:
        raise BenchError(
            "This signal cannot join the dataset: it was not saved, or not fit to be judged."
        )
    values: dict[str, object] = {"label": label, "state": "dataset"}
    span_s = case.verdict.span_s
    if span_s and not Segment("steady", *span_s).is_nearly_all_of(case.seconds):
        values |= {"trim_start_s": span_s[0], "trim_end_s": span_s[1]}
    edit = workspace.planned_edit([case.diagnosis.recording], **values)
    correction = Change("Diagnosis", case.diagnosis.id, {"correction": label})
    workspace.catalogue.commit([*edit.changes, correction])
    return replace(case, diagnosis=replace(case.diagnosis, correction=label))
