"""Costs and whole fields against scikit-image and SciPy, which share no code with us."""

import itertools
from typing import Any

import gridswarm
import numpy as np
import pytest
from conftest import open_points, random_cost
from numpy.typing import NDArray
from scipy import ndimage, sparse
from skimage.graph import MCP_Geometric

SEEDS = range(12)


def assert_close(ours: Any, theirs: Any) -> None:
    """Within 1e-5 of the cost, plus 1e-7 for each of at most 100 steps."""
    np.testing.assert_allclose(ours, theirs, rtol=1e-5, atol=1e-5)


def step_graph(cost: NDArray[np.float64], heights: Any = None, climb_cost: float = 0) -> Any:
    """The default rules: a step pays for the cell that it enters, and cuts no corner."""
    graph, is_open = sparse.lil_array((cost.size, cost.size)), np.pad(np.isfinite(cost), (0, 1))
    for row, column in np.argwhere(is_open):
        for down, right in itertools.product((-1, 0, 1), repeat=2):
            to = (row + down, column + right)
            if to != (row, column) and is_open[to] & is_open[to[0], column] & is_open[row, to[1]]:
                rise = 0 if heights is None else max(heights[to] - heights[row, column], 0)
                ends = np.ravel_multi_index(np.transpose([(row, column), to]), cost.shape)
                graph[*ends] = np.hypot(down, right) * cost[to] + climb_cost * rise
    return graph.tocsr()


def dijkstra(graph: Any, sources: Any, shape: tuple[int, ...]) -> Any:
    indices = np.ravel_multi_index(np.transpose(sources), shape)
    return sparse.csgraph.dijkstra(graph, indices=indices, min_only=True).reshape(shape)


@pytest.mark.parametrize("seed", SEEDS)
def test_costs_equal_scikit_images(seed: int) -> None:
    cost, rules = random_cost(seed), {"corners": "always", "charge": "mean"}
    grid, (start, *goals) = gridswarm.Grid(cost), open_points(cost, 30, seed)
    theirs = MCP_Geometric(cost).find_costs([start])[0]
    assert_close(grid.cost_field(start, **rules).cost, theirs)
    assert_close(grid.paths(start, goals, **rules).costs, theirs[*np.transpose(goals)])
    assert_close(grid.path(start, goals[0], **rules).cost, theirs[*goals[0]])
    assert_close(grid.cost_field(goals, **rules).cost, MCP_Geometric(cost).find_costs(goals)[0])


@pytest.mark.parametrize("seed", SEEDS)
def test_costs_equal_scipys(seed: int) -> None:
    cost = random_cost(seed)
    grid, graph, points = gridswarm.Grid(cost), step_graph(cost), open_points(cost, 12, seed)
    for sources in points[:1], points[:4]:
        assert_close(grid.cost_field(sources).cost, dijkstra(graph, sources, cost.shape))
        inwards = grid.cost_field(sources, towards=True)
        assert_close(inwards.cost, dijkstra(graph.T, sources, cost.shape))

    matrix = np.array([dijkstra(graph, [point], cost.shape)[*points.T] for point in points])
    assert_close(grid.distances(points), matrix)
    assert_close(grid.distances(points[:3], points[5:]), matrix[:3, 5:])
    assert_close(grid.territories(points).distances, matrix)
    assert_close(grid.group(points, points[0]).costs, matrix[:, 0])
    for _ in "unprepared", "prepared":
        routes = grid.paths(points[0], points)
        assert_close(routes.costs, matrix[0])
        for route in (route for route in routes if route.status == "found"):
            stops = np.ravel_multi_index(route.indices, cost.shape)
            assert_close(sum(graph[leg] for leg in itertools.pairwise(stops)), route.cost)
        grid.prepare()


@pytest.mark.parametrize("seed", range(4))
def test_cost_maps_and_heights_equal_scipys(seed: int) -> None:
    cost, random = random_cost(seed), np.random.default_rng(seed)
    threat, heights = random.uniform(0, 4, cost.shape), random.integers(-5, 5, cost.shape)
    grid, points = gridswarm.Grid(cost), open_points(cost, 10, seed)
    grid.paint(..., "threat", threat)
    grid.level(..., heights)
    theirs = dijkstra(step_graph(cost + 1.5 * threat, heights, 2), points[:1], cost.shape)
    options = {"pays": {"threat": 1.5}, "climb_cost": 2}
    assert_close(grid.cost_field(points[0], **options).cost, theirs)
    assert_close(grid.paths(points[0], points, **options).costs, theirs[*points.T])


@pytest.mark.parametrize("seed", range(4))
def test_clearance_and_regions_equal_scipys(seed: int) -> None:
    is_open = np.random.default_rng(seed).random((30, 41)) < 0.6 + seed / 8
    grid = gridswarm.Grid(is_open)
    assert_close(grid.clearance(), ndimage.distance_transform_edt(np.pad(is_open, 1))[1:-1, 1:-1])
    ours, (theirs, count) = grid.regions(), ndimage.label(is_open)
    assert ours.max() + 1 == count == len(set(zip(ours[is_open], theirs[is_open], strict=True)))
    assert (ours[~is_open] == -1).all()
