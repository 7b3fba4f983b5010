//! Successors one step away, pruned to the canonical ordering of Sturtevant and Rabin, "Canonical
//! Orderings on Grids" (2016). Our change: on uneven ground only neighbours of equal weight prune.

use super::{Pages, links, terrain};
use crate::cost::{Cost, StepCosts};
use crate::geometry::Direction;
use crate::grid::{Directions, Heading, JUMPABLE, Moves, Neighbourhood, View};
use crate::raster::ValuePlane;
use crate::search::{BestCosts, Expander, Frontier, Node, SearchGoal, Sequel, Via};

#[derive(Clone, Copy)]
pub(crate) struct Steps<'a> {
    pub(super) view: View<'a>,
    pub(super) moves: &'static Moves,
    pub(super) heading: Heading,
    /// Whether even ground takes canonical steps alone, which is sound only if the search
    /// settles each position at its least cost.
    canonical: bool,
    /// Whether uneven positions may be so for more than their weights.
    pub(super) terrain: bool,
    /// Whether every position takes canonical steps of weight 1.
    is_plain: bool,
    diagonal_length: f64,
    /// The last weight priced, which is nearly always the next one too.
    priced: (f32, StepCosts),
}

impl<'a> Steps<'a> {
    pub fn new(view: View<'a>, heading: Heading, exact: bool) -> Self {
        let diagonal_length = view.mover.metric.diagonal();
        let (canonical, terrain) = (exact && view.mover.has_canonical_paths(), view.has_terrain());
        Self {
            view,
            moves: Moves::under(view.mover.corners),
            heading,
            canonical,
            terrain,
            is_plain: canonical && !terrain && view.weights.is_none(),
            diagonal_length,
            priced: (1.0, StepCosts::new(1.0, diagonal_length)),
        }
    }

    /// Offers the steps from `node` that change weight, and returns the other directions that are
    /// worth taking and what their steps cost.
    #[inline(always)]
    pub(super) fn split<C: BestCosts, A: SearchGoal>(
        &mut self,
        node: &Node,
        frontier: &mut Frontier<C, A>,
    ) -> (Directions, StepCosts) {
        let free = self.view.planes.scans.rays.neighbourhood(node.pos());
        if self.is_plain {
            return (self.moves.canonical(node.arrival(), free), self.priced.1);
        }
        let arrival = node.arrival().filter(|_| self.canonical);
        if self.terrain && terrain::has_a_say(&self.view, node.pos()) {
            let (level, others) = terrain::split(&self.view, node.pos(), arrival, self.heading);
            for &(pos, cost, via) in others.iter() {
                frontier.offer(pos, node.cost + cost, via);
            }
            links::put_off(&self.view, (node.pos(), node.cost), frontier);
            return (level, StepCosts::new(self.view.weight(node.pos()), self.diagonal_length));
        }
        if let Some(weights) = self.view.weights {
            let weight = weights.get(node.pos());
            if weight != self.priced.0 {
                self.priced = (weight, StepCosts::new(weight, self.diagonal_length));
            }
            if self.view.planes.boundaries.uneven().get(node.pos()) || !free.contains((0, 0)) {
                return (self.split_uneven(node, arrival, free, weights, frontier), self.priced.1);
            }
        }
        (self.moves.canonical(arrival, free), self.priced.1)
    }

    #[inline(always)]
    pub(super) fn take_links<C: BestCosts, A: SearchGoal>(
        &self,
        sequel: Sequel,
        frontier: &mut Frontier<C, A>,
    ) {
        for (far, cost) in links::next_page(&self.view, self.heading, sequel, frontier) {
            frontier.offer(far, sequel.cost + cost, Via::LINK);
        }
    }

    #[inline(always)]
    fn split_uneven<C: BestCosts, A: SearchGoal>(
        &self,
        node: &Node,
        arrival: Option<Direction>,
        free: Neighbourhood,
        weights: &ValuePlane,
        frontier: &mut Frontier<C, A>,
    ) -> Directions {
        let (here, around) = (self.priced.0, weights.around(node.pos()));
        let (mut wanted, mut same) = (self.moves.legal(free), Directions(0));
        if JUMPABLE.contains(&here) {
            let mut level = Neighbourhood::bit((0, 0));
            for (direction, weight) in Direction::ALL.into_iter().zip(around) {
                same.0 |= u8::from(weight == here) << direction as u8;
                level |= u16::from(weight == here) * Neighbourhood::bit(direction.offset());
            }
            wanted = wanted.without(self.moves.needless(arrival, Neighbourhood(level & free.0)));
            wanted = wanted.without(self.moves.backwards(arrival));
        }
        let changing = wanted.without(same);
        for direction in changing.iter() {
            let weight = match self.heading {
                Heading::Forwards => around[direction as usize],
                Heading::Backwards => here,
            };
            let length = [1.0, self.diagonal_length][usize::from(direction.is_diagonal())];
            frontier.offer(
                node.pos().ahead(direction, 1),
                node.cost + Cost::round(f64::from(weight) * length),
                direction,
            );
        }
        wanted.without(changing)
    }
}

impl<A: SearchGoal> Expander<A> for Steps<'_> {
    type Costs = Pages;

    #[inline(always)]
    fn resume(&mut self, sequel: Sequel, frontier: &mut Frontier<Pages, A>) {
        self.take_links(sequel, frontier);
    }

    #[inline(always)]
    fn expand(&mut self, node: &Node, frontier: &mut Frontier<Pages, A>) {
        let (directions, costs) = self.split(node, frontier);
        for direction in directions.iter() {
            let cost = node.cost + costs.of(direction.is_diagonal());
            frontier.offer(node.pos().ahead(direction, 1), cost, direction);
        }
    }
}
