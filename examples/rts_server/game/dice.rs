//! Chance that every peer agrees on.

use gridswarm::{Cell, Grid, MoverId, Rect};
use serde::{Deserialize, Serialize};
use twox_hash::XxHash3_64;

/// Each throw is a hash of the seed and the number of throws before it.
#[derive(Serialize, Deserialize)]
pub struct Dice {
    seed: u64,
    throws: u64,
}

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self { seed, throws: 0 }
    }

    pub fn below(&mut self, end: u32) -> u32 {
        self.throws += 1;
        let throw = XxHash3_64::oneshot_with_seed(self.seed, &self.throws.to_le_bytes());
        (throw % u64::from(end)) as u32
    }

    pub fn cell(&mut self, area: Rect) -> Cell {
        Cell::new(area.x + self.below(area.width) as i32, area.y + self.below(area.height) as i32)
    }

    /// A position where `mover` can stand, unless there is none.
    pub fn position(&mut self, grid: &Grid, mover: MoverId) -> Cell {
        let mut throws = (0..20).map(|_| self.cell(grid.bounds()));
        let found = throws.find(|&cell| grid.can_stand(mover, cell));
        let origin = grid.bounds().origin();
        found.or_else(|| grid.nearest_free(mover, origin)).unwrap_or(origin)
    }

    /// A rectangle whose top-left cell is in `area`, with sides from 2 to `longest`.
    pub fn rect(&mut self, area: Rect, longest: u32) -> Rect {
        let Cell { x, y } = self.cell(area);
        Rect::new(x, y, 2 + self.below(longest - 1), 2 + self.below(longest - 1))
    }
}
