//! Hashes of a plane's pieces, which are kept until the piece is written.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use twox_hash::XxHash3_64;

use super::pieces::{GROUP, Notes, Pieces};

const UNKNOWN: u64 = 0;
/// The hash of every piece that equals the blank, whether it is the blank or not.
const BLANK: u64 = 1;

/// The hashes of one group. Whoever shares the group would work out the same, so any thread may
/// fill them in at any time.
pub(crate) struct Digests {
    pieces: [AtomicU64; GROUP],
    group: AtomicU64,
}

impl Default for Digests {
    fn default() -> Self {
        Self { pieces: [const { AtomicU64::new(UNKNOWN) }; _], group: UNKNOWN.into() }
    }
}

impl Clone for Digests {
    /// A group is copied only in order to be written, which outdates its own hash.
    fn clone(&self) -> Self {
        let pieces = self.pieces.each_ref().map(|hash| hash.load(Relaxed).into());
        Self { pieces, group: UNKNOWN.into() }
    }
}

impl Notes for Digests {
    #[inline]
    fn forget(&mut self, slot: usize) {
        (*self.pieces[slot].get_mut(), *self.group.get_mut()) = (UNKNOWN, UNKNOWN);
    }
}

fn remembered(hash: &AtomicU64, work_out: impl FnOnce() -> u64) -> u64 {
    if hash.load(Relaxed) == UNKNOWN {
        hash.store(work_out().max(BLANK), Relaxed);
    }
    hash.load(Relaxed)
}

impl<T: PartialEq> Pieces<T, Digests> {
    /// A hash of what the pieces hold, whatever writes led there. It reads only those that were
    /// written since the last call on it or on a clone.
    pub fn digest(&self, hash: fn(&T) -> u64) -> u64 {
        let of_piece = |piece: &T| {
            let is_blank = std::ptr::eq(piece, self.blank()) || piece == self.blank();
            if is_blank { BLANK } else { hash(piece) }
        };
        self.groups().fold(0, |so_far, (pieces, known)| {
            let group = remembered(&known.group, || {
                let hashes: [_; GROUP] = std::array::from_fn(|slot| {
                    remembered(&known.pieces[slot], || of_piece(&pieces[slot])).to_le_bytes()
                });
                XxHash3_64::oneshot(hashes.as_flattened())
            });
            XxHash3_64::oneshot([so_far, group].map(u64::to_le_bytes).as_flattened())
        })
    }
}
