//! Short jumps that write down the cost of every position they pass.
//!
//! Where weights change often, long scans from neighbouring nodes cover the same ground again and
//! again. A run instead ends as soon as it fails to improve on what is known, and still needs a
//! node only where a path may turn. A flood, which wants every cost, is made of runs too.

use super::Pages;
use super::{Charge, Steps};
use crate::cost::Cost;
use crate::geometry::Direction;
use crate::grid::{Directions, SCAN_WINDOW, View, sides};
use crate::raster::Pos;
use crate::search::{BestCosts, Expander, Frontier, Node, SearchGoal};

/// A step of a run takes about as long as scanning this many cells.
const STEP_EFFORT: u64 = 8;

/// An goal that lets positions go by without a node.
pub(crate) trait RunGoal: SearchGoal {
    /// Whether any position on the line between two might meet the goal.
    fn may_lie_between(&self, one: Pos, other: Pos) -> bool;

    /// Hears of a position that gets no node.
    fn pass(&mut self, pos: Pos, cost: Cost, arrival: Direction);
}

pub(crate) struct Runs<'a> {
    steps: Steps<'a>,
    swept: Directions,
    /// The steps after which a ray and a sweep leave a node.
    ray_limit: u32,
    sweep_limit: u32,
}

impl<'a> Runs<'a> {
    pub fn new(view: View<'a>, charge: Charge) -> Self {
        // A run that goes far ahead of the search is written over where weights bend paths.
        let (ray_limit, sweep_limit) = match view.planes.boundaries.is_uneven_at_most_one_in(256) {
            _ if !view.mover.has_canonical_paths() => (1, 1),
            true => (SCAN_WINDOW, 24),
            false => (32, 3),
        };
        Self {
            steps: Steps::new(view, charge, true),
            swept: Directions::swept(view.mover.corners),
            ray_limit,
            sweep_limit,
        }
    }

    /// Takes one `step` from `at`, and says whether that was an improvement.
    #[inline(always)]
    fn advance<A: RunGoal>(
        at: &mut (Pos, Cost),
        direction: Direction,
        step: Cost,
        frontier: &mut Frontier<Pages, A>,
    ) -> bool {
        let (pos, cost) = (at.0.ahead(direction, 1), at.1 + step);
        let best = frontier.costs.slot(pos.into());
        if cost >= *best {
            return false;
        }
        frontier.tally.vertices += u64::from(*best == Cost::NONE);
        (*best, *at) = (cost, (pos, cost));
        frontier.goal.pass(pos, cost, direction);
        true
    }

    #[inline(always)]
    fn ray<A: RunGoal>(
        &self,
        mut at: (Pos, Cost),
        direction: Direction,
        step: Cost,
        frontier: &mut Frontier<Pages, A>,
    ) {
        let (mut length, mut live) = self.steps.view.planes.rays.cast(at.0, direction, 0);
        if length > self.ray_limit {
            (length, live) = (self.ray_limit, true);
        }
        if length > 1 && frontier.goal.may_lie_between(at.0, at.0.ahead(direction, length - 1)) {
            (length, live) = (1, true);
        }
        let passed = (1..length)
            .take_while(|_| Self::advance(&mut at, direction, step, frontier))
            .count() as u32;
        frontier.tally.effort.scanned += u64::from(passed) * STEP_EFFORT;
        if live && passed + 1 == length {
            frontier.offer(at.0.ahead(direction, 1), at.1 + step, direction);
        }
    }
}

impl<A: RunGoal> Expander<A> for Runs<'_> {
    type Costs = Pages;

    #[inline(always)]
    fn expand(&mut self, node: &Node, frontier: &mut Frontier<Pages, A>) {
        let (directions, costs) = self.steps.split(node, frontier);
        for direction in directions.without(self.swept).iter() {
            self.ray((node.pos(), node.cost), direction, costs.straight, frontier);
        }
        let planes = self.steps.view.planes;
        'sweeps: for direction in Directions(directions.0 & self.swept.0).iter() {
            let (mut at, step) = ((node.pos(), node.cost), costs.of(direction.is_diagonal()));
            let mut length = planes.sweeps.look(node.pos(), direction, self.sweep_limit - 1).length;
            if frontier.goal.may_lie_between(node.pos(), node.pos().ahead(direction, length)) {
                length = 0;
            }
            for _ in 0..length {
                if !Self::advance(&mut at, direction, step, frontier) {
                    continue 'sweeps;
                }
                frontier.tally.effort.scanned += STEP_EFFORT;
                for side in sides(direction) {
                    self.ray(at, side, costs.straight, frontier);
                }
            }
            if length == 0
                || self.steps.moves.legal(planes.rays.neighbourhood(at.0)).contains(direction)
            {
                frontier.offer(at.0.ahead(direction, 1), at.1 + step, direction);
            }
        }
    }
}
