//! Lower bounds on the cost of a trip over the ground alone.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, u16x16, u32x16};

use crate::block::{EdgeId, Improvement, STRIDE, Scale, UNREACHED};
use crate::cost::{Cost, StepCosts};
use crate::cpu::{Vectors, vectorized};
use crate::geometry::Direction;
use crate::grid::View;
use crate::index::{Aim, MoverIndex};
use crate::movement::Corners;
use crate::raster::{Pos, Span, bit_range};

/// The cost over open ground to a rectangle that holds every end, and the index's bound.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct GroundBound {
    left: i32,
    top: i32,
    right: i32,
    bottom: i32,
    /// The least that steps can cost; zero for no estimate.
    pub least: StepCosts,
    /// What is taken off for the few cells that are cheaper than `least` after all.
    pub discount: Cost,
    pub aim: Option<Aim>,
}

impl GroundBound {
    /// `bounds` is inside the grid and not empty.
    pub fn new(bounds: Span, least: StepCosts) -> Self {
        let [left, top, right, bottom] =
            [bounds.left, bounds.top, bounds.right, bounds.bottom].map(|edge| edge as i32);
        Self { left, top, right, bottom, least, discount: Cost::ZERO, aim: None }
    }

    /// Counts ground as weighing 1, less all that its cheaper cells could save, if that bounds the
    /// trip `from` there better. A short road then costs other trips nothing. The estimate stays
    /// admissible, but not consistent.
    pub fn discount_cheap_cells(&mut self, view: &View, from: Pos) {
        let ground = view.planes.boundaries.total();
        if ground.least_weight < 1.0 {
            let discount = Cost::ceil(ground.discount.to_f64() * view.mover.diagonal());
            let discounted = Self { least: Self::steps_at(view, 1.0), discount, ..*self };
            if discounted.over_open_ground(from) > self.over_open_ground(from) {
                *self = discounted;
            }
        }
    }

    /// The least that a mover's straight step costs, and its cheapest way one cell diagonally.
    pub fn least_steps(view: &View) -> StepCosts {
        Self::steps_at(view, view.planes.boundaries.least_weight())
    }

    fn steps_at(view: &View, weight: f32) -> StepCosts {
        let [straight, diagonal] = [view.mover.shortest(), view.mover.diagonal()]
            .map(|length| Cost::round(f64::from(weight) * length));
        let across = if view.mover.corners == Corners::Never { Cost::NONE } else { diagonal };
        StepCosts { straight, diagonal: across.min(straight * 2) }
    }

    #[inline(always)]
    pub fn over_open_ground(&self, pos: Pos) -> Cost {
        let (x, y) = (pos.x() as i32, pos.y() as i32);
        let dx = (self.left - x).max(x - self.right).max(0);
        let dy = (self.top - y).max(y - self.bottom).max(0);
        self.least.across(dx as u32, dy as u32).less(self.discount)
    }

    #[inline(always)]
    pub fn by_index(&self, index: Option<&MoverIndex>, pos: Pos) -> Cost {
        match (index, &self.aim) {
            (Some(index), Some(aim)) => index.bound(pos, aim),
            _ => Cost::ZERO,
        }
    }

    /// At most the least sum of cost and bound over the improved positions of `edge`.
    #[inline(never)]
    pub fn edge_key(
        &self,
        index: Option<&MoverIndex>,
        edge: EdgeId,
        improved: &Improvement,
        scale: Scale,
    ) -> Cost {
        vectorized!(Vectors::widest(), |simd| {
            let offsets = u32x16::load_array_ref(simd, &improved.offsets);
            let over_ground = improved.base + self.least_over_ground(edge, offsets, scale);
            let key = scale.cost(over_ground).less(self.discount);
            let more = match (index, &self.aim) {
                (Some(index), Some(aim)) => {
                    let quantum = index.quantum().to_f64() as f32 * scale.units();
                    least_sum(offsets, index.bounds_along(simd, edge, aim), quantum)
                }
                _ => offsets.reduce_min().into(),
            };
            key.max(scale.cost(improved.base + more))
        })
    }

    /// The least sum of the `offsets` that are reached and the units over open ground from there.
    #[inline(always)]
    fn least_over_ground<S: Simd>(&self, edge: EdgeId, offsets: u32x16<S>, scale: Scale) -> u64 {
        let (origin, simd) = (edge.owner.origin(), offsets.simd);
        let (x, y) = (
            (origin.x() as i32, self.left, self.right),
            (origin.y() as i32, self.top, self.bottom),
        );
        let (along, across) = if edge.is_vertical { (y, x) } else { (x, y) };
        let gap = |(at, first, last): (i32, i32, i32), more: i32| {
            (first - at - more).max(at - last).max(0) as u32
        };
        let straight = scale.round(self.least.straight) as u32;
        let diagonal = (scale.round(self.least.diagonal) as u32).min(2 * straight);
        // The bounds differ little along an edge, so their low halves are enough to tell by how much.
        let (apart, nearest) = (gap(across, 0), gap(along, STRIDE as i32));
        let floor = StepCosts { straight: Cost(straight.into()), diagonal: Cost(diagonal.into()) }
            .across(apart, nearest)
            .0;
        let at = i32x16::load_array(simd, std::array::from_fn(|at| at as i32)) + along.0;
        let gaps = (i32x16::splat(simd, along.1) - at).max(at - along.2).max(0).cast_unsigned();
        let slanting = gaps.min(apart);
        let sums = offsets + (gaps.max(apart) - slanting) * straight + slanting * diagonal;
        let unreached = offsets.simd_eq(UNREACHED).to_vector().cast_unsigned();
        floor + u64::from(((sums - floor as u32) | unreached).reduce_min())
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

    /// Whether the rectangle from `first` to `last` shares a position with the bounds.
    #[inline(always)]
    pub fn overlaps(&self, first: Pos, last: Pos) -> bool {
        (first.x() as i32 <= self.right)
            & (last.x() as i32 >= self.left)
            & (first.y() as i32 <= self.bottom)
            & (last.y() as i32 >= self.top)
    }

    /// The steps from `pos` in `direction` that are in the bounds' columns, and in their rows. Bit
    /// `i` is the position after `i` steps.
    pub fn aligned_steps(&self, pos: Pos, direction: Direction) -> (u64, u64) {
        let steps = |step: i32, at: u32, first: i32, last: i32| {
            let (first, last) = (i64::from(first - at as i32), i64::from(last - at as i32));
            match step {
                1 => bit_range(first, last),
                -1 => bit_range(-last, -first),
                _ if first <= 0 && last >= 0 => u64::MAX,
                _ => 0,
            }
        };
        let (dx, dy) = direction.offset();
        (steps(dx, pos.x(), self.left, self.right), steps(dy, pos.y(), self.top, self.bottom))
    }

    /// How a sweep from `pos` lies to the bounds.
    #[inline(always)]
    pub(super) fn bearing(&self, pos: Pos, sweep: Direction) -> Bearing {
        let ((dx, dy), x, y) = (sweep.offset(), pos.x() as i32, pos.y() as i32);
        let gap = |step: i32, at: i32, first: i32, last: i32| {
            std::hint::select_unpredictable(step < 0, at - last, first - at)
        };
        Bearing {
            gaps: [gap(dx, x, self.left, self.right), gap(dy, y, self.top, self.bottom)],
            extents: [self.right - self.left, self.bottom - self.top],
            is_diagonal: sweep.is_diagonal(),
        }
    }
}

/// At most the least sum of the `offsets` that are reached and of so many `quanta`.
#[inline(always)]
fn least_sum<S: Simd>(offsets: u32x16<S>, quanta: u16x16<S>, quantum: f32) -> u64 {
    let (low, high) = quanta.widen();
    let quanta: f32x16<S> = low.combine(high).cast_signed().to_float();
    let sums = offsets.cast_signed().to_float::<f32x16<S>>() + quanta * quantum;
    // Sums are not negative, so they order as their bits do.
    let unreached = offsets.simd_eq(UNREACHED).to_vector().cast_unsigned();
    let least = f32::from_bits((sums.bitcast::<u32x16<S>>() | unreached).reduce_min());
    // The margin covers the rounding of those sums.
    (least * (1.0 - 4.0 * f32::EPSILON)).min(Cost::CEILING.0 as f32) as i64 as u64
}

/// Where the bounds are for a sweep, which is diagonal or vertical.
#[derive(Clone, Copy)]
pub(super) struct Bearing {
    /// The steps to their first column, and to their first row. Negative for what lies behind.
    gaps: [i32; 2],
    /// The steps from there to their last.
    extents: [i32; 2],
    is_diagonal: bool,
}

impl Bearing {
    /// How many steps each bring it nearer to the bounds on all their axes.
    #[inline(always)]
    pub fn steps_towards(self) -> u32 {
        let [across, down] = self.gaps;
        if self.is_diagonal { across.min(down) } else { down }.max(0) as u32
    }

    /// Whether it shares a column or a row with them within `length` steps.
    #[inline(always)]
    pub fn lines_up_within(self, length: u32) -> bool {
        let meets = |axis: usize, length: u32| {
            length.wrapping_sub(self.gaps[axis] as u32) <= length + self.extents[axis] as u32
        };
        meets(0, if self.is_diagonal { length } else { 0 }) | meets(1, length)
    }
}

/// The cost that buckets are sized by. Buckets wider than a step would be searched over and over,
/// and tiny ones would not reach ordinary steps, so very cheap cells call for exact order.
pub(crate) fn typical_step(view: &View) -> Option<Cost> {
    let least = view.planes.boundaries.least_weight() * view.mover.shortest() as f32;
    (least >= 0.1).then(|| Cost::round(least.into()))
}
