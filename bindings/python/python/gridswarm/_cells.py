"""What a grid holds, and its edits. `Grid` adds the questions."""

import copy
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridswarm import _native
from gridswarm._arguments import Point, Shape, as_point
from gridswarm._georeference import Placed, Transform, georeference
from gridswarm._map_options import CellSize, Values
from gridswarm._native import Plane
from gridswarm._values import (
    Where,
    as_amounts,
    as_band,
    as_cells,
    as_costs,
    as_gapped,
    as_numbers,
    as_patch,
)


class Cells(Placed):
    """An edit's `where` is a mask, N×2 points, or what NumPy takes between brackets, such as
    `np.s_[2:5, :]`, `(3, 4)` or `...`. Its values broadcast as in `array[where] = values`."""

    shape: Shape
    """The rows and the columns."""
    origin: Point
    """The row and column that a map's file gives its first cell. Only an infinite Tiled map has
    another than (0, 0). Points count from the first cell all the same."""

    def __init__(
        self,
        cost: ArrayLike,
        *,
        values: Values | None = None,
        band: int | None = None,
        cell_size: CellSize | None = None,
        transform: Transform = None,
        crs: Any = None,
    ) -> None:
        """A grid in which a step costs its length times the `cost` of the cell that it enters.

        `cost` is any 2D array of numbers from 0 to 1,000,000, and is copied. Infinity, NaN and
        masked values are solid. An array of booleans is true where open. If it has only 0 and 1, or
        0 and 255, `values` must say what it is: `"weights"`, or a mask that is not 0 where it is
        `"open"` or has `"walls"`. It may also hold `"heights"`. Of a 3D array, one `band` is read.

        rasterio's `transform` and `crs`, or a `cell_size`, give the cells their shape and the grid
        its map units. An array of rioxarray brings its own.
        """
        numbers, meaning = as_cells(as_band(cost, band, "cost"), values)
        self._adopt(_native.Grid(np.ascontiguousarray(numbers), meaning), (0, 0))
        self._place = georeference(cost, transform, crs, cell_size)
        if self._place:
            self._place.shape_cells(self._native)

    def _adopt(self, native: _native.Grid, origin: Point) -> Self:
        self._native, self.shape, self.origin = native, native.shape(), origin
        return self

    @classmethod
    def _of(cls, native: _native.Grid, origin: Point) -> Self:
        return cls.__new__(cls)._adopt(native, origin)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_native": self._native.save()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _native=_native.Grid.restore(state["_native"]))

    def __copy__(self) -> Self:
        twin = self._of(self._native.copy(), self.origin)
        twin._place = self._place
        return twin

    def copy(self) -> Self:
        """A grid to edit apart from this one. It is cheap: they share what neither changes."""
        return copy.copy(self)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {self.shape[0]} rows and {self.shape[1]} columns>"

    @property
    def cost(self) -> NDArray[np.float32]:
        """Each cell's weight, or infinity if it is solid. Like the other arrays that a grid gives
        of itself, it is a read-only copy."""
        return self._read(Plane.COST)

    @property
    def weights(self) -> NDArray[np.float32]:
        """Each cell's weight, which a solid cell keeps for when it is opened."""
        return self._read(Plane.WEIGHT)

    @property
    def solid(self) -> NDArray[np.bool_]:
        """Which cells are solid."""
        return _read_only(self._read(Plane.SOLID) != 0)

    @property
    def heights(self) -> NDArray[np.float32]:
        """Each cell's height."""
        return self._read(Plane.HEIGHT)

    @property
    def layers(self) -> list[str]:
        """The names of the layers."""
        return self._native.layers()

    def layer(self, name: str) -> NDArray[np.bool_]:
        """Which cells are in a layer."""
        return _read_only(self._read(Plane.LAYER, name) != 0)

    @property
    def cost_maps(self) -> list[str]:
        """The names of the cost maps."""
        return self._native.cost_maps()

    def cost_map(self, name: str) -> NDArray[np.float32]:
        """Each cell's value in a cost map."""
        return self._read(Plane.COST_MAP, name)

    @property
    def links(self) -> list[tuple[Point, Point, float, bool, str]]:
        """The arguments of `link` for each link."""
        return self._native.links()

    def __setitem__(self, where: Where, cost: ArrayLike) -> None:
        """Gives cells a new cost, as `Grid(cost)` reads it."""
        self._write(Plane.COST, where, as_costs(cost))

    def block(self, where: Where) -> None:
        """Makes cells solid. They keep their weights."""
        self._write(Plane.SOLID, where, 1)

    def open(self, where: Where) -> None:
        """Makes cells open."""
        self._write(Plane.SOLID, where, 0)

    def weigh(self, where: Where, weight: ArrayLike) -> None:
        """Sets the weights of cells, solid or not."""
        self._write(Plane.WEIGHT, where, as_amounts(weight, "weight"))

    def mark(self, where: Where, layer: str) -> None:
        """Puts cells in a layer, which is created if it is new."""
        self._write(Plane.LAYER, where, 1, layer, create=True)

    def unmark(self, where: Where, layer: str) -> None:
        """Takes cells out of a layer."""
        self._write(Plane.LAYER, where, 0, layer)

    def paint(self, where: Where, cost_map: str, value: ArrayLike) -> None:
        """Sets cells of a cost map, which is created, all 0, if it is new. A search adds it to the
        weights if it `pays={cost_map: factor}`. A cell without a value becomes solid."""
        self._write_or_block(Plane.COST_MAP, where, as_gapped(value, "value"), cost_map)

    def level(self, where: Where, height: ArrayLike) -> None:
        """Sets heights, for the options `max_climb`, `max_drop`, `climb_cost` and `drop_cost`.
        NaN, infinity and a masked value make a cell solid."""
        self._write_or_block(Plane.HEIGHT, where, as_gapped(height, "height", -_native.MAX_WEIGHT))

    def link(
        self,
        start: ArrayLike,
        end: ArrayLike,
        cost: float,
        one_way: bool = False,
        kind: str = "link",
    ) -> None:
        """Joins two points, any distance apart, at a fixed cost. The option `skips` takes kinds."""
        ends = as_point(start, "start"), as_point(end, "end")
        self._native.link(*ends, float(as_numbers(cost, "cost")), one_way, kind)

    def unlink(self, start: ArrayLike, end: ArrayLike) -> None:
        """Removes every link between two points, either way round."""
        self._native.unlink(as_point(start, "start"), as_point(end, "end"))

    def _read(self, plane: Plane, name: str = "") -> NDArray[np.float32]:
        return _read_only(_native.read_plane(self._native, plane, name))

    def _write_or_block(
        self, plane: Plane, where: Where, values: NDArray[np.float32], name: str = ""
    ) -> None:
        # In a patch, NaN leaves a cell as it is.
        self._write(plane, where, values, name, create=True)
        if (gaps := np.isnan(values)).any():
            self._write(Plane.SOLID, where, np.where(gaps, 1, np.nan))

    def _write(
        self, plane: Plane, where: Where, values: Any, name: str = "", create: bool = False
    ) -> None:
        origin, patch = as_patch(where, values, self.shape)
        _native.write_plane(self._native, plane, name, create, origin, patch)


def _read_only(array: NDArray[Any]) -> NDArray[Any]:
    """So that `grid.cost[3, 4] = 9` fails, where it would otherwise do nothing."""
    array.flags.writeable = False
    return array
