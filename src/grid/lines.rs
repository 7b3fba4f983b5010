//! Straight lines at any angle, from the centre of one position to the centre of another.

use std::cmp::Ordering;

use super::{Mover, MoverId, Toll, View};
use crate::cost::Cost;
use crate::geometry::{Cell, Direction};
use crate::grid::Grid;
use crate::movement::{Corners, Metric};
use crate::raster::Pos;

/// A [`Cost`] with room for any sum of steps.
pub(crate) type WideCost = u128;

/// Straight lines between positions.
impl Grid {
    /// Whether a mover can go in a straight line between two positions: it can stand at both,
    /// and at every position that the line from centre to centre passes through.
    ///
    /// Passing exactly through a corner is a diagonal step, under the mover's corner rule. A mover
    /// with [`Corners::Never`] goes along rows and columns alone.
    pub fn line_of_sight(
        &self,
        mover: MoverId,
        from: impl Into<Cell>,
        to: impl Into<Cell>,
    ) -> bool {
        self.line_cost(mover, from, to).is_some()
    }

    /// What that line costs, or `None` without [line of sight](Self::line_of_sight).
    ///
    /// Its [length](Metric::length) is cut into equal strides, one for each cell along its longer
    /// axis, and each pays the greatest weight that it enters, and its slopes. So a straight or 45°
    /// line costs just what its steps do.
    pub fn line_cost(
        &self,
        mover: MoverId,
        from: impl Into<Cell>,
        to: impl Into<Cell>,
    ) -> Option<f64> {
        let view = self.view(mover).ok()?;
        let from = view.frame.pos(from.into()).filter(|&from| view.can_stand(from))?;
        line_cost(&view, from, view.frame.pos(to.into())?, |at, step| view.legal_toll(at, step))
            .map(to_f64)
    }
}

pub(crate) fn to_f64(cost: WideCost) -> f64 {
    cost as f64 / Cost::ONE.0 as f64
}

/// [`Grid::line_cost`], whether the mover can stand at `from` or not. `toll` judges each step
/// that the line passes through.
pub(crate) fn line_cost(
    view: &View,
    from: Pos,
    to: Pos,
    toll: impl Fn(Pos, Direction) -> Option<Toll>,
) -> Option<WideCost> {
    let (dx, dy) = (from.x().abs_diff(to.x()), from.y().abs_diff(to.y()));
    let (long, short, start, end) =
        (dx.max(dy), dx.min(dy), view.frame.cell(from), view.frame.cell(to));
    let Some(slant) = Direction::towards(start, end) else { return Some(0) };
    if short > 0 && view.mover.corners == Corners::Never {
        return None;
    }
    let across = Direction::towards(start, Cell { y: start.y, ..end }).unwrap_or(slant);
    let down = Direction::towards(start, Cell { x: start.x, ..end }).unwrap_or(slant);
    let (onward, aside) = if dx >= dy { (across, down) } else { (down, across) };
    let (mut at, mut sidesteps, mut total) = (from, 0, 0);
    for stride in 1..=long {
        // When the line next crosses a border sideways, and when it is halfway through this stride.
        let (crossing, halfway) = ((2 * sidesteps + 1) * long, (2 * stride - 1) * short);
        let steps: &[_] = match crossing.cmp(&halfway) {
            _ if crossing > halfway + short => &[onward],
            Ordering::Less => &[aside, onward],
            Ordering::Equal => &[slant],
            Ordering::Greater => &[onward, aside],
        };
        sidesteps += u32::from(crossing <= halfway + short);
        let mut weight = 0.0_f64;
        for &step in steps {
            let toll = toll(at, step)?;
            (at, weight) = (at.ahead(step, 1), weight.max(toll.weight));
            total += WideCost::from(Cost::round(toll.slope).0) * WideCost::from(long);
        }
        total += match view.mover.has_square_cells() {
            true => price(view.mover.metric, long, short, weight),
            false => oblong_price(view.mover, dx, dy, weight),
        };
    }
    Some(total / WideCost::from(long))
}

/// What a whole line would cost at one weight. Where it is as long as its steps it is rounded as
/// they are, so that the two tie exactly.
fn price(metric: Metric, long: u32, short: u32, weight: f64) -> WideCost {
    if metric == Metric::Euclidean && 0 < short && short < long {
        return (metric.length(long, short) * Cost::round(weight).0 as f64) as WideCost;
    }
    let (straight, diagonal) = (Cost::round(weight), Cost::round(weight * metric.diagonal()));
    let times = |step: Cost, count: u32| WideCost::from(step.0) * WideCost::from(count);
    times(straight, long - short) + times(diagonal, short)
}

/// The same where cells are not square.
fn oblong_price(mover: &Mover, dx: u32, dy: u32, weight: f64) -> WideCost {
    let both = dx.min(dy);
    if mover.metric == Metric::Euclidean && both > 0 && dx != dy {
        let (across, down) = (f64::from(dx), f64::from(dy) * mover.vertical());
        return ((across * across + down * down).sqrt() * Cost::round(weight).0 as f64) as WideCost;
    }
    let steps = [(1.0, dx - both), (mover.vertical(), dy - both), (mover.diagonal(), both)];
    let price = |(length, count): (f64, u32)| {
        WideCost::from(Cost::round(weight * length).0) * WideCost::from(count)
    };
    steps.into_iter().map(price).sum()
}
