//! Sending each request to the grid that its start is on.

use super::ChunkWorld;
use crate::geometry::Cell;
use crate::grid::Grid;
use crate::queue::Grids;
use crate::request::Request;
use crate::route::{Route, Routes};
use crate::solver::{GroupSplit, Solver, Worker};

/// Searches. A start that is not loaded is [out of bounds](crate::Status::OutOfBounds), while a
/// goal that is not loaded is merely out of reach. [`Route::touches_unloaded`] tells whether
/// loading more could help.
impl ChunkWorld {
    /// Answers one request on the calling thread, as [`Grid::solve`] does.
    #[must_use]
    pub fn solve(&self, request: &Request) -> Route {
        self.ground(request.starts().first()).solve(request)
    }

    /// The template answers for starts that are not loaded: it tells invalid from out of bounds.
    fn ground(&self, start: Option<&Cell>) -> &Grid {
        start.and_then(|&start| self.grid_at(start)).unwrap_or(&self.template)
    }

    /// Answers the members in each cluster as a group, and puts the answers back in order.
    fn answer_group(&self, request: &Request, worker: &mut Worker) {
        let (mut split, first) = (GroupSplit::new(request), worker.answers.list.len());
        let mut members = Vec::new();
        while let Some((part, grid)) = split.next_part(request, |start| self.grid_at(start)) {
            worker.answer(grid.unwrap_or(&self.template), &part.request(request));
            members.extend(part.members);
        }
        let answers = worker.answers.list[first..].to_vec();
        for (member, answer) in members.into_iter().zip(answers) {
            worker.answers.list[first + member] = answer;
        }
    }
}

impl Solver {
    /// Answers a batch in a chunked world, as [`solve`](Self::solve) does on a grid. Its requests,
    /// and the starts of a group, may lie anywhere.
    pub fn solve_world(&mut self, world: &ChunkWorld, requests: &[Request]) -> &Routes {
        self.solve_each(requests.len(), |index, worker| match requests[index].starts() {
            starts @ ([] | [_]) => worker.answer(world.ground(starts.first()), &requests[index]),
            _ => world.answer_group(&requests[index], worker),
        })
    }
}

/// A world is a queue's grid number 0, whatever becomes of its clusters between ticks.
impl Grids for ChunkWorld {
    fn grid(&self, number: u32) -> Option<&Grid> {
        (number == 0).then_some(&self.template)
    }

    fn grid_for(&self, number: u32, start: Cell) -> Option<&Grid> {
        (number == 0).then(|| self.ground(Some(&start)))
    }
}
