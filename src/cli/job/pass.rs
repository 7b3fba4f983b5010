//! One run through a file: requests gather into batches, and edits fall between them.

use std::ops::Range;
use std::time::{Duration, Instant};

use anyhow::Result;
use gridswarm::{Grid, IndexOptions, Request, Solver};

use super::preparing::PrepareRule;
use super::{Answer, Listener, Tally};
use crate::cli::requests::{Action, Ask, Edit, Step};

/// A batch is cut after this many starts and target cells, which bounds its memory. Answers do
/// not depend on where the cuts fall.
const BATCH_CELLS: usize = 1 << 14;
/// How often an impatient listener hears of answers.
const PORTION_TIME: Duration = Duration::from_millis(200);

pub(super) struct Pass<'a> {
    grid: Grid,
    solver: &'a mut Solver,
    listener: &'a mut dyn Listener,
    automatic_index: Option<(&'a IndexOptions, PrepareRule)>,
    batch: Batch,
    /// How many requests to solve at a time.
    portion: usize,
    tally: Tally,
}

#[derive(Default)]
struct Batch {
    requests: Vec<Request<'static>>,
    /// The line and wording of each request.
    asks: Vec<(u64, Ask)>,
    cells: usize,
}

impl<'a> Pass<'a> {
    pub fn new(
        grid: Grid,
        index: Option<&'a IndexOptions>,
        compare: bool,
        solver: &'a mut Solver,
        listener: &'a mut dyn Listener,
    ) -> Self {
        Self {
            automatic_index: index.map(|index| (index, PrepareRule::new(grid.bounds()))),
            portion: if listener.is_impatient() { 64 * solver.threads() } else { BATCH_CELLS },
            batch: Batch::default(),
            tally: Tally::new(compare),
            grid,
            solver,
            listener,
        }
    }

    pub fn take(&mut self, Step { line, action }: Step) -> Result<()> {
        match action {
            Action::Ask(ask) => {
                self.batch.cells += ask.listed_cells();
                self.batch.requests.push(ask.request(&mut self.grid)?);
                self.batch.asks.push((line, ask));
                if self.batch.cells >= BATCH_CELLS {
                    self.solve_batch()?;
                }
                Ok(())
            }
            Action::Edit(edit) => self.solve_batch().and_then(|()| self.edit(&edit)),
            Action::Prepare(options) => {
                self.solve_batch()?;
                self.prepare(&options.index(&self.grid)?)
            }
        }
    }

    pub fn finish(mut self) -> Result<Tally> {
        self.solve_batch()?;
        self.tally.grid_bytes = self.grid.memory();
        Ok(self.tally)
    }

    fn edit(&mut self, edit: &Edit) -> Result<()> {
        self.tally.edits += 1;
        let (Edit::Patch(patch), Some((_, rule))) = (edit, &mut self.automatic_index) else {
            return timed(&mut self.tally.edit_time, || edit.apply(&mut self.grid));
        };
        rule.before_patch(patch, &self.grid);
        let index_bytes = self.grid.index_memory();
        timed(&mut self.tally.edit_time, || patch.apply(&mut self.grid))?;
        if self.grid.index_memory() < index_bytes {
            rule.lost();
        }
        Ok(())
    }

    fn prepare(&mut self, options: &IndexOptions) -> Result<()> {
        timed(&mut self.tally.prepare_time, || {
            let index = self.solver.install(|| self.grid.build_index(options))?;
            self.grid.install_index(index)
        })?;
        self.tally.preparations += 1;
        self.tally.index_bytes = self.tally.index_bytes.max(self.grid.index_memory());
        if let Some((_, rule)) = &mut self.automatic_index {
            rule.prepared();
        }
        Ok(())
    }

    fn solve_batch(&mut self) -> Result<()> {
        let count = self.batch.requests.len();
        if count == 0 {
            return Ok(());
        }
        if let Some((index, rule)) = &self.automatic_index
            && rule.pays_before(count as u64)
        {
            self.prepare(index)?;
        }

        let (work_before, mut done) = (self.tally.work, 0);
        while done < count {
            let end = count.min(done + self.portion);
            self.solve_portion(done..end)?;
            done = end;
        }

        if let Some((_, rule)) = &mut self.automatic_index {
            rule.solved(count as u64, self.tally.work - work_before);
        }
        self.batch.requests.clear();
        self.batch.asks.clear();
        self.batch.cells = 0;
        Ok(())
    }

    fn solve_portion(&mut self, portion: Range<usize>) -> Result<()> {
        let (requests, asks) = (&self.batch.requests[portion.clone()], &self.batch.asks[portion]);
        let began = Instant::now();
        let routes = self.solver.solve(&self.grid, requests);
        let took = began.elapsed();
        self.tally.solve_time += took;

        let starts = asks
            .iter()
            .flat_map(|(line, ask)| ask.starts().iter().map(move |&start| (*line, ask, start)));
        for ((line, ask, start), route) in starts.zip(routes.iter()) {
            let answer = Answer { line, ask, start, route };
            self.tally.count(&answer, &self.grid);
            self.listener.answer(&answer)?;
        }

        if self.listener.is_impatient() && requests.len() == self.portion {
            let resized = if took < PORTION_TIME { self.portion * 2 } else { self.portion / 2 };
            self.portion = resized.min(BATCH_CELLS).max(8 * self.solver.threads());
        }
        self.listener.pause()
    }
}

fn timed<T>(total: &mut Duration, task: impl FnOnce() -> T) -> T {
    let began = Instant::now();
    let result = task();
    *total += began.elapsed();
    result
}
