//! Sending each request to the grid that its start is on.

use std::collections::BTreeMap;

use super::ChunkWorld;
use crate::geometry::Cell;
use crate::grid::Grid;
use crate::queue::Grids;
use crate::request::{Request, Starts};
use crate::route::{Route, Routes};
use crate::solver::{Solver, Worker};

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
        let (starts, first) = (request.starts(), worker.answers.list.len());
        let mut parts = BTreeMap::<_, Vec<_>>::new();
        for (member, &start) in starts.iter().enumerate() {
            parts.entry(self.cluster_at(start)).or_default().push(member);
        }
        for members in parts.values() {
            let own = Starts::Group(members.iter().map(|&member| starts[member]).collect());
            worker.answer(
                self.ground(starts.get(members[0])),
                &Request { starts: own, ..request.clone() },
            );
        }
        let answers = worker.answers.list[first..].to_vec();
        for (member, answer) in parts.into_values().flatten().zip(answers) {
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
