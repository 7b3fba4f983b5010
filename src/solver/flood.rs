//! The search loop with no goal: the cheapest cost of every position.

use super::plan::typical_step;
use crate::cost::Cost;
use crate::cpu::with_best_instructions;
use crate::geometry::Direction;
use crate::grid::{Pos, View};
use crate::search::{Aim, Charge, Node, NodeId, RunAim, Runs, Search, Settings, Visit};

struct Everywhere<F>(F);

impl<F: FnMut(Pos, Cost, Option<Direction>)> Aim for Everywhere<F> {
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

impl<F: FnMut(Pos, Cost, Option<Direction>)> RunAim for Everywhere<F> {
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
pub(super) fn flood(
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
    let (steps, mut aim) = (Runs::new(view, charge), Everywhere(within_cap));
    seeds.into_iter().for_each(|seed| search.seed(&steps, &mut aim, seed));
    with_best_instructions(
        #[inline(always)]
        move || search.run(&mut { steps }, &mut { aim }, u64::MAX),
    );
}
