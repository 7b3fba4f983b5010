//! Vectors on the grid, in cells, by exactly rounded arithmetic alone.

use std::ops::{Add, AddAssign, Mul, Neg, Sub, SubAssign};

use serde::{Deserialize, Serialize};

use crate::geometry::Cell;

/// A place or a move. Cell (0, 0) runs from 0 to 1 along both axes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Vector {
    pub x: f64,
    pub y: f64,
}

impl Vector {
    pub const ZERO: Self = Self::new(0.0, 0.0);

    /// The eight directions of the compass, each of length 1.
    pub const COMPASS: [Self; 8] = {
        const HALF: f64 = std::f64::consts::FRAC_1_SQRT_2;
        let (east, south) = (Self::new(1.0, 0.0), Self::new(0.0, 1.0));
        let (west, north) = (Self::new(-1.0, 0.0), Self::new(0.0, -1.0));
        let (south_east, south_west) = (Self::new(HALF, HALF), Self::new(-HALF, HALF));
        let (north_west, north_east) = (Self::new(-HALF, -HALF), Self::new(HALF, -HALF));
        [east, south_east, south, south_west, west, north_west, north, north_east]
    };

    pub const fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    #[inline]
    pub fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y
    }

    #[inline]
    pub fn length_squared(self) -> f64 {
        self.dot(self)
    }

    #[inline]
    pub fn length(self) -> f64 {
        self.length_squared().sqrt()
    }

    #[inline]
    pub fn distance(self, other: Self) -> f64 {
        (other - self).length()
    }

    /// The same direction at length 1, or zero if it has none.
    #[inline]
    pub fn unit(self) -> Self {
        let length = self.length();
        if length > 1e-12 { self * (1.0 / length) } else { Self::ZERO }
    }

    /// The same direction, no longer than `most`.
    #[inline]
    pub fn capped(self, most: f64) -> Self {
        let squared = self.length_squared();
        if squared > most * most { self * (most / squared.sqrt()) } else { self }
    }

    /// A quarter turn to the right, with y down.
    #[inline]
    pub fn right(self) -> Self {
        Self::new(-self.y, self.x)
    }

    /// Turned to the right by the angle whose cosine and sine are `turn`.
    #[inline]
    pub fn turned(self, turn: Self) -> Self {
        self * turn.x + self.right() * turn.y
    }

    /// How far from `from` to `to` the point nearest to this one is, from 0 to 1.
    #[inline]
    pub fn share_along(self, from: Self, to: Self) -> f64 {
        let squared = (to - from).length_squared();
        if squared > 0.0 { ((self - from).dot(to - from) / squared).clamp(0.0, 1.0) } else { 1.0 }
    }

    /// The point from `from` to `to` that is nearest to this one.
    #[inline]
    pub fn nearest_between(self, from: Self, to: Self) -> Self {
        from.towards(to, self.share_along(from, to))
    }

    #[inline]
    pub fn towards(self, other: Self, share: f64) -> Self {
        self + (other - self) * share
    }

    /// The cell that it lies in.
    #[inline]
    pub fn cell(self) -> Cell {
        let whole = |value: f64| floor_between(value, i32::MIN.into(), i32::MAX.into()) as i32;
        Cell::new(whole(self.x), whole(self.y))
    }

    /// Whether it could be a place on some grid, or a move between two.
    pub fn is_sound(self) -> bool {
        self.x.abs() < 1e10 && self.y.abs() < 1e10
    }

    /// The whole turns from +x to this direction, from 0 up to 1, by exactly rounded arithmetic too.
    pub fn angle(self) -> f64 {
        let (across, down) = (self.x.abs(), self.y.abs());
        let slope = if across > down { down / across } else { across / down };
        let halved = (0..3).fold(slope, |slope, _| slope / (1.0 + (1.0 + slope * slope).sqrt()));
        let terms = [13.0, 11.0, 9.0, 7.0, 5.0, 3.0, 1.0].into_iter();
        let series = terms.fold(0.0, |sum, odd| 1.0 / odd - sum * halved * halved);
        let in_octant = 8.0 * halved * series / std::f64::consts::TAU;
        let in_quadrant = if across > down { in_octant } else { 0.25 - in_octant };
        let in_half = if self.x < 0.0 { 0.5 - in_quadrant } else { in_quadrant };
        if self.y < 0.0 { (1.0 - in_half) % 1.0 } else { in_half }
    }

    /// The direction at this many whole turns from +x towards +y. The platform's sine and cosine
    /// may round as they like, so this sums their series for a sixteenth of the angle.
    pub fn at_angle(turns: f64) -> Self {
        let angle = (turns - floor(turns + 0.5) as f64) * (std::f64::consts::TAU / 16.0);
        let series = |divisors: [f64; 5]| {
            divisors.into_iter().fold(1.0, |sum, divisor| 1.0 - sum * angle * angle / divisor)
        };
        let cosine = series([90.0, 56.0, 30.0, 12.0, 2.0]);
        let small = Self::new(cosine, angle * series([110.0, 72.0, 42.0, 20.0, 6.0]));
        (0..4).fold(small, |part, _| part.turned(part)).unit()
    }
}

/// The whole number at or below `value`, within 2⁵¹ of 0.
#[inline(always)]
pub(crate) fn floor(value: f64) -> i64 {
    const MOST: f64 = (1_u64 << 51) as f64;
    floor_between(value, -MOST, MOST)
}

/// `f64::floor` is a library call on plain x86-64, and a cast is slow. Adding a large number instead
/// leaves the rounded value in the low bits.
#[inline(always)]
fn floor_between(value: f64, least: f64, most: f64) -> i64 {
    const LARGE: f64 = (3_u64 << 51) as f64;
    let value = if value > least { value } else { least };
    let value = if value < most { value } else { most };
    let sum = value + LARGE;
    sum.to_bits() as i64 - LARGE.to_bits() as i64 - i64::from(sum - LARGE > value)
}

impl Add for Vector {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Vector {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f64> for Vector {
    type Output = Self;

    #[inline]
    fn mul(self, factor: f64) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

impl Neg for Vector {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y)
    }
}

impl AddAssign for Vector {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Vector {
    #[inline]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

#[cfg(test)]
mod tests {
    use super::floor;

    #[test]
    fn floor_is_the_standard_one_within_its_range() {
        for whole in [0.0, 1.0, 2.0, 7.0, 4e9, 2e15] {
            for near in [whole, whole + 0.5, f64::next_up(whole), f64::next_down(whole)] {
                assert_eq!([near, -near].map(floor), [near, -near].map(|it| it.floor() as i64));
            }
        }
        assert_eq!([f64::INFINITY, -1e300].map(floor), [1 << 51, -(1 << 51)]);
    }
}
