"""Where a grid lies on a map, and files that lie there too."""

import json
import os
from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridswarm import _native
from gridswarm._arguments import Shape, as_array, as_points
from gridswarm._map_options import CellSize, Path, as_cell_size
from gridswarm._routes import Route
from gridswarm._values import as_numbers

Transform: TypeAlias = Any
"""An `affine.Affine`, as rasterio has it."""

_BY_CELLS = (-0.5, 1, 0, -0.5, 0, 1)


def georeference(
    array: Any, transform: Transform, crs: Any, cell_size: CellSize | None
) -> _native.Georeference | None:
    """The place that is stated, or else the one that rioxarray knows for `array`."""
    if transform is None and "spatial_ref" in getattr(array, "coords", ()):
        if not hasattr(array, "rio"):
            raise ValueError("import rioxarray, which knows where this array lies")
        transform, crs = array.rio.transform(recalc=True), crs or array.rio.crs
    if transform is not None and not hasattr(transform, "to_gdal"):
        raise TypeError("transform must be an affine.Affine, such as a rasterio dataset's")
    if crs is not None and (transform is None or not hasattr(crs, "to_wkt")):
        raise TypeError("crs must be a CRS of rasterio or pyproj, and goes with a transform")
    numbers = None if transform is None else transform.to_gdal()
    return _native.Georeference.of(numbers, crs.to_wkt() if crs else "", as_cell_size(cell_size))


class Placed:
    """The part of a grid that knows where it lies."""

    shape: Shape
    # A grid from a pickle of 0.1.1 has none of its own.
    _place: _native.Georeference | None = None

    @property
    def geotransform(self) -> tuple[float, ...] | None:
        """The six numbers that place the grid, as `Affine.from_gdal` takes them."""
        return self._place and tuple(self._place.transform())

    @property
    def crs(self) -> str | None:
        """The coordinate system, as `EPSG:32633` or in well-known text, if it has such a name."""
        return self._place and self._place.crs()

    @property
    def cell_size(self) -> tuple[float, float] | None:
        """A cell's height and width in map units, or in metres if those are degrees."""
        return self._place and self._place.cell_size(self.shape)[::-1]

    def xy(self, points: ArrayLike) -> NDArray[np.float64]:
        """The map's x and y at the centre of one (row, column), or of N×2."""
        return self._placed().xy(as_points(points, "points")).reshape(_pairs(np.shape(points)))

    def index(self, xy: ArrayLike) -> NDArray[np.int64]:
        """The (row, column) that holds one x and y of the map, or N×2. It may be outside."""
        array = np.ascontiguousarray(as_numbers(xy, "a point"), np.float64)
        if array.shape not in ((0,), (2,)) and array.shape[1:] != (2,):
            raise ValueError(f"points must be one x and y, or N×2, not of shape {array.shape}")
        return self._placed().index(array.reshape(-1, 2)).reshape(_pairs(array.shape))

    def save_raster(self, path: Path, array: ArrayLike) -> None:
        """Writes an array of the grid's shape as a GeoTIFF that lies where the grid does.

        Infinity, NaN and masked values are no-data. So is -1 among signed integers, which is the
        label of no region or source. Booleans are 1 and 0.
        """
        if (values := as_array(array)).shape != self.shape:
            raise ValueError(f"an array of shape {values.shape} is not of the grid's, {self.shape}")
        values = as_numbers(values, "array")
        kind: Any = {"b": np.uint32, "u": np.uint32, "i": np.int32}.get(values.dtype.kind)
        if kind is None or (values.astype(kind) != values).any():
            kind = np.float32 if values.dtype in (np.float16, np.float32) else np.float64
        _replace(path, _native.encode_geotiff(np.ascontiguousarray(values, kind), self._place))

    def save_routes(self, path: Path, routes: Route | Iterable[Route]) -> None:
        """Writes routes as GeoJSON lines, each with its `status` and `cost`. If the grid has no
        place, x and y are the column and the row."""
        features = []
        for route in [routes] if isinstance(routes, Route) else routes:
            cost = route.cost if np.isfinite(route.cost) else None
            properties = json.dumps({"status": route.status, "cost": cost})
            features.append((as_points(route.waypoints, "waypoints"), properties))
        place = self._place or _native.Georeference.of(_BY_CELLS, "", None)
        assert place
        _replace(path, place.geojson(features))

    def _placed(self) -> _native.Georeference:
        if self._place is None:
            raise ValueError("the grid has no map units; give it a `transform` or a `cell_size`")
        return self._place


def _pairs(shape: tuple[int, ...]) -> tuple[int, ...]:
    return (2,) if shape == (2,) else (-1, 2)


def _replace(path: Path, content: bytes) -> None:
    """A write that fails leaves the old file whole."""
    target = os.path.realpath(path)
    draft = f"{target}.{os.urandom(6).hex()}.part"
    try:
        with open(draft, "xb") as file:
            file.write(content)
        os.replace(draft, target)
    finally:
        if os.path.exists(draft):
            os.remove(draft)
