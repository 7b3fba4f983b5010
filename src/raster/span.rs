//! Rectangles of positions.

use std::ops::Range;

use super::{Pos, SECTOR, Sector, SectorBits, bit_range};

/// A rectangle with all four edges included. It may reach far outside the grid, and is empty
/// when its edges have crossed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Span {
    pub left: i64,
    pub top: i64,
    pub right: i64,
    pub bottom: i64,
}

impl Span {
    pub const fn point(x: i64, y: i64) -> Self {
        Self { left: x, top: y, right: x, bottom: y }
    }

    pub fn is_empty(self) -> bool {
        self.left > self.right || self.top > self.bottom
    }

    /// How many cells a span inside the grid has.
    pub fn area(self) -> u64 {
        self.rows().len() as u64 * self.columns().len() as u64
    }

    pub fn contains(self, pos: Pos) -> bool {
        self.gaps(pos.into()) == (0, 0)
    }

    pub fn intersection(self, other: Self) -> Self {
        Self {
            left: self.left.max(other.left),
            top: self.top.max(other.top),
            right: self.right.min(other.right),
            bottom: self.bottom.min(other.bottom),
        }
    }

    /// The smallest span that holds both, neither of which is empty.
    pub fn hull(self, other: Self) -> Self {
        Self {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }

    pub fn grown(self, by: i64) -> Self {
        Self {
            left: self.left - by,
            top: self.top - by,
            right: self.right + by,
            bottom: self.bottom + by,
        }
    }

    /// The positions at which a unit of `size` overlaps these cells.
    pub fn overlapped_by(self, (width, height): (u32, u32)) -> Self {
        Self {
            left: self.left - i64::from(width) + 1,
            top: self.top - i64::from(height) + 1,
            ..self
        }
    }

    /// The cells that a unit of `size` covers at these positions.
    pub fn covered_by(self, (width, height): (u32, u32)) -> Self {
        Self {
            right: self.right + i64::from(width) - 1,
            bottom: self.bottom + i64::from(height) - 1,
            ..self
        }
    }

    /// The columns and rows between the nearest cells of two spans.
    #[inline]
    pub fn gaps(self, other: Self) -> (i64, i64) {
        let dx = (self.left - other.right).max(other.left - self.right).max(0);
        let dy = (self.top - other.bottom).max(other.top - self.bottom).max(0);
        (dx, dy)
    }

    /// The square of the distance between the nearest cells of two spans.
    #[inline]
    pub fn distance_squared(self, other: Self) -> f64 {
        let (dx, dy) = self.gaps(other);
        dx as f64 * dx as f64 + dy as f64 * dy as f64
    }

    /// The rows of a span inside the grid.
    pub fn rows(self) -> Range<u32> {
        if self.is_empty() { 0..0 } else { self.top as u32..self.bottom as u32 + 1 }
    }

    /// The columns of a span inside the grid.
    pub fn columns(self) -> Range<u32> {
        if self.is_empty() { 0..0 } else { self.left as u32..self.right as u32 + 1 }
    }

    /// The positions of a span inside the grid, row by row.
    #[inline]
    pub fn positions(self) -> impl Iterator<Item = Pos> {
        self.rows().flat_map(move |y| self.columns().map(move |x| Pos::new(x, y)))
    }

    /// Its columns within `sector`, as the bits of a row.
    pub fn columns_in(self, sector: Sector) -> u64 {
        let left = i64::from(sector.x * SECTOR);
        bit_range(self.left - left, self.right - left)
    }

    /// A span inside the grid, counted in sectors.
    pub fn in_sectors(self) -> Self {
        let Self { left, top, right, bottom } = self;
        if self.is_empty() {
            return self;
        }
        Self { left: left / 64, top: top / 64, right: right / 64, bottom: bottom / 64 }
    }

    /// The cells of a span that is counted in sectors.
    pub fn in_cells(self) -> Self {
        let Self { left, top, right, bottom } = self;
        Self { left: left * 64, top: top * 64, right: right * 64 + 63, bottom: bottom * 64 + 63 }
    }

    pub fn is_point(self) -> bool {
        self.left == self.right && self.top == self.bottom
    }

    /// The top-left position of a span inside the grid.
    pub fn first(self) -> Pos {
        Pos::new(self.left as u32, self.top as u32)
    }

    /// Cuts a span of several positions in two: between sectors if it lies in several, and
    /// otherwise across its longer side.
    pub fn halves(self) -> [Self; 2] {
        let length = |first: i64, last: i64| (first >> 6 != last >> 6, last - first);
        let cut = |first: i64, last: i64| match (first + last + 1) >> 1 {
            middle if first >> 6 == last >> 6 => middle,
            middle => ((middle + 32) & !63).clamp((first | 63) + 1, last & !63),
        };
        if length(self.left, self.right) >= length(self.top, self.bottom) {
            let left = cut(self.left, self.right);
            [Self { right: left - 1, ..self }, Self { left, ..self }]
        } else {
            let top = cut(self.top, self.bottom);
            [Self { bottom: top - 1, ..self }, Self { top, ..self }]
        }
    }

    /// The smallest span round its positions that are set in `bits`, which are those of `sector`.
    pub fn shrunk_to(self, sector: Sector, bits: &SectorBits) -> Option<Self> {
        let (part, wanted) = (self.intersection(sector.span()), self.columns_in(sector));
        let rows = bits.get(part.top as usize % 64..=part.bottom as usize % 64)?;
        let columns = rows.iter().fold(0, |all, row| all | row) & wanted;
        let last_column = columns.checked_ilog2()?;
        Some(Self {
            left: sector.span().left + i64::from(columns.trailing_zeros()),
            right: sector.span().left + i64::from(last_column),
            top: part.top + rows.iter().position(|row| row & wanted != 0)? as i64,
            bottom: part.top + rows.iter().rposition(|row| row & wanted != 0)? as i64,
        })
    }

    /// The sectors that a span inside the grid touches, row by row.
    pub fn sectors(self) -> impl Iterator<Item = Sector> {
        let sectors = self.in_sectors();
        sectors.rows().flat_map(move |y| sectors.columns().map(move |x| Sector { x, y }))
    }

    /// A span inside the grid, cut where one row of sectors ends and the next begins.
    pub fn bands(self) -> impl Iterator<Item = Self> {
        self.in_sectors().rows().map(move |y| {
            let Self { top, bottom, .. } = Sector { x: 0, y }.span();
            self.intersection(Self { top, bottom, ..self })
        })
    }

    /// The same sectors in square rings round the one nearest to `(x, y)`, each with its ring.
    pub fn sectors_around(self, x: i64, y: i64) -> impl Iterator<Item = (i64, Sector)> {
        let all = self.in_sectors();
        let (x, y) = ((x / 64).min(all.right).max(all.left), (y / 64).min(all.bottom).max(all.top));
        let last = (x - all.left).max(all.right - x).max(y - all.top).max(all.bottom - y);
        (0..=if all.is_empty() { -1 } else { last }).flat_map(move |ring| {
            let edge = Self::point(x, y).grown(ring);
            let top = Self { bottom: edge.top, ..edge };
            let bottom = Self { top: edge.bottom.max(edge.top + 1), ..edge };
            let sides = Self { top: edge.top + 1, bottom: edge.bottom - 1, ..edge };
            [top, Self { right: edge.left, ..sides }, Self { left: edge.right, ..sides }, bottom]
                .into_iter()
                .map(move |side| side.intersection(all))
                .flat_map(|side| side.rows().flat_map(move |y| side.columns().map(move |x| (x, y))))
                .map(move |(x, y)| (ring, Sector { x, y }))
        })
    }
}

impl From<Pos> for Span {
    #[inline]
    fn from(pos: Pos) -> Self {
        Self::point(pos.x().into(), pos.y().into())
    }
}
