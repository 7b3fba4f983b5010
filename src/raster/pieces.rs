//! An array that copies by the piece.
//!
//! It is a persistent array by path copying (Driscoll, Sarnak, Sleator and Tarjan, 1989), with a
//! fixed depth so that a read is two loads and no loop:
//!
//! ```text
//! table ──> group of 64 ──> piece
//! ```
//!
//! A clone shares the table. A write copies the table, one group and one piece, and of those only
//! the ones that are shared.

use std::fmt;
use std::sync::Arc;

use crate::error::Error;

pub(super) const GROUP: usize = 64;

/// What is worked out from the pieces of a group, and kept with it.
pub(crate) trait Notes: Clone + Default {
    /// The piece in `slot` is about to change.
    fn forget(&mut self, slot: usize);
}

impl Notes for () {
    fn forget(&mut self, _: usize) {}
}

type Group<T, N> = ([Arc<T>; GROUP], N);

/// A fixed number of pieces. Those that were never written are one shared blank.
pub(crate) struct Pieces<T: ?Sized, N = ()> {
    groups: Arc<[Arc<Group<T, N>>]>,
    blank: Arc<T>,
    len: usize,
    /// How many are not the blank.
    written: usize,
}

impl<T: ?Sized, N: Notes> Pieces<T, N> {
    pub fn new(len: usize, blank: impl Into<Arc<T>>) -> Self {
        let blank = blank.into();
        let group = Arc::new((std::array::from_fn(|_| Arc::clone(&blank)), N::default()));
        let groups = std::iter::repeat_n(group, len.div_ceil(GROUP)).collect();
        Self { groups, blank, len, written: 0 }
    }

    /// What a piece holds until it is written.
    #[inline(always)]
    pub fn blank(&self) -> &T {
        &self.blank
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> &T {
        self.shared(index)
    }

    /// The piece itself, to [`set`](Self::set) elsewhere without a copy.
    #[inline(always)]
    pub fn shared(&self, index: usize) -> &Arc<T> {
        debug_assert!(index < self.len);
        &self.groups[index / GROUP].0[index % GROUP]
    }

    pub(super) fn groups(&self) -> impl Iterator<Item = &Group<T, N>> {
        self.groups.iter().map(|group| &**group)
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        (0..self.len).map(|index| self.get(index))
    }

    /// Whether a piece was never written, or was [cleared](Self::clear) since. Like
    /// [`shares`](Self::shares) this follows from history, so it may save time but never decide an
    /// answer or a count of work.
    #[inline]
    pub fn is_blank(&self, index: usize) -> bool {
        Arc::ptr_eq(self.shared(index), &self.blank)
    }

    /// Whether both hold one piece at `index`. Pieces that are not shared may still be equal.
    #[inline]
    pub fn shares(&self, other: &Self, index: usize) -> bool {
        Arc::ptr_eq(self.shared(index), other.shared(index))
    }

    /// Whether neither was written since one was cloned from the other.
    pub fn shares_all(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.groups, &other.groups)
    }

    /// Replaces a piece without copying the old one.
    pub fn set(&mut self, index: usize, piece: impl Into<Arc<T>>) {
        let piece = piece.into();
        if !Arc::ptr_eq(self.shared(index), &piece) {
            self.written += usize::from(self.is_blank(index));
            self.written -= usize::from(Arc::ptr_eq(&piece, &self.blank));
            *self.slot(index) = piece;
        }
    }

    /// Makes a piece the blank again.
    pub fn clear(&mut self, index: usize) {
        self.set(index, Arc::clone(&self.blank));
    }

    /// The bytes of its tables and written pieces, shared or not, without what a piece points to.
    pub fn memory(&self) -> usize {
        let groups = self.groups.len();
        groups * size_of::<usize>()
            + groups.min(self.written + 1) * size_of::<Group<T, N>>()
            + self.written * size_of_val(&*self.blank)
    }

    /// The most bytes that the tables of `len` pieces take.
    pub fn table_memory(len: usize) -> usize {
        len.div_ceil(GROUP) * (1 + 2 * GROUP) * size_of::<usize>()
    }

    fn slot(&mut self, index: usize) -> &mut Arc<T> {
        let (pieces, notes) = Arc::make_mut(&mut Arc::make_mut(&mut self.groups)[index / GROUP]);
        notes.forget(index % GROUP);
        &mut pieces[index % GROUP]
    }
}

impl<T: Clone, N: Notes> Pieces<T, N> {
    /// A piece to write to. It costs three atomic operations even when nothing is shared, so a
    /// loop fetches it once.
    pub fn get_mut(&mut self, index: usize) -> &mut T {
        self.written += usize::from(self.is_blank(index));
        Arc::make_mut(self.slot(index))
    }
}

impl<T: Clone> Pieces<[T]> {
    /// The same for pieces that are slices, all of one length.
    pub fn get_mut(&mut self, index: usize) -> &mut [T] {
        self.written += usize::from(self.is_blank(index));
        Arc::make_mut(self.slot(index))
    }
}

impl<T: ?Sized, N> Clone for Pieces<T, N> {
    fn clone(&self) -> Self {
        Self { groups: Arc::clone(&self.groups), blank: Arc::clone(&self.blank), ..*self }
    }
}

impl<T: ?Sized + PartialEq, N: Notes> PartialEq for Pieces<T, N> {
    fn eq(&self, other: &Self) -> bool {
        let equal = |index| self.shares(other, index) || self.get(index) == other.get(index);
        self.len == other.len && (self.shares_all(other) || (0..self.len).all(equal))
    }
}

impl<T: ?Sized, N> fmt::Debug for Pieces<T, N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Pieces({} of {} written)", self.written, self.len)
    }
}

/// Refuses a size that the allocator cannot give. Pieces are allocated one by one, where a failure
/// would abort, so a call whose size comes from its caller first asks for the sum in one block.
pub(crate) fn ensure_memory(bytes: u64) -> Result<(), Error> {
    const NEGLIGIBLE: u64 = 1 << 20;
    let mut block = Vec::<u8>::new();
    if bytes > NEGLIGIBLE {
        let size = usize::try_from(bytes).unwrap_or(usize::MAX);
        block.try_reserve_exact(size).map_err(|_| Error::OutOfMemory { bytes })?;
    }
    // Without this the optimizer may drop the allocation, and with it the failure.
    std::hint::black_box(&block);
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_write_copies_its_own_piece_and_leaves_a_clone_as_it_was() {
        let mut pieces = Pieces::<u32>::new(200, 0);
        (0..100).for_each(|index| *pieces.get_mut(index) = index as u32);
        let before = pieces.clone();
        assert!(pieces.shares_all(&before));
        *pieces.get_mut(70) = 7;
        *pieces.get_mut(199) = 9;
        let copied: Vec<_> = (0..200).filter(|&index| !pieces.shares(&before, index)).collect();
        assert_eq!(copied, [70, 199]);
        assert_eq!([70, 198, 199].map(|index| *before.get(index)), [70, 0, 0]);
        assert_eq!([70, 198, 199].map(|index| *pieces.get(index)), [7, 0, 9]);
    }

    #[test]
    fn memory_counts_the_pieces_that_are_not_blank() {
        let mut pieces = Pieces::<[u8; 1000]>::new(10, [0; 1000]);
        let empty = pieces.memory();
        pieces.get_mut(3)[0] = 1;
        pieces.get_mut(3)[1] = 1;
        pieces.set(4, [2; 1000]);
        assert_eq!(pieces.memory(), empty + 2000);
        (0..10).for_each(|index| pieces.clear(index));
        assert_eq!(pieces.memory(), empty);
    }
}
