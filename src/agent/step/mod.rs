//! One step of time for every agent: where orders, places, routes and the crowd meet.
//!
//! | Phase | Does |
//! | --- | --- |
//! | [attend] | Checks the orders that need it against the queue and the world, and steers those who are [engaging], on a [chase] or in [flight] |
//! | [claims], [searching] | Asks for paths, and takes up the answers |
//! | [travel] | Moves the agents that have no body |
//! | [moving] | Moves the bodies: [aiming], the crowd's own phases, [settling], then [detours] and [links] |
//! | [placing] | Deals places to each [gathering] of those who have come near, without [hemming] any in |
//!
//! Whatever a phase finds, it tells the order as a signal, through [context].

mod aiming;
mod attend;
mod chase;
mod claims;
mod context;
mod detours;
mod engaging;
mod flight;
mod gathering;
mod hemming;
mod links;
mod moving;
mod placing;
mod searching;
mod settling;
mod travel;

use std::sync::OnceLock;

use self::claims::Claims;
use self::context::Step;
use self::engaging::Scouting;
use self::moving::Passes;
use super::event::AgentEvent;
use super::near::Whereabouts;

use super::planner::Planner;
use super::roster::Roster;
use super::route::{Seen, Watch};
use super::surroundings::Surroundings;
use crate::crowd::Slot;
use crate::geometry::Point;

/// Looking at more newcomers than this one by one takes longer than sorting everyone anew.
const MOST_RECRUITS: usize = 64;

/// What steps keep only to save time. No result depends on it.
#[derive(Debug, Default)]
pub(super) struct Scratch {
    pub seen: Seen,
    pub whereabouts: OnceLock<Whereabouts>,
    /// Those from before the last few were added or removed, while nobody has moved. The order of
    /// their visits depends on when they were made.
    pub earlier: Option<Whereabouts>,
    passes: Passes,
    scouting: Scouting,
}

impl Scratch {
    /// Notes that an agent was added or removed, and that the roster now has so many `rows`.
    pub fn note_recruits(&mut self, rows: usize) {
        let latest = self.whereabouts.take().or(self.earlier.take());
        self.earlier = latest.filter(|known| rows - known.rows <= MOST_RECRUITS);
    }

    /// Notes that an agent has another position or body.
    pub fn note_change(&mut self) {
        (self.whereabouts, self.earlier) = Default::default();
    }
}

impl Clone for Scratch {
    fn clone(&self) -> Self {
        Self { seen: self.seen.clone(), ..Self::default() }
    }
}

/// Takes the step with the number `now`. Returns its events, and how many searches were answered.
pub(super) fn run(
    roster: &mut Roster,
    scratch: &mut Scratch,
    (now, dt): (u64, f64),
    surroundings: Surroundings,
    planner: Planner,
) -> (Vec<AgentEvent>, u64) {
    let (mut queue, mut solver) = planner.into_parts();
    scratch.earlier = None;
    roster.note_removals();
    if roster.compact() {
        (scratch.passes, scratch.whereabouts) = Default::default();
    }
    let mut watch = Watch::new(surroundings, std::mem::take(&mut scratch.seen));
    let due = attend::census(roster, now, &watch, &mut solver);
    let (whereabouts, events, seekers) = (&mut scratch.whereabouts, Vec::new(), Vec::new());
    let step = &mut Step {
        surroundings,
        now,
        roster,
        whereabouts,
        events,
        searches: 0,
        seekers,
        thwarted: Vec::new(),
    };
    scratch.scouting.is_filled = false;
    let mut needs =
        attend::attend(step, due, queue.as_deref_mut(), &mut watch, &mut scratch.scouting);
    scratch.seen = watch.finish();

    let mut claims = Claims::default();
    if let Some(queue) = queue {
        needs.paths.extend(claims.grant(step, &needs.claims));
        let asks = searching::gather(step, needs.paths, &mut claims);
        searching::submit(step, asks, &needs.queued, queue);
    } else if let Some(solver) = &mut solver {
        let asks = searching::gather(step, needs.paths, &mut claims);
        searching::solve(step, asks, solver);
        Claims::default().grant(step, &needs.claims);
    }
    if let Some(graph) = surroundings.graph {
        searching::solve_graph(step, needs.graph_paths, graph, solver.as_deref_mut());
    }

    moving::hold_back(step.roster);
    for slot in (0..step.roster.ids.len() as u32).map(Slot) {
        if !step.roster.bodies.awake[slot] {
            continue;
        } else if step.roster.bodies.build[slot].radius == 0.0 {
            travel::travel(step, slot, dt);
            step.whereabouts.take();
        } else if dt == 0.0 {
            step.roster.agents[slot].velocity = Point::ZERO;
        }
    }
    if dt > 0.0 {
        moving::move_bodies(step, dt, &mut scratch.passes, &mut solver);
    }
    scratch.scouting.is_filled = false;
    for slot in std::mem::take(&mut step.thwarted) {
        engaging::choose(step, slot, (true, true), &mut scratch.scouting);
    }
    placing::deal(step, &mut scratch.scouting.ledger);
    let watchers = step.roster.slots().filter(|&slot| step.roster.may_have_lost_foe(slot));
    for slot in needs.chasers.into_iter().chain(Vec::from_iter(watchers)) {
        chase::judge(step, slot);
        flight::judge(step, slot);
    }
    (std::mem::take(&mut step.events), step.searches)
}
