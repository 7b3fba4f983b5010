//! Single searches on the calling thread.

use std::collections::BTreeSet;

use crate::block::{Block, Mask};
use crate::error::{Error, Invalid};
use crate::flow_field::{FlowField, FlowRequest};
use crate::geometry::Cell;
use crate::grid::Grid;
use crate::planner::nearest_targets;
use crate::raster::Pos;
use crate::request::{Goal, Method, Request};
use crate::route::{Outcome, Route};
use crate::solver::{Worker, with_worker};
use crate::sorting::inserted;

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
    /// search made nodes for, or those of its blocks, row by row. It is for pictures and for tuning.
    pub fn explore(&self, request: &Request) -> (Route, Vec<Cell>) {
        with_worker(|worker| {
            let route = self.solve_on(worker, request);
            let (vertices, mut touched) =
                (worker.driver.arena.scratch.search.open.vertices(), Vec::new());
            match (route.stats().method, self.view(request.options.mover)) {
                (Some(Method::Blocks | Method::BestFirst), Ok(view)) => {
                    for block in inserted::<_, BTreeSet<_>>(vertices.map(Block::from)) {
                        let open = Mask::of_plane(block, &view.planes.stand).ones();
                        touched.extend(open.map(|(column, row)| block.pos(column, row)));
                    }
                }
                (None | Some(Method::Labels), _) => {}
                (Some(_), _) => touched.extend(vertices.map(Pos::from)),
            }
            touched.sort_unstable();
            touched.dedup();
            (route, touched.into_iter().map(|pos| self.cells().frame.cell(pos)).collect())
        })
    }

    /// The `count` target cells of a request's goal that are cheapest to get to, cheapest first, each
    /// as a found route that [names](Route::target) it. One search spreads from the start, and the
    /// first route has its work. Distances and sight are to each cell by itself.
    ///
    /// If there are fewer, a last route without a path says why: the rest are unreachable or over a
    /// limit, the start is blocked, or the request is invalid. It must have one start, and no partial
    /// path, hint, estimate or method but Dijkstra's.
    ///
    /// ```
    /// use gridswarm::{Cell, Goal, Grid, Request};
    ///
    /// let mines = Goal::cells([(9, 0), (0, 4), (30, 30)]).within(1.0);
    /// let routes = Grid::new(32, 32)?.nearest_targets(&Request::new((0, 0), mines), 2);
    /// assert_eq!(routes[0].target(), Some(Cell::new(0, 4)));
    /// assert_eq!((routes[1].target(), routes[1].cost()), (Some(Cell::new(9, 0)), Some(8.0)));
    /// # Ok::<(), gridswarm::Error>(())
    /// ```
    #[must_use]
    pub fn nearest_targets(&self, request: &Request, count: usize) -> Vec<Route> {
        let (view, mut routes) = (self.view(request.options.mover), Vec::new());
        let result = view.map_err(|why| Outcome::invalid(why, self.revision())).and_then(|view| {
            with_worker(|worker| {
                nearest_targets(view, request, count, &mut worker.driver.arena.scratch, &mut routes)
            })
        });
        routes.extend(result.err().map(|outcome| Route { outcome, waypoints: Vec::new() }));
        routes
    }

    /// Computes one flow field. [`Solver::flow_fields`](crate::Solver::flow_fields) shares a large one
    /// among its threads.
    pub fn flow_field(&self, request: &FlowRequest) -> Result<FlowField, Error> {
        with_worker(|worker| {
            FlowField::compute(self, request, &mut worker.driver.arena.scratch, false)
        })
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
