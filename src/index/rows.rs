//! Every landmark's distance for single positions, as jumping reads them.

use super::{Basis, LANES, Quanta};
use crate::block::{Block, STRIDE};

use crate::movement::Corners;
use crate::raster::{Frame, Pieces, Pos, SECTOR, Sector, Span, ones};

/// One word of the positions that have a row, in two classes, and the rows before each class's.
///
/// Turning points come first in their sector. They are few and nearly all that jumping looks up,
/// so their rows then stay in the cache. Of the other positions, every second one on level ground
/// has no row, and borrows that of the position before it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct RankedWord {
    bits: [u64; 2],
    before: [u16; 2],
}

impl RankedWord {
    /// The row of the position `x`, and whether it is its own. Row 0 is no position's.
    #[inline(always)]
    fn rank(&self, x: u32) -> (usize, bool) {
        let class = usize::from(self.bits[0] >> x & 1 == 0);
        let through = self.bits[class] << (SECTOR - 1 - x);
        (usize::from(self.before[class]) + through.count_ones() as usize, through >> 63 != 0)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct SectorRows {
    words: [RankedWord; SECTOR as usize],
    /// A distance for each lane of each row, and enough more that any row can be read as a whole
    /// register.
    rows: Vec<Quanta>,
}

impl SectorRows {
    /// The rows of `sector` on `basis`, all far.
    pub fn new(basis: &Basis, sector: Sector, lanes: usize) -> Self {
        let (words, count) = rank(basis, sector);
        Self { words, rows: far_rows(count, lanes) }
    }

    #[inline(always)]
    fn row_mut(&mut self, rank: usize, lanes: usize) -> &mut [u16] {
        &mut bytemuck::cast_slice_mut(&mut self.rows)[rank * lanes..][..lanes]
    }

    /// Gives `write` the row of each position that `block` owns in `sector`, with its place there.
    #[inline(always)]
    pub fn write(
        &mut self,
        sector: Sector,
        block: Block,
        lanes: usize,
        mut write: impl FnMut((usize, usize), &mut [u16]),
    ) {
        let (origin, left) = (block.origin(), sector.x * SECTOR);
        let part = Span::from(origin).covered_by((STRIDE, STRIDE)).intersection(sector.span());
        let columns = part.columns_in(sector);
        for y in part.rows() {
            let word = self.words[(y % SECTOR) as usize];
            for (bits, before) in word.bits.into_iter().zip(word.before) {
                let first = usize::from(before)
                    + 1
                    + (bits & (columns - 1) & !columns).count_ones() as usize;
                for (x, rank) in ones(bits & columns).zip(first..) {
                    let local = ((left + x - origin.x()) as usize, (y - origin.y()) as usize);
                    write(local, self.row_mut(rank, lanes));
                }
            }
        }
    }
}

fn far_rows(count: usize, lanes: usize) -> Vec<Quanta> {
    vec![Quanta::FAR; ((count + 1) * lanes).div_ceil(LANES) + 1]
}

/// Numbers the positions of `sector` that have a row, and counts them.
fn rank(basis: &Basis, sector: Sector) -> ([RankedWord; SECTOR as usize], usize) {
    const ODD: u64 = 0xaaaa_aaaa_aaaa_aaaa;
    // A row of the sector, and the same for the positions before and after.
    let row_at = |y: u32| {
        let word = |column: u32| basis.stand.word(column, y);
        let (before, here) = (sector.x.checked_sub(1).map_or(0, word), word(sector.x));
        [here << 1 | before >> 63, here, here >> 1 | word(sector.x + 1) << 63]
    };
    let weights = basis.weights.as_ref().filter(|weights| !weights.is_blank(sector));
    let (mut words, mut counts) = ([RankedWord::default(); SECTOR as usize], [0, 0]);
    let top = sector.y * SECTOR;
    let mut rows = [[0; 3], top.checked_sub(1).map_or([0; 3], row_at), row_at(top)];
    for (y, word) in (top..).zip(&mut words) {
        rows = [rows[1], rows[2], row_at(y + 1)];
        let open = rows[1][1];
        let mut turning = open & basis.steep_word(sector.x, y, None);
        for (across, down) in [(0, 0), (0, 2), (2, 0), (2, 2)] {
            let (corner, sides) = (rows[down][across], [rows[1][across], rows[down][1]]);
            turning |= open
                & match basis.corners {
                    Corners::Strict | Corners::Never => !corner & sides[0] & sides[1],
                    Corners::Relaxed | Corners::Always => corner & !(sides[0] & sides[1]),
                };
        }
        let level = weights.map_or(u64::MAX, |weights| {
            let row = &weights.sector(sector)[Pos::new(0, y).in_sector()..][..SECTOR as usize];
            row.iter().rev().fold(0, |bits, &weight| bits << 1 | u64::from(weight == 1.0))
        });
        let plain = open & !turning & level;
        let bits = [turning, open & !turning & !(ODD & plain & plain << 1 & plain >> 1)];
        *word = RankedWord { bits, before: counts };
        counts = [0, 1].map(|class| counts[class] + bits[class].count_ones() as u16);
    }
    words.iter_mut().for_each(|word| word.before[1] += counts[0]);
    (words, (counts[0] + counts[1]).into())
}

/// The rows of a whole grid, copied by the sector.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Rows {
    sectors: Pieces<SectorRows>,
    frame: Frame,
    across: u32,
    lanes: usize,
}

impl Rows {
    pub fn new(frame: Frame, lanes: usize) -> Self {
        let blank = SectorRows { words: [RankedWord::default(); _], rows: far_rows(0, lanes) };
        Self {
            sectors: Pieces::new(frame.sector_count(), blank),
            frame,
            across: frame.sectors_across(),
            lanes,
        }
    }

    /// The bytes that rows on `basis` take at least, and for each lane.
    pub fn size(basis: &Basis) -> (usize, usize) {
        let counts = basis.frame.all().sectors().map(|sector| rank(basis, sector).1);
        let sector = size_of::<SectorRows>() + 2 * size_of::<Quanta>();
        let (used, rows) = counts
            .filter(|&count| count > 0)
            .fold((1, 1), |(used, rows), count| (used + 1, rows + count + 1));
        (
            used * sector + Pieces::<()>::table_memory(basis.frame.sector_count()),
            rows * size_of::<u16>(),
        )
    }

    pub fn memory(&self) -> usize {
        let written = (0..self.frame.sector_count()).filter(|&index| !self.sectors.is_blank(index));
        self.sectors.memory()
            + written.map(|index| size_of_val(&*self.sectors.get(index).rows)).sum::<usize>()
    }

    pub fn set(&mut self, sector: Sector, rows: SectorRows) {
        if rows.words.iter().any(|word| word.bits != [0, 0]) {
            self.sectors.set(self.frame.sector_index(sector), rows);
        }
    }

    #[inline(always)]
    fn sector(&self, pos: Pos) -> &SectorRows {
        self.sectors.get((pos.y() / SECTOR * self.across + pos.x() / SECTOR) as usize)
    }

    /// The distances of an open position, and whether they are its own. If not, it is one step of
    /// weight 1 from the position before it, whose they are, and from the one after it.
    #[inline(always)]
    pub fn get(&self, pos: Pos) -> (&[u16; LANES], bool) {
        let sector = self.sector(pos);
        let (rank, is_own) = sector.words[(pos.y() % SECTOR) as usize].rank(pos.x() % SECTOR);
        let row = &bytemuck::cast_slice(&sector.rows)[rank * self.lanes..][..LANES];
        (row.try_into().expect("a whole register"), is_own)
    }

    /// Sets one lane of the positions that `block` owns.
    #[inline(always)]
    pub fn set_block(&mut self, lane: usize, block: Block, distances: &[Quanta; LANES]) {
        let owned = Span::from(block.origin()).covered_by((STRIDE, STRIDE));
        for sector in self.frame.clip(owned).sectors() {
            let index = self.frame.sector_index(sector);
            if !self.sectors.is_blank(index) {
                let write = |(column, row): (usize, usize), to: &mut [u16]| {
                    to[lane] = distances[row].0[column]
                };
                self.sectors.get_mut(index).write(sector, block, self.lanes, write);
            }
        }
    }

    /// Follows a change to `basis` in or next to `sector`. A position that gains a row is far until
    /// its block is visited.
    pub fn renumber(&mut self, basis: &Basis, sector: Sector) {
        let (old, lanes) = (self.sectors.get(self.frame.sector_index(sector)), self.lanes);
        let (words, count) = rank(basis, sector);
        if words == old.words {
            return;
        }
        let mut new = SectorRows { words, rows: far_rows(count, lanes) };
        let (from, to): (&[u16], &mut [u16]) =
            (bytemuck::cast_slice(&old.rows), bytemuck::cast_slice_mut(&mut new.rows));
        let mut copy = |old_rank: usize, new_rank: usize, rows: usize| {
            to[new_rank * lanes..][..rows * lanes]
                .copy_from_slice(&from[old_rank * lanes..][..rows * lanes]);
        };
        for (old, new) in old.words.iter().zip(&words) {
            for class in 0..2 {
                let bits = new.bits[class];
                if bits == old.bits[class] {
                    let [old, new] = [old, new].map(|word| usize::from(word.before[class]) + 1);
                    copy(old, new, bits.count_ones() as usize);
                    continue;
                }
                for x in ones(bits & (old.bits[0] | old.bits[1])) {
                    copy(old.rank(x).0, new.rank(x).0, 1);
                }
            }
        }
        self.set(sector, new);
    }
}
