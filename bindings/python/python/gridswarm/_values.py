"""Callers' arrays of costs and heights, and the cells that an edit is for."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from gridswarm import _native
from gridswarm._arguments import Point, Shape, as_points, as_window, check_inside, check_mask

Where: TypeAlias = Any
"""A mask, N×2 points, or what NumPy takes between brackets: `np.s_[2:5, :]` or `(3, 4)`."""


def as_numbers(value: Any, name: str) -> NDArray[Any]:
    """An array of real numbers or booleans, in which a masked value is NaN, or false."""
    array = np.asarray(value)
    if array.dtype.kind not in "biuf":
        raise TypeError(f"{name} must be real numbers, not of type {array.dtype}")
    if np.ma.is_masked(value):
        return np.where(np.ma.getmaskarray(value), False if array.dtype == bool else np.nan, array)
    return array


def as_costs(value: Any) -> NDArray[np.float32]:
    """Weights, with infinity for each solid cell."""
    array = as_numbers(value, "cost")
    if array.dtype == bool:
        return np.where(array, np.float32(1), np.float32(np.inf))
    is_open = np.isfinite(array)
    _refuse(array, is_open & ~_within(array, 0), "cost", 0)
    return np.where(is_open, array.astype(np.float32, copy=False), np.float32(np.inf))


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
    if (array := np.asarray(where)).dtype == bool:
        check_mask(array, shape, "the selection")
        rows, columns = np.nonzero(array)
        return rows, columns
    # NumPy would read the points as a list of whole rows, which nobody means.
    points = as_points(where, "the selection")
    check_inside(points, shape, "the selection")
    return points[:, 0], points[:, 1]
