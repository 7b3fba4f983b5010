"""A crowd of units: what each is, and where they went."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridswarm import _native
from gridswarm._arguments import Shape
from gridswarm._options import Use, parse
from gridswarm._values import as_amounts, as_numbers

_STATES = np.array(["idle", "waiting", "moving", "arrived", "failed"])


@dataclass(frozen=True, eq=False, repr=False)
class Simulation:
    """The frames of a crowd's run. The first is the start, and the last the end."""

    steps: NDArray[np.int64]
    """The step of each frame. A second is 20 steps."""
    positions: NDArray[np.float64]
    """Frames × units × 2: the row and column of each disc's centre."""
    radius: NDArray[np.float64]
    """Of each unit."""
    _states: NDArray[np.uint8]

    @property
    def states(self) -> NDArray[np.str_]:
        """Frames × units: `idle`, `waiting`, `moving`, `arrived` or `failed`."""
        return _STATES[self._states]

    def __repr__(self) -> str:
        arrived = (_STATES[self._states[-1]] == "arrived").sum()
        return f"<Simulation of {self.steps[-1]} steps: {arrived} of {len(self.radius)} arrived>"


class Traits(NamedTuple):
    radius: ArrayLike
    speed: ArrayLike
    squad: ArrayLike | None
    team: ArrayLike
    hold: ArrayLike


class Unit(NamedTuple):
    position: tuple[float, ...]
    goal: tuple[float, ...] | None
    radius: float
    speed: float
    squad: int | None
    team: int
    hold: bool
    options: _native.Options


class Clock(NamedTuple):
    steps: int
    every: int
    seconds_a_step: float = 0.05
    quiet_steps: int = 40
    """A run ends after this many steps in which no unit moved or had an order."""


def muster(
    positions: ArrayLike, goals: ArrayLike, traits: Traits, options: dict[str, Any], shape: Shape
) -> list[Unit]:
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

    units: list[Unit] = []
    squads: dict[Any, tuple[int, Any]] = {}
    teams: dict[Any, int] = {}
    for index, (radius, speed, squad, team, hold) in enumerate(zip(*columns, strict=True)):
        goal = tuple(aims[index].tolist()) if has_goal[index] else None
        if goal and speed == 0:
            raise ValueError(f"unit {index} has a goal, and so needs a speed above 0")
        number = None
        # A data frame has NaN for no label.
        if squad is not None and squad == squad:
            number, squads_goal = squads.setdefault(squad, (len(squads), goal))
            if goal != squads_goal:
                raise ValueError(f"unit {index} has another goal than the rest of squad {squad!r}")
        mover = parse({"size": max(math.ceil(2 * radius), 1)} | options, Use.MOVER, shape)
        position, team = tuple(places[index].tolist()), teams.setdefault(team, len(teams))
        units.append(Unit(position, goal, radius, speed, number, team, bool(hold), mover))
    return units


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


def run(grid: _native.Grid, units: list[Unit], clock: Clock, threads: int) -> Simulation:
    steps, positions, states = _native.simulate(grid, units, clock, threads)
    radius = np.array([unit.radius for unit in units], float)
    return Simulation(np.array(steps), positions.reshape(len(steps), len(units), 2), radius, states)
