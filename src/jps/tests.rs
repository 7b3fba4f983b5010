//! The bit tables and summaries against plain twins that go cell by cell.

use super::{MAX_SWEEP, SCAN_WINDOW, sides};
use crate::cost::Cost;
use crate::geometry::{Cell, Direction, Rect};
use crate::grid::{Directions, Grid, JUMPABLE, Mover, Neighbourhood, Tile, View};
use crate::movement::Corners;
use crate::raster::Pos;

/// Several bands and sectors each way, and not a whole number of either.
const BOUNDS: Rect = Rect::new(0, 0, 150, 75);

/// Clutter on the left, open land with a few walls on the right, and patches of other weights.
fn tile(Cell { x, y }: Cell) -> Tile {
    let noise = (x as u32 * 7919 + y as u32 * 104_729).wrapping_mul(0x9e37_79b9) >> 22;
    let weight = match (x, y) {
        (60..=68, 28..=35) => 0.3,
        (126..=129, 62..=66) => 0.0,
        (10..=20, 60..) => 1.0 + noise as f32,
        _ => 1.0,
    };
    Tile { solid: noise < if x < 30 { 200 } else { 3 }, weight }
}

struct Twin(Corners);

impl Twin {
    fn free(x: i32, y: i32) -> bool {
        BOUNDS.contains(Cell::new(x, y)) && !tile(Cell::new(x, y)).solid
    }

    fn uneven(x: i32, y: i32) -> bool {
        let weight = |x, y| tile(Cell::new(x, y)).weight;
        let differs =
            |(dx, dy)| Self::free(x + dx, y + dy) && weight(x + dx, y + dy) != weight(x, y);
        !JUMPABLE.contains(&weight(x, y))
            || Direction::ALL.map(Direction::offset).into_iter().any(differs)
    }

    /// Whether a ray has a forced neighbour at a position.
    fn forced(&self, x: i32, y: i32, (dx, dy): (i32, i32)) -> bool {
        [(dy, dx), (-dy, -dx)].into_iter().any(|(side_x, side_y)| {
            let beside = |ahead| Self::free(x + side_x + ahead * dx, y + side_y + ahead * dy);
            match self.0 {
                Corners::Strict | Corners::Never => beside(0) && !beside(-1),
                Corners::Relaxed => beside(1) && !beside(0) && Self::free(x + dx, y + dy),
                Corners::Always => beside(1) && !beside(0),
            }
        })
    }

    /// How far a ray gets, and whether it ends on an open position.
    fn ray(&self, x: i32, y: i32, direction: Direction) -> (u32, bool) {
        let (dx, dy) = direction.offset();
        let stops = |&step: &i32| {
            let (x, y) = (x + step * dx, y + step * dy);
            !Self::free(x, y) || Self::uneven(x, y) || self.forced(x, y, (dx, dy))
        };
        let length = (1..).find(stops).unwrap();
        (length as u32, Self::free(x + length * dx, y + length * dy))
    }

    /// Whether a sweep goes through a position.
    fn passes(&self, x: i32, y: i32, (dx, dy): (i32, i32)) -> bool {
        let (one, other) = (Self::free(x - dx, y), Self::free(x, y - dy));
        let forced = !one && Self::free(x - dx, y + dy) || !other && Self::free(x + dx, y - dy);
        let stops = match self.0 {
            Corners::Never => false,
            Corners::Strict => !(one && other),
            Corners::Relaxed => forced || !(one || other),
            Corners::Always => forced,
        };
        Self::free(x, y) && !Self::uneven(x, y) && !stops
    }
}

/// Calls `check` for a sample of the open positions, under each corner rule.
fn sample(every: usize, check: impl Fn(&View, &Twin, Pos, (i32, i32))) {
    let mut grid = Grid::from_fn(BOUNDS, tile).unwrap();
    for corners in Corners::ALL {
        let mover = grid.add_mover(Mover::new().corners(corners)).unwrap();
        let view = grid.view(mover).unwrap();
        for Cell { x, y } in BOUNDS.cells().step_by(every).filter(|cell| !tile(*cell).solid) {
            check(&view, &Twin(corners), Pos::new(x as u32, y as u32), (x, y));
        }
    }
}

#[test]
fn rays_and_neighbourhoods_are_those_of_the_cells() {
    sample(13, |view, twin, pos, (x, y)| {
        let (rays, live) = (&view.planes.scans.rays, view.planes.scans.sweeps.live(pos));
        for (dx, dy) in Direction::ALL.map(Direction::offset) {
            let free = rays.neighbourhood(pos).0 & Neighbourhood::bit((dx, dy)) != 0;
            assert_eq!(free, Twin::free(x + dx, y + dy), "{pos:?}");
        }
        for &direction in &Direction::ALL[..4] {
            let (length, open) = twin.ray(x, y, direction);
            assert_eq!(rays.cast(pos, direction, 1000), (length, open), "{pos:?} {direction:?}");
            assert_eq!(rays.cast_live(pos, direction, 0), length.min(SCAN_WINDOW));
            let (dx, dy) = direction.offset();
            let run = (1..=130).take_while(|step| Twin::free(x + step * dx, y + step * dy)).count();
            assert_eq!(rays.open_run(pos, direction, 130) as usize, run, "{pos:?} {direction:?}");
            if twin.0 != Corners::Never || direction.offset().1 == 0 {
                assert_eq!(live.contains(direction), open, "{pos:?} {direction:?}");
            }
        }
    });
}

#[test]
fn sweeps_are_those_of_the_cells() {
    sample(149, |view, twin, pos, (x, y)| {
        for direction in Directions::swept(twin.0).iter() {
            let (dx, dy) = direction.offset();
            let at = |step: u32| (x + step as i32 * dx, y + step as i32 * dy);
            let passes = |&step: &u32| twin.passes(at(step).0, at(step).1, (dx, dy));
            let length = (1..=MAX_SWEEP).take_while(passes).count() as u32;
            let live = sides(direction).into_iter().flat_map(|side| {
                let live = move |&step: &u32| twin.ray(at(step).0, at(step).1, side).1;
                (0..=length).filter(live).map(move |step| (step, side))
            });
            let sweep = view.planes.scans.sweeps.look(pos, direction, MAX_SWEEP);
            assert_eq!(sweep.length, length, "{pos:?} {direction:?}");
            assert!(sweep.rays(direction).eq(live), "{pos:?} {direction:?}");
            assert_eq!(view.planes.scans.sweeps.look(pos, direction, 5).length, length.min(5));
        }
    });
}

#[test]
fn summaries_are_those_of_the_cells() {
    let grid = Grid::from_fn(BOUNDS, tile).unwrap();
    let (view, twin) = (grid.view(Default::default()).unwrap(), Twin(Corners::Strict));
    let (all, boundaries) = (view.frame.all(), &view.planes.boundaries);
    let sectors = all.sectors().map(|sector| (sector.span(), boundaries.summary(sector)));
    for (span, summary) in sectors.chain([(all, boundaries.total())]) {
        let cells = span.positions().map(|pos| (pos.x() as i32, pos.y() as i32));
        let open: Vec<_> = cells.filter(|&(x, y)| Twin::free(x, y)).collect();
        let uneven = open.iter().filter(|&&(x, y)| Twin::uneven(x, y));
        let turning = open.iter().filter(|&&(x, y)| {
            let turns = |(dx, dy)| Twin::free(x - dx, y - dy) && twin.forced(x, y, (dx, dy));
            Twin::uneven(x, y) || Direction::ALL[..4].iter().any(|way| turns(way.offset()))
        });
        assert_eq!(
            [summary.open, summary.uneven, summary.turning_points].map(|count| count as usize),
            [open.len(), uneven.count(), turning.count()]
        );
        let weights = || open.iter().map(|&cell| tile(cell.into()).weight);
        assert_eq!(summary.least_weight, weights().fold(f32::INFINITY, f32::min));
        let positive = weights().filter(|&weight| weight > 0.0);
        assert_eq!(summary.least_positive_weight, positive.fold(f32::INFINITY, f32::min));
        let saved = weights().map(|weight| Cost::ceil((1.0 - f64::from(weight)).max(0.0)).0);
        assert_eq!(summary.discount.0, saved.sum::<u64>());
    }
}
