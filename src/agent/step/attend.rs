//! The start of a step: finding the agents whose orders need attention, and giving it.

use super::context::Step;
use super::engaging::{self, Scouting};
use super::searching::{self, Collected};
use super::{chase, flight, placing};
use crate::agent::course::Mode;
use crate::agent::ground::Ground;
use crate::agent::order::{Objective, Phase, Signal};
use crate::agent::places::Role;
use crate::agent::roster::Roster;
use crate::agent::route::{Asking, Watch, Way};
use crate::crowd::{RUN, Slot, Threads, Walls};
use crate::geometry::Rect;
use crate::queue::RequestQueue;
use crate::request::Goal;
use crate::route::PathValidator;
use crate::status::Status;

/// The replanning that begins in one step goes by about this much work, unless it is so many steps late.
const REPLANNING_WORK: u64 = 8000;
const MOST_STEPS_LATE: u64 = 128;

/// The agents that need something in this step.
#[derive(Default)]
pub(super) struct Needs {
    pub paths: Vec<Slot>,
    pub graph_paths: Vec<Slot>,
    /// Those who have yet to claim a target.
    pub claims: Vec<Slot>,
    /// Those who chase or flee, unless they stand at a foe.
    pub chasers: Vec<Slot>,
    /// Those who wait for the queue.
    pub queued: Vec<Slot>,
}

/// What is left in this step for replanning, which yields to those who have no way at all.
struct Quota {
    work: u64,
    /// The squads that were let in, whose members share a search.
    squads: Vec<u64>,
}

impl Quota {
    fn admits(&mut self, squad: Option<u64>, work: u64, steps_late: u64) -> bool {
        if squad.is_some_and(|squad| self.squads.contains(&squad)) {
            return true;
        }
        let is_admitted = self.work > 0 || steps_late >= MOST_STEPS_LATE;
        if is_admitted {
            self.work = self.work.saturating_sub(work);
            self.squads.extend(squad);
        }
        is_admitted
    }
}

/// Those whose time has come, and those whom an edit may concern.
pub(super) fn census(
    roster: &Roster,
    now: u64,
    watch: &Watch,
    threads: &mut impl Threads,
) -> Vec<Slot> {
    let slots = |first: usize, count| {
        (first as u32..).map(Slot).zip(&roster.attend_at[first..]).take(count)
    };
    let has_come = |&(slot, &at): &(Slot, &u64)| at <= now || roster.may_have_lost_foe(slot);
    if watch.is_calm {
        return slots(0, usize::MAX).filter(has_come).map(|(slot, _)| slot).collect();
    }
    let mut runs = vec![Vec::new(); roster.ids.len().div_ceil(RUN)];
    threads.for_each(runs.iter_mut().enumerate(), |(number, run)| {
        let is_due = |row: &(Slot, &u64)| has_come(row) || is_concerned(roster, row.0, watch);
        run.extend(slots(number * RUN, RUN).filter(is_due).map(|(slot, _)| slot));
    });
    runs.concat()
}

fn is_concerned(roster: &Roster, slot: Slot, watch: &Watch) -> bool {
    let (agent, radius) = (&roster.agents[slot], roster.bodies.build[slot].radius);
    let true_changes = watch.changes(&agent.options.on_true_grid().unwrap_or(agent.options));
    let Some((changes, true_changes)) = watch.changes(&agent.options).zip(true_changes) else {
        return roster.flags[slot].is_live;
    };
    let is_underfoot = |area: &Rect| {
        // A change is to positions, and a mover reaches right and down from its own.
        let (centre, reach) = (roster.bodies.position[slot], radius + watch.widest_mover + 1.0);
        (f64::from(area.x) - reach..area.right() as f64 + reach).contains(&centre.x)
            && (f64::from(area.y) - reach..area.bottom() as f64 + reach).contains(&centre.y)
    };
    roster.flags[slot].is_live
        && (agent.task.in_hand().is_some_and(|order| order.request.reads_the_grid())
            || agent
                .trip
                .trail()
                .is_some_and(|trail| trail.legs_touching(changes).next().is_some())
            || radius > 0.0 && changes.iter().chain(true_changes).any(is_underfoot))
}

/// Brings the orders of these agents up to date with the queue and the world.
pub(super) fn attend(
    step: &mut Step,
    slots: Vec<Slot>,
    mut queue: Option<&mut RequestQueue>,
    watch: &mut Watch,
    scouting: &mut Scouting,
) -> Needs {
    let (mut needs, mut collected) = (Needs::default(), Collected::new());
    let is_behind = queue.as_deref().map(RequestQueue::has_pending);
    let work = is_behind.map_or(u64::MAX, |is_behind| if is_behind { 0 } else { REPLANNING_WORK });
    let mut quota = Quota { work, squads: Vec::new() };
    for slot in slots {
        let agent = &step.roster.agents[slot];
        let mut is_logged = true;
        for options in [agent.options].into_iter().chain(agent.options.on_true_grid()) {
            is_logged &= step
                .surroundings
                .grid_at(&options, agent.cell)
                .is_none_or(|grid| watch.keep_on(&options, grid));
        }
        check_footing(step, slot);
        match (&mut queue, step.roster.agents[slot].trip.ticket()) {
            (Some(queue), Some(ticket)) => {
                searching::collect(step, slot, ticket, queue, &mut collected)
            }
            (None, Some(_)) => step.roster.restart(slot, step.now),
            (_, None) => {}
        }
        check_way(step, slot, watch);
        check_wait(step, slot, &mut quota);
        let next_look = engaging::look_round(step, slot, scouting);
        chase::steer(step, slot);
        flight::steer(step, slot);
        placing::check(step, slot);
        if matches!(step.roster.agents[slot].trip.asking, Asking::Due(_)) {
            step.cut_to_waypoint(slot);
        }

        let agent = &step.roster.agents[slot];
        let (order, trip) = (agent.task.in_hand(), &agent.trip);
        let is_walking_out = step.roster.courses[slot].mode == Mode::WalkOut;
        match (trip.asking, &trip.way) {
            (Asking::Due(due), _) if due <= step.now && !is_walking_out => needs.paths.push(slot),
            (Asking::Queued { .. }, _) => needs.queued.push(slot),
            (_, Way::Graph(way)) if way.ahead().is_empty() => needs.graph_paths.push(slot),
            _ => {}
        }
        let lacks_claim = order.is_some_and(|order| order.claims)
            && (agent.task.claim.is_none()
                && agent.task.phase == Phase::Travelling
                && agent.task.waypoint().is_none()
                && agent.task.foe.is_none());
        needs.claims.extend(lacks_claim.then_some(slot));
        let is_watching = step.roster.flags[slot].watches_within.is_some();
        let is_chaser = !is_watching
            && order.is_some_and(|order| agent.task.chase().is_some() || order.threat().is_some());
        needs.chasers.extend(is_chaser.then_some(slot));
        let is_busy = !is_logged
            || lacks_claim
            || trip.asking != Asking::No
            || !is_watching
                && (step.roster.bodies.build[slot].quarry.is_some()
                    || agent.task.phase == Phase::InPlace)
            || matches!(trip.way, Way::Graph(_) | Way::Out(_))
            || trip.trail().is_some() && !trip.checked
            || is_chaser
            || order.is_some_and(|order| order.request.asks_the_context())
            || order.is_some() && agent.grid_in(&step.surroundings).is_none();
        let wait =
            agent.task.wait.filter(|_| order.is_some() && agent.task.phase != Phase::Approaching);
        step.roster.attend_at[slot] =
            if is_busy { 0 } else { wait.map_or(u64::MAX, |wait| wait.until).min(next_look) };
    }
    needs
}

/// Finds a body's position, since it may be new, have been put there, or have had the ground change
/// under it, and wakes it if it is in a wall.
fn check_footing(step: &mut Step, slot: Slot) {
    let (agent, bodies) = (&mut step.roster.agents[slot], &mut step.roster.bodies);
    if agent.options.has_body() {
        let ground = Ground::of(&agent.options, agent.cell, &step.surroundings);
        agent.cell = ground.locate(bodies.position[slot]);
        let ground = agent
            .options
            .on_true_grid()
            .map_or(ground, |it| Ground::of(&it, agent.cell, &step.surroundings));
        bodies.awake[slot] =
            bodies.awake[slot] || !ground.fits(bodies.position[slot], bodies.build[slot].radius);
    }
}

/// Drops a way, or a claim, that the world has taken away.
fn check_way(step: &mut Step, slot: Slot, watch: &Watch) {
    let (surroundings, agent) = (step.surroundings, &mut step.roster.agents[slot]);
    let (options, has_place) = (agent.options, agent.task.place.is_some());
    let grid = agent.grid_in(&surroundings).filter(|grid| grid.mover(options.mover).is_some());
    let Some(order) = agent.task.in_hand() else { return };
    if options
        .on_true_grid()
        .is_some_and(|it| Ground::of(&it, agent.cell, &surroundings).view.is_none())
    {
        return step.stop(slot, Status::Invalid, None);
    }
    match (order.objective, &mut agent.trip.way, grid, surroundings.graph) {
        (_, Way::Graph(way), _, Some(graph)) => way.check(graph, watch.graph_is_uncut()),
        (_, Way::Field(_), ..) => {}
        (Objective::Graph(_), _, None, Some(_)) if has_place => {}
        (_, Way::Graph(_), _, None) | (.., None, _) => step.stop(slot, Status::Invalid, None),
        (.., Some(grid), _) => {
            let is_broken = !watch.holds((&mut agent.trip, &order.request), grid, &options);
            let is_still_a_target = |claim| {
                let goal =
                    Goal { min: None, ..order.request.goal(surroundings.context, options.tag) };
                let view = grid.view(options.mover);
                view.is_ok_and(|view| PathValidator::new(view).still_meets(&goal, claim, claim))
            };
            let has_lost_claim = agent.task.claim.is_some_and(|claim| !is_still_a_target(claim));
            agent.task.claim.take_if(|_| has_lost_claim);
            if is_broken {
                agent.trip.way = Way::None;
                agent.trip.set_back(step.now);
                step.roster.courses[slot].progress.begin_path(false);
            }
            if has_lost_claim && has_place {
                step.signal(slot, Signal::Displaced);
            } else if is_broken || has_lost_claim {
                step.roster.touch(slot);
            }
        }
    }
}

/// Has an order that persists ask again, if its wait is over.
fn check_wait(step: &mut Step, slot: Slot, quota: &mut Quota) {
    if !step.roster.agents[slot].task.in_hand().is_some_and(|order| order.persists) {
        return;
    }
    let (moment, agent) = (step.moment(slot), &mut step.roster.agents[slot]);
    let (task, trip) = (&mut agent.task, &mut agent.trip);
    let is_walking = trip.trail().is_some() && trip.asking == Asking::No;
    match (task.phase, task.wait) {
        (Phase::Stalled, Some(wait)) if wait.is_over(&moment) => {
            step.signal(slot, Signal::WaitOver)
        }
        _ if task.foe.is_some() => {}
        (Phase::Travelling, None) if is_walking => task.wait = Some(moment.replanning()),
        (Phase::Travelling, Some(wait))
            if is_walking
                && wait.is_over(&moment)
                && quota.admits(moment.squad, moment.work, moment.now - wait.until) =>
        {
            // A jam has cleared by now, where those who stand still may not have.
            trip.detour.take_if(|detour| detour.max_work.is_some());
            trip.renew(moment.now);
        }
        (Phase::InPlace, _) if task.role() == Some(Role::InGoal) => task.stalls = 0,
        _ => {}
    }
}
