//! The steps of a block in whole units, as sweeps take them.
//!
//! Any rule can be a table of what [`Tile::price`] says. The common ones have a shorter form, which
//! must give the same units.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16};

use super::tile::{Column, Tile};
use super::vector::{Row, from_next, from_previous, load, transpose};
use super::{FORBIDDEN, Face, Line, SIDE, Square};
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

/// How soon sweeps are known to have found the cheapest costs.
pub(super) enum Settling {
    /// One sweep each way is all that any path needs.
    AtOnce,
    /// A straight step never costs more than a diagonal and a straight one that lead to the same place.
    /// So no path needs a sweep up and then one down, and a pair that changes nothing is the last.
    ByPairs,
    /// Steps may cost anything.
    BySweeps,
}

/// The steps of a block, as a sweep takes them.
pub(super) trait Steps {
    /// Sweeps settle any steps, so only those that need less say so.
    const SETTLING: Settling = Settling::BySweeps;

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
    /// [`FORBIDDEN`] where it is closed, and otherwise 0.
    closed: [Square; 2],
    /// Whether a closed side forbids a diagonal step.
    is_strict: bool,
}

/// The units of a straight and of a diagonal step of one weight.
#[inline(always)]
fn units_at(tile: &Tile, weight: f32) -> [u32; 2] {
    let [straight, diagonal] = [0, 1]
        .map(|length| (weight.min(heaviest(tile)) * tile.units[length] + tile.rounding) as u32);
    [straight, diagonal | no_diagonals(tile)]
}

/// A limit on weights, which keeps the bit for "closed" apart from the cost.
#[inline(always)]
fn heaviest(tile: &Tile) -> f32 {
    (FORBIDDEN - 1024) as f32 / tile.units[1]
}

#[inline(always)]
fn no_diagonals(tile: &Tile) -> u32 {
    if tile.corners == Corners::Never { FORBIDDEN } else { 0 }
}

impl CellPrices {
    pub fn new() -> Self {
        let faces = [Square::UNREACHED; 2];
        Self { straight: faces, diagonal: faces, closed: faces, is_strict: false }
    }

    #[inline(always)]
    pub fn fill<S: Simd>(&mut self, simd: S, tile: &Tile) {
        self.is_strict = tile.corners == Corners::Strict;
        let [closed, closed_across] = &mut self.closed;
        if let Some(weight) = tile.level {
            for (line, &open) in closed.0.iter_mut().zip(&tile.open.0) {
                closed_bits(simd, open).store_array(line);
            }
            transpose(simd, closed, closed_across);
            let [step, longer] = units_at(tile, weight);
            for face in 0..2 {
                for row in 0..SIDE {
                    let closed = load(simd, &self.closed[face].0[row]);
                    (closed | step).store_array(&mut self.straight[face].0[row]);
                    (closed | longer).store_array(&mut self.diagonal[face].0[row]);
                }
            }
            return;
        }
        let ([straight, straight_across], [diagonal, diagonal_across]) =
            (&mut self.straight, &mut self.diagonal);
        let (most, no_diagonals) = (heaviest(tile).to_bits(), no_diagonals(tile));
        for row in 0..SIDE {
            let weight = load(simd, &tile.weights[0].0[row]).min(most).bitcast::<f32x16<S>>();
            let bits = closed_bits(simd, tile.open.0[row]);
            bits.store_array(&mut closed.0[row]);
            (truncate(weight * tile.units[0] + tile.rounding) | bits)
                .store_array(&mut straight.0[row]);
            (truncate(weight * tile.units[1] + tile.rounding) | bits | no_diagonals)
                .store_array(&mut diagonal.0[row]);
        }
        transpose(simd, straight, straight_across);
        transpose(simd, diagonal, diagonal_across);
        for (from, to) in straight_across.0.iter().zip(&mut closed_across.0) {
            (load(simd, from) & FORBIDDEN).store_array(to);
        }
    }

    #[inline(always)]
    pub fn by_entered(&self) -> ByEntered<'_> {
        ByEntered(self, self.sides())
    }

    #[inline(always)]
    pub fn by_left(&self) -> ByLeft<'_> {
        ByLeft(self, self.sides())
    }

    /// The positions that forbid a diagonal step beside them.
    #[inline(always)]
    fn sides(&self) -> &[Square; 2] {
        static NONE: [Square; 2] = [Square([[0; SIDE]; SIDE]); 2];
        if self.is_strict { &self.closed } else { &NONE }
    }
}

/// [`FORBIDDEN`] in each column whose bit is clear.
#[inline(always)]
fn closed_bits<S: Simd>(simd: S, open: u16) -> Row<S> {
    const SHIFTS: Line = [30, 29, 28, 27, 26, 25, 24, 23, 22, 21, 20, 19, 18, 17, 16, 15];
    (Row::splat(simd, !u32::from(open)) << load(simd, &SHIFTS)) & FORBIDDEN
}

#[inline(always)]
fn row_of<S: Simd>(simd: S, faces: &[Square; 2], face: Face, row: usize) -> Row<S> {
    load(simd, &faces[face as usize].0[row])
}

/// For each column, the lesser of the values in the two beside it.
#[inline(always)]
fn least_beside<S: Simd>(row: Row<S>) -> Row<S> {
    from_previous(row, FORBIDDEN).min(from_next(row, FORBIDDEN))
}

/// The steps of a block that is all open and of one weight.
#[derive(Clone, Copy)]
pub(super) struct Even {
    straight: u32,
    diagonal: u32,
}

impl Even {
    #[inline(always)]
    pub fn new(tile: &Tile, weight: f32) -> Self {
        let [straight, diagonal] = units_at(tile, weight);
        Self { straight, diagonal }
    }
}

impl Steps for Even {
    const SETTLING: Settling = Settling::AtOnce;

    #[inline(always)]
    fn arrivals<S: Simd>(&self, _: Face, costs: Row<S>, _: usize, _: usize) -> [Row<S>; 3] {
        let moved = costs + self.diagonal;
        [costs + self.straight, from_previous(moved, FORBIDDEN), from_next(moved, FORBIDDEN)]
    }
}

/// The straight ones of some steps.
pub(super) struct Straight<'a, P>(pub &'a P);

impl<P: Steps> Steps for Straight<'_, P> {
    #[inline(always)]
    fn arrivals<S: Simd>(&self, face: Face, costs: Row<S>, from: usize, to: usize) -> [Row<S>; 3] {
        let none = Row::splat(costs.simd, u32::MAX);
        [self.0.arrivals(face, costs, from, to)[0], none, none]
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
pub(super) struct ByEntered<'a>(&'a CellPrices, &'a [Square; 2]);

impl ByEntered<'_> {
    /// The straight arrivals, the costs that diagonal steps leave with, and those steps.
    #[inline(always)]
    fn parts<S: Simd>(&self, face: Face, costs: Row<S>, from: usize, to: usize) -> [Row<S>; 3] {
        let (&Self(prices, sides), simd) = (self, costs.simd);
        [
            costs + row_of(simd, &prices.straight, face, to),
            costs | row_of(simd, sides, face, to),
            row_of(simd, &prices.diagonal, face, to) | row_of(simd, sides, face, from),
        ]
    }
}

impl Steps for ByEntered<'_> {
    const SETTLING: Settling = Settling::ByPairs;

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
        old.min(straight).min(least_beside(leaving) + step)
    }
}

/// Steps that cost by the position left, which is open.
#[derive(Clone, Copy)]
pub(super) struct ByLeft<'a>(&'a CellPrices, &'a [Square; 2]);

impl ByLeft<'_> {
    /// The straight arrivals, the diagonal ones before they are shifted, what forbids those, and what
    /// forbids all.
    #[inline(always)]
    fn parts<S: Simd>(&self, face: Face, costs: Row<S>, from: usize, to: usize) -> [Row<S>; 4] {
        let (&Self(prices, sides), simd) = (self, costs.simd);
        [
            costs + row_of(simd, &prices.straight, face, from),
            (costs + row_of(simd, &prices.diagonal, face, from)) | row_of(simd, sides, face, to),
            row_of(simd, sides, face, from),
            row_of(simd, &prices.closed, face, to),
        ]
    }
}

impl Steps for ByLeft<'_> {
    const SETTLING: Settling = Settling::ByPairs;

    #[inline(always)]
    fn arrivals<S: Simd>(&self, face: Face, costs: Row<S>, from: usize, to: usize) -> [Row<S>; 3] {
        let [straight, moved, side, closed] = self.parts(face, costs, from, to);
        let barred = side | closed;
        [
            straight | closed,
            from_previous(moved, FORBIDDEN) | barred,
            from_next(moved, FORBIDDEN) | barred,
        ]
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
        let [straight, moved, side, closed] = self.parts(face, costs, from, to);
        old.min(straight.min(least_beside(moved) | side) | closed)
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
