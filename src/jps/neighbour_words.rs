//! Where scans must stop, worked out for 64 positions at once.

use std::ops::Range;

use super::{Moves, Offset, sides};
use crate::geometry::Direction;
use crate::movement::Corners;
use crate::raster::{BitPlane, SectorBits};

/// For one word of positions, which of the 3×3 round each the mover can stand on.
#[derive(Clone, Copy)]
pub(crate) struct NeighbourWords([[u64; 3]; 3]);

impl NeighbourWords {
    #[inline(always)]
    pub fn of(stand: &BitPlane, column: u32, y: u32) -> Self {
        Self([y.wrapping_sub(1), y, y + 1].map(|y| Self::row(stand, column, y)))
    }

    /// Replaces `all` with the same for each of `rows`.
    #[inline(always)]
    pub fn of_rows(stand: &BitPlane, column: u32, rows: Range<u32>, all: &mut Vec<Self>) {
        let mut above = Self::row(stand, column, rows.start.wrapping_sub(1));
        let mut here = Self::row(stand, column, rows.start);
        all.clear();
        for y in rows {
            let below = Self::row(stand, column, y + 1);
            all.push(Self([above, here, below]));
            (above, here) = (here, below);
        }
    }

    #[inline(always)]
    fn row(stand: &BitPlane, column: u32, y: u32) -> [u64; 3] {
        let centre = stand.word(column, y);
        let west = centre << 1 | stand.word(column.wrapping_sub(1), y) >> 63;
        [west, centre, centre >> 1 | stand.word(column + 1, y) << 63]
    }

    /// The positions at which some straight scan stops: beside a corner, or `uneven`.
    #[inline(always)]
    pub fn turning_points(&self, corners: Corners, uneven: u64) -> u64 {
        // No scan comes out of a wall.
        let stops = |direction: Direction| {
            let (dx, dy) = direction.offset();
            self.stops(corners, direction) & self.free(-dx, -dy)
        };
        let across = stops(Direction::East) | stops(Direction::West);
        self.free(0, 0) & (uneven | across | stops(Direction::South) | stops(Direction::North))
    }

    /// The positions at which some scan over even ground stops, sweeps included.
    #[inline(always)]
    pub fn corners(&self, corners: Corners) -> u64 {
        let cuts_corners = matches!(corners, Corners::Relaxed | Corners::Always);
        let sweeps = Direction::ALL[4..].iter().filter(|_| cuts_corners);
        sweeps.fold(self.turning_points(corners, 0), |all, &sweep| {
            let (dx, dy) = sweep.offset();
            all | self.free(0, 0) & self.free(-dx, -dy) & self.stops(corners, sweep)
        })
    }

    #[inline(always)]
    pub fn free(&self, dx: i32, dy: i32) -> u64 {
        self.0[(dy + 1) as usize][(dx + 1) as usize]
    }

    /// The positions at which a canonical path going in `direction` may have to turn, or for a
    /// diagonal one, that it cannot step into.
    #[inline(always)]
    pub fn stops(&self, corners: Corners, direction: Direction) -> u64 {
        let (dx, dy) = direction.offset();
        if direction.is_diagonal() {
            let (one, other) = (self.free(-dx, 0), self.free(0, -dy));
            let turns = !one & self.free(-dx, dy) | !other & self.free(dx, -dy);
            return match corners {
                Corners::Strict | Corners::Never => !(one & other),
                Corners::Relaxed => turns | !(one | other),
                Corners::Always => turns,
            };
        }
        let turns = |side_x: i32, side_y: i32| {
            let (beside, onward) = (self.free(side_x, side_y), self.free(side_x + dx, side_y + dy));
            match corners {
                Corners::Strict | Corners::Never => beside & !self.free(side_x - dx, side_y - dy),
                Corners::Relaxed => onward & !beside & self.free(dx, dy),
                Corners::Always => onward & !beside,
            }
        };
        turns(dy, dx) | turns(-dy, -dx)
    }
}

/// What the scan tables hold for some rows of one sector.
#[derive(Clone)]
pub(crate) struct ScanBits {
    pub open: SectorBits,
    /// For each direction, the positions that a scan goes through.
    pub pass: [SectorBits; 8],
    pub turning_points: SectorBits,
}

impl Default for ScanBits {
    fn default() -> Self {
        Self { open: [0; _], pass: [[0; _]; _], turning_points: [0; _] }
    }
}

impl ScanBits {
    /// Scans stop at walls, where a wall forces a turn, and on `uneven` ground. Without diagonal
    /// steps, sweeps go south and north through any even position.
    #[inline(always)]
    pub fn set_row(&mut self, row: usize, corners: Corners, around: &NeighbourWords, uneven: u64) {
        let even = around.free(0, 0) & !uneven;
        self.open[row] = around.free(0, 0);
        self.turning_points[row] = around.turning_points(corners, uneven);
        for (pass, direction) in self.pass.iter_mut().zip(Direction::ALL) {
            let swept = corners == Corners::Never && direction.is_diagonal();
            pass[row] = if swept { even } else { even & !around.stops(corners, direction) };
        }
    }

    /// Works the positions `beside` cliffs of a row that is set out again, step by step. A scan then
    /// goes along a cliff or over it until that forces a turn, and ends at one that it cannot climb.
    pub fn reset_beside_cliffs(
        &mut self,
        (row, beside): (usize, u64),
        corners: Corners,
        uneven: u64,
        allows: impl Fn(Offset, Offset) -> u64,
    ) {
        let (moves, mut turning) = (Moves::under(corners), uneven);
        for (pass, direction) in self.pass.iter_mut().zip(Direction::ALL) {
            let is_vertical_sweep = corners == Corners::Never && direction.is_diagonal();
            let arrival = if is_vertical_sweep { sides(direction)[1] } else { direction };
            let entered = allows(arrival.opposite().offset(), (0, 0));
            let forced = moves.forced(arrival, &allows);
            pass[row] = pass[row] & !beside | entered & !forced & !uneven & beside;
            turning |= entered & forced;
        }
        self.turning_points[row] = self.turning_points[row] & !beside | turning & beside;
    }
}
