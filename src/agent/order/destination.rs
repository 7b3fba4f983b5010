//! Where an agent is to go.

use super::{Chase, Engagement};
use crate::geometry::{Cell, Point, Rect};
use crate::grid::{CostMapId, LayerId};
use crate::ids::AgentId;
use crate::layout::Layout;
use crate::queue::Priority;
use crate::request::{Goal, Method, Request, Rule};
use crate::route::{Route, RouteRef};

/// Where on a grid an agent is to go, and how its paths are searched for. A [`Point`], a [`Cell`]
/// and a [`Goal`] each convert to one. Its requests always [`escape`](Request::escape).
#[derive(Clone, Debug)]
#[must_use]
pub struct Destination<'a> {
    pub(in crate::agent) request: Request<'a>,
    pub(in crate::agent) point: Option<Point>,
    pub(super) priority: Priority,
    pub(in crate::agent) route: Option<RouteRef<'a>>,
    pub(in crate::agent) chase: Option<Chase>,
    pub(in crate::agent) keeps_walking: Option<bool>,
    pub(super) persists: bool,
    pub(super) claims: bool,
    pub(super) flees: bool,
    pub(super) via: Vec<Point>,
    pub(super) patrols: bool,
    pub(super) engagement: Option<Engagement>,
    pub(in crate::agent) is_queued: bool,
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
        Self {
            request,
            point: None,
            priority: Priority::default(),
            route: None,
            chase: None,
            keeps_walking: None,
            persists: false,
            claims: false,
            flees: false,
            via: Vec::new(),
            patrols: false,
            engagement: None,
            is_queued: false,
        }
    }

    /// Within `range` of another agent, wherever that goes. The range is in world units, between
    /// the edges of their bodies. If the quarry is removed, the order fails as
    /// [`QuarryGone`](crate::Status::QuarryGone).
    pub fn chase(quarry: AgentId, range: f64) -> Self {
        let chase = Chase { quarry, range, needs_sight: false };
        Self { chase: Some(chase), ..Self::goal(Cell::default()) }
    }

    /// The same, and with a [clear line](crate::Grid::cast_ray) between the cells that they are in.
    /// The solid cells of the layers in `see_through` do not block it.
    pub fn chase_into_sight(quarry: AgentId, range: f64, see_through: &[LayerId]) -> Self {
        let chase = Chase { quarry, range, needs_sight: true };
        let goal = see_through.iter().copied().fold(Goal::cell(Cell::default()), Goal::see_through);
        Self { chase: Some(chase), ..Self::goal(goal) }
    }

    /// At least `distance` from another agent, wherever that goes: in world units, between their edges.
    pub fn flee(from: AgentId, distance: f64) -> Self {
        Self { flees: true, ..Self::chase(from, distance) }
    }

    /// Goes by these points in turn, without stopping at them. A squad keeps its shape and the
    /// speed of its slowest member.
    pub fn via(mut self, points: impl IntoIterator<Item = impl Into<Point>>) -> Self {
        self.via.extend(points.into_iter().map(Into::into));
        self
    }

    /// Whether it goes from its end to its first [point](Self::via) and round again, for ever.
    /// Without such points it goes back to where it was given the order.
    pub fn patrol(self, patrols: bool) -> Self {
        Self { patrols, ..self }
    }

    /// Whether it waits for the order in hand, and any queued before it, to end.
    pub fn after(self, is_queued: bool) -> Self {
        Self { is_queued, ..self }
    }

    /// Attack-move: the agent turns on the nearest enemy within `notice` at which it can get a
    /// place, and stands while that is within `range`. Both are gaps between edges, in world
    /// units. When no enemy is left in notice, it goes on with its order.
    pub fn engage(self, notice: f64, range: f64) -> Self {
        Self { engagement: Some(Engagement { notice, range }), ..self }
    }

    /// Changes how its paths are searched for.
    pub(crate) fn try_map_request<E>(
        self,
        change: impl FnOnce(Request<'a>) -> Result<Request<'a>, E>,
    ) -> Result<Self, E> {
        Ok(Self { request: change(self.request)?.escape(true), ..self })
    }

    /// Whether the agent stays on the path that it has until the new one is found, and lets a
    /// queued request finish first. It can then be retargeted on every step. A body or a chaser
    /// does so unless told not to, and any other agent only if told to.
    pub fn keep_walking(self, keep: bool) -> Self {
        Self { keeps_walking: Some(keep), ..self }
    }

    /// Whether the order outlasts a shut way: the agent [stalls](crate::AgentEvent::Stalled), and
    /// tries again when the way may have opened. On its way it looks for a better one after
    /// edits, and if it is built over it walks out. A persistent chase goes on when the quarry
    /// leaves its range, and never arrives.
    pub fn persist(self, persists: bool) -> Self {
        Self { persists, ..self }
    }

    /// Whether the agent claims the target cell that it finds, and passes over those that others
    /// of its team and grid have claimed. A claim lasts until the next order, or a failure.
    /// The goal must be a list, a layer or a predicate.
    pub fn claim(self, claims: bool) -> Self {
        Self { claims, ..self }
    }

    /// The one place that it names, if it is a point or a plain cell.
    pub(super) fn centre(&self, layout: &Layout) -> Option<Point> {
        let cell = self.request.goal.as_position().filter(|_| self.chase.is_none());
        self.point.or(cell.map(|cell| layout.centre(cell)))
    }

    /// The first path, such as the agent's share of a group request. It joins the path at its own
    /// cell, and asks for another if it is not on it, if the route has no path or a partial one
    /// that is not wanted, or if it leaves the area or misses a cell or point. Of other goals, the
    /// route is trusted.
    pub fn along(self, route: &'a Route<impl AsRef<[Cell]>>) -> Self {
        let route = route.borrowed();
        Self { route: Some(route), ..self }
    }

    /// How urgent its requests are in a queue.
    pub fn priority(self, priority: Priority) -> Self {
        Self { priority, ..self }
    }

    /// If the goal cannot be met, the agent goes as near as it can, and fails there as
    /// [`Partial`](crate::Status::Partial).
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

    /// Adds a cost map, times `factor`, to the weights of its paths; see [`Request::pays`].
    pub fn pays(self, map: CostMapId, factor: f32) -> Self {
        Self { request: self.request.pays(map, factor), ..self }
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
