//! From the end that a search has found to its path, and to the answer.

use super::driver::{Driver, Job, Stage};
use super::search_goal::{PathEnd, Purpose};
use crate::cost::Cost;
use crate::grid::Heading;
use crate::profile::part;
use crate::request::StepRules;
use crate::route::Outcome;
use crate::search::grid::Turns;
use crate::status::{Limit, Status};

/// How far the tracing of one path has come.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tracing {
    pub end: PathEnd,
    /// The limit that stopped its search, if one did.
    limit: Option<Limit>,
    /// Where its waypoints begin.
    pub first: usize,
    /// What it costs, as far as it is known.
    pub cost: Cost,
    pub turns: Turns,
}

impl Driver {
    /// Begins on the path to `end`, and does what cannot pause.
    pub(super) fn open_trace(&mut self, job: &mut Job, end: PathEnd, limit: Option<Limit>) {
        let (first, turns) = (job.waypoints.len(), Turns::default());
        self.arena.descent.begin(end.pos);
        self.trace(job, Tracing { end, limit, first, cost: Cost::ZERO, turns }, 0);
    }

    /// Traces until the arena's work reaches `pause_at`. At the end it turns the waypoints to the
    /// direction of travel, and has them straightened if they may wander.
    pub(super) fn trace(&mut self, job: &mut Job, mut tracing: Tracing, pause_at: u64) {
        let path = &mut tracing;
        if !part!(tracing_path, self.phase.walk_back(job, &mut self.arena, path, pause_at)) {
            self.stage = Stage::Tracing(tracing);
            return;
        }
        let (mut first, path) = (tracing.first, &mut job.waypoints[tracing.first..]);
        let wandering = self.phase.plan.successors.wandering(&job.view, path);
        if self.phase.heading() == Heading::Forwards {
            path.reverse();
            first += path.len() - wandering;
        }
        if wandering > 2 {
            self.arena.straightening.begin(job.waypoints, first, wandering);
            self.stage = Stage::Straightening(tracing);
        } else {
            self.deliver(job, &tracing);
        }
    }

    /// Straightens until the arena's work reaches `pause_at`, and answers at the end.
    pub(super) fn straighten(&mut self, job: &mut Job, tracing: Tracing, pause_at: u64) {
        let rules = StepRules::new(job.view, job.request, self.phase.start);
        let (path, tally) = (&mut self.arena.straightening, &mut self.arena.scratch.search.tally);
        if path.advance(&job.view, &rules, job.waypoints, &mut tally.effort, pause_at) {
            let cost = tracing.cost.less(path.saving());
            self.deliver(job, &Tracing { cost, ..tracing });
        }
    }

    fn deliver(&mut self, job: &mut Job, path: &Tracing) {
        self.stage = Stage::NextStart;
        match path.limit {
            Some(limit) => {
                let stopped = Outcome::over_limit(limit, job.view.revision);
                let outcome = Outcome { status: Status::Partial, cost: Some(path.cost), ..stopped };
                self.conclude_with_path(job, outcome, Some(self.phase.plan.method), path.first);
            }
            None if self.phase.purpose == Purpose::Starts => self.answer_member(job, path),
            None => self.answer_start(job, path),
        }
    }
}
