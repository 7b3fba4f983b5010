//! What one thread searches with.

use std::ops::Range;

use super::split::{GroupSplit, MOST_STARTS};
use crate::grid::{Grid, View};
use crate::planner::Driver;
use crate::request::Request;
use crate::route::{Answers, Outcome};
use crate::search::discard;

/// Scratch of more bytes than this is given up when it is no longer needed.
const LARGE_SCRATCH: usize = 8 << 20;
/// Scratch is oversized for a request if it has this many bytes for each unit of its work.
const OVERSIZED_BYTES_PER_WORK: u64 = 1024;
/// Scratch is no longer needed once it has been oversized for this many requests in a row.
const OVERSIZED_REQUESTS: u32 = 32;

/// What one worker keeps from request to request.
#[derive(Clone, Debug, Default)]
pub(crate) struct Worker {
    pub driver: Driver,
    pub answers: Answers,
    /// The requests of a batch that it answered, and where their answers are.
    pub(super) done: Vec<(usize, Range<usize>)>,
    oversized_requests: u32,
}

impl Worker {
    /// Appends the answers to `request`.
    pub fn answer(&mut self, grid: &Grid, request: &Request) {
        if request.starts().len() > MOST_STARTS {
            let mut split = GroupSplit::new(request);
            while let Some((part, _)) = split.next_part(request, |_| Some(grid)) {
                self.answer(grid, &part.request(request));
            }
        } else if let Some(view) = self.begin(grid, request) {
            self.advance(view, request, u64::MAX);
        }
    }

    /// Takes up a request, and returns the view to [advance](Self::advance) it on. An invalid one
    /// is answered at once, and has none.
    pub fn begin<'a>(&mut self, grid: &'a Grid, request: &Request) -> Option<View<'a>> {
        let view = grid.view(request.options.mover);
        match view.and_then(|view| request.check(&view).map(|()| view)) {
            Ok(view) => {
                self.shrink_if_oversized();
                self.driver.begin(request);
                Some(view)
            }
            Err(why) => {
                let refusal = Outcome::invalid(why, grid.revision());
                self.answers.push_pathless(refusal, request.starts().len());
                None
            }
        }
    }

    /// Works until the request is answered, which it then reports, or `allowance` is spent.
    pub fn advance(&mut self, view: View, request: &Request, allowance: u64) -> bool {
        self.driver.advance(view, request, &mut self.answers, allowance)
    }

    /// The bytes that it keeps for searching.
    pub fn memory(&self) -> usize {
        self.driver.arena.memory()
    }

    /// Frees its scratch.
    pub fn release_scratch(&mut self) {
        let bytes = self.memory();
        discard(std::mem::take(&mut self.driver), bytes);
    }

    /// Small searches are slower in the tables that a huge one has left, and the memory is wasted.
    fn shrink_if_oversized(&mut self) {
        let held = self.memory();
        let oversized =
            held > LARGE_SCRATCH && self.driver.work() < held as u64 / OVERSIZED_BYTES_PER_WORK;
        self.oversized_requests = if oversized { self.oversized_requests + 1 } else { 0 };
        if self.oversized_requests == OVERSIZED_REQUESTS {
            self.release_scratch();
        }
    }
}
