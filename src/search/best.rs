//! The cheapest known cost of each node, in a table for scattered nodes or pages for dense ones.

use bytemuck::{Pod, Zeroable};

use super::Paged;
use crate::cost::Cost;
use crate::cpu::prefetch;
use crate::raster::Pos;

/// Maps nodes to costs.
pub(crate) trait BestCosts {
    /// The cost of `pos`, which is [`Cost::NONE`] if it was never set.
    fn slot(&mut self, pos: Pos) -> &mut Cost;
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Entry {
    cost: Cost,
    pos: Pos,
    stamp: u32,
}

/// An open-addressing table, kept under a quarter full so that probes seldom collide.
#[derive(Debug, Default)]
pub(crate) struct Table {
    entries: Vec<Entry>,
    /// An entry is in use when it bears this stamp, which is never 0.
    stamp: u32,
    /// How many more entries fit before it grows.
    room: usize,
}

impl Table {
    const FIRST_SIZE: usize = 1024;

    pub fn reset(&mut self) {
        self.stamp = self.stamp.wrapping_add(1);
        if self.stamp == 0 || self.entries.is_empty() {
            self.entries = bytemuck::zeroed_vec(Self::FIRST_SIZE);
            self.stamp = 1;
        }
        self.room = self.entries.len() / 4;
    }

    pub fn memory(&self) -> usize {
        size_of_val(&*self.entries)
    }

    /// Where the probe for `pos` begins.
    #[inline(always)]
    fn home(&self, pos: Pos) -> usize {
        ((u64::from(pos.0.wrapping_mul(0x9e37_79b1)) * self.entries.len() as u64) >> 32) as usize
    }

    #[inline(always)]
    pub fn prefetch(&self, pos: Pos) {
        prefetch(&self.entries, self.home(pos));
    }

    /// The entry that holds `pos`, or the free one where it belongs.
    #[inline(always)]
    fn find(&self, pos: Pos) -> usize {
        let (size, mut index) = (self.entries.len(), self.home(pos));
        while (self.entries[index].stamp == self.stamp) & (self.entries[index].pos != pos) {
            index = (index + 1) & (size - 1);
        }
        index
    }

    #[cold]
    fn grow(&mut self) {
        let larger = bytemuck::zeroed_vec(self.entries.len() * 2);
        let old = std::mem::replace(&mut self.entries, larger);
        self.room = old.len() / 4;
        for entry in old.into_iter().filter(|entry| entry.stamp == self.stamp) {
            let index = self.find(entry.pos);
            self.entries[index] = entry;
        }
    }

    /// Lets only `resets` more resets pass before the stamp wraps round.
    #[cfg(test)]
    pub fn age(&mut self, resets: u32) {
        self.stamp = u32::MAX - resets;
    }
}

impl BestCosts for Table {
    #[inline(always)]
    fn slot(&mut self, pos: Pos) -> &mut Cost {
        if self.room == 0 {
            self.grow();
        }
        let index = self.find(pos);
        let entry = &mut self.entries[index];
        let new = entry.stamp != self.stamp;
        self.room -= usize::from(new);
        *entry = Entry {
            cost: std::hint::select_unpredictable(new, Cost::NONE, entry.cost),
            pos,
            stamp: self.stamp,
        };
        &mut entry.cost
    }
}

const PAGE_SIDE: u32 = 16;
const PAGE_CELLS: usize = (PAGE_SIDE * PAGE_SIDE) as usize;

/// A value for each position, in squares that exist once touched: for searches that reach most
/// of the cells they pass.
#[derive(Clone, Debug, Default)]
pub(crate) struct Pages<T = Cost> {
    pub paged: Paged<[T; PAGE_CELLS]>,
    across: u32,
}

impl<T: Copy> Pages<T> {
    /// Empties it, for positions within `width` columns and `height` rows.
    pub fn reset(&mut self, width: u32, height: u32) {
        self.across = width.div_ceil(PAGE_SIDE);
        self.paged.reset((self.across * height.div_ceil(PAGE_SIDE)) as usize);
    }

    #[inline(always)]
    fn place(&self, pos: Pos) -> (usize, usize) {
        let page = pos.y() / PAGE_SIDE * self.across + pos.x() / PAGE_SIDE;
        (page as usize, (pos.y() % PAGE_SIDE * PAGE_SIDE + pos.x() % PAGE_SIDE) as usize)
    }

    #[inline]
    pub fn get(&self, pos: Pos) -> Option<T> {
        let (page, cell) = self.place(pos);
        self.paged.get(page).map(|page| page[cell])
    }

    /// The value at `pos`; a new page is filled with `blank`.
    #[inline(always)]
    pub fn entry(&mut self, pos: Pos, blank: T) -> &mut T {
        let (page, cell) = self.place(pos);
        &mut self.paged.page(page, || [blank; _])[cell]
    }
}

impl BestCosts for Pages {
    #[inline(always)]
    fn slot(&mut self, pos: Pos) -> &mut Cost {
        self.entry(pos, Cost::NONE)
    }
}
