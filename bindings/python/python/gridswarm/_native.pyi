from collections.abc import Sequence
from os import PathLike
from typing import ClassVar, Self, TypeAlias, final

import numpy as np
from numpy.typing import NDArray

from gridswarm._arguments import Point, Shape, Target
from gridswarm._crowd import Clock

_Path: TypeAlias = str | PathLike[str]
_Points: TypeAlias = NDArray[np.int32]
_Indices: TypeAlias = NDArray[np.int64]

__all__ = [
    "MAX_SIDE",
    "MAX_WEIGHT",
    "STATUSES",
    "VERSION",
    "Analysis",
    "Field",
    "Grid",
    "MapReader",
    "Options",
    "Plane",
    "bases",
    "choke_points",
    "clearance",
    "encode_png",
    "option_keys",
    "read_plane",
    "regions",
    "simulate",
    "solve",
    "spread_trips",
    "traffic",
    "write_plane",
]

MAX_SIDE: int
MAX_WEIGHT: float
STATUSES: list[str]
VERSION: str

@final
class Options:
    def __new__(cls, values: Sequence[tuple[str, str]]) -> Self: ...

def option_keys() -> list[tuple[str, str | None, str, str, str]]: ...

@final
class Grid:
    def __new__(cls, cost: NDArray[np.float32]) -> Self: ...
    @staticmethod
    def restore(saved: bytes) -> Grid: ...
    def save(self) -> bytes: ...
    def copy(self) -> Grid: ...
    def shape(self) -> Shape: ...
    def layers(self) -> list[str]: ...
    def cost_maps(self) -> list[str]: ...
    def links(self) -> list[tuple[Point, Point, float, bool, str]]: ...
    def link(self, start: Point, end: Point, cost: float, one_way: bool, kind: str) -> None: ...
    def unlink(self, start: Point, end: Point) -> None: ...
    def path(
        self, start: Point, goal: Target, options: Options
    ) -> tuple[str, float, int, _Indices, list[int], Point | None]: ...
    def prepare(self, options: Options, threads: int) -> None: ...
    def mend_index(self, work: int) -> bool: ...
    def is_prepared(self, options: Options) -> bool: ...

@final
class Plane:
    COST: ClassVar[Plane]
    WEIGHT: ClassVar[Plane]
    SOLID: ClassVar[Plane]
    LAYER: ClassVar[Plane]
    COST_MAP: ClassVar[Plane]
    HEIGHT: ClassVar[Plane]
    def __int__(self) -> int: ...

def read_plane(grid: Grid, plane: Plane, name: str) -> NDArray[np.float32]: ...
def write_plane(
    grid: Grid, plane: Plane, name: str, create: bool, origin: Point, patch: NDArray[np.float32]
) -> None: ...
def solve(
    grid: Grid,
    starts: _Points,
    goals: _Points | list[Target],
    options: Options,
    threads: int,
    keep_paths: bool,
) -> tuple[
    NDArray[np.uint8],
    NDArray[np.float64],
    NDArray[np.uint64],
    _Indices,
    _Indices,
    _Indices,
    _Indices,
]: ...

@final
class Field:
    @staticmethod
    def compute(
        grid: Grid, sources: Target, towards: bool, options: Options
    ) -> tuple[Field, NDArray[np.float64]]: ...
    def next(self) -> _Indices: ...

def regions(grid: Grid, options: Options) -> NDArray[np.int32]: ...
def clearance(grid: Grid, options: Options) -> NDArray[np.float32]: ...
def spread_trips(grid: Grid, count: int, options: Options) -> tuple[_Indices, _Indices]: ...
def traffic(
    grid: Grid, starts: _Points, goals: _Points, options: Options, threads: int
) -> NDArray[np.uint32]: ...
def choke_points(
    grid: Grid, starts: _Points, goals: _Points, options: Options, threads: int
) -> list[tuple[Point, tuple[Point, Point], float, int, float]]: ...
def bases(
    grid: Grid, places: _Points, options: Options, threads: int
) -> tuple[NDArray[np.int32], list[int], NDArray[np.float64], tuple[float, float, float]]: ...
def simulate(
    start: Grid | bytes, script: bytes, clock: Clock, threads: int
) -> tuple[list[int], NDArray[np.float64], list[float], int, bytes]: ...

@final
class MapReader:
    def __new__(
        cls,
        legend: str,
        solid_layers: Sequence[str],
        solid_properties: Sequence[str],
        solid_tiles: Sequence[int],
        values: str | None,
    ) -> Self: ...
    def warnings(self) -> list[str]: ...
    def load(self, path: _Path) -> tuple[Grid, Point]: ...
    def load_raster(self, path: _Path) -> NDArray[np.float32]: ...
    def load_scenario(
        self, path: _Path, map: _Path | None
    ) -> tuple[Grid, Point, _Indices, _Indices, list[float], list[int]]: ...

def encode_png(pixels: NDArray[np.uint8]) -> bytes: ...

@final
class Analysis:
    def __new__(cls, settings: dict[str, object], reader: MapReader) -> Self: ...
    def columns(self) -> list[str]: ...
    def find(
        self, paths: Sequence[_Path]
    ) -> tuple[list[tuple[str | None, str | None]], list[tuple[str | None, str]]]: ...
    def rows(
        self, scenario: _Path | None, map: _Path | None, threads: int
    ) -> list[list[bool | int | float | str]]: ...
