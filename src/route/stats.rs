//! What a search did.

use serde::{Deserialize, Serialize};

use crate::request::Method;

/// What a search did. The starts of a group share theirs out evenly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Stats {
    /// The method that was used, or `None` if the answer needed no search.
    pub method: Option<Method>,
    /// Nodes taken from the open list and expanded.
    pub expanded: u64,
    /// Nodes put on the open list.
    pub generated: u64,
    /// Cells passed over by scans, and their equivalent in working out a goal's positions.
    pub scanned: u64,
    /// The time taken, if the solver is [timed](crate::Solver::set_timed), and 0 otherwise.
    pub nanos: u64,
}

impl Stats {
    /// The cells that take about as long to scan as a node takes to handle.
    pub(crate) const CELLS_PER_WORK: u64 = 128;

    #[inline]
    pub(crate) fn work(&self) -> u64 {
        self.expanded + self.generated + self.scanned / Self::CELLS_PER_WORK
    }
}
