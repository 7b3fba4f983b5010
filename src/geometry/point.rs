//! Positions in the world.

use std::{fmt, ops};

use serde::{Deserialize, Serialize};

/// A position, size or velocity in the world's own units, such as pixels or metres.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "[f64; 2]", into = "[f64; 2]")]
pub struct Point {
    /// Grows to the right.
    pub x: f64,
    /// Grows downwards.
    pub y: f64,
}

impl Point {
    /// The origin.
    pub const ZERO: Self = Self::new(0.0, 0.0);

    /// The point at `x` and `y`.
    pub const fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    /// The length of the straight line to `other`, with the same bits on every platform.
    #[inline]
    pub fn distance(self, other: Self) -> f64 {
        // Not `hypot`, whose rounding is up to the platform's library.
        let (dx, dy) = (other.x - self.x, other.y - self.y);
        (dx * dx + dy * dy).sqrt()
    }
}

impl Point {
    /// Its distance from the origin.
    #[inline]
    pub fn length(self) -> f64 {
        Self::ZERO.distance(self)
    }

    /// The product of their lengths and the cosine of the angle between them.
    #[inline]
    pub fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y
    }

    /// The same direction at length 1, unless it has none.
    pub fn unit(self) -> Option<Self> {
        Some(self / self.length())
            .filter(|unit| unit.x.is_finite() && unit.y.is_finite() && *unit != Self::ZERO)
    }
}

/// An operator and its assigning form, which work on each axis alike.
macro_rules! by_axis {
    ($($name:ident $call:ident, $assigning:ident $assign:ident: $other:ty, $axes:expr;)*) => {$(
        impl ops::$name<$other> for Point {
            type Output = Self;

            #[inline]
            fn $call(self, other: $other) -> Self {
                let (x, y): (f64, f64) = $axes(other);
                Self::new(ops::$name::$call(self.x, x), ops::$name::$call(self.y, y))
            }
        }

        impl ops::$assigning<$other> for Point {
            #[inline]
            fn $assign(&mut self, other: $other) {
                *self = ops::$name::$call(*self, other);
            }
        }
    )*};
}

by_axis! {
    Add add, AddAssign add_assign: Point, Into::into;
    Sub sub, SubAssign sub_assign: Point, Into::into;
    Mul mul, MulAssign mul_assign: f64, |factor| (factor, factor);
    Div div, DivAssign div_assign: f64, |divisor| (divisor, divisor);
}

impl ops::Neg for Point {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        self * -1.0
    }
}

impl From<(f64, f64)> for Point {
    fn from((x, y): (f64, f64)) -> Self {
        Self { x, y }
    }
}

impl From<[f64; 2]> for Point {
    fn from([x, y]: [f64; 2]) -> Self {
        Self { x, y }
    }
}

impl From<Point> for (f64, f64) {
    fn from(point: Point) -> Self {
        (point.x, point.y)
    }
}

impl From<Point> for [f64; 2] {
    fn from(point: Point) -> Self {
        [point.x, point.y]
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({:?}, {:?})", self.x, self.y)
    }
}
