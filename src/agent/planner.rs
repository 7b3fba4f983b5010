//! What a step searches with, and the threads that it may use.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::Mutex;

use crate::crowd::Threads;
use crate::queue::RequestQueue;
use crate::solver::Solver;

/// Who searches for the agents' paths. `&mut Solver`, `&mut RequestQueue` and a pair of the two
/// convert to it. Bodies are moved on the solver's threads, or without one on the calling thread.
#[derive(Debug)]
#[non_exhaustive]
pub enum Planner<'a> {
    /// All at once, in one parallel batch, so that agents set off in the step that asks.
    Now(&'a mut Solver),
    /// A queue that the caller ticks, while the agents wait. Their requests have keys from 2⁶³ up.
    /// Paths on a graph are not queued: they are searched for at once, on the calling thread.
    Queued(&'a mut RequestQueue),
    /// The same, with a solver whose threads move the bodies and search the graph.
    QueuedWith(&'a mut RequestQueue, &'a mut Solver),
}

impl<'a> From<&'a mut Solver> for Planner<'a> {
    fn from(solver: &'a mut Solver) -> Self {
        Self::Now(solver)
    }
}

impl<'a> From<&'a mut RequestQueue> for Planner<'a> {
    fn from(queue: &'a mut RequestQueue) -> Self {
        Self::Queued(queue)
    }
}

impl<'a> From<(&'a mut RequestQueue, &'a mut Solver)> for Planner<'a> {
    fn from((queue, solver): (&'a mut RequestQueue, &'a mut Solver)) -> Self {
        Self::QueuedWith(queue, solver)
    }
}

impl<'a> Planner<'a> {
    pub(super) fn into_parts(self) -> (Option<&'a mut RequestQueue>, Option<&'a mut Solver>) {
        match self {
            Self::Now(solver) => (None, Some(solver)),
            Self::Queued(queue) => (Some(queue), None),
            Self::QueuedWith(queue, solver) => (Some(queue), Some(solver)),
        }
    }
}

impl Threads for Option<&mut Solver> {
    fn for_each<T: Send>(&mut self, items: impl Iterator<Item = T>, job: impl Fn(T) + Sync) {
        let Some(solver) = self else { return items.for_each(job) };
        let items: VecDeque<T> = items.collect();
        let (count, items, at_back) = (items.len(), Mutex::new(items), AtomicBool::new(false));
        solver.workers.enlist(count, |_| {
            // Working in from the two ends keeps most bodies in one core's cache through all phases.
            let at_back = at_back.fetch_not(Ordering::Relaxed);
            let take = || if at_back { items.lock().pop_back() } else { items.lock().pop_front() };
            std::iter::from_fn(take).for_each(&job);
        });
    }
}
