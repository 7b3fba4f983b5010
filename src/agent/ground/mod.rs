//! A grid as one body meets it.

mod cliffs;

use super::options::AgentOptions;
use super::surroundings::Surroundings;
use crate::crowd::{Priced, Vector, Walls, floor};
use crate::geometry::{Cell, Direction, Point, Rect};
use crate::goal_set::GoalSet;
use crate::grid::{Directions, LayerId, MoverId, Neighbourhood, Payment, View};
use crate::layout::{CellShape, Layout};
use crate::queue::StoredRequest;
use crate::raster::{BitPlane, SECTOR, Span};
use crate::request::{Goal, Target};
use crate::sorting::find_in_rows;

/// The longest line that is trusted to keep to rules that only a context knows, in cells.
const LONGEST_RULED_LINE: f64 = 2.1;

impl Layout {
    #[inline]
    pub(super) fn in_cells(&self, point: Point) -> Vector {
        let (x, y) = self.unproject(point);
        Vector::new(x, y)
    }

    /// A move in the world, in cells.
    pub(super) fn direction(&self, shift: Point) -> Vector {
        let (x, y) = self.direction_in_cells(shift);
        Vector::new(x, y)
    }

    /// A direction in cells, in the world.
    #[inline]
    pub(super) fn direction_in_world(&self, way: Vector) -> Vector {
        let (Point { x: width, y: height }, Vector { x, y }) = (self.cell_size(), way);
        match self.shape() {
            CellShape::Square => Vector::new(x * width, y * height),
            CellShape::IsometricRight => Vector::new((x + y) * width, (y - x) * height),
            CellShape::IsometricDown => Vector::new((x - y) * width, (x + y) * height),
        }
    }

    #[inline]
    pub(super) fn in_world(&self, point: Vector) -> Point {
        self.project(point.x, point.y)
    }
}

/// Where a mover can be, and what its order has it keep away from.
#[derive(Clone, Copy)]
pub(super) struct Ground<'a> {
    /// Without one, as on a bare graph, there are no walls.
    pub view: Option<View<'a>>,
    pub size: (u32, u32),
    /// Row by row.
    avoided_cells: &'a [Cell],
    avoided_layers: &'a [LayerId],
    is_ruled: bool,
}

/// Finds the grounds of one agent after another. Most have the same as the one before.
pub(super) struct Grounds<'a> {
    surroundings: Surroundings<'a>,
    /// The grid and mover of `last`, unless it depends on where the agent is.
    known: Option<(u32, MoverId)>,
    last: Ground<'a>,
}

impl<'a> Grounds<'a> {
    pub fn new(surroundings: Surroundings<'a>) -> Self {
        Self { surroundings, known: None, last: Ground::on(None) }
    }

    #[inline]
    pub fn of(&mut self, options: &AgentOptions, cell: Cell) -> &Ground<'a> {
        let (Self { surroundings, known, last }, number) = (self, options.grid);
        if *known != Some((number, options.mover)) {
            let grid = surroundings.grid_at(options, cell);
            let is_whole = grid.is_some_and(|grid| surroundings.names(number, grid));
            *known = is_whole.then_some((number, options.mover));
            *last = Ground::of(options, cell, surroundings);
        }
        last
    }
}

impl<'a> Ground<'a> {
    /// The ground of an agent's mover, whatever its order.
    pub fn of(options: &AgentOptions, cell: Cell, surroundings: &Surroundings<'a>) -> Self {
        Self::on(surroundings.grid_at(options, cell).and_then(|grid| grid.view(options.mover).ok()))
    }

    fn on(view: Option<View<'a>>) -> Self {
        let size = view.map_or((1, 1), |view| view.mover.size);
        Self { view, size, avoided_cells: &[], avoided_layers: &[], is_ruled: false }
    }

    /// The same, with what `request` pays and goes round, and these cells too, row by row.
    pub fn under(self, request: &'a StoredRequest, cells: &'a [Cell], is_ruled: bool) -> Self {
        let (avoided_cells, avoided_layers) = (cells, &request.avoided[..]);
        Self { avoided_cells, avoided_layers, is_ruled, ..self.paying(&request.pays) }
    }

    pub fn paying(self, pays: &'a [Payment]) -> Self {
        Self { view: self.view.map(|view| view.paying(pays)), ..self }
    }

    /// From the top-left corner of the mover to its middle.
    #[inline]
    fn half_size(&self) -> Vector {
        Vector::new(f64::from(self.size.0), f64::from(self.size.1)) * 0.5
    }

    /// The middle of the mover at `position`.
    pub fn centre(&self, position: Cell) -> Vector {
        Vector::new(f64::from(position.x), f64::from(position.y)) + self.half_size()
    }

    /// The position whose middle is nearest to `point`.
    #[inline]
    pub fn position_at(&self, point: Vector) -> Cell {
        (point - self.half_size() + Vector::new(0.5, 0.5)).cell()
    }

    pub fn can_stand(&self, position: Cell) -> bool {
        self.view
            .as_ref()
            .is_none_or(|view| view.frame.pos(position).is_some_and(|pos| view.can_stand(pos)))
    }

    /// Of the positions where the mover can stand and covers `point`, the most central.
    pub fn position_over(&self, point: Vector) -> Option<Cell> {
        let nearest = self.position_at(point);
        if self.can_stand(nearest) {
            return Some(nearest);
        }
        let first = |at: f64, side: u32| i32::try_from(floor(at) + 1 - i64::from(side)).ok();
        let (width, height) = self.size;
        let covering = Rect::new(first(point.x, width)?, first(point.y, height)?, width, height);
        let distance = |position: &Cell| self.centre(*position).distance(point);
        (covering.intersection(self.view?.frame.0).cells().filter(|&cell| self.can_stand(cell)))
            .min_by(|one, other| distance(one).total_cmp(&distance(other)))
    }

    /// The position that the next path of a body at `point` starts from.
    #[inline]
    pub fn locate(&self, point: Vector) -> Cell {
        // A mover of one cell has no other position that covers the point.
        let over = if self.size == (1, 1) { None } else { self.position_over(point) };
        over.unwrap_or_else(|| self.position_at(point))
    }

    /// The positions whose middle is within `radius` of `centre`.
    pub fn positions_within(
        &self,
        centre: Vector,
        radius: f64,
    ) -> impl Iterator<Item = Cell> + use<'a> {
        let (ground, corner) = (*self, Vector::new(radius, radius));
        let (low, high) = (self.position_at(centre - corner), self.position_at(centre + corner));
        (low.y..=high.y)
            .flat_map(move |y| (low.x..=high.x).map(move |x| Cell::new(x, y)))
            .filter(move |&at| (ground.centre(at) - centre).length_squared() <= radius * radius)
    }

    /// The ways that the mover may step from `position`.
    #[inline]
    pub fn steps_from(&self, position: Cell) -> Directions {
        let Some(view) = &self.view else { return Directions(u8::MAX) };
        view.frame.pos(position).map_or(Directions(0), |pos| view.legal_moves(pos))
    }

    /// Whether a body at `point` would be in the way of those who use a link.
    pub fn is_by_link(&self, point: Vector, radius: f64) -> bool {
        let Some(view) = self.view.filter(View::has_links) else { return false };
        let positions = self.positions_within(point, 2.0 * radius + 0.15);
        positions
            .filter_map(|position| view.frame.pos(position))
            .any(|pos| view.planes.link_ends.get(pos))
    }

    /// Whether the mover meets `goal` at `position`.
    pub fn meets(&self, goal: &Goal, position: Cell) -> bool {
        let Some(view) = &self.view else { return false };
        match &goal.target {
            Target::Predicate { test, next_to: false } => test(position),
            Target::Predicate { test, next_to: true } => {
                let (Cell { x, y }, (width, height)) = (position, self.size);
                let round =
                    Rect::new(x.saturating_sub(1), y.saturating_sub(1), width + 2, height + 2);
                let is_beside = |&cell: &Cell| !Rect::new(x, y, width, height).contains(cell);
                round
                    .cells()
                    .filter(is_beside)
                    .any(|cell| view.covers(view.frame.span(cell)) && test(cell))
            }
            _ => GoalSet::of(goal, view).met_at(view.frame.span(position)).is_some(),
        }
    }

    /// What the mover pays at `position`.
    pub fn weight(&self, position: Cell) -> f64 {
        let weight =
            self.view.as_ref().and_then(|view| Some(view.weight(view.frame.pos(position)?)));
        weight.map_or(1.0, f64::from)
    }

    /// Whether a disc can go straight from one point to another.
    pub fn is_direct(&self, from: Vector, to: Vector, radius: f64) -> bool {
        self.lets_through(from, to, radius)
            && (self.is_plain() || self.line_cost(from, to).is_some())
    }

    /// Whether that costs little more than the ground at its ends, so that no search is needed.
    pub fn is_worth_going_straight(&self, from: Vector, to: Vector, radius: f64) -> bool {
        let weight = |point| self.weight(self.position_at(point));
        let most = || 1.5 * weight(from).max(weight(to)) * from.distance(to) + 1e-6;
        self.lets_through(from, to, 0.9 * radius)
            && (self.is_plain() || self.line_cost(from, to).is_some_and(|cost| cost <= most()))
    }

    /// The bits of `plane` from `x` on in row `y` of the grid's own frame.
    #[inline]
    fn bits(plane: &BitPlane, x: i64, y: i64) -> u64 {
        // Outside the plane, where negative numbers wrap to, every word is clear.
        let index = |value: i64| u32::try_from(value).unwrap_or(u32::MAX);
        let (column, shift) = (x >> SECTOR.ilog2(), x & i64::from(SECTOR - 1));
        let word = |column: i64| u128::from(plane.word(index(column), index(y)));
        ((word(column) | word(column + 1) << SECTOR) >> shift) as u64
    }

    pub fn is_avoided(&self, position: Cell) -> bool {
        let Some(view) = &self.view else { return false };
        let covered = Rect::new(position.x, position.y, self.size.0, self.size.1);
        let in_layer = |cell: Cell, layer: LayerId| {
            let cells = view.layer(layer).ok().zip(view.frame.pos(cell));
            cells.is_some_and(|(cells, pos)| cells.plane().get(pos))
        };
        covered.cells().any(|cell| {
            find_in_rows(self.avoided_cells, cell).is_some()
                || self.avoided_layers.iter().any(|&layer| in_layer(cell, layer))
        })
    }
}

/// The solid cells alone. They stop a small disc in a nook that its wider mover cannot enter.
pub(super) struct Solids<'a>(pub View<'a>);

impl Walls for Solids<'_> {
    fn is_surely_clear(&self, _: Vector, _: Vector, _: f64) -> bool {
        self.0.mover.flies || !self.0.mover.crosses.is_empty()
    }

    fn row(&self, x: i64, y: i64) -> u64 {
        let Rect { x: left, y: top, .. } = self.0.frame.0;
        Ground::bits(&self.0.cells.solid, x - i64::from(left), y - i64::from(top))
    }
}

impl Walls for Ground<'_> {
    #[inline]
    fn is_surely_clear(&self, one: Vector, other: Vector, margin: f64) -> bool {
        let Some(View { frame, planes, .. }) = &self.view else { return true };
        // Most bodies ask on every step about no more than the cells next to their own.
        if one == other && margin <= 1.0 {
            let around = frame.pos(one.cell()).map(|pos| planes.scans.rays.neighbourhood(pos));
            return around.is_some_and(|around| around == Neighbourhood::ALL);
        }
        let span = |one: f64, other: f64, origin: i32| {
            let (low, high) = if one < other { (one, other) } else { (other, one) };
            [floor(low - margin) - i64::from(origin), floor(high + margin) - i64::from(origin)]
        };
        let ([left, right], [top, bottom]) =
            (span(one.x, other.x, frame.0.x), span(one.y, other.y, frame.0.y));
        let is_inside =
            left.min(top) >= 0 && right < frame.0.width.into() && bottom < frame.0.height.into();
        is_inside && planes.stand.all(Span { left, top, right, bottom })
    }

    /// A cell is open if the mover covers it from some position where it can stand.
    #[inline]
    fn row(&self, x: i64, y: i64) -> u64 {
        let Some(view) = &self.view else { return 0 };
        let (x, y) =
            (x.saturating_sub(view.frame.0.x.into()), y.saturating_sub(view.frame.0.y.into()));
        if self.size == (1, 1) {
            return !Self::bits(&view.planes.stand, x, y);
        }
        let mut open = 0;
        for up in 0..self.size.1 {
            for left in 0..self.size.0 {
                open |= Self::bits(
                    &view.planes.stand,
                    x.saturating_sub(left.into()),
                    y.saturating_sub(up.into()),
                );
            }
        }
        !open
    }
}

impl Priced for Ground<'_> {
    fn is_plain(&self) -> bool {
        let avoids = !self.avoided_cells.is_empty() || !self.avoided_layers.is_empty();
        let is_even = |view: &View| {
            view.weights.is_none() && !view.has_surcharges() && view.planes.cliffs.is_none()
        };
        !avoids && !self.is_ruled && self.view.as_ref().is_none_or(is_even)
    }

    /// Each position on the line is paid for by the length inside it (Amanatides and Woo's walk).
    fn line_cost(&self, from: Vector, to: Vector) -> Option<f64> {
        let (length, Some(view)) = (from.distance(to), &self.view) else {
            return Some(from.distance(to));
        };
        if self.is_ruled && length > LONGEST_RULED_LINE {
            return None;
        }
        let avoids = !self.avoided_cells.is_empty() || !self.avoided_layers.is_empty();
        let (mut position, line) = (self.position_at(from), to - from);
        let off_centre = from - self.centre(position);
        // For each axis: the way it goes, the share of the line at its next border, and a cell's.
        let axis = |span: f64, off_centre: f64| match span == 0.0 {
            true => (0, f64::INFINITY, 0.0),
            false => {
                (span.signum() as i32, (0.5 * span.signum() - off_centre) / span, 1.0 / span.abs())
            }
        };
        let (dx, mut next_x, each_x) = axis(line.x, off_centre.x);
        let (dy, mut next_y, each_y) = axis(line.y, off_centre.y);
        let (mut done, mut cost, mut across_corner) = (0.0, 0.0, position);
        loop {
            let border = next_x.min(next_y).min(1.0);
            // A body that is pressed up against what it avoids must still get away.
            let gets_away = || {
                let towards = (self.centre(position) - from).unit();
                border * length <= 0.75 && towards.dot(line) < 0.3 * length
            };
            // A line may touch the corner of an avoided cell, but not squeeze between two.
            let only_touches = || border - done <= 1e-9 && !self.is_avoided(across_corner);
            if avoids && done > 0.0 && self.is_avoided(position) && !gets_away() && !only_touches()
            {
                return None;
            }
            cost += (border - done) * self.weight(position);
            if border >= 1.0 {
                return Some(cost * length);
            }
            let (next, each, offset) = match next_x <= next_y {
                true => (&mut next_x, each_x, (dx, 0)),
                false => (&mut next_y, each_y, (0, dy)),
            };
            *next += each;
            let direction = Direction::towards(Cell::default(), offset.into())?;
            if self.is_steep(position, direction) {
                return None;
            }
            let left = position;
            across_corner = Cell::new(
                left.x.saturating_add(dx - offset.0),
                left.y.saturating_add(dy - offset.1),
            );
            position = left.step(direction)?;
            if view.mover.has_slope_costs() {
                cost += view.toll(view.frame.pos(left)?, view.frame.pos(position)?).slope / length;
            }
            done = border;
        }
    }
}
