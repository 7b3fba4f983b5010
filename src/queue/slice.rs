//! One worker's turn at one request: searching, collecting the routes and checking them, any of
//! which can stop when the allowance is spent.

use std::sync::Arc;

use super::delivery::{DeliveryCheck, Verdict};
use super::submission::Pending;
use super::suspended::{PinnedView, Spares, Suspended};
use super::{Context, Grids};
use crate::error::Invalid;
use crate::geometry::Cell;
use crate::grid::{Grid, LayerId, Revision, View};
use crate::request::{Effect, Request};
use crate::route::{Outcome, Route};
use crate::solver::{GroupPart, GroupSplit, Worker};
use crate::status::Status;

/// Charged when a search ends, so that a flood of trivial requests is budgeted too.
const HANDLING_WORK: u64 = 8;
/// Making room for this many starts of a group is a unit of work.
const STARTS_PER_WORK: u64 = 2;
/// Copying a group's route out is this much work, and one more for every so many waypoints.
const COPYING_WORK: u64 = 4;
const WAYPOINTS_PER_WORK: u64 = 4;

/// How a slice leaves its request.
#[derive(Debug)]
pub(super) enum SliceEnd {
    Suspended(Arc<Suspended>),
    Answered(Vec<Route>),
    /// Its path broke for the first time.
    Broken,
}

/// What every slice of a tick is given.
pub(super) struct Inputs<'a> {
    pub grids: &'a dyn Grids,
    pub context: &'a dyn Context,
    pub now: u64,
}

/// A request, bound to one tick's callbacks and grids.
pub(super) struct Job<'a> {
    pub inputs: &'a Inputs<'a>,
    pub pending: &'a Pending,
    pub request: Request<'a>,
}

impl<'a> Job<'a> {
    pub fn grid_at(&self, start: Cell) -> Option<&'a Grid> {
        let (grids, number) = (self.inputs.grids, self.pending.grid);
        grids.grid_for(number, start).or_else(|| grids.grid(number))
    }
}

/// How far one try at answering a request has come.
#[derive(Clone, Debug)]
pub(super) struct Attempt {
    /// The tick of its first slice.
    pub began: u64,
    /// The work of all its slices.
    pub spent: u64,
    task: Task,
    split: GroupSplit,
    /// A route for each start that has been taken up; a placeholder until it is collected.
    routes: Vec<Route>,
    /// The waypoints of those routes.
    pub waypoints: u64,
    rules: Vec<RuleKind>,
}

#[derive(Clone, Debug)]
enum Task {
    /// The next part of the group, or the lone start, is yet to be begun.
    Beginning,
    /// The worker searches for a part, on its view as it was at the beginning.
    Searching(GroupPart, Box<PinnedView>),
    /// The worker has a part's answers, of which so many are copied out.
    Collecting(GroupPart, usize),
    Checking(DeliveryCheck),
}

/// What a search's plan takes from a rule.
#[derive(Clone, Copy, Debug, PartialEq)]
enum RuleKind {
    Avoid(LayerId),
    Filter,
    Permit,
    Cost,
    Estimate,
    Nonsense,
}

fn rule_kinds(request: &Request) -> Vec<RuleKind> {
    let kinds = request.rules.iter().map(|rule| match rule.0 {
        Effect::Avoid(layer) => RuleKind::Avoid(layer),
        Effect::Filter(_) => RuleKind::Filter,
        Effect::Permit(_) => RuleKind::Permit,
        Effect::Cost(_) => RuleKind::Cost,
        Effect::Estimate(_) => RuleKind::Estimate,
        Effect::Nonsense => RuleKind::Nonsense,
    });
    kinds.collect()
}

impl Inputs<'_> {
    /// Begins or resumes a request, and returns the work spent too. A new one is worked on in the
    /// worker's own scratch, which it takes with it only if it is suspended.
    pub fn slice(
        &self,
        pending: &Pending,
        suspended: Option<Arc<Suspended>>,
        allowance: u64,
        worker: &mut Worker,
        spares: &Spares,
    ) -> (SliceEnd, u64) {
        let request = pending.request.bind(self.context, pending.tag);
        let job = Job { inputs: self, pending, request };
        let rules = rule_kinds(&job.request);
        if let Some(mut suspended) = suspended {
            if suspended.attempt.rules == rules {
                let Suspended { attempt, worker, .. } = Arc::make_mut(&mut suspended);
                let (end, work) = attempt.advance(&job, Arc::make_mut(worker), allowance);
                let Some(end) = end else { return (SliceEnd::Suspended(suspended), work) };
                spares.keep(suspended);
                return (end, work);
            }
            spares.keep(suspended);
        }
        let mut attempt = Attempt {
            began: self.now,
            spent: 0,
            task: Task::Beginning,
            split: GroupSplit::new(&job.request),
            routes: Vec::new(),
            waypoints: 0,
            rules,
        };
        let (end, work) = attempt.advance(&job, worker, allowance);
        let suspend = || {
            let worker = spares.exchange(worker);
            SliceEnd::Suspended(Arc::new(Suspended { attempt, worker, turn: 0 }))
        };
        (end.unwrap_or_else(suspend), work)
    }
}

impl Attempt {
    /// The view that it keeps, while it searches.
    pub fn pin(&self) -> Option<&PinnedView> {
        if let Task::Searching(_, pin) = &self.task { Some(pin) } else { None }
    }

    pub fn pin_mut(&mut self) -> Option<&mut PinnedView> {
        if let Task::Searching(_, pin) = &mut self.task { Some(pin) } else { None }
    }

    pub fn route_count(&self) -> usize {
        self.routes.len()
    }

    /// Goes on until the end, or `None` if the allowance is spent first. Returns the work too.
    fn advance(
        &mut self,
        job: &Job,
        worker: &mut Worker,
        allowance: u64,
    ) -> (Option<SliceEnd>, u64) {
        let (before, pause_at) = (self.spent, self.spent.saturating_add(allowance));
        let end = loop {
            self.task = match std::mem::replace(&mut self.task, Task::Beginning) {
                Task::Beginning => self.begin_part(job, worker, pause_at),
                Task::Searching(part, pin) => {
                    match self.search(pin.view(), &part.request(&job.request), worker, pause_at) {
                        true => Task::Collecting(part, 0),
                        false => Task::Searching(part, pin),
                    }
                }
                Task::Collecting(part, copied) => self.collect(part, copied, worker),
                Task::Checking(mut check) => {
                    match check.advance(job, &mut self.routes, &mut self.spent, pause_at) {
                        Verdict::Undecided => Task::Checking(check),
                        Verdict::Deliver => break Some(self.answer()),
                        Verdict::SearchAgain => break Some(SliceEnd::Broken),
                    }
                }
            };
            // A lone route costs nothing to collect, so it is not kept waiting for that.
            let is_free = matches!(self.task, Task::Collecting(..)) && self.routes.len() == 1;
            if matches!(self.task, Task::Beginning) && self.split.is_done() {
                // Nothing changes during a tick, so only an attempt that outlived one is checked.
                if self.began == job.inputs.now {
                    break Some(self.answer());
                }
                self.task = Task::Checking(DeliveryCheck::new(self.routes.len()));
            }
            if self.spent >= pause_at && !is_free {
                break None;
            }
        };
        let handling = if end.is_some() { HANDLING_WORK } else { 0 };
        (end, self.spent - before + handling)
    }

    fn answer(&mut self) -> SliceEnd {
        SliceEnd::Answered(std::mem::take(&mut self.routes))
    }

    fn begin_part(&mut self, job: &Job, worker: &mut Worker, pause_at: u64) -> Task {
        let next = self.split.next_part(&job.request, |start| job.grid_at(start));
        let Some((part, grid)) = next else { return Task::Beginning };
        let outcome = Outcome::new(Status::Cancelled, Revision::default());
        let placeholder = Route { outcome, waypoints: Vec::new() };
        let needed = part.members.last().map_or(0, |last| last + 1);
        self.routes.resize(needed.max(self.routes.len()), placeholder);
        self.spent += part.members.len() as u64 / STARTS_PER_WORK;
        worker.answers.clear();
        let Some(grid) = grid else {
            let refusal = Outcome::invalid(Invalid::NoSuchGrid, Revision::default());
            worker.answers.push_pathless(refusal, part.members.len());
            return Task::Collecting(part, 0);
        };
        let request = part.request(&job.request);
        match worker.begin(grid, &request) {
            Some(view) if !self.search(view, &request, worker, pause_at) => {
                let pin = PinnedView::new(grid, job.pending.grid, &request);
                Task::Searching(part, Box::new(pin))
            }
            _ => Task::Collecting(part, 0),
        }
    }

    /// Says whether the search has ended.
    fn search(
        &mut self,
        view: View,
        request: &Request,
        worker: &mut Worker,
        pause_at: u64,
    ) -> bool {
        let before = worker.driver.work();
        let done = worker.advance(view, request, pause_at.saturating_sub(self.spent));
        self.spent += worker.driver.work() - before;
        let credited =
            || worker.answers.list.iter().map(|one| one.outcome.stats.work()).sum::<u64>();
        debug_assert!(!done || worker.driver.work() == credited(), "routes tell all the work");
        done
    }

    /// Copies one more answer out of the worker.
    fn collect(&mut self, part: GroupPart, copied: usize, worker: &Worker) -> Task {
        let route = worker.answers.route(&worker.answers.list[copied]).to_route();
        let waypoints = route.waypoints().len() as u64;
        if self.routes.len() > 1 {
            self.spent += COPYING_WORK + waypoints / WAYPOINTS_PER_WORK;
        }
        self.waypoints += waypoints;
        self.routes[part.members[copied]] = route;
        match copied + 1 < part.members.len() {
            true => Task::Collecting(part, copied + 1),
            false => Task::Beginning,
        }
    }
}
