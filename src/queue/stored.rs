//! A queue's stored form.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::inbox::Inbox;
use super::shared::Shared;
use super::submission::Pending;
use super::{Finished, QueueOptions, RequestQueue, Ticket};
use crate::cost::Cost;
use crate::error::{Error, SnapshotError};
use crate::limits::MAX_SIDE;
use crate::route::{Leg, Outcome, Route};
use crate::snapshot::{self, Kind, MAX_COUNT, ensure};
use crate::sorting::{inserted, sort_by_number};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored<'a> {
    options: QueueOptions,
    ticks: u64,
    work: u64,
    short_lead: i64,
    issued: Cow<'a, BTreeMap<u64, u64>>,
    pending: Vec<(Ticket, Pending)>,
    /// In the order of their delivery.
    finished: Vec<Shared<Finished>>,
}

/// Saving, for a player who rejoins.
impl RequestQueue {
    /// The queue as bytes that any machine, and any later release, can
    /// [`restore`](Self::restore).
    ///
    /// Suspended searches are not stored, so this [restarts](Self::restart_searches) them. **In a
    /// lockstep game every other peer must restart its own between the same two ticks.**
    pub fn save(&mut self) -> Vec<u8> {
        self.restart_searches();
        self.autosave()
    }

    /// The same bytes as [`save`](Self::save) gives, but this queue goes on undisturbed, so one
    /// peer may call it alone. The restored queue restarts its searches and delivers on other
    /// ticks: it continues a game, and cannot join one.
    pub fn autosave(&self) -> Vec<u8> {
        snapshot::seal(Kind::Queue, &self.stored(&self.inbox.lock()))
    }

    /// Drops every suspended search. Their requests keep their places and begin again.
    pub fn restart_searches(&mut self) {
        while let Some(&rank) = self.backlog.searches.keys().next() {
            self.backlog.drop_search(rank);
        }
    }

    /// The queue that was saved, with the same tickets and the same future.
    pub fn restore(bytes: &[u8]) -> Result<Self, Error> {
        Ok(snapshot::open(Kind::Queue, bytes)?.decode::<Stored>()?.restore()?)
    }

    /// A hash of all that [`save`](Self::save) stores and of how far each suspended search has
    /// come, for peers to compare. It is cheap enough for every tick: each request and result is
    /// read only the first time.
    pub fn digest(&self) -> u64 {
        let inbox = self.inbox.lock();
        let stays = inbox.survivors();
        // Tickets are distinct, so sums will do, and they need no order.
        let pending = self.all_pending(&inbox).map(|(ticket, pending)| pending.digest(ticket));
        let searches = (self.backlog.searches.iter().filter(|(rank, _)| stays(rank.ticket)))
            .map(|(rank, search)| snapshot::digest(&(rank.ticket, search.summary())));
        let requests = pending.chain(searches).fold(0, u64::wrapping_add);
        let results = (self.results().into_iter())
            .fold(0, |so_far, result| snapshot::digest_of_words([so_far, result.digest()]));
        let counts = (inbox.tick, self.work, self.short_lead, &inbox.issued);
        snapshot::digest(&(self.backlog.options, counts, requests, results))
    }

    /// Those not yet taken, in the order of their delivery.
    fn results(&self) -> Vec<&Shared<Finished>> {
        let mut finished: Vec<_> = self.finished.values().collect();
        sort_by_number(&mut finished, |&&(number, _)| number);
        finished.into_iter().map(|(_, result)| result).collect()
    }

    /// The state as it will be once the incoming requests are admitted, which may be at any time.
    fn stored<'a>(&self, inbox: &'a Inbox) -> Stored<'a> {
        let pending = self.all_pending(inbox).map(|(ticket, pending)| (ticket, pending.clone()));
        Stored {
            options: self.backlog.options,
            ticks: inbox.tick,
            work: self.work,
            short_lead: self.short_lead,
            issued: Cow::Borrowed(&inbox.issued),
            pending: inserted::<_, BTreeMap<_, _>>(pending).into_iter().collect(),
            finished: self.results().into_iter().cloned().collect(),
        }
    }
}

impl Pending {
    fn digest(&self, Ticket { key, tick, serial }: Ticket) -> u64 {
        let Self { ref request, priority, tag, grid, tier, searched_again, outgrew_memory } = *self;
        let numbers = u64::from(priority.0.cast_unsigned()) << 32 | u64::from(grid);
        let flags = (tier as u64) << 2 | u64::from(searched_again) << 1 | u64::from(outgrew_memory);
        snapshot::digest_of_words([key, tick, serial, request.digest(), tag, numbers, flags])
    }
}

/// Whether a search could have given `route`.
fn is_sound(route: &Route) -> bool {
    let Outcome { cost, revision, stats, hops, .. } = route.outcome;
    let counts = [revision.0, stats.expanded, stats.generated, stats.scanned, stats.nanos];
    let (waypoints, hop_cells) =
        (route.waypoints(), route.waypoints.len() - route.waypoints().len());
    let is_leg = |Leg { from, to, is_link }| {
        let (across, down) = (from.x.abs_diff(to.x), from.y.abs_diff(to.y));
        across.max(down) < MAX_SIDE && (is_link || across == down || across.min(down) == 0)
    };
    counts.iter().all(|&count| count <= MAX_COUNT)
        && cost.is_none_or(|cost| cost <= Cost::CEILING)
        && cost.is_some() != waypoints.is_empty()
        && hop_cells == hops as usize
        && route.legs().filter(|leg| leg.is_link).count() == hop_cells
        && route.legs().all(is_leg)
}

impl Stored<'_> {
    fn restore(self) -> Result<RequestQueue, SnapshotError> {
        let Self { options, ticks, work, short_lead, issued, pending, finished } = self;
        let most = issued.values().fold(ticks.max(work), |most, &count| most.max(count));
        ensure(most <= MAX_COUNT, "a count is too large")?;
        let (slots, taken) = (options.slots, pending.len() + finished.len());
        ensure(taken <= slots as usize, "there are more requests than slots")?;
        let inbox =
            Inbox { slots, taken, tick: ticks, issued: issued.into_owned(), incoming: Vec::new() };
        let mut queue = RequestQueue { work, short_lead, ..RequestQueue::with_options(options) };
        ensure(pending.is_sorted_by(|one, next| one.0 < next.0), "two requests have one ticket")?;
        for (ticket, pending) in pending {
            ensure(inbox.has_issued(ticket), "a ticket was never issued")?;
            queue.backlog.insert(ticket, pending);
        }
        for result in finished {
            let ticket = result.ticket;
            ensure(inbox.has_issued(ticket), "a ticket was never issued")?;
            let known = queue.backlog.requests.contains_key(&ticket)
                || queue.finished.contains_key(&ticket);
            ensure(!known, "two requests have one ticket")?;
            ensure(result.tick <= ticks, "a result is yet to be delivered")?;
            ensure(result.routes.iter().all(is_sound), "a route makes no sense")?;
            queue.deliver(result.into_inner());
        }
        *queue.inbox.lock() = inbox;
        Ok(queue)
    }
}
