//! A goal set as bits, worked out sector by sector as a search comes to them.

use super::{GoalSet, Reachable};
use crate::geometry::Direction;
use crate::raster::{Frame, Pos, SECTOR, Sector, SectorBits, Span};
use crate::search::Paged;

/// The most effort, in cells scanned, spent on a shortcut before searching instead. It keeps
/// the part of a request that cannot be paused short.
pub(super) const SHORTCUT_EFFORT: u64 = 1 << 19;

#[derive(Clone, Copy, Debug)]
struct Mask {
    rows: SectorBits,
    /// The columns that have any bit.
    columns: u64,
}

/// The sectors of one goal set worked out so far. Working one out adds its effort to `scanned`.
#[derive(Debug, Default)]
pub(crate) struct Masks {
    sectors: Paged<Mask>,
}

impl Masks {
    /// Forgets the goal set.
    pub fn reset(&mut self, frame: Frame) {
        self.sectors.reset(frame.sector_count());
    }

    pub fn memory(&self) -> usize {
        self.sectors.memory()
    }

    fn mask(&mut self, goal_set: &GoalSet, sector: Sector, scanned: &mut u64) -> &Mask {
        self.sectors.page(goal_set.frame.sector_index(sector), || {
            let rows = goal_set.mask(sector, scanned);
            Mask { rows, columns: rows.iter().fold(0, |all, row| all | row) }
        })
    }

    pub fn contains(&mut self, goal_set: &GoalSet, pos: Pos, scanned: &mut u64) -> bool {
        self.mask(goal_set, pos.sector(), scanned).rows[(pos.y() % SECTOR) as usize]
            >> (pos.x() % SECTOR)
            & 1
            != 0
    }

    /// The first position of `line` in the goal set, going in `direction`. The line is part of one
    /// row or column of the grid.
    pub fn first_on(
        &mut self,
        goal_set: &GoalSet,
        mut line: Span,
        direction: Direction,
        scanned: &mut u64,
    ) -> Option<Pos> {
        let forwards = matches!(direction, Direction::East | Direction::South);
        while !line.is_empty() {
            let (x, y) = if forwards { (line.left, line.top) } else { (line.right, line.bottom) };
            let sector = Pos::new(x as u32, y as u32).sector();
            let (area, mask) = (sector.span(), self.mask(goal_set, sector, scanned));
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

    /// Adds to `ends` the goal set's positions among the `reachable`, sector by sector outwards from
    /// where they are reached from, until there are `wanted`. Says whether that is all of them:
    /// it also stops when this takes too long.
    pub fn gather(
        &mut self,
        goal_set: &GoalSet,
        bounds: Span,
        reachable: &Reachable,
        wanted: usize,
        ends: &mut Vec<Pos>,
        scanned: &mut u64,
    ) -> bool {
        let (give_up, from) = (*scanned + SHORTCUT_EFFORT, reachable.from);
        for (_, sector) in bounds.sectors_around(from.x().into(), from.y().into()) {
            if *scanned > give_up {
                return false;
            }
            if let Some(mut bits) = reachable.within(sector) {
                bits.iter_mut()
                    .zip(&self.mask(goal_set, sector, scanned).rows)
                    .for_each(|(row, mask)| *row &= mask);
                ends.extend(sector.positions(&bits).take(wanted - ends.len()));
            }
            if ends.len() == wanted {
                return false;
            }
        }
        true
    }
}
