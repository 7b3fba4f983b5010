//! Instructions that only some processors have.
//!
//! Vector code is compiled for each set of [`Vectors`], and plain loops such as the search's twice:
//! for the target's baseline, and with AVX2, BMI and POPCNT. All of it is integer arithmetic or
//! exactly rounded, so every form gives the same answers.

/// The instructions that every processor of the target has. Scalar code is many times as long as
/// vector code, and slow to compile, so it is built only where there is nothing else.
#[inline(always)]
pub(crate) fn baseline() -> impl fearless_simd::Simd {
    cfg_select! {
        all(feature = "simd", target_arch = "x86_64", target_feature = "sse2") => {
            fearless_simd::Level::baseline().as_sse2().expect("the target has SSE2")
        }
        all(feature = "simd", target_arch = "aarch64", target_feature = "neon") => {
            fearless_simd::Level::baseline().as_neon().expect("the target has NEON")
        }
        _ => { fearless_simd::Fallback::new() }
    }
}

/// A set of instructions that the processor has. All of them give the same results.
#[derive(Clone, Copy)]
pub(crate) enum Vectors {
    #[cfg(all(feature = "simd", target_arch = "x86_64"))]
    Avx512(fearless_simd::Avx512),
    #[cfg(all(feature = "simd", target_arch = "x86_64"))]
    Avx2(fearless_simd::Avx2),
    Baseline,
}

impl Vectors {
    /// Those of this processor, the widest first.
    #[inline(always)]
    pub fn available() -> impl Iterator<Item = Self> {
        let sets = [
            #[cfg(all(feature = "simd", target_arch = "x86_64"))]
            fearless_simd::Level::new().as_avx512().map(Self::Avx512),
            #[cfg(all(feature = "simd", target_arch = "x86_64"))]
            fearless_simd::Level::new().as_avx2().map(Self::Avx2),
            Some(Self::Baseline),
        ];
        sets.into_iter().flatten()
    }

    #[inline(always)]
    pub fn widest() -> Self {
        Self::available().next().unwrap_or(Self::Baseline)
    }

    /// Keeps the baseline's code, which is long, out of the function that chooses.
    #[inline(never)]
    pub fn apart<T>(work: impl FnOnce() -> T) -> T {
        work()
    }
}

/// Runs `$work` with `$simd` as the instructions of `$vectors`. It is compiled once for each set, so
/// a function that does much in it must not be inlined.
macro_rules! vectorized {
    ($vectors:expr, |$simd:ident| $work:expr) => {
        match $vectors {
            #[cfg(all(feature = "simd", target_arch = "x86_64"))]
            $crate::cpu::Vectors::Avx512($simd) => $crate::cpu::vectorized!(@with $simd, $work),
            #[cfg(all(feature = "simd", target_arch = "x86_64"))]
            $crate::cpu::Vectors::Avx2($simd) => $crate::cpu::vectorized!(@with $simd, $work),
            $crate::cpu::Vectors::Baseline => $crate::cpu::Vectors::apart(|| {
                let $simd = $crate::cpu::baseline();
                $work
            }),
        }
    };
    (@with $simd:ident, $work:expr) => {
        fearless_simd::Simd::vectorize(
            $simd,
            #[inline(always)]
            || $work,
        )
    };
}
pub(crate) use vectorized;

/// Runs plain `work`, which must be `#[inline(always)]` down to its hot loops to gain anything.
#[inline(always)]
pub(crate) fn with_best_instructions<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(all(feature = "simd", target_arch = "x86_64"))]
    if let Some(avx2) = fearless_simd::Level::new().as_avx2() {
        return fearless_simd::Simd::vectorize(avx2, work);
    }
    work()
}

/// Starts loading `items[index]` into the cache, if there is such an item. It has no other effect.
#[inline(always)]
pub(crate) fn prefetch<T>(items: &[T], index: usize) {
    prefetch_at(items.as_ptr().wrapping_add(index).cast());
}

/// The same for the first so many `bytes` of a large item.
#[inline(always)]
pub(crate) fn prefetch_part<T>(items: &[T], index: usize, bytes: usize) {
    let first = items.as_ptr().wrapping_add(index).cast::<u8>();
    (0..bytes / 64 + 1).for_each(|line| prefetch_at(first.wrapping_add(64 * line)));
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
