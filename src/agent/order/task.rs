//! One agent's way through its order: a state machine, whose transitions each return an action.
//!
//! On a way by waypoints it travels anew each time that it has `Passed` one. One that has `Noticed`
//! an enemy approaches a place at that instead, and is `Engaged` on reaching it, until `FoeLost`.
//!
//! ```text
//!              Placed               Reached
//! Travelling ─────────► Approaching ────────► Arrived, or InPlace if it is to wait there
//!   ▲   ▲    Displaced      │   ▲   Unsettled    │
//!   │   └───────────────────┘   └────────────────┘
//!   └── WaitOver ── Stalled ◄── Stopped ──► Failed
//! ```

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Chase, Moment, Order, Wait};
use crate::agent::places::{Place, Role};
use crate::agent::route::Ending;
use crate::crowd::Vector;
use crate::geometry::{Cell, Point};
use crate::ids::AgentId;
use crate::status::Status;

/// An order gives up after losing this many places.
const MOST_PLACES_LOST: u8 = 24;
const CALM_STEPS: u64 = 40;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(in crate::agent) enum Phase {
    #[default]
    Idle,
    /// It is on its way, with no place of its own yet.
    Travelling,
    /// It makes for its place.
    Approaching,
    /// It waits in its place: for a better one, or for its quarry to move.
    InPlace,
    /// It stands within range of its foe.
    Engaged,
    /// Its order persists, and has no way on for now.
    Stalled,
    Arrived,
    Failed(Status),
}

impl Phase {
    pub fn has_ended(self) -> bool {
        matches!(self, Self::Idle | Self::Arrived | Self::Failed(_))
    }
}

/// What has happened to an agent.
#[derive(Clone, Copy, Debug)]
pub(in crate::agent) enum Signal {
    Placed(Place),
    /// It turns on an enemy, at which a body has a place.
    Noticed(AgentId, Option<Place>),
    FoeLost,
    /// It has come by the waypoint that it made for.
    Passed,
    /// It cannot have the place that it was dealt, or the goal is no longer met there.
    Displaced,
    /// It is at the end of its way, and its order is met if it was to be met there.
    Reached,
    /// Its quarry has moved on from where it waited.
    Unsettled,
    /// It has no way on. If that goes by the grid alone, only an edit can help.
    Stopped {
        status: Status,
        needs_edit: bool,
    },
    WaitOver,
}

/// What is to be done about that.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::agent) enum Action {
    Continue,
    /// Go to its place, or on with its order: straight if that will do, and otherwise by a search.
    Walk,
    /// The first time that an order has to wait, the game is told why.
    Stand(Option<Status>),
    End(Ending),
}

/// Where a chaser last asked the way to.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(in crate::agent) struct Tracking {
    pub sought: Cell,
    /// Whether it settles for positions that may be in range, as none that surely are can be had.
    pub is_hopeful: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(in crate::agent) struct Task {
    /// The one in hand, or the last to end. Snapshots hold each order once, apart from the agents.
    #[serde(skip)]
    pub order: Option<Arc<Order>>,
    /// Those that are queued after it.
    #[serde(skip)]
    pub later: Vec<Arc<Order>>,
    pub phase: Phase,
    /// The waypoints that it has passed, and how far from the middle of its squad it passes them.
    pub leg: u32,
    pub offset: Vector,
    /// The enemy that it is after, and the step until which it looks for none.
    pub foe: Option<AgentId>,
    pub calm_until: u64,
    pub place: Option<Place>,
    pub places_lost: u8,
    /// Whether it has searched for room farther along its goal since it came to wait.
    pub has_looked_elsewhere: bool,
    /// Whether it has left a place to a friend that it would have shut in. It does so once.
    pub has_given_up_place: bool,
    pub claim: Option<Cell>,
    pub tracking: Option<Tracking>,
    /// The times that it has stalled since it last had a whole path.
    pub stalls: u8,
    /// When an order that persists asks again.
    pub wait: Option<Wait>,
}

impl Task {
    pub fn new(order: Arc<Order>) -> Self {
        Self { order: Some(order), phase: Phase::Travelling, ..Self::default() }
    }

    /// Its order, unless that has ended.
    #[inline]
    pub fn in_hand(&self) -> Option<&Order> {
        self.order.as_deref().filter(|_| !self.phase.has_ended())
    }

    pub fn role(&self) -> Option<Role> {
        self.place.map(|place| place.role)
    }

    /// Whom it is after: a foe, or else the quarry of its order once it is past any waypoints.
    pub fn chase(&self) -> Option<Chase> {
        let order = self.order.as_deref()?;
        match self.foe.zip(order.engagement) {
            Some((quarry, engagement)) => {
                Some(Chase { quarry, range: engagement.range, needs_sight: false })
            }
            None => order.chase().filter(|_| self.leg as usize >= order.via.len()),
        }
    }

    /// The point that it is to pass next, if it is not on its way to stop somewhere.
    pub fn waypoint(&self) -> Option<Point> {
        self.waypoint_of(self.leg).filter(|_| self.foe.is_none() && self.place.is_none())
    }

    pub fn waypoint_of(&self, leg: u32) -> Option<Point> {
        let order = self.in_hand()?;
        let via = order.via.get(leg as usize % (order.via.len() + 1)).copied();
        via.or(order.end.filter(|_| order.patrols || !self.later.is_empty()))
    }

    /// Takes up the next order that is queued, and says whether there is one.
    pub fn take_next(&mut self) -> bool {
        let mut later = std::mem::take(&mut self.later).into_iter();
        let next = later.next().map(|next| Self {
            later: later.collect(),
            offset: self.offset,
            ..Self::new(next)
        });
        next.map(|next| *self = next).is_some()
    }

    /// Counts a place that it could not get to, and says whether it may try for another.
    pub fn lose_place(&mut self) -> bool {
        self.places_lost = self.places_lost.saturating_add(1);
        self.places_lost <= MOST_PLACES_LOST
    }

    pub fn on(&mut self, signal: Signal, moment: &Moment) -> Action {
        let Some(order) = &self.order else { return Action::Continue };
        let (persists, patrols, is_at_end) =
            (order.persists, order.patrols, self.leg as usize >= order.via.len());
        let follows = persists && (order.chase().is_some() || order.threat().is_some());
        let stopped = |status| Signal::Stopped { status, needs_edit: status != Status::Blocked };
        let (phase, action) = match (self.phase, signal) {
            (Phase::Idle | Phase::Failed(_), _) => return Action::Continue,
            (_, Signal::Stopped { status: Status::Invalid | Status::Cancelled, .. })
                if self.foe.is_some() =>
            {
                self.foe = None;
                return self.on(signal, moment);
            }
            (_, Signal::Displaced | Signal::Stopped { .. } | Signal::FoeLost)
                if self.foe.is_some() =>
            {
                // An enemy that it cannot get at is left alone for a while.
                self.calm_until =
                    moment.now + if matches!(signal, Signal::FoeLost) { 0 } else { CALM_STEPS };
                (self.foe, self.place) = (None, None);
                (Phase::Travelling, Action::Walk)
            }
            (_, Signal::FoeLost) => return Action::Continue,
            (_, Signal::Displaced) => {
                if !self.lose_place() {
                    return self.on(stopped(Status::Blocked), moment);
                }
                self.place = None;
                (Phase::Travelling, Action::Walk)
            }
            (Phase::Arrived, _) => return Action::Continue,
            (_, Signal::Noticed(foe, place)) => {
                (self.foe, self.place) = (Some(foe), place);
                (if place.is_some() { Phase::Approaching } else { Phase::Travelling }, Action::Walk)
            }
            (_, Signal::Reached) if self.foe.is_some() => {
                let waits = self.role() == Some(Role::InQueue);
                (if waits { Phase::InPlace } else { Phase::Engaged }, Action::Stand(None))
            }
            (_, Signal::Passed) if is_at_end && !patrols => (Phase::Arrived, Action::End(Ok(()))),
            (_, Signal::Passed | Signal::Reached)
                if patrols || matches!(signal, Signal::Passed) =>
            {
                (self.leg, self.place, self.claim, self.places_lost) =
                    (self.leg.wrapping_add(1), None, None, 0);
                (Phase::Travelling, Action::Walk)
            }
            (_, Signal::Placed(place)) => {
                self.place = Some(place);
                (Phase::Approaching, Action::Walk)
            }
            (_, Signal::Reached | Signal::Passed) => match self.role() {
                Some(Role::Short) => return self.on(stopped(Status::Partial), moment),
                Some(Role::InQueue) => (Phase::InPlace, self.stall(Status::Blocked, persists)),
                _ if follows => (Phase::InPlace, Action::Stand(None)),
                _ => (Phase::Arrived, Action::End(Ok(()))),
            },
            (_, Signal::Unsettled) if self.place.is_some() => (Phase::Approaching, Action::Walk),
            (_, Signal::Unsettled | Signal::WaitOver) => {
                self.place = None;
                (Phase::Travelling, Action::Walk)
            }
            (_, Signal::Stopped { status, needs_edit }) => {
                self.place.take_if(|place| place.role != Role::Short || status != Status::Partial);
                (self.claim, self.places_lost) = (None, 0);
                if !persists
                    || matches!(status, Status::Invalid | Status::Cancelled | Status::QuarryGone)
                {
                    (Phase::Failed(status), Action::End(Err(status)))
                } else {
                    let action = self.stall(status, true);
                    let revision = needs_edit.then_some(moment.revision);
                    self.wait =
                        Some(moment.stall(self.stalls, status == Status::Blocked, revision));
                    (Phase::Stalled, action)
                }
            }
        };
        if matches!(phase, Phase::InPlace | Phase::Engaged | Phase::Arrived) {
            self.places_lost = 0;
        }
        self.phase = phase;
        action
    }

    fn stall(&mut self, status: Status, is_told: bool) -> Action {
        self.stalls = self.stalls.saturating_add(1);
        Action::Stand((is_told && self.stalls == 1).then_some(status))
    }
}
