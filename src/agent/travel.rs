//! Moving an agent that has no body.

use super::Agent;
use super::bodies::GridGround;
use super::motion::Stride;
use super::on_field::FieldCourse;
use super::step::StepInProgress;
use super::unit::Activity;
use crate::geometry::Point;
use crate::ids::AgentId;
use crate::status::Status;

/// This much of a cell's inner radius is inside it however positions are rounded.
const INSIDE: f64 = 0.99;

impl StepInProgress<'_> {
    pub fn travel(&mut self, id: AgentId, agent: &mut Agent, dt: f64) {
        let Agent { options, position: from, cell, .. } = *agent;
        let Self { surroundings, ref layout, .. } = *self;
        let (grid, near) = (surroundings.grid_of(agent), options.waypoint_distance);
        let inside_cell = layout.inner_radius() * INSIDE;
        let on_cells = !matches!(agent.activity, Activity::Graph(_));
        let shared_pace = agent.squad().and_then(|squad| squad.pace);
        let mut speed = shared_pace.map_or(options.max_speed, |pace| pace.min(options.max_speed));
        if options.slowed_by_weights {
            speed /= GridGround::of(agent, &surroundings).weight(cell).max(1.0);
        }
        let mut stride = Stride { position: from, cell, reach: speed * dt, link: None };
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
        if let Some(link @ [_, exit]) = stride.link {
            match layout.centre(exit).in_range() {
                Ok(position) => self.take_link(id, agent, link, position),
                Err(_) => self.end(id, agent, Err(Status::OutOfBounds)),
            }
        } else if let Some(ending) = ending {
            self.end(id, agent, ending);
        }
    }
}
