//! Every agent, in columns that stay put from step to step.

use std::num::NonZeroU64;

use serde::{Deserialize, Serialize};

use super::course::{Course, Mode, Progress};
use super::order::{Engagement, Objective, Order, Phase, Task};
use super::places::Role;
use super::route::Target;
use super::route::Way;
use super::unit::Agent;
use crate::crowd::{Bodies, Build, Gait, Site, Slot, Stance, Vector};
use crate::error::Error;
use crate::ids::AgentId;
use crate::layout::Layout;
use crate::queue::Ticket;
use crate::snapshot;

/// A thinner disc could come to lie on a wall's edge, where there is no way out to push it.
const LEAST_RADIUS: f64 = 0.01;
/// How many cells before a waypoint a body turns for the next.
const TURNS_EARLY: f32 = 1.0;

/// A removed agent's row stays, empty, until enough are empty to be worth closing up.
#[derive(Clone, Debug, Default)]
pub(super) struct Roster {
    pub layout: Layout,
    /// In order.
    pub ids: Vec<AgentId>,
    pub agents: Vec<Agent>,
    pub courses: Vec<Course>,
    pub bodies: Bodies,
    pub flags: Vec<Flags>,
    /// The first step at which an order may need attention. Attention that is early does nothing.
    pub attend_at: Vec<u64>,
    pub live: usize,
    /// Whether any has been removed since the last step.
    pub has_removals: bool,
    /// Requests that nobody waits for, until a step has the queue to release them from.
    pub abandoned: Vec<Ticket>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Counts {
    pub added: u64,
    pub steps: u64,
    /// The squad orders so far, which numbers the next.
    pub squads: u64,
    pub searches: u64,
}

/// What passes over all agents need of each. It follows from the agent.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Flags {
    pub is_live: bool,
    pub keeps_together: bool,
    /// Of its place, if it has one.
    pub role: Option<Role>,
    /// That place, or its offset from the quarry.
    pub place: Vector,
    /// On the way to a waypoint, it turns for the next once no more than this remains.
    pub turns_within: Option<f32>,
    /// If it stands at a foe, the gap in cells within which that needs no attention.
    pub watches_within: Option<f32>,
}

impl Roster {
    pub fn slot(&self, id: AgentId) -> Result<Slot, Error> {
        let index = self.ids.binary_search(&id).ok().filter(|&index| self.flags[index].is_live);
        index.map(|index| Slot(index as u32)).ok_or(Error::UnknownAgent(id))
    }

    pub fn slots(&self) -> impl Iterator<Item = Slot> + Clone {
        (0..).map(Slot).zip(&self.flags).filter_map(|(slot, flags)| flags.is_live.then_some(slot))
    }

    /// Adds a row at rest, which has yet to be [described](Self::describe).
    pub fn push(&mut self, id: AgentId, agent: Agent) -> Slot {
        self.bodies.position.push(self.layout.in_cells(agent.position));
        self.bodies.velocity.push(Vector::ZERO);
        self.bodies.build.push(Build::default());
        self.bodies.gait.push(Gait::default());
        self.bodies.awake.push(true);
        self.ids.push(id);
        self.agents.push(agent);
        self.courses.push(Course::default());
        self.flags.push(Flags { is_live: true, ..Flags::default() });
        self.attend_at.push(0);
        self.live += 1;
        Slot(self.ids.len() as u32 - 1)
    }

    pub fn remove(&mut self, slot: Slot) {
        self.assign(slot, Task::default());
        (self.flags[slot], self.bodies.build[slot]) = Default::default();
        (self.bodies.awake[slot], self.attend_at[slot]) = (false, u64::MAX);
        self.live -= 1;
        self.has_removals = true;
    }

    /// Describes anew those whose quarry has been removed. Compacting and restoring do so too, and no
    /// result may depend on when those happen.
    pub fn note_removals(&mut self) {
        if std::mem::take(&mut self.has_removals) {
            for slot in (0..self.ids.len() as u32).map(Slot) {
                if self.bodies.build[slot].quarry.is_some_and(|quarry| !self.flags[quarry].is_live)
                {
                    self.describe(slot);
                }
            }
        }
    }

    /// Closes up the empty rows if there are many, and says whether it did.
    pub fn compact(&mut self) -> bool {
        if (self.ids.len() - self.live) * 8 <= self.ids.len() {
            return false;
        }
        fn keep<T>(column: &mut Vec<T>, flags: &[Flags]) {
            let mut flags = flags.iter();
            column.retain(|_| flags.next().is_some_and(|flags| flags.is_live));
        }
        let Self { ids, agents, courses, bodies, flags, attend_at, .. } = self;
        let Bodies { position, velocity, build, gait, awake, alliances: _ } = bodies;
        keep(ids, flags);
        keep(agents, flags);
        keep(courses, flags);
        keep(attend_at, flags);
        keep(position, flags);
        keep(velocity, flags);
        keep(build, flags);
        keep(gait, flags);
        keep(awake, flags);
        flags.retain(|flags| flags.is_live);
        for slot in (0..self.live as u32).map(Slot) {
            if self.bodies.build[slot].quarry.is_some() {
                self.describe(slot);
            }
        }
        true
    }

    /// Gives an agent another task, with no way yet.
    pub fn assign(&mut self, slot: Slot, task: Task) {
        self.abandoned.extend(std::mem::take(&mut self.agents[slot].trip).ticket());
        self.agents[slot].task = task;
        self.forget_progress(slot);
        self.touch(slot);
    }

    /// Keeps an agent's order, and forgets its way and its place.
    pub fn restart(&mut self, slot: Slot, now: u64) {
        let agent = &mut self.agents[slot];
        (agent.task.place, agent.task.foe) = (None, None);
        if agent.task.in_hand().is_some() {
            agent.task.phase = Phase::Travelling;
        }
        self.abandoned.extend(agent.trip.take_up(Way::None));
        self.abandoned.extend(agent.resume(&self.layout, now));
        (self.courses[slot], self.bodies.gait[slot]) =
            (Course::default(), Gait::facing(self.bodies.gait[slot].heading));
        self.bodies.velocity[slot] = Vector::ZERO;
        self.touch(slot);
    }

    pub fn forget_progress(&mut self, slot: Slot) {
        (self.courses[slot].progress, self.bodies.gait[slot].jammed) = (Progress::default(), 0.0);
    }

    /// Has the next step take up whatever has changed about an agent.
    pub fn touch(&mut self, slot: Slot) {
        let course = &mut self.courses[slot];
        (course.until_look, course.held_back) = (0.0, 0.0);
        if course.mode != Mode::WalkOut {
            course.mode = Mode::Stand;
        }
        (self.bodies.awake[slot], self.attend_at[slot]) = (true, 0);
        self.describe(slot);
    }

    /// Works out the columns that follow from an agent.
    pub fn describe(&mut self, slot: Slot) {
        self.agents[slot].heading = self.layout.direction_in_world(self.bodies.gait[slot].heading);
        let (Agent { options, task, trip, .. }, layout) = (&self.agents[slot], &self.layout);
        let order =
            task.order.as_deref().filter(|_| task.in_hand().is_some() || task.place.is_some());
        let chase = order.and(task.chase());
        let quarry = chase.and_then(|chase| self.slot(chase.quarry).ok());
        let is_kept_in = |order: &Order| order.is_for_area() || quarry.is_some();
        let stance = match (task.phase, task.role()) {
            _ if options.hold || options.max_speed == 0.0 => Stance::Holding,
            (Phase::Approaching, _) => Stance::Approaching,
            (_, Some(Role::InGoal)) if order.is_some_and(is_kept_in) => Stance::Planted,
            (_, Some(Role::InGoal | Role::Short)) => Stance::Settled,
            (_, Some(Role::InQueue) | None) => Stance::Free,
        };
        let gathers =
            |order: &&Order| task.foe.is_none() && !matches!(order.objective, Objective::Flee(_));
        let site = order.filter(gathers).map(|order| {
            let claimed = task.claim.map_or(0, |claim| snapshot::digest(&claim));
            Site(NonZeroU64::new(order.hashes.site ^ claimed).unwrap_or(NonZeroU64::MIN))
        });
        let radius = (options.radius / layout.narrowest_cell()).max(LEAST_RADIUS);
        self.bodies.build[slot] = Build {
            radius: if options.has_body() { radius } else { 0.0 },
            speed: options.max_speed / layout.widest_cell(),
            turn_rate: options.turn_rate.map_or(f32::INFINITY, |degrees| degrees / 360.0),
            acceleration: options
                .acceleration
                .map_or(f32::INFINITY, |rate| (f64::from(rate) / layout.widest_cell()) as f32),
            mass: options.mass,
            team: options.team,
            group: options.collision_group,
            stance,
            site,
            quarry,
            seed: self.ids[slot].0 as u32,
        };
        let is_chase = chase.is_some();
        // Those who make for the waypoint itself would jam there, so they turn as wide as they stand.
        let turn = |point| {
            TURNS_EARLY
                + if trip.target == Target::Point(point) {
                    task.offset.length() as f32
                } else {
                    0.0
                }
        };
        let engagement = order.and_then(|order| order.engagement).filter(|_| task.foe.is_some());
        let watched = engagement.and_then(|Engagement { notice, range, .. }| match task.phase {
            Phase::Engaged => Some(range.min(notice)),
            Phase::InPlace => Some(notice),
            _ => None,
        });
        let place =
            task.place.filter(|_| !is_chase || task.in_hand().is_some() && quarry.is_some());
        self.flags[slot] = Flags {
            is_live: true,
            turns_within: task.waypoint().map(turn),
            watches_within: watched.map(|gap| (gap / layout.widest_cell()) as f32),
            keeps_together: task.foe.is_none()
                && task.in_hand().and_then(|it| it.squad).is_some_and(|it| it.keeps_together),
            role: place.map(|place| place.role),
            place: place.map_or(Vector::ZERO, |it| {
                if is_chase { it.offset } else { it.centre + it.offset }
            }),
        };
    }

    /// Where an agent's place is now.
    #[inline]
    pub fn place(&self, slot: Slot) -> Option<Vector> {
        let Flags { role, place, .. } = self.flags[slot];
        let Build { quarry, stance, .. } = self.bodies.build[slot];
        if stance == Stance::Planted {
            return role.map(|_| self.bodies.position[slot]);
        }
        let centre = quarry.map(|quarry| self.bodies.position[quarry]);
        role.map(|_| centre.map_or(place, |centre| centre + place))
    }

    /// Whether an agent stands at a foe that may be gone, or no longer near enough. It reads no more
    /// than the columns, since most of those who fight stand so for many steps.
    #[inline]
    pub fn may_have_lost_foe(&self, slot: Slot) -> bool {
        self.flags[slot].watches_within.is_some_and(|gap| self.may_be_beyond(slot, gap))
    }

    fn may_be_beyond(&self, slot: Slot, gap: f32) -> bool {
        let Bodies { position, build, .. } = &self.bodies;
        let Some(foe) = build[slot].quarry else {
            return true;
        };
        // In cells, radii are too large where those are not square, or where they are the least.
        let radii = (build[slot].radius + build[foe].radius - 2.0 * LEAST_RADIUS)
            * (self.layout.narrowest_cell() / self.layout.widest_cell());
        position[slot].distance(position[foe]) >= (radii + f64::from(gap)) * (1.0 - 1e-6) - 1e-5
            || self.bodies.are_friends(&build[slot], &build[foe])
    }

    pub fn remaining(&self, slot: Slot) -> f64 {
        self.courses[slot].remaining(self.bodies.position[slot])
    }
}
