//! Taking a body through a link.

use super::context::Step;
use crate::agent::ground::Ground;
use crate::crowd::{Gait, GivingWay, Slot, Stance, Vector, Walls};
use crate::geometry::Cell;
use crate::route::PathValidator;

/// The rings of points round a link's exit that a body may come out on, each a radius farther.
const RINGS: u32 = 7;
/// How long friends who fill them all walk outwards.
const MAKING_WAY: f64 = 1.0;

/// Puts a body on the nearest free point at the far end of `link`. Without one it waits, and its
/// friends there make way. `emerged` has those that came out of links since all last moved.
pub(super) fn send_through(step: &mut Step, slot: Slot, link: [Cell; 2], emerged: &mut Vec<Slot>) {
    let (roster, [entrance, exit]) = (&*step.roster, link);
    let (agent, bodies) = (&roster.agents[slot], &roster.bodies);
    let ground = Ground::of(&agent.options, agent.cell, &step.surroundings);
    if ground.view.is_none_or(|view| PathValidator::new(view).link_cost(entrance, exit).is_none()) {
        return;
    }
    let (centre, radius, mut near) =
        (ground.centre(exit), bodies.build[slot].radius, emerged.clone());
    near.retain(|&other| bodies.build[other].group == bodies.build[slot].group);
    let reach = f64::from(RINGS + 1) * radius;
    step.whereabouts().visit_bodies((roster, slot), centre, reach, |other| near.push(other.slot));
    let true_ground =
        agent.options.on_true_grid().map(|it| Ground::of(&it, agent.cell, &step.surroundings));
    let is_free = |&point: &Vector| {
        let is_apart = |&other: &Slot| {
            bodies.position[other].distance(point) >= radius + bodies.build[other].radius
        };
        near.iter().all(is_apart)
            && ground.fits(point, radius)
            && true_ground.is_none_or(|ground| ground.fits(point, radius))
            && ground.is_direct(centre, point, radius / 2.0)
            && ground.is_direct(point, centre, radius / 2.0)
    };
    let ring = |ring| Vector::COMPASS.map(|way| centre + way * (f64::from(ring) * radius));
    let point = [centre].into_iter().chain((1..=RINGS).flat_map(ring)).find(is_free);
    let Some(position) = point.and_then(|point| roster.layout.in_world(point).in_range().ok())
    else {
        near.retain(|&other| {
            let is_settled_friend = bodies.build[other].stance == Stance::Settled
                && bodies.are_friends(&bodies.build[slot], &bodies.build[other]);
            (bodies.may_push(slot, other) || is_settled_friend)
                && !roster.courses[other].is_under_way()
        });
        let bodies = &mut step.roster.bodies;
        for other in near {
            // One that stands right on the exit needs some way to go too.
            let any_way = Vector::COMPASS[bodies.build[other].seed as usize % 8] * 0.1;
            let direction = (bodies.position[other] - centre + any_way).unit();
            bodies.gait[other].giving_way =
                Some(GivingWay { direction, rank: 0.0, time_left: MAKING_WAY, hurries: false });
            bodies.awake[other] = true;
        }
        return;
    };
    step.take_link(slot, link, position);
    let bodies = &mut step.roster.bodies;
    (bodies.velocity[slot], bodies.gait[slot]) =
        (Vector::ZERO, Gait::facing(bodies.gait[slot].heading));
    step.roster.agents[slot].cell = ground.locate(bodies.position[slot]);
    step.roster.courses[slot].progress.begin_leg();
    emerged.push(slot);
}
