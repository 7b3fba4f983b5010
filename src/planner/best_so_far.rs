//! The best path of a search that a limit has stopped.

use super::driver::{Driver, Job, Stage};
use super::phase::SearchPhase;
use crate::goal_set::GoalSet;
use crate::route::Outcome;
use crate::status::{Limit, Status};

/// The effort of looking at a node, in cells scanned.
const NODE_EFFORT: u64 = 16;

/// How far the look through a stopped search's nodes has come.
#[derive(Clone, Copy, Debug)]
pub(super) struct Salvage {
    phase: SearchPhase,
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
        while let Some((id, node)) = self.arena.scratch.search.open.nth(salvage.next_node) {
            if self.work() >= pause_at {
                self.stage = Stage::Salvaging(salvage);
                return;
            }
            let scanned = &mut self.arena.scratch.search.tally.effort.scanned;
            (*scanned, salvage.next_node) = (*scanned + NODE_EFFORT, salvage.next_node + 1);
            if (node.pos() != phase.start || view.can_stand(phase.start))
                && let Some(shortfall) = self.arena.approach.offer(&goal_set, node.pos(), scanned)
            {
                self.arena.findings.note(0, id, node.cost, (shortfall.0, node.cost.0));
            }
        }
        self.stage = Stage::NextStart;
        let (stopped, method) = (Outcome::over_limit(limit, view.revision), Some(phase.method));
        let Some(end) = self.arena.findings.ends[0] else {
            return self.conclude(job, stopped, method);
        };
        let first = self.trace(job, end);
        job.waypoints[first..].reverse();
        let outcome = Outcome { status: Status::Partial, cost: Some(end.cost), ..stopped };
        self.conclude_with_path(job, outcome, method, first);
    }
}
