//! Seeded numbers.

use gridswarm::{Cell, Grid};

/// SplitMix64.
pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, limit: u32) -> u32 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ mixed >> 31) % u64::from(limit)) as u32
    }

    pub fn open_cell(&mut self, grid: &Grid) -> Cell {
        let bounds = grid.bounds();
        loop {
            let cell = Cell::new(self.below(bounds.width) as i32, self.below(bounds.height) as i32);
            if !grid.is_solid(cell) {
                return cell;
            }
        }
    }
}
