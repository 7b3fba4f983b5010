//! Single searches on the calling thread.

use crate::error::{Error, Invalid};
use crate::flow_field::{FlowField, FlowRequest};
use crate::geometry::Cell;
use crate::grid::Grid;
use crate::raster::Pos;
use crate::request::{Goal, Request};
use crate::route::{Outcome, Route};
use crate::solver::{Worker, with_worker};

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
            let mut touched: Vec<_> = worker
                .driver
                .arena
                .scratch
                .search
                .open
                .vertices()
                .map(Pos::from)
                .filter(|_| searched)
                .collect();
            touched.sort_unstable();
            touched.dedup();
            (route, touched.into_iter().map(|pos| self.cells().frame.cell(pos)).collect())
        })
    }

    /// Computes one flow field.
    pub fn flow_field(&self, request: &FlowRequest) -> Result<FlowField, Error> {
        with_worker(|worker| FlowField::compute(self, request, &mut worker.driver.arena.scratch))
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
