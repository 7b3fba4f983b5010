//! Where scans must stop, worked out for 64 positions at once.

use crate::geometry::Direction;
use crate::movement::Corners;
use crate::raster::BitPlane;

/// For one word of positions, which of the 3×3 round each the mover can stand on.
#[derive(Clone, Copy)]
pub(crate) struct NeighbourWords([[u64; 3]; 3]);

impl NeighbourWords {
    #[inline(always)]
    pub fn of(stand: &BitPlane, column: u32, y: u32) -> Self {
        let row = |y| {
            let centre = stand.word(column, y);
            let west = centre << 1 | stand.word(column.wrapping_sub(1), y) >> 63;
            [west, centre, centre >> 1 | stand.word(column + 1, y) << 63]
        };
        Self([row(y.wrapping_sub(1)), row(y), row(y + 1)])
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
