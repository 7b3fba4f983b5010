//! The pending requests in order, and the searches that are suspended.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::slice::{Spares, Suspended};
use super::submission::{Lane, Pending};
use super::{QueueOptions, Ticket};

/// A request's place in line, the least first. All requests age alike, so it never changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rank {
    urgency: Reverse<i128>,
    tick: u64,
    pub ticket: Ticket,
}

#[derive(Debug)]
pub(super) struct Backlog {
    pub options: QueueOptions,
    pub requests: BTreeMap<Ticket, Pending>,
    lanes: [BTreeSet<Rank>; 2],
    pub searches: BTreeMap<Rank, Suspended>,
    pub spares: Spares,
}

impl Backlog {
    pub fn new(options: QueueOptions) -> Self {
        let (requests, lanes, searches) = Default::default();
        Self { options, requests, lanes, searches, spares: Spares::new(&options) }
    }

    pub fn rank(&self, ticket: Ticket, pending: &Pending) -> Rank {
        let priority = i128::from(pending.priority.0);
        let urgency = match self.options.ageing {
            0 => priority,
            ticks => priority * i128::from(ticks) - i128::from(ticket.tick),
        };
        Rank { urgency: Reverse(urgency), tick: ticket.tick, ticket }
    }

    pub fn lane(&self, lane: Lane) -> &BTreeSet<Rank> {
        &self.lanes[lane as usize]
    }

    pub fn pending(&self, rank: Rank) -> &Pending {
        &self.requests[&rank.ticket]
    }

    /// Whether `other` must wait for `one` on tick `now`. Age can only let a request join in:
    /// if it could shut others out, an old long search would block short ones of its priority.
    pub fn outranks(&self, one: Rank, other: Rank, now: u64) -> bool {
        let aged = |rank: Rank| match self.options.ageing {
            0 => rank.urgency.0,
            ticks => (rank.urgency.0 + i128::from(now)).div_euclid(ticks.into()),
        };
        aged(one) > aged(other) && self.pending(one).priority > self.pending(other).priority
    }

    pub fn insert(&mut self, ticket: Ticket, pending: Pending) {
        let rank = self.rank(ticket, &pending);
        self.lanes[pending.lane as usize].insert(rank);
        self.requests.insert(ticket, pending);
    }

    pub fn remove(&mut self, ticket: Ticket) -> Option<Pending> {
        let pending = self.requests.remove(&ticket)?;
        let rank = self.rank(ticket, &pending);
        self.lanes[pending.lane as usize].remove(&rank);
        self.drop_search(rank);
        Some(pending)
    }

    /// Changes a request, which loses its search but not its rank.
    pub fn amend(&mut self, ticket: Ticket, change: impl FnOnce(&mut Pending)) {
        if let Some(mut pending) = self.remove(ticket) {
            change(&mut pending);
            self.insert(ticket, pending);
        }
    }

    pub fn drop_search(&mut self, rank: Rank) {
        if let Some(search) = self.searches.remove(&rank) {
            self.spares.keep(search);
        }
    }

    pub fn suspended_bytes(&self) -> u64 {
        let mut views = BTreeSet::new();
        self.searches.values().map(|search| search.bytes(&mut views)).sum()
    }

    /// Drops the last searches until the limits hold. The first of each lane is kept whatever it
    /// holds, so that both lanes always move.
    pub fn shed(&mut self) {
        let first_in =
            |lane| self.searches.keys().copied().find(|rank| self.lane(lane).contains(rank));
        let kept = [first_in(Lane::Short), first_in(Lane::Long)];
        let others = self.searches.keys().copied().filter(|&rank| !kept.contains(&Some(rank)));
        let (mut views, mut bytes, mut dropped) = (BTreeSet::new(), 0, Vec::new());
        for (place, rank) in kept.into_iter().flatten().chain(others).enumerate() {
            bytes += self.searches[&rank].bytes(&mut views);
            let fits =
                place < self.options.suspend_slots() && bytes <= self.options.max_suspended_bytes;
            if !fits && !kept.contains(&Some(rank)) {
                dropped.push(rank);
            }
        }
        dropped.into_iter().for_each(|rank| self.drop_search(rank));
    }
}
