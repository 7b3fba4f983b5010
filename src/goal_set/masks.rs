//! A goal set as bits, worked out sector by sector as a search comes to them.

use super::GoalSet;
use super::draw::Drawing;
use crate::geometry::Direction;
use crate::raster::{Frame, Pos, SECTOR, Sector, SectorBits, Span};
use crate::search::{Effort, Paged};

/// The effort of keeping a mask, in cells scanned.
const KEEPING_EFFORT: u64 = 512;

#[derive(Clone, Copy, Debug)]
struct Mask {
    rows: SectorBits,
    /// The columns that have any bit.
    columns: u64,
}

/// The sectors of one goal set worked out so far. Working one out adds its effort to `scanned`.
#[derive(Clone, Debug, Default)]
pub(crate) struct Masks {
    sectors: Paged<Mask>,
    drawing: Drawing,
}

impl Masks {
    /// The effort that one step of a search or a survey may spend on drawing.
    pub const STEP_EFFORT: u64 = 768 * Effort::CELLS_PER_WORK;

    /// Forgets the goal set.
    pub fn reset(&mut self, frame: Frame) {
        self.sectors.reset(frame.sector_count());
        self.drawing.sector = None;
    }

    pub fn memory(&self) -> usize {
        self.sectors.memory()
    }

    /// `None` if `scanned` reaches `until` before the mask is drawn.
    #[inline]
    fn mask(
        &mut self,
        goal_set: &GoalSet,
        sector: Sector,
        scanned: &mut u64,
        until: u64,
    ) -> Option<&Mask> {
        let slot = goal_set.targets.frame.sector_index(sector);
        if self.sectors.get(slot).is_none() {
            let rows = *self.drawing.advance(goal_set, sector, scanned, until)?;
            *scanned += KEEPING_EFFORT;
            let columns = rows.iter().fold(0, |all, row| all | row);
            self.sectors.page(slot, || Mask { rows, columns });
        }
        self.sectors.get(slot)
    }

    /// The positions of `sector` that are in the goal set, or `None` if they take more than a step
    /// to draw. Another call for the same sector then goes on.
    pub fn rows(
        &mut self,
        goal_set: &GoalSet,
        sector: Sector,
        scanned: &mut u64,
    ) -> Option<&SectorBits> {
        let until = *scanned + Self::STEP_EFFORT;
        self.mask(goal_set, sector, scanned, until).map(|mask| &mask.rows)
    }

    /// Whether `pos` is in the goal set, or `None` as for [`Self::rows`].
    pub fn contains(&mut self, goal_set: &GoalSet, pos: Pos, scanned: &mut u64) -> Option<bool> {
        let rows = self.rows(goal_set, pos.sector(), scanned)?;
        Some(rows[(pos.y() % SECTOR) as usize] >> (pos.x() % SECTOR) & 1 != 0)
    }

    /// The first position of `line` that may be in the goal set, going in `direction`. The line is
    /// part of one row or column of the grid. Once `scanned` has reached `until`, any position of
    /// a sector that is not yet drawn may be.
    pub fn first_on(
        &mut self,
        goal_set: &GoalSet,
        mut line: Span,
        direction: Direction,
        scanned: &mut u64,
        until: u64,
    ) -> Option<Pos> {
        let forwards = matches!(direction, Direction::East | Direction::South);
        while !line.is_empty() {
            let (x, y) = if forwards { (line.left, line.top) } else { (line.right, line.bottom) };
            let first = Pos::new(x as u32, y as u32);
            let (sector, area) = (first.sector(), first.sector().span());
            let Some(mask) = self.mask(goal_set, sector, scanned, until) else {
                return Some(first);
            };
            if line.top == line.bottom {
                let bits = mask.rows[y as usize % 64] & line.columns_in(sector);
                if bits != 0 {
                    let column = if forwards { bits.trailing_zeros() } else { bits.ilog2() };
                    return Some(Pos::new(area.left as u32 + column, y as u32));
                }
            } else if mask.columns >> (x % 64) & 1 != 0 {
                let mut hits = line
                    .intersection(area)
                    .rows()
                    .filter(|&y| mask.rows[y as usize % 64] >> (x % 64) & 1 != 0);
                if let Some(y) = if forwards { hits.next() } else { hits.next_back() } {
                    return Some(Pos::new(x as u32, y));
                }
            }
            match direction {
                Direction::East => line.left = area.right + 1,
                Direction::South => line.top = area.bottom + 1,
                Direction::West => line.right = area.left - 1,
                _ => line.bottom = area.top - 1,
            }
        }
        None
    }
}
