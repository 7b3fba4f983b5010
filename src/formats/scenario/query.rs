//! One question of a scenario, and the answer that was published with it.

use crate::Cell;
use crate::formats::error::{FormatErrorKind, malformed, quoted};

/// A start and a goal, with the length of the shortest path between them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Query {
    pub(super) bucket: u32,
    pub(super) start: Cell,
    pub(super) goal: Cell,
    pub(super) published: Option<Published>,
}

impl Query {
    /// A query whose shortest path has `length`, or `None` if there is no path.
    pub fn new(
        bucket: u32,
        start: impl Into<Cell>,
        goal: impl Into<Cell>,
        length: Option<f64>,
    ) -> Self {
        let published = Some(Published { length, coarse: false });
        Self { bucket, start: start.into(), goal: goal.into(), published }
    }

    /// The group that the scenario's author put it in, usually by length.
    pub fn bucket(&self) -> u32 {
        self.bucket
    }

    /// Where the path begins.
    pub fn start(&self) -> Cell {
        self.start
    }

    /// Where the path ends.
    pub fn goal(&self) -> Cell {
        self.goal
    }

    /// The published answer. Only a dynamic scenario without an `octile` cost has none.
    pub fn published(&self) -> Option<Published> {
        self.published
    }
}

/// The answer that a scenario gives for a query, under strict corners and for a unit of one cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Published {
    length: Option<f64>,
    /// Written with two decimals at most.
    coarse: bool,
}

impl Published {
    /// The length of the shortest path, or `None` if the scenario says that there is no path.
    pub fn length(self) -> Option<f64> {
        self.length
    }

    /// Whether a route's cost is this answer, given how the file rounded it.
    pub fn agrees_with(self, cost: Option<f64>) -> bool {
        /// What a reported cost may be off by, and what rounding to six digits loses.
        const RELATIVE: f64 = 1e-5 + 5e-6;
        match (self.length, cost) {
            (Some(length), Some(cost)) => {
                let rounding = if self.coarse { 0.005 } else { 0.0 };
                (cost - length).abs() <= 1e-4 + rounding + RELATIVE * length
            }
            (length, cost) => length.is_none() && cost.is_none(),
        }
    }

    /// Reads a length, of which -1 means that there is no path, as does 0 if `zero_is_no_path`.
    pub(super) fn read(text: &str, zero_is_no_path: bool) -> Result<Self, FormatErrorKind> {
        let length = match text.parse::<f64>() {
            Ok(-1.0) => None,
            Ok(0.0) if zero_is_no_path => None,
            Ok(length @ 0.0..=f64::MAX) => Some(length),
            _ => {
                return Err(malformed!(
                    "the length must be a number such as 12.5, not {}",
                    quoted(text)
                ));
            }
        };
        let decimals = text.split_once('.').map_or(0, |(_, decimals)| decimals.len());
        Ok(Self { length, coarse: length.is_some() && decimals <= 2 })
    }
}
