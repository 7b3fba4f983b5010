"""A cluster of two processes gives the local results, also when one of them is ended."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gridswarm
import numpy as np
import pandas
import pytest
from conftest import DATASETS
from distributed import Client, LocalCluster, Worker, WorkerPlugin


@pytest.fixture(scope="module")
def client() -> Iterator[Client]:
    quiet = {"dashboard_address": None, "silence_logs": 50}
    with (
        LocalCluster(host="127.0.0.1", n_workers=2, threads_per_worker=1, **quiet) as cluster,
        Client(cluster) as client,
    ):
        yield client


class EndOneWorker(WorkerPlugin):
    """The first worker to begin its second task ends at once, and leaves `sign` behind."""

    name = "end-one-worker"

    def __init__(self, sign: Path) -> None:
        self.sign, self.begun = sign, 0

    def transition(self, key: Any, start: str, finish: str, **_: Any) -> None:
        self.begun += finish == "executing"
        if self.begun == 2 and not self.sign.exists():
            self.sign.touch()
            os._exit(1)


@pytest.fixture(params=["whole", "a worker is ended"])
def cluster(request: pytest.FixtureRequest, client: Client, tmp_path: Path) -> Iterator[Client]:
    client.wait_for_workers(2)
    if request.param == "whole":
        yield client
        return
    client.register_plugin(EndOneWorker(tmp_path / "ended"))
    yield client
    client.wait_for_workers(2)
    client.unregister_worker_plugin(EndOneWorker.name)
    assert (tmp_path / "ended").exists()


def test_a_batch_equals_the_local_one(cluster: Client, rooms: gridswarm.Scenario) -> None:
    trips, options = (rooms.starts[::7], rooms.goals[::7]), {"size": (1, 2), "partial": True}
    spread = rooms.grid.paths(*trips, client=cluster, **options)
    assert spread == rooms.grid.paths(*trips, **options)


def test_distances_equal_the_local_ones(cluster: Client, rooms: gridswarm.Scenario) -> None:
    ends = rooms.starts[:5], rooms.goals[::31]
    spread = rooms.grid.distances(*ends, client=cluster, corners="never")
    assert np.array_equal(spread, rooms.grid.distances(*ends, corners="never"))


def test_fields_equal_those_made_one_by_one(cluster: Client) -> None:
    grid = gridswarm.Grid(np.arange(1, 601).reshape(20, 30))
    grid.mark(np.s_[4:6, 9], "ore")
    sources = [(0, 0), "ore", np.s_[3:5, 20:22], [(1, 1), (19, 29)], grid.cost > 590] * 2
    expected = [grid.cost_field(each, towards=True, charge="mean") for each in sources]
    for client in cluster, None:
        fields = grid.cost_fields(sources, client=client, towards=True, charge="mean")
        for field, single in zip(fields, expected, strict=True):
            assert np.array_equal(field.cost, single.cost)
            assert np.array_equal(field.cells((10, 15)), single.cells((10, 15)))


def test_workers_keep_a_grid_until_it_changes(client: Client) -> None:
    def held() -> set[str]:
        return {key for key in list(client.cluster.scheduler.tasks) if str(key).startswith("loads")}

    def call(cost: float) -> set[str]:
        assert grid.paths((0, 0), [(0, 8)], client=client).costs.tolist() == [cost]
        return held() - others

    grid, others = gridswarm.Grid(np.ones((1, 9))), held()
    first = call(8)
    assert len(first) == 1
    assert call(8) == first
    grid.weigh(np.s_[:, :], 2)
    edited = call(16) - first
    grid.prepare()
    prepared = call(16) - first - edited
    assert len(edited) == len(prepared) == 1
    client.cancel(gridswarm._cluster._COPIES[grid].future)
    call(16)


def test_a_table_equals_the_local_one(cluster: Client, tmp_path: Path) -> None:
    (tmp_path / "bad.map").write_text("type octile\n")
    paths = [DATASETS / f"{name}.map.scen" for name in ("maze", "rooms", "rts")]
    paths.append(tmp_path / "bad.map")
    tables = [gridswarm.analyze(paths, each, sample=5, threads=1) for each in (cluster, None)]
    steady = [name for name in tables[0] if not name.endswith(("seconds", "bytes"))]
    pandas.testing.assert_frame_equal(tables[0][steady], tables[1][steady])
    assert tables[0]["error"].notna().tolist() == [False, False, False, True]


def test_a_worker_fetches_the_grid_at_most_once(client: Client, rooms: gridswarm.Scenario) -> None:
    def fetches(dask_worker: Worker) -> int:
        return len(dask_worker.transfer_incoming_log)

    client.wait_for_workers(2)
    before = sum(client.run(fetches).values())
    rooms.grid.paths(rooms.starts[::7], rooms.goals[::7], client=client, progress=True)
    # One made it, and the other fetched it from that one.
    assert sum(client.run(fetches).values()) - before <= 1
