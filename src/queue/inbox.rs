//! Slots and tickets, which every thread that submits shares.

use std::collections::{BTreeMap, HashMap};
use std::sync::Weak;

use parking_lot::Mutex;

use super::Ticket;
use super::submission::{Incoming, Submission};
use crate::error::Error;

#[derive(Clone, Debug, Default)]
pub(super) struct Inbox {
    pub slots: u32,
    pub taken: usize,
    /// The next tick to begin.
    pub tick: u64,
    /// How many tickets each key has had for that tick. Counting by key keeps tickets the same
    /// however threads interleave.
    pub issued: BTreeMap<u64, u64>,
    /// Requests from other threads, which the queue has yet to take in.
    pub incoming: Vec<(Ticket, Incoming)>,
}

impl Inbox {
    /// Takes a slot, counting on `freed` more to come free.
    pub fn issue(&mut self, key: u64, freed: usize) -> Result<Ticket, Error> {
        if self.taken - freed >= self.slots as usize {
            return Err(Error::QueueFull { slots: self.slots });
        }
        let issued = self.issued.entry(key).or_default();
        (self.taken, *issued) = (self.taken + 1, *issued + 1);
        Ok(Ticket { key, tick: self.tick, serial: *issued - 1 })
    }

    /// A test of whether no incoming request replaces the one with a ticket.
    pub fn survivors(&self) -> impl Fn(Ticket) -> bool + use<> {
        let replacing = self.incoming.iter().filter(|(_, new)| new.replace);
        let mut last = HashMap::new();
        last.extend(replacing.map(|&(ticket, _)| (ticket.key, ticket)));
        move |ticket| last.get(&ticket.key).is_none_or(|&last| last <= ticket)
    }

    /// Whether `ticket` has been given out.
    pub fn has_issued(&self, ticket: Ticket) -> bool {
        let issued = self.issued.get(&ticket.key).copied().unwrap_or(0);
        (ticket.tick, ticket.serial) < (self.tick, issued)
    }
}

/// Submits to a [`RequestQueue`](crate::RequestQueue) from any thread, even during a tick.
///
/// Tickets and results do not depend on how threads interleave, provided that no two threads use
/// one key, the queue does not fill up, and each submission falls between the same two ticks.
#[derive(Clone, Debug)]
pub struct Submitter(pub(super) Weak<Mutex<Inbox>>);

impl Submitter {
    /// Like [`RequestQueue::submit`](crate::RequestQueue::submit), except that a replacement needs
    /// a free slot: those it replaces keep theirs until the queue is next changed or ticked.
    pub fn submit<'a>(&self, submission: impl Into<Submission<'a>>) -> Result<Ticket, Error> {
        let new = submission.into().accept()?;
        let inbox = self.0.upgrade().ok_or(Error::QueueDropped)?;
        let mut inbox = inbox.lock();
        let ticket = inbox.issue(new.key, 0)?;
        inbox.incoming.push((ticket, new));
        Ok(ticket)
    }
}
