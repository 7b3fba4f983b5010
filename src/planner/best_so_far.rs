//! The best path of a search that a limit has stopped.

use super::driver::{Driver, Job, Stage};
use crate::goal_set::GoalSet;
use crate::route::Outcome;
use crate::status::Limit;

/// The effort of looking at a position, in cells scanned.
const POSITION_EFFORT: u64 = 16;

impl Driver {
    pub(super) fn open_salvage(&mut self, job: &Job, limit: Limit) {
        // A search that has seen an end, though not proved it the best, needs no other.
        let next = if self.arena.findings.ends[0].is_some() { usize::MAX } else { 0 };
        self.arena.approach.reset(job.view.frame);
        self.stage = Stage::Salvaging { limit, next };
    }

    /// Looks at the nodes from `next` on until the arena's work reaches `pause_at`, and answers
    /// after the last.
    pub(super) fn salvage(&mut self, job: &mut Job, limit: Limit, mut next: usize, pause_at: u64) {
        let (view, arena) = (job.view, &mut self.arena);
        let goal_set = GoalSet::of(&job.request.goal, &view);
        while let Some((id, node)) = arena.scratch.search.open.nth(next) {
            if arena.effort().work() >= pause_at {
                self.stage = Stage::Salvaging { limit, next };
                return;
            }
            next += 1;
            for (pos, cost) in self.phase.positions(job, &arena.scratch, &node) {
                let scanned = &mut arena.scratch.search.tally.effort.scanned;
                *scanned += POSITION_EFFORT;
                if (pos != self.phase.start || view.can_stand(pos))
                    && let Some(shortfall) = arena.approach.offer(&goal_set, pos, scanned)
                {
                    arena.findings.note(0, (id, pos), cost, (shortfall.0, cost.0));
                }
            }
        }
        self.stage = Stage::NextStart;
        let (stopped, method) = (Outcome::over_limit(limit, view.revision), self.phase.plan.method);
        match arena.findings.ends[0] {
            Some(end) => self.open_trace(job, end, Some(limit)),
            None => self.conclude(job, stopped, Some(method)),
        }
    }
}
