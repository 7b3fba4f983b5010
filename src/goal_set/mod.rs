//! The positions that meet a goal with a known target: its geometry, apart from any search.

mod draw;
mod masks;
mod nearest;
mod outline;
mod reachable;
mod shape;

pub(crate) use self::masks::Masks;
pub(crate) use self::outline::Outline;
pub(crate) use self::reachable::Reachable;
use self::shape::Shape;
use crate::geometry::Cell;
use crate::grid::View;
use crate::raster::{Frame, Span};
use crate::request::{Goal, Target};

/// Farther than any two cells are apart.
const BEYOND: f64 = (1u64 << 33) as f64;

/// How far a position is from meeting a goal, rounded so that equal distances compare equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Shortfall(pub u64);

impl Shortfall {
    fn new(distance: f64) -> Self {
        Self((distance * f64::from(1 << 30)).ceil() as u64)
    }
}

/// A target, a band of distances from it, and the size of the unit that is measured.
#[derive(Clone, Copy)]
pub(crate) struct GoalSet<'a> {
    frame: Frame,
    shape: Shape<'a>,
    size: (u32, u32),
    min: f64,
    max: f64,
}

impl<'a> GoalSet<'a> {
    /// The goal set of a valid goal; for a predicate that of its hint, which may be empty.
    pub fn of(goal: &'a Goal, view: &View<'a>) -> Self {
        let frame = view.frame;
        let shape = match &goal.target {
            Target::Predicate { .. } => return Self::positions(frame, goal.hint.as_slice()),
            Target::Cell(cell) => Shape::Span(frame.span(*cell)),
            Target::Rect(rect) => Shape::Span(frame.span(*rect)),
            Target::Cells(cells) => Shape::Cells(cells),
            Target::Layer(layer) => view.layer(*layer).map_or(Shape::Cells(&[]), Shape::Layer),
        };
        let size = if goal.as_position().is_some() { (1, 1) } else { view.mover.size };
        let (min, max) = goal.band();
        Self { frame, shape, size, min: min.min(BEYOND), max: max.min(BEYOND) }
    }

    /// Exactly these positions, which are sorted row by row.
    pub fn positions(frame: Frame, cells: &'a [Cell]) -> Self {
        Self { frame, shape: Shape::Cells(cells), size: (1, 1), min: 0.0, max: 0.0 }
    }

    pub fn is_empty(&self) -> bool {
        self.shape.is_empty()
    }

    /// The target cell nearest to a unit at `at`, if the goal is met there.
    pub fn met_at(&self, at: Span) -> Option<Cell> {
        let (distance, cell) = self.nearest_target(at, self.max, &mut 0)?;
        (self.min..=self.max).contains(&distance).then_some(cell)
    }

    /// The target cell nearest to a unit at `at`, and its distance.
    fn nearest_target(&self, at: Span, within: f64, scanned: &mut u64) -> Option<(f64, Cell)> {
        let (squared, cell) =
            self.shape.nearest(self.frame, at.covered_by(self.size), within, scanned)?;
        Some((squared.sqrt(), cell))
    }

    /// How far outside the band a unit at `at` is. Moving changes this by at most the distance
    /// moved.
    fn gap(&self, at: Span, scanned: &mut u64) -> f64 {
        let distance = self
            .nearest_target(at, f64::INFINITY, scanned)
            .map_or(f64::INFINITY, |(distance, _)| distance);
        (self.min - distance).max(distance - self.max).max(0.0)
    }

    /// Zero exactly where the goal is met. Adds its effort to `scanned`.
    pub fn shortfall(&self, at: Span, scanned: &mut u64) -> Shortfall {
        Shortfall::new(self.gap(at, scanned))
    }
}
