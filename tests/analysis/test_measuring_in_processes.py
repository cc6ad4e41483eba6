"""Many takes are measured in processes, with the same results and errors as in threads."""

import multiprocessing
import os
import shutil

import pytest

from acquisition.system.errors import BenchError, Cancelled
from acquisition.system.jobs import parallel
from acquisition.system.jobs.progress import Progress
from acquisition.workspace.records import Tags
from analysis.learning import cache
from analysis.learning.training import evaluate
from analysis.methods.recipe import Options
from tests.support.signals import motor


@pytest.fixture
def takes(workspace):
    faults = ["healthy", "broken-bar"] * 3
    return [
        workspace.add(motor(fault, 3, seed=seed), Tags(label=fault))
        for seed, fault in enumerate(faults)
    ]


def as_if_many(monkeypatch):
    monkeypatch.setattr(parallel, "ITEMS_A_PROCESS", 1)
    monkeypatch.setattr(os, "cpu_count", lambda: 2)


def cached(workspace):
    return {path.name: path.read_bytes() for path in cache.files_of(workspace)}


def test_processes_measure_what_threads_do(workspace, takes, monkeypatch):
    by_threads, their_cache = evaluate(workspace, Options()), cached(workspace)
    shutil.rmtree(workspace.folder / "cache")
    as_if_many(monkeypatch)
    before, seen = set(multiprocessing.active_children()), set()
    progress = Progress(lambda share, text: seen.update(multiprocessing.active_children()))
    assert evaluate(workspace, Options(), progress=progress).predictions == by_threads.predictions
    assert cached(workspace) == their_cache
    assert len(seen - before) == 2
    assert set(multiprocessing.active_children()) <= before


def test_a_lost_take_is_named_from_a_process(workspace, takes, monkeypatch):
    as_if_many(monkeypatch)
    workspace.path_of(takes[3].id).unlink()
    with pytest.raises(BenchError, match=takes[3].id):
        evaluate(workspace, Options())


def test_cancelling_ends_the_processes(workspace, takes, monkeypatch):
    as_if_many(monkeypatch)
    before, shares = set(multiprocessing.active_children()), [0]
    with pytest.raises(Cancelled):
        evaluate(
            workspace,
            Options(),
            progress=Progress(lambda share, text: shares.append(share), lambda: any(shares)),
        )
    assert set(multiprocessing.active_children()) <= before


@pytest.mark.may_crash_a_worker
def test_a_process_that_dies_gives_a_message(monkeypatch):
    as_if_many(monkeypatch)
    with pytest.raises(BenchError, match="cut off"):
        list(parallel.in_processes(os._exit, [1, 1]))
