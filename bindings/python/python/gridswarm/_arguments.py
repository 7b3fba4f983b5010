"""Callers' points, goals and numbers, checked and put in the forms that the native module takes."""

import numbers
import reprlib
from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Point: TypeAlias = tuple[int, int]
Shape: TypeAlias = tuple[int, int]
Window: TypeAlias = tuple[int, int, int, int]
"""The first row and column, then how many there are of each."""
GoalLike: TypeAlias = ArrayLike | str | tuple[slice | int, slice | int]
"""A point, N×2 points, a mask, two slices or a layer's name."""
Target: TypeAlias = Point | Window | str | NDArray[np.int32]

_LEAST, _MOST = -(2**31), 2**31 - 1
_INTEGERS = frozenset({int, np.int32, np.int64})
_MAX_THREADS = 1024


def as_array(value: Any) -> NDArray[Any]:
    """An array that keeps its mask, which `np.asarray` would drop from Dask's or xarray's."""
    if hasattr(value, "attrs") and hasattr(value, "variable"):
        return _decoded(as_array(value.data), value.attrs)
    if hasattr(value, "dask"):
        value = value.compute()
    if isinstance(value, list | tuple) and any(map(np.ma.isMaskedArray, value)):
        value = np.ma.array(value)
    return value if np.ma.isMaskedArray(value) else np.asarray(value)


def _decoded(array: NDArray[Any], attributes: Mapping[str, Any]) -> NDArray[Any]:
    """xarray keeps these among the attributes until it has applied them."""
    for name in attributes.keys() & {"_FillValue", "missing_value", "nodata"}:
        if attributes[name] is not None:
            array = np.ma.masked_where(np.isin(array, attributes[name]), array)
    scale, offset = attributes.get("scale_factor", 1), attributes.get("add_offset", 0)
    return array if (scale, offset) == (1, 0) else array.astype(np.float64) * scale + offset


def as_point(value: Any, name: str) -> Point:
    """One (row, column)."""
    # The usual forms are spared NumPy, which would take longer than a short search.
    pair = value.tolist() if type(value) is np.ndarray and value.shape == (2,) else value
    if (type(pair) is tuple or type(pair) is list) and len(pair) == 2:
        row, column = pair
        if type(row) in _INTEGERS and type(column) in _INTEGERS:
            row, column = int(row), int(column)
            if _LEAST <= row <= _MOST and _LEAST <= column <= _MOST:
                return row, column
    array = _whole_numbers(value, name)
    if array.shape != (2,):
        raise ValueError(f"{name} must be one (row, column), not an array of shape {array.shape}")
    return int(array[0]), int(array[1])


def as_points(value: Any, name: str) -> NDArray[np.int32]:
    """An N×2 array, of which one point gives one row."""
    array = _whole_numbers(value, name)
    if array.shape not in ((0,), (2,)) and array.shape[1:] != (2,):
        raise ValueError(f"{name} must be an N×2 array of points, not of shape {array.shape}")
    return array.reshape(-1, 2)


def as_pairs(starts: Any, goals: Any) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """As many starts as goals. A single one of either goes with all of the other."""
    starts, goals = as_points(starts, "starts"), as_points(goals, "goals")
    if len(starts) != len(goals) and 1 not in (len(starts), len(goals)):
        raise ValueError(f"there are {len(starts)} starts but {len(goals)} goals")
    starts, goals = np.broadcast_arrays(starts, goals)
    return np.ascontiguousarray(starts), np.ascontiguousarray(goals)


def as_labels(array: NDArray[Any], name: str) -> NDArray[np.int32]:
    """Whole numbers, with 0 for each that is masked, NaN or not above 0."""
    values = np.ma.filled(array, 0)
    return _whole_numbers(np.where(values > 0, values, 0), name)


def _whole_numbers(value: Any, name: str) -> NDArray[np.int32]:
    if np.ma.is_masked(array := as_array(value)):
        raise ValueError(f"{name} has masked values")
    array = np.asarray(array)
    if array.dtype.kind not in "iuf" or _holds_bool(value):
        raise TypeError(f"{name} must be whole numbers of 32 bits, not {reprlib.repr(value)}")
    with np.errstate(invalid="ignore"):
        whole = np.require(array, np.int32, ["C", "A", "E"])
    if (wrong := whole != array).any():
        raise ValueError(f"{name} must be whole numbers of 32 bits, not {array[wrong].flat[0]}")
    return whole


def _holds_bool(value: Any) -> bool:
    """NumPy would take the pair (True, 2) for numbers."""
    return isinstance(value, tuple | list) and any(isinstance(item, bool) for item in value[:2])


def as_target(goal: Any, shape: Shape, name: str) -> Target:
    """What a goal aims at."""
    if type(goal) is tuple and len(goal) == 2:
        row, column = goal
        if type(row) in _INTEGERS and type(column) in _INTEGERS:
            return as_point(goal, name)
        if isinstance(row, slice) or isinstance(column, slice):
            return as_window(goal, shape, name)
    if isinstance(goal, str):
        return goal
    array = as_array(goal)
    if array.shape == (2,):
        return as_point(goal, name)
    if array.dtype == bool:
        return as_points(np.argwhere(as_mask(array, shape, name)), name)
    return as_points(goal, name)


def as_window(slices: Any, shape: Shape, name: str) -> Window:
    """The rectangle that two slices select. One may be an index."""
    if not (isinstance(slices, tuple) and len(slices) == 2):
        raise TypeError(f"{name} must be two slices, such as np.s_[2:5, 0:8]")
    spans = []
    for index, side in zip(slices, shape, strict=True):
        try:
            span = range(side)[index]
        except IndexError:
            raise ValueError(f"{name} has the index {index}, outside a side of {side}") from None
        spans.append(span if isinstance(span, range) else range(span, span + 1))
    rows, columns = spans
    if rows.step != 1 or columns.step != 1:
        raise ValueError(f"the slices of {name} must have no step")
    return rows.start, columns.start, len(rows), len(columns)


def as_mask(array: NDArray[Any], shape: Shape, name: str) -> NDArray[np.bool_]:
    """Booleans of the grid's shape, of which a masked one is false."""
    mask = array[0] if array.shape == (1, *shape) else array
    if mask.shape != shape:
        raise ValueError(f"{name} is a mask of shape {mask.shape}, but the grid's is {shape}")
    return np.asarray(np.ma.filled(mask, False))


def check_inside(points: NDArray[np.int32], shape: Shape, name: str) -> None:
    if (outside := ((points < 0) | (points >= shape)).any(axis=1)).any():
        point = tuple(points[outside][0].tolist())
        raise ValueError(f"{name} has the point {point}, outside a grid of shape {shape}")


def as_count(value: Any, name: str, least: int = 0, most: int = _MOST) -> int:
    if isinstance(value, bool) or not isinstance(value, numbers.Integral):
        raise TypeError(f"{name} must be an integer, not {reprlib.repr(value)}")
    if not least <= int(value) <= most:
        raise ValueError(f"{name} must be from {least} to {most}, not {value}")
    return int(value)


def as_threads(threads: int | None) -> int:
    """To the native module, 0 means one a core."""
    return 0 if threads is None else as_count(threads, "threads", 1, _MAX_THREADS)


def as_list(value: Any) -> list[Any]:
    """The items of a collection, or else the value alone."""
    is_collection = np.iterable(value) and not isinstance(value, str | bytes)
    return list(value) if is_collection else [value]
