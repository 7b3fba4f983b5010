//! From the caller's coordinates to the engine's and back.

use super::{Pos, SECTOR, Sector, Span};
use crate::geometry::{Cell, Rect};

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

    pub fn cell_count(self) -> usize {
        self.0.area() as usize
    }

    pub fn sectors_across(self) -> u32 {
        self.0.width.div_ceil(SECTOR)
    }

    pub fn sectors_down(self) -> u32 {
        self.0.height.div_ceil(SECTOR)
    }

    pub fn sector_count(self) -> usize {
        (self.sectors_across() * self.sectors_down()) as usize
    }

    /// Where a sector's entry is in an array with one a sector.
    #[inline]
    pub fn sector_index(self, sector: Sector) -> usize {
        (sector.y * self.sectors_across() + sector.x) as usize
    }
}
