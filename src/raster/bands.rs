//! Tables that copy by the band.

use std::sync::Arc;

/// The rows or columns of a grid in one band.
pub(crate) const BAND: u32 = 32;

/// Runs of items, each about [`BAND`] whole rows or columns of a grid. A clone shares them, and a
/// write copies one.
///
/// Tables that are read along a line are cut this way and not into [`Pieces`](super::Pieces): a
/// scan then never leaves its band, and finds it with one load.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Bands<T = u8>(Box<[Arc<[T]>]>);

impl<T: Clone> Bands<T> {
    /// So many bands of `len` blanks, which share their memory until they are written.
    pub fn new(count: u32, len: usize, blank: T) -> Self {
        Self(std::iter::repeat_n(vec![blank; len].into(), count as usize).collect())
    }

    pub fn count(&self) -> u32 {
        self.0.len() as u32
    }

    #[inline(always)]
    pub fn get(&self, band: u32) -> &[T] {
        &self.0[band as usize]
    }

    #[inline]
    pub fn get_mut(&mut self, band: u32) -> &mut [T] {
        Arc::make_mut(&mut self.0[band as usize])
    }

    /// The bytes held, whether a clone shares them or not.
    pub fn memory(&self) -> usize {
        let runs = self.0.chunk_by(Arc::ptr_eq);
        size_of_val(&*self.0) + runs.map(|run| size_of_val(&*run[0])).sum::<usize>()
    }
}

/// The eight bytes from `byte` on, the first lowest.
#[inline(always)]
pub(crate) fn load_word(bytes: &[u8], byte: u32) -> u64 {
    u64::from_le_bytes(bytes[byte as usize..byte as usize + 8].try_into().expect("eight bytes"))
}

/// Replaces the bits that `mask` selects of what [`load_word`] reads.
#[inline(always)]
pub(crate) fn merge_word(bytes: &mut [u8], byte: u32, mask: u64, bits: u64) {
    let word = load_word(bytes, byte) & !mask | bits & mask;
    bytes[byte as usize..byte as usize + 8].copy_from_slice(&word.to_le_bytes());
}
