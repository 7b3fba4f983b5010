"""A cluster of two processes gives the local results, also when one of them is ended."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gridswarm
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
