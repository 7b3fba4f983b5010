//! Keeping a body from the steps that are too steep for its mover.
//!
//! A cliff is a thin wall between two positions, which is there from one side only. A body keeps to
//! the borders of the position that its middle is in, and no move is long enough to pass the next.

use super::Ground;
use crate::crowd::{HalfPlane, Vector, WallLimits};
use crate::geometry::{Cell, Direction};
use crate::grid::Heading;

/// The least and the most that a body's middle stays back from the border of its position.
const MARGIN: (f64, f64) = (0.01, 0.45);

fn along(direction: Direction) -> Vector {
    let (x, y) = direction.offset();
    Vector::new(x.into(), y.into())
}

impl Ground<'_> {
    #[inline]
    pub(super) fn is_steep(&self, from: Cell, direction: Direction) -> bool {
        let Some(view) = &self.view else { return false };
        (view.planes.cliffs.as_ref()).is_some_and(|cliffs| {
            view.frame
                .pos(from)
                .is_some_and(|pos| cliffs.is_steep(pos, direction, Heading::Forwards))
        })
    }

    /// Whether a body may stand at `point`, as far back from any cliff as it keeps.
    pub fn is_back_from_cliffs(&self, point: Vector, radius: f64) -> bool {
        let mut limits = WallLimits::new();
        self.limit_by_cliffs(point, radius, point, &mut limits);
        limits.iter().all(|limit| limit.room > 0.0)
    }

    /// Adds a limit for each cliff beside a body. A drop that it could not climb back is one too,
    /// unless its `aim` lies beyond, so that nobody is jostled off a plateau.
    #[inline]
    pub fn limit_by_cliffs(
        &self,
        point: Vector,
        radius: f64,
        aim: Vector,
        limits: &mut WallLimits,
    ) {
        let Some(view) = &self.view else { return };
        let Some(cliffs) = &view.planes.cliffs else { return };
        let own = self.position_at(point);
        let is_flat = |pos| view.can_stand(pos) && !cliffs.beside.get(pos);
        if view.frame.pos(own).is_none_or(is_flat) {
            return;
        }
        let narrower_side = f64::from(self.size.0.min(self.size.1));
        let margin = (radius - (narrower_side - 1.0) / 2.0).clamp(MARGIN.0, MARGIN.1);
        let (off_centre, to_aim) = (point - self.centre(own), aim - self.centre(own));
        let is_barred = |from: Cell, way: Direction| {
            let is_drop = || from.step(way).is_some_and(|to| self.is_steep(to, way.opposite()));
            self.is_steep(from, way) || (to_aim.dot(along(way)) <= 0.5 && is_drop())
        };
        let mut add = |normal: Vector, gap: f64| {
            limits.push(HalfPlane { normal, room: (gap - margin).max(0.0) });
        };
        let sides = [Direction::East, Direction::South, Direction::West, Direction::North];
        let barred = sides.map(|side| is_barred(own, side));
        for (index, side) in sides.into_iter().enumerate() {
            let next = sides[(index + 1) % 4];
            let is_cut_after =
                |first, second| own.step(first).is_some_and(|at| is_barred(at, second));
            if barred[index] {
                add(along(side), 0.5 - off_centre.dot(along(side)));
            } else if !barred[(index + 1) % 4]
                && (is_cut_after(side, next) || is_cut_after(next, side))
            {
                let to_corner = (along(side) + along(next)) * 0.5 - off_centre;
                add((to_corner + (along(side) + along(next)) * 1e-9).unit(), to_corner.length());
            }
        }
    }
}
