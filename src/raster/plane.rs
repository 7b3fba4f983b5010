//! One bit for each cell.

use std::sync::{Arc, LazyLock};

use bitvec::prelude::{BitSlice, Lsb0};
use twox_hash::XxHash3_64;

use super::digests::Digests;
use super::{Frame, Pieces, Pos, SECTOR, Sector, SectorBits, Span, bit_range};

/// A bit for each cell, copied by the sector. Bits past the grid's edge are always clear.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct BitPlane {
    sectors: Pieces<SectorBits, Digests>,
    across: u32,
    height: u32,
}

impl Default for BitPlane {
    fn default() -> Self {
        Self::new(Frame::default())
    }
}

impl BitPlane {
    pub fn new(frame: Frame) -> Self {
        static CLEAR: LazyLock<Arc<SectorBits>> = LazyLock::new(|| Arc::new([0; _]));
        let sectors = Pieces::new(frame.sector_count(), Arc::clone(&CLEAR));
        Self { sectors, across: frame.sectors_across(), height: frame.0.height }
    }

    /// A hash of its bits, for which only the sectors written since the last one are read.
    pub fn digest(&self) -> u64 {
        self.sectors.digest(|bits| XxHash3_64::oneshot(bits.map(u64::to_le_bytes).as_flattened()))
    }

    pub fn memory(&self) -> usize {
        self.sectors.memory()
    }

    pub fn count(&self) -> usize {
        self.sectors.iter().map(count_bits).sum()
    }

    #[inline(always)]
    fn index(&self, sector: Sector) -> usize {
        (sector.y * self.across + sector.x) as usize
    }

    /// A cell's bit; clear outside the plane.
    #[inline]
    pub fn get(&self, pos: Pos) -> bool {
        self.word(pos.x() / SECTOR, pos.y()) >> (pos.x() % SECTOR) & 1 != 0
    }

    /// The row `y` of the sectors in `column`; clear outside the plane.
    #[inline]
    pub fn word(&self, column: u32, y: u32) -> u64 {
        self.sector(Sector { x: column, y: y / SECTOR })[(y % SECTOR) as usize]
    }

    /// A sector's bits; clear outside the plane.
    #[inline]
    pub fn sector(&self, sector: Sector) -> &SectorBits {
        if sector.x >= self.across || sector.y >= self.height.div_ceil(SECTOR) {
            return self.sectors.blank();
        }
        self.sectors.get(self.index(sector))
    }

    /// Whether no bit of a sector of the grid is set.
    #[inline]
    pub fn is_blank(&self, sector: Sector) -> bool {
        self.sectors.is_blank(self.index(sector))
    }

    /// Sets the bits of `span`, which is inside the plane, and says whether any changed. `word` is
    /// given a column of sectors and a row, sector by sector, and its bits outside `span` are
    /// ignored. A sector in which nothing changes is only read.
    #[inline]
    pub fn write(&mut self, span: Span, mut word: impl FnMut(u32, u32) -> u64) -> bool {
        let mut changed = false;
        for sector in span.sectors() {
            let (index, mask) = (self.index(sector), span.columns_in(sector));
            let (mut bits, mut differing) = (*self.sectors.get(index), 0);
            for y in span.intersection(sector.span()).rows() {
                let row = &mut bits[(y % SECTOR) as usize];
                let flips = (*row ^ word(sector.x, y)) & mask;
                (*row, differing) = (*row ^ flips, differing | flips);
            }
            match differing {
                0 => continue,
                _ if bits == *self.sectors.blank() => self.sectors.clear(index),
                _ => *self.sectors.get_mut(index) = bits,
            }
            changed = true;
        }
        changed
    }

    /// Sets every bit of `span`, which is inside the plane, and says whether any changed.
    pub fn fill(&mut self, span: Span, value: bool) -> bool {
        self.write(span, |_, _| if value { u64::MAX } else { 0 })
    }

    /// Sets the bits of `span`, which is inside the plane, row by row from `bit`, and says whether
    /// any changed. All are gathered first, so a `bit` that panics changes nothing.
    pub fn paste(&mut self, span: Span, bit: impl FnMut(Pos) -> bool) -> bool {
        self.unpack(span, &Self::pack(span, bit))
    }

    /// Gathers the bits of `span` row by row, in the words that hold them.
    pub fn pack(span: Span, mut bit: impl FnMut(Pos) -> bool) -> Vec<u64> {
        let columns = span.columns();
        let sectors = columns.start / SECTOR..columns.end.div_ceil(SECTOR);
        let mut words = Vec::with_capacity(span.rows().len() * sectors.len());
        for y in span.rows() {
            words.extend(sectors.clone().map(|column| {
                let left = column * SECTOR;
                (columns.start.max(left)..columns.end.min(left + SECTOR))
                    .fold(0, |word, x| word | u64::from(bit(Pos::new(x, y))) << (x - left))
            }));
        }
        words
    }

    /// Writes what [`Self::pack`] gave for `span`, and says whether any bit changed.
    pub fn unpack(&mut self, span: Span, words: &[u64]) -> bool {
        let (first, across) =
            (span.columns().start / SECTOR, words.len() / span.rows().len().max(1));
        self.write(span, |column, y| {
            words[(y - span.top as u32) as usize * across + (column - first) as usize]
        })
    }

    /// Whether any bit of `span`, which is inside the plane, is set.
    pub fn any(&self, span: Span) -> bool {
        span.sectors().any(|sector| {
            let (bits, columns) = (self.sector(sector), span.columns_in(sector));
            let mut rows = span.intersection(sector.span()).rows();
            rows.any(|y| bits[(y % SECTOR) as usize] & columns != 0)
        })
    }

    /// Whether every bit of `span`, which is inside the plane and not empty, is set.
    #[inline]
    pub fn all(&self, Span { left, top, right, bottom }: Span) -> bool {
        let [left, mut top, right, bottom] = [left, top, right, bottom].map(|edge| edge as u32);
        while top <= bottom {
            let (last_row, mut first) = (bottom.min(top | (SECTOR - 1)), left);
            while first <= right {
                let (bits, last) =
                    (self.sector(Pos::new(first, top).sector()), right.min(first | (SECTOR - 1)));
                let mut missing = 0;
                for y in top..last_row + 1 {
                    missing |= !bits[(y % SECTOR) as usize];
                }
                if missing >> (first % SECTOR) << (SECTOR - 1 - (last - first)) != 0 {
                    return false;
                }
                first = last + 1;
            }
            top = last_row + 1;
        }
        true
    }

    /// The set bit nearest to `from`. Ties go to the first in reading order.
    pub fn nearest(&self, frame: Frame, from: Span) -> Option<Pos> {
        let mut best: Option<(f64, Pos)> = None;
        let size = (from.right - from.left).max(from.bottom - from.top);
        for (ring, sector) in frame.all().sectors_around(from.left, from.top) {
            let limit = best.map_or(f64::INFINITY, |(distance, _)| distance);
            let ring_gap = ((ring - 1) * 64 - size).max(0) as f64;
            if ring_gap * ring_gap > limit {
                break;
            }
            if from.distance_squared(sector.span()) > limit {
                continue;
            }
            let split = from.left - sector.span().left;
            let (before, after) = (bit_range(0, split - 1), bit_range(split, 63));
            for y in
                sector.span().intersection(from.grown((limit.sqrt() as i64).min(1 << 34))).rows()
            {
                let word = self.word(sector.x, y);
                let last_before = (word & before).checked_ilog2();
                let first_after = (word & after != 0).then(|| (word & after).trailing_zeros());
                for x in [last_before, first_after].into_iter().flatten() {
                    let pos = Pos::new(sector.x * SECTOR + x, y);
                    let candidate = (from.distance_squared(pos.into()), pos);
                    if best.is_none_or(|best| candidate < best) {
                        best = Some(candidate);
                    }
                }
            }
        }
        best.map(|(_, pos)| pos)
    }
}

/// How many bits of a sector are set.
pub(crate) fn count_bits(bits: &SectorBits) -> usize {
    BitSlice::<u32, Lsb0>::from_slice(bytemuck::cast_slice(bits)).count_ones()
}

/// Swaps rows and columns by exchanging ever smaller off-diagonal squares.
#[inline(always)]
pub(crate) fn transpose(bits: &mut SectorBits) {
    #[inline(always)]
    fn exchange<const SIDE: usize>(bits: &mut SectorBits) {
        let low_halves = u64::MAX / ((1 << SIDE) + 1);
        for pair in bits.chunks_exact_mut(2 * SIDE) {
            let (upper, lower) = pair.split_at_mut(SIDE);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                let differing = (*upper >> SIDE ^ *lower) & low_halves;
                *upper ^= differing << SIDE;
                *lower ^= differing;
            }
        }
    }
    exchange::<32>(bits);
    exchange::<16>(bits);
    exchange::<8>(bits);
    exchange::<4>(bits);
    exchange::<2>(bits);
    exchange::<1>(bits);
}
