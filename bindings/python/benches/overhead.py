"""What Python adds to a single call, and to a batch.

    python benches/overhead.py SCENARIO.scen PATH/TO/gridswarm

The single call is a trip of no steps, so all of its time is counted as added. The batch is timed
against the `solve_seconds` of the command line, which leaves out reading and printing.
"""

import argparse
import json
import subprocess
import tempfile
import timeit
from pathlib import Path

import gridswarm

ROUNDS = 5


def rust_seconds(binary: str, scenario: str, threads: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        summary = Path(folder, "summary.json")
        flags = ["--threads", str(threads), "--repeat", "2", "--summary", str(summary)]
        subprocess.run([binary, "solve", scenario, *flags], check=True, capture_output=True)
        return json.loads(summary.read_text())["solve_seconds"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenario")
    parser.add_argument("binary")
    args = parser.parse_args()
    scenario = gridswarm.load_scenario(args.scenario)
    grid, row = scenario.grid, scenario.starts[0]

    names = {"grid": grid, "row": row, "pair": tuple(row.tolist())}
    for call in "pair, pair", "row, row", "pair, pair, corners='always', max_cost=9":
        seconds = min(timeit.repeat(f"grid.path({call})", globals=names, number=20_000))
        print(f"path({call}): {seconds / 20_000 * 1e6:.2f} µs")

    for threads in 1, 2:
        batch = f"scenario.grid.paths(scenario.starts, scenario.goals, threads={threads})"
        ours, theirs = [], []
        for _ in range(ROUNDS):
            ours += timeit.repeat(batch, globals={"scenario": scenario}, number=1, repeat=2)
            theirs.append(rust_seconds(args.binary, args.scenario, threads))
        python, rust = min(ours), min(theirs)
        print(f"{threads} threads: {python:.4f} s against {rust:.4f} s, {python / rust:.3f} ×")


if __name__ == "__main__":
    main()
