//! Lower bounds on the cost to a goal.

use crate::cost::{Cost, StepCosts};
use crate::geometry::Direction;
use crate::grid::View;
use crate::index::{LandmarkRange, Landmarks};
use crate::movement::Corners;
use crate::raster::{Pos, Span, bit_range};

/// The cost over open ground to a rectangle that holds every end, and the landmarks' bound.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Heuristic {
    left: i32,
    top: i32,
    right: i32,
    bottom: i32,
    /// The least that steps can cost; zero for no estimate.
    pub least: StepCosts,
    pub range: Option<LandmarkRange>,
}

impl Heuristic {
    /// `bounds` is inside the grid and not empty.
    pub fn new(bounds: Span, least: StepCosts) -> Self {
        let [left, top, right, bottom] =
            [bounds.left, bounds.top, bounds.right, bounds.bottom].map(|edge| edge as i32);
        Self { left, top, right, bottom, least, range: None }
    }

    /// The least that a mover's straight step costs, and its cheapest way one cell diagonally.
    pub fn least_steps(view: &View) -> StepCosts {
        let StepCosts { straight, diagonal } =
            StepCosts::new(view.planes.boundaries.least_weight(), view.mover.metric.diagonal());
        let around = straight * 2;
        StepCosts {
            straight,
            diagonal: if view.mover.corners == Corners::Never {
                around
            } else {
                diagonal.min(around)
            },
        }
    }

    #[inline(always)]
    pub fn bound(&self, landmarks: Option<&Landmarks>, pos: Pos) -> Cost {
        let (x, y) = (pos.x() as i32, pos.y() as i32);
        let dx = (self.left - x).max(x - self.right).max(0);
        let dy = (self.top - y).max(y - self.bottom).max(0);
        let open_ground = self.least.across(dx as u32, dy as u32);
        match (landmarks, &self.range) {
            (Some(landmarks), Some(range)) => open_ground.max(landmarks.bound(pos, range)),
            _ => open_ground,
        }
    }

    #[inline(always)]
    fn alignment(&self, pos: Pos) -> (bool, bool) {
        let within =
            |at: u32, first: i32, last: i32| at.wrapping_sub(first as u32) <= (last - first) as u32;
        (within(pos.x(), self.left, self.right), within(pos.y(), self.top, self.bottom))
    }

    #[inline(always)]
    pub fn contains(&self, pos: Pos) -> bool {
        self.alignment(pos) == (true, true)
    }

    /// Whether `pos` shares a column or a row with the bounds.
    #[inline(always)]
    pub fn lines_up(&self, pos: Pos) -> bool {
        let (column, row) = self.alignment(pos);
        column | row
    }

    /// Whether the line between two positions shares any column with the bounds, and any row.
    #[inline(always)]
    pub fn overlap(&self, one: Pos, other: Pos) -> (bool, bool) {
        let crosses = |one: u32, other: u32, first: i32, last: i32| {
            (one.min(other) as i32 <= last) & (one.max(other) as i32 >= first)
        };
        (
            crosses(one.x(), other.x(), self.left, self.right),
            crosses(one.y(), other.y(), self.top, self.bottom),
        )
    }

    /// The steps from `pos` in `direction` that are in the bounds's columns, and in its rows. Bit
    /// `i` is step `i + 1`.
    pub fn aligned_steps(&self, pos: Pos, direction: Direction) -> (u64, u64) {
        let steps = |step: i32, at: u32, first: i32, last: i32| {
            let (first, last) = (i64::from(first - at as i32), i64::from(last - at as i32));
            match step {
                1 => bit_range(first - 1, last - 1),
                -1 => bit_range(-last - 1, -first - 1),
                _ if first <= 0 && last >= 0 => u64::MAX,
                _ => 0,
            }
        };
        let (dx, dy) = direction.offset();
        (steps(dx, pos.x(), self.left, self.right), steps(dy, pos.y(), self.top, self.bottom))
    }

    /// How many steps in `direction` each bring `pos` nearer to the bounds on all their axes.
    #[inline(always)]
    pub fn steps_towards(&self, pos: Pos, direction: Direction) -> u32 {
        let ((dx, dy), x, y) = (direction.offset(), pos.x() as i32, pos.y() as i32);
        let along = |step: i32, at: i32, first: i32, last: i32| match step {
            0 => i32::MAX,
            _ => ((first - at) * step).min((last - at) * step),
        };
        along(dx, x, self.left, self.right).min(along(dy, y, self.top, self.bottom)).max(0) as u32
    }
}
