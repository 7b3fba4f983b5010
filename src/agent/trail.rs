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
    /// The waypoints that links ahead leave, counted back from the end, so the next is the last.
    #[serde(default)]
    links: Vec<usize>,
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
    /// Until the step with this number, its trip needs no looking over unless an edit touches it.
    #[serde(skip)]
    pub quiet_until: u64,
}

impl Trail {
    /// `None` for a route without a path.
    pub fn new(route: RouteRef) -> Option<Self> {
        let (partial, target) = (route.status() == Status::Partial, route.target());
        let waypoints = route.waypoints().to_vec();
        let from_end = |hop: usize| waypoints.len().saturating_sub(hop).saturating_sub(1);
        let mut links: Vec<_> = route.hops().map(from_end).collect();
        links.reverse();
        Some(Self { waypoints, links, partial, target, ..Self::at(Cell::default()) })
            .filter(Self::is_well_formed)
    }

    /// A path of one cell.
    pub fn at(cell: Cell) -> Self {
        Self {
            waypoints: vec![cell],
            first: 0,
            links: Vec::new(),
            partial: false,
            target: None,
            provisional: false,
            used_up: false,
            pursuit: None,
            checked: false,
            quiet_until: 0,
        }
    }

    /// Makes it begin at `cell`, with a way of one or two legs to the nearest of its first cells.
    /// Says whether there is such a way.
    pub fn join_near(&mut self, cell: Cell, validator: &PathValidator) -> bool {
        let span =
            |to: Cell| (i64::from(to.x) - i64::from(cell.x), i64::from(to.y) - i64::from(cell.y));
        let early = [self.passed()].into_iter().chain(self.cells_to_link()).take(JOINED_WITHIN);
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

    /// What is left of it.
    pub fn legs(&self) -> impl Iterator<Item = Leg> {
        Leg::all(
            self.rest(),
            self.links.iter().rev().map(|from_end| self.rest().len() - 1 - from_end),
        )
    }

    /// The waypoints that are left, up to the entrance of the first link.
    fn rest_to_link(&self) -> &[Cell] {
        &self.waypoints[self.first..self.waypoints.len() - self.links.last().unwrap_or(&0)]
    }

    /// Both ends of the first link that is left.
    pub fn link_ahead(&self) -> Option<[Cell; 2]> {
        let exit = self.waypoints.len() - self.links.last()?;
        Some([self.waypoints[exit - 1], self.waypoints[exit]])
    }

    /// Whether its next move is by a link.
    pub fn is_at_link(&self) -> bool {
        self.links.last() == Some(&(self.rest().len() - 1))
    }

    /// The positions after the one last passed, up to the entrance of the first link.
    pub fn cells_to_link(&self) -> impl Iterator<Item = Cell> {
        self.rest_to_link().array_windows().flat_map(|&[from, to]| {
            let (dx, dy) = ((to.x - from.x).signum(), (to.y - from.y).signum());
            let steps = from.x.abs_diff(to.x).max(from.y.abs_diff(to.y)) as i32;
            (1..steps + 1).map(move |step| Cell::new(from.x + dx * step, from.y + dy * step))
        })
    }

    /// The length that is left to walk, in cells.
    pub fn length(&self) -> f64 {
        self.legs().filter(|leg| !leg.is_link).map(leg_length).sum()
    }

    pub fn length_to_link(&self) -> f64 {
        self.legs().take_while(|leg| !leg.is_link).map(leg_length).sum()
    }

    /// The part from `cell` on, if the path passes it.
    pub fn joined_at(mut self, cell: Cell) -> Option<Self> {
        while self.passed() != cell {
            self.advance()?;
        }
        Some(self)
    }

    /// Whether it has a cell, and each leg but a link is a straight or 45° line that fits a grid.
    pub fn is_well_formed(&self) -> bool {
        self.first < self.waypoints.len()
            && self.pursuit.as_ref().is_none_or(Pursuit::is_sound)
            && self.links.is_sorted_by(|one, next| one < next)
            && self.links.iter().all(|from_end| (1..self.rest().len()).contains(from_end))
            && self.legs().all(|Leg { from, to, is_link }| {
                let (dx, dy) = (from.x.abs_diff(to.x), from.y.abs_diff(to.y));
                (1..MAX_SIDE).contains(&dx.max(dy)) && (is_link || dx == dy || dx == 0 || dy == 0)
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

    /// The position that the move in hand leads to; `None` at the end.
    pub fn next_cell(&self) -> Option<Cell> {
        let &waypoint = self.rest().get(1)?;
        match self.is_at_link() {
            true => Some(waypoint),
            false => self.passed().step(Direction::towards(self.passed(), waypoint)?),
        }
    }

    /// Makes the move in hand, and returns where it leads.
    pub fn advance(&mut self) -> Option<Cell> {
        let cell = self.next_cell()?;
        if self.is_at_link() {
            self.links.pop();
        }
        self.first += usize::from(self.waypoints[self.first + 1] == cell);
        self.waypoints[self.first] = cell;
        Some(cell)
    }

    /// Goes on to the far end of the first link, if there is one.
    pub fn pass_link(&mut self) {
        if let Some(from_end) = self.links.pop() {
            (self.first, self.pursuit) = (self.waypoints.len() - from_end, None);
        }
    }

    /// Whether any of `areas` holds a position that the steps ahead depend on.
    pub fn may_touch(&self, areas: &[Rect]) -> bool {
        let legs = || self.rest().array_windows();
        areas.iter().any(|area| legs().any(|&[from, to]| depends_on(from, to, area)))
    }

    /// The legs ahead for which that is so.
    pub fn legs_touching(&self, areas: &[Rect]) -> impl Iterator<Item = Leg> {
        self.legs().filter(|leg| areas.iter().any(|area| depends_on(leg.from, leg.to, area)))
    }
}

/// The rectangle round a leg takes in the cells beside its diagonal steps.
fn depends_on(from: Cell, to: Cell, area: &Rect) -> bool {
    from.x.max(to.x) >= area.x
        && from.y.max(to.y) >= area.y
        && i64::from(from.x.min(to.x)) < area.right()
        && i64::from(from.y.min(to.y)) < area.bottom()
}

fn leg_length(Leg { from, to, .. }: Leg) -> f64 {
    let point = |cell: Cell| Point::new(cell.x.into(), cell.y.into());
    point(from).distance(point(to))
}
