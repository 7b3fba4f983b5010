//! Picking the position nearest to meeting a goal from many that a search comes to.

use super::shape::Shape;
use super::{GoalSet, Shortfall};
use crate::raster::{Frame, Pos, Span};
use crate::search::Paged;

/// The side of the squares that are ruled out whole.
const SQUARE: u32 = 16;

/// The least shortfall so far, and a bound on that of each square that was looked at. Most
/// positions are ruled out by their square, with no look at the target.
#[derive(Clone, Debug, Default)]
pub(crate) struct Approach {
    least: Shortfall,
    squares: Paged<Shortfall>,
    across: u32,
}

impl Approach {
    pub fn reset(&mut self, frame: Frame) {
        (self.least, self.across) = (Shortfall::MOST, frame.0.width.div_ceil(SQUARE));
        self.squares.reset((self.across * frame.0.height.div_ceil(SQUARE)) as usize);
    }

    pub fn memory(&self) -> usize {
        self.squares.memory()
    }

    /// The shortfall of `pos`, unless a position with a lower one came before.
    pub fn offer(&mut self, goal_set: &GoalSet, pos: Pos, scanned: &mut u64) -> Option<Shortfall> {
        if !matches!(goal_set.targets.shape, Shape::Span(_)) {
            let (x, y) = (pos.x() / SQUARE, pos.y() / SQUARE);
            let square = Span::from(Pos::new(x * SQUARE, y * SQUARE)).covered_by((SQUARE, SQUARE));
            let bound = || goal_set.least_shortfall(square, self.least, scanned);
            if *self.squares.page((y * self.across + x) as usize, bound) > self.least {
                return None;
            }
        }
        let shortfall = goal_set.least_shortfall(pos.into(), self.least, scanned);
        self.least = self.least.min(shortfall);
        (shortfall == self.least).then_some(shortfall)
    }
}
