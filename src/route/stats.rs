//! What a search did.

use serde::{Deserialize, Serialize};

use crate::request::Method;
use crate::search::Effort;

/// What a search did. The starts of a group share out that of their common search evenly.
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
    pub(crate) fn new(method: Option<Method>, effort: Effort) -> Self {
        let Effort { expanded, generated, scanned } = effort;
        Self { method, expanded, generated, scanned, nanos: 0 }
    }

    #[inline]
    pub(crate) fn work(&self) -> u64 {
        let Self { expanded, generated, scanned, .. } = *self;
        Effort { expanded, generated, scanned }.work()
    }
}
