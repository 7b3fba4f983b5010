//! Offering work to a pool's threads in a way that the caller can take back.
//!
//! A rayon scope waits for every job that it spawned, even one that no thread has begun, so a pool
//! that is busy with the host's jobs would hold the caller up. Here the pool gets jobs that own no
//! work: each looks whether some is on offer when it starts, and otherwise ends at once.
//!
//! The work borrows from the caller's stack while rayon's jobs must be `'static`, so its lifetime
//! is erased. That is sound because the reference is never used after [`Helpers::share`] ends:
//!
//! 1. A helper takes the reference only under the lock, and counts itself as running in the same
//!    critical section. It is done with the reference before it counts itself out, panic or not.
//! 2. `share` returns or unwinds only after dropping its [`Withdrawal`], which removes the
//!    reference under the lock and then waits until no helper is running.
//! 3. `share` takes `&mut self`, so there is one offer at a time.

use std::any::Any;
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;

use crossbeam::utils::Backoff;
use parking_lot::{Condvar, Mutex, MutexGuard};
use rayon::ThreadPool;

type Work<'a> = &'a (dyn Fn() + Sync + 'a);

/// The jobs that one caller has in a pool.
#[derive(Default)]
pub(super) struct Helpers(Arc<Shared>);

#[derive(Default)]
struct Shared {
    offer: Mutex<Offer>,
    all_left: Condvar,
}

#[derive(Default)]
struct Offer {
    work: Option<Work<'static>>,
    /// How many more helpers may take the work up.
    vacancies: usize,
    /// Jobs that the pool has not begun. They serve later offers too, so they do not pile up.
    queued: usize,
    running: usize,
    panic: Option<Box<dyn Any + Send>>,
}

impl Helpers {
    /// Runs `own` on this thread, while up to `count` of the pool's threads each run `work`. It
    /// waits only for those that have begun. `None` is rayon's current pool.
    pub fn share(
        &mut self,
        pool: Option<&ThreadPool>,
        count: usize,
        work: Work,
        own: impl FnOnce(),
    ) {
        let withdrawal = Withdrawal(&self.0);
        // SAFETY: only the lifetime changes, and the module's comment shows that it is kept to.
        #[allow(unsafe_code)]
        let work = unsafe { std::mem::transmute::<Work<'_>, Work<'static>>(work) };
        let lacking = {
            let mut offer = self.0.offer.lock();
            let lacking = count.saturating_sub(offer.queued);
            (offer.work, offer.vacancies, offer.panic) = (Some(work), count, None);
            offer.queued += lacking;
            lacking
        };
        for _ in 0..lacking {
            let shared = Arc::clone(&self.0);
            match pool {
                Some(pool) => pool.spawn(move || shared.help()),
                None => rayon::spawn(move || shared.help()),
            }
        }
        own();
        drop(withdrawal);
        let panic = self.0.offer.lock().panic.take();
        if let Some(panic) = panic {
            resume_unwind(panic);
        }
    }
}

impl Shared {
    fn help(&self) {
        let mut offer = self.offer.lock();
        offer.queued -= 1;
        let Some(work) = offer.work.filter(|_| offer.vacancies > 0) else { return };
        (offer.vacancies, offer.running) = (offer.vacancies - 1, offer.running + 1);
        let ended = MutexGuard::unlocked(&mut offer, || catch_unwind(AssertUnwindSafe(work)));
        offer.running -= 1;
        self.all_left.notify_one();
        if let Err(panic) = ended {
            offer.panic.get_or_insert(panic);
        }
    }
}

/// Ends an offer when dropped, and waits for the helpers that took it up.
struct Withdrawal<'a>(&'a Shared);

impl Drop for Withdrawal<'_> {
    fn drop(&mut self) {
        let (mut offer, backoff) = (self.0.offer.lock(), Backoff::new());
        offer.work = None;
        while offer.running > 0 {
            // A helper is usually about to end, and waking from sleep takes longer than that.
            if backoff.is_completed() {
                self.0.all_left.wait(&mut offer);
            } else {
                MutexGuard::unlocked(&mut offer, || backoff.snooze());
            }
        }
    }
}

impl fmt::Debug for Helpers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Helpers").finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;
    use std::sync::atomic::{AtomicBool, Ordering};

    use super::*;

    fn pool() -> ThreadPool {
        rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap()
    }

    #[test]
    fn jobs_do_not_pile_up_in_a_busy_pool() {
        let (pool, gate, mut helpers) = (pool(), Arc::new(Barrier::new(2)), Helpers::default());
        let held = Arc::clone(&gate);
        pool.spawn(move || (0..2).for_each(|_| _ = held.wait()));
        gate.wait();
        (0..100).for_each(|_| helpers.share(Some(&pool), 1, &|| unreachable!(), || {}));
        assert_eq!(helpers.0.offer.lock().queued, 1);
        gate.wait();
    }

    #[test]
    fn a_caller_that_panics_still_waits_for_its_helper() {
        let (pool, begun, ended) = (pool(), Barrier::new(2), AtomicBool::new(false));
        let mut helpers = Helpers::default();
        let shared = Arc::clone(&helpers.0);
        let work = || {
            begun.wait();
            while shared.offer.lock().work.is_some() {
                std::thread::yield_now();
            }
            ended.store(true, Ordering::SeqCst);
        };
        let own = || {
            begun.wait();
            resume_unwind(Box::new(()));
        };
        let share = AssertUnwindSafe(|| helpers.share(Some(&pool), 1, &work, own));
        assert!(catch_unwind(share).is_err() && ended.load(Ordering::SeqCst));
    }

    #[test]
    fn the_panic_of_a_helper_reaches_the_caller() {
        let (pool, begun) = (pool(), Barrier::new(2));
        let work = || {
            begun.wait();
            resume_unwind(Box::new(7_u8));
        };
        let share = || Helpers::default().share(Some(&pool), 1, &work, || _ = begun.wait());
        assert_eq!(catch_unwind(AssertUnwindSafe(share)).unwrap_err().downcast_ref(), Some(&7_u8));
    }
}
