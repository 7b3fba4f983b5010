"""Territories, traffic, choke points, crowds and pictures."""

import io

import gridswarm
import numpy as np
import pytest
from conftest import drawn
from matplotlib.figure import Figure
from PIL import Image


@pytest.fixture
def halls() -> gridswarm.Grid:
    """Two halls, with a door in rows 3 to 5 of column 15."""
    grid = gridswarm.Grid(np.ones((14, 31)))
    grid.block(np.s_[:, 15])
    grid.open(np.s_[3:6, 15])
    return grid


def test_territories() -> None:
    found = drawn(".......#.").territories([(0, 0), (0, 4)])
    assert found.labels.tolist() == [[0, 0, -2, 1, 1, 1, 1, -1, -1]]
    assert (found.sizes.tolist(), found.fairness) == ([2, 4], (0.5, 1, 1))


def test_traffic_and_choke_points(halls: gridswarm.Grid) -> None:
    trips = [(4, 0), (9, 1)], [(4, 30), (9, 3)]
    assert halls.traffic(*trips).sum(axis=1).tolist() == [0, 0, 0, 0, 31, 0, 0, 0, 0, 3, 0, 0, 0, 0]
    (door,) = halls.choke_points(*trips)
    assert (door.place, sorted(door.ends)) == ((4, 15), [(3, 15), (5, 15)])
    assert (door.width, door.trips, door.share) == (3, 1, 0.5)
    (door,) = halls.choke_points(size=2, max_cost=1000)
    assert (door.width, door.share) == (2, pytest.approx(0.5, abs=0.03))


def test_a_squad_walks_through_the_door_round_a_guard(halls: gridswarm.Grid) -> None:
    positions = [*((row, column) for row in (8, 9, 10) for column in (2, 3)), (6, 20)]
    goals = [(10, 26)] * 6 + [(np.nan, np.nan)]
    roles = {"squad": ["knights"] * 6 + [None], "hold": [False] * 6 + [True]}
    run = halls.simulate(positions, goals, **roles)
    assert run.states[-1].tolist() == ["arrived"] * 6 + ["idle"]
    assert np.array_equal(run.positions[0], positions)
    assert (run.positions[:, 6] == (6, 20)).all()
    assert np.hypot(*(run.positions[-1, :6] - (10, 26)).T).max() < 3
    assert not halls.solid[*np.rint(run.positions).astype(int).T].any()

    sparse = halls.simulate(positions, goals, every=20, steps=50, threads=1, **roles)
    assert sparse.steps.tolist() == [0, 20, 40, 50]
    assert np.array_equal(sparse.positions, run.positions[sparse.steps])


def test_a_plot_has_the_columns_across(halls: gridswarm.Grid) -> None:
    route, figure = halls.path((12, 1), (1, 29)), Figure()
    ax = halls.plot(halls.cost_field((12, 1)), route, ax=figure.subplots())
    assert np.array_equal(ax.collections[0].get_segments()[0], route.waypoints[:, ::-1])
    assert (ax.get_xlim(), ax.get_ylim()) == ((-0.5, 30.5), (13.5, -0.5))
    assert figure.axes[1].get_ylabel() == "cost"

    overlays = (
        halls.territories([(1, 1), (1, 29)]),
        halls.choke_points(),
        halls.paths((0, 0), (0, 15)),
    )
    ax = halls.plot(*overlays, halls.simulate([(1, 1)], (2, 2)), ax=Figure().subplots())
    ax.figure.savefig(io.BytesIO())
    assert [text.get_text() for text in ax.texts] == ["base 0", "base 1", "1"]


@pytest.mark.parametrize(("shape", "size"), [((2, 4), (96, 48)), ((600, 1030), (344, 200))])
def test_a_grid_shows_itself_in_a_notebook(shape: tuple[int, int], size: tuple[int, int]) -> None:
    grid = gridswarm.Grid(np.ones(shape))
    grid.block(np.s_[:, shape[1] // 2 :])
    picture = Image.open(io.BytesIO(grid._repr_png_())).convert("L")
    assert picture.size == size
    assert picture.getpixel((0, 0)) > 200 > 100 > picture.getpixel((size[0] - 1, 0))
