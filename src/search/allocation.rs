//! Growing and freeing memory without waiting for the system.

/// Giving back more bytes than this takes a good part of a tick.
const SLOW_BYTES: usize = 4 << 20;

/// Drops `value`, which holds `bytes`. A large one is dropped on a thread of its own.
pub(crate) fn discard(value: impl Send + 'static, bytes: usize) {
    if bytes > SLOW_BYTES {
        // Where no thread can be had, the closure is dropped here, and the value with it.
        let _ = std::thread::Builder::new().spawn(move || drop(value));
    }
}

/// Gives a `list` that is becoming large room to grow in. An allocator copies a list of moderate size
/// each time that it doubles, which cannot pause, but only maps anew one of this size. Until it is
/// used, the room takes addresses and no memory.
pub(super) fn make_headroom<T>(list: &mut Vec<T>) {
    const LARGE_BYTES: usize = 1 << 20;
    const MAPPED_BYTES: usize = 40 << 20;
    if cfg!(target_os = "linux") && (LARGE_BYTES..MAPPED_BYTES).contains(&size_of_val(&**list)) {
        // Without the room it still grows, by copying.
        let _ = list.try_reserve_exact(MAPPED_BYTES / size_of::<T>() - list.len());
    }
}
