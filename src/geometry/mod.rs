//! Cells, rectangles, the eight directions and world positions.

mod point;

use std::fmt;

use serde::{Deserialize, Serialize};

pub use self::point::Point;

/// One cell of a grid: `x` is the column and `y` the row, growing downwards.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(from = "[i32; 2]", into = "[i32; 2]")]
#[repr(C)]
pub struct Cell {
    /// The column.
    pub x: i32,
    /// The row.
    pub y: i32,
}

impl Cell {
    /// The cell in column `x` and row `y`.
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    /// The neighbour in `direction`, or `None` past the ends of `i32`.
    pub fn step(self, direction: Direction) -> Option<Self> {
        let (dx, dy) = direction.offset();
        Some(Self::new(self.x.checked_add(dx)?, self.y.checked_add(dy)?))
    }
}

/// So that a slice of cells will do wherever many cells are taken.
impl From<&Cell> for Cell {
    fn from(cell: &Cell) -> Self {
        *cell
    }
}

impl From<(i32, i32)> for Cell {
    fn from((x, y): (i32, i32)) -> Self {
        Self { x, y }
    }
}

impl From<[i32; 2]> for Cell {
    fn from([x, y]: [i32; 2]) -> Self {
        Self { x, y }
    }
}

impl From<Cell> for (i32, i32) {
    fn from(cell: Cell) -> Self {
        (cell.x, cell.y)
    }
}

impl From<Cell> for [i32; 2] {
    fn from(cell: Cell) -> Self {
        [cell.x, cell.y]
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {})", self.x, self.y)
    }
}

/// A rectangle of cells: its top-left cell and its size, the far edges excluded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "(i32, i32, u32, u32)", into = "(i32, i32, u32, u32)")]
pub struct Rect {
    /// The leftmost column.
    pub x: i32,
    /// The top row.
    pub y: i32,
    /// The number of columns.
    pub width: u32,
    /// The number of rows.
    pub height: u32,
}

impl Rect {
    /// The rectangle whose top-left cell is `(x, y)`.
    pub const fn new(x: i32, y: i32, width: u32, height: u32) -> Self {
        Self { x, y, width, height }
    }

    /// The top-left cell.
    pub const fn origin(self) -> Cell {
        Cell::new(self.x, self.y)
    }

    /// The number of cells.
    pub const fn area(self) -> u64 {
        self.width as u64 * self.height as u64
    }

    /// Whether it has no cells.
    pub const fn is_empty(self) -> bool {
        self.width == 0 || self.height == 0
    }

    /// Whether `cell` lies inside.
    pub fn contains(self, cell: impl Into<Cell>) -> bool {
        let Cell { x, y } = cell.into();
        x >= self.x && y >= self.y && i64::from(x) < self.right() && i64::from(y) < self.bottom()
    }

    /// The square that reaches this many cells from `centre` each way.
    pub(crate) fn round(centre: Cell, reach: u32) -> Self {
        let (x, y) =
            (centre.x.saturating_sub_unsigned(reach), centre.y.saturating_sub_unsigned(reach));
        let side = reach.saturating_mul(2).saturating_add(1);
        Self::new(x, y, side, side)
    }

    /// The cells that lie in both rectangles, which may be none.
    pub fn intersection(self, other: Self) -> Self {
        let (x, y) = (self.x.max(other.x), self.y.max(other.y));
        let width = (self.right().min(other.right()) - i64::from(x)).max(0);
        let height = (self.bottom().min(other.bottom()) - i64::from(y)).max(0);
        Self::new(x, y, width as u32, height as u32)
    }

    /// Every cell, row by row. Cells past the end of `i32` do not exist.
    pub fn cells(self) -> impl Iterator<Item = Cell> + Clone {
        let (width, height) = (self.width as usize, self.height as usize);
        (self.y..=i32::MAX)
            .take(if width == 0 { 0 } else { height })
            .flat_map(move |y| (self.x..=i32::MAX).take(width).map(move |x| Cell { x, y }))
    }

    pub(crate) const fn right(self) -> i64 {
        self.x as i64 + self.width as i64
    }

    pub(crate) const fn bottom(self) -> i64 {
        self.y as i64 + self.height as i64
    }
}

impl From<Cell> for Rect {
    fn from(cell: Cell) -> Self {
        Self::new(cell.x, cell.y, 1, 1)
    }
}

impl From<(i32, i32, u32, u32)> for Rect {
    fn from((x, y, width, height): (i32, i32, u32, u32)) -> Self {
        Self::new(x, y, width, height)
    }
}

impl From<Rect> for (i32, i32, u32, u32) {
    fn from(rect: Rect) -> Self {
        (rect.x, rect.y, rect.width, rect.height)
    }
}

impl fmt::Display for Rect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}×{} at {}", self.width, self.height, self.origin())
    }
}

/// The direction of one step. North is towards smaller `y`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
#[repr(u8)]
pub enum Direction {
    East,
    South,
    West,
    North,
    SouthEast,
    SouthWest,
    NorthWest,
    NorthEast,
}

impl Direction {
    /// The four straight directions, then the four diagonal ones, each clockwise.
    pub const ALL: [Self; 8] = [
        Self::East,
        Self::South,
        Self::West,
        Self::North,
        Self::SouthEast,
        Self::SouthWest,
        Self::NorthWest,
        Self::NorthEast,
    ];

    /// The one at this place in [`Self::ALL`], counted round. Unlike a look-up, a match takes no
    /// instruction and lets the compiler see what range it is in.
    #[inline(always)]
    pub(crate) const fn nth(place: u32) -> Self {
        match place % 8 {
            0 => Self::East,
            1 => Self::South,
            2 => Self::West,
            3 => Self::North,
            4 => Self::SouthEast,
            5 => Self::SouthWest,
            6 => Self::NorthWest,
            _ => Self::NorthEast,
        }
    }

    /// What one step adds to `x` and `y`.
    #[inline]
    pub const fn offset(self) -> (i32, i32) {
        const OFFSETS: [(i32, i32); 8] =
            [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)];
        OFFSETS[self as usize]
    }

    /// Whether a step changes both `x` and `y`.
    #[inline]
    pub const fn is_diagonal(self) -> bool {
        self as u8 >= 4
    }

    /// The direction that undoes this one.
    #[inline]
    pub const fn opposite(self) -> Self {
        Self::nth(self as u32 ^ 2)
    }

    /// The direction of the first step from `from` towards `to`, or `None` if they are equal.
    #[inline]
    pub fn towards(from: Cell, to: Cell) -> Option<Self> {
        use Direction::*;
        const AROUND: [[Option<Direction>; 3]; 3] = [
            [Some(NorthWest), Some(North), Some(NorthEast)],
            [Some(West), None, Some(East)],
            [Some(SouthWest), Some(South), Some(SouthEast)],
        ];
        AROUND[(to.y.cmp(&from.y) as i8 + 1) as usize][(to.x.cmp(&from.x) as i8 + 1) as usize]
    }
}
