//! Playing requests and edits on a grid, with a tally of counts and times.

use std::ops::Range;
use std::time::{Duration, Instant};

use super::Tally;
use super::preparing::PrepareRule;
use crate::formats::{Patch, Query};
use crate::portions::Portions;
use crate::{Edit, Error, Grid, IndexOptions, Request, Routes, Solver};

/// The untimed searches that each thread gets when warming up.
const WARM_UP_REQUESTS: usize = 16;

/// One timed pass through batches of requests and the edits between them, as `gridswarm solve` and
/// each [`Run`](super::Run) make it.
#[derive(Debug)]
#[must_use]
pub struct Replay {
    /// A change made here, such as a new mover, counts as no edit.
    pub grid: Grid,
    /// With these it prepares before the first batch, and after patches again where that pays.
    automatic_index: Option<IndexOptions>,
    rule: PrepareRule,
    /// How a batch is cut up for someone who watches.
    pub portions: Portions,
    /// Whether a few requests are yet to be solved untimed, so that no method is charged for starting
    /// threads, growing arenas, labelling regions or loading code.
    pub(super) is_cold: bool,
    tally: Tally,
}

impl Replay {
    /// The requests after which a long batch is cut, to bound its memory.
    pub const BATCH: usize = 1 << 14;

    /// A pass that starts from `grid`, and `compares` costs with published lengths or not.
    pub fn new(grid: Grid, automatic_index: Option<IndexOptions>, compares: bool) -> Self {
        let with_labels = automatic_index.as_ref().is_some_and(|options| options.labels);
        let (rule, tally) =
            (PrepareRule::new(grid.bounds(), with_labels), Tally { compares, ..Tally::default() });
        Self { grid, automatic_index, rule, portions: Portions::WHOLE, is_cold: false, tally }
    }

    /// Counts and times an edit.
    pub fn edit(&mut self, edit: &Edit) -> Result<(), Error> {
        self.tally.edits += 1;
        timed(&mut self.tally.edit_time, || self.grid.apply(edit))
    }

    /// The same for a scenario's patch.
    pub fn patch(&mut self, patch: &Patch) -> Result<(), Error> {
        if self.automatic_index.is_some() {
            self.rule.before_patch(patch, &self.grid);
        }
        self.tally.edits += 1;
        timed(&mut self.tally.edit_time, || patch.apply(&mut self.grid))
    }

    /// Builds an index on the solver's threads.
    pub fn prepare(&mut self, solver: &Solver, options: &IndexOptions) -> Result<(), Error> {
        timed(&mut self.tally.prepare_time, || {
            let index = solver.install(|| self.grid.build_index(options))?;
            self.grid.install_index(index)
        })?;
        self.tally.preparations += 1;
        self.tally.index_bytes = self.tally.index_bytes.max(self.grid.index_memory());
        self.rule.prepared();
        Ok(())
    }

    /// Answers a batch. `row` gives the line and the query that the request at an index came from,
    /// if it is a scenario's. `listener` gets the grid, the indexes of some requests and their routes.
    pub fn solve<E: From<Error>>(
        &mut self,
        solver: &mut Solver,
        requests: &[Request],
        row: impl Fn(usize) -> Option<(u64, Query)>,
        mut listener: impl FnMut(&Grid, Range<usize>, &Routes) -> Result<(), E>,
    ) -> Result<(), E> {
        let count = requests.len();
        if count == 0 {
            return Ok(());
        }
        if let Some(options) =
            self.automatic_index.clone().filter(|_| self.rule.pays_before(count as u64))
        {
            self.prepare(solver, &options)?;
        } else if self.tally.preparations > 0 {
            let budget = self.rule.mending_before(count as u64);
            timed(&mut self.tally.solve_time, || solver.install(|| self.grid.mend_index(budget)));
        }
        if std::mem::take(&mut self.is_cold) {
            let stride = count.div_ceil(WARM_UP_REQUESTS * solver.threads());
            solver.solve(&self.grid, &requests.iter().step_by(stride).cloned().collect::<Vec<_>>());
        }

        let work_before = self.tally.work;
        self.portions.each(count, solver.threads(), |portion| {
            let began = Instant::now();
            let routes = solver.solve(&self.grid, &requests[portion.clone()]);
            self.tally.solve_time += began.elapsed();
            for (place, index) in portion.clone().enumerate() {
                let routes = routes.of_request(place);
                routes.for_each(|route| self.tally.count(&route, row(index), &self.grid));
            }
            listener(&self.grid, portion, routes)
        })?;
        self.rule.solved(count as u64, self.tally.work - work_before);
        Ok(())
    }

    /// Ends the pass.
    pub fn finish(self) -> Tally {
        Tally { grid_bytes: self.grid.memory(), ..self.tally }
    }
}

fn timed<T>(total: &mut Duration, task: impl FnOnce() -> T) -> T {
    let began = Instant::now();
    let result = task();
    *total += began.elapsed();
    result
}
