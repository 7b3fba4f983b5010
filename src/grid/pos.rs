//! Coordinates inside the engine, counted from the grid's top-left cell.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use crate::geometry::{Cell, Direction, Rect};

/// The side of a block, the square that summaries and region labels are kept for. One row of a
/// block is one word of a bit plane.
pub(crate) const BLOCK: u32 = 64;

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
    pub const fn block(self) -> Block {
        Block { x: self.x() / BLOCK, y: self.y() / BLOCK }
    }
}

/// One 64×64 square of the grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Block {
    pub y: u32,
    pub x: u32,
}

/// One bit for each cell of a block, a word a row.
pub(crate) type BlockBits = [u64; BLOCK as usize];

impl Block {
    /// Its cells, some of which may be past the grid's edge.
    pub fn span(self) -> Span {
        let (left, top) = (i64::from(self.x * BLOCK), i64::from(self.y * BLOCK));
        Span { left, top, right: left + 63, bottom: top + 63 }
    }

    /// The positions whose bits are set, row by row.
    pub fn positions(self, bits: &BlockBits) -> impl Iterator<Item = Pos> {
        (self.y * BLOCK..)
            .zip(bits)
            .flat_map(move |(y, &row)| ones(row).map(move |x| Pos::new(self.x * BLOCK + x, y)))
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

    /// Its columns within `block`, as the bits of a row.
    pub fn columns_in(self, block: Block) -> u64 {
        let left = i64::from(block.x * BLOCK);
        bit_range(self.left - left, self.right - left)
    }

    /// A span inside the grid, counted in blocks.
    fn in_blocks(self) -> Self {
        let Self { left, top, right, bottom } = self;
        if self.is_empty() {
            return self;
        }
        Self { left: left / 64, top: top / 64, right: right / 64, bottom: bottom / 64 }
    }

    /// The blocks that a span inside the grid touches, row by row.
    pub fn blocks(self) -> impl Iterator<Item = Block> {
        let blocks = self.in_blocks();
        blocks.rows().flat_map(move |y| blocks.columns().map(move |x| Block { x, y }))
    }

    /// The same blocks in square rings round the one nearest to `(x, y)`, each with its ring.
    pub fn blocks_around(self, x: i64, y: i64) -> impl Iterator<Item = (i64, Block)> {
        let all = self.in_blocks();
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
                .map(move |(x, y)| (ring, Block { x, y }))
        })
    }
}

impl From<Pos> for Span {
    #[inline]
    fn from(pos: Pos) -> Self {
        Self::point(pos.x().into(), pos.y().into())
    }
}

/// A grid's bounds, and the translation between the caller's cells and positions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Frame(pub Rect);

impl Frame {
    #[inline]
    pub fn pos(self, cell: Cell) -> Option<Pos> {
        let bounds = self.0;
        bounds
            .contains(cell)
            .then(|| Pos::new(cell.x.abs_diff(bounds.x), cell.y.abs_diff(bounds.y)))
    }

    #[inline]
    pub fn cell(self, pos: Pos) -> Cell {
        Cell::new(self.0.x + pos.x() as i32, self.0.y + pos.y() as i32)
    }

    /// Where `rect` lies, whether inside the grid or not.
    #[inline]
    pub fn span(self, rect: impl Into<Rect>) -> Span {
        let (rect, x, y) = (rect.into(), i64::from(self.0.x), i64::from(self.0.y));
        let last = i64::from(i32::MAX);
        Span {
            left: i64::from(rect.x) - x,
            top: i64::from(rect.y) - y,
            right: (rect.right() - 1).min(last) - x,
            bottom: (rect.bottom() - 1).min(last) - y,
        }
    }

    /// The inverse of [`Self::span`].
    pub fn rect(self, span: Span) -> Rect {
        let (x, y) = (span.left + i64::from(self.0.x), span.top + i64::from(self.0.y));
        let (width, height) = (span.right - span.left + 1, span.bottom - span.top + 1);
        Rect::new(x as i32, y as i32, width as u32, height as u32)
    }

    /// The whole grid.
    pub fn all(self) -> Span {
        self.span(self.0)
    }

    pub fn clip(self, span: Span) -> Span {
        span.intersection(self.all())
    }

    /// Where a position's entry is in an array with one a cell.
    #[inline]
    pub fn index(self, pos: Pos) -> usize {
        pos.y() as usize * self.0.width as usize + pos.x() as usize
    }

    pub fn cell_count(self) -> usize {
        self.0.area() as usize
    }

    pub fn blocks_across(self) -> u32 {
        self.0.width.div_ceil(BLOCK)
    }

    pub fn blocks_down(self) -> u32 {
        self.0.height.div_ceil(BLOCK)
    }

    pub fn block_count(self) -> usize {
        (self.blocks_across() * self.blocks_down()) as usize
    }

    /// Where a block's entry is in an array with one a block.
    #[inline]
    pub fn block_index(self, block: Block) -> usize {
        (block.y * self.blocks_across() + block.x) as usize
    }
}
