//! Making the distances true again after an edit has opened a shortcut.

use std::sync::Arc;

use super::edges::EdgeDistances;
use super::flood::{Distances, Flood};
use super::rows::Rows;
use super::{FAR, Landmarks, Present, Quanta};
use crate::block::{Block, EdgeId, Kernel, Line, Side, Square, Tiling};
use crate::cpu::with_best_instructions;
use crate::raster::Span;

/// Most repairs end within this many visits. Every lane gets them before any gets more.
pub(super) const QUICK_VISITS: u32 = 6;
/// A visit here takes about this much work besides the kernel's, without rows and with them.
const UPKEEP_WORK: [u64; 2] = [8, 30];
/// Once a lane has a call for one block in so many, measuring afresh is the quicker way.
const BLOCKS_PER_CALL: usize = 32;

/// One lane's flood, which is under way.
#[derive(Clone, Debug)]
pub(super) struct Repair {
    pub flood: Flood,
    /// How many of its quick visits it has had.
    pub visits: u32,
}

struct LaneDistances<'a> {
    lane: usize,
    edges: &'a mut EdgeDistances,
    rows: Option<&'a mut Rows>,
}

impl Distances for LaneDistances<'_> {
    #[inline(always)]
    fn edge(&self, edge: EdgeId) -> Line {
        self.edges.get(self.lane, edge)
    }

    #[inline(always)]
    fn set_edge(&mut self, edge: EdgeId, units: &Line) {
        self.edges.set(self.lane, edge, units);
    }

    #[inline(always)]
    fn record(&mut self, block: Block, units: &Square) {
        if let Some(rows) = &mut self.rows {
            let mut quanta = [Quanta::FAR; _];
            Quanta::round(&units.0, &mut quanta);
            rows.set_block(self.lane, block, &quanta);
        }
    }
}

impl Landmarks {
    /// Eases the basis within `shortcuts`, and sets the lanes that reach there aside for repair.
    pub fn ease(&mut self, shortcuts: &[Span], present: Present) {
        shortcuts.iter().for_each(|&span| self.basis.ease(span, present));
        // A position's row goes by whether its neighbours are turning points.
        let (frame, margin) = (self.basis.frame, if self.has_rows() { 2 } else { 0 });
        let changed = shortcuts.iter().map(|span| frame.clip(span.grown(margin)));
        if let Some(rows) = &mut self.rows {
            let sectors = distinct(changed.clone().flat_map(Span::sectors));
            sectors.into_iter().for_each(|sector| rows.renumber(&self.basis, sector));
        }
        let blocks = distinct(changed.flat_map(Block::touching));
        for (index, lane) in self.lanes.iter_mut().enumerate() {
            for &block in &blocks {
                if lane.repair.as_ref().is_some_and(|repair| repair.flood.waits(block)) {
                    continue;
                }
                let least =
                    |side| self.edges.get(index, block.edge(side)).into_iter().fold(FAR, u32::min);
                let side =
                    Side::ALL.into_iter().min_by_key(|&side| least(side)).expect("four sides");
                let distance = least(side);
                if distance < FAR {
                    let new =
                        || Arc::new(Repair { flood: Flood::new(Tiling::new(frame)), visits: 0 });
                    Arc::make_mut(lane.repair.get_or_insert_with(new))
                        .flood
                        .call(distance, block, side);
                }
            }
        }
    }

    /// Repairs lanes until none needs it or `budget` is spent, and returns the work done, which is
    /// over by one visit at most. With no limit, it may use the current rayon pool.
    pub fn mend(&mut self, budget: u64) -> u64 {
        let repairs = self.lanes.iter().flat_map(|lane| &lane.repair);
        let calls: usize = repairs.map(|repair| repair.flood.len()).sum();
        if budget == u64::MAX
            && calls * BLOCKS_PER_CALL > Tiling::new(self.basis.frame).len() * self.lanes.len()
        {
            self.remeasure();
            return 0;
        }
        let (mut kernel, mut spent) = (Kernel::new(), 0);
        while let Some(lane) = self.next_to_repair().filter(|_| spent < budget) {
            spent += self.repair(lane, &mut kernel, budget - spent);
        }
        spent
    }

    /// An edit's share: the quick visits, which end the repairs after a cell that is no shortcut, or
    /// else one more visit. So a flood of edits costs little more with an index than without.
    pub fn mend_a_little(&mut self) {
        const MOST_WORK: u64 = 4000;

        let (mut kernel, mut spent) = (Kernel::new(), 0);
        while let Some(lane) = self.next_to_repair().filter(|_| spent < MOST_WORK) {
            if self.lanes[lane].repair.as_ref().is_some_and(|repair| repair.visits == QUICK_VISITS)
            {
                self.repair(lane, &mut kernel, 1);
                return;
            }
            spent += self.repair(lane, &mut kernel, MOST_WORK - spent);
        }
    }

    /// One lane is seen through before the next, so that searches have it back soon.
    fn next_to_repair(&self) -> Option<usize> {
        let visits =
            |lane: usize| Some((self.lanes[lane].repair.as_ref()?.visits == QUICK_VISITS, lane));
        (0..self.lanes.len()).filter_map(visits).min().map(|(_, lane)| lane)
    }

    /// Goes on with one lane, but not past the last of its quick visits.
    fn repair(&mut self, lane: usize, kernel: &mut Kernel, budget: u64) -> u64 {
        let (upkeep, mut spent) = (UPKEEP_WORK[usize::from(self.has_rows())], 0);
        let Some(repair) = self.lanes[lane].repair.as_mut().map(Arc::make_mut) else { return 0 };
        let pricing = self.basis.pricing(self.design.charge(lane, &self.basis), self.scale);
        let mut distances =
            LaneDistances { lane, edges: &mut self.edges, rows: self.rows.as_mut() };
        let is_quick = repair.visits < QUICK_VISITS;
        with_best_instructions(
            #[inline(always)]
            || {
                while !repair.flood.is_done()
                    && spent < budget
                    && is_quick == (repair.visits < QUICK_VISITS)
                {
                    repair.flood.visit_next(kernel, &pricing, &self.basis.stand, &mut distances);
                    repair.visits += u32::from(is_quick);
                    spent += kernel.take_work() + upkeep;
                }
            },
        );
        self.lanes[lane].repair.take_if(|repair| repair.flood.is_done());
        spent
    }
}

fn distinct<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut items: Vec<_> = items.collect();
    items.sort_unstable();
    items.dedup();
    items
}
