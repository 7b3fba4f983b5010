//! Jump point search (Harabor and Grastien, 2011): successors at the ends of scans over even ground.
//!
//! We prune the jump points on diagonals as their 2014 paper does. Our changes: a position whose
//! neighbours differ in weight stops every scan, so it is exact with weights; a cliff forces turns
//! as a wall does, but for steps that may be one-way; and scans are bounded.
//!
//! A *ray* is a straight scan. A *sweep* steps diagonally (vertically, without diagonals) and
//! casts two rays from each position, whose ends become successors with no node for the turn.
//! Both are bounded: one that is cut short leaves a node that carries it on if the search gets
//! that far. Where it is cut depends on the node alone, never on a budget.

use super::{GroundBound, Heuristic, Steps};
use crate::cost::{Cost, StepCosts};
use crate::geometry::Direction;
use crate::grid::{
    Directions, Heading, MAX_SWEEP, Neighbourhood, SCAN_WINDOW, ScanTables, Sweep, View, sides,
};
use crate::index::{Aim, MoverIndex, StoredJumps};
use crate::movement::Corners;
use crate::profile::part;
use crate::raster::{Pos, ones};
use crate::search::{Expander, Frontier, Node, SearchGoal, Sequel, Table, Via};

/// A goal that scans can find without visiting every position.
pub(crate) trait RayGoal: SearchGoal {
    fn heuristic(&self) -> &Heuristic<'_>;

    /// The first position of `line`, going in `direction`, at which the goal may be met.
    fn first_hit(&mut self, line: [Pos; 2], direction: Direction, scanned: &mut u64)
    -> Option<Pos>;
}

/// The cells after which the longest ray is cut.
const MAX_RAY: u32 = 8 * SCAN_WINDOW;

/// Where a scan ended.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Jump {
    pos: Pos,
    cost: Cost,
    via: Via,
    by_index: Cost,
}

pub(crate) struct Jumps<'a> {
    steps: Steps<'a>,
    scans: &'a ScanTables,
    /// The index that the search goes by, aimed at its ends.
    index: Option<(&'a MoverIndex, &'a Aim)>,
    /// The index's jumps, and what their steps cost.
    stored: Option<(&'a StoredJumps, StepCosts)>,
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
    pub fn new(
        view: View<'a>,
        heading: Heading,
        aim: Option<&'a Aim>,
        held: &'a mut Vec<Jump>,
    ) -> Self {
        let corners = view.mover.corners;
        Self {
            steps: Steps::new(view, heading, true),
            scans: view.planes.scans_for(heading),
            index: view.index.zip(aim),
            stored: (view.index.and_then(MoverIndex::jumps))
                .filter(|_| view.mover.has_canonical_paths() && !view.has_terrain())
                .map(|stored| (stored, StepCosts::new(1.0, view.mover.metric.diagonal()))),
            swept: Directions::swept(corners),
            sweeps_stop: matches!(corners, Corners::Relaxed | Corners::Always)
                || view.weights.is_some()
                || view.has_terrain(),
            key_shift: GroundBound::least_steps(&view).straight.0.max(1).ilog2(),
            held,
        }
    }

    #[inline(always)]
    fn hold(&mut self, pos: Pos, cost: Cost, via: impl Into<Via>, table: &Table) {
        table.prefetch(pos.into());
        // Nothing waits for this until the node's scans are done, so they hide its cache misses.
        let by_index = match self.index {
            Some((index, aim)) => part!(bounds, index.bound(pos, aim)),
            None => Cost::ZERO,
        };
        self.held.push(Jump { pos, cost, via: via.into(), by_index });
    }

    #[inline(always)]
    fn offer_held<A: RayGoal>(&mut self, frontier: &mut Frontier<Table, A>) {
        for &Jump { pos, cost, via, by_index } in self.held.iter() {
            frontier.offer_with(
                pos.into(),
                cost,
                via,
                #[inline(always)]
                |goal| goal.heuristic().above(pos, by_index),
            );
        }
    }

    #[inline(always)]
    fn is_steep(&self, from: Pos, direction: Direction) -> bool {
        let cliffs = self.steps.view.planes.cliffs.as_ref();
        cliffs.is_some_and(|cliffs| cliffs.is_steep(from, direction, self.steps.heading))
    }

    /// Whether cliffs allow a step from a position round which these are `free`.
    #[inline(always)]
    fn clears_cliffs(&self, from: Pos, free: Neighbourhood, direction: Direction) -> bool {
        !self.is_steep(from, direction)
            && self.steps.view.moves_among(from, free, self.steps.heading).contains(direction)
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
        let length = self.scans.rays.cast_live(from, direction, 2 * scan.trip);
        frontier.tally.effort.scanned += u64::from(length);
        let (pos, cost) = (from.ahead(direction, length), cost + scan.costs.straight * length);
        self.hold(pos, cost, direction, frontier.costs);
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
        let (length, is_open) = self.scans.rays.cast(from, direction, 2 * scan.trip);
        let live = is_open && !self.is_steep(from.ahead(direction, length - 1), direction);
        let scanned = &mut frontier.tally.effort.scanned;
        *scanned += u64::from(length);
        let line = [1, length - 1].map(|steps| from.ahead(direction, steps));
        let may_hit = length > 1 && frontier.goal.heuristic().ground.lines_up(from);
        let hit = may_hit.then(|| frontier.goal.first_hit(line, direction, scanned)).flatten();
        let steps = |to: Pos| to.x().abs_diff(from.x()) + to.y().abs_diff(from.y());
        if let Some(length) = hit.map(steps).or(live.then_some(length)) {
            let (pos, cost) = (from.ahead(direction, length), cost + scan.costs.straight * length);
            self.hold(pos, cost, direction, frontier.costs);
        }
    }

    /// Casts those of the node's own `rays` too that go to its sides, and takes them out.
    #[inline(always)]
    fn sweep<A: RayGoal>(
        &mut self,
        scan: Scan,
        node: &Node,
        direction: Direction,
        rays: &mut Directions,
        frontier: &mut Frontier<Table, A>,
    ) {
        let bearing = frontier.goal.heuristic().ground.bearing(node.pos(), direction);
        let limit = (bearing.steps_towards() + 3 + scan.trip / 8).min(MAX_SWEEP);
        let mut sweep = self.scans.sweeps.look(node.pos(), direction, limit);
        // Whether the step after the sweep's last gets a node.
        let mut goes_on = sweep.length == limit;
        sweep.length -= u32::from(goes_on);
        if self.sweeps_stop && !goes_on {
            let last = node.pos().ahead(direction, sweep.length);
            let free = self.scans.rays.neighbourhood(last);
            goes_on = self.steps.moves.legal(free).contains(direction)
                && (self.steps.view.planes.cliffs.is_none()
                    || self.clears_cliffs(last, free, direction));
        }
        let step = scan.costs.of(direction.is_diagonal());
        let (from, cost) = (node.pos(), node.cost);
        let along = move |steps| (from.ahead(direction, steps), cost + step * steps);
        let [one, other] = sides(direction).map(|side| side as u32);
        let own = [one, other].map(|side| !1 | u64::from(rays.0) >> side);
        rays.0 &= !(1_u32 << one | 1 << other) as u8;
        let take_own_rays =
            |sweep: &mut Sweep| sweep.live = [sweep.live[0] & own[0], sweep.live[1] & own[1]];
        if bearing.lines_up_within(sweep.length) {
            goes_on |= Self::watch_for_goal(&mut sweep, node.pos(), direction, frontier);
            take_own_rays(&mut sweep);
            for (steps, side) in sweep.rays(direction) {
                self.watchful_ray(scan, along(steps), side, frontier);
            }
        } else {
            take_own_rays(&mut sweep);
            for (steps, side) in sweep.rays(direction) {
                self.ray(scan, along(steps), side, frontier);
            }
        }
        frontier.tally.effort.scanned += u64::from(sweep.length);
        if goes_on {
            let (pos, cost) = along(sweep.length + 1);
            self.hold(pos, cost, direction, frontier.costs);
        }
    }

    /// Holds the stored successors of `node`, if they are what its scans would lead to.
    #[inline(always)]
    fn recall<A: RayGoal>(&mut self, node: &Node, frontier: &Frontier<Table, A>) -> Option<()> {
        let ((stored, steps), ground) = (self.stored?, &frontier.goal.heuristic().ground);
        let origin = (node.pos(), node.arrival()?, node.via.origin());
        for jump in stored.from(origin, |first, last| ground.overlaps(first, last))? {
            stored.prefetch(jump.onward);
            let via = Via::stored_jump(jump.arrival(), jump.onward);
            self.hold(jump.end(), node.cost + jump.cost(steps), via, frontier.costs);
        }
        Some(())
    }

    /// Holds the successors of `node`.
    #[inline(always)]
    fn scan<A: RayGoal>(&mut self, node: &Node, frontier: &mut Frontier<Table, A>) {
        let (directions, costs) = self.steps.split(node, frontier);
        let scan =
            Scan { costs, trip: (node.key.0 >> self.key_shift).min(u64::from(MAX_RAY / 2)) as u32 };
        let (mut rays, here) = (directions.without(self.swept), (node.pos(), node.cost));
        // Two loops, so that each is compiled for the one kind of sweep that it has.
        let sweeps = directions.0 & self.swept.0;
        for diagonal in ones((sweeps >> 4).into()) {
            self.sweep(scan, node, Direction::nth(diagonal | 4), &mut rays, frontier);
        }
        for vertical in ones((sweeps & 15).into()) {
            self.sweep(scan, node, Direction::nth(vertical & 2 | 1), &mut rays, frontier);
        }
        if frontier.goal.heuristic().ground.lines_up(node.pos()) {
            for direction in rays.iter() {
                self.watchful_ray(scan, here, direction, frontier);
            }
        } else if rays.0 != 0 {
            for direction in Directions(rays.0 & self.scans.sweeps.live(node.pos()).0).iter() {
                self.ray(scan, here, direction, frontier);
            }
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
        let (columns, rows) = frontier.goal.heuristic().ground.aligned_steps(from, direction);
        sweep.live[0] |= rows;
        sweep.live[1] |= if direction.is_diagonal() { columns } else { rows };
        let scanned = &mut frontier.tally.effort.scanned;
        let hit = ones(rows & columns & ((2 << sweep.length) - 2)).find(|&steps| {
            frontier.goal.first_hit([from.ahead(direction, steps); 2], direction, scanned).is_some()
        });
        sweep.length = hit.map_or(sweep.length, |steps| steps - 1);
        hit.is_some()
    }
}

impl<A: RayGoal> Expander<A> for Jumps<'_> {
    type Costs = Table;

    #[inline(always)]
    fn resume(&mut self, sequel: Sequel, frontier: &mut Frontier<Table, A>) {
        self.steps.take_links(sequel, frontier);
    }

    #[inline(always)]
    fn expand(&mut self, node: &Node, frontier: &mut Frontier<Table, A>) {
        self.held.clear();
        if part!(scanning, self.recall(node, frontier)).is_none() {
            part!(scanning, self.scan(node, frontier));
        }
        part!(open_list, self.offer_held(frontier));
    }
}
