//! A request on its way into a queue.

use serde::{Deserialize, Serialize};

use super::shared::Shared;
use super::stored_request::StoredRequest;
use crate::error::Error;
use crate::request::Request;

/// Higher runs first, and the default is 10. Only requests of one priority run side by side, so a
/// few distinct values make the best use of the threads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Priority(pub i32);

impl Default for Priority {
    fn default() -> Self {
        Self(10)
    }
}

/// A [`Request`] and how a queue is to treat it. A bare request converts to one with the default
/// priority, and 0 as its key, tag and grid.
#[derive(Clone, Debug)]
#[must_use]
pub struct Submission<'a> {
    request: Request<'a>,
    priority: Priority,
    key: u64,
    tag: u64,
    grid: u32,
    replace: bool,
}

impl<'a> Submission<'a> {
    /// The request may have no closures: its callbacks come from a [`Context`](crate::Context).
    pub fn new(request: Request<'a>) -> Self {
        Self { request, priority: Priority::default(), key: 0, tag: 0, grid: 0, replace: false }
    }

    /// How urgent it is.
    pub fn priority(mut self, priority: Priority) -> Self {
        self.priority = priority;
        self
    }

    /// Orders requests of one priority and tick, the lowest first. A unit's id makes a good key.
    pub fn key(mut self, key: u64) -> Self {
        self.key = key;
        self
    }

    /// Any number: the context's callbacks are given it, and it comes back with the result.
    pub fn tag(mut self, tag: u64) -> Self {
        self.tag = tag;
        self
    }

    /// Which of the [`Grids`](crate::Grids) it is searched on.
    pub fn grid(mut self, number: u32) -> Self {
        self.grid = number;
        self
    }

    /// Whether it first [releases](crate::RequestQueue::release) every pending request that has
    /// its key.
    pub fn replace(mut self, replace: bool) -> Self {
        self.replace = replace;
        self
    }

    pub(super) fn accept(self) -> Result<Incoming, Error> {
        let Self { request, priority, key, tag, grid, replace } = self;
        let (request, tier) = (Shared::new(StoredRequest::new(&request)?), Tier::Short);
        let pending = Pending {
            request,
            priority,
            tag,
            grid,
            tier,
            searched_again: false,
            outgrew_memory: false,
        };
        Ok(Incoming { key, replace, pending })
    }
}

impl<'a> From<Request<'a>> for Submission<'a> {
    fn from(request: Request<'a>) -> Self {
        Self::new(request)
    }
}

/// A submission that is plain data.
#[derive(Clone, Debug)]
pub(super) struct Incoming {
    pub key: u64,
    pub replace: bool,
    pub pending: Pending,
}

/// A request that has a slot and no result yet.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Pending {
    pub request: Shared<StoredRequest>,
    pub priority: Priority,
    pub tag: u64,
    pub grid: u32,
    pub tier: Tier,
    /// Whether a path that was found for it has broken.
    pub searched_again: bool,
    /// Whether a search for it was dropped because it held too much.
    pub outgrew_memory: bool,
}

/// Every request is taken to be short until it proves long.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Tier {
    Short,
    Long,
}
