"""How map files are read, by the command line's names."""

import os
import warnings
from collections.abc import Iterable, Mapping
from typing import Literal, TypeAlias, TypedDict

import numpy as np

from gridswarm import _native
from gridswarm._arguments import as_count, as_list

Path: TypeAlias = str | os.PathLike[str]
Values: TypeAlias = Literal["weights", "heights", "open", "walls"]
CellSize: TypeAlias = float | tuple[float, float]
"""One side, or the height and the width."""


class MapWarning(UserWarning):
    """A map was read, but perhaps not as it was meant."""


class MapOptions(TypedDict, total=False):
    legend: str | Mapping[str, float | str]
    """The meanings of symbols or colours: `"F=1.5,W=solid"`, or `{"F": 1.5, "W": "solid"}`."""
    solid_layer: str | Iterable[str]
    """The layers of a Tiled map that are solid."""
    solid_property: str | Iterable[str]
    """The properties that make a tile or an object of a Tiled map solid."""
    solid_tiles: int | Iterable[int]
    """The global ids of the tiles of a Tiled map that are solid."""
    solid_class: str | Iterable[str]
    """The classes of tiles, objects and layers of a Tiled map that are solid."""
    solid_shapes: bool
    """Whether the collision shapes of a Tiled map's tiles are solid."""
    values: Values | None
    """What the numbers of a raster or a grey image stand for. In a mask, those that are not 0 are
    `"open"` ground or `"walls"`."""
    band: int | None
    """The band of a raster, from 1."""
    cell_size: CellSize | None
    """The size of a cell, whatever the file says."""


def as_cell_size(size: CellSize | None) -> tuple[float, float] | None:
    """The width and the height, as the library has them."""
    if size is None:
        return None
    sides = np.asarray(size)
    if sides.dtype.kind not in "iuf" or sides.shape not in ((), (2,)):
        raise TypeError(f"cell_size must be one side, or a height and a width, not {size!r}")
    height, width = np.broadcast_to(sides, 2).tolist()
    return width, height


def reader(options: MapOptions) -> _native.MapReader:
    if unknown := options.keys() - MapOptions.__annotations__.keys():
        known = ", ".join(MapOptions.__annotations__)
        raise TypeError(f"`{min(unknown)}` is no option of this call; maps take {known}")
    legend, band = options.get("legend", ""), options.get("band")
    if isinstance(legend, Mapping):
        legend = ",".join(f"{symbol}={meaning}" for symbol, meaning in legend.items())
    tiles = (as_count(tile, "a tile's id", 1) for tile in as_list(options.get("solid_tiles", ())))
    names = ("solid_layer", "solid_property", "solid_class")
    return _native.MapReader(
        {name: as_list(options.get(name, ())) for name in names}
        | {
            "legend": legend,
            "solid_tiles": list(tiles),
            "solid_shapes": options.get("solid_shapes", False),
            "values": options.get("values"),
            "band": None if band is None else as_count(band, "band", 1, 2**16 - 1),
            "cell_size": as_cell_size(options.get("cell_size")),
        }
    )


def warn(messages: Iterable[str]) -> None:
    """Warns once of each, on the line that called the caller."""
    for message in dict.fromkeys(messages):
        warnings.warn(message, MapWarning, stacklevel=3)
