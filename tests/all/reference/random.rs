//! Seeded random numbers.

use gridswarm::{Cell, Rect};

/// One generator for each of `count` seeds, or `GRIDSWARM_SOAK` times as many. Each seed is
/// printed, so a failing test's output ends with the one that failed.
pub fn seeds(count: u64) -> impl Iterator<Item = Random> {
    let soak = std::env::var("GRIDSWARM_SOAK").map_or(1, |times| times.parse().expect("a count"));
    (0..count * soak).inspect(|seed| println!("seed {seed}")).map(Random::new)
}

/// SplitMix64.
#[derive(Clone, Debug)]
pub struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(seed.wrapping_mul(0xd134_2543_de82_ef95))
    }

    /// A generator that depends on `salt` and `cell` alone, for callbacks.
    pub fn at(salt: u64, cell: Cell) -> Self {
        Self::new(
            Self::new(salt).bits() ^ (u64::from(cell.x as u32) << 32 | u64::from(cell.y as u32)),
        )
    }

    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    pub fn below(&mut self, end: usize) -> usize {
        (self.bits() % end as u64) as usize
    }

    /// Both ends are included.
    pub fn between(&mut self, low: i32, high: i32) -> i32 {
        (i64::from(low) + self.below(high.abs_diff(low) as usize + 1) as i64) as i32
    }

    /// From 0 up to, but not including, 1.
    pub fn fraction(&mut self) -> f64 {
        (self.bits() >> 11) as f64 / (1_u64 << 53) as f64
    }

    pub fn chance(&mut self, probability: f64) -> bool {
        self.fraction() < probability
    }

    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())].clone()
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in 1..items.len() {
            items.swap(last, self.below(last + 1));
        }
    }

    pub fn cell(&mut self, within: Rect) -> Cell {
        self.cell_near(within, 0)
    }

    /// A cell of `rect`, or at most `margin` outside it where there are such cells.
    pub fn cell_near(&mut self, rect: Rect, margin: i32) -> Cell {
        let mut along = |first: i32, count: u32| {
            let last = first + (count as i32 - 1);
            self.between(first.saturating_sub(margin), last.saturating_add(margin))
        };
        Cell::new(along(rect.x, rect.width), along(rect.y, rect.height))
    }

    /// A rectangle of at most `side` cells a side, which may hang over the edge of `near`.
    pub fn rect(&mut self, near: Rect, side: i32) -> Rect {
        let Cell { x, y } = self.cell_near(near, 2);
        Rect::new(x, y, self.between(1, side) as u32, self.between(1, side) as u32)
    }
}
