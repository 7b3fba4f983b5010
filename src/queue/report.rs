//! What a queue hands back.

use serde::{Deserialize, Serialize};

use crate::route::Route;

/// Names one request of one queue. No other request of that queue ever has the same ticket, so
/// one whose slot is free again does nothing. Peers that submit alike get equal tickets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Ticket {
    pub(super) key: u64,
    /// The first tick that could work on it.
    pub(super) tick: u64,
    /// How many came before it with the same key and tick.
    pub(super) serial: u64,
}

impl Ticket {
    /// The key that its request was submitted with.
    pub fn key(self) -> u64 {
        self.key
    }

    /// Every ticket that has `key`.
    pub(super) fn all_with(key: u64) -> std::ops::RangeInclusive<Self> {
        Self { key, tick: 0, serial: 0 }..=Self { key, tick: u64::MAX, serial: u64::MAX }
    }
}

/// A ticket as a host in another language holds it.
pub fn words_of(Ticket { key, tick, serial }: Ticket) -> [u64; 3] {
    [key, tick, serial]
}

/// The inverse of [`words_of`].
pub fn ticket_of([key, tick, serial]: [u64; 3]) -> Ticket {
    Ticket { key, tick, serial }
}

/// How far a ticket's request has come.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Progress<'a> {
    /// No search for it is under way.
    Waiting,
    /// Its search is suspended until a later tick.
    Searching,
    /// Its result is ready to be taken.
    Finished(&'a Finished),
    /// It was taken, cancelled, released or replaced.
    Gone,
}

/// The result of a queued request.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Finished {
    pub(super) ticket: Ticket,
    pub(super) tag: u64,
    pub(super) tick: u64,
    pub(super) routes: Vec<Route>,
}

impl Finished {
    /// The request's ticket.
    pub fn ticket(&self) -> Ticket {
        self.ticket
    }

    /// The request's key.
    pub fn key(&self) -> u64 {
        self.ticket.key
    }

    /// The request's tag.
    pub fn tag(&self) -> u64 {
        self.tag
    }

    /// The tick that delivered it, counted from 0; for a cancelled request, the one to come.
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// How many ticks passed without delivering it: 0 if the first one did.
    pub fn waited(&self) -> u64 {
        self.tick.saturating_sub(self.ticket.tick)
    }

    /// One route for each start, in order.
    pub fn routes(&self) -> &[Route] {
        &self.routes
    }

    /// Takes the routes.
    pub fn into_routes(self) -> Vec<Route> {
        self.routes
    }
}

/// What one tick did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct TickReport {
    /// The work spent: that of the searches, of handing their routes over and of checking them.
    pub work: u64,
    /// The requests that it finished.
    pub delivered: usize,
    /// The requests that it left for later.
    pub pending: usize,
}

/// How a queue stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct QueueStats {
    /// The ticks so far.
    pub ticks: u64,
    /// The work spent in them.
    pub work: u64,
    /// The depth: requests without a result, suspended ones included.
    pub pending: usize,
    /// Results that are not yet taken.
    pub finished: usize,
    /// The ticks that the oldest pending request has waited.
    pub longest_wait: u64,
    /// Searches that are suspended.
    pub suspended: usize,
    /// What they hold, reckoned alike on every machine: their nodes, blocks and routes, and the pieces of
    /// a grid that edits have replaced since they began. What they share with a grid is free.
    pub suspended_bytes: u64,
}
