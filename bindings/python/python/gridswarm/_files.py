"""Maps, rasters and scenarios in files."""

from dataclasses import dataclass
from typing import Unpack

import numpy as np
from numpy.typing import NDArray

from gridswarm._grid import Grid
from gridswarm._map_options import MapOptions, Path, reader, warn


def load(path: Path, **map_options: Unpack[MapOptions]) -> Grid:
    """The map in a Moving AI, GeoTIFF, NumPy, ASCII grid, CSV, image, ROS or Tiled file.

    The options are the command line's: `legend`, `values`, `band`, `cell_size` and those that begin
    with `solid_`. The file's column and row are the point (row, column).
    """
    maps = reader(map_options)
    grid = Grid._of(*maps.load(path))
    grid._place = maps.load_georeference(path)
    warn(maps.warnings())
    return grid


def load_raster(path: Path, band: int | None = None) -> NDArray[np.float32]:
    """The numbers of a raster or a grey image, such as heights, with any scale and offset applied.
    No-data and masked cells are NaN."""
    return reader({"band": band}).load_raster(path)


@dataclass(frozen=True, eq=False)
class Scenario:
    """A benchmark's map and its queries."""

    grid: Grid
    starts: NDArray[np.int64]
    goals: NDArray[np.int64]
    lengths: NDArray[np.float64]
    """As they are published, and so rounded. Infinite where there is no path."""
    buckets: NDArray[np.int64]


def load_scenario(
    path: Path, map: Path | None = None, **map_options: Unpack[MapOptions]
) -> Scenario:
    """A Moving AI `.scen` file, with the map that it names, or else `map`."""
    maps = reader(map_options)
    native, origin, starts, goals, lengths, buckets = maps.load_scenario(path, map)
    warn(maps.warnings())
    grid = Grid._of(native, origin)
    return Scenario(
        grid, starts - origin, goals - origin, np.array(lengths), np.array(buckets, np.int64)
    )
