"""The questions that a grid answers."""

import functools
import os
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridswarm import _cluster, _crowd, _native, _plot
from gridswarm._arguments import (
    GoalLike,
    as_array,
    as_count,
    as_labels,
    as_pairs,
    as_point,
    as_points,
    as_target,
    as_threads,
    check_inside,
)
from gridswarm._cells import Cells
from gridswarm._crowd import Simulation
from gridswarm._measures import Allocation, ChokePoint, Fairness, Field, Territories
from gridswarm._options import Use, of_mover, parse
from gridswarm._routes import Route, Routes
from gridswarm._units import Units

if TYPE_CHECKING:
    from distributed import Client
    from matplotlib.axes import Axes

_SEARCH = Use.SEARCH
_TRIPS = 2000
_MENDING_SLICE = 500_000


class Grid(Cells):
    """A map to search and to edit. A point is (row, column), and a negative one is outside.

    Keyword options have the command line's names; `gridswarm.OPTIONS` says what each means.
    With `units="map"`, the points that a call takes are the map's x and y, and its costs and
    distances are in the map's units. `threads` is one a core unless it is given. Searches release
    the GIL, and threads may share a grid: a call sees the grid as it was when the call began.
    """

    def path(self, start: ArrayLike, goal: GoalLike, **options: Any) -> Route:
        """The cheapest path from `start` to `goal`.

        The goal is a point, or a target whose cheapest cell is sought: N×2 points, a mask, two
        slices or a layer's name. With `min` and `max` the path ends at that distance from it.
        """
        if "units" in options:
            units = Units(self, options)
            return units.scaled(self.path(units.cells(start), units.cells(goal), **options))
        shape = self.shape
        start, target = as_point(start, "start"), as_target(goal, shape, "goal")
        return Route(*self._native.path(start, target, parse(options, _SEARCH, shape)))

    def paths(
        self,
        starts: ArrayLike,
        goals: ArrayLike,
        *,
        threads: int | None = None,
        client: "Client | None" = None,
        progress: bool = False,
        **options: Any,
    ) -> Routes:
        """The cheapest path from each start to its goal. Both are N×2, or one is a single point.

        With a Dask `client` the batch is spread over its cluster. `threads` is then for each task,
        and 1 unless it is given, and `progress` shows Dask's bar.
        """
        units = Units(self, options)
        starts, goals = as_pairs(units.cells(starts), units.cells(goals))
        if client is None or len(starts) == 0:
            return units.scaled(self._solve(starts, goals, options, threads))
        # Bad arguments are refused here, and not by every task.
        self.paths([], [], threads=threads, **options)
        parts = _cluster.split_batch(
            client, self, _solve_part, (starts, goals), (options, threads or 1), progress
        )
        return units.scaled(Routes.concatenate(parts))

    def group(self, starts: ArrayLike, goal: GoalLike, **options: Any) -> Routes:
        """The cheapest path from each start to one goal of any kind, by one search for them all."""
        units = Units(self, options)
        target = as_target(units.cells(goal), self.shape, "goal")
        return units.scaled(
            self._solve(as_points(units.cells(starts), "starts"), [target], options, 1)
        )

    def distances(
        self,
        starts: ArrayLike,
        goals: ArrayLike | None = None,
        *,
        threads: int | None = None,
        client: "Client | None" = None,
        progress: bool = False,
        **options: Any,
    ) -> NDArray[np.float64]:
        """A matrix of the cost from each start to each goal, infinite without a path. The goals
        are the starts unless they are given. It goes by hub labels on even ground, and otherwise by
        one flood for each start or each goal. Options other than the unit's, `pays` and `max_cost`
        take one search a goal. A Dask `client` spreads the goals as it does `paths`."""
        units = Units(self, options)
        starts = as_points(units.cells(starts), "starts")
        goals = starts if goals is None else as_points(units.cells(goals), "goals")
        if client is not None and len(starts) and len(goals):
            self.distances([], [], threads=threads, **options)
            arguments = starts, options, threads or 1
            parts = _cluster.split_batch(client, self, _distances, [goals], arguments, progress)
            return units.scaled(np.hstack(parts))
        parsed = parse(options, _SEARCH, self.shape)
        table = _native.distances(self._native, starts, goals, parsed, as_threads(threads))
        if table is not None:
            return units.scaled(table)
        targets = [(row, column) for row, column in goals.tolist()]
        routes = self._solve(starts, targets, options, threads, keep_paths=False)
        return units.scaled(np.ascontiguousarray(routes.costs.reshape(len(goals), len(starts)).T))

    def _solve(
        self,
        starts: NDArray[np.int32],
        goals: NDArray[np.int32] | list[Any],
        options: dict[str, Any],
        threads: int | None,
        keep_paths: bool = True,
    ) -> Routes:
        parsed, threads = parse(options, _SEARCH, self.shape), as_threads(threads)
        return Routes(*_native.solve(self._native, starts, goals, parsed, threads, keep_paths))

    def cost_field(
        self,
        sources: GoalLike,
        *,
        towards: bool = False,
        threads: int | None = None,
        **options: Any,
    ) -> Field:
        """The least cost from any of `sources` to every cell, or with `towards` from every cell to
        them. They are given as a goal is. With `max_cost`, the field ends there. A very large
        field uses `threads`."""
        units = Units(self, options)
        target = as_target(sources := units.cells(sources), self.shape, "sources")
        if isinstance(target, np.ndarray):
            check_inside(target, self.shape, "sources")
        parsed = parse(options, Use.FIELD, self.shape)
        # A mask is one source, and one that is met from a distance may be solid.
        is_mask = isinstance(target, np.ndarray) and as_array(sources).dtype == bool
        each = not is_mask and options.get("min") is None and not options.get("max")
        threads = as_threads(threads)
        native, cost = _native.Field.compute(self._native, target, towards, each, parsed, threads)
        if native.is_empty() and np.size(target):
            raise ValueError("the unit cannot stand anywhere on the sources")
        return units.scaled(Field(native, cost, towards))

    def allocation(
        self, sources: ArrayLike, *, towards: bool = False, **options: Any
    ) -> Allocation:
        """The source from which each cell is cheapest to reach, or with `towards` the one that is
        cheapest to reach from it, and that cost. It takes one flood, however many there are.

        `sources` are N×2 points, which are labelled from 0, or an array of the grid's shape in
        which each whole number above 0 labels a patch.
        """
        units, given = Units(self, options), as_array(sources)
        if are_patches := given.shape in (self.shape, (1, *self.shape)):
            numbers = as_labels(given, "sources").reshape(self.shape)
        else:
            numbers = as_points(units.cells(given), "sources")
        parsed = parse(options, Use.TERRITORY, self.shape)
        found = _native.allocation(self._native, numbers, are_patches, towards, parsed)
        return units.scaled(Allocation(*found))

    def cost_fields(
        self,
        sources: Iterable[GoalLike],
        *,
        threads: int | None = None,
        client: "Client | None" = None,
        progress: bool = False,
        **options: Any,
    ) -> list[Field]:
        """A `cost_field` for each item of `sources`, all with the same keywords. They are made on
        `threads`, or spread over a Dask `client` as `paths` are."""
        if isinstance(sources, str):
            raise TypeError("sources must have an item for each field; for one, use cost_field")
        items, workers = list(sources), as_threads(threads) or os.cpu_count()
        if client is not None and items:
            # As objects, in which Dask does not take a layer's name for the key of a task.
            boxed = [[_Sources(item) for item in items]]
            arguments = options, threads or 1
            parts = _cluster.split_batch(client, self, _cost_fields, boxed, arguments, progress)
            return [one for part in parts for one in part]
        with ThreadPoolExecutor(workers) as pool:
            field = functools.partial(self.copy().cost_field, threads=1, **options)
            return list(pool.map(field, items))

    def prepare(self, *, threads: int | None = None, **options: Any) -> None:
        """Builds an index that makes later searches faster, for the kind of unit in `options` and
        those that were used before. With `labels=True`, it answers without a search on even ground
        until a cell is opened. Costs are exact with or without it."""
        self._native.prepare(parse(options, Use.INDEX, self.shape), as_threads(threads))

    def mend_index(self, work: int | None = None) -> bool:
        """Mends the index after edits that opened cells or lowered weights, wholly or by about so
        much `work`, and says whether it is whole. Until it is, searches are exact but slower."""
        if work is not None:
            return self._native.mend_index(as_count(work, "work"))
        # In slices, between which other threads run and Ctrl-C is heard.
        while not self._native.mend_index(_MENDING_SLICE):
            pass
        return True

    def is_prepared(self, **options: Any) -> bool:
        """Whether searches for this kind of unit use an index."""
        return self._native.is_prepared(parse(options, Use.MOVER, self.shape), False)

    def has_labels(self, **options: Any) -> bool:
        """Whether that index has hub labels, as `prepare(labels=True)` builds where they suit."""
        return self._native.is_prepared(parse(options, Use.MOVER, self.shape), True)

    def regions(self, **options: Any) -> NDArray[np.int32]:
        """The connected region of each cell: 0 for the largest, 1 for the next and so on, and -1
        where the unit cannot stand."""
        return _native.regions(self._native, parse(options, Use.MOVER, self.shape))

    def clearance(self, **options: Any) -> NDArray[np.float32]:
        """The distance from each cell to the nearest where the unit cannot stand, or that is
        outside the grid."""
        units = Units(self, options)
        return units.scaled(_native.clearance(self._native, parse(options, Use.MOVER, self.shape)))

    def territories(
        self, bases: ArrayLike, *, threads: int | None = None, **options: Any
    ) -> Territories:
        """The ground that each base reaches most cheaply, the distances between the bases, and how
        even these are. It takes one cost field a base."""
        units = Units(self, options)
        bases = as_points(units.cells(bases), "bases")
        parsed = parse(options, Use.TERRITORY, self.shape)
        labels, sizes, distances, even = _native.bases(
            self._native, bases, parsed, as_threads(threads)
        )
        sizes_array = np.array(sizes, np.int64)
        return units.scaled(
            Territories(bases.copy(), labels, sizes_array, distances, Fairness(*even))
        )

    def trips(
        self, count: int = _TRIPS, **options: Any
    ) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """Starts and goals that are spread evenly over the pairs of connected cells, and are the
        same on every machine."""
        parsed = parse(options, Use.MOVER, self.shape)
        return _native.spread_trips(self._native, as_count(count, "count", 0, 10**8), parsed)

    def traffic(
        self,
        starts: ArrayLike | None = None,
        goals: ArrayLike | None = None,
        *,
        threads: int | None = None,
        **options: Any,
    ) -> NDArray[np.float64]:
        """How many of the trips from `starts` to `goals`, or else of 2,000 `trips`, cross each
        cell. Equally cheap ways share a trip."""
        trips = self._trips(starts, goals, Units(self, options), options)
        parsed = parse(options, _SEARCH, self.shape)
        return _native.traffic(self._native, *trips, parsed, as_threads(threads))

    def choke_points(
        self,
        starts: ArrayLike | None = None,
        goals: ArrayLike | None = None,
        *,
        threads: int | None = None,
        **options: Any,
    ) -> list[ChokePoint]:
        """The gaps between wide areas, in order of `traffic` divided by width."""
        trips = self._trips(starts, goals, units := Units(self, options), options)
        parsed = parse(options, _SEARCH, self.shape)
        found = _native.choke_points(self._native, *trips, parsed, as_threads(threads))
        return units.scaled([ChokePoint(*point) for point in found])

    def _trips(
        self,
        starts: ArrayLike | None,
        goals: ArrayLike | None,
        units: Units,
        options: dict[str, Any],
    ) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        if starts is None and goals is None:
            return as_pairs(*self.trips(**of_mover(options)))
        return as_pairs(units.cells(starts), units.cells(goals))

    def simulate(
        self,
        positions: ArrayLike | _crowd.Script,
        goals: ArrayLike | None = None,
        *,
        radius: ArrayLike = 0.4,
        speed: ArrayLike = 4.0,
        squad: ArrayLike | None = None,
        team: ArrayLike = 0,
        hold: ArrayLike = False,
        steps: int = 72_000,
        every: int = 1,
        threads: int | None = None,
        **options: Any,
    ) -> Simulation:
        """Moves discs to their goals, at 20 steps a second, until they rest or `steps` are done.

        `positions` and `goals` are N×2 floats, whole at a cell's centre; a goal of NaN is none.
        The goal and each of `radius` (cells), `speed` (cells a second), `squad`, `team` and `hold`
        is one for all, or one a unit. Units with the same `squad` label, and so the same goal,
        settle round it; the label None is no squad. Idle units make way for their `team`, unless
        they `hold`. The result keeps `every` nth step, and the last.

        Without `goals`, the first argument is a script of `gridswarm simulate`: a file's path, or
        its lines as dicts or JSON. A script has x before y, and cell (0, 0) runs from 0 to 1.
        """
        traits = _crowd.Traits(radius, speed, squad, team, hold)
        script = _crowd.as_script(positions, goals, traits, options, self.shape)
        clock = _crowd.Clock(as_count(steps, "steps"), as_count(every, "every", 1))
        return _crowd.run(self._native, script, clock, as_threads(threads))

    def plot(
        self, *overlays: _plot.Overlay, ax: "Axes | None" = None, label: str | None = None
    ) -> "Axes":
        """Draws the map in matplotlib, under any routes, field, territories, choke points or
        simulation, or an array of the grid's shape, whose colour bar gets `label`."""
        return _plot.plot(self, overlays, ax, label)

    def _repr_png_(self) -> bytes | None:
        return _plot.thumbnail(self)


def _solve_part(
    grid: Grid,
    starts: NDArray[np.int32],
    goals: NDArray[np.int32],
    options: dict[str, Any],
    threads: int,
) -> Routes:
    return grid.paths(starts, goals, threads=threads, **options)


def _distances(
    grid: Grid,
    goals: NDArray[np.int32],
    starts: NDArray[np.int32],
    options: dict[str, Any],
    threads: int,
) -> NDArray[np.float64]:
    return grid.distances(starts, goals, threads=threads, **options)


class _Sources:
    def __init__(self, goal: GoalLike) -> None:
        self.goal = goal


def _cost_fields(
    grid: Grid, sources: list[_Sources], options: dict[str, Any], threads: int
) -> list[Field]:
    return grid.cost_fields([each.goal for each in sources], threads=threads, **options)
