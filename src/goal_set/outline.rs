//! A few rectangles round a target, which bound the cost of meeting it.

use std::f64::consts::SQRT_2;

use super::shape::{Part, Shape};
use super::{BEYOND, GoalSet};
use crate::cost::{Cost, StepCosts};
use crate::raster::{Frame, Pos, Span};

const MOST_PARTS: usize = 16;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Outline {
    /// Holds every position that meets the goal. It is inside the grid, and may be empty.
    pub bounds: Span,
    /// Whether every position of the bounds meets the goal.
    pub is_whole: bool,
    /// Together they hold every position that overlaps the target.
    parts: [Span; MOST_PARTS],
    count: usize,
    /// 0 where the parts hold other positions too, and so say nothing about getting away.
    min: f64,
    max: f64,
}

impl Outline {
    /// Outlines `goal_set`, which is not empty.
    pub fn trace(&mut self, goal_set: &GoalSet) {
        let (targets, frame) = (&goal_set.targets, goal_set.targets.frame);
        // A few more parts of a target that is all over the map would bound nothing.
        let is_small = match targets.shape {
            Shape::Span(_) => true,
            Shape::List(cells) => cells.len() <= MOST_PARTS,
            Shape::Positions(cells) => cells.len() <= MOST_PARTS,
            Shape::Layer(layer) => layer.occupied_count() <= MOST_PARTS,
        };
        let root = targets.root(frame.all(), &mut 0).expect("the target has a cell");
        let mut exact = true;
        self.count = 0;
        self.cover(goal_set, &root, if is_small { MOST_PARTS } else { 1 }, &mut exact);
        let hull = self.parts[1..self.count].iter().copied().fold(self.parts[0], Span::hull);
        self.bounds = frame.clip(hull.grown(goal_set.max as i64));
        self.is_whole = exact && self.count == 1 && goal_set.min == 0.0 && goal_set.max < 1.0;
        (self.min, self.max) = (if exact { goal_set.min } else { 0.0 }, goal_set.max);
    }

    /// Covers `part` with at most `most` spans, and clears `exact` if they hold other cells too.
    fn cover(&mut self, goal_set: &GoalSet, part: &Part, most: usize, exact: &mut bool) {
        let is_scattered = matches!(goal_set.targets.shape, Shape::Layer(_))
            && goal_set.targets.frame.clip(part.hull).in_sectors().is_point();
        if part.is_full() || most == 1 || is_scattered {
            *exact &= part.is_full();
            self.parts[self.count] = part.hull.overlapped_by(goal_set.size);
            self.count += 1;
            return;
        }
        let last = self.count + most;
        let [one, other] = goal_set.targets.split(part, &mut 0);
        if let Some(one) = one {
            self.cover(goal_set, &one, if other.is_some() { most / 2 } else { most }, exact);
        }
        if let Some(other) = other {
            self.cover(goal_set, &other, last - self.count, exact);
        }
    }

    /// Outlines a goal that may be anywhere.
    pub fn anywhere(&mut self, frame: Frame) {
        (self.bounds, self.is_whole, self.count) = (frame.all(), false, 0);
        (self.min, self.max) = (0.0, BEYOND);
    }

    /// Drops the parts, so that all of the bounds counts as equally near.
    pub fn keep_bounds_alone(&mut self) {
        (self.min, self.max) = (0.0, BEYOND);
    }

    /// Whether [`Self::bound`] can be much above the cost of reaching the bounds.
    pub fn is_informative(&self) -> bool {
        self.min > 2.0 || (self.max < BEYOND && (self.count > 1 || self.max > 4.0))
    }

    /// At most the cost from `pos` to the goal, if no steps cost less than `least`.
    pub fn bound(&self, pos: Pos, least: StepCosts) -> Cost {
        let (reach, mut over_ground, mut squared) = (self.max as i64, Cost::CEILING, f64::INFINITY);
        for part in &self.parts[..self.count] {
            let (dx, dy) = part.gaps(pos.into());
            let beyond = |gap: i64| (gap - reach).clamp(0, crate::MAX_SIDE.into()) as u32;
            over_ground = over_ground.min(least.across(beyond(dx), beyond(dy)));
            squared = squared.min(part.distance_squared(pos.into()));
        }
        let (distance, per_cell) =
            (squared.sqrt(), least.straight.to_f64().min(least.diagonal.to_f64() / SQRT_2));
        // The margin covers the rounding of the square root.
        let gap = (self.min - distance).max(distance - self.max).min(crate::MAX_SIDE.into()) - 1e-5;
        over_ground.max(Cost::floor(gap * per_cell))
    }
}
