//! Orders that wait for a way to open, and look out for a better one.
//!
//! Only the grid's revision says that something has changed, because its log of edits is not
//! saved. Waits grow with failures and with the work of the last search, so a map that changes on
//! every tick brings no storm of requests.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::on_grid::{OnGrid, Stage, back_off};
use super::step::StepInProgress;
use super::unit::Activity;
use super::{Agent, AgentEvent};
use crate::grid::{Grid, Revision};
use crate::ids::AgentId;
use crate::queue::RequestQueue;
use crate::status::Status;

/// Searching again takes at most this much work a step, for each order.
const WORK_A_STEP: u64 = 200;
/// The fewest and the most steps between two looks for a better way.
const REVIEW_STEPS: (u64, u64) = (32, 1024);
/// The looks that begin in one step go by about this much work, unless they are so many steps late.
const REVIEW_WORK: u64 = 8000;
const MOST_STEPS_LATE: u64 = 128;
/// The steps from one squad's turn to the next one's, which spreads their searches out.
const STAGGER: u64 = 13;
/// The steps that other bodies get to move out of the way.
const BLOCKED_STEPS: u64 = 60;

/// A wait for a step, and then for an edit.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Wait {
    pub until: u64,
    /// The revision that is known to be of no use, unless time alone may help.
    pub revision: Option<Revision>,
}

impl Wait {
    fn is_over(&self, now: u64, grid: &Grid) -> bool {
        now >= self.until && self.revision != Some(grid.revision())
    }
}

/// What is left in this step for looks for a better way, which yield to the requests of those who
/// have no way at all.
pub(super) struct ReviewQuota {
    work: u64,
    /// The squads that were let in, whose members share a search.
    squads: BTreeSet<u64>,
}

impl ReviewQuota {
    /// Nothing while `queue` is behind, and no limit without one.
    pub fn new(queue: Option<&RequestQueue>) -> Self {
        let work =
            queue.map_or(u64::MAX, |queue| if queue.has_pending() { 0 } else { REVIEW_WORK });
        Self { work, squads: BTreeSet::new() }
    }

    fn admits(&mut self, trip: &OnGrid, steps_late: u64) -> bool {
        let squad = trip.order.squad.map(|squad| squad.number);
        if squad.is_some_and(|squad| self.squads.contains(&squad)) {
            return true;
        }
        let is_admitted = self.work > 0 || steps_late >= MOST_STEPS_LATE;
        if is_admitted {
            self.work = self.work.saturating_sub(trip.last_work);
            self.squads.extend(squad);
        }
        is_admitted
    }
}

impl OnGrid {
    /// When a wait of about `steps` ends. A squad's end on a beat of its own, so members that have
    /// fallen out of step come to share one search again.
    fn turn_after(&self, now: u64, steps: u64) -> u64 {
        let Some(squad) = self.order.squad else { return now + steps };
        let beat = steps.next_power_of_two();
        let offset = squad.number.wrapping_mul(STAGGER) % beat;
        (now + offset + beat.div_ceil(2)).next_multiple_of(beat) - offset
    }

    /// Notes that a persistent order has a path that was the best at `revision`.
    pub fn plan_review(&mut self, now: u64, revision: Revision) {
        let (fewest, most) = REVIEW_STEPS;
        let until = self.turn_after(now, (self.last_work / WORK_A_STEP).clamp(fewest, most));
        self.review = self.order.persists.then_some(Wait { until, revision: Some(revision) });
    }

    /// Has a persistent order ask again, if its wait is over.
    pub fn persist(&mut self, now: u64, grid: &Grid, quota: &mut ReviewQuota) {
        let asks = match (&self.stage, self.review) {
            (Stage::Stalled(wait), _) => wait.is_over(now, grid),
            (Stage::Walking(_), Some(wait)) => {
                wait.is_over(now, grid) && quota.admits(self, now - wait.until)
            }
            _ => false,
        };
        if asks {
            // A jam has cleared by now, where those who stand still may not have.
            self.detour.take_if(|detour| detour.max_work.is_some());
            self.renew(now);
        } else if self.review.is_none() {
            self.plan_review(now, grid.revision());
        }
    }
}

impl StepInProgress<'_> {
    /// Has an order that is about to fail wait instead, if it persists and waiting could help.
    /// `known` is the revision at which the way was found shut, if that is not the present one.
    pub fn stall(
        &mut self,
        id: AgentId,
        agent: &mut Agent,
        status: Status,
        known: Option<Revision>,
    ) -> bool {
        let grid = self.surroundings.grid_of(agent);
        let (Activity::Grid(trip), Some(grid)) = (&mut agent.activity, grid) else { return false };
        if !trip.order.persists || matches!(status, Status::Invalid | Status::Cancelled) {
            return false;
        }
        let is_built_over = status == Status::StartBlocked && !agent.options.has_body();
        let way_out = is_built_over.then(|| grid.nearest_free(agent.options.mover, agent.cell));
        let stage = match way_out.flatten().filter(|&free| free != agent.cell) {
            Some(free) => Stage::WalkingOut(free),
            None => {
                if trip.stalls == 0 {
                    self.events.push(AgentEvent::Stalled(id, status));
                }
                trip.stalls = trip.stalls.saturating_add(1);
                let steps =
                    back_off(trip.stalls).max((trip.last_work / WORK_A_STEP).min(REVIEW_STEPS.1));
                let reviewed = trip.review.and_then(|review| review.revision);
                let revision = known.or(reviewed).unwrap_or(grid.revision());
                // Bodies move, and claims are given up, without any edit.
                let moves = agent.options.has_body() && status == Status::StartBlocked;
                let is_blocked = status == Status::Blocked;
                let steps = if is_blocked { steps.max(BLOCKED_STEPS) } else { steps };
                let revision =
                    Some(revision).filter(|_| !(is_blocked || moves || trip.order.claims));
                Stage::Stalled(Wait { until: trip.turn_after(self.now, steps), revision })
            }
        };
        self.abandoned.extend(trip.enter(stage));
        (trip.detour, agent.claim) = (None, None);
        agent.body.forget_progress();
        true
    }
}
