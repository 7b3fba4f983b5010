//! The ground of one block, and what each step within it costs under every rule.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, mask32x16};

use super::pricing::load_values;
use super::vector::{Row, from_next, from_previous, load, transpose};
use super::{Block, Charge, Face, Mask, Pricing, Slopes, Square};
use crate::geometry::{Cell, Direction};
use crate::movement::Corners;

/// A weight's sign bit, set where the mover may not go. It may still leave from there.
const CLOSED: u32 = 1 << 31;
/// A dearer step is counted as this. It is over the ceiling on every scale.
const DEAREST: f32 = (1_u64 << 62) as f32;

/// Steps of fewer units leave a narrow sweep nearly all its range, so it is not worth asking whether
/// their weights lie under walls.
const LIGHT: f32 = (1 << 24) as f32;

/// The column that a step comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Column {
    Same,
    Previous,
    Next,
}

impl Column {
    pub const ALL: [Self; 3] = [Self::Same, Self::Previous, Self::Next];

    /// How many columns the step goes on.
    #[inline(always)]
    fn offset(self) -> i32 {
        [0, 1, -1][self as usize]
    }

    /// Gives each column the value of the one that its step comes from.
    #[inline(always)]
    fn fetch<S: Simd>(self, row: Row<S>, fill: u32) -> Row<S> {
        match self {
            Self::Same => row,
            Self::Previous => from_previous(row, fill),
            Self::Next => from_next(row, fill),
        }
    }
}

/// The ground of one block, on both faces.
pub(super) struct Tile {
    pub open: Mask,
    /// The bits of each weight, if it `has_weights` or `is_whole`.
    pub weights: [Square; 2],
    has_weights: bool,
    /// The one weight that all its steps pay, if there is such a one.
    pub level: Option<f32>,
    is_whole: bool,
    /// The bits of each height, if there are `slope_units`.
    heights: [Square; 2],
    /// If it `has_cliffs`, a bit for each direction in which a position may not be entered.
    barred: [Square; 2],
    has_cliffs: bool,
    pub corners: Corners,
    charge: Charge,
    /// The units in a step of weight 1 along a row, on a diagonal and along a column.
    pub units: [f32; 3],
    /// The units for gaining a height of 1, and for losing it.
    slope_units: Option<[f32; 2]>,
    pub rounding: f32,
    /// About the most units that a step can have.
    pub dearest_step: f32,
}

impl Tile {
    pub fn new() -> Self {
        let faces = [Square::UNREACHED; 2];
        Self {
            open: Mask::EMPTY,
            weights: faces,
            has_weights: false,
            level: None,
            is_whole: false,
            heights: faces,
            barred: faces,
            has_cliffs: false,
            corners: Corners::Strict,
            charge: Charge::Entered,
            units: [0.0; 3],
            slope_units: None,
            rounding: 0.0,
            dearest_step: 0.0,
        }
    }

    /// Takes up a block. Its weights lack their marks until it is [made whole](Self::make_whole).
    #[inline(always)]
    pub fn load<S: Simd>(&mut self, simd: S, pricing: &Pricing, block: Block, open: &Mask) {
        let scale = pricing.scale;
        (self.corners, self.rounding, self.open) = (pricing.corners, scale.rounding, *open);
        (self.slope_units, self.has_cliffs, self.is_whole) = (None, false, false);
        self.units = [scale.units, scale.units * pricing.diagonal, scale.units * pricing.vertical];
        self.has_weights = pricing.has_weights();
        let (mut most, mut is_level) = (1.0, true);
        if self.has_weights {
            pricing.load_weights(block, &mut self.weights[0]);
            (most, is_level) = self.heaviest(simd, pricing.charge);
        }
        // On level ground every charge is the same.
        self.charge = if is_level { Charge::Entered } else { pricing.charge };
        self.level = is_level.then_some(most);
        self.dearest_step = most * self.units[1] + 1.0;
    }

    /// The greatest weight that a step may pay, and whether it is known to be the only one.
    #[inline(always)]
    fn heaviest<S: Simd>(&self, simd: S, charge: Charge) -> (f32, bool) {
        // Weights order as their bits do.
        let lines = &self.weights[0].0;
        let (mut most, mut least) = (Row::splat(simd, 0), Row::splat(simd, u32::MAX));
        for line in lines {
            (most, least) = (most.max(load(simd, line)), least.min(load(simd, line)));
        }
        let (weight, is_level) =
            (f32::from_bits(most.reduce_max()), least.reduce_min() == most.reduce_max());
        if is_level
            || matches!(charge, Charge::Entered | Charge::Left) && weight * self.units[1] < LIGHT
        {
            return (weight, is_level);
        }
        let (mut most, mut least) = (Row::splat(simd, 0), Row::splat(simd, u32::MAX));
        for (line, &open) in lines.iter().zip(&self.open.0) {
            // A step from a closed start pays half its weight, if the charge is the mean.
            let unpaid = spread(simd, if charge == Charge::Mean { 0 } else { !open });
            let row = load(simd, line);
            (most, least) = (most.max(row & !unpaid), least.min(row | unpaid));
        }
        (f32::from_bits(most.reduce_max()), least.reduce_min() >= most.reduce_max())
    }

    /// Marks the closed positions and fills in the other face, as [`Self::price`] needs.
    #[inline(always)]
    pub fn make_whole<S: Simd>(&mut self, simd: S) {
        if std::mem::replace(&mut self.is_whole, true) {
            return;
        }
        let [upright, transposed] = &mut self.weights;
        for (line, &open) in upright.0.iter_mut().zip(&self.open.0) {
            let row = if self.has_weights {
                load(simd, line)
            } else {
                Row::splat(simd, 1.0_f32.to_bits())
            };
            (row | (spread(simd, !open) & CLOSED)).store_array(line);
        }
        transpose(simd, upright, transposed);
    }

    /// Adds what heights do to the block that was just loaded.
    #[inline(always)]
    pub fn load_heights<S: Simd>(&mut self, simd: S, pricing: &Pricing, block: Block) {
        if let Some(Slopes { heights, rates }) = pricing.slopes {
            let [upright, transposed] = &mut self.heights;
            load_values(pricing.frame, heights, block, upright);
            let first: f32x16<S> = load(simd, &upright.0[0]).bitcast();
            let (mut lowest, mut highest) = (first, first);
            for line in &upright.0 {
                let row: f32x16<S> = load(simd, line).bitcast();
                (lowest, highest) = (lowest.min(row), highest.max(row));
            }
            let relief = highest.reduce_max() - lowest.reduce_min();
            if relief > 0.0 {
                transpose(simd, upright, transposed);
                let units = rates.map(|rate| (rate * pricing.scale.units).min(f32::MAX));
                self.dearest_step += relief * units[0].max(units[1]);
                self.slope_units = Some(units);
            }
        }
        let Some(cliffs) = pricing.cliffs else { return };
        let Some(entries) = cliffs.entries(block, self.open, pricing.corners) else { return };
        let [upright, transposed] = &mut self.barred;
        for (row, line) in upright.0.iter_mut().enumerate() {
            let mut barred = Row::splat(simd, 0);
            for (direction, entries) in entries.iter().enumerate() {
                barred |= spread(simd, !entries.0[row]) & (1 << direction);
            }
            barred.store_array(line);
        }
        transpose(simd, upright, transposed);
        self.has_cliffs = true;
    }

    /// The units of the step into each position of row `to` from a `column` of row `from`, with
    /// their fraction not yet dropped. It is infinite where the step is not allowed.
    #[inline(always)]
    pub fn price<S: Simd>(
        &self,
        simd: S,
        face: Face,
        from: usize,
        to: usize,
        column: Column,
    ) -> f32x16<S> {
        debug_assert!(self.is_whole);
        let weights = &self.weights[face as usize].0;
        let (origin_row, entered) = (load(simd, &weights[from]), load(simd, &weights[to]));
        let left = column.fetch(origin_row, 0);
        let is_diagonal = column != Column::Same && from != to;
        let sides = (origin_row, column.fetch(entered, 0));
        let mut closed = match self.corners {
            Corners::Strict if is_diagonal => entered | sides.0 | sides.1,
            Corners::Relaxed if is_diagonal => entered | (sides.0 & sides.1),
            Corners::Never if is_diagonal => Row::splat(simd, CLOSED),
            _ => entered,
        };
        if self.has_cliffs {
            let (along, down) = (column.offset(), to as i32 - from as i32);
            let (x, y) = if face == Face::Upright { (along, down) } else { (down, along) };
            let direction =
                Direction::towards(Cell::new(0, 0), Cell::new(x, y)).map_or(0, |way| way as u32);
            closed |= load(simd, &self.barred[face as usize].0[to]) << (31 - direction);
        }
        let weight = match self.charge {
            Charge::Entered => magnitude(entered),
            Charge::Left => magnitude(left),
            Charge::Mean => magnitude(entered) * 0.5 + magnitude(left) * 0.5,
            Charge::Lesser => magnitude(entered).min(magnitude(left)),
        };
        let is_vertical = !is_diagonal && (face == Face::Upright) == (from != to);
        let mut units = weight * self.units[if is_vertical { 2 } else { usize::from(is_diagonal) }];
        if let Some([gaining, losing]) = self.slope_units {
            let heights = &self.heights[face as usize].0;
            let before: f32x16<S> = column.fetch(load(simd, &heights[from]), 0).bitcast();
            let rise = load(simd, &heights[to]).bitcast::<f32x16<S>>() - before;
            units += (rise * gaining).max(rise * -losing);
        }
        let units = (units + self.rounding).min(DEAREST);
        closed.bitcast::<i32x16<S>>().simd_lt(0).select(f32x16::splat(simd, f32::INFINITY), units)
    }

    /// The weight of a block that is all open, and whose steps pay that and nothing else.
    #[inline(always)]
    pub fn even_weight(&self) -> Option<f32> {
        let is_flat = !self.has_cliffs && self.slope_units.is_none();
        let is_open = self.open == Mask([u16::MAX; _]);
        self.level.filter(|_| is_open && is_flat && self.units[0] == self.units[2])
    }

    /// The shorter form that its rules have, if any.
    pub fn short_form(&self) -> Option<Charge> {
        let is_flat = !self.has_cliffs && self.slope_units.is_none();
        let by_one = matches!(self.charge, Charge::Entered | Charge::Left);
        let is_square = self.units[0] == self.units[2];
        (is_flat && is_square && by_one && self.corners != Corners::Relaxed).then_some(self.charge)
    }
}

/// All ones in each column whose bit is set.
#[inline(always)]
fn spread<S: Simd>(simd: S, bits: u16) -> Row<S> {
    mask32x16::from_bitmask(simd, bits.into()).to_vector().bitcast()
}

#[inline(always)]
fn magnitude<S: Simd>(weights: Row<S>) -> f32x16<S> {
    (weights & !CLOSED).bitcast()
}
