//! A request's goal, as block search asks about it.

use super::search_goal::{GridGoal, Purpose, passing_cells};
use crate::block::{Block, EdgeId, Improvement, Mask, SIDE, Scale, Tiling, window};
use crate::cost::Cost;
use crate::geometry::Cell;
use crate::goal_set::Masks;
use crate::grid::View;
use crate::raster::{Pos, Span, bit_range};
use crate::request::{CellTest, Target};
use crate::search::grid::{BlockGoal, Inspection};
use crate::search::{NodeId, Paged, Visit};

/// The effort of asking a predicate about a cell, and of noting an end, in cells scanned.
const ASKING_EFFORT: u64 = 8;
const NOTING_EFFORT: u64 = 24;

/// What a predicate has said of each block's positions, so that a second visit asks nothing twice.
/// It has the positions that were asked about, and those that passed.
pub(super) type Verdicts = Paged<[Mask; 2]>;

impl GridGoal<'_, '_> {
    /// Whether `block` holds any position of the bounds of the goal.
    #[inline(always)]
    fn is_near(&self, block: Block) -> bool {
        let Span { right, bottom, .. } = block.span();
        self.heuristic.ground.overlaps(block.origin(), Pos::new(right as u32, bottom as u32))
    }

    /// Whether its ends are drawn as masks.
    #[inline(always)]
    fn is_drawn(&self) -> bool {
        let test = &*self.test;
        !(test.outline.is_whole
            || test.purpose == Purpose::Flood
            || test.request.goal.is_predicate())
    }

    #[inline(never)]
    fn draw(&mut self, block: Block, scanned: &mut u64) -> bool {
        let test = &mut *self.test;
        let until = *scanned + Masks::STEP_EFFORT;
        let mut sectors = block.span().intersection(test.outline.bounds).sectors();
        sectors.all(|sector| {
            *scanned < until && test.masks.rows(&test.goal_set, sector, scanned).is_some()
        })
    }

    /// The positions among those `reached` at which the search may end.
    fn ends(&mut self, block: Block, reached: Mask, scanned: &mut u64) -> Mask {
        let (is_drawn, test) = (self.is_drawn(), &mut *self.test);
        if is_drawn {
            let bounds = test.outline.bounds;
            return reached.and(window(block, |sector| {
                let is_wanted =
                    !sector.span().intersection(bounds).intersection(block.span()).is_empty();
                let rows =
                    is_wanted.then(|| test.masks.rows(&test.goal_set, sector, scanned).copied());
                rows.flatten().unwrap_or([0; _])
            }));
        }
        let goal = &test.request.goal;
        let (Target::Predicate { test: passes, next_to }, Purpose::Goal) =
            (&goal.target, test.purpose)
        else {
            return reached;
        };
        let slot = Tiling::new(test.view.frame).index(block);
        let [asked, passed] = test.verdicts.page(slot, || [Mask::EMPTY; 2]);
        let (fresh, origin) = (reached.without(*asked), test.view.frame.cell(block.origin()));
        let (width, height) = test.view.mover.size;
        let cells =
            if *next_to && width * height > 1 { 2 * u64::from(width + height) + 4 } else { 1 };
        *scanned += u64::from(fresh.count()) * cells * ASKING_EFFORT;
        *asked = asked.or(fresh);
        if *next_to && (width, height) == (1, 1) {
            *passed = passed.or(next_to_passing(&test.view, block, fresh, &**passes));
        } else if *next_to {
            let meets = |&(column, row): &_| {
                passing_cells(&test.view, goal, block.pos(column, row)).next().is_some()
            };
            fresh.ones().filter(meets).for_each(|local| passed.set(local));
        } else {
            for (row, y) in (0..SIDE).zip(origin.y..=i32::MAX) {
                if fresh.0[row] != 0 {
                    passed.0[row] |=
                        passes.along_row(Cell { y, ..origin }, fresh.0[row].into()) as u16;
                }
            }
        }
        reached.and(*passed)
    }

    #[inline(never)]
    fn note_ends(&mut self, seen: &mut Inspection, scanned: &mut u64) {
        let (block, costs, scale, mut limit) =
            (seen.block, seen.kernel.costs(), seen.scale, seen.limit);
        let candidates = Mask::of_span(block, self.test.outline.bounds).and(Mask::OWNED);
        let cheap = costs.below(scale.ceil(limit)).and(candidates);
        seen.is_over_limit = costs.below(u64::MAX).and(candidates) != cheap;
        let (ends, is_group) =
            (self.ends(block, cheap, scanned), self.test.purpose == Purpose::Starts);
        for local in ends.ones() {
            let pos = block.pos(local.0, local.1);
            let cost = costs.get(local).map_or(Cost::NONE, |units| scale.cost(units));
            *scanned += NOTING_EFFORT;
            if is_group {
                self.test.note_member(NodeId::NONE, pos, cost);
            } else if cost < limit
                && let Visit::Met(cutoff) = self.test.visit(NodeId::NONE, pos, cost, scanned)
            {
                limit = limit.min(cutoff);
                seen.cutoff = limit;
            }
        }
        if is_group
            && !ends.is_empty()
            && let Some(dearest) = self.test.findings.dearest()
        {
            seen.cutoff = seen.cutoff.min(dearest);
            *scanned += 4 * self.test.members.len() as u64;
        }
    }
}

impl BlockGoal for GridGoal<'_, '_> {
    #[inline(always)]
    fn is_ready_for(&mut self, block: Block, scanned: &mut u64) -> bool {
        if let Some(index) = self.heuristic.index.filter(|_| self.heuristic.ground.aim.is_some()) {
            index.prefetch_edges(block);
        }
        !(self.is_near(block) && self.is_drawn()) || self.draw(block, scanned)
    }

    #[inline(always)]
    fn inspect(&mut self, seen: &mut Inspection, scanned: &mut u64) {
        if self.is_near(seen.block) {
            self.note_ends(seen, scanned);
        }
    }

    #[inline(always)]
    fn edge_key(&mut self, edge: EdgeId, improved: &Improvement, scale: Scale) -> Option<Cost> {
        // An index holds no distances for a start that the unit cannot stand on.
        if self.test.escaping.is_some() && improved.least() == 0 {
            return Some(Cost::ZERO);
        }
        self.heuristic.edge_key(edge, improved, scale)
    }

    fn estimate_at(&mut self, pos: Pos) -> Option<Cost> {
        self.heuristic.at(pos)
    }
}

/// The `positions` of `block` that have a passing cell next to them. It asks about each cell once,
/// not once for each of its neighbours.
fn next_to_passing(view: &View, block: Block, positions: Mask, passes: &dyn CellTest) -> Mask {
    // Rows and bits count from the cell above and before the block's first.
    let (all, Span { left, top, .. }) = (view.frame.all(), block.span().grown(1));
    let (mut wanted, mut passing) = ([0_u32; SIDE + 2], [0_u32; SIDE + 2]);
    for (row, bits) in positions.0.into_iter().map(u32::from).enumerate() {
        wanted[row..row + 3].iter_mut().for_each(|wanted| *wanted |= bits | bits << 1 | bits << 2);
    }
    let columns = bit_range(-left, all.right - left);
    for (row, y) in (0..SIDE + 2).zip(top..=all.bottom).filter(|&(_, y)| y >= 0) {
        let Cell { x, y } = view.frame.cell(Pos::new(block.origin().x(), y as u32));
        passing[row] =
            passes.along_row(Cell::new(x.wrapping_sub(1), y), wanted[row] & columns as u32);
    }
    let around = |row: usize| {
        let (beside, beyond) = (passing[row + 1], passing[row] | passing[row + 2]);
        (beside | beside >> 2 | beyond | beyond >> 1 | beyond >> 2) as u16
    };
    positions.and(Mask(std::array::from_fn(around)))
}
