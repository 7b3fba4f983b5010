"""Callers' arrays of costs and heights, and the cells that an edit is for."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from gridswarm import _native
from gridswarm._arguments import (
    Point,
    Shape,
    as_array,
    as_count,
    as_mask,
    as_points,
    as_window,
    check_inside,
)

Where: TypeAlias = Any
"""A mask, N×2 points, or what NumPy takes between brackets: `np.s_[2:5, :]` or `(3, 4)`."""


def as_numbers(value: Any, name: str) -> NDArray[Any]:
    """An array of real numbers or booleans, in which a masked value is NaN, or false."""
    given = as_array(value)
    array = np.asarray(given)
    if array.dtype.kind not in "biuf":
        raise TypeError(f"{name} must be real numbers, not of type {array.dtype}")
    if np.ma.is_masked(given):
        return np.where(np.ma.getmaskarray(given), False if array.dtype == bool else np.nan, array)
    return array


def as_band(value: Any, band: int | None, name: str) -> NDArray[Any]:
    """Rows and columns, which may be one `band` of several, counted from 1 as GDAL does."""
    shape = np.shape(value)
    is_colour_image = len(shape) == 3 and shape[2] in (3, 4) and shape[0] >= shape[2]
    if len(shape) not in (2, 3) or is_colour_image:
        raise ValueError(f"{name} must have rows and columns, not the shape {shape}")
    if max(shape[-2:]) > _native.MAX_SIDE:
        raise ValueError(f"a side of {max(shape[-2:])} is past the limit of {_native.MAX_SIDE}")
    bands = shape[0] if len(shape) == 3 else 1
    if band is None and bands != 1:
        raise ValueError(f"{name} must have rows and columns, not the shape {shape}; give a `band`")
    index = 0 if band is None else as_count(band, "band", 1, bands) - 1
    return as_array(value if len(shape) == 2 else value[index])


def as_cells(array: NDArray[Any], meaning: str | None) -> tuple[NDArray[np.float32], str | None]:
    """The numbers that a grid is made from, with NaN for no data, and what they mean."""
    if array.dtype == bool:
        numbers = np.ma.filled(array.astype(np.float32), np.nan)
        return numbers, "open" if meaning in (None, "weights") else meaning
    if meaning in ("open", "walls"):
        numbers = as_numbers(array, "cost")
        return np.where(np.isfinite(numbers), numbers != 0, np.nan).astype(np.float32), meaning
    if meaning == "heights":
        return as_gapped(array, "height", -_native.MAX_WEIGHT), meaning
    return as_gapped(array, "cost"), meaning


def as_costs(value: Any) -> NDArray[np.float32]:
    """Weights, with infinity for each solid cell."""
    array = as_numbers(value, "cost")
    if array.dtype == bool:
        return np.where(array, np.float32(1), np.float32(np.inf))
    weights = as_gapped(array, "cost")
    found = weights[~np.isnan(weights)]
    for other in (1, 255):
        if found.any() and not found.all() and ((found == 0) | (found == other)).all():
            raise ValueError(
                f"every value is 0 or {other}, so they may be weights or a mask; "
                "give booleans that are true where open, or call `weigh`"
            )
    return np.where(np.isnan(weights), np.float32(np.inf), weights)


def as_gapped(value: Any, name: str, least: float = 0) -> NDArray[np.float32]:
    """Values within the library's limit, and NaN where there is none: for infinity too."""
    array = as_numbers(value, name)
    has_value = np.isfinite(array)
    _refuse(array, has_value & ~_within(array, least), name, least)
    return np.where(has_value, array.astype(np.float32, copy=False), np.float32(np.nan))


def as_amounts(value: Any, name: str, least: float = 0) -> NDArray[np.float32]:
    """Finite values within the library's limit."""
    array = as_numbers(value, name)
    _refuse(array, ~_within(array, least), name, least)
    return array.astype(np.float32, copy=False)


def _within(array: NDArray[Any], least: float) -> NDArray[np.bool_]:
    # As arrays, the bounds are never narrowed to a type that cannot hold them.
    bounds = np.array([least, _native.MAX_WEIGHT], np.float32)
    return np.reshape((array >= bounds[:1]) & (array <= bounds[1:]), array.shape)


def _refuse(array: NDArray[Any], wrong: NDArray[np.bool_], name: str, least: float) -> None:
    if wrong.any():
        index = np.unravel_index(wrong.argmax(), array.shape)
        place = f" at {tuple(map(int, index))}" if index else ""
        limits = f"from {least:,.0f} to {_native.MAX_WEIGHT:,.0f}"
        raise ValueError(f"{name} must be {limits}, but is {array[index]}{place}")


def as_patch(where: Where, values: Any, shape: Shape) -> tuple[Point, NDArray[np.float32]]:
    """The smallest rectangle round the cells that `where` selects, by its first cell and an array
    that has `values` for those cells and NaN for the rest."""
    where = np.s_[:, :] if where is Ellipsis else where
    if isinstance(where, tuple) and [_is_plain_slice(index) for index in where] == [True, True]:
        row, column, *size = as_window(where, shape, "the selection")
        patch = np.empty(size, np.float32)
        patch[...] = values
        return (row, column), patch

    rows, columns = _selected(where, shape)
    if rows.size == 0:
        return (0, 0), np.empty((0, 0), np.float32)
    row, column = int(rows.min()), int(columns.min())
    patch = np.full((rows.max() + 1 - row, columns.max() + 1 - column), np.nan, np.float32)
    patch[rows - row, columns - column] = values
    return (row, column), patch


def _is_plain_slice(index: Any) -> bool:
    return isinstance(index, slice) and index.step is None


def _selected(where: Where, shape: Shape) -> tuple[NDArray[Any], NDArray[Any]]:
    if where is None:
        raise TypeError("None selects no cells; `...` selects them all")
    if isinstance(where, tuple | slice | int | np.integer):
        try:
            rows, columns = np.broadcast_arrays(*np.indices(shape, sparse=True))
            return np.asarray(rows[where]), np.asarray(columns[where])
        except (IndexError, OverflowError) as error:
            raise ValueError(f"the selection is no index into shape {shape}: {error}") from None
    if (array := as_array(where)).dtype == bool:
        rows, columns = np.nonzero(as_mask(array, shape, "the selection"))
        return rows, columns
    # NumPy would read the points as a list of whole rows, which nobody means.
    points = as_points(where, "the selection")
    check_inside(points, shape, "the selection")
    return points[:, 0], points[:, 1]
