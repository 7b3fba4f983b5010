//! A path on a grid that is used up as it is walked.

use serde::{Deserialize, Serialize};

use crate::crowd::{Lookahead, Vector};
use crate::geometry::{Cell, Direction, Point, Rect};
use crate::limits::MAX_SIDE;
use crate::route::{Leg, PathValidator, RouteRef};
use crate::status::Status;

/// An agent that has walked on since it asked joins its new path within this many steps.
const JOINED_WITHIN: usize = 64;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(in crate::agent) struct Trail {
    /// From `first` on: the last cell passed, then the turns that are ahead and the end.
    pub waypoints: Vec<Cell>,
    pub first: usize,
    /// The waypoints that links ahead leave, counted back from the end, so the next is the last.
    pub links: Vec<usize>,
    /// Whether it ends short of the goal.
    pub partial: bool,
    /// The cell of the goal that its end meets.
    pub target: Option<Cell>,
    /// Whether its end is not the end of the trip: the goal has moved, or may.
    pub provisional: bool,
    /// Whether such an end is reached.
    pub used_up: bool,
    /// How a body steers along it.
    pub pursuit: Option<Pursuit>,
}

/// How a body steers along a path, as far as its first link.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(in crate::agent) struct Pursuit {
    pub lookahead: Lookahead,
    /// Where the path ends or takes a link, and its length after that.
    pub finish: Vector,
    pub beyond: f64,
    /// The steps of the path of cells that it has passed.
    pub steps_taken: u32,
    /// The looks in a row that found none of the path in sight.
    pub blind_looks: u8,
}

impl Pursuit {
    pub fn new(lookahead: Lookahead, finish: Vector, beyond: f64) -> Self {
        Self { lookahead, finish, beyond, steps_taken: 0, blind_looks: 0 }
    }

    fn is_sound(&self) -> bool {
        let is_near = self.finish.distance(self.lookahead.aim.point) < 1e5;
        is_near && (0.0..1e10).contains(&self.beyond) && self.lookahead.is_sound()
    }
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

    /// Goes round each corner that a diagonal step cuts, as a disc must.
    pub fn round_corners(&mut self, validator: &PathValidator) {
        let (mut cells, mut hops) = (vec![self.passed()], Vec::new());
        while let (from, is_link) = (self.passed(), self.is_at_link())
            && let Some(to) = self.advance()
        {
            hops.extend(is_link.then_some(cells.len() - 1));
            cells.extend(
                way_round(from, to, validator).filter(|_| !is_link).into_iter().chain([to]),
            );
        }
        self.links = hops.into_iter().rev().map(|hop| cells.len() - 1 - hop).collect();
        (self.waypoints, self.first) = (cells, 0);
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

    /// The legs ahead that depend on a position in one of `areas`.
    pub fn legs_touching(&self, areas: &[Rect]) -> impl Iterator<Item = Leg> {
        self.legs().filter(|leg| areas.iter().any(|area| depends_on(leg.from, leg.to, area)))
    }
}

/// The open side of a diagonal step that has only one.
pub(super) fn way_round(from: Cell, to: Cell, validator: &PathValidator) -> Option<Cell> {
    let is_open = |side| validator.first_break(Leg::all(&[from, side, to], []), 0).is_none();
    let sides = [Cell::new(from.x, to.y), Cell::new(to.x, from.y)];
    match sides.map(|side| from.x != to.x && from.y != to.y && is_open(side)) {
        [true, false] => Some(sides[0]),
        [false, true] => Some(sides[1]),
        _ => None,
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
