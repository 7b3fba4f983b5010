//! A disc among square cells.

use smallvec::SmallVec;

use super::{HalfPlane, Vector, floor};

/// A disc may reach this far into a wall, so that one as wide as a door gets through it.
const WALL_SLACK: f64 = 1e-4;

/// The walls near a disc. Each wall cell is convex, so a move that keeps to the tangent at the
/// cell's nearest point cannot enter it, however long the move is.
pub(crate) type WallLimits = SmallVec<[HalfPlane; 3]>;

/// What stops one kind of body.
pub(crate) trait Walls {
    /// A bit for each of the 64 cells from `x` on in row `y`, the lowest first: set for a wall.
    fn row(&self, x: i64, y: i64) -> u64;

    /// A quick test that no wall is within `margin` of the box between two corners. It may give
    /// false where there is none.
    fn is_surely_clear(&self, one: Vector, other: Vector, margin: f64) -> bool;

    /// Visits the walls of row `y` from `first` to `last` until `visit` gives false.
    #[inline]
    fn all_in_row(
        &self,
        first: i64,
        last: i64,
        y: i64,
        mut visit: impl FnMut(i64) -> bool,
    ) -> bool {
        let mut x = first;
        while x <= last {
            let mut walls = self.row(x, y) & u64::MAX >> (63 - (last - x).min(63));
            while walls != 0 {
                if !visit(x + i64::from(walls.trailing_zeros())) {
                    return false;
                }
                walls &= walls - 1;
            }
            x += 64;
        }
        true
    }

    /// Adds a limit for each face and outer corner within `reach` of a disc's edge. Gives false,
    /// and not all of them, if the disc is in a wall.
    fn limit(&self, centre: Vector, radius: f64, reach: f64, limits: &mut WallLimits) -> bool {
        if self.is_surely_clear(centre, centre, radius + reach) {
            return true;
        }
        let (far, own_x, own_y) = (radius + reach, floor(centre.x), floor(centre.y));
        let (first, last) = (floor(centre.x - far), floor(centre.x + far));
        let is_wall = |x, y| self.row(x, y) & 1 != 0;
        (floor(centre.y - far)..=floor(centre.y + far)).all(|y| {
            self.all_in_row(first, last, y, |x| {
                let offset = nearest_in_cell(centre, x, y) - centre;
                // A wall between this one and the disc gives a limit that covers both.
                if offset.length_squared() >= far * far
                    || (x != own_x && is_wall(x + (own_x - x).signum(), y))
                    || (y != own_y && is_wall(x, y + (own_y - y).signum()))
                {
                    return true;
                }
                let (normal, gap) = (offset.unit(), offset.length() - radius);
                limits.push(HalfPlane { normal, room: (gap + WALL_SLACK).max(0.0) });
                gap > -2.0 * WALL_SLACK && normal != Vector::ZERO
            })
        })
    }

    /// Whether a disc is clear of walls.
    fn fits(&self, centre: Vector, radius: f64) -> bool {
        self.limit(centre, radius, 0.0, &mut WallLimits::new())
    }

    /// Where a disc comes to rest when the walls that it touches push it out, if they can.
    fn pushed_out(&self, mut centre: Vector, radius: f64) -> Option<Vector> {
        for _ in 0..4 {
            let (first, last) = (floor(centre.x - radius), floor(centre.x + radius));
            let mut nearest = Vector::new(radius, radius);
            for y in floor(centre.y - radius)..=floor(centre.y + radius) {
                self.all_in_row(first, last, y, |x| {
                    let offset = nearest_in_cell(centre, x, y) - centre;
                    if offset.length_squared() < nearest.length_squared() {
                        nearest = offset;
                    }
                    true
                });
            }
            let depth = radius - nearest.length();
            if depth <= WALL_SLACK {
                return Some(centre);
            }
            centre -= nearest.unit() * depth;
        }
        None
    }

    /// Whether a disc can slide from `from` to `to`. It may miss a wall that is only grazed, so
    /// it is for choosing a way and not for keeping out of walls.
    fn lets_through(&self, from: Vector, to: Vector, radius: f64) -> bool {
        if self.is_surely_clear(from, to, radius) {
            return true;
        }
        let (top, bottom) = if from.y <= to.y { (from, to) } else { (to, from) };
        let slope = (bottom.x - top.x) / (bottom.y - top.y).max(1e-9);
        let x_at = |y: f64| match y {
            _ if y <= top.y => top.x,
            _ if y >= bottom.y => bottom.x,
            _ => top.x + (y - top.y) * slope,
        };
        let on_line = |point: Vector| point.nearest_between(from, to);
        (floor(top.y - radius)..=floor(bottom.y + radius)).all(|y| {
            let (one, other) = (x_at(y as f64 - radius), x_at(y as f64 + 1.0 + radius));
            let (first, last) = (floor(one.min(other) - radius), floor(one.max(other) + radius));
            self.all_in_row(first, last, y, |x| {
                let middle = Vector::new(x as f64 + 0.5, y as f64 + 0.5);
                let closest = on_line(nearest_in_cell(on_line(middle), x, y));
                (nearest_in_cell(closest, x, y) - closest).length_squared() >= radius * radius
            })
        })
    }
}

/// The point of the cell at `x` and `y` that is nearest to `point`.
#[inline]
pub(crate) fn nearest_in_cell(point: Vector, x: i64, y: i64) -> Vector {
    let (x, y) = (x as f64, y as f64);
    Vector::new(point.x.max(x).min(x + 1.0), point.y.max(y).min(y + 1.0))
}
