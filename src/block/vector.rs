//! The vector operations of a sweep, on whichever instructions the processor has.

use fearless_simd::prelude::*;
use fearless_simd::{u32x4, u32x8, u32x16};

use super::{Line, SIDE, Square};

/// One row of a block, in registers.
pub(super) type Row<S> = u32x16<S>;

/// Runs `$work` with `$simd` as the best instruction set. All of them give the same results.
macro_rules! vectorized {
    (|$simd:ident| $work:expr) => {
        match $crate::block::best_vectors() {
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
pub(crate) use vectorized;

cfg_select! {
    all(feature = "simd", target_arch = "x86_64") => {
        #[inline]
        pub(crate) fn best_vectors() -> Option<fearless_simd::Avx2> {
            fearless_simd::Level::new().as_avx2()
        }
    }
    all(feature = "simd", target_arch = "aarch64") => {
        #[inline]
        pub(crate) fn best_vectors() -> Option<fearless_simd::Neon> {
            fearless_simd::Level::new().as_neon()
        }
    }
    _ => {
        pub(crate) fn best_vectors() -> Option<fearless_simd::Fallback> {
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
            let columns = columns(simd, &from.0[top..top + SIDE / 2], left);
            for (column, line) in columns.iter().zip(&mut to.0[left..left + 4]) {
                column.store_slice(&mut line[top..top + SIDE / 2]);
            }
        }
    }
}

/// The four columns of eight `rows` from `left` on.
#[inline(always)]
fn columns<S: Simd>(simd: S, rows: &[Line], left: usize) -> [u32x8<S>; 4] {
    #[cfg(all(feature = "simd", target_arch = "x86_64"))]
    if let Some(avx2) = simd.level().as_avx2() {
        let mut pairs = [u32x8::splat(avx2, 0); 4];
        for row in 0..4 {
            let upper = u32x4::from_slice(avx2, &rows[row][left..left + 4]);
            pairs[row] = upper.combine(u32x4::from_slice(avx2, &rows[row + 4][left..left + 4]));
        }
        let [first, second, third, fourth] = turn_halves(avx2, pairs);
        return [
            u32x8::load_array(simd, *first),
            u32x8::load_array(simd, *second),
            u32x8::load_array(simd, *third),
            u32x8::load_array(simd, *fourth),
        ];
    }
    let (upper, lower) =
        (quarter_turn(simd, &rows[..4], left), quarter_turn(simd, &rows[4..], left));
    [
        upper[0].combine(lower[0]),
        upper[1].combine(lower[1]),
        upper[2].combine(lower[2]),
        upper[3].combine(lower[3]),
    ]
}

#[cfg(all(feature = "simd", target_arch = "x86_64"))]
fearless_simd::kernel!(
    /// Two quarter turns at once, since AVX2 shuffles each half of a register by itself.
    #[inline(always)]
    fn turn_halves(
        avx2: Avx2,
        rows: [u32x8<fearless_simd::Avx2>; 4],
    ) -> [u32x8<fearless_simd::Avx2>; 4] {
        use std::arch::x86_64::{_mm256_unpackhi_epi32 as high, _mm256_unpacklo_epi32 as low};
        let even = (low(rows[0].into(), rows[2].into()), high(rows[0].into(), rows[2].into()));
        let odd = (low(rows[1].into(), rows[3].into()), high(rows[1].into(), rows[3].into()));
        [
            low(even.0, odd.0).simd_into(avx2),
            high(even.0, odd.0).simd_into(avx2),
            low(even.1, odd.1).simd_into(avx2),
            high(even.1, odd.1).simd_into(avx2),
        ]
    }
);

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
