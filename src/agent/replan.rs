//! Getting paths for the agents that need one.

use super::on_grid::{OnGrid, Stage};
use super::step::StepInProgress;
use super::unit::Activity;
use super::{Agent, AgentEvent};
use crate::graph::Graph;
use crate::grid::Grid;
use crate::ids::AgentId;
use crate::queue::{Context, Progress, RequestQueue, Submission};
use crate::request::{Request, Starts};
use crate::route::Route;
use crate::solver::Solver;
use crate::status::{Limit, Status};

/// An agent's requests have its id, with this bit set, as their key.
const KEY_BIT: u64 = 1 << 63;

/// Who searches for the agents' paths. `&mut Solver` and `&mut RequestQueue` convert to it.
#[derive(Debug)]
#[non_exhaustive]
pub enum Planner<'a> {
    /// All at once, in one parallel batch, so that agents set off in the step that asks.
    Now(&'a mut Solver),
    /// A queue that the caller ticks, while the agents wait. Their requests have keys from 2⁶³ up.
    /// Paths on a graph are not queued: they are searched for at once, on the calling thread.
    Queued(&'a mut RequestQueue),
}

impl<'a> From<&'a mut Solver> for Planner<'a> {
    fn from(solver: &'a mut Solver) -> Self {
        Self::Now(solver)
    }
}

impl<'a> From<&'a mut RequestQueue> for Planner<'a> {
    fn from(queue: &'a mut RequestQueue) -> Self {
        Self::Queued(queue)
    }
}

pub(super) type Askers<'a> = Vec<(AgentId, &'a mut Agent)>;

impl Agent {
    /// The step from which it has needed a path on its grid, if it does.
    pub(super) fn due(&self) -> Option<u64> {
        if let Activity::Grid(OnGrid { stage: Stage::Due(step), .. }) = self.activity {
            Some(step)
        } else {
            None
        }
    }

    fn request<'a>(&self, context: &'a dyn Context) -> Option<Request<'a>> {
        let Activity::Grid(trip) = &self.activity else { return None };
        let request = trip.order.request.bind(context, self.options.tag);
        Some(Request { starts: Starts::One(self.cell), ..request })
    }
}

impl StepInProgress<'_> {
    /// Takes the result that the agent waits for, if it is ready.
    pub fn collect(&mut self, id: AgentId, agent: &mut Agent, queue: &mut RequestQueue) {
        let Some(ticket) = agent.activity.ticket() else { return };
        let answer = queue.take(ticket).and_then(|result| {
            let waited = result.waited();
            result.into_routes().pop().map(|route| (route, waited))
        });
        match answer {
            Some((route, waited)) => self.answer(id, agent, route, waited),
            None if queue.poll(ticket) == Progress::Gone => {
                self.end(id, agent, Err(Status::Cancelled));
            }
            None => {}
        }
    }

    /// Submits requests, those that have been due for longest first, until the queue is full.
    pub fn submit(&mut self, mut askers: Askers, queue: &mut RequestQueue) {
        askers.sort_by_key(|(_, agent)| agent.due());
        for (id, agent) in askers {
            let Activity::Grid(trip) = &mut agent.activity else { continue };
            let mut request = trip.order.request.clone();
            request.starts = Starts::One(agent.cell);
            let submission = Submission::new(request.unbound())
                .priority(trip.order.priority)
                .key(KEY_BIT | id.0)
                .tag(agent.options.tag)
                .grid(agent.options.grid);
            match queue.submit(submission) {
                Ok(ticket) => trip.stage = Stage::Queued(ticket),
                Err(_) => break,
            }
        }
    }

    pub fn solve(&mut self, askers: Askers, solver: &mut Solver) {
        let surroundings = self.surroundings;
        let jobs: Vec<_> = (askers.iter())
            .filter_map(|(_, agent)| {
                surroundings.grid_of(agent).zip(agent.request(surroundings.context))
            })
            .collect();
        debug_assert_eq!(jobs.len(), askers.len(), "an agent without a grid has failed already");
        let routes = solver
            .solve_each(jobs.len(), |index, worker| worker.answer(jobs[index].0, &jobs[index].1));
        for ((id, agent), route) in askers.into_iter().zip(routes.iter()) {
            self.answer(id, agent, route.to_route(), 0);
        }
    }

    pub fn solve_graph(&mut self, askers: Askers, graph: &Graph, planner: &mut Planner) {
        let ends: Vec<_> = (askers.iter())
            .map(|(_, agent)| match &agent.activity {
                Activity::Graph(trip) => trip.ends(graph, agent.position),
                _ => None,
            })
            .collect();
        let pairs: Vec<_> = ends.iter().flatten().copied().collect();
        let routes = match planner {
            Planner::Now(solver) => solver.solve_graph(graph, &pairs),
            Planner::Queued(_) => {
                pairs.iter().map(|&(from, to)| graph.find_path(from, to)).collect()
            }
        };
        let mut routes = routes.into_iter();
        for ((id, agent), ends) in askers.into_iter().zip(ends) {
            let received = match (ends.and_then(|_| routes.next()), &mut agent.activity) {
                (Some(Ok(route)), Activity::Graph(trip)) => trip.receive(&route),
                _ => Err(Status::Unreachable),
            };
            if received.is_err() {
                self.end(id, agent, received);
            }
        }
    }

    /// Whether `route` found the way shut on a grid that has been edited since, and the way is not
    /// known to be shut still.
    fn may_have_opened(&self, agent: &Agent, route: &Route) -> bool {
        let is_shut = |status| {
            matches!(status, Status::Unreachable | Status::StartBlocked | Status::OutOfBounds)
        };
        let fell_short = route.status() == Status::Partial || route.limit() == Some(Limit::Cost);
        let edited = |grid: &&Grid| grid.revision() != route.revision();
        let grid = self.surroundings.grid_of(agent).filter(edited);
        let grid = grid.filter(|_| is_shut(route.status()) || fell_short);
        grid.is_some_and(|grid| {
            // With no work to spend, only what needs no search is answered.
            let request = agent.request(self.surroundings.context);
            let probe = request.map(|request| grid.solve(&request.partial(false).max_work(0)));
            probe.is_some_and(|probe| !is_shut(probe.status()))
        })
    }

    fn answer(&mut self, id: AgentId, agent: &mut Agent, route: Route, waited: u64) {
        let outdated = self.may_have_opened(agent, &route);
        let Activity::Grid(trip) = &mut agent.activity else { return };
        let borrowed = Route { outcome: route.outcome, waypoints: route.waypoints() };
        let received = trip.receive(borrowed, outdated, self.now);
        self.events.push(AgentEvent::Answered { agent: id, route, waited });
        if received.is_err() {
            self.end(id, agent, received);
        }
    }
}
