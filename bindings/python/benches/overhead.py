"""What Python adds to a single call, and to a batch.

    python benches/overhead.py SCENARIO.scen

The single call is a trip of no steps, beside the same trip's share of a batch. A batch is timed
against the `solve_seconds` of `analyze`, which Rust measures round its own calls of the solver.
"""

import argparse
import timeit

import gridswarm

ROUNDS = 3


def rust_seconds(scenario: str, threads: int) -> float:
    return gridswarm.analyze(scenario, threads=threads, repeat=2, sizes=())["solve_seconds"][0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenario")
    args = parser.parse_args()
    scenario = gridswarm.load_scenario(args.scenario)
    grid, row = scenario.grid, scenario.starts[0]

    same = row[None].repeat(20_000, axis=0)
    seconds = min(timeit.repeat(lambda: grid.paths(same, same, threads=1), number=1))
    print(f"in a batch: {seconds / 20_000 * 1e6:.2f} µs")
    names = {"grid": grid, "row": row, "pair": tuple(row.tolist())}
    for call in "pair, pair", "row, row", "pair, pair, corners='always', max_cost=9":
        seconds = min(timeit.repeat(f"grid.path({call})", globals=names, number=20_000))
        print(f"path({call}): {seconds / 20_000 * 1e6:.2f} µs")

    for threads in 1, 2:
        batch = f"scenario.grid.paths(scenario.starts, scenario.goals, threads={threads})"
        ours, theirs = [], []
        for _ in range(ROUNDS):
            ours += timeit.repeat(batch, globals={"scenario": scenario}, number=1, repeat=2)
            theirs.append(rust_seconds(args.scenario, threads))
        python, rust = min(ours), min(theirs)
        print(f"{threads} threads: {python:.4f} s against {rust:.4f} s, {python / rust:.3f} ×")


if __name__ == "__main__":
    main()
