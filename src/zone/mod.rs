//! The positions that meet a goal with a known target: its geometry, apart from any search.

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
use crate::grid::{Block, BlockBits, Frame, Span, View, bit_range};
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
pub(crate) struct Zone<'a> {
    frame: Frame,
    shape: Shape<'a>,
    size: (u32, u32),
    min: f64,
    max: f64,
}

impl<'a> Zone<'a> {
    /// The zone of a valid goal; for a predicate that of its hint, which may be empty.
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
        let (distance, cell) = self.nearest_target(at)?;
        (self.min..=self.max).contains(&distance).then_some(cell)
    }

    /// The target cell nearest to a unit at `at`, and its distance.
    fn nearest_target(&self, at: Span) -> Option<(f64, Cell)> {
        let (squared, cell) = self.shape.nearest(self.frame, at.covered_by(self.size))?;
        Some((squared.sqrt(), cell))
    }

    /// How far outside the band a unit at `at` is. Moving changes this by at most the distance
    /// moved.
    fn gap(&self, at: Span) -> f64 {
        let distance = self.nearest_target(at).map_or(f64::INFINITY, |(distance, _)| distance);
        (self.min - distance).max(distance - self.max).max(0.0)
    }

    /// Zero exactly where the goal is met. Adds its effort to `scanned`.
    pub fn shortfall(&self, at: Span, scanned: &mut u64) -> Shortfall {
        *scanned += self.shape.effort();
        Shortfall::new(self.gap(at))
    }

    /// The positions of `block` that meet the goal, whether a unit can stand there or not.
    pub fn mask(&self, block: Block, scanned: &mut u64) -> BlockBits {
        let mut mask = if self.max < BEYOND {
            self.near(block, squared_limit(self.max), scanned)
        } else {
            [u64::MAX; _]
        };
        if self.min > 0.0 {
            let too_near = self.near(block, squared_limit(self.min.next_down()), scanned);
            mask.iter_mut().zip(too_near).for_each(|(row, too_near)| *row &= !too_near);
        }
        mask
    }

    /// The positions of `block` whose squared distance from the target is at most `limit`.
    fn near(&self, block: Block, limit: f64, scanned: &mut u64) -> BlockBits {
        let (area, radius, mut rows) = (block.span(), limit.sqrt() as i64, [0; _]);
        let mut covered = false;
        *scanned += 256;
        self.shape.parts_near(self.frame, area.covered_by(self.size).grown(radius), |part| {
            let part = part.overlapped_by(self.size);
            let reached = area.intersection(part.grown(radius));
            if covered || reached.is_empty() {
                return;
            }
            for y in reached.rows() {
                let dy = part.gaps(Span::point(part.left, y.into())).1 as f64;
                let half = if dy == 0.0 { radius } else { (limit - dy * dy).sqrt() as i64 };
                rows[y as usize % 64] |=
                    bit_range(part.left - half - area.left, part.right + half - area.left);
            }
            *scanned += 16 * reached.rows().len() as u64;
            covered = reached == area && rows == [u64::MAX; 64];
        });
        rows
    }
}

/// The greatest whole number whose square root is at most `distance`.
fn squared_limit(distance: f64) -> f64 {
    let near = (distance * distance) as u128 as f64;
    [near + 1.0, near].into_iter().find(|squared| squared.sqrt() <= distance).unwrap_or(near - 1.0)
}
