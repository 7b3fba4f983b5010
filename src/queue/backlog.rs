//! The pending requests in order, and the searches that are suspended.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::round::SHORT_WORK;
use super::submission::{Pending, Tier};
use super::suspended::{PinnedView, Spares, Suspended};
use super::{Grids, QueueOptions, Ticket};

/// A request's turn in line, the least first. All requests age alike, so it never changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rank {
    urgency: Reverse<i128>,
    tick: u64,
    pub ticket: Ticket,
    /// It has no say in the order, and saves a round a lookup of each request that it lists.
    pub is_group: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Backlog {
    pub options: QueueOptions,
    pub requests: BTreeMap<Ticket, Pending>,
    tiers: [BTreeSet<Rank>; 2],
    /// Clones of the queue share a search until one of them works on it.
    pub searches: BTreeMap<Rank, Arc<Suspended>>,
    pub spares: Arc<Spares>,
}

impl Backlog {
    pub fn new(options: QueueOptions) -> Self {
        let (requests, tiers, searches) = Default::default();
        Self { options, requests, tiers, searches, spares: Arc::new(Spares::new(&options)) }
    }

    pub fn rank(&self, ticket: Ticket, pending: &Pending) -> Rank {
        let priority = i128::from(pending.priority.0);
        let urgency = match self.options.ageing {
            0 => priority,
            ticks => priority * i128::from(ticks) - i128::from(ticket.tick),
        };
        let is_group = pending.request.route_count() > 1;
        Rank { urgency: Reverse(urgency), tick: ticket.tick, ticket, is_group }
    }

    pub fn tier(&self, tier: Tier) -> &BTreeSet<Rank> {
        &self.tiers[tier as usize]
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
        self.tiers[pending.tier as usize].insert(rank);
        let earlier = self.requests.insert(ticket, pending);
        debug_assert!(earlier.is_none(), "a ticket has one request");
    }

    pub fn remove(&mut self, ticket: Ticket) -> Option<Pending> {
        let pending = self.requests.remove(&ticket)?;
        let rank = self.rank(ticket, &pending);
        self.tiers[pending.tier as usize].remove(&rank);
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

    /// Panics unless the tiers and the searches agree with the requests, and the searches are few
    /// enough.
    pub fn validate(&self) {
        assert_eq!(self.tiers.iter().map(BTreeSet::len).sum::<usize>(), self.requests.len());
        assert!(self.searches.len() <= self.options.suspend_slots());
        for (rank, search) in &self.searches {
            let pending = self.pending(*rank);
            assert!(self.tier(pending.tier).contains(rank), "a search has a request in line");
            assert!(pending.tier == Tier::Long || search.work() < SHORT_WORK);
        }
    }

    /// Tells the suspended searches of the edits since the last tick.
    pub fn note_edits(&mut self, grids: &dyn Grids) {
        let pins = self.searches.values_mut().filter_map(|it| Arc::make_mut(it).attempt.pin_mut());
        pins.for_each(|pin| pin.note_edits(grids));
    }

    pub fn suspended_bytes(&self) -> u64 {
        bytes_of(self.searches.values().map(|search| &**search))
    }

    /// The searches that are kept whatever they hold, so that both tiers always move.
    fn protected(&self) -> [Option<Rank>; 2] {
        [Tier::Short, Tier::Long]
            .map(|tier| self.searches.keys().copied().find(|rank| self.tier(tier).contains(rank)))
    }

    /// Whether a search that was dropped for its size may begin again. That needs much room, or it
    /// would soon be dropped again.
    pub fn is_roomy(&self) -> bool {
        self.suspended_bytes() < self.options.max_suspended_bytes / 2
    }

    /// Drops searches until the limits hold: the last in order if there are too many, and the
    /// largest if they hold too much.
    pub fn shed(&mut self) {
        let protected = self.protected();
        let mut others: Vec<_> = self
            .searches
            .keys()
            .copied()
            .filter(|&rank| !protected.contains(&Some(rank)))
            .collect();
        while self.searches.len() > self.options.suspend_slots()
            && let Some(last) = others.pop()
        {
            self.drop_search(last);
        }
        // However large the protected searches are, small ones have room beside them.
        let limit = self.options.max_suspended_bytes;
        let held = bytes_of(protected.iter().flatten().map(|rank| &*self.searches[rank]));
        let limit = limit.max(held.saturating_add(limit / 4));
        while self.suspended_bytes() > limit
            && let Some(largest) =
                (0..others.len()).max_by_key(|&at| self.searches[&others[at]].bytes())
        {
            self.amend(others.remove(largest).ticket, |pending| pending.outgrew_memory = true);
        }
    }
}

fn bytes_of<'a>(searches: impl Iterator<Item = &'a Suspended> + Clone) -> u64 {
    let pins = searches.clone().filter_map(|search| search.attempt.pin());
    searches.map(Suspended::bytes).sum::<u64>() + PinnedView::unshared_bytes(pins)
}
