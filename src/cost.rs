//! Fixed-point costs, so that sums and ties are exact on every machine.

use std::ops::{Add, Mul};

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

/// A cost in units of 2⁻²⁴. Each step is rounded once, and sums are exact.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Pod,
    Zeroable,
    Serialize,
    Deserialize,
)]
#[repr(transparent)]
pub(crate) struct Cost(pub u64);

impl Cost {
    pub const ZERO: Self = Self(0);
    pub const ONE: Self = Self(1 << 24);
    /// No path may cost this much. A path, a step and an estimate, each at most this, sum
    /// without wrapping.
    pub const CEILING: Self = Self(1 << 62);
    /// Stands for "not reached"; never an operand.
    pub const NONE: Self = Self(u64::MAX);

    /// The nearest cost to `value`, which is not negative, or the ceiling.
    #[inline]
    pub fn round(value: f64) -> Self {
        Self::floor(value + 0.5 / Self::ONE.0 as f64)
    }

    /// The greatest cost not above `value`, or zero, or the ceiling.
    #[inline]
    pub fn floor(value: f64) -> Self {
        Self(((value * Self::ONE.0 as f64) as i64).clamp(0, Self::CEILING.0 as i64) as u64)
    }

    /// The least cost not below `value`, which is not negative, or the ceiling.
    #[inline]
    pub fn ceil(value: f64) -> Self {
        let scaled = (value * Self::ONE.0 as f64).min(Self::CEILING.0 as f64);
        let whole = scaled as i64;
        Self(whole as u64 + u64::from((whole as f64) < scaled))
    }

    /// What is left without `other`, or zero.
    #[inline]
    pub fn less(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }

    #[inline]
    pub fn to_f64(self) -> f64 {
        self.0 as f64 / Self::ONE.0 as f64
    }
}

impl Add for Cost {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Mul<u32> for Cost {
    type Output = Self;

    #[inline]
    fn mul(self, steps: u32) -> Self {
        Self(self.0 * u64::from(steps))
    }
}

/// What a straight and a diagonal step cost at one weight.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct StepCosts {
    pub straight: Cost,
    pub diagonal: Cost,
}

impl StepCosts {
    #[inline]
    pub fn new(weight: f32, diagonal_length: f64) -> Self {
        let weight = f64::from(weight);
        Self { straight: Cost::round(weight), diagonal: Cost::round(weight * diagonal_length) }
    }

    #[inline]
    pub fn of(self, diagonal: bool) -> Cost {
        if diagonal { self.diagonal } else { self.straight }
    }

    /// The cost of the best way over open ground to a cell `dx` and `dy` away.
    #[inline]
    pub fn across(self, dx: u32, dy: u32) -> Cost {
        let slanting = dx.min(dy);
        self.straight * (dx + dy - 2 * slanting) + self.diagonal * slanting
    }
}
