//! The positions that meet a goal with a known target: its geometry, apart from any search.
//!
//! Whatever takes longer with a larger target or map is done in steps, and can pause between them.
//! Effort is added to a count of cells scanned.

mod approach;
mod draw;
mod masks;
mod outline;
mod pocket;
mod reachable;
mod shape;
mod sight;
mod survey;

pub(crate) use self::approach::Approach;
pub(crate) use self::masks::Masks;
pub(crate) use self::outline::Outline;
pub(crate) use self::pocket::Pocket;
pub(crate) use self::reachable::Reachable;
use self::shape::{Shape, Targets};
pub(crate) use self::sight::Sight;
pub(crate) use self::survey::{Sought, Survey};
use crate::geometry::{Cell, Rect};
use crate::grid::View;
use crate::raster::{Frame, Span};
use crate::request::{Goal, Target};

/// Farther than any two cells are apart.
const BEYOND: f64 = (1u64 << 33) as f64;

/// How far a position is from meeting a goal, rounded so that equal distances compare equal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Shortfall(pub u64);

impl Shortfall {
    pub const NONE: Self = Self(0);
    pub const MOST: Self = Self(u64::MAX);
    const PER_CELL: f64 = (1 << 30) as f64;

    fn new(distance: f64) -> Self {
        Self((distance * Self::PER_CELL).ceil() as u64)
    }

    fn distance(self) -> f64 {
        self.0 as f64 / Self::PER_CELL
    }
}

/// A target, a band of distances from it, and the size of the unit that is measured.
#[derive(Clone, Copy)]
pub(crate) struct GoalSet<'a> {
    targets: Targets<'a>,
    size: (u32, u32),
    min: f64,
    max: f64,
    sight: Option<Sight<'a>>,
}

impl<'a> GoalSet<'a> {
    /// The goal set of a valid goal; for a predicate that of its hint, which may be empty.
    pub fn of(goal: &'a Goal, view: &View<'a>) -> Self {
        let frame = view.frame;
        let nothing = || Shape::Span(frame.span(Rect::default()));
        let shape = match &goal.target {
            Target::Predicate { .. } => {
                let hint = goal.hint.map_or_else(nothing, |hint| Shape::Span(frame.span(hint)));
                return Self::exactly(frame, hint);
            }
            Target::Cell(cell) => Shape::Span(frame.span(*cell)),
            Target::Rect(rect) => Shape::Span(frame.span(*rect)),
            Target::Cells(cells) => Shape::List(cells),
            Target::Layer(layer) => view.layer(*layer).map_or_else(|_| nothing(), Shape::Layer),
        };
        let size = if goal.as_position().is_some() { (1, 1) } else { view.mover.size };
        let (targets, (min, max)) =
            (Targets { frame, shape, skipped: goal.skipped.cells() }, goal.band());
        Self {
            targets,
            size,
            min: min.min(BEYOND),
            max: max.min(BEYOND),
            sight: Sight::of(goal, view),
        }
    }

    /// Exactly these positions, which are sorted row by row.
    pub fn positions(frame: Frame, cells: &'a [Cell]) -> Self {
        Self::exactly(frame, Shape::Positions(cells))
    }

    fn exactly(frame: Frame, shape: Shape<'a>) -> Self {
        Self {
            targets: Targets { frame, shape, skipped: &[] },
            size: (1, 1),
            min: 0.0,
            max: 0.0,
            sight: None,
        }
    }

    /// The positions whose shortfall is at most `by`.
    pub fn widened(self, by: Shortfall) -> Self {
        // The margin covers the rounding of the difference that a shortfall is.
        let margin = 4.0 * f64::EPSILON;
        let min = (self.min * (1.0 - margin) - by.distance()).max(0.0);
        Self {
            min,
            max: ((self.max + by.distance()) * (1.0 + margin)).min(BEYOND),
            sight: None,
            ..self
        }
    }

    pub fn is_empty(&self) -> bool {
        self.targets.is_empty()
    }

    /// The target cell nearest to a unit at `at`, if the goal is met there.
    pub fn met_at(&self, at: Span) -> Option<Cell> {
        self.target_met(at, &mut 0)
    }

    /// [`Self::met_at`], with its effort counted.
    pub fn target_met(&self, at: Span, scanned: &mut u64) -> Option<Cell> {
        let nearest = self.targets.nearest(at.covered_by(self.size), self.max, scanned)?;
        let cell = nearest.cell(self.targets.frame);
        (self.min..=self.max).contains(&nearest.distance()).then_some(())?;
        self.sight.map_or(Some(cell), |sight| sight.nearest_seen(at, scanned))
    }

    /// Zero exactly where the band is met.
    pub fn shortfall(&self, at: Span, scanned: &mut u64) -> Shortfall {
        self.least_shortfall(at, Shortfall::MOST, scanned)
    }

    /// At most the shortfall of any of `positions`, and exactly that of a single one. Where that is
    /// above `most`, any figure above `most` may be given.
    fn least_shortfall(&self, positions: Span, most: Shortfall, scanned: &mut u64) -> Shortfall {
        let nearest = |at: Span, within, scanned: &mut u64| {
            self.targets.nearest(at.covered_by(self.size), within, scanned)
        };
        if self.max < BEYOND {
            let found = nearest(positions, self.max + most.distance(), scanned);
            let Some(distance) = found.map(|found| found.distance()) else {
                return Shortfall::MOST;
            };
            if distance > self.max || positions.is_point() {
                return Shortfall::new((distance - self.max).max(self.min - distance));
            }
        }
        let Span { left, top, right, bottom } = positions;
        let centre = Span::point(left.midpoint(right), top.midpoint(bottom));
        let found = (self.min > 0.0).then(|| nearest(centre, self.min, scanned)).flatten();
        found.map_or(Shortfall::NONE, |found| {
            // No position is farther from the target than the farthest corner is from this part.
            let part = found.part.overlapped_by(self.size);
            let [one, other] =
                [(left, top), (right, bottom)].map(|(x, y)| part.gaps(Span::point(x, y)));
            let farthest = Span::point(one.0.max(other.0), one.1.max(other.1));
            Shortfall::new(self.min - farthest.distance_squared(Span::default()).sqrt())
        })
    }
}
