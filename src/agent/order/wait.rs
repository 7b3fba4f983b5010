//! How long an order that persists waits before it asks again.
//!
//! Only the grid's revision says that something has changed, because its log of edits is not
//! saved. Waits grow with failures and with the work of the last search, so a map that changes on
//! every tick brings no storm of requests.

use serde::{Deserialize, Serialize};

use crate::agent::route::back_off;
use crate::grid::Revision;

/// Searching again takes at most this much work a step, for each order.
const WORK_A_STEP: u64 = 200;
/// The fewest and the most steps before a walker replans in case there is a better way.
const REPLAN_STEPS: (u64, u64) = (32, 1024);
/// The steps from one squad's turn to the next one's, which spreads their searches out.
const STAGGER: u64 = 13;
/// The steps that other bodies get to move out of the way.
const BLOCKED_STEPS: u64 = 60;

/// A wait for a step, and then for an edit.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(in crate::agent) struct Wait {
    pub until: u64,
    /// The revision that is known to be of no use, unless time alone may help.
    pub revision: Option<Revision>,
}

impl Wait {
    pub fn is_over(&self, moment: &Moment) -> bool {
        moment.now >= self.until && self.revision.is_none_or(|known| known < moment.revision)
    }
}

/// How things stand for one agent.
#[derive(Clone, Copy)]
pub(in crate::agent) struct Moment {
    pub now: u64,
    /// The last edit to its grid that could matter to it.
    pub revision: Revision,
    /// Of its last search.
    pub work: u64,
    pub squad: Option<u64>,
}

impl Moment {
    /// The wait after so many `stalls` in a row.
    pub(super) fn stall(&self, stalls: u8, is_blocked: bool, revision: Option<Revision>) -> Wait {
        let steps = back_off(stalls).max((self.work / WORK_A_STEP).min(REPLAN_STEPS.1));
        Wait { until: self.turn_after(steps.max(BLOCKED_STEPS * u64::from(is_blocked))), revision }
    }

    /// The wait after getting a path that was the best at its revision.
    pub fn replanning(&self) -> Wait {
        let steps = (self.work / WORK_A_STEP).clamp(REPLAN_STEPS.0, REPLAN_STEPS.1);
        Wait { until: self.turn_after(steps), revision: Some(self.revision) }
    }

    /// When a wait of about `steps` ends. A squad's end on a beat of its own, so members that have
    /// fallen out of step come to share one search again.
    fn turn_after(&self, steps: u64) -> u64 {
        let Some(squad) = self.squad else { return self.now + steps };
        let beat = steps.next_power_of_two();
        let offset = squad.wrapping_mul(STAGGER) % beat;
        (self.now + offset + beat.div_ceil(2)).next_multiple_of(beat) - offset
    }
}
