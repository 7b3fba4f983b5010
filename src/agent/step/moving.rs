//! Moving the bodies: the phases that lead into those of [`crate::crowd`], and out again.

use std::collections::BTreeMap;

use super::aiming::Aiming;
use super::context::Step;
use super::settling::{Notice, ON_THE_SPOT, Settling};
use super::{detours, hemming, links, placing};
use crate::agent::course::{Course, Mode};
use crate::agent::ground::Grounds;
use crate::agent::order::{Phase, Signal};
use crate::agent::places::{Role, blob_radius};
use crate::agent::roster::Roster;
use crate::agent::route::Target;
use crate::agent::unit::Agent;
use crate::cpu::prefetch_part;
use crate::crowd::{Crowd, Gait, Pass, RUN, Slot, Threads, Vector, WallLimits};
use crate::geometry::Point;
use crate::status::Status;

/// A body that keeps together with its squad slows down when it is this many cells ahead of the
/// last, beyond the width of their blob, and goes no slower than this share of its pace.
const LEAD: f64 = 2.0;
const SLOWEST_LEADER: f64 = 0.3;

/// The arrays of a pass, kept only to reuse their memory.
#[derive(Debug, Default)]
pub(super) struct Passes {
    crowd: Crowd,
    /// For each run of slots.
    notices: Vec<Vec<(Slot, Notice)>>,
}

/// Slows those who keep together to the slowest of their squad, and those in front still more.
pub(super) fn hold_back(roster: &mut Roster) {
    let member = |slot: Slot| {
        let squad = roster.agents[slot].task.order.as_ref()?.squad?.number;
        Some((
            slot,
            squad,
            roster.bodies.build[slot],
            (roster.agents[slot].task.leg, roster.remaining(slot)),
        ))
    };
    let together = (0..).map(Slot).zip(&roster.flags).filter(|(_, flags)| flags.keeps_together);
    let members: Vec<_> = together.filter_map(|(slot, _)| member(slot)).collect();
    let mut squads = BTreeMap::new();
    for &(_, squad, build, (leg, remaining)) in members.iter().filter(|member| member.2.speed > 0.0)
    {
        let (pace, rear, area) =
            squads.entry(squad).or_insert((build.speed, (leg, remaining), 0.0));
        *pace = build.speed.min(*pace);
        if leg < rear.0 || leg == rear.0 && remaining > rear.1 {
            *rear = (leg, remaining);
        }
        *area += build.radius * build.radius;
    }
    for (slot, squad, build, (leg, remaining)) in
        members.into_iter().filter(|member| member.2.speed > 0.0)
    {
        let (pace, rear, area) = squads[&squad];
        let passed = roster.agents[slot].task.waypoint_of(rear.0).filter(|_| leg > rear.0);
        let since = |point| roster.layout.in_cells(point).distance(roster.bodies.position[slot]);
        let lead = rear.1 + passed.map_or(-remaining, since) - 2.0 * blob_radius(area) - LEAD;
        let is_ahead = build.radius > 0.0 && remaining > LEAD && roster.flags[slot].role.is_none();
        let share =
            if is_ahead { (1.0 - lead / (2.0 * LEAD)).clamp(SLOWEST_LEADER, 1.0) } else { 1.0 };
        roster.courses[slot].held_back = (1.0 - share * pace / build.speed) as f32;
    }
}

/// Lets `time` pass for the bodies that are awake.
pub(super) fn move_bodies(
    step: &mut Step,
    time: f64,
    passes: &mut Passes,
    threads: &mut impl Threads,
) {
    passes.crowd.fit(step.roster.ids.len());
    passes.notices.resize_with(passes.crowd.runs.len(), Vec::new);
    for pass in (0..).map(|number| Pass { number, time }) {
        aim(step, pass, passes, threads);
        let movers = || passes.crowd.runs.iter().flat_map(|run| &run.movers);
        let builds = &step.roster.bodies.build;
        let Some(count) = movers().map(|&(slot, _)| pass.count_for(&builds[slot])).max() else {
            return;
        };
        passes.crowd.solve(&step.roster.bodies, pass, threads);
        settle(step, pass, passes, threads);
        passes.crowd.finish(&mut step.roster.bodies.awake);
        step.whereabouts.take();
        let mut emerged = Vec::new();
        for (slot, notice) in passes.notices.iter_mut().flat_map(|run| run.drain(..)) {
            heed(step, slot, notice, &mut emerged);
        }
        if !emerged.is_empty() {
            step.whereabouts.take();
        }
        if pass.number + 1 == count {
            return;
        }
    }
}

/// Starts loading what a pass reads of the row a few after this one. Rows are so long that the
/// processor does not foresee it.
#[inline(always)]
fn prefetch_rows(agents: &[Agent], courses: &[Course], row: usize) {
    prefetch_part(agents, row + 4, std::mem::offset_of!(Agent, trip));
    prefetch_part(courses, row + 4, size_of::<Course>());
}

fn aim(
    step: &mut Step,
    pass: Pass,
    Passes { crowd, notices }: &mut Passes,
    threads: &mut impl Threads,
) {
    let surroundings = &step.surroundings;
    let Roster { layout, agents, courses, bodies, .. } = &mut *step.roster;
    let (layout, bodies) = (&*layout, &*bodies);
    let columns =
        agents.chunks_mut(RUN).zip(courses.chunks_mut(RUN)).zip(crowd.wishes.chunks_mut(RUN));
    let runs =
        columns.zip(crowd.runs.iter_mut().zip(notices)).zip(bodies.awake.chunks(RUN)).enumerate();
    let busy = runs.filter(|(_, (_, awake))| awake.contains(&true));
    threads.for_each(busy, |(number, ((((agents, courses), wishes), (run, notices)), awake))| {
        let [mut grounds, mut true_grounds] = [(); 2].map(|()| Grounds::new(*surroundings));
        for row in (0..awake.len()).filter(|&row| awake[row]) {
            prefetch_rows(agents, courses, row);
            let (slot, agent) = (Slot((number * RUN + row) as u32), &mut agents[row]);
            let (build, count) = (&bodies.build[slot], pass.count_for(&bodies.build[slot]));
            if build.radius == 0.0 || count <= pass.number {
                continue;
            }
            let (position, velocity) = (bodies.position[slot], bodies.velocity[slot]);
            let time = if count == 1 { pass.time } else { pass.time / f64::from(count) };
            let ground = grounds.of(&agent.options, agent.cell);
            let true_ground =
                agent.options.on_true_grid().map(|options| true_grounds.of(&options, agent.cell));
            let aiming = Aiming {
                surroundings,
                layout,
                ground,
                true_ground,
                time,
                position,
                velocity,
                build,
            };
            let walls = &mut run.movers.push_mut((slot, WallLimits::new())).1;
            let notice;
            (wishes[row], notice) = aiming.wish(agent, &mut courses[row], walls);
            notices.extend(notice.map(|notice| (slot, notice)));
        }
    });
}

fn settle(
    step: &mut Step,
    pass: Pass,
    Passes { crowd, notices }: &mut Passes,
    threads: &mut impl Threads,
) {
    let (surroundings, crowd) = (step.surroundings, &*crowd);
    let Roster { layout, agents, courses, bodies, flags, .. } = &mut *step.roster;
    let (layout, flags, builds) = (&*layout, &*flags, &bodies.build);
    let motion = bodies.position.chunks_mut(RUN).zip(bodies.velocity.chunks_mut(RUN));
    let manner = bodies.gait.chunks_mut(RUN).zip(bodies.awake.chunks_mut(RUN));
    let columns = agents.chunks_mut(RUN).zip(courses.chunks_mut(RUN)).zip(motion.zip(manner));
    let busy =
        columns.zip(notices).enumerate().filter(|&(run, _)| !crowd.runs[run].movers.is_empty());
    threads.for_each(busy, |(run, (((agents, courses), (motion, manner)), notices))| {
        let (mut grounds, (positions, velocities), (gaits, awake)) =
            (Grounds::new(surroundings), motion, manner);
        for (slot, mut outcome) in crowd.outcomes(run) {
            let (row, build) = (slot.0 as usize % RUN, &builds[slot]);
            prefetch_rows(agents, courses, row);
            let (agent, course) = (&mut agents[row], &mut courses[row]);
            let ground = grounds.of(&agent.options, agent.cell);
            let per_time = f64::from(pass.count_for(build)) / pass.time;
            velocities[row] = outcome.shift * per_time;
            if pass.number == 0 {
                agent.velocity = Point::ZERO;
            }
            if outcome.shift != Vector::ZERO {
                let (mut position, mut in_world) = (positions[row] + outcome.shift, None);
                if (position - course.finish).length_squared() <= ON_THE_SPOT * ON_THE_SPOT {
                    position = course.finish;
                    if let Target::Point(point) = agent.trip.target {
                        in_world = Some(point).filter(|&point| layout.in_cells(point) == position);
                    }
                }
                if let Ok(to) = in_world.unwrap_or_else(|| layout.in_world(position)).in_range() {
                    let from = std::mem::replace(&mut agent.position, to);
                    agent.velocity.x += (to.x - from.x) / pass.time;
                    agent.velocity.y += (to.y - from.y) / pass.time;
                    (positions[row], agent.cell) = (position, ground.locate(position));
                }
            }
            if outcome.shift == Vector::ZERO && build.turn_rate.is_infinite() {
                outcome.gait.heading = gaits[row].heading;
            }
            agent.heading = layout.direction_in_world(outcome.gait.heading);
            if let Mode::Follow(velocity) = course.mode {
                course.aim += (velocity * (1.0 / per_time)).capped(1e3);
            }
            let (position, flags, wish) = (positions[row], &flags[slot], &crowd.wishes[slot]);
            let notice = Settling { ground, position, build, flags, wish, outcome: &mut outcome }
                .judge(agent, course);
            notices.extend(notice.map(|notice| (slot, notice)));
            awake[row] = outcome.restless || agent.velocity != Point::ZERO;
            gaits[row] =
                Gait { jammed: if awake[row] { outcome.gait.jammed } else { 0.0 }, ..outcome.gait };
        }
    });
}

fn heed(step: &mut Step, slot: Slot, notice: Notice, emerged: &mut Vec<Slot>) {
    // An earlier notice may have given it another course.
    let is_under_way = step.roster.courses[slot].is_under_way();
    let agent = &mut step.roster.agents[slot];
    let is_short_of_quarry = step.roster.bodies.build[slot].quarry.is_some()
        && agent.trip.trail().is_some_and(|trail| trail.partial);
    match notice {
        Notice::Stopped(status) => step.stop(slot, status, None),
        Notice::WalksOut => {
            let Course { mode, progress, .. } = step.roster.courses[slot];
            if mode == Mode::WalkOut && progress.stuck > 1.0 && progress.until_detour == 0.0 {
                hemming::find_gap(step, slot);
            }
            let agent = &step.roster.agents[slot];
            let (phase, position) = (agent.task.phase, step.roster.bodies.position[slot]);
            let is_placed = matches!(phase, Phase::Arrived | Phase::InPlace)
                && step.roster.flags[slot].role == Some(Role::InGoal);
            if is_placed && !step.is_met_at(slot, position) {
                step.signal(slot, Signal::Displaced);
            } else if let Some(place) = &mut step.roster.agents[slot].task.place
                && phase == Phase::Arrived
            {
                place.offset = position - place.centre;
                step.roster.describe(slot);
            }
        }
        _ if !is_under_way => {}
        Notice::Lost => {
            agent.trip.set_back(step.now);
            step.roster.attend_at[slot] = 0;
        }
        Notice::Passed => step.signal(slot, Signal::Passed),
        Notice::Near if agent.task.waypoint().is_some() => step.cut_to_waypoint(slot),
        Notice::KeptFromPlace if agent.task.foe.is_some() => step.thwarted.push(slot),
        Notice::Near | Notice::KeptFromPlace if is_short_of_quarry => {
            if step.roster.remaining(slot) <= ON_THE_SPOT
                || step.roster.courses[slot].progress.stuck > 1.0
            {
                step.stop(slot, Status::Partial, None);
            }
        }

        Notice::Near => step.seekers.push(slot),
        Notice::Reached => placing::reach(step, slot),
        Notice::KeptFromPlace => placing::seek_another(step, slot),
        Notice::Swap(other) if step.roster.courses[other].is_under_way() => {
            placing::swap(step, slot, other);
        }
        Notice::Swap(_) => {}
        Notice::Obstructed { by_jam } => detours::ask(step, slot, by_jam),
        Notice::GivesUp => detours::give_up(step, slot),
        Notice::AtLink(link) => links::send_through(step, slot, link, emerged),
    }
}
