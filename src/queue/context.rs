//! What a tick borrows from the game.

use std::borrow::Borrow;

use crate::geometry::Cell;
use crate::grid::Grid;
use crate::request::Rule;

/// The callbacks of queued requests, which outlive any borrow and so cannot have their own. Each
/// is given the request's [tag](crate::Submission::tag). `()` is the context without any.
///
/// Answers may change between ticks, but not during one.
///
/// ```
/// use gridswarm::{Budget, Cell, Context, Goal, Grid, Request, RequestQueue, Solver, Submission};
///
/// struct Game {
///     mines: Vec<Cell>,
/// }
///
/// impl Context for Game {
///     fn is_goal(&self, team: u64, cell: Cell) -> bool {
///         self.mines[team as usize] == cell
///     }
/// }
///
/// let (grid, game) = (Grid::new(9, 9)?, Game { mines: vec![Cell::new(1, 1), Cell::new(7, 0)] });
/// let mut queue = RequestQueue::new();
/// let request = Request::new((0, 0), Goal::context_predicate());
/// let ticket = queue.submit(Submission::new(request).tag(1))?;
/// let done = queue.run_until(ticket, &mut Solver::new(), &grid, &game, Budget::UNLIMITED)?;
/// assert_eq!(done.routes()[0].cost(), Some(7.0));
/// # Ok::<(), gridswarm::Error>(())
/// ```
pub trait Context: Sync {
    /// The test of [`Goal::context_predicate`](crate::Goal::context_predicate) and
    /// [`Goal::context_next_to`](crate::Goal::context_next_to). By default no cell passes.
    fn is_goal(&self, tag: u64, cell: Cell) -> bool {
        let _ = (tag, cell);
        false
    }

    /// Rules to add to a request. It is asked for every request, each time that is worked on. A
    /// suspended search begins again if the kinds of its rules have changed.
    fn rules(&self, tag: u64) -> Vec<Rule<'_>> {
        let _ = tag;
        Vec::new()
    }
}

impl Context for () {}

/// The grids that one queue serves, by [number](crate::Submission::grid). A lone grid is number 0.
pub trait Grids: Sync {
    /// The grid that has this number.
    fn grid(&self, number: u32) -> Option<&Grid>;

    /// The grid that a start is searched on, where one number stands for several grids, as in a
    /// [chunked world](crate::chunks::ChunkWorld). It is asked again on every tick.
    fn grid_for(&self, number: u32, start: Cell) -> Option<&Grid> {
        let _ = start;
        self.grid(number)
    }
}

impl Grids for Grid {
    fn grid(&self, number: u32) -> Option<&Grid> {
        (number == 0).then_some(self)
    }
}

impl<G: Borrow<Grid> + Sync> Grids for [G] {
    fn grid(&self, number: u32) -> Option<&Grid> {
        self.get(number as usize).map(G::borrow)
    }
}

impl<G: Borrow<Grid> + Sync, const N: usize> Grids for [G; N] {
    fn grid(&self, number: u32) -> Option<&Grid> {
        self.as_slice().grid(number)
    }
}

impl<G: Borrow<Grid> + Sync> Grids for Vec<G> {
    fn grid(&self, number: u32) -> Option<&Grid> {
        self.as_slice().grid(number)
    }
}

impl<G: Grids + ?Sized> Grids for &G {
    fn grid(&self, number: u32) -> Option<&Grid> {
        G::grid(self, number)
    }

    fn grid_for(&self, number: u32, start: Cell) -> Option<&Grid> {
        G::grid_for(self, number, start)
    }
}

impl<C: Context + ?Sized> Context for &C {
    fn is_goal(&self, tag: u64, cell: Cell) -> bool {
        C::is_goal(self, tag, cell)
    }

    fn rules(&self, tag: u64) -> Vec<Rule<'_>> {
        C::rules(self, tag)
    }
}
