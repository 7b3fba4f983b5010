//! Drawing one sector of a goal set as bits, in steps of bounded effort.
//!
//! The positions within a distance of the target are the union of a rounded rectangle for each leaf
//! of its tree. The tree is walked from the nearest leaf on, and a part is passed over if even its
//! whole hull would add nothing.

use super::shape::{Part, Shape};
use super::sight::Filtering;
use super::{BEYOND, GoalSet, Sight};
use crate::raster::{BitPlane, SECTOR, Sector, SectorBits, Span, bit_range};
use crate::request::sorted_cells_in;

/// A layer is spread a row at a time if a cell's reach and the unit's size are each below this.
/// Together they then fit in half a word to either side, and the pass is a short step.
const SHORT_REACH: i64 = 12;
/// The effort of beginning a pass, and of drawing one row of a part, in cells scanned.
const PASS_EFFORT: u64 = 256;
const ROW_EFFORT: u64 = 16;

/// The passes of a drawing, in order.
#[derive(Clone, Copy, Debug, Default)]
enum Pass {
    /// `bits` gathers the positions within the greatest distance.
    NearEnough,
    /// `bits` gathers those that are too far or too near.
    RuledOut,
    /// `bits` loses the positions that see no target.
    Seeing(Filtering),
    /// `bits` is the mask.
    #[default]
    Done,
}

/// A sector that is being drawn.
#[derive(Clone, Debug)]
pub(super) struct Drawing {
    pub sector: Option<Sector>,
    pass: Pass,
    bits: SectorBits,
    /// The pass's distance, squared.
    limit: f64,
    /// The parts that the pass has yet to look at, the next one last.
    parts: Vec<Part>,
}

impl Default for Drawing {
    fn default() -> Self {
        Self { sector: None, pass: Pass::default(), bits: [0; _], limit: 0.0, parts: Vec::new() }
    }
}

impl Drawing {
    /// Draws `sector` until `scanned` reaches `until`, and returns the mask if that is complete. It
    /// goes on from the last call, if that was for the same sector.
    pub fn advance(
        &mut self,
        goal_set: &GoalSet,
        sector: Sector,
        scanned: &mut u64,
        until: u64,
    ) -> Option<&SectorBits> {
        if self.sector != Some(sector) {
            if *scanned >= until {
                return None;
            }
            self.parts.clear();
            (self.sector, self.pass) = (Some(sector), Pass::NearEnough);
            self.bits = [if goal_set.max < BEYOND { 0 } else { u64::MAX }; _];
            self.begin_pass(goal_set, sector, goal_set.max, scanned);
        }
        loop {
            while let Some(part) = self.parts.pop_if(|_| *scanned < until) {
                self.look_at(goal_set, sector, &part, scanned);
            }
            match self.pass {
                _ if !self.parts.is_empty() => return None,
                Pass::NearEnough if goal_set.min > 0.0 => {
                    (self.pass, self.bits) = (Pass::RuledOut, self.bits.map(|row| !row));
                    self.begin_pass(goal_set, sector, goal_set.min.next_down(), scanned);
                }
                Pass::NearEnough => self.pass = Pass::Seeing(Filtering::default()),
                Pass::RuledOut => {
                    (self.pass, self.bits) =
                        (Pass::Seeing(Filtering::default()), self.bits.map(|row| !row))
                }
                Pass::Seeing(mut next) => {
                    let filter = |sight: Sight| {
                        sight.filter(sector, &mut self.bits, &mut next, scanned, until)
                    };
                    if !goal_set.sight.is_none_or(filter) {
                        self.pass = Pass::Seeing(next);
                        return None;
                    }
                    self.pass = Pass::Done;
                }
                Pass::Done => return Some(&self.bits),
            }
        }
    }

    /// Begins to add the positions that are at most `distance` from the target.
    fn begin_pass(&mut self, goal_set: &GoalSet, sector: Sector, distance: f64, scanned: &mut u64) {
        if self.is_covered() {
            return;
        }
        *scanned += PASS_EFFORT;
        self.limit = squared_limit(distance);
        let (targets, size, radius) = (&goal_set.targets, goal_set.size, self.limit.sqrt() as i64);
        match targets.shape {
            Shape::Layer(layer) if radius.max(size.0.max(size.1).into()) < SHORT_REACH => {
                *scanned += 512 * (1 + radius as u64).pow(2);
                self.spread(goal_set, layer.plane(), sector);
            }
            Shape::Positions(cells) => {
                // Each row that has any of the cells is found by bisection.
                let rows = cells.len().min(SECTOR as usize) as u64;
                *scanned += ROW_EFFORT / 4 * rows * u64::from(cells.len().max(1).ilog2());
                let inside = sorted_cells_in(cells, targets.frame, sector.span());
                for pos in inside.filter_map(|cell| targets.frame.pos(cell)) {
                    *scanned += ROW_EFFORT;
                    self.bits[(pos.y() % SECTOR) as usize] |= 1 << (pos.x() % SECTOR);
                }
            }
            _ => {
                let near = sector.span().covered_by(size).grown(radius);
                self.parts.extend(targets.root(near, scanned));
            }
        }
    }

    fn is_covered(&self) -> bool {
        self.bits.iter().all(|&row| row == u64::MAX)
    }

    fn look_at(&mut self, goal_set: &GoalSet, sector: Sector, part: &Part, scanned: &mut u64) {
        let (area, limit, radius) = (sector.span(), self.limit, self.limit.sqrt() as i64);
        let overlap = part.hull.overlapped_by(goal_set.size);
        let mut rows = area.intersection(overlap.grown(radius)).rows();
        let mut reach_in = |y: u32| {
            *scanned += ROW_EFFORT;
            let dy = overlap.gaps(Span::point(overlap.left, y.into())).1 as f64;
            let half = if dy == 0.0 { radius } else { (limit - dy * dy).sqrt() as i64 };
            bit_range(overlap.left - half - area.left, overlap.right + half - area.left)
        };
        if part.is_full() {
            rows.for_each(|y| self.bits[y as usize % 64] |= reach_in(y));
            if self.is_covered() {
                self.parts.clear();
            }
        } else if rows.any(|y| reach_in(y) & !self.bits[y as usize % 64] != 0) {
            let halves = goal_set.targets.split_towards(part, area, scanned);
            self.parts.extend(halves.into_iter().rev().flatten());
        }
    }

    /// A whole pass for a layer and a short reach, all the cells of a row at once.
    fn spread(&mut self, goal_set: &GoalSet, layer: &BitPlane, sector: Sector) {
        let GoalSet { targets, size, .. } = *goal_set;
        let (area, limit, radius) = (sector.span(), self.limit, self.limit.sqrt() as i64);
        let (wider, taller) = (size.0 - 1, i64::from(size.1 - 1));
        let halves: [u32; SHORT_REACH as usize] =
            std::array::from_fn(|dy| (limit - (dy * dy) as f64).sqrt() as u32);
        let near = targets.frame.clip(area.covered_by(size).grown(radius));
        let skipped = sorted_cells_in(targets.skipped, targets.frame, near);
        let mut skipped = skipped.map(|cell| targets.frame.span(cell)).peekable();
        for y in near.rows() {
            let word = |column| u128::from(layer.word(column, y));
            let mut cells = word(sector.x.wrapping_sub(1)) >> 32
                | word(sector.x) << 32
                | word(sector.x + 1) << 96;
            while let Some(cell) = skipped.next_if(|cell| cell.top == i64::from(y)) {
                cells &= !(1 << (cell.left - area.left + 32));
            }
            if cells == 0 {
                continue;
            }
            let overlapped = (0..wider).fold(cells, |bits, _| bits | bits >> 1);
            let (top, bottom) = (i64::from(y) - taller, i64::from(y));
            for row in (top - radius).max(area.top)..(bottom + radius).min(area.bottom) + 1 {
                let half = halves[(top - row).max(row - bottom).max(0) as usize];
                let reached = (0..half).fold(overlapped, |bits, _| bits | bits << 1 | bits >> 1);
                self.bits[row as usize % 64] |= (reached >> 32) as u64;
            }
        }
    }
}

impl GoalSet<'_> {
    /// The positions of `sector` that meet the goal, whether a unit can stand there or not.
    pub fn mask(&self, sector: Sector, scanned: &mut u64) -> SectorBits {
        *Drawing::default().advance(self, sector, scanned, u64::MAX).expect("there is no limit")
    }
}

/// The greatest whole number whose square root is at most `distance`.
fn squared_limit(distance: f64) -> f64 {
    let near = (distance * distance) as u128 as f64;
    [near + 1.0, near].into_iter().find(|squared| squared.sqrt() <= distance).unwrap_or(near - 1.0)
}
