//! Textbook jump points, which take no notice of weights.
//!
//! The engine's own jumps stop where weights change, are cut short and fold two moves into one, so
//! their ends are not the points that a cost override expects.

use crate::geometry::Direction;
use crate::grid::{Directions, Moves, Neighbourhood, View};
use crate::raster::{Pos, Span};

pub(super) struct Scanner<'a> {
    view: View<'a>,
    moves: &'static Moves,
    /// Every scan stops at these, which are sorted row by row.
    ends: &'a [Pos],
    hull: Span,
}

impl<'a> Scanner<'a> {
    pub fn new(view: View<'a>, ends: &'a [Pos]) -> Self {
        let hull = ends.iter().map(|&end| Span::from(end)).reduce(Span::hull).unwrap_or_default();
        Self { view, moves: Moves::under(view.mover.corners), ends, hull }
    }

    /// The directions in which a path that came to `pos` by `arrival` may have to go on.
    pub fn onward(&self, pos: Pos, arrival: Option<Direction>) -> Directions {
        self.moves.canonical(arrival, self.view.planes.scans.rays.neighbourhood(pos))
    }

    /// The next jump point from `from`, whose first step in `direction` is legal.
    pub fn jump(&self, from: Pos, direction: Direction) -> Option<Pos> {
        let natural = self.moves.canonical(Some(direction), Neighbourhood(0x1ff));
        let sides = natural.0 & !(1 << direction as u8);
        let mut pos = from;
        loop {
            let steps = if sides == 0 { self.clear_run(pos, direction) } else { 1 };
            if let Some(end) = self.end_within(pos, direction, steps) {
                return Some(end);
            }
            pos = pos.ahead(direction, steps);
            let onward = self.onward(pos, Some(direction));
            let forced = onward.0 & !natural.0 != 0;
            if forced
                || Directions(onward.0 & sides).iter().any(|side| self.jump(pos, side).is_some())
            {
                return Some(pos);
            }
            if !onward.contains(direction) {
                return None;
            }
        }
    }

    /// How many straight steps can be taken before the next cell that needs a look.
    fn clear_run(&self, from: Pos, direction: Direction) -> u32 {
        let (stop, open) = self.view.planes.scans.rays.cast(from, direction, 0);
        stop - u32::from(!open)
    }

    fn end_within(&self, from: Pos, direction: Direction, steps: u32) -> Option<Pos> {
        let line = Span::from(from).hull(from.ahead(direction, steps).into());
        if line.intersection(self.hull).is_empty() {
            return None;
        }
        let mut passed = (1..=steps).map(|step| from.ahead(direction, step));
        passed.find(|pos| self.ends.binary_search(pos).is_ok())
    }
}
