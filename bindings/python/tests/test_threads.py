"""Threads, Ctrl-C and forks."""

import multiprocessing
import signal
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import gridswarm
import numpy as np
import pytest
from conftest import DATASETS

ENDLESS: dict[str, Callable[[gridswarm.Scenario], Any]] = {
    "paths": lambda s: s.grid.paths(s.starts[-1], s.goals.repeat(2000, 0), algorithm="dijkstra"),
    "simulate": lambda s: s.grid.simulate(s.starts, s.goals, speed=1e-6, steps=10**9, every=10**9),
    "analyze": lambda _: gridswarm.analyze(DATASETS / "rooms.map.scen", repeat=10**6),
}


@pytest.mark.parametrize("name", ENDLESS)
def test_ctrl_c_stops_a_call_that_lets_other_threads_run(
    name: str, rooms: gridswarm.Scenario
) -> None:
    """Each call would take hours, and the timer's thread runs only if it releases the GIL."""
    # Python sets no handler if it began with the signal ignored, as a background job does.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(1, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        ENDLESS[name](rooms)
    assert rooms.grid.paths(rooms.starts[:9], rooms.goals[:9]).statuses.tolist() == ["found"] * 9


def test_a_call_sees_each_edit_whole_or_not_at_all() -> None:
    grid, done = gridswarm.Grid(np.ones((70, 70))), threading.Event()

    def edit() -> None:
        while not done.is_set():
            grid[...] = 2
            grid[...] = 1

    def search(size: int) -> set[float]:
        seen = set()
        while len(seen) < 2:
            costs = grid.paths((0, 0), [(0, 40)] * 50, size=size).costs
            assert (costs == costs[0]).all()
            seen |= {costs[0], grid.path((0, 0), (0, 40), size=size).cost}
        return seen

    with ThreadPoolExecutor(4) as pool:
        editor = pool.submit(edit)
        try:
            assert list(pool.map(search, [1, 2, 3])) == [{40, 80}] * 3
        finally:
            done.set()
        editor.result()


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
def test_a_forked_child_uses_the_grid_of_a_parent_with_threads() -> None:
    grid = gridswarm.Grid(np.ones((70, 70)))

    def work() -> None:
        grid.prepare()
        assert grid.paths((0, 0), [(0, 9)] * 99).costs.tolist() == [9] * 99
        assert grid.territories([(0, 0), (0, 9)]).distances[0, 1] == 9
        assert gridswarm.analyze(DATASETS / "rooms.map.scen", sample=4)["found"][0] == 4

    work()
    child = multiprocessing.get_context("fork").Process(target=work, daemon=True)
    child.start()
    child.join(120)
    assert child.exitcode == 0


def test_preparing_leaves_an_index_while_another_thread_changes_the_movers() -> None:
    grid, done = gridswarm.Grid(np.ones((600, 600))), threading.Event()
    grid.path((0, 0), (0, 1), corners="never")

    def sweep() -> None:
        while not done.is_set() and not grid.is_prepared(size=2):
            for cost in range(1, 12):
                grid.path((0, 0), (0, 1), climb_cost=cost)

    with ThreadPoolExecutor(1) as pool:
        swept = pool.submit(sweep)
        grid.prepare(size=2, threads=1)
        done.set()
        swept.result()
    assert grid.is_prepared(size=2)
