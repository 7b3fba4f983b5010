//! How much work a call may do.

/// The [work](crate::Route::work) that one tick may spend, on all workers together, or one call
/// to [mend an index](crate::Grid::mend_index).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Budget(pub(crate) u64);

impl Budget {
    /// Runs every request to its end.
    pub const UNLIMITED: Self = Self(u64::MAX);

    /// The most that a tick spends beyond its budget, which is one step of one request that cannot
    /// be paused. For requests with one start it is 3,000.
    pub const OVERSHOOT: u64 = 20_000;

    /// This much work. With 0, a tick passes and nothing is searched.
    pub const fn work(work: u64) -> Self {
        Self(work)
    }
}
