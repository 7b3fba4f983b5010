"""Keyword options. Their names, values and help are the library's, as the command line's are."""

import enum
import functools
import json
import reprlib
from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

import numpy as np

from gridswarm import _native
from gridswarm._arguments import Shape, as_points, as_window


class Key(NamedTuple):
    name: str
    alias: str | None
    scope: str
    placeholder: str
    help: str


_KEYS = [Key(*key) for key in _native.option_keys()]
_BY_NAME = {name: key for key in _KEYS for name in (key.name, key.alias)}

OPTIONS: Mapping[str, str] = MappingProxyType(
    {key.name: key.help.replace("width and height", "height and width") for key in _KEYS}
)
"""What each keyword option means."""


class Use(enum.Enum):
    """The scopes of options, and the single options, that a kind of call obeys."""

    MOVER = ("mover",)
    SEARCH = ("mover", "request", "goal")
    FIELD = ("mover", "goal", "max_cost", "pays")
    TERRITORY = ("mover", "max_cost", "pays")
    INDEX = ("mover", "index")

    # The enum's own hash is written in Python, and would take a tenth of a quick call.
    __hash__ = object.__hash__

    def takes(self, key: Key) -> bool:
        return key.scope in self.value or key.name in self.value


CELL_WIDTH = "_cell_width"
"""Among options, the width of a cell in the units that their costs and distances are in."""

_DEFAULTS = _native.Options([])


def parse(options: dict[str, Any], use: Use, shape: Shape) -> _native.Options:
    if not options:
        return _DEFAULTS
    try:
        return _parse_once(use, shape, **options)
    except TypeError:
        # A value cannot be hashed, or else the error comes again.
        pass
    return _parse(use, shape, **options)


def of_mover(options: dict[str, Any]) -> dict[str, Any]:
    """Those of `options` that describe the kind of unit."""
    known = ((name, _BY_NAME.get(name)) for name in options)
    return {name: options[name] for name, key in known if key and Use.MOVER.takes(key)}


def as_json_keys(options: dict[str, Any], use: Use, shape: Shape) -> dict[str, Any]:
    """The options as a line of a script has them. JSON has no infinity, which is no limit."""
    parse(options, use, shape)
    values = _as_json(use, shape, options)
    return {name: json.loads(value) for name, value in values if value != "Infinity"}


def to_json(value: Any) -> str:
    return json.dumps(value, default=_plain)


def _parse(use: Use, shape: Shape, /, **options: Any) -> _native.Options:
    width = options.pop(CELL_WIDTH, None)
    parsed = _native.Options(_as_json(use, shape, options))
    return parsed if width is None else parsed.in_cell_widths(width)


def _as_json(use: Use, shape: Shape, options: dict[str, Any]) -> list[tuple[str, str]]:
    values = []
    for name, value in options.items():
        key = _BY_NAME.get(name)
        if key is None or not use.takes(key):
            known = ", ".join(key.name for key in _KEYS if use.takes(key))
            raise TypeError(f"`{name}` is no option of this call; its options are {known}")
        values.append((name, to_json(_columns_first(key, value, shape))))
    return values


_parse_once = functools.lru_cache(maxsize=256, typed=True)(_parse)


def _columns_first(key: Key, value: Any, shape: Shape) -> Any:
    """The library has x before y, where an array has the row first."""
    if value is None:
        return value
    match key.placeholder:
        case "W,H" if np.ndim(value) == 1:
            return list(value)[::-1]
        case "X,Y,W,H":
            row, column, rows, columns = as_window(value, shape, key.name)
            return [column, row, columns, rows]
        case "X,Y":
            return as_points(value, key.name)[:, ::-1]
    return value


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, set | frozenset):
        return sorted(value)
    if isinstance(value, Mapping):
        return dict(value)
    raise TypeError(f"an option cannot be {reprlib.repr(value)}")
