//! Freeing memory without waiting for the system.

/// Giving back more bytes than this takes a good part of a tick.
const SLOW_BYTES: usize = 4 << 20;

/// Drops `value`, which holds `bytes`. A large one is dropped on a thread of its own.
pub(crate) fn discard(value: impl Send + 'static, bytes: usize) {
    if bytes > SLOW_BYTES {
        // Where no thread can be had, the closure is dropped here, and the value with it.
        let _ = std::thread::Builder::new().spawn(move || drop(value));
    }
}
