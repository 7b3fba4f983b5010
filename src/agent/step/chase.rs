//! Following another agent until it is within range.

use std::f64::consts::FRAC_1_SQRT_2;

use super::context::Step;
use crate::agent::course::Mode;
use crate::agent::order::{Chase, Phase, Signal, Tracking};
use crate::agent::places::{Rings, Role};
use crate::agent::route::{Asking, Target, Way};
use crate::crowd::{Slot, Vector};
use crate::geometry::Cell;
use crate::limits::MAX_RANGE;
use crate::status::Status;

/// Bodies never quite touch, so a range is at least this many cells.
const LEAST_RANGE: f64 = 0.05;
/// A path is renewed once the quarry has moved by the distance to it, divided by this.
const DISTANCE_A_DRIFT: u32 = 8;
/// A body goes straight for a place that is this near, in cells, if nothing is in the way. It
/// looks again after so many steps.
const STRAIGHT_WITHIN: f64 = 16.0;
const STEPS_A_LOOK: u64 = 4;
/// A path leads at most this many cells ahead of the quarry.
const LONGEST_LEAD: f64 = 24.0;
/// A chaser is in its place when it is this near, and sets off again from this far.
const IN_PLACE: f64 = 0.05;
const OUT_OF_PLACE: f64 = 0.1;

/// A chaser and its quarry, as they are now.
#[derive(Clone, Copy)]
pub(super) struct Pair {
    pub chase: Chase,
    pub slot: Slot,
    pub quarry: Slot,
}

impl Pair {
    /// Of an order that is in hand, or whose chaser still stands in its place.
    pub fn of(step: &Step, slot: Slot) -> Option<Self> {
        let quarry = step.roster.bodies.build[slot].quarry?;
        let chase = step.roster.agents[slot].task.chase()?;
        step.roster.flags[quarry].is_live.then_some(Self { chase, slot, quarry })
    }

    fn range(&self, step: &Step) -> f64 {
        self.chase.range.max(LEAST_RANGE * step.roster.layout.narrowest_cell())
    }

    pub fn rings(&self, step: &Step) -> Rings {
        let (roster, builds) = (&*step.roster, &step.roster.bodies.build);
        let touching = builds[self.slot].radius + builds[self.quarry].radius;
        let in_world = roster.agents[self.slot].radius() + roster.agents[self.quarry].radius();
        let farthest = (in_world + self.range(step)) / roster.layout.widest_cell();
        Rings { touching, farthest: farthest.max(touching + LEAST_RANGE).min(1e9) }
    }

    /// Whether the chaser would see the quarry from `point`, if it needs to.
    pub fn sees_from(&self, step: &Step, point: Vector) -> bool {
        let (agent, at) =
            (&step.roster.agents[self.slot], step.roster.bodies.position[self.quarry]);
        let is_clear = || {
            let see_through = agent.task.order.as_ref()?.request.goal(&(), 0).see_through;
            agent.grid_in(&step.surroundings)?.cast_ray(point.cell(), at.cell(), &see_through).ok()
        };
        !self.chase.needs_sight || is_clear() == Some(None)
    }

    /// Between their edges, in world units.
    pub fn gap(&self, step: &Step) -> f64 {
        let [one, other] = [self.slot, self.quarry].map(|slot| &step.roster.agents[slot]);
        one.position.distance(other.position) - one.radius() - other.radius()
    }

    pub fn is_in_range(&self, step: &Step) -> bool {
        self.gap(step) <= self.range(step)
            && self.sees_from(step, step.roster.bodies.position[self.slot])
    }

    pub fn is_still(&self, step: &Step) -> bool {
        step.roster.bodies.velocity[self.quarry] == Vector::ZERO
    }

    fn distance_to_place(&self, step: &Step) -> Option<f64> {
        let (place, positions) =
            (step.roster.agents[self.slot].task.place?, &step.roster.bodies.position);
        Some((positions[self.quarry] + place.offset).distance(positions[self.slot]))
    }
}

pub(super) fn cells_apart(one: Cell, other: Cell) -> u32 {
    one.x.abs_diff(other.x).max(one.y.abs_diff(other.y))
}

/// Before anyone moves: points a chaser at its quarry, or at a path to it.
pub(super) fn steer(step: &mut Step, slot: Slot) {
    let task = &step.roster.agents[slot].task;
    if task.chase().is_none() {
        return;
    }
    let (phase, role, pair) = (task.phase, task.role(), Pair::of(step, slot));
    match (phase, pair) {
        (Phase::Idle | Phase::Failed(_) | Phase::Arrived, _) => {
            // It keeps its place for as long as that is one.
            if role.is_some() && pair.is_none_or(|pair| !pair.is_in_range(step)) {
                step.roster.agents[slot].task.place = None;
                step.roster.describe(slot);
            }
        }
        (_, None) => step.stop(slot, Status::QuarryGone, None),
        (Phase::Stalled, Some(pair)) => {
            let (task, at) =
                (&mut step.roster.agents[slot].task, step.roster.bodies.position[pair.quarry]);
            if task.tracking.is_none_or(|tracking| tracking.sought != at.cell()) {
                task.wait.iter_mut().for_each(|wait| wait.revision = None);
            }
        }
        (Phase::Engaged | Phase::InPlace, _) if task.foe.is_some() => {}
        (Phase::Engaged | Phase::InPlace, Some(pair)) => {
            let is_left_behind = !pair.is_still(step)
                && pair.distance_to_place(step).is_some_and(|distance| distance > OUT_OF_PLACE);
            if is_left_behind || role != Some(Role::InQueue) && !pair.is_in_range(step) {
                step.signal(slot, Signal::Unsettled);
                pursue(step, pair);
            }
        }
        (Phase::Travelling | Phase::Approaching, Some(pair)) => pursue(step, pair),
    }
}

fn pursue(step: &mut Step, pair: Pair) {
    let (slot, roster) = (pair.slot, &*step.roster);
    let (agent, rings) = (&roster.agents[slot], pair.rings(step));
    if !agent.options.has_body() {
        if !pair.is_in_range(step) {
            ask_the_way(step, pair, None);
        }
        return;
    }
    let (from, at) = (roster.bodies.position[slot], roster.bodies.position[pair.quarry]);
    let nearest = |distance: f64| at + (from - at).capped(distance);
    let (place, radius) = (roster.place(slot), roster.bodies.build[slot].radius);
    let mut target = place.unwrap_or_else(|| nearest(rings.first()));
    let mut is_direct = agent.trip.is_direct && agent.trip.detour.is_none();
    if agent.task.tracking.is_none() || (step.now + roster.ids[slot].0).is_multiple_of(STEPS_A_LOOK)
    {
        let ground = agent.ground(&step.surroundings);
        let can_go_to = |to: Vector| {
            from.distance(to) <= STRAIGHT_WITHIN
                && ground.is_worth_going_straight(from, to, radius)
                && (agent.task.role() == Some(Role::InQueue) || pair.sees_from(step, to))
        };
        is_direct = can_go_to(target) && (agent.trip.detour.is_none() || !pair.is_still(step));
        // A place that the quarry drags through a wall slides round behind it.
        if let Some(place) = place.filter(|_| !is_direct && !pair.is_still(step)) {
            (target, is_direct) =
                (nearest(place.distance(at)), can_go_to(nearest(place.distance(at))));
            step.roster.agents[slot]
                .task
                .place
                .iter_mut()
                .for_each(|place| place.offset = target - at);
            step.roster.describe(slot);
        }
    }
    if !is_direct {
        let place = place.filter(|_| pair.is_still(step));
        return ask_the_way(step, pair, place);
    }

    let roster = &mut *step.roster;
    let (agent, builds) = (&mut roster.agents[slot], &roster.bodies.build);
    if !agent.trip.is_direct || agent.trip.detour.take().is_some() {
        roster.abandoned.extend(agent.trip.take_up(Way::None));
        agent.trip.is_direct = true;
    }
    agent.task.tracking = Some(Tracking { sought: at.cell(), is_hopeful: false });
    let (mut velocity, towards) = (roster.bodies.velocity[pair.quarry], (at - from).unit());
    // It backs away from a friend, to give way, but not from an enemy.
    if !roster.bodies.are_friends(&builds[slot], &builds[pair.quarry]) {
        velocity -= towards * velocity.dot(towards).min(0.0);
    }
    let course = &mut roster.courses[slot];
    if course.mode != Mode::WalkOut {
        (course.mode, course.aim, course.finish, course.beyond) =
            (Mode::Follow(velocity), target, target, 0.0);
    }
    roster.bodies.awake[slot] = true;
}

/// Keeps a path to its `place`, or else into range of where the quarry will be.
fn ask_the_way(step: &mut Step, pair: Pair, place: Option<Vector>) {
    let (slot, roster, rings) = (pair.slot, &*step.roster, pair.rings(step));
    let (agent, at) = (&roster.agents[slot], roster.bodies.position[pair.quarry]);
    let (trip, tracking) = (&agent.trip, agent.task.tracking);
    let drift = tracking.map_or(u32::MAX, |tracking| cells_apart(tracking.sought, at.cell()));
    let is_asking = trip.asking != Asking::No;
    let is_used_up = !is_asking && trip.trail().is_some_and(|trail| trail.used_up);
    let was_hopeful = drift == 0 && tracking.is_some_and(|tracking| tracking.is_hopeful);
    if is_used_up && drift == 0 && pair.is_still(step) {
        // A path into sure range ends short only of a quarry in a cell that the chaser cannot enter.
        let is_partial = trip.trail().is_some_and(|trail| trail.partial);
        if was_hopeful || is_partial {
            return step.stop(
                slot,
                if is_partial { Status::Partial } else { Status::Unreachable },
                None,
            );
        }
    }
    let has_strayed = drift > cells_apart(agent.cell, at.cell()) / DISTANCE_A_DRIFT;
    let has_no_way = !is_asking && trip.trail().is_none();
    if !(has_strayed || is_used_up || has_no_way) || trip.ticket().is_some() && tracking.is_some() {
        if trip.is_direct {
            step.roster.agents[slot].trip.is_direct = false;
            step.roster.touch(slot);
        }
        return;
    }

    let ground = agent.ground(&step.surroundings);
    let is_hopeful = was_hopeful || is_used_up && drift == 0 && pair.is_still(step);
    // The quarry is anywhere in its cell, and a mover's nearest cell is not where its position is.
    let side = f64::from(ground.size.0.max(ground.size.1) - 1);
    let off_centre =
        FRAC_1_SQRT_2 * (1.0 + if agent.options.has_body() { side } else { 2.0 * side });
    let band = rings.farthest + if is_hopeful { FRAC_1_SQRT_2 } else { -off_centre };
    let band = if pair.chase.needs_sight { band.min(MAX_RANGE) } else { band };
    let (speed, distance) =
        (roster.bodies.build[slot].speed, roster.bodies.position[slot].distance(at));
    let lead =
        (roster.bodies.velocity[pair.quarry] * (distance / speed / 2.0)).capped(LONGEST_LEAD);
    let leads = agent.options.has_body() && lead.is_sound() && ground.is_direct(at, at + lead, 0.1);
    let target = match place {
        Some(place) => Target::Point(roster.layout.in_world(place)),
        None if band < 0.0 && !agent.options.has_body() => {
            Target::Point(roster.agents[pair.quarry].position)
        }
        None => Target::Near(if leads { at + lead } else { at }.cell(), band.max(0.0)),
    };
    let agent = &mut step.roster.agents[slot];
    agent.task.tracking = Some(Tracking { sought: at.cell(), is_hopeful });
    agent.trip.retarget(target, step.now);
    agent.trip.is_direct = false;
    if drift > 0 {
        agent.trip.detour = None;
        step.roster.courses[slot].progress.begin_leg();
    }
    step.roster.touch(slot);
}

/// After all have moved: tells a chaser's order whether it is there.
pub(super) fn judge(step: &mut Step, slot: Slot) {
    let Some(pair) = Pair::of(step, slot) else { return };
    let agent = &step.roster.agents[slot];
    let Some(order) = agent.task.in_hand().filter(|_| agent.task.phase != Phase::InPlace) else {
        return;
    };
    if agent.task.phase == Phase::Engaged {
        if !pair.is_in_range(step) {
            step.signal(slot, Signal::Unsettled);
        }
        return;
    }
    let (is_still, has_foe) = (pair.is_still(step), agent.task.foe.is_some());
    let is_in_place = is_still && pair.distance_to_place(step).is_some_and(|gap| gap <= IN_PLACE);
    let needs_no_place = has_foe
        || !agent.options.has_body()
        || agent.task.phase == Phase::Stalled && is_still
        || !order.persists && !is_still;
    if (is_in_place || needs_no_place) && pair.is_in_range(step) {
        if let Some(place) = &mut step.roster.agents[slot].task.place {
            place.role = Role::InGoal;
        }
        let bodies = &mut step.roster.bodies;
        let towards = (bodies.position[pair.quarry] - bodies.position[slot]).unit();
        if has_foe && towards != Vector::ZERO && bodies.build[slot].turn_rate.is_infinite() {
            bodies.gait[slot].heading = towards;
        }
        step.signal(slot, Signal::Reached);
    } else if is_in_place && agent.task.role() == Some(Role::InQueue) {
        step.signal(slot, Signal::Reached);
    }
}
