//! A sparse array of pages that is emptied in constant time.

use bytemuck::{Pod, Zeroable};

use super::allocation::List;

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Slot {
    stamp: u32,
    page: u32,
}

/// Pages exist only for the slots used since the last reset, so memory follows the area searched.
#[derive(Clone, Debug)]
pub(crate) struct Paged<T> {
    slots: Vec<Slot>,
    /// A slot is in use when it bears this stamp, which is never 0.
    stamp: u32,
    pub(super) pages: List<T, 32>,
}

impl<T: Clone + Send + 'static> Default for Paged<T> {
    fn default() -> Self {
        Self { slots: Vec::new(), stamp: 0, pages: List::EMPTY }
    }
}

impl<T: Clone + Send + 'static> Paged<T> {
    pub fn reset(&mut self, slots: usize) {
        self.pages.clear();
        self.stamp = self.stamp.wrapping_add(1);
        if self.stamp == 0 || self.slots.len() < slots {
            self.slots = bytemuck::zeroed_vec(slots);
            self.stamp = 1;
        }
    }

    #[inline]
    pub fn page(&mut self, slot: usize, make: impl FnOnce() -> T) -> &mut T {
        if self.slots[slot].stamp != self.stamp {
            self.add(slot, make);
        }
        &mut self.pages[self.slots[slot].page as usize]
    }

    #[inline]
    pub fn get(&self, slot: usize) -> Option<&T> {
        let Slot { stamp, page } = self.slots[slot];
        (stamp == self.stamp).then(|| &self.pages[page as usize])
    }

    #[cold]
    #[inline(never)]
    fn add(&mut self, slot: usize, make: impl FnOnce() -> T) {
        self.pages.push(make());
        self.slots[slot] = Slot { stamp: self.stamp, page: self.pages.len() as u32 - 1 };
    }

    /// The pages in use.
    pub fn count(&self) -> usize {
        self.pages.len()
    }

    pub fn memory(&self) -> usize {
        size_of_val(&*self.slots) + self.pages.capacity() * size_of::<T>()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_page_outlives_a_reset_when_the_stamps_come_round_again() {
        let mut paged = Paged::default();
        paged.reset(8);
        paged.page(0, || 0);
        paged.stamp = u32::MAX - 1;
        for round in 1..5 {
            paged.reset(8);
            assert!((0..8).all(|slot| paged.get(slot).is_none()), "round {round}");
            assert_eq!(*paged.page(round, || round), round);
        }
    }
}
