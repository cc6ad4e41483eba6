"""A stored model's description and score. Reading one loads no classifier and no physics."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, Self

from pydantic import BaseModel, Field, model_validator

from acquisition.workspace.folder import Workspace
from acquisition.workspace.kinds import Code, Kind
from acquisition.workspace.names import name_key
from acquisition.workspace.records import Recording
from analysis.learning import model_files
from analysis.learning.model_files import ACTIVE, ARRAYS, CARD, SKOPS, Damage, folder_of, name_of
from analysis.learning.scores import Evaluation
from analysis.learning.seal import pipeline_digest_in
from analysis.methods.choices import METHODS, Grouping
from analysis.methods.recipe import Recipe

NEXT_STEP = "Train again, or restore the model from a backup; the recordings are not affected."


class Used(NamedTuple):
    """A recording as it stood when a model was trained."""

    id: str
    label: str
    trim_start_s: float
    trim_end_s: float | None


class Card(BaseModel):
    """A new field needs a default, because cards that lack it must still load."""

    id: str = Field(pattern=r"^\w[\w-]*$")
    created: str
    recipe: Recipe
    trained_on: list[Used] = Field(min_length=1)
    seconds: float
    """The usual length of its training takes."""
    units: list[str]
    ratios: list[float]
    rotation: str | None
    """Sensor ratios and phase rotation are those of most training takes."""
    features_kept: list[str]
    remarks: list[str]
    evaluation: Evaluation
    libraries: dict[str, str]
    passed_over: list[Used] = []
    """The takes that were left out. The evaluation says why."""
    levels: tuple[float, float] | None = None
    """The lowest and highest RMS of a training take, in its unit."""
    kinds: dict[str, Kind | None] = {}
    """By label, as they stood in training, so that they travel with the model."""
    physics_saw: dict[str, list[Code]] = {}
    """By label, the checks that failed on its training takes, and so may contradict it."""
    rescored: str = ""
    """What every verdict must say, once a repair has changed the model's scores."""
    hold_out: Grouping | None = None
    """What the user asked to have held out, if anything."""

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if not {self.recipe.method, self.evaluation.method} <= set(METHODS):
            raise ValueError("its method is not known")
        if {used.label for used in self.trained_on} != set(self.evaluation.labels):
            raise ValueError("it was scored on other labels than it was trained on")
        if self.recipe.rotation is None:
            self.recipe = self.recipe.model_copy(update={"rotation": self.rotation})
        return self

    @property
    def pipeline_name(self) -> str:
        """Of its classifier's file. An Auto model of 0.1.0 is in skops until it is fitted again."""
        return SKOPS if "skops" in self.libraries else ARRAYS

    def as_json(self) -> bytes:
        return self.model_dump_json().encode()

    def is_stale(self, workspace: Workspace) -> bool:
        """Whether training again would use other takes. Another bench's model has none here."""
        dataset = _comparable([Used(*row) for row in workspace.of_the_dataset(Used._fields)])
        trained_on = _comparable(self.trained_on)
        if trained_on <= dataset <= trained_on | _comparable(self.passed_over):
            return False
        if trained_on & dataset:
            return True
        return bool(workspace.recordings_among([used.id for used in self.trained_on]))


class StoredCard(NamedTuple):
    card: Card
    content: bytes
    pipeline_digest: str | None
    """None while it has no seal."""


def pipeline_path(workspace: Workspace, card: Card) -> Path:
    return folder_of(workspace, card.id) / card.pipeline_name


def use_of(take: Recording) -> Used:
    return Used(take.id, take.label, take.trim_start_s, take.trim_end_s)


def activate(workspace: Workspace, model_id: str) -> None:
    workspace.set_setting(ACTIVE, model_id)


def active_card(workspace: Workspace) -> Card | None:
    model_id = workspace.setting(ACTIVE)
    return stored_card(workspace, folder_of(workspace, model_id)).card if model_id else None


@lru_cache(maxsize=64)
def parsed_card(content: bytes) -> StoredCard:
    """Raises `ValueError` if it is damaged."""
    card = Card.model_validate_json(content)
    return StoredCard(card, content, pipeline_digest_in(content))


def stored_card(workspace: Workspace, folder: Path) -> StoredCard:
    """Raises `Damage`, with the next step."""
    try:
        stored = parsed_card(model_files.read_card(workspace, folder))
    except Damage as damage:
        raise Damage(f"{damage} {NEXT_STEP}") from damage
    except ValueError as error:
        raise Damage(f"{name_of(folder / CARD)} is damaged. {NEXT_STEP}") from error
    if stored.card.id != folder.name:
        raise Damage(
            f"{name_of(folder / CARD)} is the card of the model {stored.card.id}, so it is damaged "
            f"or its folder was renamed. {NEXT_STEP}"
        )
    return stored


def stored_cards(workspace: Workspace) -> list[Card]:
    """The newest first. The others are in `damaged_cards`."""
    cards = []
    for folder in model_files.model_folders(workspace):
        with suppress(Damage):
            cards.append(stored_card(workspace, folder).card)
    return sorted(cards, key=lambda card: (card.created, card.id), reverse=True)


def damaged_cards(workspace: Workspace) -> dict[Path, str]:
    """By folder, why a model is not among the `stored_cards`. A sync tool's copy is no model."""
    folders = set(model_files.model_folders(workspace))
    if active_id := workspace.setting(ACTIVE):
        folders.add(folder_of(workspace, active_id))
    problems = {}
    for folder in sorted(folders):
        is_copy = any(folder.name.startswith(other.name) for other in folders - {folder})
        try:
            stored_card(workspace, folder)
        except Damage as damage:
            if folder.name == active_id:
                problems[folder] = f"The model in use cannot be loaded: {damage}"
            elif not is_copy:
                problems[folder] = str(damage)
    return problems


def _comparable(uses: Sequence[Used]) -> set[Used]:
    return {Used(one, name_key(label), start_s, end_s) for one, label, start_s, end_s in uses}
