//! Bit planes laid out so that a straight scan is one load and a count of trailing ones.
//!
//! This is the block-based scanning of Harabor and Grastien (2014). Each straight direction has a
//! `pass` plane (a scan need not stop here) in which that direction runs from low bits to high:
//! transposed for south and north, mirrored for west and north. Each axis has an `open` plane (the
//! mover can stand here). A band holds the same lines of all three:
//!
//! ```text
//! padding
//! open             34 lines: the band's own, and in a band of rows the one on either side
//! pass, forwards   32 lines
//! pass, mirrored   32 lines
//! ```
//!
//! A clear word follows every line, so the grid's edge is a wall like any other.

use super::Neighbourhood;
use super::ScanBits;
use crate::geometry::Direction;
use crate::raster::{
    BAND, Bands, Frame, Pos, SECTOR, Sector, Span, bit_range, load_word, merge_word, transpose,
};

/// The cells beyond its own that one load at a bit's address is sure to cover.
pub(crate) const SCAN_WINDOW: u32 = 56;

/// The bands of rows, or of columns.
#[derive(Clone, Debug, PartialEq)]
struct Axis {
    bands: Bands,
    /// The bits from one line to the next.
    stride: u32,
    /// For each way along a line, the address of a band's first `pass` bit: see [`Self::pass_bit`].
    origins: [u32; 2],
}

impl Axis {
    fn new(lines: u32, words: u32) -> Self {
        let stride = (words + 1) * SECTOR;
        let forwards = SECTOR + (BAND + 2) * stride;
        let mirrored = forwards + BAND * stride;
        let bands =
            Bands::new(lines.div_ceil(BAND), (mirrored + BAND * stride) as usize / 8 + 8, 0);
        Self { bands, stride, origins: [forwards, mirrored + words * SECTOR] }
    }

    /// The address of an `open` bit within its band.
    #[inline(always)]
    fn open_bit(&self, line: u32, along: u32) -> u32 {
        SECTOR + (line % BAND + 1) * self.stride + along
    }

    /// The address of a `pass` bit within its band. A mirrored line is counted back from its end:
    /// `!along` is `-along - 1`.
    #[inline(always)]
    fn pass_bit(&self, mirrored: bool, line: u32, along: u32) -> u32 {
        let along = along ^ u32::from(mirrored).wrapping_neg();
        (self.origins[usize::from(mirrored)] + line % BAND * self.stride).wrapping_add(along)
    }

    /// Writes the `mask` bits of one word of each of `lines`, which are in one sector.
    #[inline(always)]
    fn store(&mut self, lines: std::ops::Range<u32>, word: u32, mask: u64, bits: [&[u64; 64]; 3]) {
        let along = word * SECTOR;
        for band in lines.start / BAND..lines.end.div_ceil(BAND) {
            let first = lines.start.max(band * BAND);
            let (stride, backwards) = (self.stride, self.pass_bit(true, first, along + SECTOR - 1));
            let firsts =
                [self.open_bit(first, along), self.pass_bit(false, first, along), backwards];
            let bytes = self.bands.get_mut(band);
            for line in first..lines.end.min((band + 1) * BAND) {
                let byte = |plane: usize| (firsts[plane] + (line - first) * stride) / 8;
                let word = |plane: usize| bits[plane][(line % SECTOR) as usize];
                merge_word(bytes, byte(0), mask, word(0));
                merge_word(bytes, byte(1), mask, word(1));
                merge_word(bytes, byte(2), mask.reverse_bits(), word(2).reverse_bits());
            }
        }
    }
}

/// The bits from an address on, its own lowest.
#[inline(always)]
fn bits_from(band: &[u8], bit: u32) -> u64 {
    load_word(band, bit / 8) >> (bit % 8)
}

/// One row or column, as a scan in one direction meets it.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    axis: &'a Axis,
    band: &'a [u8],
    pub direction: Direction,
    line: u32,
}

impl Line<'_> {
    /// Whether it runs west or north.
    #[inline(always)]
    fn is_mirrored(&self) -> bool {
        self.direction as u8 & 2 != 0
    }

    /// How many words it has.
    #[inline(always)]
    pub fn words(&self) -> u32 {
        self.axis.stride / SECTOR - 1
    }

    /// The `open` and the `pass` bits of one word, those that the scan meets first lowest.
    #[inline(always)]
    pub fn word(&self, word: u32) -> (u64, u64) {
        let open = bits_from(self.band, self.axis.open_bit(self.line, word * SECTOR));
        let near_end = word * SECTOR + if self.is_mirrored() { SECTOR - 1 } else { 0 };
        let pass =
            bits_from(self.band, self.axis.pass_bit(self.is_mirrored(), self.line, near_end));
        (if self.is_mirrored() { open.reverse_bits() } else { open }, pass)
    }

    /// The position that a bit of such a word stands for.
    pub fn pos(&self, word: u32, bit: u32) -> Pos {
        let along = word * SECTOR + if self.is_mirrored() { SECTOR - 1 - bit } else { bit };
        Pos(Pos::new(along, self.line).0.rotate_left(16 * self.direction as u32))
    }

    /// The steps from `along` to the first stop, or to the end of the first window that reaches
    /// `limit`.
    #[inline(always)]
    fn scan(&self, along: u32, limit: u32) -> u32 {
        let first = self.axis.pass_bit(self.is_mirrored(), self.line, along);
        let length = (bits_from(self.band, first) | 1).trailing_ones();
        if length > SCAN_WINDOW { scan_on(self.band, first, limit) } else { length }
    }
}

/// The same for a scan from the bit `first` that has passed its first window.
#[cold]
fn scan_on(band: &[u8], first: u32, limit: u32) -> u32 {
    let mut passed = SCAN_WINDOW;
    while passed < limit {
        match bits_from(band, first + passed).trailing_ones() {
            length @ ..=SCAN_WINDOW => return passed + length,
            _ => passed += SCAN_WINDOW,
        }
    }
    passed
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct StraightScanTable {
    /// Rows, then columns.
    axes: [Axis; 2],
}

impl StraightScanTable {
    /// Planes on which nothing is open.
    pub fn new(frame: Frame) -> Self {
        let rows = Axis::new(frame.0.height, frame.sectors_across());
        Self { axes: [rows, Axis::new(frame.0.width, frame.sectors_down())] }
    }

    pub fn memory(&self) -> usize {
        self.axes.iter().map(|axis| axis.bands.memory()).sum()
    }

    /// The row or column `line`, for scans in `direction`, which is straight.
    #[inline(always)]
    pub(super) fn line(&self, direction: Direction, line: u32) -> Line<'_> {
        debug_assert!(!direction.is_diagonal());
        let axis = &self.axes[direction as usize % 2];
        Line { axis, band: axis.bands.get(line / BAND), direction, line }
    }

    /// The line through `pos` in `direction`, and how far along it `pos` is.
    #[inline(always)]
    fn through(&self, pos: Pos, direction: Direction) -> (Line<'_>, u32) {
        let turned = Pos(pos.0.rotate_left(16 * direction as u32));
        (self.line(direction, turned.y()), turned.x())
    }

    /// How far a ray from `from` gets, and whether it ends on an open position and not a wall. It
    /// is cut at the end of the first window that reaches `limit`.
    #[inline(always)]
    pub fn cast(&self, from: Pos, direction: Direction, limit: u32) -> (u32, bool) {
        let (line, along) = self.through(from, direction);
        let (start, length) = (line.axis.open_bit(line.line, along), line.scan(along, limit));
        let end = if line.is_mirrored() { start - length } else { start + length };
        (length, bits_from(line.band, end) & 1 != 0)
    }

    /// The length of a ray that is known not to end at a wall.
    #[inline(always)]
    pub fn cast_live(&self, from: Pos, direction: Direction, limit: u32) -> u32 {
        let (line, along) = self.through(from, direction);
        line.scan(along, limit)
    }

    /// Starts loading what such a ray reads first.
    #[inline(always)]
    pub fn prefetch(&self, from: Pos, direction: Direction) {
        let (line, along) = self.through(from, direction);
        let first = line.axis.pass_bit(line.is_mirrored(), line.line, along);
        crate::cpu::prefetch(line.band, first as usize / 8);
    }

    /// How many positions in a row are open after `from` in `direction`, up to `most`.
    #[inline]
    pub fn open_run(&self, from: Pos, direction: Direction, most: u32) -> u32 {
        let (line, along) = self.through(from, direction);
        let (start, mut taken) = (line.axis.open_bit(line.line, along), 0);
        loop {
            let run = match line.is_mirrored() {
                false => bits_from(line.band, start + taken + 1).trailing_ones().min(SCAN_WINDOW),
                true => (bits_from(line.band, start - taken - SCAN_WINDOW) << 8).leading_ones(),
            };
            taken += run;
            if run < SCAN_WINDOW || taken >= most {
                return taken.min(most);
            }
        }
    }

    /// Where the mover can stand in the 3×3 round `pos`.
    #[inline(always)]
    pub fn neighbourhood(&self, pos: Pos) -> Neighbourhood {
        let rows = &self.axes[0];
        let (band, west) = (rows.bands.get(pos.y() / BAND), rows.open_bit(pos.y(), pos.x()) - 1);
        // A stride is whole words, so the three rows share one shift.
        let (byte, row) = (west / 8, rows.stride / 8);
        let rows = &band[(byte - row) as usize..][..2 * row as usize + 8];
        let three = |byte| (load_word(rows, byte) >> (west % 8)) as u16 & 7;
        Neighbourhood(three(0) | three(row) << 3 | three(2 * row) << 6)
    }

    /// Writes the bits of `part`, which lies in `sector`.
    #[inline(always)]
    pub fn store(&mut self, sector: Sector, part: Span, bits: &ScanBits) {
        let ([rows, columns], [east, south, west, north, ..]) = (&mut self.axes, &bits.pass);
        rows.store(part.rows(), sector.x, u64::MAX, [&bits.open, east, west]);
        // A band's first and last rows are also the margins of the bands next to it.
        for y in part.rows().filter(|y| matches!(y % BAND, 0 | LAST_IN_BAND)) {
            let (band, line) = match y % BAND {
                0 => ((y / BAND).wrapping_sub(1), BAND + 1),
                _ => (y / BAND + 1, 0),
            };
            if band < rows.bands.count() {
                let byte = (SECTOR + line * rows.stride + sector.x * SECTOR) / 8;
                merge_word(rows.bands.get_mut(band), byte, !0, bits.open[(y % SECTOR) as usize]);
            }
        }
        let mut turned = [bits.open, *south, *north];
        for plane in &mut turned {
            transpose(plane);
        }
        let top = sector.span().top;
        let mask = bit_range(part.top - top, part.bottom - top);
        columns.store(part.columns(), sector.y, mask, turned.each_ref());
    }
}

const LAST_IN_BAND: u32 = BAND - 1;
