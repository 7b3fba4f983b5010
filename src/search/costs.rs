//! The cheapest known cost of each vertex.

use bytemuck::{Pod, Zeroable};

use super::Vertex;
use crate::cost::Cost;
use crate::cpu::prefetch;

/// Maps vertices to costs.
pub(crate) trait BestCosts {
    /// The cost of `vertex`, which is [`Cost::NONE`] if it was never set.
    fn slot(&mut self, vertex: Vertex) -> &mut Cost;
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Entry {
    cost: Cost,
    vertex: Vertex,
    stamp: u32,
}

/// For scattered vertices: an open-addressing table, kept under a quarter full so that probes seldom collide.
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

    /// Where the probe for `vertex` begins.
    #[inline(always)]
    fn home(&self, vertex: Vertex) -> usize {
        ((u64::from(vertex.0.wrapping_mul(0x9e37_79b1)) * self.entries.len() as u64) >> 32) as usize
    }

    #[inline(always)]
    pub fn prefetch(&self, vertex: Vertex) {
        prefetch(&self.entries, self.home(vertex));
    }

    /// The entry that holds `vertex`, or the free one where it belongs.
    #[inline(always)]
    fn find(&self, vertex: Vertex) -> usize {
        let (size, mut index) = (self.entries.len(), self.home(vertex));
        while (self.entries[index].stamp == self.stamp) & (self.entries[index].vertex != vertex) {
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
            let index = self.find(entry.vertex);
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
    fn slot(&mut self, vertex: Vertex) -> &mut Cost {
        if self.room == 0 {
            self.grow();
        }
        let index = self.find(vertex);
        let entry = &mut self.entries[index];
        let new = entry.stamp != self.stamp;
        self.room -= usize::from(new);
        *entry = Entry {
            cost: std::hint::select_unpredictable(new, Cost::NONE, entry.cost),
            vertex,
            stamp: self.stamp,
        };
        &mut entry.cost
    }
}
