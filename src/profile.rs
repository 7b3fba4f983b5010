//! Names for the parts of a search, which a flame graph would show as one bar since all are inlined.

/// Evaluates `$work`. With the `flamegraph` feature, that is in a function called `$part`.
#[cfg(feature = "flamegraph")]
macro_rules! part {
    ($part:ident, $work:expr) => {{
        #[inline(never)]
        fn $part<T>(work: impl FnOnce() -> T) -> T {
            let result = $crate::cpu::with_best_instructions(work);
            // A call in last place would leave no frame.
            std::hint::black_box(());
            result
        }
        $part(
            #[inline(always)]
            || $work,
        )
    }};
}

#[cfg(not(feature = "flamegraph"))]
macro_rules! part {
    ($part:ident, $work:expr) => {
        $work
    };
}

pub(crate) use part;
