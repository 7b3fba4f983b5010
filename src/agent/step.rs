//! One step of time for every agent.

use super::motion::{Ending, Stride};
use super::on_field::FieldCourse;
use super::path_validation::Watch;
use super::replan::Askers;
use super::unit::{Activity, checked_amount};
use super::{Agent, Agents, Planner, Surroundings};
use crate::error::Error;
use crate::geometry::Point;
use crate::grid::Grid;
use crate::ids::AgentId;
use crate::layout::Layout;
use crate::queue::Ticket;
use crate::route::Route;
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
}

/// A step in progress.
pub(super) struct StepInProgress<'a> {
    pub surroundings: Surroundings<'a>,
    pub now: u64,
    pub events: Vec<AgentEvent>,
    abandoned: &'a mut Vec<Ticket>,
    layout: Layout,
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
        let (surroundings, mut planner) = (surroundings.into(), planner.into());
        let Self { layout, all, steps, abandoned, seen, .. } = self;
        let mut step = StepInProgress {
            surroundings,
            now: *steps,
            events: Vec::new(),
            abandoned,
            layout: *layout,
        };
        *steps += 1;

        let mut watch = Watch::new(surroundings, std::mem::take(seen));
        let (mut on_grids, mut on_graph) = (Askers::new(), Askers::new());
        for (&id, agent) in all.iter_mut() {
            match &mut planner {
                Planner::Queued(queue) => step.collect(id, agent, queue),
                Planner::Now(_) if agent.activity.ticket().is_some() => {
                    step.abandoned.extend(agent.activity.restart(step.now));
                }
                Planner::Now(_) => {}
            }
            step.check(id, agent, &mut watch);
            if agent.due().is_some_and(|due| due <= step.now) {
                on_grids.push((id, agent));
            } else if matches!(&agent.activity, Activity::Graph(trip) if trip.ahead().is_empty()) {
                on_graph.push((id, agent));
            }
        }
        *seen = watch.finish();

        match &mut planner {
            Planner::Now(solver) => step.solve(on_grids, solver),
            Planner::Queued(queue) => {
                for ticket in step.abandoned.drain(..) {
                    queue.release(ticket);
                }
                step.submit(on_grids, queue);
            }
        }
        if let Some(graph) = surroundings.graph {
            step.solve_graph(on_graph, graph, &mut planner);
        }

        let inside_cell = layout.inner_radius() * INSIDE;
        all.iter_mut().for_each(|(&id, agent)| step.travel(id, agent, dt, inside_cell));
        Ok(step.events)
    }
}

/// This much of a cell's inner radius is inside it however positions are rounded.
const INSIDE: f64 = 0.99;

impl StepInProgress<'_> {
    pub fn end(&mut self, id: AgentId, agent: &mut Agent, ending: Ending) {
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
                let broken = !watch.holds(trip, grid, &agent.options);
                if broken {
                    trip.set_back(self.now);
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
        let mut stride = Stride { position: from, cell, reach: options.max_speed * dt };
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
