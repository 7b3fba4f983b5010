"""Maps, rasters and scenarios in files."""

from dataclasses import dataclass
from typing import Unpack

import numpy as np
from numpy.typing import NDArray

from gridswarm._grid import Grid
from gridswarm._map_options import MapOptions, Path, reader, warn


def load(path: Path, **map_options: Unpack[MapOptions]) -> Grid:
    """The map in a Moving AI, PNG, PGM, NumPy, TIFF, ROS or Tiled file.

    The options are `legend`, `solid_layer`, `solid_property`, `solid_tiles` and `values`, as on the
    command line. The file's x and y are the point (y, x).
    """
    maps = reader(map_options)
    grid = Grid._of(*maps.load(path))
    warn(maps.warnings())
    return grid


def load_raster(path: Path) -> NDArray[np.float32]:
    """The numbers in a `.npy`, TIFF, grey PNG or PGM file, such as heights. No-data is NaN."""
    return reader({}).load_raster(path)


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
