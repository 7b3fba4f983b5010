//! A trip along a path on a grid.

use serde::{Deserialize, Serialize};

use super::motion::{Course, Heading};
use super::trail::Trail;
use crate::geometry::{Cell, Point};
use crate::layout::Layout;
use crate::queue::{Priority, StoredRequest, Ticket};
use crate::route::RouteRef;
use crate::status::Status;

/// The longest wait before asking again is 2 to this power, in steps.
const LONGEST_WAIT_LOG: u8 = 6;

/// On a grid that is edited after every search, an order without a path must still end.
const MOST_OUTDATED_ANSWERS: u8 = 2;

/// What an agent asks for, each time that it needs a path.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Order {
    /// Its start is a stand-in for wherever the agent then is.
    pub request: StoredRequest,
    pub priority: Priority,
    /// Where in the goal's cell to stop, if not at its centre.
    pub point: Option<Point>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Stage {
    /// It asks at the step with this number, or as soon after as there is room in the queue.
    Due(u64),
    Queued(Ticket),
    Walking(Trail),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct OnGrid {
    pub order: Box<Order>,
    pub stage: Stage,
    /// The paths that have broken since it last passed a cell.
    setbacks: u8,
    /// The answers in a row that it has passed over because an edit may have opened the way.
    #[serde(default)]
    outdated_answers: u8,
}

impl OnGrid {
    pub fn new(order: Order, stage: Stage) -> Self {
        Self { order: Box::new(order), stage, setbacks: 0, outdated_answers: 0 }
    }

    pub fn trail(&self) -> Option<&Trail> {
        if let Stage::Walking(trail) = &self.stage { Some(trail) } else { None }
    }

    /// Takes up the answer to its request, or says why the trip has failed. If that answer is
    /// `outdated` it asks again.
    pub fn receive(&mut self, route: RouteRef, outdated: bool, now: u64) -> Result<(), Status> {
        if outdated && self.outdated_answers < MOST_OUTDATED_ANSWERS {
            (self.stage, self.outdated_answers) = (Stage::Due(now), self.outdated_answers + 1);
            return Ok(());
        }
        self.outdated_answers = 0;
        match route.status() {
            Status::Stale => self.set_back(now),
            status => self.stage = Stage::Walking(Trail::new(route).ok_or(status)?),
        }
        Ok(())
    }

    /// Asks again: at once the first time, then after 1, 2, 4 steps and so on.
    pub fn set_back(&mut self, now: u64) {
        let wait = self.setbacks.checked_sub(1).map_or(0, |log| 1 << log.min(LONGEST_WAIT_LOG));
        self.setbacks = self.setbacks.saturating_add(1);
        self.stage = Stage::Due(now + wait);
    }
}

impl Course for (&mut OnGrid, &Layout) {
    fn heading(&mut self) -> Heading {
        let (trip, layout) = self;
        let Some(trail) = trip.trail() else { return Heading::Wait };
        match trail.next_step() {
            Some((_, cell)) if trail.rest().len() > 2 || cell != trail.end() => {
                Heading::Via(layout.centre(cell))
            }
            _ if trail.partial => Heading::End(layout.centre(trail.end()), Err(Status::Partial)),
            _ => Heading::End(trip.order.point.unwrap_or(layout.centre(trail.end())), Ok(())),
        }
    }

    fn pass(&mut self) -> Option<Cell> {
        let Stage::Walking(trail) = &mut self.0.stage else { return None };
        self.0.setbacks = 0;
        trail.advance().map(|(_, cell)| cell)
    }
}
