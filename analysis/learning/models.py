"""Stored models: a JSON card and the fitted classifier in skops. Never pickle."""

import statistics
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from importlib.metadata import version
from pathlib import Path

from pydantic import BaseModel, Field, ValidationError

from acquisition.errors import BenchError, disk_errors
from acquisition.progress import SILENT, Progress
from acquisition.quality.check import check_signal
from acquisition.workspace.folder import Workspace, write_whole
from acquisition.workspace.records import Recording, new_id, now
from analysis.learning.dataset import FEATURES_VERSION, examples_of
from analysis.learning.safe_loading import load_classifier
from analysis.learning.scores import Evaluation
from analysis.methods.base import Classifier
from analysis.methods.lookup import feature_names, new_classifier
from analysis.methods.recipe import Recipe

CARD, PIPELINE = "card.json", "pipeline.skops"
_ACTIVE = "active model"

Used = tuple[str, str, float, float | None]
"""A training recording as it was used: id, label, and the trim's start and end in seconds."""


class Card(BaseModel):
    id: str = Field(pattern=r"^\w[\w-]*$")
    created: str
    recipe: Recipe
    trained_on: list[Used]
    seconds: float
    """The usual length of its training takes."""
    units: list[str]
    ratios: list[float]
    rotation: str | None
    """Sensor ratios and phase rotation are those of the newest training take."""
    features_kept: list[str]
    remarks: list[str]
    evaluation: Evaluation
    libraries: dict[str, str]

    def is_current(self, recordings: Sequence[Recording]) -> bool:
        """Whether it was trained on exactly this dataset."""
        return set(self.trained_on) == set(map(_used, recordings))


@dataclass(frozen=True)
class Model:
    card: Card
    classifier: Classifier


def new_card(
    workspace: Workspace,
    recipe: Recipe,
    recordings: Sequence[Recording],
    evaluation: Evaluation,
    classifier: Classifier,
) -> Card:
    names, newest = feature_names(recipe), workspace.load(recordings[-1])
    return Card(
        id=new_id(),
        created=now(),
        recipe=recipe,
        trained_on=[_used(recording) for recording in recordings],
        seconds=statistics.median_low(recording.seconds for recording in recordings),
        units=sorted({recording.unit for recording in recordings}),
        ratios=[abs(ratio) for ratio in newest.ratios],
        rotation=check_signal(newest).rotation,
        features_kept=[names[column] for column in classifier.kept_features()],
        remarks=classifier.remarks(),
        evaluation=evaluation,
        libraries=_libraries(),
    )


def folder_of(workspace: Workspace, model_id: str) -> Path:
    return workspace.folder / "models" / model_id


def save(workspace: Workspace, card: Card, classifier: Classifier) -> None:
    import skops.io

    folder = folder_of(workspace, card.id)
    with disk_errors("save the model"):
        folder.parent.mkdir(exist_ok=True)
        folder.mkdir(exist_ok=True)
    write_whole(folder / PIPELINE, skops.io.dumps(classifier))
    write_whole(folder / CARD, card.model_dump_json().encode())  # Last: it makes the model exist.


def activate(workspace: Workspace, model_id: str) -> None:
    workspace.set_setting(_ACTIVE, model_id)


def active_card(workspace: Workspace) -> Card | None:
    model_id = workspace.setting(_ACTIVE)
    return read_card(folder_of(workspace, model_id)) if model_id else None


def read_card(folder: Path) -> Card:
    try:
        return _parsed_card(folder / CARD, (folder / CARD).stat().st_mtime_ns)
    except (OSError, ValidationError) as error:
        raise _damaged(folder) from error


def active_model(workspace: Workspace, progress: Progress = SILENT) -> Model | None:
    """The active model, refitted from its card if the libraries have changed since."""
    card = active_card(workspace)
    if card is None:
        return None
    if card.libraries != _libraries():
        return _refit(workspace, card, progress)
    path = folder_of(workspace, card.id) / PIPELINE
    try:
        return Model(card, _load_classifier(path, path.stat().st_mtime_ns))
    except Exception as error:  # skops raises many kinds, for damaged and for untrusted content.
        raise _damaged(path.parent) from error


@lru_cache(maxsize=64)
def _parsed_card(path: Path, modified: int) -> Card:
    return Card.model_validate_json(path.read_bytes())


@lru_cache(maxsize=2)
def _load_classifier(path: Path, modified: int) -> Classifier:
    classifier: Classifier = load_classifier(path)
    return classifier


def _refit(workspace: Workspace, card: Card, progress: Progress) -> Model:
    stored = {r.id: r for r in workspace.recordings("dataset", "excluded", "bin", "evidence")}
    if any(used[0] not in stored for used in card.trained_on):
        raise BenchError(
            "The model was made with other library versions, and its recordings are not here to "
            "fit it again. Train a new model, or update both benches and export it again."
        )
    recordings = [
        replace(stored[one], label=label, trim_start_s=start_s, trim_end_s=end_s)
        for one, label, start_s, end_s in card.trained_on
    ]
    examples = examples_of(workspace, recordings, card.recipe, progress.part(0, 0.7))
    classifier = new_classifier(card.recipe).fit(examples, progress.part(0.7, 1))
    card = card.model_copy(update={"libraries": _libraries()})
    with suppress(BenchError):  # A read-only workspace refits each time.
        save(workspace, card, classifier)
    return Model(card, classifier)


def _used(recording: Recording) -> Used:
    return recording.id, recording.label, recording.trim_start_s, recording.trim_end_s


@cache
def _libraries() -> dict[str, str]:
    names = ("scikit-learn", "skops", "numpy", "scipy")
    return {name: version(name) for name in names} | {"features": str(FEATURES_VERSION)}


def _damaged(folder: Path) -> BenchError:
    return BenchError(
        f"The model {folder.name} is missing, damaged or not made by MotorBench, so it was not "
        "loaded. Train again; the recordings are not affected."
    )
