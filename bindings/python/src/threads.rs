//! Thread pools that outlive a call but not a fork, and Ctrl-C during a long one.

use std::mem;
use std::sync::Arc;
use std::time::{Duration, Instant};

use gridswarm::{Error, Solver};
use parking_lot::Mutex;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::error::Result;

/// Taking the GIL can mean waiting for another thread's turn to end, so it is done seldom.
const BETWEEN_SIGNAL_CHECKS: Duration = Duration::from_millis(100);
const MOST_IDLE_TEAMS: usize = 4;

/// Those that no call is using, the latest last. Rayon's global pool is never started, as a forked
/// child would wait for its threads for ever.
static IDLE_TEAMS: Mutex<Vec<Team>> = Mutex::new(Vec::new());

/// A pool and a solver on it, whose workers keep their memory.
pub struct Team {
    pub pool: Arc<ThreadPool>,
    pub solver: Solver,
    /// As it was asked for: 0 means one a core.
    threads: usize,
    process: u32,
}

/// Runs `work` without the GIL, on a team of `threads`.
pub fn with_team<T: Send>(
    py: Python,
    threads: usize,
    work: impl FnOnce(&mut Team) -> Result<T> + Send,
) -> Result<T> {
    let mut team = idle_team(threads).map_or_else(|| Team::new(threads), Ok)?;
    let outcome = py.detach(|| work(&mut team));
    let mut idle = IDLE_TEAMS.lock();
    if idle.len() == MOST_IDLE_TEAMS {
        idle.remove(0);
    }
    idle.push(team);
    outcome
}

fn idle_team(threads: usize) -> Option<Team> {
    let mut idle = IDLE_TEAMS.lock();
    if idle.first().is_some_and(|team| team.process != std::process::id()) {
        // These are the parent's. Dropping them would signal threads that do not exist here.
        mem::forget(mem::take(&mut *idle));
    }
    idle.iter().rposition(|team| team.threads == threads).map(|place| idle.remove(place))
}

impl Team {
    fn new(threads: usize) -> Result<Self> {
        let builder = ThreadPoolBuilder::new().thread_name(|index| format!("gridswarm-{index}"));
        let pool = builder.num_threads(threads).build();
        let pool = Arc::new(pool.map_err(|error| Error::Threads(error.to_string()))?);
        let solver = Solver::with_pool(pool.clone());
        Ok(Self { pool, solver, threads, process: std::process::id() })
    }
}

/// Lets Python's signal handlers run now and then, in a call that has released the GIL.
pub struct Signals {
    checked: Instant,
}

impl Signals {
    pub fn new() -> Self {
        Self { checked: Instant::now() }
    }

    /// Fails with what a handler raised, such as `KeyboardInterrupt`.
    pub fn check(&mut self) -> Result<()> {
        if self.checked.elapsed() >= BETWEEN_SIGNAL_CHECKS {
            Python::attach(|py| py.check_signals())?;
            self.checked = Instant::now();
        }
        Ok(())
    }
}
