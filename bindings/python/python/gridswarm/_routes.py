"""Answers: one route, and the routes of a batch."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Self, overload

import numpy as np
from numpy.typing import NDArray

from gridswarm import _native
from gridswarm._arguments import Point

_STATUSES = np.array(_native.STATUSES)


@dataclass(slots=True, eq=False)
class Route:
    """How a search ended, and its path if it has one."""

    status: str
    """`found`, `partial`, `unreachable`, `start_blocked`, `out_of_bounds` or `over_limit`."""
    cost: float
    """Infinite without a path."""
    work: int
    """The effort spent, which follows time but is the same on every machine."""
    waypoints: NDArray[np.int64] = field(repr=False)
    """N×2: the start, each turn and the end. N is 0 without a path."""
    hops: list[int] = field(repr=False)
    """The index of each waypoint that is left by a link."""
    target: Point | None
    """The cell of the goal that a found route met."""

    @property
    def cells(self) -> NDArray[np.int64]:
        """N×2: every point of the path, both ends included."""
        legs = np.diff(self.waypoints, axis=0)
        steps, counts = np.sign(legs), np.abs(legs).max(axis=1)
        steps[self.hops], counts[self.hops] = legs[self.hops], 1
        return np.concatenate([self.waypoints[:1], steps.repeat(counts, axis=0)]).cumsum(axis=0)

    @property
    def indices(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """The rows and the columns of `cells`, so `array[route.indices]` is the path's values."""
        rows, columns = self.cells.T
        return rows, columns

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Route)
            and (self.status, self.cost, self.work) == (other.status, other.cost, other.work)
            and (self.hops, self.target) == (other.hops, other.target)
            and np.array_equal(self.waypoints, other.waypoints)
        )


@dataclass(frozen=True, eq=False, repr=False)
class Routes(Sequence[Route]):
    """A route for each start of a batch, held in a few arrays."""

    _statuses: NDArray[np.uint8]
    costs: NDArray[np.float64]
    """Infinite without a path."""
    work: NDArray[np.uint64]
    _targets: NDArray[np.int64]
    _ends: NDArray[np.int64]
    """Where each route's part of `_waypoints` ends."""
    _waypoints: NDArray[np.int64]
    _hops: NDArray[np.int64]
    """Indices into `_waypoints`, in order."""

    @property
    def statuses(self) -> NDArray[np.str_]:
        """Each route's status."""
        return _STATUSES[self._statuses]

    def __len__(self) -> int:
        return len(self.costs)

    @overload
    def __getitem__(self, index: int) -> Route: ...
    @overload
    def __getitem__(self, index: slice) -> list[Route]: ...
    def __getitem__(self, index: int | slice) -> Route | list[Route]:
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        index = range(len(self))[index]
        first, end = self._ends[index - 1] if index else 0, self._ends[index]
        hops = self._hops[slice(*self._hops.searchsorted([first, end]))] - first
        status = _native.STATUSES[self._statuses[index]]
        row, column = self._targets[index].tolist()
        return Route(
            status,
            float(self.costs[index]),
            int(self.work[index]),
            self._waypoints[first:end],
            hops.tolist(),
            (row, column) if status == "found" else None,
        )

    def __iter__(self) -> Iterator[Route]:
        return (self[index] for index in range(len(self)))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Routes) and all(
            np.array_equal(column, vars(other)[name]) for name, column in vars(self).items()
        )

    def __repr__(self) -> str:
        counts = zip(_native.STATUSES, np.bincount(self._statuses), strict=False)
        return f"<Routes: {', '.join(f'{n} {status}' for status, n in counts if n) or 'none'}>"

    @classmethod
    def concatenate(cls, parts: Sequence[Self]) -> Self:
        """The routes of one or more batches, in order."""
        firsts = np.cumsum([0, *(len(part._waypoints) for part in parts[:-1])])
        columns = {}
        for name in vars(parts[0]):
            arrays = [vars(part)[name] for part in parts]
            if name in ("_ends", "_hops"):
                arrays = [array + first for array, first in zip(arrays, firsts, strict=True)]
            columns[name] = np.concatenate(arrays)
        return cls(**columns)
