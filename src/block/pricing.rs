//! The ground that blocks are cut from, and the unit that they count in.

use std::borrow::Borrow;

use smallvec::SmallVec;

use super::{Block, Cliffs, Mask, SIDE, Square};
use crate::cost::Cost;
use crate::cpu::prefetch;
use crate::movement::{Corners, Metric};
use crate::raster::{BitPlane, Frame, Pos, SECTOR, Sector, SectorBits, ValuePlane};

/// Which of its two positions a step is priced by, in the order that a search comes to them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Charge {
    /// For a search in the direction of travel.
    Entered,
    /// For a search from the goal back to the starts.
    Left,
    /// Half of each.
    Mean,
    /// The same both ways, and never more than either: for landmarks.
    Lesser,
}

/// How costs become the whole units that sweeps add up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Scale {
    /// The units in a cost of 1.
    pub(super) units: f32,
    /// What is added to a step before its fraction is dropped.
    pub(super) rounding: f32,
    /// A unit is `1 << shift` of [`Cost`]'s.
    shift: u32,
}

impl Scale {
    /// The cheapest step that is not free has at least this many bits. Rounding then changes a
    /// path's cost by under 2 parts in a million, and the choice of path by under 4.
    const BITS: i32 = 18;

    /// The scale for a search of ground on which no weight lies between 0 and `least`.
    pub fn for_search(least: f32) -> Self {
        let exponent = (least.min(1e6).to_bits() >> 23) as i32 - 127;
        let shift = (Cost::ONE.0.ilog2() as i32 - Self::BITS + exponent).max(0) as u32;
        Self { units: Cost::ONE.0 as f32 / (1_u64 << shift) as f32, rounding: 0.5, shift }
    }

    /// A scale that never overstates a step, for lower bounds. It does not convert to costs.
    pub fn rounding_down(units: f32) -> Self {
        Self { units, rounding: 0.0, shift: 0 }
    }

    /// `units` as a cost, or the ceiling.
    #[inline]
    pub fn cost(self, units: u64) -> Cost {
        Cost(units.min(Cost::CEILING.0 >> self.shift) << self.shift)
    }

    /// The nearest count of units.
    #[inline]
    pub fn round(self, cost: Cost) -> u64 {
        (cost.0 + (1 << self.shift >> 1)) >> self.shift
    }

    /// The fewest units that cost `cost` or more.
    #[inline]
    pub fn ceil(self, cost: Cost) -> u64 {
        cost.0.div_ceil(1 << self.shift)
    }

    /// The units in a cost of 1.
    pub fn units(self) -> f32 {
        self.units
    }

    /// Whether a step of this weight costs no unit.
    pub fn is_free(self, weight: f32) -> bool {
        weight * self.units + self.rounding < 1.0
    }
}

/// What decides the steps within any block.
#[derive(Clone)]
pub(crate) struct Pricing<'a> {
    pub frame: Frame,
    pub weights: Option<&'a ValuePlane>,
    pub corners: Corners,
    /// The length of a diagonal step.
    pub diagonal: f32,
    /// That of a step along a column. One along a row is 1.
    pub vertical: f32,
    pub charge: Charge,
    pub scale: Scale,
    /// Values that are added to the weights, each times its factor.
    pub surcharges: SmallVec<[(&'a ValuePlane, f32); 2]>,
    pub slopes: Option<Slopes<'a>>,
    pub cliffs: Option<Cliffs<'a>>,
}

/// What a change of height adds to a step.
#[derive(Clone, Copy)]
pub(crate) struct Slopes<'a> {
    pub heights: &'a ValuePlane,
    /// For each unit gained, and lost, in the order that a search comes to two positions.
    pub rates: [f32; 2],
}

impl<'a> Pricing<'a> {
    /// By weights alone.
    pub fn new(
        frame: Frame,
        weights: Option<&'a ValuePlane>,
        (corners, metric): (Corners, Metric),
        charge: Charge,
        scale: Scale,
    ) -> Self {
        let (diagonal, surcharges) = (metric.diagonal() as f32, SmallVec::new());
        Self {
            frame,
            weights,
            corners,
            diagonal,
            vertical: 1.0,
            charge,
            scale,
            surcharges,
            slopes: None,
            cliffs: None,
        }
    }

    /// Starts loading the values of a block that is likely to be visited soon.
    #[inline(always)]
    pub fn prefetch(&self, block: Block) {
        let origin = block.origin();
        let is_inside = origin.x() < self.frame.0.width && origin.y() < self.frame.0.height;
        for plane in self
            .weights
            .into_iter()
            .chain(self.surcharges.iter().map(|paid| paid.0))
            .filter(|_| is_inside)
        {
            // What lies in other sectors is missed, which is cheaper than finding it.
            let values = &plane.sector(origin.sector())[origin.in_sector()..];
            for row in 0..SIDE {
                prefetch(values, row * SECTOR as usize);
                prefetch(values, row * SECTOR as usize + SIDE - 1);
            }
        }
    }

    /// Whether any weight may be other than 1.
    #[inline(always)]
    pub(super) fn has_weights(&self) -> bool {
        self.weights.is_some() || !self.surcharges.is_empty()
    }

    /// The bits of each weight of `block`. Those past the grid's edge mean nothing.
    #[inline(always)]
    pub(super) fn load_weights(&self, block: Block, weights: &mut Square) {
        match self.weights {
            Some(plane) => load_values(self.frame, plane, block, weights),
            None => weights.0 = [[1.0_f32.to_bits(); SIDE]; SIDE],
        }
        for &(plane, factor) in &self.surcharges {
            let mut values = Square([[0; SIDE]; SIDE]);
            load_values(self.frame, plane, block, &mut values);
            for (weight, &value) in
                weights.0.as_flattened_mut().iter_mut().zip(values.0.as_flattened())
            {
                *weight = (f32::from_bits(*weight) + f32::from_bits(value) * factor)
                    .min(f32::MAX)
                    .to_bits();
            }
        }
    }
}

#[inline(always)]
pub(super) fn load_values(frame: Frame, plane: &ValuePlane, block: Block, square: &mut Square) {
    const WIDE: usize = SECTOR as usize;
    let (origin, last) = (block.origin(), Pos::new(frame.0.width - 1, frame.0.height - 1).sector());
    let (first, column, row) =
        (origin.sector(), origin.x() as usize % WIDE, origin.y() as usize % WIDE);
    let rows_of = |right: u32, down: u32| {
        let sector = Sector { x: (first.x + right).min(last.x), y: (first.y + down).min(last.y) };
        bytemuck::cast_ref::<_, [[u32; WIDE]; WIDE]>(plane.sector(sector))
    };
    if column + SIDE <= WIDE && row + SIDE <= WIDE {
        for (line, values) in square.0.iter_mut().zip(&rows_of(0, 0)[row..row + SIDE]) {
            line.copy_from_slice(&values[column..column + SIDE]);
        }
        return;
    }
    let down = u32::from(row + SIDE > WIDE);
    let left = [rows_of(0, 0), rows_of(0, down)];
    if column + SIDE <= WIDE {
        for (y, line) in (row..).zip(&mut square.0) {
            line.copy_from_slice(&left[y / WIDE][y % WIDE][column..column + SIDE]);
        }
        return;
    }
    // All rows are joined before any is read: a load that spans two fresh stores would stall.
    let (right, mut joined) = ([rows_of(1, 0), rows_of(1, down)], [[0; 2 * SIDE]; SIDE]);
    for (y, line) in (row..).zip(&mut joined) {
        line[..SIDE].copy_from_slice(&left[y / WIDE][y % WIDE][WIDE - SIDE..]);
        line[SIDE..].copy_from_slice(&right[y / WIDE][y % WIDE][..SIDE]);
    }
    for (line, joined) in square.0.iter_mut().zip(&joined) {
        line.copy_from_slice(&joined[column + SIDE - WIDE..][..SIDE]);
    }
}

/// The bits of `block`, cut from those of the up to four sectors that it lies in.
#[inline(always)]
pub(crate) fn window<B: Borrow<SectorBits>>(
    block: Block,
    mut bits_of: impl FnMut(Sector) -> B,
) -> Mask {
    let origin = block.origin();
    let (first, column, row) =
        (origin.sector(), origin.x() % SECTOR, (origin.y() % SECTOR) as usize);
    let top = row.min(SECTOR as usize - SIDE);
    let upper = cut(&mut bits_of, first, (column, top));
    if top == row {
        return Mask(upper);
    }
    let both = [upper, cut(&mut bits_of, Sector { y: first.y + 1, ..first }, (column, 0))];
    Mask(*both.as_flattened()[row - top..].first_chunk().expect("it begins in the upper"))
}

/// A block's worth of bits from `sector` and the one to its right. There are always as many rows, so
/// no loop has a length to mispredict.
#[inline(always)]
fn cut<B: Borrow<SectorBits>>(
    bits_of: &mut impl FnMut(Sector) -> B,
    sector: Sector,
    (column, top): (u32, usize),
) -> [u16; SIDE] {
    let mut rows = [0; SIDE];
    for (bits, word) in rows.iter_mut().zip(&bits_of(sector).borrow()[top..top + SIDE]) {
        *bits = (word >> column) as u16;
    }
    if column + SIDE as u32 > SECTOR {
        let right = bits_of(Sector { x: sector.x + 1, ..sector });
        for (bits, word) in rows.iter_mut().zip(&right.borrow()[top..top + SIDE]) {
            *bits |= (word << (SECTOR - column)) as u16;
        }
    }
    rows
}

impl Mask {
    #[inline(always)]
    pub fn of_plane(block: Block, plane: &BitPlane) -> Self {
        window(block, |sector| plane.sector(sector))
    }
}
