//! Telling agents where to go.

use std::sync::Arc;

use super::Agents;
use super::order::{Destination, Formation, Objective, Order, Task};
use super::places::blob_radius;
use super::route::{GraphGoal, OnGraph, Trail, Way};
use crate::crowd::{Slot, Vector};
use crate::error::Error;
use crate::geometry::{Cell, Point};
use crate::graph::GraphRoute;
use crate::ids::AgentId;
use crate::route::{Outcome, Route};
use crate::status::Status;

/// An agent has at most this many orders queued.
const MOST_QUEUED: usize = 1024;
/// A squad passes its waypoints in the shape that it has, shrunk to this many times its blob.
const WIDEST_SHAPE: f64 = 1.35;

/// Orders. Each replaces the agent's last one and any queued after that, silently, and takes effect
/// in the next step.
impl Agents {
    /// Sends an agent across its grid.
    pub fn set_target<'a>(
        &mut self,
        id: AgentId,
        destination: impl Into<Destination<'a>>,
    ) -> Result<(), Error> {
        let (slot, destination) = (self.roster.slot(id)?, destination.into());
        self.give_to_all(&[slot], self.order_for(&destination)?, &destination)
    }

    /// Sends several agents to one destination. Those of one mover and grid share each search.
    ///
    /// A line or a box needs a point or a cell to stand round. Each member gets a place of its own,
    /// on the side that it is on already; places that walls take away are made up at the back.
    ///
    /// ```
    /// use gridswarm::{AgentOptions, AgentState, Agents, Formation, Grid, Point, Solver};
    ///
    /// let (grid, mut solver, mut agents) = (Grid::new(40, 40)?, Solver::new(), Agents::default());
    /// let soldier = AgentOptions::new(4.0).radius(0.4);
    /// let squad = [5.0, 6.0, 7.0].map(|y| agents.add((5.0, y), soldier).unwrap());
    /// agents.send_squad(&squad, Point::new(30.0, 20.0), Formation::line((1.0, 0.0)).spacing(2.0))?;
    /// for _ in 0..200 {
    ///     agents.step(0.05, &grid, &mut solver)?;
    /// }
    /// assert!(agents.iter().all(|(_, agent)| agent.state() == AgentState::Arrived));
    /// assert_eq!(agents.get(squad[0]).unwrap().position(), Point::new(30.0, 18.0));
    /// # Ok::<(), gridswarm::Error>(())
    /// ```
    pub fn send_squad<'a>(
        &mut self,
        members: &[AgentId],
        destination: impl Into<Destination<'a>>,
        formation: Formation,
    ) -> Result<(), Error> {
        let destination = destination.into();
        let mut slots =
            members.iter().map(|&id| self.roster.slot(id)).collect::<Result<Vec<_>, _>>()?;
        slots.sort_unstable();
        slots.dedup();
        let widest =
            slots.iter().fold(0.0, |widest, &slot| self.roster.agents[slot].radius().max(widest));
        let (order, members) = (self.order_for(&destination)?, (slots.len(), widest));
        let order = order.for_squad(
            self.counts.squads,
            (&destination, formation),
            self.layout(),
            members,
        )?;
        self.give_to_all(&slots, order, &destination)?;
        self.counts.squads += 1;
        Ok(())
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
        self.give_plain(id, Objective::Field(number)).map(drop)
    }

    /// Sends an agent along the [graph](crate::Surroundings::graph), from the enabled point
    /// closest to it to the one closest to `target`.
    pub fn set_graph_target(&mut self, id: AgentId, target: impl Into<Point>) -> Result<(), Error> {
        let goal = GraphGoal::Closest(target.into().in_range()?);
        self.give_plain(id, Objective::Graph(goal)).map(drop)
    }

    /// Sends an agent straight to the first point of a route through the graph, and then along
    /// it. A route without a path is refused.
    pub fn follow_graph_route(&mut self, id: AgentId, route: &GraphRoute) -> Result<(), Error> {
        let &end = route.ids().last().ok_or(Error::NoPath(route.status()))?;
        let mut way = OnGraph::new(GraphGoal::Exactly(end));
        way.receive(route).map_err(Error::NoPath)?;
        let slot = self.give_plain(id, Objective::Graph(way.goal))?;
        self.roster.agents[slot].trip.way = Way::Graph(way.into());
        Ok(())
    }

    /// Makes an agent idle where it is.
    pub fn stop(&mut self, id: AgentId) -> Result<(), Error> {
        self.roster.assign(self.roster.slot(id)?, Task::default());
        Ok(())
    }

    fn order_for(&self, destination: &Destination) -> Result<Order, Error> {
        destination.chase.map(|chase| self.roster.slot(chase.quarry)).transpose()?;
        Order::new(destination, self.layout(), self.counts.steps)
    }

    fn give_plain(&mut self, id: AgentId, objective: Objective) -> Result<Slot, Error> {
        let (slot, order) = (self.roster.slot(id)?, Order::plain(objective, self.counts.steps));
        self.roster.assign(slot, Task::new(order.sealed()));
        self.roster.restart(slot, self.counts.steps);
        Ok(slot)
    }

    fn give_to_all(
        &mut self,
        slots: &[Slot],
        mut order: Order,
        destination: &Destination,
    ) -> Result<(), Error> {
        let (roster, bodies) = (&self.roster, &self.roster.bodies);
        if destination.is_queued
            && slots.iter().any(|&slot| roster.agents[slot].task.later.len() == MOST_QUEUED)
        {
            return Err(Error::Unusable(format!(
                "an agent has at most {MOST_QUEUED} orders queued"
            )));
        }
        let share = 1.0 / slots.len().max(1) as f64;
        let middle =
            slots.iter().fold(Vector::ZERO, |sum, &slot| sum + bodies.position[slot] * share);
        let offsets: Vec<_> = slots.iter().map(|&slot| bodies.position[slot] - middle).collect();
        let area =
            slots.iter().map(|&slot| bodies.build[slot].radius * bodies.build[slot].radius).sum();
        let widest = offsets.iter().fold(1e-9, |widest, offset| offset.length().max(widest));
        let scale = if slots.len() > 1 {
            (WIDEST_SHAPE * blob_radius(area) / widest).min(1.0)
        } else {
            0.0
        };
        if order.patrols && order.via.is_empty() {
            // One that is queued sets off from the end of the order before it.
            let task = slots
                .first()
                .map(|&slot| &roster.agents[slot].task)
                .filter(|_| destination.is_queued);
            let before = task
                .and_then(|task| task.later.last().map(|order| &**order).or(task.in_hand())?.end);
            order.via.push(before.unwrap_or(roster.layout.in_world(middle)));
        }
        let order = order.sealed();
        for (&slot, offset) in slots.iter().zip(offsets) {
            self.give(
                slot,
                Task { offset: offset * scale, ..Task::new(Arc::clone(&order)) },
                destination,
            );
        }
        Ok(())
    }

    fn give(&mut self, slot: Slot, task: Task, destination: &Destination) {
        let (roster, now) = (&mut self.roster, self.counts.steps);
        let (agent, Some(order)) = (&mut roster.agents[slot], task.order.clone()) else { return };
        if destination.is_queued && agent.task.in_hand().is_some() {
            agent.task.later.push(order);
            return roster.touch(slot);
        }
        let keeps_walking = agent.options.has_body() || destination.chase.is_some();
        let old = std::mem::take(&mut agent.trip);
        let trip = &mut agent.trip;
        if destination.keeps_walking.unwrap_or(keeps_walking) {
            trip.way = if old.trail().is_some() { old.way.clone() } else { Way::None };
            // A squad sets off as one, so it waits for no member's earlier request.
            if order.squad.is_none() && old.detour.is_none() && old.ticket().is_some() {
                trip.asking = old.asking;
            }
        }
        roster.abandoned.extend(old.ticket().filter(|_| trip.ticket().is_none()));
        agent.task = task;
        roster.abandoned.extend(agent.resume(&roster.layout, now));

        let request = order.request.unbound();
        let leads_there = |trail: &Trail| match trail.partial {
            true => request.options.partial,
            false => request.goal.as_position().is_none_or(|cell| cell == trail.end()),
        };
        let in_area = |&cell: &Cell| request.options.area.is_none_or(|area| area.contains(cell));
        let route = destination.route.filter(|route| {
            route.status() != Status::Stale && destination.chase.is_none() && order.via.is_empty()
        });
        let trail = route.and_then(|route| Trail::new(route)?.joined_at(agent.cell));
        if let Some(trail) =
            trail.filter(|trail| leads_there(trail) && trail.rest().iter().all(in_area))
        {
            roster.abandoned.extend(agent.trip.take_up(Way::Path(trail.into())));
        }
        roster.forget_progress(slot);
        roster.touch(slot);
    }
}
