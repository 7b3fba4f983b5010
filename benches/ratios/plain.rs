//! Plain requests: against the baseline, across threads, and on huge maps.

use gridswarm::formats::{MapOptions, load_map};
use gridswarm::{Grid, Rect, Request, Solver};

use crate::common::baseline::Baseline;
use crate::common::{Case, fastest, requests};
use crate::{ROUNDS, Random, prepared, race, report};

pub fn baseline(case: &Case) {
    let queries: Vec<_> =
        case.queries.iter().copied().step_by(case.queries.len().div_ceil(150)).collect();
    let (batch, baseline, indexed) =
        (requests(&queries), Baseline::new(&case.grid), prepared(&case.grid));
    let [mut solver, mut other, pool] =
        [1; 3].map(|threads| Solver::with_threads(threads).expect("a thread"));
    let ours: f64 = solver.solve(&case.grid, &batch).iter().filter_map(|route| route.cost()).sum();
    let (start, goal) = queries[0];
    let [theirs, online, with_index, preparing, loading] = fastest(
        3,
        [
            &mut || assert!((baseline.total(&queries) / ours - 1.0).abs() < 1e-5),
            &mut || _ = solver.solve(&case.grid, &batch),
            &mut || _ = other.solve(&indexed, &batch),
            &mut || _ = pool.install(|| prepared(&case.grid)),
            &mut || {
                _ = load_map(&case.map, &MapOptions::new()).expect("the map").find_path(start, goal)
            },
        ],
    );
    let count = queries.len() as f64;
    report("pathfinding / unprepared", theirs / count, online / count);
    report("pathfinding / prepared", theirs / count, with_index / count);
    report("preparing / one pathfinding query", preparing, theirs / count);
    report("loading and a first answer / one pathfinding query", loading, theirs / count);
}

pub fn threads(case: &Case) {
    let batch = case.requests();
    for (what, grid) in [("unprepared", case.grid.clone()), ("prepared", prepared(&case.grid))] {
        let [mut one, mut two, mut left, mut right] =
            [1, 2, 1, 1].map(|threads| Solver::with_threads(threads).expect("threads"));
        // Two threads that share nothing but the grid show what the machine itself allows.
        let mut apart = || {
            std::thread::scope(|scope| {
                scope.spawn(|| _ = left.solve(&grid, &batch));
                right.solve(&grid, &batch);
            })
        };
        let [one, two, apart] = fastest(
            12 * ROUNDS,
            [
                &mut || _ = one.solve(&grid, &batch),
                &mut || _ = two.solve(&grid, &batch),
                &mut apart,
            ],
        );
        report(&format!("one thread / two, a batch of {}, {what}", batch.len()), one, two);
        report("  two batches in turn / at once on two solvers", 2.0 * one, apart);
    }
}

pub fn memory(case: &Case) {
    let per_cell = |bytes: usize| bytes as f64 / case.grid.bounds().area() as f64;
    let (grid, index) =
        (per_cell(case.grid.memory()), per_cell(prepared(&case.grid).index_memory()));
    println!("  bytes a cell: {grid:.2} for the grid and its layers, {index:.2} for the index");
}

/// Trips of three cells, straight and round a wall, on a huge grid and a small one.
pub fn short_trips() {
    let [(huge, far_apart), (small, close)] = [4096, 64].map(|side| {
        let (mut grid, mut random) = (Grid::new(side, side).expect("a grid"), Random(1));
        let spots: Vec<_> = (0..side.min(1000) / 16)
            .map(|_| [0; 2].map(|_| 8 * random.below(side / 8) as i32))
            .collect();
        spots.iter().for_each(|&[x, y]| grid.fill_solid(Rect::new(x + 2, y + 3, 1, 1), true));
        let trips = |row: i32| {
            let trips =
                spots.iter().map(|&[x, y]| Request::new((x + 1, y + row), (x + 4, y + row)));
            trips.cycle().take(1000).collect::<Vec<_>>()
        };
        (grid, [trips(6), trips(3)])
    });
    for (what, index) in [("in the open", 0), ("round a wall", 1)] {
        let [huge, small] = race([(&huge, &far_apart[index]), (&small, &close[index])]);
        report(&format!("three cells {what}: 4096² / 64²"), huge, small);
    }
    let mut solver = Solver::with_threads(1).expect("a thread");
    solver.solve(&huge, &far_apart[1]);
    println!("  a worker's memory after 1,000 of them on 4096²: {} kB", solver.memory() / 1000);
}
