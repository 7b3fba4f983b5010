//! One request from beginning to end, in as many slices as its owner likes.

use super::goal_test::{PathEnd, Purpose, passing_cell};
use super::phase::{Arena, SearchPhase};
use super::strategy::cap;
use crate::cost::Cost;
use crate::geometry::Cell;
use crate::goal_set::{GoalSet, Reachable};
use crate::grid::View;
use crate::raster::{Pos, Span};
use crate::request::{Request, Target};
use crate::route::{Answer, Answers, Outcome, Stats};
use crate::search::Halt;
use crate::search::grid::append_waypoints;
use crate::status::{Limit, Status};

/// Marks an answer that is still to come. No search ends this way.
const UNANSWERED: Status = Status::Cancelled;

/// A request in progress. Every call for one request must be given the same view, request and
/// answers; how the work is sliced then makes no difference to the result.
#[derive(Debug, Default)]
pub(crate) struct Driver {
    pub arena: Arena,
    pub(super) phase: Option<SearchPhase>,
    /// Where the request's answers begin.
    pub(super) first_answer: usize,
    /// The start in hand. All before it are answered.
    pub(super) current: usize,
    /// How many more searches the starts that are left may share.
    pub(super) shares_left: u32,
    /// The work of the answers given.
    pub(super) settled_work: u64,
}

/// What every step of a driver is given.
pub(super) struct Job<'a> {
    pub view: View<'a>,
    pub request: &'a Request<'a>,
    pub answers: &'a mut Answers,
}

impl Driver {
    /// Takes up a request that is valid for `view`, and makes room for its answers.
    pub fn begin(&mut self, view: &View, request: &Request, answers: &mut Answers) {
        (self.phase, self.first_answer, self.current, self.settled_work) =
            (None, answers.list.len(), 0, 0);
        self.shares_left = Self::most_shared_searches(request);
        self.arena.search.tally.stats = Stats::default();
        answers.push_pathless(Outcome::new(UNANSWERED, view.revision), request.starts().len());
    }

    /// The work spent on the request so far.
    pub fn work(&self) -> u64 {
        self.settled_work + self.arena.search.tally.stats.work()
    }

    /// The nodes of the search in progress.
    pub fn nodes(&self) -> u64 {
        if self.phase.is_some() { self.arena.search.open.len() as u64 } else { 0 }
    }

    /// Works until the request is answered, which it then reports, or `allowance` is spent. It
    /// overshoots by at most one expansion or the setting up of one search.
    pub fn advance(
        &mut self,
        view: View,
        request: &Request,
        answers: &mut Answers,
        allowance: u64,
    ) -> bool {
        let (pause_at, job) =
            (self.work().saturating_add(allowance), &mut Job { view, request, answers });
        loop {
            while self.current < request.starts().len() && self.is_answered(job, self.current) {
                self.current += 1;
            }
            if self.current == request.starts().len() || self.work() >= pause_at {
                return self.current == request.starts().len();
            }
            match &self.phase {
                None => self.open_start(job),
                Some(phase) => {
                    let halt =
                        phase.run(view, request, &mut self.arena, pause_at - self.settled_work);
                    match (phase.purpose, phase.start, halt) {
                        (_, _, Ok(Halt::Paused)) => {}
                        (Purpose::Starts, ..) => self.close_group(job),
                        (purpose, start, halt) => self.close_phase(job, purpose, start, halt),
                    }
                }
            }
        }
    }

    pub(super) fn is_answered(&self, job: &Job, start: usize) -> bool {
        job.answers.list[self.first_answer + start].outcome.status != UNANSWERED
    }

    /// Answers one start, with the waypoints from `first_waypoint` on.
    pub(super) fn settle(
        &mut self,
        job: &mut Job,
        start: usize,
        mut outcome: Outcome,
        first_waypoint: usize,
    ) {
        if job.view.loaded.is_some() && !matches!(outcome.status, Status::Found | Status::Invalid) {
            outcome.touches_unloaded = touches_unloaded(job, job.request.starts()[start]);
        }
        self.settled_work += outcome.stats.work();
        let waypoints = first_waypoint..job.answers.waypoints.len();
        job.answers.list[self.first_answer + start] = Answer { outcome, waypoints };
        self.phase = None;
    }

    /// Takes the tally, which the next search then starts without.
    pub(super) fn take_stats(&mut self) -> Stats {
        std::mem::take(&mut self.arena.search.tally.stats)
    }

    /// The outcome of a path that ends with the last waypoint.
    pub(super) fn arrival(job: &Job, status: Status, end: Cost) -> Outcome {
        let last = job.answers.waypoints.last().and_then(|&cell| job.view.frame.pos(cell));
        let target = last
            .filter(|_| status == Status::Found)
            .and_then(|pos| target_met(&job.view, job.request, pos));
        Outcome { cost: Some(end), target, ..Outcome::new(status, job.view.revision) }
    }

    /// Appends the waypoints of `end`, from it back to where its search began.
    pub(super) fn trace(&self, job: &mut Job, end: PathEnd) -> usize {
        let first = job.answers.waypoints.len();
        append_waypoints(&self.arena.search.open, end.node, &job.view, &mut job.answers.waypoints);
        first
    }

    /// The outcome of a search that ran out of nodes to expand.
    pub(super) fn failure(&self, job: &Job) -> Outcome {
        let revision = job.view.revision;
        let limited = cap(job.request.options.max_cost) < Cost::CEILING;
        match self.arena.search.tally.capped {
            true => {
                Outcome::over_limit(if limited { Limit::Cost } else { Limit::Overflow }, revision)
            }
            false => Outcome::new(Status::Unreachable, revision),
        }
    }
}

/// Whether `start` is not loaded, or a unit from there can get next to a cell that is not.
fn touches_unloaded(Job { view, request, .. }: &Job, start: Cell) -> bool {
    let Some(start) = view.frame.pos(start).filter(|&start| view.covers(start.into())) else {
        return true;
    };
    let reachable =
        Reachable::new(view, start).filter(|_| view.can_stand(start) || request.options.escape);
    reachable.zip(view.loaded).is_some_and(|(reachable, loaded)| {
        let positions = |cells: &Span| view.frame.clip(cells.overlapped_by(view.mover.size));
        loaded.rim.iter().map(positions).any(|span| reachable.any_in(span))
    })
}

/// The target cell that a unit at `pos` meets, if it meets the request's goal.
pub(crate) fn target_met(view: &View, request: &Request, pos: Pos) -> Option<Cell> {
    match &request.goal.target {
        Target::Predicate { test, next_to } => passing_cell(view, test, *next_to, pos),
        _ => GoalSet::of(&request.goal, view).met_at(pos.into()),
    }
}
