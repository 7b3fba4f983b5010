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
//! An edit can change the `live` bits all along its rows and columns. So the `live` planes for
//! south and north are kept in bands of columns and all others in bands of rows, and an edit copies
//! few bands. Clear padding surrounds the grid.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::Directions;
use super::straight_scans::Line;
use super::{ScanBits, StraightScanTable};
use crate::geometry::Direction::{self, East, North, South, West};
use crate::movement::Corners;
use crate::raster::{BAND, Bands, Frame, Pos, SECTOR, Sector, Span, load_word, merge_word, ones};

/// The most steps that one [`DiagonalScanTable::look`] covers.
pub(crate) const MAX_SWEEP: u32 = 56;

const LOW_BITS: u64 = 0x0101_0101_0101_0101;
/// The bits of a square from its top-left corner down, and from its bottom-left corner up.
const FALLING: u64 = 0x8040_2010_0804_0201;
const RISING: u64 = 0x0102_0408_1020_4080;

/// The rows above and below the grid in a band of columns.
const PADDING_ROWS: u32 = 8;
/// The rows in a band of rows: its own, and the next band's first, which its last squares reach.
const HELD_ROWS: u32 = BAND + 8;

/// The planes of one strip in a band of rows: those for east and then those for west, and of each
/// the `pass` plane for going south, the `live` plane, and the `pass` plane for going north.
type Strip = [[[u8; HELD_ROWS as usize]; 3]; 2];
const LIVE: usize = 1;

/// Where in a [`Strip`] the `pass` plane for a sweep is.
#[inline(always)]
fn pass_plane(sweep: Direction) -> (usize, usize) {
    // Of the sweeps, the two northward diagonals and north itself have this bit.
    (usize::from(sweep.is_diagonal() && sides(sweep)[0] == West), sweep as usize & 2)
}

/// What lies along a sweep. Bit `i` is about the position after `i` steps.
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
        let [one, other] = self.live.map(|live| live & ((2 << self.length) - 1));
        let [mut side, other_side] = sides(direction);
        // One loop over both sides is one mispredicted exit.
        let (mut rays, mut later) = (one, other);
        std::iter::from_fn(move || {
            let turns = rays == 0;
            rays = select_unpredictable(turns, later, rays);
            later = select_unpredictable(turns, 0, later);
            side = select_unpredictable(turns, other_side, side);
            (rays != 0).then(|| {
                let steps = rays.trailing_zeros();
                rays &= rays - 1;
                (steps, side)
            })
        })
    }

    /// Reads squares until a step is not passed or `limit` is reached. `next` gives the eight
    /// positions of each: those passed, and those live to either side. The sweep begins after
    /// `skipped` of the first square's.
    #[inline(always)]
    fn read(skipped: u32, limit: u32, mut next: impl FnMut() -> [u64; 3]) -> Self {
        let (mut bits, mut read) = ([(2 << skipped) - 1, 0, 0], 0);
        loop {
            for (bits, eight) in bits.iter_mut().zip(next()) {
                *bits |= eight << read;
            }
            read += 8;
            let passed = u64::trailing_ones(bits[0]);
            if (passed < read) | (read > limit + skipped) {
                let live = [bits[1] >> skipped, bits[2] >> skipped];
                return Self { length: (passed - skipped - 1).min(limit), live };
            }
        }
    }
}

/// The directions of the two rays that a sweep casts.
#[inline(always)]
pub(crate) fn sides(sweep: Direction) -> [Direction; 2] {
    let place = sweep as u32;
    match sweep.is_diagonal() {
        true => [Direction::nth((place + 1) & 2), Direction::nth(place & 2 | 1)],
        false => [East, West],
    }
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

/// Columns and rows are counted from one band before the grid's, so that none is negative.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct DiagonalScanTable {
    of_rows: Bands<Strip>,
    /// Strip by strip, and within a strip the `live` plane for south and then that for north.
    of_columns: Bands,
    /// The bytes of one plane of one strip in a band of columns.
    rows: u32,
}

impl DiagonalScanTable {
    /// Planes on which nothing is open.
    pub fn new(frame: Frame) -> Self {
        let (width, height) = (frame.sectors_across() * SECTOR, frame.sectors_down() * SECTOR);
        let (rows, strips) = (height + 2 * PADDING_ROWS, (width + BAND) / 8 + 1);
        Self {
            of_rows: Bands::new(height / BAND + 2, strips as usize, [[[0; _]; _]; _]),
            of_columns: Bands::new(width / BAND + 2, (BAND / 8 * 2 * rows) as usize, 0),
            rows,
        }
    }

    pub fn memory(&self) -> usize {
        self.of_rows.memory() + self.of_columns.memory()
    }

    /// The strip that holds the square whose top row has a cell, which is counted from the padding.
    #[inline(always)]
    fn strip(&self, x: u32, y: u32) -> &Strip {
        &self.of_rows.get(y / BAND)[x as usize / 8]
    }

    /// The band of columns that holds that square, and the cell's byte in the plane for south.
    #[inline(always)]
    fn in_columns(&self, x: u32, y: u32) -> (u32, u32) {
        (x / BAND, x % BAND / 8 * (2 * self.rows) + y - (BAND - PADDING_ROWS))
    }

    /// The straight directions in which a ray from `pos` is live.
    #[inline(always)]
    pub fn live(&self, pos: Pos) -> Directions {
        let (x, y, column) = (pos.x() + BAND, pos.y() + BAND, pos.x() % 8);
        let ([east, west], row) = (self.strip(x, y), (y % BAND) as usize);
        let (band, byte) = self.in_columns(x, y);
        let columns = &self.of_columns.get(band)[byte as usize..][..=self.rows as usize];
        let plain = [east[LIVE][row], columns[0], 0, columns[self.rows as usize]];
        let mirrored = u32::from(west[LIVE][row]) << 9 << column;
        let bits = (u32::from_le_bytes(plain) >> column & 0x0100_0101) | (mirrored & 1 << 16);
        // The lowest bit of each byte, side by side.
        Directions((bits.wrapping_mul(0x0102_0408) >> 24) as u8)
    }

    /// Looks along a sweep from `from` for up to `limit` steps, at most [`MAX_SWEEP`].
    #[inline(always)]
    pub fn look(&self, from: Pos, direction: Direction, limit: u32) -> Sweep {
        /// For each diagonal: its bits in a square whose bytes run with it, those in a square that is
        /// never mirrored, and the order of its rows, for [`by_row`].
        const READINGS: [[u64; 3]; 4] = [
            [FALLING, FALLING, RISING],
            [FALLING, RISING, RISING],
            [RISING, FALLING, FALLING],
            [RISING, RISING, FALLING],
        ];
        debug_assert!(limit <= MAX_SWEEP);
        if !direction.is_diagonal() {
            return self.look_vertically(from, direction, limit);
        }
        let ((dx, dy), (across, pass)) = (direction.offset(), pass_plane(direction));
        let [mask, plain_mask, order] = &READINGS[direction as usize % 4];
        let vertical = self.rows * (pass as u32 / 2);
        let (x, y) = ((from.x() + BAND) as i32, (from.y() + BAND) as i32);
        let skipped = (x ^ dx >> 1) & 7;
        let (mut x, mut top) = (x as u32, (y - dy * skipped - (7 & dy >> 1)) as u32);
        Sweep::read(
            skipped as u32,
            limit,
            #[inline(always)]
            || {
                let (planes, row) = (&self.strip(x, top)[across], top % BAND);
                let (band, byte) = self.in_columns(x, top);
                (x, top) = (x.wrapping_add_signed(8 * dx), top.wrapping_add_signed(8 * dy));
                [
                    by_column(load_word(&planes[pass], row) & mask),
                    by_column(load_word(&planes[LIVE], row) & mask),
                    by_row(
                        load_word(self.of_columns.get(band), byte + vertical) & plain_mask,
                        *order,
                    ),
                ]
            },
        )
    }

    /// Without diagonal steps, sweeps go south and north, and use the `pass` planes for east.
    fn look_vertically(&self, from: Pos, direction: Direction, limit: u32) -> Sweep {
        let ((_, dy), x, (_, pass)) = (direction.offset(), from.x() + BAND, pass_plane(direction));
        let (mask, mirrored) = (LOW_BITS << (x % 8), LOW_BITS << (7 - x % 8));
        let order = if dy > 0 { RISING } else { FALLING };
        let mut top = (from.y() + BAND) as i32 - (7 & dy >> 1);
        Sweep::read(0, limit, || {
            let ([east, west], row) = (self.strip(x, top as u32), top as u32 % BAND);
            top += 8 * dy;
            [
                by_row(load_word(&east[pass], row) & mask, order),
                by_row(load_word(&east[LIVE], row) & mask, order),
                by_row(load_word(&west[LIVE], row) & mirrored, order),
            ]
        })
    }

    /// The bands that hold any of the grid's `rows`, each with those that it holds.
    #[inline(always)]
    fn bands_of(rows: Range<u32>) -> impl Iterator<Item = (u32, Range<u32>)> {
        let bands = (rows.start + 2 * BAND - HELD_ROWS) / BAND..rows.end.div_ceil(BAND) + 1;
        bands.map(move |band| {
            let (top, end) = (band * BAND, band * BAND + HELD_ROWS - BAND);
            (band, rows.start.max(top.saturating_sub(BAND))..rows.end.min(end))
        })
    }

    /// Writes the `pass` bits of `part`, which lies in `sector`.
    #[inline(always)]
    pub fn store(&mut self, sector: Sector, part: Span, bits: &ScanBits) {
        let strips = part.columns().start / 8..part.columns().end.div_ceil(8);
        for (band, rows) in Self::bands_of(part.rows()) {
            let (first, held) =
                ((rows.start + BAND - band * BAND) as usize, self.of_rows.get_mut(band));
            for strip in strips.clone() {
                let (planes, shift) =
                    (&mut held[(strip + BAND / 8) as usize], strip * 8 - sector.x * SECTOR);
                for &direction in &Direction::ALL[4..] {
                    let (across, pass) = pass_plane(direction);
                    let words = &bits.pass[direction as usize][(rows.start % SECTOR) as usize..]
                        [..rows.len()];
                    for (byte, word) in planes[across][pass][first..].iter_mut().zip(words) {
                        let eight = (word >> shift) as u8;
                        *byte = if across == 1 { eight.reverse_bits() } else { eight };
                    }
                }
            }
        }
    }

    /// Brings the `live` planes up to date after a change within `span`, which `rays` know of. A ray
    /// that stops at a position which `is_barred` in its direction has met a wall.
    #[inline(always)]
    pub fn refresh_live(
        &mut self,
        span: Span,
        corners: Corners,
        rays: &StraightScanTable,
        is_barred: Option<&dyn Fn(Pos, Direction) -> bool>,
    ) {
        for (band, rows) in Self::bands_of(span.rows()) {
            let strips = &mut self.of_rows.get_mut(band)[(BAND / 8) as usize..];
            for y in rows {
                let row = (y + BAND - band * BAND) as usize;
                refresh_line(
                    &mut Row::<true> { strips, row },
                    rays.line(East, y),
                    span.columns(),
                    is_barred,
                );
                refresh_line(
                    &mut Row::<false> { strips, row },
                    rays.line(West, y),
                    span.columns(),
                    is_barred,
                );
            }
        }
        for x in span.columns().filter(|_| corners != Corners::Never) {
            let ((band, first), column) = (self.in_columns(x + BAND, BAND), x % 8);
            let mut south = Column::<true> { bytes: self.of_columns.get_mut(band), first, column };
            refresh_line(&mut south, rays.line(South, x), span.rows(), is_barred);
            let mut north =
                Column::<false> { bytes: south.bytes, first: first + self.rows, column };
            refresh_line(&mut north, rays.line(North, x), span.rows(), is_barred);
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
    strips: &'a mut [Strip],
    row: usize,
}

impl<const FORWARDS: bool> Row<'_, FORWARDS> {
    /// The `nth` strip that a ray meets in a word.
    #[inline(always)]
    fn strip(word: u32, nth: u32) -> usize {
        (word * 8 + if FORWARDS { nth } else { 7 - nth }) as usize
    }
}

impl<const FORWARDS: bool> LiveLine for Row<'_, FORWARDS> {
    const FORWARDS: bool = FORWARDS;

    #[inline(always)]
    fn last(&self, word: u32) -> bool {
        self.strips[Self::strip(word, 7)][usize::from(!FORWARDS)][LIVE][self.row] >> 7 != 0
    }

    #[inline(always)]
    fn store(&mut self, word: u32, live: u64) {
        for (nth, eight) in (0..).zip(live.to_le_bytes()) {
            self.strips[Self::strip(word, nth)][usize::from(!FORWARDS)][LIVE][self.row] = eight;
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
fn refresh_line<L: LiveLine>(
    live: &mut L,
    line: Line,
    changed: Range<u32>,
    is_barred: Option<&dyn Fn(Pos, Direction) -> bool>,
) {
    let changed = changed.start / SECTOR..=(changed.end - 1) / SECTOR;
    let mut word = if L::FORWARDS { *changed.end() } else { *changed.start() };
    let mut beyond = live.last(word);
    loop {
        let (open, mut pass) = line.word(word);
        let mut stops = open & !pass;
        if let Some(is_barred) = is_barred {
            for bit in ones(stops) {
                stops ^= u64::from(is_barred(line.pos(word, bit), line.direction)) << bit;
            }
        }
        // Spread each open stop back through the positions that a ray passes to get to it.
        let mut leads_on = stops | pass & u64::from(beyond) << 63;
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
