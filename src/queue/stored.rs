//! A queue's stored form.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::inbox::Inbox;
use super::submission::Pending;
use super::{Finished, QueueOptions, RequestQueue, Ticket};
use crate::error::{Error, SnapshotError};
use crate::snapshot::{self, Kind, MAX_COUNT, ensure};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored<'a> {
    options: QueueOptions,
    ticks: u64,
    work: u64,
    short_lead: i64,
    issued: Cow<'a, BTreeMap<u64, u64>>,
    pending: Vec<(Ticket, Cow<'a, Pending>)>,
    /// In the order of their delivery.
    finished: Vec<Cow<'a, Finished>>,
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
    /// come, for peers to compare.
    pub fn digest(&self) -> u64 {
        let (inbox, searches) = (self.inbox.lock(), self.backlog.searches.iter());
        let stored = self.stored(&inbox);
        let searches: Vec<_> = searches
            .filter(|(rank, _)| {
                stored.pending.binary_search_by_key(&rank.ticket, |at| at.0).is_ok()
            })
            .map(|(rank, search)| (rank.ticket, search.summary()))
            .collect();
        snapshot::digest(&(stored, searches))
    }

    /// The state as it will be once the incoming requests are admitted, which may happen at any time.
    fn stored<'a>(&'a self, inbox: &'a Inbox) -> Stored<'a> {
        let mut finished: Vec<_> = self.finished.values().collect();
        finished.sort_unstable_by_key(|(number, _)| number);
        let pending = self.all_pending(inbox).into_iter();
        Stored {
            options: self.backlog.options,
            ticks: inbox.tick,
            work: self.work,
            short_lead: self.short_lead,
            issued: Cow::Borrowed(&inbox.issued),
            pending: pending.map(|(ticket, pending)| (ticket, Cow::Borrowed(pending))).collect(),
            finished: finished.into_iter().map(|(_, result)| Cow::Borrowed(&**result)).collect(),
        }
    }
}

impl Stored<'_> {
    fn restore(self) -> Result<RequestQueue, SnapshotError> {
        let Self { options, ticks, work, short_lead, issued, pending, finished } = self;
        let stats = finished.iter().flat_map(|result| &result.routes).map(|route| route.stats());
        let mut counts = (stats.flat_map(|stats| [stats.expanded, stats.generated, stats.scanned]))
            .chain([ticks, work])
            .chain(issued.values().copied());
        ensure(counts.all(|count| count <= MAX_COUNT), "a count is too large")?;
        drop(counts);
        let (slots, taken) = (options.slots, pending.len() + finished.len());
        ensure(taken <= slots as usize, "there are more requests than slots")?;
        let inbox =
            Inbox { slots, taken, tick: ticks, issued: issued.into_owned(), incoming: Vec::new() };
        let mut queue = RequestQueue { work, short_lead, ..RequestQueue::with_options(options) };
        ensure(pending.is_sorted_by(|one, next| one.0 < next.0), "two requests have one ticket")?;
        for (ticket, pending) in pending {
            ensure(inbox.has_issued(ticket), "a ticket was never issued")?;
            queue.backlog.insert(ticket, pending.into_owned());
        }
        for result in finished {
            let ticket = result.ticket;
            ensure(inbox.has_issued(ticket), "a ticket was never issued")?;
            let known = queue.backlog.requests.contains_key(&ticket)
                || queue.finished.contains_key(&ticket);
            ensure(!known, "two requests have one ticket")?;
            queue.deliver(result.into_owned());
        }
        *queue.inbox.lock() = inbox;
        Ok(queue)
    }
}
