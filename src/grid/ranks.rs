//! A numbering of the open positions, so that a table with a row for each wastes none on walls.

use super::movement::Corners;
use super::pos::{BLOCK, Block, Frame, Pos, ones};
use super::terrain::Planes;
use crate::cpu::prefetch;

/// One word of positions in two classes, and the number of each class's first.
#[derive(Clone, Copy, Debug)]
struct RankedWord {
    bits: [u64; 2],
    first: [u32; 2],
}

/// Turning points come first. They are few and nearly all that jumping looks up, so their rows
/// then stay in the cache. Within a class the order is block by block.
#[derive(Clone, Debug)]
pub(crate) struct Ranks {
    frame: Frame,
    words: Vec<RankedWord>,
    count: u32,
}

impl Ranks {
    pub fn new(frame: Frame, corners: Corners, planes: &Planes) -> Self {
        let (mut words, mut counts) =
            (Vec::with_capacity(frame.block_count() * BLOCK as usize), [0, 0]);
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
        frame.all().blocks().flat_map(|block| block.span().rows().map(move |y| (block.x, y)))
    }

    pub fn count(&self) -> usize {
        self.count as usize
    }

    /// The bytes that the ranks of a grid take.
    pub fn memory(frame: Frame) -> usize {
        frame.block_count() * BLOCK as usize * size_of::<RankedWord>()
    }

    #[inline(always)]
    fn index(&self, column: u32, y: u32) -> usize {
        self.frame.block_index(Block { x: column, y: y / BLOCK }) * BLOCK as usize
            + (y % BLOCK) as usize
    }

    #[inline(always)]
    fn word(&self, column: u32, y: u32) -> &RankedWord {
        &self.words[self.index(column, y)]
    }

    #[inline(always)]
    pub fn prefetch(&self, pos: Pos) {
        prefetch(&self.words, self.index(pos.x() / BLOCK, pos.y()));
    }

    /// The positions of one word that have a rank.
    pub fn open(&self, column: u32, y: u32) -> u64 {
        let [turning, others] = self.word(column, y).bits;
        turning | others
    }

    /// The rank of `pos`, which is at most the count if it has none.
    #[inline(always)]
    pub fn of(&self, pos: Pos) -> usize {
        let (word, bit) = (self.word(pos.x() / BLOCK, pos.y()), 1 << (pos.x() % BLOCK));
        let class = usize::from(word.bits[0] & bit == 0);
        (word.first[class] + (word.bits[class] & (bit - 1)).count_ones()) as usize
    }

    /// Visits each position with its rank, block by block.
    #[inline(always)]
    pub fn for_each(&self, mut visit: impl FnMut(Pos, usize)) {
        for ((column, y), word) in Self::places(self.frame).zip(&self.words) {
            for (bits, first) in word.bits.into_iter().zip(word.first) {
                ones(bits)
                    .zip(first as usize..)
                    .for_each(|(x, rank)| visit(Pos::new(column * BLOCK + x, y), rank));
            }
        }
    }
}
