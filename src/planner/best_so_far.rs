//! The best path of a search that a limit has stopped.

use super::driver::{Driver, Job, Stage};
use super::phase::SearchPhase;
use super::strategy::{Successors, block_cap};
use super::tracing::{Recipient, Tracing};
use crate::cost::Cost;
use crate::goal_set::GoalSet;
use crate::raster::Pos;
use crate::route::Outcome;
use crate::search::Via;
use crate::search::grid::BlockView;
use crate::status::{Limit, Status};

/// The effort of looking at a node, in cells scanned.
const NODE_EFFORT: u64 = 16;

/// How far the look through a stopped search's nodes has come.
#[derive(Clone, Copy, Debug)]
pub(super) struct Salvage {
    pub phase: SearchPhase,
    limit: Limit,
    next_node: usize,
}

impl Driver {
    pub(super) fn open_salvage(&mut self, job: &Job, phase: SearchPhase, limit: Limit) {
        // A search that has seen an end, though not proved it the best, needs no other.
        let next_node = if self.arena.findings.ends[0].is_some() { usize::MAX } else { 0 };
        self.arena.approach.reset(job.view.frame);
        self.stage = Stage::Salvaging(Salvage { phase, limit, next_node });
    }

    /// Looks at nodes until the driver's work reaches `pause_at`, and answers after the last.
    pub(super) fn salvage(&mut self, job: &mut Job, mut salvage: Salvage, pause_at: u64) {
        let (view, Salvage { phase, limit, .. }) = (job.view, salvage);
        let goal_set = GoalSet::of(&job.request.goal, &view);
        let (by_blocks, max_cost) =
            (phase.successors == Successors::Blocks, job.request.options.max_cost);
        let blocks = by_blocks
            .then(|| BlockView::new(view, job.request, phase.start, phase.heading()).scale());
        let cap = if by_blocks { block_cap(max_cost) } else { Cost::NONE };
        while let Some((id, node)) = self.arena.scratch.search.open.nth(salvage.next_node) {
            if self.work() >= pause_at {
                self.stage = Stage::Salvaging(salvage);
                return;
            }
            let scanned = &mut self.arena.scratch.search.tally.effort.scanned;
            salvage.next_node += 1;
            let mut consider = |pos: Pos, cost: Cost| {
                *scanned += NODE_EFFORT;
                if cost < cap
                    && (pos != phase.start || view.can_stand(pos))
                    && let Some(shortfall) = self.arena.approach.offer(&goal_set, pos, scanned)
                {
                    self.arena.findings.note(0, (id, pos), cost, (shortfall.0, cost.0));
                }
            };
            match blocks {
                // A block's node stands for the edge that it was entered by.
                Some(_) if node.via == Via::NONE => consider(phase.start, Cost::ZERO),
                Some(scale) => {
                    let entered = self.arena.scratch.blocks.entered(&node);
                    entered.for_each(|(pos, units)| consider(pos, scale.cost(units)));
                }
                None => consider(node.pos(), node.cost),
            }
        }
        self.stage = Stage::NextStart;
        match self.arena.findings.ends[0] {
            Some(end) => self.open_trace(job, phase, end, Recipient::Stopped(limit)),
            None => {
                self.conclude(job, Outcome::over_limit(limit, view.revision), Some(phase.method))
            }
        }
    }

    pub(super) fn answer_stopped(&mut self, job: &mut Job, path: &Tracing, limit: Limit) {
        let stopped = Outcome::over_limit(limit, job.view.revision);
        let outcome = Outcome { status: Status::Partial, cost: Some(path.cost), ..stopped };
        self.conclude_with_path(job, outcome, Some(path.phase.method), path.first);
    }
}
