//! One bit for each cell.

use bitvec::prelude::{BitVec, Lsb0};

use super::{Frame, Pos, SECTOR, Sector, SectorBits, Span, bit_range};

/// Rows of bits, each a whole number of words. Bits past the grid's edge are always clear.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct BitPlane {
    bits: BitVec<u8, Lsb0>,
    words_across: u32,
    height: u32,
}

impl BitPlane {
    pub fn new(frame: Frame) -> Self {
        let (words_across, height) = (frame.sectors_across(), frame.0.height);
        let bytes = vec![0; words_across as usize * height as usize * 8];
        Self { bits: BitVec::from_vec(bytes), words_across, height }
    }

    /// The plane that has these [bytes](Self::as_bytes), if one over `frame` can.
    pub fn from_bytes(frame: Frame, bytes: &[u8]) -> Option<Self> {
        let (words_across, height) = (frame.sectors_across(), frame.0.height);
        if bytes.len() as u64 != u64::from(words_across) * u64::from(height) * 8 {
            return None;
        }
        let plane = Self { bits: BitVec::from_slice(bytes), words_across, height };
        let used = frame.0.width % SECTOR;
        (used == 0 || (0..height).all(|y| plane.word(words_across - 1, y) >> used == 0))
            .then_some(plane)
    }

    /// Its words in little-endian order, row by row, as snapshots store them.
    pub fn as_bytes(&self) -> &[u8] {
        self.bits.as_raw_slice()
    }

    pub fn memory(&self) -> usize {
        self.bits.len() / 8
    }

    pub fn count(&self) -> usize {
        self.bits.count_ones()
    }

    #[inline]
    pub fn get(&self, pos: Pos) -> bool {
        self.word(pos.x() / SECTOR, pos.y()) >> (pos.x() % SECTOR) & 1 != 0
    }

    /// The row `y` of the sectors in `column`; clear outside the plane.
    #[inline]
    pub fn word(&self, column: u32, y: u32) -> u64 {
        if column >= self.words_across || y >= self.height {
            return 0;
        }
        let (words, _) = self.bits.as_raw_slice().as_chunks();
        u64::from_le_bytes(words[(y * self.words_across + column) as usize])
    }

    /// Replaces the bits of a word that `mask` selects, and says whether any changed.
    #[inline]
    pub fn merge_word(&mut self, column: u32, y: u32, mask: u64, bits: u64) -> bool {
        let (words, _) = self.bits.as_raw_mut_slice().as_chunks_mut();
        let word = &mut words[(y * self.words_across + column) as usize];
        let old = u64::from_le_bytes(*word);
        let new = old & !mask | bits & mask;
        *word = new.to_le_bytes();
        new != old
    }

    pub fn sector(&self, sector: Sector) -> SectorBits {
        std::array::from_fn(|row| self.word(sector.x, sector.y * SECTOR + row as u32))
    }

    /// Sets every bit of `span`, which is inside the plane.
    pub fn fill(&mut self, span: Span, value: bool) {
        let columns = span.columns();
        for y in span.rows() {
            let row = (y * self.words_across * SECTOR) as usize;
            self.bits[row + columns.start as usize..row + columns.end as usize].fill(value);
        }
    }

    /// Sets the bits of `span`, which is inside the plane, row by row from `bit`.
    pub fn paste(&mut self, span: Span, bit: impl FnMut(Pos) -> bool) {
        self.paste_words(span, Self::pack(span, bit));
    }

    /// The bits of `span` in the words that hold them, row by row.
    pub fn pack(span: Span, mut bit: impl FnMut(Pos) -> bool) -> impl Iterator<Item = u64> {
        let columns = span.columns();
        Self::word_places(span).map(move |(column, y)| {
            let left = column * SECTOR;
            (columns.start.max(left)..columns.end.min(left + SECTOR))
                .fold(0, |word, x| word | u64::from(bit(Pos::new(x, y))) << (x - left))
        })
    }

    /// Writes what `pack` gave for `span`.
    pub fn paste_words(&mut self, span: Span, words: impl IntoIterator<Item = u64>) {
        for ((column, y), word) in Self::word_places(span).zip(words) {
            self.merge_word(column, y, span.columns_in(Sector { x: column, y: 0 }), word);
        }
    }

    fn word_places(span: Span) -> impl Iterator<Item = (u32, u32)> {
        let columns = span.columns();
        let words = columns.start / SECTOR..columns.end.div_ceil(SECTOR);
        span.rows().flat_map(move |y| words.clone().map(move |column| (column, y)))
    }

    /// Whether any bit of `span`, which is inside the plane, is set.
    pub fn any(&self, span: Span) -> bool {
        span.sectors().any(|sector| {
            let columns = span.columns_in(sector);
            span.intersection(sector.span()).rows().any(|y| self.word(sector.x, y) & columns != 0)
        })
    }

    /// The set bit nearest to `from` and the square of its distance. Ties go to the first in
    /// reading order. Only sectors that are `occupied` are read, and a bit that is not `within` this
    /// distance may be missed. Adds its effort to `scanned`.
    pub fn nearest(
        &self,
        frame: Frame,
        from: Span,
        within: f64,
        scanned: &mut u64,
        occupied: impl Fn(Sector) -> bool,
    ) -> Option<(f64, Pos)> {
        let mut best: Option<(f64, Pos)> = None;
        let size = (from.right - from.left).max(from.bottom - from.top);
        for (ring, sector) in frame.all().sectors_around(from.left, from.top) {
            let limit = best.map_or(within * within + 1.0, |(distance, _)| distance);
            let ring_gap = ((ring - 1) * 64 - size).max(0) as f64;
            if ring_gap * ring_gap > limit {
                break;
            }
            *scanned += 16;
            if !occupied(sector) || from.distance_squared(sector.span()) > limit {
                continue;
            }
            let split = from.left - sector.span().left;
            let (before, after) = (bit_range(0, split - 1), bit_range(split, 63));
            for y in
                sector.span().intersection(from.grown((limit.sqrt() as i64).min(1 << 34))).rows()
            {
                *scanned += 8;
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
        best
    }
}

/// Swaps rows and columns by exchanging ever smaller off-diagonal squares.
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
