//! One step of time for every agent.

use std::collections::BTreeSet;

use super::answers::Collected;
use super::bodies::GridGround;
use super::motion::{Ending, Stride};
use super::on_field::FieldCourse;
use super::options::checked_amount;
use super::path_validation::Watch;
use super::squad::Place;
use super::unit::Activity;
use super::{Agent, Agents, Planner, Surroundings};
use crate::error::Error;
use crate::geometry::Point;
use crate::grid::Grid;
use crate::ids::AgentId;
use crate::layout::Layout;
use crate::queue::{RequestQueue, Ticket};
use crate::request::Goal;
use crate::route::{PathValidator, Route};
use crate::status::Status;

/// Something that happened to an agent in a step. An order ends in one `Arrived` or one `Failed`,
/// unless another replaces it first.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum AgentEvent {
    /// One of its requests for a path on a grid was answered.
    #[non_exhaustive]
    Answered {
        /// Who asked.
        agent: AgentId,
        /// The answer, with or without a path.
        route: Route,
        /// The ticks that the request [waited](crate::Finished::waited) in a queue.
        waited: u64,
    },
    /// It reached its target.
    Arrived(AgentId),
    /// It gave up, with the status that stopped it, and asks no more.
    Failed(AgentId, Status),
    /// Its [persistent](crate::Destination::persist) order would have failed with this status,
    /// and waits instead. This comes once, until it has had a whole path again.
    Stalled(AgentId, Status),
}

/// Every agent, in the order of their ids.
pub(super) type Roster<'a> = [(AgentId, &'a mut Agent)];

/// A step in progress.
pub(super) struct StepInProgress<'a> {
    pub surroundings: Surroundings<'a>,
    pub now: u64,
    pub events: Vec<AgentEvent>,
    pub abandoned: &'a mut Vec<Ticket>,
    pub layout: Layout,
    pub searches: u64,
}

impl Agents {
    /// Lets `dt` pass. Each agent takes its answer from the queue, checks its path against the
    /// grid or graph as it is now, asks for a path if it needs one, and moves. With a `dt` of 0
    /// it does all that but move.
    ///
    /// With a queue, call this after each tick and before [draining](crate::RequestQueue::drain)
    /// it. An agent whose result someone else has taken fails as [`Cancelled`](Status::Cancelled).
    pub fn step<'a, 'b>(
        &mut self,
        dt: f64,
        surroundings: impl Into<Surroundings<'a>>,
        planner: impl Into<Planner<'b>>,
    ) -> Result<Vec<AgentEvent>, Error> {
        let dt = checked_amount("time step", dt)?;
        let (surroundings, (mut queue, mut solver)) =
            (surroundings.into(), planner.into().into_parts());
        let Self { layout, all, steps, searches, abandoned, seen, whereabouts, scratch, .. } = self;
        let (now, layout, events) = (*steps, *layout, Vec::new());
        let mut step = StepInProgress { surroundings, now, events, abandoned, layout, searches: 0 };
        *steps += 1;
        whereabouts.take();
        let mut roster: Vec<_> = all.iter_mut().map(|(&id, agent)| (id, agent)).collect();

        let mut watch = Watch::new(surroundings, std::mem::take(seen));
        let Needs { mut paths, graph_paths, places, claims } =
            step.look_over(&mut roster, queue.as_deref_mut(), &mut watch);
        *seen = watch.finish();
        step.deal_places(&mut roster, places);
        if claims && queue.is_some() {
            paths.extend(step.grant_claims(&mut roster));
        }

        let asks = step.gather(&roster, paths);
        if let Some(queue) = queue {
            step.release_abandoned(&roster, queue);
            step.submit(&mut roster, asks, queue);
        } else if let Some(solver) = &mut solver {
            step.solve(&mut roster, asks, solver);
            if claims {
                step.grant_claims(&mut roster);
            }
        }
        if let Some(graph) = surroundings.graph {
            step.solve_graph(&mut roster, graph_paths, graph, solver.as_deref_mut());
        }

        let inside_cell = layout.inner_radius() * INSIDE;
        for (id, agent) in roster.extract_if(.., |(_, agent)| !agent.options.has_body()) {
            step.travel(id, agent, dt, inside_cell);
        }
        if !roster.is_empty() {
            step.move_bodies(&mut roster, dt, scratch, &mut solver);
        }
        *searches += step.searches;
        Ok(step.events)
    }
}

/// The agents that need something in this step, by their places in the roster.
#[derive(Default)]
struct Needs {
    paths: Vec<usize>,
    graph_paths: Vec<usize>,
    /// In a formation.
    places: Vec<usize>,
    /// Whether any has yet to claim a target.
    claims: bool,
}

/// This much of a cell's inner radius is inside it however positions are rounded.
const INSIDE: f64 = 0.99;

impl StepInProgress<'_> {
    /// Brings each agent's order up to date with the queue and the world.
    fn look_over(
        &mut self,
        roster: &mut Roster,
        mut queue: Option<&mut RequestQueue>,
        watch: &mut Watch,
    ) -> Needs {
        let (mut needs, mut collected) = (Needs::default(), Collected::new());
        for index in 0..roster.len() {
            let (id, agent) = &mut roster[index];
            if agent.options.has_body() && agent.body.velocity == Default::default() {
                self.locate(agent);
            }
            if !agent.activity.is_trip() {
                continue;
            }
            match &mut queue {
                Some(queue) => self.collect(*id, agent, queue, &mut collected),
                None if agent.activity.ticket().is_some() => {
                    self.abandoned.extend(agent.activity.restart(self.now));
                }
                None => {}
            }
            self.check(*id, agent, watch);
            self.fan_out(agent);
            self.chase(roster, index);

            let agent = &roster[index].1;
            match &agent.activity {
                Activity::Grid(trip) => {
                    let is_due = agent.due().is_some_and(|due| due <= self.now)
                        && !agent.body.is_walking_out();
                    needs.paths.extend(is_due.then_some(index));
                    let is_undealt = trip
                        .order
                        .squad
                        .is_some_and(|squad| matches!(squad.place, Place::Undealt { .. }));
                    needs.places.extend(is_undealt.then_some(index));
                    needs.claims |= trip.order.claims && agent.claim.is_none();
                }
                Activity::Graph(trip) if trip.ahead().is_empty() => needs.graph_paths.push(index),
                _ => {}
            }
        }
        needs
    }

    /// Withdraws the requests that were abandoned, but for those that others of a squad wait for.
    fn release_abandoned(&mut self, roster: &Roster, queue: &mut RequestQueue) {
        if !self.abandoned.is_empty() {
            let awaited: BTreeSet<_> =
                roster.iter().filter_map(|(_, agent)| agent.activity.ticket()).collect();
            for ticket in self.abandoned.drain(..).filter(|ticket| !awaited.contains(ticket)) {
                queue.release(ticket);
            }
        }
    }

    /// Ends the agent's order, unless that persists.
    pub fn end(&mut self, id: AgentId, agent: &mut Agent, ending: Ending) {
        if ending.is_err_and(|status| self.stall(id, agent, status, None)) {
            return;
        }
        agent.claim = agent.claim.filter(|_| ending.is_ok());
        agent.body.forget_progress();
        let (activity, event) = match ending {
            Ok(()) => (Activity::Arrived, AgentEvent::Arrived(id)),
            Err(status) => (Activity::Failed(status), AgentEvent::Failed(id, status)),
        };
        self.abandoned.extend(std::mem::replace(&mut agent.activity, activity).ticket());
        self.events.push(event);
    }

    fn check(&mut self, id: AgentId, agent: &mut Agent, watch: &mut Watch) {
        let has_mover = |grid: &&Grid| grid.mover(agent.options.mover).is_some();
        let grid = self.surroundings.grid_of(agent).filter(has_mover);
        match (&mut agent.activity, grid, self.surroundings.graph) {
            (Activity::Grid(trip), Some(grid), _) => {
                if !watch.holds(trip, grid, &agent.options) {
                    trip.set_back(self.now);
                }
                if let Some(claim) = agent.claim
                    && let Ok(view) = grid.view(agent.options.mover)
                    && let goal =
                        trip.order.request.goal(self.surroundings.context, agent.options.tag)
                    && !PathValidator::new(view).still_meets(
                        &Goal { min: None, ..goal },
                        claim,
                        claim,
                    )
                {
                    agent.claim = None;
                }
                if trip.order.persists {
                    trip.persist(self.now, grid);
                }
            }
            (Activity::Graph(trip), _, Some(graph)) => trip.check(graph, watch.graph_is_uncut()),
            (Activity::Grid(_) | Activity::Graph(_), ..) => {
                self.end(id, agent, Err(Status::Invalid))
            }
            _ => {}
        }
    }

    fn travel(&mut self, id: AgentId, agent: &mut Agent, dt: f64, inside_cell: f64) {
        let Agent { options, position: from, cell, .. } = *agent;
        let Self { surroundings, ref layout, .. } = *self;
        let (grid, near) = (surroundings.grid_of(agent), options.waypoint_distance);
        let on_cells = !matches!(agent.activity, Activity::Graph(_));
        let shared_pace = agent.squad().and_then(|squad| squad.pace);
        let mut speed = shared_pace.map_or(options.max_speed, |pace| pace.min(options.max_speed));
        if options.slowed_by_weights {
            speed /= GridGround::of(agent, &surroundings).weight(cell).max(1.0);
        }
        let mut stride = Stride { position: from, cell, reach: speed * dt };
        let ending = match &mut agent.activity {
            Activity::Grid(trip) => stride.follow((trip, layout), near.min(inside_cell)),
            Activity::Graph(trip) => {
                surroundings.graph.and_then(|graph| stride.follow((trip, graph), near))
            }
            Activity::Field(trip) => {
                match surroundings.fields.get(trip.number as usize).zip(grid) {
                    Some((field, grid)) if field.mover() == options.mover => {
                        let course = FieldCourse { trip, field, grid, layout, cell };
                        stride.follow(course, near.min(inside_cell))
                    }
                    _ => Some(Err(Status::Invalid)),
                }
            }
            Activity::Idle | Activity::Arrived | Activity::Failed(_) => None,
        };
        let to = stride.position;
        (agent.position, agent.cell, agent.velocity) = (to, stride.cell, Point::ZERO);
        if to != from && dt > 0.0 {
            agent.velocity = Point::new((to.x - from.x) / dt, (to.y - from.y) / dt);
            let can_stand = |cell| grid.is_some_and(|grid| grid.can_stand(options.mover, cell));
            let under = layout.cell_at(to).ok().filter(|&cell| !on_cells || can_stand(cell));
            agent.cell = under.unwrap_or(stride.cell);
        }
        if let Some(ending) = ending {
            self.end(id, agent, ending);
        }
    }
}
