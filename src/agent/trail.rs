//! A path on a grid that is used up as it is walked.

use serde::{Deserialize, Serialize};

use crate::geometry::{Cell, Direction, Rect};
use crate::limits::MAX_SIDE;
use crate::route::RouteRef;
use crate::status::Status;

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
    /// Whether the last step found that the mover could walk all of it.
    #[serde(skip)]
    pub checked: bool,
}

impl Trail {
    /// `None` for a route without a path.
    pub fn new(route: RouteRef) -> Option<Self> {
        let (partial, target) = (route.status() == Status::Partial, route.target());
        let waypoints = route.waypoints().to_vec();
        Some(Self { waypoints, first: 0, partial, target, checked: false })
            .filter(Self::is_well_formed)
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
