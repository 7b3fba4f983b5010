//! A search under the original's own rules: the caller's estimate as it is, no cell reopened, and
//! moves priced by the compute formula.

use super::jump::Scanner;
use super::policy::Policy;
use crate::cost::Cost;
use crate::error::{Error, Invalid};
use crate::geometry::Cell;
use crate::grid::View;
use crate::raster::Pos;
use crate::search::grid::{Pages, Scratch};
use crate::search::{Expander, Frontier, Node, NodeId, SearchGoal, Settings, Vertex, Visit};
use crate::solver::with_worker;

/// What a path costs at least once it has made a move of infinite cost.
const LAST_RESORT: Cost = Cost(Cost::CEILING.0 / 2);

#[derive(Clone, Copy)]
pub(super) struct Query<'a> {
    pub view: View<'a>,
    pub policy: &'a Policy,
    /// What estimates are made to.
    pub goal: Cell,
    /// Where the path may end: reachable, and sorted row by row.
    pub ends: &'a [Pos],
}

impl Query<'_> {
    /// Every node of the path from `start` to the end that was reached most cheaply.
    pub fn search(self, start: Pos) -> Result<Vec<Cell>, Error> {
        let Self { view, policy, ends, .. } = self;
        // Jumping would miss cheapest paths under a metric without canonical ones.
        let jumps = policy.jumping
            && (view.mover.has_canonical_paths() || policy.compute.metric().is_none());
        let mut moves =
            Successors { query: self, scanner: jumps.then(|| Scanner::new(view, ends)) };
        let mut goal = Ends { query: self, unseen: ends.len(), cheapest: None, fault: None };
        with_worker(|worker| {
            let scratch = &mut worker.driver.arena.scratch;
            let settings =
                Settings { reopen: false, estimate_is_bound: false, ..Settings::default() };
            scratch.begin(settings, view.frame);
            let Scratch { search, pages, .. } = scratch;
            search.seed(pages, &mut goal, start.into());
            search.run(pages, &mut moves, &mut goal, u64::MAX);
            goal.fault.map_or(Ok(()), Err)?;
            let (_, end) = goal.cheapest.ok_or(Error::CostOverflow)?;
            let mut path: Vec<_> =
                search.open.ancestry(end).map(|node| view.frame.cell(node.pos())).collect();
            path.reverse();
            Ok(path)
        })
    }
}

struct Ends<'a> {
    query: Query<'a>,
    unseen: usize,
    cheapest: Option<(Cost, NodeId)>,
    /// An override's nonsense, after which nothing more is opened.
    fault: Option<Invalid>,
}

impl Ends<'_> {
    fn accept(&mut self, cost: Result<f64, Invalid>) -> Option<f64> {
        self.fault = self.fault.or(cost.err());
        cost.ok().filter(|_| self.fault.is_none())
    }
}

impl SearchGoal for Ends<'_> {
    fn estimate(&mut self, vertex: Vertex) -> Option<Cost> {
        let pos = Pos::from(vertex);
        let Query { view, policy, goal, .. } = self.query;
        self.accept(policy.estimate.between(view.frame.cell(pos), goal)).map(Cost::floor)
    }

    fn visit(&mut self, id: NodeId, node: &Node, _: &mut u64) -> Visit {
        if self.query.ends.binary_search(&node.pos()).is_err() {
            return Visit::Expand;
        }
        // Under an inconsistent estimate the first end to come up need not be the cheapest.
        if self.cheapest.is_none_or(|(cost, _)| node.cost < cost) {
            self.cheapest = Some((node.cost, id));
        }
        self.unseen -= 1;
        if self.unseen == 0 { Visit::Met(Cost::ZERO) } else { Visit::Expand }
    }
}

/// Neighbours, or jump points if it has a scanner.
struct Successors<'a> {
    query: Query<'a>,
    scanner: Option<Scanner<'a>>,
}

impl<'a> Expander<Ends<'a>> for Successors<'a> {
    type Costs = Pages;

    fn expand(&mut self, node: &Node, frontier: &mut Frontier<Pages, Ends<'a>>) {
        let Query { view, policy, .. } = self.query;
        let directions = match &self.scanner {
            Some(scanner) => scanner.onward(node.pos(), node.arrival()),
            None => view.legal_moves(node.pos()),
        };
        for direction in directions.iter() {
            let next = match &self.scanner {
                Some(scanner) => scanner.jump(node.pos(), direction),
                None => Some(node.pos().ahead(direction, 1)),
            };
            let Some(to) = next else { continue };
            let price = policy.compute.between(view.frame.cell(node.pos()), view.frame.cell(to));
            if price == Err(Invalid::InfiniteCost) {
                frontier.offer(to, node.cost.max(LAST_RESORT) + Cost::ONE, direction);
                continue;
            }
            let Some(price) = frontier.goal.accept(price) else { return };
            let weight = if policy.jumping { 1.0 } else { f64::from(view.weight(to)) };
            frontier.offer(to, node.cost + Cost::round(price * weight), direction);
        }
    }
}
