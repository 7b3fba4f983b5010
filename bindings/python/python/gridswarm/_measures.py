"""What is measured over a whole map: cost fields, territories and choke points."""

import functools
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridswarm import _native
from gridswarm._arguments import Point, as_point, check_inside


class Field:
    """The least cost between the sources and every cell, and the way."""

    cost: NDArray[np.float64]
    """An array of the grid's shape, infinite where there is no path."""
    towards: bool
    """Whether the costs are of going to the sources, and not of coming from them."""

    def __init__(self, native: _native.Field, cost: NDArray[np.float64], towards: bool) -> None:
        self._native, self.cost, self.towards = native, cost, towards

    @functools.cached_property
    def next(self) -> NDArray[np.int64]:
        """For each cell, the point that is one move nearer to a source. It is (-1, -1) on a source
        and where there is no path."""
        return self._native.next().reshape(*self.cost.shape, 2)

    def cells(self, point: ArrayLike) -> NDArray[np.int64]:
        """N×2: the cheapest path between `point` and a source, in the order that it is walked.
        N is 0 if there is none."""
        here = as_point(point, "point")
        rows, columns = self.cost.shape
        check_inside(np.array([here], np.int32), (rows, columns), "the path")
        cells = []
        while here[0] >= 0 and np.isfinite(self.cost[here]):
            cells.append(here)
            here = tuple(self.next[here].tolist())
        return np.array(cells if self.towards else cells[::-1], np.int64).reshape(-1, 2)

    def __getstate__(self) -> dict[str, Any]:
        return {"cost": self.cost, "towards": self.towards, "next": self.next}

    def __repr__(self) -> str:
        return f"<Field: {np.isfinite(self.cost).sum()} of {self.cost.size} cells have a cost>"


@dataclass(frozen=True, eq=False)
class Allocation:
    """The nearest source of every cell."""

    labels: NDArray[np.int32] = field(repr=False)
    """The index of a point, or the number of a patch; -1 where there is no path."""
    cost: NDArray[np.float64] = field(repr=False)
    """Of the path between the cell and that source; infinite where there is none."""


class Fairness(NamedTuple):
    """The least value of any base divided by the greatest, so 1 is even."""

    territory: float
    nearest_distance: float
    mean_distance: float


@dataclass(frozen=True, eq=False)
class Territories:
    """What each of a set of bases has of a map."""

    bases: NDArray[np.int32] = field(repr=False)
    labels: NDArray[np.int32] = field(repr=False)
    """For each cell, the index of the base that reaches it most cheaply: -1 if none reaches it,
    and -2 for a tie."""
    sizes: NDArray[np.int64]
    """How many cells have each base's label."""
    distances: NDArray[np.float64] = field(repr=False)
    """The cost from each base to each, infinite without a path."""
    fairness: Fairness


class ChokePoint(NamedTuple):
    """A gap between two walls, with wider ground on both sides of it."""

    place: Point
    ends: tuple[Point, Point]
    """The first and last point of the line across it."""
    width: float
    """In cell widths, or map units. On square cells, 1 means that the unit only just fits."""
    trips: float
    """Equally cheap ways share a trip."""
    share: float
    """Of all the trips that have a path."""
