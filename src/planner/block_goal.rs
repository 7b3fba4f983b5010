//! A request's goal, as block search asks about it.

use super::search_goal::{GridGoal, Purpose, passing_cell};
use crate::block::{
    Block, EdgeId, Improvement, Kernel, Mask, SIDE, Scale, Tiling, UNREACHED, window,
};
use crate::cost::Cost;
use crate::geometry::Cell;
use crate::goal_set::Masks;
use crate::grid::View;
use crate::raster::{Pos, Span, bit_range};
use crate::request::{CellTest, Target};
use crate::search::grid::{BlockGoal, Inspection};
use crate::search::{NodeId, Paged, SearchGoal, Visit};

/// The effort of asking a predicate about a cell, and of noting an end, in cells scanned.
const ASKING_EFFORT: u64 = 8;
const NOTING_EFFORT: u64 = 24;

/// What a predicate has said of each block's positions, so that a second visit asks nothing twice.
#[derive(Debug, Default)]
pub(super) struct Verdicts {
    tiling: Tiling,
    /// The positions that were asked about, and those that passed.
    blocks: Paged<[Mask; 2]>,
}

impl Verdicts {
    pub fn reset(&mut self, tiling: Tiling) {
        self.tiling = tiling;
        self.blocks.reset(tiling.len());
    }

    pub fn memory(&self) -> usize {
        self.blocks.memory()
    }
}

impl GridGoal<'_, '_> {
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
        let slot = test.verdicts.tiling.index(block);
        let [asked, passed] = test.verdicts.blocks.page(slot, || [Mask::EMPTY; 2]);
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
                passing_cell(&test.view, goal, block.pos(column, row)).is_some()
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
    fn note_ends(
        &mut self,
        block: Block,
        kernel: &Kernel,
        scale: Scale,
        limit: Cost,
        scanned: &mut u64,
    ) -> Inspection {
        let (costs, mut inspection) = (kernel.costs(), Inspection::default());
        let candidates = Mask::of_span(block, self.test.outline.bounds).and(Mask::OWNED);
        let (reached, mut limit) = (costs.below(u64::MAX).and(candidates), limit);
        let cheap = costs.below(scale.ceil(limit)).and(candidates);
        inspection.is_over_limit = reached != cheap;
        let (ends, is_group) =
            (self.ends(block, cheap, scanned), self.test.purpose == Purpose::Starts);
        for local in ends.ones() {
            let (pos, cost) = (
                block.pos(local.0, local.1),
                costs.get(local).map_or(Cost::NONE, |units| scale.cost(units)),
            );
            *scanned += NOTING_EFFORT;
            if is_group {
                self.test.note_member(NodeId::NONE, pos, cost);
            } else if cost < limit
                && let Visit::Met(cutoff) = self.test.visit(NodeId::NONE, pos, cost, scanned)
            {
                limit = limit.min(cutoff);
                inspection.cutoff = Some(limit);
            }
        }
        if is_group && !ends.is_empty() {
            inspection.cutoff = self.test.findings.dearest();
            *scanned += inspection.cutoff.map_or(0, |_| 4 * self.test.members.len() as u64);
        }
        inspection
    }

    /// The key of an edge if the estimate is more than [`Heuristic`](crate::search::grid::Heuristic)'s.
    #[inline(never)]
    fn refined_key(
        &mut self,
        edge: EdgeId,
        improved: &Improvement,
        scale: Scale,
        key: Cost,
    ) -> Option<Cost> {
        let (test, landmarks) = (&*self.test, self.landmarks);
        let by_links = |ground| match test.link_bounds {
            Some(links) => crate::cpu::with_best_instructions(
                #[inline(always)]
                || links.edge_key(&test.view, landmarks, (edge, improved, scale), ground),
            ),
            None => Some(ground),
        };
        if test.request.has_estimate() {
            let key = by_links(key)?;
            let reached = (0..SIDE).filter(|&along| improved.offsets[along] != UNREACHED);
            let keys = reached.filter_map(|along| {
                let cost = scale.cost(improved.base + u64::from(improved.offsets[along]));
                Some(cost + self.estimate(edge.pos(along).into())?)
            });
            return keys.min().map(|guessed| guessed.max(key));
        }
        if !test.outline.is_informative() {
            return by_links(key);
        }
        // No position of the edge is more than half its length from the middle.
        let (least, half) = (self.heuristic.least, SIDE / 2);
        let slack = least.straight * half as u32 + self.heuristic.discount;
        let bound = Cost(test.outline.bound(edge.pos(half), least).0.saturating_sub(slack.0));
        by_links(key.max(scale.cost(improved.least()) + bound))
    }
}

impl BlockGoal for GridGoal<'_, '_> {
    #[inline(always)]
    fn is_ready_for(&mut self, block: Block, scanned: &mut u64) -> bool {
        if let Some(landmarks) = self.landmarks.filter(|_| self.heuristic.range.is_some()) {
            landmarks.prefetch_edges(block);
        }
        !(self.is_near(block) && self.is_drawn()) || self.draw(block, scanned)
    }

    #[inline(always)]
    fn inspect(
        &mut self,
        block: Block,
        kernel: &Kernel,
        scale: Scale,
        limit: Cost,
        scanned: &mut u64,
    ) -> Inspection {
        if self.is_near(block) {
            self.note_ends(block, kernel, scale, limit, scanned)
        } else {
            Inspection::default()
        }
    }

    #[inline(always)]
    fn edge_key(&mut self, edge: EdgeId, improved: &Improvement, scale: Scale) -> Option<Cost> {
        // Landmarks hold no distances for a start that the unit cannot stand on.
        if self.test.escaping.is_some() && improved.least() == 0 {
            return Some(Cost::ZERO);
        }
        let key = self.heuristic.edge_key(self.landmarks, edge, improved, scale);
        if self.refines { self.refined_key(edge, improved, scale, key) } else { Some(key) }
    }

    fn estimate_at(&mut self, pos: Pos) -> Option<Cost> {
        self.estimate(pos.into())
    }
}

impl GridGoal<'_, '_> {
    /// Whether `block` holds any position of the bounds of the goal.
    #[inline(always)]
    fn is_near(&self, block: Block) -> bool {
        let Span { right, bottom, .. } = block.span();
        self.heuristic.overlaps(block.origin(), Pos::new(right as u32, bottom as u32))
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
