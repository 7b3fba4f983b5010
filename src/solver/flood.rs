//! The search loop with no goal: the cheapest cost of every position.

use super::plan::typical_step;
use crate::cost::Cost;
use crate::grid::{Pos, View};
use crate::search::{
    Aim, Charge, Node, NodeId, Search, Settings, Steps, Visit, with_best_instructions,
};

struct Everywhere<F>(F);

impl<F: FnMut(&Node)> Aim for Everywhere<F> {
    #[inline(always)]
    fn estimate(&mut self, _: Pos) -> Option<Cost> {
        Some(Cost::ZERO)
    }

    #[inline(always)]
    fn visit(&mut self, _: NodeId, node: &Node, _: &mut u64) -> Visit {
        self.0(node);
        Visit::Expand
    }
}

/// Spreads from `seeds` to every position cheaper than `cap`. The last node that `reached` sees
/// for a position is its cheapest.
pub(super) fn flood(
    search: &mut Search,
    view: View,
    seeds: impl IntoIterator<Item = Pos>,
    charge: Charge,
    cap: Cost,
    reached: impl FnMut(&Node),
) {
    let settings =
        Settings { keep_nodes: false, step: Some(typical_step(&view)), cap, ..Settings::default() };
    search.begin(settings, view.frame.0.width, view.frame.0.height);
    search.tally.stats = Default::default();
    let (steps, mut aim) = (Steps::new(view, charge, true), Everywhere(reached));
    seeds.into_iter().for_each(|seed| search.seed(&steps, &mut aim, seed));
    with_best_instructions(
        #[inline(always)]
        move || search.run(&mut { steps }, &mut { aim }, u64::MAX),
    );
}
