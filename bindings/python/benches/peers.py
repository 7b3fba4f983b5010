"""gridswarm beside the other grid pathfinders that Python can import, on one thread.

    python benches/peers.py SCENARIO.scen

Each library plays by its own rules for diagonals, and builds its graph or converts its array before
the clock starts. Each then answers the same queries once, and its fastest way of asking counts.
"""

import argparse
import functools
import itertools
import time
from collections.abc import Callable, Sequence
from typing import Any

import dijkstra3d
import gridswarm
import numpy as np
import pyastar2d
import tcod.path
from numpy.typing import NDArray
from scipy import sparse
from skimage.graph import MCP_Geometric

Point = tuple[int, int]
Cost = NDArray[np.float32]
Questions = Sequence[tuple[Point, ...]]
Contenders = dict[str, list[Callable[..., object]]]


def step_graph(cost: Cost) -> Any:
    """A sparse matrix of the steps between open cells."""
    padded, numbers = np.pad(cost, 1, constant_values=np.inf), np.arange(cost.size)
    rows, columns, weights = [], [], []
    for down, right in set(itertools.product((-1, 0, 1), repeat=2)) - {(0, 0)}:
        entered = np.roll(padded, (-down, -right), (0, 1))[1:-1, 1:-1].ravel()
        allowed = np.isfinite(entered) & np.isfinite(cost.ravel())
        rows.append(numbers[allowed])
        columns.append(numbers[allowed] + down * cost.shape[1] + right)
        weights.append(entered[allowed] * np.hypot(down, right))
    ends = np.concatenate(rows).astype(np.int32), np.concatenate(columns).astype(np.int32)
    return sparse.csr_array((np.concatenate(weights), ends), shape=(cost.size, cost.size))


def at_least_one(cost: Cost) -> Cost:
    """pyastar2d refuses a weight below 1, and the others' estimates assume none."""
    return cost / cost.min()


def contenders(grid: gridswarm.Grid) -> tuple[Contenders, Contenders]:
    """The calls for a path from a start to a goal, and those for a whole field from a start."""
    cost = at_least_one(grid.cost)
    graph, geometric = step_graph(cost), MCP_Geometric(cost)
    zero_is_solid = np.where(np.isinf(cost), 0, cost)
    astar, integers = tcod.path.AStar(zero_is_solid, 2**0.5), (zero_is_solid * 10).astype(np.int32)
    in_columns = np.asfortranarray(cost)
    by_3d = functools.partial(dijkstra3d.dijkstra, in_columns, connectivity=8)

    def by_scipy(start: Point, *_: Point) -> object:
        return sparse.csgraph.dijkstra(graph, indices=np.ravel_multi_index(start, cost.shape))

    def by_tcod(start: Point) -> object:
        field = tcod.path.maxarray(cost.shape, np.int32)
        field[start] = 0
        return tcod.path.dijkstra2d(field, integers, 70, 99, out=field)

    paths: Contenders = {
        "gridswarm": [grid.path],
        "pyastar2d": [functools.partial(pyastar2d.astar_path, cost, allow_diagonal=True)],
        "tcod": [lambda start, goal: astar.get_path(*start, *goal)],
        "scikit-image": [lambda start, goal: geometric.find_costs([start], [goal])],
        "SciPy": [by_scipy],
        "dijkstra3d": [
            functools.partial(by_3d, **{way: True}) for way in ("compass", "bidirectional")
        ],
    }
    fields: Contenders = {
        "gridswarm": [lambda start: grid.cost_field(start).cost],
        "tcod": [by_tcod],
        "scikit-image": [lambda start: geometric.find_costs([start])],
        "SciPy": [by_scipy],
        "dijkstra3d": [functools.partial(dijkstra3d.distance_field, in_columns, connectivity=8)],
    }
    return paths, fields


def mean_seconds(call: Callable[..., object], questions: Questions) -> float:
    """The first question only warms up."""
    call(*questions[0])
    began = time.perf_counter()
    for question in questions[1:]:
        call(*question)
    return (time.perf_counter() - began) / len(questions[1:])


def race(title: str, entrants: Contenders, questions: Questions) -> None:
    means = {
        name: min(mean_seconds(call, questions) for call in calls)
        for name, calls in entrants.items()
    }
    print(title)
    for name, mean in means.items():
        print(f"  {name:<14}{mean * 1e3:10.3f} ms{mean / means['gridswarm']:10.1f} ×")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenario")
    parser.add_argument("--queries", type=int, default=30, help="evenly spaced through the file")
    parser.add_argument("--fields", type=int, default=6)
    args = parser.parse_args()

    scenario = gridswarm.load_scenario(args.scenario)
    trips = np.stack([scenario.starts, scenario.goals], axis=1).tolist()
    trips = [(tuple(start), tuple(goal)) for start, goal in trips]
    places = (np.arange(args.queries) + 0.5) * len(trips) // args.queries
    sample = [trips[-2], *(trips[int(place)] for place in places)]
    paths, fields = contenders(scenario.grid)
    race("an unprepared query", paths, sample)
    race("a whole cost field", fields, [(start,) for start, _ in sample[: args.fields + 1]])

    cost, longest = at_least_one(scenario.grid.cost), trips[int(scenario.lengths.argmax())]
    once: Contenders = {
        "gridswarm": [lambda start, goal: gridswarm.Grid(cost).path(start, goal)],
        "pyastar2d": paths["pyastar2d"],
    }
    race("from the array to the longest trip's path", once, [longest] * 8)


if __name__ == "__main__":
    main()
