"""Scripts for `simulate`."""

import csv
import json
import os
import subprocess
from pathlib import Path

import gridswarm
import numpy as np
import pytest

MAP = "type octile\nheight 4\nwidth 12\nmap\n......@.....\n......@.....\n" + "............\n" * 2
SCRIPT = [
    {"add": [1.5, 0.5]},
    {"add": [1.5, 1.5]},
    {"add": [3.5, 3.5], "team": 1, "hold": True},
    {"send": [0, 1], "to": [10.5, 1.5]},
]


@pytest.fixture
def arena(tmp_path: Path) -> gridswarm.Grid:
    (tmp_path / "m.map").write_text(MAP)
    (tmp_path / "s.jsonl").write_text("".join(json.dumps(line) + "\n" for line in SCRIPT))
    return gridswarm.load(tmp_path / "m.map")


def test_arrays_a_script_and_its_file_give_one_run(arena: gridswarm.Grid, tmp_path: Path) -> None:
    roles = {"squad": ["red", "red", None], "team": [0, 0, 1], "hold": [False, False, True]}
    table = arena.simulate([(0, 1), (1, 1), (3, 3)], [(1, 10), (1, 10), (np.nan,) * 2], **roles)
    assert table.states[-1].tolist() == ["arrived", "arrived", "idle"]
    for run in arena.simulate(SCRIPT), arena.simulate(tmp_path / "s.jsonl", threads=3):
        assert np.array_equal(run.positions, table.positions)
        assert np.array_equal(run.states, table.states)
        assert run.digest == table.digest


def test_the_command_line_agrees_at_every_step(arena: gridswarm.Grid, tmp_path: Path) -> None:
    binary = os.environ.get("GRIDSWARM_BINARY") or pytest.skip("no command line is named")
    flags = [
        "simulate",
        "s.jsonl",
        "--map",
        "m.map",
        "--trace",
        "t.csv",
        "--summary",
        "s.json",
        "--save",
        "end",
    ]
    subprocess.run([binary, *flags], cwd=tmp_path, check=True)
    run = arena.simulate(SCRIPT)
    rows = list(csv.DictReader((tmp_path / "t.csv").read_text().splitlines()))
    assert len(rows) > 80
    for row in rows:
        at = int(row["step"]), int(row["unit"])
        assert run.positions[at].tolist() == [float(row["y"]) - 0.5, float(row["x"]) - 0.5]
        assert (run.states[at], run.headings[at]) == (row["state"], float(row["heading"]))
    assert run.digest == json.loads((tmp_path / "s.json").read_text())["digest"]
    assert gridswarm.resume((tmp_path / "end").read_bytes(), steps=0).digest == run.digest


def test_the_battle_of_the_other_hosts_has_their_digest(tmp_path: Path) -> None:
    binary = os.environ.get("GRIDSWARM_BINARY") or pytest.skip("no command line is named")
    folder = Path(__file__).parents[2] / "c" / "tests"
    script, arena = folder / "battle.jsonl", folder / "battle.map"
    flags = ["simulate", str(script), "--map", str(arena), "--summary", "s.json"]
    subprocess.run([binary, *flags], cwd=tmp_path, check=True)
    digests = {gridswarm.load(arena).simulate(script, threads=count).digest for count in (1, 3)}
    assert digests == {json.loads((tmp_path / "s.json").read_text())["digest"]}


def test_units_are_absent_until_added_and_then_removed(arena: gridswarm.Grid) -> None:
    run = arena.simulate([{"add": [1, 1]}, {"steps": 2}, {"add": [4, 1]}, {"remove": [0]}], steps=2)
    assert run.states.tolist() == [["idle", "absent"]] * 2 + [["removed", "idle"]]
    assert np.isnan(run.positions[0, 1]).all()
    assert run.positions[2].tolist() == [[0.5, 0.5], [0.5, 3.5]]


def test_a_bad_script_is_refused_with_its_line(arena: gridswarm.Grid) -> None:
    with pytest.raises(ValueError, match="line 6: there is no agent 7"):
        arena.simulate([*SCRIPT, {"steps": 3}, {"stop": [7]}])
    with pytest.raises(TypeError, match="positions need goals"):
        arena.simulate([(1, 1)])
    with pytest.raises(TypeError, match="no such keywords"):
        arena.simulate(SCRIPT, speed=3)
