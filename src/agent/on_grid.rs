//! A trip along a path on a grid.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::chase::Chase;
use super::motion::{Course, Heading};
use super::persistence::Wait;
use super::squad::Squad;
use super::trail::Trail;
use crate::geometry::{Cell, Point};
use crate::layout::Layout;
use crate::queue::{Priority, StoredRequest, Ticket};
use crate::status::Status;

/// The longest wait before asking again is 2 to this power, in steps.
const LONGEST_WAIT_LOG: u8 = 6;

/// The steps to wait after `failures` in a row: 0, 1, 2, 4 and so on.
pub(super) fn back_off(failures: u8) -> u64 {
    failures.checked_sub(1).map_or(0, |log| 1 << log.min(LONGEST_WAIT_LOG))
}

/// What an agent asks for, each time that it needs a path.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Order {
    /// Its start is a stand-in for wherever the agent then is.
    pub request: StoredRequest,
    pub priority: Priority,
    /// Where in the goal's cell to stop, if not at its centre.
    pub point: Option<Point>,
    #[serde(default)]
    pub squad: Option<Squad>,
    #[serde(default)]
    pub chase: Option<Chase>,
    #[serde(default)]
    pub persists: bool,
    #[serde(default)]
    pub claims: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Stage {
    /// It asks at the step with this number, or as soon after as there is room in the queue.
    Due(u64),
    Queued(Ticket),
    Walking(Trail),
    /// A persistent order has no way on for now.
    Stalled(Wait),
    /// A persistent order's agent was built over, and makes for this position.
    WalkingOut(Cell),
    /// A persistent chase is within range.
    InRange,
}

/// Cells that a body's requests avoid, because other bodies stand there.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Detour {
    /// Row by row.
    pub cells: Arc<[Cell]>,
    /// A way round a mere jam is only worth so much searching.
    pub max_work: Option<u64>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct OnGrid {
    pub order: Box<Order>,
    pub stage: Stage,
    /// The paths that have broken since it last passed a cell.
    pub setbacks: u8,
    /// The answers in a row that it has passed over because an edit may have opened the way.
    #[serde(default)]
    pub outdated_answers: u8,
    /// The path that it keeps walking while a new one is due or queued.
    #[serde(default)]
    pub interim: Option<Box<Trail>>,
    /// Which start of the queued request is its own.
    #[serde(default)]
    pub start_number: u32,
    /// Whether the queued request is for a goal that it no longer has.
    #[serde(default)]
    pub superseded: bool,
    #[serde(default)]
    pub detour: Option<Detour>,
    /// The times that a persistent order has stalled since it last had a whole path.
    #[serde(default)]
    pub stalls: u8,
    /// When a persistent order next asks whether there is a better way.
    #[serde(default)]
    pub review: Option<Wait>,
    /// The work of the last search, all members' shares together.
    #[serde(default)]
    pub last_work: u64,
}

impl OnGrid {
    pub fn new(order: Order, stage: Stage) -> Self {
        Self {
            order: Box::new(order),
            stage,
            setbacks: 0,
            outdated_answers: 0,
            interim: None,
            start_number: 0,
            superseded: false,
            detour: None,
            stalls: 0,
            review: None,
            last_work: 0,
        }
    }

    /// The path that it is on.
    pub fn trail(&self) -> Option<&Trail> {
        if let Stage::Walking(trail) = &self.stage { Some(trail) } else { self.interim.as_deref() }
    }

    pub fn trail_mut(&mut self) -> Option<&mut Trail> {
        match &mut self.stage {
            Stage::Walking(trail) => Some(trail),
            _ => self.interim.as_deref_mut(),
        }
    }

    pub fn ticket(&self) -> Option<Ticket> {
        if let Stage::Queued(ticket) = self.stage { Some(ticket) } else { None }
    }

    pub fn is_asking(&self) -> bool {
        matches!(self.stage, Stage::Due(_) | Stage::Queued(_))
    }

    /// Drops its path and its request for `stage`. Returns the ticket that it waited for.
    #[must_use]
    pub fn enter(&mut self, stage: Stage) -> Option<Ticket> {
        let ticket = self.ticket();
        (self.stage, self.interim, self.superseded) = (stage, None, false);
        ticket
    }

    /// Asks for a new path unless it is asking already, and keeps walking meanwhile.
    pub fn renew(&mut self, now: u64) {
        if !self.is_asking()
            && let Stage::Walking(trail) = std::mem::replace(&mut self.stage, Stage::Due(now))
        {
            self.interim = Some(Box::new(trail));
        }
    }

    /// The same after its goal has moved. A queued request is left to finish, or an agent that is
    /// retargeted on every step might never get an answer.
    pub fn renew_for_new_goal(&mut self, now: u64) {
        self.renew(now);
        self.superseded = self.ticket().is_some();
        self.interim.iter_mut().for_each(|trail| trail.provisional = true);
    }

    /// Drops a path that is of no more use, and asks again unless it is asking already: at once
    /// the first time, then after 1, 2, 4 steps and so on.
    pub fn set_back(&mut self, now: u64) {
        if self.interim.take().is_none() {
            self.stage = Stage::Due(self.next_try(now));
        }
    }

    /// The same for a body that has lost its path, but may yet find it again.
    pub fn renew_after_setback(&mut self, now: u64) {
        if !self.is_asking() {
            let due = self.next_try(now);
            self.renew(due);
        }
    }

    fn next_try(&mut self, now: u64) -> u64 {
        self.setbacks = self.setbacks.saturating_add(1);
        now + back_off(self.setbacks - 1)
    }
}

impl Course for (&mut OnGrid, &Layout) {
    fn heading(&mut self) -> Heading {
        let (trip, layout) = self;
        if let Stage::WalkingOut(cell) = trip.stage {
            return Heading::Via(layout.centre(cell));
        }
        let Some(trail) = trip.trail() else { return Heading::Wait };
        let last = layout.centre(trail.end());
        match trail.next_cell() {
            Some(exit) if trail.is_at_link() => Heading::Link([trail.passed(), exit]),
            Some(cell) if trail.rest().len() > 2 || cell != trail.end() => {
                Heading::Via(layout.centre(cell))
            }
            _ if trail.partial && trail.provisional => Heading::Pause(last),
            _ if trail.partial => Heading::End(last, Err(Status::Partial)),
            _ if trail.provisional => {
                let in_last_cell = |&point: &Point| layout.cell_at(point) == Ok(trail.end());
                Heading::Pause(trip.order.point.filter(in_last_cell).unwrap_or(last))
            }
            _ => Heading::End(trip.order.point.unwrap_or(last), Ok(())),
        }
    }

    fn pass(&mut self) -> Option<Cell> {
        if let Stage::WalkingOut(cell) = self.0.stage {
            self.0.stage = Stage::Due(0);
            return Some(cell);
        }
        self.0.setbacks = 0;
        self.0.trail_mut()?.advance()
    }

    fn pause(&mut self) {
        self.0.trail_mut().into_iter().for_each(|trail| trail.used_up = true);
    }
}
