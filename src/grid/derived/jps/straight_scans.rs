//! Bit planes laid out so that a straight scan is one load and a count of trailing ones.
//!
//! Each straight direction has its own copy of the grid in which that direction runs from low
//! bits to high: transposed for south and north, mirrored for west and north. A line of a copy is
//! its `open` bits (the mover can stand here) and then its `pass` bits (a scan need not stop
//! here). Clear padding surrounds every line, so the grid's edge is a wall like any other.

use super::neighbour_words::NeighbourWords;
use crate::geometry::Direction;
use crate::grid::Neighbourhood;
use crate::movement::Corners;
use crate::raster::{BitPlane, Frame, Pos, SECTOR, Sector, Span, bit_range, transpose};

/// The cells beyond its own that one load at a cursor is sure to cover.
pub(crate) const SCAN_WINDOW: u32 = 56;

/// A cell's place in one direction's copy, as the address of its `open` bit.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cursor(u32);

impl Cursor {
    #[inline]
    pub fn next_window(self) -> Self {
        Self(self.0 + SCAN_WINDOW)
    }
}

/// Where one direction's copy lies. Negative strides are held wrapped.
#[derive(Clone, Copy, Debug, Default)]
struct Copy {
    origin: u32,
    per_x: u32,
    per_y: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct StraightScanTable {
    bytes: Vec<u8>,
    copies: [Copy; 4],
    /// The bits from an `open` bit to its `pass` bit, for rows and for columns.
    pass_offsets: [u32; 2],
}

impl StraightScanTable {
    /// Planes on which nothing is open.
    pub fn new(frame: Frame) -> Self {
        let words = [frame.sectors_across(), frame.sectors_down()];
        let lines = [frame.0.height, frame.0.width];
        let (mut copies, mut end) = ([Copy::default(); 4], SECTOR);
        for (direction, copy) in copies.iter_mut().enumerate() {
            let (axis, mirrored) = (direction % 2, direction >= 2);
            let line = 2 * (words[axis] + 1) * SECTOR;
            let (first, along) =
                if mirrored { ((words[axis] * SECTOR).wrapping_sub(1), u32::MAX) } else { (0, 1) };
            let (per_x, per_y) = if axis == 0 { (along, line) } else { (line, along) };
            *copy = Copy { origin: (end + line).wrapping_add(first), per_x, per_y };
            end += (lines[axis] + 2) * line;
        }
        let pass_offsets = words.map(|words| (words + 1) * SECTOR);
        Self { bytes: vec![0; end as usize / 8 + 8], copies, pass_offsets }
    }

    pub fn memory(&self) -> usize {
        self.bytes.len()
    }

    /// The cursor of `pos` for scans in `direction`, which is straight.
    #[inline]
    pub fn cursor(&self, direction: Direction, pos: Pos) -> Cursor {
        let Copy { origin, per_x, per_y } = self.copies[direction as usize % 4];
        Cursor(
            origin
                .wrapping_add(per_x.wrapping_mul(pos.x()))
                .wrapping_add(per_y.wrapping_mul(pos.y())),
        )
    }

    /// The words of a line in `direction`, without its padding.
    #[inline]
    pub fn words_along(&self, direction: Direction) -> u32 {
        self.pass_offsets[direction as usize % 2] / SECTOR - 1
    }

    /// How far a ray from `from` gets, and whether it ends on an open position and not a wall. It
    /// is cut at the end of the first window that reaches `limit`.
    #[inline(always)]
    pub fn cast(&self, from: Pos, direction: Direction, limit: u32) -> (u32, bool) {
        let (passed, at, length) = self.scan(from, direction, limit);
        (passed + length, self.open(at) >> length & 1 != 0)
    }

    /// The length of a ray that is known not to end at a wall.
    #[inline(always)]
    pub fn cast_live(&self, from: Pos, direction: Direction, limit: u32) -> u32 {
        let (passed, _, length) = self.scan(from, direction, limit);
        passed + length
    }

    /// The cells before a ray's last window, that window, and the cells into it.
    #[inline(always)]
    fn scan(&self, from: Pos, direction: Direction, limit: u32) -> (u32, Cursor, u32) {
        let (mut at, mut passed) = (self.cursor(direction, from), 0);
        let mut length = (self.pass(direction, at) | 1).trailing_ones();
        while length > SCAN_WINDOW {
            (at, passed) = (at.next_window(), passed + SCAN_WINDOW);
            length = if passed < limit { self.pass(direction, at).trailing_ones() } else { 0 };
        }
        (passed, at, length)
    }

    /// The `open` bits from a cursor on, its own lowest.
    #[inline]
    pub fn open(&self, at: Cursor) -> u64 {
        self.load(at.0 as usize / 8) >> (at.0 % 8)
    }

    /// The `pass` bits from a cursor on, its own lowest.
    #[inline]
    pub fn pass(&self, direction: Direction, at: Cursor) -> u64 {
        self.open(Cursor(at.0 + self.pass_offsets[direction as usize % 2]))
    }

    #[inline]
    pub fn neighbourhood(&self, pos: Pos) -> Neighbourhood {
        let (west, row) = (self.cursor(Direction::East, pos).0 - 1, self.copies[0].per_y);
        let three = |at| self.open(Cursor(at)) as u16 & 7;
        Neighbourhood(three(west - row) | three(west) << 3 | three(west + row) << 6)
    }

    #[inline]
    fn load(&self, byte: usize) -> u64 {
        u64::from_le_bytes(self.bytes[byte..byte + 8].try_into().expect("eight bytes"))
    }

    /// Derives the bits of `span`, which is inside the grid, from where the mover can `stand`.
    /// Scans stop at walls, where a wall forces a turn, and on `uneven` ground.
    pub fn refresh(&mut self, span: Span, corners: Corners, stand: &BitPlane, uneven: &BitPlane) {
        for sector in span.sectors() {
            let part = span.intersection(sector.span());
            let mut columns = [[0; SECTOR as usize]; 3];
            for y in part.rows() {
                let around = NeighbourWords::of(stand, sector.x, y);
                let open = around.free(0, 0);
                let pass = |direction| {
                    open & !uneven.word(sector.x, y) & !around.stops(corners, direction)
                };
                let (east, south) = (pass(Direction::East), pass(Direction::South));
                let (west, north) = (pass(Direction::West), pass(Direction::North));
                let first = Pos::new(sector.x * SECTOR, y);
                self.store(Direction::East, first, u64::MAX, open, east);
                self.store(Direction::West, first, u64::MAX, open, west);
                for (plane, word) in columns.iter_mut().zip([open, south, north]) {
                    plane[(y % SECTOR) as usize] = word;
                }
            }
            self.store_columns(sector, part, columns);
        }
    }

    fn store_columns(&mut self, sector: Sector, part: Span, mut rows: [[u64; 64]; 3]) {
        rows.iter_mut().for_each(transpose);
        let [open, south, north] = &rows;
        let top = sector.span().top;
        let mask = bit_range(part.top - top, part.bottom - top);
        for x in part.columns() {
            let (first, column) = (Pos::new(x, top as u32), (x % SECTOR) as usize);
            self.store(Direction::South, first, mask, open[column], south[column]);
            self.store(Direction::North, first, mask, open[column], north[column]);
        }
    }

    /// Writes the `mask` bits of a sector's row or column, given from its `first` cell on.
    #[inline]
    fn store(&mut self, direction: Direction, first: Pos, mask: u64, open: u64, pass: u64) {
        let mirrored = matches!(direction, Direction::West | Direction::North);
        let orient = |word: u64| if mirrored { word.reverse_bits() } else { word };
        let byte = (self.cursor(direction, first).0 / SECTOR * 8) as usize;
        let mask = orient(mask);
        for (byte, bits) in
            [(byte, open), (byte + self.pass_offsets[direction as usize % 2] as usize / 8, pass)]
        {
            let word = self.load(byte) & !mask | orient(bits) & mask;
            self.bytes[byte..byte + 8].copy_from_slice(&word.to_le_bytes());
        }
    }
}
