"""How map files are read, by the command line's names."""

import os
import warnings
from collections.abc import Iterable, Mapping
from typing import Literal, TypeAlias, TypedDict

from gridswarm import _native
from gridswarm._arguments import as_count, as_list

Path: TypeAlias = str | os.PathLike[str]


class MapWarning(UserWarning):
    """A map was read, but perhaps not as it was meant."""


class MapOptions(TypedDict, total=False):
    legend: str | Mapping[str, float | str]
    """The meanings of symbols or colours: `"F=1.5,W=solid"`, or `{"F": 1.5, "W": "solid"}`."""
    solid_layer: str | Iterable[str]
    """The layers of a Tiled map that are solid."""
    solid_property: str | Iterable[str]
    """The properties that make a tile of a Tiled map solid."""
    solid_tiles: int | Iterable[int]
    """The global ids of the tiles of a Tiled map that are solid."""
    values: Literal["weights", "heights"] | None
    """What the numbers of a raster or a grey image stand for."""


def reader(options: MapOptions) -> _native.MapReader:
    if unknown := options.keys() - MapOptions.__annotations__.keys():
        known = ", ".join(MapOptions.__annotations__)
        raise TypeError(f"`{min(unknown)}` is no option of this call; maps take {known}")
    legend, values = options.get("legend", ""), options.get("values")
    if isinstance(legend, Mapping):
        legend = ",".join(f"{symbol}={meaning}" for symbol, meaning in legend.items())
    tiles = (as_count(tile, "a tile's id", 1) for tile in as_list(options.get("solid_tiles", ())))
    return _native.MapReader(
        legend,
        as_list(options.get("solid_layer", ())),
        as_list(options.get("solid_property", ())),
        list(tiles),
        values,
    )


def warn(messages: Iterable[str]) -> None:
    """Warns once of each, on the line that called the caller."""
    for message in dict.fromkeys(messages):
        warnings.warn(message, MapWarning, stacklevel=3)
