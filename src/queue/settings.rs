//! A queue's limits, and a tick's.

use serde::{Deserialize, Serialize};

/// How much a [`RequestQueue`](crate::RequestQueue) holds. Peers must agree on these.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[must_use]
pub struct QueueOptions {
    pub(super) slots: u32,
    pub(super) ageing: u32,
    max_suspended: u32,
    pub(super) max_suspended_bytes: u64,
}

impl Default for QueueOptions {
    fn default() -> Self {
        Self::new()
    }
}

impl QueueOptions {
    /// 65,536 slots, no ageing, and at most 64 suspended searches in 256 MiB.
    pub const fn new() -> Self {
        Self { slots: 1 << 16, ageing: 0, max_suspended: 64, max_suspended_bytes: 256 << 20 }
    }

    /// How many requests may be pending, or finished and not yet taken. An unused slot costs
    /// nothing.
    pub const fn slots(mut self, slots: u32) -> Self {
        self.slots = slots;
        self
    }

    /// A request's priority rises by 1 for every `ticks` that it is pending; 0 turns that off.
    pub const fn ageing(mut self, ticks: u32) -> Self {
        self.ageing = ticks;
        self
    }

    /// How many searches may be suspended, of which there is always room for two. Past this
    /// limit the search that is last in order is dropped, and begins again when there is room.
    pub const fn max_suspended(mut self, searches: u32) -> Self {
        self.max_suspended = searches;
        self
    }

    /// How much memory suspended searches may hold, as
    /// [`QueueStats::suspended_bytes`](crate::QueueStats::suspended_bytes) reckons it. Past this
    /// limit the largest is dropped. The two that always have room may exceed it, and leave a
    /// quarter of it to the others: [`Request::max_nodes`](crate::Request::max_nodes) bounds a
    /// single search.
    pub const fn max_suspended_bytes(mut self, bytes: u64) -> Self {
        self.max_suspended_bytes = bytes;
        self
    }

    /// The searches that may be suspended.
    pub(super) fn suspend_slots(&self) -> usize {
        self.max_suspended.max(2) as usize
    }
}
