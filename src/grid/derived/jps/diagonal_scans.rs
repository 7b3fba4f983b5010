//! Bit planes laid out so that a diagonal scan reads eight steps at a time. This table is our own.
//!
//! Most rays end at a wall and lead nowhere. A `live` plane for each straight direction marks the
//! positions whose ray does not, so a sweep casts no others. A `pass` plane for each diagonal
//! marks the positions that a sweep goes through.
//!
//! A plane is cut into strips eight columns wide, a byte a row, so one load is an 8×8 square and
//! a mask picks its diagonal. In the planes that only westward sweeps read, each byte is mirrored.
//! Then a step's bit is in the step's own column, and one multiplication adds the rows up:
//!
//! ```text
//! a . . .
//! . b . .   ──>   a b c d
//! . . c .
//! . . . d
//! ```
//!
//! An edit can change the `live` bits all along its rows and columns. So the planes for east and
//! west are kept in bands of rows and the others in bands of columns, and an edit copies few bands.
//! Clear padding surrounds the grid.

use std::ops::Range;

use super::straight_scans::Line;
use super::{ScanBits, StraightScanTable};
use crate::geometry::Direction::{self, East, North, South, West};
use crate::grid::Directions;
use crate::movement::Corners;
use crate::raster::{BAND, Bands, Frame, Pos, SECTOR, Sector, Span, load_word, merge_word};

/// The most steps that one [`DiagonalScanTable::look`] covers.
pub(crate) const MAX_SWEEP: u32 = 56;

const LOW_BITS: u64 = 0x0101_0101_0101_0101;
/// The bits of a square from its top-left corner down, and from its bottom-left corner up.
const FALLING: u64 = 0x8040_2010_0804_0201;
const RISING: u64 = 0x0102_0408_1020_4080;

/// The rows above and below the grid in a band of columns.
const PADDING_ROWS: u32 = 8;
/// The planes in a band of columns: `live` for south and north, then the four `pass` planes.
const COLUMN_PLANES: u32 = 6;
/// The rows in a band of rows: its own, and the next band's first, which its last squares reach.
const HELD_ROWS: u32 = BAND + 8;

/// What lies along a sweep. Bit `i` is about its step `i + 1`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sweep {
    /// The steps that it passes through.
    pub length: u32,
    /// Where the rays to its two sides are live. Bits past `length` mean nothing.
    pub live: [u64; 2],
}

impl Sweep {
    /// Its live rays: after how many steps each is cast, and which way.
    #[inline(always)]
    pub fn rays(&self, direction: Direction) -> impl Iterator<Item = (u32, Direction)> {
        let ([one, other], sides) =
            (self.live.map(|live| live & ((1 << self.length) - 1)), sides(direction));
        // One loop over both sides is one mispredicted exit.
        let mut rays = u128::from(one) | u128::from(other) << 64;
        std::iter::from_fn(move || {
            (rays != 0).then(|| {
                let bit = rays.trailing_zeros();
                rays &= rays - 1;
                (bit % 64 + 1, sides[bit as usize / 64])
            })
        })
    }

    /// Reads squares until a step is not passed or `limit` is reached. `next` gives the eight
    /// steps of each: those passed, and those live to either side. The sweep enters its first
    /// square after `skipped` steps.
    #[inline(always)]
    fn read(skipped: u32, limit: u32, mut next: impl FnMut() -> [u64; 3]) -> Self {
        let (mut bits, mut read) = ([(1 << skipped) - 1, 0, 0], 0);
        loop {
            for (bits, eight) in bits.iter_mut().zip(next()) {
                *bits |= eight << read;
            }
            read += 8;
            let passed = u64::trailing_ones(bits[0]);
            if (passed < read) | (read >= limit + skipped) {
                let live = [bits[1] >> skipped, bits[2] >> skipped];
                return Self { length: (passed - skipped).min(limit), live };
            }
        }
    }
}

/// The directions of the two rays that a sweep casts.
#[inline(always)]
pub(crate) fn sides(sweep: Direction) -> [Direction; 2] {
    const ACROSS: [Direction; 2] = [East, West];
    [ACROSS, ACROSS, ACROSS, ACROSS, [East, South], [West, South], [West, North], [East, North]]
        [sweep as usize]
}

/// For each column of a square, whether it has a bit. None has two.
#[inline(always)]
fn by_column(square: u64) -> u64 {
    square.wrapping_mul(LOW_BITS) >> 56
}

/// For each row of a square, whether it has a bit: from the top if `order` is [`RISING`], and from
/// the bottom if it is [`FALLING`]. None has two.
#[inline(always)]
fn by_row(square: u64, order: u64) -> u64 {
    ((square + 0x7f * LOW_BITS) >> 7 & LOW_BITS).wrapping_mul(order) >> 56
}

/// How to read the planes along one diagonal.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Reader {
    /// The bits of a square that are on the sweep, in a plane whose bytes run with it.
    mask: u64,
    /// The same in the `live` plane for south or north, which is never mirrored.
    plain_mask: u64,
    /// The order of that plane's rows, for [`by_row`].
    order: u64,
    /// Where in a strip the `pass` plane is, and the `live` planes of the two sides.
    planes: [u32; 3],
}

/// Columns and rows are counted from one band before the grid's, so that none is negative.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct DiagonalScanTable {
    /// Strip by strip, and within a strip [`HELD_ROWS`] bytes for east and as many for west.
    of_rows: Bands,
    /// Strip by strip, and plane by plane within a strip.
    of_columns: Bands,
    /// The bytes of one plane of one strip in a band of columns.
    rows: u32,
    readers: [Reader; 4],
}

impl DiagonalScanTable {
    /// Planes on which nothing is open.
    pub fn new(frame: Frame) -> Self {
        let (width, height) = (frame.sectors_across() * SECTOR, frame.sectors_down() * SECTOR);
        let rows = height + 2 * PADDING_ROWS;
        let readers = std::array::from_fn(|diagonal| {
            let direction = Direction::ALL[4 + diagonal];
            let ((dx, dy), [across, down]) = (direction.offset(), sides(direction));
            Reader {
                mask: if dy > 0 { FALLING } else { RISING },
                plain_mask: if dx == dy { FALLING } else { RISING },
                order: if dy > 0 { RISING } else { FALLING },
                planes: [
                    (2 + diagonal as u32) * rows,
                    across as u32 / 2 * HELD_ROWS,
                    down as u32 / 2 * rows,
                ],
            }
        });
        let strips = (width + BAND) / 8 + 1;
        Self {
            of_rows: Bands::new(height / BAND + 2, (strips * 2 * HELD_ROWS) as usize),
            of_columns: Bands::new(width / BAND + 2, (BAND / 8 * COLUMN_PLANES * rows) as usize),
            rows,
            readers,
        }
    }

    pub fn memory(&self) -> usize {
        self.of_rows.memory() + self.of_columns.memory()
    }

    /// The band of rows that holds the square whose top row has a cell, and that cell's byte in
    /// the plane for east. The cell is counted from the padding.
    #[inline(always)]
    fn in_rows(x: u32, y: u32) -> (u32, u32) {
        (y / BAND, x / 8 * 2 * HELD_ROWS + y % BAND)
    }

    /// The same in the bands of columns, in the plane for south.
    #[inline(always)]
    fn in_columns(&self, x: u32, y: u32) -> (u32, u32) {
        (x / BAND, x % BAND / 8 * (COLUMN_PLANES * self.rows) + y - (BAND - PADDING_ROWS))
    }

    /// The bands and bytes of [`Self::in_rows`] and [`Self::in_columns`].
    #[inline(always)]
    fn squares(&self, x: u32, y: u32) -> [(&[u8], u32); 2] {
        let ((row_band, row_byte), (band, byte)) = (Self::in_rows(x, y), self.in_columns(x, y));
        [(self.of_rows.get(row_band), row_byte), (self.of_columns.get(band), byte)]
    }

    /// The straight directions in which a ray from `pos` is live.
    #[inline(always)]
    pub fn live(&self, pos: Pos) -> Directions {
        let [(rows, across), (columns, down)] = self.squares(pos.x() + BAND, pos.y() + BAND);
        let (bit, column) = (|band: &[u8], byte, bit| band[byte as usize] >> bit & 1, pos.x() % 8);
        Directions(
            bit(rows, across, column)
                | bit(columns, down, column) << 1
                | bit(rows, across + HELD_ROWS, 7 - column) << 2
                | bit(columns, down + self.rows, column) << 3,
        )
    }

    /// Looks along a sweep from `from` for up to `limit` steps, at most [`MAX_SWEEP`].
    #[inline(always)]
    pub fn look(&self, from: Pos, direction: Direction, limit: u32) -> Sweep {
        debug_assert!(limit <= MAX_SWEEP);
        if !direction.is_diagonal() {
            return self.look_vertically(from, direction, limit);
        }
        let (dx, dy) = direction.offset();
        let Reader { mask, plain_mask, order, planes } = self.readers[direction as usize % 4];
        let (x, y) = ((from.x() + BAND) as i32 + dx, (from.y() + BAND) as i32 + dy);
        let skipped = (x ^ dx >> 1) & 7;
        let (mut x, mut top) = (x, y - dy * skipped - (7 & dy >> 1));
        Sweep::read(
            skipped as u32,
            limit,
            #[inline(always)]
            || {
                let [(rows, across), (columns, down)] = self.squares(x as u32, top as u32);
                (x, top) = (x + 8 * dx, top + 8 * dy);
                [
                    by_column(load_word(columns, down + planes[0]) & mask),
                    by_column(load_word(rows, across + planes[1]) & mask),
                    by_row(load_word(columns, down + planes[2]) & plain_mask, order),
                ]
            },
        )
    }

    /// Without diagonal steps, sweeps go south and north, and use the first `pass` plane.
    fn look_vertically(&self, from: Pos, direction: Direction, limit: u32) -> Sweep {
        let ((_, dy), x) = (direction.offset(), from.x() + BAND);
        let (mask, mirrored) = (LOW_BITS << (x % 8), LOW_BITS << (7 - x % 8));
        let order = if dy > 0 { RISING } else { FALLING };
        let mut top = (from.y() + BAND) as i32 + dy - (7 & dy >> 1);
        Sweep::read(0, limit, || {
            let [(rows, across), (columns, down)] = self.squares(x, top as u32);
            top += 8 * dy;
            [
                by_row(load_word(columns, down + 2 * self.rows) & mask, order),
                by_row(load_word(rows, across) & mask, order),
                by_row(load_word(rows, across + HELD_ROWS) & mirrored, order),
            ]
        })
    }

    /// Writes the `pass` bits of `part`, which lies in `sector`.
    #[inline(always)]
    pub fn store(&mut self, sector: Sector, part: Span, bits: &ScanBits) {
        let (rows, top) = (self.rows as usize, part.rows().start);
        let lines = (top % SECTOR) as usize..(top % SECTOR) as usize + part.rows().len();
        let strips = part.columns().start / 8..part.columns().end.div_ceil(8);
        for strip in strips {
            let (band, byte) = self.in_columns(strip * 8 + BAND, top + BAND);
            let (bytes, shift) = (self.of_columns.get_mut(band), strip * 8 - sector.x * SECTOR);
            for (plane, direction) in (2..).zip(&Direction::ALL[4..]) {
                let (words, westward) = (&bits.pass[*direction as usize], direction.offset().0 < 0);
                let column = &mut bytes[byte as usize + plane * rows..][..lines.len()];
                for (byte, word) in column.iter_mut().zip(&words[lines.clone()]) {
                    let eight = (word >> shift) as u8;
                    *byte = if westward { eight.reverse_bits() } else { eight };
                }
            }
        }
    }

    /// Brings the `live` planes up to date after a change within `span`, which `rays` know of.
    #[inline(always)]
    pub fn refresh_live(&mut self, span: Span, corners: Corners, rays: &StraightScanTable) {
        for y in span.rows() {
            let (band, byte) = Self::in_rows(BAND, y + BAND);
            let margin = (y % BAND < HELD_ROWS - BAND).then(|| (band - 1, byte + BAND));
            for (band, first) in [(band, byte)].into_iter().chain(margin) {
                let bytes = self.of_rows.get_mut(band);
                let mut east = Row::<true> { bytes, first };
                refresh_line(&mut east, rays.line(East, y), span.columns());
                let mut west = Row::<false> { bytes: east.bytes, first: first + HELD_ROWS };
                refresh_line(&mut west, rays.line(West, y), span.columns());
            }
        }
        for x in span.columns().filter(|_| corners != Corners::Never) {
            let ((band, first), column) = (self.in_columns(x + BAND, BAND), x % 8);
            let mut south = Column::<true> { bytes: self.of_columns.get_mut(band), first, column };
            refresh_line(&mut south, rays.line(South, x), span.rows());
            let mut north =
                Column::<false> { bytes: south.bytes, first: first + self.rows, column };
            refresh_line(&mut north, rays.line(North, x), span.rows());
        }
    }
}

/// The `live` bits of one row or column for one direction, by words.
trait LiveLine {
    /// Whether the direction is east or south.
    const FORWARDS: bool;

    /// The bit of a word that a ray meets last.
    fn last(&self, word: u32) -> bool;

    /// Writes a word, given in the order that a ray meets its bits.
    fn store(&mut self, word: u32, live: u64);
}

struct Row<'a, const FORWARDS: bool> {
    bytes: &'a mut [u8],
    first: u32,
}

impl<const FORWARDS: bool> Row<'_, FORWARDS> {
    /// The byte of the `nth` strip that a ray meets in a word.
    #[inline(always)]
    fn byte(&self, word: u32, nth: u32) -> usize {
        (self.first + (word * 8 + if FORWARDS { nth } else { 7 - nth }) * 2 * HELD_ROWS) as usize
    }
}

impl<const FORWARDS: bool> LiveLine for Row<'_, FORWARDS> {
    const FORWARDS: bool = FORWARDS;

    #[inline(always)]
    fn last(&self, word: u32) -> bool {
        self.bytes[self.byte(word, 7)] >> 7 != 0
    }

    #[inline(always)]
    fn store(&mut self, word: u32, live: u64) {
        for (nth, eight) in (0..).zip(live.to_le_bytes()) {
            self.bytes[self.byte(word, nth)] = eight;
        }
    }
}

struct Column<'a, const FORWARDS: bool> {
    bytes: &'a mut [u8],
    first: u32,
    /// Which bit of each byte it is.
    column: u32,
}

impl<const FORWARDS: bool> LiveLine for Column<'_, FORWARDS> {
    const FORWARDS: bool = FORWARDS;

    #[inline(always)]
    fn last(&self, word: u32) -> bool {
        let y = word * SECTOR + if FORWARDS { SECTOR - 1 } else { 0 };
        self.bytes[(self.first + y) as usize] >> self.column & 1 != 0
    }

    #[inline(always)]
    fn store(&mut self, word: u32, live: u64) {
        let bytes = &mut self.bytes[(self.first + word * SECTOR) as usize..][..SECTOR as usize];
        let (eights, rows) =
            if FORWARDS { (live.to_le_bytes(), FALLING) } else { (live.to_be_bytes(), RISING) };
        for (square, eight) in (0..).zip(eights) {
            // Copy the eight bits to every row, keep each row's own, and move that to bit 0.
            let spread = (((u64::from(eight) * LOW_BITS) & rows) + 0x7f * LOW_BITS) >> 7 & LOW_BITS;
            merge_word(bytes, square * 8, LOW_BITS << self.column, spread << self.column);
        }
    }
}

/// Brings the `live` bits of one line up to date: those of the `changed` part, and those behind it
/// for as long as they differ.
#[inline(always)]
fn refresh_line<L: LiveLine>(live: &mut L, line: Line, changed: Range<u32>) {
    let changed = changed.start / SECTOR..=(changed.end - 1) / SECTOR;
    let mut word = if L::FORWARDS { *changed.end() } else { *changed.start() };
    let mut beyond = live.last(word);
    loop {
        let (open, mut pass) = line.word(word);
        // Spread each open stop back through the positions that a ray passes to get to it.
        let mut leads_on = open & !pass | pass & u64::from(beyond) << 63;
        for shift in [1, 2, 4, 8, 16, 32] {
            leads_on |= pass & leads_on >> shift;
            pass &= pass >> shift;
        }
        live.store(word, leads_on >> 1 | u64::from(beyond) << 63);
        beyond = leads_on & 1 != 0;
        word = if L::FORWARDS { word.wrapping_sub(1) } else { word + 1 };
        if word >= line.words() || (!changed.contains(&word) && live.last(word) == beyond) {
            return;
        }
    }
}
