"""Maps and scenarios in files, and the table of `analyze`."""

import io
import json
import os
import subprocess
from pathlib import Path

import gridswarm
import numpy as np
import pandas
import pytest
import tifffile
from conftest import DATASETS
from PIL import Image

COST = np.array([[1, np.inf, 1], [1, 1, 1]])
MAP = "type octile\nheight 2\nwidth 3\nmap\n.T.\n...\n"


def test_every_format_gives_the_same_grid(tmp_path: Path) -> None:
    (tmp_path / "m.map").write_text(MAP)
    np.save(tmp_path / "m.npy", COST)
    tifffile.imwrite(tmp_path / "m.tif", COST)
    for name in "m.png", "m.pgm":
        Image.fromarray(np.uint8(254) * np.isfinite(COST)).save(tmp_path / name)
    ros = "image: m.pgm\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.196\nresolution: 1\n"
    (tmp_path / "m.yaml").write_text(ros)
    for file in tmp_path.iterdir():
        assert np.array_equal(gridswarm.load(file).cost, COST), file
    assert gridswarm.load(str(tmp_path / "m.map"), legend={"T": 2.5}).cost[0, 1] == 2.5
    assert gridswarm.load(tmp_path / "m.png", values="weights").cost[0].tolist() == [254, 0, 254]
    assert gridswarm.load(tmp_path / "m.png", values="heights").heights[0].tolist() == [254, 0, 254]


def test_a_tiled_tiff_gives_its_numbers(tmp_path: Path) -> None:
    heights = np.random.default_rng(0).integers(-50, 50, (37, 53), np.int16)
    no_data = [(42113, "s", 0, "7", True)]
    tifffile.imwrite(
        tmp_path / "h.tif", heights, tile=(16, 32), compression="zlib", extratags=no_data
    )
    expected = np.where(heights == 7, np.nan, heights)
    np.testing.assert_array_equal(gridswarm.load_raster(tmp_path / "h.tif"), expected)


def test_an_infinite_tiled_map_counts_from_its_first_cell(tmp_path: Path) -> None:
    chunk = {"x": -3, "y": -7, "width": 3, "height": 2, "data": [1, 2, 1, 1, 1, 1]}
    layer = {"type": "tilelayer", "name": "ground", "chunks": [chunk]}
    sizes = {"width": 3, "height": 2, "tilewidth": 8, "tileheight": 8}
    tiled = {"orientation": "orthogonal", "infinite": True, "layers": [layer], **sizes}
    (tmp_path / "m.tmj").write_text(json.dumps(tiled))
    grid = gridswarm.load(tmp_path / "m.tmj", solid_tiles=range(2, 4))
    assert (grid.origin, grid.cost.tolist()) == ((-7, -3), COST.tolist())
    assert grid.layer("ground").all()


def test_an_option_that_does_not_apply_warns(tmp_path: Path) -> None:
    (tmp_path / "m.map").write_text(MAP)
    with pytest.warns(gridswarm.MapWarning, match="solid_layer"):
        gridswarm.load(tmp_path / "m.map", solid_layer="walls")


def test_a_scenario_is_solved_to_its_published_lengths(rooms: gridswarm.Scenario) -> None:
    routes = rooms.grid.paths(rooms.starts[::10], rooms.goals[::10])
    np.testing.assert_allclose(routes.costs, rooms.lengths[::10], rtol=1e-5)


@pytest.mark.parametrize("grain", ["no_check", "buckets", "stats"])
def test_analyze_gives_the_command_lines_table(grain: str) -> None:
    binary = os.environ.get("GRIDSWARM_BINARY") or pytest.skip("GRIDSWARM_BINARY is not set")
    paths = [DATASETS / "rooms.map.scen", DATASETS / "maze.map"]
    flags = ["--sample", "8", "--algorithm", "auto,best-first", "--" + grain.replace("_", "-")]
    printed = subprocess.check_output([binary, "analyze", *paths, "--format", "csv", *flags])
    theirs = pandas.read_csv(io.BytesIO(printed))
    ours = gridswarm.analyze(paths, sample=8, algorithm=["auto", "best-first"], **{grain: True})
    assert list(ours) == [*theirs, "error"]
    steady = [name for name in theirs if not name.endswith(("seconds", "bytes", "flags"))]
    pandas.testing.assert_frame_equal(ours[steady], theirs[steady])


def test_a_bad_file_is_a_row(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    Path("bad.map").write_text(MAP.replace("T", "?"))
    Path("good.map").write_text(MAP)
    Path("lost.scen").write_text("version 1\n0 gone.map 3 2 0 0 2 0 4\n")
    table = gridswarm.analyze(".")
    assert table["map"][:2].tolist() == ["./bad.map", "./good.map"]
    assert table["error"].isna().tolist() == [False, True, False]
    assert table["version"][1] == gridswarm.__version__
    assert "unknown symbol" in table["error"][0]
    assert (table["open_cells"][1], table["scenario"][2]) == (5, "./lost.scen")
