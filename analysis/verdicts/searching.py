"""Finding a verdict again, among those of all motors."""

import re
from typing import NamedTuple
from unicodedata import normalize

from acquisition.workspace.folder import Workspace
from acquisition.workspace.listing import FiledVerdict, filed_verdicts
from acquisition.workspace.motors import known_motor
from analysis.verdicts.stored import completed
from analysis.verdicts.verdict import TONES

_STRUCK = "struck"
_DATE = re.compile(r"\d{4}(-\d{0,2}){0,2}")
_SHORT_NUMBER = re.compile(r"\d{1,2}")
"""Our choice: as part of a longer number, the 7 of 'Pump 7' is in most serial numbers."""
_WORD = re.compile(r"\w+")


class _Searchable(NamedTuple):
    verdict: FiledVerdict
    text: str
    """The motor's name, serial number and owner, and the job."""
    words: str
    """The words of that text and the outcome, each between blanks."""


class HistoryIndex:
    """The history as it was when this was made. Making it reads every verdict; a search none."""

    def __init__(self, verdicts: list[FiledVerdict]) -> None:
        self._all = [_searchable(verdict) for verdict in verdicts]

    def find(self, text: str) -> list[FiledVerdict]:
        """Those that match every word, the newest first.

        A word is part of a name, serial number, owner or job; a year, month or day such as
        2027-01; an outcome or `struck`; or a verdict's id.
        """
        found = self._all
        for word in _folded(text).split():
            found = _matching(found, word)
        return [one.verdict for one in found]


def history_index(workspace: Workspace) -> HistoryIndex:
    return HistoryIndex(completed(workspace, filed_verdicts(workspace)))


def search_history(
    workspace: Workspace, text: str, motor_name: str = "", *, struck: bool = False
) -> list[FiledVerdict]:
    """The standing verdicts that match, or else the struck ones: of one motor, if it is named."""
    motor = known_motor(workspace, motor_name) if motor_name else None
    index = HistoryIndex(completed(workspace, filed_verdicts(workspace, motor)))
    return [one for one in index.find(text) if one.struck == struck]


def _matching(among: list[_Searchable], word: str) -> list[_Searchable]:
    if word in TONES or word == _STRUCK or _SHORT_NUMBER.fullmatch(word):
        whole = f" {word} "
        return [one for one in among if whole in one.words]
    if _DATE.fullmatch(word):
        return [one for one in among if word in one.text or one.verdict.at.startswith(word)]
    return [one for one in among if word in one.text or word == one.verdict.id]


def _searchable(verdict: FiledVerdict) -> _Searchable:
    text = _folded(f"{verdict.motor} {verdict.serial} {verdict.owner} {verdict.job}")
    outcome = _STRUCK if verdict.struck else verdict.outcome
    return _Searchable(verdict, text, f" {' '.join(_WORD.findall(text))} {outcome} ")


def _folded(text: str) -> str:
    return normalize("NFKC", text).casefold()
