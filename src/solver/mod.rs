//! Answering requests: alone on the calling thread, or in batches on a pool.

mod blocking;
mod helpers;
mod split;
mod worker;
mod workers;

use std::ops::Range;
use std::sync::{Arc, OnceLock};
use std::time::Instant;

pub(crate) use self::blocking::with_worker;
pub(crate) use self::split::{GroupPart, GroupSplit};
pub(crate) use self::worker::Worker;
use self::workers::Workers;
use crate::error::Error;
use crate::flow_field::{FlowField, FlowRequest};
use crate::grid::Grid;
use crate::request::Request;
use crate::route::Routes;
use crate::search::grid::Scratch;

/// Answers batches of requests in parallel. Keep one: its workers reuse their memory, so a warm
/// batch allocates nothing per request.
///
/// An answer depends only on its request and the grid, never on the thread count, the order of
/// the batch or earlier batches.
///
/// ```
/// use gridswarm::{Grid, Request, Solver};
///
/// let grid = Grid::new(100, 100)?;
/// let requests: Vec<_> = (0..100).map(|y| Request::new((0, y), (99, y))).collect();
/// let mut solver = Solver::new();
/// assert!(solver.solve(&grid, &requests).iter().all(|route| route.cost() == Some(99.0)));
/// # Ok::<(), gridswarm::Error>(())
/// ```
#[derive(Debug)]
pub struct Solver {
    pub(crate) workers: Workers<Worker>,
    routes: Routes,
    /// For each request of a batch, the worker that answered it and where.
    whereabouts: Vec<(usize, Range<usize>)>,
    timed: bool,
}

impl Default for Solver {
    fn default() -> Self {
        Self::new()
    }
}

impl Solver {
    /// A solver on rayon's global pool, or on the pool that it is called from.
    pub fn new() -> Self {
        Self::on(None)
    }

    /// A solver that works on this many threads, the calling one included; 0 means one a core.
    pub fn with_threads(threads: usize) -> Result<Self, Error> {
        let builder =
            rayon::ThreadPoolBuilder::new().thread_name(|index| format!("gridswarm-{index}"));
        let pool = builder
            .num_threads(threads)
            .build()
            .map_err(|error| Error::Threads(error.to_string()))?;
        Ok(Self::with_pool(Arc::new(pool)))
    }

    /// A solver on the host's pool. The calling thread stands in for one of the pool's, and never
    /// waits for a thread that is busy with other jobs: it can finish a batch or a tick alone.
    pub fn with_pool(pool: Arc<rayon::ThreadPool>) -> Self {
        Self::on(Some(pool))
    }

    fn on(pool: Option<Arc<rayon::ThreadPool>>) -> Self {
        Self {
            workers: Workers::new(pool),
            routes: Routes::default(),
            whereabouts: Vec::new(),
            timed: false,
        }
    }

    /// How many threads a batch runs on.
    pub fn threads(&self) -> usize {
        self.workers.threads()
    }

    /// Runs `work` on the solver's pool, so that [`Grid::prepare`] uses the same threads.
    pub fn install<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        self.workers.install(work)
    }

    /// Whether to fill in [`Stats::nanos`](crate::Stats::nanos), which is off at first.
    pub fn set_timed(&mut self, timed: bool) {
        self.timed = timed;
    }

    /// The bytes that its workers keep for searching. What a huge search needed is given back after
    /// a few dozen small ones.
    pub fn memory(&self) -> usize {
        self.workers.states().map(Worker::memory).sum()
    }

    /// Answers every request. One that is invalid gets that status and does not affect the rest.
    pub fn solve(&mut self, grid: &Grid, requests: &[Request]) -> &Routes {
        self.solve_each(requests.len(), |index, worker| worker.answer(grid, &requests[index]))
    }

    /// Has workers `answer` each index below `count`, and puts the answers in order.
    pub(crate) fn solve_each(
        &mut self,
        count: usize,
        answer: impl Fn(usize, &mut Worker) + Sync,
    ) -> &Routes {
        for worker in self.workers.states_mut() {
            worker.answers.clear();
            worker.done.clear();
        }
        let timed = self.timed;
        self.workers.run(count, |index, worker| {
            let (first, began) = (worker.answers.list.len(), timed.then(Instant::now));
            answer(index, worker);
            let answers = &mut worker.answers.list[first..];
            if let Some(began) = began {
                let nanos = began.elapsed().as_nanos() as u64 / answers.len().max(1) as u64;
                answers.iter_mut().for_each(|answer| answer.outcome.stats.nanos = nanos);
            }
            worker.done.push((index, first..worker.answers.list.len()));
        });
        self.whereabouts.clear();
        self.whereabouts.resize(count, (0, 0..0));
        for (number, worker) in self.workers.states().enumerate() {
            worker
                .done
                .iter()
                .for_each(|(index, answers)| self.whereabouts[*index] = (number, answers.clone()));
        }
        self.routes.clear();
        for (number, answers) in &self.whereabouts {
            self.routes.push_request(self.workers.state(*number).answers.routes(answers.clone()));
        }
        &self.routes
    }

    /// Computes many flow fields in parallel, each as [`Grid::flow_field`] would. A lone field
    /// of two million positions or more has all the threads, unless it has links or a `max_cost`.
    pub fn flow_fields(
        &mut self,
        grid: &Grid,
        requests: &[FlowRequest],
    ) -> Vec<Result<FlowField, Error>> {
        if let [request] = requests
            && request.is_large(grid)
            && self.threads() > 1
        {
            let compute = |worker: &mut Worker| {
                FlowField::compute(grid, request, &mut worker.driver.arena.scratch, true)
            };
            return vec![self.install(|| with_worker(compute))];
        }
        self.map(requests, |request, search| FlowField::compute(grid, request, search, false))
    }

    /// What `job` makes of each item with a worker's search, in order.
    pub(crate) fn map<I: Sync, T: Send + Sync>(
        &mut self,
        items: &[I],
        job: impl Fn(&I, &mut Scratch) -> T + Sync,
    ) -> Vec<T> {
        let results: Vec<_> = items.iter().map(|_| OnceLock::new()).collect();
        self.workers.run(items.len(), |index, worker| {
            results[index].get_or_init(|| job(&items[index], &mut worker.driver.arena.scratch));
        });
        results.into_iter().filter_map(OnceLock::into_inner).collect()
    }
}
