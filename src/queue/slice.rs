//! One worker's turn at one request.

use std::collections::BTreeSet;

use crossbeam::queue::ArrayQueue;

use super::check::Delivery;
use super::submission::Pending;
use super::{Context, Grids, QueueOptions};
use crate::error::Invalid;
use crate::grid::{Grid, LayerId, MoverId, Pinned, Revision};
use crate::request::{Effect, Request};
use crate::route::{Outcome, Route};
use crate::solver::Worker;

/// Charged when a search ends, so that a flood of trivial requests is budgeted too.
const HANDLING_WORK: u64 = 8;

/// A search that ran out of allowance.
#[derive(Debug)]
pub(super) struct Suspended {
    worker: Box<Worker>,
    /// The ground as it was when the search began.
    pinned: Pinned,
    ground: Ground,
    began: u64,
    rules: Vec<RuleKind>,
    /// When it was last worked on, as the queue's total work.
    pub turn: u64,
}

/// Searches that agree on this share their planes.
type Ground = (u32, MoverId, Revision);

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

impl Suspended {
    const ARENA_BYTES: u64 = 32 << 10;
    const NODE_BYTES: u64 = 64;

    pub fn work(&self) -> u64 {
        self.worker.task.work()
    }

    /// About what it holds, besides the planes of the grounds that are `counted`. Capacities
    /// depend on what an arena did before, so they play no part.
    pub fn bytes(&self, counted: &mut BTreeSet<Ground>) -> u64 {
        let view = self.pinned.view();
        let cells = view.frame.0.area();
        let planes = cells * 3 / 2 + if view.weights.is_some() { cells * 4 } else { 0 };
        let planes = if counted.insert(self.ground) { planes } else { 0 };
        let layers = view.layers.len() as u64 * cells / 8;
        Self::ARENA_BYTES + self.worker.task.nodes() * Self::NODE_BYTES + planes + layers
    }

    /// What a digest says of it.
    pub fn summary(&self) -> impl serde::Serialize + use<> {
        (self.ground, self.began, self.turn, self.work())
    }
}

/// Arenas for the workers whose own have left with a suspended search.
#[derive(Debug)]
pub(super) struct Spares {
    workers: ArrayQueue<Box<Worker>>,
    most_bytes: u64,
}

impl Spares {
    const MOST: usize = 256;

    pub fn new(options: &QueueOptions) -> Self {
        let count = options.places().min(Self::MOST);
        let most_bytes = options.max_suspended_bytes / count as u64;
        Self { workers: ArrayQueue::new(count), most_bytes }
    }

    pub fn keep(&self, search: Suspended) {
        if search.worker.task.arena.memory() as u64 <= self.most_bytes {
            self.workers.force_push(search.worker);
        }
    }
}

/// How a slice leaves its request.
#[derive(Debug)]
pub(super) enum End {
    Suspended(Suspended),
    Answered(Vec<Route>),
    /// Its path broke for the first time.
    Broken,
}

/// What every slice of a tick is given.
pub(super) struct Scene<'a> {
    pub grids: &'a dyn Grids,
    pub context: &'a dyn Context,
    pub now: u64,
}

impl Scene<'_> {
    /// Begins or resumes a search, and returns the work spent too.
    pub fn slice(
        &self,
        pending: &Pending,
        search: Option<Suspended>,
        allowance: u64,
        worker: &mut Worker,
        spares: &Spares,
    ) -> (End, u64) {
        let (request, grid) =
            (pending.request.bind(self.context, pending.tag), self.grids.grid(pending.grid));
        let refusal = |why, revision| {
            let route = Route { outcome: Outcome::invalid(why, revision), waypoints: Vec::new() };
            (End::Answered(vec![route; request.starts().len()]), 0)
        };
        let (end, work) = match (grid, search) {
            (None, _) => refusal(Invalid::NoSuchGrid, Revision::default()),
            (Some(grid), Some(search)) if search.rules == rule_kinds(&request) => self.resume(
                Delivery { grid, request: &request },
                pending,
                search,
                allowance,
                spares,
            ),
            (Some(grid), _) => self
                .begin(grid, &request, pending.grid, allowance, worker, spares)
                .unwrap_or_else(|why| refusal(why, grid.revision())),
        };
        let handling = if matches!(end, End::Suspended(_)) { 0 } else { HANDLING_WORK };
        (end, work + handling)
    }

    /// Searches in the worker's own arena, which the search takes with it only if it must.
    fn begin(
        &self,
        grid: &Grid,
        request: &Request,
        grid_number: u32,
        allowance: u64,
        worker: &mut Worker,
        spares: &Spares,
    ) -> Result<(End, u64), Invalid> {
        let mover = request.options.mover;
        let view = grid.view(mover)?;
        request.check(&view)?;
        worker.answers.clear();
        worker.task.begin(&view, request, &mut worker.answers);
        let done = worker.task.advance(view, request, &mut worker.answers, allowance);
        let work = worker.task.work();
        if done {
            return Ok((End::Answered(routes(worker)), work));
        }
        let mut taken = spares.workers.pop().unwrap_or_default();
        std::mem::swap(worker, &mut taken);
        let search = Suspended {
            worker: taken,
            pinned: grid.pin(mover, request.layers())?,
            ground: (grid_number, mover, grid.revision()),
            began: self.now,
            rules: rule_kinds(request),
            turn: 0,
        };
        Ok((End::Suspended(search), work))
    }

    fn resume(
        &self,
        delivery: Delivery,
        pending: &Pending,
        mut search: Suspended,
        allowance: u64,
        spares: &Spares,
    ) -> (End, u64) {
        let (before, Worker { task, answers, .. }) = (search.work(), &mut *search.worker);
        let done = task.advance(search.pinned.view(), delivery.request, answers, allowance);
        let work = search.work() - before;
        if !done {
            return (End::Suspended(search), work);
        }
        // Nothing changes during a tick, so only a search that outlived one needs checking.
        let (mut routes, outlived) = (routes(&search.worker), search.began != self.now);
        spares.keep(search);
        let mut broken = false;
        for route in routes.iter_mut().filter(|route| outlived && !delivery.holds(route)) {
            broken = true;
            delivery.cut_back(route);
        }
        (if broken && !pending.searched_again { End::Broken } else { End::Answered(routes) }, work)
    }
}

fn routes(worker: &Worker) -> Vec<Route> {
    worker.answers.routes(0..worker.answers.list.len()).map(|route| route.to_route()).collect()
}
