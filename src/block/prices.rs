//! The steps of a block in whole units, as sweeps take them.
//!
//! Any rule can be a table of what [`Tile::price`] says. The common ones have a shorter form, which
//! must give the same units.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16};

use super::tile::{Column, Tile, spread};
use super::vector::{Row, from_next, from_previous, load, transpose};
use super::{FORBIDDEN, Face, SIDE, Square};
use crate::movement::Corners;

/// Drops the fraction. A step too dear for a narrow sum becomes forbidden.
#[inline(always)]
fn narrow<S: Simd>(units: f32x16<S>) -> Row<S> {
    truncate(units.min(FORBIDDEN as f32))
}

#[inline(always)]
fn truncate<S: Simd>(units: f32x16<S>) -> Row<S> {
    units.to_int::<i32x16<S>>().bitcast()
}

/// The steps of a block, as a sweep takes them.
pub(super) trait Steps {
    /// How many sweeps in a row must change nothing before no sweep can. Each sweep settles its
    /// own directions, so 3 is always enough. It is 2 if a straight step never costs more than a
    /// diagonal and a straight one that lead to the same place.
    const QUIET_SWEEPS: u32;

    /// What row `to` would cost by a step from each [`Column`] of row `from`, which has `costs`.
    fn arrivals<S: Simd>(&self, face: Face, costs: Row<S>, from: usize, to: usize) -> [Row<S>; 3];

    /// The least of `old` and the arrivals.
    #[inline(always)]
    fn relax<S: Simd>(
        &self,
        face: Face,
        costs: Row<S>,
        from: usize,
        to: usize,
        old: Row<S>,
    ) -> Row<S> {
        let [straight, previous, next] = self.arrivals(face, costs, from, to);
        old.min(straight).min(previous.min(next))
    }
}

/// For rules that charge by one position: what its steps cost, forbidden if it is closed.
pub(super) struct CellPrices {
    straight: [Square; 2],
    diagonal: [Square; 2],
    /// [`FORBIDDEN`] if a closed side forbids a diagonal step, or 0.
    side_bit: u32,
}

impl CellPrices {
    pub fn new() -> Self {
        Self { straight: [Square::UNREACHED; 2], diagonal: [Square::UNREACHED; 2], side_bit: 0 }
    }

    #[inline(always)]
    pub fn fill<S: Simd>(&mut self, simd: S, tile: &Tile) {
        self.side_bit = if tile.corners == Corners::Strict { FORBIDDEN } else { 0 };
        let no_diagonals = if tile.corners == Corners::Never { FORBIDDEN } else { 0 };
        let ([straight, straight_across], [diagonal, diagonal_across]) =
            (&mut self.straight, &mut self.diagonal);
        // The limit keeps the bit for "closed" apart from the cost.
        let heaviest = (FORBIDDEN - 1024) as f32 / tile.units[1];
        if !tile.has_weights {
            let [step, longer] = [0, 1]
                .map(|length| (heaviest.min(1.0) * tile.units[length] + tile.rounding) as u32);
            for (line, &open) in straight.0.iter_mut().zip(&tile.open.0) {
                ((spread(simd, !open) & FORBIDDEN) | step).store_array(line);
            }
            transpose(simd, straight, straight_across);
            for (from, to) in [(straight, diagonal), (straight_across, diagonal_across)] {
                for (from, to) in from.0.iter().zip(&mut to.0) {
                    ((load(simd, from) + (longer - step)) | no_diagonals).store_array(to);
                }
            }
            return;
        }
        for row in 0..SIDE {
            let weight =
                load(simd, &tile.weights[0].0[row]).min(heaviest.to_bits()).bitcast::<f32x16<S>>();
            let closed = spread(simd, !tile.open.0[row]) & FORBIDDEN;
            (truncate(weight * tile.units[0] + tile.rounding) | closed)
                .store_array(&mut straight.0[row]);
            (truncate(weight * tile.units[1] + tile.rounding) | closed | no_diagonals)
                .store_array(&mut diagonal.0[row]);
        }
        transpose(simd, straight, straight_across);
        transpose(simd, diagonal, diagonal_across);
    }

    #[inline(always)]
    pub fn by_entered(&self) -> ByEntered<'_> {
        ByEntered(self, self.side_bit)
    }

    #[inline(always)]
    pub fn by_left(&self) -> ByLeft<'_> {
        ByLeft(self, self.side_bit)
    }

    #[inline(always)]
    fn rows<S: Simd>(&self, simd: S, face: Face, row: usize) -> (Row<S>, Row<S>) {
        let face = face as usize;
        (load(simd, &self.straight[face].0[row]), load(simd, &self.diagonal[face].0[row]))
    }
}

/// Steps that cost by the position entered.
///
/// Of a diagonal step's two sides, one is in the column that it leaves and one in the column that
/// it enters. So one is marked before the costs are shifted, and the other after:
///
/// ```text
///   from:  left ╲  side
///   to:    side  ╲ entered
/// ```
#[derive(Clone, Copy)]
pub(super) struct ByEntered<'a>(&'a CellPrices, u32);

impl ByEntered<'_> {
    /// The straight arrivals, the costs that diagonal steps leave with, and those steps.
    #[inline(always)]
    fn parts<S: Simd>(&self, face: Face, costs: Row<S>, from: usize, to: usize) -> [Row<S>; 3] {
        let ((straight, diagonal), bit) = (self.0.rows(costs.simd, face, to), self.1);
        let (origin_row, _) = self.0.rows(costs.simd, face, from);
        [costs + straight, costs | (straight & bit), diagonal | (origin_row & bit)]
    }
}

impl Steps for ByEntered<'_> {
    const QUIET_SWEEPS: u32 = 2;

    #[inline(always)]
    fn arrivals<S: Simd>(&self, face: Face, costs: Row<S>, from: usize, to: usize) -> [Row<S>; 3] {
        let [straight, leaving, step] = self.parts(face, costs, from, to);
        [straight, from_previous(leaving, FORBIDDEN) + step, from_next(leaving, FORBIDDEN) + step]
    }

    #[inline(always)]
    fn relax<S: Simd>(
        &self,
        face: Face,
        costs: Row<S>,
        from: usize,
        to: usize,
        old: Row<S>,
    ) -> Row<S> {
        let [straight, leaving, step] = self.parts(face, costs, from, to);
        let diagonal = from_previous(leaving, FORBIDDEN).min(from_next(leaving, FORBIDDEN)) + step;
        old.min(straight).min(diagonal)
    }
}

/// Steps that cost by the position left, which is open.
#[derive(Clone, Copy)]
pub(super) struct ByLeft<'a>(&'a CellPrices, u32);

impl ByLeft<'_> {
    /// The straight arrivals, the diagonal ones before they are shifted, and what forbids those.
    #[inline(always)]
    fn parts<S: Simd>(&self, face: Face, costs: Row<S>, from: usize, to: usize) -> [Row<S>; 3] {
        let ((straight, diagonal), bit) = (self.0.rows(costs.simd, face, from), self.1);
        let (entered, _) = self.0.rows(costs.simd, face, to);
        let closed = entered & FORBIDDEN;
        [
            (costs + straight) | closed,
            (costs + diagonal) | (entered & bit),
            closed | (straight & bit),
        ]
    }
}

impl Steps for ByLeft<'_> {
    const QUIET_SWEEPS: u32 = 2;

    #[inline(always)]
    fn arrivals<S: Simd>(&self, face: Face, costs: Row<S>, from: usize, to: usize) -> [Row<S>; 3] {
        let [straight, moved, closed] = self.parts(face, costs, from, to);
        [straight, from_previous(moved, FORBIDDEN) | closed, from_next(moved, FORBIDDEN) | closed]
    }

    #[inline(always)]
    fn relax<S: Simd>(
        &self,
        face: Face,
        costs: Row<S>,
        from: usize,
        to: usize,
        old: Row<S>,
    ) -> Row<S> {
        let [straight, moved, closed] = self.parts(face, costs, from, to);
        let diagonal = from_previous(moved, FORBIDDEN).min(from_next(moved, FORBIDDEN)) | closed;
        old.min(straight).min(diagonal)
    }
}

/// For any rule: every step, by face, by whether it goes down, and by [`Column`].
pub(super) struct StepTable([[[Square; 3]; 2]; 2]);

impl StepTable {
    pub fn new() -> Self {
        Self([[[Square::UNREACHED; 3]; 2]; 2])
    }

    #[inline(always)]
    pub fn fill<S: Simd>(&mut self, simd: S, tile: &Tile) {
        for face in Face::BOTH {
            for upper in 0..SIDE - 1 {
                for (from, to) in [(upper + 1, upper), (upper, upper + 1)] {
                    let [same, previous, next] = &mut self.0[face as usize][usize::from(from < to)];
                    narrow(tile.price(simd, face, from, to, Column::Same))
                        .store_array(&mut same.0[to]);
                    narrow(tile.price(simd, face, from, to, Column::Previous))
                        .store_array(&mut previous.0[to]);
                    narrow(tile.price(simd, face, from, to, Column::Next))
                        .store_array(&mut next.0[to]);
                }
            }
        }
    }
}

impl Steps for StepTable {
    const QUIET_SWEEPS: u32 = 3;

    #[inline(always)]
    fn arrivals<S: Simd>(&self, face: Face, costs: Row<S>, from: usize, to: usize) -> [Row<S>; 3] {
        let [same, previous, next] = &self.0[face as usize][usize::from(from < to)];
        [
            costs + load(costs.simd, &same.0[to]),
            from_previous(costs, FORBIDDEN) + load(costs.simd, &previous.0[to]),
            from_next(costs, FORBIDDEN) + load(costs.simd, &next.0[to]),
        ]
    }
}
