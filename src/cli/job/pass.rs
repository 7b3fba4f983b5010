//! One run through a file: requests gather into batches, and edits fall between them.

use anyhow::Result;
use gridswarm::front_end::{Portions, Replay, Tally};
use gridswarm::{Request, Solver};

use super::{Answer, Listener};
use crate::cli::requests::{Action, Ask, Instruction};

pub(super) struct Pass<'a> {
    replay: Replay,
    solver: &'a mut Solver,
    listener: &'a mut dyn Listener,
    batch: Batch,
}

#[derive(Default)]
struct Batch {
    requests: Vec<Request<'static>>,
    /// The line and wording of each request.
    asks: Vec<(u64, Ask)>,
    /// Its starts and target cells, which is what its memory follows.
    cells: usize,
}

impl<'a> Pass<'a> {
    pub fn new(mut replay: Replay, solver: &'a mut Solver, listener: &'a mut dyn Listener) -> Self {
        replay.portions = if listener.is_impatient() { Portions::TIMED } else { Portions::WHOLE };
        Self { replay, solver, listener, batch: Batch::default() }
    }

    pub fn take(&mut self, Instruction { line, action }: Instruction) -> Result<()> {
        if !matches!(action, Action::Ask(_)) || self.batch.cells >= Replay::BATCH {
            self.solve_batch()?;
        }
        match action {
            Action::Ask(ask) => {
                self.batch.cells += ask.listed_cells();
                self.batch.requests.push(ask.request(&mut self.replay.grid)?);
                self.batch.asks.push((line, ask));
            }
            Action::Patch(patch) => self.replay.patch(&patch)?,
            Action::Edit(edit) => self.replay.edit(&edit)?,
            Action::Prepare(options) => {
                let options = options.index(&self.replay.grid)?;
                self.replay.prepare(self.solver, &options)?;
            }
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<Tally> {
        self.solve_batch()?;
        Ok(self.replay.finish())
    }

    fn solve_batch(&mut self) -> Result<()> {
        let Batch { requests, asks, cells } = &mut self.batch;
        let row = |index: usize| Some((asks[index].0, asks[index].1.query?));
        self.replay.solve(self.solver, requests, row, |grid, portion, routes| {
            for (place, index) in portion.enumerate() {
                let (ask, request) = (&asks[index].1, &requests[index]);
                for (&start, route) in ask.starts().iter().zip(routes.of_request(place)) {
                    self.listener.answer(&Answer { ask, request, start, route, grid })?;
                }
            }
            self.listener.pause()
        })?;
        requests.clear();
        asks.clear();
        *cells = 0;
        Ok(())
    }
}
