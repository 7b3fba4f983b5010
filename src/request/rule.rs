//! What one request adds to its mover.

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::geometry::{Cell, Direction};
use crate::grid::LayerId;

/// One step that a [`Rule`] is asked about, between two positions inside the grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Step {
    /// The position left.
    pub from: Cell,
    /// The position entered.
    pub to: Cell,
    /// The way from one to the other.
    pub direction: Direction,
}

type StepTest<'a> = Arc<dyn Fn(Step) -> bool + Send + Sync + 'a>;

#[derive(Clone)]
pub(crate) enum Effect<'a> {
    Avoid(LayerId),
    Filter(StepTest<'a>),
    Permit(StepTest<'a>),
    Cost(Arc<dyn Fn(Step, f64) -> f64 + Send + Sync + 'a>),
    Estimate(Arc<dyn Fn(Cell) -> f64 + Send + Sync + 'a>),
    /// A ready rule that was given NaN.
    Nonsense,
}

/// Changes which steps one request may take, what they cost, or how its search is guided.
///
/// Rules apply in the order they were added, each to the outcome of those before. Callbacks must
/// give the same answer each time they are asked. A rule that judges steps makes the search go
/// cell by cell, so put what many requests share in a [`Mover`](crate::Mover).
#[derive(Clone)]
#[must_use]
pub struct Rule<'a>(pub(crate) Effect<'a>);

impl<'a> Rule<'a> {
    /// Treats the cells of `layer` as walls, but for those the unit covers at its start. This
    /// comes before all other rules.
    pub fn avoid(layer: LayerId) -> Self {
        Self(Effect::Avoid(layer))
    }

    /// Forbids the steps that fail `test`.
    pub fn filter(test: impl Fn(Step) -> bool + Send + Sync + 'a) -> Self {
        Self(Effect::Filter(Arc::new(test)))
    }

    /// Allows the steps that pass `test`, in all eight directions, even if the mover could not
    /// take them. The unit still cannot overhang the grid's edge.
    pub fn permit(test: impl Fn(Step) -> bool + Send + Sync + 'a) -> Self {
        Self(Effect::Permit(Arc::new(test)))
    }

    /// Reprices each step, given its cost so far. The result may be lower, so the built-in
    /// estimate is dropped: add an [`estimate`](Self::estimate) to guide the search.
    pub fn cost(price: impl Fn(Step, f64) -> f64 + Send + Sync + 'a) -> Self {
        Self(Effect::Cost(Arc::new(price)))
    }

    /// Guesses the cost from a position to the goal. The search uses the greatest of all
    /// estimates, its own included, and is exact if none is ever too high.
    pub fn estimate(guess: impl Fn(Cell) -> f64 + Send + Sync + 'a) -> Self {
        Self(Effect::Estimate(Arc::new(guess)))
    }

    /// Enters only positions whose height is in `range`, climbing or dropping at most `max_step`.
    pub fn height(
        height_at: impl Fn(Cell) -> f64 + Send + Sync + 'a,
        range: RangeInclusive<f64>,
        max_step: f64,
    ) -> Self {
        if [*range.start(), *range.end(), max_step].iter().any(|limit| limit.is_nan()) {
            return Self(Effect::Nonsense);
        }
        Self::filter(move |step| {
            let height = height_at(step.to);
            range.contains(&height) && (height - height_at(step.from)).abs() <= max_step
        })
    }

    /// Enters only positions whose load, with the unit's own, is at most `max_load`.
    pub fn occupation(
        load_at: impl Fn(Cell) -> f64 + Send + Sync + 'a,
        unit_load: f64,
        max_load: f64,
    ) -> Self {
        if unit_load.is_nan() || max_load.is_nan() {
            return Self(Effect::Nonsense);
        }
        Self::filter(move |step| load_at(step.to) + unit_load <= max_load)
    }
}

impl fmt::Debug for Rule<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Effect::Avoid(layer) => write!(f, "Rule::avoid({layer:?})"),
            Effect::Filter(_) | Effect::Nonsense => f.write_str("Rule::filter(..)"),
            Effect::Permit(_) => f.write_str("Rule::permit(..)"),
            Effect::Cost(_) => f.write_str("Rule::cost(..)"),
            Effect::Estimate(_) => f.write_str("Rule::estimate(..)"),
        }
    }
}
