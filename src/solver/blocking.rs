//! The worker of the calling thread, for searches that use no pool.

use super::Worker;

thread_local! {
    /// Taken while in use, so a callback that searches in its turn just gets a new one.
    static SPARE: std::cell::Cell<Option<Box<Worker>>> = const { std::cell::Cell::new(None) };
}

/// Lends `work` this thread's worker, with no answers in it.
pub(crate) fn with_worker<T>(work: impl FnOnce(&mut Worker) -> T) -> T {
    let mut worker = SPARE.take().unwrap_or_default();
    worker.answers.clear();
    let result = work(&mut worker);
    SPARE.set(Some(worker));
    result
}
