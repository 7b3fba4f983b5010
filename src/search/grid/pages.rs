//! Costs by position, for searches that reach most of the cells that they pass.

use crate::cost::Cost;
use crate::raster::Pos;
use crate::search::{BestCosts, Paged, Vertex};

const PAGE_SIDE: u32 = 16;
const PAGE_CELLS: usize = (PAGE_SIDE * PAGE_SIDE) as usize;

/// A value for each position, in squares that exist once touched: for searches that reach most
/// of the cells they pass.
#[derive(Clone, Debug, Default)]
pub(crate) struct Pages<T: Copy + Send + 'static = Cost> {
    pub paged: Paged<[T; PAGE_CELLS]>,
    across: u32,
}

impl<T: Copy + Send + 'static> Pages<T> {
    /// Empties it, for positions within `width` columns and `height` rows.
    pub fn reset(&mut self, width: u32, height: u32) {
        self.across = width.div_ceil(PAGE_SIDE);
        self.paged.reset((self.across * height.div_ceil(PAGE_SIDE)) as usize);
    }

    #[inline(always)]
    fn locate(&self, pos: Pos) -> (usize, usize) {
        let page = pos.y() / PAGE_SIDE * self.across + pos.x() / PAGE_SIDE;
        (page as usize, (pos.y() % PAGE_SIDE * PAGE_SIDE + pos.x() % PAGE_SIDE) as usize)
    }

    #[inline]
    pub fn get(&self, pos: Pos) -> Option<T> {
        let (page, cell) = self.locate(pos);
        self.paged.get(page).map(|page| page[cell])
    }

    /// The value at `pos`; a new page is filled with `blank`.
    #[inline(always)]
    pub fn entry(&mut self, pos: Pos, blank: T) -> &mut T {
        let (page, cell) = self.locate(pos);
        &mut self.paged.page(page, || [blank; _])[cell]
    }
}

impl BestCosts for Pages {
    #[inline(always)]
    fn slot(&mut self, vertex: Vertex) -> &mut Cost {
        self.entry(vertex.into(), Cost::NONE)
    }

    #[inline(always)]
    fn is_crowded(&self) -> bool {
        self.paged.pages.len() >= self.paged.pages.due
    }

    fn make_room(&mut self) -> u64 {
        self.paged.pages.make_room()
    }
}
