"""Masks, cells that are not square, map units and allocation."""

import dask.array
import gridswarm
import numpy as np
import pytest
from conftest import drawn, open_points, random_cost
from scipy import ndimage, sparse
from skimage.graph import MCP_Geometric

MASK = np.array([[1, 0, 1]])


def test_a_mask_of_numbers_must_say_what_it_is():
    for mask in (MASK, MASK * 255, np.array([[1.0, 0, np.nan]])):
        with pytest.raises(ValueError, match=r'weights or a mask.*values="open"'):
            gridswarm.Grid(mask)
        with pytest.raises(ValueError, match="weights or a mask"):
            drawn("...")[...] = mask
    assert gridswarm.Grid(MASK, values="open").cost.tolist() == [[1, np.inf, 1]]
    assert gridswarm.Grid(-1e-60 * MASK, values="walls").cost.tolist() == [[np.inf, 1, np.inf]]
    assert gridswarm.Grid(MASK, values="weights").cost.tolist() == [[1, 0, 1]]
    assert gridswarm.Grid(-MASK, values="heights").heights.tolist() == [[-1, 0, -1]]
    unknown = np.ma.array([[True, False, False]], mask=[[0, 0, 1]])
    assert gridswarm.Grid(unknown, values="walls").solid.tolist() == [[True, False, True]]
    with pytest.raises(ValueError, match="weights, heights, open or walls"):
        gridswarm.Grid(MASK, values="mask")


@pytest.mark.parametrize("wrap", [lambda array: array, dask.array.from_array, list])
def test_no_masked_value_is_used(wrap):
    masked = wrap(np.ma.array([[2.0, 3, 4]], mask=[[0, 1, 0]]))
    assert gridswarm.Grid(masked).cost.tolist() == [[2, np.inf, 4]]
    grid, selection = drawn("..."), wrap(np.ma.array([[False, True, True]], mask=[[0, 1, 0]]))
    assert grid.path((0, 0), selection).target == (0, 2)
    grid.block(selection)
    assert grid.solid.tolist() == [[False, False, True]]
    grid.level(..., masked)
    assert (grid.solid.tolist(), grid.heights.tolist()) == ([[False, True, True]], [[2, 0, 4]])


def test_a_cell_without_a_height_or_a_cost_is_solid():
    grid = drawn("....")
    grid.level(..., np.array([[[1, np.nan, 3, 4]]]))
    grid.paint([(0, 2), (0, 3)], "threat", [5, np.inf])
    assert grid.solid.tolist() == [[False, True, False, True]]
    assert grid.cost_map("threat").tolist() == [[0, 0, 5, 0]]


def test_a_band_is_chosen(tmp_path):
    bands = np.arange(2.0, 14).reshape(2, 2, 3)
    assert np.array_equal(gridswarm.Grid(bands[:1]).cost, bands[0])
    assert np.array_equal(gridswarm.Grid(bands, band=2).cost, bands[1])
    for order in "CF":
        np.save(tmp_path / "a.npy", np.asarray(bands, order=order))
        assert np.array_equal(gridswarm.load(tmp_path / "a.npy", band=2).cost, bands[1])
    for read in (lambda: gridswarm.Grid(bands), lambda: gridswarm.load(tmp_path / "a.npy")):
        with pytest.raises(ValueError, match="`band`"):
            read()


def test_a_source_on_no_data_is_refused():
    grid = drawn(".#.")
    for call in (grid.cost_field, grid.allocation, grid.territories):
        with pytest.raises(ValueError, match=r"cannot stand at the source \(0, 1\)"):
            call([(0, 0), (0, 1)])
    with pytest.raises(ValueError, match="cannot stand"):
        grid.cost_field(grid.solid)
    assert grid.cost_field((0, 1), max=1).cost.tolist() == [[0, np.inf, 0]]
    assert grid.cost_field(np.array([[True, True, False]])).cost[0, 0] == 0


@pytest.mark.parametrize("seed", range(8))
def test_costs_on_oblong_cells_are_scikit_images(seed):
    cost, sampling = random_cost(seed), [(30, 10), (0.4, 1), (7, 7), (1, 55)][seed // 2]
    grid, points = gridswarm.Grid(cost, cell_size=sampling), open_points(cost, 12, seed)
    exact = MCP_Geometric(cost, sampling=sampling).find_costs(points[:1])[0]
    alike = {"corners": "always", "charge": "mean", "units": "map"}
    start, goals = grid.xy(points[0]), grid.xy(points)
    assert np.allclose(grid.cost_field(start, **alike).cost, exact, rtol=1e-5)
    for algorithm in ("auto", "astar", "dijkstra"):
        found = grid.paths(start, goals, algorithm=algorithm, **alike).costs
        assert np.allclose(found, exact[*points.T], rtol=1e-5)
    assert np.allclose(grid.distances(start, goals, **alike)[0], exact[*points.T], rtol=1e-5)
    open_ground = np.pad(np.isfinite(cost), 1)
    clearance = ndimage.distance_transform_edt(open_ground, sampling=sampling)[1:-1, 1:-1]
    assert np.allclose(grid.clearance(units="map"), clearance)


def test_options_are_in_map_units_too():
    grid = gridswarm.Grid(np.array([[0.0, 2, 4, 6, 8]]), values="heights", cell_size=0.05)
    ends = (0.01, 0.01), (0.24, 0.01)
    assert grid.path(*ends, units="map", climb_cost=3).cost == pytest.approx(0.2 + 24)
    assert grid.path(*ends, units="map", max=0.15).cost == pytest.approx(0.05)
    assert grid.path(*ends, units="map", max_cost=0.19).status == "over_limit"
    assert grid.territories(ends, units="map").distances[0, 1] == pytest.approx(0.2)
    assert grid.traffic(*ends, units="map").tolist() == [[1] * 5]
    with pytest.raises(ValueError, match="no map units"):
        drawn("..").path((0, 0), (0, 1), units="map")
    with pytest.raises(ValueError, match="square cells"):
        gridswarm.Grid(np.ones((3, 3)), cell_size=(1, 2)).path((0, 0), (2, 2), max=1.5)


def graph_of(cost):
    """Every step of `corners="always"`, at its length times the weight that it enters."""
    numbers, parts = np.arange(cost.size).reshape(cost.shape), []
    for down, across in np.argwhere(np.ones((3, 3))) - 1:
        entered = np.roll(np.pad(numbers, 1, constant_values=-1), (-down, -across), (0, 1))
        entered = entered[1:-1, 1:-1]
        legal = (entered >= 0) & (entered != numbers) & np.isfinite(cost + cost.flat[entered])
        price = np.hypot(down, across) * cost.flat[entered[legal]]
        parts.append((price, numbers[legal], entered[legal]))
    prices, *ends = map(np.concatenate, zip(*parts, strict=True))
    return sparse.csr_matrix((prices, ends), (cost.size, cost.size))


@pytest.mark.parametrize("seed", range(4))
def test_allocation_is_scipys_but_for_ties(seed):
    cost = random_cost(seed, (90, 110))
    points = np.unique(open_points(cost, 40, seed), axis=0)
    sources = np.ravel_multi_index(points.T, cost.shape)
    each = sparse.csgraph.dijkstra(graph_of(cost), indices=sources).reshape(-1, *cost.shape)
    found = gridswarm.Grid(cost).allocation(points, corners="always")
    assert np.allclose(found.cost, each.min(axis=0), rtol=1e-5)
    assert np.array_equal(found.labels < 0, np.isinf(found.cost))
    of_label = np.take_along_axis(each, found.labels[None], 0)[0]
    assert np.allclose(of_label, each.min(axis=0), rtol=1e-5)


def test_allocation_to_patches():
    patches = np.array([[7, 7, 0, 0, 0, 0, 3, 3, 0]])
    found = drawn(".......#.").allocation(patches)
    assert found.labels.tolist() == [[7, 7, 7, 7, 3, 3, 3, -1, -1]]
    assert drawn("1911").allocation([(0, 0), (0, 3)], towards=True).labels.tolist() == [
        [0, 0, 1, 1]
    ]


def test_equally_cheap_ways_share_a_trip():
    traffic = drawn(".../.#./...").traffic((1, 0), (1, 2))
    assert traffic.dtype == np.float64
    assert traffic.tolist() == [[0.5, 0.5, 0.5], [1, 0, 1], [0.5, 0.5, 0.5]]
