"""Exact least-cost paths, cost fields and map analysis on NumPy arrays, in parallel batches.

A point is an index into the array that the grid was made from: (row, column).

>>> import numpy as np, gridswarm
>>> grid = gridswarm.Grid(np.array([[1, np.inf, 1], [1, 2, 1]]))
>>> route = grid.path((0, 0), (0, 2))
>>> route.status, route.cost
('found', 5.0)
"""

from gridswarm._analyze import analyze
from gridswarm._crowd import Simulation, resume
from gridswarm._files import Scenario, load, load_raster, load_scenario
from gridswarm._grid import Grid
from gridswarm._map_options import MapWarning
from gridswarm._measures import Allocation, ChokePoint, Fairness, Field, Territories
from gridswarm._native import VERSION
from gridswarm._options import OPTIONS
from gridswarm._routes import Route, Routes

__version__ = VERSION
__all__ = [
    "OPTIONS",
    "Allocation",
    "ChokePoint",
    "Fairness",
    "Field",
    "Grid",
    "MapWarning",
    "Route",
    "Routes",
    "Scenario",
    "Simulation",
    "Territories",
    "analyze",
    "load",
    "load_raster",
    "load_scenario",
    "resume",
]
