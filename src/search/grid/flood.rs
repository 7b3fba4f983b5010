//! The search loop with no goal: the cheapest cost of every position.

use super::Scratch;
use super::{Charge, RunGoal, Runs, Steps};
use crate::cost::Cost;
use crate::cpu::with_best_instructions;
use crate::geometry::Direction;
use crate::grid::View;
use crate::raster::Pos;
use crate::search::{Node, NodeId, SearchGoal, Settings, Vertex, Visit};

struct Everywhere<F>(F);

impl<F: FnMut(Pos, Cost, Option<Direction>)> SearchGoal for Everywhere<F> {
    #[inline(always)]
    fn estimate(&mut self, _: Vertex) -> Option<Cost> {
        Some(Cost::ZERO)
    }

    #[inline(always)]
    fn visit(&mut self, _: NodeId, node: &Node, _: &mut u64) -> Visit {
        self.0(node.pos(), node.cost, node.arrival());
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
    scratch: &mut Scratch,
    view: View,
    seeds: impl IntoIterator<Item = Pos>,
    charge: Charge,
    cap: Cost,
    mut reached: impl FnMut(Pos, Cost, Option<Direction>),
) {
    let settings =
        Settings { keep_nodes: false, step: typical_step(&view), cap, ..Settings::default() };
    scratch.begin(settings, view.frame);
    let Scratch { search, pages, .. } = scratch;
    search.tally.effort = Default::default();
    let within_cap = |pos, cost, arrival| {
        if cost < cap {
            reached(pos, cost, arrival)
        }
    };
    let (steps, mut goal) = (Runs::new(view, charge), Everywhere(within_cap));
    seeds.into_iter().for_each(|seed| search.seed(pages, &mut goal, seed.into()));
    if view.has_terrain() {
        search.run(pages, &mut Steps::new(view, charge, true), &mut goal, u64::MAX);
        return;
    }
    with_best_instructions(
        #[inline(always)]
        move || search.run(pages, &mut { steps }, &mut { goal }, u64::MAX),
    );
}

/// The cost that buckets are sized by. Buckets wider than a step would be searched over and over,
/// and tiny ones would not reach ordinary steps, so very cheap cells call for exact order.
pub(crate) fn typical_step(view: &View) -> Option<Cost> {
    let least = view.planes.boundaries.least_weight();
    (least >= 0.1).then(|| Cost::round(least.into()))
}
