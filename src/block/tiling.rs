//! Where blocks and their edges lie on a grid.

use super::{Face, SIDE};
use crate::raster::{Frame, Pos, Span, bit_range, ones};

/// How far apart blocks begin.
pub(crate) const STRIDE: u32 = SIDE as u32 - 1;

/// A column and a row within a block.
pub(crate) type InBlock = (usize, usize);

/// A block, counted from the grid's top-left one. Orders row by row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Block {
    pub y: u16,
    pub x: u16,
}

impl Block {
    /// A number that orders as blocks do.
    #[inline(always)]
    pub fn number(self) -> u32 {
        u32::from(self.y) << 16 | u32::from(self.x)
    }

    /// The one block that owns `pos`.
    #[inline]
    pub fn owning(pos: Pos) -> Self {
        Self { x: (pos.x() / STRIDE) as u16, y: (pos.y() / STRIDE) as u16 }
    }

    /// The one, two or four blocks that hold `pos`, its owner first.
    #[inline]
    pub fn holding(pos: Pos) -> impl Iterator<Item = Self> {
        Self::touching(pos.into()).rev()
    }

    /// The blocks that hold any position of `span`, which is inside the grid and not empty.
    #[inline]
    pub fn touching(span: Span) -> impl DoubleEndedIterator<Item = Self> {
        let range = |first: i64, last: i64| {
            ((first as u32).saturating_sub(1) / STRIDE) as u16..(last as u32 / STRIDE) as u16 + 1
        };
        let (columns, rows) = (range(span.left, span.right), range(span.top, span.bottom));
        rows.flat_map(move |y| columns.clone().map(move |x| Self { x, y }))
    }

    /// Its top-left position.
    #[inline]
    pub fn origin(self) -> Pos {
        self.pos(0, 0)
    }

    #[inline]
    pub fn pos(self, column: usize, row: usize) -> Pos {
        Pos::new(
            u32::from(self.x) * STRIDE + column as u32,
            u32::from(self.y) * STRIDE + row as u32,
        )
    }

    /// The column and row of `pos`, if the block holds it.
    #[inline]
    pub fn locate(self, pos: Pos) -> Option<InBlock> {
        let origin = self.origin();
        let (column, row) = (pos.x().wrapping_sub(origin.x()), pos.y().wrapping_sub(origin.y()));
        (column <= STRIDE && row <= STRIDE).then_some((column as usize, row as usize))
    }

    /// Its positions, some of which may be past the grid's edge.
    #[inline]
    pub fn span(self) -> Span {
        Span::from(self.origin()).covered_by((SIDE as u32, SIDE as u32))
    }

    #[inline]
    pub fn edge(self, side: Side) -> EdgeId {
        let (x, y) =
            (self.x + u16::from(side == Side::Right), self.y + u16::from(side == Side::Bottom));
        EdgeId { owner: Self { x, y }, is_vertical: matches!(side, Side::Left | Side::Right) }
    }

    /// The block that shares its edge on `side`, unless that is the grid's top or left edge.
    #[inline]
    pub fn beyond(self, side: Side) -> Option<Self> {
        Some(match side {
            Side::Top => Self { y: self.y.checked_sub(1)?, ..self },
            Side::Left => Self { x: self.x.checked_sub(1)?, ..self },
            Side::Bottom | Side::Right => self.edge(side).owner,
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    Top,
    Bottom,
    Left,
    Right,
}

impl Side {
    pub const ALL: [Self; 4] = [Self::Top, Self::Bottom, Self::Left, Self::Right];

    pub fn opposite(self) -> Self {
        Self::ALL[self as usize ^ 1]
    }

    /// The face of which it is a row, and that row.
    #[inline]
    pub(super) fn row(self) -> (Face, usize) {
        (Face::BOTH[self as usize / 2], self as usize % 2 * (SIDE - 1))
    }
}

/// The top or the left edge of a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct EdgeId {
    pub owner: Block,
    pub is_vertical: bool,
}

impl EdgeId {
    #[inline]
    pub fn pos(self, along: usize) -> Pos {
        if self.is_vertical { self.owner.pos(0, along) } else { self.owner.pos(along, 0) }
    }
}

/// The blocks of a grid. A spare column and row own the far edges of the last ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Tiling {
    across: u32,
    down: u32,
}

impl Tiling {
    pub fn new(frame: Frame) -> Self {
        let count = |cells: u32| cells.div_ceil(STRIDE) + 1;
        Self { across: count(frame.0.width), down: count(frame.0.height) }
    }

    pub fn len(self) -> usize {
        (self.across * self.down) as usize
    }

    /// Where a block's entry is in an array with one a block.
    #[inline]
    pub fn index(self, block: Block) -> usize {
        debug_assert!(u32::from(block.x) < self.across && u32::from(block.y) < self.down);
        usize::from(block.y) * self.across as usize + usize::from(block.x)
    }

    /// Whether `block` owns any position of the grid.
    pub fn has(self, block: Block) -> bool {
        u32::from(block.x) + 1 < self.across && u32::from(block.y) + 1 < self.down
    }

    /// The blocks that own a position of the grid, row by row.
    pub fn blocks(self) -> impl Iterator<Item = Block> {
        let (across, down) = (self.across as u16 - 1, self.down as u16 - 1);
        (0..down).flat_map(move |y| (0..across).map(move |x| Block { x, y }))
    }
}

/// A bit for each position of a block, a word a row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Mask(pub [u16; SIDE]);

impl Mask {
    pub const EMPTY: Self = Self([0; SIDE]);
    /// The positions that a block owns.
    pub const OWNED: Self = {
        let mut rows = [u16::MAX >> 1; SIDE];
        rows[SIDE - 1] = 0;
        Self(rows)
    };

    /// The positions of `block` that are in `span`.
    #[inline]
    pub fn of_span(block: Block, span: Span) -> Self {
        let Span { left, top, .. } = block.span();
        let columns = bit_range(span.left - left, span.right - left) as u16;
        let rows = bit_range(span.top - top, span.bottom - top) as u16;
        Self(std::array::from_fn(|row| if rows >> row & 1 != 0 { columns } else { 0 }))
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        *self == Self::EMPTY
    }

    #[inline]
    pub fn get(&self, (column, row): InBlock) -> bool {
        self.0[row] >> column & 1 != 0
    }

    #[inline]
    pub fn set(&mut self, (column, row): InBlock) {
        self.0[row] |= 1 << column;
    }

    #[inline]
    pub fn and(self, other: Self) -> Self {
        Self(std::array::from_fn(|row| self.0[row] & other.0[row]))
    }

    #[inline]
    pub fn or(self, other: Self) -> Self {
        Self(std::array::from_fn(|row| self.0[row] | other.0[row]))
    }

    #[inline]
    pub fn without(self, other: Self) -> Self {
        Self(std::array::from_fn(|row| self.0[row] & !other.0[row]))
    }

    pub fn count(&self) -> u32 {
        self.0.iter().map(|row| row.count_ones()).sum()
    }

    /// The column and row of each set bit, row by row.
    #[inline]
    pub fn ones(self) -> impl Iterator<Item = InBlock> {
        (0..SIDE)
            .flat_map(move |row| ones(self.0[row].into()).map(move |column| (column as usize, row)))
    }
}
