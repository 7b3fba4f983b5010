//! Successors one step away.

use super::{Aim, BestCosts, Expander, Frontier, Node, Pages, Table};
use crate::cost::{Cost, StepCosts};
use crate::grid::{Moves, Neighbourhood, Pos, View};

/// Which of its two positions a step is priced by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Charge {
    /// For a search in the direction of travel.
    Entered,
    /// For a search from the goal back to the starts.
    Left,
    /// The same both ways, and never more than either: for landmarks.
    Lesser,
}

#[derive(Clone, Copy)]
pub(crate) struct Steps<'a> {
    pub(super) view: View<'a>,
    pub(super) moves: &'static Moves,
    charge: Charge,
    /// Whether even ground takes canonical steps alone, which is sound only if the search
    /// settles each position at its least cost.
    canonical: bool,
    diagonal_length: f64,
    /// The last weight priced, which is nearly always the next one too.
    priced: (f32, StepCosts),
}

impl<'a> Steps<'a> {
    pub fn new(view: View<'a>, charge: Charge, exact: bool) -> Self {
        let diagonal_length = view.mover.metric.diagonal();
        Self {
            view,
            moves: Moves::under(view.mover.corners),
            charge,
            canonical: exact && view.mover.has_canonical_paths(),
            diagonal_length,
            priced: (1.0, StepCosts::new(1.0, diagonal_length)),
        }
    }

    /// What steps round `pos` cost, if they all cost the same and the mover can stand there.
    #[inline(always)]
    pub(super) fn even_costs(&mut self, pos: Pos, around: Neighbourhood) -> Option<StepCosts> {
        if let Some(weights) = self.view.weights {
            if self.view.planes.evenness.uneven().get(pos) {
                return None;
            }
            let weight = weights[self.view.frame.index(pos)];
            if weight != self.priced.0 {
                self.priced = (weight, StepCosts::new(weight, self.diagonal_length));
            }
        }
        around.is_free(0, 0).then_some(self.priced.1)
    }

    /// Offers every legal step, each at its own price.
    #[inline(always)]
    pub(super) fn expand_uneven<C: BestCosts, A: Aim>(
        &self,
        node: &Node,
        around: Neighbourhood,
        frontier: &mut Frontier<C, A>,
    ) {
        let here = self.view.weight(node.pos);
        for direction in self.moves.legal(around).iter() {
            let to = node.pos.ahead(direction, 1);
            let weight = match self.charge {
                Charge::Entered => self.view.weight(to),
                Charge::Left => here,
                Charge::Lesser => self.view.weight(to).min(here),
            };
            let length = [1.0, self.diagonal_length][usize::from(direction.is_diagonal())];
            frontier.offer(
                to,
                node.cost + Cost::round(f64::from(weight) * length),
                Some(direction),
            );
        }
    }
}

impl<A: Aim> Expander<A> for Steps<'_> {
    type Costs = Pages;

    fn costs<'a>(_: &'a mut Table, pages: &'a mut Pages) -> &'a mut Pages {
        pages
    }

    #[inline(always)]
    fn expand(&mut self, node: &Node, frontier: &mut Frontier<Pages, A>) {
        let around = self.view.planes.rays.neighbourhood(node.pos);
        let Some(costs) = self.even_costs(node.pos, around) else {
            return self.expand_uneven(node, around, frontier);
        };
        for direction in
            self.moves.canonical(node.arrival.filter(|_| self.canonical), around).iter()
        {
            let cost = node.cost + costs.of(direction.is_diagonal());
            frontier.offer(node.pos.ahead(direction, 1), cost, Some(direction));
        }
    }
}
