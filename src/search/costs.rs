//! The cheapest known cost of each vertex.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::{Effort, Vertex, discard};
use crate::cost::Cost;
use crate::cpu::prefetch;

/// Maps vertices to costs.
pub(crate) trait BestCosts {
    /// The cost of `vertex`, which is [`Cost::NONE`] if it was never set.
    fn slot(&mut self, vertex: Vertex) -> &mut Cost;

    /// The same for a vertex that has been set.
    #[inline(always)]
    fn known(&mut self, vertex: Vertex) -> &mut Cost {
        self.slot(vertex)
    }

    /// Whether [`Self::make_room`] must be called before any other method.
    #[inline(always)]
    fn is_crowded(&self) -> bool {
        false
    }

    /// Takes one step of growing, and returns its effort in cells scanned.
    fn make_room(&mut self) -> u64 {
        0
    }
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Entry {
    cost: Cost,
    vertex: Vertex,
    stamp: u32,
}

/// For scattered vertices: an open-addressing table, kept under a quarter full so that probes
/// seldom collide.
///
/// A small table doubles at once. A large one doubles in steps between two expansions, so that the
/// search can pause. Those steps are taken, and counted, as if the table had begun small: what an
/// earlier search has left must not change the count of work.
#[derive(Clone, Debug, Default)]
pub(crate) struct Table {
    entries: Vec<Entry>,
    /// An entry is in use when it bears this stamp, which is never 0.
    stamp: u32,
    used: usize,
    /// How many are in use when it must double, and when it is crowded.
    full_at: usize,
    crowded_at: usize,
    /// The size from which it would next double in steps, had it begun small.
    nominal_size: usize,
    /// The steps of that doubling so far.
    steps: usize,
    /// While it really doubles: the new entries as they are cleared, and then the old ones.
    other: Vec<Entry>,
}

impl Table {
    const FIRST_SIZE: usize = 1024;
    /// The least size that doubles in steps.
    const LARGE_SIZE: usize = 1 << 15;
    /// It does so this many entries early, which is more than one expansion on a grid adds.
    const MARGIN: usize = 1024;
    /// The entries that one step clears or moves over, and its effort.
    const STEP: usize = 2048;
    const STEP_EFFORT: u64 = 256 * Effort::CELLS_PER_WORK;

    pub fn reset(&mut self) {
        if self.steps > 0 {
            self.end_doubling();
        }
        self.stamp = self.stamp.wrapping_add(1);
        if self.stamp == 0 || self.entries.is_empty() {
            self.entries = bytemuck::zeroed_vec(Self::FIRST_SIZE);
            self.stamp = 1;
        }
        (self.used, self.nominal_size) = (0, Self::LARGE_SIZE);
        self.note_sizes();
    }

    pub fn memory(&self) -> usize {
        size_of_val(&*self.entries) + size_of_val(&*self.other)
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
        self.other = std::mem::replace(&mut self.entries, larger);
        self.move_over(0..self.other.len());
        self.other = Vec::new();
        self.note_sizes();
    }

    /// Old entries in order go to new places in order, so this streams through both tables.
    fn move_over(&mut self, slots: Range<usize>) {
        for slot in slots {
            let entry = self.other[slot];
            if entry.stamp == self.stamp {
                let index = self.find(entry.vertex);
                self.entries[index] = entry;
            }
        }
    }

    fn note_sizes(&mut self) {
        self.full_at = self.entries.len() / 4;
        self.crowded_at = self.nominal_size / 4 - Self::MARGIN;
    }

    fn end_doubling(&mut self) {
        let bytes = size_of_val(&*self.other);
        discard(std::mem::take(&mut self.other), bytes);
        (self.steps, self.nominal_size) = (0, 2 * self.nominal_size);
    }
}

impl BestCosts for Table {
    #[inline(always)]
    fn slot(&mut self, vertex: Vertex) -> &mut Cost {
        if self.used == self.full_at {
            self.grow();
        }
        let index = self.find(vertex);
        let entry = &mut self.entries[index];
        let new = entry.stamp != self.stamp;
        self.used += usize::from(new);
        *entry = Entry {
            cost: std::hint::select_unpredictable(new, Cost::NONE, entry.cost),
            vertex,
            stamp: self.stamp,
        };
        &mut entry.cost
    }

    #[inline(always)]
    fn known(&mut self, vertex: Vertex) -> &mut Cost {
        let index = self.find(vertex);
        &mut self.entries[index].cost
    }

    #[inline(always)]
    fn is_crowded(&self) -> bool {
        self.used > self.crowded_at
    }

    #[cold]
    fn make_room(&mut self) -> u64 {
        let (size, done) = (self.nominal_size, self.steps * Self::STEP);
        // The new entries are cleared first, which makes the system hand their memory over.
        if done < 2 * size && self.entries.len() == size {
            self.other.reserve_exact(2 * size - self.other.len());
            self.other.resize(done + Self::STEP, Entry::zeroed());
        } else if !self.other.is_empty() {
            if done == 2 * size {
                std::mem::swap(&mut self.entries, &mut self.other);
            }
            self.move_over(done - 2 * size..done - 2 * size + Self::STEP);
        }
        self.steps += 1;
        if done + Self::STEP == 3 * size {
            self.end_doubling();
        }
        self.note_sizes();
        Self::STEP_EFFORT
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_cost_outlives_a_reset_when_the_stamps_come_round_again() {
        let mut table = Table::default();
        table.reset();
        (0..100).for_each(|vertex| *table.slot(Vertex(vertex)) = Cost::ZERO);
        table.stamp = u32::MAX - 1;
        for round in 0..4 {
            table.reset();
            for vertex in (round..100).step_by(4).map(Vertex) {
                assert_eq!(std::mem::replace(table.slot(vertex), Cost(7)), Cost::NONE);
                assert_eq!(*table.slot(vertex), Cost(7));
            }
        }
    }

    #[test]
    fn doubling_in_steps_keeps_the_costs_and_is_the_same_effort_in_a_used_table() {
        let mut table = Table::default();
        let efforts = [20_000, 40_000, 20_000].map(|count| {
            table.reset();
            let mut effort = 0;
            for vertex in 0..count {
                while table.is_crowded() {
                    effort += table.make_room();
                }
                *table.slot(Vertex(vertex * 77)) = Cost(vertex.into());
            }
            assert!(
                (0..count).all(|vertex| *table.slot(Vertex(vertex * 77)) == Cost(vertex.into()))
            );
            effort
        });
        assert!(0 < efforts[0] && efforts[0] < efforts[1] && efforts[0] == efforts[2]);
    }
}
