//! Bodies that are hemmed in by those who stand firm: outside a goal, or in a new wall.

use super::context::Step;
use super::detours;
use crate::agent::ground::Ground;
use crate::agent::order::Signal;
use crate::agent::places::{Place, Rings, Role};
use crate::agent::roster::Roster;
use crate::crowd::{Bodies, Slot, Stance, Vector, Walls};

/// A body that can go this many times its radius in a straight line has a way out.
const WAY_OUT: f64 = 2.5;
/// Bodies squeeze past each other with this share of their summed radii between their middles.
const SQUEEZED: f64 = 0.97;
/// A body that comes to its place looks this many cells round for one who has to get past it.
const BEHIND_WITHIN: f64 = 8.0;
/// How far a body in a wall looks for a gap, in cells, and the time until it looks again.
const GAP_WITHIN: f64 = 12.0;
const GAP_TIME: f32 = 3.0;

/// Those within `reach` of a body that it cannot push.
fn firm_round(step: &Step, slot: Slot, reach: f64) -> Vec<Slot> {
    let (roster, mut firm) = (&*step.roster, Vec::new());
    step.whereabouts().visit_bodies((roster, slot), roster.bodies.position[slot], reach, |other| {
        firm.extend(detours::stands_in_the_way(step, slot, other.slot).then_some(other.slot));
    });
    firm
}

/// Whether a body can go straight `to` a point past the `other`.
fn clears(bodies: &Bodies, slot: Slot, to: Vector, other: Slot) -> bool {
    let (from, at) = (bodies.position[slot], bodies.position[other]);
    let least = SQUEEZED * (bodies.build[slot].radius + bodies.build[other].radius);
    at.nearest_between(from, to).distance(at) >= least.min(from.distance(at) - 1e-6)
}

/// Sends a body that others keep in a wall to the nearest gap between them.
pub(super) fn find_gap(step: &mut Step, slot: Slot) {
    let (roster, firm) = (&*step.roster, firm_round(step, slot, GAP_WITHIN + 1.0));
    let (agent, bodies) = (&roster.agents[slot], &roster.bodies);
    let (from, radius) = (bodies.position[slot], bodies.build[slot].radius);
    let options = agent.options.on_true_grid().unwrap_or(agent.options);
    let ground = Ground::of(&options, agent.cell, &step.surroundings);
    let gap = (ground.positions_within(from, GAP_WITHIN).map(|position| ground.centre(position)))
        .filter(|&to| ground.fits(to, radius))
        .filter(|&to| firm.iter().all(|&other| clears(bodies, slot, to, other)))
        .min_by(|one, other| one.distance(from).total_cmp(&other.distance(from)));
    let course = &mut step.roster.courses[slot];
    (course.aim, course.progress.until_detour) = (gap.unwrap_or(course.aim), GAP_TIME);
    course.progress.begin_path(false);
}

/// Whether two bodies are friends of one kind, who go to one site.
fn are_alike(roster: &Roster, one: Slot, other: Slot) -> bool {
    let kind = |slot: Slot| {
        let build = &roster.bodies.build[slot];
        (build.site, build.radius, roster.agents[slot].options.mover)
    };
    kind(one) == kind(other)
        && roster.bodies.are_friends(&roster.bodies.build[one], &roster.bodies.build[other])
}

/// Of the friends whose way to their place in a goal leads past this body, the one to go farthest.
pub(super) fn bound_past(step: &Step, slot: Slot) -> Option<Slot> {
    let (roster, mut farthest) = (&*step.roster, (0.0, None));
    roster.agents[slot].task.in_hand().filter(|order| order.is_for_area())?;
    let (position, radius) = (roster.bodies.position[slot], roster.bodies.build[slot].radius);
    step.whereabouts().visit_bodies((roster, slot), position, BEHIND_WITHIN, |friend| {
        let is_coming = roster.bodies.build[friend.slot].stance == Stance::Approaching
            && roster.flags[friend.slot].role == Some(Role::InGoal)
            && are_alike(roster, slot, friend.slot);
        if let Some(place) = roster.place(friend.slot).filter(|_| is_coming)
            && let beyond = (place - position).dot((position - friend.centre).unit())
            && (beyond, Some(friend.slot)) > farthest
            && beyond > radius
            && position.nearest_between(friend.centre, place).distance(position) < radius
        {
            farthest = (beyond, Some(friend.slot));
        }
    });
    farthest.1
}

/// A friend that could have this body's place, and whose last way out that would take.
pub(super) fn shut_in_by(step: &Step, slot: Slot) -> Option<Slot> {
    let (roster, agent, mut shut_in) = (&*step.roster, &step.roster.agents[slot], None);
    agent.task.in_hand().filter(|order| order.is_for_area() && !agent.task.has_given_up_place)?;
    let (own, position) = (&roster.bodies.build[slot], roster.bodies.position[slot]);
    step.whereabouts().visit_bodies((roster, slot), position, WAY_OUT * own.radius, |near| {
        let friend = &roster.agents[near.slot];
        if are_alike(roster, slot, near.slot)
            && (friend.task.in_hand().is_some() && friend.task.waypoint().is_none())
            && shut_in.is_none_or(|first| near.slot < first)
            && !step.is_met_at(near.slot, near.centre)
            && bars_last_way(step, slot, near.slot)
        {
            shut_in = Some(near.slot);
        }
    });
    shut_in
}

/// Whether the `friend` has a way out, but none that leads past the body in `slot`.
fn bars_last_way(step: &Step, slot: Slot, friend: Slot) -> bool {
    let (roster, bodies) = (&*step.roster, &step.roster.bodies);
    let (from, radius) = (bodies.position[friend], bodies.build[friend].radius);
    let reach = WAY_OUT * radius;
    let firm = firm_round(step, friend, reach + radius);
    let clears = |to, other| clears(bodies, friend, to, other);
    let ground = roster.agents[friend].ground(&step.surroundings);
    let mut ways = Rings::round(reach, reach / 2.0)
        .map(|offset| from + offset)
        .filter(|&to| firm.iter().all(|&other| other == slot || clears(to, other)))
        .filter(|&to| ground.is_direct(from, to, 0.9 * radius))
        .peekable();
    ways.peek().is_some() && ways.all(|to| !clears(to, slot))
}

/// The `friend` takes the place, and the body that had it waits for another.
pub(super) fn give_up_place(step: &mut Step, slot: Slot, friend: Slot) {
    let task = &mut step.roster.agents[slot].task;
    let Some(place) = task.place else { return };
    task.has_given_up_place = true;
    step.signal(friend, Signal::Placed(place));
    step.signal(slot, Signal::Placed(Place { role: Role::InQueue, ..place }));
    step.signal(slot, Signal::Reached);
}
