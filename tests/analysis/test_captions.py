from dataclasses import replace

from acquisition.signals.provenance import Provenance
from acquisition.workspace.records import Tags
from analysis.display.captions import mark_of_scores
from analysis.learning.training import train
from analysis.methods.recipe import Options
from tests.support.signals import motor


def test_scores_of_replayed_takes_say_so_and_simulated_ones_do_without_their_takes(workspace, demo):
    for seed in range(8):
        fault = ("healthy", "broken-bar")[seed % 2]
        signal = replace(motor(fault, seed=seed), provenance=Provenance.of_origin("replay"))
        workspace.add(signal, Tags(label=fault))
    scores = train(workspace, Options()).card.evaluation
    assert mark_of_scores(workspace, scores) == "REPLAY"
    assert mark_of_scores(demo, scores.model_copy(update={"simulated": True})) == "SIMULATED"
