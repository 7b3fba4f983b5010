"""Bad input raises an ordinary exception that names the cause, and changes nothing."""

import contextlib
import inspect
import pickle
from collections.abc import Callable
from typing import Any

import gridswarm
import numpy as np
import pytest
from conftest import drawn
from gridswarm import Grid

A, B = (0, 0), (1, 2)

CASES: list[tuple[Callable[[Grid], Any], type[Exception], str]] = [
    (lambda _: Grid([1, 2]), ValueError, "rows and columns"),
    (lambda _: Grid([["a"]]), TypeError, "real numbers"),
    (lambda _: Grid([[1j]]), TypeError, "real numbers"),
    (lambda _: Grid([[1, 1, -2], [1, 1, 1]]), ValueError, r"is -2 at \(0, 2\)"),
    (lambda _: Grid([[1e300]]), ValueError, "from 0 to 1,000,000"),
    (lambda _: Grid(np.broadcast_to(1, (10**9, 10**9))), ValueError, "past the limit"),
    (lambda grid: grid.path((0.5, 0), B), ValueError, "start must be whole numbers.*0.5"),
    (lambda grid: grid.path(A, (np.nan, 0)), ValueError, "goal must be whole numbers"),
    (lambda grid: grid.path(A, (2**40, 0)), ValueError, "32 bits"),
    (lambda grid: grid.path((True, 0), B), TypeError, "whole numbers"),
    (lambda grid: grid.path("00", B), TypeError, "whole numbers"),
    (lambda grid: grid.path((0, 0, 0), B), ValueError, r"one \(row, column\)"),
    (lambda grid: grid.path(A, "lava"), ValueError, "unknown layer"),
    (lambda grid: grid.path(A, np.ones((3, 2), bool)), ValueError, "mask of shape"),
    (lambda grid: grid.path(A, B, corner="never"), TypeError, "`corner` is no option.*corners"),
    (lambda grid: grid.path(A, B, corners="some"), ValueError, "strict, relaxed"),
    (lambda grid: grid.path(A, B, size=0), ValueError, "size"),
    (lambda grid: grid.path(A, B, max_cost=np.nan), ValueError, "max_cost"),
    (lambda grid: grid.path(A, B, min=3, max=1), ValueError, "above its `max`"),
    (lambda grid: grid.paths([], [], min=3, max=1), ValueError, "above its `max`"),
    (lambda grid: grid.paths([A, A], [B, B, B]), ValueError, "2 starts but 3 goals"),
    (lambda grid: grid.paths([A], [(1, 1.5)]), ValueError, "1.5"),
    (lambda grid: grid.paths(np.zeros((2, 3)), B), ValueError, "N×2"),
    (lambda grid: grid.paths(A, B, threads=0), ValueError, "threads"),
    (lambda grid: grid.paths(A, B, client="cluster"), TypeError, "Client"),
    (lambda grid: grid.cost_field((5, 1)), ValueError, r"\(5, 1\) is outside"),
    (lambda grid: grid.cost_field([A, (5, 1)]), ValueError, r"\(5, 1\), outside"),
    (lambda grid: grid.cost_field(A, partial=True), TypeError, "`partial` is no option"),
    (lambda grid: grid.regions(max_cost=3), TypeError, "`max_cost` is no option"),
    (lambda grid: grid.block((2, 0)), ValueError, "out of bounds"),
    (lambda grid: grid.block([(0, 3)]), ValueError, "outside"),
    (lambda grid: grid.weigh(..., [1, 2, -1]), ValueError, "weight must be"),
    (lambda grid: grid.weigh(..., [1, 2]), ValueError, "broadcast"),
    (lambda grid: grid.paint(..., "threat", -1), ValueError, "value must be"),
    (lambda grid: grid.level(A, 2e6), ValueError, "height must be"),
    (lambda grid: grid.unmark(A, "lava"), ValueError, "unknown layer"),
    (lambda grid: grid.link(A, (9, 0), 1, kind="ferry"), ValueError, r"\(9, 0\) is outside"),
    (lambda grid: grid.simulate([A], (9, 9)), ValueError, "goals has"),
    (lambda grid: grid.simulate([A, B], [B, A], squad="s"), ValueError, "another goal"),
    (lambda grid: grid.simulate([A, B], B, speed=[1, 2, 3]), ValueError, "speed must be"),
    (lambda _: gridswarm.load("no such.map"), FileNotFoundError, "no such.map"),
    (lambda _: gridswarm.load(__file__), ValueError, "no known format"),
    (lambda _: gridswarm.load(__file__, legends="F=2"), TypeError, "`legends` is no option"),
    (lambda _: gridswarm.analyze([], algorithm="quick"), ValueError, "quick"),
]


@pytest.mark.parametrize(("call", "error", "cause"), CASES, ids=[case[2] for case in CASES])
def test_the_cause_is_named(
    call: Callable[[Grid], Any], error: type[Exception], cause: str
) -> None:
    grid = drawn(".../...")
    before = pickle.dumps(grid)
    with pytest.raises(error, match=cause):
        call(grid)
    assert pickle.dumps(grid) == before


def test_a_damaged_pickle_is_refused() -> None:
    state = drawn("...").__getstate__()
    with pytest.raises(ValueError):  # noqa: PT011
        Grid.__new__(Grid).__setstate__(state | {"_native": state["_native"][:-3]})


ODD_VALUES = [
    None, -1, 0, 2**31 - 1, 10**400, np.nan, np.inf, "", "\ud800", b"x", (), {}, object(), A, [A],
    (2**31 - 1, -(2**31)), np.s_[:, 10**30:], np.s_[::0, :], np.zeros((0, 2)), [[A]], [A, (1,)],
]  # fmt: skip
GOOD_VALUES = {
    "start": A, "end": B, "goal": B, "starts": [A], "goals": [B], "sources": A, "bases": [A, B],
    "positions": [A], "where": A, "cost": 1, "weight": 1, "value": 1, "height": 1, "name": "n",
    "layer": "n", "cost_map": "n", "count": 3, "steps": 3,
}  # fmt: skip
METHODS = [name for name, _ in inspect.getmembers(Grid, inspect.isfunction) if name[0] != "_"]


@pytest.mark.parametrize("method", sorted(set(METHODS) - {"plot", "copy"}))
def test_no_argument_raises_anything_else(method: str) -> None:
    parameters = list(inspect.signature(getattr(Grid, method)).parameters)[1:]
    good = {name: GOOD_VALUES[name] for name in parameters if name in GOOD_VALUES}
    takes_options = method in ("path", "cost_field", "prepare")
    for name in [*parameters, *(gridswarm.OPTIONS if takes_options else ())]:
        for value in ODD_VALUES:
            with contextlib.suppress(ValueError, TypeError):
                getattr(drawn(".../..."), method)(**good | {name: value})


@pytest.mark.parametrize("shape", [(0, 0), (0, 3), (3, 0)])
def test_a_grid_may_be_empty(shape: tuple[int, int]) -> None:
    grid = pickle.loads(pickle.dumps(Grid(np.ones(shape))))
    grid.prepare()
    grid.block(...)
    assert grid.path(A, A).status == "out_of_bounds"
    assert grid.regions().shape == grid.clearance().shape == grid.traffic().shape == shape
    assert grid.choke_points() == []
