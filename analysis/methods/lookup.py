"""From a recipe to its features and classifier. Heavy libraries load only when asked for."""

from acquisition.errors import BenchError
from acquisition.resampling import resample
from acquisition.signal import Floats, Signal
from analysis.methods import envelope_features
from analysis.methods.base import Classifier
from analysis.methods.recipe import Recipe


def features_of(signal: Signal, recipe: Recipe) -> Floats:
    """(rows, features) of the signal's longest piece without a gap."""
    if len(signal.channels) < recipe.phases:
        raise BenchError(
            f"The model needs {recipe.phases} phases and this signal has {len(signal.channels)}. "
            "Measure all the phases, or train on recordings with as few."
        )
    signal = resample(signal.first_channels(recipe.phases).longest_piece(), recipe.rate_hz)
    if signal.length < envelope_features.WINDOW:
        raise BenchError(f"{signal.seconds:.2g} s of signal is too short. Record for longer.")
    return envelope_features.extract(signal)


def feature_names(recipe: Recipe) -> list[str]:
    return envelope_features.names(recipe.phases)


def new_classifier(recipe: Recipe) -> Classifier:
    from analysis.methods.envelope_vote import WindowVote

    return WindowVote(recipe.method, recipe.seed)
