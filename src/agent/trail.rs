//! A path on a grid that is used up as it is walked.

use serde::{Deserialize, Serialize};

use super::bodies::Pursuit;
use crate::geometry::{Cell, Direction, Point, Rect};
use crate::limits::MAX_SIDE;
use crate::route::{Leg, PathValidator, RouteRef};
use crate::status::Status;

/// An agent that has walked on since it asked joins its new path within this many steps.
const JOINED_WITHIN: usize = 64;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Trail {
    /// From `first` on: the last cell passed, then the turns that are ahead and the end.
    waypoints: Vec<Cell>,
    first: usize,
    /// Whether it ends short of the goal.
    pub partial: bool,
    /// The cell of the goal that its end meets.
    pub target: Option<Cell>,
    /// Whether its end is not the end of the trip: the goal has moved, or may.
    #[serde(default)]
    pub provisional: bool,
    /// Whether such an end is reached.
    #[serde(default)]
    pub used_up: bool,
    /// How a body steers along it.
    #[serde(default)]
    pub pursuit: Option<Pursuit>,
    /// Whether the last step found that the mover could walk all of it.
    #[serde(skip)]
    pub checked: bool,
}

impl Trail {
    /// `None` for a route without a path.
    pub fn new(route: RouteRef) -> Option<Self> {
        let (partial, target) = (route.status() == Status::Partial, route.target());
        let waypoints = route.waypoints().to_vec();
        Some(Self { waypoints, partial, target, ..Self::at(Cell::default()) })
            .filter(Self::is_well_formed)
    }

    /// A path of one cell.
    pub fn at(cell: Cell) -> Self {
        Self {
            waypoints: vec![cell],
            first: 0,
            partial: false,
            target: None,
            provisional: false,
            used_up: false,
            pursuit: None,
            checked: false,
        }
    }

    /// Makes it begin at `cell`, with a way of one or two legs to the nearest of its first cells.
    /// Says whether there is such a way.
    pub fn join_near(&mut self, cell: Cell, validator: &PathValidator) -> bool {
        let span =
            |to: Cell| (i64::from(to.x) - i64::from(cell.x), i64::from(to.y) - i64::from(cell.y));
        let early = [self.passed()].into_iter().chain(self.cells_ahead()).take(JOINED_WITHIN);
        // Of those as near, the last, so that it does not turn back.
        let nearest = early.enumerate().min_by_key(|&(steps, to)| {
            (span(to).0.abs().max(span(to).1.abs()), std::cmp::Reverse(steps))
        });
        let Some((steps, to)) = nearest else { return false };
        let (dx, dy) = span(to);
        let slant = dx.abs().min(dy.abs());
        let (across, down) = ((slant * dx.signum()) as i32, (slant * dy.signum()) as i32);
        let turns =
            [Cell::new(cell.x + across, cell.y + down), Cell::new(to.x - across, to.y - down)];
        let is_open =
            |&turn: &Cell| validator.first_break(Leg::all(&[cell, turn, to], []), 0).is_none();
        let Some(turn) = turns.into_iter().find(is_open) else { return false };
        (0..steps).for_each(|_| _ = self.advance());
        self.waypoints = [cell, turn].iter().chain(self.rest()).copied().collect();
        self.waypoints.dedup();
        self.first = 0;
        true
    }

    /// The positions after the one last passed.
    pub fn cells_ahead(&self) -> impl Iterator<Item = Cell> {
        self.rest().array_windows().flat_map(|&[from, to]| {
            let (dx, dy) = ((to.x - from.x).signum(), (to.y - from.y).signum());
            let steps = from.x.abs_diff(to.x).max(from.y.abs_diff(to.y)) as i32;
            (1..steps + 1).map(move |step| Cell::new(from.x + dx * step, from.y + dy * step))
        })
    }

    /// The length of what is left, in cells.
    pub fn length(&self) -> f64 {
        let point = |cell: Cell| Point::new(cell.x.into(), cell.y.into());
        self.rest().array_windows().map(|&[from, to]| point(from).distance(point(to))).sum()
    }

    /// The part from `cell` on, if the path passes it.
    pub fn joined_at(mut self, cell: Cell) -> Option<Self> {
        while self.passed() != cell {
            self.advance()?;
        }
        Some(self)
    }

    /// Whether it has a cell, and each leg is a straight or 45° line that fits a grid.
    pub fn is_well_formed(&self) -> bool {
        self.first < self.waypoints.len()
            && self.pursuit.as_ref().is_none_or(Pursuit::is_sound)
            && self.rest().array_windows().all(|&[from, to]| {
                let (dx, dy) = (from.x.abs_diff(to.x), from.y.abs_diff(to.y));
                (1..MAX_SIDE).contains(&dx.max(dy)) && (dx == dy || dx == 0 || dy == 0)
            })
    }

    pub fn rest(&self) -> &[Cell] {
        &self.waypoints[self.first..]
    }

    pub fn passed(&self) -> Cell {
        self.waypoints[self.first]
    }

    pub fn end(&self) -> Cell {
        self.waypoints[self.waypoints.len() - 1]
    }

    /// The step in hand and the cell that it enters; `None` at the end.
    pub fn next_step(&self) -> Option<(Direction, Cell)> {
        let direction = Direction::towards(self.passed(), *self.rest().get(1)?)?;
        Some((direction, self.passed().step(direction)?))
    }

    /// Takes the step in hand, and returns it.
    pub fn advance(&mut self) -> Option<(Direction, Cell)> {
        let (direction, cell) = self.next_step()?;
        self.first += usize::from(self.waypoints[self.first + 1] == cell);
        self.waypoints[self.first] = cell;
        Some((direction, cell))
    }

    /// Whether any of `areas` holds a position that the steps ahead depend on. The rectangle
    /// round a leg takes in the cells beside its diagonal steps.
    pub fn may_touch(&self, areas: &[Rect]) -> bool {
        let overlaps = |from: Cell, to: Cell, area: &Rect| {
            from.x.max(to.x) >= area.x
                && from.y.max(to.y) >= area.y
                && i64::from(from.x.min(to.x)) < area.right()
                && i64::from(from.y.min(to.y)) < area.bottom()
        };
        let legs = || self.rest().array_windows();
        areas.iter().any(|area| legs().any(|&[from, to]| overlaps(from, to, area)))
    }
}
