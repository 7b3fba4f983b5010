//! Finding places for the agents that have come near their site.

use super::chase::Pair;
use super::context::Step;
use super::gathering::Gathering;
use super::{detours, hemming};
use crate::agent::course::Mode;
use crate::agent::ground::Ground;
use crate::agent::order::{Phase, Signal};
use crate::agent::places::{Deal, Dealt, Ledger, Place, Role, Seeker, Shape, Tenure};
use crate::agent::route::{Asking, Detour, Target};
use crate::agent::unit::Agent;
use crate::crowd::{Site, Slot, Vector};
use crate::status::Status;

/// What a cell of walking counts for in joining a blob that stands already.
const RALLY_BIAS: f64 = 0.3;
/// Where none stands, walking only decides among spots that are as near to the point.
const PASSING_BIAS: f64 = 0.05;
/// One that was dealt nothing asks again after this time, and one in a queue after so many steps.
const SEEKING_TIME: f32 = 3.0;
const STEPS_IN_QUEUE: u64 = 8;
/// The work that looking for room elsewhere in a goal is worth, besides twice that of the last path.
const ELSEWHERE_WORK: u64 = 20_000;

/// Before anyone moves: notices a place that has stopped being one, and has a queue ask again.
pub(super) fn check(step: &mut Step, slot: Slot) {
    let (task, site) = (&step.roster.agents[slot].task, step.roster.bodies.build[slot].site);
    let is_its_turn =
        site.is_some_and(|site| (step.now ^ site.0.get()).is_multiple_of(STEPS_IN_QUEUE));
    match (task.phase, task.role(), step.roster.place(slot)) {
        _ if task.foe.is_some() => {}
        (Phase::InPlace, Some(Role::InQueue), _) if is_its_turn => step.seekers.push(slot),
        (Phase::Approaching, Some(Role::InGoal), Some(place))
            if task.order.as_ref().is_some_and(|order| {
                order.request.reads_the_grid() || order.request.asks_the_context()
            }) && !step.is_met_at(slot, place) =>
        {
            step.signal(slot, Signal::Displaced);
        }
        _ => {}
    }
}

/// Has an agent that cannot get to its place, or to any, ask for another.
pub(super) fn seek_another(step: &mut Step, slot: Slot) {
    if step.roster.agents[slot].task.lose_place() {
        step.seekers.push(slot);
    } else {
        step.stop(slot, Status::Blocked, None);
    }
}

/// Tells the order of a body that it is at the end of its way, if that is a place and a true one.
pub(super) fn reach(step: &mut Step, slot: Slot) {
    match step.roster.agents[slot].task.role() {
        None => seek_another(step, slot),
        Some(Role::InGoal) if !step.is_met_at(slot, step.roster.bodies.position[slot]) => {
            seek_another(step, slot);
        }
        Some(Role::InGoal) if let Some(friend) = hemming::shut_in_by(step, slot) => {
            hemming::give_up_place(step, slot, friend)
        }
        Some(Role::InGoal)
            if hemming::bound_past(step, slot).is_some_and(|it| swap(step, slot, it)) => {}
        Some(_) => step.signal(slot, Signal::Reached),
    }
}

/// Two take each other's places, and the ways there, if they can. Says whether they did.
pub(super) fn swap(step: &mut Step, one: Slot, other: Slot) -> bool {
    let roster = &mut *step.roster;
    let Ok([first, second]) = roster.agents.get_disjoint_mut([one.0 as usize, other.0 as usize])
    else {
        return false;
    };
    let is_free =
        |agent: &Agent| agent.task.phase == Phase::Approaching && agent.trip.asking == Asking::No;
    let kind = |agent: &Agent| (agent.options.mover, agent.options.grid, agent.task.claim);
    if !(is_free(first) && is_free(second) && kind(first) == kind(second)) {
        return false;
    }
    std::mem::swap(&mut first.task.place, &mut second.task.place);
    std::mem::swap(&mut first.task.tracking, &mut second.task.tracking);
    std::mem::swap(&mut first.trip, &mut second.trip);
    for slot in [one, other] {
        step.roster.courses[slot].progress.begin_path(false);
        step.roster.courses[slot].progress.fruitless_paths = 0;
        step.roster.touch(slot);
        if step.roster.bodies.build[slot].quarry.is_none() {
            step.go_straight(slot);
        }
    }
    true
}

/// Deals places to the step's seekers, site by site.
pub(super) fn deal(step: &mut Step, ledger: &mut Ledger) {
    let (mut seekers, roster) = (std::mem::take(&mut step.seekers), &mut *step.roster);
    seekers.retain(|&slot| {
        let task = &roster.agents[slot].task;
        let has_target = task.in_hand().is_some_and(|order| !order.claims || task.claim.is_some());
        has_target && task.phase != Phase::Stalled && task.waypoint().is_none()
    });
    let site_of = |slot: Slot| Some((roster.bodies.build[slot].site?, slot));
    let mut seekers: Vec<(Site, Slot)> = seekers.into_iter().filter_map(site_of).collect();
    if seekers.is_empty() {
        return;
    }
    seekers.sort_unstable();
    seekers.dedup();
    let mut last = None;
    let is_sought = |&(site, _): &(Site, Slot)| match last {
        Some((known, is_sought)) if known == site => is_sought,
        _ => last.insert((site, seekers.binary_search_by_key(&site, |it| it.0).is_ok())).1,
    };
    let mut members: Vec<_> = roster.slots().filter_map(site_of).filter(is_sought).collect();
    members.sort_unstable();

    let mut has_ledger = false;
    for seekers in seekers.chunk_by(|one, other| one.0 == other.0) {
        let first = members.partition_point(|member| member.0 < seekers[0].0);
        let members = members[first..].iter().take_while(|member| member.0 == seekers[0].0);
        let members: Vec<_> = members.map(|member| member.1).collect();
        let mut waiting: Vec<_> = seekers.iter().map(|seeker| seeker.1).collect();
        while let Some(gathering) = Gathering::next(step, &mut waiting, &members) {
            if !gathering.seekers.is_empty() {
                if !std::mem::replace(&mut has_ledger, true) {
                    fill(ledger, step);
                }
                gathering.deal(step, ledger);
            }
        }
    }
}

pub(super) fn fill(ledger: &mut Ledger, step: &Step) {
    let roster = &*step.roster;
    ledger.reset(roster.live / 4);
    for slot in roster.slots() {
        if let Some((role, place)) = roster.flags[slot].role.zip(roster.place(slot)) {
            ledger.enter(&roster.bodies, slot, place, Tenure::of(role));
        }
    }
}

impl Gathering {
    fn deal(&self, step: &mut Step, ledger: &mut Ledger) {
        for &Seeker { slot, is_waiting, .. } in &self.seekers {
            step.roster.courses[slot].progress.until_seeking = SEEKING_TIME;
            if let Some(place) = step.roster.place(slot).filter(|_| !is_waiting) {
                ledger.release(slot, place);
            }
        }
        let (dealt, standing) = self.choose(step, ledger);
        let has_new_places = dealt.places.iter().any(|place| place.2 == Role::InGoal);
        for &(slot, point, role) in &dealt.places {
            let role = if self.is_short { Role::Short } else { role };
            self.send(step, slot, Place { offset: point - self.centre, centre: self.centre, role });
        }
        for &Seeker { slot, is_waiting, .. } in &self.seekers {
            let (task, pair) = (&step.roster.agents[slot].task, Pair::of(step, slot));
            if dealt.places.iter().any(|place| place.0 == slot) {
                continue;
            } else if is_waiting && !self.demand.is_settling && !has_new_places {
                run_out_of_room(step, slot, &standing);
            } else if !dealt.has_spots
                && standing.len() == 1
                && pair.is_some_and(|it| it.is_still(step))
            {
                step.stop(slot, Status::Unreachable, None);
            } else if !is_waiting && task.place.is_some() {
                step.signal(slot, Signal::Displaced);
            }
        }
    }

    /// Also returns those who stand in the way.
    fn choose(&self, step: &Step, ledger: &mut Ledger) -> (Dealt, Vec<Slot>) {
        let (slot, roster) = (self.seekers[0].slot, &*step.roster);
        let (agent, bodies) = (&roster.agents[slot], &roster.bodies);
        let Some(order) = agent.task.in_hand() else { return Default::default() };
        let ground = Ground::of(&agent.options, agent.cell, &step.surroundings).under(
            &order.request,
            &[],
            false,
        );
        let (radius, pair) = (bodies.build[slot].radius, Pair::of(step, slot));
        let goal = agent.goal(step.surroundings.context).filter(|_| order.is_for_area());
        let meets = |position| goal.as_ref().is_some_and(|goal| ground.meets(goal, position));
        let sees = |point| pair.is_some_and(|pair| pair.sees_from(step, point));
        let area = self.demand.placed_area + self.demand.wanted_area;
        let shape = match (pair, order.lattice(), &goal) {
            (Some(pair), ..) => Shape::Rings(pair.rings(step), &sees),
            (_, Some(lattice), _) if !self.is_short => Shape::Formation(lattice, area),
            (.., Some(_)) if !self.is_short => Shape::Goal(&meets),
            _ if self.demand.is_passing => Shape::Blob { area, bias: PASSING_BIAS },
            _ => Shape::Blob { area, bias: RALLY_BIAS * self.demand.placed_area / area },
        };
        let wanted = match shape {
            Shape::Formation(..) => self.demand.unplaced,
            // Those who could not get to the far side take what is near.
            Shape::Goal(_) if self.seekers.iter().all(|seeker| seeker.failures > 0) => 0,
            _ => (self.demand.wanted_area / radius.max(0.01) / radius.max(0.01) + 0.5) as usize,
        };

        let deal = Deal {
            shape,
            centre: self.centre,
            ground,
            area: order.request.options.area,
            bodies,
            radius,
            seekers: &self.seekers,
            wanted: wanted.clamp(self.seekers.len(), self.seekers.len() + (1 << 16)),
            is_shared: self.demand.is_shared,
            is_passing: self.demand.is_passing,
        };
        let standing_within = |centre: Vector, reach: f64| {
            let mut standing = Vec::new();
            if radius > 0.0 {
                step.whereabouts().visit_bodies((roster, slot), centre, reach, |other| {
                    let is_quarry = pair.is_some_and(|pair| pair.quarry == other.slot);
                    standing.extend(
                        (detours::stands_in_the_way(step, slot, other.slot) && !is_quarry)
                            .then_some(other.slot),
                    );
                });
            }
            standing.extend(pair.map(|pair| pair.quarry));
            standing
        };
        if let Some(dealt) = deal.lone(ledger, &standing_within(self.centre, radius)) {
            return (dealt, Vec::new());
        }
        let window = deal.window();
        let half = Vector::new(window.width.into(), window.height.into()) * 0.5;
        let standing =
            standing_within(Vector::new(window.x.into(), window.y.into()) + half, half.length());
        (deal.run(ledger, &standing), standing)
    }

    fn send(&self, step: &mut Step, slot: Slot, place: Place) {
        let (roster, point) = (&mut *step.roster, place.centre + place.offset);
        let (course, trip) = (roster.courses[slot], &roster.agents[slot].trip);
        let kept =
            (course.mode == Mode::Walk && course.finish == point && trip.asking == Asking::No)
                .then(|| trip.way.clone())
                .filter(|_| trip.trail().is_some() && roster.bodies.build[slot].quarry.is_none());
        step.signal(slot, Signal::Placed(place));
        let is_there = step.roster.bodies.position[slot].distance(point) < 1e-6;
        if is_there && step.roster.bodies.build[slot].quarry.is_none() {
            if place.role != Role::InGoal || hemming::shut_in_by(step, slot).is_none() {
                step.signal(slot, Signal::Reached);
            }
        } else if let Some(way) = kept {
            step.roster.abandoned.extend(step.roster.agents[slot].trip.take_up(way));
        } else if step.roster.bodies.build[slot].radius > 0.0 {
            detours::ask_if_needed(step, slot, point);
        }
    }
}

/// What one in a queue does once every place near it is settled: it searches once for room farther
/// along the goal, and then gives up or waits on.
fn run_out_of_room(step: &mut Step, slot: Slot, standing: &[Slot]) {
    let agent = &step.roster.agents[slot];
    let Some(order) = agent.task.in_hand().filter(|_| agent.trip.asking == Asking::No) else {
        return;
    };
    if order.is_for_area() && !agent.task.has_looked_elsewhere {
        let reach = step.roster.bodies.build[slot].radius * 2.0;
        let [mut cells, underfoot] =
            [reach, 0.0].map(|margin| detours::cells_under(step, standing.iter().copied(), margin));
        // The margins of those whom it stands among would shut it in.
        cells.retain(|cell| {
            let middle = detours::middle(*cell);
            middle.distance(step.roster.bodies.position[slot]) > 2.0 * reach + 1.0
                || underfoot.contains(cell)
                || step.is_met_at(slot, middle)
        });
        let max_work = Some(agent.trip.last_work.saturating_mul(2).saturating_add(ELSEWHERE_WORK));
        let agent = &mut step.roster.agents[slot];
        agent.trip.retarget(Target::Goal, step.now);
        (agent.trip.detour, agent.task.has_looked_elsewhere) =
            (Some(Detour { cells: cells.into(), max_work }), true);
    } else if !order.persists {
        step.stop(slot, Status::Blocked, None);
    }
}
