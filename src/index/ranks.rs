//! A numbering of the open positions, so that a table with a row for each wastes none on walls.

use crate::cpu::prefetch;
use crate::grid::Planes;
use crate::movement::Corners;
use crate::raster::{Frame, Pos, SECTOR, Sector, ones};

/// One word of positions in two classes, and the number of each class's first.
#[derive(Clone, Copy, Debug)]
struct RankedWord {
    bits: [u64; 2],
    first: [u32; 2],
}

/// Turning points come first. They are few and nearly all that jumping looks up, so their rows
/// then stay in the cache. Within a class the order is sector by sector.
#[derive(Clone, Debug)]
pub(crate) struct Ranks {
    frame: Frame,
    words: Vec<RankedWord>,
    count: u32,
}

impl Ranks {
    pub fn new(frame: Frame, corners: Corners, planes: &Planes) -> Self {
        let (mut words, mut counts) =
            (Vec::with_capacity(frame.sector_count() * SECTOR as usize), [0, 0]);
        for (column, y) in Self::places(frame) {
            let turning = planes.turning_points(corners, column, y);
            let bits = [turning, planes.stand.word(column, y) & !turning];
            words.push(RankedWord { bits, first: counts });
            counts = [0, 1].map(|class| counts[class] + bits[class].count_ones());
        }
        words.iter_mut().for_each(|word| word.first[1] += counts[0]);
        Self { frame, words, count: counts[0] + counts[1] }
    }

    /// The column and row of each word.
    fn places(frame: Frame) -> impl Iterator<Item = (u32, u32)> {
        frame.all().sectors().flat_map(|sector| sector.span().rows().map(move |y| (sector.x, y)))
    }

    pub fn count(&self) -> usize {
        self.count as usize
    }

    /// The bytes that the ranks of a grid take.
    pub fn memory(frame: Frame) -> usize {
        frame.sector_count() * SECTOR as usize * size_of::<RankedWord>()
    }

    #[inline(always)]
    fn index(&self, column: u32, y: u32) -> usize {
        self.frame.sector_index(Sector { x: column, y: y / SECTOR }) * SECTOR as usize
            + (y % SECTOR) as usize
    }

    #[inline(always)]
    fn word(&self, column: u32, y: u32) -> &RankedWord {
        &self.words[self.index(column, y)]
    }

    #[inline(always)]
    pub fn prefetch(&self, pos: Pos) {
        prefetch(&self.words, self.index(pos.x() / SECTOR, pos.y()));
    }

    /// The positions of one word that have a rank.
    pub fn open(&self, column: u32, y: u32) -> u64 {
        let [turning, others] = self.word(column, y).bits;
        turning | others
    }

    /// The rank of `pos`, which is at most the count if it has none.
    #[inline(always)]
    pub fn of(&self, pos: Pos) -> usize {
        let (word, bit) = (self.word(pos.x() / SECTOR, pos.y()), 1 << (pos.x() % SECTOR));
        let class = usize::from(word.bits[0] & bit == 0);
        (word.first[class] + (word.bits[class] & (bit - 1)).count_ones()) as usize
    }

    /// Visits each position with its rank, sector by sector.
    #[inline(always)]
    pub fn for_each(&self, mut visit: impl FnMut(Pos, usize)) {
        for ((column, y), word) in Self::places(self.frame).zip(&self.words) {
            for (bits, first) in word.bits.into_iter().zip(word.first) {
                ones(bits)
                    .zip(first as usize..)
                    .for_each(|(x, rank)| visit(Pos::new(column * SECTOR + x, y), rank));
            }
        }
    }
}
