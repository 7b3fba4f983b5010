//! The vector operations of a sweep, on whichever instructions the processor has.

use fearless_simd::prelude::*;
use fearless_simd::{u32x4, u32x8, u32x16};

use super::{Line, SIDE, Square};

/// One row of a block, in registers.
pub(super) type Row<S> = u32x16<S>;

#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, line: &Line) -> Row<S> {
    Row::load_array_ref(simd, line)
}

/// Gives each column the value of the one before it, and the first `fill`.
#[inline(always)]
pub(super) fn from_previous<S: Simd>(row: Row<S>, fill: u32) -> Row<S> {
    #[cfg(all(feature = "simd", target_arch = "x86_64"))]
    if let Some(avx2) = only_avx2(row.simd) {
        return load(row.simd, &shift_both_ways(avx2, load(avx2, &row), fill)[0]);
    }
    Row::splat(row.simd, fill).slide::<15>(row)
}

/// Gives each column the value of the one after it, and the last `fill`.
#[inline(always)]
pub(super) fn from_next<S: Simd>(row: Row<S>, fill: u32) -> Row<S> {
    #[cfg(all(feature = "simd", target_arch = "x86_64"))]
    if let Some(avx2) = only_avx2(row.simd) {
        return load(row.simd, &shift_both_ways(avx2, load(avx2, &row), fill)[1]);
    }
    row.slide::<1>(fill)
}

#[cfg(all(feature = "simd", target_arch = "x86_64"))]
#[inline(always)]
fn only_avx2<S: Simd>(simd: S) -> Option<fearless_simd::Avx2> {
    simd.level().as_avx2().filter(|_| simd.level().as_avx512().is_none())
}

#[cfg(all(feature = "simd", target_arch = "x86_64"))]
fearless_simd::kernel!(
    /// Both shifts, of which inlining keeps the one that is used. The quarters at either end move by
    /// an insertion and an extraction, which on some processors are several times as quick as a
    /// permutation of halves.
    #[inline(always)]
    fn shift_both_ways(
        avx2: Avx2,
        row: Row<fearless_simd::Avx2>,
        fill: u32,
    ) -> [Row<fearless_simd::Avx2>; 2] {
        use std::arch::x86_64::*;
        let ((low, high), fill) = (row.split(), fill as i32);
        let (low, high) = (low.into(), high.into());
        let before = _mm256_inserti128_si256::<1>(high, _mm256_castsi256_si128(low));
        let between = _mm256_permute2x128_si256::<0x21>(low, high);
        let after = _mm256_zextsi128_si256(_mm256_extracti128_si256::<1>(high));
        let last = _mm256_or_si256(
            _mm256_alignr_epi8::<4>(after, high),
            _mm256_setr_epi32(0, 0, 0, 0, 0, 0, 0, fill),
        );
        let join = |low: __m256i, high: __m256i| {
            u32x8::simd_from(avx2, low).combine(u32x8::simd_from(avx2, high))
        };
        [
            join(
                _mm256_blend_epi32::<1>(
                    _mm256_alignr_epi8::<12>(low, before),
                    _mm256_set1_epi32(fill),
                ),
                _mm256_alignr_epi8::<12>(high, between),
            ),
            join(_mm256_alignr_epi8::<4>(between, low), last),
        ]
    }
);

/// Exchanges rows and columns, four by eight at a time.
#[inline(always)]
pub(super) fn transpose<S: Simd>(simd: S, from: &Square, to: &mut Square) {
    #[cfg(all(feature = "simd", target_arch = "x86_64"))]
    if let Some(avx512) = simd.level().as_avx512() {
        return transpose_by_halves(avx512, from, to);
    }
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

#[cfg(all(feature = "simd", target_arch = "x86_64"))]
fearless_simd::kernel!(
    /// Eight columns at a time. A register is four quarters that turn by themselves, and half of a
    /// row shares it with the same half eight rows down.
    #[inline(always)]
    fn transpose_by_halves(avx512: Avx512, from: &Square, to: &mut Square) {
        use std::arch::x86_64::{
            _mm512_permutex2var_epi64 as pick, _mm512_setr_epi64 as places,
            _mm512_setzero_si512 as zero, _mm512_unpackhi_epi32 as high,
            _mm512_unpacklo_epi32 as low,
        };
        let quarters = [places(0, 1, 8, 9, 4, 5, 12, 13), places(2, 3, 10, 11, 6, 7, 14, 15)];
        for left in [0, SIDE / 2] {
            let mut turned = [[zero(); 4]; 2];
            for (top, rows) in [0, 4].into_iter().zip(&mut turned) {
                for (row, halves) in (top..).zip(&mut *rows) {
                    let upper = u32x8::from_slice(avx512, &from.0[row][left..left + 8]);
                    let lower = u32x8::from_slice(avx512, &from.0[row + 8][left..left + 8]);
                    *halves = upper.combine(lower).into();
                }
                let even = (low(rows[0], rows[2]), high(rows[0], rows[2]));
                let odd = (low(rows[1], rows[3]), high(rows[1], rows[3]));
                *rows = [
                    low(even.0, odd.0),
                    high(even.0, odd.0),
                    low(even.1, odd.1),
                    high(even.1, odd.1),
                ];
            }
            for column in 0..8 {
                let line = pick(turned[0][column % 4], quarters[column / 4], turned[1][column % 4]);
                Row::simd_from(avx512, line).store_array(&mut to.0[left + column]);
            }
        }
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
