//! A step in progress, and how it carries out what an order decides.

use std::sync::OnceLock;

use crate::agent::course::Progress;
use crate::agent::event::AgentEvent;
use crate::agent::ground::Ground;
use crate::agent::near::Whereabouts;
use crate::agent::order::{Action, Moment, Phase, Signal};
use crate::agent::roster::Roster;
use crate::agent::route::{Target, Way};
use crate::agent::surroundings::Surroundings;
use crate::crowd::{Priced, Slot, Vector, Walls};
use crate::geometry::{Cell, Point};
use crate::grid::Revision;
use crate::status::Status;

/// Where ground is not all alike, a body leaves its path for a waypoint only from this near. It
/// looks again after this time.
const CUTS_WITHIN: f64 = 10.0;
const CUTTING_TIME: f32 = 2.0;

pub(super) struct Step<'a> {
    pub surroundings: Surroundings<'a>,
    pub now: u64,
    pub roster: &'a mut Roster,
    pub whereabouts: &'a mut OnceLock<Whereabouts>,
    pub events: Vec<AgentEvent>,
    pub searches: u64,
    /// Those who ask for a place at the end of it.
    pub seekers: Vec<Slot>,
    /// Those who cannot get to their place at an enemy.
    pub thwarted: Vec<Slot>,
}

impl Step<'_> {
    pub fn whereabouts(&self) -> &Whereabouts {
        self.whereabouts.get_or_init(|| Whereabouts::new(self.roster))
    }

    pub fn moment(&self, slot: Slot) -> Moment {
        let agent = &self.roster.agents[slot];
        let paid = agent.task.order.iter().flat_map(|order| &order.request.pays);
        let revision = agent
            .grid_in(&self.surroundings)
            .map(|grid| grid.revision_paying(paid.map(|payment| payment.0)));
        let squad = agent.task.order.as_ref().and_then(|order| order.squad);
        let (revision, squad) = (revision.unwrap_or_default(), squad.map(|squad| squad.number));
        Moment { now: self.now, revision, work: agent.trip.last_work, squad }
    }

    /// False only where an order for an area is not met.
    pub fn is_met_at(&self, slot: Slot, point: Vector) -> bool {
        let agent = &self.roster.agents[slot];
        let ground = Ground::of(&agent.options, agent.cell, &self.surroundings);
        agent.task.foe.is_some()
            || !agent.task.order.as_ref().is_some_and(|order| order.is_for_area())
            || agent
                .goal(self.surroundings.context)
                .is_some_and(|goal| ground.meets(&goal, ground.position_at(point)))
    }

    /// Tells an agent's order what has happened, and does what that decides.
    pub fn signal(&mut self, slot: Slot, signal: Signal) {
        self.signal_at(slot, signal, &self.moment(slot));
    }

    fn signal_at(&mut self, slot: Slot, signal: Signal, moment: &Moment) {
        let (id, roster) = (self.roster.ids[slot], &mut *self.roster);
        let agent = &mut roster.agents[slot];
        let (phase, foe) = (agent.task.phase, agent.task.foe);
        let action = agent.task.on(signal, moment);
        let engaged = |phase, foe: Option<_>| foe.filter(|_| phase == Phase::Engaged);
        let (before, after) = (engaged(phase, foe), engaged(agent.task.phase, agent.task.foe));
        self.events
            .extend(before.filter(|_| before != after).map(|foe| AgentEvent::Disengaged(id, foe)));
        if foe != agent.task.foe {
            self.events.push(
                agent.task.foe.map_or(AgentEvent::Resumed(id), |foe| AgentEvent::Noticed(id, foe)),
            );
        }
        self.events
            .extend(after.filter(|_| before != after).map(|foe| AgentEvent::Engaged(id, foe)));
        let event = match action {
            Action::Continue => return,
            Action::Walk => {
                self.events.extend((phase == Phase::Arrived).then_some(AgentEvent::Displaced(id)));
                return self.walk(slot);
            }
            Action::Stand(status) => status.map(|status| AgentEvent::Stalled(id, status)),
            Action::End(Ok(())) => Some(AgentEvent::Arrived(id)),
            Action::End(Err(status)) => Some(AgentEvent::Failed(id, status)),
        };
        self.events.extend(event);
        if matches!(action, Action::End(_)) && agent.task.take_next() {
            return self.walk(slot);
        }
        roster.abandoned.extend(agent.trip.take_up(Way::None));
        agent.trip.detour = None;
        roster.forget_progress(slot);
        roster.touch(slot);
    }

    /// Says that an agent has no way on. `known` is the revision at which that was found, if that is
    /// not the present one.
    pub fn stop(&mut self, slot: Slot, status: Status, known: Option<Revision>) {
        let (agent, moment) = (&self.roster.agents[slot], self.moment(slot));
        let Some(order) = agent.task.in_hand() else { return };
        let is_built_over = status == Status::StartBlocked;
        if is_built_over
            && order.persists
            && !agent.options.has_body()
            && let Some(grid) = agent.grid_in(&self.surroundings)
            && let Some(free) = grid.nearest_free(agent.options.mover, agent.cell)
            && free != agent.cell
        {
            self.roster.abandoned.extend(self.roster.agents[slot].trip.take_up(Way::Out(free)));
            return self.roster.touch(slot);
        }
        // Bodies move, and claims are given up, without any edit.
        let needs_edit = !(status == Status::Blocked || is_built_over && agent.options.has_body());
        let needs_edit = needs_edit && !order.claims;
        let revision = known.or(agent.task.wait.and_then(|wait| wait.revision));
        let moment = Moment { revision: revision.unwrap_or(moment.revision), ..moment };
        self.signal_at(slot, Signal::Stopped { status, needs_edit }, &moment);
    }

    /// Sends an agent to its place, or on with its order.
    pub fn walk(&mut self, slot: Slot) {
        let roster = &mut *self.roster;
        roster.abandoned.extend(roster.agents[slot].resume(&roster.layout, self.now));
        let Progress { seeks_within, until_seeking, .. } = roster.courses[slot].progress;
        roster.forget_progress(slot);
        if roster.agents[slot].task.place.is_some() || roster.agents[slot].task.places_lost > 0 {
            let progress = &mut roster.courses[slot].progress;
            (progress.seeks_within, progress.until_seeking) = (seeks_within, until_seeking);
        }
        roster.touch(slot);
        if roster.agents[slot].task.place.is_some() && roster.bodies.build[slot].quarry.is_none() {
            self.go_straight(slot);
        }
    }

    /// Sends a body straight to the point that it asks the way to, if no search could do much better.
    pub fn go_straight(&mut self, slot: Slot) -> bool {
        let roster = &mut *self.roster;
        let (agent, radius) = (&roster.agents[slot], roster.bodies.build[slot].radius);
        let (Target::Point(point), Some(order)) = (agent.trip.target, agent.task.in_hand()) else {
            return false;
        };
        let (from, to) = (roster.bodies.position[slot], roster.layout.in_cells(point));
        let ground = agent.ground(&self.surroundings);
        let in_area =
            |&end: &Cell| order.request.options.area.is_none_or(|area| area.contains(end));
        if let Some(end) = ground.position_over(to).filter(in_area)
            && (radius > 0.0 && ground.is_worth_going_straight(from, to, radius)
                || ground.view.is_none())
        {
            roster.abandoned.extend(roster.agents[slot].trip.go_straight(from, to, end));
            return true;
        }
        false
    }

    /// Sends a body straight to its own side of its waypoint, if it can go there and be seen to
    /// pass. Otherwise it keeps to the path that its squad shares, and tries again farther on.
    pub fn cut_to_waypoint(&mut self, slot: Slot) {
        let roster = &mut *self.roster;
        let (agent, radius) = (&roster.agents[slot], roster.bodies.build[slot].radius);
        let Some(waypoint) =
            agent.task.waypoint().filter(|&at| agent.trip.target == Target::Point(at))
        else {
            return;
        };
        let (from, middle) = (roster.bodies.position[slot], roster.layout.in_cells(waypoint));
        let (ground, own) = (agent.ground(&self.surroundings), middle + agent.task.offset);
        let has_room = radius > 0.0
            && (ground.is_plain() && !ground.view.is_some_and(|view| view.has_links())
                || from.distance(own) <= CUTS_WITHIN)
            && ground.fits(own, radius)
            && ground.is_direct(middle, own, radius / 2.0)
            && ground.is_direct(own, middle, radius / 2.0)
            && ground.is_worth_going_straight(from, own, radius);
        roster.courses[slot].progress.until_seeking = CUTTING_TIME;
        if has_room && agent.trip.detour.is_none() {
            let trip = &mut roster.agents[slot].trip;
            let shared =
                std::mem::replace(&mut trip.target, Target::Point(roster.layout.in_world(own)));
            if self.go_straight(slot) {
                self.roster.courses[slot].progress.seeks_within = -1.0;
                self.roster.touch(slot);
            } else {
                self.roster.agents[slot].trip.target = shared;
            }
        }
    }

    /// Puts an agent at `position`, by the far end of the link that its way leads to.
    pub fn take_link(&mut self, slot: Slot, [from, to]: [Cell; 2], position: Point) {
        let roster = &mut *self.roster;
        let agent = &mut roster.agents[slot];
        (agent.position, agent.cell, agent.trip.setbacks) = (position, to, 0);
        agent.trip.trail_mut().into_iter().for_each(|trail| trail.pass_link());
        roster.bodies.position[slot] = roster.layout.in_cells(position);
        roster.touch(slot);
        self.events.push(AgentEvent::TookLink { agent: roster.ids[slot], from, to });
    }
}
