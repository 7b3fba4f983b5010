//! Random queries that have a path, spread over all the lengths that a map offers.

use std::collections::{BTreeMap, HashMap};
use std::f64::consts::SQRT_2;

use anyhow::{Result, ensure};
use gridswarm::formats::Query;
use gridswarm::{Cell, Grid, MoverId, Request, RouteRef, Solver};

use super::dice::Dice;
use crate::cli::progress::Progress;

/// The span of lengths in one bucket, as in the Moving AI sets.
const BUCKET_LENGTH: f64 = 4.0;
/// Random pairs are mostly of middling length, so more are solved than are kept.
const TRIED_PER_KEPT: usize = 3;
const BATCH: usize = 1024;
/// On a larger map, ends are drawn from a sample of this many open cells.
const SAMPLE: usize = 1 << 20;

/// `count` queries in order of bucket, with as equal a number in each as the map allows.
pub fn draw(
    grid: &Grid,
    count: usize,
    starts: Option<u32>,
    solver: &mut Solver,
    dice: &mut Dice,
) -> Result<Vec<Query>> {
    let mut ends = Ends::of(grid, dice);
    ensure!(!ends.starts.is_empty(), "no two open cells are connected, so there is nothing to ask");
    if let Some(starts) = starts {
        ends.starts = (0..starts).filter_map(|_| dice.pick(&ends.starts).copied()).collect();
    }
    let wanted = count * TRIED_PER_KEPT;
    let progress = Progress::new(wanted as u64, "paths");
    let (mut buckets, mut found) = (BTreeMap::<u32, Vec<Query>>::new(), 0);
    while found < wanted {
        let pairs: Vec<_> = (0..BATCH).filter_map(|_| ends.pair(grid, dice)).collect();
        let requests: Vec<_> = pairs.iter().map(|&(from, to)| Request::new(from, to)).collect();
        let found_before = found;
        for (&(start, goal), route) in pairs.iter().zip(solver.solve(grid, &requests).iter()) {
            let length = exact_length(grid, route);
            // The format takes a length that prints as 0 to mean that there is no path.
            if length >= 1e-8 {
                let bucket = (length / BUCKET_LENGTH) as u32;
                let query = Query::new(bucket, start, goal, Some(length));
                buckets.entry(bucket).or_default().push(query);
                found += 1;
            }
        }
        ensure!(found > found_before, "the paths cost nothing, which a scenario cannot state");
        progress.set(found as u64);
    }

    // Every bucket's first query is kept before any bucket's second.
    let mut ranked: Vec<_> = (buckets.into_values())
        .flat_map(|queries| queries.into_iter().enumerate())
        .map(|(rank, query)| (rank, dice.below(u32::MAX), query))
        .collect();
    ranked.sort_by_key(|&(rank, lot, _)| (rank, lot));
    let mut kept: Vec<_> = ranked.into_iter().take(count).map(|(.., query)| query).collect();
    kept.sort_by_key(Query::bucket);
    Ok(kept)
}

/// The cost of a route's steps in double precision. Its own cost is rounded at every step, which
/// would show in the last of the eight decimals that a scenario prints.
fn exact_length(grid: &Grid, route: RouteRef) -> f64 {
    let (mut straight, mut diagonal) = (0.0, 0.0);
    for (cell, step) in route.cells().skip(1).zip(route.steps()) {
        let sum = if step.is_diagonal() { &mut diagonal } else { &mut straight };
        *sum += grid.tile(cell).map_or(0.0, |tile| f64::from(tile.weight));
    }
    straight + diagonal * SQRT_2
}

/// The open cells that queries run between.
struct Ends {
    /// Each with its place in `regions`. Cells alone in their region are left out.
    starts: Vec<(Cell, usize)>,
    regions: Vec<Vec<Cell>>,
}

impl Ends {
    fn of(grid: &Grid, dice: &mut Dice) -> Self {
        let mut sample = Vec::new();
        for (seen, cell) in grid.bounds().cells().filter(|&cell| !grid.is_solid(cell)).enumerate() {
            if seen < SAMPLE {
                sample.push(cell);
            } else if let Some(slot) = sample.get_mut(dice.below(seen as u32 + 1) as usize) {
                *slot = cell;
            }
        }
        // Regions are numbered as they are met, so that the queries do not depend on their ids.
        let (mut numbers, mut regions, mut starts) = (HashMap::new(), Vec::new(), Vec::new());
        for cell in sample {
            let number = *numbers.entry(grid.region(MoverId::DEFAULT, cell)).or_insert_with(|| {
                regions.push(Vec::new());
                regions.len() - 1
            });
            regions[number].push(cell);
            starts.push((cell, number));
        }
        starts.retain(|&(_, number)| regions[number].len() > 1);
        Self { starts, regions }
    }

    /// Two different, connected cells, if this throw of the dice gives such.
    fn pair(&self, grid: &Grid, dice: &mut Dice) -> Option<(Cell, Cell)> {
        let &(start, region) = dice.pick(&self.starts)?;
        let goal = if dice.chance(25) {
            let longest_side = grid.bounds().width.max(grid.bounds().height);
            let reach = 2 << dice.below(longest_side.ilog2().max(1));
            let mut near =
                |at: i32| at.saturating_add(dice.below(2 * reach + 1) as i32 - reach as i32);
            Cell::new(near(start.x), near(start.y))
        } else {
            *dice.pick(&self.regions[region])?
        };
        (start != goal && grid.connected(MoverId::DEFAULT, start, goal)).then_some((start, goal))
    }
}
