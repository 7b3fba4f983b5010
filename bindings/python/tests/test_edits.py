"""An edit does to a grid what the same assignment does to an array."""

import copy
import pickle
from typing import Any

import gridswarm
import numpy as np
import pytest
from conftest import drawn, open_points, random_cost

SHAPE = (9, 70)
MASK = np.random.default_rng(0).random(SHAPE) < 0.3


@pytest.mark.parametrize(
    "where",
    [..., 3, (2, 5), (-1, -1), np.s_[2:5], np.s_[2:5, 60:99], np.s_[::2, 68::-3], np.s_[4, :],
     np.s_[..., 2], np.s_[5:2, :], MASK, MASK.nonzero(), np.zeros(SHAPE, bool)],
)  # fmt: skip
def test_edits_follow_numpy(where: Any) -> None:
    cost = random_cost(1, SHAPE)
    grid, chosen = gridswarm.Grid(cost), np.zeros(SHAPE, bool)
    chosen[where] = True
    values = np.random.default_rng(1).integers(0, 9, np.shape(cost[where]))
    painted = np.zeros(SHAPE)
    painted[where] = values

    grid.paint(where, "threat", values)
    grid.level(where, -values)
    grid.mark(where, "wood")
    grid.block(where)
    assert np.array_equal(grid.cost_map("threat"), painted)
    assert np.array_equal(grid.heights, -painted)
    assert np.array_equal(grid.layer("wood"), chosen)
    assert np.array_equal(grid.solid, np.isinf(cost) | chosen)

    grid[where] = cost[where] = np.where(values > 6, np.inf, values)
    assert np.array_equal(grid.cost, cost)
    points = open_points(cost, 8, 0)
    assert np.array_equal(grid.distances(points), gridswarm.Grid(cost).distances(points))
    grid.unmark(where, "wood")
    assert not grid.layer("wood").any()


def test_a_list_of_points_is_no_list_of_rows() -> None:
    grid = drawn(".../...")
    grid.block(grid.path((1, 0), (1, 1)).cells)
    assert grid.solid.tolist() == [[False] * 3, [True, True, False]]


def test_a_solid_cell_keeps_its_weight() -> None:
    grid = drawn(".3.")
    grid[0, 1] = np.nan
    grid.weigh((0, 2), 5)
    grid.open(...)
    assert grid.cost.tolist() == grid.weights.tolist() == [[1, 3, 5]]


def test_a_grid_shares_nothing_with_arrays_or_copies() -> None:
    cost = np.ones((1, 3), np.float32)
    grid = gridswarm.Grid(cost)
    cost[...] = 7
    for other in grid.copy(), copy.copy(grid), copy.deepcopy(grid):
        other.block(...)
    assert grid.cost.tolist() == [[1, 1, 1]]
    with pytest.raises(ValueError, match="read-only"):
        grid.cost[0, 0] = 2


def test_a_pickled_grid_keeps_everything() -> None:
    cost = random_cost(1)
    grid, points = gridswarm.Grid(cost), open_points(cost, 20, 0)
    grid.mark(np.s_[3:9, :], "wood")
    grid.paint(np.s_[:, 9:20], "threat", 2)
    grid.level(np.s_[10:, :], 3)
    grid.link((0, 0), (22, 36), 1)
    grid.prepare()
    again = pickle.loads(pickle.dumps(grid))
    assert (again.layers, again.cost_maps, again.links) == (["wood"], ["threat"], grid.links)
    options = {"pays": {"threat": 1}, "climb_cost": 1, "layer_cost": {"wood": 2}}
    assert again.paths(points[0], points, **options) == grid.paths(points[0], points, **options)
    assert again.is_prepared()


def test_an_index_saves_work_for_the_unit_that_it_is_for(rooms: gridswarm.Scenario) -> None:
    grid, trips = rooms.grid.copy(), (rooms.starts[-30:], rooms.goals[-30:])
    plain = grid.paths(*trips, corners="relaxed")
    grid.prepare(corners="relaxed")
    assert (grid.is_prepared(corners="relaxed"), grid.is_prepared(size=2)) == (True, False)
    prepared = grid.paths(*trips, corners="relaxed")
    assert np.allclose(prepared.costs, plain.costs, rtol=1e-5)
    assert prepared.work.sum() < plain.work.sum()


def test_an_index_is_mended_after_a_way_opens(rooms: gridswarm.Scenario) -> None:
    grid, trips = rooms.grid.copy(), (rooms.starts[-10:], rooms.goals[-10:])
    grid.prepare()
    grid[120:123, :] = 0.25
    assert not grid.mend_index(1)
    assert grid.mend_index()
    assert grid.is_prepared()
    fresh = gridswarm.Grid(grid.cost).paths(*trips)
    assert np.allclose(grid.paths(*trips).costs, fresh.costs, rtol=1e-5)


def test_labels_give_the_same_costs_and_end_when_a_cell_opens() -> None:
    cost = np.ones((60, 80))
    cost[10:50, 40] = cost[30, 10:70] = np.inf
    points = np.random.default_rng(1).integers(0, 60, (30, 2))
    plain, grid = gridswarm.Grid(cost), gridswarm.Grid(cost)
    grid.prepare(labels=True)
    assert grid.has_labels()
    assert not plain.has_labels()
    assert not grid.has_labels(corners="never")
    by_searches = plain.distances(points, algorithm="dijkstra")
    assert np.allclose(grid.distances(points), by_searches, rtol=1e-5)
    assert np.allclose(plain.distances(points), by_searches, rtol=1e-5)
    assert np.allclose(grid.paths(points[0], points).costs, by_searches[0], rtol=1e-5)
    grid[30, 20] = 1
    assert grid.is_prepared()
    assert not grid.has_labels()
