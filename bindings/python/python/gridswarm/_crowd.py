"""A crowd of units: what each is, and where they went."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridswarm import _native
from gridswarm._arguments import Shape, as_count, as_threads
from gridswarm._options import Use, as_json_keys, to_json
from gridswarm._values import as_amounts, as_numbers

_STATES = np.array(
    ["idle", "waiting", "moving", "arrived", "failed", "engaged", "removed", "absent"]
)

Script: TypeAlias = str | os.PathLike[str] | Iterable[str | Mapping[str, Any]]


@dataclass(frozen=True, eq=False, repr=False)
class Simulation:
    """The frames of a crowd's run. The first is the start, and the last the end."""

    steps: NDArray[np.int64]
    """The step of each frame. A second is 20 steps."""
    positions: NDArray[np.float64]
    """Frames × units × 2: the row and column of each disc's centre, or NaN until it is added."""
    radius: NDArray[np.float64]
    """Of each unit."""
    _states: NDArray[np.uint8]
    headings: NDArray[np.float64] | None = None
    """Frames × units: degrees from along a row towards down a column."""
    digest: str | None = None
    """Of the last frame, as `gridswarm simulate --summary` gives it."""
    snapshot: bytes | None = None
    """The last frame, to `resume` from. A pickle of release 0.1.1 lacks these three."""

    @property
    def states(self) -> NDArray[np.str_]:
        """Frames × units: `idle`, `waiting`, `moving`, `engaged`, `arrived`, `failed`, `removed`,
        or `absent` before a unit is added.
        """
        return _STATES[self._states]

    def __repr__(self) -> str:
        arrived = (_STATES[self._states[-1]] == "arrived").sum()
        return f"<Simulation of {self.steps[-1]} steps: {arrived} of {len(self.radius)} arrived>"


class Traits(NamedTuple):
    radius: Any = 0.4
    speed: Any = 4.0
    squad: Any = None
    team: Any = 0
    hold: Any = False


class Clock(NamedTuple):
    steps: int
    every: int


def as_script(
    given: Any, goals: ArrayLike | None, traits: Traits, options: dict[str, Any], shape: Shape
) -> Script:
    if goals is not None:
        return _muster(given, goals, traits, options, shape)
    if options or not all(map(np.array_equal, traits, Traits())):
        raise TypeError("a script says what its units are like, so it takes no such keywords")
    if isinstance(given, str | os.PathLike):
        return given
    lines = list(given)
    if not all(isinstance(line, str | Mapping) for line in lines):
        raise TypeError("positions need goals; without them, give a script's path or its lines")
    return lines


def _muster(
    positions: ArrayLike, goals: ArrayLike, traits: Traits, options: dict[str, Any], shape: Shape
) -> list[dict[str, Any]]:
    """The script that adds the units, and sends those that have a goal."""
    places = as_numbers(positions, "positions").astype(float)
    if places.shape[1:] != (2,):
        raise ValueError(f"positions must be an N×2 array, not of shape {places.shape}")
    aims = _spread(as_numbers(goals, "goals").astype(float), places.shape, "goals")
    has_goal = ~np.isnan(aims).all(axis=1)
    _check_on_map(places, shape, "positions")
    _check_on_map(aims[has_goal], shape, "goals")
    as_amounts(traits.radius, "radius")
    as_amounts(traits.speed, "speed")
    columns = [
        _spread(value, (len(places),), name).tolist() for name, value in traits._asdict().items()
    ]

    mover = as_json_keys(options, Use.MOVER, shape)
    lines: list[dict[str, Any]] = []
    orders: dict[Any, dict[str, Any]] = {}
    names: dict[Any, int] = {}
    for index, (radius, speed, squad, team, hold) in enumerate(zip(*columns, strict=True)):
        goal = (aims[index, ::-1] + 0.5).tolist() if has_goal[index] else None
        if goal and speed == 0:
            raise ValueError(f"unit {index} has a goal, and so needs a speed above 0")
        # A data frame has NaN for no label.
        key = ("squad", squad) if squad is not None and squad == squad else index
        order = orders.setdefault(key, {"send": [], "to": goal})
        if goal != order["to"]:
            raise ValueError(f"unit {index} has another goal than the rest of squad {squad!r}")
        order["send"].append(index)
        if not (isinstance(team, int | float) and 0 <= team < 2**31 and team == int(team)):
            # Any other label gets a number that none of those has.
            team = names.setdefault(team, 2**32 - 1 - len(names))
        unit = {"radius": radius, "speed": speed, "team": int(team), "hold": bool(hold)}
        lines.append({"add": (places[index, ::-1] + 0.5).tolist()} | unit | mover)
    return lines + [order for order in orders.values() if order["to"]]


def _spread(value: Any, shape: tuple[int, ...], name: str) -> NDArray[Any]:
    try:
        return np.broadcast_to(value, shape)
    except ValueError:
        given = f"not of shape {np.shape(value)}"
        raise ValueError(
            f"{name} must be one for all {shape[0]} units or one each, {given}"
        ) from None


def _check_on_map(places: NDArray[np.float64], shape: Shape, name: str) -> None:
    inside = ((places >= -0.5) & (places < np.subtract(shape, 0.5))).all(axis=1)
    if not inside.all():
        place = tuple(places[~inside][0].tolist())
        raise ValueError(f"{name} has {place}, outside a grid of shape {shape}")


def run(start: _native.Grid | bytes, script: Script, clock: Clock, threads: int) -> Simulation:
    if isinstance(script, str | os.PathLike):
        text = Path(script).read_bytes()
    else:
        lines = (line if isinstance(line, str) else to_json(line) for line in script)
        text = "\n".join(line.rstrip() for line in lines).encode()
    steps, values, radius, digest, snapshot = _native.simulate(start, text, clock, threads)
    frames = values.reshape(len(steps), len(radius), 4)
    positions, headings, states = frames[..., :2], frames[..., 2], frames[..., 3].astype(np.uint8)
    return Simulation(
        np.array(steps), positions, np.array(radius), states, headings, f"{digest:016x}", snapshot
    )


def resume(
    snapshot: bytes,
    script: Script = (),
    *,
    steps: int = 72_000,
    every: int = 1,
    threads: int | None = None,
) -> Simulation:
    """Goes on from the `snapshot` of a simulation, which any front end may have saved.

    The script and the other arguments are those of `Grid.simulate`.
    """
    clock = Clock(as_count(steps, "steps"), as_count(every, "every", 1))
    return run(snapshot, script, clock, as_threads(threads))
