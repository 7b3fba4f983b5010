//! Taking the wandering out of a path, where many paths cost the same.
//!
//! From each turn, the farthest stretch that two straight legs can replace at no more cost is
//! replaced. It is the string pulling of path smoothing, kept to the eight directions.

use crate::cost::Cost;
use crate::gallop::Gallop;
use crate::geometry::{Cell, Direction};
use crate::grid::View;
use crate::movement::Corners;
use crate::raster::Pos;
use crate::request::StepRules;
use crate::search::Effort;
use crate::search::grid::{Turns, Way};

/// The effort of pricing a step, in cells scanned.
const STEP_EFFORT: u64 = 96;

#[derive(Clone, Copy, Debug)]
struct Stop {
    pos: Pos,
    /// What the path costs as far as here.
    cost: Cost,
    /// The way here.
    way: Option<Way>,
}

/// Two legs, each a direction and a count of steps, and their cost.
type Shortcut = ([(Direction, u32); 2], Cost);

/// A path that is being straightened. It can stop after any step that it reads, and any shortcut
/// that it tries.
#[derive(Clone, Debug, Default)]
pub(super) struct Straightening {
    /// The path as it was found.
    waypoints: Vec<Cell>,
    /// How many of them are straightened. The rest are kept.
    count: usize,
    /// How many of them are in `stops`.
    read: usize,
    stops: Vec<Stop>,
    /// The stops that are reached by a link, last first once all are read.
    hops: Vec<usize>,
    /// The stop that the new path has come to.
    anchor: usize,
    gallop: Gallop,
    /// The farthest shortcut from the anchor so far.
    best: Option<Shortcut>,
    turns: Turns,
    /// The cost of the new path.
    cost: Cost,
}

impl Straightening {
    /// Takes a path out of `waypoints`, from `first` on, to straighten as far as its `count`th.
    pub fn begin(&mut self, waypoints: &mut Vec<Cell>, first: usize, count: usize) {
        self.count = count;
        self.waypoints.clear();
        self.waypoints.extend(waypoints.drain(first..));
        self.stops.clear();
        self.hops.clear();
        (self.read, self.anchor, self.gallop, self.best) = (0, 0, Gallop::default(), None);
        (self.turns, self.cost) = (Turns::default(), Cost::ZERO);
    }

    /// How much less than the old path the new one costs, once it is whole.
    pub fn saving(&self) -> Cost {
        Cost(self.stops.last().map_or(0, |last| last.cost.0) - self.cost.0)
    }

    pub fn memory(&self) -> usize {
        self.waypoints.capacity() * size_of::<Cell>() + self.stops.capacity() * size_of::<Stop>()
    }

    /// Appends the new path to `waypoints` until it is whole, which it then reports, or `effort`
    /// reaches `pause_at`.
    pub fn advance(
        &mut self,
        view: &View,
        rules: &StepRules,
        waypoints: &mut Vec<Cell>,
        effort: &mut Effort,
        pause_at: u64,
    ) -> bool {
        while effort.work() < pause_at {
            effort.scanned += STEP_EFFORT;
            if self.read < self.count {
                self.read_step(view, rules);
            } else if self.anchor + 1 < self.stops.len() {
                self.pull(view, rules, waypoints, &mut effort.scanned);
            } else {
                self.turns.pass(view.frame, self.stops[self.anchor].pos, None, waypoints);
                waypoints.extend(&self.waypoints[self.count..]);
                return true;
            }
        }
        false
    }

    fn read_step(&mut self, view: &View, rules: &StepRules) {
        // Only the marker of a link is outside the grid.
        let next = view.frame.pos(self.waypoints[self.read]);
        let to = next
            .or_else(|| view.frame.pos(self.waypoints[self.read + 1]))
            .expect("a link has an end");
        let stop = match (self.stops.last(), next) {
            (None, _) => Stop { pos: to, cost: Cost::ZERO, way: None },
            (Some(&Stop { pos: from, cost, .. }), None) => {
                self.read += 1;
                self.hops.push(self.stops.len());
                Stop {
                    pos: to,
                    cost: cost + view.link_cost(from, to).unwrap_or_default(),
                    way: Some(Way::Link { from }),
                }
            }
            (Some(&Stop { pos: from, cost, .. }), Some(_)) => {
                let direction = Direction::towards(view.frame.cell(from), view.frame.cell(to))
                    .expect("waypoints differ");
                let cost = cost + rules.sound_price(from, direction).unwrap_or_default();
                Stop { pos: from.ahead(direction, 1), cost, way: Some(Way::Step(direction)) }
            }
        };
        self.stops.push(stop);
        self.read += usize::from(stop.pos == to);
        if self.read == self.count {
            self.hops.reverse();
        }
    }

    /// Tries one more shortcut from the anchor, or takes the best.
    fn pull(
        &mut self,
        view: &View,
        rules: &StepRules,
        waypoints: &mut Vec<Cell>,
        scanned: &mut u64,
    ) {
        let (anchor, good) = (self.anchor, self.anchor + self.gallop.skipped + 1);
        let last = self.hops.last().map_or(self.stops.len(), |&hop| hop) - 1;
        if let Some(next) = self.gallop.next(last - anchor) {
            let shortcut = self.shortcut(view, rules, anchor + next, scanned);
            self.best = shortcut.or(self.best);
            return self.gallop.note(next, shortcut.is_some());
        }
        let (from, to) = (self.stops[anchor], self.stops[good]);
        match self.best.take() {
            Some((legs, cost)) => {
                let mut at = from.pos;
                for (direction, steps) in legs.into_iter().filter(|leg| leg.1 > 0) {
                    self.turns.pass(view.frame, at, Some(Way::Step(direction)), waypoints);
                    at = at.ahead(direction, steps);
                }
                self.cost = self.cost + cost;
            }
            None => {
                self.turns.pass(view.frame, from.pos, to.way, waypoints);
                self.cost = self.cost + Cost(to.cost.0 - from.cost.0);
            }
        }
        self.hops.pop_if(|&mut hop| hop == good);
        (self.anchor, self.gallop) = (good, Gallop::default());
    }

    /// Two legs from the anchor to a later stop that cost no more than the path between them.
    fn shortcut(
        &self,
        view: &View,
        rules: &StepRules,
        to: usize,
        scanned: &mut u64,
    ) -> Option<Shortcut> {
        let (from, to) = (self.stops[self.anchor], self.stops[to]);
        let (start, end) = (view.frame.cell(from.pos), view.frame.cell(to.pos));
        let (dx, dy) = (start.x.abs_diff(end.x), start.y.abs_diff(end.y));
        let towards = |end| Direction::towards(start, end).unwrap_or(Direction::East);
        let (across, down) =
            (towards(Cell { y: start.y, ..end }), towards(Cell { x: start.x, ..end }));
        let mut legs = match view.mover.corners {
            Corners::Never => [(across, dx), (down, dy)],
            _ => {
                [(towards(end), dx.min(dy)), (if dx > dy { across } else { down }, dx.abs_diff(dy))]
            }
        };
        let heading = self.turns.heading().map(Way::Step).or(self.stops[self.anchor + 1].way);
        if heading == Some(Way::Step(legs[1].0)) {
            legs.reverse();
        }
        let mut walk = |legs: [(Direction, u32); 2]| {
            let (mut at, mut cost) = (from.pos, Cost::ZERO);
            for direction in
                legs.into_iter().flat_map(|(direction, steps)| (0..steps).map(move |_| direction))
            {
                *scanned += STEP_EFFORT;
                cost = cost + rules.sound_price(at, direction)?;
                (from.cost + cost <= to.cost).then_some(())?;
                at = at.ahead(direction, 1);
            }
            Some((legs, cost))
        };
        walk(legs).or_else(|| (legs[0].1 > 0 && legs[1].1 > 0).then(|| walk([legs[1], legs[0]]))?)
    }
}
