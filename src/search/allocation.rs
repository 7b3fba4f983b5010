//! Growing and freeing memory without waiting for the system.

use std::ops::{Deref, DerefMut};
use std::thread::JoinHandle;

use parking_lot::Mutex;

use super::Effort;

/// Giving back more bytes than this takes a good part of a tick.
const SLOW_BYTES: usize = 4 << 20;

/// The threads that may still be dropping something.
static DISCARDING: Mutex<Vec<JoinHandle<()>>> = Mutex::new(Vec::new());

/// Drops `value`, which holds `bytes`. A large one is dropped on a thread of its own.
pub(crate) fn discard(value: impl Send + 'static, bytes: usize) {
    if bytes > SLOW_BYTES {
        // Where no thread can be had, the closure is dropped here, and the value with it.
        let thread = std::thread::Builder::new().spawn(move || drop(value));
        let mut threads = DISCARDING.lock();
        threads.extract_if(.., |thread| thread.is_finished()).for_each(|ended| _ = ended.join());
        threads.extend(thread);
    }
}

/// Waits for the threads that give large searches' memory back, so that a host may unload the code.
pub fn wait_for_discards() {
    // The lock is held meanwhile, so that a second caller waits for them too.
    let mut threads = DISCARDING.lock();
    std::mem::take(&mut *threads).into_iter().for_each(|thread| _ = thread.join());
}

/// A list that moves to a larger allocation `STEP` items at a time, between two expansions, so that
/// a search can pause. As in a [`Table`](super::Table), the steps count as if it had begun small.
#[derive(Clone, Debug)]
pub(super) struct List<T, const STEP: usize> {
    items: Vec<T>,
    /// The length from which it next moves. It then has an eighth of its room left.
    pub due: usize,
    moved: usize,
    larger: Vec<T>,
}

impl<T: Clone + Send + 'static, const STEP: usize> List<T, STEP> {
    pub const EMPTY: Self =
        Self { items: Vec::new(), due: 28 * STEP, moved: 0, larger: Vec::new() };

    pub fn clear(&mut self) {
        self.items.clear();
        (self.due, self.moved, self.larger) = (28 * STEP, 0, Vec::new());
    }

    /// Takes one step of a move that is due, and returns its effort in cells scanned.
    #[cold]
    pub fn make_room(&mut self) -> u64 {
        let (room, end) = (self.due / 7 * 16, self.items.len().min(self.moved + STEP));
        if self.items.capacity() < room {
            self.larger.reserve_exact(room - self.larger.len().min(room));
            self.larger.extend_from_slice(&self.items[self.larger.len()..end]);
        }
        self.moved = end;
        if end == self.items.len() {
            if self.larger.len() == end {
                let old = std::mem::replace(&mut self.items, std::mem::take(&mut self.larger));
                discard(old, end * size_of::<T>());
            }
            (self.due, self.moved) = (2 * self.due, 0);
        }
        128 * Effort::CELLS_PER_WORK
    }
}

impl<T, const STEP: usize> Deref for List<T, STEP> {
    type Target = Vec<T>;

    fn deref(&self) -> &Vec<T> {
        &self.items
    }
}

impl<T, const STEP: usize> DerefMut for List<T, STEP> {
    fn deref_mut(&mut self) -> &mut Vec<T> {
        &mut self.items
    }
}
