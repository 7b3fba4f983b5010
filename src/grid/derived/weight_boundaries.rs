//! Where a mover's weights vary, and how low they get.
//!
//! Jumping over ground of one weight and stopping where it changes is from Carlson, Moghadam,
//! Harabor, Stuckey and Ebrahimi, "Optimal Pathfinding on Weighted Grid Maps" (2023). We mark
//! those stops in a bit plane at each edit.

use std::ops::RangeInclusive;

use super::summaries::{Entry, Summaries, Summary};
use crate::geometry::Direction;
use crate::jps::NeighbourWords;
use crate::raster::{BitPlane, Frame, SECTOR, Sector, SectorBits, Span, ValuePlane};

/// Outside these weights, rounding could reorder straight and diagonal steps, or a long jump
/// could overflow.
pub(crate) const JUMPABLE: RangeInclusive<f32> = 1e-6..=2e6;

/// Marks the uneven positions: those whose weight differs from a neighbour's, and the ends of links.
/// Only positions where the mover can stand count, so what lies under walls never slows a search.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct WeightBoundaries {
    uneven: BitPlane,
    summaries: Summaries,
}

impl WeightBoundaries {
    pub fn new(frame: Frame) -> Self {
        Self { uneven: BitPlane::new(frame), summaries: Summaries::new(frame) }
    }

    pub fn memory(&self) -> usize {
        self.uneven.memory() + self.summaries.memory()
    }

    #[inline]
    pub fn uneven(&self) -> &BitPlane {
        &self.uneven
    }

    /// What the whole grid is like.
    #[inline]
    pub fn total(&self) -> &Summary {
        self.summaries.total()
    }

    /// What a sector of the grid is like.
    #[inline]
    pub fn summary(&self, sector: Sector) -> &Summary {
        &self.summaries.get(sector).summary
    }

    /// The least weight of any position, capped so that an estimate cannot overflow.
    pub fn least_weight(&self) -> f32 {
        self.total().least_weight.min(*JUMPABLE.end())
    }

    /// Marks the uneven positions of `part`, which lies in one sector. `around` has an entry for
    /// each of its rows, and links make the `stops` uneven.
    #[inline(always)]
    pub(super) fn mark(
        &mut self,
        frame: Frame,
        part: Span,
        around: &[NeighbourWords],
        weights: Option<&ValuePlane>,
        stops: Option<SectorBits>,
    ) {
        let window = frame.clip(part.grown(1));
        let weights = weights.filter(|all| !window.sectors().all(|sector| all.is_blank(sector)));
        if weights.is_none() && stops.is_none() && self.total().uneven == 0 {
            return;
        }
        let mut uneven = stops.unwrap_or([0; _]);
        if let Some(weights) = weights {
            let mut rows = [WeightRow::EMPTY; 3];
            let load = |y: i64| WeightRow::load(weights, window, part, y);
            (rows[1], rows[2]) = (load(part.top - 1), load(part.top));
            for (y, around) in part.rows().zip(around) {
                rows = [rows[1], rows[2], load(i64::from(y) + 1)];
                uneven[(y % SECTOR) as usize] |= WeightRow::uneven(&rows, part, around);
            }
        }
        self.uneven.write(part, |_, y| uneven[(y % SECTOR) as usize]);
    }

    /// Sums `sector` up again. The rows of `part` now have these `turning_points`.
    #[inline(always)]
    pub(super) fn summarize(
        &mut self,
        (sector, part): (Sector, Span),
        turning_points: &SectorBits,
        stand: &BitPlane,
        weights: Option<&ValuePlane>,
    ) {
        let mut counts = self.summaries.get(sector).turning_points;
        for row in part.rows().map(|y| (y % SECTOR) as usize) {
            counts[row] = turning_points[row].count_ones() as u8;
        }
        let weights = weights.filter(|weights| !weights.is_blank(sector));
        let summary = Summary {
            turning_points: counts.iter().map(|&count| u32::from(count)).sum(),
            uneven: self.uneven.sector(sector).iter().map(|row| row.count_ones()).sum(),
            ..Summary::of_weights(stand.sector(sector), weights.map(|all| all.sector(sector)))
        };
        self.summaries.set(sector, Entry { summary, turning_points: counts });
    }
}

/// The weights of one row of part of a sector, with the cell before and the cell after.
#[derive(Clone, Copy)]
struct WeightRow {
    weights: [f32; SECTOR as usize + 2],
    /// The weight that all have, if they have one.
    level: Option<f32>,
}

impl WeightRow {
    const EMPTY: Self = Self { weights: [0.0; _], level: None };

    /// Row `y` of `window`, which is `part` and the cells round it that the grid has. Any other
    /// weight means nothing, since no mover stands there.
    #[inline(always)]
    fn load(plane: &ValuePlane, window: Span, part: Span, y: i64) -> Self {
        let (mut row, first) = (Self::EMPTY, (window.left + 1 - part.left) as usize);
        let mut end = first;
        for slice in plane.row(y.clamp(window.top, window.bottom) as u32, window.columns()) {
            row.weights[end..end + slice.len()].copy_from_slice(slice);
            end += slice.len();
        }
        let (one, all) = (row.weights[first], &row.weights[first..end]);
        row.level = all.iter().fold(true, |same, &other| same & (other == one)).then_some(one);
        row
    }

    /// The uneven positions of the middle one of three rows, as bits of its sector's row.
    #[inline(always)]
    fn uneven(rows: &[Self; 3], part: Span, around: &NeighbourWords) -> u64 {
        let level = rows[1].level.filter(|weight| JUMPABLE.contains(weight));
        if level.is_some() && rows.iter().all(|row| row.level == level) {
            return 0;
        }
        let (width, shift) = (part.columns().len(), part.columns().start % SECTOR);
        let here = &rows[1].weights[1..=width];
        let mut uneven = 0;
        for (x, weight) in here.iter().enumerate() {
            uneven |= u64::from(!JUMPABLE.contains(weight)) << x;
        }
        for (dx, dy) in Direction::ALL.map(Direction::offset) {
            let (there, mut differing) = (&rows[(1 + dy) as usize].weights[(1 + dx) as usize..], 0);
            for (x, (here, there)) in here.iter().zip(there).enumerate() {
                differing |= u64::from(here != there) << x;
            }
            uneven |= differing & around.free(dx, dy) >> shift;
        }
        uneven << shift & around.free(0, 0)
    }
}
