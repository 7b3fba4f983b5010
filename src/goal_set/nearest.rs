//! The reachable positions that come nearest to meeting a goal, found without a flood.

use super::masks::SHORTCUT_EFFORT;
use super::{GoalSet, Reachable, Shortfall};
use crate::geometry::Cell;
use crate::raster::{Pos, SECTOR, SectorBits, Span};

/// Branch and bound over ever smaller squares: no position of a square is nearer than its centre
/// by more than the distance between them.
struct Quadtree<'a> {
    goal_set: &'a GoalSet<'a>,
    reachable: &'a Reachable<'a>,
    best: f64,
    ends: &'a mut Vec<Cell>,
    scanned: u64,
}

impl GoalSet<'_> {
    /// Fills `ends` with the `reachable` positions whose shortfall is least, row by row, and adds
    /// the effort to `scanned`. Returns false if that took too long to finish.
    pub fn nearest_positions(
        &self,
        reachable: &Reachable,
        ends: &mut Vec<Cell>,
        scanned: &mut u64,
    ) -> bool {
        ends.clear();
        let mut tree =
            Quadtree { goal_set: self, reachable, best: f64::INFINITY, ends, scanned: 0 };
        let side = self.frame.0.width.max(self.frame.0.height).max(SECTOR).next_power_of_two();
        tree.descend(Pos::new(0, 0), side, None);
        *scanned += tree.scanned;
        let finished = tree.scanned <= SHORTCUT_EFFORT;
        ends.sort_unstable_by_key(|cell| (cell.y, cell.x));
        finished
    }
}

impl Quadtree<'_> {
    /// `reachable` is the sector that the square lies in, once it lies in one.
    fn descend(&mut self, corner: Pos, side: u32, reachable: Option<&SectorBits>) {
        if side == SECTOR && reachable.is_none() {
            if let Some(bits) = self.reachable.within(corner.sector()) {
                self.descend(corner, side, Some(&bits));
            }
            return;
        }
        let half = side / 2;
        let mut quarters = [(0, 0), (half, 0), (0, half), (half, half)].map(|(dx, dy)| {
            let corner = Pos::new(corner.x() + dx, corner.y() + dy);
            (
                if self.has_positions(corner, half, reachable) {
                    self.centre_gap(corner, half)
                } else {
                    f64::INFINITY
                },
                corner,
            )
        });
        quarters.sort_unstable_by(|one, other| one.0.total_cmp(&other.0).then(one.1.cmp(&other.1)));
        let radius = f64::from(half / 2) * 1.415 + 1e-6;
        for (gap, corner) in quarters {
            if gap.is_infinite() || gap - radius > self.best || self.scanned > SHORTCUT_EFFORT {
                return;
            }
            if half > 1 {
                self.descend(corner, half, reachable);
            } else {
                self.consider(corner, gap);
            }
        }
    }

    fn has_positions(&self, corner: Pos, side: u32, reachable: Option<&SectorBits>) -> bool {
        let Some(rows) = reachable else { return self.goal_set.frame.all().contains(corner) };
        let columns = ((1 << side) - 1) << (corner.x() % SECTOR);
        rows[(corner.y() % SECTOR) as usize..][..side as usize].iter().fold(0, |all, row| all | row)
            & columns
            != 0
    }

    fn centre_gap(&mut self, corner: Pos, side: u32) -> f64 {
        self.goal_set.gap(
            Span::point((corner.x() + side / 2).into(), (corner.y() + side / 2).into()),
            &mut self.scanned,
        )
    }

    fn consider(&mut self, pos: Pos, gap: f64) {
        let (shortfall, least) = (Shortfall::new(gap), Shortfall::new(self.best));
        if shortfall < least {
            self.ends.clear();
            self.best = gap;
        }
        if shortfall <= least {
            self.ends.push(self.goal_set.frame.cell(pos));
        }
    }
}
