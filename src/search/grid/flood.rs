//! The search loop with no goal: the cheapest cost of every position.

use super::{Charge, RunGoal, Runs};
use crate::cost::Cost;
use crate::cpu::with_best_instructions;
use crate::geometry::Direction;
use crate::grid::View;
use crate::raster::Pos;
use crate::search::{Node, NodeId, Search, SearchGoal, Settings, Visit};

struct Everywhere<F>(F);

impl<F: FnMut(Pos, Cost, Option<Direction>)> SearchGoal for Everywhere<F> {
    #[inline(always)]
    fn estimate(&mut self, _: Pos) -> Option<Cost> {
        Some(Cost::ZERO)
    }

    #[inline(always)]
    fn visit(&mut self, _: NodeId, node: &Node, _: &mut u64) -> Visit {
        self.0(node.pos, node.cost, node.arrival);
        Visit::Expand
    }
}

impl<F: FnMut(Pos, Cost, Option<Direction>)> RunGoal for Everywhere<F> {
    #[inline(always)]
    fn may_lie_between(&self, _: Pos, _: Pos) -> bool {
        false
    }

    #[inline(always)]
    fn pass(&mut self, pos: Pos, cost: Cost, arrival: Direction) {
        self.0(pos, cost, Some(arrival));
    }
}

/// Spreads from `seeds` to every position cheaper than `cap`. The last cost and direction of
/// arrival that `reached` hears of for a position are its cheapest.
pub(crate) fn flood(
    search: &mut Search,
    view: View,
    seeds: impl IntoIterator<Item = Pos>,
    charge: Charge,
    cap: Cost,
    mut reached: impl FnMut(Pos, Cost, Option<Direction>),
) {
    let settings =
        Settings { keep_nodes: false, step: typical_step(&view), cap, ..Settings::default() };
    search.begin(settings, view.frame.0.width, view.frame.0.height);
    search.tally.stats = Default::default();
    let within_cap = |pos, cost, arrival| {
        if cost < cap {
            reached(pos, cost, arrival)
        }
    };
    let (steps, mut goal) = (Runs::new(view, charge), Everywhere(within_cap));
    seeds.into_iter().for_each(|seed| search.seed(&steps, &mut goal, seed));
    with_best_instructions(
        #[inline(always)]
        move || search.run(&mut { steps }, &mut { goal }, u64::MAX),
    );
}

/// The cost that buckets are sized by. Buckets wider than a step would be searched over and over,
/// and tiny ones would not reach ordinary steps, so very cheap cells call for exact order.
pub(crate) fn typical_step(view: &View) -> Option<Cost> {
    let least = view.planes.boundaries.least_weight();
    (least >= 0.1).then(|| Cost::round(least.into()))
}
