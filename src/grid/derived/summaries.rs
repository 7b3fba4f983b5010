//! Counts and least weights of a mover's positions, for each sector and for the whole grid.

use std::sync::{Arc, LazyLock};

use crate::cost::Cost;
use crate::raster::{Frame, Pieces, Sector, SectorBits, SectorValues};

/// What some positions where a mover can stand are like. It follows from the cells alone.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Summary {
    pub open: u32,
    /// Where jump point search makes nodes: corners, and uneven positions.
    pub turning_points: u32,
    pub uneven: u32,
    /// Infinite if there is no position.
    pub least_weight: f32,
    /// The least weight above 0, or infinity.
    pub least_positive_weight: f32,
    /// The sum of how far each weight is below 1, each rounded up. Over these positions a path
    /// saves no more than this, times its longest step, against ground of weight 1.
    pub discount: Cost,
}

impl Summary {
    pub const EMPTY: Self = Self {
        open: 0,
        turning_points: 0,
        uneven: 0,
        least_weight: f32::INFINITY,
        least_positive_weight: f32::INFINITY,
        discount: Cost::ZERO,
    };

    /// Whether jumping is likely to beat block search here. Its time goes by the turning points, and
    /// that of blocks by the area: a corner costs as much as 4 positions do in a block, and an
    /// uneven position as much as `uneven_price`. Landmarks for single positions save a third more.
    #[inline]
    pub fn suits_jumping(&self, uneven_price: u64, has_rows: bool) -> bool {
        let corners = u64::from(self.turning_points.saturating_sub(self.uneven));
        let price = 4 * corners + uneven_price * u64::from(self.uneven);
        price * if has_rows { 2 } else { 3 } <= 3 * u64::from(self.open)
    }

    /// The summary of the positions of both.
    #[inline]
    pub fn with(self, other: Self) -> Self {
        // Weights are never negative or NaN, so their bits order as they do.
        let least = |one: f32, other: f32| f32::from_bits(one.to_bits().min(other.to_bits()));
        Self {
            open: self.open + other.open,
            turning_points: self.turning_points + other.turning_points,
            uneven: self.uneven + other.uneven,
            least_weight: least(self.least_weight, other.least_weight),
            least_positive_weight: least(self.least_positive_weight, other.least_positive_weight),
            discount: self.discount + other.discount,
        }
    }

    /// Follows a change to one of the `parts` that it sums, which are read only if a least weight
    /// may have risen.
    #[inline]
    fn replace(&mut self, old: Self, new: Self, parts: impl Iterator<Item = Self>) {
        let rose =
            |least: fn(&Self) -> f32| least(&old) == least(self) && least(&new) > least(&old);
        *self = if rose(|it| it.least_weight) || rose(|it| it.least_positive_weight) {
            parts.fold(Self::EMPTY, Self::with)
        } else {
            new.with(Self {
                open: self.open - old.open,
                turning_points: self.turning_points - old.turning_points,
                uneven: self.uneven - old.uneven,
                discount: Cost(self.discount.0 - old.discount.0),
                ..*self
            })
        };
    }

    /// The count and the weights of the positions of one sector, which weigh 1 without `weights`.
    #[inline(always)]
    pub(super) fn of_weights(stand: &SectorBits, weights: Option<&SectorValues>) -> Self {
        const NONE: u32 = f32::INFINITY.to_bits();
        const ONE: u32 = 1.0_f32.to_bits();
        let open = stand.iter().map(|row| row.count_ones()).sum();
        let Some(weights) = weights.filter(|_| open > 0) else {
            let least = if open > 0 { 1.0 } else { f32::INFINITY };
            return Self { open, least_weight: least, least_positive_weight: least, ..Self::EMPTY };
        };
        // All in integers and without a branch, so that it becomes vector code.
        let (mut least, mut below_positive, mut discount) = ([NONE; 32], [NONE - 1; 32], 0);
        for (row, weights) in stand.iter().zip(weights.as_chunks::<64>().0) {
            let mut saved = [0; 32];
            for (half, weights) in
                [*row as u32, (row >> 32) as u32].into_iter().zip(weights.as_chunks::<32>().0)
            {
                for x in 0..32 {
                    let bits = if half & 1 << x != 0 { weights[x].to_bits() } else { NONE };
                    least[x] = least[x].min(bits);
                    below_positive[x] = below_positive[x].min(bits.wrapping_sub(1));
                    // The weight, at most 1, in units of cost and rounded down: its mantissa,
                    // shifted by its exponent.
                    let capped = bits.min(ONE);
                    let units =
                        (capped & 0x7f_ffff | 0x80_0000) << 1 >> (127 - (capped >> 23)).min(31);
                    saved[x] += Cost::ONE.0 as u32 - units;
                }
            }
            discount += u64::from(saved.iter().sum::<u32>());
        }
        let lowest = |lanes: [u32; 32]| lanes.into_iter().fold(NONE, u32::min);
        Self {
            open,
            least_weight: f32::from_bits(lowest(least)),
            least_positive_weight: f32::from_bits(lowest(below_positive) + 1),
            discount: Cost(discount),
            ..Self::EMPTY
        }
    }
}

/// A sector's summary, and the turning points of each row, so that an edit counts only its own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Entry {
    pub summary: Summary,
    pub turning_points: [u8; 64],
}

const RUN: usize = 64;

/// A tree of sums: sectors, runs of sectors in reading order, and the grid.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Summaries {
    frame: Frame,
    sectors: Pieces<[Entry; RUN]>,
    runs: Box<[Summary]>,
    total: Summary,
}

impl Summaries {
    pub fn new(frame: Frame) -> Self {
        static BLANK: LazyLock<Arc<[Entry; RUN]>> = LazyLock::new(|| {
            Arc::new([Entry { summary: Summary::EMPTY, turning_points: [0; _] }; _])
        });
        let runs = frame.sector_count().div_ceil(RUN);
        Self {
            frame,
            sectors: Pieces::new(runs, Arc::clone(&BLANK)),
            runs: vec![Summary::EMPTY; runs].into(),
            total: Summary::EMPTY,
        }
    }

    pub fn memory(&self) -> usize {
        self.sectors.memory() + size_of_val(&*self.runs)
    }

    #[inline]
    pub fn total(&self) -> &Summary {
        &self.total
    }

    #[inline]
    pub fn get(&self, sector: Sector) -> &Entry {
        let index = self.frame.sector_index(sector);
        &self.sectors.get(index / RUN)[index % RUN]
    }

    pub fn set(&mut self, sector: Sector, entry: Entry) {
        if entry == *self.get(sector) {
            return;
        }
        let index = self.frame.sector_index(sector);
        let (entries, run) = (self.sectors.get_mut(index / RUN), &mut self.runs[index / RUN]);
        let (old, old_run) = (std::mem::replace(&mut entries[index % RUN], entry), *run);
        run.replace(old.summary, entry.summary, entries.iter().map(|entry| entry.summary));
        self.total.replace(old_run, self.runs[index / RUN], self.runs.iter().copied());
    }
}
