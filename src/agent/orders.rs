//! Telling an agent where to go.

use super::chase::Chase;
use super::on_field::OnField;
use super::on_graph::{GraphGoal, OnGraph};
use super::on_grid::{OnGrid, Order, Stage};
use super::options::checked_amount;
use super::trail::Trail;
use super::unit::Activity;
use super::{Agent, Agents, Destination};
use crate::error::{Error, Invalid};
use crate::geometry::{Cell, Point};
use crate::graph::GraphRoute;
use crate::ids::AgentId;
use crate::queue::StoredRequest;
use crate::request::{Goal, Target};
use crate::route::{Outcome, Route};
use crate::status::Status;

/// Orders. Each replaces the agent's last one, silently, and takes effect in the next step.
impl Agents {
    /// Sends an agent across its grid.
    pub fn set_target<'a>(
        &mut self,
        id: AgentId,
        destination: impl Into<Destination<'a>>,
    ) -> Result<(), Error> {
        let destination = destination.into();
        let trip = self.trip_for(self.get(id).ok_or(Error::UnknownAgent(id))?, &destination)?;
        self.begin_trip(id, trip, &destination)
    }

    /// The trip that `destination` is for `agent`, or why it is refused.
    pub(super) fn trip_for(
        &self,
        agent: &Agent,
        destination: &Destination,
    ) -> Result<OnGrid, Error> {
        let Destination { ref request, point, priority, route, chase, persists, claims, .. } =
            *destination;
        let mut request = request.clone().mover(agent.options.mover);
        if let Some(Chase { quarry, range, .. }) = chase {
            self.get(quarry).ok_or(Error::UnknownAgent(quarry))?;
            checked_amount("range", range)?;
        }
        if let Some(point) = point {
            request.goal = Goal::cell(self.layout.cell_at(point.in_range()?)?);
        }
        if claims && matches!(request.goal.target, Target::Cell(_) | Target::Rect(_)) {
            return Err(Invalid::NothingToSkip.into());
        }
        let leads_there = |trail: &Trail| match trail.partial {
            true => request.options.partial,
            false => request.goal.as_position().is_none_or(|cell| cell == trail.end()),
        };
        let in_area = |&cell: &Cell| request.options.area.is_none_or(|area| area.contains(cell));
        let trail = (route.filter(|route| route.status() != Status::Stale && chase.is_none()))
            .and_then(|route| Trail::new(route)?.joined_at(agent.cell))
            .filter(|trail| leads_there(trail) && trail.rest().iter().all(in_area));
        let request = StoredRequest::new(&request)?;
        let order = Order { request, priority, point, squad: None, chase, persists, claims };
        Ok(OnGrid::new(order, trail.map_or(Stage::Due(self.steps), Stage::Walking)))
    }

    pub(super) fn begin_trip(
        &mut self,
        id: AgentId,
        mut trip: OnGrid,
        destination: &Destination,
    ) -> Result<(), Error> {
        let (now, agent) = (self.steps, self.agent_mut(id)?);
        let by_default = agent.options.has_body() || destination.chase.is_some();
        if let Activity::Grid(old) = &mut agent.activity
            && destination.keeps_walking.unwrap_or(by_default)
            && trip.is_asking()
        {
            old.renew_for_new_goal(now);
            trip.interim = old.interim.take();
            // A squad sets off as one, so it waits for no member's earlier request.
            if old.superseded && trip.order.squad.is_none() && old.detour.is_none() {
                (trip.superseded, trip.start_number) = (true, old.start_number);
                std::mem::swap(&mut trip.stage, &mut old.stage);
            }
        }
        self.assign(id, Activity::Grid(trip))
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
        let whole = Route { outcome, ..route.borrowed() };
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
