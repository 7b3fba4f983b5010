//! The choices that shape a step: when a diagonal one is allowed, how long it is, and what it pays.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::error::Error;

/// Displays and parses the variants of an enum as these words, in the order of its `ALL`.
macro_rules! words {
    ($kind:ty, $what:literal, [$first:literal $(, $word:literal)*] or $last:literal) => {
        impl $kind {
            pub(crate) const CHOICES: &str = concat!($first, $(", ", $word,)* " or ", $last);
        }

        impl fmt::Display for $kind {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad([$first, $($word,)* $last][*self as usize])
            }
        }

        impl FromStr for $kind {
            type Err = Error;

            fn from_str(text: &str) -> Result<Self, Error> {
                let at = [$first, $($word,)* $last].iter().position(|word| text.eq_ignore_ascii_case(word));
                at.map(|at| Self::ALL[at]).ok_or_else(|| Error::unknown($what, text, Self::CHOICES))
            }
        }
    };
}

/// When a diagonal step may pass between its two side positions.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(rename_all = "snake_case")]
pub enum Corners {
    /// Both sides are free.
    #[default]
    Strict,
    /// At least one side is free.
    Relaxed,
    /// Whatever the sides are.
    Always,
    /// There are no diagonal steps.
    Never,
}

impl Corners {
    /// Every rule.
    pub const ALL: [Self; 4] = [Self::Strict, Self::Relaxed, Self::Always, Self::Never];

    /// Whether a diagonal step may pass sides that are free or not.
    pub(crate) const fn allows(self, one_side: bool, other_side: bool) -> bool {
        match self {
            Self::Strict => one_side && other_side,
            Self::Relaxed => one_side || other_side,
            Self::Always => true,
            Self::Never => false,
        }
    }
}

words!(Corners, "corner rule", ["strict", "relaxed", "always"] or "never");

/// How long a move is. A straight step is always 1.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(rename_all = "snake_case")]
pub enum Metric {
    /// A diagonal step is √2, and a smoothed line is as long as the crow flies.
    #[default]
    Euclidean,
    /// A diagonal step is √2, and a smoothed line is as long as its steps.
    Octile,
    /// A diagonal step is 2.
    Manhattan,
    /// A diagonal step is 1.
    Chebyshev,
}

impl Metric {
    /// Every metric.
    pub const ALL: [Self; 4] = [Self::Euclidean, Self::Octile, Self::Manhattan, Self::Chebyshev];

    /// The length of a move of `dx` columns and `dy` rows.
    pub fn length(self, dx: u32, dy: u32) -> f64 {
        let (long, short) = (f64::from(dx.max(dy)), f64::from(dx.min(dy)));
        match self {
            Self::Euclidean => (long * long + short * short).sqrt(),
            _ => long - short + short * self.diagonal(),
        }
    }

    pub(crate) const fn diagonal(self) -> f64 {
        match self {
            Self::Euclidean | Self::Octile => std::f64::consts::SQRT_2,
            Self::Manhattan => 2.0,
            Self::Chebyshev => 1.0,
        }
    }
}

words!(Metric, "metric", ["euclidean", "octile", "manhattan"] or "chebyshev");

/// Which weight the length of a step is multiplied by.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Charge {
    /// That of the position entered.
    #[default]
    Entered,
    /// The mean of the two positions', so that a trip costs the same both ways.
    Mean,
}

impl Charge {
    /// Every charge.
    pub const ALL: &[Self] = &[Self::Entered, Self::Mean];
}

words!(Charge, "charge", ["entered"] or "mean");

/// Which way a search runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Heading {
    /// In the direction of travel.
    Forwards,
    /// From where paths end to where they begin.
    Backwards,
}
