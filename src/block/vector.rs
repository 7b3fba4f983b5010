//! The vector operations of a sweep, on whichever instructions the processor has.

use fearless_simd::prelude::*;
use fearless_simd::{u32x4, u32x16};

use super::{Line, SIDE, Square};

/// One row of a block, in registers.
pub(super) type Row<S> = u32x16<S>;

/// Runs `$work` with `$simd` as the best instruction set. All of them give the same results.
macro_rules! vectorized {
    (|$simd:ident| $work:expr) => {
        match $crate::block::vector::best() {
            Some($simd) => fearless_simd::Simd::vectorize(
                $simd,
                #[inline(always)]
                || $work,
            ),
            None => {
                let $simd = fearless_simd::Fallback::new();
                fearless_simd::Simd::vectorize($simd, || $work)
            }
        }
    };
}
pub(super) use vectorized;

cfg_select! {
    all(feature = "simd", target_arch = "x86_64") => {
        #[inline]
        pub(super) fn best() -> Option<fearless_simd::Avx2> {
            fearless_simd::Level::new().as_avx2()
        }
    }
    all(feature = "simd", target_arch = "aarch64") => {
        #[inline]
        pub(super) fn best() -> Option<fearless_simd::Neon> {
            fearless_simd::Level::new().as_neon()
        }
    }
    _ => {
        pub(super) fn best() -> Option<fearless_simd::Fallback> {
            None
        }
    }
}

#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, line: &Line) -> Row<S> {
    Row::load_array_ref(simd, line)
}

/// Gives each column the value of the one before it, and the first `fill`.
#[inline(always)]
pub(super) fn from_previous<S: Simd>(row: Row<S>, fill: u32) -> Row<S> {
    Row::splat(row.simd, fill).slide::<15>(row)
}

/// Gives each column the value of the one after it, and the last `fill`.
#[inline(always)]
pub(super) fn from_next<S: Simd>(row: Row<S>, fill: u32) -> Row<S> {
    row.slide::<1>(fill)
}

/// Exchanges rows and columns, four by eight at a time.
#[inline(always)]
pub(super) fn transpose<S: Simd>(simd: S, from: &Square, to: &mut Square) {
    for top in [0, SIDE / 2] {
        for left in [0, 4, 8, 12] {
            let upper = quarter_turn(simd, &from.0[top..top + 4], left);
            let lower = quarter_turn(simd, &from.0[top + 4..top + 8], left);
            for row in 0..4 {
                upper[row].combine(lower[row]).store_slice(&mut to.0[left + row][top..top + 8]);
            }
        }
    }
}

/// The four columns of four `rows` from `left` on.
#[inline(always)]
fn quarter_turn<S: Simd>(simd: S, rows: &[Line], left: usize) -> [u32x4<S>; 4] {
    let first = u32x4::from_slice(simd, &rows[0][left..left + 4]);
    let second = u32x4::from_slice(simd, &rows[1][left..left + 4]);
    let third = u32x4::from_slice(simd, &rows[2][left..left + 4]);
    let fourth = u32x4::from_slice(simd, &rows[3][left..left + 4]);
    let (even, odd) = (first.interleave(third), second.interleave(fourth));
    let (low, high) = (even.0.interleave(odd.0), even.1.interleave(odd.1));
    [low.0, low.1, high.0, high.1]
}
