//! Each kind of work against a yardstick on the same map, side by side in one run.
//!
//! Arguments pick the sections to run by name; without any, all run.

mod blocks;
mod changing;
#[path = "../common/mod.rs"]
mod common;
mod goals;
mod plain;
mod terrain;

use common::{Case, Random};
use gridswarm::{Grid, Request, Solver};

const ROUNDS: usize = 7;

type Section = fn(&Case);

const SECTIONS: [(&str, Section); 13] = [
    ("baseline", plain::baseline),
    ("threads", plain::threads),
    ("goals", goals::kinds),
    ("trees", goals::trees),
    ("group", goals::group),
    ("methods", blocks::methods),
    ("rules", blocks::rules),
    ("mending", blocks::mending),
    ("buildings", changing::buildings),
    ("swamp", changing::swamp),
    ("edit", changing::edit),
    ("terrain", terrain::all),
    ("memory", plain::memory),
];

fn main() {
    let names: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let wanted = |name: &str| names.is_empty() || names.iter().any(|wanted| wanted == name);
    for case in common::cases() {
        println!("{}", case.name);
        SECTIONS.iter().filter(|(name, _)| wanted(name)).for_each(|(_, section)| section(&case));
    }
    if wanted("slopes") {
        println!("hills");
        terrain::slopes();
    }
    if wanted("short") {
        println!("open ground");
        plain::short_trips();
    }
}

/// Prints two times and their ratio.
fn report(what: &str, seconds: f64, yardstick: f64) {
    println!(
        "  {what:<58} {:>11.2} µs / {:>10.2} µs = {:>7.3}",
        seconds * 1e6,
        yardstick * 1e6,
        seconds / yardstick
    );
}

/// The mean seconds a route of each batch takes on one thread.
fn race<const N: usize>(batches: [(&Grid, &[Request]); N]) -> [f64; N] {
    let mut runs = batches.map(|(grid, requests)| {
        let mut solver = Solver::with_threads(1).expect("a thread");
        move || _ = solver.solve(grid, requests)
    });
    let best = common::fastest(ROUNDS, runs.each_mut().map(|run| run as &mut dyn FnMut()));
    let routes = batches
        .map(|(_, requests)| requests.iter().map(|request| request.starts().len()).sum::<usize>());
    std::array::from_fn(|index| best[index] / routes[index] as f64)
}

fn prepared(grid: &Grid) -> Grid {
    let mut grid = grid.clone();
    grid.prepare();
    grid
}
