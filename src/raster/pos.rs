//! Coordinates inside the engine, counted from the grid's top-left cell.

use bytemuck::{Pod, Zeroable};

use super::Span;
use crate::geometry::Direction;

/// The side of a sector, the square that summaries and region labels are kept for. One row of a
/// sector is one word of a bit plane.
pub(crate) const SECTOR: u32 = 64;

/// A cell inside the grid, packed so that a step is one addition. Orders row by row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Pos(pub u32);

impl Pos {
    #[inline]
    pub const fn new(x: u32, y: u32) -> Self {
        Self(y << 16 | x)
    }

    #[inline]
    pub const fn x(self) -> u32 {
        self.0 & 0xffff
    }

    #[inline]
    pub const fn y(self) -> u32 {
        self.0 >> 16
    }

    /// The position `steps` away. It means nothing unless it is inside the grid.
    #[inline]
    pub const fn ahead(self, direction: Direction, steps: u32) -> Self {
        const ROW: i32 = 1 << 16;
        const DELTAS: [i32; 8] = [1, ROW, -1, -ROW, ROW + 1, ROW - 1, -ROW - 1, -ROW + 1];
        Self(self.0.wrapping_add((DELTAS[direction as usize] as u32).wrapping_mul(steps)))
    }

    #[inline]
    pub const fn sector(self) -> Sector {
        Sector { x: self.x() / SECTOR, y: self.y() / SECTOR }
    }

    /// Its place among the cells of its sector, row by row.
    #[inline]
    pub const fn in_sector(self) -> usize {
        (self.y() % SECTOR * SECTOR + self.x() % SECTOR) as usize
    }
}

/// One 64×64 square of the grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Sector {
    pub y: u32,
    pub x: u32,
}

/// One bit for each cell of a sector, a word a row.
pub(crate) type SectorBits = [u64; SECTOR as usize];

impl Sector {
    /// Its cells, some of which may be past the grid's edge.
    pub fn span(self) -> Span {
        let (left, top) = (i64::from(self.x * SECTOR), i64::from(self.y * SECTOR));
        Span { left, top, right: left + 63, bottom: top + 63 }
    }

    /// The positions whose bits are set, row by row.
    pub fn positions(self, bits: &SectorBits) -> impl Iterator<Item = Pos> {
        (self.y * SECTOR..)
            .zip(bits)
            .flat_map(move |(y, &row)| ones(row).map(move |x| Pos::new(self.x * SECTOR + x, y)))
    }
}

/// The indices of the set bits, lowest first.
#[inline]
pub(crate) fn ones(mut word: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        (word != 0).then(|| {
            let index = word.trailing_zeros();
            word &= word - 1;
            index
        })
    })
}

/// A word with the bits `first..=last` set, as far as they exist.
#[inline]
pub(crate) fn bit_range(first: i64, last: i64) -> u64 {
    let (first, last) = (first.max(0), last.min(63));
    if first > last { 0 } else { (u64::MAX >> (63 - last)) & (u64::MAX << first) }
}
