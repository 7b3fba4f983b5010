//! Single searches on the calling thread, with no pool.

use super::{FlowField, FlowRequest, Worker};
use crate::error::{Error, Invalid};
use crate::geometry::Cell;
use crate::grid::Grid;
use crate::request::{Goal, Request};
use crate::route::{Outcome, Route};

thread_local! {
    /// Taken while in use, so a callback that searches in its turn just gets a new one.
    static SPARE: std::cell::Cell<Option<Box<Worker>>> = const { std::cell::Cell::new(None) };
}

/// Lends `work` this thread's worker, with no answers in it.
pub(crate) fn with_worker<T>(work: impl FnOnce(&mut Worker) -> T) -> T {
    let mut worker = SPARE.take().unwrap_or_default();
    worker.answers.clear();
    let result = work(&mut worker);
    SPARE.set(Some(worker));
    result
}

/// Searches on the calling thread, which keeps their memory for its next one. For many requests
/// at once, use a [`Solver`](crate::Solver).
impl Grid {
    /// The cheapest path for the default mover.
    #[must_use]
    pub fn find_path<'a>(&self, start: impl Into<Cell>, goal: impl Into<Goal<'a>>) -> Route {
        self.solve(&Request::new(start, goal))
    }

    /// Answers one request. A group has several routes and so is invalid here, unless it has
    /// exactly one start.
    #[must_use]
    pub fn solve(&self, request: &Request) -> Route {
        with_worker(|worker| self.solve_on(worker, request))
    }

    /// Answers like [`solve`](Self::solve), and lists the positions that the request's last
    /// search made nodes for, row by row. It is for pictures and for tuning.
    pub fn explore(&self, request: &Request) -> (Route, Vec<Cell>) {
        with_worker(|worker| {
            let route = self.solve_on(worker, request);
            let searched = route.stats().method.is_some();
            let mut touched: Vec<_> =
                worker.task.arena.search.open.positions().filter(|_| searched).collect();
            touched.sort_unstable();
            touched.dedup();
            (route, touched.into_iter().map(|pos| self.cells.frame.cell(pos)).collect())
        })
    }

    /// Computes one flow field.
    pub fn flow_field(&self, request: &FlowRequest) -> Result<FlowField, Error> {
        with_worker(|worker| FlowField::compute(self, request, &mut worker.task.arena.search))
    }

    fn solve_on(&self, worker: &mut Worker, request: &Request) -> Route {
        if request.starts().len() != 1 {
            return Route {
                outcome: Outcome::invalid(Invalid::NotOneStart, self.revision()),
                waypoints: Vec::new(),
            };
        }
        worker.answer(self, request);
        worker.answers.route(&worker.answers.list[0]).to_route()
    }
}
