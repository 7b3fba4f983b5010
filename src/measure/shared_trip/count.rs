//! Counting the cheapest ways among some moves, and sharing a trip among them.

use super::SharedTrip;
use crate::Cell;

/// Costs are equal within this share of a move's, since weights are rounded to `f32`, and this
/// share of the whole, since sums are rounded too.
const TIE: (f64, f64) = (1e-6, 1e-12);

/// Positions from the start on, each before all that it leads to.
#[derive(Default)]
pub(super) struct Candidates {
    /// With whether each meets the goal.
    pub cells: Vec<(Cell, bool)>,
    /// Where the moves from each end in `moves`.
    pub ends: Vec<u32>,
    /// The place in `cells` that a move leads to, and its cost.
    pub moves: Vec<(u32, f64)>,
}

/// `number` times 2 to the power of 512 × `scale`. Open ground has too many ways for an `f64`.
#[derive(Clone, Copy, Default)]
struct Count {
    number: f64,
    scale: u32,
}

impl Count {
    const STEP: f64 = f64::from_bits((1023 + 512) << 52);

    /// Its number on a scale that is not below its own.
    fn on(self, scale: u32) -> f64 {
        [self.number, self.number / Self::STEP]
            .get((scale - self.scale) as usize)
            .map_or(0.0, |&n| n)
    }

    fn plus(self, other: Self) -> Self {
        let scale = self.scale.max(other.scale);
        match self.on(scale) + other.on(scale) {
            number if number < Self::STEP => Self { number, scale },
            number => Self { number: number / Self::STEP, scale: scale + 1 },
        }
    }
}

impl Candidates {
    /// `None` if no way leads to the goal.
    pub fn share(mut self) -> Option<SharedTrip> {
        let moves_from = |place: usize| {
            place.checked_sub(1).map_or(0, |before| self.ends[before] as usize)
                ..self.ends[place] as usize
        };
        // From the goal back, each move's cost gives way to its part of the ways from its origin.
        let mut best = vec![(f64::INFINITY, Count::default()); self.cells.len()];
        for (place, &(_, is_goal)) in self.cells.iter().enumerate().rev() {
            let moves = &mut self.moves[moves_from(place)];
            let by = |&(to, cost): &(u32, f64)| best[to as usize].0 + cost;
            let least = moves.iter().map(by).fold(f64::INFINITY, f64::min);
            let ways = |step @ &(to, cost): &(u32, f64)| {
                let is_tied = by(step) <= least + TIE.0 * cost + TIE.1 * least;
                if is_tied { best[to as usize].1 } else { Count::default() }
            };
            let all = moves.iter().map(ways).fold(Count::default(), Count::plus);
            for step in moves {
                step.1 = ways(step).on(all.scale) / all.number.max(1.0);
            }
            best[place] =
                if is_goal { (0.0, Count { number: 1.0, scale: 0 }) } else { (least, all) };
        }
        best[0].0.is_finite().then_some(())?;

        let (mut shares, mut under_way) = (vec![0.0; self.cells.len()], 1_usize);
        shares[0] = 1.0;
        for place in 0..self.cells.len() {
            if shares[place] == 0.0 {
                continue;
            }
            // If no share is on its way past a position or has ended before it, then all of it is
            // there, and the rounding so far can be undone.
            if under_way == 1 {
                shares[place] = 1.0;
            }
            under_way -= usize::from(!self.cells[place].1);
            for &(to, part) in &self.moves[moves_from(place)] {
                let (share, to) = (shares[place] * part, to as usize);
                under_way += usize::from(shares[to] == 0.0 && share > 0.0);
                shares[to] += share;
            }
        }
        let cells = self.cells.iter().map(|&(cell, _)| cell).collect();
        Some(SharedTrip { cells, shares, ends: self.ends, moves: self.moves })
    }
}
