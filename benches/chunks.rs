//! Chunked worlds against the flat grid: searching, loading, and pawns far apart.

mod common;

use std::hint::black_box;

use common::{Case, fastest};
use gridswarm::chunks::{
    ChunkGridDefinition, ChunkSource, ChunkWorld, GeneratedChunks, LeaseOptions, Pawn,
};
use gridswarm::{Cell, Grid, MoverId, Rect, Solver, Tile};

const ROUNDS: usize = 7;
const SIDE: u32 = 64;

fn main() {
    for case in common::cases() {
        println!("{}", case.name);
        // Chunks of 48 cells do not line up with the engine's blocks.
        [SIDE, 48].into_iter().for_each(|side| search(&case, side));
    }
    println!("scattered rocks, chunks of {SIDE}×{SIDE}");
    [2, 8, 16].into_iter().for_each(travel);
    far_apart();
}

fn report(what: &str, [seconds, yardstick]: [f64; 2]) {
    let ratio = seconds / yardstick;
    println!("  {what:<66} {:>9.2} µs / {:>9.2} µs = {ratio:.3}", seconds * 1e6, yardstick * 1e6);
}

/// Chunks of one metre, which are retired as soon as they are not wanted.
fn world(side: u32, ring: u32) -> ChunkWorld {
    let definition = ChunkGridDefinition { cell_size: [1.0; 3], ..Default::default() };
    let options = LeaseOptions::new().ring(ring).retire_seconds(0.0);
    ChunkWorld::new(definition, options, (side, side)).expect("a valid world")
}

fn source(tile: impl Fn(Cell) -> Tile) -> impl ChunkSource {
    GeneratedChunks::new(move |chunk| Ok(chunk.paste(&tile)?))
}

fn pawn(x: i32, z: i32) -> Pawn {
    Pawn::at([x.into(), 0.0, z.into()])
}

/// The scenario on one thread, in a world that loaded its map a chunk at a time.
fn search(case: &Case, side: u32) {
    let (mut world, bounds) = (world(side, 0), case.grid.bounds());
    let mut source = source(|cell| case.grid.tile(cell).unwrap_or(Tile::SOLID));
    let mut pawns = Vec::new();
    for chunk in Rect::new(0, 0, bounds.width.div_ceil(side), bounds.height.div_ceil(side)).cells()
    {
        pawns.push(pawn(chunk.x, chunk.y));
        world.update(0.0, &pawns, &mut source).expect("a map that fits");
    }
    let requests = case.requests();
    let [mut one, mut other] =
        [1, 1].map(|threads| Solver::with_threads(threads).expect("a thread"));
    let costs =
        |routes: &gridswarm::Routes| routes.iter().map(|route| route.cost()).collect::<Vec<_>>();
    assert_eq!(
        costs(one.solve_world(&world, &requests)),
        costs(other.solve(&case.grid, &requests))
    );
    let mut chunked = || _ = one.solve_world(&world, &requests);
    let mut flat = || _ = other.solve(&case.grid, &requests);
    let times = fastest(ROUNDS, [&mut chunked, &mut flat]);
    let what = format!("a search in chunks of {side} / on the flat grid");
    report(&what, times.map(|all| all / requests.len() as f64));
}

fn rocks(cell: Cell) -> Tile {
    let mixed = (cell.x >> 2).wrapping_mul(73_856_093) ^ (cell.y >> 2).wrapping_mul(19_349_663);
    Tile { solid: (mixed.wrapping_mul(83_492_791) as u32) < u32::MAX / 8, weight: 1.0 }
}

/// Has a grid bring its regions up to date, which it puts off until the next search.
fn settle(grid: &Grid, cell: Cell) {
    black_box(grid.region(MoverId::DEFAULT, cell));
}

/// A pawn walks east, loading one column of chunks a step and retiring another. The time includes
/// the source, region upkeep, and the steps at which the cluster moves to a new grid.
fn travel(ring: u32) {
    const STEPS: u32 = 128;
    let (mut world, mut source, across) = (world(SIDE, ring), source(rocks), 2 * ring + 1);
    let (mut x, mut bounds) = (1000, Vec::new());
    let mut step = || {
        x += 1;
        world.update(0.0, &[pawn(x, 0)], &mut source).expect("a ring that fits");
        let cell = Cell::new(x * SIDE as i32, 0);
        let grid = world.grid_at(cell).expect("the pawn's chunk");
        settle(grid, cell);
        bounds.push(grid.bounds());
    };
    step();
    let area = Rect::new(0, 0, across * SIDE, across * SIDE);
    let mut rebuild = || settle(&Grid::from_fn(area, rocks).expect("a grid"), area.origin());
    let [walk, whole] = fastest(3, [&mut || (0..STEPS).for_each(|_| step()), &mut rebuild]);
    let what = format!("a chunk loaded and one retired / building all {across}×{across} afresh");
    report(&what, [walk / f64::from(STEPS * across), whole]);
    let steps = bounds.len() - 1;
    bounds.dedup();
    println!("    a new grid at {} of {steps} steps", bounds.len() - 1);
}

/// Two pawns arrive, a million cells apart or a thousand.
fn far_apart() {
    let arrive = |cells: i32| {
        let (mut world, chunks) = (world(SIDE, 2), cells / SIDE as i32);
        world
            .update(0.0, &[pawn(0, 0), pawn(chunks, chunks)], &mut source(rocks))
            .expect("two rings");
        world
    };
    let times = fastest(ROUNDS, [&mut || _ = arrive(1_000_000), &mut || _ = arrive(1000)]);
    report("loading round two pawns a million cells apart / a thousand", times);
    println!("    {} KiB / {} KiB", arrive(1_000_000).memory() >> 10, arrive(1000).memory() >> 10);
}
