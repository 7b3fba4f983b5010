//! How a request ended.

use std::fmt;

use serde::{Deserialize, Serialize};

/// How a request ended. Only [`Found`](Self::Found), [`Partial`](Self::Partial) and
/// [`Stale`](Self::Stale) come with a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Status {
    /// The path meets the goal.
    Found,
    /// The goal cannot be met, and the path ends as near to it as can be. Or a limit stopped the
    /// search, and the path is the [best so far](crate::Request::best_so_far).
    Partial,
    /// The request makes no sense; [`Route::invalid`](crate::Route::invalid) says why.
    Invalid,
    /// The start, or a plain cell goal, is outside the grid or the request's area.
    OutOfBounds,
    /// The unit cannot stand at its start, and may not or cannot escape.
    StartBlocked,
    /// A limit stopped the search; [`Route::limit`](crate::Route::limit) says which.
    OverLimit,
    /// No path exists.
    Unreachable,
    /// The request was withdrawn from a queue.
    Cancelled,
    /// Edits broke a queued request's path twice; the path is the part that is still walkable.
    Stale,
    /// Other agents' bodies kept an agent from its goal. No request ends so.
    Blocked,
    /// The agent that an order chased, or fled from, was removed. No request ends so.
    QuarryGone,
}

impl Status {
    /// Every status, in order.
    pub const ALL: &[Self] = &[
        Self::Found,
        Self::Partial,
        Self::Invalid,
        Self::OutOfBounds,
        Self::StartBlocked,
        Self::OverLimit,
        Self::Unreachable,
        Self::Cancelled,
        Self::Stale,
        Self::Blocked,
        Self::QuarryGone,
    ];

    /// Its name in `snake_case`.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Found => "found",
            Self::Partial => "partial",
            Self::Invalid => "invalid",
            Self::OutOfBounds => "out_of_bounds",
            Self::StartBlocked => "start_blocked",
            Self::OverLimit => "over_limit",
            Self::Unreachable => "unreachable",
            Self::Cancelled => "cancelled",
            Self::Stale => "stale",
            Self::Blocked => "blocked",
            Self::QuarryGone => "quarry_gone",
        }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

/// The limit that stopped a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Limit {
    /// [`Request::max_cost`](crate::Request::max_cost).
    Cost,
    /// [`Request::max_work`](crate::Request::max_work).
    Work,
    /// [`Request::max_nodes`](crate::Request::max_nodes).
    Nodes,
    /// A path costing 2³⁸ or more, which is too much to hold.
    Overflow,
}
