"""The verdicts that a search has found, as a table."""

from collections.abc import Sequence

from acquisition.workspace.listing import FiledVerdict
from analysis.display.captions import source_of
from analysis.display.rows import RowsOnDemand
from analysis.figures import Table, when

_HEADER = ("When", "Motor", "Serial number", "Owner", "Job", "Source", "Outcome", "Verdict")


def found_table(found: Sequence[FiledVerdict]) -> Table:
    return Table("Verdicts", _HEADER, RowsOnDemand(len(found), lambda place: _row(found[place])))


def _row(one: FiledVerdict) -> list[str]:
    outcome = "Struck out" if one.struck else str(one.outcome).capitalize()
    whose = [one.motor, one.serial, one.owner, one.job]
    return [when(one.at), *whose, source_of(one.origin), outcome, one.headline]
