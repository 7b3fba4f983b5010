//! Fleeing from another agent to a distance.

use std::f64::consts::SQRT_2;

use super::chase::cells_apart;
use super::context::Step;
use crate::agent::order::{Phase, Signal, Tracking};
use crate::agent::route::{Asking, Target};
use crate::crowd::Slot;
use crate::status::Status;

/// A path is renewed once the threat has moved by this many cells.
const DRIFT: u32 = 2;

/// Whom the agent flees from, and whether it is far enough. That fails if the threat is gone.
fn threat(step: &Step, slot: Slot) -> Option<Result<(Slot, f64, bool), Status>> {
    let agent = &step.roster.agents[slot];
    let is_diverted = agent.task.foe.is_some() || agent.task.waypoint().is_some();
    let (id, distance) = agent.task.in_hand().filter(|_| !is_diverted)?.threat()?;
    Some(step.roster.slot(id).map_err(|_| Status::QuarryGone).map(|threat| {
        let other = &step.roster.agents[threat];
        let apart = distance + agent.radius() + other.radius();
        (threat, apart, agent.position.distance(other.position) >= apart)
    }))
}

/// Before anyone moves: keeps a path out of the threat's reach.
pub(super) fn steer(step: &mut Step, slot: Slot) {
    let (threat, apart) = match threat(step, slot) {
        Some(Ok((threat, ..))) if threat == slot => return step.stop(slot, Status::Invalid, None),
        Some(Ok((threat, apart, false))) => (threat, apart),
        Some(Err(status)) => return step.stop(slot, status, None),
        _ => return,
    };
    if step.roster.agents[slot].task.phase == Phase::InPlace {
        step.signal(slot, Signal::Unsettled);
    }
    let (at, roster) = (step.roster.bodies.position[threat].cell(), &mut *step.roster);
    let is_at_end = roster.courses[slot].is_under_way() && roster.remaining(slot) < 0.1;
    let agent = &mut roster.agents[slot];
    let drift = agent.task.tracking.map_or(u32::MAX, |tracking| cells_apart(tracking.sought, at));
    let trail = agent.trip.trail().filter(|_| agent.trip.asking == Asking::No);
    let is_used_up = trail.is_some_and(|trail| trail.used_up || is_at_end);
    if agent.task.phase == Phase::Stalled {
        agent.task.wait.iter_mut().filter(|_| drift > 0).for_each(|wait| wait.revision = None);
    } else if is_used_up && drift == 0 {
        let is_partial = trail.is_some_and(|trail| trail.partial);
        step.stop(slot, if is_partial { Status::Partial } else { Status::Blocked }, None);
    } else if drift == u32::MAX || (drift >= DRIFT || is_used_up) && agent.trip.ticket().is_none() {
        // Each of the two may be anywhere in its cell.
        let distance = apart / roster.layout.narrowest_cell() + SQRT_2;
        agent.task.tracking = Some(Tracking { sought: at, is_hopeful: true });
        agent.trip.retarget(Target::Away(at, distance.min(1e9)), step.now);
        roster.courses[slot].progress.begin_leg();
        roster.touch(slot);
    }
}

/// After all have moved: tells its order if it is far enough.
pub(super) fn judge(step: &mut Step, slot: Slot) {
    if step.roster.agents[slot].task.phase != Phase::InPlace
        && matches!(threat(step, slot), Some(Ok((.., true))))
    {
        step.signal(slot, Signal::Reached);
    }
}
