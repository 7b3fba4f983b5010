"""The keyword `units`: points, distances and costs in cells, or in a map's own units."""

import dataclasses
from typing import Any, TypeVar

import numpy as np

from gridswarm._georeference import Placed
from gridswarm._measures import Allocation, ChokePoint, Field, Territories
from gridswarm._options import CELL_WIDTH
from gridswarm._routes import Route, Routes

_Answer = TypeVar("_Answer")


class Units:
    """Takes `units` out of a call's options, which then say what their costs are in."""

    def __init__(self, grid: Placed, options: dict[str, Any]) -> None:
        units = options.pop("units", "cells")
        if units not in ("cells", "map"):
            raise ValueError(f'units must be "cells" or "map", not {units!r}')
        self._grid, self._width = grid, None
        if units == "map":
            self._width = options[CELL_WIDTH] = grid._placed().cell_size(grid.shape)[0]

    def cells(self, given: Any) -> Any:
        """Points as (row, column). Any other kind of goal stays as it is."""
        if self._width is None or given is None or isinstance(given, str):
            return given
        is_window = isinstance(given, tuple) and any(isinstance(index, slice) for index in given)
        return given if is_window or np.asarray(given).dtype == bool else self._grid.index(given)

    def scaled(self, answer: _Answer) -> _Answer:
        """A new answer, with its costs and distances in these units."""
        return answer if self._width is None else _scaled(answer, self._width)


def _scaled(answer: Any, width: float) -> Any:
    match answer:
        case Route() | Allocation():
            return dataclasses.replace(answer, cost=answer.cost * width)  # type: ignore[arg-type]
        case Routes():
            return dataclasses.replace(answer, costs=answer.costs * width)
        case Territories():
            return dataclasses.replace(answer, distances=answer.distances * width)
        case ChokePoint():
            return answer._replace(width=answer.width * width)
        case Field():
            answer.cost *= width
            return answer
        case list():
            return [_scaled(each, width) for each in answer]
    return answer * width
