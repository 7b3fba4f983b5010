"""Arrays in, routes out."""

import pickle
from typing import Any

import gridswarm
import numpy as np
import pytest
from conftest import drawn, open_points, random_cost

COST = np.array([[1, 9, 1, 1], [1, 9, 1, 9], [1, 1, 1, 2]])


@pytest.mark.parametrize(
    "cost",
    [
        *(COST.astype(kind) for kind in ["u1", "i1", ">i2", "u8", "f2", ">f4", "f8", "g"]),
        COST.tolist(),
        np.asfortranarray(COST, np.float32),
        COST.repeat(2, 1).astype(np.float32)[:, ::2],
        COST[::-1].copy()[::-1],
        np.frombuffer(b"\0" + COST.astype("f4").tobytes(), "f4", offset=1).reshape(3, 4),
    ],
)
def test_any_dtype_and_layout_is_the_same_grid(cost: Any) -> None:
    grid = gridswarm.Grid(cost)
    assert grid.shape == (3, 4)
    assert np.array_equal(grid.cost, COST)


def test_what_is_solid() -> None:
    solid = [[True, False, True, True]]
    for cost in (
        [[np.inf, 0, np.nan, -np.inf]],
        np.logical_not(solid),
        np.ma.masked_array([[-9999, 2, 5, 1]], solid),
    ):
        assert gridswarm.Grid(cost).solid.tolist() == solid


def test_a_point_indexes_the_array() -> None:
    route = gridswarm.Grid(COST).path((0, 0), (0, 3), corners="never")
    assert (route.status, route.cost, route.target) == ("found", 7, (0, 3))
    assert route.waypoints.tolist() == [[0, 0], [2, 0], [2, 2], [0, 2], [0, 3]]
    assert route.cells.tolist() == [[0, 0], [1, 0], [2, 0], [2, 1], [2, 2], [1, 2], [0, 2], [0, 3]]
    assert COST[route.indices].tolist() == [1] * 8


@pytest.mark.parametrize("goal", [[2, 3], (2.0, 3.0), np.array([2, 3], "u1"), (np.int8(2), 3)])
def test_a_point_may_be_written_in_many_ways(goal: Any) -> None:
    grid = gridswarm.Grid(COST)
    assert grid.path(goal, goal).cells.tolist() == [[2, 3]]
    assert grid.paths([goal], goal).costs.tolist() == [0]


def test_every_request_gets_a_status() -> None:
    grid = drawn("..#./..#.")
    trips = {
        "found": ((0, 0), (0, 1)),
        "unreachable": ((0, 0), (0, 3)),
        "start_blocked": ((0, 2), (0, 0)),
        "out_of_bounds": ((0, 0), (-1, 0)),
    }
    routes = grid.paths(*zip(*trips.values(), strict=True))
    assert routes.statuses.tolist() == list(trips)
    assert routes.costs.tolist() == [1, np.inf, np.inf, np.inf]
    assert list(routes) == [grid.path(*trip) for trip in trips.values()]
    assert routes[-1].cells.shape == (0, 2)
    assert grid.path((0, 0), (0, 3), partial=True).cells[-1].tolist() == [0, 1]
    assert grid.path((0, 0), (1, 1), max_cost=1).status == "over_limit"
    assert grid.path((0, 0), (1, 1), max_cost=np.inf).status == "found"
    assert len(grid.paths([], [])) == 0


def test_goals_of_every_kind() -> None:
    grid, mask = gridswarm.Grid(np.ones((4, 9))), np.zeros((4, 9), bool)
    mask[:2, 6:] = True
    grid.mark(mask, "wood")
    for goal in mask, np.argwhere(mask), np.s_[:2, 6:], np.s_[0, -3:], "wood":
        assert grid.path((0, 0), goal).target == (0, 6)
        assert grid.path((0, 0), goal, max=2).cost == 4
        assert grid.group([(0, 1), (0, 7)], goal).costs.tolist() == [5, 0]
        assert grid.cost_field(goal).cost[0, 0] == 6
    assert grid.path((0, 0), (0, 0), min=8).cost == 8


def test_sizes_and_areas_have_rows_first() -> None:
    grid = drawn("..#../...../..#..")
    assert grid.path((1, 0), (1, 3), size=(1, 2)).cost == 3
    assert grid.path((1, 0), (1, 3), size=(2, 1)).status == "unreachable"
    assert grid.path((1, 0), (1, 4), area=np.s_[1:2, :]).cost == 4
    assert grid.path((1, 0), (1, 4), area=np.s_[:, 0:2]).status == "out_of_bounds"


def test_cells_in_options_have_rows_first() -> None:
    grid = drawn("....")
    assert grid.path((0, 0), (0, 3), avoid_cells=[(0, 2)]).status == "unreachable"
    assert grid.path((0, 0), [(0, 1), (0, 3)], skip_targets=(0, 1)).target == (0, 3)


def test_layers_steer_movers() -> None:
    grid = drawn(".#./.#./...")
    grid.mark(np.s_[:, 1], "water")
    trip = (0, 0), (0, 2)
    assert grid.path(*trip).cost == 6
    assert grid.path(*trip, crosses=["water"], layer_cost={"water": np.float32(2)}).cost == 3
    assert grid.path(*trip, blocked_by="water").status == "unreachable"


def test_a_cliff_is_passed_one_way_and_sight_needs_a_clear_line() -> None:
    grid = drawn("....")
    grid.level(np.s_[:, 2:], 5)
    assert grid.distances([(0, 0), (0, 3)], max_climb=1).tolist() == [[0, np.inf], [3, 0]]
    grid = drawn(".#./...")
    assert grid.path((0, 0), (0, 2), max=2).cost == 0
    assert grid.path((0, 0), (0, 2), max=2, sight=True).cost == 2


def test_a_route_hops_along_links() -> None:
    grid = drawn("...#...")
    grid.link((0, 1), (0, 5), 2.5, one_way=True, kind="portal")
    assert grid.links == [((0, 1), (0, 5), 2.5, True, "portal")]
    routes = grid.paths([(0, 0), (0, 6), (0, 2)], [(0, 6), (0, 0), (0, 4)])
    assert routes.costs.tolist() == [4.5, np.inf, 4.5]
    assert (routes[2].hops, routes[2].cells[:, 1].tolist()) == ([1], [2, 1, 5, 4])
    assert grid.cost_field((0, 0)).cells((0, 6))[:, 1].tolist() == [0, 1, 5, 6]
    assert gridswarm.Routes.concatenate([routes, routes])[5] == grid.path((0, 2), (0, 4))
    assert grid.path((0, 0), (0, 6), skips="portal").status == "unreachable"
    grid.unlink((0, 5), (0, 1))
    assert grid.links == []


def test_a_sweep_over_an_option_never_runs_out_of_movers() -> None:
    grid = drawn("...")
    grid.mark((0, 1), "mud")
    costs = [grid.path((0, 0), (0, 2), layer_cost={"mud": n}).cost for n in range(100)]
    assert costs == list(range(1, 101))


def test_a_batch_is_the_same_at_any_thread_count() -> None:
    cost = random_cost(2)
    grid, starts, goals = gridswarm.Grid(cost), open_points(cost, 300, 1), open_points(cost, 300, 2)
    routes = grid.paths(starts, goals, threads=1)
    assert routes == grid.paths(starts, goals, threads=3) == pickle.loads(pickle.dumps(routes))
    assert routes != grid.paths(goals, starts)


def test_a_field_gives_the_way_and_pickles() -> None:
    grid = drawn("..5#.")
    outwards = pickle.loads(pickle.dumps(grid.cost_field((0, 0))))
    assert outwards.cost.tolist() == [[0, 1, 6, np.inf, np.inf]]
    assert outwards.cells((0, 2)).tolist() == [[0, 0], [0, 1], [0, 2]]
    assert outwards.cells((0, 4)).shape == (0, 2)
    inwards = grid.cost_field((0, 0), towards=True, max_cost=1.5)
    assert inwards.cost[0, :3].tolist() == [0, 1, np.inf]
    assert inwards.cells((0, 1)).tolist() == [[0, 1], [0, 0]]
