//! Instructions that only some processors have.
//!
//! The search loop is compiled twice from one source: for the target's baseline, and with AVX2,
//! BMI and POPCNT, where a landmark bound is a few instructions on one register and a scan's
//! shifts and counts are one each. All of it is integer arithmetic or exactly rounded, so both
//! give the same answers. The sweeps of block search have vector code of their own.

/// Runs `work`, which must be `#[inline(always)]` down to its hot loops to gain anything.
#[inline(always)]
pub(crate) fn with_best_instructions<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(all(target_arch = "x86_64", feature = "simd"))]
    {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
            work()
        }

        use std::arch::is_x86_feature_detected as has;
        if has!("avx2") && has!("bmi1") && has!("bmi2") && has!("lzcnt") && has!("popcnt") {
            // SAFETY: the processor has every feature that `with_avx2` enables.
            #[allow(unsafe_code)]
            return unsafe { with_avx2(work) };
        }
    }
    work()
}

/// Starts loading `items[index]` into the cache, if there is such an item. It has no other effect.
#[inline(always)]
pub(crate) fn prefetch<T>(items: &[T], index: usize) {
    prefetch_at(items.as_ptr().wrapping_add(index).cast());
}

/// The same for all of one `item`.
#[inline(always)]
pub(crate) fn prefetch_whole<T>(item: &T) {
    const CACHE_LINE: usize = 64;
    let first = std::ptr::from_ref(item).cast::<u8>();
    (0..=size_of::<T>() / CACHE_LINE)
        .for_each(|line| prefetch_at(first.wrapping_add(line * CACHE_LINE)));
}

#[inline(always)]
fn prefetch_at(_address: *const u8) {
    #[cfg(all(target_arch = "x86_64", feature = "simd"))]
    // SAFETY: every x86-64 processor has the instruction, and it faults on no address.
    #[allow(unsafe_code)]
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(_address.cast());
    }
}
