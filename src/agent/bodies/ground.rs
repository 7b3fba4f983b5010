//! A grid as one body meets it.

use super::super::unit::Activity;
use super::super::{Agent, Surroundings};
use crate::crowd::{Ground, Vector, WallLimits, Walls, floor};
use crate::geometry::{Cell, Direction, Rect};
use crate::grid::{LayerId, MoverId, Payment, View};
use crate::layout::Layout;
use crate::queue::Context;
use crate::raster::SECTOR;

/// The longest line that is trusted to keep to rules that only a context knows, in cells.
const LONGEST_RULED_LINE: f64 = 2.1;

pub(in crate::agent) fn position_in_cells(layout: &Layout, point: crate::Point) -> Vector {
    let (x, y) = layout.unproject(point);
    Vector::new(x, y)
}

pub(in crate::agent) fn position_in_world(layout: &Layout, place: Vector) -> crate::Point {
    layout.project(place.x, place.y)
}

/// Where a mover can be, and what its order has it keep away from.
#[derive(Clone, Copy)]
pub(in crate::agent) struct GridGround<'a> {
    /// Without one, as on a bare graph, there are no walls.
    pub view: Option<View<'a>>,
    pub(super) size: (u32, u32),
    /// Row by row.
    avoided_cells: &'a [Cell],
    avoided_layers: &'a [LayerId],
    is_ruled: bool,
}

/// Finds the grounds of one agent after another. Most have the same as the one before.
pub(in crate::agent) struct Grounds<'a> {
    surroundings: Surroundings<'a>,
    /// The grid and mover of `last`, unless it depends on where the agent is.
    known: Option<(u32, MoverId)>,
    last: GridGround<'a>,
}

impl<'a> Grounds<'a> {
    pub fn new(surroundings: Surroundings<'a>) -> Self {
        Self { surroundings, known: None, last: GridGround::on(None) }
    }

    #[inline]
    pub fn of(&mut self, agent: &Agent) -> &GridGround<'a> {
        let (Self { surroundings, known, last }, number) = (self, agent.options.grid);
        if *known != Some((number, agent.options.mover)) {
            let is_whole =
                surroundings.grid_of(agent).is_some_and(|grid| surroundings.names(number, grid));
            *known = is_whole.then_some((number, agent.options.mover));
            *last = GridGround::of(agent, surroundings);
        }
        last
    }
}

impl<'a> GridGround<'a> {
    /// The ground of the agent's mover, whatever its order.
    pub fn of(agent: &Agent, surroundings: &Surroundings<'a>) -> Self {
        Self::on(surroundings.grid_of(agent).and_then(|grid| grid.view(agent.options.mover).ok()))
    }

    fn on(view: Option<View<'a>>) -> Self {
        let size = view.map_or((1, 1), |view| view.mover.size);
        Self { view, size, avoided_cells: &[], avoided_layers: &[], is_ruled: false }
    }

    /// The same, with what the agent's requests pay and go round.
    pub fn under_order(self, agent: &'a Agent, context: &dyn Context) -> Self {
        let Activity::Grid(trip) = &agent.activity else { return self };
        Self {
            avoided_cells: trip.detour.as_ref().map_or(&[], |detour| &detour.cells),
            avoided_layers: &trip.order.request.avoided,
            is_ruled: !context.rules(agent.options.tag).is_empty(),
            ..self.paying(&trip.order.request.pays)
        }
    }

    pub fn paying(self, pays: &'a [Payment]) -> Self {
        Self { view: self.view.map(|view| view.paying(pays)), ..self }
    }

    /// From the top-left corner of the mover to its middle.
    fn half_size(&self) -> Vector {
        Vector::new(f64::from(self.size.0), f64::from(self.size.1)) * 0.5
    }

    /// The middle of the mover at `position`.
    pub fn centre(&self, position: Cell) -> Vector {
        Vector::new(f64::from(position.x), f64::from(position.y)) + self.half_size()
    }

    /// The position whose middle is nearest to `place`.
    pub fn position_at(&self, place: Vector) -> Cell {
        let corner = place - self.half_size();
        let whole = |value: f64| floor(value + 0.5).clamp(i32::MIN.into(), i32::MAX.into()) as i32;
        Cell::new(whole(corner.x), whole(corner.y))
    }

    pub fn can_stand(&self, position: Cell) -> bool {
        self.view
            .as_ref()
            .is_none_or(|view| view.frame.pos(position).is_some_and(|pos| view.can_stand(pos)))
    }

    /// Of the positions where the mover can stand and covers `place`, the most central.
    #[inline]
    pub fn position_over(&self, place: Vector) -> Option<Cell> {
        let nearest = self.position_at(place);
        if self.can_stand(nearest) {
            return Some(nearest);
        }
        let first = |at: f64, side: u32| i32::try_from(floor(at) + 1 - i64::from(side)).ok();
        let (width, height) = self.size;
        let covering = Rect::new(first(place.x, width)?, first(place.y, height)?, width, height);
        let distance = |position: &Cell| self.centre(*position).distance(place);
        (covering.intersection(self.view?.frame.0).cells().filter(|&cell| self.can_stand(cell)))
            .min_by(|one, other| distance(one).total_cmp(&distance(other)))
    }

    /// The position that the next path of a body at `place` starts from.
    #[inline]
    pub fn locate(&self, place: Vector) -> Cell {
        self.position_over(place).unwrap_or_else(|| self.position_at(place))
    }

    /// What the mover pays at `position`.
    pub fn weight(&self, position: Cell) -> f64 {
        let weight =
            self.view.as_ref().and_then(|view| Some(view.weight(view.frame.pos(position)?)));
        weight.map_or(1.0, f64::from)
    }

    /// The walls within `reach` of a disc, or `None` if it is in one.
    #[inline]
    pub fn limits(&self, centre: Vector, radius: f64, reach: f64) -> Option<WallLimits> {
        let mut limits = WallLimits::new();
        self.limit(centre, radius, reach, &mut limits).then_some(limits)
    }

    /// Whether a disc can go straight from one place to another.
    pub fn is_direct(&self, from: Vector, to: Vector, radius: f64) -> bool {
        self.lets_through(from, to, radius)
            && (self.is_plain() || self.line_cost(from, to).is_some())
    }

    /// The positions where the mover can stand, from `x` on in row `y` of the grid's own frame.
    #[inline]
    fn standing(view: &View, x: i64, y: i64) -> u64 {
        // Outside the plane, where negative numbers wrap to, every word is clear.
        let index = |value: i64| u32::try_from(value).unwrap_or(u32::MAX);
        let (column, shift) = (x >> SECTOR.ilog2(), x & i64::from(SECTOR - 1));
        let word = |column: i64| u128::from(view.planes.stand.word(index(column), index(y)));
        ((word(column) | word(column + 1) << SECTOR) >> shift) as u64
    }

    fn is_avoided(&self, view: &View, position: Cell) -> bool {
        let covered = Rect::new(position.x, position.y, self.size.0, self.size.1);
        let in_layer = |cell: Cell, layer: LayerId| {
            let cells = view.layer(layer).ok().zip(view.frame.pos(cell));
            cells.is_some_and(|(cells, pos)| cells.plane().get(pos))
        };
        covered.cells().any(|cell| {
            self.avoided_cells.binary_search_by_key(&(cell.y, cell.x), |one| (one.y, one.x)).is_ok()
                || self.avoided_layers.iter().any(|&layer| in_layer(cell, layer))
        })
    }
}

impl Walls for GridGround<'_> {
    #[inline]
    fn is_surely_clear(&self, one: Vector, other: Vector, margin: f64) -> bool {
        let Some(View { frame, planes, .. }) = &self.view else { return true };
        let span = |one: f64, other: f64, origin: i32| {
            let (low, high) = if one < other { (one, other) } else { (other, one) };
            let low = low - margin - f64::from(origin);
            (low >= 0.0).then_some((low as u32, (high + margin - f64::from(origin)) as u32))
        };
        let spans = span(one.x, other.x, frame.0.x).zip(span(one.y, other.y, frame.0.y));
        let Some(((left, right), (top, bottom))) = spans else { return false };
        (left / SECTOR..right / SECTOR + 1).all(|column| {
            let (first, last) = (left.saturating_sub(column * SECTOR), right - column * SECTOR);
            let wanted = u64::MAX << first & u64::MAX >> (SECTOR - 1).saturating_sub(last);
            (top..bottom.saturating_add(1)).all(|y| planes.stand.word(column, y) & wanted == wanted)
        })
    }

    /// A cell is open if the mover covers it from some position where it can stand.
    #[inline]
    fn row(&self, x: i64, y: i64) -> u64 {
        let Some(view) = &self.view else { return 0 };
        let (x, y) =
            (x.saturating_sub(view.frame.0.x.into()), y.saturating_sub(view.frame.0.y.into()));
        if self.size == (1, 1) {
            return !Self::standing(view, x, y);
        }
        let mut open = 0;
        for up in 0..self.size.1 {
            for left in 0..self.size.0 {
                open |= Self::standing(
                    view,
                    x.saturating_sub(left.into()),
                    y.saturating_sub(up.into()),
                );
            }
        }
        !open
    }
}

impl Ground for GridGround<'_> {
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
        let (mut done, mut cost) = (0.0, 0.0);
        loop {
            let border = next_x.min(next_y).min(1.0);
            // A body that is pressed up against what it avoids must still get away.
            if avoids
                && done > 0.0
                && border * length > 0.75
                && border - done > 1e-9
                && self.is_avoided(view, position)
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
            position = left.step(direction)?;
            if view.mover.has_slope_costs() {
                cost += view.toll(view.frame.pos(left)?, view.frame.pos(position)?).slope / length;
            }
            done = border;
        }
    }
}
