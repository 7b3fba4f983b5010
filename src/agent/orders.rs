//! Telling an agent where to go.

use super::Agents;
use super::on_field::OnField;
use super::on_graph::{GraphGoal, OnGraph};
use super::on_grid::{OnGrid, Order, Stage};
use super::trail::Trail;
use super::unit::Activity;
use crate::error::Error;
use crate::geometry::{Cell, Point, Rect};
use crate::graph::GraphRoute;
use crate::grid::LayerId;
use crate::ids::AgentId;
use crate::queue::{Priority, StoredRequest};
use crate::request::{Goal, Method, Request, Rule};
use crate::route::{Outcome, Route, RouteRef};
use crate::status::Status;

/// Where on a grid an agent is to go, and how its paths are searched for. A [`Point`], a [`Cell`]
/// and a [`Goal`] each convert to one. Its requests always [`escape`](Request::escape).
#[derive(Clone, Debug)]
#[must_use]
pub struct Destination<'a> {
    request: Request<'a>,
    point: Option<Point>,
    priority: Priority,
    route: Option<RouteRef<'a>>,
}

impl<'a> Destination<'a> {
    /// Exactly this position in the world.
    pub fn point(point: impl Into<Point>) -> Self {
        Self { point: Some(point.into()), ..Self::goal(Cell::default()) }
    }

    /// The centre of the cheapest position that meets `goal`. An agent outlives any borrow, so a
    /// predicate must be a [context's](Goal::context_predicate).
    pub fn goal(goal: impl Into<Goal<'a>>) -> Self {
        let request = Request::new(Cell::default(), goal).escape(true);
        Self { request, point: None, priority: Priority::default(), route: None }
    }

    /// The first path, such as the agent's share of a group request. It joins the path at its own
    /// cell, and asks for another if it is not on it, if the route has no path or a partial one
    /// that is not wanted, or if it leaves the area or misses a cell or point. Of other goals, the
    /// route is trusted.
    pub fn along(self, route: &'a Route<impl AsRef<[Cell]>>) -> Self {
        let route = Route { outcome: route.outcome, waypoints: route.waypoints() };
        Self { route: Some(route), ..self }
    }

    /// How urgent its requests are in a queue.
    pub fn priority(self, priority: Priority) -> Self {
        Self { priority, ..self }
    }

    /// If the goal cannot be met, the agent goes as near as it can, and fails there as
    /// [`Partial`](Status::Partial).
    pub fn partial(self, partial: bool) -> Self {
        Self { request: self.request.partial(partial), ..self }
    }

    /// See [`Request::method`].
    pub fn method(self, method: Method) -> Self {
        Self { request: self.request.method(method), ..self }
    }

    /// Limits the cost of each path, from wherever the agent asks.
    pub fn max_cost(self, cost: f64) -> Self {
        Self { request: self.request.max_cost(cost), ..self }
    }

    /// Limits the work of each search.
    pub fn max_work(self, work: u64) -> Self {
        Self { request: self.request.max_work(work), ..self }
    }

    /// Limits the nodes that each search holds.
    pub fn max_nodes(self, nodes: u64) -> Self {
        Self { request: self.request.max_nodes(nodes), ..self }
    }

    /// Keeps each path inside this rectangle; see [`Request::area`].
    pub fn area(self, area: Rect) -> Self {
        Self { request: self.request.area(area), ..self }
    }

    /// Searches round the cells that are in `layer` at the time; see [`Rule::avoid`].
    pub fn avoid(self, layer: LayerId) -> Self {
        Self { request: self.request.rule(Rule::avoid(layer)), ..self }
    }
}

impl From<Point> for Destination<'_> {
    fn from(point: Point) -> Self {
        Self::point(point)
    }
}

impl From<Cell> for Destination<'_> {
    fn from(cell: Cell) -> Self {
        Self::goal(cell)
    }
}

impl<'a> From<Goal<'a>> for Destination<'a> {
    fn from(goal: Goal<'a>) -> Self {
        Self::goal(goal)
    }
}

/// Orders. Each replaces the agent's last one, silently, and takes effect in the next step.
impl Agents {
    /// Sends an agent across its grid.
    pub fn set_target<'a>(
        &mut self,
        id: AgentId,
        destination: impl Into<Destination<'a>>,
    ) -> Result<(), Error> {
        let Destination { request, point, priority, route } = destination.into();
        let agent = self.get(id).ok_or(Error::UnknownAgent(id))?;
        let mut request = request.mover(agent.options.mover);
        if let Some(point) = point {
            request.goal = Goal::cell(self.layout.cell_at(point.in_range()?)?);
        }
        let leads_there = |trail: &Trail| match trail.partial {
            true => request.options.partial,
            false => request.goal.as_position().is_none_or(|cell| cell == trail.end()),
        };
        let in_area = |&cell: &Cell| request.options.area.is_none_or(|area| area.contains(cell));
        let trail = (route.filter(|route| route.status() != Status::Stale))
            .and_then(|route| Trail::new(route)?.joined_at(agent.cell))
            .filter(|trail| leads_there(trail) && trail.rest().iter().all(in_area));
        let order = Order { request: StoredRequest::new(&request)?, priority, point };
        let stage = trail.map_or(Stage::Due(self.steps), Stage::Walking);
        self.assign(id, Activity::Grid(OnGrid::new(order, stage)))
    }

    /// Sends an agent [along](Destination::along) a route to its last cell. A route without a
    /// path is refused.
    pub fn follow_route(
        &mut self,
        id: AgentId,
        route: &Route<impl AsRef<[Cell]>>,
    ) -> Result<(), Error> {
        let &end = route.waypoints().last().ok_or(Error::NoPath(route.status()))?;
        let outcome = Outcome { status: Status::Found, ..route.outcome };
        let whole = Route { outcome, waypoints: route.waypoints() };
        self.set_target(id, Destination::goal(end).along(&whole))
    }

    /// Sends an agent down one of the [fields](crate::Surroundings::fields) to its source. It
    /// makes no requests: where an edit blocks the field, it waits for a new one by that number.
    pub fn follow_field(&mut self, id: AgentId, number: u32) -> Result<(), Error> {
        self.assign(id, Activity::Field(OnField::new(number)))
    }

    /// Sends an agent along the [graph](crate::Surroundings::graph), from the enabled point
    /// closest to it to the one closest to `target`.
    pub fn set_graph_target(&mut self, id: AgentId, target: impl Into<Point>) -> Result<(), Error> {
        let goal = GraphGoal::Closest(target.into().in_range()?);
        self.assign(id, Activity::Graph(OnGraph::new(goal)))
    }

    /// Sends an agent straight to the first point of a route through the graph, and then along
    /// it. A route without a path is refused.
    pub fn follow_graph_route(&mut self, id: AgentId, route: &GraphRoute) -> Result<(), Error> {
        let &end = route.ids().last().ok_or(Error::NoPath(route.status()))?;
        let mut trip = OnGraph::new(GraphGoal::Exactly(end));
        trip.receive(route).map_err(Error::NoPath)?;
        self.assign(id, Activity::Graph(trip))
    }

    /// Makes an agent idle where it is.
    pub fn stop(&mut self, id: AgentId) -> Result<(), Error> {
        self.assign(id, Activity::Idle)
    }
}
