//! Jump point search: successors at the ends of scans over even ground.
//!
//! A *ray* is a straight scan. A *sweep* steps diagonally (vertically, without diagonals) and
//! casts two rays from each position, whose ends become successors with no node for the turn.
//! Both are bounded: one that is cut short leaves a node that carries it on if the search gets
//! that far. Where it is cut depends on the node alone, never on a budget.

use super::{Aim, Charge, Estimate, Expander, Frontier, Node, Pages, Steps, Table};
use crate::cost::{Cost, StepCosts};
use crate::geometry::Direction;
use crate::grid::{Corners, Cursor, Directions, Pos, Rays, View, WINDOW};

/// An aim that scans can find without visiting every position.
pub(crate) trait RayAim: Aim {
    /// Its window holds every position that meets the goal.
    fn window(&self) -> &Estimate;

    /// The least of `first..=last` steps from `from` at which the goal is met.
    fn first_hit(
        &mut self,
        from: Pos,
        direction: Direction,
        first: u32,
        last: u32,
        scanned: &mut u64,
    ) -> Option<u32>;
}

const MAX_RAY_WINDOWS: u32 = 8;
const MAX_SWEEP: u32 = 64;

pub(crate) struct Jumps<'a> {
    steps: Steps<'a>,
    rays: &'a Rays,
    corners: Corners,
    /// The directions that are swept; the others are rays.
    swept: Directions,
    /// Turns a key into about as many cells.
    key_shift: u32,
}

/// What the scans from one node share.
#[derive(Clone, Copy)]
struct Scan {
    costs: StepCosts,
    /// The cells after which a ray is cut.
    ray_limit: u32,
    /// The steps that a sweep may take past its nearest approach to the goal.
    detour: u32,
}

impl<'a> Jumps<'a> {
    pub fn new(view: View<'a>, charge: Charge) -> Self {
        let corners = view.mover.corners;
        let vertical = 1 << Direction::South as u8 | 1 << Direction::North as u8;
        Self {
            steps: Steps::new(view, charge, true),
            rays: &view.planes.rays,
            corners,
            swept: Directions(if corners == Corners::Never { vertical } else { 0xf0 }),
            key_shift: Estimate::least_steps(&view).straight.0.max(1).ilog2(),
        }
    }

    /// How far a ray from `at` gets, and whether it ends on an open position and not a wall.
    /// `open` is the window there.
    #[inline(always)]
    fn cast(&self, direction: Direction, mut at: Cursor, open: u64, limit: u32) -> (u32, bool) {
        let length = (self.rays.pass(direction, at) | 1).trailing_ones();
        if length <= WINDOW {
            return (length, open >> length & 1 != 0);
        }
        let mut passed = WINDOW;
        while passed < limit {
            at = at.next_window();
            let length = self.rays.pass(direction, at).trailing_ones();
            if length <= WINDOW {
                return (passed + length, self.rays.open(at) >> length & 1 != 0);
            }
            passed += WINDOW;
        }
        (passed, true)
    }

    /// Casts a ray from `from`, which costs `cost`, and offers where it stops.
    #[inline(always)]
    #[allow(clippy::too_many_arguments)]
    fn ray<A: RayAim>(
        &self,
        scan: &Scan,
        from: Pos,
        cost: Cost,
        direction: Direction,
        at: Cursor,
        open: u64,
        lines_up: bool,
        frontier: &mut Frontier<Table, A>,
    ) {
        let (mut length, mut live) = self.cast(direction, at, open, scan.ray_limit);
        frontier.tally.stats.scanned += u64::from(length);
        if lines_up
            && let Some(hit) = frontier.aim.first_hit(
                from,
                direction,
                1,
                length - 1,
                &mut frontier.tally.stats.scanned,
            )
        {
            (length, live) = (hit, true);
        }
        if live {
            frontier.offer(
                from.ahead(direction, length),
                cost + scan.costs.straight * length,
                Some(direction),
            );
        }
    }

    #[inline(always)]
    fn sweep<A: RayAim>(
        &self,
        scan: &Scan,
        node: &Node,
        direction: Direction,
        frontier: &mut Frontier<Table, A>,
    ) {
        use Direction::{East, North, South, West};
        const SIDES: [[Direction; 2]; 8] = [
            [East, West],
            [East, West],
            [East, West],
            [East, West],
            [East, South],
            [West, South],
            [West, North],
            [East, North],
        ];
        let (rays, [one, other], diagonal) =
            (self.rays, SIDES[direction as usize], direction.is_diagonal());
        let (stride_one, stride_other) =
            (rays.stride(one, direction), rays.stride(other, direction));
        let (mut at_one, mut at_other) = (rays.cursor(one, node.pos), rays.cursor(other, node.pos));
        let (mut pos, mut cost, step) = (node.pos, node.cost, scan.costs.of(diagonal));
        // Bit 1 of a window is the side that the next diagonal step passes.
        let side_bit = u64::from(diagonal) << 1;
        let mut brushed_wall = self.corners != Corners::Strict
            && !(rays.open(at_one) & rays.open(at_other)) & side_bit != 0;
        let mut left =
            (frontier.aim.window().steps_towards(pos, direction) + scan.detour).min(MAX_SWEEP);
        loop {
            (at_one, at_other) = (at_one.moved(stride_one), at_other.moved(stride_other));
            let (open_one, open_other) = (rays.open(at_one), rays.open(at_other));
            if open_one & 1 == 0 {
                return;
            }
            (pos, cost, left) = (pos.ahead(direction, 1), cost + step, left - 1);
            let lines_up = frontier.aim.window().lines_up(pos);
            if left == 0
                || (lines_up
                    && frontier
                        .aim
                        .first_hit(pos, direction, 0, 0, &mut frontier.tally.stats.scanned)
                        .is_some())
                || (self.steps.view.weights.is_some()
                    && self.steps.view.planes.evenness.uneven().get(pos))
                || (brushed_wall && self.may_turn_back(pos, direction))
            {
                return frontier.offer(pos, cost, Some(direction));
            }
            self.ray(scan, pos, cost, one, at_one, open_one, lines_up, frontier);
            self.ray(scan, pos, cost, other, at_other, open_other, lines_up, frontier);
            brushed_wall = !(open_one & open_other) & side_bit != 0;
            if brushed_wall && !self.corners.allows(open_one & 2 != 0, open_other & 2 != 0) {
                return;
            }
        }
    }

    /// Whether a path that has just cut a corner diagonally may have to go round it.
    fn may_turn_back(&self, pos: Pos, arrival: Direction) -> bool {
        let onward = self.steps.moves.canonical(Some(arrival), self.rays.neighbourhood(pos));
        onward.0 & self.swept.0 & !(1 << arrival as u8) != 0
    }
}

impl<A: RayAim> Expander<A> for Jumps<'_> {
    type Costs = Table;

    fn costs<'a>(table: &'a mut Table, _: &'a mut Pages) -> &'a mut Table {
        table
    }

    #[inline(always)]
    fn expand(&mut self, node: &Node, frontier: &mut Frontier<Table, A>) {
        let around = self.rays.neighbourhood(node.pos);
        let Some(costs) = self.steps.even_costs(node.pos, around) else {
            return self.steps.expand_uneven(node, around, frontier);
        };
        // A short trip gets short scans, so that its cost does not depend on the map's size.
        let trip = (node.key.0 >> self.key_shift).min(1024) as u32;
        let scan = Scan {
            costs,
            ray_limit: (2 * trip).min(MAX_RAY_WINDOWS * WINDOW),
            detour: 3 + (trip / 4).min(21),
        };
        let directions = self.steps.moves.canonical(node.arrival, around);
        let lines_up = frontier.aim.window().lines_up(node.pos);
        for direction in Directions(directions.0 & !self.swept.0).iter() {
            let at = self.rays.cursor(direction, node.pos);
            self.ray(
                &scan,
                node.pos,
                node.cost,
                direction,
                at,
                self.rays.open(at),
                lines_up,
                frontier,
            );
        }
        for direction in Directions(directions.0 & self.swept.0).iter() {
            self.sweep(&scan, node, direction, frontier);
        }
    }
}
