//! Paths through a graph, on the engine's search loop. A vertex is a point's slot.

use super::links::LINKS_IN_PLACE;
use super::{Graph, Slot, Waypoint};
use crate::cost::Cost;
use crate::cpu::{prefetch, with_best_instructions};
use crate::error::Error;
use crate::geometry::Point;
use crate::ids::PointId;
use crate::search::grid::Scratch;
use crate::search::{
    BestCosts, Expander, Frontier, Halt, Node, NodeId, Paged, SearchGoal, Settings, Vertex, Via,
    Visit,
};
use crate::solver::{Solver, with_worker};
use crate::status::Status;

/// The answer to a search of a [`Graph`].
#[derive(Clone, Debug, PartialEq)]
pub struct GraphRoute {
    status: Status,
    cost: Option<Cost>,
    work: u64,
    ids: Vec<PointId>,
    points: Vec<Point>,
}

impl GraphRoute {
    /// [`Found`](Status::Found) or [`Unreachable`](Status::Unreachable), or
    /// [`OverLimit`](Status::OverLimit) if any path would cost 2³⁸ or more.
    pub fn status(&self) -> Status {
        self.status
    }

    /// What the path costs, if there is one.
    pub fn cost(&self) -> Option<f64> {
        self.cost.map(Cost::to_f64)
    }

    /// The points on the path, both ends included; none without a path.
    pub fn ids(&self) -> &[PointId] {
        &self.ids
    }

    /// The positions of those points.
    pub fn points(&self) -> &[Point] {
        &self.points
    }

    /// The effort spent, counted as for a [`Route`](crate::Route::work).
    pub fn work(&self) -> u64 {
        self.work
    }
}

impl Graph {
    /// The cheapest path between two points, searched for on the calling thread. A disabled start
    /// can be left, and a disabled goal is unreachable. An unknown id is an error.
    pub fn find_path(
        &self,
        from: impl Into<PointId>,
        to: impl Into<PointId>,
    ) -> Result<GraphRoute, Error> {
        let (from, to) = (from.into(), to.into());
        with_worker(|worker| self.search(&mut worker.driver.arena.scratch, from, to))
    }

    fn search(
        &self,
        scratch: &mut Scratch,
        from: PointId,
        to: PointId,
    ) -> Result<GraphRoute, Error> {
        let (start, goal) = (self.slot(from)?, self.slot(to)?);
        let (ids, points) = (Vec::new(), Vec::new());
        let mut route =
            GraphRoute { status: Status::Unreachable, cost: None, work: 0, ids, points };
        if self.points[goal.index()].disabled {
            return Ok(route);
        }
        let mut goal = TowardsPoint {
            points: &self.points,
            start,
            goal,
            position: self.points[goal.index()].position,
            rate: f64::from(self.least_weight()) * TowardsPoint::MARGIN,
            best: None,
        };
        let step = Cost(self.typical_cost().0 / NARROWING);
        let (search, costs) = (&mut scratch.search, &mut scratch.pages.paged);
        costs.reset(self.points.len().div_ceil(PAGE_SLOTS));
        search.tally.effort = Default::default();
        search.begin(Settings { step: Some(step), ..Settings::default() });
        let mut successors = Successors(&self.points);
        search.seed(costs, &mut goal, Vertex(start.0));
        let halt = with_best_instructions(
            #[inline(always)]
            || search.run(costs, &mut successors, &mut goal, u64::MAX),
        );
        route.work = search.tally.effort.work();
        match goal.best {
            Some((cost, last)) if halt == Halt::Done => {
                let path = search.open.ancestry(last).map(|node| Slot(node.vertex.0));
                (route.ids, route.points) =
                    path.map(|slot| (self.id(slot), self.points[slot.index()].position)).unzip();
                route.ids.reverse();
                route.points.reverse();
                (route.status, route.cost) = (Status::Found, Some(cost));
            }
            _ if search.tally.capped || halt != Halt::Done => route.status = Status::OverLimit,
            _ => {}
        }
        Ok(route)
    }
}

impl Solver {
    /// Searches a graph for many pairs of start and goal in parallel, each as
    /// [`Graph::find_path`] would.
    pub fn solve_graph(
        &mut self,
        graph: &Graph,
        pairs: &[(PointId, PointId)],
    ) -> Vec<Result<GraphRoute, Error>> {
        self.map(pairs, |&(from, to), scratch| graph.search(scratch, from, to))
    }
}

/// Two ways to a point differ by far less than a link costs, where on a grid they differ by a
/// good part of a step, so buckets are this much narrower.
const NARROWING: u64 = 8;

const PAGE_SLOTS: usize = 256;

/// Costs in pages of consecutive slots.
type SlotCosts = Paged<[Cost; PAGE_SLOTS]>;

impl BestCosts for SlotCosts {
    #[inline(always)]
    fn slot(&mut self, vertex: Vertex) -> &mut Cost {
        let slot = vertex.0 as usize;
        &mut self.page(slot / PAGE_SLOTS, || [Cost::NONE; _])[slot % PAGE_SLOTS]
    }
}

struct Successors<'a>(&'a [Waypoint]);

impl<A: SearchGoal> Expander<A> for Successors<'_> {
    type Costs = SlotCosts;

    #[inline(always)]
    fn expand(&mut self, node: &Node, frontier: &mut Frontier<SlotCosts, A>) {
        let here = &self.0[node.vertex.0 as usize];
        for links in here.leaving.chunks(LINKS_IN_PLACE) {
            // Pricing has no branch to mispredict, so the neighbours are all fetched at once.
            let mut better = [(Vertex(0), Cost::ZERO); LINKS_IN_PLACE];
            let mut count = 0;
            for to in links {
                let cost = node.cost + self.0[to.index()].cost_from(here.position);
                better[count % LINKS_IN_PLACE] = (Vertex(to.0), cost);
                count += usize::from(cost < *frontier.costs.slot(Vertex(to.0)));
            }
            for &(vertex, cost) in &better[..count] {
                frontier.offer(vertex, cost, Via::NONE);
                // Its neighbours are then at hand by the time that it is expanded.
                self.0[vertex.0 as usize]
                    .leaving
                    .iter()
                    .for_each(|to| prefetch(self.0, to.index()));
            }
        }
    }
}

struct TowardsPoint<'a> {
    points: &'a [Waypoint],
    start: Slot,
    goal: Slot,
    position: Point,
    /// The least that a unit of length can cost.
    rate: f64,
    best: Option<(Cost, NodeId)>,
}

impl TowardsPoint<'_> {
    /// Keeps the estimate a lower bound however lengths are rounded.
    const MARGIN: f64 = 1.0 - 16.0 * f64::EPSILON;
}

impl SearchGoal for TowardsPoint<'_> {
    #[inline(always)]
    fn estimate(&mut self, vertex: Vertex) -> Option<Cost> {
        let point = &self.points[vertex.0 as usize];
        let allowed = !point.disabled || Slot(vertex.0) == self.start;
        allowed.then(|| Cost::floor(point.position.distance(self.position) * self.rate))
    }

    #[inline(always)]
    fn visit(&mut self, id: NodeId, node: &Node, _: &mut u64) -> Visit {
        if Slot(node.vertex.0) != self.goal {
            return Visit::Expand;
        }
        self.best = Some((node.cost, id));
        Visit::Met(node.cost)
    }
}
