from collections.abc import Callable
from pathlib import Path

import gridswarm
import matplotlib
import numpy as np
import pytest
from numpy.typing import NDArray

matplotlib.use("agg")

ROOT = Path(__file__).resolve().parents[3]
DATASETS = ROOT / "datasets"


def random_cost(seed: int, shape: tuple[int, int] = (23, 37)) -> NDArray[np.float64]:
    """Walls among weights that are even, of a few classes, noisy, or spread over five decades."""
    random = np.random.default_rng(seed)
    kinds: list[Callable[[], NDArray[np.float64]]] = [
        lambda: np.ones(shape),
        lambda: random.choice([0.5, 1, 1, 1, 3], shape),
        lambda: random.uniform(0.2, 9, shape),
        lambda: 10 ** random.uniform(-2, 3, shape),
    ]
    return np.where(random.random(shape) < 0.2, np.inf, kinds[seed % 4]())


def open_points(cost: NDArray[np.float64], count: int, seed: int) -> NDArray[np.int64]:
    return np.random.default_rng(seed).choice(np.argwhere(np.isfinite(cost)), count)


def drawn(picture: str) -> gridswarm.Grid:
    """A grid from rows that are separated by `/`: `#` is solid, and a digit is a weight."""
    weights = {"#": np.inf, ".": 1}
    rows = picture.split("/")
    return gridswarm.Grid([[weights.get(sign) or int(sign) for sign in row] for row in rows])


@pytest.fixture(scope="session")
def rooms() -> gridswarm.Scenario:
    return gridswarm.load_scenario(DATASETS / "rooms.map.scen")
