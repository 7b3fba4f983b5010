//! Which requests are worked on next, and for how long.
//!
//! A tick is a series of rounds. A round's members and their allowances follow from the queue's
//! state alone, they run in parallel as far as its budget reaches, and their results are merged in
//! order. So the thread count has no say. Short and long requests have a tier each, and where
//! neither tier outranks the other they get equal work.

use super::Budget;
use super::backlog::{Backlog, Rank};
use super::round_budget::Quota;
use super::submission::Tier;
use crate::sorting::sort_by_number;

/// A request is long once this much work has not finished it.
pub(super) const SHORT_WORK: u64 = 2048;
/// A long search is not resumed for less, if there is that much to spend.
const LEAST_SLICE: u64 = 1024;
/// A round may suspend this many short requests even if there is no room to keep them all.
const LEAST_ROOM: usize = 16;
/// A round lists about as many short requests as its limit would pay for at this much work each.
/// Listing one that gets no slice is wasted, and so is waking the workers for a short list.
const SLIGHT_WORK: u64 = 128;

/// A round looks at no more requests than this.
const MOST_LISTED: usize = 1024;

/// The most work in one step of a search from one start.
const EXPANSION: u64 = 3000;

/// The requests that one round may work on, in order.
type Members = Vec<(Rank, Quota)>;

/// One tick's account.
pub(super) struct Account {
    pub now: u64,
    pub budget: u64,
    pub left: u64,
    /// How much more work the short tier has had than the long one, since both had requests.
    pub short_lead: i64,
}

pub(super) struct Round {
    pub members: Members,
    /// What they may spend together, unless there is no limit.
    pub limit: Option<u64>,
    /// How many of them may end suspended.
    pub suspend_slots: usize,
    /// Its tier, if the other is waiting for its turn.
    contested: Option<Tier>,
}

impl Account {
    pub fn new(now: u64, Budget(budget): Budget, short_lead: i64) -> Self {
        // A lead that was built up under a larger budget must not stall a tier for long.
        let most = i64::try_from(budget.max(1)).unwrap_or(i64::MAX);
        Self { now, budget, left: budget, short_lead: short_lead.clamp(-most, most) }
    }

    pub fn next_round(&self, backlog: &Backlog) -> Option<Round> {
        if self.left == 0 || backlog.requests.is_empty() {
            return None;
        }
        let [short, long] = [Tier::Short, Tier::Long].map(|tier| backlog.tier(tier));
        if self.budget == Budget::UNLIMITED.0 {
            let unlimited =
                |&rank| (rank, Quota { allowance: u64::MAX, worst: u64::MAX, can_undo: false });
            let members = short.union(long).map(unlimited).collect();
            return Some(Round {
                members,
                limit: None,
                suspend_slots: usize::MAX,
                contested: None,
            });
        }
        let heads = [short.first().copied(), long.first().copied()];
        let due =
            |&rank: &Rank| !heads.iter().flatten().any(|&at| backlog.outranks(at, rank, self.now));
        let (tier, contested) = match heads.map(|head| head.as_ref().is_some_and(due)) {
            // On a tie the long tier goes first. It often empties, and one round then does the rest.
            [true, true] => (if self.short_lead < 0 { Tier::Short } else { Tier::Long }, true),
            [true, false] => (Tier::Short, false),
            _ => (Tier::Long, false),
        };
        let limit = if contested { self.left.min(self.budget.div_ceil(2)) } else { self.left };
        let ranks = backlog.tier(tier).iter().copied().take_while(due);
        let room = backlog.options.suspend_slots().saturating_sub(backlog.searches.len());
        let (members, suspend_slots) = match tier {
            Tier::Short => (short_round(backlog, ranks, limit), room.max(LEAST_ROOM)),
            Tier::Long => (long_round(backlog, ranks, limit), usize::MAX),
        };
        Some(Round {
            members,
            limit: Some(limit),
            suspend_slots,
            contested: contested.then_some(tier),
        })
    }

    pub fn charge(&mut self, round: &Round, work: u64) {
        self.left = self.left.saturating_sub(work);
        self.short_lead = match round.contested {
            Some(Tier::Short) => self.short_lead.saturating_add_unsigned(work),
            Some(Tier::Long) => self.short_lead.saturating_sub_unsigned(work),
            None => 0,
        };
    }
}

fn member(backlog: &Backlog, rank: Rank, allowance: u64) -> (Rank, Quota) {
    let overshoot = if rank.is_group { Budget::OVERSHOOT } else { EXPANSION };
    let can_undo =
        !rank.is_group && allowance <= SHORT_WORK && !backlog.searches.contains_key(&rank);
    (rank, Quota { allowance, worst: allowance.saturating_add(overshoot), can_undo })
}

/// The first requests in order, each allowed enough to prove long, or more if the limit is ample.
fn short_round(backlog: &Backlog, ranks: impl Iterator<Item = Rank>, limit: u64) -> Members {
    let listed = (limit / SLIGHT_WORK).clamp(16, MOST_LISTED as u64) as usize;
    let share = limit / backlog.tier(Tier::Short).len() as u64;
    let allowance = |rank| {
        let spent = backlog.searches.get(&rank).map_or(0, |search| search.work());
        share.saturating_sub(EXPANSION).max(SHORT_WORK - spent)
    };
    ranks.take(listed).map(|rank| member(backlog, rank, allowance(rank))).collect()
}

/// The long requests that have a slot take turns, with equal allowances.
fn long_round(backlog: &Backlog, ranks: impl Iterator<Item = Rank>, limit: u64) -> Members {
    let (roomy, first) = (backlog.is_roomy(), backlog.tier(Tier::Long).first());
    let may_run = |rank: &Rank| {
        let waits_for_room = backlog.pending(*rank).outgrew_memory && !roomy;
        !waits_for_room || Some(rank) == first || backlog.searches.contains_key(rank)
    };
    let slots = backlog.options.suspend_slots() - 1;
    let mut ranks: Vec<_> = ranks.take(MOST_LISTED).filter(may_run).take(slots).collect();
    sort_by_number(&mut ranks, |rank| backlog.searches.get(rank).map_or(0, |it| it.turn + 1));
    let share = limit / ranks.len() as u64;
    let allowance = match ranks.len() {
        1 => limit,
        _ => share.saturating_sub(EXPANSION).max(share / 2).max(LEAST_SLICE),
    };
    ranks.into_iter().map(|rank| member(backlog, rank, allowance)).collect()
}
