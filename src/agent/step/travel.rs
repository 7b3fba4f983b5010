//! Moving an agent that has no body.

use super::context::Step;
use crate::agent::course::Mode;
use crate::agent::ground::Ground;
use crate::agent::order::Signal;
use crate::agent::route::{DownField, Stride, Way};
use crate::crowd::{Slot, Vector};
use crate::geometry::Point;
use crate::status::Status;

/// This much of a cell's inner radius is inside it however positions are rounded.
const INSIDE: f64 = 0.99;

pub(super) fn travel(step: &mut Step, slot: Slot, dt: f64) {
    let (surroundings, roster) = (step.surroundings, &mut *step.roster);
    let (agent, course, layout) =
        (&mut roster.agents[slot], &mut roster.courses[slot], &roster.layout);
    let (options, from, cell) = (agent.options, agent.position, agent.cell);
    let (grid, near) = (agent.grid_in(&surroundings), options.waypoint_distance);
    let near_on_grid = near.min(layout.inner_radius() * INSIDE);
    let on_cells = !matches!(agent.trip.way, Way::Graph(_));
    let mut speed = options.max_speed * (1.0 - f64::from(course.held_back));
    if options.slowed_by_weights {
        speed /= Ground::of(&options, cell, &surroundings).weight(cell).max(1.0);
    }
    let mut stride = Stride { position: from, cell, reach: speed * dt, link: None };
    let ending = match &mut agent.trip.way {
        Way::None => None,
        Way::Path(_) | Way::Out(_) => stride.follow((&mut agent.trip, layout), near_on_grid),
        Way::Graph(way) => {
            surroundings.graph.and_then(|graph| stride.follow((&mut **way, graph), near))
        }
        Way::Field(trip) => match surroundings.fields.get(trip.number as usize).zip(grid) {
            Some((field, grid)) if field.mover() == options.mover => {
                stride.follow(DownField { trip, field, grid, layout, cell }, near_on_grid)
            }
            _ => Some(Err(Status::Invalid)),
        },
    };
    let to = stride.position;
    (agent.position, agent.cell, agent.velocity) = (to, stride.cell, Point::ZERO);
    if to != from && dt > 0.0 {
        agent.velocity = Point::new((to.x - from.x) / dt, (to.y - from.y) / dt);
        let can_stand = |cell| grid.is_some_and(|grid| grid.can_stand(options.mover, cell));
        let under = layout.cell_at(to).ok().filter(|&cell| !on_cells || can_stand(cell));
        agent.cell = under.unwrap_or(stride.cell);
    }
    let position = layout.in_cells(to);
    if let heading = (position - roster.bodies.position[slot]).unit()
        && heading != Vector::ZERO
    {
        (roster.bodies.gait[slot].heading, agent.heading) =
            (heading, layout.direction_in_world(heading));
    }
    roster.bodies.velocity[slot] = layout.direction(agent.velocity).capped(1e9);
    (roster.bodies.position[slot], roster.bodies.awake[slot]) =
        (position, to != from || !matches!(agent.trip.way, Way::None));

    // Only a formation has places for those who take no room.
    let order = agent.task.in_hand().filter(|_| {
        agent.task.place.is_none() && agent.task.waypoint().is_none() && agent.task.foe.is_none()
    });
    let needs_place = order.is_some_and(|order| order.lattice().is_some())
        && agent.trip.trail().is_some_and(|trail| {
            !trail.partial && !trail.provisional && trail.link_ahead().is_none()
        });
    if let Some(trail) = agent.trip.trail().filter(|_| needs_place) {
        (course.mode, course.aim, course.beyond) = (Mode::Walk, position, trail.length());
        if course.beyond <= f64::from(course.progress.seeks_within) || ending.is_some() {
            step.seekers.push(slot);
        }
    }
    let is_chase = roster.bodies.build[slot].quarry.is_some();
    match (stride.link, ending) {
        (Some(link @ [_, exit]), _) => match layout.centre(exit).in_range() {
            Ok(position) => step.take_link(slot, link, position),
            Err(_) => step.stop(slot, Status::OutOfBounds, None),
        },
        (_, Some(Ok(()) | Err(Status::Partial))) if agent.task.waypoint().is_some() => {
            step.signal(slot, Signal::Passed)
        }
        (_, Some(Ok(()))) if is_chase => {
            agent.trip.trail_mut().into_iter().for_each(|it| it.used_up = true)
        }
        (_, Some(Ok(()))) if !needs_place || !agent.task.lose_place() => {
            step.signal(slot, Signal::Reached)
        }
        (_, Some(Err(status))) => step.stop(slot, status, None),
        _ => {}
    }
}
