//! Relaxing a block in 64 bits, for the few whose costs are too far apart for a narrow sweep.

use fearless_simd::prelude::*;

use super::settled::Arrivals;
use super::tile::{Column, Tile};
use super::{Face, SIDE};
use crate::cost::Cost;
use crate::geometry::Direction;

/// Stands for "no path is known", and for a forbidden step.
pub(super) const NONE: u64 = u64::MAX / 2;

pub(super) type WideLine = [u64; SIDE];
pub(crate) type WideSquare = [WideLine; SIDE];

/// The step into each position from each direction.
pub(super) struct WideSteps([WideSquare; 8]);

impl WideSteps {
    pub fn new() -> Self {
        Self([[[NONE; SIDE]; SIDE]; 8])
    }

    #[inline(always)]
    pub fn fill<S: Simd>(&mut self, simd: S, tile: &Tile) {
        for direction in Direction::ALL {
            let (dx, dy) = direction.offset();
            let column = Column::ALL[dx.rem_euclid(3) as usize];
            for (to, line) in self.0[direction as usize].iter_mut().enumerate() {
                let Some(from) = before(to, dy) else { continue };
                let units = tile.price(simd, Face::Upright, from, to, column).to_array();
                *line = units.map(|units| units as i64 as u64);
            }
        }
    }

    /// Lowers `costs` until no step can. Returns the pairs of passes.
    #[inline(always)]
    pub fn relax(&self, costs: &mut WideSquare) -> u32 {
        use Direction::*;
        let mut pairs = 0;
        loop {
            let mut changed = false;
            for row in 0..SIDE {
                changed |= self.relax_row(costs, row, [South, SouthEast, SouthWest]);
            }
            for row in (0..SIDE).rev() {
                changed |= self.relax_row(costs, row, [North, NorthEast, NorthWest]);
            }
            pairs += 1;
            if !changed {
                return pairs;
            }
        }
    }

    /// Takes the steps into `row` in `directions`, and then those along it.
    #[inline(always)]
    fn relax_row(&self, costs: &mut WideSquare, row: usize, directions: [Direction; 3]) -> bool {
        let mut line = costs[row];
        for direction in directions {
            for (cost, arrival) in line.iter_mut().zip(self.arrivals_in(costs, row, direction)) {
                *cost = arrival.min(*cost);
            }
        }
        let [east, west] = [Direction::East, Direction::West].map(|way| &self.0[way as usize][row]);
        for column in 1..SIDE {
            line[column] = line[column].min(sum(line[column - 1], east[column]));
        }
        for column in (0..SIDE - 1).rev() {
            line[column] = line[column].min(sum(line[column + 1], west[column]));
        }
        std::mem::replace(&mut costs[row], line) != line
    }

    /// What each position of `row` would cost by its step in `direction`.
    #[inline(always)]
    fn arrivals_in(&self, costs: &WideSquare, row: usize, direction: Direction) -> WideLine {
        let ((dx, dy), mut padded) = (direction.offset(), [NONE; SIDE + 2]);
        if let Some(from) = before(row, dy) {
            padded[1..=SIDE].copy_from_slice(&costs[from]);
        }
        let (origins, steps) = (&padded[(1 - dx) as usize..], &self.0[direction as usize][row]);
        std::array::from_fn(|column| sum(origins[column], steps[column]))
    }

    /// The steps by which relaxed `costs` are reached.
    pub fn arrivals(&self, costs: &WideSquare) -> Arrivals {
        let mut found = Arrivals::default();
        for direction in Direction::ALL {
            for row in 0..SIDE {
                let by_step = self.arrivals_in(costs, row, direction);
                for column in (0..SIDE).filter(|&column| by_step[column] == costs[row][column]) {
                    found.set(direction, (column, row));
                }
            }
        }
        found
    }
}

/// The row that a step of `dy` into `row` comes from.
#[inline(always)]
fn before(row: usize, dy: i32) -> Option<usize> {
    row.checked_add_signed(-dy as isize).filter(|&from| from < SIDE)
}

/// A sum that stops at the ceiling, so that a path too dear to count is still known to exist.
#[inline(always)]
fn sum(cost: u64, step: u64) -> u64 {
    if cost.max(step) == NONE { NONE } else { (cost + step).min(Cost::CEILING.0) }
}
