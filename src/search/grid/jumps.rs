//! Jump point search (Harabor and Grastien, 2011): successors at the ends of scans over even ground.
//!
//! We prune the jump points on diagonals as their 2014 paper does. Our changes: a position whose
//! neighbours differ in weight stops every scan, so it is exact with weights, and scans are bounded.
//!
//! A *ray* is a straight scan. A *sweep* steps diagonally (vertically, without diagonals) and
//! casts two rays from each position, whose ends become successors with no node for the turn.
//! Both are bounded: one that is cut short leaves a node that carries it on if the search gets
//! that far. Where it is cut depends on the node alone, never on a budget.

use super::{Heuristic, Steps};
use crate::cost::{Cost, StepCosts};
use crate::geometry::Direction;
use crate::grid::{Directions, Heading, MAX_SWEEP, Planes, SCAN_WINDOW, Sweep, View};
use crate::movement::Corners;
use crate::raster::{Pos, ones};
use crate::search::{Expander, Frontier, Node, SearchGoal, Table};

/// A goal that scans can find without visiting every position.
pub(crate) trait RayGoal: SearchGoal {
    /// Its bounds hold every position that meets the goal.
    fn heuristic(&self) -> &Heuristic;

    /// The least of `first..=last` steps from `from` at which the goal may be met.
    fn first_hit(
        &mut self,
        from: Pos,
        direction: Direction,
        first: u32,
        last: u32,
        scanned: &mut u64,
    ) -> Option<u32>;
}

/// The cells after which the longest ray is cut.
const MAX_RAY: u32 = 8 * SCAN_WINDOW;

/// Where a scan ended.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Jump {
    pos: Pos,
    cost: Cost,
    arrival: Direction,
}

pub(crate) struct Jumps<'a> {
    steps: Steps<'a>,
    planes: &'a Planes,
    /// The directions that are swept; the others are rays.
    swept: Directions,
    /// Whether a sweep can end at anything but a wall.
    sweeps_stop: bool,
    /// Turns a key into about as many cells.
    key_shift: u32,
    /// The successors of the node in hand. They are offered together once its scans are done, so
    /// that their cache misses overlap.
    held: &'a mut Vec<Jump>,
}

/// What the scans from one node share.
#[derive(Clone, Copy)]
struct Scan {
    costs: StepCosts,
    /// About how many cells the whole path is. A short trip gets short scans, so that its cost
    /// does not depend on the map's size.
    trip: u32,
}

impl<'a> Jumps<'a> {
    pub fn new(view: View<'a>, heading: Heading, held: &'a mut Vec<Jump>) -> Self {
        let corners = view.mover.corners;
        Self {
            steps: Steps::new(view, heading, true),
            planes: view.planes,
            swept: Directions::swept(corners),
            sweeps_stop: matches!(corners, Corners::Relaxed | Corners::Always)
                || view.weights.is_some()
                || view.has_terrain(),
            key_shift: Heuristic::least_steps(&view).straight.0.max(1).ilog2(),
            held,
        }
    }

    #[inline(always)]
    fn hold(&mut self, jump: Jump, table: &Table) {
        table.prefetch(jump.pos.into());
        if let Some(landmarks) = self.steps.view.landmarks {
            landmarks.prefetch_rank(jump.pos);
        }
        self.held.push(jump);
    }

    #[inline(always)]
    fn offer_held<A: SearchGoal>(&mut self, frontier: &mut Frontier<Table, A>) {
        if let Some(landmarks) = self.steps.view.landmarks {
            self.held.iter().for_each(|jump| landmarks.prefetch_row(jump.pos));
        }
        for jump in self.held.iter() {
            frontier.offer(jump.pos, jump.cost, jump.arrival);
        }
    }

    /// Casts a live ray from `from`, which costs `cost`, and holds where it stops.
    #[inline(always)]
    fn ray<A: RayGoal>(
        &mut self,
        scan: Scan,
        (from, cost): (Pos, Cost),
        direction: Direction,
        frontier: &mut Frontier<Table, A>,
    ) {
        let length = self.planes.rays.cast_live(from, direction, 2 * scan.trip);
        frontier.tally.effort.scanned += u64::from(length);
        let (pos, cost) = (from.ahead(direction, length), cost + scan.costs.straight * length);
        self.hold(Jump { pos, cost, arrival: direction }, frontier.costs);
    }

    /// Casts a ray that may meet the goal, and so matters even if it ends at a wall.
    #[inline(always)]
    fn watchful_ray<A: RayGoal>(
        &mut self,
        scan: Scan,
        (from, cost): (Pos, Cost),
        direction: Direction,
        frontier: &mut Frontier<Table, A>,
    ) {
        let (length, live) = self.planes.rays.cast(from, direction, 2 * scan.trip);
        let scanned = &mut frontier.tally.effort.scanned;
        *scanned += u64::from(length);
        let hit = frontier
            .goal
            .heuristic()
            .lines_up(from)
            .then(|| frontier.goal.first_hit(from, direction, 1, length - 1, scanned));
        if let Some(length) = hit.flatten().or(live.then_some(length)) {
            let (pos, cost) = (from.ahead(direction, length), cost + scan.costs.straight * length);
            self.hold(Jump { pos, cost, arrival: direction }, frontier.costs);
        }
    }

    #[inline(always)]
    fn sweep<A: RayGoal>(
        &mut self,
        scan: Scan,
        node: &Node,
        direction: Direction,
        frontier: &mut Frontier<Table, A>,
    ) {
        let heuristic = frontier.goal.heuristic();
        let limit =
            (heuristic.steps_towards(node.pos(), direction) + 3 + scan.trip / 8).min(MAX_SWEEP);
        let mut sweep = self.planes.sweeps.look(node.pos(), direction, limit);
        // Whether the step after the sweep's last gets a node.
        let mut goes_on = sweep.length == limit;
        sweep.length -= u32::from(goes_on);
        let last = node.pos().ahead(direction, sweep.length);
        if self.sweeps_stop && !goes_on {
            goes_on =
                self.steps.moves.legal(self.planes.rays.neighbourhood(last)).contains(direction);
        }
        let step = scan.costs.of(direction.is_diagonal());
        let along = |steps| (node.pos().ahead(direction, steps), node.cost + step * steps);
        if heuristic.overlap(node.pos(), last) != (false, false) {
            goes_on |= Self::watch_for_goal(&mut sweep, node.pos(), direction, frontier);
            for (steps, side) in sweep.rays(direction) {
                self.watchful_ray(scan, along(steps), side, frontier);
            }
        } else {
            for (steps, side) in sweep.rays(direction) {
                self.ray(scan, along(steps), side, frontier);
            }
        }
        frontier.tally.effort.scanned += u64::from(sweep.length);
        if goes_on {
            let (pos, cost) = along(sweep.length + 1);
            self.hold(Jump { pos, cost, arrival: direction }, frontier.costs);
        }
    }

    /// Has `sweep` cast the rays that may meet the goal too. If it meets the goal itself, ends it
    /// just before, and says so.
    #[inline(always)]
    fn watch_for_goal<A: RayGoal>(
        sweep: &mut Sweep,
        from: Pos,
        direction: Direction,
        frontier: &mut Frontier<Table, A>,
    ) -> bool {
        let (columns, rows) = frontier.goal.heuristic().aligned_steps(from, direction);
        sweep.live[0] |= rows;
        sweep.live[1] |= if direction.is_diagonal() { columns } else { rows };
        let scanned = &mut frontier.tally.effort.scanned;
        let hit = ones(rows & columns & ((1 << sweep.length) - 1)).find(|before| {
            frontier.goal.first_hit(from, direction, before + 1, before + 1, scanned).is_some()
        });
        sweep.length = hit.unwrap_or(sweep.length);
        hit.is_some()
    }
}

impl<A: RayGoal> Expander<A> for Jumps<'_> {
    type Costs = Table;

    #[inline(always)]
    fn expand(&mut self, node: &Node, frontier: &mut Frontier<Table, A>) {
        self.held.clear();
        let (directions, costs) = self.steps.split(node, frontier);
        let scan =
            Scan { costs, trip: (node.key.0 >> self.key_shift).min(u64::from(MAX_RAY / 2)) as u32 };
        let (rays, here) = (directions.without(self.swept), (node.pos(), node.cost));
        if frontier.goal.heuristic().lines_up(node.pos()) {
            for direction in rays.iter() {
                self.watchful_ray(scan, here, direction, frontier);
            }
        } else {
            for direction in Directions(rays.0 & self.planes.sweeps.live(node.pos()).0).iter() {
                self.ray(scan, here, direction, frontier);
            }
        }
        for direction in Directions(directions.0 & self.swept.0).iter() {
            self.sweep(scan, node, direction, frontier);
        }
        self.offer_held(frontier);
    }
}
