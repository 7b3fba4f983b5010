"""Release 0.1.1 pickled each object as its class's name and these attributes. They never change."""

import pickle
from pathlib import Path
from typing import Any

import numpy as np

KEPT = Path(__file__).parents[3] / "tests" / "data"


def unpickled(module: str, name: str, **attributes: object) -> Any:
    instance = pickle.GLOBAL + f"{module}\n{name}\n".encode() + pickle.EMPTY_TUPLE + pickle.NEWOBJ
    state = pickle.dumps(attributes, protocol=3).removesuffix(pickle.STOP)
    return pickle.loads(instance + state + pickle.BUILD + pickle.STOP)


def test_a_grid() -> None:
    snapshot = (KEPT / "grid-v2.snapshot").read_bytes()
    grid = unpickled("gridswarm._grid", "Grid", _native=snapshot, shape=(8, 20), origin=(0, 0))
    assert grid.is_prepared()
    assert grid.path((0, 0), (0, 13)).cost == 16
    assert grid.path((0, 0), (0, 3), pays={"threat": 0.5}).cost == 5


def test_routes() -> None:
    routes = unpickled(
        "gridswarm._routes",
        "Routes",
        _statuses=np.array([6, 0, 4], np.uint8),
        costs=np.array([np.inf, 7, np.inf]),
        work=np.array([0, 9, 0], np.uint64),
        _targets=np.array([[0, 0], [5, 9], [0, 0]]),
        _ends=np.array([0, 3, 3]),
        _waypoints=np.array([[0, 0], [0, 2], [5, 9]]),
        _hops=np.array([1]),
    )
    assert routes.statuses.tolist() == ["unreachable", "found", "start_blocked"]
    assert (routes[1].cost, routes[1].work, routes[1].target) == (7, 9, (5, 9))
    assert routes[1].cells.tolist() == [[0, 0], [0, 1], [0, 2], [5, 9]]


def test_a_field() -> None:
    ways = np.array([[[-1, -1], [0, 0], [0, 1]]])
    costs = np.array([[0.0, 1, 3]])
    field = unpickled("gridswarm._measures", "Field", cost=costs, towards=True, next=ways)
    assert field.cells((0, 2)).tolist() == [[0, 2], [0, 1], [0, 0]]
    assert field.cost[0, 2] == 3
