//! Sharing jobs out among workers that keep their memory.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use crossbeam::utils::CachePadded;
use parking_lot::Mutex;
use rayon::ThreadPool;

use super::helpers::Helpers;

/// One state for each thread of a pool.
///
/// A state belongs to a job and not to a thread, so a callback that calls rayon, and has its
/// thread take up another job meanwhile, never meets a state that is in use.
#[derive(Debug)]
pub(crate) struct Workers<S> {
    /// `None` is the pool of the calling thread, or rayon's global one.
    pool: Option<Arc<ThreadPool>>,
    states: Vec<CachePadded<S>>,
    helpers: Helpers,
}

impl<S: Default + Send> Workers<S> {
    pub fn new(pool: Option<Arc<ThreadPool>>) -> Self {
        Self { pool, states: Vec::new(), helpers: Helpers::default() }
    }

    pub fn threads(&self) -> usize {
        self.pool
            .as_ref()
            .map_or_else(rayon::current_num_threads, |pool| pool.current_num_threads())
    }

    pub fn install<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        match &self.pool {
            Some(pool) => pool.install(work),
            None => work(),
        }
    }

    pub fn states(&self) -> impl Iterator<Item = &S> {
        self.states.iter().map(|state| &**state)
    }

    pub fn state(&self, index: usize) -> &S {
        &self.states[index]
    }

    pub fn states_mut(&mut self) -> impl Iterator<Item = &mut S> {
        self.states.iter_mut().map(|state| &mut **state)
    }

    /// Calls `job` once with each index below `count`, in no set order.
    pub fn run(&mut self, count: usize, job: impl Fn(usize, &mut S) + Sync) {
        let chunk = (count / (self.wanted(count) * 256)).clamp(1, 64);
        let next = CachePadded::new(AtomicUsize::new(0));
        self.enlist(count, |state| {
            while let first = next.fetch_add(chunk, Ordering::Relaxed)
                && first < count
            {
                (first..count.min(first + chunk)).for_each(|index| job(index, state));
            }
        });
    }

    /// The threads for `jobs` jobs. A lone job does not start rayon's global pool.
    fn wanted(&self, jobs: usize) -> usize {
        if jobs > 1 { self.threads().min(jobs) } else { 1 }
    }

    /// Has up to `most` workers each do `work`. The calling thread is one of them, and the others
    /// join only if the pool has a thread for them in time, so any one must be able to do it all.
    pub fn enlist(&mut self, most: usize, work: impl Fn(&mut S) + Sync) {
        let threads = self.wanted(most);
        if self.states.len() < threads {
            self.states.resize_with(threads, Default::default);
        }
        let (own, others) = self.states[..threads].split_first_mut().expect("at least one thread");
        if others.is_empty() {
            return work(own);
        }
        let others = Mutex::new(others.iter_mut());
        let help = || {
            let state = others.lock().next();
            work(state.expect("each helper has a state"));
        };
        self.helpers.share(self.pool.as_deref(), threads - 1, &help, || work(own));
    }
}
