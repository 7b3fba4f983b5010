//! Which cells have their centre in a polygon or an ellipse, by scan conversion.
//!
//! A centre on a shape's left or top edge is inside, and one on its right or bottom edge is not,
//! so shapes that touch leave no gap, and a rectangle one tile wide covers one cell wherever it is.

use std::ops::Range;

use super::document::Point;
use crate::sorting::{rising, sort_by_number};

/// A linear map of the plane: where it takes (1, 0), and where it takes (0, 1).
#[derive(Clone, Copy)]
pub(super) struct Linear(pub Point, pub Point);

impl Linear {
    pub const fn scaling(x: f64, y: f64) -> Self {
        Self(Point { x, y: 0.0 }, Point { x: 0.0, y })
    }

    /// Clockwise on the screen, where y grows downwards.
    pub fn rotation(degrees: f64) -> Self {
        let (sin, cos) = degrees.to_radians().sin_cos();
        Self(Point { x: cos, y: sin }, Point { x: -sin, y: cos })
    }

    pub fn apply(self, Point { x, y }: Point) -> Point {
        Point { x: self.0.x * x + self.1.x * y, y: self.0.y * x + self.1.y * y }
    }

    pub fn then(self, next: Self) -> Self {
        Self(next.apply(self.0), next.apply(self.1))
    }

    pub fn inverse(self) -> Self {
        let Self(a, b) = self;
        let area = a.x * b.y - a.y * b.x;
        Self(Point { x: b.y / area, y: -a.y / area }, Point { x: -b.x / area, y: a.x / area })
    }
}

/// A linear map, and then a move.
#[derive(Clone, Copy)]
pub(super) struct Affine(pub Linear, pub Point);

impl Affine {
    pub const fn moving(x: f64, y: f64) -> Self {
        Self(Linear::scaling(1.0, 1.0), Point { x, y })
    }

    pub fn apply(self, point: Point) -> Point {
        let Point { x, y } = self.0.apply(point);
        Point { x: x + self.1.x, y: y + self.1.y }
    }

    pub fn then(self, next: Self) -> Self {
        Self(self.0.then(next.0), next.apply(self.1))
    }
}

/// A figure in the map's own pixels, in which every cell is an upright rectangle.
pub(super) enum Shape {
    Polygon(Vec<Point>),
    Polyline(Vec<Point>),
    /// The unit circle as `axes` maps it, round `centre`.
    Ellipse {
        centre: Point,
        axes: Linear,
    },
}

impl Shape {
    /// The same with x and y swapped.
    pub fn transposed(&self) -> Self {
        let swap = |&Point { x, y }: &Point| Point { x: y, y: x };
        match self {
            Self::Polygon(corners) => Self::Polygon(corners.iter().map(swap).collect()),
            Self::Polyline(corners) => Self::Polyline(corners.iter().map(swap).collect()),
            Self::Ellipse { centre, axes } => {
                Self::Ellipse { centre: swap(centre), axes: Linear(swap(&axes.0), swap(&axes.1)) }
            }
        }
    }

    /// From its top to its bottom, or `None` if one of its numbers is not finite.
    pub fn heights(&self) -> Option<Range<f64>> {
        let is_finite = |point: &Point| point.x.is_finite() && point.y.is_finite();
        match self {
            Self::Polygon(corners) | Self::Polyline(corners) => {
                corners.iter().all(is_finite).then(|| {
                    let ys = corners.iter().map(|corner| corner.y);
                    ys.clone().fold(f64::MAX, f64::min)..ys.fold(f64::MIN, f64::max)
                })
            }
            Self::Ellipse { centre, axes } => {
                [centre, &axes.0, &axes.1].into_iter().all(is_finite).then(|| {
                    let reach = (axes.0.y * axes.0.y + axes.1.y * axes.1.y).sqrt();
                    centre.y - reach..centre.y + reach
                })
            }
        }
    }

    /// How many sums one call of `crossings` takes.
    pub fn edges(&self) -> u64 {
        match self {
            Self::Polygon(corners) | Self::Polyline(corners) => corners.len() as u64,
            Self::Ellipse { .. } => 2,
        }
    }

    /// Where the level line at `y` enters and leaves it in turn, from left to right.
    pub fn crossings(&self, y: f64, xs: &mut Vec<f64>) {
        let crossing = |(from, to): (&Point, &Point)| {
            ((from.y <= y) != (to.y <= y))
                .then(|| from.x + (y - from.y) * (to.x - from.x) / (to.y - from.y))
        };
        xs.clear();
        match self {
            Self::Polygon(corners) => {
                xs.extend(corners.iter().zip(corners.iter().cycle().skip(1)).filter_map(crossing));
                sort_by_number(xs, |&x| rising(x));
            }
            Self::Polyline(corners) => {
                let edges = corners.iter().zip(corners.iter().skip(1));
                xs.extend(edges.filter_map(crossing).flat_map(|x| [x; 2]));
            }
            Self::Ellipse { centre, axes } => {
                // On the unit circle's plane the line is `start + x * step`, and |that|² = 1.
                let Linear(step, down) = axes.inverse();
                let start = Point { x: down.x * (y - centre.y), y: down.y * (y - centre.y) };
                let dot = |a: Point, b: Point| a.x * b.x + a.y * b.y;
                let (a, b, c) = (dot(step, step), dot(start, step), dot(start, start) - 1.0);
                let root = (b * b - a * c).sqrt();
                if root > 0.0 {
                    xs.extend([centre.x + (-b - root) / a, centre.x + (-b + root) / a]);
                }
            }
        }
    }
}

/// The cells within `limits` whose centres lie in `pixels`, along an axis with cells of `size`.
pub(super) fn centres_in(pixels: Range<f64>, size: f64, limits: Range<i32>) -> Range<i32> {
    // Rounding undoes the error of sines, so that a quarter turn leaves an edge where it was drawn.
    let first_from = |pixel: f64| (snapped(pixel) / size - 0.5).ceil() as i32;
    first_from(pixels.start).max(limits.start)..first_from(pixels.end).min(limits.end)
}

/// To the nearest 4,096th of a pixel.
pub(super) fn snapped(pixel: f64) -> f64 {
    (pixel * 4096.0).round() / 4096.0
}
