//! One worker's turn at one request.

use std::collections::BTreeSet;

use crossbeam::queue::ArrayQueue;

use super::delivery::Delivery;
use super::submission::Pending;
use super::{Context, Grids, QueueOptions};
use crate::error::Invalid;
use crate::geometry::Cell;
use crate::grid::{Grid, LayerId, MoverId, Pinned, Revision, View};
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
    ground: ViewKey,
    began: u64,
    rules: Vec<RuleKind>,
    /// For a group that lies on several grids, the routes from those searched so far.
    answered: Vec<Option<Route>>,
    /// When it was last worked on, as the queue's total work.
    pub turn: u64,
}

/// Searches that agree on this share their planes.
type ViewKey = (u32, MoverId, Revision);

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
        self.worker.driver.work()
    }

    /// About what it holds, besides the planes of the grounds that are `counted`. Capacities
    /// depend on what an arena did before, so they play no part.
    pub fn bytes(&self, counted: &mut BTreeSet<ViewKey>) -> u64 {
        let view = self.pinned.view();
        let cells = view.frame.0.area();
        let planes = cells * 3 / 2 + if view.weights.is_some() { cells * 4 } else { 0 };
        let planes = if counted.insert(self.ground) { planes } else { 0 };
        let layers = view.layers.len() as u64 * cells / 8;
        Self::ARENA_BYTES + self.worker.driver.nodes() * Self::NODE_BYTES + planes + layers
    }

    /// What a digest says of it.
    pub fn summary(&self) -> impl serde::Serialize + use<> {
        (self.ground, self.began, self.turn, self.work(), self.answered.iter().flatten().count())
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
        let count = options.suspend_slots().min(Self::MOST);
        let most_bytes = options.max_suspended_bytes / count as u64;
        Self { workers: ArrayQueue::new(count), most_bytes }
    }

    pub fn keep(&self, search: Suspended) {
        if search.worker.driver.arena.memory() as u64 <= self.most_bytes {
            self.workers.force_push(search.worker);
        }
    }
}

/// How a slice leaves its request.
#[derive(Debug)]
pub(super) enum SliceEnd {
    Suspended(Box<Suspended>),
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
    ) -> (SliceEnd, u64) {
        let request = pending.request.bind(self.context, pending.tag);
        let first = request.starts().first();
        let grid = first.and_then(|&start| self.grids.grid_for(pending.grid, start));
        let grid = grid.or_else(|| self.grids.grid(pending.grid));
        let refusal = |why, revision| {
            let route = Route { outcome: Outcome::invalid(why, revision), waypoints: Vec::new() };
            (SliceEnd::Answered(vec![route; request.starts().len()]), 0)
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
        let handling = if matches!(end, SliceEnd::Suspended(_)) { 0 } else { HANDLING_WORK };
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
    ) -> Result<(SliceEnd, u64), Invalid> {
        let mover = request.options.mover;
        let view = grid.view(mover)?;
        request.check(&view)?;
        worker.answers.clear();
        worker.driver.begin(&view, request, &mut worker.answers);
        let done = worker.driver.advance(view, request, &mut worker.answers, allowance);
        let work = worker.driver.work();
        let elsewhere = |&start| self.other_grid(grid_number, &view, start).is_some();
        if done && !request.starts().iter().any(elsewhere) {
            return Ok((SliceEnd::Answered(routes(worker)), work));
        }
        let mut taken = spares.workers.pop().unwrap_or_default();
        std::mem::swap(worker, &mut taken);
        let search = Suspended {
            worker: taken,
            pinned: grid.pin(mover, request.layers())?,
            ground: (grid_number, mover, grid.revision()),
            began: self.now,
            rules: rule_kinds(request),
            answered: vec![None; request.starts().len()],
            turn: 0,
        };
        Ok((SliceEnd::Suspended(Box::new(search)), work))
    }

    fn resume(
        &self,
        delivery: Delivery,
        pending: &Pending,
        mut search: Suspended,
        allowance: u64,
        spares: &Spares,
    ) -> (SliceEnd, u64) {
        let (before, Worker { driver, answers, .. }) = (search.work(), &mut *search.worker);
        let done = driver.advance(search.pinned.view(), delivery.request, answers, allowance);
        let work = search.work() - before;
        if !done {
            return (SliceEnd::Suspended(Box::new(search)), work);
        }
        if self.move_on(&mut search, delivery.request) {
            return (SliceEnd::Suspended(Box::new(search)), work);
        }
        // Nothing changes during a tick, so only a search that outlived one needs checking.
        let outlived = search.began != self.now;
        let mut routes: Vec<_> = search.answered.drain(..).flatten().collect();
        spares.keep(search);
        let mut broken = false;
        for (route, &start) in routes.iter_mut().zip(delivery.request.starts()).filter(|_| outlived)
        {
            let grid = self.grids.grid_for(pending.grid, start).unwrap_or(delivery.grid);
            let delivery = Delivery { grid, ..delivery };
            if !delivery.holds(route) {
                broken = true;
                delivery.cut_back(route);
            }
        }
        (
            if broken && !pending.searched_again {
                SliceEnd::Broken
            } else {
                SliceEnd::Answered(routes)
            },
            work,
        )
    }

    /// Keeps the routes of a search that has ended. If starts are left that lie on another grid,
    /// begins again there and says so.
    fn move_on(&self, search: &mut Suspended, request: &Request) -> bool {
        let (number, mover, searched) =
            (search.ground.0, request.options.mover, search.pinned.view());
        let mut next = None;
        let members = search.answered.iter_mut().zip(routes(&search.worker)).zip(request.starts());
        for ((kept, route), &start) in members.filter(|((kept, _), _)| kept.is_none()) {
            let other = self.other_grid(number, &searched, start);
            match other.filter(|grid| request.validate(grid).is_ok()) {
                Some(grid) => next = next.or(Some(grid)),
                None => *kept = Some(route),
            }
        }
        let Some(pinned) = next.and_then(|grid| grid.pin(mover, request.layers()).ok()) else {
            return false;
        };
        let Worker { driver, answers, .. } = &mut *search.worker;
        answers.clear();
        driver.begin(&pinned.view(), request, answers);
        (search.ground.2, search.pinned) = (pinned.view().revision, pinned);
        true
    }

    /// The grid that holds `start`, if `view` does not.
    fn other_grid(&self, number: u32, view: &View, start: Cell) -> Option<&Grid> {
        let holds = |view: &View| view.covers(view.frame.span(start));
        let other = if holds(view) { None } else { self.grids.grid_for(number, start) };
        other.filter(|grid| grid.view(MoverId::DEFAULT).is_ok_and(|view| holds(&view)))
    }
}

fn routes(worker: &Worker) -> Vec<Route> {
    worker.answers.routes(0..worker.answers.list.len()).map(|route| route.to_route()).collect()
}
